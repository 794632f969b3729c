"""What `verify` prints: the kernel's own report, and how the statement may have been misread."""

from __future__ import annotations

from ..claims.misreadings import misreadings, with_integers_named
from ..kernel.__main__ import outcome_text
from ..kernel.certificate import Accepted
from ..kernel.errors import Rejected


def verification_text(path: str, outcome: Accepted | Rejected) -> str:
    lines = [outcome_text(path, outcome)]
    if isinstance(outcome, Accepted):
        # These quote only lines that the kernel has parsed, which hold no control character.
        lines += [f"    read as: {line}" for line in with_integers_named(outcome.statement)]
        lines += [f"    warning: {w}" for w in misreadings(outcome.statement, outcome.verdict)]
    return "\n".join(lines)
