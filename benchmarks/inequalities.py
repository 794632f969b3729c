"""Claims decided, and the median time for one, beside z3 and SymPy.

Usage: python benchmarks/inequalities.py [--timeout SECONDS] [FILE.claims ...]

The tools take turns in one warm worker, under one time limit. A verdict against the claim's
`expect` counts as wrong, not as decided. peers.py says what the other two are given. Exits 1 unless
proofcheck decides more than either, none wrongly, with a median of at most 1.5 times z3's.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import time
from concurrent.futures import TimeoutError as FutureTimeout
from pathlib import Path
from typing import NamedTuple

import peers
from pebble import ProcessExpired, ProcessPool
from startup import ROOT

from proofcheck.claims.model import Claim
from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.decide import decide

FILES = [ROOT / "tests" / "provers" / "scalar.claims"]
TOOLS = ("proofcheck", "z3", "SymPy")
VERDICTS = ("proved", "refuted")
RATIO = 1.5
WARM_UP = "real x, y\nassume x > 1\nclaim warm: x^4 + y^4 + 2 > 4*x*y"


class Outcome(NamedTuple):
    verdict: str | None
    seconds: float


def verdict_of(tool: str, claim: Claim, limit: float) -> str | None:
    if tool == "proofcheck":
        return decide(claim, limit).verdict
    return (peers.by_z3 if tool == "z3" else peers.by_sympy)(Statement(claim.statement()))


def warm_up() -> None:
    for tool in TOOLS:
        verdict_of(tool, read_text(WARM_UP)[0], 60)


def timed(tool: str, path: Path, index: int, limit: float) -> Outcome:
    claim = read_file(path)[index]
    started = time.perf_counter()
    return Outcome(verdict_of(tool, claim, limit), time.perf_counter() - started)


def outcome(pool: ProcessPool, tool: str, path: Path, index: int, limit: float) -> Outcome:
    try:
        return pool.schedule(timed, (tool, path, index, limit), timeout=limit).result()
    except (FutureTimeout, ProcessExpired):
        return Outcome(None, limit)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--timeout", type=float, default=10, help="for each tool and claim")
    options = parser.parse_args()
    claims = [
        (path, index, claim)
        for path in options.files
        for index, claim in enumerate(read_file(path))
        if claim.kind == "claim"
    ]
    if not claims:
        parser.error("these files have no claim")
    times: dict[str, list[float]] = {tool: [] for tool in TOOLS}
    decided, wrong = dict.fromkeys(TOOLS, 0), dict.fromkeys(TOOLS, 0)
    print(f"{'':40}" + "".join(f"{tool:>18}" for tool in TOOLS))
    with ProcessPool(1, initializer=warm_up) as pool:
        for path, index, claim in claims:
            line = f"{claim.name:40}"
            for tool in TOOLS:
                verdict, spent = outcome(pool, tool, path, index, options.timeout)
                is_wrong = {verdict, claim.expected} == set(VERDICTS)
                wrong[tool] += is_wrong
                decided[tool] += verdict in VERDICTS and not is_wrong
                times[tool].append(spent)
                line += f"{'WRONG' if is_wrong else verdict or '-':>10}{spent:6.2f} s"
            print(line, flush=True)
    print()
    for tool in TOOLS:
        counts = f"{decided[tool]} of {len(claims)} decided, {wrong[tool]} wrong"
        print(f"{tool:14}{counts}, median {statistics.median(times[tool]):.3f} s")
    ratio = statistics.median(times["proofcheck"]) / statistics.median(times["z3"])
    targets = {
        "more decided than by either, none wrong": not wrong["proofcheck"]
        and decided["proofcheck"] > max(decided["z3"], decided["SymPy"]),
        f"median over z3's: ratio {ratio:.2f}, target {RATIO}": ratio <= RATIO,
    }
    for title, is_met in targets.items():
        print(f"{title}: {'met' if is_met else 'MISSED'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
