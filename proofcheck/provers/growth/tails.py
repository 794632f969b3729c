"""Variables that are as large as a proof turns out to need, and what premises say of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, forall, fresh, shifted
from ...kernel.language.terms import ONE, OPERATORS, ZERO, Term, gap, make, number, variable
from ...sampling.floats import ASYMPTOTIC
from ..induction.families import limits_of
from ..proof import Proof


def at_most(left: Term, right: Term) -> Term:
    return make("<=", left, right)


def folded(term: Term) -> Term:
    """With arithmetic on literals done, and no factor 1 or summand 0. It keeps the normal form."""
    if term.op not in ("add", "neg", "mul", "div") or not term.is_scalar:
        return term
    args = [folded(arg) for arg in term.args]
    if term.op in ("add", "mul"):
        neutral, combine = (ZERO, sum) if term.op == "add" else (ONE, prod)
        literal = number(combine(arg.data for arg in args if arg.op == "num"))
        args = [literal] * (literal is not neutral) + [arg for arg in args if arg.op != "num"]
        if len(args) < 2:
            return args[0] if args else neutral
    return args[0] if term.op == "div" and args[1] is ONE else make(term.op, *args)


def by_adding(proof: Proof, goal: Term, *orders: Term) -> bool:
    """The goal is the sum of these orders, which hold."""
    return proof.holds(goal) or proof.algebra(goal, make("add", *map(gap, orders)))


def meaning_of(relation: Term) -> Term:
    definition = OPERATORS[relation.op].definition
    assert definition is not None
    return definition(*relation.args)


def by_definition(proof: Proof, relation: Term) -> bool:
    """Once its meaning holds."""
    return proof.step("definition", relation, of=relation)


class Large:
    """A subproof about a variable, to which lower bounds are added as steps need them."""

    def __init__(self, outer: Proof, stem: str, sort: str) -> None:
        self._outer, self.proof = outer, outer.assuming()
        self.variable = variable(outer.unused_name(stem), sort)
        self.proof.scope.names.declare(self.variable.data[0], self.variable)
        self._guards: dict[Term, None] = {}

    def assume_at_least(self, bound: Term) -> bool:
        guard = make(">=", self.variable, bound)
        if not (bound.free.isdisjoint([self.variable]) and self._outer.define(bound)):
            return False
        self._guards[guard] = None
        self.proof.scope.add(guard)
        return True

    def close(self, body: Term) -> Term | None:
        """Show the body, which holds here, for all values from an integer on; that integer."""
        x, outer, used = self.variable, self._outer, self.proof.origins_of(body)
        guards = [guard for guard in self._guards if guard in used]
        guarded = forall(x, make("and", *guards), body)
        if not outer.step("generalise", guarded, fix=[x.data[0]], steps=self.proof.steps_for(body)):
            return None
        bounds = [guard.args[1] for guard in guards]
        sizes = [make("abs", bound) for bound in bounds]
        total = make("add", *sizes) if sizes else ZERO
        start = make("floor", total) + ONE

        def solve(inner: Proof, _: Term) -> bool:
            y = inner.scope.names.meanings[x.data[0]]
            assert isinstance(y, Term)
            past = y - start, start - total
            for place, bound in enumerate(bounds):
                form = make("add", *past, sizes[place] - bound, *sizes[:place], *sizes[place + 1 :])
                inner.textbook("floor_bounds", x=total)
                inner.textbook("abs_bounds", x=bound)
                inner.algebra(make(">=", y, bound), form)
            return inner.specialise(guarded, y) is not None

        is_shown = outer.generalise(from_on(x, start, body), solve, [x.data[0]])
        return start if is_shown else None


def from_on(k: Term, start: Term, body: Term) -> Term:
    return forall(k, make(">=", k, start), body)


def for_large(k: Term, body: Term) -> Term:
    return make("eventually", bind([k], body))


def conclude_from(proof: Proof, goal: Term, start: Term) -> bool:
    """`P for large k`, once P holds from this start on."""
    return proof.witness(meaning_of(goal), start) and by_definition(proof, goal)


class Opened(NamedTuple):
    """A subproof whose asymptotic premises have become premises `for k >= N`."""

    proof: Proof
    base: Proof  # the one around it, with no new variables: the place for facts about parameters
    precision: Large | None  # D, where exp(-D) is the factor in the `o` premises
    is_fine: bool = False  # whether functions are expanded to first order

    def rules(self) -> list[tuple[Term, Term]]:
        """Each premise for all k from some start on, with that start."""
        ranges = ((premise, limits_of(premise)) for premise in self.proof.premises())
        return [(premise, ends[0]) for premise, ends in ranges if ends and ends[1] is None]


def with_premises_opened(
    proof: Proof, goal: Term, solve: Callable[[Opened], bool], only: Sequence[Term] = ()
) -> bool:
    """Those that are asymptotic, or `only` these."""
    premises = only or [*proof.premises(), *_approaches(proof)]
    before = set(proof.premises())
    late, bounded, small = ([p for p in premises if p.op == op] for op in ASYMPTOTIC)

    def with_starts(inner: Proof, precision: Large | None) -> bool:
        found = [p for p in inner.premises() if p.op == "eventually" and p not in before]
        return _obtained(
            inner, [*late, *found], "N", goal, lambda last: solve(Opened(last, proof, precision))
        )

    def with_precision(inner: Proof) -> bool:
        if not small:
            return with_starts(inner, None)
        precision = Large(inner, "D", "real")
        for relation in small:
            general = meaning_of(relation)
            if precision.proof.step("definition", general, of=relation):
                factor = make("exp", -precision.variable)
                if instance := precision.proof.specialise(general, factor):
                    precision.proof.note(instance)
        start = precision.close(goal) if with_starts(precision.proof, precision) else None
        return bool(start and inner.specialise(from_on(precision.variable, start, goal), start))

    return _obtained(proof, bounded, "C", goal, with_precision)


def _obtained(
    proof: Proof, relations: Sequence[Term], stem: str, goal: Term, solve: Callable[[Proof], bool]
) -> bool:
    if not relations:
        return solve(proof)
    some = meaning_of(relations[0])
    return proof.step("definition", some, of=relations[0]) and proof.obtain(
        some, goal, lambda inner: _obtained(inner, relations[1:], stem, goal, solve), stem
    )


def limit_and_value(formula: Term) -> tuple[Term, Term] | None:
    sides = (formula.args, formula.args[::-1]) if formula.op == "=" else ()
    return next(((left, right) for left, right in sides if left.op == "limit"), None)


def approach(limit: Term, value: Term) -> Term:
    """That the terms of the limit, less the value, are o(1)."""
    k = fresh("integer")
    return make("little_o", bind([k], apply(limit.args[0], k) - value), bind([k], ONE))


def _approaches(proof: Proof) -> list[Term]:
    pairs = filter(None, map(limit_and_value, proof.premises()))
    return [
        approach(limit, value)
        for limit, value in pairs
        if proof.textbook("limit_is_approached", a=limit.args[0], L=value)
    ]


def instance_at(large: Large, rule: Term, start: Term, offset: int) -> Term | None:
    """What a premise for all k from a start on says at the variable plus an offset."""
    index = shifted(large.variable, offset) if offset else large.variable
    is_late = large.assume_at_least(shifted(start, -offset) if offset else start)
    return large.proof.specialise(rule, index) if is_late else None
