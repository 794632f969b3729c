"""CPU time of enclosing the SA-Adam variance at 10^8 steps, against a plain mpmath loop.

The loop is timed on 10^4 steps and scaled. Exits 1 if a target is missed.
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from mpmath import mp

from proofcheck.claims.reader import Settings, read_file
from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.decide import decide

CLAIMS = Path(__file__).resolve().parent.parent / "proofcheck/papers/sa_adam/variance.claims"
GAMMAS = ("0.75", "0.85", "0.95", "1")
HORIZON, LOOP_STEPS, DIGITS = 10**8, 10**4, 20
_Value = TypeVar("_Value")


def timed(work: Callable[[], _Value]) -> tuple[float, _Value]:
    started = time.process_time()
    value = work()
    return time.process_time() - started, value


def plain_loop(gamma: str) -> Any:
    """Steps the six second moments, with digits to spare for the rounding of 10^8 steps."""
    with mp.workdps(DIGITS + 10):
        eta0, alpha, power = mp.mpf("0.2"), mp.mpf("0.7"), mp.mpf(gamma)
        xx = xm = mm = xs = ms = ss = mp.zero
        for t in range(1, LOOP_STEPS + 1):
            eta, rho = eta0 * t**-alpha, t**-power
            q = 1 - rho
            ss, xs, ms = ss + 2 * xs + xx, xs + xx, ms + xm
            mm = q * q * mm + 2 * q * rho * xm + rho * rho * (xx + 1)
            xm, ms = q * xm + rho * xx, q * ms + rho * xs
            xx, xm, xs = xx - 2 * eta * xm + eta * eta * mm, xm - eta * mm, xs - eta * ms
        return ss / LOOP_STEPS


def certificate_at(gamma: str, horizon: int) -> Any:
    claims = read_file(CLAIMS, settings=Settings({"gamma": gamma, "horizon": str(horizon)}))
    result = decide(next(c for c in claims if c.name == "variance_at_horizon"), 600, DIGITS)
    if result.verdict != "proved" or result.digits != DIGITS:
        sys.exit(f"gamma = {gamma}, horizon {horizon}: not proved to {DIGITS} digits")
    return result.certificate


def main() -> int:
    certificate_at("1", LOOP_STEPS)  # so that no timing includes an import
    misses = 0
    for gamma in GAMMAS:
        loop = timed(partial(plain_loop, gamma))[0] * HORIZON / LOOP_STEPS
        proving, certificate = timed(partial(certificate_at, gamma, HORIZON))
        verifying = timed(partial(check_certificate, certificate))[0]
        further = timed(partial(certificate_at, gamma, 10 * HORIZON))[0] / proving
        size = len(json.dumps(certificate, indent=1)) / 1000
        print(
            f"gamma = {gamma}: loop {loop:.0f} s, prove {proving:.2f} s, verify {verifying:.2f} s"
        )
        for title, figure, target, is_met in (
            ("times faster to prove", loop / proving, "at least 1000", loop >= 1000 * proving),
            ("times faster to verify", loop / verifying, "at least 5000", loop >= 5000 * verifying),
            ("cost of ten times the horizon", further, "at most 4", further <= 4),
            ("certificate, kB", size, "under 500", size < 500),
        ):
            misses += not is_met
            print(f"  {title:32}{figure:9.1f}, target {target}: {'met' if is_met else 'MISSED'}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
