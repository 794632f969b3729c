"""The value of a term and the truth of a formula, in exact or interval arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from .. import limits
from ..errors import KernelError, Rejected, TooLarge, Undecided
from ..language.binding import integer_range
from ..language.shapes import Axis, leaves
from ..language.spectra import as_matrix_function
from ..language.terms import INFINITY, Term, conjuncts, rows_of
from .intervals import Number, bounds, is_zero, negative, sign
from .matrices import LinearAlgebra, Matrix, transposed, unit_matrix

DEFAULT_DIGITS = 50


class Undefined(KernelError):
    """`term` is certainly undefined, although its arguments are defined."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"a use of `{term.op}` is undefined")
        self.term = term


class Evaluator:
    """Every value is a matrix; a scalar is 1 x 1. What cannot be told raises `Undecided`.

    `known` gives the values of variables and of any other terms. `roots` holds guesses at the
    square roots of matrices.
    """

    def __init__(
        self,
        digits: int = DEFAULT_DIGITS,
        known: Mapping[Term, Matrix] | None = None,
        roots: Sequence[Matrix] = (),
    ) -> None:
        if not 1 <= digits <= limits.DIGITS:
            raise TooLarge(f"the precision must be from 1 to {limits.DIGITS} digits")
        self.numbers = LinearAlgebra(digits)
        self.roots = roots
        self._values = dict(known or {})
        self._bound: frozenset[Term] = frozenset()
        self._outer: Evaluator | None = None
        self._steps = [0]  # shared with inner evaluators

    def at(self, values: Mapping[Term, Matrix]) -> Evaluator:
        """An evaluator with these variables set, which leaves all other terms to this one."""
        inner = Evaluator.__new__(Evaluator)
        inner.__dict__.update(self.__dict__)
        inner._values, inner._bound, inner._outer = dict(values), frozenset(values), self
        return inner

    def call(self, function: Term, *values: Matrix) -> Matrix:
        return self.at(dict(zip(function.args[:-1], values, strict=True))).matrix(function.args[-1])

    def number(self, term: Term) -> Number:
        return self.matrix(term)[0][0]

    def matrix(self, term: Term) -> Matrix:
        if self._outer is not None and self._bound.isdisjoint(term.free):
            return self._outer.matrix(term)
        if term not in self._values:
            self._spend(1)
            try:
                self._values[term] = self._computed(term)
            except ArithmeticError:
                raise TooLarge("a number is too large to represent") from None
        return self._values[term]

    def fails(self, formula: Term) -> bool:
        """Whether some part of the formula is certainly false or undefined."""
        for part in conjuncts(formula):
            try:
                if not self.holds(part):
                    return True
            except Undefined:
                return True
            except Undecided:
                continue
        return False

    def holds(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        self._spend(1)
        if op == "and":
            # Every part is evaluated, since one that is undefined makes the whole undefined.
            return all([self.holds(arg) for arg in args])  # noqa: C419
        if op == "defined":
            return bool(self.matrix(args[0]))
        if op == "invertible":
            return self.numbers.determinant_and_inverse(self.matrix(args[0]))[1] is not None
        if op in ("forall", "eigall"):
            return self._holds_on_range(formula)
        left, right = map(self.matrix, args[::-1] if op in ("<", "<=") else args)
        difference = self.numbers.minus(left, right)
        if op in ("=", "!="):
            entries = [entry for row in difference for entry in row]
            differs = any(bounds(x)[0] > 0 or bounds(x)[1] < 0 for x in entries)
            return (differs or any(map(sign, entries))) == (op == "!=")
        if not args[0].is_scalar:
            return self.numbers.is_positive(difference, strict=op in ("<", ">"))
        low, high = bounds(difference[0][0])
        if op in ("<", ">"):
            return high > 0 and sign(difference[0][0]) > 0
        return low >= 0 or sign(difference[0][0]) >= 0

    def _holds_on_range(self, formula: Term) -> bool:
        try:
            low, high = integer_range(formula)
            indices = self._indices(formula, low, high or INFINITY)
        except (Rejected, Undefined):
            raise Undecided("only a finite range of integers can be evaluated") from None
        bound, implication = formula.args[0].args
        return all([self.at({bound: k}).holds(implication.args[1]) for k in indices])  # noqa: C419

    def _spend(self, steps: int) -> None:
        limits.spend(3 * steps)
        self._steps[0] += steps
        if self._steps[0] > limits.EVALUATION_STEPS:
            raise TooLarge(f"evaluation takes more than {limits.EVALUATION_STEPS} steps")

    def _integer(self, user: Term, term: Term) -> int:
        value = self.number(term)
        if isinstance(value, Fraction) and value.denominator == 1:
            return int(value)
        if sign(self.numbers.subtract(value, self.numbers.floor(value))) > 0:
            raise Undefined(user)
        raise Undecided("an integer is not known exactly")

    def _ends(self, user: Term, low: Term, high: Term) -> tuple[int, int]:
        try:
            return self._integer(user, low), self._integer(user, high)
        except Undefined:
            # Some read such a range as empty and some as undefined, so it refutes nothing.
            if bounds(self.number(high - low))[0] < 0:
                raise Undecided("a range that may be empty has a fractional limit") from None
            raise

    def _indices(self, user: Term, low: Term, high: Term) -> Iterator[Matrix]:
        if high is INFINITY:
            raise Undecided("an infinite range cannot be evaluated term by term")
        first, last = self._ends(user, low, high)
        self._spend(max(0, last - first))
        return ([[Fraction(k)]] for k in range(first, last + 1))

    def _inverse(self, user: Term, matrix: Matrix) -> Matrix:
        inverse = self.numbers.determinant_and_inverse(matrix)[1]
        if inverse is None:
            raise Undefined(user)
        return inverse

    def _computed(self, term: Term) -> Matrix:
        op, args, numbers = term.op, term.args, self.numbers
        if op == "num":
            return [[term.data]]
        if op == "I":
            return unit_matrix(_size(term.shape[0]))
        if op == "zeros":
            return _zero_matrix(term)
        if op == "if":
            return self.matrix(args[1] if self.holds(args[0]) else args[2])
        if op in ("eigsum", "eigprod"):
            self.matrix(args[1])  # it must be defined even if the body ignores the eigenvalue
            return self.matrix(as_matrix_function(term))
        if op in ("sum", "prod", "sup", "inf", "recurrence"):
            return self._iterated(term)
        if op in ("var", "apply", "limit", "integral", "root", "re", "im"):
            raise Undecided(f"`{term.data[0] if op == 'var' else op}` cannot be evaluated")
        values = [self.matrix(arg) for arg in args]
        limits.spend(sum(len(value) * len(value[0]) for value in values))
        if op == "add":
            return reduce(numbers.plus, values)
        if op == "neg":
            return [[negative(entry) for entry in row] for row in values[0]]
        if op == "mul" and not (args[0].is_scalar or args[1].is_scalar):
            self._spend(len(values[0]) * len(values[1]) * len(values[1][0]) // 4)
            return numbers.times(*values)
        if op == "mul":
            scalar, other = values if args[0].is_scalar else values[::-1]
            return numbers.scaled(scalar[0][0], other)
        if op == "div":
            if is_zero(values[1][0][0]):
                raise Undefined(term)
            return numbers.scaled(numbers.divide(Fraction(1), values[1][0][0]), values[0])
        if op == "transpose":
            return transposed(values[0])
        if op == "blocks":
            lines = (
                line for band in rows_of(values, term.data) for line in zip(*band, strict=True)
            )
            return [[entry for piece in line for entry in piece] for line in lines]
        if op == "inv":
            return self._inverse(term, values[0])
        if op == "sqrt" and not term.is_scalar:
            if not numbers.is_positive(values[0]):
                raise Undefined(term)
            return numbers.square_root(values[0], self.roots)
        if op == "pow" and not term.is_scalar:
            exponent = self._integer(term, args[1])
            base = values[0] if exponent >= 0 else self._inverse(term, values[0])
            return numbers.matrix_power(base, abs(exponent))
        return [[self._scalar(term, values)]]

    def _scalar(self, term: Term, values: list[Matrix]) -> Number:
        op, numbers = term.op, self.numbers
        if op == "pi":
            return numbers.pi()
        if op == "trace":
            return numbers.total(row[i] for i, row in enumerate(values[0]))
        if op == "det":
            return numbers.determinant_and_inverse(values[0])[0]
        if op == "norm":
            return numbers.spectral_norm(values[0])
        x, y = values[0][0][0], values[-1][0][0]
        if op in ("min", "max"):
            return numbers.minimum(x, y) if op == "min" else numbers.maximum(x, y)
        highest = bounds(x)[1]
        if (op == "log" and highest <= 0) or (op in ("sqrt", "factorial") and highest < 0):
            raise Undefined(term)
        if op == "factorial":
            return numbers.factorial(self._integer(term, term.args[0]))
        if op == "pow":
            if is_zero(x) and bounds(y)[1] < 0:
                raise Undefined(term)
            if highest < 0:
                y = Fraction(self._integer(term, term.args[1]))
            return numbers.power(x, y)
        unary = {"exp": numbers.exp, "log": numbers.log, "sqrt": numbers.sqrt}
        return {**unary, "abs": numbers.absolute, "floor": numbers.floor}[op](x)

    def _geometric(self, term: Term) -> Matrix | None:
        """A long geometric sum, by doubling its length."""
        ratio, numbers = geometric_ratio(term), self.numbers
        if ratio is None or term.args[2] is INFINITY:
            return None
        first, last = self._ends(term, *term.args[1:])
        if not 0 <= first <= last - 8:
            return None
        q = self.number(ratio)
        if isinstance(q, Fraction) and (limits.bits(q) - 1) * last > limits.EXACT_BITS:
            q = numbers.interval(q)
        total: Number = Fraction(0)
        power: Number = Fraction(1)
        for bit in bin(last - first + 1)[2:]:
            total = numbers.multiply(total, numbers.add(Fraction(1), power))
            power = numbers.multiply(power, power)
            if bit == "1":
                total, power = numbers.add(total, power), numbers.multiply(power, q)
        return [[numbers.multiply(numbers.integer_power(q, first), total)]]

    def _iterated(self, term: Term) -> Matrix:
        op, function, numbers = term.op, term.args[0], self.numbers
        if op == "recurrence":
            if self._integer(term, term.args[3]) < self._integer(term, term.args[1]):
                raise Undefined(term)
            value = self.matrix(term.args[2])
            for index, _ in pairwise(self._indices(term, term.args[1], term.args[3])):
                value = self.call(function, index, value)
            return value
        if op == "sum" and (total := self._geometric(term)):
            return total
        values = (self.call(function, index) for index in self._indices(term, *term.args[1:]))
        if op == "sum":
            return reduce(numbers.plus, values, _zero_matrix(term))
        if op == "prod":
            return reduce(numbers.times, values, unit_matrix(1))
        scalars = [value[0][0] for value in values]
        if not scalars:
            raise Undefined(term)
        return [[reduce(numbers.maximum if op == "sup" else numbers.minimum, scalars)]]


def geometric_ratio(total: Term) -> Term | None:
    """The scalar q of `sum(q^k, k, low, high)`."""
    k, body = total.args[0].args
    is_geometric = body.op == "pow" and body.is_scalar and body.args[1] is k
    return body.args[0] if is_geometric and k not in body.args[0].free else None


def _size(axis: Axis) -> int:
    if any(leaf != 1 for leaf in leaves(axis)):
        raise Undecided("a matrix of any dimension cannot be evaluated")
    limits.spend(len(leaves(axis)) ** 2)
    return len(leaves(axis))


def _zero_matrix(like: Term) -> Matrix:
    return [[Fraction(0)] * _size(like.shape[1]) for _ in range(_size(like.shape[0]))]
