"""What sampling knows of each sort of variable. A sort of the language needs one class here.

A value is an array (points, rows, columns), whatever it stands for: a matrix, a table of a
sequence's terms, or the parameters of a family. Drawing, repair, evolution and shrinking treat all
of them alike.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..kernel.language.binding import bind, fresh
from ..kernel.language.terms import Term, make, number
from . import pools, rationals
from .arrays import Array, largest, transposed

_MOST_ENTRIES = 100  # that are simplified one at a time


class Real:
    """Numbers, vectors and matrices."""

    has_generic_values = True  # as `pools.generic` makes them
    is_matrix = True  # so that a hypothesis can be solved for it

    def stock(self, rows: int, columns: int, is_wide: bool) -> Array:
        """Simple values to draw from."""
        if rows == columns == 1:
            return pools.numbers(False, is_wide)
        return pools.matrices(rows, columns, isinstance(self, Symmetric), is_wide)

    def zero(self, rows: int, columns: int) -> Array:
        return np.zeros((rows, columns))

    def magnitude(self, values: Array) -> Array:
        """What the rounding error of each entry is relative to."""
        return largest(values)

    def literal(self, value: Array) -> Term:
        """The exact value that one point stands for."""
        return rationals.literal(value)

    def simpler(self, value: Array) -> Iterator[Array]:
        """Values that may be easier to read than this one, which is a batch of one."""
        yield from self._simpler_wholes(value)
        for (_, i, j), entry in np.ndenumerate(value):
            if value.size > _MOST_ENTRIES or not np.isfinite(entry):
                break
            whole = np.round(entry)
            options = {0, 1, -1, 2, 0.5, -entry, whole, whole - np.sign(entry), np.ceil(entry)}
            options |= {np.round(entry, 1), *(np.round(entry * part) for part in (0.5, 0.9, 0.99))}
            yield from self._with_entry(value, i, j, sorted(options - {entry}))

    def _simpler_wholes(self, value: Array) -> list[Array]:
        top = np.abs(value).max() or 1
        wholes = [0 * value, np.eye(*value.shape[1:])[None], np.sign(value), np.abs(value)]
        wholes += [value * factor for factor in (2, 4, 10, 1 / 2, 0.1, 1 / top)]
        wholes += [np.round(value * scale) / scale for scale in (1, 2, 3, 4, 10)]
        wholes += [np.round(value / top * scale) for scale in (1, 2, 3, 5, 10)]
        return wholes + [rationals.rounded(value, digits) for digits in (1, 2, 3, 4, 6, 8, 10)]

    def _with_entry(self, value: Array, i: int, j: int, options: list[float]) -> Iterator[Array]:
        for option in options:
            changed = value.copy()
            changed[0, i, j] = option
            yield changed

    def nearest(self, values: Array) -> Array:
        """Values of this sort, from any real entries."""
        return values


class Symmetric(Real):
    def nearest(self, values: Array) -> Array:
        return np.asarray((values + transposed(values)) / 2)

    def _with_entry(self, value: Array, i: int, j: int, options: list[float]) -> Iterator[Array]:
        for changed in super()._with_entry(value, i, j, options if i <= j else []):
            changed[0, j, i] = changed[0, i, j]
            yield changed


class Integer(Real):
    has_generic_values = False

    def stock(self, rows: int, columns: int, is_wide: bool) -> Array:
        return pools.numbers(True, is_wide)

    def nearest(self, values: Array) -> Array:
        return np.round(values)


class Table(Real):
    """A sequence. Each entry is a run of its values at 0, 1, 2 ..., constant beyond both ends."""

    has_generic_values = is_matrix = False

    def stock(self, rows: int, columns: int, is_wide: bool) -> Array:
        return pools.tables(rows, columns, is_wide)

    def zero(self, rows: int, columns: int) -> Array:
        return np.zeros((rows, columns * pools.SEQUENCE_LENGTH))

    def magnitude(self, values: Array) -> Array:
        return np.abs(values)

    def terms(self, tables: Array) -> Array:
        """With the index as a further axis, before the rows."""
        return np.moveaxis(tables.reshape(*tables.shape[:-1], -1, pools.SEQUENCE_LENGTH), -1, -3)

    def at(self, tables: Array, index: Array) -> Array:
        place = np.clip(np.nan_to_num(index), 0, pools.SEQUENCE_LENGTH - 1).astype(int)
        entry = self.terms(tables)[np.arange(len(tables)), place[..., 0, 0]]
        return np.where(index % 1 == 0, entry, np.nan)

    def literal(self, value: Array) -> Term:
        entries = [rationals.literal(entry) for entry in self.terms(value)]
        k, body = fresh("integer"), entries[-1]
        for index in reversed(range(len(entries) - 1)):
            if entries[index] is not entries[index + 1]:
                body = make("if", make("<=", k, number(index)), entries[index], body)
        return bind([k], body)

    def _simpler_wholes(self, value: Array) -> list[Array]:
        places, ends = np.arange(value.shape[-1]), range(pools.SEQUENCE_LENGTH)
        index = places % pools.SEQUENCE_LENGTH
        settled = [value[..., places - index + index.clip(0, end)] for end in ends]
        ended = [value * (index < end) for end in ends]
        later = value[..., places + (index == 0)]
        return [*super()._simpler_wholes(value), *settled, later, *ended]


TABLE = Table()
SORTS = {"real": Real(), "symmetric": Symmetric(), "integer": Integer(), "sequence": TABLE}
SORTS |= {"random": SORTS["real"], "process": TABLE}  # in one outcome


def sort_of(variable: Term) -> Real:
    return SORTS[variable.data[1]]
