"""From a floating-point solution to one that meets the equations exactly.

Unlike `sampling.rationals`, it gives all entries one denominator: the elimination that follows
would multiply distinct ones together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..work import spend, spend_on
from .problem import Problem, Solution, Sparse, Square, combined

_CONSTANT = -1
_DENOMINATORS = (1, 2, 12, 120, 10**3, 10**4, 10**6, 10**8, 10**11)


class Equations:
    """The problem's equations in echelon form. `independent` lists rows that imply the others."""

    def __init__(self, problem: Problem) -> None:
        rows: dict[int, Sparse] = {row: {_CONSTANT: -c} for row, c in problem.target.items()}
        uses: dict[int, int] = {}
        for unknown, column in enumerate(problem.columns()):
            uses[unknown] = len(column)
            for number, coefficient in column.items():
                rows.setdefault(number, {})[unknown] = coefficient
        self.is_consistent = True
        self.independent: list[int] = []
        self._pivots: dict[int, tuple[int, Sparse]] = {}
        for number in sorted(rows, key=lambda row: len(rows[row])):
            row = self._reduced(rows[number])
            unknowns = [unknown for unknown in row if unknown != _CONSTANT]
            if unknowns:
                # A large pivot keeps rounding errors small, and a rare one keeps rows sparse.
                least = max(abs(row[unknown]) for unknown in unknowns) / 4
                pivot = min(
                    (u for u in unknowns if abs(row[u]) >= least), key=lambda u: (uses[u], -u)
                )
                self._pivots[pivot] = len(self._pivots), combined([(1 / row[pivot], row)])
                self.independent.append(number)
            elif row:
                self.is_consistent = False
                return

    def _reduced(self, row: Sparse) -> Sparse:
        while found := [(self._pivots[u][0], u) for u in row if u in self._pivots]:
            unknown = min(found)[1]
            scale = -row[unknown]
            spend(len(row) // 8)
            spend_on(self._pivots[unknown][1].values(), scale)
            for other, coefficient in self._pivots[unknown][1].items():
                change = scale * coefficient
                if value := row[other] + change if other in row else change:
                    row[other] = value
                else:
                    del row[other]
        return row

    def nearby(self, values: Sequence[float], denominator: int) -> list[Fraction]:
        """Round the unknowns that the equations leave open, and solve for the others."""
        exact = [Fraction(round(value * denominator), denominator) for value in values]
        exact.append(Fraction(1))  # the place of _CONSTANT
        for pivot, (_, row) in reversed(self._pivots.items()):
            spend_on(row.values())
            others = (c * exact[u] for u, c in row.items() if u != pivot and exact[u])
            exact[pivot] = -sum(others, Fraction(0))
        return exact[:-1]


def rounded(
    problem: Problem, equations: Equations, values: Sequence[float], sizes: Sequence[int]
) -> Iterator[Solution]:
    """Exact solutions near the values, simplest first. `sizes` are the original blocks'."""
    for denominator in _DENOMINATORS:
        exact = iter(equations.nearby(values, denominator))
        blocks: list[list[Square]] = []
        for cone, size in zip(problem.cones, sizes, strict=True):
            matrix = [[Fraction(0)] * len(cone.basis) for _ in cone.basis]
            for i, j in cone.entries:
                matrix[i][j] = matrix[j][i] = next(exact)
            squares = _squares(matrix)
            if squares is None:
                break
            vectors = ((w, combined(zip(v, cone.basis, strict=True))) for w, v in squares)
            blocks.append([(w, [v.get(i, Fraction(0)) for i in range(size)]) for w, v in vectors])
        else:
            yield Solution(blocks, list(exact))


def _squares(matrix: list[list[Fraction]]) -> list[Square] | None:
    """The LDL' factors of a matrix, unless it is not positive semidefinite."""
    squares = []
    for k in range(len(matrix)):
        pivot, row = matrix[k][k], matrix[k]
        if any(matrix[i][i] < 0 for i in range(k, len(matrix))) or (not pivot and any(row)):
            return None
        if pivot:
            spend(len(row) ** 2 // 4)
            entries = [entry for entry in row if entry]
            for entry in entries:
                spend_on(entries, entry)
            vector = [entry / pivot for entry in row]
            squares.append((pivot, vector))
            matrix = [
                [x - v * y if y else x for x, y in zip(line, row, strict=True)] if v else line
                for line, v in zip(matrix, vector, strict=True)
            ]
    return squares
