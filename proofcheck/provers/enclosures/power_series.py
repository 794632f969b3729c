"""Formal power series that solve a linear recurrence for large t, as far as is needed."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from ...kernel.language.terms import Term, blocks, number
from ...kernel.numerics.expansions import Expansion
from ..identities.free_algebra import product_of, sum_of
from .precision import NoEnclosure

Series: TypeAlias = "dict[Fraction, Fraction]"  # the coefficient of each power of t
Entry: TypeAlias = "tuple[int, int]"  # on or above the diagonal
Place: TypeAlias = "tuple[Entry, Fraction]"
Form: TypeAlias = "dict[Place, Fraction]"  # a symmetric matrix of series
_MOST_UNKNOWNS = 2_500


def series_of(expansion: Expansion) -> Series:
    terms = {scale: c for scale, c in expansion.terms.items() if scale != expansion.vague}
    exact = {a: c for (a, b), c in terms.items() if not b and isinstance(c, Fraction)}
    if len(exact) < len(terms):
        raise NoEnclosure("its recurrence has coefficients that are no rational power laws")
    return exact


def _summed(pairs: Iterable[tuple[Place, Fraction]]) -> Form:
    total: Form = {}
    for place, c in pairs:
        total[place] = total.get(place, 0) + c
    return {place: c for place, c in total.items() if c}


class Operator:
    """Y -> Y(t + 1) - F*Y*F', or for a scalar Y -> Y(t + 1) - f*Y."""

    def __init__(self, factor: list[list[Series]], is_congruence: bool) -> None:
        self.size = len(factor)
        self.entries = [(i, j) for i in range(self.size) for j in range(i, self.size)]
        other = factor if is_congruence else [[{Fraction(0): Fraction(1)}]]
        # What t^e in one entry gives, apart from the shift of t: each place's exponent is relative.
        self._images: dict[Entry, Form] = {}
        for k, m in self.entries:
            moved = (
                (((i, j), a + b), -c * d)
                for i, j in self.entries
                for p, q in dict.fromkeys([(k, m), (m, k)])
                for (a, c), (b, d) in product(factor[i][p].items(), other[j][q].items())
            )
            self._images[k, m] = _summed([*moved, (((k, m), Fraction(0)), Fraction(1))])

    def image(self, unknown: Place, cutoffs: dict[Entry, Fraction]) -> Form:
        """Of a single power, down to the cutoffs."""
        entry, exponent = unknown
        pairs = [((at, a + exponent), c) for (at, a), c in self._images[entry].items()]
        binomial, k = exponent, 1
        while binomial and exponent - k >= cutoffs[entry]:
            pairs.append(((entry, exponent - k), binomial))
            binomial, k = binomial * (exponent - k) / (k + 1), k + 1
        return _summed((place, c) for place, c in pairs if place[1] >= cutoffs[place[0]])

    def solved(self, forcing: Form, growths: list[Fraction], depth: Fraction) -> Form | None:
        """Y with this image, up to a remainder below t^(-1 - depth) once entry (i, j) is divided by
        t^((growths[i] + growths[j])/2). Y itself is then bounded."""
        tops = {(i, j): (growths[i] + growths[j]) / 2 for i, j in self.entries}
        cutoffs = {entry: top - 1 - depth for entry, top in tops.items()}
        target = {place: c for place, c in forcing.items() if place[1] >= cutoffs[place[0]]}
        columns: dict[Place, Form] = {}
        waiting, reached = list(target), set(target)
        while waiting:
            at, exponent = waiting.pop()
            sources = [
                (entry, exponent - a)
                for entry, image in self._images.items()
                for place, a in image
                if place == at
            ]
            for unknown in (*sources, (at, exponent + 1)):
                if unknown not in columns and unknown[1] <= tops[unknown[0]]:
                    columns[unknown] = self.image(unknown, cutoffs)
                    waiting += [place for place in columns[unknown] if place not in reached]
                    reached.update(columns[unknown])
            if len(columns) > _MOST_UNKNOWNS:
                raise NoEnclosure("its asymptotic form has too many terms")
        order = sorted(columns, key=lambda unknown: (tops[unknown[0]] - unknown[1], unknown[0]))
        return _combination(target, [(unknown, columns[unknown]) for unknown in order], tops)


def _combination(
    target: Form, columns: list[tuple[Place, Form]], tops: dict[Entry, Fraction]
) -> Form | None:
    """Coefficients that combine the columns into the target, preferring the early columns."""
    pivots: dict[Place, tuple[Form, Form]] = {}

    def reduced(rest: Form, used: Form) -> tuple[Place | None, Form, Form]:
        while rest:
            lead = max(rest, key=lambda place: (place[1] - tops[place[0]], place[0]))
            if lead not in pivots:
                return lead, rest, used
            column, recipe = pivots[lead]
            scale = -rest[lead] / column[lead]
            rest = _summed([*rest.items(), *((p, scale * c) for p, c in column.items())])
            used = _summed([*used.items(), *((p, scale * c) for p, c in recipe.items())])
        return None, rest, used

    for unknown, column in columns:
        lead, rest, used = reduced(column, {unknown: Fraction(1)})
        if lead is not None:
            pivots[lead] = rest, used
    lead, _, used = reduced(target, {})
    return {unknown: -c for unknown, c in used.items()} if lead is None else None


def form_term(form: Form, size: int, t: Term) -> Term:
    def entry(i: int, j: int) -> Term:
        powers = sorted(((e, c) for (at, e), c in form.items() if at == (min(i, j), max(i, j))))
        summands = [product_of([number(c), *([t ** number(e)] if e else [])]) for e, c in powers]
        return sum_of(summands[::-1], (1, 1))

    return blocks([[entry(i, j) for j in range(size)] for i in range(size)])
