"""Goals that are linear in sums: bound the combined summand by a difference, which telescopes.

Only the upper limit varies in these inductions, whatever else mentions the same variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, conjuncts, gap, make, subterms
from ...sampling.rewriting import replaced
from ..dispatch import ORDERS
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .families import at, distance, has_opaque, index_of, indexed_in, start_of
from .instances import Facts
from .principle import directly, from_start, may_follow_once_gathered, note_by_induction, over_range

_FIRST_TERMS = (0, 1, 2, 4, 8)  # how many may be kept exact
_RELATIONS = ("=", *ORDERS)


def scalar_sums(*terms: Term) -> list[Term]:
    return [term for term in indexed_in(*terms) if term.op == "sum" and term.is_scalar]


def strengthenings(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    sums = scalar_sums(goal)
    if not sums or goal.op not in _RELATIONS or not goal.args[0].is_scalar:
        return
    last, k = sums[-1], fresh("integer")
    sums = [s for s in sums if all(distance(proof, s.args[i], last.args[i]) == 0 for i in (1, 2))]
    guesses = [
        (weights, *guess)
        for weights in _weightings(proof, gap(goal), sums)
        for guess in _antidifferences(proof, goal, sums, weights, k)
    ]
    is_explicit = not any(has_opaque(apply(s.args[0], k)) for s in sums)
    counts = _FIRST_TERMS[: None if is_explicit else 2]
    # The plainer guesses, from the first few starts, come before the finer ones.
    choices = sorted(
        product(range(len(guesses)), range(len(counts))), key=lambda ij: (ij[1] > 1, sum(ij))
    )
    for count, (weights, closed, is_exact) in ((counts[j], guesses[i]) for i, j in choices):
        start = shifted(start_of(last), count)
        first = substitute(closed, {k: start})
        bound = closed - first
        if count:
            bound += _combined(weights, [at(s, start) for s in sums])
        relation = "=" if is_exact or goal.op == "=" else ">="
        invariant = make(relation, _combined(weights, [at(s, k) for s in sums]), bound)
        general = over_range(k, start, index_of(last), invariant)
        if not (is_exact and count > 1) and is_plausible(proof, general):
            if proof.establish(make("defined", first), Effort.QUICK):
                yield partial(through, proof, goal, general, index_of(last), start)


def _combined(weights: Sequence[Term], terms: Sequence[Term]) -> Term:
    pairs = zip(weights, terms, strict=True)
    return make("add", *(t if w is ONE else -t if w is -ONE else w * t for w, t in pairs))


def _weightings(proof: Proof, subject: Term, sums: list[Term]) -> list[list[Term]]:
    """The coefficients of the sums. For a single sum, its sign is enough."""
    from .closed_forms import weights_in

    weights = weights_in(subject, sums)
    if len(sums) > 1:
        return [weights] if weights else []
    signs = [ONE, -ONE]
    if weights:
        signs = [s for s in signs if is_plausible(proof, make(">=", s * weights[0], ZERO))] or signs
    return [[sign] for sign in signs]


def _antidifferences(
    proof: Proof, goal: Term, sums: list[Term], weights: list[Term], k: Term
) -> list[tuple[Term, bool]]:
    from .closed_forms import antidifferences

    summand = _combined(weights, [apply(s.args[0], k) for s in sums])
    guesses = antidifferences(summand, k, list(_known_nonnegative(proof, k)))
    # A monotone summand is bounded by its value at one end.
    is_explicit = goal.op != "=" and k in summand.free and not has_opaque(summand)
    ends = sums[0].args[1:] if is_explicit else ()
    rough = [*_integrals(summand, k), *(k * substitute(summand, {k: end}) for end in ends)]
    return guesses + [(closed, False) for closed in rough]


def _integrals(summand: Term, k: Term) -> Iterator[Term]:
    """A function of a running total, times its increment, sums to about the integral."""
    from .closed_forms import integral_of, ratio_of

    x = fresh("real")
    for total in indexed_in(summand):
        if total.op in ("sum", "recurrence") and total.is_scalar and index_of(total) is k:
            arguments = [k] if total.op == "sum" else [shifted(k, -1), ZERO]
            height = ratio_of(replaced(summand, {total: x}), apply(total.args[0], *arguments), k)
            if area := height and integral_of(height, x):
                yield substitute(area, {x: total})


def _known_nonnegative(proof: Proof, k: Term) -> Iterator[Term]:
    for premise in proof.premises():
        if premise.op == "forall" and premise.args[0].args[0].data[1] == "integer":
            for order in conjuncts(apply(premise.args[0], k).args[1]):
                if order.op in _RELATIONS and order.args[0].is_scalar:
                    yield gap(order)
                    small, large = order.args if "<" in order.op else order.args[::-1]
                    if small.op == "abs":
                        yield large * large - small.args[0] * small.args[0]
                    for size in (t for t in subterms(order) if t.op == "abs"):
                        yield from (
                            replaced(gap(order), {size: s * size.args[0]}) for s in (ONE, -ONE)
                        )


def through(proof: Proof, goal: Term, general: Term, limit: Term, start: Term) -> bool:
    """Prove the goal from `general` at `limit`, and `general` by induction."""
    instance = apply(general.args[0], limit).args[1]

    def solve(case: Proof) -> bool:
        aside = case.assuming(instance)
        aside.kept(Facts).gather(instance)
        if not (may_follow_once_gathered(aside, goal) and note_by_induction(case, general, limit)):
            return False
        case.kept(Facts).gather(instance)
        return directly(case, goal)

    return from_start(proof, goal, limit, start, solve)
