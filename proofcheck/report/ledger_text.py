"""A ledger as a terminal shows it."""

from __future__ import annotations

import json
from collections.abc import Iterable

from ..ledger.standing import GAP, Audit, Standing
from .terminal import printable

CITED_MEANING = "`cited` rows rest on theory that is not checked here"


def summary_lines(audit: Audit) -> list[str]:
    counts = ", ".join(f"{count} {status}" for status, count in audit.counts().items())
    deterministic = audit.deterministic()
    decided = sum(standing.status in ("proved", "refuted") for standing in deterministic)
    return [
        f"{len(audit.standings)} rows: {counts}.",
        f"{decided} of the {len(deterministic)} deterministic rows are proved or refuted; "
        f"{CITED_MEANING}.",
    ]


def status_text(standing: Standing) -> str:
    causes = ", ".join(standing.causes)
    if standing.status == GAP:
        return f"{GAP}: {causes or 'one of its lines'}; not itself refuted"
    if standing.status == standing.own == "tested" and not standing.row.claims:
        return "tested on trajectories"
    return f"{standing.status}, through {causes}" if causes else standing.status


def is_prominent(standing: Standing) -> bool:
    """The short form leaves out the equations, such as (12), that are not refuted or open."""
    return not standing.label.startswith("(") or standing.own in ("refuted", "open")


def ledger_text(audit: Audit, is_whole: bool) -> str:
    listed = [standing for standing in audit.standings if is_whole or is_prominent(standing)]
    width = max((len(standing.label) for standing in listed), default=0)
    lines = [audit.ledger.title]
    for standing in listed:
        says = f"  ({standing.row.says})" if standing.row.says else ""
        lines.append(f"  {standing.label:{width}}  {status_text(standing):10}{says}".rstrip())
        details = _details(standing, audit) if is_whole else []
        if standing.row.note and (is_whole or standing.status in (GAP, "refuted")):
            details.append(standing.row.note)
        lines += [f"  {'':{width}}    {detail}" for detail in details]
    return "\n".join(map(printable, [*lines, *summary_lines(audit)]))


def ledgers_json(audits: Iterable[Audit]) -> str:
    rows = [
        {"paper": audit.ledger.name, "row": standing.label, "status": standing.status}
        for audit in audits
        for standing in audit.standings
    ]
    return json.dumps({"rows": rows}, indent=2)


def _details(standing: Standing, audit: Audit) -> list[str]:
    row = standing.row

    def verdicts(names: tuple[str, ...]) -> str:
        return ", ".join(f"{name} ({audit.results[name].verdict})" for name in names)

    details = {
        "claims": verdicts(row.claims),
        "some lines": verdicts(row.lines),
        "repairs": verdicts(row.repairs),
        "tests": ", ".join(row.tests),
        "cited": row.cited,
        "not checked": row.unchecked,
        "its certificates use": ", ".join(standing.uses),
        "needs": ", ".join([*row.needs, *(f"{label} as repaired" for label in row.needs_repaired)]),
    }
    return [f"{title}: {text}" for title, text in details.items() if text]
