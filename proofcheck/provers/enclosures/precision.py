"""What the finders of enclosures share: a precision, and the step that states their result."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ...enclosures import literal_text, rounding_to
from ...kernel.language.names import Names
from ...kernel.language.terms import Term, make, number
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import Arithmetic, Number
from ...kernel.rules.enclosure import evaluator_for
from ..proof import Proof

_GUARD_DIGITS = 22
_ROUGH = Arithmetic(12)
_SHORT = rounding_to(17)


class NoEnclosure(Exception):
    """The message says why."""


class Divergent(NoEnclosure):
    """The term has no value, so it gets no estimate either."""


class Precision(NamedTuple):
    digits: int  # that an enclosure should have
    guard: int = _GUARD_DIGITS  # more, for the arithmetic

    @property
    def working(self) -> int:
        return self.digits + self.guard

    @property
    def order(self) -> int:
        return 10 + 6 * self.digits // 5

    def evaluator(self, facts: Sequence[Term]) -> Evaluator:
        return evaluator_for({"digits": self.working}, facts)


class Found(NamedTuple):
    """A rule and its fields, which put `term` within `value`."""

    rule: str
    term: Term
    value: Number
    fields: Mapping[str, Any]


def log10(value: Decimal) -> float:
    """Of the absolute value, roughly, at any magnitude."""
    if not value:
        return -math.inf
    return value.adjusted() + math.log10(abs(float(_SHORT.scaleb(value, -value.adjusted()))))


def size(value: Number) -> float:
    """The logarithm of the greatest absolute value."""
    return max(map(log10, _ROUGH.interval(value)))


def least(value: Number) -> float:
    low, high = _ROUGH.interval(value)
    return float("-inf") if low <= 0 <= high else min(log10(low), log10(high))


def width(value: Number) -> float:
    if isinstance(value, Fraction):
        return float("-inf")
    return log10(rounding_to(5, ROUND_CEILING).subtract(value.high, value.low))


def literal(value: Decimal) -> Term:
    return Names().term(literal_text(value))


def bounding(found: Found, precision: Precision) -> Term:
    """The formula `low <= term <= high`."""
    if isinstance(found.value, Fraction):
        low = high = number(found.value)
    else:
        kept = precision.digits + 3
        low = literal(rounding_to(kept, ROUND_FLOOR).plus(found.value.low))
        high = literal(rounding_to(kept, ROUND_CEILING).plus(found.value.high))
    return make("and", make("<=", low, found.term), make("<=", found.term, high))


def stated(proof: Proof, found: Found, precision: Precision, facts: Sequence[Term]) -> Term:
    """Adds the step `low <= term <= high`, and returns that formula."""
    shows = bounding(found, precision)
    fields = {"term": found.term, "digits": precision.working, **found.fields}
    add = proof.step if found.rule == "asymptotic" else proof.step_on_trust
    if shows not in proof.scope.steps.values() and not add(found.rule, shows, facts, **fields):
        raise NoEnclosure(f"the kernel did not accept the enclosure of `{found.term.op}`")
    return shows
