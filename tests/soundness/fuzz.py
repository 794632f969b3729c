"""Fuzzes the kernel, the provers and the readers: python tests/soundness/fuzz.py [OPTION...]

Each part has seeded streams of distinct inputs. They advance together, in stages, and their state
is saved, so a run that was stopped has an even sample and goes on with `--resume`.
Prints each fault with its input, and then exits 1.
"""

import argparse
import json
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parents[1]))

from soundness.streams import FAULT, Progress

from proofcheck.running.memory import tune_memory

PARTS = {"forgeries": 1_000_000, "claims": 10_000, "files": 10_000, "papers": 2_000}
STAGES = 20


def streams_of(part):
    return import_module(f"soundness.fuzz_{part}").streams()


def advanced(part, name, seed, goal, folder):
    path = folder / f"{part}-{seed}-{name}.json"
    progress = Progress(**json.loads(path.read_text())) if path.exists() else Progress()
    if progress.counted < goal:
        progress.advance(streams_of(part)[name], f"{seed} {part} {name}", goal)
        path.with_suffix(".new").write_text(json.dumps(vars(progress)))
        path.with_suffix(".new").replace(path)
    progress.seen.clear()  # only the file needs them
    return progress


def goals(part, count):
    shares = {name: stream.share for name, stream in streams_of(part).items()}
    whole = sum(shares.values())
    return {name: -(-count * share // whole) for name, share in shares.items()}


def report(part, results):
    """Returns the number of faults."""
    outcomes = sum((Counter(progress.outcomes) for progress in results), Counter())
    faults = [fault for progress in results for fault in progress.faults]
    counted, seconds = (sum(getattr(p, key) for p in results) for key in ("counted", "seconds"))
    print(*(f"{FAULT}: {fault}\n\n" for fault in faults), sep="", end="")
    print(f"{counted} {part}, {len(faults)} faults, {seconds:.0f} s of CPU")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:9} {outcome}", flush=True)
    return len(faults)


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    for part, count in PARTS.items():
        parser.add_argument(f"--{part}", type=int, default=count, help=f"default: {count}")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--state", type=Path, default=Path(".fuzz"), help="a folder")
    parser.add_argument("--resume", action="store_true", help="keep what earlier runs have done")
    options = parser.parse_args(arguments)
    tune_memory()
    options.state.mkdir(exist_ok=True)
    counts = {part: count for part in PARTS if (count := getattr(options, part))}
    for part in () if options.resume else counts:
        for path in options.state.glob(f"{part}-{options.seed}-*.json"):
            path.unlink()
    results = {}
    with ProcessPoolExecutor(options.jobs) if options.jobs > 1 else nullcontext() as pool:
        for stage in range(1, STAGES + 1):
            for part, count in counts.items():
                tasks = [
                    (part, name, options.seed, goal, options.state)
                    for name, goal in goals(part, count * stage // STAGES).items()
                ]
                each = pool.map if pool else map
                results[part] = list(each(advanced, *zip(*tasks, strict=True)))
            faults = sum(len(progress.faults) for found in results.values() for progress in found)
            print(f"stage {stage} of {STAGES}, {faults} faults", file=sys.stderr, flush=True)
    return int(sum(report(part, found) for part, found in results.items()) > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
