"""The page, as one file that loads nothing."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...ledger.standing import Audit
from ...results import Result
from ..ledger_text import is_prominent, status_text, summary_lines
from ..tasks import Workers, in_turn
from ..terminal import printable
from .entries import Entry, all_entries, anchor


def page_text(
    results: Sequence[Result], audits: Sequence[Audit] = (), workers: Workers = in_turn
) -> str:
    papers: dict[str, list[Entry]] = {}
    for entry in all_entries(results, workers):
        papers.setdefault(entry.result.claim.group, []).append(entry)
    environment = templates()
    environment.filters["anchor"] = anchor
    environment.filters |= {"status_text": status_text, "summary_lines": summary_lines}
    environment.tests["prominent"] = is_prominent
    return environment.get_template("page.html").render(
        papers=papers,
        audits=audits,
        total=len(results),
        counts=Counter(result.verdict for result in results),
        surprises=sum(not result.is_expected for result in results),
        warned=sum(bool(e.warnings) for entries in papers.values() for e in entries),
        style=asset("page.css"),
        script=asset("filters.js"),
    )


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"printable": printable, "digest": _digest}
    return environment


def asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(text: str) -> str:
    """The page's policy lets its own style and script run, by their hashes, and nothing else."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
