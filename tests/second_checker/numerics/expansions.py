"""Expansions: sums of `c*t^a*log(t)^b` that equal a function for every `t` from a start on.

A scale is the pair `(a, b)`. Each coefficient is a number that does not depend on `t`, but for that
of the smallest scale if it is the `slack`.
"""

from fractions import Fraction
from functools import lru_cache
from math import factorial

from flint import arb, ctx, fmpq

from ..errors import spend
from . import intervals as real
from . import logarithms
from .intervals import Interval, Unsettled

CONSTANT, LOGARITHM = (0, 0), (0, 1)


def _plus(left, right):
    return left[0] + right[0], left[1] + right[1]


def _minus(left, right):
    return left[0] - right[0], left[1] - right[1]


def _fraction(x):
    return Fraction(int(x.p), int(x.q))


@lru_cache(maxsize=100_000)
def _supremum(scale, start, precision):
    a, b = (arb(real.rational(x)) for x in scale)
    peak = arb(start).log()
    if scale[1] > 0:
        peak = peak.max(-b / a)
    return Interval((a * peak + b * peak.log()).exp())


def supremum(scale, start):
    """The greatest value of a scale that tends to 0."""
    return _supremum(scale, start, ctx.prec)


class Expansion:
    def __init__(self, start, order, terms, slack=None):
        self.start, self.order = start, order
        terms = {scale: c for scale, c in terms.items() if not real.is_exactly(c, 0)}
        scales = sorted(terms, reverse=True)
        spend(10 + 10 * len(scales))
        if len(scales) > 4 * order + 8:
            last = scales[4 * order + 7]
            slack = last if slack is None else max(slack, last)
        self.slack, self.terms = slack, {s: terms[s] for s in scales if slack is None or s >= slack}
        for scale in scales[len(self.terms) :]:
            share = real.hull(0, terms[scale] * supremum(_minus(scale, slack), start))
            self.terms[slack] = self.terms.get(slack, 0) + share
        if slack not in self.terms:
            self.slack = None

    @classmethod
    def beyond(cls, start, order):
        """The variable itself, from a whole `start` of 16 or more."""
        return cls(start, order, {(1, 0): fmpq(1)})

    def _like(self, terms, slack=None):
        return Expansion(self.start, self.order, terms, slack)

    def constant(self, x):
        return self._like({CONSTANT: fmpq(x) if type(x) is int else x})

    def varying(self, x):
        return self._like({CONSTANT: x}, CONSTANT)

    @property
    def is_zero(self):
        return not self.terms

    @property
    def lead(self):
        return next(iter(self.terms))

    def __add__(self, other):
        terms = dict(self.terms)
        for scale, c in other.terms.items():
            terms[scale] = terms[scale] + c if scale in terms else c
        return self._like(terms, max(filter(None, (self.slack, other.slack)), default=None))

    def __neg__(self):
        return self._like({scale: -c for scale, c in self.terms.items()}, self.slack)

    def __sub__(self, other):
        return self + -other

    def __mul__(self, other):
        spend(10 * len(self.terms) * len(other.terms))
        terms = {}
        for scale, c in self.terms.items():
            for more, d in other.terms.items():
                key = _plus(scale, more)
                terms[key] = terms[key] + c * d if key in terms else c * d
        slacks = [
            _plus(a.slack, b.lead) for a, b in ((self, other), (other, self)) if a.slack and terms
        ]
        return self._like(terms, max(slacks, default=None))

    def _shifted(self, scale):
        terms = {_plus(own, scale): c for own, c in self.terms.items()}
        return self._like(terms, self.slack and _plus(self.slack, scale))

    def _over(self, scale):
        """The range of the function divided by a scale that none of its own exceeds."""
        total = fmpq(0)
        for own, c in self.terms.items():
            total += (
                c if own == scale else real.hull(0, c * supremum(_minus(own, scale), self.start))
            )
        return total

    def range(self):
        if self.terms and self.lead > CONSTANT:
            raise Unsettled("an expansion grows")
        return self._over(CONSTANT)

    def upper_bound(self):
        """A number that the function never exceeds."""
        if self.terms and self.lead > CONSTANT and self.sign() == -1:
            least = real.reciprocal(supremum(_minus(CONSTANT, self.lead), self.start))
            return Interval((self._over(self.lead) * least).high)
        return Interval(real.interval(self.range()).high)

    def sign(self):
        return real.sign(self._over(self.lead)) if self.terms else 0

    def is_nonnegative(self):
        return not self.terms or real.lower(self._over(self.lead)) >= 0

    def magnitude(self):
        return self._like({self.lead: real.absolute(self._over(self.lead))}, self.lead)

    def outgrows(self, other):
        gap = self - other
        return bool(gap.terms) and gap.lead > CONSTANT and real.sign(gap.terms[gap.lead]) == 1

    def limit(self):
        if self.terms and (self.lead > CONSTANT or self.slack == CONSTANT):
            raise Unsettled("an expansion does not show a limit")
        return self.terms.get(CONSTANT, fmpq(0))

    def _taylor(self, coefficient, remainder):
        """A power series in this small expansion, with Lagrange's form of its last coefficient."""
        if self.is_zero:
            return self.constant(coefficient(0))
        result = self.varying(remainder(self.order + 1, real.hull(0, self.range())))
        for k in range(self.order, -1, -1):
            result = result * self + self.constant(coefficient(k))
        return result

    def _factored(self):
        """The leading coefficient `c`, its scale `s`, and `h` such that this is `c*s*(1 + h)`."""
        if not self.sign():
            raise Unsettled("an expansion may be zero")
        rest = self._like(dict(list(self.terms.items())[1:]), self.slack)
        c = self.terms[self.lead]
        return (
            c,
            self.lead,
            rest._shifted(_minus(CONSTANT, self.lead)) * self.constant(real.reciprocal(c)),
        )

    def _number(self, x):
        """A function of the leading coefficient, which varies if that does."""
        return self.varying(x) if self.terms and self.slack == self.lead else self.constant(x)

    def power(self, exponent):
        c, (a, b), small = self._factored()

        def binomial(k):
            return binomial(k - 1) * (exponent - k + 1) / k if k else fmpq(1)

        series = small._taylor(binomial, lambda k, h: binomial(k) * real.power(1 + h, exponent - k))
        p = _fraction(exponent)
        return (series * self._number(real.power(c, exponent)))._shifted((a * p, b * p))

    def reciprocal(self):
        return self.power(fmpq(-1))

    def log(self):
        if self.sign() != 1:
            raise Unsettled("a logarithm may be undefined")
        c, (a, b), small = self._factored()

        def alternating(k):
            return fmpq(-((-1) ** k), k) if k else fmpq(0)

        series = small._taylor(
            alternating, lambda k, h: alternating(k) * real.power(1 + h, fmpq(-k))
        )
        result = (
            series + self._number(logarithms.log(c)) + self._like({LOGARITHM: real.rational(a)})
        )
        if b:  # log(log(t)) lies between 0 and 3*log(t)^(1/8)
            scale = (0, Fraction(1, 8))
            result += self._like({scale: real.hull(0, 3 * real.rational(b))}, scale)
        return result

    def _split(self):
        """For an expansion that does not grow: its constant, and the rest."""
        rest = {scale: c for scale, c in self.terms.items() if scale != CONSTANT}
        return self.terms.get(CONSTANT, fmpq(0)), self._like(rest, self.slack)

    def _of_constant(self, x):
        return self.varying(x) if self.slack == CONSTANT else self.constant(x)

    def times_exp(self, exponent):
        if self.is_zero:
            return self
        growing = [scale for scale in exponent.terms if scale > CONSTANT]
        rate = exponent.terms.get(LOGARITHM, fmpq(0))
        if growing in ([], [LOGARITHM]) and real.is_exact(rate) and exponent.slack != LOGARITHM:
            rest = exponent - self._like({LOGARITHM: rate})
            c, small = rest._split()
            series = small._taylor(
                _inverse_factorial, lambda k, h: _inverse_factorial(k) * real.exp(h)
            )
            return self * (series * rest._of_constant(real.exp(c)))._shifted((_fraction(rate), 0))
        if exponent.lead > LOGARITHM:
            powers = (-max(self.lead[0], 0) - extra for extra in (8, 2))
            falling = (
                p
                for p in powers
                if (exponent - self._like({LOGARITHM: real.rational(p)})).sign() == -1
            )
            degree = next(falling, Fraction(-1, 4))
        else:
            degree = _fraction(real.exact_end(real.interval(rate).high * 64).floor() + fmpq(2)) / 64
        top = (exponent - self._like({LOGARITHM: real.rational(degree)})).upper_bound()
        return self * self._like({(degree, 0): real.hull(0, real.exp(top))}, (degree, 0))

    def _wave(self, quarter_turns):
        if self.terms and self.lead > CONSTANT:
            return self.varying(real.hull(-1, 1))
        c, small = self._split()
        values = [real.sin(c), real.cos(c), -real.sin(c), -real.cos(c)]
        if small.is_zero:
            return self._of_constant(values[quarter_turns])
        return small._taylor(
            lambda k: values[(k + quarter_turns) % 4] * _inverse_factorial(k),
            lambda k, _: real.around_zero(_inverse_factorial(k)),
        )

    def sin(self):
        return self._wave(0)

    def cos(self):
        return self._wave(1)

    def atan(self):
        if self.terms and self.lead > CONSTANT:
            inverse = self.reciprocal()
            return self.constant(real.pi() * fmpq(self.sign(), 2)) - inverse.atan()
        c, small = self._split()
        if small.is_zero:
            return self._of_constant(real.atan(c))
        if not real.is_exactly(c, 0):  # atan(c + h) = atan(c) + atan(h/(1 + c*(c + h)))
            below = self.constant(1) + self.constant(c) * self
            if below.sign() != 1:
                raise Unsettled("an arctangent is too far from its limit")
            return self.constant(real.atan(c)) + (small * below.reciprocal()).atan()
        return small._taylor(
            lambda k: fmpq((-1) ** (k // 2), k) if k % 2 else fmpq(0),
            lambda k, _: real.around_zero(fmpq(1, k)),
        )

    def total(self, start, is_sum):
        """The integral from `start` on, or the sum over the integers from there."""
        result, log = fmpq(0), arb(start).log()
        for scale, c in self.terms.items():
            if scale >= (-1, -1):
                raise Unsettled("a tail is not shown to converge")
            a, b = (arb(real.rational(x)) for x in scale)
            if is_sum and scale[1] == 0:
                result += c * Interval((-a).zeta(arb(start)))
                continue
            if scale[0] == -1:
                area = log ** (b + 1) / (-b - 1)
            else:
                area = ((-a - 1) * log).gamma_upper(b + 1) / (-a - 1) ** (b + 1)
            excess = real.around_zero(2 * supremum(scale, self.start)) if is_sum else 0
            result += c * real.maximum(Interval(area) + excess, fmpq(0))
        return result


def _inverse_factorial(k):
    return fmpq(1, factorial(k))
