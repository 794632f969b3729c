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
from ..ledger_text import status_text, summary_lines
from ..tasks import Workers, in_turn
from ..terminal import printable, value_text
from . import graphs
from .entries import Entry, all_entries, anchor
from .layout import HEIGHT
from .packing import Packer
from .papers import LOOKS, paper, roles


def page_text(
    results: Sequence[Result], audits: Sequence[Audit] = (), workers: Workers = in_turn
) -> str:
    entries = all_entries(results, workers)
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.result.claim.group, []).append(entry)
    papers = [paper(number, audit) for number, audit in enumerate(audits, 1)]
    spoken_for = {result.claim.key for audit in audits for result in audit.results.values()}
    others = [result for result in results if result.claim.key not in spoken_for]
    titled = {group for group, _ in spoken_for}
    titles = [audit.ledger.title for audit in audits]
    titles += [group for group in groups if group not in titled]
    environment = templates()
    environment.filters |= {"anchor": anchor, "value_text": value_text}
    environment.filters |= {"status_text": status_text, "summary_lines": summary_lines}
    environment.globals |= {"looks": LOOKS, "roles": roles(papers), "box_height": HEIGHT}
    environment.globals["packer"] = Packer(sum(entry.size for entry in entries))
    return environment.get_template("page.html").render(
        titles=titles,
        papers=papers,
        groups=groups,
        strays=[result for result in others if result.verdict == "refuted"],
        claim_graphs=graphs.of_claims(others),
        total=len(results),
        counts=Counter(result.verdict for result in results),
        statuses={standing.status for audit in audits for standing in audit.standings},
        surprises=sum(not result.is_expected for result in results),
        warned=sum(bool(entry.warnings) for entry in entries),
        style=asset("page.css") + asset("ledger.css"),
        script=script(),
    )


def script() -> Markup:
    return Markup().join(map(asset, ("folds.js", "search.js", "place.js")))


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
