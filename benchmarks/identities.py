"""Time per identity in a warm process, search and check together, as a ratio to `import sympy`.

Usage: python benchmarks/identities.py [FILE.claims]. It also shows how time and certificate size
grow, and what a second job gains. Exits 1 if a target is missed.
"""

from __future__ import annotations

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from proofcheck.claims.reader import read_file, read_text
from proofcheck.provers.decide import decide

CLAIMS = Path(__file__).resolve().parent.parent / "tests" / "provers" / "identities.claims"
ROUNDS = 3
MEDIAN_RATIO = 0.3
# Multiplying three matrices of m x m blocks gives m^4 words; 2^m would show on words of length 64.
DEGREE = 5
SPEED_UP = 1.5


def seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def reported(line: str, is_met: bool) -> bool:
    print(f"{line}: {'met' if is_met else 'MISSED'}")
    return is_met


def median_is_met(path: Path) -> bool:
    claims = [claim for claim in read_file(path) if claim.kind == "claim"]
    decide(read_text("real x\nclaim warm: x = x")[0])
    peers, results = [], []
    for index, claim in enumerate(claims):
        # The peer takes turns with the claims, so that a busy machine slows them alike.
        if index % max(1, len(claims) // 9) == 0:
            peers.append(seconds("-c", "import sympy"))
        results.append(decide(claim))
    peer, median = statistics.median(peers), statistics.median(r.seconds for r in results)
    slowest = max(results, key=lambda result: result.seconds)
    decided = sum(result.verdict in ("proved", "refuted") for result in results)
    print(f"import sympy {peer:.3f} s; {decided} of {len(results)} claims decided")
    print(f"slowest {slowest.seconds:.3f} s ({slowest.claim.name})")
    line = f"median {median:.3f} s, ratio {median / peer:.2f}, target under {MEDIAN_RATIO}"
    return reported(line, median / peer < MEDIAN_RATIO)


def block_product(count: int) -> str:
    """The transpose of a product of matrices of count x count distinct blocks."""
    lines = ["dim n"]
    for name in "XY":
        rows = [", ".join(f"{name}{i}_{j}" for j in range(count)) for i in range(count)]
        lines += [f"matrix {', '.join(rows)} : n x n", f"let {name} = [{'; '.join(rows)}]"]
    return "\n".join([*lines, "claim blocks: (X*Y*X)' = X'*Y'*X'"])


def telescope(length: int) -> str:
    """A difference of two words, as a sum of words that differ in one letter each."""
    a, b = ([f"{name}{i}" for i in range(length)] for name in "AB")
    steps = ("*".join([*b[:i], f"({a[i]} - {b[i]})", *a[i + 1 :]]) for i in range(length))
    claim = f"claim words: {'*'.join(a)} - {'*'.join(b)} = {' + '.join(steps)}"
    return f"dim n\nmatrix {', '.join(a + b)} : n x n\n{claim}"


def growth_is_met(title: str, family: Callable[[int], str], sizes: Sequence[int]) -> bool:
    print(f"\n{title:>12}{'seconds':>10}{'bytes':>10}")
    costs = []
    for size in sizes:
        results = [decide(read_text(family(size))[0]) for _ in range(ROUNDS)]
        if any(result.verdict != "proved" for result in results):
            return reported(f"{size:12} not proved", False)
        costs.append((min(r.seconds for r in results), len(json.dumps(results[0].certificate))))
        print(f"{size:12}{costs[-1][0]:10.3f}{costs[-1][1]:10}")
    half = sizes.index(sizes[-1] // 2)
    in_time, in_size = (math.log2(b / a) for a, b in zip(costs[half], costs[-1], strict=True))
    line = f"degree over the last doubling: time {in_time:.1f}, size {in_size:.1f}"
    return reported(f"{line}, target under {DEGREE}", max(in_time, in_size) < DEGREE)


def jobs_are_met() -> bool:
    """Its result means something only while two cores are idle."""
    with tempfile.TemporaryDirectory() as folder:
        command = ("-m", "proofcheck", "prove", str(CLAIMS), "--fresh", "--out", folder, "--jobs")
        one, two = seconds(*command, "1"), seconds(*command, "2")
    line = f"\n--jobs 1 {one:.1f} s, --jobs 2 {two:.1f} s on {os.cpu_count()} cores"
    return reported(
        f"{line}, speed-up {one / two:.2f}, target over {SPEED_UP}", one / two > SPEED_UP
    )


def main() -> int:
    outcomes = [
        median_is_met(Path(sys.argv[1]) if sys.argv[1:] else CLAIMS),
        growth_is_met("blocks", block_product, range(2, 9)),
        growth_is_met("word length", telescope, (4, 8, 16, 32, 64)),
        jobs_are_met(),
    ]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
