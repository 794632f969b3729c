"""The values of the trigonometric and derived operators, and sizes that are products."""

import random
from fractions import Fraction

import mpmath
import pytest
from kernel.writing import accept, by, proof, reject, statement

from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.shapes import resized
from proofcheck.kernel.language.terms import OPERATORS
from proofcheck.kernel.numerics import trigonometry
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import Arithmetic, bounds
from proofcheck.printing import Printer


def term(text):
    return statement("real t").names.term(text)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (trigonometry.sine, mpmath.sin),
        (trigonometry.cosine, mpmath.cos),
        (trigonometry.arctangent, mpmath.atan),
    ],
)
def test_an_interval_holds_the_value_at_each_of_its_points(ours, theirs):
    draw = random.Random(1)
    with mpmath.workdps(120):
        for _ in range(150):
            numbers = Arithmetic(draw.choice([2, 8, 30]))
            low = Fraction(draw.randint(-999, 999), 100) * Fraction(10) ** draw.randint(-9, 9)
            width = draw.choice([0, 0, Fraction(1, 100), 2, 7])
            value = ours(numbers, numbers.hull(low, low + width) if width else low)
            least, most = (mpmath.mpf(str(end)) for end in numbers.interval(value))
            for x in (low + width * Fraction(k, 8) for k in range(9)):
                assert least <= theirs(mpmath.mpf(x.numerator) / x.denominator) <= most
            assert width or numbers.digits < 30 or most - least < 1e-17


@pytest.mark.parametrize(
    "text",
    [
        "sin(0) = 0 and cos(0) = 1 and atan(0) = 0 and cosh(0) = 1 and sinh(0) = 0",
        "abs(tan(atan(3)) - 3) < 1e-40 and abs(4*atan(1) - pi) < 1e-40",
        "ceil(1/2) = 1 and ceil(-1/2) = 0 and sign(-3) = -1 and sign(0) = 0 and sign(pi) = 1",
        "binomial(5, 2) = 10 and binomial(0, 0) = 1 and binomial(2, 3) = 0 and binomial(2, -1) = 0",
        "dot([1, 2; 3, 4], I) = 5 and fro([1, 2; 2, 4]) = 5 and ones(2, 1) = [1; 1]",
        "eigmin([1, 1; 1, 1]) = 0 and eigmax([1, 1; 1, 1]) = 2 and eigmin(-3) = -3",
        "abs(eigmin([1, 1; 1, 0]) - (1 - sqrt(5))/2) < 1e-20",
        "pinv([1, 1; 1, 1]) = [1, 1; 1, 1]/4 and pinv(zeros(2, 3)) = 0 and pinv(0) = 0",
        "pinv([1, 0, 1; 0, 1, 0]) = [1/2, 0; 0, 1; 1/2, 0]",
        "kron([1, 2], [1; 3]) = [1, 2; 3, 6] and kron([1; 2], [1; 3]) = [1; 3; 2; 6]",
        "vec([1, 2; 3, 4]) = [1; 3; 2; 4]",
    ],
)
def test_values(text):
    assert Evaluator().holds(statement("real t").names.formula(text))


@pytest.mark.parametrize(
    "text", ["binomial(-1, 0)", "binomial(1/2, 1)", "binomial(2, 7/2)", "eigmax([0, 1; 0, 0])"]
)
def test_a_term_outside_its_domain_is_undefined_and_so_is_its_definition(text):
    for each in (term(text), OPERATORS[term(text).op].definition(*term(text).args)):
        with pytest.raises(Undefined):
            Evaluator().matrix(each)
    reject(by("unfold", f"show defined({text})", term=text), "defined")


@pytest.mark.parametrize(
    "text",
    [
        "kron([1, 2, 3; 4, 5, 6], [7, 8; 9, 1; 2, 5])",
        "kron(2, [1, 2])",
        "vec([1, 2, 3; 4, 5, 6])",
        "binomial(6, 2)",
        "binomial(2, 6)",
        "eigmin([2, 1; 1, 2])",
    ],
)
def test_a_value_is_that_of_the_definition(text):
    meaning = OPERATORS[term(text).op].definition(*term(text).args)
    assert Evaluator().matrix(meaning) == Evaluator().matrix(term(text))
    assert bounds(Evaluator().number(term("sin(1e60)"))) == (-1, 1)


def test_sizes_may_be_products():
    names = statement(
        "dim n, m | matrix A : n*m | matrix K : n*m x m*n | vector v : m*n | sequence s : n*m"
    ).names
    assert names.term("A").shape == names.term("s(1)").shape == ("n", "m")
    for text in ("K*vec(A) + v", "kron(A, A') + K + I(n*m)", "kron([1, 2], A)*ones(2*m)"):
        assert names.term(Printer(names).text(names.term(text))) is names.term(text)
    assert resized("m*n", {"m": 2, "n": 3}) == 6
    assert resized("m*n", {"n": ("p", "a")}) == ("m*p", "a*m")
    accept(proof("dim n, m | show trace(I(n*m)) = m*n"))
    reject(proof("dim n, m | show trace(I(n*m)) = m"), "conclusion 1")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("dim n, m | vector v : n*m | vector w : n*n | show v = w", "cannot compare"),
        ("dim n | vector v : 2000*n", "blocks along one side"),
        ("vector v : 100000*100000", "at most"),
        ("dim n | vector v : " + "*".join("n" * 17), "at most 16"),
        ("dim n | matrix A : n*n*n", "expected `x`"),
        ("dim n, m | vector v : n*m | show v'*v >= 0 for n >= 2", "is a size"),
        ("dim n | vector v : n | show dot(v, 2) = 0", "one shape"),
    ],
)
def test_what_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        statement(lines)
