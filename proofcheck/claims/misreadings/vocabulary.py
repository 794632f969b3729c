"""Words that are read more narrowly than on paper: `diff`, `or`, angles and `kron`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.language.binding import substitute
from ...kernel.language.domains import necessary
from ...kernel.language.terms import COMPARISONS, Term, number, subterms, variable
from ...kernel.numerics.evaluate import Evaluator
from .reading import Line, Reading, Site, built_in, free_names, inside, mentions

_DEGREES = {str(angle) for angle in range(30, 361, 15)}


def _calls(reading: Reading, *words: str) -> Iterator[tuple[Line, Site]]:
    return ((n, s) for n, s in reading.sites("call") if built_in(s.node, n.declared) in words)


def constant_derivatives(reading: Reading) -> Iterator[str]:
    """Only a `let` makes one name a function of another."""
    for line, site in _calls(reading, "diff", "diff_at", "jacobian"):
        name, body = site.node.args[1].data, inside(line, site, site.node.args[0])
        used = reading.resting_on(body)
        if not (mentions(body, name) or name in used):
            yield (
                f"in {line.quoted}, what is differentiated does not contain `{name}`, "
                "so its derivative is 0"
            )
        elif not site.binds and name not in site.local:
            for other in sorted(used & _equated_to(reading, name)):
                yield (
                    f"in {line.quoted}, `{other}` stays fixed while `{name}` varies, although a "
                    f"hypothesis ties them; define it with `let {other} = ...`"
                )


def _equated_to(reading: Reading, name: str) -> set[str]:
    """The variables that a hypothesis sets to a formula in this one."""
    found = set()
    for line, site in reading.sites("chain"):
        if line.keyword == "assume" and [sign.text for sign in site.node.data] == ["="]:
            left, right = site.node.args
            if left.op == "name" and right.op != "name":
                if name in reading.resting_on(inside(line, site, right)):
                    found |= free_names(inside(line, site, left))
    return {other for other in found if other != name and reading.sorts.get(other) != "let"}


def angles_in_degrees(reading: Reading) -> Iterator[str]:
    for line, site in _calls(reading, "sin", "cos", "tan"):
        angle = reading.term(site.node.args[0]) if site.node.args[0].op == "number" else None
        if angle is not None and str(angle.data) in _DEGREES:
            yield (
                f"in {line.quoted}, {angle.data} is in radians; "
                f"for degrees, write `{angle.data}*pi/180`"
            )


def guards_by_or(reading: Reading) -> Iterator[str]:
    """`x = 0 or 1/x > 0` does not hold at 0, so as a hypothesis it leaves 0 out."""
    for line, site in reading.sites("or"):
        formula = None if site.local else reading.formula(site.node)
        for guard, other in permutations(formula.args if formula else (), 2):
            if guard.op not in COMPARISONS or guard.op == "!=":
                continue
            x, edge = guard.args
            if x.op != "var" or edge.op != "num":
                continue
            value = edge.data + {"<": -1, ">": 1}.get(guard.op, 0)
            if _is_undefined_at(other, x, number(value)):
                yield (
                    f"in {line.quoted}, every part of `or` must be defined, "
                    f"so it does not hold at {x.data[0]} = {value}"
                )


def _is_undefined_at(formula: Term, x: Term, value: Term) -> bool:
    conditions = (c for term in subterms(formula) for c in necessary(term) if c.free == {x})
    return any(Evaluator().fails(substitute(condition, {x: value})) for condition in conditions)


def blocks_of_products(reading: Reading) -> Iterator[str]:
    """The size n*2 is two blocks of size n, whichever factor the 2 comes from."""
    for line, site in reading.sites("call"):
        if site.node.data != "block":
            continue
        indices = {name: variable(name, "integer") for name in site.local}
        matrix = reading.term(site.node.args[0], indices)
        if matrix is not None and matrix.op == "kron":
            for outer, inner in zip(matrix.args[0].shape, matrix.args[1].shape, strict=True):
                if isinstance(outer, str) and isinstance(inner, int) and inner > 1:
                    yield (
                        f"in {line.quoted}, `block` cuts a side of the Kronecker product into "
                        f"{inner} blocks of size {outer}, and not {outer} of size {inner}"
                    )
