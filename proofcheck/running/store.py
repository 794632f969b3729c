"""The folder of certificates: where each one lives, and how it is written."""

from __future__ import annotations

import json
import os
import sys
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..claims.filenames import certificate_file
from ..claims.model import BadInput, Claim

_IGNORES_CASE = sys.platform in ("darwin", "win32")
# A wheel has the checkout's `certificates` here, since a search for them all takes long.
SHIPPED = Path(__file__).parent.parent / "papers" / "certificates"


@dataclass(frozen=True)
class Store:
    folder: Path
    is_writable: bool
    stand_ins: Path | None = None  # read where the folder has no certificate

    def path(self, claim: Claim) -> Path:
        """Where the certificate is, or else where it would be written."""
        places = self._places(claim)
        if self.stand_ins:
            places.append(self.stand_ins.joinpath(*certificate_file(claim)))
        return next(filter(os.path.lexists, places), places[0])

    def with_shipped(self, claims: Sequence[Claim]) -> Store:
        """The bundled papers' certificates fill its gaps, as copies if it is writable."""
        filled = replace(self, stand_ins=SHIPPED)
        if not self.is_writable:
            return filled
        for claim in claims:
            if not self.has(claim) and filled.has(claim):
                write_whole(self.path(claim), filled.path(claim).read_bytes())
        return self

    def _places(self, claim: Claim) -> list[Path]:
        """Its portable name, then the claim's own: an older folder may hold `aux.json`."""
        portable = self.folder.joinpath(*certificate_file(claim))
        verbatim = self.folder / claim.group / f"{claim.name}.json"
        return [portable] if verbatim == portable or os.name == "nt" else [portable, verbatim]

    def has(self, claim: Claim) -> bool:
        return os.path.lexists(self.path(claim))

    def write(self, claim: Claim, certificate: dict[str, Any]) -> None:
        path, *superseded = self._places(claim)
        write_certificate(path, certificate, superseded)

    def remove(self, claim: Claim) -> None:
        for path in self._places(claim):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise BadInput(f"{path}: cannot be removed: {error.strerror}") from None

    def case_clashes(self, claims: Sequence[Claim]) -> dict[int, str]:
        """A warning, by index, for each claim whose file some systems take for another's."""
        owners: dict[str, Claim] = {}
        warnings = {}
        for index, claim in enumerate(claims):
            key = unicodedata.normalize("NFC", str(self.path(claim))).casefold()
            first = owners.setdefault(key, claim)
            if first is not claim:
                warnings[index] = (
                    f"{self.path(claim)} and {self.path(first)} differ only by case, "
                    "so they are one file on macOS and Windows; rename one"
                )
                if _IGNORES_CASE:
                    raise BadInput(f"{claim.place}: {warnings[index]}")
        return warnings


def write_certificate(
    path: Path, certificate: dict[str, Any], superseded: Sequence[Path] = ()
) -> None:
    write_whole(path, certificate_text(certificate).encode(), superseded)


def write_whole(path: Path, content: bytes, superseded: Sequence[Path] = ()) -> None:
    """Readers, and other runs, see the old file or the new one and never a part."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
        for other in superseded:
            other.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def certificate_text(certificate: dict[str, Any]) -> str:
    """JSON with a line for each line of the statement and for each step, so that diffs read."""
    return _laid_out(certificate, "") + "\n"


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, dict) and value:
        if "rule" not in value or any(map(_holds_steps, value.values())):
            lines = [f"{_compact(str(k))}: {_laid_out(v, inner)}" for k, v in value.items()]
            return "{\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}}}"
    elif isinstance(value, list) and value:
        if not all(isinstance(item, int) for item in value):
            lines = [_laid_out(item, inner) for item in value]
            return "[\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}]"
    return _compact(value)


def _holds_steps(value: Any) -> bool:
    if isinstance(value, dict):
        return "rule" in value or any(map(_holds_steps, value.values()))
    return isinstance(value, list) and any(map(_holds_steps, value))


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
