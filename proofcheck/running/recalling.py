"""The result of a stored certificate, where the kernel has replayed the same bytes before.

What is recalled is what `stored` gave: the certificate's citations are still followed in each run.
"""

from __future__ import annotations

import json
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from ..claims.memo import Memo, digest
from ..claims.model import Claim
from ..kernel import limits
from ..results import Result

_KEPT = ("verdict", "notes", "warnings", "lower", "upper", "digits")


class Recollection:
    """Of one claim, and of its certificate as the file is now."""

    def __init__(self, memo: Memo, claim: Claim, path: Path, digits: int, is_brief: bool) -> None:
        self._memo, self._claim, self._path = memo, claim, path
        self._content = _content(path)
        said = claim.name, claim.kind, claim.context, claim.shows, claim.form
        self._key = digest("replay", said, sha256(self._content).hexdigest(), digits, is_brief)

    def result(self) -> Result | None:
        if not (entry := self._memo.get(self._key)):
            return None
        form, fields = json.loads(entry)
        claim = replace(self._claim, form=form) if form else self._claim
        return Result(claim, certificate=json.loads(self._content), path=str(self._path), **fields)

    def keep(self, result: Result) -> None:
        """The worker read the file for itself, and it may have changed in between."""
        try:
            is_same = json.loads(self._content) == result.own_certificate
        except (ValueError, RecursionError):
            return
        if is_same:
            fields = {name: getattr(result, name) for name in _KEPT}
            self._memo.add(self._key, json.dumps([result.form, fields]))


def _content(path: Path) -> bytes:
    """Nothing for a pipe or a device, which only a worker with a time limit may open."""
    try:
        is_usual = path.is_file() and path.stat().st_size <= limits.CERTIFICATE_BYTES
        return path.read_bytes() if is_usual else b""
    except OSError:
        return b""
