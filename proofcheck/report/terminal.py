"""Results as a person reads them in a terminal."""

from __future__ import annotations

import decimal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from rich.cells import cell_len

from ..results import Result

_LONGEST_INLINE_SOURCE = 24
_BOLD, _BOLD_RED, _GREEN, _YELLOW, _CYAN = "1", "1;31", "32", "33", "36"  # ANSI codes
_STYLES = {"proved": _GREEN, "refuted": _CYAN, "tested": _YELLOW, "open": _YELLOW}


def report_text(results: Sequence[Result], skipped: int = 0, is_counted: bool = True) -> str:
    """Tables, then notes and warnings, then a count. Colours are ANSI codes."""
    groups = groupby(results, lambda result: result.claim.group)
    tables = [_table(group, list(members)) for group, members in groups]
    count = [summary_text(results, skipped)] if is_counted else []
    return "\n\n".join([*tables, *_remarks(results), *count])


def remarks_text(results: Sequence[Result]) -> str:
    """What JSON leaves out and a reader still needs; a source may qualify a value."""
    sources = [
        printable(f"{result.name}: source: {result.claim.source}")
        for result in results
        if result.claim.source
    ]
    return "\n".join([*sources, *_remarks(results)])


def printable(text: str) -> str:
    """Text from a file must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def value_text(result: Result) -> str:
    """The digits that were achieved, and no others."""
    if result.lower is None or result.upper is None:
        return "" if result.estimate is None else f"~{result.estimate}"
    if result.lower == result.upper:
        return result.lower
    if not result.digits:
        return f"[{result.lower}, {result.upper}]"
    wide = decimal.Context(result.digits + 10, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    middle = wide.divide(wide.add(decimal.Decimal(result.lower), decimal.Decimal(result.upper)), 2)
    return f"{middle:.{result.digits}g}"


@contextmanager
def progress(total: int) -> Iterator[Callable[[Result], None]]:
    """Call what this gives with each result."""
    with progress_bar(total) as advance:
        yield lambda done: advance(f"{done.name}: {done.verdict}")


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[str], None]]:
    """A bar on standard error, if that is a terminal. Call what this gives with each caption."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    with Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda caption: bar.update(task, advance=1, description=caption)


def _table(group: str, results: list[Result]) -> str:
    footnotes: dict[str, int] = {}
    columns = {
        "verdict": [_verdict_text(result) for result in results],
        "source": [_source_cell(printable(result.claim.source), footnotes) for result in results],
        "digits": [_digits_text(result) for result in results],
        "value": [value_text(result) for result in results],
        "form": [printable(result.form or "") for result in results],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    rows = [[(title, _BOLD) for title in (printable(group), *columns)]]
    for result, verdict, *others in zip(results, *columns.values(), strict=True):
        style = _STYLES[result.verdict] if result.is_expected else _BOLD_RED
        rows.append([(result.name, ""), (verdict, style), *((text, "") for text in others)])
    # No name or number is ever cut short; the terminal wraps what does not fit.
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(_cell, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, *(f"  [{n}] {source}" for source, n in footnotes.items())])


def _cell(cell: tuple[str, str], width: int) -> str:
    text, style = cell
    return (f"\x1b[{style}m{text}\x1b[0m" if style else text) + " " * (width - cell_len(text))


def _verdict_text(result: Result) -> str:
    if result.is_expected:
        return result.verdict
    return f"{result.verdict} (expected {result.claim.expected})"


def _source_cell(source: str, footnotes: dict[str, int]) -> str:
    if len(source) <= _LONGEST_INLINE_SOURCE:
        return source
    return f"[{footnotes.setdefault(source, len(footnotes) + 1)}]"


def _digits_text(result: Result) -> str:
    if result.lower is not None and result.lower == result.upper:
        return "exact"
    return "" if result.digits is None else str(result.digits)


def _remarks(results: Sequence[Result]) -> list[str]:
    remarks = [
        "\n".join(
            [
                printable(f"{result.name} is {result.verdict} ({result.claim.place})"),
                *(f"  {printable(line)}" for note in result.notes for line in note.splitlines()),
            ]
        )
        for result in results
        if result.notes
    ]
    covers = next(filter(None, (result.covers for result in results)), None)
    remarks += [f"Claims about random variables cover {covers}."] if covers else []
    return [*remarks, warnings] if (warnings := warnings_text(results)) else remarks


def warnings_text(results: Sequence[Result]) -> str:
    lines = (f"warning: {result.name}: {text}" for result in results for text in result.warnings)
    return "\n".join(map(printable, lines))


def summary_text(results: Sequence[Result], skipped: int) -> str:
    counts = Counter(result.verdict for result in results)
    parts = [f"{counts[verdict]} {verdict}" for verdict in _STYLES if counts[verdict]]
    parts += [f"{skipped} skipped (marked `expect tested` or `expect open`)"] if skipped else []
    surprises = sum(not result.is_expected for result in results)
    return ", ".join(parts) + (f"; {surprises} not as expected" if surprises else "; as expected")


def trace_text(result: Result) -> str:
    if result.trace is None:
        why = "; its stored certificate holds, and --fresh searches anyway" if result.path else ""
        return f"{result.name}: no trace{why}\n"
    lines = [f"{result.name}: {result.verdict}", f"{'work':>11}  tried", *result.trace]
    return "".join(f"{line}\n" for line in lines)
