"""Cauchy-Schwarz between vectors of bounded length.

Multipliers could find these, but as quotients of the bounds, with a case for each that may vanish.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import isqrt
from typing import NamedTuple

from ...kernel.language.relations import inner
from ...kernel.language.terms import ZERO, Term, gap, make, number
from ..identities.rational_functions import Ratio
from ..matching import Instance, Lemma, is_quick
from .classes import all_shown
from .equations import is_shown
from .gathering import Gathering, is_about_parameters

_MOST_BOUNDS = 5
_TWO = number(2)


class _Bound(NamedTuple):
    vector: Term
    length: Term
    squared: Lemma  # vector'*vector <= length^2


def bounded_products(known: Gathering) -> list[Lemma]:
    bounds: dict[Ratio, _Bound] = {}
    for bound in _bounds(known):
        key = known.equations.value(inner(bound.vector, bound.vector))
        if key and is_quick(known.proof, make(">=", bound.length, ZERO)):
            bounds.setdefault(key, bound)
    found = []
    for first, second in combinations(list(bounds.values())[:_MOST_BOUNDS], 2):
        if first.vector.shape == second.vector.shape:
            values = {"u": first.vector, "v": second.vector, "a": first.length, "b": second.length}
            for fact in Instance(known.proof, "bounded_product", **values).facts():
                needs = [first.squared, second.squared, fact]
                found.append(Lemma(fact.formula, partial(all_shown, known.proof, needs)))
    return found


def _bounds(known: Gathering) -> Iterator[_Bound]:
    equations, ring = known.equations, known.equations.ring
    kept = [(ring.atom_term(a), equations.square_of(a)) for a in equations.kept_lengths]
    for length, square in kept:
        yield _bound(known, length.args[0], length, gap(square.formula), [square])
    for lemma in known.inequalities:
        low, high = lemma.formula.args[:: 1 if lemma.formula.op in ("<", "<=") else -1]
        if (vector := _squared_vector(low)) is None:
            continue
        if is_about_parameters(high):
            if (root := _root(known, equations.value(high))) is not None:
                yield _bound(known, vector, root, gap(lemma.formula), [lemma])
            continue
        for length, square in kept:
            if scale := _quotient(equations.value(high), equations.value(square.formula.args[1])):
                if (root := _root(known, scale)) is not None:
                    form = gap(lemma.formula) + ring.multiple(scale, [gap(square.formula)])
                    yield _bound(known, vector, root * length, form, [lemma, square])


def _bound(
    known: Gathering, vector: Term, length: Term, form: Term, needs: Sequence[Lemma]
) -> _Bound:
    squared = make("<=", inner(vector, vector), length**_TWO)

    def justify() -> bool:
        is_known = all(is_shown(known.proof, need) for need in needs)
        return is_known and known.equations.conclude(squared, form)

    return _Bound(vector, length, Lemma(squared, justify))


def _squared_vector(term: Term) -> Term | None:
    if term.op == "pow" and term.args[0].op == "norm" and term.args[1] is _TWO:
        return term.args[0].args[0] if term.args[0].args[0].shape[1] == 1 else None
    is_square = term.op == "mul" and term.args[0] is make("transpose", term.args[1])
    return term.args[1] if is_square else None


def _quotient(value: Ratio, square: Ratio) -> Ratio | None:
    """If the value is the square times a monomial."""
    if not square or len(value.top) != len(square.top) or value.bottom or square.bottom:
        return None
    first = min(square.top)
    options = (Ratio.of(c, p) / Ratio.of(square.top[first], first) for p, c in value.top.items())
    return next((scale for scale in options if scale * square == value), None)


def _root(known: Gathering, square: Ratio) -> Term | None:
    scale, factors = square.factors() if square else (Fraction(-1), [])
    root = Fraction(isqrt(abs(scale.numerator)), isqrt(scale.denominator))
    if root**2 != scale or any(exponent % 2 for _, exponent in factors):
        return None
    value = Ratio.of(root)
    for factor, exponent in factors:
        value *= factor ** (exponent // 2)
    options = (known.equations.ring.ratio_term(signed) for signed in (value, -value))
    return next((c for c in options if is_quick(known.proof, make(">=", c, ZERO))), None)
