"""How one certificate names another that it rests on, and what that other must say."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import Rejected
from .steps import field, typed

CITING_FORMAT = 2
_ONE_NAME = re.compile(r"[^/\\\0]+")


class Citation(NamedTuple):
    name: str
    statement: list[str]
    file: str
    folder: str = ""  # one beside the citing certificate's, or else the same

    def path_from(self, citing: str) -> str:
        here = os.path.dirname(citing)
        folder = os.path.join(os.path.dirname(here), self.folder) if self.folder else here
        return os.path.join(folder, self.file)

    def record(self) -> dict[str, Any]:
        place = {"folder": self.folder} if self.folder else {}
        return {"name": self.name, **place, "file": self.file, "statement": self.statement}

    def require(self, name: str, verdict: str, statement: list[str]) -> None:
        """Of the accepted certificate that the citation leads to."""
        if name != self.name or statement != self.statement:
            raise BrokenCitation(self, "is about another statement")
        if verdict != "proved":
            raise BrokenCitation(self, "refutes it")


class BrokenCitation(Rejected):
    """Names the lemma at fault, however far down the chain it is."""

    def __init__(self, citation: Citation, fault: str) -> None:
        super().__init__(citation, fault)
        self.citation, self.fault = citation, fault

    def __str__(self) -> str:
        name, _, file, folder = self.citation
        shown = f"{folder}/{file}" if folder else file
        return f"it rests on the lemma `{name}`, but {shown} {self.fault}"


def citations(certificate: Mapping[str, Any]) -> list[Citation]:
    """What a certificate rests on directly. Format 1 ignores `cites`, as any unknown key."""
    if certificate.get("format") != CITING_FORMAT:
        return []
    return [_citation(typed(r, dict, "a citation")) for r in field(certificate, "cites", list)]


def _citation(record: Mapping[str, Any]) -> Citation:
    name, file = field(record, "name", str), field(record, "file", str)
    folder = field(record, "folder", str, "")
    if not file.endswith(".json") or not all(map(_is_one_name, (file, folder or file))):
        raise Rejected(f"the citation of {name!r} must name a .json file and a folder, not a path")
    return Citation(name, field(record, "statement", list), file, folder)


def _is_one_name(text: str) -> bool:
    is_relative = not text.strip(". ") or os.path.splitdrive(text)[0]  # Windows reads `.. ` as `..`
    return bool(_ONE_NAME.fullmatch(text)) and not is_relative
