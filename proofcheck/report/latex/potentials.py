"""An induction over the iterates, read as a potential that one step does not increase by much."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, substitute
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, conjuncts, gap, make, subterms
from ...kernel.scope import Scope
from .collecting import has_vectors, joined, simplest, summands
from .expansion import Expander
from .folding import Folding
from .merging import citers, is_multiplied_out
from .outline import users
from .replay import Deduction
from .routine import POWERS
from .weights import ORDERS, key_of, length, merged, times

STEPWISE = ("recurrence", "coupled")
_IMPLICIT = ("prox", "call")
_LINEAR = ("add", "neg", "mul", "div", "var")
_SHORT = 16  # symbols of a quantity that needs no name


class Potential(NamedTuple):
    """The induction shows `value` `order` `bound` where `guard` holds."""

    step: Deduction  # of the induction
    variable: Term
    value: Term
    order: str
    bound: Term
    guard: Term


class Descent(NamedTuple):
    """The step `goal` shows that the next value is at most `factor` times this one, plus `gain`."""

    goal: Deduction
    factor: Term
    gain: Term


def induction_step(induction: Deduction, folding: Folding) -> Deduction | None:
    steps = folding.proofs[induction].steps
    blocks = (step for step in reversed(steps) if step.rule == "generalise")
    return next((step for step in blocks if users(step, steps) == [induction]), None)


def potential_of(induction: Deduction, folding: Folding) -> Potential | None:
    """The smaller side of an invariant, if that is a combination of the iterates."""
    step = induction_step(induction, folding)
    if step is None or len(step.subproofs[0].variables) != 1:
        return None
    (proof,), (k,) = step.subproofs, step.subproofs[0].variables
    guard, body = apply(induction.shows.args[0], k).args
    if body.op not in ORDERS or not body.args[0].is_scalar:
        return None
    value, bound = body.args if body.op in ("<", "<=") else body.args[::-1]
    if not any(part.op in STEPWISE and not part.is_scalar for part in all_parts(value)):
        return None
    if parts := summands(proof.scope, value):
        fixed = [p for p in parts if k not in p.coefficient.free | p.quantity.free]
        if fixed and proof.scope.normal.vanishes(bound):
            bound = joined([part.opposite() for part in fixed])
            value = joined([part for part in parts if part not in fixed])
        else:
            value = min(joined(parts), value, key=length)
    if length(value) <= _SHORT:
        return None
    return Potential(step, k, value, body.op.replace(">", "<"), bound, guard)


def move_of(potential: Potential, folding: Folding) -> Term | None:
    """By how much one step changes the vector in the potential's norm, if that mixes iterates, as
    with momentum. The sum of inequalities is hard to check without it."""
    k, scope = potential.variable, potential.step.subproofs[0].scope
    parts = list(subterms(potential.value))
    vectors = {p.args[0] for p in parts if p.op == "norm" or _is_row_of(p, parts)}
    if len(vectors) != 1 or len(_iterates(vector := vectors.pop())) < 2:
        return None
    if any(part.op not in _LINEAR for part in _outside_iterates(vector) if not part.is_scalar):
        return None
    steps: dict[Hashable, Term] = {}
    for fact in (s.shows for s in folding.notes if s.rule == "unfold" and s.shows.op == "="):
        iterate, value = fact.args
        if iterate.op in STEPWISE and not iterate.is_scalar:
            if value.op in _IMPLICIT:  # a paper keeps the name of a proximal point
                steps[key_of(scope, value)] = iterate
            elif scope.normal.vanishes(iterate.args[-1] - k - ONE):
                steps[key_of(scope, iterate)] = value

    def stepped(term: Term) -> Term:
        if term.op in (*STEPWISE, *_IMPLICIT):
            value = steps.get(key_of(scope, term))
            return stepped(value) if value else term
        if term.op not in _LINEAR or not term.args:
            return term
        return make(term.op, *map(stepped, term.args))

    with suppress(KernelError):
        if steps:
            return Expander(scope, []).expanded(stepped(substitute(vector, {k: k + ONE})) - vector)
    return None


def _is_row_of(part: Term, parts: list[Term]) -> bool:
    return part.op == "transpose" and any(
        p.op == "mul" and p.args[1] is part.args[0] for p in parts
    )


def _outside_iterates(term: Term) -> list[Term]:
    if term.op in STEPWISE:
        return []
    return [term, *(part for arg in term.args for part in _outside_iterates(arg))]


def _iterates(term: Term) -> set[Term]:
    if term.op in STEPWISE:
        return set() if term.is_scalar else {term}
    return set().union(*map(_iterates, term.args))


def descents(potential: Potential, folding: Folding) -> list[Term]:
    """The goals of passages that say, written out, that the potential does not increase."""
    k, scope = potential.variable, potential.step.subproofs[0].scope
    drop = potential.value - substitute(potential.value, {k: k + ONE})
    key = key_of(scope, drop)
    facts = (step.shows for step in folding.told_steps() if step in folding.goals)
    orders = (f for f in facts if f.op in ("<=", ">=") and f.free == drop.free and has_vectors(f))
    return [fact for fact in orders if key_of(scope, gap(fact)) == key]


def contraction(step: Deduction, folding: Folding) -> Term | None:
    """The weight that the step of an induction gives to its hypothesis, beside other bounds."""
    total, assumed = folding.notes[step].sum, step.subproofs[0].assumptions
    weights = [weight for weight, fact in total.parts if fact in assumed] if total else []
    return weights[0] / total.divisor if total and total.parts[1:] and len(weights) == 1 else None


def restate_as_descent(potential: Potential, folding: Folding) -> Descent | None:
    """The step of the induction adds one bound to its hypothesis. So the sum that gives the bound
    also gives what the step says of the potential, and its note is changed to say that."""
    step, k = potential.step, potential.variable
    note, (proof,) = folding.notes[step], step.subproofs
    factor, outer = contraction(step, folding), note.sum
    if not (factor and outer and note.is_folded) or len(outer.parts) != 2:
        return None
    ((weight, bound),) = (part for part in outer.parts if part.fact not in proof.assumptions)
    instance = folding.instances.get(bound)
    goal = instance and _source(instance.general, bound, step, folding)
    if not goal or has_vectors(weight * factor) or _leans_on_the_hypothesis(step, folding):
        return None
    own = folding.notes[goal]
    if not (own.sum and own.sum.parts and is_multiplied_out(goal.shows)):
        return None
    scope = proof.scope
    alone = outer._replace(parts=[part for part in outer.parts if part.fact is bound])
    own.sum = merged(alone, bound, own.sum)
    own.grounds.reasons |= {reason: None for reason in note.grounds.reasons if reason != POWERS}
    note.grounds.reasons.clear()
    scaled = [p._replace(weight=outer.divisor) if p.fact is bound else p for p in outer.parts]
    note.sum = outer._replace(parts=scaled, rest=None)
    later = substitute(potential.bound, {k: k + ONE})
    return Descent(goal, factor, _gain(scope, later, times(factor, potential.bound), proof.steps))


def _source(general: Term, bound: Term, step: Deduction, folding: Folding) -> Deduction | None:
    """The step that shows the bound, if it assumes what the induction does, the induction's step
    cites no equation, and only the induction cites it."""
    earlier = folding.proofs[step].steps
    block = next((s for s in earlier if s.shows is general and s.rule == "generalise"), None)
    if block is None or folding.notes[block].is_summarised:
        return None
    if len(citers(folding).get(general, [])) != 1:
        return None
    (proof,) = block.subproofs
    guards = [fact for fact in step.subproofs[0].assumptions if not has_vectors(fact)]
    is_as_narrow = all(_is_implied(proof.scope, guard) for guard in guards)
    if not (is_as_narrow and not any(map(_is_equation, folding.notes[step].grounds.facts))):
        return None
    return next((s for s in proof.steps if s.shows is bound and s.rule == "algebra"), None)


def _is_implied(scope: Scope, guard: Term) -> bool:
    if guard.op == "<=" and scope.holds(make("<=", guard.args[0] + ONE, guard.args[1])):
        return True
    return scope.holds(guard)


def _is_equation(fact: Term) -> bool:
    return any(part.op == "=" for part in all_parts(fact))


def _leans_on_the_hypothesis(step: Deduction, folding: Folding) -> bool:
    """Whether the hypothesis is more than a summand of the last step."""
    (proof,) = step.subproofs
    assumed = {fact for fact in proof.assumptions if has_vectors(fact)}
    notes = [folding.notes[inner] for inner in proof.steps]
    is_used = any(not assumed.isdisjoint(n.grounds.facts) for n in notes if n.is_folded)
    return is_used or any(note.is_indirect for note in notes if not note.is_folded)


def _gain(scope: Scope, later: Term, earlier: Term, steps: list[Deduction]) -> Term:
    """Their difference; zero also where it takes a law of powers to see that."""
    laws = {
        fact.args[0]: fact.args[1]
        for step in steps
        for fact in conjuncts(step.shows)
        if step.rule == "textbook" and fact.op == "=" and fact.args[0].op == "pow"
    }
    difference = later - earlier
    if scope.normal.vanishes(_with_laws(scope, difference, laws)):
        return ZERO
    if parts := summands(scope, difference):
        return joined(parts)
    is_negative, rest = simplest(scope, difference)
    return -rest if is_negative else rest


def _with_laws(scope: Scope, term: Term, laws: dict[Term, Term]) -> Term:
    if term.op == "pow":
        return next((new for old, new in laws.items() if scope.normal.vanishes(old - term)), term)
    if term.op in ("add", "neg", "mul", "div"):
        return make(term.op, *(_with_laws(scope, arg, laws) for arg in term.args))
    return term
