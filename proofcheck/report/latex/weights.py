"""The form of an `algebra` step, read as a weighted sum of earlier inequalities and a rest."""

from __future__ import annotations

from collections.abc import Container, Hashable, Sequence
from functools import reduce
from operator import mul
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.terms import ONE, Term, all_parts, gap, make, subterms, zeros
from ...kernel.scope import Scope

ORDERS = ("<", "<=", ">", ">=")
_PASSING_SIGNS = (
    "add",
    "neg",
    "mul",
    "div",
    "pow",
    "transpose",
    "inv",
    "trace",
    "det",
    "blocks",
    "min",
    "max",
)


class Weighted(NamedTuple):
    weight: Term
    fact: Term


class Sum(NamedTuple):
    """The form is (the weighted gaps + `rest`) / `divisor`."""

    parts: list[Weighted]
    rest: Term | None
    divisor: Term
    used: list[Term]  # the facts whose gaps stand anywhere in the form


def times(first: Term, second: Term) -> Term:
    return first if second is ONE else second if first is ONE else first * second


def weighted_sum(scope: Scope, form: Term, facts: Sequence[Term]) -> Sum:
    found = _gaps_in(scope, form, facts)
    weights: dict[Term, list[Term]] = {}
    rest: list[Term] = []

    def has_gap(term: Term) -> bool:
        return any(part in found for part in subterms(term))

    def read(weight: Term, term: Term) -> None:
        if term in found:
            weights.setdefault(found[term], []).append(weight)
        elif term.op == "add" and has_gap(term):
            for summand in term.args:
                read(weight, summand)
        elif term.op == "div" and has_gap(term.args[0]):
            read(weight / term.args[1], term.args[0])
        elif split := scaled(term):
            read(times(weight, split[0]), split[1])
        elif term is not zeros(term.shape):
            rest.append(times(weight, term))

    def scaled(product: Term) -> tuple[Term, Term] | None:
        """A weight, and the largest factor with a gap. Beside a larger one, `x > 0` is a sign."""
        factors = sorted(_factors(product, found), key=lambda f: (f.is_scalar, -size(f)))
        main = next(filter(has_gap, factors), None)
        if main is None or len(factors) == 1 or (main is not factors[0] and main.op != "add"):
            return None
        factors.remove(main)
        weight = reduce(mul, factors[::-1])
        return (weight, main) if weight.is_scalar and scope.signs.compares(">=", weight) else None

    divisor = ONE
    if form.op == "div" and form.args[0].op == "add" and form not in found:
        form, divisor = form.args
    read(ONE, form)
    parts = [Weighted(make("add", *own), fact) for fact, own in weights.items()]
    total = make("add", *rest) if rest else None
    if total is not None and parts and not scope.signs.compares(">=", total):
        parts, total = [], form  # a summand has a sign only together with the others
    return Sum(parts, total, divisor, list(dict.fromkeys(found.values())))


def size(term: Term) -> int:
    return sum(1 for _ in all_parts(term))


def length(term: Term) -> int:
    """About the number of its symbols. An iterate or a sum is one."""
    is_one = term.op in ("recurrence", "coupled", "lambda")
    return 1 if is_one else 1 + sum(map(length, term.args))


def gathered(parts: Sequence[Weighted]) -> list[Weighted]:
    """Each fact once, with the sum of its weights."""
    weights: dict[Term, list[Term]] = {}
    for weight, fact in parts:
        weights.setdefault(fact, []).append(weight)
    return [Weighted(make("add", *own), fact) for fact, own in weights.items()]


def merged(outer: Sum, fact: Term, inner: Sum) -> Sum:
    """The outer sum, with the inner one, which gives `fact`, in the place of that fact."""
    weight = next(weight for weight, part in outer.parts if part is fact)
    if len(outer.parts) == 1 and outer.rest is None:
        return inner._replace(divisor=times(outer.divisor, inner.divisor) / weight)
    scale = weight if inner.divisor is ONE else weight / inner.divisor
    parts: list[Weighted] = []
    for part in outer.parts:
        scaled = [Weighted(times(scale, w), f) for w, f in inner.parts]
        parts += scaled if part.fact is fact else [part]
    rests = list(filter(None, [inner.rest and times(scale, inner.rest), outer.rest]))
    rest = make("add", *rests) if rests else None
    return Sum(gathered(parts), rest, outer.divisor, [*outer.used, *inner.used])


def _factors(term: Term, gaps: Container[Term]) -> list[Term]:
    """An inner product stays whole."""
    if term.op != "mul" or term in gaps or not any(arg.is_scalar for arg in term.args):
        return [term]
    return [factor for arg in term.args for factor in _factors(arg, gaps)]


def _gaps_in(scope: Scope, form: Term, facts: Sequence[Term]) -> dict[Term, Term]:
    """The outermost terms that are the gap of a fact, where their signs bear on the form's."""
    gaps = {key_of(scope, gap(fact)): fact for fact in facts if fact.op in ORDERS}
    found, seen, waiting = {}, set(), [form] if gaps else []
    while waiting:
        if (term := waiting.pop()) in seen:
            continue
        seen.add(term)
        if fact := gaps.get(key_of(scope, term)):
            found[term] = fact
        elif term.op in _PASSING_SIGNS:
            waiting += term.args[::-1]
    return found


def key_of(scope: Scope, term: Term) -> Hashable:
    try:
        return scope.normal.key(term)
    except Undecided:
        return term
