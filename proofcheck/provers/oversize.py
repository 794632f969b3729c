"""Notices a claim that cannot be multiplied out, so that its search can be kept short."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from functools import cache
from math import comb, prod

from ..kernel.errors import KernelError
from ..kernel.language.shapes import extent
from ..kernel.language.statement import Statement
from ..kernel.language.terms import INFINITY, Term, all_parts, make, subterms
from ..kernel.limits import EXPLICIT_SIZE, MONOMIAL_PRODUCTS
from ..kernel.numerics.evaluate import Evaluator, Undefined

DEGREE = 10_000
HORIZON = 10_000  # steps or terms with variables in them, between fixed limits
CASES = 1_000  # that the `or`s make
_RANGES = ("sum", "prod", "sup", "inf", "first", "recurrence")


def excess(statement: Statement) -> str | None:
    """The limit that the statement passes, if it passes one."""

    @cache
    def degree(term: Term) -> int:
        if term.op == "var":
            return 1
        degrees = [degree(arg) for arg in term.args]
        if term.op == "pow":
            return min(degrees[0] * _exponent(term), DEGREE + 1)
        return sum(degrees) if term.op in ("mul", "div") else max(degrees, default=0)

    whole = make("and", *statement.hypotheses, *statement.conclusions)
    if degree(whole) > DEGREE:
        return f"its degree is above {DEGREE}"
    if any(t.op == "pow" and _terms_in(t) > MONOMIAL_PRODUCTS for t in subterms(whole)):
        return f"a power in it has more than {MONOMIAL_PRODUCTS} terms"
    parts = list(all_parts(whole))
    # Without variables a long range is enclosed, and is never written out.
    if any(_horizon(part) > HORIZON for part in parts if part.free & whole.free):
        return f"it has a fixed horizon of more than {HORIZON} steps"
    if any(_explicit_size(part) > EXPLICIT_SIZE for part in parts):
        return f"a matrix in it has more than {EXPLICIT_SIZE} explicit rows or columns"
    if prod(len(part.args) for part in parts if part.op == "or") > CASES:
        return f"its `or`s make more than {CASES} cases"
    return None


def _horizon(term: Term) -> Decimal:
    if term.op in (*_RANGES, "coupled") and term.args[-1] is not INFINITY:
        first, last = term.args[1 if term.op in _RANGES else -3], term.args[-1]
        with suppress(KernelError):
            evaluator = Evaluator()
            return evaluator.numbers.interval(evaluator.number(last - first)).low
    return Decimal(0)


def _explicit_size(term: Term) -> int:
    return max(sum(n for n in extent(axis) if isinstance(n, int)) for axis in term.shape)


def _exponent(power: Term) -> int:
    """Its size, up to just past the limit. One with variables is never multiplied out."""
    base, exponent = power.args
    if base.free and not exponent.free:
        with suppress(KernelError, Undefined):
            evaluator = Evaluator()
            low, high = evaluator.numbers.interval(evaluator.number(exponent))
            return max(1, int(min(max(low.copy_abs(), high.copy_abs()), Decimal(DEGREE + 1))))
    return 1


def _terms_in(power: Term) -> int:
    base, exponent = power.args[0], _exponent(power)
    summands = set(base.args) if base.op == "add" else set()
    words = sum(any(not x.is_scalar for x in summand.free) for summand in summands)
    if words > 1 and not base.is_scalar:
        return int(words**exponent)
    return comb(exponent + max(len(summands), 1) - 1, exponent)
