"""Iterates with irrational steps, written out as formulas.

Evaluation finds a row of a table only at a rational point. So the table gives such a point by its
formula, and steps take each use of a function to its row.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from ...kernel.language.binding import apply, shifted
from ...kernel.language.domains import necessary
from ...kernel.language.terms import (
    FALSE,
    ZERO,
    Term,
    blocks,
    gap,
    make,
    number,
    subterms,
    system_of,
    zeros,
)
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import bounds
from ..proof import Proof

Cells = list[Term]  # a row of a table; its point comes first, and its slope last
_NEAR = 1e-9


class Spelling:
    """It changes the points of `tables`, which are near the irrational ones, into formulas."""

    def __init__(self, tables: Mapping[Term, Sequence[Cells]]) -> None:
        self._tables, self._evaluator = tables, Evaluator()
        self._spelt: dict[Term, Term] = {}
        self._steps: list[Callable[[Proof], bool]] = []

    def spelt(self, term: Term) -> Term:
        """An equal term without functions, unless one stands in a `sup`, `inf` or product."""
        if not term.args or term.op in ("lambda", "sup", "inf", "prod"):
            return term
        if term not in self._spelt:
            if not term.free and self._is_rational(term):
                self._spelt[term] = self._computed(term)
            elif term.op in ("recurrence", "coupled", "sum", "if"):
                self._spelt[term] = self._unfolded(term)
            elif term.op in ("call", "grad", "prox"):
                self._spelt[term] = self._looked_up(term)
            else:
                self._spelt[term] = make(term.op, *map(self.spelt, term.args), data=term.data)
        return self._spelt[term]

    def contradict(self, proof: Proof, order: Term) -> bool:
        """Derive 0 < 0 from an order that the proof assumes, and whose gap has been spelt."""
        old, new = gap(order), self.spelt(gap(order))
        return (
            proof.step("evaluate", make("<", new, ZERO))
            and all(step(proof) for step in self._steps)
            and _joined(old, new, proof=proof)
            and proof.algebra(FALSE, old + (new - old) + -new)
        )

    def _computed(self, term: Term) -> Term:
        rows = self._evaluator.matrix(term)
        result = blocks([[number(Fraction(bounds(x)[0])) for x in row] for row in rows])
        equation = make("=", term, result)
        self._steps.append(lambda proof: proof.holds(equation) or proof.step("evaluate", equation))
        return result

    def _unfolded(self, term: Term) -> Term:
        meaning = self._one_step(term)
        result = self.spelt(meaning)
        equation = make("=", term, meaning)
        self._steps += [
            lambda proof: _define(proof, meaning) and proof.step("unfold", equation, term=term),
            lambda proof: _joined(term, meaning, result, proof=proof),
        ]
        return result

    def _one_step(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op == "if":
            return args[1 if self._evaluator.holds(args[0]) else 2]
        before = shifted(args[-1], -1)
        first, last = self._evaluator.ends(term, args[-3 if op == "coupled" else 1], args[-1])
        if op == "sum":
            is_empty = last < first
            return (
                zeros(term.shape) if is_empty else make(op, *args[:2], before) + apply(*args[::2])
            )
        if op == "recurrence":
            return args[2] if last <= first else apply(args[0], before, make(op, *args[:3], before))
        steps, firsts, which = system_of(term)
        if last <= first:
            return firsts[which]
        earlier = [make(op, *args[:-2], number(i + 1), before) for i in range(len(steps))]
        for value in earlier:  # the kernel asks that each is defined, read or not
            self.spelt(value)
        return apply(steps[which], before, *earlier)

    def _looked_up(self, term: Term) -> Term:
        f, argument, step = term.args[0], term.args[-1], list(map(self.spelt, term.args[1:-1]))
        point = self.spelt(argument)
        if step:
            rows = self._tables[f]
            row = min(rows, key=lambda row: self._distance(row[0] + step[0] * row[-1], point))
            result, there = self._placed(f, row, point - step[0] * row[-1]), point
            self._steps.append(partial(_show_prox, f, step[0], point, result))
        else:
            row = min(self._tables[f], key=lambda row: self._distance(row[0], point))
            result, there = row[1 if term.op == "call" else -1], self._placed(f, row, point)
        entry = make(term.op, f, *step, there)
        self._steps += [
            lambda proof: _joined(argument, point, there, proof=proof),
            lambda proof: _joined(term, entry, result, proof=proof),
        ]
        return result

    def _placed(self, f: Term, row: Cells, point: Term) -> Term:
        """The row's point, which an irrational formula replaces if it is the first."""
        if self._is_rational(row[0]) and not self._is_rational(point):
            for other in self._tables[f]:
                if other is not row and self._distance(other[0], point) < _NEAR:
                    other[0] = point
            row[0] = point
        return row[0]

    def _is_rational(self, point: Term) -> bool:
        return all(isinstance(x, Fraction) for row in self._evaluator.matrix(point) for x in row)

    def _distance(self, first: Term, second: Term) -> float:
        return max(abs(float(bounds(x)[0])) for (x,) in self._evaluator.matrix(first - second))


def _define(proof: Proof, term: Term) -> bool:
    """Evaluation settles what is asked of the steps' sizes."""
    for part in (part for part in subterms(term) if not proof.scope.is_defined(part)):
        for condition in necessary(part):
            if not (condition.free or proof.holds(condition)):
                proof.step("evaluate", condition)
    return proof.define(term)


def _show_prox(h: Term, t: Term, x: Term, p: Term, proof: Proof) -> bool:
    return proof.textbook("prox_by_subgradient", h=h, t=t, x=x, p=p)


def _joined(*terms: Term, proof: Proof) -> bool:
    """Show that the first term equals the last, from one to the next."""
    links = [(a, b) for a, b in pairwise(terms) if a is not b]
    for link in (make("=", *pair) for pair in links):
        if not (proof.holds(link) or _define(proof, link)):
            return False
        if not (proof.holds(link) or proof.step("congruence", link) or proof.establish(link)):
            return False
    whole = make("=", terms[0], terms[-1])
    return len(links) < 2 or proof.algebra(whole, make("add", *(a - b for a, b in links)))
