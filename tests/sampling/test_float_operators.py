"""The float meanings of operators, held against the kernel's table and its exact values."""

import math

import numpy as np
import pytest
from deciding import decided
from mpmath import mp

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import FORMULAS, make
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.provers.counterexamples.smt import solved
from proofcheck.provers.decide import decide
from proofcheck.report.html.curves import picture
from proofcheck.sampling.floats import FORMS, Floats
from proofcheck.sampling.noise import Estimates
from proofcheck.sampling.operators import MEANINGS
from proofcheck.sampling.precise.errors import UndefinedAt
from proofcheck.sampling.precise.numeric import Numeric
from proofcheck.sampling.question import for_counterexample
from proofcheck.testing.sampling import sample

UNARY = [name for name, row in OPERATORS.items() if row.arguments == 1 and row.value]
NUMBERS = ["-3", "-1/3", "0", "7/10", "4"]
MATRIX = "[2, 1; -1, 3]"
OF_MATRICES = [f"{name}(M)" for name in ("inv", "det", "trace")]
OF_MATRICES += ["M'", "-M + M*M/pi", "2*M^(-2)*3", "norm(M*[1; 2])", "[1, 2]*M*[3; 4]"]
OF_MATRICES += ["kron(M, [1, 2, 3])", "vec([M, [5; 7]])", "dot(M, M')", "fro(M)*ones(2)"]
OF_MATRICES += ["pinv(M*[1, 2, 0; 2, 4, 0])", "eigmin(M + M')", "eigmax(M'*M)", "eigmin(M)"]
OF_MATRICES += ["diff_at(log(det(X)) + X[1, 2], X, M)", "diff_at(M*y*norm(y), y, [3; 4])"]
OF_MATRICES += ["diff_at(inv(M + t*I), t, 1)", "diff_at(t*abs(t), t, 0)", "diff_at(abs(t), t, 0)"]


def test_each_operator_of_the_kernel_has_one_float_meaning():
    assert sorted([*MEANINGS, *FORMS, *FORMULAS, "lambda"]) == sorted(OPERATORS)


def assert_all_agree(term):
    batched = Floats({}, {}).value(term)[0]
    try:
        exact = [[float(bounds(x)[0]) for x in row] for row in Evaluator().matrix(term)]
    except Undefined:
        assert np.isnan(batched).all()
        with pytest.raises(UndefinedAt):
            Numeric(15, {}).value(term, {})
        return
    precise = np.array(Numeric(15, {}).value(term, {}), float).reshape(batched.shape)
    np.testing.assert_allclose([batched, precise], [exact, exact], rtol=1e-12, atol=1e-40)


@pytest.mark.parametrize("name", UNARY)
def test_functions_have_the_kernels_values_and_domains(name):
    for x in NUMBERS:
        assert_all_agree(make(name, Names().term(x)))


@pytest.mark.parametrize("name", ["add", "mul", "div", "pow", "min", "max", "binomial"])
def test_binary_operators_have_the_kernels_values_and_domains(name):
    for x in NUMBERS:
        for y in NUMBERS:
            assert_all_agree(make(name, Names().term(x), Names().term(y)))


@pytest.mark.parametrize("text", OF_MATRICES)
def test_matrix_operators_have_the_kernels_values(text):
    assert_all_agree(Names().term(text.replace("M", MATRIX)))


@pytest.mark.parametrize(
    ("text", "x", "true_value"),
    [
        ("exp(x) - 1 - x", 1e-9, 5e-19),
        ("x - tanh(x)", 1e-7, 1e-21 / 3),
        ("exp(-x)*exp(x - 100)", 800, math.exp(-100)),
        ("factorial(25) + x - factorial(25)", 1, 1),
    ],
)
def test_the_error_covers_cancellation_and_underflow(text, x, true_value):
    statement = Statement(["real x"])
    estimates = Estimates({statement.variables[0]: np.full((1, 1, 1), float(x))}, {})
    term = statement.names.term(text)
    assert 0 < abs(estimates.value(term)[0, 0, 0] - true_value) <= estimates.error(term)[0]


def test_a_function_of_the_table_is_sampled_refuted_and_plotted():
    false, true = read_text("real x\nclaim a: tanh(x) <= x\nclaim b: tanh(x)^2 <= x^2")
    assert [sample(claim, 0, 100, 1).word for claim in (false, true)] == ["failed", "passed"]
    result = decided("real x\nclaim a: tanh(x) <= x")
    assert result.verdict == "refuted"
    points = picture(result).curves[0]
    assert all(y == pytest.approx(math.tanh(x)) for x, y in points)


def test_a_function_of_the_table_is_estimated():
    result = decide(read_text("value v: prod(1 - 2*tanh(1/k^2), k, 1, oo)")[0], digits=12)
    head = 1 - 2 * mp.tanh(1)
    expected = head * mp.exp(mp.nsum(lambda k: mp.log(1 - 2 * mp.tanh(1 / k**2)), [2, mp.inf]))
    assert float(result.estimate) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize("term", ["ceil(lam)", "factorial(lam)", "sum(k, k, 1, lam)"])
def test_what_needs_an_order_is_undefined_at_a_complex_eigenvalue(term):
    def margin(matrix):
        (shown,) = Statement([f"show {term} >= 1 for lam in eig({matrix})"]).conclusions
        return Floats({}, {}).margin(shown)[0]

    assert margin("[2, 0; 0, 3]") > 0 and np.isnan(margin("[2, 1; -1, 2]"))


def test_products_of_sizes_are_sampled_in_small_dimensions():
    lines = "dim m, n\nmatrix A : m x n\nmatrix X, B : n x n\n"
    claims = "claim a: vec(A*X*B) = kron(B', A)*vec(X)\nclaim b: vec(A*X*B) = kron(B, A)*vec(X)"
    true, false = (sample(claim, 0, 100, 100) for claim in read_text(lines + claims))
    assert true.detail.endswith("dimensions up to 6") and false.word == "failed"


def test_z3_is_not_asked_about_a_function_that_it_lacks():
    (question,) = for_counterexample(Statement(["real x", "show tanh(x) < 1/2"]))
    assert solved(question, {}) is None
