"""The links as a `.claims` file, which can tell whether it has been edited since."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256

from ...reading.verdicts import Verdict
from ..terminal import printable
from .sources import Sources

_HEADING = """\
# The links of {paper}, as `proofcheck read` read them. Each `expect` is the verdict that it got.
# Edit this file as you like: `read` then leaves it alone. To check it, run this in its folder:
#     proofcheck prove FILE.claims
"""
_SEAL = "# checksum: "


def claim_text(verdict: Verdict, notes: Sequence[str] = ()) -> str | None:
    if verdict.attempt is None:
        return None
    lines = (*verdict.attempt.lines, *notes)
    return "\n    ".join([f"claim {verdict.attempt.name}:", *lines]) + "\n"


def claims_text(verdicts: Sequence[Verdict], sources: Sources) -> str:
    body = "\n".join(
        [_HEADING.format(paper=printable(sources.paper.name)), *_paragraphs(verdicts, sources)]
    )
    return f"{_seal(body)}\n{body}"


def _paragraphs(verdicts: Sequence[Verdict], sources: Sources) -> Iterator[str]:
    """A claim is named by its statement, so links that say the same share one."""
    named: set[str] = set()
    for verdict in verdicts:
        place = sources.name(verdict.link.place)
        comment = printable(f"# {place}: {verdict.status}: {verdict.reason}")
        if verdict.attempt is None:
            yield f"{comment}\n"
        elif verdict.attempt.name in named:
            yield f"{comment}\n# It is the claim {verdict.attempt.name}, above.\n"
        else:
            named.add(verdict.attempt.name)
            expected = verdict.result.verdict if verdict.result else "open"
            notes = [f'source "{place}"', f"expect {expected}"]
            yield f"{comment}\n{claim_text(verdict, notes)}"


def is_unedited(text: str) -> bool:
    first, _, body = text.partition("\n")
    return first == _seal(body)


def claim_names(text: str) -> set[str]:
    return set(re.findall(r"^claim (\w+):$", text, re.MULTILINE))


def _seal(body: str) -> str:
    return _SEAL + sha256(body.encode()).hexdigest()[:16]
