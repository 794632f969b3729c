"""Where the parameters are only units, as L is with the step 1/L: solves exactly with each at 1."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction

from ...kernel.polynomials import Powers
from ..identities.rational_functions import Ratio
from ..sdp import Block, solve
from .table import Gram, Row, Table


def scaled_multipliers(table: Table, target: Row, chosen: Sequence[int]) -> list[Ratio] | None:
    """Each is a rational number times powers of the parameters."""
    rows = [*(table.rows[index] for index in chosen), target]
    coefficients = [c for row in rows for c in row.values()]
    if any(c.bottom or len(c.top) > 1 for c in coefficients):
        return None
    grams, units = table.grams(rows), [Ratio.of(1)] * len(chosen)
    for atom in sorted({atom for c in coefficients for atom in c.atoms()}):
        exponents = _exponents(atom, rows, grams)
        if exponents is None:
            return None
        units = [u * Ratio.of(1, ((atom, 1),)) ** e for u, e in zip(units, exponents, strict=True)]
    *facts, goal = ({key: sum(c.top.values(), Fraction(0)) for key, c in r.items()} for r in rows)
    blocks: list[Block] = [[[fact]] for fact in facts]
    blocks += [[[{key: Fraction(1)} for key in line] for line in gram.products] for gram in grams]
    solution = solve(goal, blocks)
    if solution is None:
        return None
    numbers = (sum((w * v[0] ** 2 for w, v in found), Fraction(0)) for found in solution.squares)
    return [unit * Ratio.of(value) for unit, value in zip(units, numbers, strict=False)]


def _exponents(atom: int, rows: Sequence[Row], grams: Sequence[Gram]) -> list[int] | None:
    """Those of the multipliers, if each vector and value has a degree that balances every row."""
    degrees: dict[Powers, list[Hashable]] = {
        key: [("vector", size, i), ("vector", size, j)]
        for size, gram in enumerate(grams)
        for i, line in enumerate(gram.products)
        for j, key in enumerate(line)
    }
    columns: dict[Hashable, dict[Hashable, Fraction]] = {i: {} for i in range(len(rows) - 1)}
    target: dict[Hashable, Fraction] = {}
    for i, row in enumerate(rows):
        for key, c in row.items():
            target[i, key] = Fraction(-dict(next(iter(c.top))).get(atom, 0))
            for name in [*degrees.get(key, [key]), *([i] if i < len(rows) - 1 else [])]:
                column = columns.setdefault(name, {})
                column[i, key] = column.get((i, key), Fraction(0)) + 1
    solution = solve(target, [], list(columns.values()))
    exponents = solution.free[: len(rows) - 1] if solution else []
    is_whole = solution is not None and all(e.denominator == 1 for e in exponents)
    return [int(e) for e in exponents] if is_whole else None
