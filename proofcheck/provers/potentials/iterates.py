"""The sequences that an algorithm defines, by `let` or by an assumed update."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ZERO, Term, make, subterms, system_of
from ..identities.methods import algebra_of
from ..induction.families import RECURRENCES, at, distance, index_of, limits_of, partners_of, tidied
from ..proof import Proof
from ..work import spend

_ORACLES = ("function", "set", "sequence", "process")


class Iterate(NamedTuple):
    origin: Term  # the iterate at its first index
    first: Term  # its value there
    update: Term  # its value at `time` + 1
    time: Term

    @property
    def start(self) -> Term:
        return index_of(self.origin)

    def at(self, index: Term) -> Term:
        return at(self.origin, index)

    def after(self, index: Term) -> Term:
        return substitute(self.update, {self.time: index})

    def is_value(self, term: Term) -> bool:
        return term.op == self.origin.op and term.args[:-1] == self.origin.args[:-1]


def parts_of(term: Term) -> Iterator[Term]:
    """Each distinct subterm, under binders too, but not within the steps of a recurrence."""
    seen, waiting = {term}, [term]
    while waiting:
        part = waiting.pop()
        spend(1 + len(part.args))
        yield part
        inside = part.args[-1:] if part.op in RECURRENCES else part.args
        waiting += [arg for arg in dict.fromkeys(inside) if arg not in seen]
        seen.update(inside)


def values_in(term: Term, iterates: list[Iterate]) -> list[Term]:
    return [part for part in parts_of(term) if any(x.is_value(part) for x in iterates)]


def iterates_of(proof: Proof, goal: Term) -> list[Iterate]:
    """Those that the goal mentions, and then those that their updates do."""
    if not any(x.data[1] in _ORACLES for x in goal.free):
        return []
    found: list[Iterate] = []
    formulas = [goal]
    for formula in formulas:
        for part in parts_of(formula):
            is_vector = part.shape[1] == 1 and not part.is_scalar
            if is_vector and not any(x.is_value(part) for x in found):
                if iterate := _defined(part) or _assumed(proof, part):
                    found.append(iterate)
                    formulas.append(iterate.update)
        if formula is goal and not found:  # it may speak only of what they produce, such as g(k)
            formulas += [p for p in proof.premises() if p.op == "forall" and _shares(p, goal)]
    return found or _random_scalars(proof, goal) or _on_the_line(proof, goal)


def _on_the_line(proof: Proof, goal: Term) -> list[Iterate]:
    """In size 1: the scalars whose update asks for a gradient or a proximal point."""
    if not any(x.data[1] == "function" for x in goal.free):
        return []
    scalars = (t for t in parts_of(goal) if t.is_scalar and not t.is_random)
    found = {x.origin: x for t in scalars if (x := _defined(t) or _assumed(proof, t))}
    return [x for x in found.values() if any(map(_is_scalar_step, parts_of(x.update)))]


def _is_scalar_step(term: Term) -> bool:
    return term.op in ("grad", "prox") and term.is_scalar


def _random_scalars(proof: Proof, goal: Term) -> list[Iterate]:
    """Without vectors: a recurrence within a mean, or a sequence whose next mean is bounded."""
    scalars = [t for t in parts_of(goal) if t.is_scalar and t.is_random and not goal.is_random]
    found = (_defined(t) or _bounded_in_mean(proof, t) for t in scalars)
    return list({x.origin: x for x in found if x}.values())


def _bounded_in_mean(proof: Proof, term: Term) -> Iterate | None:
    k = fresh("integer")
    for premise in proof.premises() if term.op == "apply" else ():
        if term.args[0] in premise.free and (limits := limits_of(premise)):
            parts = parts_of(apply(premise.args[0], k).args[1])
            own = (t for t in parts if t.op == "apply" and t.args[0] is term.args[0])
            if {distance(proof, index_of(t), k) for t in own} == {0, 1}:
                origin = at(term, limits[0])
                return Iterate(origin, _given_value(proof, origin), at(term, shifted(k, 1)), k)
    return None


def _shares(premise: Term, goal: Term) -> bool:
    shared = premise.free & goal.free
    return any(x.data[1] in ("sequence", "process") and not x.is_scalar for x in shared)


def _defined(term: Term) -> Iterate | None:
    if term.op not in RECURRENCES:
        return None
    origin, k = at(term, term.args[-3]), fresh("integer")
    if any(x.data[0].startswith("#") for x in origin.free):  # it has a bound parameter
        return None
    is_coupled = term.op == "coupled"
    steps, firsts, which = system_of(term) if is_coupled else (term.args[:1], term.args[2:3], 0)
    return Iterate(origin, firsts[which], apply(steps[which], k, *partners_of(at(term, k))), k)


def _assumed(proof: Proof, term: Term) -> Iterate | None:
    if term.op != "apply":
        return None
    k = fresh("integer")
    for premise in proof.premises():
        if term.args[0] in premise.free and (limits := limits_of(premise)):
            body = apply(premise.args[0], k).args[1]
            for left, right in (body.args, body.args[::-1]) if body.op == "=" else ():
                if left.op == "apply" and left.args[0] is term.args[0]:
                    ahead = distance(proof, index_of(left), k)
                    if ahead is not None:
                        start = tidied(proof, shifted(limits[0], ahead - 1))
                        update = substitute(right, {k: shifted(k, 1 - ahead) if ahead != 1 else k})
                        origin = at(term, start)
                        return Iterate(origin, _given_value(proof, origin), update, k)
    return None


def _given_value(proof: Proof, origin: Term) -> Term:
    equations = (p.args for p in proof.premises() if p.op == "=")
    return next((right for left, right in equations if left is origin), origin)


def coefficients(proof: Proof, vector: Term) -> dict[Term, Term]:
    """A linear combination of vectors, as the coefficient of each."""
    ring = algebra_of(proof).ring
    words = ring.elements(vector)[0][0].items()
    return {ring.atom_term(w[0]): ring.ratio_term(c) for w, c in words if len(w) == 1}


def step_sizes(proof: Proof, iterates: list[Iterate], k: Term) -> list[Term]:
    """What multiplies a gradient, or another direction, in the updates from step k."""
    sizes = []
    for part in (part for x in iterates for part in subterms(x.after(k))):
        if part.op == "prox":
            sizes.append(part.args[1])
        elif part.op == "add" and not part.is_scalar:
            parts = coefficients(proof, make("neg", part))
            if part.is_random and not any(x.is_value(v) for x in iterates for v in parts):
                continue  # a gradient plus its noise
            for vector, size in parts.items():
                is_direction = vector.op in ("grad", "call", "apply", "least_subgradient")
                if is_direction and not any(x.is_value(vector) for x in iterates):
                    sizes.append(size)
    return [size for size in dict.fromkeys(sizes) if size is not ZERO]
