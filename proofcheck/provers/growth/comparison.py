"""Rates for a sequence with a(k + 1) <= f(k)*a(k) + h(k), by comparison with a sequence g.

If g(k + 1) >= f(k)*g(k) + s(k), with f, s >= 0 and h = O(s), then a stays below a multiple of g.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, forall, fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, make, number, subterms
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ...sampling.rewriting import replaced
from ..induction.families import simplified
from ..proof import Effort, Proof
from .orders import Tail
from .sizes import unknowns_in
from .tails import (
    Opened,
    at_most,
    by_adding,
    by_definition,
    conclude_from,
    folded,
    for_large,
    from_on,
    meaning_of,
    with_premises_opened,
)

_TWO = number(2)


class _Step(NamedTuple):
    """following <= factor*value + forcing, at the index of a tail."""

    value: Term
    following: Term
    factor: Term
    forcing: Term


def rates_for(proof: Proof, small: Term, large: Term) -> Iterator[Term]:
    """Prove and yield relations a = O(g) that may help to compare two lambdas."""
    guesses: list[Term] = []

    def collect(opened: Opened) -> bool:
        tail = Tail(opened, [])
        for step in _steps(tail, small):
            for rate in _rates(tail, step, apply(large, tail.k)):
                guesses.append(make("big_o", bind([tail.k], step.value), bind([tail.k], rate)))
        return False

    with_premises_opened(proof, make("big_o", small, large), collect)
    for goal in dict.fromkeys(guesses):
        is_named = all(x.data[0] in proof.scope.names.meanings for x in goal.free)
        if is_named and with_premises_opened(proof, goal, partial(_compared, goal=goal)):
            yield goal


def _steps(tail: Tail, read: Term) -> Iterator[_Step]:
    proof, k, term = tail.proof, tail.k, apply(read, tail.k)
    orders = [
        f.args[:: 1 if f.op in ("<", "<=", "=") else -1] for f in tail.facts if f.op in _SIDED
    ]
    for own in unknowns_in(term):
        if own.op == "recurrence" and own.is_scalar and own.args[-1] is k:
            following = substitute(own, {k: shifted(k, 1)})
            if tail.define(own) and tail.show(make(">", following.args[-1], own.args[1])):
                meaning = definition(proof.scope, following)
                equation = make("=", following, meaning)
                if tail.define(meaning) and proof.step("unfold", equation, term=following):
                    orders.append((following, meaning))
    for following, bound in (pair for pair in orders if pair[0].is_scalar):
        for value in (t for t in subterms(bound) if t.is_scalar and unknowns_in(t)):
            if tail.key(substitute(value, {k: shifted(k, 1)})) == tail.key(following):
                forcing = replaced(bound, {value: ZERO})
                if tail.define(forcing) and tail.define(at_one := replaced(bound, {value: ONE})):
                    factor = simplified(proof, at_one - forcing)
                    yield _Step(value, following, factor, simplified(proof, forcing))


_SIDED = ("<", "<=", "=", ">", ">=")


def _rates(tail: Tail, step: _Step, target: Term) -> Iterator[Term]:
    """The rate at which drift and forcing balance, the one asked for, and a slow one."""
    k, log = tail.k, make("log", tail.k)

    def slope(term: Term, part: Term) -> Term | None:
        size = tail.sizes.upper(term) if term is not ZERO else None
        return tail.collected(size.exponent).get(part, ZERO) if size else None

    if not tail.varies(step.factor):
        for power in (t for t in subterms(make("add", target, step.forcing)) if t.op == "pow"):
            if power.args[1] is k and not tail.varies(power.args[0]):
                yield power
    drift = ONE - step.factor
    slopes = [slope(target, log), slope(step.forcing / drift, log)]
    powers = [simplified(tail.proof, -found) for found in slopes if found is not None]
    if (weight := simplified(tail.proof, k * drift)) and not tail.varies(weight):
        powers += [make("min", weight / _TWO, power) for power in powers[1:] or [ONE]]
    for power in map(folded, powers):
        if tail.constant(make(">=", power, ZERO)):
            yield k ** (-power)


def _surplus(tail: Tail, factor: Term, rate: Term) -> Term | None:
    """An s for which g(k + 1) >= f*g(k) + s has been shown."""
    proof, (base, exponent) = tail.proof, rate.args
    following = substitute(rate, {tail.k: shifted(tail.k, 1)})
    if base is tail.k:
        ratio = ONE + exponent / base
        proof.textbook("falling_power_step", x=base, p=-exponent)
    else:
        ratio = base
        proof.textbook("invertible_power_step", X=base, k=exponent)
    return (ratio - factor) * rate if proof.holds(at_most(ratio * rate, following)) else None


def _compared(opened: Opened, goal: Term) -> bool:
    j = fresh("integer")
    tail = Tail(
        opened, [bind([j], apply(goal.args[0], shifted(j, -1)))]
    )  # its sign may be said there
    proof, k = tail.proof, tail.k
    value, rate = (apply(side, k) for side in goal.args)
    later = substitute(rate, {k: shifted(k, 1)})
    step = next((step for step in _steps(tail, goal.args[0]) if step.value is value), None)
    if step is None or not (tail.show(make(">", rate, ZERO)) and tail.define(later)):
        return False
    surplus = _surplus(tail, step.factor, rate)
    if not (surplus and all(tail.show(make(">=", t, ZERO)) for t in (step.factor, surplus))):
        return False
    is_free = step.forcing is ZERO
    least = ZERO if is_free else tail.sizes.factor_between(step.forcing, surplus)
    sign = make(">=", value, ZERO)
    if least is None or not (tail.show(sign) or proof.establish(sign, Effort.NORMAL)):
        return False

    def carries(inner: Proof, body: Term) -> bool:
        values = {"a": value, "b": step.following, "f": step.factor, "h": step.forcing}
        return inner.textbook(
            "comparison_step",
            body,
            **values,
            g=rate,
            G=later,
            s=surplus,
            C=least,
            M=body.args[1].args[0],
        )

    scale = fresh("real")
    guard = make("and", make(">=", scale, make("abs", least)), at_most(value, scale * rate))
    carried = forall(scale, guard, at_most(substitute(value, {k: shifted(k, 1)}), scale * later))
    body = make("and", sign, make(">", rate, ZERO), carried)
    start = tail.large.close(body) if proof.generalise(carried, carries, ["M"]) else None
    return start is not None and _by_induction(
        opened.proof, goal, from_on(k, start, body), start, make("abs", least)
    )


def _by_induction(proof: Proof, goal: Term, late: Term, start: Term, least: Term) -> bool:
    """`late` says that a >= 0, that g > 0, and that a step keeps a <= M*g for M >= `least`."""
    k = fresh("integer")
    value, rate = (apply(side, k) for side in goal.args)
    first, first_rate = (apply(side, start) for side in goal.args)
    scale = least + first / first_rate
    below = from_on(k, start, at_most(value, scale * rate))
    _, base, following = induction_premises(below).values()

    def opened(inner: Proof, general: Term, body: Term) -> tuple[Term, Term | None]:
        (index,) = body.free - general.free
        return index, inner.specialise(late, index)

    def step(inner: Proof, body: Term) -> bool:
        _, facts = opened(inner, following, body)
        return bool(facts and inner.specialise(facts.args[-1], scale))

    size = at_most(make("abs", value), scale * make("abs", rate))

    def bounded(inner: Proof, body: Term) -> bool:
        index, _ = opened(inner, from_on(k, start, size), body)
        a, g = (apply(side, index) for side in goal.args)
        return bool(
            inner.specialise(below, index)
            and all(inner.textbook("abs_of_nonnegative", x=x) for x in (a, g))
            and inner.algebra(
                body, (scale * g - a) + scale * (make("abs", g) - g) + (a - make("abs", a))
            )
        )

    return bool(
        proof.specialise(late, start)
        and proof.algebra(base, least * first_rate)
        and by_adding(proof, make(">=", scale, least), make(">=", first / first_rate, ZERO))
        and proof.generalise(following, step)
        and proof.step("induction", below)
        and proof.generalise(from_on(k, start, size), bounded)
        and conclude_from(proof, for_large(k, size), start)
        and proof.witness(meaning_of(goal), scale)
        and by_definition(proof, goal)
    )
