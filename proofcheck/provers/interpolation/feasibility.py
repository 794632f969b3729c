"""Whether a family has a semidefinite member at every sample of the parameters, in floats."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ..identities.rational_functions import Ratio
from ..sdp.conic import minimised, semidefinite
from ..sdp.interior_point import Array
from .family import Family, unknowns_in
from .parameters import Samples

_SLACK, _INEXACT = 2e-8, 2e-6


class Feasibility:
    def __init__(self, family: Family, samples: Samples) -> None:
        self._samples, self.unknowns = samples, unknowns_in(family.entries())
        self._blocks = {
            index: np.array([[samples.affine(e, self.unknowns) for e in row] for row in matrix])
            for index, matrix in enumerate(family.matrices)
            if any(map(any, matrix))
        }
        self._order = [
            sample
            for sample in range(samples.count)
            if all(np.isfinite(block[..., sample]).all() for block in self._blocks.values())
        ]
        # Rows that others span, as a shift of all points gives, would cost the solver digits.
        rows = {i: self.independent_rows(i) for i in self._blocks} if self._order else {}
        self._spanning = [self._blocks[i][r][:, r] for i, r in rows.items() if r]

    def allows(self, cut: Ratio | None = None) -> bool:
        """With `cut`, among the members at which it vanishes."""
        rows = None if cut is None else self._samples.affine(cut, self.unknowns)
        for sample in self._order:
            blocks = [block[..., sample] for block in self._spanning]
            if rows is not None:
                row = rows[:, sample]
                pivot = int(np.abs(row[:-1]).argmax())
                if not (np.isfinite(row).all() and abs(row[pivot]) > 1e-12):
                    continue
                blocks = [b - b[..., pivot, None] * row / row[pivot] for b in blocks]
                blocks = [np.delete(block, pivot, axis=2) for block in blocks]
            if _margin(blocks) < -_SLACK:
                self._order.remove(sample)
                self._order.insert(0, sample)  # it is the likeliest to fail the next cut too
                return False
        return bool(self._order)

    def independent_rows(self, index: int) -> list[int]:
        """Rows of one matrix that span the others, whatever the unknowns are."""
        block = self._blocks[index][..., self._order[0]]
        flat, rows = block.reshape(len(block), -1), list[int]()
        for row in range(len(block)):
            if np.linalg.matrix_rank(flat[[*rows, row]], 1e-9 * np.abs(flat).max()) > len(rows):
                rows.append(row)
        return rows


def _margin(blocks: list[Array]) -> float:
    """The greatest least eigenvalue, up to 1. The last slice of each block is its constant."""
    scale = max([np.abs(block[..., -1]).max() for block in blocks] + [1.0])
    if not blocks or blocks[0].shape[2] == 1:
        lowest = (np.linalg.eigvalsh(block[..., 0])[0] for block in blocks)
        return float(min(lowest, default=0.0) / scale)
    count, parts, cones = blocks[0].shape[2], [], []
    for block in blocks:
        # Clarabel takes upper triangles by columns, with the off-diagonal entries times sqrt(2).
        i, j = np.tril_indices(len(block))
        entries = block[i, j] * np.where(i == j, 1, np.sqrt(2))[:, None]
        parts.append(np.column_stack([-entries[:, :-1], i == j, entries[:, -1] / scale]))
        cones.append(semidefinite(len(block)))
    table = np.vstack([*parts, [0] * (count - 1) + [1, 1]])
    matrix, bounds = sparse.csc_matrix(table[:, :-1]), table[:, -1].copy()
    answer = minimised(-np.eye(count)[-1], matrix, bounds, [*cones, semidefinite(1)], 1e-9, 60)
    if answer is None:
        return -1.0
    # An inexact answer errs towards feasible: a wrong cut only costs time.
    doubt = _INEXACT if str(answer.status) == "AlmostSolved" else 0.0
    return float(max(-answer.obj_val, -answer.obj_val_dual) + doubt)
