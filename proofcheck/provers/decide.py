"""Decides one claim: looks for a counterexample and for a proof in turn, with growing effort."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeVar

from ..chaining import Settled
from ..claims.model import BadInput, Claim, Hint, with_lemmas
from ..kernel.certificate import Proven
from ..kernel.language.terms import FALSE, Term, is_function
from ..results import CONTRADICTION_WARNING, FailedHint, Result
from . import oversize
from .certify import certified
from .diagnosis import obstacles, prove_contradiction, shown
from .hinted_contradiction import Contradiction, uses_its_conclusion
from .hints import GuidedProof
from .methods import METHODS
from .proof import Effort, Search, renumbered
from .simplify import Simplifier
from .structure import is_plainly_false
from .trace import traced
from .work import MILLION, shortfalls, spent, until, within, work_left

log = logging.getLogger("proofcheck.search")
_Found = TypeVar("_Found")
_FIRST_ALLOWANCE = 4 * MILLION
_GROWTH = 4
_OVERSIZE_SHARE = 0.4  # of one round, for a claim that cannot be multiplied out
_ASIDE_WORK = 2 * MILLION  # for each search that cannot change the verdict
_EXAMPLE_WORK = 6 * MILLION
_LEMMA_SHARE = 0.25  # of the work on an example, which matters less for a step of another proof
_HINTED_EXAMPLE_WORK = 20 * MILLION
_SIMPLIFYING_WORK = 20 * MILLION
# The search leaves this much of the time limit for checking what it found, or saying what is left.
_CLOSING_SECONDS, _CLOSING_SHARE = 3, 0.15


class _Stage(NamedTuple):
    name: str
    run: Callable[[Effort], bool]  # says whether it made a finding
    effort: Effort
    share: float  # of a round's allowance


class _Finding(NamedTuple):
    claim: Claim
    verdict: str
    evidence: dict[str, Any]


def decide(
    claim: Claim,
    timeout: float = 60,
    digits: int = 30,
    on_tested: Callable[[str], object] = lambda _: None,
    proofs: list[Proven] | None = None,
) -> Result:
    """Raises `BadInput` for a value whose hypotheses fail.

    `on_tested` gets the note of the verdict `tested` as soon as that verdict is earned.
    The last of `proofs` is then the kernel's check of the claim's proof, if it has one.
    Lemmas that no runner has settled are decided first, each with a time limit of its own.
    """
    if claim.lemmas:
        settled = Settled()
        for lemma in with_lemmas(claim.lemmas):
            settled.admit(lemma, decide(settled.for_search(lemma, is_lemma=True), timeout))
        return settled.admit(claim, decide(settled.for_search(claim), timeout, digits, on_tested))
    started = time.monotonic()
    if claim.kind == "value":
        from .enclosures import decide_value

        result = decide_value(claim, digits, Search(METHODS), timeout)
    else:
        result = _Attempt(claim, on_tested, proofs).result(timeout)
    result.seconds = time.monotonic() - started
    return result


class _Attempt:
    def __init__(
        self, claim: Claim, on_tested: Callable[[str], object], proofs: list[Proven] | None
    ) -> None:
        self._claim, self._on_tested = claim, on_tested
        self._search, self._proofs = Search(METHODS), proofs
        self._guided = GuidedProof(claim, self._search)
        self._statement, self._proof = self._guided.statement, self._guided.proof
        self._failed_tries: dict[Hint, FailedHint] = {}
        self._contradiction: Contradiction | None = None
        self._samples = self._seed = 0
        self._troubles: list[str] = []
        self._found: _Finding | None = None  # kept here, so that it outlasts the time limit
        self._result: Result | None = None

    def result(self, timeout: float) -> Result:
        deadline = time.monotonic() + timeout
        until(deadline - min(_CLOSING_SECONDS, _CLOSING_SHARE * timeout), self._deepen)
        result = self._result or until(deadline, self._certified) or self._undecided(deadline)
        result.failed_hints = [*self._failed_hints(result.verdict), *self._failed_tries.values()]
        return result

    def _failed_hints(self, verdict: str) -> list[FailedHint]:
        """Those of the proof, of the contradiction, or of both while neither has succeeded."""
        failed = self._guided.failed_hints()
        if self._contradiction is None or verdict == "proved":
            return failed
        granted = self._contradiction.guided.failed_hints()
        return granted if verdict == "refuted" else failed + [x for x in granted if x not in failed]

    def _deepen(self) -> None:
        """Rounds of the stages. A stage comes again, with more work, only if it ran out."""
        # Hints take work of their own, and a claim that comes with a proof is seldom false.
        proving, refuting = (2.5, 1) if self._claim.hints else (1, 3)
        proof = _Stage("proof", self._prove, Effort.NORMAL, proving)
        glance = self._worst_case(Effort.QUICK, 1)
        stages = [
            _Stage("counterexample", self._refute, Effort.QUICK, 0.25),
            *([proof, *glance] if self._claim.hints else [*glance, proof]),
            *self._worst_case(Effort.NORMAL, 1),
            _Stage("counterexample", self._refute, Effort.NORMAL, refuting),
            _Stage("contradiction", self._prove_vacuously, Effort.NORMAL, 0.15),
            _Stage("proof", self._prove, Effort.FULL, 1.25),
            _Stage("counterexample", self._refute, Effort.FULL, 0.5),
            *self._worst_case(Effort.FULL, 0.5),
        ]
        if self._claim.tries:
            place = 1 + [s.name for s in stages].index("proof") if self._claim.hints else 0
            stages.insert(place, _Stage("hinted point", self._refute_as_hinted, Effort.NORMAL, 2))
        if uses_its_conclusion(self._guided):
            # The proof stays, and goes first: the part that is assumed may have been shown by then.
            stages.remove(proof)
            stages[:0] = [proof, _Stage("hinted contradiction", self._contradict, Effort.NORMAL, 5)]
            stages.append(_Stage("hinted contradiction", self._contradict, Effort.FULL, 2))
        excess, allowance = oversize.excess(self._statement), _FIRST_ALLOWANCE
        last_work: dict[_Stage, int] = {}
        while stages:
            for stage in list(stages):
                # At first, full effort would only repeat what normal effort could not finish.
                if allowance == _FIRST_ALLOWANCE and stage.effort == Effort.FULL:
                    if any(s.name == stage.name and s.effort == Effort.NORMAL for s in stages):
                        continue
                start, before = spent(), shortfalls()
                label = f"{stage.name}, {stage.effort.name.lower()} effort"
                run = partial(stage.run, stage.effort)
                units = stage.share * allowance * (_OVERSIZE_SHARE if excess else 1)
                if self._guarded(units, run, label) and self._is_finished():
                    return
                # If it took just the work that it took before, a fixed cap stopped it.
                if shortfalls() == before or last_work.get(stage) == spent() - start:
                    stages.remove(stage)
                last_work[stage] = spent() - start
            if excess:
                self._troubles.append(f"the search was kept short, since {excess}")
                return
            allowance *= _GROWTH

    def _contradict(self, effort: Effort) -> bool:
        if self._contradiction is None:
            self._contradiction = Contradiction(self._claim, self._search, self._failed_tries)
        return self._is_refuted_by(self._contradiction.evidence(effort))

    def _worst_case(self, effort: Effort, share: float) -> list[_Stage]:
        """No stage, unless the claim has a function, a map or a set."""

        def refute(effort: Effort) -> bool:
            from .hinted_points import by_formulas
            from .worst_case import find_worst_case

            evidence = find_worst_case(self._statement, self._search, effort)
            if evidence and self._is_refuted_by(evidence):
                plainer = partial(by_formulas, self._statement, evidence["point"], self._search)
                units = min(_ASIDE_WORK / 2, work_left() - 1)
                self._is_refuted_by(self._guarded(units, plainer, "formula in place of a table"))
            return bool(evidence)

        has_functions = any(map(is_function, self._statement.variables))
        return [_Stage("worst case", refute, effort, share)] if has_functions else []

    def _guarded(self, units: float, work: Callable[[], _Found], label: str) -> _Found | None:
        """A search that fails in any way only leaves the claim undecided."""
        try:
            return within(units, partial(traced, label, work, "found", "none found"))
        except BadInput:
            raise
        except Exception:
            log.debug("a search failed", exc_info=True)
            self._troubles.append("a search ended early; `--trace` shows where")
            return None

    def _refute(self, effort: Effort) -> bool:
        from .counterexamples import find_counterexample

        found = find_counterexample(self._statement, self._search, effort, work_left() - 1)
        if found.samples > self._samples:
            self._samples, self._seed = found.samples, found.seed
            if self._claim.kind == "claim":
                self._on_tested(self._sampled())
        return self._is_refuted_by(found.evidence)

    def _refute_as_hinted(self, effort: Effort) -> bool:
        from .hinted_points import hinted_refutation

        evidence = hinted_refutation(self._claim, self._search, effort, self._failed_tries)
        return self._is_refuted_by(evidence)

    def _is_refuted_by(self, evidence: dict[str, Any] | None) -> bool:
        if evidence:
            self._found = _Finding(self._claim, "refuted", evidence)
        return bool(evidence)

    def _prove(self, effort: Effort) -> bool:
        if self._guided.prove(effort):
            self._found = self._proof_of(self._claim, self._guided.goal)
        return self._found is not None

    def _prove_vacuously(self, effort: Effort) -> bool:
        return not self._samples and self._is_contradictory() and self._prove(effort)

    def _is_contradictory(self) -> bool:
        hypotheses = self._statement.hypotheses
        return bool(hypotheses) and prove_contradiction(self._proof, hypotheses)

    def _proof_of(self, claim: Claim, goal: Term) -> _Finding:
        return _Finding(claim, "proved", {"steps": renumbered(self._proof.steps_for(goal))})

    def _is_finished(self) -> bool:
        """Round off what was found, and have the kernel check it."""
        assert self._found
        if self._found.verdict == "proved":
            if self._claim.kind == "simplify":
                self._found = None  # so far the expression is only known to be defined
                self._found = self._guarded(_SIMPLIFYING_WORK, self._simplified, "shorter form")
            self._add_example()
            if self._guided.failed_hints():
                self._guarded(_ASIDE_WORK, self._finish_hints, "hints that were not needed")
        self._result, self._found = self._certified(), None
        return self._result is not None

    def _finish_hints(self) -> bool:
        self._guided.finish_hints()
        return not self._guided.failed_hints()

    def _simplified(self) -> _Finding:
        form, equation = Simplifier(self._claim, self._proof).result()
        return self._proof_of(replace(self._claim, form=form), equation)

    def _add_example(self) -> None:
        from .counterexamples import find_example
        from .hinted_points import hinted_example

        self._failed_tries.clear()
        if not (self._found and self._statement.hypotheses) or self._proof.holds(FALSE):
            return
        share = _LEMMA_SHARE if self._claim.is_lemma else 1
        find = partial(find_example, self._statement, self._search, share * _EXAMPLE_WORK)
        example = None
        if self._claim.tries:
            hinted = partial(hinted_example, self._claim, self._search, self._failed_tries)
            example = self._guarded(_HINTED_EXAMPLE_WORK, hinted, "hinted instance")
        if example := example or self._guarded(inf, find, "point at which the hypotheses hold"):
            self._found.evidence["example"] = example
        elif self._guarded(share * _ASIDE_WORK, self._is_contradictory, "contradiction"):
            # With this proof stored, the contradiction is reported without a search.
            self._found = self._proof_of(self._found.claim, FALSE)

    def _certified(self) -> Result | None:
        if self._found is None:
            return None
        claim, verdict, evidence = self._found
        check = partial(
            certified, claim.name, verdict, claim.statement(), evidence, self._search, self._proofs
        )
        certificate = self._guarded(inf, check, "certificate that the kernel accepts")
        return Result(claim, verdict, certificate) if certificate else None

    def _sampled(self) -> str:
        return f"no proof found; no failure at {self._samples} points (seed {self._seed})"

    def _undecided(self, deadline: float) -> Result:
        if self._claim.kind == "simplify":
            verdict, reason = "open", "no form was proved"
        elif self._samples:
            verdict, reason = "tested", self._sampled()
        else:
            verdict = "open"
            reason = "no proof found, and no point at which the claim could be tested"
        notes = [reason, *dict.fromkeys(self._troubles)]
        result = Result(self._claim, verdict, notes=notes)
        until(deadline, partial(self._diagnose, result))
        return result

    def _diagnose(self, result: Result) -> None:
        for hypothesis in self._statement.hypotheses:
            if within(_ASIDE_WORK / 10, partial(is_plainly_false, hypothesis)):
                result.warnings.append(f"{CONTRADICTION_WARNING}: {shown(self._proof, hypothesis)}")
        parts = self._statement.conclusions
        units = _ASIDE_WORK / 4 / len(parts)
        for part in parts:
            result.notes.append(f"not proved: {shown(self._proof, part)}")
            # The search stops at the first part that fails, so later ones have not been tried.
            if self._guarded(
                units, partial(self._proof.establish, part, Effort.NORMAL), "proof of a part"
            ):
                result.notes.pop()
            else:
                result.notes += self._guarded(units, partial(self._obstacles, part), "reason") or []

    def _obstacles(self, part: Term) -> list[str]:
        return list(obstacles(self._proof, part))
