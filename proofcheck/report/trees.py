"""A certificate's tree of outcomes, as a table of the claim's own random variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.language.binding import apply, fresh, substitute
from ..kernel.language.names import Let
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, all_parts, make, number
from ..kernel.numerics.matrices import Matrix
from ..printing import Printer, number_text
from .points import Point, matrix_text, relevant

_MOST_ROWS = 32


class Column(NamedTuple):
    name: str  # claim text, such as `z(1)`
    known_at: int | None  # the first such time; None if there is none
    values: list[Matrix]


class OutcomeTable(NamedTuple):
    probabilities: list[Fraction]
    columns: list[Column]
    row_of: list[int]  # for each of the kernel's outcomes; equal ones share a row
    beyond: list[str]  # how each sequence goes on outside the table, with claim text in backticks


def outcome_table(statement: Statement, point: Point) -> OutcomeTable | None:
    """None if the claim uses no tree. A tree with one outcome has one row."""
    tree = point.evaluator.tree
    if tree is None:
        return None
    times = range(min([1, *tree.times.values()]) - 1, max([0, *tree.times.values()]) + 1)

    def column(name: str, term: Term) -> Iterator[Column]:
        with suppress(KernelError):
            values = point.evaluator.in_each_outcome(term)
            yield Column(name, _first_known(point, term, times), values)

    columns, beyond = list[Column](), list[str]()
    for name in _random_names(statement, times):
        with suppress(KernelError):
            there = substitute(statement.names.term(name), point.values, point.sizes)
            columns += column(name, there)
    for x in (x for x in relevant(statement) if x.data[1] == "process"):
        beyond += _beyond(x.data[0], point.values[x], times)
    for own in (x for x in tree.columns if isinstance(x, Term)):
        columns += (c for c in column(own.data[0], own) if _tells_more(c, columns))
    if not columns and not beyond:
        return None
    keys = [str([c.values[i] for c in columns]) for i in range(len(tree.probabilities))]
    firsts = sorted({keys.index(key) for key in keys}, key=lambda i: _order(columns, i))
    row_of = [firsts.index(keys.index(key)) for key in keys]
    probabilities = [Fraction(0)] * len(firsts)
    for row, probability in zip(row_of, tree.probabilities, strict=True):
        probabilities[row] += probability
    columns = [c._replace(values=[c.values[i] for i in firsts]) for c in columns]
    return OutcomeTable(probabilities, columns, row_of, beyond)


def tree_lines(table: OutcomeTable, failing: int | None = None) -> list[str]:
    """`failing` is one of the kernel's outcomes, whose row is marked."""
    head = ["probability", *(column.name for column in table.columns)]
    known = [
        "known at",
        *("never" if c.known_at is None else str(c.known_at) for c in table.columns),
    ]
    rows = [
        [number_text(probability), *(matrix_text(c.values[i]) for c in table.columns)]
        for i, probability in enumerate(table.probabilities)
    ]
    widths = [max(map(len, cells)) for cells in zip(head, known, *rows, strict=True)]
    head_line, known_line, *lines = (
        "  ".join(map(str.rjust, row, widths)) for row in (head, known, *rows)
    )
    marked = None if failing is None or len(rows) == 1 else table.row_of[failing]
    lines = [
        line + "  <- fails here" * (i == marked)
        for i, line in enumerate(lines)
        if i < _MOST_ROWS or i == marked
    ]
    if len(lines) < len(rows):
        lines.append(f"and {len(rows) - len(lines)} more outcomes")
    return [head_line, *lines, known_line, *(text.replace("`", "") for text in table.beyond)]


def _random_names(statement: Statement, times: range) -> Iterator[str]:
    randoms = [x for x in relevant(statement) if x.is_random]
    yield from (x.data[0] for x in randoms if x.data[1] == "random")
    sequences = [x.data[0] for x in randoms if x.data[1] == "process"]
    for name, let in statement.names.meanings.items():
        if isinstance(let, Let) and let.step is not None:
            with suppress(KernelError):
                sequences += [name] * statement.names.term(f"{name}({times[-1]})").is_random
    yield from (f"{name}({time})" for name in sequences for time in times)


def _first_known(point: Point, term: Term, times: range) -> int | None:
    for time in times:
        with suppress(KernelError):
            if point.evaluator.holds(make("known", term, number(time))):
                return time
    # An inexact value is known once the columns that it is computed from are.
    with suppress(KernelError):
        point.evaluator.holds(make("known", term, number(times[-1])))
        return None
    return times[-1]


def _tells_more(column: Column, others: Sequence[Column]) -> bool:
    """Whether it parts outcomes that the others, by its time, do not."""
    known = [
        c
        for c in others
        if column.known_at is None or (c.known_at is not None and c.known_at <= column.known_at)
    ]
    keys = [str([c.values[i] for c in known]) for i in range(len(column.values))]
    return len(set(zip(keys, map(str, column.values), strict=True))) > len(set(keys))


def _order(columns: Sequence[Column], outcome: int) -> list[int]:
    """Outcomes with one past stand together."""
    by_time = sorted(columns, key=lambda c: (c.known_at is None, c.known_at))
    return [list(map(str, c.values)).index(str(c.values[outcome])) for c in by_time]


def _beyond(name: str, value: Term, times: range) -> Iterator[str]:
    k, last = fresh("integer"), times[-1]
    if value.op == "var":  # the tree's own draw
        law = f" with the law of `{name}({last})`" if last >= 1 else ""
        yield f"each later `{name}(k)` is an independent draw{law}"
        return
    body = apply(value, k)
    if any(part.op in ("recurrence", "coupled") for part in all_parts(body)):
        yield f"`{name}` goes on as the hypotheses say"
        return
    since = last + 1
    if body.op == "if" and body.args[0].op == ">=" and body.args[0].args[0] is k:
        if body.args[0].args[1].op == "num":
            since, body = int(body.args[0].args[1].data), body.args[1]
    reads = [part.args[1] for part in all_parts(body) if part.op == "apply"]
    if k not in body.free and not body.is_random:
        yield f"`{name}(k) = {Printer().text(body)}` for `k >= {since}`"
    elif k not in body.free and since <= last:
        yield f"`{name}(k) = {name}({last})` for `k >= {last}`"
    elif set(reads) == {k} and since <= last and not _reads_otherwise(body, k):
        yield f"each later `{name}(k)` is an independent draw with the law of `{name}({last})`"
    else:
        yield f"`{name}` is `{Printer().function_text(value)}`"


def _reads_otherwise(body: Term, k: Term) -> bool:
    """Whether it depends on more than the draw at time k."""
    parts = [part for part in all_parts(body) if part.op != "apply"]
    return any(k in part.args or (part.op == "var" and part.data[1] == "random") for part in parts)
