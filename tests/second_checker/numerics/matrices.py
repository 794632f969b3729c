"""Explicit matrices, as lists of rows of numbers."""

from flint import arb, fmpq, fmpq_mat

from ..errors import spend
from . import intervals as real
from .intervals import Interval, Undefined, Unsettled


def identity(n):
    return [[fmpq(int(i == j)) for j in range(n)] for i in range(n)]


def transpose(a):
    return [list(column) for column in zip(*a, strict=True)]


def entrywise(function, *matrices):
    spend(len(matrices[0]) * len(matrices[0][0]))
    return [list(map(function, *rows)) for rows in zip(*matrices, strict=True)]


def add(a, b):
    return entrywise(lambda x, y: x + y, a, b)


def subtract(a, b):
    return entrywise(lambda x, y: x - y, a, b)


def scaled(c, a):
    return entrywise(lambda x: c * x, a)


def multiply(a, b):
    """Also for entries that are models or expansions."""
    spend(4 * len(a) * len(b) * len(b[0]))
    columns = transpose(b)
    products = [[[x * y for x, y in zip(row, c, strict=True)] for c in columns] for row in a]
    return [[sum(parts[1:], parts[0]) for parts in row] for row in products]


def entries(a):
    return [x for row in a for x in row]


def is_exact(a):
    return all(map(real.is_exact, entries(a)))


def frobenius(a):
    return real.sqrt(sum(map(real.square, entries(a))))


def _eliminated(a, extra):
    """Gauss-Jordan on `[a, extra]`: the determinant, and `inv(a)*extra` unless that is 0."""
    n, rows, determinant = len(a), [x + y for x, y in zip(a, extra, strict=True)], fmpq(1)
    spend(4 * n**3)
    for k in range(n):
        signs = [real.sign(row[k]) for row in rows[k:]]
        place = next((k + i for i, sign in enumerate(signs) if sign), None)
        if place is None:
            if None in signs and k < n - 1:
                raise Unsettled("a matrix may be singular")
            return determinant * rows[k][k], None
        rows[k], rows[place] = rows[place], rows[k]
        determinant = determinant * rows[k][k] * (1 if place == k else -1)
        scale = real.reciprocal(rows[k][k])
        pivot = [scale * x for x in rows[k]]
        rows = [
            [real.tamed(x - row[k] * y) for x, y in zip(row, pivot, strict=True)] for row in rows
        ]
        rows[k] = pivot
    return determinant, [row[n:] for row in rows]


def determinant(a):
    return _eliminated(a, [[] for _ in a])[0]


def inverse(a):
    value, result = _eliminated(a, identity(len(a)))
    if result is None:
        raise (Undefined if real.sign(value) == 0 else Unsettled)("a singular matrix")
    return result


def power(a, n):
    if n < 0:
        return power(inverse(a), -n)
    result = identity(len(a))
    for bit in bin(n)[2:]:
        result = entrywise(real.tamed, multiply(result, result))
        result = multiply(result, a) if bit == "1" else result
    return result


def is_nonzero(a):
    signs = [real.sign(x) for x in entries(a)]
    if not any(signs) and None in signs:
        raise Unsettled("an equation between intervals")
    return any(signs)


def is_symmetric(a):
    return not is_nonzero(
        [[a[i][j] - a[j][i] if i != j else 0 for i in range(len(a))] for j in range(len(a))]
    )


def is_definite(a, op):
    """Whether a matrix, if symmetric, is `> 0` or `>= 0`: by the signs of its pivots."""
    while a:
        (pivot, *first), rest = a[0], [row[1:] for row in a[1:]]
        if any(real.sign(a[i][i]) == -1 for i in range(len(a))) or not real.has_sign(pivot, op):
            return False
        if not rest:
            break
        if real.sign(pivot) == 0:
            if is_nonzero([first]):
                return False
            a = rest
        elif real.sign(pivot) is None:
            raise Unsettled("a pivot may be zero")
        else:
            update = multiply([[x] for x in first], [first])
            a = subtract(rest, scaled(real.reciprocal(pivot), update))
    return True


def _exact(a):
    if not is_exact(a):
        raise Unsettled("this needs a rational matrix")
    spend(10 * len(a) ** 3)
    return fmpq_mat(a)


def eigenvalues(a):
    """Pairs of real and imaginary parts, with multiplicity."""
    if len(a) == 1:
        return [(a[0][0], fmpq(0))]
    found = []
    for factor, count in _exact(a).charpoly().factor()[1]:
        if factor.degree() == 1:
            roots = [(-fmpq(factor[0]) / factor[1], fmpq(0))]
        elif factor.degree() == 2:
            middle = -fmpq(factor[1]) / (2 * factor[2])
            radicand = middle**2 - fmpq(factor[0]) / factor[2]
            offsets = [sign * real.sqrt(abs(radicand)) for sign in (1, -1)]
            roots = [(middle + x, fmpq(0)) if radicand > 0 else (middle, x) for x in offsets]
        else:
            balls = [root for root, _ in factor.complex_roots()]
            roots = [
                (Interval(z.real), fmpq(0) if z.imag.is_zero() else Interval(z.imag)) for z in balls
            ]
        found += roots * count
    return found


def largest_eigenvalue(a):
    """Of a symmetric matrix. By Weyl's inequality, it is near that of a rational one."""
    n = range(len(a))
    near = [[a[min(i, j)][max(i, j)] for j in n] for i in n]
    near = entrywise(lambda x: x if real.is_exact(x) else real.exact_end(x.low), near)
    values = [value for value, _ in eigenvalues(near)]
    for value in values:
        values[0] = real.maximum(values[0], value)
    return values[0] + real.around_zero(frobenius(subtract(a, near)))


def norm(a):
    if 1 in (len(a), len(a[0])):
        return real.absolute(a[0][0]) if len(entries(a)) == 1 else frobenius(a)
    return real.sqrt(real.maximum(largest_eigenvalue(multiply(transpose(a), a)), fmpq(0)))


def pseudoinverse(a):
    reduced, rank = _exact(a).rref()
    if rank == 0:
        return transpose(a)
    right = transpose(reduced.tolist()[:rank])
    left = transpose(multiply(a, right))
    return multiply(multiply(right, inverse(multiply(left, multiply(a, right)))), left)


def square_root(a, guesses):
    """Of a semidefinite matrix."""
    n = range(len(a))
    if all(real.is_exactly(a[i][j], 0) for i in n for j in n if i != j):
        return entrywise(real.sqrt, a)
    found = []
    for guess in guesses:
        if len(guess) == len(guess[0]) == len(a) and is_exact(guess):
            if is_symmetric(guess) and is_definite(guess, ">="):
                found.append((real.sqrt(frobenius(subtract(a, multiply(guess, guess)))), guess))
    if not found:
        raise Unsettled("no guess at a square root")
    error, guess = min(found, key=lambda pair: arb(real.upper(pair[0])).upper())
    return entrywise(lambda x: x + real.around_zero(error), guess)
