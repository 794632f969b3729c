"""`report` and `derive` with stored certificates, against `prove --check`. Exits 1 on a miss.

Give it targets and `--certificates DIR` to time your own claims. Each command is
a whole process, timed in the CPU seconds of itself and its workers, which the load changes least.
"""

from __future__ import annotations

import argparse
import compileall
import os
import sys
import tempfile
from pathlib import Path

from identities import reported
from startup import ROOT, seconds

RATIO = 3


def cpu_seconds(*arguments: str) -> float:
    before = os.times()
    seconds(["-m", "proofcheck", *arguments])
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="by default, both bundled papers")
    parser.add_argument("--certificates", default=ROOT / "certificates", type=Path)
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    given = parser.parse_args()
    targets = [os.path.abspath(t) if os.path.exists(t) else t for t in given.targets]
    common, stored = [*targets, "--jobs", given.jobs], str(given.certificates.resolve())
    compileall.compile_dir(ROOT / "proofcheck", quiet=1)
    peer = cpu_seconds("prove", *common, "--check", "--out", stored)
    print(f"prove --check: {peer:.1f} s", flush=True)
    met = []
    for command in ("report", "derive"):
        with tempfile.TemporaryDirectory() as out:
            spent = cpu_seconds(command, *common, "--certificates", stored, "--out", out)
        line = f"{command}: {spent:.1f} s, ratio {spent / peer:.2f}, target at most {RATIO}"
        met.append(reported(line, spent / peer <= RATIO))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
