"""A model or an expansion of a term in one variable, only where the term is defined throughout.

A product is kept as a pair `(c, L)` that stands for `c*exp(L)`, so that powers and factorials meet
in their logarithms. `L` is None where there is none.
"""

from functools import reduce
from math import factorial

from flint import arb, fmpq

from ..language.binding import opened
from ..language.shapes import COMPARISONS, SCALAR
from ..language.terms import INFINITY, UNIT, fresh, gap, is_integer, make
from ..logic.definitions import definition
from ..logic.normal_forms import normal
from . import intervals as real
from . import matrices
from .intervals import Interval, Undefined, Unsettled


def _sum(parts):
    parts = [part for part in parts if part is not None]
    return sum(parts[1:], parts[0]) if parts else None


def _natural_power(x, n):
    if n < 2:
        return x if n else x.constant(1)
    half = _natural_power(x, n // 2)
    return half * half * x if n % 2 else half * half


class Calculus:
    """`x` is the model or expansion of `var`. `given` has matrices of them for other terms."""

    def __init__(self, evaluator, var, x, given=None):
        self.evaluator, self.var, self.x = evaluator, var, x
        self.given, self.pairs = given or {}, {var: (x, None)}

    def of(self, term):
        c, exponent = self._pair(term)
        return c if exponent is None else c.times_exp(exponent)

    def matrix(self, term):
        op, args = term.op, term.args
        if term in self.given:
            return self.given[term]
        if self.var.data not in term.free:
            return matrices.entrywise(self.x.constant, self.evaluator.value(term))
        if op == "mul" and SCALAR not in (args[0].shape, args[1].shape):
            return matrices.multiply(*map(self.matrix, args))
        if term.shape == SCALAR:
            return [[self.of(term)]]
        if op == "add":
            return reduce(matrices.add, map(self.matrix, args))
        if op == "neg":
            return matrices.entrywise(lambda x: -x, self.matrix(args[0]))
        if op == "T":
            return matrices.transpose(self.matrix(args[0]))
        if op == "div":
            return matrices.scaled(self.of(args[1]).reciprocal(), self.matrix(args[0]))
        if op == "mul":
            scalar, matrix = args if args[0].shape == SCALAR else args[::-1]
            return matrices.scaled(self.of(scalar), self.matrix(matrix))
        if op == "blocks":
            cells = [*map(self.matrix, args)]
            bands = [cells[i : i + term.data] for i in range(0, len(cells), term.data)]
            return [matrices.entries(parts) for band in bands for parts in zip(*band, strict=True)]
        raise Unsettled(f"no model of a matrix by `{op}`")

    def _pair(self, term):
        if term not in self.pairs:
            try:
                self.pairs[term] = self._new_pair(term)
            except Undefined as error:
                raise Unsettled(str(error)) from None
        return self.pairs[term]

    def _new_pair(self, term):
        op, args, one = term.op, term.args, self.x.constant(1)
        if term in self.given or self.var.data not in term.free:
            return self.matrix(term)[0][0], None
        if op in ("trace", "T"):
            return _sum(row[i] for i, row in enumerate(self.matrix(args[0]))), None
        if op == "entry" and self.var.data not in args[1].free | args[2].free:
            i, j = (
                self.evaluator.place(index, size)
                for index, size in zip(args[1:], args[0].shape, strict=True)
            )
            return self.matrix(args[0])[i][j], None
        if any(arg.shape not in (SCALAR, None) for arg in args):
            if op != "mul":
                raise Unsettled(f"no model of `{op}` of a matrix")
            return self.matrix(term)[0][0], None
        if op == "add":
            return self._add([*map(self._pair, args)])
        if op == "neg":
            c, exponent = self._pair(args[0])
            return -c, exponent
        if op in ("mul", "div"):
            c, exponent = self._pair(args[0])
            d, more = self._pair(args[1]) if op == "mul" else self._power(args[1], fmpq(-1))
            return c * d, _sum([exponent, more])
        if op in ("inv", "sqrt"):
            return self._power(args[0], fmpq(-1) if op == "inv" else fmpq(1, 2))
        if op == "pow":
            return self._any_power(*args)
        if op == "exp":
            return one, self.of(args[0])
        if op == "log":
            return self._log(args[0]), None
        if op == "factorial":
            return one, self._log_factorial(args[0])
        if op in ("sin", "cos", "atan"):
            return getattr(self.of(args[0]), op)(), None
        if op in ("abs", "norm"):
            c, exponent = self._pair(args[0])
            return _absolute(c), exponent
        if op in ("min", "max"):
            return self._extreme(op, *args)
        if op == "floor":
            return self.of(args[0]) - self.x.varying(real.hull(0, 1)), None
        if op == "if":
            return self._branch(*args)
        if op == "sum" and args[2] is not INFINITY:
            return self._partial_sum(*args), None
        if op == "binomial" and all(map(is_integer, args)):
            n, k = args
            return one, self._log_factorial(n) - self._log_factorial(k) - self._log_factorial(n - k)
        if op in ("tan", "tanh", "sinh", "cosh", "ceil", "sign"):
            return self._pair(definition(term))
        raise Unsettled(f"no model of `{op}`")

    def _add(self, pairs):
        zero = largest = self.x.constant(0)
        for c, exponent in pairs:
            if exponent is not None and not c.is_zero and exponent.outgrows(largest):
                largest = exponent
        parts = []
        for c, exponent in pairs:
            same = exponent is largest or (exponent is None and largest is zero)
            parts.append(c if same else c.times_exp((exponent or zero) - largest))
        return _sum(parts), None if largest is zero else largest

    def _log(self, term):
        c, exponent = self._pair(term)
        return _sum([c.log(), exponent])

    def _power(self, base, p):
        c, exponent = self._pair(base)
        if p.q == 1 and abs(p) <= 64:
            c = _natural_power(c if p >= 0 else c.reciprocal(), abs(int(p.p)))
        elif not (c.is_zero and p > 0):
            if c.sign() != 1:
                raise Unsettled("a base may not be positive")
            c = c.power(p)
        return c, exponent and exponent * self.x.constant(p)

    def _any_power(self, base, exponent):
        if self.var.data not in exponent.free and real.is_exact(
            p := self.evaluator.number(exponent)
        ):
            return self._power(base, p)
        if self._pair(base)[0].is_zero and self.of(exponent).sign() == 1:
            return self.x.constant(0), None
        return self.x.constant(1), self.of(exponent) * self._log(base)

    def _extreme(self, op, left, right):
        sign = self._pair(left - right)[0].sign()
        if sign is not None:
            return self._pair(left if (sign > 0) == (op == "max") else right)
        return self._either(left, right)

    def _either(self, left, right):
        a, b = self.of(left), self.of(right)
        return b + (a - b) * self.x.varying(real.hull(0, 1)), None

    def _branch(self, condition, then, otherwise):
        if self.var.data not in condition.free:
            return self._pair(then if self.evaluator.holds(condition) else otherwise)
        if condition.op not in COMPARISONS or condition.args[0].shape != SCALAR:
            raise Unsettled("no model of this condition")
        sign = self._pair(gap(condition))[0].sign()
        if sign is None:
            return self._either(then, otherwise)
        holds = {"=": sign == 0, "!=": sign != 0, "<": sign > 0, ">": sign > 0}.get(
            condition.op, sign >= 0
        )
        return self._pair(then if holds else otherwise)

    def _bernoulli_tail(self, n, power, coefficient):
        """The series of `coefficient(k)*n^(power - 2k)` from 1, within the first term left out."""
        count, inverse = min(self.x.order // 2 + 1, 16), n.reciprocal()
        square = inverse * inverse
        series = self.x.varying(real.around_zero(coefficient(count + 1)))
        for k in range(count, 0, -1):
            series = series * square + self.x.constant(coefficient(k))
        return series * (inverse if power == 1 else square * n.power(power))

    def _log_factorial(self, term):
        """By Stirling's series."""
        if self.var.data not in term.free:
            return self.x.constant(real.log(real.factorial(self.evaluator.number(term))))
        if not is_integer(term):
            raise Unsettled("a factorial may be undefined")
        n, half = self.of(term), fmpq(1, 2)
        main = (
            (n + self.x.constant(half)) * n.log()
            - n
            + self.x.constant(real.log(2 * real.pi()) * half)
        )
        return main + self._bernoulli_tail(
            n, 1, lambda k: fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1))
        )

    def _partial_sum(self, binder, low, high):
        """A geometric sum, or one of a power of the index, from a fixed start."""
        j = fresh(binder.data)
        body = opened(binder, j)
        if self.var.data in low.free or not is_integer(high):
            raise Unsettled("no model of this sum")
        first = real.integer(self.evaluator.number(low))
        if self.var.data not in high.free:
            last = real.integer(self.evaluator.number(high))
            if last - first > 200:
                raise Unsettled("no model of so long a sum")
            terms = [self.of(opened(binder, low + k)) for k in range(last - first + 1)]
            return _sum([self.x.constant(0), *terms])
        if self.of(make("add", high, -low, UNIT)).sign() != 1:
            raise Unsettled("a sum may be empty")
        if body.op == "pow" and body.args[1] is j and j.data not in body.args[0].free:
            ratio = body.args[0]
            return self.of((ratio**low - ratio ** (high + 1)) / (1 - ratio))
        s = _decay(body, j)
        if s is None or s <= 0 or first < 1:
            raise Unsettled("no model of this sum")
        return self._harmonic(real.rational(s), first, self.of(high))

    def _harmonic(self, s, first, n):
        """The sum of `j^-s` from `first` to `n`, by the Euler-Maclaurin formula."""

        def coefficient(k):
            rising = reduce(lambda x, i: x * (s + i), range(2 * k - 1), fmpq(1))
            return -fmpq.bernoulli(2 * k) * rising / factorial(2 * k)

        offset = -arb(first).digamma() if s == 1 else arb(s).zeta(arb(first))
        main = n.log() if s == 1 else n.power(1 - s) * self.x.constant(1 / (1 - s))
        parts = [main, self.x.constant(Interval(offset)), n.power(-s) * self.x.constant(fmpq(1, 2))]
        return _sum([*parts, self._bernoulli_tail(n, 1 - s, coefficient)])


def _absolute(x):
    sign = x.sign()
    return x.magnitude() if sign is None else -x if sign < 0 else x


def _decay(term, j):
    """`s`, for a term that is `j^-s`; or None."""
    if term is j:
        return -1
    if term.op == "div" and term.args[0] is UNIT:
        inner = _decay(term.args[1], j)
        return inner and -inner
    if term.op == "sqrt" and term.args[0] is j:
        return -normal(UNIT / 2).value
    if term.op == "pow" and term.args[0] is j and term.args[1].op == "num":
        return -term.args[1].data
    return None
