"""Whole runs of `prove` on the bundled papers, as ratios to `python -c "import sympy"`.

Usage: python benchmarks/papers.py [check] [fresh] [edit]. `check` and `fresh` take the claims of
released.txt, and `fresh` also gives the peak memory. Exits 1 if a target is missed, and stops if a
claim has lost its verdict.
"""

from __future__ import annotations

import compileall
import os
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from identities import reported
from startup import PEER, ROOT, seconds

from proofcheck.claims.model import Claim
from proofcheck.claims.reader import Settings
from proofcheck.running.targets import read_targets

CHECK_RATIO, FRESH_RATIO, EDIT_RATIO, MOST_MEGABYTES = 10, 100, 3, 1000
CHECK_ROUNDS, EDITS = 5, 9
EDITED_PAPER = "sa-adam"
PAPERS = ROOT / "proofcheck" / "papers"
PROVE = ["-m", "proofcheck", "prove"]


def released() -> dict[Path, list[str]]:
    lines = Path(__file__).with_name("released.txt").read_text().splitlines()[1:]
    return {PAPERS / file: names for file, *names in map(str.split, lines)}


def prove_released(out: Path, flag: str) -> float:
    only = [f"--only={name}" for names in released().values() for name in names]
    return seconds([*PROVE, *map(str, released()), *only, flag, "--out", str(out)])


def is_within(title: str, spent: list[float], peers: list[float], target: int) -> bool:
    ours, peer = statistics.median(spent), statistics.median(peers)
    figures = f"{ours:.2f} s, or {ours / peer:.1f} imports of {peer:.2f} s"
    return reported(f"{title}: {figures}, target {target}", ours / peer <= target)


def check(folder: Path) -> list[bool]:
    for file, names in released().items():
        stored = ROOT / "certificates" / file.parent.name.replace("_", "-")
        (folder / file.stem).mkdir(exist_ok=True)
        for name in names:
            shutil.copy(stored / f"{name}.json", folder / file.stem)
    rounds = [(seconds(PEER), prove_released(folder, "--check")) for _ in range(CHECK_ROUNDS)]
    peers, spent = map(list, zip(*rounds, strict=True))
    return [is_within("prove --check", spent, peers, CHECK_RATIO)]


def fresh(folder: Path) -> list[bool]:
    peers = [seconds(PEER) for _ in range(3)]
    spent = prove_released(folder, "--fresh")
    peers += [seconds(PEER) for _ in range(3)]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # of the largest descendant
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    line = f"peak memory of a worker: {megabytes:.0f} MB, target under {MOST_MEGABYTES}"
    return [
        is_within("prove --fresh", [spent], peers, FRESH_RATIO),
        reported(line, megabytes < MOST_MEGABYTES),
    ]


def edited_claims() -> list[Claim]:
    """Evenly spaced among the released ones. No claim uses them, so an edit costs one search."""
    claims = read_targets([EDITED_PAPER], Settings())
    used = {lemma.name for claim in claims for lemma in claim.lemmas}
    names = {name for names in released().values() for name in names} - used
    chosen = [c for c in claims if c.name in names and (c.kind, c.expected) == ("claim", "proved")]
    return chosen[:: len(chosen) // EDITS][:EDITS]


def edit(folder: Path) -> list[bool]:
    """In a copy of the project, each claim in turn gets one more `show`, and the paper is run."""
    for part in ("proofcheck", f"certificates/{EDITED_PAPER}"):
        shutil.copytree(ROOT / part, folder / part)
    seconds([*PROVE, EDITED_PAPER], folder)  # the author's run before the edit
    peers, spent = [], []
    for claim in reversed(edited_claims()):  # so that the lines of the others stay where they are
        file = folder / Path(claim.path).resolve().relative_to(ROOT)
        lines = file.read_text().splitlines(keepends=True)
        end = claim.line
        while end < len(lines) and lines[end].startswith(" "):
            end += 1
        file.write_text("".join([*lines[:end], "    show 0 <= 1\n", *lines[end:]]))
        peers.append(seconds(PEER))
        spent.append(seconds([*PROVE, EDITED_PAPER], folder))
        print(f"  {claim.name}: {spent[-1]:.2f} s")
    return [is_within("prove after editing one claim", spent, peers, EDIT_RATIO)]


def main() -> int:
    rows = {row.__name__: row for row in (check, fresh, edit)}
    if not rows.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    compileall.compile_dir(ROOT / "proofcheck", quiet=1)
    outcomes = []
    for name in sys.argv[1:] or rows:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
            outcomes += rows[name](Path(folder))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
