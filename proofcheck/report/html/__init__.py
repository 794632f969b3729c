"""The report: one HTML page, with the certificates that it links to beside it.

Each of the `entries` reuses a result's LaTeX derivation: `prose` turns its text into HTML, and
`mathml` its formulas. `curves` and `chart` add a picture where one helps. `papers` finds a ledger's
errata and open rows, and `graphs` what its theorems rest on. `page` joins them, and `packing`
compresses the formulas of a long one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...errors import BadInput
from ...kernel.certificate import read_certificate
from ...kernel.citations import citations
from ...kernel.errors import Rejected
from ...kernel.steps import typed
from ...ledger.standing import Audit
from ...results import Result
from ..tasks import Workers, in_turn
from .entries import CERTIFICATES, quoted
from .page import page_text

__all__ = ["CERTIFICATES", "require_own_folder", "write_page"]

_PAGE = "index.html"
_SIGNATURE = '<meta name="generator" content="proofcheck">'


def require_own_folder(out: Path, stored: Path) -> None:
    """A report replaces only an earlier report."""
    page, copies = out / _PAGE, out / CERTIFICATES
    if copies.resolve() == stored.resolve():
        raise BadInput(f"{copies}: the stored certificates are here; name another --out")
    if _SIGNATURE not in _earlier_page(out):
        for path in (page, copies):
            if path.exists():
                raise BadInput(f"{path}: this is no part of a report; name another --out")


def write_page(
    results: Sequence[Result], out: Path, audits: Sequence[Audit] = (), workers: Workers = in_turn
) -> Path:
    """Writes the page, and removes the earlier page's certificates; the caller copies the new."""
    text = page_text(results, audits, workers)
    for path in _earlier_certificates(out):
        path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    (out / _PAGE).write_text(text, encoding="utf-8", newline="\n")
    return out / _PAGE


def _earlier_certificates(out: Path) -> set[Path]:
    """Those that the earlier page links to, and all that they cite."""
    links = set(re.findall(r'href="([^"]*)"', _earlier_page(out)))
    others = set((out / CERTIFICATES).glob("*/*.json"))
    waiting = [
        p for p in others if f"{CERTIFICATES}/{quoted(p.parent.name)}/{quoted(p.name)}" in links
    ]
    found = set()
    while waiting:
        if (path := waiting.pop()) in others and path not in found:
            found.add(path)
            with suppress(Rejected):
                record = typed(read_certificate(str(path)), dict, "a certificate")
                waiting += [Path(cited.path_from(str(path))) for cited in citations(record)]
    return found


def _earlier_page(out: Path) -> str:
    page = out / _PAGE
    return page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
