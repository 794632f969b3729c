"""The shapes that `I` and `0` take from their context."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.inference import Unknown, resolved, unify


@pytest.fixture(scope="module")
def names():
    return statement(
        "dim n, k | real x | matrix A : n x n | matrix W : n x k | vector v : n"
        " | matrix L : [n, k] x [n, k] | matrix N : [n, [k, 1]] x 1"
    ).names


@pytest.mark.parametrize(
    ("text", "explicit"),
    [
        *((f"A {op} I", f"A {op} I(n)") for op in ("=", "!=", "<", "<=", ">", ">=")),
        ("0 = W", "zeros(n, k) = W"),
        ("0 < A", "zeros(n, n) < A"),
        ("I = x", "1 = x"),
        ("0 = 0 + 0", "zeros(1, 1) = zeros(1, 1) + zeros(1, 1)"),
        ("A = 0 = W", "A = zeros(n, n) and zeros(n, k) = W"),
        ("0 + W + 0 = W", "zeros(n, k) + W + zeros(n, k) = W"),
        ("I*W*I = W", "I(n)*W*I(k) = W"),
        ("x*I = A", "x*I(n) = A"),
        ("I*x = A", "I(n)*x = A"),
        ("0*A = A", "zeros(1, 1)*A = A"),
        ("(-I/x)^2 = A", "(-I(n)/x)^2 = A"),
        ("sqrt(inv(I')) = A", "sqrt(inv(I(n)')) = A"),
        ("(I + I)*v = v", "(I(n) + I(n))*v = v"),
        ("sum(I, j, 1, 2) = limit(I, j) + A", "sum(I(n), j, 1, 2) = limit(I(n), j) + A"),
        ("if(x > 0, 0, W) = W", "if(x > 0, zeros(n, k), W) = W"),
        ("if(x > 0, W, 0) = W", "if(x > 0, W, zeros(n, k)) = W"),
        ("if(x > 0, I, 0) = A", "if(x > 0, I(n), zeros(n, n)) = A"),
        ("if(x > 0, 0, 0)*A = A", "if(x > 0, zeros(1, 1), zeros(1, 1))*A = A"),
        ("[A, 0] = [A, W]", "[A, zeros(n, k)] = [A, W]"),
        ("[A, 0]' = [A; W']", "[A, zeros(n, k)]' = [A; W']"),
        ("L*[W; 0] = [W; 0]", "L*[W; zeros(k, k)] = [W; zeros(k, k)]"),
        ("[A, 0]*L*[v; 0] = v", "[A, zeros(n, k)]*L*[v; zeros(k, 1)] = v"),
        ("[I, 0; 0, I] = L", "[I(n), zeros(n, k); zeros(k, n), I(k)] = L"),
        ("[v; 0; 0] = N", "[v; zeros(k, 1); zeros(1, 1)] = N"),
        ("[v; 0] = N", "[v; zeros([k, 1], 1)] = N"),
        ("[A, 0; W', I] = L", "[A, zeros(n, k); W', I(k)] = L"),
        ("[x, 0] = [v'*v, v']", "[x, zeros(1, n)] = [v'*v, v']"),
        ("defined([x, 0])", "defined([x, zeros(1, 1)])"),
        ("[x, 0] = [x, 0]", "[x, zeros(1, 1)] = [x, zeros(1, 1)]"),
        ("defined([0, 0, x; 0, 0, 0])", "defined([0, zeros(1, 1), x; zeros(1, 1), 0, 0])"),
    ],
)
def test_the_context_decides(names, text, explicit):
    assert names.formula(text) is names.formula(explicit)


@pytest.mark.parametrize(
    "form",
    [
        *("# < 0", "# <= 0", "# > 0", "# >= 0", "invertible(#)", "defined(inv(#))"),
        *("trace(#) = 1", "det(#) = 1", "defined(sqrt(#))", "defined(#^2)"),
    ],
)
def test_a_square_decides(names, form):
    inferred, explicit = "([A; W']*[A, 0])", "([A; W']*[A, zeros(n, k)])"
    assert names.formula(form.replace("#", inferred)) is names.formula(form.replace("#", explicit))


@pytest.mark.parametrize(
    "line",
    [
        "▸I = I",
        "trace(x*▸I) = 1",
        "trace(▸I)*A = A",
        "norm(▸I)*A = A",
        "defined(▸[A, 0])",
        "defined(▸[v', 0])",
        "0 ▸= [A, 0]",
        "defined(▸[x, 0; 0, I])",
    ],
)
def test_nothing_decides(names, line):
    with pytest.raises(InputError, match="nothing decides") as caught:
        names.formula(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


@pytest.mark.parametrize("line", ["I ▸= W", "[v; 0] ▸= [W'*v; v]", "zeros(1, 1) ▸= A"])
def test_a_proposed_shape_is_checked(names, line):
    with pytest.raises(InputError, match="cannot compare") as caught:
        names.formula(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


def test_an_axis_is_never_a_part_of_itself():
    axis = Unknown()
    unify(axis, (axis, 1))
    unify(axis, axis)
    assert resolved(axis) is axis


@pytest.mark.parametrize("marked", [0, 1])
def test_standing_among_scalars_passes_to_an_equal_axis(marked):
    axes = Unknown(), Unknown()
    axes[marked].among_scalars = True
    unify(*axes)
    assert resolved(axes[0]) is resolved(axes[1])
    assert resolved(axes[0]).among_scalars


def test_partitions_of_different_lengths_decide_nothing():
    axis = Unknown()
    unify((axis, "n"), ("k", "k", "n"))
    unify((axis, "n"), "n")
    assert resolved(axis) is axis


def test_a_zero_among_scalars_waits_for_the_whole_line():
    names = statement("dim n | vector v : n | let f(X) = 2*norm(X) + X*[1; v]").names
    assert names.term("f([1, 0])") is names.term("f([1, zeros(1, n)])")
    assert names.term("[[1, 0], v']") is names.term("[[1, zeros(1, 1)], v']")
    assert names.formula("([1, 0] != 0 for k > 1) and 1 = 1").op == "and"
