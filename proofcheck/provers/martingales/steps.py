"""Applies a lemma whose hypotheses speak of each time, by proving them at one time."""

from __future__ import annotations

from functools import partial
from itertools import product

from ...kernel.instances import sequence_conditions
from ...kernel.language.binding import apply, between, forall, fresh, shifted, substitute
from ...kernel.language.terms import (
    COMPARISONS,
    OVER_OUTCOMES,
    ZERO,
    Term,
    all_parts,
    conjuncts,
    gap,
    is_integer,
    make,
    negation,
    number,
    subterms,
)
from ...kernel.rules.algebra import definition
from ...kernel.rules.lemmas import textbook_fact
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import outside_means, replaced, replaced_everywhere
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..induction.families import RECURSIVE, at, distance, index_of, limits_of, partners_of, start_of
from ..induction.instances import Facts
from ..matching import Instance, is_quick, matches
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof, meanings
from ..sums.applying import applied, conclusion, for_each, innermost_index, is_available
from ..work import within, work_left
from .closing import means_in, prove_from_facts, weight
from .events import note_same_event, read_event, relation_of, settled

_SHARE = 0.4  # of the work, for one theorem among several that may fit


def note_theorem(proof: Proof, name: str, /, **values: Term) -> bool:
    """Make premises of the conclusions."""

    def work() -> bool:
        lemma = Instance(proof, name, **values)
        ranged = [h for h in lemma.hypotheses if h.op == "forall"]
        return (
            all(proof.establish(h) for h in lemma.hypotheses if h not in ranged)
            and _are_adapted(proof, name, values)
            and all(for_each(proof, h, _at_one_time) for h in ranged)
            and lemma.note()
        )

    return is_available(name) and bool(within(_SHARE * work_left(), lambda: proof.attempt(work)))


def _are_adapted(proof: Proof, name: str, values: dict[str, Term]) -> bool:
    fact = textbook_fact(name)
    for x in (x for x in fact.variables if x.data[1] == "process"):
        ways = [substitute(way, *meanings(fact, values)) for way in sequence_conditions(fact, x)]
        if not any(map(proof.holds, ways)):
            if not all(for_each(proof, read, _is_known) for read in conjuncts(ways[-1])):
                return False
    return True


def _is_known(proof: Proof, goal: Term) -> bool:
    if goal.op != "known":
        return proof.establish(goal)
    return proof.define(goal.args[0]) and proof.establish(goal, Effort.QUICK)


def on_time(proof: Proof, whole: Term) -> Term:
    """A sum whose term k is known only at k + 1, as an equal one that counts from one later."""
    terms, low, high = whole.args
    k = fresh("integer")
    is_adapted = forall(k, between(low, k, high), make("known", apply(terms, k), k))
    if proof.holds(is_adapted) or not is_integer(low + high):
        return whole
    return moved_on(proof, whole)


def moved_on(proof: Proof, whole: Term) -> Term:
    """The same sum from one index later, with that equation noted; or else the sum as it is."""
    terms, low, high = whole.args
    values = {"X": terms, "d": number(-1), "m": shifted(low, 1), "n": shifted(high, 1)}
    moved = conclusion("sum_shifted", **values).args[0]
    if not (applied(proof, "sum_shifted", **values) and proof.holds(make("=", whole, moved))):
        return whole
    proof.note(make("=", whole, moved))
    return moved


def note_linearity(proof: Proof, mean: Term) -> None:
    if proof.define(mean) and (moved := moved_inward(proof.scope.sure, mean)) is not mean:
        if proof.step("linearity", equation := make("=", mean, moved), term=mean):
            proof.note(equation)


def _at_one_time(proof: Proof, goal: Term) -> bool:
    return _at_time(proof, goal, innermost_index(proof))


def _at_time(proof: Proof, goal: Term, time: Term) -> bool:
    at_this_time = note_premises_at(proof, time)
    if proof.holds(goal):
        return True
    if not proof.define(goal):
        return False
    if prove_by_convexity(proof, goal):
        return True
    if any(fact.op == "independent_of" for fact in at_this_time):
        at_this_time += note_premises_at(proof, shifted(time, 1), about="E")
    before = len(proof.premises())
    for fact in (fact for fact in at_this_time if fact.op == "independent_of"):
        Instance(proof, "independent_of_the_past", X=fact.args[0], k=fact.args[1]).note()
    for mean in (t for t in subterms(goal) if t.op == "given"):
        _step_back(proof, mean)
    for own, known in product(means_in(goal), means_in(make("and", *at_this_time))):
        if own is not known and own.op == known.op == "E" and own.free == known.free:
            note_same_event(proof, known.args[0], own.args[0])
    facts = proof.premises()[before:]
    proof.kept(Facts).gather(goal)
    for term in subterms(make("and", goal, *facts)):
        if term.op == "prod" and is_plausible(proof, sign := make(">=", term, ZERO)):
            if applied(
                proof,
                "nonnegative_factors",
                _at_one_time,
                **dict(zip("amn", term.args, strict=True)),
            ):
                proof.note(sign)
    if goal.op in COMPARISONS and goal.args[0].is_scalar:
        if prove_from_facts(proof, goal, [*facts, *at_this_time], Effort.QUICK):
            return True
    return all(_is_shown(proof, part) for part in conjuncts(goal))


def prove_by_convexity(proof: Proof, goal: Term) -> bool:
    """A convex function of a martingale is a submartingale; a concave one, a supermartingale."""
    sides = goal.args if goal.op in ("<=", ">=") else ()
    mean = next((side for side in sides if side.op == "given" and side.is_scalar), None)
    if mean is None or mean.args[0].op in ("add", "neg") or not mean.args[1].free:
        return False
    (following, time), present = mean.args, sides[mean is sides[0]]
    back = {shifted(time, 1): time}
    if replaced_everywhere(following, back) is not present:
        return False
    for lemma in matches(proof, "moment", mean):
        value = lemma.values.get("X")
        bound = next((c for c in lemma.conclusions if c.op in ORDERS and mean in c.args), None)
        if not isinstance(value, Term) or bound is None:
            continue
        inner, image = make("given", value, time), bound.args[mean is bound.args[0]]
        earlier = replaced_everywhere(value, back)
        is_same_way = (bound.op == goal.op) == ((mean is bound.args[0]) == (mean is sides[0]))
        if is_same_way and replaced(image, {inner: earlier}) is present:
            same, fair = make("=", image, present), make("=", inner, earlier)
            if not (is_plausible(proof, fair) and _is_fair(proof, fair, time)):
                continue
            if lemma.hypotheses:
                note_premises_at(proof, shifted(time, 1))
            if lemma.show(bound) and proof.step("congruence", same):
                change = replaced(gap(goal), {mean: image})
                return proof.algebra(goal, gap(bound) + change)
    return False


def _is_fair(proof: Proof, equation: Term, time: Term) -> bool:
    return bool(within(_SHARE * work_left(), partial(_at_time, proof, equation, time)))


def _is_shown(proof: Proof, goal: Term) -> bool:
    if goal.op not in COMPARISONS:
        return proof.establish(goal, Effort.QUICK)
    if proof.holds(goal) or not is_plausible(proof, goal):
        return proof.holds(goal)
    for event in outside_means(goal):
        if (relation := relation_of(event)) and negation(relation):
            return proof.cases(relation, goal, partial(_with_value, goal=goal, event=event))
    for fact in proof.premises():  # a bound on one side, from a bound on `abs`
        sizes = [side for side in fact.args if side.op == "abs"] if fact.op in ORDERS else []
        for size in sizes:
            Instance(proof, "abs_bounds", x=size.args[0]).note()
    return proof.establish(goal, Effort.QUICK) or proof.establish(goal, Effort.NORMAL)


def _with_value(proof: Proof, goal: Term, event: Term) -> bool:
    def solve(case: Proof, plain: Term) -> bool:
        return prove_from_facts(case, plain, facts) or _is_shown(case, plain)

    equation = settled(proof, event)
    facts = [*_before_the_stop(proof, event.args[0]), *proof.premises()]
    return equation is not None and by_rewriting(proof, goal, {event: equation.args[1]}, solve)


def _before_the_stop(proof: Proof, relation: Term) -> list[Term]:
    """There the condition fails, which may select the branches in what is said of the drift."""
    if relation.op != "<" or relation.args[1].op != "first" or not proof.holds(relation):
        return []
    j, (condition, low, high) = relation.args[0], relation.args[1].args
    if not applied(proof, "fails_before_first", c=condition, m=low, j=j, n=high):
        return []
    read_event(proof, apply(condition, j))
    found = []
    for fact in (p for p in proof.premises() if p.op in ORDERS and j in p.free and means_in(p)):
        choices = [t for t in outside_means(fact) if t.op == "if"]
        for choice in choices:
            is_quick(proof, choice.args[0])
        values = {t: same.args[1] for t in choices if (same := settled(proof, t))}
        changes = [weight(proof, gap(fact), t) * (value - t) for t, value in values.items()]
        plain = replaced(fact, values)
        if values and proof.algebra(plain, make("add", gap(fact), *changes)):
            found.append(plain)
    return found


def note_premises_at(proof: Proof, k: Term, about: str | None = None) -> list[Term]:
    """Those over a range; with `about`, only those that have this operator."""
    instances: list[Term] = []
    for general in filter(limits_of, proof.premises()):
        if k.is_random and any(part.op in OVER_OUTCOMES for part in all_parts(general)):
            continue  # what holds of a mean at each fixed time may fail at a random one
        guard, instance = apply(general.args[0], k).args
        if about and all(part.op != about for part in subterms(instance)):
            continue
        if instance.op != "defined" and is_quick(proof, guard) and proof.specialise(general, k):
            proof.note(instance)
            instances += conjuncts(instance)
    return instances


def _step_back(proof: Proof, mean: Term) -> None:
    """Write the sums and recurrences of the next time by those that are known."""
    inside, time = mean.args
    late = [
        term
        for term in subterms(inside)
        if term.op in RECURSIVE
        and not proof.holds(make("known", term, time))
        and is_quick(proof, make(">", index_of(term), start_of(term)))
        and all(map(proof.define, partners_of(at(term, shifted(index_of(term), -1)))))
    ]
    _note_unfolded(proof, mean, late)


def note_start(proof: Proof, value: Term) -> None:
    """The mean of a process at its start, where its sums are empty or have one term."""
    mean = make("E", value)
    for steps in (1, 0):
        recursive = (t for t in subterms(mean.args[0]) if t.op in RECURSIVE)
        early = [t for t in recursive if distance(proof, index_of(t), start_of(t)) == steps]
        if early or not steps:
            mean = _note_unfolded(proof, mean, early, is_last=not steps)
        for term in early if steps else ():
            note_premises_at(proof, index_of(term), about="E")


def _note_unfolded(proof: Proof, mean: Term, terms: list[Term], is_last: bool = True) -> Term:
    changes = {}
    for term in terms:
        meaning = definition(proof.scope, term)
        if proof.define(meaning) and proof.step("unfold", make("=", term, meaning), term=term):
            changes[term] = meaning
    unfolded = make(mean.op, replaced(mean.args[0], changes), *mean.args[1:])
    if unfolded is not mean and proof.define(unfolded):
        if proof.step("congruence", equation := make("=", mean, unfolded)):
            proof.note(equation)
    if is_last:
        note_linearity(proof, unfolded)
    return unfolded
