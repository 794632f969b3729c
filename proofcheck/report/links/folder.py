"""The files under `--out`. Only what an earlier `read` wrote, and nobody edited, is replaced."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...claims.filenames import portable
from ...errors import BadInput
from ...reading.tex.document import Document
from ...reading.verdicts import Verdict
from ..html import CERTIFICATES
from .claims_file import claim_names, claims_text, is_unedited
from .page import page_text
from .sources import Sources

_PAGE = "index.html"
_SIGNATURE = '<meta name="generator" content="proofcheck read">'


class Written(NamedTuple):
    page: Path
    claims: Path
    kept: list[Path]  # the author's own claims files, whose names were passed over


def require_own_page(out: Path) -> None:
    page = out / _PAGE
    if os.path.lexists(page) and _SIGNATURE not in _text_of(page):
        raise BadInput(
            f"{page}: `read` did not write this, and will not replace it; name another --out"
        )


def write_outputs(
    out: Path, sources: Sources, document: Document, verdicts: Sequence[Verdict]
) -> Written:
    *kept, claims = _claims_paths(out, sources.paper)
    text = claims_text(verdicts, sources)
    for name in claim_names(_text_of(claims)) - claim_names(text):
        (certificates_folder(claims) / f"{name}.json").unlink(missing_ok=True)
    out.mkdir(parents=True, exist_ok=True)
    _replace(claims, text)
    _replace(out / _PAGE, page_text(document, verdicts, sources, claims.stem))
    return Written(out / _PAGE, claims, kept)


def certificates_folder(claims: Path) -> Path:
    """Where `prove` looks, when it is run in the folder of the claims file."""
    return claims.parent / CERTIFICATES / claims.stem


def _claims_paths(out: Path, paper: Path) -> Iterator[Path]:
    """Up to the first that may be written. An edited file keeps its certificates too."""
    for number in count(1):
        path = out / f"{portable(paper.stem)}{f'-{number}' * (number > 1)}.claims"
        yield path
        if not os.path.lexists(path) or is_unedited(_text_of(path)):
            return


def _text_of(path: Path) -> str:
    """We write no symbolic link, so one is the user's."""
    is_plain = path.is_file() and not path.is_symlink()
    return path.read_text("utf-8", errors="replace") if is_plain else ""


def _replace(path: Path, text: str) -> None:
    """In one step, since half a file would pass for an edited one."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        draft.write_text(text, "utf-8", newline="\n")
        draft.replace(path)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)
