"""A step of SA-Adam on the design of Section 6.1, as a ratio to drawing its random numbers.

Each time is the least CPU time of several rounds, in which the three take turns.
Exits 1 if the compiled loop misses its target, or if memory grows with the number of steps.
"""

from __future__ import annotations

import sys
import time
import tracemalloc
from collections.abc import Callable

import numpy as np

from proofcheck.papers.sa_adam.designs import Toeplitz
from proofcheck.papers.sa_adam.optimizers import Schedule
from proofcheck.papers.sa_adam.streams import CHUNK, Arm, Streams

ROUNDS, SAMPLES, VECTORISED, TARGET = 7, 1_024_000, 200, 1.5
DESIGN, SCHEDULE = Toeplitz(), Schedule(shift=0, second_shift=1)
D = len(DESIGN.u)


def drawing() -> None:
    generator, buffer = np.random.default_rng(0), np.empty((CHUNK, D + 1))
    for _ in range(SAMPLES // CHUNK):
        generator.standard_normal(out=buffer)


def compiled(steps: int = SAMPLES // Streams.batch) -> None:
    streams = Streams(DESIGN, (Arm("SA-Adam", SCHEDULE, True, True),), steps, 0)
    replicates = range(streams.batch)
    streams.advance(streams.start(replicates), replicates, 0, steps)


def vectorised() -> None:
    generator, root = np.random.default_rng(0), np.linalg.cholesky(DESIGN.hessian).T
    error, m, total = np.zeros((3, VECTORISED, D))
    v, (plain, varying) = np.full((VECTORISED, D), SCHEDULE.eps), DESIGN.sigmas
    for t in range(1, SAMPLES // VECTORISED + 1):
        normals = generator.standard_normal((VECTORISED, D + 1))
        a = normals[:, :D] @ root
        noise = np.sqrt(plain**2 + (varying * a @ DESIGN.u) ** 2) * normals[:, D]
        g = a * (np.einsum("ij,ij->i", a, error) - noise)[:, None]
        total += error
        m += SCHEDULE.rho(t) * (g - m)
        error -= SCHEDULE.eta(t) * m / np.sqrt(v)
        v += SCHEDULE.rho_v(t) * (g * g + SCHEDULE.eps - v)


def nanoseconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) / SAMPLES * 1e9


def peak_bytes(steps: int) -> int:
    tracemalloc.start()
    compiled(steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> int:
    compiled(1)
    rounds = [
        [nanoseconds(work) for work in (drawing, compiled, vectorised)] for _ in range(ROUNDS)
    ]
    floor, ours, peer = map(min, zip(*rounds, strict=True))
    print(f"drawing {D + 1} normal numbers       {floor:6.0f} ns a step")
    print(
        f"compiled loop, with drawing     {ours:6.0f} ns, ratio {ours / floor:.2f}, target {TARGET}"
    )
    print(f"numpy over {VECTORISED} replicates       {peer:6.0f} ns, ratio {peer / floor:.2f}")
    short, long = peak_bytes(10**4), peak_bytes(10**6)
    print(f"peak memory: {short} bytes at 10^4 steps, {long} at 10^6")
    return int(ours > TARGET * floor or long > 1.1 * short)


if __name__ == "__main__":
    sys.exit(main())
