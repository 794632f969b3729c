"""Taylor models and expansions of random terms, held against python-flint."""

import random
from fractions import Fraction

import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.binding import apply, fresh
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.calculus import Calculus
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.numerics.expansions import Tail
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.numerics.models import Model

flint = pytest.importorskip("flint")
arb = flint.arb
OPERATIONS = [
    ("({} + {})", lambda a, b: a + b),
    ("({} - {})", lambda a, b: a - b),
    ("({}*{})", lambda a, b: a * b),
    ("({}/{})", lambda a, b: a / b),
    ("max({}, {})", lambda a, b: a.max(b)),
    ("abs({})", lambda a, _: abs(a)),
    ("log({})", lambda a, _: a.log()),
    ("exp(1/{})", lambda a, _: (1 / a).exp()),
    ("exp(-{})", lambda a, _: (-a).exp()),
    ("({})^(-3/2)", lambda a, _: 1 / (a * a.sqrt())),
]


@pytest.fixture(autouse=True)
def precise(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 600)


def random_function(rng, depth):
    if not depth:
        k = rng.randint(1, 5)
        return rng.choice([("x", lambda x: x), (f"(x + {k})", lambda x: x + k)])
    text, operation = rng.choice(OPERATIONS)
    (a, f), (b, g) = random_function(rng, depth - 1), random_function(rng, rng.randrange(depth))
    return text.format(a, b), lambda x: operation(f(x), g(x))


def ball(value):
    low, high = (arb(flint.fmpq(*end.as_integer_ratio())) for end in bounds(value))
    return low.union(high)


def in_model(numbers, order):
    def at(model, x):
        value = sum(c * ((x - 20) / 4) ** k for k, c in enumerate(model.coefficients))
        return (value + arb(0, model.error)) * arb(10) ** model.exponent

    return Model.variable(numbers, order, Fraction(16), Fraction(24)), at, (16, 19, 21, 24)


def in_expansion(numbers, order):
    def at(expansion, x):
        terms = expansion.terms.items()
        return sum((ball(c) * x ** ball(a) * x.log() ** ball(b) for (a, b), c in terms), arb(0))

    return Tail(numbers, Fraction(16), order).variable, at, (16, 17, 1000, 10**9)


@pytest.mark.parametrize("setting", [in_model, in_expansion])
def test_random_terms_are_enclosed(setting):
    rng, enclosed = random.Random(1), 0
    for _ in range(200):
        (text, function), x = random_function(rng, rng.randint(1, 3)), fresh("real")
        evaluator = Evaluator(rng.choice([10, 30]))
        variable, at, points = setting(evaluator.numbers, rng.randint(1, 6))
        body = apply(Names().function(f"x -> {text}", "real"), x)
        try:
            result = Calculus(evaluator, x, variable).scalar(body)
        except Undecided:
            continue
        enclosed += 1
        for point in map(arb, points):
            assert at(result, point).overlaps(function(point)), text
    assert enclosed > 100
