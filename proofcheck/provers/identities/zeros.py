"""Elements that are known to be zero, and why. A step is written only when a proof needs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.shapes import Shape
from ...kernel.language.terms import Term, gap, identity, make
from ...kernel.polynomials import Word
from ..proof import Proof
from .free_algebra import Element, Ring, minus, product_of, scaled, sum_of
from .rational_functions import UNIT, Ratio


class Zero:
    def __init__(self, element: Element, shape: Shape, justify: Callable[[], Term]) -> None:
        self.element = element
        self.shape = shape
        self._justify = justify
        self._term: Term | None = None

    def term(self) -> Term:
        """A term that expands to the element, and whose form shows the kernel that it is zero."""
        if self._term is None:
            self._term = self._justify()
        return self._term


class Multiple(NamedTuple):
    """coefficient * left * zero * right"""

    coefficient: Ratio
    left: Word
    zero: Zero
    right: Word = ()


def combination(ring: Ring, multiples: Sequence[Multiple], shape: Shape) -> Term:
    collected: dict[tuple[Word, Zero, Word], Ratio] = {}
    for coefficient, left, zero, right in multiples:
        key = (left, zero, right)
        collected[key] = collected[key] + coefficient if key in collected else coefficient
    summands = []
    for (left, zero, right), coefficient in collected.items():
        if coefficient:
            factors = [*ring.word_factors(left), zero.term(), *ring.word_factors(right)]
            if product_of(factors).is_scalar:
                factors.append(identity(shape[0]))
            summands.append(ring.multiple(coefficient, factors))
    return sum_of(summands, shape)


def derived(
    proof: Proof, ring: Ring, sides: tuple[Element, Element], shape: Shape, why: list[Multiple]
) -> Zero:
    """The difference of the sides, which is the sum of the multiples in `why`."""

    def justify() -> Term:
        if len(why) == 1 and why[0].coefficient in (UNIT, -UNIT):
            if not (why[0].left or why[0].right):
                return ring.multiple(why[0].coefficient, [why[0].zero.term()])
        equation = make("=", *(ring.term(side, shape) for side in sides))
        if not (proof.holds(equation) or proof.algebra(equation, combination(ring, why, shape))):
            raise Undecided("a derived equation was not accepted")
        return gap(equation)

    return Zero(minus(*sides), shape, justify)


def rescaled(multiples: Sequence[Multiple], scale: Ratio) -> list[Multiple]:
    return [m._replace(coefficient=m.coefficient * scale) for m in multiples]


def solved_for(lead: Element, element: Element) -> tuple[Element, Element]:
    """The sides of `element` = 0, with `lead` alone on the left."""
    return lead, scaled(-UNIT, minus(element, lead))
