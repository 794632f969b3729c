"""A scalar as a combination of values, norms and inner products, each with one coefficient.

A result is used only if the kernel's normal form cannot tell it from the term.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, make, number
from ...kernel.scope import Scope
from .expansion import Expander
from .weights import length, times


class Summand(NamedTuple):
    is_negative: bool
    coefficient: Term
    quantity: Term  # `ONE` in the summand that has no vector

    def opposite(self) -> Summand:
        return self._replace(is_negative=not self.is_negative)


def has_vectors(term: Term) -> bool:
    return any(not part.is_scalar for part in all_parts(term))


def summands(scope: Scope, term: Term, whole: Container[Term] = ()) -> list[Summand] | None:
    """Terms in `whole` are not taken apart."""
    if not (term.is_scalar and has_vectors(term)):
        return None
    with suppress(KernelError):
        alike: dict[Hashable, tuple[Term, list[Term]]] = {}
        for coefficient, quantity in _distributed(ONE, term, whole):
            alike.setdefault(scope.normal.key(quantity), (quantity, []))[1].append(coefficient)
        totals = ((make("add", *parts), quantity) for quantity, parts in alike.values())
        found = [
            Summand(*simplest(scope, total), quantity)
            for total, quantity in totals
            if not scope.normal.vanishes(total)
        ]
        if scope.normal.vanishes(joined(found) - term):
            return found
    return None


def joined(parts: Sequence[Summand]) -> Term:
    """Quantities with one coefficient share it, as in `c*(f(x) - f(y))`."""
    groups: dict[Hashable, list[Summand]] = {}
    for index, part in enumerate(parts):
        is_alone = ONE in (part.coefficient, part.quantity)
        groups.setdefault(index if is_alone else part.coefficient, []).append(part)
    terms = []
    for first, *others in (sorted(g, key=lambda p: p.is_negative) for g in groups.values()):
        signed = (p.quantity if p.is_negative == first.is_negative else -p.quantity for p in others)
        product = times(first.coefficient, make("add", first.quantity, *signed))
        terms.append((first.is_negative, -product if first.is_negative else product))
    ordered = [term for _, term in sorted(terms, key=lambda pair: pair[0])]
    return make("add", *ordered) if ordered else ZERO


def simplest(scope: Scope, scalar: Term) -> tuple[bool, Term]:
    return min(scalar_forms(scope, scalar), key=lambda form: length(form[1]))


def scalar_forms(scope: Scope, scalar: Term) -> list[tuple[bool, Term]]:
    """Whether a sign is taken out, and the rest: factored, and cancelled."""
    forms = [_cancelled(scope, scalar)]
    with suppress(KernelError):
        is_negative, factored = Expander(scope, []).factored(scalar)
        below = all_parts(factored.args[1]) if factored.op == "div" else ()
        is_split = any(_as_product(scope, part) for part in below)
        if is_split or any(_is_reversed(scope, part) for part in all_parts(factored)):
            forms.insert(0, _cancelled(scope, -factored if is_negative else factored))
        else:
            forms.insert(0, (is_negative, factored))
    return forms


def _is_reversed(scope: Scope, factor: Term) -> bool:
    """Such as `rho - 1`, for a rate below 1, which a paper writes as `1 - rho`."""
    if factor.op != "add" or len(factor.args) != 2 or factor.args[1].op != "num":
        return False
    is_of_reals = all(x.data[1] == "real" for x in factor.free)
    return factor.args[1].data < 0 and is_of_reals and not scope.signs.compares(">=", factor)


def _cancelled(scope: Scope, scalar: Term) -> tuple[bool, Term]:
    """As one fraction, in which no factor stands twice."""
    constant, powers = Fraction(1), dict[Hashable, tuple[Term, int]]()
    waiting, split = [(scalar, 1)], set[Term]()
    while waiting:
        factor, exponent = waiting.pop()
        args = factor.args
        if factor.op == "num" and factor.data:
            constant *= factor.data**exponent
        elif factor.op == "neg":
            waiting += [(number(-1), exponent), (args[0], exponent)]
        elif factor.op in ("mul", "div") and all(arg.is_scalar for arg in args):
            waiting += [(args[1], exponent if factor.op == "mul" else -exponent)]
            waiting += [(args[0], exponent)]
        elif factor.op == "pow" and args[1].op == "num" and args[1].data in range(-4, 5):
            waiting.append((args[0], exponent * int(args[1].data)))
        elif exponent < 0 and _is_reversed(scope, factor):
            waiting += [(number(-1), exponent), (-args[1] - args[0], exponent)]
        elif exponent < 0 and factor not in split and (parts := _as_product(scope, factor)):
            split.add(factor)
            waiting.append((parts, exponent))
        else:
            base, before = powers.get(key := scope.normal.key(factor), (factor, 0))
            powers[key] = base, before + exponent

    def product(integer: int, side: int) -> Term:
        chosen = ((base, side * n) for base, n in powers.values() if side * n > 0)
        factors = (base if n == 1 else base ** number(n) for base, n in chosen)
        return reduce(times, factors, number(integer))

    above, below = product(abs(constant.numerator), 1), product(constant.denominator, -1)
    return constant < 0, above if below is ONE else above / below


def _as_product(scope: Scope, term: Term) -> Term | None:
    """`(k + 1)*(k + 2)` for `k^2 + 3*k + 2`."""
    if term.op == "add" and term.args[2:] and len(term.free) == 1:
        with suppress(KernelError):
            is_negative, factored = Expander(scope, []).factored(term)
            if factored.op in ("mul", "pow"):
                return -factored if is_negative else factored
    return None


def _distributed(weight: Term, term: Term, whole: Container[Term]) -> Iterator[tuple[Term, Term]]:
    args = term.args
    if not has_vectors(term):
        yield times(weight, term), ONE
    elif term in whole:
        yield weight, term
    elif term.op == "add":
        for arg in args:
            yield from _distributed(weight, arg, whole)
    elif term.op == "neg":
        yield from _distributed(-weight, args[0], whole)
    elif term.op == "div" and not has_vectors(args[1]):
        yield from _distributed(weight / args[1], args[0], whole)
    elif term.op == "mul" and not all(map(has_vectors, args)):
        light, heavy = sorted(args, key=has_vectors)
        yield from _distributed(times(weight, light), heavy, whole)
    elif term.op == "mul":
        scales, factors = zip(*map(_unscaled, args), strict=True)
        yield reduce(times, scales, weight), reduce(mul, factors)
    else:
        yield weight, term


def _unscaled(factor: Term) -> tuple[Term, Term]:
    """c and v for `c*v`, and likewise for its transpose."""
    args = factor.args
    if factor.op == "transpose":
        scale, vector = _unscaled(args[0])
        return scale, make("transpose", vector)
    if factor.op in ("mul", "div"):
        light, heavy = sorted(args, key=has_vectors)
        if not has_vectors(light) and (factor.op == "mul" or light is args[1]):
            scale, vector = _unscaled(heavy)
            return (times(light, scale) if factor.op == "mul" else scale / light), vector
    return ONE, factor
