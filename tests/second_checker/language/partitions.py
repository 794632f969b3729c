"""`block(X, i, j)`, which is read as a product of `X` with selectors.

A partition is a tuple of sizes. Terms forget how their explicit rows were grouped, so `written`
keeps the partitions of the leaves as the text gave them.
"""

from itertools import groupby

from ..errors import require
from .shapes import SCALAR
from .terms import core, identity, make, members, zeros


def _unwritten(size):
    groups = [(part, len(list(run))) for part, run in groupby(size)]
    return tuple(b for part, n in groups for b in ([(part,)] * n if part else [((),) * n]))


def _common(partitions):
    proper = {partition for partition in partitions if len(partition) > 1}
    require(len(proper) <= 1, "a matrix has two partitions")
    return proper.pop() if proper else partitions[0]


def partition_of(term, written):
    op, args = term.op, term.args
    if term in written:
        return written[term]
    if op in ("T", "inv", "pinv"):
        return partition_of(args[0], written)[::-1]
    if op == "mul" and SCALAR not in (args[0].shape, args[1].shape):
        return partition_of(args[0], written)[0], partition_of(args[1], written)[1]
    if op == "blocks":
        heights = tuple(arg.shape[0] for arg in args[:: term.data])
        widths = tuple(arg.shape[1] for arg in args[: term.data])
        for side, outer in enumerate((heights, widths)):
            if len(outer) == 1:
                inner = [partition_of(arg, written)[side] for arg in args]
                require(len(_common(inner)) == 1, "a matrix has two partitions")
        return heights, widths
    if op == "recurrence":
        args = [side[term.data] for side in members(term)]
    same = [core(arg) for arg in args if arg.shape == term.shape]
    if not same or op == "kron":
        return tuple(map(_unwritten, term.shape))
    found = [partition_of(arg, written) for arg in same]
    return tuple(_common([partition[side] for partition in found]) for side in (0, 1))


def block(term, row, column, written):
    heights, widths = partition_of(term, written)
    require(1 <= row <= len(heights) and 1 <= column <= len(widths), "no such block")
    if len(heights) > 1:
        own = heights[row - 1]
        cells = [identity(own) if i == row else zeros((own, h)) for i, h in enumerate(heights, 1)]
        term = make("blocks", *cells, data=len(cells)) * term
    if len(widths) > 1:
        own = widths[column - 1]
        cells = [identity(own) if j == column else zeros((w, own)) for j, w in enumerate(widths, 1)]
        term = term * make("blocks", *cells, data=1)
    return term
