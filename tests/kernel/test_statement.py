"""The lines of a statement: declarations, `let`, `assume` and `show`."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import variable

SQUARE = ("n", "n")


@pytest.mark.parametrize(
    ("line", "sort", "shape", "hypotheses"),
    [
        *((f"{sort} X", sort, (1, 1), []) for sort in ("dim", "real", "integer", "sequence")),
        ("vector X : n", "real", ("n", 1), []),
        ("matrix X : 2 x [n, 1]", "real", (2, ("n", 1)), []),
        ("matrix X : n x n, invertible", "real", SQUARE, ["invertible(X)"]),
        ("matrix X : n x n, symmetric", "symmetric", SQUARE, ["X' = X"]),
        ("matrix X : n x n, positive definite", "symmetric", SQUARE, ["X > 0"]),
        ("matrix X : n x n, positive semidefinite", "symmetric", SQUARE, ["X >= 0"]),
        (
            "matrix X : n x n, invertible, symmetric",
            "symmetric",
            SQUARE,
            ["invertible(X)", "X' = X"],
        ),
    ],
)
def test_declarations(line, sort, shape, hypotheses):
    read = statement(f"dim n | {line}")
    assert read.variables[1:] == [variable("X", sort, shape)] == [read.names.meanings["X"]]
    assert read.hypotheses == [read.names.formula(text) for text in hypotheses]


def test_lines_add_up():
    read = statement(
        "matrix A, B : 2 x 2, invertible | show A = B | assume A > 0 and B > 0 | show 0 < 1 < 2"
    )
    hypotheses = "[invertible(A), invertible(B), >(A, zeros()), >(B, zeros())]"
    assert repr(read.hypotheses) == hypotheses
    assert repr(read.conclusions) == "[=(A, B), <(0, 1), <(1, 2)]"


def test_a_child_inherits_all_but_the_conclusions():
    parent = statement("real x | assume x > 0 | show x > 1")
    child = Statement(["real y", "assume y > x"], parent)
    assert repr([child.variables, child.hypotheses, child.conclusions]) == (
        "[[x, y], [>(x, 0), >(y, x)], []]"
    )
    assert repr([parent.variables, parent.hypotheses]) == "[[x], [>(x, 0)]]"
    assert "y" not in parent.names.meanings


@pytest.mark.parametrize(
    ("lines", "use", "same"),
    [
        ("let f = pi*x", "f", "pi*x"),
        ("let f(x, y) = x/y", "f(1, 2)", "1/2"),
        ("let f(y) = limit(y/k, k) + sup(k, k, y, oo)", "f(1)", "limit(1/k, k) + sup(k, k, 1, oo)"),
        ("let f(M) = sum(z, z, eig(M))", "f(x)", "sum(z, z, eig(x))"),
        ("let f(-2) = 1 | let f(t + 1) = t", "f(x)", "recurrence(t, t, p, -2, 1, x)"),
        (
            "let f(i, j, 0) = i | let f(i, j, t + 1) = j",
            "f(1, 2, 3)",
            "recurrence(2, t, p, 0, 1, 3)",
        ),
    ],
)
def test_abbreviations(lines, use, same):
    names = statement(f"real x | {lines}").names
    assert names.term(use) is names.term(same)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("▸claim x = x", "expected `dim` or"),
        ("show z = z▸)", "end of the line"),
        ("real y ▸z", "end of the line"),
        ("real y ▸: 2", "end of the line"),
        ("real y, ▸x", "declared twice"),
        ("real ▸@1", "cannot start with `@`"),
        ("vector v : 2, ▸invertible", "only a square matrix"),
        ("matrix M : 2 x 2, ▸definite", "expected `symmetric` or"),
        ("matrix M : 2 x 2, positive ▸symmetric", "expected `definite` or"),
        ("let ▸2 = x", "expected the name"),
        ("let ▸@1 = x", "cannot start with `@`"),
        ("let ▸x = 1", "declared twice"),
        ("let f ▸x", "expected `=`"),
        ("let f = z ▸= z", "end of the line"),
        ("let f = x ▸+ [x, x]", "cannot add"),
        *((f"let f({heads}) = 1", "a new name") for heads in ("y, ▸y", "▸pi", "▸1, y", "▸1, 1")),
        ("let f(▸1.5) = 1", "starts at an integer"),
        ("let f(▸exp(x)) = 1", "starts at an integer"),
        ("let f(y) = y + ▸z", "`z` is not declared"),
        ("let f(y) = ▸f(y)", "`f` is not declared"),
        ("let f(y) = ▸min", "`min` is not declared"),
        ("let f(y) = sum(▸z, k, 1, 2)", "`z` is not declared"),
        ("let f(y) = sum(k, k, ▸k, 2)", "`k` is not declared"),
        ("let f(y) = sum(▸k, k(1), 1, 2)", "`k` is not declared"),
        ("let f(y) = sum(▸k)", "`k` is not declared"),
        ("let f(y) = max(▸k, k)", "`k` is not declared"),
        *(
            (f"let f(y) = if(y > 0 ▸for {over}, 1, 2)", "cannot stand in a `let`")
            for over in ("y > 1", "real z", "some real z", "large k", "z in eig(x)")
        ),
        *(
            (f"let r(j, t ▸{shift}) = 1", "is written")
            for shift in ("+ 2", "- 1", "+ 1 + 1", "+ x")
        ),
        ("let r(j, ▸j + 1) = 1", "a new name"),
        *((f"let ▸{name}(t + 1) = 1", "follows its first") for name in ("z", "x", "g", "s")),
        ("let ▸r(t + 1) = 1", "same parameters"),
        ("let ▸r(i, t + 1) = 1", "same parameters"),
        ("let r(j, t + 1) = ▸z", "`z` is not declared"),
    ],
)
def test_an_error_stands_at_the_mark(line, message):
    read = statement("real x | let g(t) = t | let r(j, 1) = 1 | let s(1) = 1 | let s(t + 1) = 1")
    with pytest.raises(InputError, match=message) as caught:
        read.read(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")
