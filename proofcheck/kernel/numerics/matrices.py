"""Linear algebra on matrices of numbers, with the invariant of `intervals.py`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from .. import limits
from ..errors import Undecided
from .intervals import Arithmetic, Number, bounds, is_zero, negative, sign

Matrix: TypeAlias = "list[list[Number]]"


def unit_matrix(size: int) -> Matrix:
    limits.spend(2 * size**2)
    return [[Fraction(i == j) for j in range(size)] for i in range(size)]


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _is_exact(matrix: Matrix) -> bool:
    return all(isinstance(entry, Fraction) for row in matrix for entry in row)


class LinearAlgebra(Arithmetic):
    def total(self, numbers: Iterable[Number]) -> Number:
        zero: Number = Fraction(0)
        return reduce(self.add, numbers, zero)

    def plus(self, left: Matrix, right: Matrix) -> Matrix:
        return [list(map(self.add, *rows)) for rows in zip(left, right, strict=True)]

    def minus(self, left: Matrix, right: Matrix) -> Matrix:
        return [list(map(self.subtract, *rows)) for rows in zip(left, right, strict=True)]

    def scaled(self, scalar: Number, matrix: Matrix) -> Matrix:
        return [[self.multiply(scalar, entry) for entry in row] for row in matrix]

    def times(self, left: Matrix, right: Matrix) -> Matrix:
        columns = transposed(right)
        return [[self.total(map(self.multiply, row, col)) for col in columns] for row in left]

    def matrix_power(self, matrix: Matrix, exponent: int) -> Matrix:
        result = unit_matrix(len(matrix))
        for bit in bin(exponent)[2:]:
            result = self.times(result, result)
            result = self.times(result, matrix) if bit == "1" else result
        return result

    def _reduced(self, row: list[Number], factor: Number, pivot_row: list[Number]) -> list[Number]:
        pairs = zip(row, pivot_row, strict=True)
        return [self.subtract(x, self.multiply(factor, y)) for x, y in pairs]

    def determinant_and_inverse(self, matrix: Matrix) -> tuple[Number, Matrix | None]:
        """Gauss-Jordan elimination. A singular matrix has the inverse None."""
        size = len(matrix)
        rows = [row + unit for row, unit in zip(matrix, unit_matrix(size), strict=True)]
        determinant: Number = Fraction(1)
        for k in range(size):
            if all(is_zero(row[k]) for row in rows[k:]):
                return Fraction(0), None
            _, best = max((bounds(self.absolute(rows[i][k]))[0], i) for i in range(k, size))
            rows[k], rows[best] = rows[best], rows[k]
            pivot = rows[k][k]
            determinant = self.multiply(determinant, pivot if best == k else negative(pivot))
            top = [self.divide(entry, pivot) for entry in rows[k]]
            rows = [top if i == k else self._reduced(r, r[k], top) for i, r in enumerate(rows)]
        return determinant, [row[size:] for row in rows]

    def is_positive(self, matrix: Matrix, strict: bool = False) -> bool:
        """Whether a matrix is symmetric and positive semidefinite, or definite if `strict`."""
        mirror = transposed(matrix)
        if not self._has_positive_form(self.plus(matrix, mirror), strict):
            return False
        skew = self.minus(matrix, mirror)
        return not any(sign(entry) for i, row in enumerate(skew) for entry in row[:i])

    def _has_positive_form(self, symmetric: Matrix, strict: bool) -> bool:
        while symmetric:
            (pivot, *top), *rest = symmetric
            if sign(pivot) < 0 or (sign(pivot) == 0 and (strict or any(map(sign, top)))):
                return False
            factors = [self.divide(row[0], pivot) if sign(pivot) else pivot for row in rest]
            symmetric = [self._reduced(r[1:], f, top) for r, f in zip(rest, factors, strict=True)]
        return True

    def frobenius_norm(self, matrix: Matrix) -> Number:
        return self.sqrt(self.total(self.integer_power(x, 2) for row in matrix for x in row))

    def spectral_norm(self, matrix: Matrix) -> Number:
        """Bisects for the least c with A'*A <= c*I, as far as the intervals can tell."""
        upper = self.frobenius_norm(matrix)
        if 1 in (len(matrix), len(matrix[0])) or is_zero(upper):
            return upper
        if not -1000 < self.interval(upper).high.adjusted() < 1000:
            return self.hull(Fraction(0), upper)
        gram = self.times(transposed(matrix), matrix)

        def slack(level: Fraction) -> Matrix:
            return self.minus(self.scaled(level, unit_matrix(len(gram))), gram)

        low, high = Fraction(0), Fraction(self.interval(upper).high) ** 2
        for _ in range(2 * self.digits):
            middle = (low + high) / 2
            try:
                is_above = self._has_positive_form(slack(middle), strict=True)
            except Undecided:
                break
            low, high = (low, middle) if is_above else (middle, high)
        simple = high.limit_denominator(10**6)
        if _is_exact(gram) and self._has_positive_form(slack(simple), strict=False):
            if not self._has_positive_form(slack(simple), strict=True):
                return self.sqrt(simple)
        return self.sqrt(self.hull(low, high))

    def least_eigenvalue(self, symmetric: Matrix) -> Number:
        """Below a bound c on the eigenvalues, the least is the norm of c*I - A away."""
        bound = self.total(self.absolute(entry) for row in symmetric for entry in row)
        shifted = self.minus(self.scaled(bound, unit_matrix(len(symmetric))), symmetric)
        return self.subtract(bound, self.spectral_norm(shifted))

    def _left_inverse(self, matrix: Matrix) -> Matrix | None:
        mirror = transposed(matrix)
        inverse = self.determinant_and_inverse(self.times(mirror, matrix))[1]
        return inverse and self.times(inverse, mirror)

    def pseudoinverse(self, matrix: Matrix) -> Matrix:
        """From A = B*C, where the columns of B are a basis among those of A."""
        basis: Matrix = []
        for column in transposed(matrix):
            if len(basis) < len(matrix) and self._left_inverse(transposed([*basis, column])):
                basis.append(column)
        first = self._left_inverse(transposed(basis)) if basis else None
        second = first and self._left_inverse(transposed(self.times(first, matrix)))
        return self.times(transposed(second), first) if first and second else transposed(matrix)

    def square_root(self, matrix: Matrix, guesses: Sequence[Matrix]) -> Matrix:
        """The root of a positive semidefinite matrix A, from the nearest of some guesses R.

        For R >= 0, norm(sqrt(A) - R)^2 <= norm(A - R^2).
        """
        errors = [
            (self.sqrt(self.frobenius_norm(self.minus(matrix, self.times(guess, guess)))), guess)
            for guess in guesses
            if len(guess) == len(guess[0]) == len(matrix) and self.is_positive(guess)
        ]
        if not errors:
            raise Undecided("the square root of a matrix needs a guess among the `roots`")
        error, root = min(errors, key=lambda pair: bounds(pair[0])[1])
        if is_zero(error):
            return root
        return [[self.add(x, self.hull(negative(error), error)) for x in row] for row in root]
