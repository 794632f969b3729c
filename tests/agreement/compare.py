"""Holds the kernel to the second checker: on every stored certificate, then on forgeries.

Exits with 1 if either does not accept a stored certificate, or if a forgery shows a fault.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from agreement import originals
from agreement.tally import Tally
from agreement.verdicts import ACCEPTS, by_second_checker

from proofcheck.running.memory import tune_memory

EXCERPTS = 16  # for each rule
CITATIONS = 20  # in each round


def compare_stored(paths):
    command = [sys.executable, "-S", "-m", "proofcheck.kernel", *paths]
    kernel = subprocess.run(command, cwd=originals.ROOT, capture_output=True, text=True)
    if kernel.returncode:
        print(kernel.stdout, kernel.stderr, sep="\n")
    failed = [(p, v) for p in paths if (v := by_second_checker(p)).word != ACCEPTS]
    for path, verdict in failed:
        print(f"{path}: the second checker {verdict.word}: {verdict.reason}")
    print(
        f"{len(paths):,} certificates: the kernel accepts {'not ' * bool(kernel.returncode)}all,"
        f" and the second checker {len(paths) - len(failed):,}",
        flush=True,
    )
    return not (kernel.returncode or failed)


def compare_forgeries(tally, paths, goal, is_verbose):
    rng, pool = random.Random(tally.seed), originals.seeds()
    for excerpts in originals.excerpts(paths).values():
        pool += rng.sample(excerpts, min(EXCERPTS, len(excerpts)))
    pool, citing = [*filter(tally.is_usable, pool)], originals.citing()
    for round in count():
        if len(tally.seen) >= goal:
            break
        print(
            f"{len(tally.seen):,} forgeries, {len(tally.faults)} faults", end="\r", file=sys.stderr
        )
        for original in pool:
            tally.forge(original, round)
        for turn in range(CITATIONS):
            tally.forge_citations(citing, originals.CITING_ROOT, round * CITATIONS + turn)
    for text in tally.undecided if is_verbose else []:
        print(f"\nsettled by one alone: {text}")
    for text in tally.faults:
        print(f"\nFAULT: {text}")
    print(f"\n{len(tally.seen):,} distinct forgeries of {len(pool) + 1:,} originals")
    print(tally.table())
    print(
        f"Both reject at a step in {tally.same_step.total():,}, and at the same step in"
        f" {tally.same_step[True]:,}.\nOne alone settles {len(tally.undecided):,}, by its intervals"
        f" or its work. Faults: {len(tally.faults):,}."
    )
    return not tally.faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="more certificates to compare")
    parser.add_argument("--count", type=int, default=20_000, help="the least number of forgeries")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--forgeries-only", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="list what one alone settles")
    options = parser.parse_args()
    for folder in options.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is no folder")
    tune_memory()
    paths = originals.stored(folder.resolve() for folder in options.folders)
    is_agreed = options.forgeries_only or compare_stored(paths)
    if options.count > 0:
        with tempfile.TemporaryDirectory() as folder:
            tally = Tally(Path(folder), options.seed)
            is_agreed &= compare_forgeries(tally, paths, options.count, options.verbose)
    return 0 if is_agreed else 1


if __name__ == "__main__":
    sys.exit(main())
