"""A file of 2,000 claims against one of 200, as whole processes. Exits 1 on a missed target."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from identities import reported
from startup import seconds

RATIO = 12


def cost(count: int) -> float:
    claims = (f"claim c{k}: (A + {k}*B)'*A = A'*A + {k}*B'*A\n" for k in range(count))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "many.claims")
        path.write_text("dim n\nmatrix A, B : n x n\n" + "".join(claims))
        return seconds(["-m", "proofcheck", "prove", str(path), "--out", folder])


def main() -> int:
    few, many = cost(200), cost(2_000)
    line = f"200 claims {few:.1f} s, 2,000 claims {many:.1f} s, ratio {many / few:.1f}"
    return 0 if reported(f"{line}, target under {RATIO}", many / few < RATIO) else 1


if __name__ == "__main__":
    sys.exit(main())
