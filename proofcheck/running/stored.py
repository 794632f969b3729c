"""Decides whether a stored certificate still settles a claim. No prover is loaded."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any, NamedTuple

from ..claims.model import Claim
from ..kernel.__main__ import VACUOUS_WARNING
from ..kernel.certificate import check_certificate, read_certificate
from ..kernel.errors import Rejected
from ..results import Result


class Unusable(NamedTuple):
    reason: str
    is_obsolete: bool = True  # false of a good enclosure that only has too few digits


def stored(claim: Claim, path: Path, digits: int) -> Result | Unusable:
    started = time.monotonic()
    try:
        outcome = rechecked(claim, read_certificate(str(path)), digits)
    except Rejected as rejection:
        outcome = Unusable(f"is rejected: {rejection}")
    if isinstance(outcome, Unusable):
        return outcome._replace(reason=f"{path} {outcome.reason}")
    outcome.path, outcome.seconds = str(path), time.monotonic() - started
    return outcome


def rechecked(claim: Claim, certificate: Any, digits: int) -> Result | Unusable:
    """Raises `Rejected` if the kernel does."""
    accepted = check_certificate(certificate)
    stale = Unusable("is stale: it was made for another statement")
    if accepted.name != claim.name:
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
    return explained(result)


def explained(result: Result) -> Result:
    """Puts the counterexample of a refuted claim into words."""
    if result.verdict == "refuted" and result.certificate:
        from ..report.counterexample import explanation

        try:
            result.notes[:0] = explanation(result.certificate)
        except Exception as error:  # the kernel's verdict stands, with or without the words
            result.notes.append(f"the counterexample cannot be displayed ({error!r})")
    return result
