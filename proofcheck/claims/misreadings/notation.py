"""Notation that means one thing on paper and another here."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...kernel.language.shapes import extent, parts, shape_text
from ...kernel.language.terms import Term, subterms, variable
from .reading import Line, Reading, Site, inside, mentions

_SCIENTIFIC = re.compile(r"(?<![\w.])([0-9.]+)([eE])([-+][0-9]+)")


def lost_partitions(reading: Reading) -> Iterator[str]:
    """`block` counts blocks, not entries, and a product takes its rows from its first factor."""
    for line, site in reading.sites("call"):
        if site.node.data != "block":
            continue
        for matrix in _instances(reading, line, site):
            rows, columns = (len(parts(axis)) for axis in matrix.shape)
            if lost := [("rows", "columns")[side] for side in (0, 1) if _is_lost(matrix, side)]:
                yield (
                    f"in {line.quoted}, a product has lost the partition of its "
                    f"{' and '.join(lost)}, so `block` takes them all; an outer factor with no "
                    "blocks, such as I(2), gives the product none: write that factor in blocks"
                )
            elif rows == columns == 1 and not matrix.is_scalar:
                yield (
                    f"in {line.quoted}, the {shape_text(matrix.shape)} matrix has no partition, "
                    "so `block` gives all of it, and not an entry"
                )


def _instances(reading: Reading, line: Line, site: Site) -> Iterator[Term]:
    """The first argument of a call: in a `let`, at each use that the statement makes of it."""
    argument = site.node.args[0]
    indices = {name: variable(name, "integer") for name in site.local}
    if (term := reading.term(argument, indices)) is not None:
        yield term
    if not any(mentions(inside(line, site, argument), name) for name in line.parameters):
        return
    for _, use in reading.sites("call"):
        if use.node.data == line.name and not use.local:
            given = zip(line.parameters, map(reading.term, use.node.args), strict=False)
            values = {name: value for name, value in given if value is not None}
            if (term := reading.term(argument, indices | values)) is not None:
                yield term


def _is_lost(matrix: Term, side: int) -> bool:
    """Whether a side is one block, where a square factor stands between it and a partition."""
    axis = matrix.shape[side]
    if len(parts(axis)) > 1 or axis == 1:
        return False
    inner = (t.shape for t in subterms(matrix) if t.op == "mul" for t in t.args)
    cut = (shape[side] for shape in inner if len(parts(shape[side])) > 1)
    return any(extent(other) == extent(axis) for other in cut)


def split_exponents(reading: Reading) -> Iterator[str]:
    """Nobody writes an exponent of 1, so `x^1/2` is meant as a root."""
    for line, site in reading.sites("div"):
        power, divisor = site.node.args
        while power.op in ("mul", "div", "neg"):
            power = power.args[-1]
        if power.op != "pow":
            continue
        exponent = power.args[1]
        sign = "-" * (exponent.op == "neg")
        one = exponent.args[0] if sign else exponent
        is_bare = line.text[power.position + 1 : site.node.position].strip() == f"{sign}1"
        if one.op == "number" and is_bare and (divisor.op == "number" or not sign):
            yield (
                f"in {line.quoted}, the exponent is {sign}1, and `/` divides the power; "
                f"for a root, bracket the exponent, as in `^({sign}1/2)`"
            )


def primed_scalars(reading: Reading) -> Iterator[str]:
    for line, site in reading.sites("transpose"):
        sites = inside(line, site, site.node.args[0])
        sorts = {reading.sorts.get(name) for name in reading.resting_on(sites)}
        is_bound = any(mentions(sites, name) for name in site.local)
        if is_bound or not sorts.isdisjoint(("matrix", "vector", "map", "set")):
            continue
        term = reading.term(site.node.args[0])
        if term is not None and term.is_scalar and all(t.is_scalar for t in subterms(term)):
            yield (
                f"in {line.quoted}, `'` transposes a scalar, which changes nothing; "
                "it is no derivative, and no part of a name"
            )


def chained_differences(reading: Reading) -> Iterator[str]:
    for line, site in reading.sites("chain"):
        if [sign.text for sign in site.node.data] == ["!="] * (len(site.node.args) - 1) != ["!="]:
            yield (
                f"in {line.quoted}, a chain of `!=` compares only neighbours, "
                "so its ends may be equal"
            )


def swallowed_names(reading: Reading) -> Iterator[str]:
    """Where `e` is declared, `2e-1` may be meant as `2*e - 1`."""
    for line in reading.lines:
        for number in _SCIENTIFIC.finditer(line.text):
            factor, name, rest = number.groups()
            if name in line.declared and factor != "1" and abs(int(rest)) <= 2:
                yield (
                    f"in {line.quoted}, `{number[0]}` is the number {factor}*10^({int(rest)}); "
                    f"for the declared `{name}`, write `{factor}*{name}`"
                )
