"""Reads `use NAME with A = EXPR, ...`, and works out the values that it leaves unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from ..kernel.errors import InputError
from ..kernel.language.binding import apply, bind, fresh
from ..kernel.language.names import Names
from ..kernel.language.shapes import (
    Axis,
    Shape,
    dimensions,
    factors,
    fits,
    is_square,
    resized,
    shape_text,
)
from ..kernel.language.statement import Statement
from ..kernel.language.terms import (
    Term,
    conjuncts,
    declared_shape,
    identity,
    is_function,
    is_integer,
    make,
    zeros,
)

_USE = re.compile(r"use ([^\W\d]\w*)(?:$| with | (?=for ))")
_FOR = re.compile(" for ")
BINDING = re.compile(r" ?([^\W\d]\w*) ?(?:\( ?([^\W\d]\w*) ?\) ?)?=")
_SEQUENCES = ("sequence", "process")
CALLED = (*_SEQUENCES, "function", "set")
_FORM = "write `use NAME` or `use NAME with A = EXPR, a(k) = EXPR`"


class Use(NamedTuple):
    values: dict[str, Term | Axis]
    ranges: list[tuple[Term, Term]]  # the variable and the guard of each `for`, outermost first
    late: Term | None = None  # or the variable of a lone `for large k`


def read_use(line: str, lemma: Statement, names: Names) -> Use:
    """The values may mention the variables of the `for`s that end the line."""
    words = (found.start() for found in _FOR.finditer(line, len("use ")))
    cuts = [*(at for at in words if _depth(line[:at]) == 0), len(line)]
    inner, ranges = Names(names), []
    for start, stop in reversed([*pairwise(cuts)]):
        inner.bound_names = {}  # or an equal quantifier elsewhere would lend its name
        general = conjuncts(inner.formula("0=0".rjust(start) + line[start:stop]))[-1]
        if general.op == "eventually" and len(cuts) == 2:
            late = inner.meanings[inner.bound_names[general.args[0]][0]] = fresh("integer")
            return Use(lemma_values(line[:start], lemma, inner), [], late)
        if general.op != "forall":
            raise InputError("a `use` may end in a range, such as `for 1 <= k <= n`", start + 1)
        function = general.args[0]
        index = fresh(function.args[0].data[1], function.args[0].shape)
        inner.meanings[inner.bound_names[function][0]] = index
        ranges.append((index, apply(function, index).args[0]))
    return Use(lemma_values(line[: cuts[0]], lemma, inner), ranges)


def _depth(text: str) -> int:
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def lemma_name(line: str) -> str:
    return _head(line)[1]


def lemma_values(line: str, lemma: Statement, names: Names) -> dict[str, Term | Axis]:
    """A value for every variable of the lemma. Errors have their position in the line."""
    values = _Values(lemma, names)
    for start, end in pieces(line, _head(line).end()) if " with " in line else ():
        binding = BINDING.match(line, start, end)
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


def pieces(line: str, start: int) -> Iterator[tuple[int, int]]:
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
        sort = self._variables[name].data[1]
        if index and sort not in CALLED:
            raise InputError(f"`{name}` is no sequence; write `{name} = EXPR`", position)
        if sort in CALLED and not index and not text.strip().isidentifier():
            kind = "random sequence" if sort == "process" else sort
            raise InputError(f"`{name}` is a {kind}; write `{name}(k) = EXPR`", position)
        self._read(name, index, text, position)

    def _read(self, name: str, index: str | None, text: str, position: int) -> None:
        declared, sizes = self._variables[name], dict(self._sizes)
        if declared.data[1] == "dim":
            axis = self._names.axis(text)
            if not fits((self._sizes.setdefault(name, axis), 1), (axis, 1)):
                raise InputError(f"the shapes already give `{name}` another size", position)
            return
        if declared.data[1] in CALLED:
            value = self._function(declared, index, text)
        else:
            value = self._term(text, declared)
        shape = declared_shape(value, declared.data[1])
        for own, actual in zip(declared.shape, shape, strict=True):
            if isinstance(own, str) and len(factors(own)) == 1:
                sizes.setdefault(own, actual)
        wanted = resized(declared.shape[0], sizes), resized(declared.shape[1], sizes)
        if not fits(shape, wanted):
            shapes = f"{shape_text(wanted)} here, and its value is {shape_text(shape)}"
            raise InputError(f"the lemma's `{name}` must be {shapes}", position)
        if declared.data[1] == "integer" and not is_integer(value):
            raise InputError(f"the lemma's `{name}` must be an integer", position)
        if value.is_random and self._lemma.is_random and not declared.is_random:
            raise InputError(f"the lemma's `{name}` is not random, but its value is", position)
        self._terms[name], self._sizes = value, sizes

    def _function(self, declared: Term, index: str | None, text: str) -> Term:
        name, sort = declared.data
        own = self._names.meanings.get(text.strip())
        if not index and sort not in _SEQUENCES and isinstance(own, Term) and is_function(own):
            return own
        source = (
            f"{index}->{text.lstrip()}".rjust(len(text)) if index else f"_{name} -> {text}(_{name})"
        )
        if sort in _SEQUENCES:
            return self._names.function(source, "integer")
        return self._names.function(source, "real", self._sized((declared.shape[1], 1)))

    def _sized(self, shape: Shape) -> Shape:
        """A size that nothing has given yet is the one of the same name."""
        for size in (name for axis in shape for name in sorted(dimensions(axis))):
            if size not in self._sizes:
                self._read(size, None, size, 0)
        return resized(shape[0], self._sizes), resized(shape[1], self._sizes)

    def _term(self, text: str, declared: Term) -> Term:
        """A bare I or 0 takes the shape of the variable."""
        if text.strip() not in ("I", "0"):
            return self._names.term(text)
        rows, columns = self._sized(declared.shape)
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
                    mend = f"{name}(k)" if x.data[1] in CALLED else name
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
            return
        shape = resized(x.shape[0], self._sizes), resized(x.shape[1], self._sizes)
        value = identity(shape[0]) if is_square(shape) else zeros(shape)
        if sort in _SEQUENCES:
            value = bind([fresh("integer")], value)
        elif sort in CALLED:
            value = bind([fresh("real", (shape[1], 1))], zeros((shape[0], 1)))
        self._terms[name] = value


def _tied_to_conclusion(lemma: Statement) -> frozenset[Term]:
    """The conclusion's variables, and those that hypotheses link to them."""
    tied = make("and", *lemma.conclusions).free
    while wider := [h.free for h in lemma.hypotheses if h.free & tied and h.free - tied]:
        tied = tied.union(*wider)
    return tied


def _sizes_in(formula: Term) -> set[str]:
    seen, waiting = {formula}, [formula]
    while waiting:
        new = set(waiting.pop().args) - seen
        seen |= new
        waiting += new
    return {size for term in seen for axis in term.shape for size in dimensions(axis)}
