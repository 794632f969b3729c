"""Writes a term as a polynomial in the noise: squared lengths and the last steps are opened."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...kernel.errors import Rejected
from ...kernel.language.binding import shifted
from ...kernel.language.terms import COMPARISONS, ONE, Term, all_parts, indicator, make, number
from ...kernel.rules.algebra import definition
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import split_index
from ..identities.free_algebra import raised
from ..induction.families import RANGES, RECURSIVE, at, distance, is_indexed, partners_of, start_of
from ..matching import Instance, is_quick
from ..proof import Proof
from .laws import LINEAR, MEANS, Time, concluded, equated, mean, moved, time_of
from .monomials import Future
from .times import timed_parts

_MOST_PASSES = 10
_MOST_STEPS = 6


def operands(term: Term) -> tuple[Term, ...]:
    """The arguments in which it is a polynomial."""
    if term.op in (*LINEAR, "mul"):
        return term.args
    if term.op == "entry" and not any(index.is_random for index in term.args[1:]):
        return term.args[:1]
    is_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].data in range(1, 9)
    return term.args[:1] if is_power or term.op == "div" else ()


def leaves_of(term: Term) -> Iterator[Term]:
    """The random terms in which it is a polynomial, and its random denominators."""
    if term.is_random and not operands(term):
        yield term
    elif term.is_random:
        for arg in term.args:
            yield from leaves_of(arg) if arg in operands(term) else filter(_is_random, [arg])


def _is_random(term: Term) -> bool:
    return term.is_random


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """With the outermost changes that can be reached through its arithmetic."""
    if changed := change(term):
        return changed
    inner = [rewritten(arg, change) for arg in operands(term)]
    return make(term.op, *inner, *term.args[len(inner) :], data=term.data) if inner else term


class Expanded(NamedTuple):
    forms: list[Term]  # each is the one before with equals put for equals

    @property
    def last(self) -> Term:
        return self.forms[-1]

    def show(self, proof: Proof) -> bool:
        """That the first form equals the last."""
        links = list(zip(self.forms, self.forms[1:], strict=False))
        if not all(equated(proof, *link) for link in links):
            return False
        return concluded(proof, make("=", self.forms[0], self.last), [], links)


class Expansion:
    """Steps go back to the earliest index that the goal names. `updates` are premises that give
    the terms of a random sequence."""

    def __init__(self, proof: Proof, goal: Term, level: Time) -> None:
        self._proof = proof
        parts = timed_parts(goal)
        self._ends = [part.args[-1] for part in parts if part.op in RANGES]
        self._indices = [part.args[-1] for part in parts if part.op not in RANGES]
        self._indices += [level] if level else []
        self._has_exponential_moments = any(
            inside.op == "exp" and inside.is_random
            for part in all_parts(make("and", *proof.premises()))
            for inside in (all_parts(part) if part.op in MEANS else ())
        )
        self._has_independence = any(p.op.startswith("independent") for p in proof.premises())
        self._meanings: dict[Term, Term | None] = {}
        self.updates: dict[int, Term] = {}  # by the key of the left side

    def of(self, term: Term) -> Expanded:
        forms = [term]
        while len(forms) < _MOST_PASSES:
            if (following := rewritten(forms[-1], self._meaning)) is forms[-1]:
                break
            forms.append(following)
        return Expanded(forms)

    def is_late(self, term: Term) -> bool:
        index = term.args[-1]
        named: Sequence[Term] = self._ends if term.op in RANGES else self._indices
        earlier = [*named, split_index(index)[0]] if index.free else [start_of(term)]
        gaps = (distance(self._proof, index, other) for other in earlier)
        return any(apart and 0 < apart <= _MOST_STEPS for apart in gaps)

    def _meaning(self, term: Term) -> Term | None:
        if term.op == "pow" and term.args[0].op in ("norm", "abs") and operands(term):
            return self._square(term)
        if term.op in ("var", "apply") and term.is_random:
            update = self.updates.get(self._proof.scope.normal.key(term))
            return update.args[1] if update else None
        if term.op == "exp" and term.is_random and self._has_exponential_moments:
            if term not in self._meanings:
                self._meanings[term] = self._as_product(term)
            return self._meanings[term]
        if term.op == "if" and term.args[0].is_random and self._has_independence:
            if term not in self._meanings:
                self._meanings[term] = self._by_indicator(term)
            return self._meanings[term]
        if term.op in MEANS:
            if term not in self._meanings:
                self._meanings[term] = self._in_monomials(term)
            return self._meanings[term]
        if term.op in RECURSIVE and is_indexed(term) and not term.args[-1].is_random:
            if term not in self._meanings:
                self._meanings[term] = self._unfolded(term)
            return self._meanings[term]
        return None

    def _in_monomials(self, average: Term) -> Term | None:
        """So that means which differ only in their form are the same atoms."""
        proof, time = self._proof, time_of(average)
        inside = self.of(average.args[0])
        tidy = mean(Future(proof, time).tidy(inside.last), time)
        if proof.scope.normal.vanishes(moved_inward(proof.scope.sure, tidy) - average):
            return None
        value = moved(proof, tidy)
        if not (value and inside.show(proof) and equated(proof, average, tidy)):
            return None
        links = [(average, tidy), (tidy, value)]
        return value if concluded(proof, make("=", average, value), [], links) else None

    def _as_product(self, power: Term) -> Term | None:
        """With a factor for each monomial of the exponent, so that the known ones come out."""
        proof, inside = self._proof, self.of(power.args[0])
        exponent = Future(proof, None).tidy(inside.last)
        if exponent.op != "add" or not power.is_scalar:
            return None
        x, y = make("add", *exponent.args[:-1]), exponent.args[-1]
        whole, product = make("exp", x + y), make("exp", x) * make("exp", y)
        if not (inside.show(proof) and equated(proof, power, whole)):
            return None
        if not proof.textbook("exp_of_sum", x=x, y=y):
            return None
        links = [(power, whole), (whole, product)]
        return product if concluded(proof, make("=", power, product), [], links) else None

    def _by_indicator(self, choice: Term) -> Term | None:
        """As a product, whose factors may be independent."""
        proof, (event, yes, no) = self._proof, choice.args
        if not (yes.is_random or no.is_random) or event.op not in COMPARISONS:
            return None
        if not all(map(proof.scope.is_defined, choice.args)):
            return None
        flag = indicator(event)
        equation = make("=", choice, flag * yes + (ONE - flag) * no)

        def solve(case: Proof) -> bool:
            values = [case.scope.branch_taken(term) for term in (choice, flag)]
            if not (values[0] and values[1]):
                return False
            for term, value in ((choice, values[0]), (flag, values[1])):
                case.step("unfold", make("=", term, value), term=term)
            return case.algebra(equation, (choice - values[0]) + (values[1] - flag) * (yes - no))

        is_shown = proof.holds(equation) or proof.cases(event, equation, solve)
        return equation.args[1] if is_shown else None

    def _square(self, power: Term) -> Term | None:
        length, exponent = power.args[0], int(power.args[1].data)
        if exponent % 2 or length.args[0].shape[1] != 1:
            return None
        if exponent > 2:
            return raised(length ** number(2), exponent // 2)
        name, x = ("vector_norm", "v") if length.op == "norm" else ("abs_squared", "x")
        square = Instance(self._proof, name, **{x: length.args[0]})
        return square.conclusions[0].args[1] if square.show() else None

    def _unfolded(self, term: Term) -> Term | None:
        proof, index, start = self._proof, term.args[-1], start_of(term)
        if not proof.holds(make("=", index, start)):
            if not (term.is_random and self.is_late(term)):
                return None
            is_range = term.op in RANGES
            past = make(">=", index, term.args[1]) if is_range else make(">", index, start)
            earlier = partners_of(at(term, shifted(index, -1)))
            if not (is_quick(proof, past) and all(map(proof.define, earlier))):
                return None
        try:
            meaning = definition(proof.scope, term)
        except Rejected:
            return None
        equation = make("=", term, meaning)
        is_shown = proof.holds(equation) or (
            proof.define(meaning) and proof.step("unfold", equation, term=term)
        )
        return meaning if is_shown else None
