"""What became of a claim."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .claims.model import Claim

CONTRADICTION_WARNING = "the hypotheses are contradictory, so the claim is vacuous and says nothing"


class FailedHint(NamedTuple):
    text: str  # its place, the line, and what went wrong
    counterexample: dict[str, Any] | None = None  # a certificate that refutes a `have`


@dataclass
class Result:
    """`verdict` is proved, refuted, tested or open. Only the first two have a certificate."""

    claim: Claim
    verdict: str
    certificate: dict[str, Any] | None = None
    path: str | None = None  # where the certificate is stored
    seconds: float = 0.0
    notes: list[str] = field(default_factory=list)  # a counterexample, a reason, advice
    warnings: list[str] = field(default_factory=list)
    # A value has `lower` and `upper` when proved, and `estimate` when tested.
    lower: str | None = None
    upper: str | None = None
    estimate: str | None = None
    digits: int | None = None  # significant digits achieved
    failed_hints: list[FailedHint] = field(default_factory=list)  # `warnings` gets their words

    @property
    def form(self) -> str | None:
        """What a `simplify` was proved to equal."""
        return self.claim.form

    @property
    def name(self) -> str:
        return self.claim.name

    @property
    def is_expected(self) -> bool:
        expected = self.claim.expected
        return self.verdict == expected or (
            self.verdict == "proved" and expected in ("tested", "open")
        )
