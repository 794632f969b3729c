import pytest
import sympy as sp
from sympy import Eq, MatrixSymbol, Q, Symbol

import proofcheck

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
        (sp.sin(x) <= 1, "sin is not supported"),
        (Eq(x, x), "evaluate=False"),
        (x == y, "evaluate=False"),
        (x + 1, "expected a relation"),
        (x > sp.Float("0.12345678901234567890123"), "0.12345678901234567890123"),
        ((U.T * A * U)[0, 0] >= 0, "write Trace"),
        (same(A, U), "^in the SymPy relation `A = U`: cannot compare"),
        (Eq(Symbol("p", prime=True), x), "not supported"),
        (Eq(Symbol("z", imaginary=True), x), "not a real number"),
        (Q.symmetric(MatrixSymbol("M", n * k, n * k)), "size"),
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
