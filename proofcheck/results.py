"""What became of a claim."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

from .claims.model import Claim
from .kernel.language.statement import Statement
from .kernel.tiers import COVERS

CONTRADICTION_WARNING = "the hypotheses are contradictory, so the claim is vacuous and says nothing"


class FailedHint(NamedTuple):
    text: str  # its place, the line, and what went wrong unless the counterexample tells
    counterexample: dict[str, Any] | None = None  # a certificate that refutes a `have`


class _StandingAlone:
    """A result's certificate with all that it cites, gathered when it is first read."""

    def __get__(self, result: Result | None, _: object = None) -> dict[str, Any] | None:
        if result is None:
            return None
        if result.gather:
            result.gathered, result.gather = result.gather(), None
        return result.gathered

    def __set__(self, result: Result, certificate: dict[str, Any] | None) -> None:
        result.own_certificate = result.gathered = certificate
        result.gather = None


@dataclass(repr=False)
class Result:
    """`verdict` is proved, refuted, tested or open. Only the first two have a certificate."""

    claim: Claim
    verdict: str
    certificate: _StandingAlone = _StandingAlone()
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
    trace: list[str] | None = None  # of the search, if one was asked for and ran to its end

    def __post_init__(self) -> None:
        self.own_certificate: dict[str, Any] | None  # as it is stored, with its citations
        self.gathered: dict[str, Any] | None
        self.gather: Callable[[], dict[str, Any]] | None

    @property
    def form(self) -> str | None:
        """What a `simplify` was proved to equal."""
        return self.claim.form

    @property
    def name(self) -> str:
        return self.claim.name

    @cached_property
    def covers(self) -> str | None:
        """The probability spaces that the claim speaks of, if anything in it is random."""
        claim = self.claim
        if claim.kind == "value" or not any(line.startswith("random") for line in claim.context):
            return None
        return COVERS if Statement(claim.statement()).is_random else None

    @property
    def is_expected(self) -> bool:
        expected = self.claim.expected
        return self.verdict == expected or (
            self.verdict == "proved" and expected in ("tested", "open")
        )

    def __repr__(self) -> str:
        return f"<Result {self.name}: {', '.join([self.verdict, *self._values()])}>"

    def _repr_html_(self) -> str:
        return Results([self])._repr_html_()

    def _values(self) -> list[str]:
        if self.lower is not None:
            return [f"[{self.lower}, {self.upper}]"]
        return [f"~{self.estimate}"] if self.estimate else [self.form] if self.form else []


class Results(list[Result]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        head = "".join(f"<th {_LEFT}>{word}</th>" for word in ("name", "verdict", "statement", ""))
        # The classes keep MathJax from reading a user's dollar signs.
        table = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{table}<tr>{head}</tr>{''.join(map(_row, self))}</table>"


_LEFT = 'style="text-align: left; vertical-align: top"'


def _row(result: Result) -> str:
    claim = result.claim
    remarks = [*result._values(), *result.notes, *(f"warning: {w}" for w in result.warnings)]
    statement = [*claim.context, *(f"show {text}" for text in claim.shows)]
    statement += [f"covers: {result.covers}"] if result.covers else []
    cells = [[result.name, claim.source], [result.verdict], statement, remarks]
    texts = (escape("\n".join(filter(None, lines))) for lines in cells)
    return f"<tr>{''.join(f'<td {_LEFT}><pre>{text}</pre></td>' for text in texts)}</tr>"
