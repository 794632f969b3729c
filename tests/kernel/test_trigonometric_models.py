"""Models and expansions of sin, cos and atan hold mpmath's values, at far more digits."""

import random
from fractions import Fraction

import mpmath
import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.binding import apply, fresh
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.calculus import Calculus
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.numerics.expansions import Tail
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.numerics.models import Model

X = fresh("real")
NAMES = ("sin", "cos", "atan")


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(120):
        yield


def real(value):
    top, bottom = value.as_integer_ratio()
    return mpmath.mpf(top) / bottom


def enclosed(text, evaluator, values):
    return Calculus(evaluator, X, values).scalar(apply(Names().function(f"x -> {text}", "real"), X))


def on_tail(text):
    evaluator = Evaluator(20)
    return enclosed(text, evaluator, Tail(evaluator.numbers, Fraction(16), 4).variable)


@pytest.mark.parametrize("name", NAMES)
def test_a_model_holds_every_function_that_its_argument_does(name):
    rng = random.Random(name)
    for _ in range(120):
        numbers, order = Evaluator(rng.choice([5, 12, 30])).numbers, rng.choice([1, 2, 5, 14])
        values = [rng.randint(-(10**6), 10**6) // 9**k for k in range(rng.randint(0, 5))]
        inner = Model(
            numbers, order, values, rng.choice([0, 0, 999]), rng.choice([-40, -7, -6, -5, 0])
        )
        outer = inner.atan() if name == "atan" else inner.wave(NAMES.index(name))
        for u in (-1, 0, 1, rng.uniform(-1, 1)):
            argument = (
                mpmath.polyval(inner.coefficients[::-1], mpmath.mpf(u))
                + rng.choice([-1, 1]) * inner.error
            )
            truth = getattr(mpmath, name)(argument * mpmath.mpf(10) ** inner.exponent)
            guess = mpmath.polyval(outer.coefficients[::-1], mpmath.mpf(u))
            assert abs(truth / mpmath.mpf(10) ** outer.exponent - guess) <= outer.error


@pytest.mark.parametrize("name", [*NAMES, "tan"])
def test_a_model_is_tight(name):
    evaluator = Evaluator(30)
    values = Model.variable(evaluator.numbers, 20, Fraction(4, 5), Fraction(9, 10))
    model = enclosed(f"{name}(x^2)", evaluator, values)
    assert model.error * 10.0**model.exponent < 1e-15


@pytest.mark.parametrize("name", NAMES)
def test_an_expansion_holds_its_function(name):
    rng, evaluator = random.Random(name), Evaluator(20)
    for _ in range(50):
        a, b, c = rng.choice([0, 0, 0, 1, -2]), rng.randint(-3, 3), rng.randint(-60, 60)
        d, e = rng.choice([0, 0, 0, 1]), rng.choice([0, 40])
        text = f"{name}({a}*x + {b} + {c}/x + {d}*cos(x) + {e}*sin(x)/x^2)"
        tail = Tail(evaluator.numbers, Fraction(16), rng.choice([1, 2, 3, 6]))
        expansion = enclosed(text, evaluator, tail.variable)
        for x in map(mpmath.mpf, (16, 17.3, 100, 10**6)):
            inner = a * x + b + c / x + d * mpmath.cos(x) + e * mpmath.sin(x) / x**2
            low, high = (
                sum(real(bounds(k)[end]) * x ** real(p) for (p, _), k in expansion.terms.items())
                for end in (0, 1)
            )
            assert low - 1e-100 <= getattr(mpmath, name)(inner) <= high + 1e-100, text


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x*sin(1/x)", 1),
        ("x^2*(1 - cos(1/x))", 0.5),
        ("sin(x)/x", 0),
        ("atan(x)/pi", 0.5),
        ("atan(-x)/pi", -0.5),
        ("x*atan(1/x)", 1),
        ("atan(1 + 1/x)/pi", 0.25),
        ("x*tan(2/x)", 2),
    ],
)
def test_a_limit(text, limit):
    assert list(map(float, bounds(on_tail(text).limit()))) == pytest.approx([limit, limit])


@pytest.mark.parametrize("text", ["sin(x)", "cos(sin(x))", "atan(sin(x))", "atan(x*sin(x))"])
def test_what_oscillates_has_no_limit(text):
    with pytest.raises(Undecided):
        on_tail(text).limit()
