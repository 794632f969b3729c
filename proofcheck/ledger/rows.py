"""Reads a ledger, and refuses one whose rows do not hang together."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import tomli

from ..claims.spellings import as_known
from ..errors import BadInput, suggestion
from .escapes import refuse_garbled_latex

FILE_NAME = "ledger.toml"
FILE_BYTES = 2_000_000


@dataclass(frozen=True)
class Row:
    says: str = ""
    definition: bool = False
    claims: tuple[str, ...] = ()  # the whole of it, as printed
    repairs: tuple[str, ...] = ()  # claims that correct it
    tests: tuple[str, ...] = ()
    cited: str = ""
    unchecked: str = ""
    needs: tuple[str, ...] = ()
    needs_repaired: tuple[str, ...] = ()
    note: str = ""
    erratum: str = ""  # what is wrong with it as printed, in a line
    lines: tuple[str, ...] = ()  # claims that check only some lines of it, or of its proof


@dataclass(frozen=True)
class Ledger:
    path: Path
    title: str
    rows: dict[str, Row]
    headlines: tuple[str, ...] = ()  # labels of rows, and names of claims
    name: str = ""  # of the bundled paper, or else of the folder

    def in_order_of_need(self) -> list[str]:
        needs = {label: (*row.needs, *row.needs_repaired) for label, row in self.rows.items()}
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = " needs ".join(reversed(error.args[1]))
            raise BadInput(f"{self.path}: rows need each other in a circle: {circle}") from None


_DEFAULTS = {field.name: field.default for field in fields(Row)}
_KINDS = {str: "text in quotes", bool: "true or false", tuple: "a list of names in quotes"}


def read_ledger(path: Path, claim_names: Iterable[str], name: str = "") -> Ledger:
    if path.stat().st_size > FILE_BYTES:
        raise BadInput(f"{path}: a ledger is at most {FILE_BYTES} bytes")
    try:
        text = path.read_text("utf-8-sig")
        refuse_garbled_latex(text, path)
        tables = tomli.loads(text)
    except UnicodeDecodeError:
        raise BadInput(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: {error}{_culprit(text, str(error))}") from None
    title = tables.pop("title", path.resolve().parent.name)
    # A row may have this label too, and is then a table.
    headlines = [] if isinstance(tables.get("headlines"), dict) else tables.pop("headlines", [])
    if not isinstance(title, str) or not tables:
        raise BadInput(f'{path}: a ledger has a `title` in quotes, and rows such as ["Lemma 1"]')
    known = Counter(claim_names)
    rows = {k: _respelt(_row(f"{path}: {k}", table), known, tables) for k, table in tables.items()}
    ledger = Ledger(
        path,
        title,
        rows,
        _headlines(path, headlines, {*rows, *known}),
        name or path.resolve().parent.name,
    )
    for label, row in ledger.rows.items():
        _require_targets(f"{path}: {label}", row, ledger, known)
    ledger.in_order_of_need()
    return ledger


def _culprit(text: str, message: str) -> str:
    """Names the character that TOML stopped at, since a no-break space cannot be seen."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if found.isascii():
        return f"; it stops at `{found}`" if found.strip() else ""
    return f"; it stops at U+{ord(found):04X} {unicodedata.name(found, '')}"


def _row(place: str, table: Any) -> Row:
    if not isinstance(table, dict):
        raise BadInput(f'{place}: this stands under no row; start one with ["Lemma 1"]')
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in _DEFAULTS:
            mend = "; put a label with a dot in quotes" if isinstance(value, dict) else ""
            raise BadInput(f"{place}: a row has no `{key}`{mend or suggestion(key, _DEFAULTS)}")
        is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
        values[key] = tuple(value) if is_names else value
        if not isinstance(values[key], kind := type(_DEFAULTS[key])):
            raise BadInput(f"{place}: `{key}` takes {_KINDS[kind]}")
    row = Row(**values)
    if not (row.definition or row.claims or row.lines or row.tests or row.cited or row.unchecked):
        keys = "`claims`, `lines`, `tests`, `cited`, `unchecked` or `definition`"
        raise BadInput(f"{place}: give {keys}")
    if row.definition and (row.tests or row.cited or row.unchecked):
        raise BadInput(f"{place}: a `definition` takes no `tests`, `cited` or `unchecked`")
    return row


def _respelt(row: Row, claims: Collection[str], labels: Collection[str]) -> Row:
    return replace(
        row,
        claims=_as_known(row.claims, claims),
        lines=_as_known(row.lines, claims),
        repairs=_as_known(row.repairs, claims),
        needs=_as_known(row.needs, labels),
        needs_repaired=_as_known(row.needs_repaired, labels),
    )


def _as_known(names: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    return tuple(as_known(name, known) for name in names)


def _headlines(path: Path, given: Any, known: Collection[str]) -> tuple[str, ...]:
    if not isinstance(given, list) or not all(isinstance(name, str) for name in given):
        raise BadInput(f"{path}: `headlines` takes {_KINDS[tuple]}")
    for name in (headlines := _as_known(given, known)):
        if name not in known:
            raise BadInput(
                f"{path}: headlines: `{name}` is no row or claim{suggestion(name, known)}"
            )
    return headlines


def _require_targets(place: str, row: Row, ledger: Ledger, known: Counter[str]) -> None:
    for name in (*row.claims, *row.lines, *row.repairs):
        if not known[name]:
            raise BadInput(f"{place}: no claim is named `{name}`{suggestion(name, known)}")
        if known[name] > 1:
            raise BadInput(f"{place}: several claims are named `{name}`; rename one")
    for label in (*row.needs, *row.needs_repaired):
        if label not in ledger.rows:
            raise BadInput(f"{place}: there is no row `{label}`{suggestion(label, ledger.rows)}")
    for label in row.needs_repaired:
        if not ledger.rows[label].repairs:
            raise BadInput(f"{place}: the row `{label}` has no `repairs`")
