"""Finds the evidence for limits, and for orders that hold from some index on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import lcm
from typing import Any

from mpmath import mp

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, between, bind, forall, fresh, integer_range
from ...kernel.language.terms import Term, conjuncts, gap, make, number, subterms
from ...kernel.numerics.calculus import Calculus, plus
from ...kernel.numerics.expansions import Tail
from ...kernel.numerics.intervals import Number
from ...kernel.rules.asymptotics import expanded
from ...kernel.rules.enclosure import whole_number
from ...kernel.rules.recurrences import step_is_defined
from ...sampling.precise.errors import NoEstimate
from ..dispatch import ORDERS
from ..proof import Proof
from .cost import kernel_seconds
from .estimate import growth_exponents
from .linear import factor_of
from .power_series import Form, Operator, Series, form_term, series_of
from .precision import Found, NoEnclosure, Precision

_CHEAP_ORDER, _ORDER = 3, 6
_FAR_DECADES = (3, 12, 100, 1000, 3900)
_RATES = tuple(Fraction(1, d) for d in (10, 100, 1000, 10**5))
_FAST_DECAY = Fraction(-50)  # stands for a decay that is faster than any power
_ZERO, _ONE, _SLIGHT = Fraction(0), Fraction(1), Fraction(1, 10**30)

# For orders that hold from a given start on:
_LATER_STARTS = (16, 50, 200)  # of a tail; the indices before it are evaluated one by one
_MOST_STEPPING_SECONDS = 8  # to that start, singly
_EXPLICIT_DIGITS = 10
_DEEPEST = 4  # powers of t in a form
_MORE_RATE = (_ZERO, Fraction(1, 10), Fraction(1, 2), _ONE)  # than the order needs
_EXPLICIT_DEPTHS = (Fraction(1, 2), _ZERO)
_OCTAVES, _STEPS_PER_OCTAVE = 32, 16  # of the bound's scale, either way from 1


def _unforced_growth(factor: Series) -> Fraction:
    """A power of t just above what is left of a scalar's first value."""
    slowing = {e: c for e, c in factor.items() if e >= -1 and (e, c) != (_ZERO, _ONE)}
    if 0 in factor and set(slowing) <= {-1}:
        return slowing.get(-_ONE, _ZERO) + 2 * _RATES[2]
    return _FAST_DECAY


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
        self._evaluator, self._t = precision.evaluator(facts), linear.t
        self._far = Tail(self._evaluator.numbers, Fraction(10**100), _ORDER).variable
        calculus = Calculus(self._evaluator, linear.t, self._far)
        factor, forcing = (
            [list(map(series_of, row)) for row in calculus.matrix(m)] for m in linear[1:3]
        )
        self._operator = Operator(factor, linear.is_congruence)
        self._forcing = {
            ((i, j), e): c for i, j in self._operator.entries for e, c in forcing[i][j].items()
        }
        # Every exponent of the solution is an integer combination of those of the recurrence.
        grid = 2 * lcm(*(e.denominator for row in factor + forcing for entry in row for e in entry))
        exponents = sorted({-_ONE, *(e for row in factor for entry in row for e in entry)})
        # Terms of the solution may differ by so small a power of t.
        self.spacing = min((b - a for a, b in pairwise(exponents)), default=_ONE)
        try:
            growths = growth_exponents(recurrence, min(int(1.5 / self.spacing), _FAR_DECADES[-1]))
            self._growths = [Fraction(int(mp.nint(e * grid)), grid) for e in growths]
        except NoEstimate:
            if not recurrence.is_scalar:
                raise NoEnclosure("it is not shown to have a limit") from None
            self._growths = [_unforced_growth(factor[0][0])]

    def _function_of(self, form: Form) -> Term:
        return bind([self._t], form_term(form, self._operator.size, self._t))

    def solved(self, rate: Fraction, depth: Fraction) -> tuple[Form, Form] | None:
        """A form, and a bound that is smaller by t^-rate; both go `depth` beyond that."""
        operator, growths = self._operator, self._growths
        form = operator.solved(self._forcing, growths, rate + depth)
        if form is None:
            return None
        push: Form = {
            ((i, i), g - 1 - rate): abs(form.get(((i, i), g), _ONE)) for i, g in enumerate(growths)
        }
        bound = operator.solved(push, [g - rate for g in growths], depth)
        return None if bound is None else (form, bound)

    def fields(self, form: Form, bound: Form, scale: Fraction = _ONE) -> dict[str, Any]:
        scaled = {place: scale * c for place, c in bound.items()}
        return {
            "F": self._function,
            "form": self._function_of(form),
            "bound": self._function_of(scaled),
        }

    def needed_rate(self, n: Term, order: Term) -> Fraction | None:
        """The rate at which the bound's share in an order is of the size of the order's gap."""
        plain = Calculus(self._evaluator, n, self._far)
        blur = self._far.varying(self._evaluator.numbers.hull(-_SLIGHT, _SLIGHT))
        roots = [self._far.power(g / 2) for g in self._growths]
        reach = [[blur * a * b for b in roots] for a in roots]
        for depth in map(Fraction, range(_DEEPEST)):
            form = self._operator.solved(self._forcing, self._growths, depth)
            if form is None:
                break
            centres = {
                term: plain.matrix(apply(self._function_of(form), term.args[3]))
                for term in _recurrences_in(order, n)
            }
            exact, blurred = (
                Calculus(self._evaluator, n, self._far, known).scalar(gap(order))
                for known in (centres, {x: plus(y, reach) for x, y in centres.items()})
            )
            if exact.terms and blurred.vague and not exact.leans_negative():
                return blurred.vague[0] - exact.lead[0]
        return None


def _recurrences_in(body: Term, n: Term) -> list[Term]:
    return [term for term in subterms(body) if term.op == "recurrence" and n in term.free]


def by_expansion(proof: Proof, term: Term, precision: Precision, facts: Sequence[Term]) -> Found:
    n = fresh("integer")
    body = apply(term.args[0], n)
    options: Iterator[dict[str, Any]] = iter([{}])
    spacing = _ONE
    if recurrences := _recurrences_in(body, n):
        tracking = _Tracking(proof, recurrences[0], precision, facts)
        spacing = max(tracking.spacing, _RATES[-1])
        solutions = (tracking.solved(rate, _ZERO) for rate in _RATES if rate <= spacing)
        options = (tracking.fields(*forms) for forms in solutions if forms)
    for fields in options:
        functions = [fields[name] for name in ("F", "form", "bound")] if fields else []
        far = [d for d in _FAR_DECADES if d * spacing >= 2] or _FAR_DECADES[-1:]
        for decades, order in product(far, (_CHEAP_ORDER, _ORDER)):
            with suppress(KernelError, ArithmeticError):
                evaluator = precision.evaluator(facts)
                calculus = expanded(
                    proof.scope, evaluator, order, functions, n, body, 10**decades, False
                )
                value: Number = calculus.scalar(body).limit()
                start = number(10) ** number(decades)
                return Found("asymptotic", term, value, {**fields, "start": start, "order": order})
    raise NoEnclosure("it is not shown to have a limit")


def _least_scale(passes: Callable[[Fraction], bool]) -> Fraction | None:
    """To within a few per cent. A bound that passes also passes when it is scaled up."""

    def scale(step: int) -> Fraction:
        octave, part = divmod(step, _STEPS_PER_OCTAVE)
        return Fraction(2) ** octave * (1 + Fraction(part, _STEPS_PER_OCTAVE))

    steps = range(-_OCTAVES * _STEPS_PER_OCTAVE, _OCTAVES * _STEPS_PER_OCTAVE)
    if not passes(scale(steps[-1])):
        return None
    return scale(steps[bisect_left(steps, True, key=lambda step: passes(scale(step)))])


def prove_for_large_indices(proof: Proof, goal: Term) -> bool:
    """Orders about a linear recurrence, `for n >= start`."""
    n, low = fresh("integer"), integer_range(goal)[0]
    body = apply(goal.args[0], n).args[1]
    recurrences, orders = _recurrences_in(body, n), conjuncts(body)
    if not recurrences or not all(o.op in ORDERS and o.args[0].is_scalar for o in orders):
        return False
    first = whole_number(Precision(_EXPLICIT_DIGITS).evaluator(()).number(low))
    with suppress(NoEnclosure):
        tracking = _Tracking(proof, recurrences[0], Precision(_EXPLICIT_DIGITS), ())
        if first >= _LATER_STARTS[0] and _prove_on_tail(proof, tracking, goal, first):
            return True
        for cut in (start for start in _LATER_STARTS if start > first):
            early = forall(n, between(low, n, number(cut)), body)
            late = forall(n, make(">=", n, number(cut)), body)
            if kernel_seconds(make("sum", bind([n], recurrences[0]), low, number(cut))) > 2:
                break
            if _prove_on_tail(proof, tracking, late, cut):
                is_shown = proof.step("evaluate", early)
                return is_shown and proof.generalise(goal, partial(_joined, early, late, cut))
    return False


def _joined(early: Term, late: Term, cut: int, proof: Proof, body: Term) -> bool:
    (n,) = body.free
    is_late = make(">=", n, number(cut))
    return proof.cases(
        is_late, body, lambda case: bool(case.specialise(late if case.holds(is_late) else early, n))
    )


def _prove_on_tail(proof: Proof, tracking: _Tracking, goal: Term, start: int) -> bool:
    n, precision = fresh("integer"), Precision(_EXPLICIT_DIGITS)
    body = apply(goal.args[0], n).args[1]
    evaluator = precision.evaluator(())  # one for all tries: it steps to the start only once
    early = make("recurrence", *_recurrences_in(body, n)[0].args[:3], number(start))
    if kernel_seconds(early) > _MOST_STEPPING_SECONDS:
        return False

    def passes(forms: tuple[Form, Form], scale: Fraction) -> bool:
        functions = list(tracking.fields(*forms, scale).values())
        with suppress(KernelError):
            return bool(expanded(proof.scope, evaluator, _ORDER, functions, n, body, start, True))
        return False

    needed = max(tracking.needed_rate(n, order) or _ZERO for order in conjuncts(body))
    for more, depth in product(_MORE_RATE, _EXPLICIT_DEPTHS):
        rate = max(needed, _ZERO) + more
        forms = tracking.solved(rate, depth)
        scale = forms and _least_scale(partial(passes, forms))
        if forms and scale:
            fields = {"digits": precision.working, **tracking.fields(*forms, scale)}
            if proof.step("asymptotic", goal, (), order=_ORDER, **fields):
                return True
    return False
