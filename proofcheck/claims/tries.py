"""Reads `try L = 1, n = 1, f(y) = y^2/2`: values for some of a claim's variables."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..kernel.errors import InputError
from ..kernel.language.binding import apply, substitute
from ..kernel.language.names import Names
from ..kernel.language.shapes import Shape, fits, resized, shape_text
from ..kernel.language.statement import Statement
from ..kernel.language.terms import ONE, Term, declared_shape, identity, is_integer, variable, zeros
from .draws import Draw, read_draw
from .uses import BINDING, CALLED, pieces

_FORM = "write `try x = EXPR, f(y) = EXPR`"
_DRAWN = re.compile(r" ?([^\W\d]\w*) ?~")


class _Given(NamedTuple):
    argument: str | None  # the y of `f(y) = ...`
    text: str  # padded, so that the parser's positions are those of the line
    position: int
    is_drawn: bool = False


class PartialPoint:
    """A value may mention the values to its left, and numbers and matrices that have none."""

    def __init__(self, line: str, statement: Statement) -> None:
        self.sizes: dict[str, int] = {}
        self.values: dict[Term, Term] = {}
        self.draw: Draw | None = None
        self._statement, self._names = statement, Names(statement.names)
        self._noise: dict[Term, Term] = {}  # a draw that is no variable of the claim
        given = self._split(line)
        for x in given:
            if x.data[1] == "dim":
                self._read_size(x, given[x])
        for x, own in given.items():
            if x not in statement.variables:
                self._name_noise(x.data[0], own)
            elif x.data[1] != "dim":
                self._read(x, own, [y for y in given if y in self.unset()])

    def unset(self) -> dict[Term, Term]:
        """Each variable without a value, and the same variable at the given sizes."""
        return {
            x: self.sized(x)
            for x in self._statement.variables
            if x not in self.values and x.data[0] not in self.sizes
        }

    def sized(self, x: Term) -> Term:
        return variable(x.data[0], x.data[1], self._shape(x))

    def put_into(self, term: Term) -> Term:
        return substitute(term, self.unset() | self.values | self._noise, self.sizes)

    def _split(self, line: str) -> dict[Term, _Given]:
        variables = {x.data[0]: x for x in self._statement.variables}
        given: dict[Term, _Given] = {}
        for start, end in pieces(line, len("try")):
            if drawn := _DRAWN.match(line, start, end):
                x = variables.get(drawn[1], variable(drawn[1], "process"))
                if x in given or any(other.is_drawn for other in given.values()):
                    raise InputError(
                        "a `try` has one draw, and one value for a name", drawn.start(1)
                    )
                if not x.is_random:
                    raise InputError(f"`{drawn[1]}` is not random", drawn.start(1))
                given[x] = _Given(None, line[drawn.end() : end].rjust(end), drawn.start(1), True)
                continue
            binding = BINDING.match(line, start, end)
            if not binding:
                raise InputError(_FORM, start)
            name, index, position = binding[1], binding[2], binding.start(1)
            if name not in variables:
                known = ", ".join(variables) or "none"
                message = f"`{name}` is no variable of the claim, which has {known}"
                raise InputError(message, position)
            x = variables[name]
            if x in given:
                raise InputError(f"`{name}` is given twice", position)
            if bool(index) != (x.data[1] in CALLED):
                argument = "" if index else "(y)" if x.data[1] in ("function", "set") else "(k)"
                what = "its projection" if x.data[1] == "set" else "EXPR"
                raise InputError(f"write `{name}{argument} = ` and then {what}", position)
            given[x] = _Given(index, line[binding.end() : end].rjust(end), position)
        return given

    def _shape(self, x: Term) -> Shape:
        return resized(x.shape[0], self.sizes), resized(x.shape[1], self.sizes)

    def _read_size(self, x: Term, given: _Given) -> None:
        size = self._statement.names.axis(given.text)
        if not isinstance(size, int):
            raise InputError(f"the size `{x.data[0]}` must be a number", given.position)
        self.sizes[x.data[0]] = size

    def _drawn(self, given: _Given) -> Term:
        name = "draw"
        while any(x.data[0] == name for x in self._statement.variables):
            name += "_"
        choice = variable(name, "process")
        self.draw = read_draw(
            given.text, choice, lambda text: self.put_into(self._names.term(text))
        )
        return self.draw.sequence()

    def _name_noise(self, name: str, given: _Given) -> None:
        if name in self._names.meanings:
            raise InputError(f"`{name}` is taken; give the draw another name", given.position)
        sequence = self._drawn(given)
        noise = variable(f"~{name}", "process", declared_shape(sequence, "process"))
        self._names.declare(name, noise)
        self._noise[noise] = sequence

    def _read(self, x: Term, given: _Given, waiting: list[Term]) -> None:
        (name, sort), wanted = x.data, self._shape(x)
        value = self._term(x, given)
        for other in waiting:
            if other.data[1] != "dim" and other.data[0] in (y.data[0] for y in value.free):
                message = f"`{name}` is given in terms of `{other.data[0]}`, which must come first"
                raise InputError(message, given.position)
        if value.is_random and not x.is_random:
            raise InputError(f"`{name}` is not random, but this value is", given.position)
        if any(y.data[1] in CALLED for y in value.free - {self.draw and self.draw.choice}):
            message = f"`{name}` is given in terms of a sequence or function that has no value"
            raise InputError(message, given.position)
        shape = declared_shape(value, sort)
        if not fits(shape, wanted):
            unknown = "".join(f"; give `{n}` too" for n in set(wanted) if isinstance(n, str))
            shapes = f"{shape_text(wanted)}, and this value is {shape_text(shape)}"
            raise InputError(f"`{name}` is {shapes}{unknown}", given.position)
        if sort == "integer" and not is_integer(value):
            raise InputError(f"`{name}` must be an integer", given.position)
        self.values[x] = value

    def _term(self, x: Term, given: _Given) -> Term:
        (rows, columns), text = self._shape(x), given.text
        if given.is_drawn:
            return self._drawn(given) if x.data[1] == "process" else apply(self._drawn(given), ONE)
        if text.strip() in ("0", "I") and not given.argument:
            return identity(rows) if text.strip() == "I" else zeros((rows, columns))
        names = Names(self._names)
        if not given.argument:
            return self.put_into(names.term(text))
        # The body is read at the given sizes, so that `y^2` suits `n = 1`.
        for other, there in (self.unset() | self.values).items():
            if other.data[1] not in CALLED:
                names.meanings[other.data[0]] = there
        source = f"{given.argument}->{text.lstrip()}".rjust(len(text))
        if x.data[1] in ("sequence", "process"):
            return self.put_into(names.function(source, "integer"))
        return self.put_into(names.function(source, "real", (columns, 1)))
