"""Limits on input and on work, set well above real use."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction

from .errors import InputError

CERTIFICATE_BYTES = 20_000_000
BRACKET_DEPTH = 100
TERM_DEPTH = 500
TERMS_PER_LINE = 500_000  # after abbreviations are expanded
LITERAL_DIGITS = 4_000  # Python converts at most 4,300 digits between int and str
LITERAL_EXPONENT = 10_000
EXPLICIT_SIZE = 100  # rows of a matrix that is taken entry by entry
EXPANDED_POWER = 256  # a higher power of a sum stays unexpanded
MONOMIAL_PRODUCTS = 1_000_000  # in one product of two polynomials
WORD_LENGTH = 2_000
EXACT_BITS = 40_000  # a longer rational becomes an interval
DIGITS = 5_000
ORDER = 1_000  # of a Taylor polynomial
EVALUATION_STEPS = 5_000_000
SUBPROOF_DEPTH = 60
AXIS_PARTS = 1_000  # blocks along one side of a matrix
SIZE_FACTORS = 16  # `dim`s in one product
DERIVATIVES = 12  # inside one another
COUPLED = 20  # recurrences that use each other
TABLE_ROWS = 60  # of a function that a counterexample gives by its values
OUTCOMES = 4_096  # of a tree
FIXED_SIZE = 10**9
COEFFICIENT_BITS = 200_000  # in a normal form
WORK = 20_000_000  # for one certificate, in units of roughly a microsecond or 30 bytes
GLANCE = 200_000  # for a look at a constant that no verdict needs

# Walks over terms recurse, a few frames for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * TERM_DEPTH))

_work_left: ContextVar[list[int] | None] = ContextVar("work_left", default=None)
# A search that calls the kernel counts the kernel's work as its own, and may stop it by raising.
payer: ContextVar[Callable[[int], None] | None] = ContextVar("payer", default=None)


@contextmanager
def metered(units: int | None = None) -> Iterator[None]:
    """Everything inside shares one allowance of work. It is counted, so no clock decides."""
    token = _work_left.set(_work_left.get() or [units or WORK])
    try:
        yield
    except RecursionError:
        raise InputError("an expression nests too deep") from None
    finally:
        _work_left.reset(token)


def charge(units: int) -> None:
    """Count work for the payer alone."""
    if pay := payer.get():
        pay(units)


def spend(units: int) -> None:
    if pay := payer.get():
        pay(units)
    left = _work_left.get()
    if left is not None:
        left[0] -= units
        if left[0] < 0:
            raise InputError(f"it takes more than {WORK} units of work")


def bits(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return (abs(numerator) | denominator).bit_length()


def spend_on(value: Fraction) -> int:
    """Pay for one operation on a rational, which is quadratic in its length. Returns its bits."""
    numerator, denominator = value.as_integer_ratio()
    length = (abs(numerator) | denominator).bit_length()
    spend(3 if length < 64 else 3 + length // 64 + (length // 700) ** 2)
    return length
