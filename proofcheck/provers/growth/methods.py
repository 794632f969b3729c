"""The methods for goals about large k, and for `for some`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.relations import length
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, gap, make, negation
from ...sampling.floats import ASYMPTOTIC
from ...sampling.plan import solved_for
from ..dispatch import ORDERS, Head, Stage
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Proof
from ..work import MILLION, within, work_left
from .comparison import rates_for
from .expansions import may_expand
from .orders import Tail
from .sizes import Sizes, unknowns_in
from .tails import (
    Opened,
    approach,
    at_most,
    by_definition,
    conclude_from,
    for_large,
    from_on,
    limit_and_value,
    meaning_of,
    with_premises_opened,
)


def prove_asymptotic(proof: Proof, goal: Term) -> bool:
    if goal.op not in ASYMPTOTIC:
        return False
    ways = (_is_an_instance, _is_plainly_defined, _restates_a_premise, _from_premises)
    if any(way(proof, goal) for way in ways):
        return True
    k = fresh("integer")
    body = apply(goal.args[0], k)
    if goal.op != "eventually":
        small, large = goal.args
    elif body.op in ORDERS and body.args[0].is_scalar:
        small, large = bind([k], gap(body)), bind([k], ONE)
    else:
        return False
    for rate in rates_for(proof, small, large) if unknowns_in(body) else ():
        proof.note(rate)
        if proof.holds(goal) or _from_premises(proof, goal):
            return True
    return False


def _is_plainly_defined(proof: Proof, goal: Term) -> bool:
    """Each `use` asks that its sequences be defined for large k. That seldom needs a premise."""
    k = fresh("integer")
    body = apply(goal.args[0], k)
    if goal.op != "eventually" or any(part.op != "defined" for part in conjuncts(body)):
        return False

    def unopened() -> bool:
        tail = Tail(Opened(proof, proof, None), [])
        parts = apply(goal.args[0], tail.k)
        return tail.show(parts) and _concluded(tail, parts)

    return bool(within(min(work_left() / 4, MILLION / 2), unopened))


def _restates_a_premise(proof: Proof, goal: Term) -> bool:
    """The same `O` or `o`, with its sides written in another way. Other premises stay closed."""
    k = fresh("integer")

    def is_alike(premise: Term) -> bool:
        gaps = (apply(x, k) - apply(y, k) for x, y in zip(premise.args, goal.args, strict=True))
        return all(map(proof.scope.normal.vanishes, gaps))

    def is_of_its_kind(relation: Term) -> bool:
        return relation.op == goal.op != "eventually" and apply(relation.args[0], k).is_scalar

    def tail_of(opened: Opened) -> Tail:
        tail = Tail(opened, goal.args)
        own, given = (apply(relation.args[0], tail.k) for relation in (goal, alike))
        if tail.define(own) and tail.key(own) != tail.key(given):  # a denominator cancels
            tail.proof.algebra(make("=", own, given))
            if tail.proof.step("congruence", make("=", length(own), length(given))):
                tail.sizes.note_bound(own, length(given))
        return tail

    def by_it(inner: Proof, part: Term) -> bool:
        solve = _bounded_at if part is goal else _small_at
        return with_premises_opened(inner, part, lambda x: solve(tail_of(x), part), only=[alike])

    candidates = filter(is_of_its_kind, proof.premises()) if is_of_its_kind(goal) else ()
    alike = next(filter(is_alike, candidates), FALSE)
    if alike is FALSE or goal.op == "big_o":
        return alike is not FALSE and by_it(proof, goal)
    return proof.generalise(meaning_of(goal), by_it, ["eps"]) and by_definition(proof, goal)


def _is_an_instance(proof: Proof, goal: Term) -> bool:
    """Of a premise for every tolerance, such as convergence in probability."""
    for premise in (premise for premise in proof.premises() if premise.op == "forall"):
        bound = premise.args[0].args[0]
        x = fresh(bound.data[1], bound.shape)
        for value in _in_place_of(x, apply(premise.args[0], x).args[1], goal):
            if apply(premise.args[0], value).args[1] is goal and proof.specialise(premise, value):
                return True
    return False


def _in_place_of(x: Term, pattern: Term, term: Term) -> Iterator[Term]:
    """What the term has where the pattern has x, if no binder around it bears on that."""
    if x not in pattern.free or pattern.shape != term.shape:
        return
    if pattern is x:
        yield term
    elif pattern.op == term.op == "lambda" and pattern.args[:-1] == term.args[:-1]:
        own = [fresh(bound.data[1], bound.shape) for bound in term.args[:-1]]
        values = _in_place_of(x, apply(pattern, *own), apply(term, *own))
        yield from (value for value in values if value.free.isdisjoint(own))
    elif pattern.op == term.op != "lambda":
        for part, other in zip(pattern.args, term.args, strict=False):
            yield from _in_place_of(x, part, other)


def _from_premises(proof: Proof, goal: Term) -> bool:
    if goal.op == "little_o":
        return proof.generalise(meaning_of(goal), _small, ["eps"]) and by_definition(proof, goal)
    solve = _bounded if goal.op == "big_o" else _holds_late
    return _coarse_then_fine(proof, goal, partial(solve, goal=goal))


def _coarse_then_fine(proof: Proof, goal: Term, solve: Callable[[Opened], bool]) -> bool:
    def both(opened: Opened) -> bool:
        return solve(opened) or (may_expand(goal) and solve(opened._replace(is_fine=True)))

    return with_premises_opened(proof, goal, both)


def _concluded(tail: Tail, body: Term) -> bool:
    start = tail.large.close(body)
    return start is not None and conclude_from(tail.opened.proof, for_large(tail.k, body), start)


def _holds_late(opened: Opened, goal: Term) -> bool:
    tail = Tail(opened, goal.args)
    body = apply(goal.args[0], tail.k)
    return all(_holds_at(tail, part) for part in conjuncts(body)) and _concluded(tail, body)


def prove_for_large(
    proof: Proof, goal: Term, prepare: Callable[[Proof, Term, Callable[[Term], bool]], bool]
) -> bool:
    """`P for large k`. `prepare` proves P at k, and is given a way to show formulas there."""

    def solve(opened: Opened) -> bool:
        tail = Tail(opened, goal.args)

        def show(formula: Term) -> bool:
            return tail.show(formula) or tail.proof.establish(formula)

        body = apply(goal.args[0], tail.k)
        return prepare(tail.proof, tail.k, show) and _concluded(tail, body)

    return with_premises_opened(proof, goal, solve)


def prove_by_growth(proof: Proof, goal: Term) -> bool:
    """`P for large k`, by sizes alone, so that a false one is given up quickly."""

    def solve(opened: Opened) -> bool:
        tail = Tail(opened, goal.args)
        body = apply(goal.args[0], tail.k)
        return tail.show(body) and _concluded(tail, body)

    return proof.holds(goal) or _coarse_then_fine(proof, goal, solve)


def _holds_at(tail: Tail, formula: Term) -> bool:
    return (
        _is_a_share(tail, formula)
        or tail.show(formula)
        or bool(within(work_left() / 3, lambda: tail.proof.establish(formula, Effort.NORMAL)))
    )


def _is_a_share(tail: Tail, formula: Term) -> bool:
    """`abs(e) <= c*abs(g)` for a constant c, where only premises compare e with g."""
    if formula.op != "<=" or [side.op for side in formula.args] != ["abs", "mul"]:
        return False
    small, (factor, large) = formula.args[0].args[0], formula.args[1].args
    if large.op != "abs" or not unknowns_in(large) or tail.varies(factor):
        return False
    if not tail.constant(make(">", factor, ZERO)):
        return False
    sizes = Sizes(tail)
    sizes.compare_with(large.args[0])
    return sizes.is_within(small, large.args[0], factor)


def _bounded(opened: Opened, goal: Term) -> bool:
    return _bounded_at(Tail(opened, goal.args), goal)


def _bounded_at(tail: Tail, goal: Term) -> bool:
    opened = tail.opened
    small, large = (apply(side, tail.k) for side in goal.args)
    tail.sizes.compare_with(large)
    factor = tail.sizes.factor_between(small, large)
    return (
        factor is not None
        and _concluded(tail, at_most(length(small), factor * length(large)))
        and opened.proof.witness(meaning_of(goal), factor)
        and by_definition(opened.proof, goal)
    )


def _small(proof: Proof, goal: Term) -> bool:
    """The goal reads `size <= eps*size for large k`."""
    return _coarse_then_fine(proof, goal, lambda opened: _small_at(Tail(opened, goal.args), goal))


def _small_at(tail: Tail, goal: Term) -> bool:
    body = apply(goal.args[0], tail.k)
    small, (factor, large) = body.args[0].args[0], body.args[1].args
    tail.sizes.compare_with(large.args[0])
    return tail.sizes.is_within(small, large.args[0], factor) and _concluded(tail, body)


def prove_limit(proof: Proof, goal: Term) -> bool:
    found = limit_and_value(goal)
    if found is None or not proof.define(found[1]):
        return False
    limit, value = found
    if not proof.establish(approach(limit, value)):
        return False
    return proof.textbook("limit_by_definition", a=limit.args[0], L=value)


def prove_real_limit(proof: Proof, goal: Term) -> bool:
    """The kernel's `tends_to`, whose argument is real."""

    def solve(opened: Opened, some: Term) -> bool:
        tail = Tail(opened, [], "real")
        near = apply(apply(some.args[0], ZERO).args[0], tail.k).args[1]
        size, tolerance = near.args
        if not (
            tail.sizes.is_within(size.args[0], ONE, tolerance)
            and tail.proof.textbook("abs_of_nonnegative", x=ONE)
        ):
            return False
        one = make("abs", ONE)
        tail.proof.algebra(near, (tolerance * one - size) + tolerance * (ONE - one))
        start = tail.large.close(near) if tail.proof.holds(near) else None
        return start is not None and opened.proof.witness(some, start)

    def at_tolerance(inner: Proof, some: Term) -> bool:
        return any(solve(Opened(inner, inner, None, is_fine), some) for is_fine in (False, True))

    return proof.generalise(goal, at_tolerance, ["eps"])


def prove_absurd_for_large(proof: Proof, goal: Term = FALSE) -> bool:
    """Some asymptotic premise fails for all large k."""

    def solve(opened: Opened) -> bool:
        tail = Tail(opened, [])
        for fact in (fact for fact in tail.facts if fact.op in (*ORDERS, "=")):
            opposite = negation(fact) if fact.args[0].is_scalar else None
            if opposite and not unknowns_in(fact) and tail.show(opposite):
                form = ONE - gap(fact) / gap(fact) if fact.op == "=" else gap(fact) + gap(opposite)
                start = tail.large.close(FALSE) if tail.proof.algebra(FALSE, form) else None
                return bool(start and opened.proof.specialise(from_on(tail.k, start, FALSE), start))
        return False

    is_its_kind = any(p.op in ASYMPTOTIC or limit_and_value(p) for p in proof.premises())
    return is_its_kind and with_premises_opened(proof, goal, solve)


def prove_by_obtaining(proof: Proof, goal: Term) -> bool:
    some = next((premise for premise in proof.premises() if premise.op == "exists"), None)
    if some is None or (
        len(proof.search.open_goals) > 1 and proof.search.open_goals[-2][1] is not goal
    ):
        return False
    stem = proof.scope.names.bound_names.get(some.args[0], ["C"])[0]
    return proof.obtain(some, goal, lambda inner: inner.establish(goal), stem)


def prove_by_witness(proof: Proof, goal: Term) -> bool:
    if goal.op != "exists":
        return False
    if any(proof.witness(goal, value) for value in _stated_values(proof, goal)):
        return True
    return _by_size(proof, goal) or any(
        is_plausible(proof, apply(goal.args[0], value))
        and within(work_left() / 3, partial(proof.witness, goal, value))
        for value in dict.fromkeys(_candidates(proof, goal))
    )


def _stated_values(proof: Proof, goal: Term) -> Iterator[Term]:
    """Values at which a quantified or asymptotic part of the goal is a premise."""
    fixed, body = [], goal
    while body.op == "exists":
        bound = body.args[0].args[0]
        fixed.append(fresh(bound.data[1], bound.shape))
        body = apply(body.args[0], fixed[-1])
        body = body.args[-1] if body.op == "and" and body.args[-1].op == "exists" else body
    parts = [p for p in conjuncts(body) if p.op in (*ASYMPTOTIC, "forall") and fixed[0] in p.free]
    for part, premise in product(parts, proof.premises()):
        values = {x: value for x, value in _aligned(part, premise) if x in fixed}
        if fixed[0] in values and substitute(part, values) is premise:
            yield values[fixed[0]]


def _aligned(pattern: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    """The variables of the pattern, each with what stands in its place."""
    if pattern.op == "var" and pattern.shape == term.shape:
        yield pattern, term
    elif pattern is not term and (pattern.op, len(pattern.args)) == (term.op, len(term.args)):
        for own, other in zip(pattern.args, term.args, strict=True):
            yield from _aligned(own, other)


def _by_size(proof: Proof, goal: Term) -> bool:
    """`P for k >= N for some integer N`, and `e <= C*g for large k for some real C`."""
    x, k = fresh(goal.args[0].args[0].data[1], goal.args[0].args[0].shape), fresh("integer")
    body = apply(goal.args[0], x)
    if body.op == "forall" and body.args[0].args[0].data[1] == "integer":
        late = for_large(k, apply(body.args[0], k).args[1])
        is_its_meaning = x not in late.free and meaning_of(late) is goal
        return is_its_meaning and proof.establish(late) and proof.step("definition", goal, of=late)
    order = apply(body.args[0], k) if body.op == "eventually" and x.is_scalar else body
    if order is body or order.op not in ORDERS or not order.args[0].is_scalar:
        return False

    def solve(opened: Opened) -> bool:
        tail = Tail(opened, body.args)
        fixed, unit = (gap(apply(apply(goal.args[0], c).args[0], tail.k)) for c in (ZERO, ONE))
        factor = tail.sizes.factor_between(fixed, unit - fixed)
        if factor is None:
            return False
        ample = factor + ONE
        wanted = apply(apply(goal.args[0], ample).args[0], tail.k)
        is_signed = tail.show(make(">", unit - fixed, ZERO)) and tail.proof.textbook(
            "ample_multiple", x=fixed, y=unit - fixed, c=factor
        )
        return is_signed and _concluded(tail, wanted) and opened.proof.witness(goal, ample)

    return _coarse_then_fine(proof, goal, solve)


def _candidates(proof: Proof, goal: Term) -> Iterator[Term]:
    """Values that make a part tight, then the variables at hand."""
    bound = goal.args[0].args[0]
    x = fresh(bound.data[1], bound.shape)
    if x.is_scalar:
        parts = [p for p in conjuncts(apply(goal.args[0], x)) if p.op in (*ORDERS, "=")]
        tight = [t for p in parts if (t := solved_for(p, x)) is not None and x not in t.free]
        tight = [make("floor", t) for t in tight] if x.data[1] == "integer" else tight
        yield from (
            t + shift if shift is not ZERO else t for t in tight for shift in (ZERO, ONE, -ONE)
        )
        if len(tight) == 2 and x.data[1] == "real":
            yield (tight[0] + tight[1]) / (ONE + ONE)
        yield from (ONE, ZERO)
    named = (t for t in proof.scope.names.meanings.values() if isinstance(t, Term))
    for value in (
        t for t in named if t.op == "var" and (t.data[1], t.shape) == (x.data[1], x.shape)
    ):
        yield value
        if x.is_scalar:
            yield make("abs", value) + ONE


METHODS = (
    Method(prove_by_obtaining, Head.ANY, Stage.EARLY, Effort.NORMAL),
    Method(prove_limit, Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_asymptotic, Head.OTHER, Stage.FORM, Effort.NORMAL),
    Method(prove_by_witness, Head.OTHER, Stage.FORM, Effort.NORMAL),
    Method(prove_absurd_for_large, Head.ABSURD, Stage.SPECIAL, Effort.NORMAL),
)
