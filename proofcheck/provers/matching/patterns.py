"""Matches the terms of a lemma, whose variables stand for any term of their shape."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from ...kernel.language.binding import apply, bind, fresh, shifted, substitute
from ...kernel.language.shapes import Axis, Shape, dimensions, extent, factors, resized
from ...kernel.language.terms import FORMULAS, ONE, Term, is_integer, make, number

Values: TypeAlias = "dict[str, Term | Axis]"  # by the names of the lemma's variables
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_HIGHEST_POWER = 8  # that is read as a product


class Matcher:
    """`are_equal` compares a term with what a variable already stands for."""

    def __init__(self, are_equal: Callable[[Term, Term], bool]) -> None:
        self._are_equal = are_equal
        self._opened: set[Term] = set()  # what stands for bound variables; no value may have one

    def matches(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """Each way to extend the values so that the pattern is the term."""
        sized = _with_sizes(pattern.shape, term.shape, values)
        if sized is None:
            return
        if self._is_known(pattern, sized):
            if self._are_equal(self._instance(pattern, sized), term):
                yield sized
        elif pattern.op == "var":
            if self._opened.isdisjoint(term.free) and (value := _value_for(pattern, term)):
                yield sized | {pattern.data[0]: value}
        elif pattern.op == "apply" and pattern.args[1] in self._opened:
            function = bind([pattern.args[1]], term)
            if self._opened.isdisjoint(function.free):
                yield sized | {pattern.args[0].data[0]: function}
        elif pattern.op == "lambda":
            yield from self._under_binder(pattern, term, sized)
        else:
            for args in _readings(pattern, term):
                # Binders come first, since they say what a sequence is.
                pairs = sorted(zip(pattern.args, args, strict=True), key=lambda p: -p[0].binders)
                yield from self._all(pairs, sized)

    def _all(self, pairs: Sequence[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        for extended in self.matches(*pairs[0], values):
            yield from self._all(pairs[1:], extended)

    def _under_binder(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if [x.data[1] for x in pattern.args[:-1]] != [x.data[1] for x in term.args[:-1]]:
            return
        own, theirs = ([fresh(x.data[1], x.shape) for x in f.args[:-1]] for f in (pattern, term))
        sized: Values | None = values
        for x, y in zip(own, theirs, strict=True):
            sized = sized if sized is None else _with_sizes(x.shape, y.shape, sized)
        if sized is not None:
            self._opened.update(theirs)
            links = {x.data[0]: y for x, y in zip(own, theirs, strict=True) if x.shape != y.shape}
            places = [x if x.data[0] in links else y for x, y in zip(own, theirs, strict=True)]
            for found in self.matches(apply(pattern, *places), apply(term, *theirs), sized | links):
                yield {name: value for name, value in found.items() if name not in links}

    def _is_known(self, pattern: Term, values: Values) -> bool:
        """Whether the pattern has no variable left to give a value to."""
        if pattern.op in (*FORMULAS, "lambda") or (pattern.args and not pattern.free):
            return False  # these have no normal form, or a size inside that is still to be read
        return all(x.data[0] in values for x in pattern.free - self._opened)

    def _instance(self, pattern: Term, values: Values) -> Term:
        given = ((x, values.get(x.data[0])) for x in pattern.free - self._opened)
        sizes = {name: value for name, value in values.items() if not isinstance(value, Term)}
        return substitute(pattern, {x: v for x, v in given if isinstance(v, Term)}, sizes)


def _with_sizes(declared: Shape, actual: Shape, values: Values) -> Values | None:
    """The values with the sizes that make the shapes fit, if any do."""
    sizes = {name: value for name, value in values.items() if not isinstance(value, Term)}
    for own, axis in zip(declared, actual, strict=True):
        if isinstance(own, str) and len(factors(own)) == 1:
            sizes.setdefault(own, axis)
        # A partition or a product is checked once its parts have given their sizes.
        if dimensions(own) <= sizes.keys() and extent(resized(own, sizes)) != extent(axis):
            return None
    return values | sizes


def _value_for(variable: Term, term: Term) -> Term | Axis | None:
    sort = variable.data[1]
    if sort == "dim":
        return term.data[0] if term.op == "var" and term.data[1] == "dim" else None
    if sort in ("sequence", "process"):
        k = fresh("integer")
        return bind([k], make("apply", term, k))
    return term if sort != "integer" or is_integer(term) else None


def _readings(pattern: Term, term: Term) -> Iterator[Sequence[Term]]:
    """Arguments that give the term, under the pattern's operator."""
    op, args, count = pattern.op, term.args, len(pattern.args)
    if op == "add" and count == 2 and pattern.args[1] is ONE and is_integer(term):
        yield shifted(term, -1), ONE
    elif op == term.op == "add" and len(args) > count:
        yield make("add", *args[: 1 - count]), *args[1 - count :]
    elif op == term.op and (count, pattern.data) == (len(args), term.data):
        yield args
        if op == "mul" and args[1].is_scalar:
            yield args[::-1]
    elif op == "mul" and term.op in ("neg", "div"):
        yield -ONE if term.op == "neg" else ONE / args[1], args[0]
    elif op == "mul" and term.op == "pow" and args[1].data in range(2, _HIGHEST_POWER + 1):
        yield args[0] if args[1].data == 2 else args[0] ** number(args[1].data - 1), args[0]
    if _MIRRORED.get(op) == term.op:
        yield args[::-1]
