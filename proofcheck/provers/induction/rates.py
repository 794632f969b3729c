"""What its one-step inequality says of a sequence, for a goal that is not itself inductive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ZERO, Term, conjuncts, gap, make
from ...sampling.rewriting import replaced
from ..polynomials.plausible import is_plausible
from ..polynomials.positivstellensatz import is_scalar_order
from ..proof import Proof
from .families import at, distance, index_of, indexed_in, limits_of, simplified
from .principle import over_range
from .telescoping import through


def rate_bounds(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    k = fresh("integer")
    for term in indexed_in(goal):
        if term.op in ("apply", "recurrence") and term.is_scalar and index_of(term).free:
            for start, step in _steps(proof, term, k):
                for bound in (
                    _geometric(proof, term, k, start, step),
                    _telescoped(proof, k, start, step),
                ):
                    general = bound and over_range(k, start, index_of(term), bound)
                    if general and is_plausible(proof, general):
                        yield partial(through, proof, goal, general, index_of(term), start)


def _steps(proof: Proof, term: Term, k: Term) -> Iterator[tuple[Term, Term]]:
    """Relations that lead to the term at k, each with the index from which they start."""
    if term.op == "recurrence":
        before = shifted(k, -1)
        yield term.args[1], make("=", at(term, k), apply(term.args[0], before, at(term, before)))
    for premise in proof.premises():
        if limits := limits_of(premise):
            for order in conjuncts(apply(premise.args[0], shifted(k, -1)).args[1]):
                if is_scalar_order(order) or (order.op == "=" and order.args[0].is_scalar):
                    own = [t for t in indexed_in(order) if t.args[:-1] == term.args[:-1]]
                    if any(distance(proof, index_of(t), k) == 0 for t in own):
                        yield limits[0], order


def _geometric(proof: Proof, term: Term, k: Term, start: Term, step: Term) -> Term | None:
    """A linear step shrinks the distance to its fixed point by one factor."""
    from .closed_forms import weights_in

    own = [t for t in indexed_in(step) if t.args[:-1] == term.args[:-1]]
    weights = weights_in(gap(step), own) if len(own) == 2 else None
    rest = replaced(gap(step), dict.fromkeys(own, ZERO))
    if not weights or any(k in part.free for part in (*weights, rest)):
        return None
    new, old = weights if distance(proof, index_of(own[0]), k) == 0 else weights[::-1]
    if simplified(proof, new + old) is ZERO:
        return None
    point, factor = simplified(proof, -rest / (new + old)), simplified(proof, -old / new)
    steps = k if start is ZERO else k - start
    bound = factor**steps * (at(term, start) - point)
    return make("=" if step.op == "=" else ">=", new * (at(term, k) - point - bound), ZERO)


def _telescoped(proof: Proof, k: Term, start: Term, step: Term) -> Term | None:
    """Add up the steps, and bound what does not telescope by its last value."""
    from .closed_forms import antidifferences

    closed = antidifferences(gap(step), k, [])[0][0]
    if not indexed_in(closed):
        return None
    rest = simplified(proof, gap(step) - closed + substitute(closed, {k: shifted(k, -1)}))
    return make(">=", closed - substitute(closed, {k: start}) + (k - start) * rest, ZERO)
