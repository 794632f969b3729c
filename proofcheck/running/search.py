"""The search for one claim, as a worker runs it. Importing this loads the provers."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from ..claims.model import BadInput, Claim
from ..kernel.certificate import Proven
from ..provers.decide import decide
from ..provers.trace import trace_lines, tracing
from ..provers.work import until
from ..results import Result
from .stored import explained

_WORDING_SECONDS = 0.75


def searched(
    claim: Claim, timeout: float, digits: int, interim: Path, is_traced: bool = False
) -> Result:
    """`interim` gets the note of a `tested` verdict, in case this process has to be killed."""
    if is_traced:
        with tracing() as root:
            result = searched(claim, timeout, digits, interim)
        result.trace = trace_lines(root)
        return result
    started = time.monotonic()
    proofs: list[Proven] = []

    def on_tested(note: str) -> None:
        with suppress(OSError):
            interim.write_text(note)

    try:
        result = decide(claim, timeout, digits, on_tested, proofs)
        # The words must not cost the verdict.
        deadline = max(started + timeout, time.monotonic()) + _WORDING_SECONDS
        until(deadline, lambda: explained(result, deadline, proofs))
    except BadInput:
        raise
    except MemoryError:
        result = Result(claim, "open", notes=["the search ran out of memory"])
    except Exception as error:  # one claim's fault must not cost the others their verdicts
        result = Result(claim, "open", notes=[f"the search failed, which is a bug: {error!r}"])
    result.seconds = time.monotonic() - started
    return result
