"""The five identities in every dimension, beside SymPy at d = 2 with explicit entries.

Both are timed as whole processes, on one core. Exits 1 unless proofcheck is the faster.
"""

from __future__ import annotations

import statistics
import sys
import tempfile

from startup import IDENTITIES, seconds

ROUNDS = 3
BY_SYMPY = """
from sympy import BlockMatrix, Matrix, Symbol, cancel, eye, symbols, zeros

def symmetric(name):
    return Matrix(2, 2, lambda i, j: Symbol(f"{name}{min(i, j)}{max(i, j)}"))

def blocks(*rows):
    return Matrix(BlockMatrix(rows))

H, P, S, I = *map(symmetric, "hps"), eye(2)
eta, rho, lam = symbols("eta rho lam")
tau = rho / eta
L = blocks([rho * P * H, (1 - rho) * P], [-tau * H, tau * I])
B = blocks([-eta * rho * P], [rho * I])
Sw = blocks([rho**2 * P * S * P, -rho * tau * P * S], [-rho * tau * S * P, tau**2 * S])
Q = blocks([H, (eta * H * P - I) / 2], [(eta * P * H - I) / 2, (1 - rho) / tau * P])
inverse, step = L.inv(), eye(4) - eta * L
reduced = lam * (lam - tau) * I - (rho * lam - tau) * P * H
gaps = [
    inverse - blocks([(P * H).inv(), -(1 - rho) / tau * H.inv()], [P.inv(), rho / tau * I]),
    (inverse * Sw * inverse.T)[:2, :2] - H.inv() * S * H.inv(),
    inverse * B / eta - blocks([-H.inv()], [zeros(2)]),
    step.T * Q * step - (1 - rho) * Q,
    [(lam * eye(4) - L).det("berkowitz") - reduced.det()],
]
assert all(cancel(entry) == 0 for gap in gaps for entry in gap)
"""


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        prove = ["-m", "proofcheck", "prove", "sa-adam", "--fresh", "--jobs", "1", "--out", folder]
        prove += [f"--only={name}" for name in IDENTITIES]
        rounds = [(seconds(prove), seconds(["-c", BY_SYMPY])) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"proofcheck, every d: {ours:.2f} s; SymPy, d = 2: {theirs:.2f} s; median of {ROUNDS}")
    print(f"ratio {ours / theirs:.2f}, target under 1: {'met' if ours < theirs else 'MISSED'}")
    return 0 if ours < theirs else 1


if __name__ == "__main__":
    sys.exit(main())
