"""Decides one claim: looks for a counterexample and for a proof in turn, with growing effort."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ..claims.model import BadInput, Claim
from ..kernel.errors import KernelError
from ..kernel.language.terms import FALSE, Term
from ..results import CONTRADICTION_WARNING, Result
from . import oversize
from .budget import within
from .certify import certified
from .diagnosis import is_plainly_false, obstacles, prove_contradiction, shown
from .hints import GuidedProof
from .methods import METHODS
from .proof import Effort, Search, renumbered
from .simplify import Simplifier

log = logging.getLogger("proofcheck.search")
_Found = TypeVar("_Found")
_ASIDE_SECONDS = 3  # the most for each search that cannot change the verdict


def decide(
    claim: Claim,
    timeout: float = 60,
    digits: int = 30,
    on_tested: Callable[[str], object] = lambda _: None,
) -> Result:
    """Raises `BadInput` for a value whose hypotheses fail.

    `on_tested` gets the note of the verdict `tested` as soon as that verdict is earned.
    """
    started = time.monotonic()
    if claim.kind == "value":
        from .enclosures import decide_value

        result = decide_value(claim, digits, Search(METHODS), timeout)
    else:
        result = _Attempt(claim, started + timeout, on_tested).result()
    result.seconds = time.monotonic() - started
    return result


class _Attempt:
    def __init__(self, claim: Claim, deadline: float, on_tested: Callable[[str], object]) -> None:
        self._claim, self._deadline, self._on_tested = claim, deadline, on_tested
        self._search = Search(METHODS)
        self._guided = GuidedProof(claim, self._search)
        self._statement, self._proof = self._guided.statement, self._guided.proof
        self._samples = self._seed = 0
        self._troubles: list[str] = []
        reason = oversize.excess(self._statement)
        if reason and self._seconds_left() > oversize.SECONDS:
            self._deadline = time.monotonic() + oversize.SECONDS
            self._troubles.append(f"the search got only {oversize.SECONDS:g} s, since {reason}")

    def result(self) -> Result:
        stages: list[tuple[Callable[[Effort, float], Result | None], Effort, float]] = [
            (self._refuted, Effort.QUICK, 0.2),
            (self._proved, Effort.NORMAL, 0.3),
            (self._refuted, Effort.NORMAL, 0.25),
            (self._proved_vacuously, Effort.NORMAL, 0.1),
            (self._proved, Effort.FULL, 0.7),
            (self._refuted, Effort.FULL, 0.85),
        ]
        for_diagnosis = self._aside(0.08)
        for stage, effort, share in stages:
            if result := stage(effort, share * (self._seconds_left() - for_diagnosis)):
                break
        else:
            result = self._undecided()
        result.failed_hints = self._guided.failed_hints()
        return result

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _aside(self, share: float) -> float:
        return min(_ASIDE_SECONDS, share * self._seconds_left())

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

    def _certified(self, claim: Claim, verdict: str, evidence: dict[str, Any]) -> Result | None:
        def check() -> Result:
            certificate = certified(claim.name, verdict, claim.statement(), evidence, self._search)
            return Result(claim, verdict, certificate)

        return self._guarded(self._seconds_left(), check)

    def _refuted(self, effort: Effort, seconds: float) -> Result | None:
        from .counterexamples import find_counterexample

        found = self._guarded(
            seconds * 1.1,
            lambda: find_counterexample(self._statement, self._search, effort, seconds),
        )
        if found is None:
            return None
        if found.samples > self._samples:
            self._samples, self._seed = found.samples, found.seed
            if self._claim.kind == "claim":
                self._on_tested(self._sampled())
        return self._certified(self._claim, "refuted", found.evidence) if found.evidence else None

    def _proved(self, effort: Effort, seconds: float) -> Result | None:
        if not self._guarded(seconds * 1.1, lambda: self._guided.prove(effort, seconds)):
            return None
        if self._guided.failed_hints():
            aside = self._aside(0.2)
            self._guarded(aside * 1.1, lambda: self._guided.finish_hints(aside))
        if self._claim.kind == "claim":
            return self._finished(self._claim, self._guided.goal)
        seconds = self._seconds_left() / 2
        found = self._guarded(
            seconds * 1.1, lambda: Simplifier(self._claim, self._proof, seconds).result()
        )
        return self._finished(replace(self._claim, form=found[0]), found[1]) if found else None

    def _proved_vacuously(self, effort: Effort, seconds: float) -> Result | None:
        if self._samples or not self._is_contradictory(seconds):
            return None
        return self._proved(effort, seconds)

    def _is_contradictory(self, seconds: float) -> bool:
        work = partial(prove_contradiction, self._proof, self._statement.hypotheses)
        return bool(self._statement.hypotheses and self._guarded(seconds, work))

    def _finished(self, claim: Claim, goal: Term) -> Result | None:
        from .counterexamples import find_example

        evidence: dict[str, Any] = {"steps": renumbered(self._proof.steps_for(goal))}
        if self._statement.hypotheses and not self._proof.holds(FALSE):
            seconds = min(10, self._seconds_left() / 2)
            example = self._guarded(
                seconds * 1.1, lambda: find_example(self._statement, self._search, seconds)
            )
            if example:
                evidence["example"] = example
            elif self._is_contradictory(self._aside(0.3)):
                # With this proof stored, the contradiction is reported without a search.
                evidence["steps"] = renumbered(self._proof.steps_for(FALSE))
        return self._certified(claim, "proved", evidence)

    def _sampled(self) -> str:
        return f"no proof found; no failure at {self._samples} points (seed {self._seed})"

    def _undecided(self) -> Result:
        if self._claim.kind == "simplify":
            verdict, reason = "open", "no form was proved"
        elif self._samples:
            verdict, reason = "tested", self._sampled()
        else:
            verdict = "open"
            reason = "no proof found, and no point at which the claim could be tested"
        notes = [reason, *dict.fromkeys(self._troubles)]
        parts = self._statement.conclusions
        for index, part in enumerate(parts):
            seconds = self._aside(0.9 / (len(parts) - index))
            # The search stops at the first part that fails, so later ones have not been tried.
            if not self._guarded(seconds / 2, partial(self._proof.establish, part, Effort.NORMAL)):
                notes.append(f"not proved: {shown(self._proof, part)}")
                notes += self._guarded(seconds / 2, partial(self._obstacles, part)) or []
        false = self._guarded(
            self._aside(0.9), lambda: list(filter(is_plainly_false, self._statement.hypotheses))
        )
        warnings = [f"{CONTRADICTION_WARNING}: {shown(self._proof, h)}" for h in false or ()]
        return Result(self._claim, verdict, notes=notes, warnings=warnings)

    def _obstacles(self, part: Term) -> list[str]:
        return list(obstacles(self._proof, part))
