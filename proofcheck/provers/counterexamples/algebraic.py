"""Points with irrational coordinates, for equations that simple fractions do not meet.

As many variables as there are equations are found by Newton's method, with the others at simple
values. Each is then recognised as an algebraic number.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...kernel.language.terms import FALSE, Term, conjuncts, gap, subterms
from ...sampling.arrays import Array
from ...sampling.drawing import SEED
from ...sampling.floats import CLEAR, Floats
from ...sampling.question import Question
from ..polynomials.constants import recognised
from ..work import spend

_COUNT = 300
_STEPS = 40
_MOST_VARIABLES = 6
_MOST_TRIED = 12
_DENOMINATORS = (1, 1, 2, 3, 4, 5, 10)


def algebraic_points(question: Question) -> Iterator[dict[Term, Term]]:
    """Values at which the hypotheses seem to hold, and the goal to fail."""
    variables, hypotheses = question.variables, question.hypotheses
    zeros = [gap(h) for h in conjuncts(hypotheses) if h.op == "=" and h.free]
    terms = [*subterms(hypotheses), *subterms(question.goal)]
    if (
        not (zeros and len(variables) <= _MOST_VARIABLES)
        or question.realisation
        or question.spread
        or any(x.data[1] != "real" for x in hypotheses.free | question.goal.free)
        or any(term.binders for term in terms)
        or not all(term.is_scalar for term in (*variables, *zeros))
    ):
        return

    def at(rows: Array) -> Floats:
        spend(15 * len(terms))
        return Floats({x: rows[:, i, None, None] for i, x in enumerate(variables)}, {})

    def residues(rows: Array) -> Array:
        floats = at(rows)
        return np.stack([floats.value(zero)[:, 0, 0] for zero in zeros], 1)

    rng, shape = np.random.default_rng(SEED), (_COUNT, len(variables))
    below = rng.choice(_DENOMINATORS, (_COUNT, 1))
    is_unknown = rng.random(shape).argsort(1) < len(zeros)
    rows = np.where(is_unknown, np.exp(1.5 * rng.standard_normal(shape)), 0)
    rows += np.where(is_unknown, 0, np.round(rng.exponential(1.2, shape) * below) / below)
    rows[::3] *= rng.choice([-1, 1], rows[::3].shape)
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):
            spend(10 * _COUNT)
            here, steps = residues(rows), 1e-7 * (np.abs(rows) + 1e-3)
            moved = [residues(rows + steps * unit) - here for unit in np.eye(shape[1])]
            slopes = np.nan_to_num(
                np.stack(moved, 2) * (is_unknown / steps)[:, None], posinf=0, neginf=0
            )
            rows = rows - is_unknown * (np.linalg.pinv(slopes) @ here[..., None])[..., 0]
        floats = at(rows)
        is_found = floats.holds(hypotheses) & (np.abs(residues(rows)) < 1e-11).all(1)
    if question.goal is not FALSE:
        is_found &= floats.margin(question.goal) < -CLEAR
    found = sorted(np.flatnonzero(is_found), key=lambda row: below[row, 0])
    distinct = {tuple(rows[row].round(9)): rows[row] for row in found}
    for point in list(distinct.values())[:_MOST_TRIED]:
        values = {
            x: v for x, y in zip(variables, point, strict=True) if (v := recognised(float(y)))
        }
        if len(values) == len(variables):
            yield values
