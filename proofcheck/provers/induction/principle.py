"""The induction rule, and the search for the proofs of its base case and step."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ...kernel.language.binding import between, forall, fresh, integer_range, shifted, substitute
from ...kernel.language.terms import (
    COMPARISONS,
    FALSE,
    OVER_OUTCOMES,
    TAKES_FUNCTION,
    ZERO,
    Term,
    conjuncts,
    make,
    subterms,
    variable,
)
from ...kernel.rules.analysis import induction_premises
from ..dispatch import mirrored
from ..proof import Effort, Proof
from ..work import within, work_left
from .families import OPAQUE, RECURRENCES, indexed_in
from .instances import Facts
from .unfolding import by_unfolded_form

Solver = Callable[[Proof, Term], bool]
_POINTS = 200
_is_inside = ContextVar("is_inside", default=False)


def may_start_induction() -> bool:
    return not _is_inside.get()


@contextmanager
def _no_further_induction() -> Iterator[None]:
    token = _is_inside.set(True)
    try:
        yield
    finally:
        _is_inside.reset(token)


def attempt(proof: Proof, work: Callable[[], bool], share: float = 0.5) -> bool:
    """One guess among several, so it gets only a share of the work."""
    with _no_further_induction():
        return bool(within(share * work_left(), work))


def may_follow(proof: Proof, goal: Term) -> bool:
    """False if the goal fails for some values of the sums and sequences that the noted facts allow.
    Their true values would not show this: a true invariant need not be inductive."""
    from ...sampling.drawing import float_points

    if any(term.op in OVER_OUTCOMES for term in subterms(goal)):
        return True  # what is known within a mean is not among the noted facts
    unknowns: dict[Hashable, Term] = {}

    def abstracted(term: Term) -> Term:
        if term.op in OPAQUE and (term.free or term.op in RECURRENCES):
            key = proof.scope.normal.call_key(term)
            return unknowns.setdefault(key, variable(f"~{len(unknowns):03}", "real", term.shape))
        if term.op == "lambda" or not term.args:
            return term
        return make(term.op, *map(abstracted, term.args), data=term.data)

    premises = [p for p in proof.premises() if p.op in (*COMPARISONS, "invertible", "or")]
    if any(term.op == "call" for term in subterms(goal)):
        premises += (p for p in proof.premises() if p.op in TAKES_FUNCTION)
    premises += _plain_signs(proof, indexed_in(*premises, goal))
    known, wanted = [abstracted(p) for p in premises], abstracted(goal)
    points = float_points(known, [wanted], _POINTS)
    return points is None or not points.clearly_fails(wanted)


def _plain_signs(proof: Proof, terms: list[Term]) -> list[Term]:
    scalars = (term for term in terms if term.is_scalar and term.op in OPAQUE)
    return [sign for t in scalars if proof.holds(sign := make(">=", t, ZERO))]


def directly(proof: Proof, goal: Term, steps_back: int = 0) -> bool:
    """Prove a goal from what is known at its own indices."""
    proof.kept(Facts).gather(goal, steps_back)
    if proof.holds(goal):
        return True
    if not may_follow(proof, goal):
        return False
    for part in conjuncts(goal):
        if not (by_unfolded_form(proof, part) or proof.establish(_respelled(proof, part))):
            return False
        if part is not goal:
            proof.note(part)
    return proof.holds(goal)


def _respelled(proof: Proof, goal: Term) -> Term:
    """`establish` refuses a goal that is open, but here more is known than when it was opened."""
    if goal.op in COMPARISONS and (proof, goal) in proof.search.open_goals:
        return mirrored(goal)
    return goal


def over_range(k: Term, low: Term, high: Term | None, body: Term) -> Term:
    return forall(k, make(">=", k, low) if high is None else between(low, k, high), body)


def induct(proof: Proof, general: Term, step: Solver = directly) -> bool:
    """Prove a formula over a range of integers."""
    if general in proof.scope.facts:
        return True
    _, base, following = induction_premises(general).values()
    # At a symbolic start no value is known outright, but the last term may be enough.
    steps_back = int(bool(integer_range(general)[0].free))
    return (
        may_follow_once_gathered(proof, base, steps_back)
        and proof.generalise(following, step)
        and directly(proof, base, steps_back)
        and proof.step("induction", general)
    )


def note_by_induction(proof: Proof, general: Term, index: Term, step: Solver = directly) -> bool:
    """Prove a formula over a range, and make a premise of what it says at this index."""
    instance = proof.specialise(general, index) if induct(proof, general, step) else None
    if instance:
        proof.note(instance)
    return instance is not None


def may_follow_once_gathered(proof: Proof, goal: Term, steps_back: int = 0) -> bool:
    aside = proof.assuming()
    aside.kept(Facts).gather(goal, steps_back)
    return aside.holds(goal) or may_follow(aside, goal)


def from_start(
    proof: Proof, goal: Term, n: Term, start: Term, solve: Callable[[Proof], bool]
) -> bool:
    """Use `solve` where n >= start, and take the earlier values singly."""
    is_late = make(">=", n, start)
    if proof.establish(is_late, Effort.QUICK):
        return solve(proof)

    def either(case: Proof) -> bool:
        return solve(case) if case.holds(is_late) else _before(case, goal, n, start)

    return proof.cases(is_late, goal, either)


def _before(proof: Proof, goal: Term, n: Term, end: Term, tries: int = 5) -> bool:
    last = shifted(end, -1)
    if not tries or not proof.establish(make("<=", n, last), Effort.QUICK):
        return False
    is_last = make(">=", n, last)
    if proof.establish(is_last, Effort.QUICK):
        return _at_value(proof, goal, n, last)
    if directly(proof, goal):
        return True

    def either(case: Proof) -> bool:
        if case.holds(is_last):
            return _at_value(case, goal, n, last)
        return _before(case, goal, n, last, tries - 1)

    return proof.cases(is_last, goal, either)


def _at_value(proof: Proof, goal: Term, n: Term, value: Term) -> bool:
    """An induction over the one value of n puts that value in its place, under binders too."""
    if n.op != "var":
        return directly(proof, goal, 1)
    k = fresh("integer")
    general = over_range(k, value, value, substitute(goal, {n: k}))
    is_shown = induct(proof, general, lambda inner, _: inner.establish(FALSE, Effort.NORMAL))
    return is_shown and proof.specialise(general, n) is not None
