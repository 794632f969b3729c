"""The signs that a term has by its form."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.scope import Scope

GIVEN = statement(
    "dim n, m | real x, o, s, p, d | integer N | vector u : n | matrix W : n x m | "
    "matrix A, O, S, P, D, X : n x n | matrix Y : n x n, symmetric | "
    "assume o = 0 and s >= 0 and p > 0 and d != 0 | "
    "assume O = 0 and S >= 0 and P > 0 and invertible(D) and X != 0"
)
# For each set of signs, terms that have exactly those.
TERMS = {
    "zero nonnegative": [
        *("0", "x - x", "o", "O", "A - A", "-O", "O'", "O + O", "trace(O)", "O*A", "A*O", "o/d"),
        *("-(o*x)", "(O*A)'", "[O, O; O, O]", "o*x + o*d", "trace(O*A)"),
    ],
    "zero": ["O*W", "W - W", "[O, O]"],
    "nonnegative": [
        *("s", "S", "s + 0", "sqrt(x)", "sqrt(A)", "abs(x)", "norm(A)", "norm(u)", "x*x", "A'*A"),
        *("W*W'", "u'*u", "W'*S*W", "W'*P*W", "x*S*x", "u*s*u'", "x^2", "x^-4", "Y^2", "s^x"),
        *("S^3", "max(x, s)", "max(s, x)", "min(s, p)", "min(p, s)", "s + s", "S + S", "S/p"),
        *("s*p", "s*P", "P*s", "S'", "trace(S)", "det(S)", "if(x > 0, s, p)", "if(x > 0, p, s)"),
        *("sum(p, k, 1, N)", "sum(P, k, 1, oo)", "prod(s, k, 1, N)", "prod(p, k, 1, oo)"),
        *("[S, O; O, P]", "[P, O; O, S]", "sum(k^2, k, 1, N)", "sum(S^k, k, 1, N)"),
    ],
    "nonnegative invertible": [
        *("1/2", "x - x + 1", "p", "P", "I(n)", "pi", "n", "exp(x)", "factorial(x)", "inv(S)"),
        *("s + p", "P + S", "p*P", "P'", "det(P)", "sqrt(p)", "sqrt(D)", "abs(d)", "norm(D)"),
        *("P/s", "p^x", "d^2", "D'*D", "trace(P)", "min(p, 1)", "max(x, p)", "if(x > 0, p, 1)"),
        *("prod(p, k, 1, N)", "prod(exp(k), k, 1, N)", "[P, O; O, P]"),
    ],
    "invertible": [
        *("-1/2", "d", "-d", "D", "-D", "-p", "-P", "inv(x)", "inv(A)", "d*p", "D*P", "P*P*P*D"),
        *("D'", "det(D)", "d/x", "p/x", "d^3", "d^x", "D^2", "d + o", "O + D + O", "-(d*p)"),
        *("if(x > 0, d, p)", "if(x > 0, p, d)", "prod(d, k, 1, N)", "[D, O; O, P]", "D*P*D"),
        "prod(det(D^k), k, 1, N)",
    ],
    "": [
        *("x", "N", "A", "X", "W", "u", "-s", "log(p)", "floor(p)", "x^3", "x^N", "x^(2/3)", "A^2"),
        *("A*A", "S*P", "x*s", "s*x", "x/p", "s/x", "x/o", "o + x", "s + x", "p + x", "p + d"),
        *("d + s", "P + D", "A'*Y*A", "A*S*A", "A'*S*Y", "(A' + S)*A", "min(x, p)", "min(p, x)"),
        *("min(d, d)", "max(d, d)", "trace(D)", "trace(A)", "det(A)", "A'", "if(x > 0, x, p)"),
        *("if(x > 0, p, x)", "sum(d, k, 1, N)", "sum(k, k, 1, N)", "prod(k, k, 1, N)"),
        *("prod(d, k, 1, oo)", "sup(x, k, 1, N)", "[P, A; O, P]", "[P, O; A, P]", "[A, O; O, P]"),
        *("[P, O; O, A]", "[P, P; P, P]", "[P, O]", "[P, [O, O]; [O; O], [A, A; A, A]]"),
        *("[[p, 0]; [0, x]]", "[[p; 0], [0; x]]", "[[p, x; x, p]]", "1/(x - x)"),
    ],
}


@pytest.mark.parametrize("expected", TERMS)
def test_signs(expected):
    signs = Scope(GIVEN.names).assuming(GIVEN.hypotheses).signs
    for text in TERMS[expected]:
        term = GIVEN.names.term(text)
        found = [s for s in ("zero", "nonnegative", "invertible") if getattr(signs, s)(term)]
        assert " ".join(found) == expected, text


@pytest.mark.parametrize(
    ("gap", "comparisons"),
    [
        ("o", "= <= >="),
        ("s", "<= >="),
        ("p", "!= < <= > >="),
        ("d", "!="),
        ("X", "!="),
        ("-X", "!="),
        ("D", "!="),
        ("A", ""),
        ("A - A", "= <= >="),
    ],
)
def test_comparisons(gap, comparisons):
    signs = Scope(GIVEN.names).assuming(GIVEN.hypotheses).signs
    term = GIVEN.names.term(gap)
    found = [op for op in ("=", "!=", "<", "<=", ">", ">=") if signs.compares(op, term)]
    assert " ".join(found) == comparisons
