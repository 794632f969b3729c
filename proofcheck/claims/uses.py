"""Reads `use NAME with A = EXPR, ...`, and works out the values that it leaves unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from ..kernel.errors import InputError
from ..kernel.language.names import Names
from ..kernel.language.shapes import Axis, fits, is_square, leaves, resized, shape_text
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, identity, is_integer, make, zeros

_USE = re.compile(r"use ([^\W\d]\w*)(?:$| with )")
_BINDING = re.compile(r" ?([^\W\d]\w*) ?(?:\( ?([^\W\d]\w*) ?\) ?)?=")
_FORM = "write `use NAME` or `use NAME with A = EXPR, a(k) = EXPR`"


def lemma_name(line: str) -> str:
    return _head(line)[1]


def lemma_values(line: str, lemma: Statement, names: Names) -> dict[str, Term | Axis]:
    """A value for every variable of the lemma. Errors have their position in the line."""
    values = _Values(lemma, names)
    for start, end in _pieces(line, _head(line).end()) if " with " in line else ():
        binding = _BINDING.match(line, start, end)
        if not binding:
            raise InputError(_FORM, start)
        # Padding keeps the parser's positions those of the line.
        values.give(binding[1], binding[2], line[binding.end() : end].rjust(end), binding.start(1))
    return values.completed()


def _head(line: str) -> re.Match[str]:
    head = _USE.match(line)
    if not head:
        raise InputError(_FORM, 0)
    return head


def _pieces(line: str, start: int) -> Iterator[tuple[int, int]]:
    """The spans between the commas that no bracket encloses."""
    depth = 0
    for index, character in enumerate(line[start:], start):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            yield start, index
            start = index + 1
    yield start, len(line)


class _Values:
    def __init__(self, lemma: Statement, names: Names) -> None:
        self._lemma, self._names = lemma, names
        self._variables = {x.data[0]: x for x in lemma.variables}
        self._terms: dict[str, Term] = {}
        self._sizes: dict[str, Axis] = {}
        self._given: set[str] = set()

    def give(self, name: str, index: str | None, text: str, position: int) -> None:
        if name not in self._variables:
            known = ", ".join(self._variables) or "none"
            raise InputError(f"`{name}` is no variable of the lemma, which has {known}", position)
        if name in self._given:
            raise InputError(f"`{name}` is given twice", position)
        self._given.add(name)
        is_sequence = self._variables[name].data[1] == "sequence"
        if index and not is_sequence:
            raise InputError(f"`{name}` is no sequence; write `{name} = EXPR`", position)
        if is_sequence and not index and not text.strip().isidentifier():
            raise InputError(f"`{name}` is a sequence; write `{name}(k) = EXPR`", position)
        self._read(name, index, text, position)

    def _read(self, name: str, index: str | None, text: str, position: int) -> None:
        declared, sizes = self._variables[name], dict(self._sizes)
        if declared.data[1] == "dim":
            axis = self._names.axis(text)
            if not fits((self._sizes.setdefault(name, axis), 1), (axis, 1)):
                raise InputError(f"the shapes already give `{name}` another size", position)
            return
        if declared.data[1] != "sequence":
            value = self._term(text, declared)
        elif index:
            value = self._names.function(f"{index}->{text.lstrip()}".rjust(len(text)), "integer")
        else:
            value = self._names.function(f"_{name} -> {text}(_{name})", "integer")
        for own, actual in zip(declared.shape, value.shape, strict=True):
            if isinstance(own, str):
                sizes.setdefault(own, actual)
        wanted = resized(declared.shape[0], sizes), resized(declared.shape[1], sizes)
        if not fits(value.shape, wanted):
            shapes = f"{shape_text(wanted)} here, and its value is {shape_text(value.shape)}"
            raise InputError(f"the lemma's `{name}` must be {shapes}", position)
        if declared.data[1] == "integer" and not is_integer(value):
            raise InputError(f"the lemma's `{name}` must be an integer", position)
        self._terms[name], self._sizes = value, sizes

    def _term(self, text: str, declared: Term) -> Term:
        """A bare I or 0 takes the shape of the variable."""
        if text.strip() not in ("I", "0"):
            return self._names.term(text)
        for size in (s for axis in declared.shape for s in leaves(axis) if isinstance(s, str)):
            if size not in self._sizes:
                self._read(size, None, size, 0)
        rows, columns = (resized(axis, self._sizes) for axis in declared.shape)
        return identity(rows) if text.strip() == "I" else zeros((rows, columns))

    def completed(self) -> dict[str, Term | Axis]:
        lemma = self._lemma
        everything = make("and", *lemma.hypotheses, *lemma.conclusions)
        central, used = _tied_to_conclusion(lemma), everything.free
        # Shapes decide the sizes, and what the conclusion is about decides first.
        order = sorted(lemma.variables, key=lambda x: (x.data[1] == "dim", x not in central))
        needed_sizes = _sizes_in(make("and", *lemma.conclusions))
        for x in order:
            name = x.data[0]
            if name in self._terms or name in self._sizes:
                continue
            if x in central or name in needed_sizes:
                if name not in self._names.meanings:
                    mend = f"{name}(k)" if x.data[1] == "sequence" else name
                    raise InputError(f"the lemma's `{name}` needs a value: add `{mend} = ...`", 0)
                self._default(name)
            elif x in used or x.data[1] == "dim":
                with suppress(InputError):
                    self._default(name)
        for x in lemma.variables:
            if x.data[0] not in self._terms and x.data[0] not in self._sizes:
                self._fill(x)
        return {**self._sizes, **self._terms}

    def _default(self, name: str) -> None:
        try:
            self._read(name, None, name, 0)
        except InputError as error:
            raise InputError(f"{error}; give `{name}` a value after `with`", 0) from None

    def _fill(self, x: Term) -> None:
        """Any value will do. I and 1 meet whatever a declaration can ask."""
        name, sort = x.data
        if sort == "dim":
            self._sizes[name] = 1
        elif sort == "sequence":
            self._terms[name] = self._names.function("k -> 1", "integer")
        else:
            shape = resized(x.shape[0], self._sizes), resized(x.shape[1], self._sizes)
            self._terms[name] = identity(shape[0]) if is_square(shape) else zeros(shape)


def _tied_to_conclusion(lemma: Statement) -> frozenset[Term]:
    """The conclusion's variables, and those that hypotheses link to them."""
    tied = make("and", *lemma.conclusions).free
    while wider := [h.free for h in lemma.hypotheses if h.free & tied and h.free - tied]:
        tied = tied.union(*wider)
    return tied


def _sizes_in(formula: Term) -> set[str | int]:
    seen, waiting = {formula}, [formula]
    while waiting:
        new = set(waiting.pop().args) - seen
        seen |= new
        waiting += new
    return {size for term in seen for axis in term.shape for size in leaves(axis)}
