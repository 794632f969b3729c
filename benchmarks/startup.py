"""Whole-process time of checking certificates, as a ratio to `python -c "import sympy"`.

The commands take turns, so that a busy machine slows them alike. Exits 1 if a target is missed.
"""

from __future__ import annotations

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 9
IDENTITIES = ("block_inverse", "projection", "leading_coefficient", "one_step", "characteristic")
FILES = [f"certificates/sa-adam/{name}.json" for name in IDENTITIES]
PEER = ["-c", "import sympy"]
# Python's arguments, and the ratio to stay under.
COMMANDS = {
    "verify, five identities": (["-m", "proofcheck", "verify", *FILES], 0.5),
    "kernel alone, five identities": (["-S", "-m", "proofcheck.kernel", *FILES], 0.5),
}


def seconds(arguments: list[str], folder: Path = ROOT) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> int:
    # pip compiles what it installs, SymPy included; a checkout may have no bytecode yet.
    compileall.compile_dir(ROOT / "proofcheck", quiet=1)
    runs = [PEER, *(arguments for arguments, _ in COMMANDS.values())]
    rounds = [[seconds(arguments) for arguments in runs] for _ in range(ROUNDS)]
    peer, *medians = map(statistics.median, zip(*rounds, strict=True))
    print(f"{'import sympy':32}{peer:7.3f} s   median of {ROUNDS}")
    misses = 0
    for (title, (_, target)), median in zip(COMMANDS.items(), medians, strict=True):
        ratio = median / peer
        misses += ratio >= target
        mark = "met" if ratio < target else "MISSED"
        print(f"{title:32}{median:7.3f} s   ratio {ratio:.2f}, target under {target}: {mark}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
