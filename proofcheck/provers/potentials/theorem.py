"""Reads a goal as a measure at the horizon, below initial quantities times a rate."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import ONE, Term, gap, make, number, subterms
from ..expectation.laws import has_mean
from ..identities.free_algebra import product_of, raised
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, Ratio
from ..induction.families import distance, index_of, simplified
from ..proof import Proof
from .iterates import Iterate, iterates_of, parts_of, values_in
from .means import replaced

_OVER_ITERATES = ("sum", "inf")
_ARITHMETIC = ("add", "neg", "mul", "div")


def sides_of(order: Term) -> tuple[Term, Term]:
    """The smaller and the greater."""
    left, right = order.args
    return (left, right) if order.op in ("<", "<=") else (right, left)


def read(proof: Proof, goal: Term) -> Theorem | None:
    """None for a goal about a fixed number of steps, or about one step."""
    iterates = iterates_of(proof, goal) if goal.op in ("<=", ">=") else []
    if not iterates or any(t.op == "if" and t.is_random for t in subterms(goal)):  # a probability
        return None
    ranges = [t for t in subterms(goal) if t.op in _OVER_ITERATES and _is_of_run(t, iterates)]
    values = [t for t in subterms(goal) if any(x.is_value(t) for x in iterates)]
    indices = [index_of(term) for term in (*ranges, *values) if index_of(term).free]
    horizons = {n for index in indices for n in index.free}
    if len(horizons) != 1 or any(distance(proof, i, *horizons) is None for i in indices):
        return None
    theorem = Theorem(proof, goal, iterates, *horizons)
    is_one_step = not ranges and theorem.is_of_run(theorem.bound) and not theorem.initial
    is_whole = ranges or theorem.initial or theorem.has_rate or theorem.has_floor
    return theorem if is_whole and not is_one_step else None


def _is_of_run(term: Term, iterates: list[Iterate]) -> bool:
    """Whether it depends on the vectors or the draws of some step that is not fixed."""
    sequences = [t for t in parts_of(term) if t.op == "apply" and (t.is_random or not t.is_scalar)]
    return any(index_of(t).free for t in (*values_in(term, iterates), *sequences))


class Theorem:
    """Terms are written at the horizon. `moved` takes them to another step."""

    def __init__(self, proof: Proof, goal: Term, iterates: list[Iterate], horizon: Term) -> None:
        self.proof, self.goal, self.iterates, self.horizon = proof, goal, iterates, horizon
        self.measure, self.bound = sides_of(goal)
        self.ring = algebra_of(proof).ring

    def moved(self, term: Term, index: Term) -> Term:
        """Within an update the horizon is a parameter, and stays."""
        return replaced(term, {self.horizon: index})

    def is_of_run(self, term: Term) -> bool:
        return _is_of_run(term, self.iterates)

    def varies(self, term: Term) -> bool:
        return self.horizon in subterms(term)

    @cached_property
    def is_in_means(self) -> bool:
        return has_mean(self.goal) and not self.goal.is_random

    @property
    def has_rate(self) -> bool:
        """Whether the horizon occurs other than as the index of a vector."""
        vectors = {t: fresh("real", t.shape) for t in subterms(self.goal) if not t.is_scalar}
        indexed = {t: v for t, v in vectors.items() if self.is_of_run(t) and t.op != "lambda"}
        steps = {index_of(t) for t in values_in(self.goal, self.iterates)}
        return len(steps) == 1 and self.varies(replaced(self.goal, indexed))

    @property
    def has_floor(self) -> bool:
        """Whether it bounds the mean of one iterate by a constant."""
        steps = {index_of(t) for t in values_in(self.goal, self.iterates)}
        return self.is_in_means and steps == {self.horizon} and not self.varies(self.bound)

    @property
    def is_tuned(self) -> bool:
        """Whether the algorithm itself depends on the horizon."""
        equations = [p for p in self.proof.premises() if p.op == "="]
        return any(self.horizon in t.free for t in (*equations, *(x.update for x in self.iterates)))

    @cached_property
    def radii(self) -> dict[Term, Term]:
        """Each variable that a premise puts above an initial quantity, with that quantity."""
        found = {}
        for premise in self.proof.premises():
            if premise.op in ("<=", ">=", "="):
                for small, large in [sides_of(premise), premise.args][: 1 + (premise.op == "=")]:
                    if small.is_scalar and self._mentions_first(small):
                        if large.op == "var" or (large.op == "pow" and large.args[0].op == "var"):
                            found[large] = small
        return found

    def _mentions_first(self, term: Term) -> bool:
        firsts = {t for x in self.iterates for t in (x.first, x.origin) if t.op != "zeros"}
        return not firsts.isdisjoint(parts_of(term))

    @cached_property
    def initial(self) -> dict[Term, Ratio]:
        """The greatest parts of the bound that speak of the first point and not of the horizon,
        each with its coefficient."""
        unknowns: dict[Term, Term] = {}

        def abstracted(term: Term) -> Term:
            if not self.varies(term):
                quantity = replaced(term, self.radii)
                if not self._mentions_first(quantity):
                    return term
                return unknowns.setdefault(quantity, fresh("real"))
            if term.op not in _ARITHMETIC or not all(arg.is_scalar for arg in term.args):
                return term
            args = list(term.args)
            if term.op == "add" and (fixed := [arg for arg in args if not self.varies(arg)]):
                args = [make("add", *fixed), *filter(self.varies, args)]
            return make(term.op, *map(abstracted, args))

        bound = abstracted(self.bound)
        weights = {q: self.coefficient(bound, unknown) for q, unknown in unknowns.items()}
        return {quantity: weight for quantity, weight in weights.items() if weight}

    def coefficient(self, term: Term, atom: Term) -> Ratio:
        (index,) = self.ring.ratio(atom).atoms()
        return self.ring.ratio(term).by_degree(index).get(1, NOUGHT)

    def part(self, term: Term, is_wanted: Callable[[Term], bool]) -> Term:
        """The summands of the expanded term that have such a factor."""
        value = self.ring.ratio(term)
        atoms = {a for a in value.atoms() if is_wanted(self.ring.atom_term(a))}
        return self.ring.ratio_term(value - value.collected(atoms.__contains__).get((), NOUGHT))

    @cached_property
    def sums(self) -> list[Term]:
        return [t for t in subterms(self.goal) if t.op == "sum" and self.is_of_run(t)]

    @property
    def dividing_sums(self) -> list[Term]:
        below = (t for q in subterms(self.goal) if q.op == "div" for t in subterms(q.args[1]))
        return [t for t in dict.fromkeys(below) if t.op == "sum" and not self.is_of_run(t)]

    @cached_property
    def scale(self) -> Term:
        """Times this, the sum over the run or else the initial quantity has a fixed weight."""
        for total in self.sums:
            if total.is_scalar and (weight := self.coefficient(self.measure, total)):
                return self.ring.ratio_term(Ratio.of(1) / weight)
        if self.geometric:
            return ONE
        return self.ring.ratio_term(Ratio.of(1) / next(iter(self.initial.values()), Ratio.of(1)))

    @cached_property
    def geometric(self) -> tuple[Term, Term] | None:
        """The power of the horizon in the bound, and a lower bound on its growth in one step."""
        value = self.ring.ratio(self.bound)
        rates = {a: r for a in value.atoms() if (r := self._rate(self.ring.atom_term(a)))}
        monomials = [powers for powers in value.collected(rates.__contains__) if powers]
        if len(monomials) != 1:
            return None
        power = self.ring.ratio_term(Ratio.of(1, monomials[0]))
        factors = [
            raised(rates[a], e) if e > 0 else ONE / raised(rates[a], -e) for a, e in monomials[0]
        ]
        return power, factors[0] if len(factors) == 1 else product_of(factors)

    def _rate(self, atom: Term) -> Term | None:
        if not self.varies(atom):
            return None
        if atom.op == "prod":
            return apply(atom.args[0], shifted(index_of(atom), 1))
        if atom.op not in ("pow", "exp") or (atom.op == "pow" and self.varies(atom.args[0])):
            return None
        exponent = atom.args[-1]
        slope = simplified(self.proof, self.moved(exponent, shifted(self.horizon, 1)) - exponent)
        if self.varies(slope):
            return None
        if atom.op == "exp":
            return ONE + slope
        if slope in (ONE, number(-1)):
            return atom.args[0] if slope is ONE else ONE / atom.args[0]
        return atom.args[0] ** slope

    @property
    def excess(self) -> Term:
        """By how much the scaled measure exceeds the scaled bound."""
        return simplified(self.proof, -self.scale * gap(self.goal))
