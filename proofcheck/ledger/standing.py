"""Where each row stands: no better than the weakest thing under it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..results import CONTRADICTION_WARNING, Result
from .dependencies import used_rows
from .rows import Ledger, Row

GAP = "rests on a refuted step"
PARTLY = "partly checked"
# From the strongest to the weakest. A definition holds nothing back.
STATUSES = ("definition", "proved", "tested", "cited", PARTLY, "open", GAP, "refuted")


class Standing(NamedTuple):
    label: str
    row: Row
    own: str  # its status if all that it needs is granted
    status: str
    causes: tuple[str, ...]  # the rows at the root of a status that is weaker than its own
    uses: tuple[str, ...] = ()  # the rows whose claims its certificates cite


class Audit(NamedTuple):
    ledger: Ledger
    results: Mapping[str, Result]
    standings: list[Standing]

    def counts(self) -> dict[str, int]:
        counts = Counter(standing.status for standing in self.standings)
        return {status: counts[status] for status in STATUSES if counts[status]}

    def deterministic(self) -> list[Standing]:
        return [s for s in self.standings if not (s.row.definition or s.row.cited)]


def audit(ledger: Ledger, results: Iterable[Result]) -> Audit:
    named = {result.name: result for result in results}
    printed: dict[str, Standing] = {}
    repaired: dict[str, Standing] = {}
    for label in ledger.in_order_of_need():
        row = ledger.rows[label]
        under = [*(printed[n] for n in row.needs), *(repaired[n] for n in row.needs_repaired)]
        verdicts = [_verdict(named.get(name)) for name in row.claims]
        if not verdicts:
            verdicts = [_of_line(_verdict(named.get(name)), row) for name in row.lines]
        printed[label] = _standing(label, row, verdicts, under)
        # A repair replaces only what was refuted.
        kept = [verdict for verdict in verdicts if verdict != "refuted"]
        repairs = [_verdict(named.get(name)) for name in row.repairs]
        repaired[label] = _standing(label, row, kept + repairs, under)
    uses = used_rows(ledger, named)
    return Audit(
        ledger, named, [printed[label]._replace(uses=uses[label]) for label in ledger.rows]
    )


def _of_line(verdict: str, row: Row) -> str:
    """A line neither proves nor refutes the whole."""
    if verdict == "proved":
        return verdict if row.cited or row.definition else PARTLY
    return GAP if verdict == "refuted" else "open"


def _verdict(result: Result | None) -> str:
    if result is None:  # `--check` skips the claims that expect no certificate
        return "open"
    is_vacuous = any(text.startswith(CONTRADICTION_WARNING) for text in result.warnings)
    return "open" if is_vacuous else result.verdict


def _weakest(statuses: Iterable[str]) -> str:
    return max(statuses, key=STATUSES.index, default="definition")


def _standing(label: str, row: Row, verdicts: list[str], under: list[Standing]) -> Standing:
    marks = {"cited": row.cited, "open": row.unchecked, "tested": row.tests and not row.claims}
    own = _weakest([*verdicts, *(status for status, is_set in marks.items() if is_set)])
    if row.definition and own == "proved":
        own = "definition"  # its value is known, and it still asserts nothing
    passed_on = [GAP if below.status == "refuted" else below.status for below in under]
    inherited = _weakest(status for status in passed_on if status != "proved")
    status = _weakest([own, inherited])
    causes = (
        cause
        for below, passed in zip(under, passed_on, strict=True)
        if passed == status != own
        for cause in below.causes or (below.label,)
    )
    return Standing(label, row, own, status, tuple(dict.fromkeys(causes)))
