"""Decides whether a stored certificate still settles a claim. No prover is loaded."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..claims.misreadings import misreadings
from ..claims.model import Claim
from ..exporting import read_chain
from ..kernel.__main__ import VACUOUS_WARNING
from ..kernel.certificate import Proven, read_certificate, replay
from ..kernel.errors import KernelError, Rejected
from ..kernel.language.statement import Statement
from ..results import CONTRADICTION_WARNING, Result
from .defaults import TIMEOUT
from .hypotheses import Hypotheses

_DIAGNOSIS_SECONDS = 5.0


class Unusable(NamedTuple):
    reason: str
    is_obsolete: bool = True  # false of a good enclosure that only has too few digits


def stored(
    claim: Claim, path: Path, digits: int, timeout: float = TIMEOUT, is_brief: bool = False
) -> Result | Unusable:
    """A brief result does not list unused hypotheses, each of which costs a replay."""
    started = time.monotonic()
    proofs: list[Proven] = []
    try:
        outcome = rechecked(claim, read_certificate(str(path)), digits, proofs)
    except Rejected as rejection:
        outcome = Unusable(f"is rejected: {rejection}")
    if isinstance(outcome, Unusable):
        return outcome._replace(reason=f"{path} {outcome.reason}")
    explained(outcome, started if is_brief else started + timeout, proofs)
    outcome.warnings += misreadings(claim.statement(), outcome.verdict)
    outcome.path, outcome.seconds = str(path), time.monotonic() - started
    return outcome


def rechecked(
    claim: Claim, certificate: Any, digits: int, proofs: list[Proven] | None = None
) -> Result | Unusable:
    """Raises `Rejected` if the kernel does. A result holds only once `Settled` has admitted it."""
    accepted, _ = replay(certificate, proofs)
    stale = Unusable("is stale: it was made for another statement")
    if accepted.name != claim.name:
        return stale
    if claim.kind == "simplify" and accepted.verdict == "proved":
        claim = replace(claim, form=_form(claim, accepted.statement))
        if claim.form is None:
            return stale
    if claim.kind == "value":
        from ..enclosures import stored_result

        result = stored_result(claim, certificate, digits)
        if result is None:
            if stored_result(claim, certificate, 1) is None:
                return stale
            return Unusable(f"is stale: it was made for fewer than {digits} digits", False)
    elif accepted.statement == claim.statement():
        result = Result(claim, accepted.verdict, certificate)
    else:
        return stale
    if accepted.may_be_vacuous and VACUOUS_WARNING not in result.warnings:
        result.warnings.append(VACUOUS_WARNING)
    return result


def follow_on_disk(result: Result) -> None:
    """Make a stored result stand alone, from the files that it cites. Raises `Rejected`."""
    accepted, whole = read_chain(str(result.path))
    own = result.own_certificate or {}
    if (accepted.verdict, accepted.statement) != (own["verdict"], own["statement"]):
        raise Rejected("it changed while it was being checked")
    result.certificate = whole


def _form(claim: Claim, statement: list[str]) -> str | None:
    """The FORM of a last line `show EXPR = FORM`, if it is one expression and nothing more."""
    form = statement[-1].removeprefix(f"show {claim.shows[0]} = ")
    try:
        Statement(statement[:-1]).names.draft(form)
    except KernelError:
        return None
    return form


def explained(
    result: Result, deadline: float = float("inf"), proofs: Sequence[Proven] = ()
) -> Result:
    """Puts into words the counterexamples, and what a proof makes of its hypotheses."""
    for text, counterexample in result.failed_hints:
        words = _counterexample(counterexample, names_the_fault=True) if counterexample else []
        result.warnings.append(f"{text} {'; '.join(words)}" if words else text)
    if result.verdict == "refuted" and result.certificate:
        result.notes[:0] = _counterexample(result.certificate)
    elif result.certificate and result.claim.kind != "value":
        deadline = min(deadline, time.monotonic() + _DIAGNOSIS_SECONDS)
        _describe_hypotheses(result, Hypotheses(result.certificate, *proofs[-1:]), deadline)
    return result


def _counterexample(certificate: dict[str, Any], names_the_fault: bool = False) -> list[str]:
    from ..report.counterexample import FALSE_OR_UNDEFINED, explanation, failure

    try:
        words = explanation(certificate)
        fault = failure(certificate).fault if names_the_fault else ""
    except Exception as error:  # the kernel's verdict stands, with or without the words
        fault, words = FALSE_OR_UNDEFINED, [f"the counterexample cannot be displayed ({error!r})"]
    return [f"is {fault}", *words] if names_the_fault else words


def _describe_hypotheses(result: Result, hypotheses: Hypotheses, deadline: float) -> None:
    result.warnings[:] = [text for text in result.warnings if text != VACUOUS_WARNING]
    if culprits := hypotheses.contradictory():
        result.warnings.append(f"{CONTRADICTION_WARNING}: {'; '.join(culprits)}")
        return
    if hypotheses.may_be_vacuous():
        result.warnings.append(VACUOUS_WARNING)
    if unused := hypotheses.unused(deadline):
        result.notes.append(f"this proof did not use: {'; '.join(unused)}")
