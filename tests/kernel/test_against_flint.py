"""Random closed expressions, against Arb's ball arithmetic.

FLINT_ROUNDS=100 makes the run a hundred times as long.
"""

import operator
import os
import random
from collections import Counter
from fractions import Fraction

import flint
import pytest
from deciding import decided
from flint import arb, fmpq

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import bounds

ROUNDS = int(os.environ.get("FLINT_ROUNDS", "1"))
BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
EXPONENTS = ["2", "3", "7", "-1", "-2", "0", "1/2", "1/3", "-3/2", "6/7", "1001", "1/65"]


@pytest.fixture(autouse=True)
def precision(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 3000)


def ball(value):
    if isinstance(value, Fraction):
        return arb(fmpq(value.numerator, value.denominator))
    sign, digits, exponent = value.as_tuple()
    return (-1) ** sign * int("".join(map(str, digits))) * arb(10) ** exponent


def leaf(rng):
    top, bottom, scale = rng.randint(-9, 30), rng.randint(1, 9), rng.choice([3, 17, 49, 50, 300])
    count = rng.choice([0, 1, 5, 20, 170, 3000, 3001, 10**5, 10**9])
    return rng.choice(
        [
            ("pi", arb.pi()),
            (f"({top})", arb(top)),
            (f"({top}/{bottom})", arb(top) / bottom),
            (f"({top}/{bottom})", arb(top) / bottom),
            (f"({top}*10^{scale})", top * arb(10) ** scale),
            (f"({top}/2^{scale})", top / arb(2) ** scale),
            (f"(1 + {top}/10^{scale})", 1 + top / arb(10) ** scale),
            (f"factorial({count})", arb(count + 1).gamma()),
        ]
    )


def expression(rng, depth):
    """Its text and its ball, which is not finite where the text is undefined."""
    if not depth:
        return leaf(rng)
    (a, x), (b, y) = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    if not (x.is_finite() and y.is_finite()):
        return f"({a} + {b})", arb("nan")
    op = rng.choice([*BINARY, "exp", "log", "sqrt", "abs", "floor", "min", "max", "^", "root"])
    if op in BINARY:
        return f"({a} {op} {b})", BINARY[op](x, y)
    if op in ("min", "max"):
        return f"{op}({a}, {b})", getattr(x, op)(y)
    if op == "root":
        b = rng.choice(EXPONENTS)
        y = ball(Fraction(b))
    if op in ("^", "root"):
        return f"({a}^({b}))", x**y
    return f"{op}({a})", abs(x) if op == "abs" else getattr(x, op)()


def is_sharp(value):
    return value.is_finite() and value.rel_accuracy_bits() > 1000


@pytest.mark.parametrize("digits", [1, 4, 50, 120])
def test_intervals_hold_the_value(digits):
    rng, compared = random.Random(digits), 0
    for _ in range(400 * ROUNDS):
        text, value = expression(rng, rng.randint(1, 4))
        try:
            low, high = bounds(Evaluator(digits).number(Names().term(text)))
        except Undefined:
            assert not is_sharp(value), text
        except Undecided:
            continue
        else:
            assert not (value < ball(low) or value > ball(high)), text
            compared += is_sharp(value)
    assert compared > 150 * ROUNDS


@pytest.mark.slow
def test_verdicts_on_near_ties():
    rng, verdicts = random.Random(0), Counter()
    while verdicts.total() < 60 * ROUNDS:
        text, value = expression(rng, rng.randint(1, 3))
        if not (is_sharp(value) and arb("1e-900") < abs(value) < arb("1e900")):
            continue
        near = value.str(rng.choice([2, 16, 48, 49, 50, 51, 140]), radius=False)
        difference = value - ball(Fraction(near))
        if not abs(difference) > abs(value) * arb("1e-400"):
            continue
        op = rng.choice(["<", "<=", ">", ">=", "=", "!="])
        is_true = op == "!=" or op[0] == ("<" if difference < 0 else ">")
        verdict = decided(f"claim tie: {text} {op} {near}", timeout=20).verdict
        assert verdict != ("refuted" if is_true else "proved"), (text, op, near)
        verdicts[verdict] += 1
    assert min(verdicts["proved"], verdicts["refuted"]) > 18 * ROUNDS
    assert verdicts["proved"] + verdicts["refuted"] > 55 * ROUNDS
