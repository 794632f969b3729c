"""Notices a claim that cannot be multiplied out, so that its search can be kept short."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from functools import cache
from math import comb

from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, make, subterms
from ..kernel.limits import MONOMIAL_PRODUCTS
from ..kernel.numerics.evaluate import Evaluator, Undefined

DEGREE = 10_000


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
    return None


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
