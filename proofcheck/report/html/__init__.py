"""The report: one HTML page, with the certificates that it links to beside it.

Each of the `entries` reuses a result's LaTeX derivation: `prose` turns its text into HTML, and
`mathml` its formulas. `curves` and `chart` add a picture where one helps, and `page` joins them.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...errors import BadInput
from ...ledger.standing import Audit
from ...results import Result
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


def write_page(results: Sequence[Result], out: Path, audits: Sequence[Audit] = ()) -> Path:
    """Writes the page, and removes the earlier page's certificates; the caller copies the new."""
    text, earlier = page_text(results, audits), _earlier_page(out)
    for path in list((out / CERTIFICATES).glob("*/*.json")):
        if f'href="{CERTIFICATES}/{quoted(path.parent.name)}/{quoted(path.name)}"' in earlier:
            path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    (out / _PAGE).write_text(text, encoding="utf-8", newline="\n")
    return out / _PAGE


def _earlier_page(out: Path) -> str:
    page = out / _PAGE
    return page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
