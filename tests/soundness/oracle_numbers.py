"""The oracle's arithmetic: exact on Fractions, otherwise mpmath. A matrix is a list of rows.

A sum that cancels down to its rounding error is exactly zero, so `sqrt(2)^2 = 2` holds and
`sqrt(2)^2 > 2` does not.
"""

from fractions import Fraction
from functools import reduce
from math import comb

from mpmath import mp

ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(Exception):
    pass


class CannotTell(Exception):
    pass


class OutsideTree(CannotTell):
    """A draw past the depth of a tree. A quantifier is not sampled there."""


def inexact(x):
    return mp.mpf(x.numerator) / x.denominator if type(x) is Fraction else x


def snapped(x, scale):
    """`x` without a real or imaginary part that is only rounding error at this scale."""
    noise = mp.ldexp(scale, -3 * mp.prec // 4)
    re, im = (part if abs(part) > noise else 0 for part in (x.real, x.imag))
    return mp.mpc(re, im) if im else re or ZERO


def add(x, y):
    if type(x) is type(y) is Fraction:
        return x + y
    x, y = inexact(x), inexact(y)
    return snapped(x + y, abs(x))


def multiply(x, y):
    if type(x) is type(y) is Fraction:
        product = x * y
        return inexact(product) if _bits(product) > 20_000 else product
    product = inexact(x) * inexact(y)
    return snapped(product, abs(product)) if product.imag else product.real or ZERO


def _bits(x):
    return x.numerator.bit_length() + x.denominator.bit_length()


def reciprocal(x):
    if x == 0:
        raise Undefined
    return 1 / x


def real(x):
    if x.imag:
        raise CannotTell("a real function of a complex number")
    return x.real


def less(x, y):
    return real(add(x, -y)) < 0


def floor(x):
    if type(x) is Fraction:
        return Fraction(x // 1)
    if abs(real(x)) > 2 ** (mp.prec // 2):
        raise CannotTell("the floor of a huge number")
    nearest = Fraction(int(mp.nint(x)))
    return nearest - less(x, nearest)


def whole(x):
    if add(x, -floor(x)) != 0:
        raise Undefined
    return int(floor(x))


def exp(x):
    if not -(10**60) < real(x) <= 10**30:  # quadrature goes far out on a decaying tail
        raise CannotTell("a huge exponential")
    return mp.exp(inexact(x)) if x else ONE


def log(x):
    if real(x) <= 0:
        raise Undefined
    return mp.log(inexact(x)) if add(x, -ONE) else ZERO


def power(x, y):
    if add(y, -floor(y)) != 0:
        return ZERO if x == 0 and y > 0 else exp(multiply(y, log(x)))
    base, n = x if y >= 0 else reciprocal(x), abs(whole(y))
    if n > 10**30:
        raise CannotTell("a huge power")
    if type(base) is Fraction and (base in (0, 1, -1) or _bits(base) * n < 20_000):
        return base**n
    return multiply(inexact(base) ** n, ONE)


def factorial(x):
    if whole(x) < 0:
        raise Undefined
    value = mp.factorial(whole(x))
    return Fraction(int(value)) if x < 30 else value


def sine(x):
    if abs(real(x)) > 2 ** (mp.prec // 8):
        raise CannotTell("the sine of a huge number")
    return snapped(mp.sin(inexact(x)), abs(inexact(x)))


def cosine(x):
    return sine(add(x, mp.pi / 2)) if x else ONE


def binomial(n, k):
    n, k = whole(n), whole(k)
    if n < 0:
        raise Undefined
    if min(k, n - k) > 1000:
        raise CannotTell("a huge binomial")
    return Fraction(comb(n, k)) if k >= 0 else ZERO


def unit(size):
    return [[Fraction(i == j) for j in range(size)] for i in range(size)]


def transposed(a):
    return [list(column) for column in zip(*a, strict=True)]


def scaled(c, a):
    return [[multiply(c, x) for x in row] for row in a]


def plus(a, b):
    return [[add(x, y) for x, y in zip(*rows, strict=True)] for rows in zip(a, b, strict=True)]


def minus(a, b):
    return plus(a, [[-x for x in row] for row in b])


def is_scalar(a):
    return len(a) == len(a[0]) == 1


def is_zero(a):
    return all(x == 0 for row in a for x in row)


def times(a, b):
    if is_scalar(a) or is_scalar(b):
        return scaled(a[0][0], b) if is_scalar(a) else scaled(b[0][0], a)
    columns = transposed(b)
    return [[reduce(add, map(multiply, row, column)) for column in columns] for row in a]


def _cleared(row, pivot_row, column):
    factor = -multiply(row[column], 1 / pivot_row[column])
    return [add(x, multiply(factor, y)) for x, y in zip(row, pivot_row, strict=True)]


def eliminated(a):
    """The determinant, and the inverse or None."""
    size, determinant = len(a), ONE
    rows = [row + extra for row, extra in zip(a, unit(size), strict=True)]
    for j in range(size):
        i = next((i for i in range(j, size) if rows[i][j] != 0), None)
        if i is None:
            return ZERO, None
        rows[i], rows[j] = rows[j], rows[i]
        determinant = multiply(determinant, rows[j][j] if i == j else -rows[j][j])
        rows = [row if k == j else _cleared(row, rows[j], j) for k, row in enumerate(rows)]
    return determinant, [scaled(1 / row[j], [row[size:]])[0] for j, row in enumerate(rows)]


def inverse(a):
    result = eliminated(a)[1]
    if result is None:
        raise Undefined
    return result


def matrix_power(a, y):
    if is_scalar(a):
        return [[power(a[0][0], y)]]
    if abs(whole(y)) > 300:
        raise CannotTell("a huge power")
    return reduce(times, [a if y >= 0 else inverse(a)] * abs(whole(y)), unit(len(a)))


def is_positive(a, strict):
    if not is_zero(minus(a, transposed(a))):
        return False
    while a:
        first, *rest = a
        if real(first[0]) < 0 or (first[0] == 0 and (strict or not is_zero([first]))):
            return False
        a = [(_cleared(row, first, 0) if first[0] else row)[1:] for row in rest]
    return True


def _mpmath_matrix(a):
    return mp.matrix([[inexact(x) for x in row] for row in a])


def square_root(a):
    if not is_positive(a, strict=False):
        raise Undefined
    if is_scalar(a):
        return [[mp.sqrt(inexact(a[0][0])) or ZERO]]
    values, vectors = mp.eigsy(_mpmath_matrix(a))
    roots = [mp.sqrt(inexact(snapped(value, max(values)))) for value in values]
    return [
        [snapped(x, max(roots)) for x in row]
        for row in (vectors * mp.diag(roots) * vectors.T).tolist()
    ]


def norm(a):
    if is_scalar(a):
        return abs(a[0][0])
    gram = times(a, transposed(a)) if len(a) == 1 else times(transposed(a), a)
    return mp.sqrt(max(mp.eigsy(_mpmath_matrix(gram), eigvals_only=True))) or ZERO


def dot(a, b):
    return reduce(
        add, (multiply(*p) for rows in zip(a, b, strict=True) for p in zip(*rows, strict=True))
    )


def pseudoinverse(a):
    """Greville's recursion, which adds one column at a time."""
    columns, rows = [transposed([column]) for column in transposed(a)], []
    for count, column in enumerate(columns):
        weights = [dot(transposed([row]), column) for row in rows]
        rest = reduce(minus, map(scaled, weights, columns[:count]), column)
        if not is_zero(rest):
            last = scaled(1 / dot(rest, rest), transposed(rest))
        else:
            mixed = (scaled(weight, [row]) for weight, row in zip(weights, rows, strict=True))
            size = reduce(add, map(multiply, weights, weights), ONE)
            last = scaled(1 / size, reduce(plus, mixed, transposed(rest)))
        pairs = zip(weights, rows, strict=True)
        rows = [*(minus([row], scaled(weight, last))[0] for weight, row in pairs), *last]
    return rows


def extreme_eigenvalue(choose, a):
    if not is_zero(minus(a, transposed(a))):
        raise Undefined
    values = mp.eigsy(_mpmath_matrix(a), eigvals_only=True)
    return snapped(choose(values), max(map(abs, values)))


def eigenvalues(a):
    if is_scalar(a):
        return a[0]
    # An eigenvalue of multiplicity m keeps only one m-th of the digits.
    with mp.workprec(mp.prec * len(a)):
        matrix = _mpmath_matrix(a)
        try:
            values = mp.eig(matrix, right=False)
        except RuntimeError:
            raise CannotTell("eigenvalues do not converge") from None
    return [snapped(+value, mp.mnorm(matrix, 1)) for value in values]
