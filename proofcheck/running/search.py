"""The search for one claim, as a worker runs it. Importing this loads the provers."""

from __future__ import annotations

import time

from ..claims.model import BadInput, Claim
from ..provers.decide import decide
from ..results import Result
from .stored import explained


def searched(claim: Claim, timeout: float, digits: int) -> Result:
    started = time.monotonic()
    try:
        result = explained(decide(claim, timeout, digits))
    except BadInput:
        raise
    except MemoryError:
        result = Result(claim, "open", notes=["the search ran out of memory"])
    except Exception as error:  # one claim's fault must not cost the others their verdicts
        result = Result(claim, "open", notes=[f"the search failed, which is a bug: {error!r}"])
    result.seconds = time.monotonic() - started
    return result
