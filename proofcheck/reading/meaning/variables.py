"""The variables of one claim: their names, and the lines that declare them."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import chain, count

from ...kernel.language.names import CONSTANTS, is_word
from ..formulas.tree import Node
from .values import SCALAR, Axis, Shape, Side

_RESERVED = ("and", "or", "not", "for", "in", "as", "where", "large", "some", "x_", *CONSTANTS)


@dataclass
class Variable:
    name: str
    sort: str  # real, integer, dim, sequence, function, map or set
    shape: Shape = SCALAR  # of a function or map: its values, then its argument
    is_random: bool = False
    is_differentiable: bool = False
    is_convex: bool = False
    step: Node | None = None  # the time of all its terms, if its index counts something else


class Variables:
    def __init__(self) -> None:
        self.by_key: dict[Hashable, Variable] = {}
        self._taken: set[str] = set()
        self._axes: list[Axis] = []  # that the text names before they are known
        self._dims: dict[Axis, str] = {}

    def name(self, wish: str) -> str:
        stem = re.sub(r"\W", "", wish, flags=re.ASCII).lstrip("_0123456789") or "u"
        stem = "count" if stem.startswith("count_") else stem
        options = chain([stem], (f"{stem}_{n}" for n in count(1)))
        name = next(o for o in options if o not in (*self._taken, *_RESERVED) and not is_word(o))
        self._taken.add(name)
        return name

    def add(self, key: Hashable, wish: str, sort: str, shape: Shape = SCALAR) -> Variable:
        self.by_key[key] = Variable(self.name(wish), sort, shape)
        return self.by_key[key]

    def size(self, side: Side) -> str:
        """What stands for a size in a text, until `finished`."""
        if side is None:
            return "1"
        self._axes.append(side)
        return f"\0{len(self._axes) - 1}\0"

    def finished(self, text: str) -> str:
        return re.sub("\0(\\d+)\0", lambda match: self._size(self._axes[int(match[1])]), text)

    def _size(self, side: Side) -> str:
        if side is None:
            return "1"
        axis = side.root
        if axis.parts:
            return f"[{', '.join(map(self._size, axis.parts))}]"
        if axis.size is None and axis not in self._dims:
            self._dims[axis] = self.name(next((n for n in "ndmpq" if n not in self._taken), "n"))
        return self._dims.get(axis) or str(axis.size)

    def declarations(self) -> list[str]:
        """Call it after `finished`, which may name further sizes."""
        groups: dict[tuple[str, str], list[str]] = {}
        for variable in self.by_key.values():
            groups.setdefault(self._declared(variable), []).append(variable.name)
        dims = [*groups.pop(("dim", ""), []), *self._dims.values()]
        lines = [f"{word} {', '.join(names)}{rest}" for (word, rest), names in groups.items()]
        return [f"dim {', '.join(dims)}"] * bool(dims) + lines

    def _declared(self, variable: Variable) -> tuple[str, str]:
        rows, columns = map(self._size, variable.shape)
        if variable.sort == "function":
            classes = (
                ", convex" * variable.is_convex + ", differentiable" * variable.is_differentiable
            )
            return "function", f" : {columns}{classes}"
        if variable.sort == "set":
            return "set", f" : {rows}, convex"
        if variable.sort == "map":
            return "map", f" : {columns} -> {rows}"
        size = "" if variable.shape == SCALAR else f" : {rows}" + f" x {columns}" * (columns != "1")
        word = variable.sort
        if word == "real" and size:
            word = "vector" if columns == "1" else "matrix"
        return "random " * variable.is_random + word, size
