"""The links as a `.claims` file, which can tell whether it has been edited since."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from textwrap import indent

from ...reading.verdicts import FLAGGED, FOLLOWS, Verdict
from ..terminal import printable
from .sources import Sources

_HEADING = """\
# The links of {paper}, as `proofcheck read` read them. `proofcheck prove`, run in this folder,
# finds their certificates. An undecided link is commented out, for you to complete.
# Edit this file as you like: `read` then leaves it alone.
"""
_SEAL = "# checksum: "
_EXPECTED = {FOLLOWS: "proved", FLAGGED: "refuted"}


def claim_text(name: str, lines: Sequence[str]) -> str:
    return "\n    ".join([f"claim {name}:", *lines]) + "\n"


def claims_text(verdicts: Sequence[Verdict], sources: Sources) -> str:
    body = "\n".join(
        [_HEADING.format(paper=printable(sources.paper.name)), *_paragraphs(verdicts, sources)]
    )
    return f"{_seal(body)}\n{body}"


def _paragraphs(verdicts: Sequence[Verdict], sources: Sources) -> Iterator[str]:
    """A claim is named by its statement, so links that say the same share one."""
    named: set[str] = set()
    for verdict in verdicts:
        attempt, place = verdict.attempt, sources.name(verdict.link.place)
        reason = "" if verdict.status == FLAGGED else f": {sources.local(verdict.reason)}"
        comment = f"# {place}: {verdict.status}{reason}\n"
        if attempt is None:
            yield comment
        elif attempt.name in named:
            yield f"{comment}# It is the claim {attempt.name}, above.\n"
        else:
            lines = [*sources.annotated(attempt), f'source "{place}"']
            if verdict.status in _EXPECTED:
                named.add(attempt.name)
                lines.append(f"expect {_EXPECTED[verdict.status]}")
                yield comment + claim_text(attempt.name, lines)
            else:  # no `expect` fits a claim that may be tested, open, or refuted for a gap in it
                yield comment + indent(claim_text(attempt.name, lines), "# ")


def is_unedited(text: str) -> bool:
    first, _, body = text.partition("\n")
    return first == _seal(body)


def claim_names(text: str) -> set[str]:
    return set(re.findall(r"^claim (\w+):$", text, re.MULTILINE))


def _seal(body: str) -> str:
    return _SEAL + sha256(body.encode()).hexdigest()[:16]
