"""Steps about a point, for what evaluation alone cannot settle."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...kernel.instances import is_total
from ...kernel.rules.algebra import definition
from ...kernel.spectra import as_real_formula
from ...kernel.terms import FALSE, Term, conjuncts, gap, make, negation, subterms
from ..budget import within
from ..proof import Effort, Proof
from . import rationals
from .floats import TOLERANCE, Floats

_SECONDS = 2.0
totality = is_total


def show(proof: Proof, goal: Term) -> bool:
    """Prove facts about a point, such as a hypothesis on every term of a sequence."""
    return proof.holds(goal) or bool(
        within(_SECONDS, lambda: all(_shown(proof, part) for part in conjuncts(goal)))
    )


def _shown(proof: Proof, goal: Term) -> bool:
    if proof.holds(goal):
        return True
    if goal.op == "forall":
        return proof.generalise(goal, _shown)
    for choice in (term for term in subterms(goal) if term.op == "if"):
        if proof.scope.branch_taken(choice) is None:
            return proof.cases(choice.args[0], goal, lambda case: _shown(case, goal))
        meaning = definition(proof.scope, choice)
        equation = make("=", choice, meaning)
        if not proof.holds(equation):
            if not _shown(proof, make("defined", meaning)):
                return False
            proof.step("unfold", equation, term=choice)
    return proof.establish(goal, Effort.NORMAL)


def contradict(
    proof: Proof, conclusion: Term, witnesses: Sequence[Term], settings: Mapping[str, Any]
) -> bool:
    """Derive 0 < 0 from a conclusion that the proof assumes."""

    def fails(formula: Term | None) -> bool:
        return formula is not None and (
            proof.step("evaluate", FALSE, fails=formula, **settings)
            or any(_opposed(proof, part) for part in conjuncts(formula))
        )

    def attempt() -> bool:
        formula = proof.specialise(conclusion, *witnesses) if witnesses else conclusion
        if formula is None or formula.op != "eigall":
            return fails(formula)
        if proof.step("evaluate", FALSE, fails=make("defined", formula.args[1]), **settings):
            return True
        real_form = as_real_formula(formula)
        pairs = list(_failing_eigenpairs(formula))
        if not (pairs and proof.define(formula.args[1])):
            return False
        return proof.step("eigenvalues", real_form, of=formula) and any(
            fails(proof.specialise(real_form, *pair)) for pair in pairs
        )

    return bool(within(_SECONDS, attempt))


def _opposed(proof: Proof, formula: Term) -> bool:
    """For a tie or an infinite sum, which the provers may decide where evaluation cannot."""
    opposite = negation(formula)
    if (
        opposite is None
        or not formula.args[0].is_scalar
        or Floats({}, {}).margin(formula)[0] > 1e-3
    ):
        return False
    if not proof.establish(opposite, Effort.NORMAL):
        return False
    is_order = formula.op not in ("=", "!=")
    if is_order and proof.algebra(FALSE, gap(formula) + gap(opposite)):
        return True
    return proof.establish(FALSE, Effort.NORMAL)


def _failing_eigenpairs(formula: Term) -> Iterator[list[Term]]:
    """a, b, u and v for each eigenvalue a + ib that fails the formula and has rational parts."""
    (eigenvalue, body), matrix = formula.args[0].args, Floats({}, {}).value(formula.args[1])[0]
    if not np.isfinite(matrix).all():
        return
    for rough in np.linalg.eigvals(matrix):
        for digits in (12, 6, 4):  # a repeated eigenvalue is found to fewer digits
            value = complex(*(_nearest(part, digits) for part in (rough.real, rough.imag)))
            _, singular, rows = np.linalg.svd(matrix - value * np.eye(len(matrix)))
            if singular[-1] <= 1e-13 * max(singular[0], 1):
                break
        else:
            continue
        if Floats({eigenvalue: np.full((1, 1, 1), value)}, {}).margin(body)[0] >= -TOLERANCE:
            continue
        null = rows[singular <= 1e-13 * max(singular[0], 1)].conj().T
        # The projector onto the eigenspace is rational, whichever basis came out.
        projector = null @ null.conj().T
        column = int(np.abs(projector.diagonal()).argmax())
        vector = projector[:, [column]] / projector[column, column]
        vector = np.where(np.abs(vector.real) < 1e-12, 0, vector.real) + 1j * np.where(
            np.abs(vector.imag) < 1e-12, 0, vector.imag
        )
        parts = np.array([[value.real]]), np.array([[value.imag]]), vector.real, vector.imag
        yield [rationals.literal(part) for part in parts]


def _nearest(value: float, digits: int) -> float:
    return float(rationals.fraction(value).limit_denominator(10 ** (digits // 3)))
