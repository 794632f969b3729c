"""A feasibility problem over rational numbers, and the faces of its cone."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..work import spend, spend_on

Vector: TypeAlias = "Mapping[Any, Fraction]"
Block: TypeAlias = "Sequence[Sequence[Vector]]"
Sparse: TypeAlias = "dict[int, Fraction]"
Square: TypeAlias = "tuple[Fraction, list[Fraction]]"


class Solution(NamedTuple):
    """Block b's matrix is the sum of weight * v * v' over `squares[b]`; each weight is positive."""

    squares: list[list[Square]]
    free: list[Fraction]


def combined(terms: Iterable[tuple[Fraction, Sparse]]) -> Sparse:
    total: Sparse = {}
    for scale, vector in terms:
        spend_on(vector.values(), scale)
        for key, value in vector.items():
            total[key] = total[key] + scale * value if key in total else scale * value
    return {key: value for key, value in total.items() if value}


class Cone(NamedTuple):
    """One block, confined to the span of `basis`.

    `entries[i, j]`, for i <= j, is what the matrix's entry there contributes, its mirror included.
    """

    basis: list[Sparse]
    entries: dict[tuple[int, int], Sparse]

    def within(self, vectors: Sequence[Sparse]) -> Cone:
        def entry(u: Sparse, v: Sparse) -> Iterable[tuple[Fraction, Sparse]]:
            for i, a in u.items():
                for j, b in v.items():
                    scale = a * b * (1 if i == j else Fraction(1, 2)) * (1 if u is v else 2)
                    yield scale, self.entries[min(i, j), max(i, j)]

        if all(len(v) == 1 and 1 in v.values() for v in vectors):
            kept = [next(iter(vector)) for vector in vectors]
            spend(len(kept) ** 2)
            places = ((i, j) for j in range(len(kept)) for i in range(j + 1))
            entries = {
                (i, j): self.entries[min(kept[i], kept[j]), max(kept[i], kept[j])]
                for i, j in places
            }
            return Cone([self.basis[i] for i in kept], entries)
        basis = [combined((c, self.basis[i]) for i, c in vector.items()) for vector in vectors]
        entries = {
            (i, j): combined(entry(vectors[i], vectors[j]))
            for j in range(len(vectors))
            for i in range(j + 1)
        }
        return Cone(basis, entries)


class Problem(NamedTuple):
    """The unknowns are the cones' entries, in order, and then the free coefficients."""

    target: Sparse
    cones: list[Cone]
    free: list[Sparse]

    @staticmethod
    def of(target: Vector, blocks: Sequence[Block], free: Sequence[Vector]) -> Problem:
        rows: dict[Hashable, int] = {}

        def numbered(vector: Vector) -> Sparse:
            return {rows.setdefault(k, len(rows)): Fraction(c) for k, c in vector.items() if c}

        def cone(block: Block) -> Cone:
            size, one = len(block), Fraction(1)
            entries = {
                (i, j): combined((one, numbered(block[a][b])) for a, b in {(i, j), (j, i)})
                for j in range(size)
                for i in range(j + 1)
            }
            return Cone([{i: one} for i in range(size)], entries)

        return Problem(numbered(target), list(map(cone, blocks)), list(map(numbered, free)))

    def columns(self) -> list[Sparse]:
        return [entry for cone in self.cones for entry in cone.entries.values()] + self.free

    def pruned(self) -> Problem:
        """Drop each basis vector whose diagonal entry some equation forces to zero."""
        problem = self
        while True:
            signs: dict[int, set[int]] = {row: {1, -1} for row in self.target}
            for column in self.free:
                signs |= {row: {1, -1} for row in column}
            for cone in problem.cones:
                spend(2 * len(cone.entries))
                for (i, j), column in cone.entries.items():
                    for row, value in column.items():
                        found = {1, -1} if i != j else {1 if value > 0 else -1}
                        signs.setdefault(row, set()).update(found)
            kept = [
                [i for i in range(len(c.basis)) if all(len(signs[r]) == 2 for r in c.entries[i, i])]
                for c in problem.cones
            ]
            pairs = list(zip(problem.cones, kept, strict=True))
            if all(len(cone.basis) == len(indices) for cone, indices in pairs):
                return problem
            cones = [cone.within([{i: Fraction(1)} for i in indices]) for cone, indices in pairs]
            problem = problem._replace(cones=cones)
