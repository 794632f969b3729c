"""Proves an order as a sum of multiples of gathered inequalities and of squares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from ...kernel.language.terms import ZERO, Term, gap, make, number
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .equations import is_shown
from .family import FIRST_UNKNOWN, unknowns_in
from .gathering import Gathering, is_about_parameters
from .parameters import Samples, Ties, parameters_of
from .scaling import scaled_multipliers
from .table import Table
from .writing import Writer

_MOST_UNKNOWNS = 8
_MANY_FACTS = 50  # then one exact solution costs less than choosing among them
_TWO = number(2)
# The signs of multipliers are goals about parameters, even where those are lengths or values.
is_asking_signs = ContextVar("is_asking_signs", default=False)


class Pole(NamedTuple):
    """A denominator that may vanish. Where it does not, these facts suffice."""

    term: Term
    facts: frozenset[Term]


class Combination:
    """One search. `poles` are what stood in its way, and `suggested` facts are tried first."""

    def __init__(self, known: Gathering, suggested: frozenset[Term] = frozenset()) -> None:
        self._known, self._proof, self._suggested = known, known.proof, suggested
        self.poles: list[Pole] = []

    def prove(self, goal: Term) -> bool:
        """The goal is a defined order between scalars. A bound on a length is squared."""
        proof, equations = self._proof, self._known.equations
        if proof.holds(goal):
            return True
        low, high = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
        is_length = self._lengths(low) and not self._lengths(low**_TWO)
        if not (is_length and _is_nonnegative(proof, high)):
            return self._search(goal)
        op, name = ("<", "less") if goal.op in ("<", ">") else ("<=", "at_most")
        squares = make(op, low**_TWO, high**_TWO)
        is_proved = self._search(squares)
        lengths = [atom for atom in self._lengths(high) if atom not in equations.kept_lengths]
        if lengths and not is_proved and not is_about_parameters(high):
            for length in lengths:
                equations.keep_length(length)
            is_proved = self._search(squares, only_products=True)
        return is_proved and proof.textbook(f"{name}_by_squares", x=low, y=high)

    def _lengths(self, scalar: Term) -> list[int]:
        equations = self._known.equations
        return list(filter(equations.is_length, equations.value(scalar).atoms()))

    def _search(self, goal: Term, only_products: bool = False) -> bool:
        from .selection import Selection

        table = Table(self._known, [gap(goal)])
        samples = self._samples(table, table.parameters())
        if samples is None:
            return False
        solve: Callable[[list[int]], bool] = partial(self._solve, table, goal)
        everything = list(range(len(table.facts)))
        suggested = [i for i in everything if table.facts[i].formula in self._suggested]
        if suggested and len(suggested) == len(self._suggested) and solve(suggested):
            return True
        if table.products:  # as in the triangle inequality, where squares would bring poles
            table.has_squares = False
            chosen = Selection(table, table.targets[0], samples).fewest(everything)
            if chosen is not None and solve(chosen):
                return True
            table.has_squares = True
        if only_products:
            return False
        selection = Selection(table, table.targets[0], samples)
        if len(everything) > _MANY_FACTS and selection.suffices(everything) and solve(everything):
            return True
        simplest = selection.fewest(everything)
        if simplest is None or solve(simplest):
            return simplest is not None
        strongest = selection.fewest(everything[::-1]) or simplest
        if strongest != simplest and not (self.poles and len(strongest) > len(simplest)):
            if solve(strongest):
                return True
        # With none to spare, the only multipliers may be irrational.
        return not self.poles and everything != simplest and solve(everything)

    def _samples(self, table: Table, atoms: list[int]) -> Samples | None:
        return Samples.drawn(self._proof, atoms, table.conditions, is_abstract=True)

    def _solve(self, table: Table, goal: Term, chosen: list[int]) -> bool:
        proof, algebra, target = self._proof, algebra_of(self._proof), table.targets[0]
        for atom in table.parameters():  # takes in the equations of roots and powers
            algebra.value(algebra.ring.atom_term(atom))
        multipliers = scaled_multipliers(table, target, chosen)
        if multipliers is not None:
            chosen = [index for index, value in zip(chosen, multipliers, strict=True) if value]
        elif len(chosen) == len(table.facts) > _MOST_UNKNOWNS:
            return False
        halves = table.two_sided(chosen) if multipliers is None else []
        free = [index for index in halves if table.facts[index].formula.op == "<="]
        blocks, family = table.program(target, [i for i in chosen if i not in halves], free)
        if multipliers is not None:
            family = family.mapped(partial(_at, list(filter(None, multipliers))))
        ties = Ties(proof, family)
        solved = ties.family.solved(ties.tidy)
        if solved is None or len(unknowns_in(solved.entries())) > _MOST_UNKNOWNS:
            return False
        samples = self._samples(table, parameters_of(solved))
        if samples is None or not all(is_shown(proof, table.facts[index]) for index in chosen):
            return False
        writer = Writer(proof, blocks, samples, ties, partial(self._finish, table, free))
        token = is_asking_signs.set(True)
        try:
            if writer.conclude_from(goal, solved):
                return True
        finally:
            is_asking_signs.reset(token)
        facts = frozenset(table.facts[index].formula for index in chosen)
        self.poles += [Pole(term, facts) for term in writer.poles]
        return False

    def _finish(self, table: Table, free: list[int], goal: Term, form: Term) -> bool:
        zeros = [table.combination(gap(goal) - form, free)] if free else []
        return self._known.equations.conclude(goal, make("add", form, *zeros))


def _is_nonnegative(proof: Proof, bound: Term) -> bool:
    """A factor such as eta*L - 1 may take a search, which is easier without the length."""
    sign = make(">=", bound, ZERO)
    if proof.holds(sign):
        return True
    if bound.op == "mul" and all(_is_nonnegative(proof, factor) for factor in bound.args):
        return True
    effort = Effort.NORMAL if is_about_parameters(bound) else Effort.QUICK
    return is_plausible(proof, sign) and proof.establish(sign, effort)


def _at(multipliers: Sequence[Ratio], value: Ratio) -> Ratio:
    for place, multiplier in enumerate(multipliers):
        value = value.substituted(FIRST_UNKNOWN + place, multiplier)
    return value
