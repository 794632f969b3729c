"""The numbers on the way to a step's result, for a reader with a calculator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from ...enclosures import decimal_text
from ...kernel import limits
from ...kernel.errors import KernelError
from ...kernel.language.terms import COMPARISONS, Term, conjuncts, subterms
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import Number, bounds
from ...kernel.rules.enclosure import evaluator_for
from .forms import decimal
from .page import Page, is_short, listed
from .replay import Deduction
from .typeset import Typesetter

_ROUNDING = Context(6, Emin=MIN_EMIN, Emax=MAX_EMAX)
_MOST_VALUES = 16
_LONG_NUMBER = 10**8
_IRRATIONAL = ("sqrt", "exp", "log", "pi")


def values_on_the_way(setter: Typesetter, step: Deduction) -> list[tuple[str, str]]:
    """The author's constants and the rivals in a minimum, innermost first, with their values."""
    if step.shows.free or "fails" in step.record:
        return []
    orders = [part for part in conjuncts(step.shows) if part.op in COMPARISONS]
    sides = dict.fromkeys(side for order in orders for side in order.args)
    enclosed = {side for fact in step.premises for part in conjuncts(fact) for side in part.args}
    found = []
    with suppress(KernelError):
        evaluator, seen = evaluator_for(step.record, step.premises), set(enclosed)
        for side in sides:
            for term in _landmarks(setter, evaluator, side, seen):
                if term not in sides and (value := _value(evaluator.number(term))):
                    found.append((setter.term(term), value))
    return found[-_MOST_VALUES:]


def constants_in(setter: Typesetter, form: Term) -> list[str]:
    """The values of its irrational constants, if the form is built on many digits of them. A reader
    gets to the result more easily from those values."""
    parts = [part for part in subterms(form) if not part.free and part.is_scalar]
    sizes = (abs(n) for part in parts if part.op == "num" for n in part.data.as_integer_ratio())
    found = []
    if max(sizes, default=0) >= _LONG_NUMBER:
        with suppress(KernelError), limits.metered(limits.GLANCE):
            for constant in (part for part in parts if part.op in _IRRATIONAL):
                if value := _value(Evaluator().number(constant)):
                    found.append(f"${setter.term(constant)} {value}$")
    return found


def write_values(page: Page, values: Sequence[tuple[str, str]]) -> None:
    if all(map(is_short, equations := [" ".join(pair) for pair in values])):
        page.say(f"We compute {listed([f'${equation}$' for equation in equations])}.")
    else:
        page.say("We compute")
        page.chains(values)


def _landmarks(
    setter: Typesetter, evaluator: Evaluator, term: Term, seen: set[Term], is_rival: bool = False
) -> Iterator[Term]:
    if term in seen or not term.args or term.op == "lambda":
        return
    seen.add(term)
    parts, is_extreme = term.args, term.op in ("min", "max")
    if term.op == "if":
        parts = (term.args[1 if evaluator.holds(term.args[0]) else 2],)
    for part in parts:
        yield from _landmarks(setter, evaluator, part, seen, is_extreme and part.op != term.op)
    if term.is_scalar and (is_rival or setter.has_name(term)):
        yield term


def _value(number: Number) -> str | None:
    """With its sign of equality; nothing if the interval does not settle the digits."""
    low, high = map(_rounded, bounds(number))
    if low != high:
        return None
    is_exact = bounds(number) == (low, low)
    return ("= " if is_exact else r"\approx ") + decimal(decimal_text(low))


def _rounded(end: Fraction | Decimal) -> Decimal:
    if isinstance(end, Decimal):
        return _ROUNDING.plus(end)
    return _ROUNDING.divide(Decimal(end.numerator), Decimal(end.denominator))
