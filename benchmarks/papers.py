"""Both bundled papers, with stored certificates and afresh. Exits 1 if a target is missed.

The fresh run also fails if a change to the provers has lost a claim.
"""

from __future__ import annotations

import sys
import tempfile

from identities import reported
from startup import PEER, seconds

# In times of `import sympy`: a minute, and five, where that takes half a second.
KEPT_RATIO, FRESH_RATIO = 120, 600


def is_met(title: str, flags: list[str], target: int) -> bool:
    peer = min(seconds(PEER) for _ in range(3))
    spent = seconds(["-m", "proofcheck", "prove", *flags])
    line = f"{title}: {spent:.1f} s, ratio {spent / peer:.0f}, target under {target}"
    return reported(line, spent / peer < target)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [
            is_met("afresh", ["--fresh", "--out", folder], FRESH_RATIO),
            is_met("with those certificates", ["--out", folder], KEPT_RATIO),
        ]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
