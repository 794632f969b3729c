"""Known equations that give values to operators which have none of their own.

A law is a fact `op(f, a, ...) = e`, perhaps for all values of some of those arguments, such as
`f(3) = 1` or `grad(f, y) = 2*y for real y`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..language.binding import apply, fresh
from ..language.terms import Term, conjuncts

_OPAQUE = ("call", "grad", "prox", "least_subgradient")


class Law(NamedTuple):
    left: Term
    right: Term
    variables: tuple[Term, ...]  # each is an argument of `left`
    guards: tuple[Term, ...]


def laws_in(
    facts: Iterable[Term], variables: tuple[Term, ...] = (), guards: tuple[Term, ...] = ()
) -> Iterator[Law]:
    for fact in (part for formula in facts for part in conjuncts(formula)):
        if fact.op == "forall" and fact.args[0].args[0].data[1] == "real":
            x = fresh("real", fact.args[0].args[0].shape)
            guard, body = apply(fact.args[0], x).args
            yield from laws_in([body], (*variables, x), (*guards, guard))
        elif (
            fact.op == "="
            and not any(f.is_random for f in (fact, *guards))
            and fact.args[0].op in _OPAQUE
        ):
            function, *arguments = fact.args[0].args
            if set(variables) <= set(arguments) and function.free.isdisjoint(variables):
                yield Law(fact.args[0], fact.args[1], variables, guards)
