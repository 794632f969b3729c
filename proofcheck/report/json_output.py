"""What `--json` prints."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..claims.misreadings import misreadings
from ..kernel.__main__ import VACUOUS_WARNING
from ..kernel.certificate import Accepted
from ..kernel.tiers import COVERS

if TYPE_CHECKING:
    from ..results import Result


def json_text(records: Iterable[dict[str, Any]]) -> str:
    return json.dumps({"results": list(records)}, indent=1)


def result_record(result: Result) -> dict[str, Any]:
    record = _record(
        result.name, result.verdict, result.claim.expected, result.path, result.seconds
    )
    if result.lower is not None:
        record |= {"lower": result.lower, "upper": result.upper}
    elif result.estimate is not None:
        record["estimate"] = result.estimate
    if result.form is not None:
        record["form"] = result.form
    if result.covers:
        record["covers"] = result.covers
    return record | ({"warnings": result.warnings} if result.warnings else {})


def verification_record(
    name: str, path: str, outcome: Accepted | Exception, seconds: float
) -> dict[str, Any]:
    if not isinstance(outcome, Accepted):
        return _record(name, "rejected", None, path, seconds) | {"reason": str(outcome)}
    record = _record(name, outcome.verdict, outcome.verdict, path, seconds)
    record |= {"statement": outcome.statement, "tiers": list(outcome.tiers)}
    if "probability" in outcome.tiers:
        record["covers"] = COVERS
    warnings = [VACUOUS_WARNING] if outcome.may_be_vacuous else []
    warnings += misreadings(outcome.statement, outcome.verdict)
    return record | ({"warnings": warnings} if warnings else {})


def _record(
    name: str, verdict: str, expected: str | None, path: str | None, seconds: float
) -> dict[str, Any]:
    return {
        "name": name,
        "verdict": verdict,
        "expected": expected,
        "certificate": path,
        "seconds": round(seconds, 3),
    }
