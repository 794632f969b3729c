import pytest
import sympy as sp
from sympy import Eq, MatrixSymbol, Q, Symbol

import proofcheck
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.sympy_input import translated

n, k, x, y = sp.symbols("n k x y")
m = Symbol("m", integer=True, nonnegative=True)
j = Symbol("j", integer=True)
A, B, U = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n), MatrixSymbol("U", n, k)
W, D = MatrixSymbol("W", n + k, n + k), MatrixSymbol("I", d := sp.Dummy(), d)


def shear(corner):
    return sp.BlockMatrix([[sp.Identity(n), corner], [sp.ZeroMatrix(k, n), sp.Identity(k)]])


def same(left, right):
    return Eq(left, right, evaluate=False)


CASES = [
    (Eq(A * B, B * A), [], "refuted"),
    (same(sp.Inverse(shear(U)), shear(-U)), [], "proved"),
    (same(sp.Trace(W * shear(U)), sp.Trace(shear(U) * W)), [], "proved"),
    (same(sp.Determinant(D.T), sp.Determinant(D)), [], "proved"),
    (Eq(A.inv(), A.T), [Q.orthogonal(A)], "proved"),
    (Eq(A.inv(), A.T), [Q.invertible(A)], "refuted"),
    (sp.Le(A, A + B, evaluate=False), [Q.positive_definite(B)], "proved"),
    (sp.Ge(A, A + B, evaluate=False), [Q.positive_definite(B)], "refuted"),
    (
        same(sp.MatPow(sp.ImmutableMatrix([[1, x], [0, 1]]), 2), sp.Matrix([[1, 2 * x], [0, 1]])),
        [],
        "proved",
    ),
    (sp.And(sp.Max(x, y) >= sp.Min(x, y) - 1, sp.floor(x) < x + 1), [], "proved"),
    (Eq(sp.Piecewise((x, x > 0), (-x, True)), abs(x), evaluate=False), [], "proved"),
    (same(sp.Piecewise((x, x > 0)), x), [], "refuted"),
    (Eq(sp.Sum(k, (k, 1, m)), m * (m + 1) / 2), [], "proved"),
    (same(sp.Sum(k, (k, 3, 1)), -2), [], "proved"),
    (same(sp.Product(k, (k, 3, 1)), sp.S.Half), [], "proved"),
    (same(-x / 2 - y - 3, -(x + 2 * y + 6) / 2), [], "proved"),
    (same(-((x - y) ** 2), 2 * x * y - x**2 - y**2), [], "proved"),
    (same(-(x**2), x**2), [], "refuted"),
    (sp.Trace(U.T * A * U) >= 0, [Q.positive_definite(A)], "proved"),
    (j**2 >= j, [], "proved"),
    (same(sp.Sum(A[j, j], (j, 0, n - 1)), sp.Trace(A)), [], "proved"),
    (x**2 >= x, [], "refuted"),
    (x**2 >= x, [x >= 1], "proved"),
    (sp.Gt(Symbol("x'", positive=True), 0, evaluate=False), [], "proved"),
    (sp.Gt(Symbol("2\nshow", nonnegative=True), 0, evaluate=False), [], "refuted"),
    (Eq(x, Symbol("x", real=True)), [], "refuted"),
    (Eq(Symbol("pi"), sp.pi), [], "refuted"),
]


@pytest.mark.parametrize(("relation", "assume", "verdict"), CASES, ids=range(len(CASES)))
def test_verdicts(relation, assume, verdict):
    (result,) = proofcheck.prove(relation, assume=assume)
    assert result.verdict == verdict
    assert any("taken as real" in note for note in result.notes)


@pytest.mark.parametrize(
    ("relation", "advice"),
    [
        (x > 0.7, r'Rational\("0.7"\)'),
        (Eq(x, sp.I), "complex"),
        (sp.Function("f")(x) > 0, "unknown function"),
        (sp.erf(x) <= 1, "erf is not supported"),
        (sp.totient(j) <= j, "number theory"),
        (Q.prime(j), "number theory"),
        (Eq(sp.conjugate(x), x), "complex numbers"),
        (sp.binomial(x, y) >= 0, "needs integers"),
        (sp.Implies(x > 1, x > 0), "assume="),
        (same(sp.MatMul(B, sp.Derivative(sp.Trace(A * B), A)), B), "whole side"),
        (sp.Sum(x, (k, 0, -sp.oo)) > 0, "lower limit"),
        (Eq(x, x), "evaluate=False"),
        (x == y, "evaluate=False"),
        (x + 1, "expected a relation"),
        (x > sp.Float("0.12345678901234567890123"), "0.12345678901234567890123"),
        (same(A, U), "^in the SymPy relation `A = U`: cannot compare"),
        (Eq(Symbol("p", prime=True), x), "number theory"),
        (Eq(Symbol("z", imaginary=True), x), "not a real number"),
        (Q.symmetric(MatrixSymbol("M", n / k, n / k)), "size"),
    ],
)
def test_refusals(relation, advice):
    with pytest.raises(proofcheck.BadInput, match=advice):
        proofcheck.prove(relation)


def test_the_statement_reads_as_it_was_written():
    relation = Eq(A.inv() - B.inv(), A.inv() * (B - A) * B.inv())
    (result,) = proofcheck.prove(relation, assume=[Q.invertible(A), Q.invertible(B)])
    assert result.verdict == "proved"
    assert result.certificate["statement"][-1] == "show inv(A) - inv(B) = inv(A)*(B - A)*inv(B)"


def test_the_cancellations_that_the_manual_lists():
    assert (x / x, A * A.inv(), A.inv().inv()) == (1, sp.Identity(n), A)
    assert sp.sqrt(A) * sp.sqrt(A) == A and A.inv() - A.inv() == sp.ZeroMatrix(n, n)
    assert (A * B).inv() == B.inv() * A.inv()
    assert sp.sqrt(x) ** 2 == sp.exp(sp.log(x)) == x


v, w = MatrixSymbol("v", n, 1), MatrixSymbol("w", 1, n)


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        (sp.And(sp.Or(x > 0, y > 0), x < 1), "x < 1 and (x > 0 or y > 0)"),
        (sp.Not(sp.And(x > 0, y > 0)), "x <= 0 or y <= 0"),
        (sp.sin(Symbol("sin")) <= 1, "@sin(sin) <= 1"),
        (A[0, -1] > 0, "A[1, n] > 0"),
        (sp.Sum(v[k, 0], (k, 0, n - 1)) > 0, "sum(v[k], k, 1, n) > 0"),
        (sp.DotProduct(v, w) > 0, "dot(v, w') > 0"),
        (same(sp.DiagMatrix(w) * sp.OneMatrix(n, 1), v), "diag(w')*ones(n) = v"),
        (same(sp.HadamardProduct(A, B), sp.HadamardPower(A, 2)), "A .* B = A .* A"),
        (same(sp.KroneckerProduct(A, U), MatrixSymbol("M", n**2, n * k)), "kron(A, U) = M"),
        (same(sp.Derivative(A * v, v), (A * v).diff(v)), "diff(A*v, v)' = A'"),
        (same(sp.Derivative(x**3, x, 2), 6 * x), "diff(diff(x^3, x), x) = 6*x"),
        (sp.Sum(sp.binomial(m, k), (k, 0, m)) > 0, "sum(binomial(m, k), k, 0, m) > 0"),
        (
            sp.Lt(sp.Integral(sp.exp(x), (x, -sp.oo, 0)), sp.oo, evaluate=False),
            "defined(integral(exp(-x), x, 0, oo))",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_relation_is_read_as(relation, text):
    assert translated(relation, []).text.endswith(f"claim relation: {text}")


def test_functions_have_the_values_that_sympy_gives_them():
    functions = "tan cot sec csc asin acos atan acot coth sech csch asinh atanh frac Heaviside"
    point, i = sp.Rational(-2, 3), Symbol("i", integer=True)
    calls = [(getattr(sp, name)(x), {x: point}) for name in functions.split()]
    calls += [(sp.acosh(x), {x: 2}), (sp.binomial(x, 3), {x: point})]
    calls += [(sp.binomial(j, i), {j: a, i: b}) for a in (-3, 4) for b in (-4, 0, 3, 5)]
    for call, values in calls:
        claim = translated(sp.Gt(call, y, evaluate=False), []).text.splitlines()[-1]
        lets = [f"let {name} = {value}" for name, value in values.items()]
        expected = sp.Rational(call.subs(values).evalf(20))
        left = claim.removeprefix("claim relation: ").removesuffix(" > y")
        statement = Statement([*lets, f"show abs({left} - ({expected})) < 1e-15"])
        assert Evaluator().holds(statement.conclusions[0]), call
