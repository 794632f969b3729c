"""Taylor models: a polynomial in `u`, and a bound on its distance from a function on [-1, 1].

The coefficients are balls, each of which stands for one unknown constant.
"""

from contextlib import contextmanager
from functools import lru_cache

from flint import arb, arb_poly, arb_series, ctx, fmpq, fmpq_poly

from ..errors import spend
from . import intervals as real
from .intervals import Interval, Unsettled

_WHOLE = arb(0, 1)


def _size(polynomial):
    return polynomial(_WHOLE).abs_upper()


@contextmanager
def _series_length(length):
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


@lru_cache(maxsize=4096)
def _moment(degree, count):
    """The mean of `u^degree`, over [-1, 1] or over the middles of `count` equal parts of it."""
    if count is None:
        return fmpq(1, degree + 1)
    power_sum = 2 * fmpq_poly.bernoulli_poly(degree + 1)(fmpq(count + 1, 2)) / (degree + 1)
    return power_sum * fmpq(2, count) ** degree / count


class Model:
    def __init__(self, order, polynomial, error=0):
        spend(10 + polynomial.length())
        self.order, self.polynomial = order, polynomial.truncate(order + 1)
        self.error = (arb(error) + _size(polynomial.right_shift(order + 1))).upper()
        if not (self.error.is_finite() and _size(self.polynomial).is_finite()):
            raise Unsettled("a model is unbounded")

    @classmethod
    def across(cls, low, high, order):
        return cls(order, arb_poly([arb((low + high) / 2), arb((high - low) / 2)]))

    def constant(self, x):
        """What lies in `x` at each point."""
        x = real.ball(x)
        return Model(self.order, arb_poly([x.mid()]), x.rad())

    varying = constant

    def __add__(self, other):
        return Model(self.order, self.polynomial + other.polynomial, self.error + other.error)

    def __neg__(self):
        return Model(self.order, -self.polynomial, self.error)

    def __sub__(self, other):
        return self + -other

    def __mul__(self, other):
        spend(self.polynomial.length() * other.polynomial.length() // 8)
        error = self.error * (_size(other.polynomial) + other.error) + other.error * _size(
            self.polynomial
        )
        return Model(max(self.order, other.order), self.polynomial * other.polynomial, error)

    @property
    def is_zero(self):
        return self.polynomial.length() == 0 and self.error == 0

    def range(self):
        if self.is_zero:
            return fmpq(0)
        middle = self.polynomial(arb(0))
        spread = _size(self.polynomial.right_shift(1)) + self.error
        return Interval(middle - spread, middle + spread)

    def mean(self, count=None):
        even = list(enumerate(self.polynomial.coeffs()))[::2]
        middle = sum((c * _moment(degree, count) for degree, c in even), arb(0))
        return Interval(middle - self.error, middle + self.error)

    def sign(self):
        return real.sign(self.range())

    def magnitude(self):
        return self.constant(real.absolute(self.range()))

    def outgrows(self, other):
        return self.polynomial(arb(0)) > other.polynomial(arb(0))

    def _exact(self):
        return Model(self.order, self.polynomial)

    def _guess(self, function):
        with _series_length(self.order + 1):
            series = function(arb_series(self.polynomial.coeffs(), prec=self.order + 1))
        return arb_poly([c.mid() for c in series.coeffs()])

    def _better(self, build, function):
        """The model that `build` gives, or the function of the range if that is closer."""
        rough = self.constant(function(self.range()))
        try:
            model = build() if self.polynomial.length() > 1 else rough
        except Unsettled:
            return rough
        return model if model.error < rough.error else rough

    def reciprocal(self):
        def build():
            guess = Model(self.order, self._guess(arb_series.inv))
            defect = real.interval(real.absolute((self * guess - self.constant(1)).range())).high
            most = real.interval(real.absolute(real.reciprocal(self.range()))).high
            return Model(self.order, guess.polynomial, defect * most)

        if not self.sign():
            raise Unsettled("a divisor may be zero")
        return self._better(build, real.reciprocal)

    def _integrated(self, slope, at_zero):
        """The function with this value at 0, and `slope` times the polynomial's own derivative."""
        derivative = slope * Model(self.order, self.polynomial.derivative())
        return Model(self.order, derivative.polynomial.integral() + at_zero, derivative.error)

    def log(self):
        def build():
            model = self._integrated(self._exact().reciprocal(), self.polynomial(arb(0)).log())
            return Model(self.order, model.polynomial, model.error + self.error / self.range().low)

        if self.sign() != 1:
            raise Unsettled("a logarithm may be undefined")
        return self._better(build, real.log)

    def atan(self):
        def build():
            slope = (self.constant(1) + self._exact() * self._exact()).reciprocal()
            model = self._integrated(slope, self.polynomial(arb(0)).atan())
            return Model(self.order, model.polynomial, model.error + self.error)

        return self._better(build, real.atan)

    def exp(self):
        def build():
            # For the guess q, (q*exp(-p))' is the defect times exp(-p).
            p, q, bounds = self.polynomial, self._guess(arb_series.exp), self.range()
            defect = _size(q.derivative() - p.derivative() * q)
            start = abs(q(arb(0)) * (-p(arb(0))).exp() - 1)
            relative = start + defect * (-bounds.low).exp() + self.error
            return Model(self.order, q, relative * bounds.high.exp())

        return self._better(build, real.exp)

    def times_exp(self, exponent):
        return self * exponent.exp()

    def _wave(self, which):
        # The pair of errors turns by a rotation, so its length grows by the defects alone.
        p, (s, c) = self.polynomial, map(self._guess, (arb_series.sin, arb_series.cos))
        zero, slope = arb(0), p.derivative()
        start = abs(s(zero) - p(zero).sin()) + abs(c(zero) - p(zero).cos())
        defect = _size(s.derivative() - slope * c) + _size(c.derivative() + slope * s)
        return Model(self.order, (s, c)[which], start + defect + self.error)

    def sin(self):
        return self._better(lambda: self._wave(0), real.sin)

    def cos(self):
        return self._better(lambda: self._wave(1), real.cos)

    def power(self, exponent):
        """For a positive model and a rational exponent."""
        return (self.log() * self.constant(exponent)).exp()
