"""The methods for goals with indexed terms, and the order of their guesses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.language.binding import fresh, shifted, substitute
from ...kernel.language.terms import COMPARISONS, ZERO, Term, conjuncts, is_integer, make, subterms
from ..dispatch import Head, Stage
from ..matching.instances import prove_by_lemma
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Preparation, Proof
from .extremes import prove_extreme
from .families import (
    RANGES,
    RECURSIVE,
    distance,
    has_opaque,
    index_of,
    indexed_in,
    start_of,
    tidied,
)
from .instances import Facts
from .invariants import note_invariants
from .majorants import by_majorants
from .matrix_sums import by_unrolling
from .principle import (
    Solver,
    attempt,
    directly,
    from_start,
    induct,
    may_start_induction,
    over_range,
)
from .products import product_bounds
from .rates import rate_bounds
from .relations import by_cauchy_schwarz, by_closed_forms, note_growing_bases, note_multiples
from .telescoping import strengthenings

_LATER_STARTS = 4
_RELATIONS = (*COMPARISONS, "invertible", "defined")


def note_instances(proof: Proof, goal: Term) -> bool:
    """Proves little by itself: it gives the other methods their premises."""
    if goal.op in _RELATIONS and goal.free and has_opaque(goal):
        proof.kept(Facts).gather(goal)
    return proof.holds(goal)


def prove_indexed(proof: Proof, goal: Term) -> bool:
    """A goal with sums, products, recurrences or sequences."""
    if goal.op == "forall" and may_start_induction():
        body = goal.args[0].args[-1].args[1]
        return body.op == "and" and has_opaque(body) and proof.generalise(goal, _by_guesses)
    return goal.op in _RELATIONS and has_opaque(goal) and _by_guesses(proof, goal)


def prove_product_by_lemma(proof: Proof, goal: Term) -> bool:
    """Before any induction, since a lemma leaves sums, which may need one of their own."""
    has_product = any(side.op == "prod" for side in goal.args)
    return has_product and may_start_induction() and prove_by_lemma(proof, goal)


def prove_jointly(proof: Proof, goal: Term) -> bool:
    """One induction for several conclusions, whose steps may each need the others."""
    parts = [p for p in conjuncts(goal) if p.op in COMPARISONS and has_opaque(p)]
    parts = [part for part in parts if not proof.holds(part)]
    if len(parts) < 2:
        return False
    joint = make("and", *parts)
    return any(
        attempt(proof, partial(by_induction, proof, joint, n, starts_of(proof, joint, n)[0]), 0.3)
        for n in _variables(joint)
        if all(n in part.free for part in parts)
    )


def prove_powers(proof: Proof, goal: Term) -> bool:
    """A goal with integer powers or factorials, which no other method has proved."""
    is_its_kind = goal.op in COMPARISONS and indexed_in(goal) and not has_opaque(goal)
    return bool(is_its_kind) and _by_guesses(proof, goal)


def _by_guesses(proof: Proof, goal: Term) -> bool:
    is_a_case = any(goal is other for _, other in proof.search.open_goals[:-1])
    if is_a_case or not may_start_induction() or not is_plausible(proof, goal):
        return False
    if goal.op == "defined" and attempt(proof, partial(proof.meet_conditions, goal.args[0]), 0.2):
        return True
    if by_majorants(proof, goal, _by_guesses):
        return True
    return any(attempt(proof, guess) for guess in _guesses(proof, goal))


def _guesses(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    proof.kept(Facts).note_first_instances()
    note_invariants(proof, goal)
    if has_opaque(goal):
        yield partial(directly, proof, goal)
    choices = [(n, start) for n in _variables(goal) for start in starts_of(proof, goal, n)]
    yield from by_cauchy_schwarz(proof, goal)
    for n, start in choices:
        yield partial(by_induction, proof, goal, n, start)
    yield partial(by_closed_forms, proof, goal)
    yield from strengthenings(proof, goal)
    yield from product_bounds(proof, goal)
    yield from rate_bounds(proof, goal)
    yield partial(directly, proof, goal, 1)
    for n, start in choices[:1] if any(t.op == "apply" for t in indexed_in(goal)) else ():
        # For a step that looks two indices back.
        pair = make("and", goal, substitute(goal, {n: shifted(n, 1)}))
        yield partial(by_induction, proof, pair, n, start)
    for later in range(1, _LATER_STARTS + 1):
        for n, start in choices[:1]:
            yield partial(by_induction, proof, goal, n, shifted(start, later))


def _variables(goal: Term) -> list[Term]:
    indices = [index_of(term) for term in indexed_in(goal)]
    found = (t for index in indices for t in subterms(index) if t.op == "var" and is_integer(t))
    return [n for n in dict.fromkeys(found) if n.data[1] == "integer"]


def starts_of(proof: Proof, goal: Term, n: Term) -> list[Term]:
    """The lower bounds that the premises give; failing those, where the terms begin."""
    starts = []
    for premise in proof.premises():
        if premise.op in ("<", "<=", ">", ">="):
            low, high = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
            if high is n and is_integer(low) and n not in low.free:
                starts.append(shifted(low, 1) if premise.op in ("<", ">") else low)
    numbers = [start for start in starts if start.op == "num"]
    starts = [s for s in starts if s.op != "num"] + sorted(numbers, key=lambda s: s.data)[-1:]
    for term in indexed_in(goal) if not starts else ():
        offset = distance(proof, index_of(term), n)
        if offset is not None and term.op in RECURSIVE and n not in start_of(term).free:
            starts.append(tidied(proof, shifted(start_of(term), -offset)))
    return list(dict.fromkeys(starts))[:2] or [ZERO]


def by_induction(
    proof: Proof, goal: Term, n: Term, start: Term, step: Solver | None = None
) -> bool:
    """Premises that say more of n stay as they are: the induction then runs only up to n.
    A caller with a `step` of its own also judges whether the goal is worth trying."""
    k = fresh("integer")
    mentions = [p for p in proof.premises() if n in p.free and not _is_lower_bound(p, n)]
    mentions = [p for p in mentions if p.op == "forall" or not has_opaque(p)]
    general = over_range(k, start, n if mentions else None, substitute(goal, {n: k}))

    def solve(case: Proof) -> bool:
        if not induct(case, general, step or _step):
            return False
        case.note(general)  # a later conclusion may need it at another index
        return case.specialise(general, n) is not None

    is_worth_trying = step is not None or is_plausible(proof, general)
    return is_worth_trying and from_start(proof, goal, n, start, solve)


def _step(proof: Proof, goal: Term) -> bool:
    for term in (t for t in indexed_in(goal) if t.op in RANGES):
        sides = [make(op, index_of(term), term.args[1]) for op in ("<", ">=")]
        if not any(proof.establish(side, Effort.QUICK) for side in sides):  # it may be empty yet
            return proof.cases(sides[0], goal, partial(_step, goal=goal))
    note_multiples(proof, goal)
    note_growing_bases(proof, goal)
    return by_unrolling(proof, goal) or directly(proof, goal)


def _is_lower_bound(premise: Term, n: Term) -> bool:
    return premise.op in ("<", "<=", ">", ">=") and premise.args[premise.op in ("<", "<=")] is n


METHODS = (
    Preparation(note_instances, Head.RELATION | Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_product_by_lemma, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_indexed, Head.RELATION | Head.DEFINED | Head.FORALL, Stage.EARLY, Effort.NORMAL),
    Method(prove_extreme, Head.ORDER, Stage.FORM, Effort.NORMAL),
    Method(prove_powers, Head.RELATION, Stage.LAST, Effort.NORMAL),
)
