"""Sums of matrices whose terms begin or end with a power, as an unrolled recurrence has them."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import Term, make
from ..identities.free_algebra import product_of, raised
from ..proof import Proof
from .families import at, distance, family_of, index_of, indexed_in
from .relations import note_at_limit


def note_matrix_multiples(proof: Proof, goal: Term) -> None:
    """In an induction step, says what the powers' bases do to the sum of the step before."""
    k = fresh("integer")
    for new in _matrix_sums(goal):
        for old in _matrix_sums(*proof.premises()):
            if [distance(proof, new.args[i], old.args[i]) for i in (1, 2)] != [0, 1]:
                continue
            summand, total = apply(old.args[0], k), at(old, k)
            if family_of(proof, new) != family_of(proof, old):
                if multiple := _scaled_as(proof, total, summand, apply(new.args[0], k)):
                    note_at_limit(proof, old, k, make("=", at(new, k), multiple))
            elif any(term.op == "recurrence" for term in indexed_in(goal)):
                following = apply(old.args[0], shifted(k, 1))
                if multiple := _scaled_as(proof, total, summand, following):
                    ends = following - apply(old.args[0], old.args[1])
                    note_at_limit(proof, old, k, make("=", multiple, total + ends))


def _matrix_sums(*terms: Term) -> list[Term]:
    return [term for term in indexed_in(*terms) if term.op == "sum" and not term.is_scalar]


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        for arg in term.args:
            yield from _factors(arg)
    else:
        yield term


def _scaled_as(proof: Proof, total: Term, old: Term, new: Term) -> Term | None:
    """`total` between the factors that turn the old summand into the new, if only powers differ.
    A power of a matrix that follows another matrix is taken to grow on the right."""
    olds, news = list(_factors(old)), list(_factors(new))
    if len(olds) != len(news):
        return None
    left: list[Term] = []
    right: list[Term] = []
    for place, (before, after) in enumerate(zip(olds, news, strict=True)):
        if before is not after:
            if not (ratio := _ratio(proof, before, after)):
                return None
            is_first = before.is_scalar or all(factor.is_scalar for factor in olds[:place])
            if not (is_first or all(factor.is_scalar for factor in olds[place + 1 :])):
                return None
            (left if is_first else right).append(ratio)
    return product_of([*left, total, *right]) if left or right else None


def _ratio(proof: Proof, old: Term, new: Term) -> Term | None:
    if old.op == new.op == "transpose":
        ratio = _ratio(proof, old.args[0], new.args[0])
        return ratio and make("transpose", ratio)
    if not (old.op == new.op == "pow" and old.args[0] is new.args[0]):
        return None
    steps = distance(proof, index_of(new), index_of(old))
    return raised(old.args[0], steps) if steps and steps > 0 else None
