"""Decides one claim: looks for a counterexample and for a proof in turn, with growing effort."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ..claims.model import BadInput, Claim
from ..kernel.errors import KernelError
from ..kernel.statement import Statement
from ..kernel.terms import make
from ..results import Result
from .budget import within
from .certify import certified
from .methods import METHODS
from .proof import Effort, Proof, Search, renumbered
from .sizes import prove_for_all_sizes

log = logging.getLogger("proofcheck.search")
_Found = TypeVar("_Found")


def decide(claim: Claim, timeout: float = 60, digits: int = 30) -> Result:
    """Raises `BadInput` for a value whose hypotheses fail."""
    started = time.monotonic()
    if claim.kind == "value":
        from .values import decide_value

        result = decide_value(claim, digits, Search(METHODS), timeout)
    else:
        result = _Attempt(claim, started + timeout).result()
    result.seconds = time.monotonic() - started
    return result


class _Attempt:
    def __init__(self, claim: Claim, deadline: float) -> None:
        self._claim, self._deadline = claim, deadline
        self._lines = claim.statement()
        self._statement = Statement(self._lines)
        self._goal = make("and", *self._statement.conclusions)
        self._search = Search(METHODS)
        self._proof = Proof.of(self._statement, self._search)
        self._samples = self._seed = 0
        self._troubles: list[str] = []

    def result(self) -> Result:
        stages: list[tuple[Callable[[Effort, float], Result | None], Effort, float]] = [
            (self._refuted, Effort.QUICK, 0.2),
            (self._proved, Effort.NORMAL, 0.3),
            (self._refuted, Effort.NORMAL, 0.25),
            (self._proved, Effort.FULL, 0.7),
            (self._refuted, Effort.FULL, 0.85),
        ]
        for stage, effort, share in stages:
            if result := stage(effort, share * (self._deadline - time.monotonic())):
                return result
        return self._undecided()

    def _guarded(self, seconds: float, work: Callable[[], _Found]) -> _Found | None:
        """A search that fails in any way only leaves the claim undecided."""
        try:
            return within(seconds, work) if seconds > 0 else None
        except BadInput:
            raise
        except Exception as error:
            log.debug("a search failed", exc_info=True)
            kind = "" if isinstance(error, KernelError) else f"{type(error).__name__}: "
            self._troubles.append(f"a search stopped: {kind}{error}")
            return None

    def _certified(self, verdict: str, evidence: dict[str, Any]) -> Result | None:
        def check() -> Result:
            name = self._claim.name
            certificate = certified(name, verdict, self._lines, evidence, self._search)
            return Result(self._claim, verdict, certificate)

        return self._guarded(self._deadline - time.monotonic(), check)

    def _refuted(self, effort: Effort, seconds: float) -> Result | None:
        from .points import find_counterexample

        found = self._guarded(
            seconds * 1.1,
            lambda: find_counterexample(self._statement, self._search, effort, seconds),
        )
        if found is None:
            return None
        if found.samples > self._samples:
            self._samples, self._seed = found.samples, found.seed
        return self._certified("refuted", found.evidence) if found.evidence else None

    def _search_proof(self, effort: Effort) -> bool:
        if effort == Effort.NORMAL:
            prove_for_all_sizes(self._proof, self._lines, self._statement)
        return self._proof.establish(self._goal, effort)

    def _proved(self, effort: Effort, seconds: float) -> Result | None:
        from .points import find_example

        if not self._guarded(seconds, lambda: self._search_proof(effort)):
            return None
        evidence: dict[str, Any] = {"steps": renumbered(self._proof.steps_for(self._goal))}
        if self._statement.hypotheses:
            seconds = min(10, (self._deadline - time.monotonic()) / 2)
            example = self._guarded(
                seconds * 1.1, lambda: find_example(self._statement, self._search, seconds)
            )
            evidence |= {"example": example} if example else {}
        return self._certified("proved", evidence)

    def _undecided(self) -> Result:
        notes = list(dict.fromkeys(self._troubles))
        if self._samples:
            sampled = f"no proof found; no failure at {self._samples} points (seed {self._seed})"
            return Result(self._claim, "tested", notes=[sampled, *notes])
        reason = "no proof found, and no point at which the claim could be tested"
        return Result(self._claim, "open", notes=[reason, *notes])
