"""Random polynomial inequalities, true and false, decided here and by z3.

Set PROOFCHECK_CASES for a longer run.
"""

import operator
import os
import random
from collections import Counter
from fractions import Fraction
from functools import reduce

import pytest
import z3
from deciding import decided

CASES = int(os.environ.get("PROOFCHECK_CASES", 20))
RELATIONS = {">=": operator.ge, ">": operator.gt, "=": operator.eq, "!=": operator.ne}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
WORK = 2_000_000  # in z3's own units


def joined(symbol, *parts):
    """An expression is a pair: its text, and its z3 term, which owes nothing to our parser."""
    texts, terms = zip(*parts, strict=True)
    return f"({f' {symbol} '.join(texts)})", reduce(OPERATIONS[symbol], terms)


def constant(value):
    return f"({value})", z3.RealVal(str(value))


def polynomial(rng, variables, degree):
    def monomial():
        factors = rng.choices(variables, k=rng.randint(0, degree))
        return joined("*", constant(rng.choice([-3, -2, -1, 1, 2, 3])), *factors)

    return joined("+", rng.choice(variables), *(monomial() for _ in range(rng.randint(1, 2))))


def problem(seed):
    """The goal is squares plus multiples of the hypotheses, and then is often spoilt a little."""
    rng = random.Random(seed)
    names = "xyz"[: rng.randint(1, 3)]
    variables = [(name, z3.Real(name)) for name in names]
    hypotheses = [
        (polynomial(rng, variables, rng.randint(1, 2)), rng.choice([">=", ">=", ">", "=", "!="]))
        for _ in range(rng.randint(0, 3))
    ]
    weights = [constant(1), *(h for h, relation in hypotheses if relation != "!=")]
    summands = []
    for _ in range(rng.randint(1, 3)):
        root, weight = polynomial(rng, variables, rng.choice([1, 1, 2])), rng.choice(weights)
        summands.append(joined("*", weight, *rng.choice([[root, root], [rng.choice(weights)]])))
    scale = constant(Fraction(rng.choice([-1, 1]), rng.choice([1, 10, 10**6])))
    flaw = rng.choice([constant(0), constant(0), constant(1), polynomial(rng, variables, 2)])
    gap = joined("+", *summands, joined("*", scale, flaw))
    # Multiplied out, so that the form does not give the proof away.
    expanded = z3.simplify(gap[1], som=True)
    relation = rng.choice([">=", ">=", ">=", ">", "!="])
    lines = [f"real {', '.join(names)}", *(f"assume {h[0]} {op} 0" for h, op in hypotheses)]
    text = "\n".join([*lines, f"claim random: {written(expanded)} {relation} 0"])
    against = [RELATIONS[op](h[1], 0) for h, op in hypotheses]
    return text, [*against, z3.Not(RELATIONS[relation](gap[1], 0))]


def written(term):
    if not term.children():
        return f"({term.as_fraction()})" if z3.is_rational_value(term) else str(term)
    return f"({f' {term.decl().name()} '.join(map(written, term.children()))})"


def by_z3(against):
    solver = z3.SolverFor("QF_NRA")
    solver.set(rlimit=WORK, timeout=10_000)
    solver.add(against)
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()))


@pytest.mark.slow
def test_no_verdict_differs():
    agreed, known = Counter(), Counter()
    for seed in range(CASES):
        text, against = problem(seed)
        expected, verdict = by_z3(against), decided(text, timeout=4).verdict
        assert {expected, verdict} != {"proved", "refuted"}, text
        known[expected] += 1
        agreed[expected] += verdict == expected
    for verdict in ("proved", "refuted"):
        assert known[verdict] >= CASES / 5
        assert agreed[verdict] >= 0.8 * known[verdict]
