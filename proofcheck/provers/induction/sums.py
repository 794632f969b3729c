"""Goals that are linear in sums: bound the combined summand by a difference, which telescopes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.binding import apply, fresh, shifted, substitute
from ...kernel.terms import ZERO, Term, conjuncts, gap, make
from ..proof import Proof
from ..scalar.plausible import is_plausible
from .facts import Facts
from .families import at, distance, index_of, indexed_in, start_of
from .principle import directly, from_start, induct, may_follow_once_gathered, over_range

_FIRST_TERMS = (0, 1, 2, 4)  # how many may be kept exact


def strengthenings(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    """Only the upper limit varies in these inductions, whatever else mentions it."""
    sums = [term for term in indexed_in(goal) if term.op == "sum" and term.is_scalar]
    if not sums or goal.op not in ("=", "<", "<=", ">", ">=") or not goal.args[0].is_scalar:
        return
    from .closed_forms import antidifferences, weights_in

    last = sums[-1]
    sums = [
        term
        for term in sums
        if all(distance(proof, term.args[i], last.args[i]) == 0 for i in (1, 2))
    ]
    k, weights = fresh("integer"), weights_in(gap(goal), sums)

    def combined(value: Callable[[Term], Term]) -> Term:
        return make("add", *(weight * value(s) for weight, s in zip(weights, sums, strict=True)))

    summand = combined(lambda s: apply(s.args[0], k))
    ranged = [p for p in proof.premises() if p.op == "forall" and p.args[0].args[0].is_scalar]
    bodies = [apply(p.args[0], k).args[1] for p in ranged]
    orders = [gap(c) for b in bodies for c in conjuncts(b) if c.op in ("=", "<", "<=", ">", ">=")]
    guesses = antidifferences(summand, k, [order for order in orders if order.is_scalar])
    for count in _FIRST_TERMS:
        start = shifted(start_of(last), count)
        head = combined(partial(at, index=start)) if count else ZERO
        for closed, is_exact in guesses:
            bound = head + closed - substitute(closed, {k: start})
            relation = "=" if is_exact or goal.op == "=" else ">="
            invariant = make(relation, combined(partial(at, index=k)), bound)
            general = over_range(k, start, index_of(last), invariant)
            if is_plausible(proof, general) and not (is_exact and count > 1):
                yield partial(_through, proof, goal, general, index_of(last), start)


def _through(proof: Proof, goal: Term, general: Term, limit: Term, start: Term) -> bool:
    instance = apply(general.args[0], limit).args[1]

    def solve(case: Proof) -> bool:
        aside = case.assuming(instance)
        aside.kept(Facts).gather(instance)
        if not (may_follow_once_gathered(aside, goal) and induct(case, general)):
            return False
        if case.specialise(general, limit) is None:
            return False
        case.note(instance)
        case.kept(Facts).gather(instance)
        return directly(case, goal)

    return from_start(proof, goal, limit, start, solve)
