"""Sums of words with rational functions as coefficients, and their passage to and from terms.

Letters and scalar atoms are those of the kernel's normal form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import TypeAlias, TypeVar

from ...kernel.language.shapes import Shape, leaves
from ...kernel.language.terms import ONE, Term, block, blocks, identity, make, number, zeros
from ...kernel.normal import Normaliser
from ...kernel.polynomials import Polynomial, Powers, Word, powers_raised
from .laurent import Laurent, common_powers, shifted
from .rational_functions import NOUGHT, UNIT, Ratio

Element: TypeAlias = "dict[Word, Ratio]"
Elements: TypeAlias = "list[list[Element]]"  # one for each block of a matrix
_Cell = TypeVar("_Cell")


def summed(pairs: Iterable[tuple[Word, Ratio]]) -> Element:
    result: Element = {}
    for word, coefficient in pairs:
        result[word] = result[word] + coefficient if word in result else coefficient
    return {word: coefficient for word, coefficient in result.items() if coefficient}


def plus(*elements: Element) -> Element:
    return summed(pair for element in elements for pair in element.items())


def scaled(scale: Ratio, element: Element) -> Element:
    return {word: scale * coefficient for word, coefficient in element.items() if scale}


def minus(first: Element, second: Element) -> Element:
    return plus(first, scaled(-UNIT, second))


def proportion(element: Element, other: Element) -> Ratio | None:
    """The c with `element` = c*`other`, if there is one."""
    if not element or element.keys() != other.keys():
        return None
    (word, coefficient), *rest = element.items()
    if any(c * other[word] != other[w] * coefficient for w, c in rest):
        return None
    return coefficient / other[word]


def is_zero(grid: Elements) -> bool:
    return not any(cell for row in grid for cell in row)


def product_of(factors: Sequence[Term]) -> Term:
    factors = [factor for factor in factors if factor is not ONE]
    return reduce(mul, factors) if factors else ONE


def sum_of(summands: Sequence[Term], shape: Shape) -> Term:
    return make("add", *summands) if summands else zeros(shape)


def raised(base: Term, exponent: Fraction | int) -> Term:
    return base if exponent == 1 else base ** number(exponent)


def quotient_term(scale: Fraction, factors: Sequence[tuple[Term, int]]) -> Term:
    """A number times powers, of which those with negative exponents stand below the line."""
    above = product_of([number(scale), *(raised(x, e) for x, e in factors if e > 0)])
    below = [raised(x, -e) for x, e in factors if e < 0]
    return above / product_of(below) if below else above


def diagonal(cells: Sequence[Term]) -> Term:
    return blocks(
        [
            [p if i == j else zeros((p.shape[0], q.shape[1])) for j, q in enumerate(cells)]
            for i, p in enumerate(cells)
        ]
    )


def cell_of(term: Term, i: int, j: int) -> Term:
    """A block of the finest partition."""
    return block(term, leaves(term.shape[0]), i, leaves(term.shape[1]), j)


def assembled(
    grid: Sequence[Sequence[_Cell]], shape: Shape, write: Callable[[_Cell, Shape], Term]
) -> Term:
    """The matrix of a grid in the finest partition. `write` gets each cell with its shape."""
    heights, widths = leaves(shape[0]), leaves(shape[1])
    return blocks(
        [
            [write(cell, (height, width)) for cell, width in zip(row, widths, strict=True)]
            for row, height in zip(grid, heights, strict=True)
        ]
    )


class Ring:
    def __init__(self, normal: Normaliser) -> None:
        self.normal = normal
        self.atoms = normal.atoms
        self._joined: dict[tuple[Word, Word], tuple[Powers, Word]] = {}

    # From terms

    def elements(self, term: Term) -> Elements:
        return [[self.element(cell) for cell in row] for row in self.normal.grid(term)]

    def element(self, polynomial: Polynomial) -> Element:
        """The kernel's polynomial with its groups as denominators."""
        parts: dict[tuple[Word, Powers], Laurent] = {}
        for (powers, word), coefficient in polynomial.items():
            groups = tuple(pair for pair in powers if self.atoms[pair[0]].kind == "group")
            rest = tuple(pair for pair in powers if pair not in groups) if groups else powers
            parts.setdefault((word, groups), {})[rest] = coefficient
        return summed(
            (word, reduce(mul, (self._group(atom) ** power for atom, power in groups), Ratio(top)))
            for (word, groups), top in parts.items()
        )

    def _group(self, atom: int) -> Ratio:
        return self.element(self.atoms[atom].source).get((), NOUGHT)

    def ratio(self, scalar: Term) -> Ratio:
        return self.elements(scalar)[0][0].get((), NOUGHT)

    # Arithmetic

    def joined(self, left: Word, right: Word) -> tuple[Powers, Word]:
        """The product of two words, in which a row may meet a column and leave a scalar."""
        if not left or not right:
            return (), left or right
        if (left, right) not in self._joined:
            one = Fraction(1)
            (monomial,) = self.normal.product({((), left): one}, {((), right): one})
            self._joined[left, right] = monomial
        return self._joined[left, right]

    def times(self, *elements: Element) -> Element:
        def pairs(left: Element, right: Element) -> Iterable[tuple[Word, Ratio]]:
            for u, a in left.items():
                for v, b in right.items():
                    powers, word = self.joined(u, v)
                    coefficient = b if a is UNIT else a if b is UNIT else a * b
                    yield word, coefficient * Ratio.of(1, powers) if powers else coefficient

        return reduce(lambda left, right: summed(pairs(left, right)), elements)

    def grid_times(self, left: Elements, right: Elements) -> Elements:
        columns = list(zip(*right, strict=True))
        return [[plus(*map(self.times, row, column)) for column in columns] for row in left]

    def transposed(self, element: Element) -> Element:
        return {self.normal.transposed_word(word): c for word, c in element.items()}

    def trace(self, element: Element, size: str | int) -> Ratio:
        parts = (c * Ratio.of(1, self.normal.trace_powers(w, size)) for w, c in element.items())
        return sum(parts, NOUGHT)

    # To terms

    def atom_term(self, atom: int) -> Term:
        kind, source = self.atoms[atom][:2]
        if kind == "block":
            return cell_of(*source)
        if kind == "group":
            return self.ratio_term(self._group(atom))
        word = product_of([self.atom_term(letter) for letter in source])
        return make("trace", word) if kind == "trace" else word

    def _powers_factors(self, powers: Powers) -> list[Term]:
        return [raised(self.atom_term(atom), power) for atom, power in powers if power > 0]

    def polynomial_term(
        self, polynomial: Laurent, factors: Callable[[Powers], list[Term]] | None = None
    ) -> Term:
        """For a polynomial without negative powers. Positive summands come first."""
        summands = []
        for powers, c in sorted(polynomial.items(), key=lambda pair: (pair[1] < 0, pair[0])):
            summand = product_of([number(abs(c)), *(factors or self._powers_factors)(powers)])
            summands.append(summand if c > 0 else -summand)
        return sum_of(summands, (1, 1))

    def signed_factors(self, ratio: Ratio) -> tuple[bool, list[Term]]:
        """Whether a non-zero ratio is written with a minus sign, and its factors after that."""
        common = common_powers(ratio.top)
        top = shifted(ratio.top, powers_raised(common, -1))
        lowest = top[min(top)]
        scale = abs(lowest) if len({abs(c) for c in top.values()}) == 1 else Fraction(1)
        scale *= -1 if all(c < 0 for c in top.values()) else 1
        above = [number(abs(scale.numerator)), *self._powers_factors(common)]
        above.append(self.polynomial_term(shifted(top, (), 1 / scale)))
        below = [number(scale.denominator), *self._powers_factors(powers_raised(common, -1))]
        below += [raised(self.polynomial_term(dict(f)), e) for f, e in sorted(ratio.bottom.items())]
        if product_of(below) is ONE:
            return scale < 0, above
        return scale < 0, [product_of(above) / product_of(below)]

    def ratio_term(self, ratio: Ratio) -> Term:
        return self.term({(): ratio} if ratio else {}, (1, 1))

    def word_factors(self, word: Word) -> list[Term]:
        return [self.atom_term(letter) for letter in word]

    def multiple(self, coefficient: Ratio, factors: Sequence[Term]) -> Term:
        is_negative, scalars = self.signed_factors(coefficient)
        term = product_of([*scalars, *factors])
        if term.op == "neg":
            is_negative, term = not is_negative, term.args[0]
        return -term if is_negative else term

    def term(self, element: Element, shape: Shape) -> Term:
        summands = [
            self.multiple(element[word], self.word_factors(word) or [identity(shape[0])])
            for word in sorted(element, key=lambda word: (len(word), word))
        ]
        summands.sort(key=lambda summand: summand.op == "neg")
        return sum_of(summands, shape)

    def grid_term(self, grid: Elements, shape: Shape) -> Term:
        return assembled(grid, shape, self.term)
