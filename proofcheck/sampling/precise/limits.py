"""Limits, from values at indices such as 10^200.

A linear recurrence cannot be run that far. There its entries follow powers of t, and the scaled
state is the fixed point of one step. That is the answer only if the scaled step contracts.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from mpmath import mp

from ...kernel.language.binding import fresh
from ...kernel.language.terms import Term, make
from ..plan import is_affine
from .affine import AffineStep, Array
from .errors import NoEstimate
from .numeric import Bindings, Numeric, is_smooth, shaped
from .values import Real, Value

_DECADES = (50, 100, 200, 400, 800, 1600, 3200)
_EXPONENT_ROUNDS = 12
_MARGIN = 1e-9  # a disturbance must fall at least as fast as t^-margin
_NUDGE = 1e-12
_NO_LIMIT = "the limit does not seem to exist"
_NO_POWER_LAW = (
    "the limit does not seem to exist, or else depends on the start: the recurrence does not "
    "settle to a stable power law"
)


def limit(numeric: Numeric, term: Term, bindings: Bindings) -> Real:
    if not term.is_scalar:
        raise NoEstimate("the limit of a matrix is not estimated; take the limit of an entry")
    bound, body = term.args[0].args
    latest: dict[Term, _Settled] = {}

    def at(n: int, nudge: float = 0) -> Real:
        def recurrence(inner: Numeric, node: Term, values: Bindings) -> Value:
            if bound not in node.args[3].free:
                return numeric.routines["recurrence"](inner, node, values)
            if not nudge:
                latest[node] = _settled(inner, node, values, bound, latest.get(node))
            return shaped(node, latest[node].state + latest[node].disturbance() * nudge)

        inner = Numeric(numeric.digits, {**numeric.routines, "recurrence": recurrence})
        value = inner.value(body, {**bindings, bound: mp.mpf(n)})
        if latest and not nudge and abs(at(n, _NUDGE) - value) > abs(value) * _NUDGE**0.5:
            raise NoEstimate("the limit depends on more than the leading power of its recurrence")
        return value

    try:
        return sequence_limit(at, numeric)
    finally:  # instability is the better reason, also where the values did not settle
        if not all(settled.contracts() for settled in latest.values()):
            raise NoEstimate(_NO_POWER_LAW)


class _Unsettled(NoEstimate):
    """What the terms were seen to do. Cancellation can make any terms look so."""


def sequence_limit(at: Callable[[int], Real], numeric: Numeric) -> Real:
    try:
        return _from_far_terms(at, numeric, 4)
    except _Unsettled:
        return _from_far_terms(at, numeric, 16)


def _from_far_terms(at: Callable[[int], Real], numeric: Numeric, cancelled: int) -> Real:
    """The precision allows for summands of the size n^cancelled that cancel."""
    values: list[Real] = []
    for decades in _DECADES:
        with mp.workdps(cancelled * decades + numeric.digits):
            n = 10**decades
            values.append(at(n))
            size, allowed = abs(values[-1]), numeric.tolerance * abs(values[-1])
            # An error that falls as a power of n is squared from one index to the next.
            is_close = len(values) > 1 and (values[-1] - values[-2]) ** 2 <= allowed * size / 100
            if is_close:
                if any(abs(at(n + shift) - values[-1]) > allowed for shift in (1, 2)):
                    raise _Unsettled(f"{_NO_LIMIT}: computed terms near 10^{decades} still differ")
                return values[-1]
            if len(values) > 2 and size < numeric.tolerance * abs(values[-2]) < abs(values[-3]):
                if all(abs(at(n + shift)) < abs(values[-2]) for shift in (1, 2)):
                    return mp.zero
            if len(values) > 2 and size > 1e6 * abs(values[-2]) > 1e6 * abs(values[-3]):
                raise _Unsettled(f"{_NO_LIMIT}: computed terms still grow at 10^{decades}")
    raise NoEstimate("the limit does not exist, or is approached too slowly to estimate")


class _Settled(NamedTuple):
    step: AffineStep
    time: Real
    state: Array
    exponents: Array  # of t in each entry of a column, or of the diagonal of a congruence
    linear: Array

    def disturbance(self) -> Array:
        """A change on the scale of each entry of the state, in no special direction."""
        sizes = abs(_leading(self.step, self.state))
        sizes = np.outer(sizes, sizes) ** 0.5 if self.step.is_congruence else sizes
        uneven = [mp.sqrt(2 + k) for k in range(sizes.size)]
        return (sizes.ravel() * uneven).reshape(self.state.shape)

    def contracts(self) -> bool:
        size, half = len(self.linear), 2 if self.step.is_congruence else 1
        with mp.workprec((size + 4) * mp.mag(self.time) + 200):
            scales = [(1 + 1 / self.time) ** ((_MARGIN - e) / half) for e in self.exponents]
            return _is_stable(mp.diag(scales) * mp.matrix(self.linear.tolist()))


def settled_exponents(numeric: Numeric, recurrence: Term, decades: int) -> list[Real]:
    """The power of t that each entry, or each diagonal entry, of a stable recurrence follows,
    at t = 10^decades or beyond."""
    n, decades = fresh("integer"), max(decades, _DECADES[2])
    far = make("recurrence", *recurrence.args[:3], n)
    with mp.workdps(4 * decades + numeric.digits):
        settled = _settled(numeric, far, {n: mp.mpf(10) ** decades}, n, None)
        if not settled.contracts():
            raise NoEstimate(_NO_POWER_LAW)
    return list(settled.exponents)


def _leading(step: AffineStep, state: Array) -> Array:
    return state.diagonal() if step.is_congruence else state.ravel()


def _settled(
    numeric: Numeric, term: Term, bindings: Bindings, bound: Term, earlier: _Settled | None
) -> _Settled:
    function, (time, unknown, body) = term.args[0], term.args[0].args
    is_plain = is_affine(body, unknown) and is_smooth(body, time)
    if not is_plain or any(bound in arg.free for arg in term.args[:3]):
        raise NoEstimate(
            "a limit is estimated only for a linear recurrence with smooth coefficients"
        )
    step, t = AffineStep(numeric, function, bindings), numeric.value(term.args[3], bindings)
    if t < 10**10:
        raise NoEstimate("the index of the recurrence grows too slowly to estimate the limit")
    here, further = step.at(t), step.at(2 * t)
    # Any start will do that is no exponent of the recurrence's own.
    exponents = earlier.exponents if earlier else np.full(step.shape[0], +mp.euler)
    for _ in range(_EXPONENT_ROUNDS):
        state = _fixed_point(step, here, t, exponents)
        ratios = _leading(step, _fixed_point(step, further, 2 * t, exponents)) / _leading(
            step, state
        )
        with mp.workdps(2 * numeric.digits + 20):
            found = np.array([mp.log(abs(+ratio), 2) for ratio in ratios])
        change, exponents = max(abs(found - exponents)), found
        if change < numeric.tolerance / 1000:
            break
    if change > 0.01:
        raise NoEstimate(_NO_POWER_LAW)
    return _Settled(step, t, state, exponents, step.split(here)[0])


def _fixed_point(step: AffineStep, maps: Array, t: Real, exponents: Array) -> Array:
    """The state that one step multiplies by ((t + 1)/t)^exponent, entry by entry."""
    linear, offset = step.split(maps)
    growth = 1 + exponents / t  # to first order, which is all that the exponents are good for
    if step.is_congruence:
        linear, growth = np.kron(linear, linear), np.add.outer(growth, growth).ravel() / 2
    try:
        system = mp.diag(list(growth)) - mp.matrix(linear.tolist())
        state = np.array(list(mp.lu_solve(system, list(offset.flat)))).reshape(step.shape)
    except (ZeroDivisionError, TypeError):  # mpmath raises the second for a column of zeros
        raise NoEstimate(_NO_POWER_LAW) from None
    if not all(_leading(step, state)):
        raise NoEstimate("a limit is estimated only if every entry of its recurrence is driven")
    return state


def _is_stable(matrix: Any) -> bool:
    """Whether all eigenvalues lie inside the unit circle: Routh's test on the Cayley transform."""
    unit = mp.eye(matrix.rows)
    try:
        transform = (matrix - unit) * (matrix + unit) ** -1
    except (ZeroDivisionError, TypeError):
        return False
    coefficients, auxiliary = [mp.one], unit
    for k in range(1, matrix.rows + 1):  # the Faddeev-LeVerrier recursion
        moved = transform * auxiliary
        coefficients.append(-mp.fsum(moved[i, i] for i in range(matrix.rows)) / k)
        auxiliary = moved + unit * coefficients[-1]
    upper, lower = coefficients[::2], coefficients[1::2]
    while lower:
        if lower[0] <= 0:
            return False
        pairs = zip(upper[1:], [*lower[1:], 0], strict=False)
        upper, lower = lower, [a - b * upper[0] / lower[0] for a, b in pairs]
    return True
