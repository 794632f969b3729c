"""Which rows a row's proof uses, as its certificates cite them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..kernel.citations import citations
from ..results import Result
from .rows import Ledger


def used_rows(ledger: Ledger, results: Mapping[str, Result]) -> dict[str, tuple[str, ...]]:
    """For each row, the nearest rows under it. A lemma that states no row is looked through."""
    stating: dict[str, list[str]] = {}
    for label, row in ledger.rows.items():
        for name in (*row.claims, *row.repairs):
            stating.setdefault(name, []).append(label)
    places = {label: place for place, label in enumerate(ledger.rows)}

    def under(own: tuple[str, ...]) -> Iterator[str]:
        seen, waiting = set(own), list(own)
        while waiting:
            result = results.get(waiting.pop())
            for citation in citations((result and result.own_certificate) or {}):
                is_here = citation.name in results and (
                    results[citation.name].claim.statement() == citation.statement
                )
                if is_here and citation.name not in seen:
                    seen.add(citation.name)
                    if citation.name in stating:
                        yield from stating[citation.name]
                    else:
                        waiting.append(citation.name)

    return {
        label: tuple(
            sorted({*under((*(row.claims or row.lines), *row.repairs))}, key=places.__getitem__)
        )
        for label, row in ledger.rows.items()
    }
