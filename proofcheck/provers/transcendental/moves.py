"""The search: bring a goal to canonical form, take it apart by factors, and try the moves."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...kernel.errors import KernelError
from ...kernel.language.terms import Term, gap, number
from ..identities.units import nonzero
from ..polynomials.positivstellensatz import prove_positive
from ..proof import Effort
from ..work import within, work_left
from . import branch_and_bound, inversion, mean_value, tangents, variables
from .exp_polynomials import factors_of, order, product, varying_calls
from .laws import Rewriter
from .samples import Samples
from .sign_goal import Attempt, Goal, Move

log = logging.getLogger("proofcheck.search")
_SHARE = 0.7  # of the work that is left, for one attempt


def solve(goal: Goal) -> bool:
    proof = goal.proof
    if proof.holds(goal.formula):
        return True
    if not proof.define(goal.term) or goal.values(goal.term).negative.any():
        return False
    if proof.kept(Samples).cover(goal.term) and _attempted(variables.name_subterm, goal):
        return True
    rewriter = Rewriter(proof)
    result = rewriter.canonical(goal.term)
    if rewriter.unsigned and varying_calls(result) and goal.made.count("sign") < 6:
        return goal.after("sign").cases(rewriter.unsigned[0])
    if not (proof.define(result) and (form := _signed_form(replace(goal, term=result)))):
        return False
    if proof.holds(goal.formula):
        return True
    if result is not goal.term:
        form = form + (goal.term - result)
    return rewriter.justify(goal.term) and proof.algebra(goal.formula, form)


def _signed_form(goal: Goal) -> Term | None:
    """The term as a product whose factors have been given their signs."""
    proof = goal.proof
    scale, factors = factors_of(proof, goal.term)
    if not scale:
        return None if goal.is_strict else number(0)
    if not any(varying_calls(factor) for factor, _ in factors):
        plain = number(scale) * product(factors)
        return plain if proof.define(plain) and _is_algebraic(replace(goal, term=plain)) else None
    mixed = [f for f, exponent in factors if exponent % 2 and goal.values(f).is_mixed]
    if mixed:
        simplest = min(mixed, key=lambda factor: (len(varying_calls(factor)), factor.depth))
        is_shown = goal.made.count("sign") < 6 and goal.after("sign").cases(order(simplest, False))
        return goal.term if is_shown else None
    if scale < 0:  # the samples saw no sign in some factor
        unseen = [i for i, (f, e) in enumerate(factors) if e % 2 and not goal.values(f).sign]
        if not unseen:
            return None
        factors[unseen[0]], scale = (-factors[unseen[0]][0], factors[unseen[0]][1]), -scale
    for factor, exponent in sorted(factors, key=lambda pair: len(varying_calls(pair[0]))):
        is_strict = goal.is_strict or exponent < 0
        if exponent % 2 == 0 and (not is_strict or proof.establish(nonzero(factor), Effort.QUICK)):
            continue
        if not _is_irreducible_shown(replace(goal, term=factor, is_strict=is_strict)):
            return None
    return number(scale) * product(factors)


def _is_algebraic(goal: Goal) -> bool:
    """For a term without exp or log of a variable; the premises may still have them."""
    proof = goal.proof
    if proof.establish(goal.formula, Effort.QUICK):
        return True
    if any(map(varying_calls, tangents.related_premises(proof, goal.term))):
        if _attempted(use_facts, goal):
            return True
    return proof.establish(goal.formula, Effort.NORMAL)


def _is_irreducible_shown(goal: Goal) -> bool:
    proof = goal.proof
    if proof.holds(goal.formula):
        return True
    if not varying_calls(goal.term):
        return _is_algebraic(goal)
    key = proof.scope.normal.key(goal.term)
    if goal.depth <= 0 or key in goal.path:
        return False
    goal = replace(goal, depth=goal.depth - 1, path=(*goal.path, key))
    moves = _MOVES if proof.kept(Samples).cover(goal.term) else [use_facts, use_tangents]
    return any(_attempted(move, goal) for move in moves)


def _attempted(move: Move, goal: Goal) -> bool:
    try:
        for attempt in move(goal):
            log.debug("%*s%s: %s", 12 - goal.depth, "", move.__name__, goal.formula)
            if within(_SHARE * work_left(), attempt):
                return True
    except KernelError as error:
        log.debug("%s gave up: %s", move.__name__, error)
    return False


def use_facts(goal: Goal) -> Iterator[Attempt]:
    """Monotonicity, and what the premises say of the same atoms."""
    proof = goal.proof
    if lemmas := tangents.from_premises(proof, goal.term):
        lemmas += tangents.monotonicity(
            proof, [goal.term, *(gap(lemma.formula) for lemma in lemmas)]
        )
        for effort in (Effort.QUICK, Effort.NORMAL)[: proof.effort + 1]:
            yield partial(prove_positive, proof, goal.formula, effort, lemmas)
    else:
        yield partial(prove_positive, proof, goal.formula, Effort.QUICK)


def use_tangents(goal: Goal) -> Iterator[Attempt]:
    proof = goal.proof
    lemmas = tangents.from_premises(proof, goal.term)
    terms = [goal.term, *(gap(lemma.formula) for lemma in lemmas)]
    lemmas += tangents.monotonicity(proof, terms) + tangents.tangents(proof, terms)
    yield partial(prove_positive, proof, goal.formula, Effort.QUICK, lemmas)
    if len(goal.path) == 1 and not goal.made:
        yield partial(prove_positive, proof, goal.formula, Effort.NORMAL, lemmas)


_MOVES: list[Move] = [
    use_facts,
    inversion.exponentiate,
    inversion.take_logs,
    inversion.replace_by_tangent,
    inversion.weighted_means,
    branch_and_bound.bisect,
    mean_value.follow_slope,
    branch_and_bound.cut_range,
    use_tangents,
]
