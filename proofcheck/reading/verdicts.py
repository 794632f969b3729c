"""What became of a link."""

from __future__ import annotations

from dataclasses import dataclass

from ..results import Result
from .attempts import Attempt
from .context.knowledge import Link

FOLLOWS, FLAGGED, DEFINITION, UNDECIDED, UNREAD = STATUSES = (
    "follows", "does not follow", "definition", "undecided", "unread",
)  # fmt: skip


@dataclass
class Verdict:
    link: Link
    status: str
    reason: str = ""
    attempt: Attempt | None = None  # the claim that the status is about
    result: Result | None = None
