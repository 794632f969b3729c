"""`read` on a generated paper of 100 links, and on one ten times as long. Exits 1 on a miss.

Each section has other coefficients, so that no two links come to the same claim. One link in ten
has a slip, and one in ten rests on something that the paper does not say. Times are CPU times
of all processes, so that more cores do not flatter them.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from string import Template

from identities import reported
from startup import PEER, ROOT

IMPORTS, RATIO, LINKS_OF_A_SECTION = 120, 12, 10
SECTION = Template(
    r"""
\section{A step of length 1/@{c}}
\begin{lemma}
Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth, where $L > 0$.
Let $0 < \eta \le 1/L$,
let $\mathbf{u} \in \mathbb{R}^d$ and $\mathbf{A} \in \mathbb{R}^{d \times d}$, and define
$\mathbf{x}_{k+1} = \mathbf{x}_k - \frac{\eta}{@c} \nabla f(\mathbf{x}_k)$. Then each step descends.
\end{lemma}
\begin{proof}
By smoothness,
\begin{align}
@c f(\mathbf{x}_{k+1})
&\le @c f(\mathbf{x}_k)
  + @c \langle \nabla f(\mathbf{x}_k), \mathbf{x}_{k+1} - \mathbf{x}_k \rangle
  + \frac{@c L}{2} \|\mathbf{x}_{k+1} - \mathbf{x}_k\|^2 \\
&= @c f(\mathbf{x}_k) - \eta \left(1 - \frac{L \eta}{2 \cdot @c}\right)
  \|\nabla f(\mathbf{x}_k)\|^2 \\
&\le @c f(\mathbf{x}_k) - \frac{\eta}{2} \|\nabla f(\mathbf{x}_k)\|^2.
\end{align}
Expanding the square, we get
\begin{align}
\|\mathbf{x}_{k+1} - \mathbf{u}\|^2
&= \|\mathbf{x}_k - \mathbf{u}\|^2
  - \frac{2 \eta}{@c} \langle \nabla f(\mathbf{x}_k), \mathbf{x}_k - \mathbf{u} \rangle
  + \frac{\eta^2}{@c^2} \|\nabla f(\mathbf{x}_k)\|^2 \\
&\le \|\mathbf{x}_k - \mathbf{u}\|^2 - \frac{2 \eta}{@c} (f(\mathbf{x}_k) - f(\mathbf{u}))
  + \frac{\eta^2}{@c^2} \|\nabla f(\mathbf{x}_k)\|^2.
\end{align}
Summing, we have
\[ \sum_{k=0}^{N-1} @c (f(\mathbf{x}_k) - f(\mathbf{x}_{k+1}))
  = @c f(\mathbf{x}_0) - @c f(\mathbf{x}_N). \]
We also have
\[ \|\mathbf{A} \mathbf{u} - @c \mathbf{u}\|^2
  = \mathbf{u}^\top (\mathbf{A} - @c I)^\top (\mathbf{A} - @c I) \mathbf{u}. \]
By Young's inequality,
\[ 2 \langle \mathbf{u}, \mathbf{x}_k \rangle
  \le @c \|\mathbf{u}\|^2 + \frac{1}{@c} \|\mathbf{x}_k\|^2. \]
Hence
\[ \|\mathbf{u} - @c \mathbf{x}_k\|^2
  = \|\mathbf{u}\|^2 - @c \langle \mathbf{u}, \mathbf{x}_k \rangle + @c^2 \|\mathbf{x}_k\|^2. \]
Finally, we have
\[ \|\mathbf{x}_k - \mathbf{u}\|^2 \le @c D^2. \]
\end{proof}
""".replace("$", "$$").replace("@", "$")
)


def paper(links: int) -> str:
    # Large coefficients cost more, so papers of every length take theirs from all over one range.
    sections = (SECTION.substitute(c=2 + 37 * n % 101) for n in range(links // LINKS_OF_A_SECTION))
    return "\\documentclass{article}\n\\begin{document}" + "".join(sections) + "\\end{document}\n"


def timed(*arguments: str) -> tuple[float, bytes]:
    before, command = os.times(), [sys.executable, *arguments]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False).stdout
    return sum(os.times()[2:4]) - sum(before[2:4]), output


def read(path: Path) -> tuple[float, Counter[str]]:
    out = str(path.with_suffix(""))
    seconds, output = timed("-m", "proofcheck", "read", str(path), "--out", out, "--json")
    return seconds, Counter(link["status"] for link in json.loads(output)["links"])


def main() -> int:
    peer = statistics.median(timed(*PEER)[0] for _ in range(5))
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.tex"), Path(folder, "long.tex")
        short.write_text(paper(100))
        long.write_text(paper(1000))
        (first, counts), (again, _), (tenfold, more) = read(short), read(short), read(long)
    expected = Counter({"follows": 80, "does not follow": 10, "undecided": 10})
    print(f"import sympy {peer:.2f} s; a second run of 100 links {again:.1f} s")
    speed = f"100 links {first:.1f} s, {first / peer:.0f} imports, target at most {IMPORTS}"
    growth = f"1,000 links {tenfold:.1f} s, ratio {tenfold / first:.1f}, target under {RATIO}"
    results = [
        reported(f"statuses {dict(counts)}", counts == expected),
        reported(f"statuses {dict(more)}", more == {k: 10 * n for k, n in expected.items()}),
        reported(speed, first / peer <= IMPORTS),
        reported(growth, tenfold / first < RATIO),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
