"""A chain of 100 lemmas against one of 10, as whole processes. Exits 1 on a missed target."""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

from identities import reported
from startup import seconds

RATIO = 30


def chain(length: int) -> str:
    text = "sequence a\nassume a(0) <= 1\nassume a(k + 1) <= a(k)/2 + 1 for k >= 0\n"
    text += "claim l0: a(0) <= 1\n"
    for k in range(1, length):
        text += f"claim l{k}:\n    use l{k - 1}\n    show a({k}) <= 2 - 1/2^{k}\n"
    return text


def costs(length: int) -> dict[str, float]:
    """A command that fails, as `prove` does if any lemma is not proved, ends the benchmark."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.claims")
        path.write_text(chain(length))
        prove = ["-m", "proofcheck", "prove", str(path), "--out", folder]
        last = Path(folder, "chain", f"l{length - 1}.json")
        measured = {
            "prove": seconds(prove),
            "prove --check": seconds([*prove, "--check"]),
            "verify the folder": seconds(["-m", "proofcheck", "verify", folder]),
            "verify the last": seconds(["-m", "proofcheck", "verify", str(last)]),
        }
        citing = sum("cites" in json.loads(file.read_bytes()) for file in last.parent.iterdir())
        if citing < length - 2:  # the first is a hypothesis, so the second need not cite it
            sys.exit(f"only {citing} of {length} proofs use their lemma, so this is no chain")
        return measured


def main() -> int:
    short, long = costs(10), costs(100)
    met = []
    for name in short:
        ratio = long[name] / short[name]
        line = f"{name}: 10 lemmas {short[name]:.1f} s, 100 lemmas {long[name]:.1f} s"
        met.append(reported(f"{line}, ratio {ratio:.1f}, target at most {RATIO}", ratio <= RATIO))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
