"""The oracle tells true verdicts from false ones."""

import ast
import json
from pathlib import Path

import pytest
from kernel.writing import SQUARE, proof, refutation
from soundness.oracle import Untrue, judge
from soundness.oracle_numbers import CannotTell
from soundness.seeds import CONVEX, FROZEN, PAIR, RANDOM, SEEDS


@pytest.mark.parametrize("content", [*FROZEN.values(), *SEEDS.values()], ids=[*FROZEN, *SEEDS])
def test_the_oracle_confirms_a_valid_certificate(content):
    assert not judge(json.loads(content)), "it was tried at under three points"


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ("real x | assume x >= 0 | ", "sqrt(x)^2 >= x", "sqrt(x)^2 > x"),
        ("", "root(x, x, -1, 2) >= 0", "root(x, x, -1, 2) >= 1/9"),
        ("real x | ", "x^0 = 1", "x/x = 1"),
        ("real x, y | assume y = x^3 + 7 | ", "y > x^3", "y > 0"),
        ("sequence a | assume a(k) > 0 for k >= 1 | ", "a(2) > 0", "a(0) > 0"),
        (SQUARE, "trace(A*B) = trace(B*A)", "A*B = B*A"),
        (SQUARE + "assume A >= 0 | ", "sqrt(A)^2 = A", "A > 0"),
        (SQUARE, "norm(A)^2 <= trace(A'*A)", "norm(A)^2 = trace(A'*A)"),
        (SQUARE, "prod(mu, mu, eig(A)) = det(A)", "lam^2 >= 0 for lam in eig(A)"),
        (CONVEX, "f(v) + f(w) >= 2*f((v + w)/2)", "f(v) + f(w) <= 2*f((v + w)/2)"),
        (CONVEX, "f(prox(f, 1, v)) <= f(v)", "prox(f, 1, v) = v"),
        (CONVEX + "assume minimizer(v, f) | ", "f(v) <= f(w)", "f(v) < f(w)"),
        ("function f : 2, smooth(3) | ", "smooth(f, 4)", "convex(f)"),
        ("map F : 2 -> 2, cocoercive(1) | ", "lipschitz(F, 1)", "strongly_monotone(F, 1/9)"),
        ("set C : 2, convex | vector v : 2 | ", "proj(C, v) in C", "v in C"),
        ("vector v : 2 | ", "(v .* v)[2] = (diag(v)*v)[2]", "v ./ v = entries(1, i, 2)"),
        ("", "grad(y : 1 -> abs(y), 2) = 1", "defined(grad(y : 1 -> abs(y), 0))"),
        (RANDOM, "E(X^2) >= E(X)^2", "E(X*Y) = E(X)*E(Y)"),
        (RANDOM, "E(z(k)|k) = z(k)", "E(z(k + 1)|k) = z(k + 1)"),
        (RANDOM, "known(first(z(j) > 0, j, 0, 1), 1)", "independent(X, Y)"),
        ("real x | ", "x > 0 or x <= 0", "x = 0 or 1/x^2 > 0"),
        ("real x | ", "sin(x)^2 + cos(x)^2 = 1", "defined(tan(pi/2))"),
        ("real x | ", "diff(x*abs(x), x) = 2*abs(x)", "diff(abs(x), x) = sign(x)"),
        ("real x | ", "diff(diff(sin(x), x), x) = -sin(x)", "diff(floor(x), x) = 0"),
        ("vector v : 2 | ", "diff(v[1]*v, v)*v = 2*v[1]*v", "diff(v[1]*v, v)'*v = 2*v[1]*v"),
        (
            "",
            "diff_at(norm(y), y, [0; 2]) = [0; 1]",
            "defined(diff_at(min(abs(y[1]), abs(y[2])), y, [0; 0]))",
        ),
        (SQUARE, "vec(A*B) = kron(I(n), A)*vec(B)", "vec(A*B) = kron(A, I(n))*vec(B)"),
        (SQUARE, "A*pinv(A)*A = A and pinv(A') = pinv(A)'", "A*pinv(A) = I"),
        (SQUARE, "eigmax(A'*A) <= fro(A)^2", "eigmin(A) <= eigmax(A)"),
        (PAIR, "q(4) = 5", "p(4) = 5"),
        ("", "k + 1 = O(k) as k -> oo", "k + 1 = o(k) as k -> oo"),
        ("", "k^2 > 99*k for large k", "(-1)^k > 0 for large k"),
        ("", "1 + exp(-300) > 1", "1 + exp(-30) <= 1"),
        ("", "sum(1/k^2, k, 1, oo) > 1.644934", "sum(1/k^2, k, 1, oo) > 1.644935"),
        ("", "x^2 <= x for real x where 0 <= x <= 1", "x^2 < x for real x where 0 < x <= 1"),
    ],
)
def test_the_oracle_tells_true_from_false(given, true, false):
    judge(proof(f"{given}show {true}"))
    with pytest.raises(Untrue):
        judge(proof(f"{given}show {false}"))


@pytest.mark.parametrize("value", ["1", "-1", "1/2", "1/0", "[0; 0]"])
def test_the_oracle_refuses_a_wrong_counterexample(value):
    text = "integer k | assume k >= 0 | show k >= 1"
    judge(refutation(text, {"k": "0"}))
    with pytest.raises(Untrue):
        judge(refutation(text, {"k": value}))


def test_a_statement_that_was_never_tried_does_not_count_as_true():
    with pytest.raises(CannotTell):
        judge(proof("real x | assume x^2 = 2 | show x = 0"))


def test_the_oracle_takes_only_the_parser_from_the_kernel():
    trees = [ast.parse(path.read_text("utf-8")) for path in Path(__file__).parent.glob("oracle*")]
    nodes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    ours = {node.module for node in nodes if node.module.startswith("proofcheck")}
    assert ours == {
        f"proofcheck.kernel.{name}" for name in ("errors", "language.names", "language.statement")
    }
