"""Goals that come apart by their form: definedness, quantifiers, and formulas without variables."""

from __future__ import annotations

from ..kernel.errors import KernelError, Undecided
from ..kernel.language.binding import apply
from ..kernel.language.terms import Term, is_integer, negation, subterms
from ..kernel.numerics.evaluate import DEFAULT_DIGITS, Evaluator, Undefined
from .alternatives import open_parts
from .definitions import prove_by_definitions
from .dispatch import Head, Stage
from .enclosures.cost import kernel_seconds
from .proof import Effort, Method, Proof

_LONGEST_SECONDS = 5  # beyond that, enclosures are quicker than stepping term by term
_PRECISIONS = (DEFAULT_DIGITS, 150, 500, 2000)


def prove_defined(proof: Proof, goal: Term) -> bool:
    term = goal.args[0]
    if proof.meet_conditions(term):
        return True
    if term.op != "if" or not proof.define(term.args[0]):
        return False
    branch = proof.scope.branch_taken(term)
    if branch is not None:
        return proof.define(branch)
    undecided = open_parts(proof, term.args[0])
    return any(negation(part) and proof.cases(part, goal) for part in undecided)


def prove_defined_in_a_premise(proof: Proof, goal: Term) -> bool:
    """A premise for every index speaks of the term, which spares a proof for each of its parts."""
    term = goal.args[0]
    for index in sorted(filter(is_integer, term.free), key=repr):
        for premise in proof.premises():
            if premise.op != "forall" or not term.free - {index} <= premise.free:
                continue
            if premise.args[0].args[0].data[1] == "integer":
                guard, body = apply(premise.args[0], index).args
                is_there = term in subterms(body) and proof.holds(guard)
                if is_there and proof.specialise(premise, index) and proof.holds(goal):
                    return True
    return False


def prove_quantified(proof: Proof, goal: Term) -> bool:
    return proof.generalise(goal)


def is_plainly_false(formula: Term) -> bool:
    try:
        return not formula.free and Evaluator().fails(formula)
    except KernelError:
        return False


def prove_by_evaluation(proof: Proof, goal: Term) -> bool:
    if goal.free or kernel_seconds(goal) > _LONGEST_SECONDS:
        return False
    # Digits tell two numbers apart. They help an equation only to settle a `floor` or the like.
    count = 1 if proof.effort == Effort.QUICK else 2 if goal.op == "=" else None
    for digits in _PRECISIONS[:count]:
        try:
            is_true = Evaluator(digits).holds(goal)
        except Undefined:
            return False
        except Undecided:
            continue
        precision = {} if digits == DEFAULT_DIGITS else {"digits": digits}
        return is_true and proof.step("evaluate", goal, (), **precision)
    return False


METHODS = (
    # Evaluation shows definedness too, and far faster for a long sum without variables.
    Method(prove_by_evaluation, Head.ANY, Stage.EARLY, Effort.QUICK),
    Method(prove_defined_in_a_premise, Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_defined, Head.DEFINED, Stage.FORM, Effort.QUICK),
    Method(prove_quantified, Head.FORALL, Stage.FORM, Effort.QUICK),
    Method(prove_by_definitions, Head.RELATION, Stage.FORM, Effort.QUICK),
)
