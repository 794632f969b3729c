"""CPU time of proving a method's rate for every horizon, against PEPit's worst case at horizon 20.

Names on the command line choose among the methods. Exits 1 if a target is missed.
"""

from __future__ import annotations

import gc
import importlib
import math
import pkgutil
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from PEPit import PEP, functions, operators
from PEPit.primitive_steps import proximal_step

from proofcheck import provers
from proofcheck.claims.model import Claim
from proofcheck.claims.reader import read_file
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import variable
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.provers.decide import decide

CLAIMS = Path(__file__).with_suffix(".claims")
HORIZON, TIMEOUT = 20, 30
TOLERANCE = 1e-3  # relative, for PEPit's solver
# PEPit needs numbers where the claims have variables.
L, MU, G = 1.0, 0.02, 1.0
ETA = 1 / math.sqrt(HORIZON + 1)  # the best step of the subgradient method


def started(problem: Any, solution: Any) -> Any:
    x0 = problem.set_initial_point()
    problem.set_initial_condition((x0 - solution) ** 2 <= 1)
    return x0


def gradient_descent_convex(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothConvexFunction, L=L)
    x = started(problem, xs := f.stationary_point())
    for _ in range(steps):
        x = x - f.gradient(x) / L
    return [f(x) - f(xs)]


def gradient_descent_strongly_convex(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothStronglyConvexFunction, mu=MU, L=L)
    x = started(problem, xs := f.stationary_point())
    for _ in range(steps):
        x = x - 2 / (L + MU) * f.gradient(x)
    return [(x - xs) ** 2]


def gradient_descent_nonconvex(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothFunction, L=L)
    x = x0 = problem.set_initial_point()
    gradients = []
    for _ in range(steps):
        gradients.append(f.gradient(x))
        x = x - gradients[-1] / L
    problem.set_initial_condition(f(x0) - f(x) <= 1)
    return [g**2 for g in gradients]


def proximal_gradient(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothConvexFunction, L=L)
    h = problem.declare_function(functions.ConvexFunction)
    total = f + h
    x = started(problem, xs := total.stationary_point())
    for _ in range(steps):
        x, _, height = proximal_step(x - f.gradient(x) / L, h, 1 / L)
    return [f(x) + height - total(xs)]


def proximal_gradient_strongly_convex(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothStronglyConvexFunction, mu=MU, L=L)
    h = problem.declare_function(functions.ConvexFunction)
    x = started(problem, xs := (f + h).stationary_point())
    for _ in range(steps):
        x, _, _ = proximal_step(x - f.gradient(x) / L, h, 1 / L)
    return [(x - xs) ** 2]


def fista(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothConvexFunction, L=L)
    h = problem.declare_function(functions.ConvexFunction)
    total = f + h
    x = y = started(problem, xs := total.stationary_point())
    for k in range(steps):
        before = x
        x, _, height = proximal_step(y - f.gradient(y) / L, h, 1 / L)
        y = x + k / (k + 3) * (x - before)
    return [f(x) + height - total(xs)]


def proximal_point(problem: Any, steps: int) -> list[Any]:
    h = problem.declare_function(functions.ConvexFunction)
    x = started(problem, xs := h.stationary_point())
    for _ in range(steps):
        x, _, height = proximal_step(x, h, ETA)
    return [height - h(xs)]


def nesterov(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.SmoothConvexFunction, L=L)
    x = y = started(problem, xs := f.stationary_point())
    for k in range(steps):
        before, x = x, y - f.gradient(y) / L
        y = x + k / (k + 3) * (x - before)
    return [f(x) - f(xs)]


def subgradient_method(problem: Any, steps: int) -> list[Any]:
    f = problem.declare_function(functions.ConvexLipschitzFunction, M=G)
    x = started(problem, xs := f.stationary_point())
    least, gaps = f(xs), []
    for _ in range(steps + 1):
        slope, height = f.oracle(x)
        gaps.append(height - least)
        x = x - ETA * slope
    return gaps


def krasnoselskii_mann(problem: Any, steps: int) -> list[Any]:
    operator = problem.declare_function(operators.LipschitzOperator, L=1.0)
    x = started(problem, operator.fixed_point()[0])
    for _ in range(steps):
        x = (1 - ETA) * x + ETA * operator.gradient(x)
    return [(operator.gradient(x) - x) ** 2]


def halpern(problem: Any, steps: int) -> list[Any]:
    operator = problem.declare_function(operators.LipschitzOperator, L=1.0)
    x = x0 = started(problem, operator.fixed_point()[0])
    for k in range(steps):
        x = x0 / (k + 2) + (k + 1) / (k + 2) * operator.gradient(x)
    return [(operator.gradient(x) - x) ** 2]


class Method(NamedTuple):
    """Its function has the name of its claim, and gives measures whose least PEPit maximizes."""

    measures: Callable[[Any, int], list[Any]]
    is_tight: bool


METHODS = (
    Method(gradient_descent_convex, False),
    Method(gradient_descent_strongly_convex, True),
    Method(gradient_descent_nonconvex, False),
    Method(proximal_gradient, False),
    Method(proximal_gradient_strongly_convex, True),
    Method(fista, False),
    Method(proximal_point, True),
    Method(nesterov, False),
    Method(subgradient_method, True),
    Method(krasnoselskii_mann, False),
    Method(halpern, True),
)


def worst_case(method: Method, steps: int) -> float:
    problem = PEP()
    for measure in method.measures(problem, steps):
        problem.set_performance_metric(measure)
    return float(problem.solve(verbose=0))


def our_rate(claim: Claim) -> float:
    values = {"L": L, "mu": MU, "G": G, "eta": ETA}
    known = {variable(name): [[Fraction(value)]] for name, value in values.items()}
    rate = Evaluator(known=known).number(Statement(claim.context).names.term(f"rate({HORIZON})"))
    assert isinstance(rate, Fraction)
    return float(rate)


def warm_up(claim: Claim) -> None:
    """So that neither side's time includes an import, or the collector's walks over modules."""
    for module in pkgutil.walk_packages(provers.__path__, f"{provers.__name__}."):
        importlib.import_module(module.name)
    importlib.import_module("sympy")
    worst_case(METHODS[0], 1)
    decide(claim, TIMEOUT)
    gc.collect()
    gc.freeze()


def main(names: list[str]) -> int:
    claims = {claim.name: claim for claim in read_file(CLAIMS)}
    warm_up(claims[METHODS[0].measures.__name__])
    misses = 0
    print(f"{'method':34}{'ours, s':>8}{'PEPit, s':>9}{'ratio':>7}{'our rate':>11}{'PEPit':>11}")
    for method in (m for m in METHODS if not names or m.measures.__name__ in names):
        claim, start = claims[method.measures.__name__], time.process_time()
        verdict, middle = decide(claim, TIMEOUT).verdict, time.process_time()
        theirs, end = worst_case(method, HORIZON), time.process_time()
        ours, ratio = our_rate(claim), (middle - start) / (end - middle)
        excess = ours / theirs - 1
        checks = {
            f"the claim is {verdict}": verdict == "proved",
            "it is slower": ratio < 1,
            "our rate is below the worst case": excess > -TOLERANCE,
            "our rate is not tight": excess < TOLERANCE or not method.is_tight,
        }
        missed = [reason for reason, is_met in checks.items() if not is_met]
        misses += bool(missed)
        met = "met, tight" if method.is_tight else "met, an upper bound"
        print(
            f"{claim.name:34}{middle - start:8.2f}{end - middle:9.2f}{ratio:7.2f}{ours:11.6f}"
            f"{theirs:11.6f}  {'MISSED: ' + '; '.join(missed) if missed else met}",
            flush=True,
        )
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
