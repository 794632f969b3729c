"""Numbers. Each is an exact `fmpq` or an `Interval`, and the two mix in arithmetic."""

from contextlib import contextmanager

from flint import arb, ctx, fmpq, fmpz

from ..errors import GaveUp, Rejected, require, spend

EXACT_BITS = 40_000


class Undefined(Rejected):
    """The term has no value, at any point of the intervals given."""


class Unsettled(GaveUp):
    """Intervals, laws or the tree do not tell."""


@contextmanager
def precision(digits):
    require(1 <= digits <= 5000, "`digits` is out of range")
    before, ctx.prec = ctx.prec, 4 * digits + 96
    try:
        yield
    finally:
        ctx.prec = before


class Interval:
    """`ends` has the rational ends, while only rationals have been added to it."""

    __slots__ = ("ends", "high", "low")

    def __init__(self, low, high=None):
        """From the least point of one ball to the greatest of another."""
        self.low, self.high = low.lower(), (low if high is None else high).upper()
        self.ends = None
        if not (self.low.is_finite() and self.high.is_finite()):
            raise Unsettled("an interval is unbounded")

    def __repr__(self):
        return f"[{self.low.str(20, radius=False)}, {self.high.str(20, radius=False)}]"

    def __add__(self, other):
        if self.ends and is_exact(other):
            return hull(*(end + other for end in self.ends))
        other = interval(other)
        return Interval(self.low + other.low, self.high + other.high)

    def __neg__(self):
        if self.ends:
            return hull(*(-end for end in self.ends))
        return Interval(-self.high, -self.low)

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __mul__(self, other):
        if is_exactly(other, 0):
            return fmpq(0)
        other = interval(other)
        if self.low >= 0 and other.low >= 0:
            return Interval(self.low * other.low, self.high * other.high)
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(end.lower() for end in ends), max(end.upper() for end in ends))

    __radd__, __rmul__ = __add__, __mul__


def rational(value):
    return fmpq(value.numerator, value.denominator)


def is_exact(x):
    return not isinstance(x, Interval)


def is_exactly(x, value):
    return is_exact(x) and x == value


def interval(x):
    return Interval(arb(x)) if is_exact(x) else x


def ball(x):
    return arb(x) if is_exact(x) else x.low.union(x.high)


def tamed(x):
    return interval(x) if is_exact(x) and x.height_bits() > EXACT_BITS else x


def exact_end(end):
    mantissa, exponent = end.man_exp()
    if abs(exponent) > 10 * EXACT_BITS:
        raise Unsettled("a number is too large to be exact")
    return mantissa * fmpq(2) ** int(exponent)


def rational_ends(x):
    return (x, x) if is_exact(x) else x.ends or (exact_end(x.low), exact_end(x.high))


def lower(x):
    return x if is_exact(x) else x.low


def upper(x):
    return x if is_exact(x) else x.high


def hull(*numbers):
    if all(map(is_exact, numbers)):
        low, high = fmpq(min(numbers)), fmpq(max(numbers))
        if low == high:
            return low
        result = Interval(arb(low), arb(high))
        result.ends = low, high
        return result
    parts = [interval(x) for x in numbers]
    return Interval(min(x.low for x in parts), max(x.high for x in parts))


def intersection(x, y):
    if is_exact(x) or is_exact(y):
        return x if is_exact(x) else y
    return Interval(max(x.low, y.low), min(x.high, y.high))


def around_zero(x):
    return hull(x, -x)


def width(x):
    return arb(0) if is_exact(x) else (x.high - x.low).upper()


def sign(x):
    """1, -1 or 0 where that is certain, and otherwise None."""
    return 1 if lower(x) > 0 else -1 if upper(x) < 0 else 0 if lower(x) == upper(x) else None


def has_sign(x, op):
    """Whether `x op 0`, for `>`, `>=` or `!=`."""
    if (lower(x) >= 0) if op == ">=" else sign(x) == 1 or (op == "!=" and sign(x) == -1):
        return True
    if (upper(x) <= 0) if op == ">" else sign(x) == (0 if op == "!=" else -1):
        return False
    raise Unsettled(f"the sign of {x} is not settled")


def _within_domain(x, op):
    if not has_sign(x, op):
        raise Undefined("an argument is outside its domain")


def integer(x):
    if is_exact(x) and x.q == 1:
        return int(x.p)
    if not is_exact(x) and x.low == x.high and x.low.is_integer():
        return integer(exact_end(x.low))
    if is_exact(x) or x.low.ceil() > x.high:
        raise Undefined("not an integer")
    raise Unsettled("may be an integer")


def reciprocal(x):
    _within_domain(x, "!=")
    return 1 / fmpq(x) if is_exact(x) else Interval(1 / x.high, 1 / x.low)


def _rising(function, x):
    spend(20 + ctx.prec // 20)
    x = interval(x)
    return Interval(function(x.low), function(x.high))


def exp(x):
    if is_exactly(x, 0):
        return fmpq(1)
    result = _rising(arb.exp, x)
    return Interval(max(result.low, arb(0)), result.high)


def log(x):
    _within_domain(x, ">")
    return fmpq(0) if is_exactly(x, 1) else _rising(arb.log, x)


def atan(x):
    return x if is_exactly(x, 0) else _rising(arb.atan, x)


def pi():
    return Interval(arb.pi())


def _wave(function, peak, x):
    """A sine or cosine, whose greatest values are at `peak` times pi."""
    x = interval(x)
    values = [Interval(function(x.low)), Interval(function(x.high))]
    turns = x * reciprocal(pi())
    for extreme in (1, -1):
        phase = (turns - peak - (extreme < 0)) * fmpq(1, 2)
        if not phase.low.ceil() > phase.high:
            values.append(extreme)
    return intersection(hull(*values), hull(-1, 1))


def sin(x):
    return x if is_exactly(x, 0) else _wave(arb.sin, fmpq(1, 2), x)


def cos(x):
    return fmpq(1) if is_exactly(x, 0) else _wave(arb.cos, 0, x)


def maximum(x, y):
    if is_exact(x) and is_exact(y):
        return max(x, y)
    if lower(x - y) >= 0 or upper(x - y) <= 0:
        return x if lower(x - y) >= 0 else y
    x, y = interval(x), interval(y)
    return Interval(max(x.low, y.low), max(x.high, y.high))


def minimum(x, y):
    return -maximum(-x, -y)


def absolute(x):
    return maximum(maximum(x, -x), fmpq(0))


def floor(x):
    if is_exact(x):
        return fmpq(x.floor())
    return hull(*(fmpq(exact_end(end).floor()) for end in (x.low, x.high)))


def factorial(x):
    n = integer(x)
    _within_domain(n, ">=")
    spend(min(n, 3000))
    return fmpq(fmpz.fac_ui(n)) if n <= 3000 else Interval(arb(n + 1).gamma())


def _integer_power(x, n):
    if n < 0:
        return _integer_power(reciprocal(x), -n)
    if n == 0:
        return fmpq(1)
    if is_exact(x) and x in (0, 1, -1):
        return x ** (2 - n % 2)
    if is_exact(x) and n * x.height_bits() <= EXACT_BITS:
        return x**n
    spend(n.bit_length())
    x = interval(x if n % 2 else absolute(x))
    return Interval(x.low**n, x.high**n)


def power(x, y):
    if is_exact(y) and y.q == 1:
        return _integer_power(x, int(y.p))
    if sign(x) == 1:
        if is_exactly(x, 1):
            return x
        if is_exact(x) and is_exact(y) and y.q <= x.height_bits():
            root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return _integer_power(root, int(y.p))
        return _rising(arb.sqrt, x) if is_exactly(y, fmpq(1, 2)) else exp(y * log(x))
    if lower(x) >= 0 and sign(y) == 1:
        return fmpq(0) if sign(x) == 0 else hull(0, power(Interval(x.high), y))
    if sign(x) == -1:
        return _integer_power(x, integer(y))
    if upper(x) <= 0 and sign(y) == -1 and (is_exact(y) or sign(x) == 0):
        raise Undefined("a negative power of zero")
    raise Unsettled("a power may be undefined")


def sqrt(x):
    _within_domain(x, ">=")
    return power(x, fmpq(1, 2))


def square(x):
    return _integer_power(x, 2)
