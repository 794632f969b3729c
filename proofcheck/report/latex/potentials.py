"""An induction over the iterates, read as a potential that one step does not increase by much."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.language.binding import apply, substitute
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, conjuncts, make
from ...kernel.scope import Scope
from .collecting import has_vectors, joined, simplest, summands
from .folding import Folding
from .merging import citers, is_multiplied_out
from .outline import users
from .replay import Deduction
from .routine import POWERS
from .weights import ORDERS, length, merged, times

STEPWISE = ("recurrence", "coupled")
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
