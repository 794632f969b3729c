"""The union bound: an event lies within others, whose chances add up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...kernel.language.binding import apply, between, bind, forall, fresh
from ...kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    all_parts,
    conjuncts,
    indicator,
    make,
    negation,
    number,
)
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import tidied
from ..induction.families import simplified
from ..matching import Instance
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .events import (
    Chance,
    by_events,
    chances,
    follows,
    is_at_most_one,
    may_hold,
    note_nonnegative,
)

_MOST_EVENTS = 5
_MIRRORED = str.maketrans("<>", "><")
_COUNTING = {
    ("sup", ">"): "greatest_is_counted",
    ("sup", ">="): "greatest_reaching_is_counted",
    ("inf", "<"): "least_is_counted",
    ("inf", "<="): "least_reaching_is_counted",
}


def by_known_events(proof: Proof, chance: Chance, goal: Term) -> bool:
    """The others are those that the premises bound, and those that the goal sets against it."""
    others = [c._replace(is_complement=not c.is_complement) for c in chances(proof, goal)]
    others += [c for premise in proof.premises() for c in chances(proof, premise)]
    alike = {
        other.tally: other
        for other in others
        if other.indicator.op == "if"
        and other.indicator is not chance.indicator
        and chance.mean(other.indicator) is other.probability
    }
    events = list(alike.values())[:_MOST_EVENTS]
    groups = (g for size in range(len(events) + 1) for g in combinations(events, size))
    return chance.indicator.op == "if" and any(
        _note_covered(proof, chance, group) and follows(proof, goal) for group in groups
    )


def _note_covered(proof: Proof, chance: Chance, cover: Sequence[Chance]) -> bool:
    surplus = make("add", *(other.tally for other in cover), -chance.tally)
    return (
        may_hold(proof, make(">=", surplus, ZERO))
        and by_events(proof, surplus, [c.indicator for c in (chance, *cover)])
        and note_nonnegative(proof, chance.mean(surplus))
    )


def by_parts(proof: Proof, chance: Chance, goal: Term) -> bool:
    """Each way in which the event can happen gets an equal share of the bound."""
    parts = list(_parts(proof, chance)) if chance.indicator.op == "if" else []
    if not parts:
        return False
    share = chance.bound if len(parts) == 1 else chance.bound / number(len(parts))
    cover = [Chance(chance.mean(indicator(part)), False, share) for part in parts]
    for bound in (make(chance.relation, part.probability, share) for part in cover):
        if not (is_plausible(proof, bound) and proof.establish(bound)):
            return False
        proof.note(bound)
    return _note_covered(proof, chance, cover) and follows(proof, goal)


def _parts(proof: Proof, chance: Chance) -> Iterator[Term]:
    event = chance.indicator.args[0]
    if chance.is_complement:
        yield from filter(None, map(negation, conjuncts(event)))
    elif event.op in ("<", "<=", ">", ">="):
        left, right = event.args
        op, is_above = event.op, ">" in event.op
        if chance.is_fixed(proof, left) and not chance.is_fixed(proof, right):
            yield make(op.translate(_MIRRORED), right, left)
        elif left.op == ("max" if is_above else "min"):
            yield from (make(op, arg, right) for arg in left.args)
        elif left.op == "abs" and is_above and _has_one_sided_premise(proof):
            yield make(op, left.args[0], right)
            yield make(op.translate(_MIRRORED), left.args[0], -right)


def _has_one_sided_premise(proof: Proof) -> bool:
    """Bounds on moments do better with both tails at once."""
    parts = (part for premise in proof.premises() for part in all_parts(premise))
    return any(part.is_random and part.op in ("exp", "if") for part in parts)


def by_indices(proof: Proof, chance: Chance, goal: Term) -> bool:
    """For an event that happens if one of a range does."""
    total = _counted(proof, chance)
    if total is None or not note_nonnegative(proof, chance.mean(total - chance.tally)):
        return False
    if follows(proof, goal):
        return True
    total = moved_inward(proof.scope.sure, chance.mean(total))
    k, (function, low, high) = fresh("integer"), total.args
    share = tidied(chance.bound / simplified(proof, high - low + ONE))
    each = forall(k, between(low, k, high), make(chance.relation, apply(function, k), share))
    if proof.define(share) and is_plausible(proof, each) and proof.establish(each):
        lemma = Instance(proof, "sum_of_shares", a=function, m=low, n=high, c=share)
        if lemma.note() and follows(proof, goal):
            return True
        proof.note(each)
    bound = make(chance.relation, total, chance.bound)
    if not (is_plausible(proof, bound) and proof.establish(bound)):
        return False
    proof.note(bound)
    return follows(proof, goal)


def _counted(proof: Proof, chance: Chance) -> Term | None:
    """A sum of indicators, once it is shown to be at least the event's."""
    k, event = fresh("integer"), chance.indicator.args[0]
    if chance.indicator.op == "prod":
        if not (chance.is_complement and is_at_most_one(proof, chance.indicator)):
            return None
        function, low, high = chance.indicator.args
        return make("sum", bind([k], ONE - apply(function, k)), low, high)
    name = _COUNTING.get((event.args[0].op, event.op))
    if name is None or chance.is_complement:
        return None
    (function, low, high), level = event.args[0].args, event.args[1]
    lemma = Instance(proof, name, a=function, m=low, n=high, c=level)
    summand = indicator(make(event.op, apply(function, k), level))
    return make("sum", bind([k], summand), low, high) if lemma.show() else None
