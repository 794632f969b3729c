"""Finds the evidence for limits, and for orders that hold from some index on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import lcm
from typing import Any

from mpmath import mp

from ...kernel.binding import apply, bind, fresh, integer_range
from ...kernel.calculus import Calculus
from ...kernel.errors import KernelError
from ...kernel.expansions import Tail
from ...kernel.intervals import Number
from ...kernel.rules.asymptotics import expanded
from ...kernel.rules.enclosure import whole_number
from ...kernel.rules.recurrences import step_is_defined
from ...kernel.terms import Term, number, subterms
from ..proof import Proof
from .errors import NoEstimate
from .estimate import growth_exponents
from .forms import Form, Operator, form_term, series_of
from .linear import factor_of
from .precision import Found, NoEnclosure, Precision

_ORDER = 6
_FAR_DECADES = (3, 12, 100, 1000, 3900)
_EXPLICIT_RATES = tuple(Fraction(1, d) for d in (10, 5, 2, 1, 20, 100))
_SCALES = tuple(Fraction(2) ** k for k in range(-7, 11))
_RATES = tuple(Fraction(1, d) for d in (10, 100, 1000, 10**5))


class _Tracking:
    """Asymptotic forms Y of a recurrence, and bounds W on its distance from them."""

    def __init__(
        self, proof: Proof, recurrence: Term, precision: Precision, facts: Sequence[Term]
    ) -> None:
        self._function, linear = factor_of(proof.scope, recurrence)
        if not (linear.is_congruence or recurrence.is_scalar):
            raise NoEnclosure("a limit is enclosed for a scalar recurrence, or for F*X*F' + G")
        if not proof.establish(step_is_defined(recurrence)):
            raise NoEnclosure("its recurrence is not shown to be defined")
        evaluator, self._t = precision.evaluator(facts), linear.t
        calculus = Calculus(
            evaluator, linear.t, Tail(evaluator.numbers, Fraction(10**100), _ORDER).variable
        )
        factor, forcing = (
            [list(map(series_of, row)) for row in calculus.matrix(m)] for m in linear[1:3]
        )
        self._operator = Operator(factor, linear.is_congruence)
        self._forcing = {
            ((i, j), e): c for i, j in self._operator.entries for e, c in forcing[i][j].items()
        }
        # Every exponent of the solution is an integer combination of those of the recurrence.
        grid = 2 * lcm(*(e.denominator for row in factor + forcing for entry in row for e in entry))
        try:
            self._growths = [
                Fraction(int(mp.nint(e * grid)), grid) for e in growth_exponents(recurrence)
            ]
        except NoEstimate as error:
            raise NoEnclosure(str(error)) from None

    def fields(
        self, rate: Fraction, depth: Fraction, scale: Fraction = Fraction(1)
    ) -> dict[str, Any] | None:
        """For a bound that is smaller than the form by t^-rate; both go `depth` beyond that."""
        operator, growths = self._operator, self._growths
        push: Form = {((i, i), g - 1 - rate): Fraction(scale) for i, g in enumerate(growths)}
        form = operator.solved(self._forcing, growths, rate + depth)
        bound = operator.solved(push, [g - rate for g in growths], depth)
        if form is None or bound is None:
            return None
        terms = (bind([self._t], form_term(f, operator.size, self._t)) for f in (form, bound))
        return {"F": self._function, **dict(zip(("form", "bound"), terms, strict=True))}


def _recurrence_in(body: Term, n: Term) -> Term | None:
    return next((t for t in subterms(body) if t.op == "recurrence" and n in t.free), None)


def by_expansion(proof: Proof, term: Term, precision: Precision, facts: Sequence[Term]) -> Found:
    n = fresh("integer")
    body = apply(term.args[0], n)
    recurrence = _recurrence_in(body, n)
    options: Iterator[dict[str, Any] | None] = iter([{}])
    if recurrence is not None:
        tracking = _Tracking(proof, recurrence, precision, facts)
        options = (tracking.fields(rate, Fraction(0)) for rate in _RATES)
    for fields in (found for found in options if found is not None):
        functions = [fields[name] for name in ("F", "form", "bound")] if fields else []
        for decades in _FAR_DECADES:
            with suppress(KernelError, ArithmeticError):
                evaluator = precision.evaluator(facts)
                calculus = expanded(
                    proof.scope, evaluator, _ORDER, functions, n, body, 10**decades, False
                )
                value: Number = calculus.scalar(body).limit()
                start = number(10) ** number(decades)
                return Found("asymptotic", term, value, {**fields, "start": start, "order": _ORDER})
    raise NoEnclosure("it is not shown to have a limit")


def prove_for_large_indices(proof: Proof, goal: Term) -> bool:
    """An order about a linear recurrence, `for n >= start`."""
    n, low = fresh("integer"), integer_range(goal)[0]
    body = apply(goal.args[0], n).args[1]
    recurrence = _recurrence_in(body, n)
    if recurrence is None:
        return False
    precision = Precision(20)
    evaluator = precision.evaluator(())  # one for all tries: it steps to the start only once
    start = whole_number(evaluator.number(low))
    with suppress(NoEnclosure):
        tracking = _Tracking(proof, recurrence, precision, ())
        for rate in _EXPLICIT_RATES:
            for scale in _SCALES:
                fields = tracking.fields(rate, Fraction(1, 2), scale) or {}
                functions = list(fields.values())
                try:
                    expanded(proof.scope, evaluator, _ORDER, functions, n, body, start, True)
                except KernelError:
                    continue
                if proof.step(
                    "asymptotic", goal, (), digits=precision.working, order=_ORDER, **fields
                ):
                    return True
                break  # a wider bound would do no better
    return False
