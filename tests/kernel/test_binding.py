"""Bound variables, ranges and substitution."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language import binding
from proofcheck.kernel.language.binding import apply, bind, fresh, substitute
from proofcheck.kernel.language.terms import make, variable


@pytest.fixture(scope="module")
def names():
    lines = (
        "dim n, m | real x, y | integer i, N | sequence a, b | matrix A : n x n | matrix B : m x m"
    )
    return statement(lines).names


def test_a_fresh_variable_is_new_and_has_no_name_in_the_language():
    first, second = fresh("integer"), fresh("real", ("n", 1))
    assert first is not fresh("integer")
    assert (first.data[1], first.shape) == ("integer", (1, 1))
    assert (second.data[1], second.shape) == ("real", ("n", 1))
    assert first.data[0].startswith("?")


def test_bound_variables_are_numbered_from_the_inside():
    k, v, j, x = fresh("integer"), fresh("real", ("n", 1)), fresh("integer"), variable("x")
    function = bind([k, v], make("limit", bind([j], j * k + x)) * v)
    assert repr(function) == "lambda(#1, #2, mul(limit(lambda(#0, add(mul(#0, #1), x))), #2))"
    assert function.args[:2] == (variable("#1", "integer"), variable("#2", "real", ("n", 1)))
    assert function.free == {x}


def test_a_function_is_applied_to_all_its_values_at_once(names):
    x, y = names.term("x"), names.term("y")
    function = bind([x, y], names.term("[x, y; 1, x]"))
    assert apply(function, y, x) is names.term("[y, x; 1, y]")
    with pytest.raises(ValueError, match="shorter"):
        apply(function, y)


def test_formulas_that_the_rules_build(names):
    i, x, y = map(names.term, "ixy")
    built = binding.forall(i, binding.between(x, i, y), make(">", i, x))
    assert built is names.formula("j > x for integer j where x <= j <= y")
    assert binding.between(x, i, y, "<") is names.formula("x < i < y")


@pytest.mark.parametrize(
    ("guard", "low", "high"),
    [
        ("k >= 1", "1", None),
        ("i <= k", "i", None),
        ("1 <= k <= N", "1", "N"),
        ("N >= k and k >= i + 1", "i + 1", "N"),
    ],
)
def test_the_limits_of_a_range(names, guard, low, high):
    found = binding.integer_range(names.formula(f"k = k for integer k where {guard}"))
    assert found == (names.term(low), high and names.term(high))


NO_RANGES = [
    *("k <= N", "k > 1", "1 <= k < N", "k >= 1 and k >= 2", "1 <= k <= N and k <= 5"),
    *("k >= 1 and x >= 0", "k >= 1 and 2*k <= N", "k >= 1 and k <= 2*k", "k >= -k", "k >= k"),
]


@pytest.mark.parametrize(
    "text",
    [
        *("x >= 1", "k = k for real k where k >= 1", "k = k for integer k"),
        *(f"k = k for integer k where {guard}" for guard in NO_RANGES),
    ],
)
def test_what_is_no_range(names, text):
    with pytest.raises(Rejected, match="does not range"):
        binding.integer_range(names.formula(text))


@pytest.mark.parametrize(
    ("index", "offset", "result"),
    [
        ("i", 1, "i + 1"),
        ("2*i", 1, "2*i + 1"),
        ("i + 1", -1, "i"),
        ("i + 1", 2, "i + 3"),
        ("i + N - 1", 1, "i + N"),
        ("1 + i", -1, "(1 + i) - 1"),
        ("1", -1, "0"),
        ("2", 1, "3"),
    ],
)
def test_a_shifted_index(names, index, offset, result):
    assert binding.shifted(names.term(index), offset) is names.term(result)


@pytest.mark.parametrize(
    ("axis", "size"), [("n", "n"), (3, "3"), (("n", 1, (2, "m")), "n + 3 + m")]
)
def test_the_size_of_an_axis(names, axis, size):
    assert binding.size_of(axis) is names.term(size)


@pytest.mark.parametrize(
    ("text", "values", "result"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("[x, pi; 1, y]", {"x": "2"}, "[2, pi; 1, y]"),
        ("sum(x*i, i, 1, i)", {"x": "i", "i": "5"}, "sum(i*j, j, 1, 5)"),
        ("sum(x*i, i, 1, 2)", {"x": "sum(i, i, 3, 4)"}, "sum(sum(k, k, 3, 4)*j, j, 1, 2)"),
        ("a(i + 1) + b(i)", {"a": "k -> k^2", "i": "N"}, "(N + 1)^2 + b(N)"),
        ("sum(a(j), j, 1, 2)", {"a": "k -> b(k)*i"}, "sum(b(j)*i, j, 1, 2)"),
        ("recurrence(p*x + t, t, p, 1, x, i)", {"x": "y"}, "recurrence(p*y + t, t, p, 1, y, i)"),
        ("a(x)", {"a": "k -> 1"}, "if(floor(x) = x, 1, 1/0)"),
        ("a(floor(1/x))", {"a": "k -> 1"}, "if(floor(floor(1/x)) = floor(1/x), 1, 1/0)"),
    ],
)
def test_substitution_of_values(names, text, values, result):
    given = {
        names.meanings[name]: names.function(v, "integer") if "->" in v else names.term(v)
        for name, v in values.items()
    }
    assert substitute(names.term(text), given) is names.term(result)


@pytest.mark.parametrize(
    ("text", "sizes", "result"),
    [
        ("n*m*trace(I(n)) > x", {"n": ("m", 1)}, "(m + 1)*m*trace(I([m, 1])) > x"),
        ("norm(zeros(n, m)) < n - m", {"n": "m", "m": "n"}, "norm(zeros(m, n)) < m - n"),
        ("I(n) > zeros(n, n)", {"n": 1}, "1 > 0"),
        ("n*X = 0 for matrix X : n x m", {"n": 2, "m": 3}, "2*X = 0 for matrix X : 2 x 3"),
        ("x*B > 0", {"x": 2}, "x*B > 0"),
    ],
)
def test_substitution_of_sizes(names, text, sizes, result):
    assert substitute(names.formula(text), {}, sizes) is names.formula(result)


def test_a_value_is_not_resized(names):
    values = {names.term("A"): names.term("trace(A)*B")}
    result = substitute(names.term("A + I"), values, {"n": "m"})
    assert result is names.term("trace(A)*B + I")


@pytest.mark.parametrize("step", ["2*x(k)", "y(k) | let y(k + 1) = x(k)"])
def test_a_recurrence_from_a_partitioned_value_is_the_one_that_is_read(step):
    lines = f"let x(0) = v | let y(0) = v | let x(k + 1) = {step}"
    general = statement(f"dim n | vector v : n | {lines}").names
    special = statement(f"let v = [1; 2] | {lines}").names
    values = {general.term("v"): special.term("v")}
    assert substitute(general.term("x(3)"), values, {"n": 2}) is special.term("x(3)")


@pytest.mark.parametrize(
    ("read", "value", "expected"),
    [
        ("f(1/c)", "y -> 1", "if(defined(1/c), 1, 1)"),
        ("f(1/c)", "y -> 2*y", "2*(1/c)"),
        ("f(c + 1)", "y -> 1", "1"),
        ("a(c)", "y -> 2*y", "if(floor(c) = c, 2*c, 1/0)"),
        ("a(#)", "y -> 2*y", "2*#"),
        ("a(#)", "y -> 1", "if(floor(#) = #, 1, 1/0)"),
    ],
)
def test_a_value_is_undefined_wherever_its_argument_is(read, value, expected):
    names = statement("real c | function f : 1 | sequence a").names
    term, expected = (names.term(t.replace("#", "first(k > c, k, 1, 3)")) for t in (read, expected))
    function = names.function(value, "real" if term.op == "call" else "integer")
    assert substitute(term, {term.args[0]: function}) is expected


def test_a_derivative_takes_the_blocks_of_its_point():
    names = statement("dim n | vector x : n | matrix X : n x n").names
    values = {names.term("x"): names.term("[1; 2]"), names.term("X"): names.term("[0, 1; 0, 1]")}
    term = substitute(names.term("diff(X*x, x)"), values, {"n": 2})
    assert term is names.term("diff_at([0, 1; 0, 1]*u, u, [1; 2])")


def test_a_binder_that_avoids_capture_keeps_its_shape():
    outer, v = variable("#0", "real", (2, 1)), fresh("real", (2, 1))
    function = bind([v], outer + v)
    assert (function.free, function.args[0].shape) == ({outer}, (2, 1))
