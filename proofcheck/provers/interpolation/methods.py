"""The methods for goals about functions, maps and sets of a class."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.language.relations import inner
from ...kernel.language.terms import (
    OPERATORS,
    TAKES_FUNCTION,
    ZERO,
    Term,
    gap,
    make,
    negation,
    subterms,
)
from ..dispatch import Head, Stage
from ..matching import open_cases
from ..proof import Effort, Method, Proof
from ..work import within, work_left
from .combining import Combination, Pole, is_asking_signs
from .equations import is_shown
from .gathering import Gathering, has_function, is_about_parameters
from .gradients import gradient_equation
from .unrolling import INDEXED, open_starts

_MOST_PIECES = 3


def prove_order(proof: Proof, goal: Term) -> bool:
    if not (_concerns_classes(proof, goal) and proof.define(goal)):
        return False

    def directly() -> bool:
        return any(prove_from(known, goal) for known in _gatherings(proof, goal))

    pieces = [term for term in subterms(goal) if term.op in ("min", "max")]
    splits = [case for term in pieces for case in open_cases(proof, term)]
    splits = [c for c in splits if not any(proof.holds(s) for s in (c, negation(c)) if s)]
    if not splits or len(pieces) > _MOST_PIECES:
        return directly() or _by_start(proof, goal)
    return bool(within(work_left() / 5, partial(proof.attempt, directly))) or proof.cases(
        splits[0], goal, lambda case: prove_order(case, goal)
    )


def _by_start(proof: Proof, goal: Term) -> bool:
    """For a step, which names two indices: at the start of the recurrences, and past it."""
    indices = {term.args[-1] for term in subterms(goal) if term.op == "coupled"}
    if sum(bool(index.free) for index in indices) < 2:
        return False

    def directly(case: Proof) -> bool:
        return any(prove_from(known, goal) for known in _gatherings(case, goal))

    return any(proof.cases(start, goal, directly) for start in open_starts(proof, goal)[:1])


def prove_equation(proof: Proof, goal: Term) -> bool:
    if goal.args[0].shape[1] != 1 or not (_concerns_classes(proof, goal) and proof.define(goal)):
        return False
    return any(_equate(known, goal) for known in _gatherings(proof, goal))


def _gatherings(proof: Proof, goal: Term) -> Iterator[Gathering]:
    """Between the indices that the goal names, and then from one step before them."""
    yield (first := Gathering(proof, [goal]))
    if any(term.op in INDEXED and term.args[-1].free for term in subterms(goal)):
        second = Gathering(proof, [goal], reach=1)
        yield from [second] if len(second.steps) > len(first.steps) else []


def _equate(known: Gathering, goal: Term) -> bool:
    proof, (left, right) = known.proof, goal.args
    if equality := known.equations.equality(left, right):
        return is_shown(proof, equality)
    if left.is_scalar and all(prove_from(known, make(op, left, right)) for op in ("<=", ">=")):
        return proof.textbook("antisymmetry", x=left, y=right)
    square = make("<=", inner(gap(goal), gap(goal)), ZERO)
    return prove_from(known, square) and proof.textbook("zero_gram", X=gap(goal))


def prove_named_relation(proof: Proof, goal: Term) -> bool:
    """It follows from another by a lemma, or else its definition holds."""
    meaning = OPERATORS[goal.op].definition if goal.op in TAKES_FUNCTION else None
    if meaning is None or not all(proof.define(a) for a in goal.args if a.op != "lambda"):
        return False
    if goal.op == "convex" and (known := Gathering(proof, []).relations.get(goal)):
        return is_shown(proof, known)
    if proof.effort == Effort.QUICK:
        return False
    return proof.establish(meaning(*goal.args)) and proof.step("definition", goal, of=goal)


def prove_gradient_defined(proof: Proof, goal: Term) -> bool:
    term = goal.args[0]
    is_written_out = term.op == "grad" and term.args[0].op == "lambda"
    return is_written_out and proof.define(term.args[1]) and bool(gradient_equation(proof, term))


def _concerns_classes(proof: Proof, goal: Term) -> bool:
    if is_asking_signs.get():
        return False
    if has_function(goal):
        return True
    is_own_goal = all(g is goal or g.op == "forall" for _, g in proof.search.open_goals)
    return (is_own_goal or not is_about_parameters(goal)) and any(
        map(has_function, proof.premises())
    )


def prove_from(known: Gathering, goal: Term, suggested: frozenset[Term] = frozenset()) -> bool:
    """Prove a defined order between scalars from what has been gathered for it."""
    combination = Combination(known, suggested)
    if combination.prove(goal):
        return True
    # Multipliers often have a pole at an end of a parameter's range, which is then a case apart.
    return any(
        known.proof.cases(make("=", pole.term, ZERO), goal, partial(_in_case, goal, pole))
        for pole in combination.poles[:1]
    )


def _in_case(goal: Term, pole: Pole, case: Proof) -> bool:
    suggested = frozenset() if case.holds(make("=", pole.term, ZERO)) else pole.facts

    def combine() -> bool:
        return any(prove_from(known, goal, suggested) for known in _gatherings(case, goal))

    return case.attempt(combine) or case.establish(goal)


# Early, so that a single step is not taken for a goal that needs induction.
METHODS = (
    Method(prove_order, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_equation, Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_gradient_defined, Head.DEFINED, Stage.LINEAR, Effort.NORMAL),
    Method(prove_named_relation, Head.OTHER, Stage.FORM, Effort.QUICK),
)
