"""A certificate, and the work that led to it, depend on the claim alone."""

import json
import os
import subprocess
import sys

import pytest

CLAIMS = """
dim n
matrix A, B : n x n
matrix S : n x n
vector u, v : n
integer m
real x, y
claim inverses:
    assume invertible(I + A*B)
    show inv(I + B*A)*B = B*inv(I + A*B)
claim telescoping:
    assume m >= 1
    show sum(1/(k*(k + 1)), k, 1, m) <= 1
claim logarithm:
    assume x > 0 and y > 0
    have x/y + y/x >= 2
    show log(x*y) <= x + y - 2
claim order:
    assume S > 0
    show S + inv(S) >= 2*I
claim triangle: norm(A*(u + v)) <= norm(A)*(norm(u) + norm(v))
claim wrong: trace(A*B)^2 <= trace(A*A)*trace(B*B)
simplify short: (A + B)^2 - A*B - B*A
value series: sum(1/k^3, k, 1, oo)
value twice: 2*sum(1/k^3, k, 1, oo)
"""
SCRIPT = """
import json, signal, sys, time
if is_other := sys.argv[1] == "other":
    for name in {"SIGALRM", "setitimer"} & set(dir(signal)):
        delattr(signal, name)
    clock, litter = time.monotonic, [[n] * (n % 50) for n in range(10_000)][::3]
    time.monotonic = lambda: 1000 * clock()  # as on a machine that is 1000 times slower
from proofcheck.claims.reader import read_text
from proofcheck.provers.decide import decide
from proofcheck.provers.work import spent, within

if is_other:  # here everything is loaded beforehand, and there when a search first needs it
    import importlib, pathlib, proofcheck
    root = pathlib.Path(proofcheck.__file__).parent
    for path in [*root.glob("provers/**/[a-z]*.py"), *root.glob("sampling/**/[a-z]*.py")]:
        name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        assert within(0, lambda: importlib.import_module(name)), f"importing {name} is work"
found = {}
for claim in read_text(sys.stdin.read())[:: -1 if is_other else 1]:
    start = spent()
    result = decide(claim, 10**6 if is_other else 60, 12)
    found[claim.name] = [spent() - start, json.dumps(result.certificate)]
print(json.dumps(found))
"""


def run(kind, seed):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, kind],
        input=CLAIMS,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONHASHSEED": seed},
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.slow
def test_neither_hashes_nor_order_nor_the_clock_nor_signals_matter():
    plain = run("plain", "1")
    assert all(certificate != "null" for _, certificate in plain.values())
    assert run("other", "2") == plain
