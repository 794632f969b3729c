"""Median whole-process time to prove and to verify a claim about random variables.

Usage: python benchmarks/probability.py [FILE.claims]

Each claim has processes of its own, and `import sympy` takes turns with them. Exits 1 unless every
claim is decided as expected and both medians meet their targets.
"""

from __future__ import annotations

import argparse
import compileall
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from startup import PEER, ROOT, seconds

from proofcheck.claims.reader import read_file

TIMEOUT = 30
TARGETS = {"prove": 10, "verify": 1}  # in imports


def timed(path: Path, name: str) -> dict[str, float]:
    """A claim that is not decided as expected takes for ever."""
    with tempfile.TemporaryDirectory() as out:
        options = ["--only", name, "--jobs", "1", "--timeout", str(TIMEOUT), "--out", out]
        try:
            proving = seconds(["-m", "proofcheck", "prove", str(path), *options])
            return {"prove": proving, "verify": seconds(["-m", "proofcheck", "verify", out])}
        except subprocess.CalledProcessError:
            return dict.fromkeys(TARGETS, math.inf)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = ROOT / "benchmarks" / "probability.claims"
    parser.add_argument("file", nargs="?", type=Path, default=default)
    path = parser.parse_args().file.resolve()
    if not (claims := read_file(path)):
        parser.error("this file has no claim")
    compileall.compile_dir(ROOT / "proofcheck", quiet=1)
    imports, rows = [], []
    print(f"{'':40}" + "".join(f"{job:>10}" for job in TARGETS))
    for claim in claims:
        imports.append(seconds(PEER))
        rows.append(row := timed(path, claim.name))
        print(f"{claim.name:40}" + "".join(f"{row[job]:8.2f} s" for job in TARGETS), flush=True)
    peer, decided = statistics.median(imports), sum(math.isfinite(row["prove"]) for row in rows)
    targets = {f"{decided} of {len(rows)} decided as expected": decided == len(rows)}
    for job, target in TARGETS.items():
        median = statistics.median(row[job] for row in rows)
        title = f"{job}: median {median:.2f} s, ratio {median / peer:.2f}, target at most {target}"
        targets[title] = median / peer <= target
    print(f"\nimport sympy: {peer:.3f} s")
    for title, is_met in targets.items():
        print(f"{title}: {'met' if is_met else 'MISSED'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
