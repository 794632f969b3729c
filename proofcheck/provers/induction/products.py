"""Bounds on a product of factors near 1, for a goal that is not itself inductive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, make
from ...sampling.rewriting import replaced
from ..dispatch import ORDERS
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .families import at, has_opaque, index_of, indexed_in, simplified, start_of
from .principle import over_range
from .telescoping import through

_MOST_EXACT_FACTORS = 5


def product_bounds(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    products = [t for t in indexed_in(goal) if t.op == "prod" and t.is_scalar]
    k = fresh("integer")
    for term in products if goal.op in ORDERS and len(products) == 1 else ():
        end = index_of(term)
        for start, relation, bound in _bounds(proof, term, k):
            general = over_range(k, start, end, make(relation, at(term, k), bound))
            changed = replaced(goal, {term: substitute(bound, {k: end})})
            is_enough = over_range(fresh("integer"), start, end, changed)
            if is_plausible(proof, general) and is_plausible(proof, is_enough):
                if proof.establish(make("defined", substitute(bound, {k: start})), Effort.QUICK):
                    yield partial(through, proof, goal, general, end, start)


def _bounds(proof: Proof, term: Term, k: Term) -> Iterator[tuple[Term, str, Term]]:
    """Past a start, factors 1 + a raise the product no faster than they raise 1 less the tail of
    the sum of the a. Weierstrass's inequality is the bound from below."""
    from .closed_forms import antidifferences

    excess = apply(term.args[0], k) - ONE
    if has_opaque(excess):
        return
    tails, gains = (antidifferences(summand, k, [])[:3] for summand in (-excess, excess))
    first, start = ONE, start_of(term)
    for _ in range(_MOST_EXACT_FACTORS + 1):
        for tail, _ in tails:
            room = ONE - substitute(tail, {k: start})
            if proof.establish(make(">", room, ZERO), Effort.QUICK):
                yield start, "<=", simplified(proof, first / room) * (ONE - tail)
        for gain, _ in gains:
            yield start, ">=", first * (ONE + gain - substitute(gain, {k: start}))
        start = shifted(start, 1)
        first = simplified(proof, first * apply(term.args[0], start))
