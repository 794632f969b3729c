"""A range that holds fewer points than the author had in mind."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ...kernel import limits
from ...kernel.errors import KernelError
from ...kernel.language.syntax import Node
from ...kernel.language.terms import ZERO, is_integer
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import bounds
from .reading import Line, Reading, Site, inside, mentions

# Without their subscripts: names that are taken for integers, and those that are as often reals.
_COUNTERS = (*"ijklmnℓJKMN", "idx", "index", "iter", "step", "epoch")
_TIMES = (*"dpqrstBDLST", "tau", "τ")
_CONSTANTS = "cABCDGKLM"
_COUNTING = ("sum", "prod", "sup", "inf")


class _Limit(NamedTuple):
    node: Node
    is_upper: bool
    is_strict: bool


def with_integers_named(lines: Sequence[str]) -> list[str]:
    """The lines that have a `for k >= 1`, with `for integer k where k >= 1` in its place."""
    spelt = []
    with suppress(KernelError), limits.metered():
        for line in Reading(lines).lines if any("for" in text for text in lines) else ():
            text = line.text
            ends = {s.node.position + len("for"): s.binds for s in line.sites if s.node.op == "for"}
            for end in sorted(ends, reverse=True):
                text = f"{text[:end]} integer {ends[end]} where{text[end:]}"
            spelt += [text] * bool(ends)
    return spelt


def integers_for_reals(reading: Reading) -> Iterator[str]:
    """A bare `for` ranges over integers, even in `for 0 <= x <= 1`."""
    for line, site in reading.sites("for"):
        name = str(site.binds)
        if name in line.declared or _counts(reading, line, site):
            continue
        stem = name.partition("_")[0].rstrip("0123456789")
        points = _constant_range(reading, line, site)
        if points and points.first > points.last:
            continue  # `empty_ranges` says more
        few = ""
        if points and points.last - points.first <= 1:
            few = ", and only " + " and ".join(map(str, sorted({points.first, points.last})))
            few += " is in this range" if points.first == points.last else " are in this range"
        if stem in _COUNTERS:
            is_doubtful = bool(points and (points.first, points.last) == (0, 1))
        else:
            is_doubtful = bool(few) or stem not in _TIMES or _has_real_limit(reading, site)
        if is_doubtful:
            yield f"{_as_read(line, name)}{few}; {_for_reals(name)}"


def empty_ranges(reading: Reading) -> Iterator[str]:
    for line, site, name in reading.binders():
        node = site.node
        if node.op == "call":
            if node.data in ("sum", "prod") and _is_reversed(reading, line, site):
                yield (
                    f"in {line.quoted}, the limits of `{name}` run downwards, so the `{node.data}` "
                    f"is empty, and is {int(node.data == 'prod')}; the lower limit goes first"
                )
        elif node.op in ("for", "forall") and (points := _constant_range(reading, line, site)):
            if points.holds_no_real:
                yield f"in {line.quoted}, the range of `{name}` is empty, so that says nothing"
            elif points.first > points.last and (node.op == "for" or node.data[1] == "integer"):
                yield (
                    f"{_as_read(line, name)}, and no integer is in this range, so that says "
                    f"nothing; {_for_reals(name)}"
                )


def large_integers(reading: Reading) -> Iterator[str]:
    """`as x -> oo` and `for large x` pass through the integers alone."""
    for line, site in reading.sites("eventually", "asymptotic"):
        name = str(site.binds)
        is_usual = name.partition("_")[0].rstrip("0123456789") in (*_COUNTERS, *_TIMES)
        if not (is_usual or reading.sorts.get(name) in ("integer", "dim")):
            if not _counts(reading, line, site):
                yield f"in {line.quoted}, `{name}` grows through the integers only"


def dependent_constants(reading: Reading) -> Iterator[str]:
    """In `a(k) <= C/k for some real C for k >= 1`, each k has a C of its own."""
    for line, site in reading.sites("for", "forall", "eventually"):
        inner = site.node.args[0]
        if inner.op == "exists" and inner.data[0][0] in _CONSTANTS and inner.data[1] == "real":
            yield (
                f"in {line.quoted}, `{inner.data[0]}` may depend on `{site.binds}`, since the last "
                "`for` is the outermost; for one constant, put `for some` last"
            )


def _as_read(line: Line, name: str) -> str:
    return f"{line.quoted} is read as `for integer {name}`"


def _for_reals(name: str) -> str:
    return f"for every real, write `for real {name} where ...`"


def _counts(reading: Reading, line: Line, site: Site) -> bool:
    """Whether the variable stands where only an integer can, so that the author meant one."""
    for inner in inside(line, site, site.scope[0]):
        node, whole = inner.node, inner.node.args
        if node.op == "pow":
            base = reading.term(node.args[0])
            is_signed = base and (not base.is_scalar or (base.op == "num" and base.data < 0))
            whole = node.args[1:] if is_signed else ()
        elif node.op == "entry":
            whole = node.args[1:]
        elif node.op != "call":
            continue
        elif node.data in _COUNTING:
            whole = node.args[2:]
        elif node.data != "factorial" and not _takes_integers(reading, node.data):
            continue
        if mentions(inside(line, inner, *whole), str(site.binds)):
            return True
    return False


def _takes_integers(reading: Reading, function: str) -> bool:
    """A sequence, a recurrence, or a `let` that rests on one or on a sum."""
    names = {function, *reading.behind.get(function, ())}
    lets = [line for line in reading.lines if line.name in names]
    calls = {site.node.data for line in lets for site in line.sites if site.node.op == "call"}
    is_recurrence = len(lets) > len({line.name for line in lets})
    is_sequence = any(reading.sorts.get(name) == "sequence" for name in names)
    return is_sequence or is_recurrence or not calls.isdisjoint((*_COUNTING, "factorial"))


def _limits(site: Site) -> Iterator[_Limit]:
    guard = site.node.args[1]
    for chain in guard.args if guard.op == "and" else (guard,):
        for index, sign in enumerate(chain.data if chain.op == "chain" else ()):
            left, right = chain.args[index : index + 2]
            for own, other, is_left in ((left, right, True), (right, left, False)):
                if (own.op, own.data) == ("name", site.binds) and sign.text[0] in "<>":
                    yield _Limit(other, (sign.text[0] == "<") == is_left, "=" not in sign.text)


def _has_real_limit(reading: Reading, site: Site) -> bool:
    """As in `for t > 0`, `for t >= 0.5` or `for 0 <= t <= h`, but not `for t >= 1/eta`."""
    for node, is_upper, is_strict in _limits(site):
        term = reading.term(node)
        if term is ZERO and is_strict:
            return True
        if term and term.op in (("num", "var", "pi") if is_upper else ("num",)):
            if not is_integer(term):
                return True
    return False


class _Range(NamedTuple):
    first: int  # of its integers
    last: int
    holds_no_real: bool


def _constant_range(reading: Reading, line: Line, site: Site) -> _Range | None:
    found = list(_limits(site))
    if len({limit.is_upper for limit in found}) < 2:
        return None
    # Each end as a number, then a nudge inwards if it is strict.
    ends: tuple[list[tuple[Fraction, int]], ...] = ([], [])
    for node, is_upper, is_strict in found:
        if (value := _constant(reading, line, site, node)) is not None:
            ends[is_upper].append((value, -is_strict if is_upper else is_strict))
    if not all(ends):
        return None
    low, high = max(ends[0]), min(ends[1])
    first = math.floor(low[0]) + 1 if low[1] else math.ceil(low[0])
    last = math.ceil(high[0]) - 1 if high[1] else math.floor(high[0])
    return _Range(first, last, low > high)


def _constant(reading: Reading, line: Line, site: Site, node: Node) -> Fraction | None:
    """The value of a closed expression, to enough digits for a warning."""
    sites = inside(line, site, node)
    if any(mentions(sites, name) for name in {*site.local, str(site.binds)}):
        return None
    term = reading.term(node)
    if term is None or term.free or term.binders or not term.is_scalar:
        return None
    try:
        value = Evaluator().number(term)
    except KernelError:
        return None
    if isinstance(value, Fraction):
        return value if abs(value) < 10**100 else None
    near = float(bounds(value)[0])
    return Fraction(near).limit_denominator(10**9) if abs(near) < 1e15 else None


def _is_reversed(reading: Reading, line: Line, site: Site) -> bool:
    """From 5 to 1, or from n to 1. An upper limit just under the lower is the usual empty sum."""
    if len(site.node.args) != 4:
        return False
    low, high = site.node.args[2:]
    if high.op != "number":
        return False
    if (start := _constant(reading, line, site, low)) is not None:
        return bool(start > high.data + 1 or (start > high.data > 0 and low.op == "number"))
    leading = low.args[0] if low.op == "add" else low
    return leading.op == "name" and bool(high.data <= 1)
