"""What each named relation says, and where each interpolation theorem stops."""

import pytest
from kernel.writing import accept, by, refutation, reject, statement

from proofcheck.kernel.language.terms import OPERATORS

GIVEN = "dim n | real c | function f : n | map F : n -> n | vector g, v : n | sequence a, b | "
PAIRS = " for vector y : n for vector x : n"
CHORD = "f(t*x + (1 - t)*y) <= t*f(x) + (1 - t)*f(y)%s for real t where 0 <= t <= 1" + PAIRS
RISE = "(F(x) - F(y))'*(x - y) >= %s" + PAIRS
BELOW = "abs(a(k)) <= C*abs(b(k)) for large k"


def normalised(term):
    """Sums without their nesting."""
    args = [normalised(arg) for arg in term.args]
    if term.op == "add":
        args = [part for arg in args for part in (arg[2] if arg[0] == "add" else [arg])]
    return term.op, (term.data, term.shape), args


@pytest.mark.parametrize(
    ("relation", "meaning"),
    [
        ("convex(f)", CHORD % ""),
        ("strongly_convex(f, c)", CHORD % " - c/2*t*(1 - t)*((x - y)'*(x - y))"),
        ("differentiable(f)", "defined(grad(z : n -> f(z), y)) for vector y : n"),
        ("smooth(f, c)",
         "norm(grad(z : n -> f(z), x) - grad(z : n -> f(z), y)) <= c*norm(x - y)" + PAIRS),
        ("subgradient(g, f, v)", "f(y) >= f(v) + g'*(y - v) for vector y : n"),
        ("minimizer(v, f)", "f(y) >= f(v) for vector y : n"),
        ("lipschitz(f, c)", "abs(f(x) - f(y)) <= c*norm(x - y)" + PAIRS),
        ("monotone(F)", RISE % "0"),
        ("strongly_monotone(F, c)", RISE % "c*((x - y)'*(x - y))"),
        ("cocoercive(F, c)", RISE % "c*((F(x) - F(y))'*(F(x) - F(y)))"),
        ("projection(F)", "(x - F(x))'*(F(y) - F(x)) <= 0" + PAIRS),
        ("a(k) > 0 for large k", "a(k) > 0 for integer k where k >= m for some integer m"),
        ("a(k) = O(b(k)) as k -> oo", BELOW + " for some real C"),
        ("a(k) = o(b(k)) as k -> oo", BELOW + " for real C where C > 0"),
    ],
)  # fmt: skip
def test_what_a_relation_says(relation, meaning):
    named, written = statement(f"{GIVEN}show {relation} | show {meaning}").conclusions
    assert normalised(OPERATORS[named.op].definition(*named.args)) == normalised(written)


def test_a_partial_function_is_in_no_class():
    text = "show minimizer(0, y : 1 -> 0/y)"
    reject(by("definition", text, of=text.removeprefix("show ")), "neither")


def table(declared, kind, constants, rows, shown="f(1) = 99"):
    rows = [row.split() for row in rows.split(", ")]
    tables = {"f": {"class": kind, "constants": constants.split(), "rows": rows}}
    return refutation(f"{declared} | show {shown}", {"f": "f"}, tables=tables)


FUNCTION, MAP = "function f : 1", "map f : 1 -> 1"


# At `edge` the table just fits. A little beyond it, it does not.
@pytest.mark.parametrize(
    ("declared", "kind", "constants", "rows", "edge", "beyond"),
    [
        (FUNCTION, "smooth", "2 5", "1 3 1, 4 %s 13", "21", "20.99"),
        (FUNCTION, "smooth", "2 5", "1 3 1, 4 %s 13", "27", "27.01"),
        (FUNCTION, "smooth", "1 %s", "1 0 0", "1.01", "1"),
        (FUNCTION, "strongly_convex", "2", "1 3 1, 4 %s 13", "15", "14.99"),
        (FUNCTION, "strongly_convex", "2", "1 3 1, 4 %s 13", "33", "33.01"),
        (FUNCTION, "strongly_convex", "%s", "1 0 0", "0", "-0.01"),
        (FUNCTION, "convex_lipschitz", "3", "1 3 1, 4 %s 2", "6", "5.99"),
        (FUNCTION, "convex_lipschitz", "3", "1 0 %s", "-3", "-3.01"),
        (FUNCTION, "convex_lipschitz", "%s", "1 0 0", "0", "-0.01"),
        (MAP, "lipschitz", "3", "1 2, 5 %s", "14", "14.01"),
        (MAP, "lipschitz", "%s", "1 2", "0", "-0.01"),
        (MAP, "strongly_monotone", "-3", "1 2, 5 %s", "-10", "-10.01"),
        (MAP, "strongly_monotone", "0", "1 2, %s 3", "1.01", "1"),
        (MAP, "cocoercive", "1/3", "1 2, 5 %s", "14", "14.01"),
        (MAP, "cocoercive", "%s", "1 2", "0.01", "0"),
        (MAP, "projection", "", "1 2, 5 %s", "5", "5.01"),
    ],
)
def test_where_a_table_stops_fitting(declared, kind, constants, rows, edge, beyond):
    def at(value):
        return table(declared, kind, *(text.replace("%s", value) for text in (constants, rows)))

    accept(at(edge))
    reject(at(beyond), "no function of the class")


@pytest.mark.parametrize(
    ("constants", "true", "false"),
    [("-3 2", "3", "2"), ("-1 2", "2", "1"), ("-2 -1", "2", "-1"), ("1/2 1", "1", "-1/2")],
)
def test_a_table_is_as_smooth_as_its_larger_curvature(constants, true, false):
    accept(table(f"{FUNCTION}, smooth({true})", "smooth", constants, "1 0 0"))
    reject(table(f"{FUNCTION}, smooth({false})", "smooth", constants, "1 0 0"), "hypothesis 1")


def test_a_table_gives_its_slopes():
    accept(table(f"{FUNCTION}, smooth(1)", "smooth", "0 1", "1 2 3", "grad(f, 1) != 3"))
    for slope, check in (("3", accept), ("2", lambda record: reject(record, "hypothesis 1"))):
        declared = f"{FUNCTION} | assume subgradient({slope}, f, 1)"
        check(table(declared, "strongly_convex", "0", "1 2 3"))


@pytest.mark.parametrize(
    "shown",
    [
        "[1, 2, 3; 4, 5, 6][2, 1] = 4 and [1, 2, 3][3] = 3 and [1, 2; 3, 4][1, 2] = 2",
        "entries(i^2, i, 3) = [1; 4; 9] and diag([2; 3]) = [2, 0; 0, 3]",
        "[1, 2, 3; 4, 5, 6] .* [2, 2, 2; 1, 0, 3] = [2, 4, 6; 4, 0, 18]",
        "[6; 8] ./ [3; 2] = [2; 4] and [6, 8] ./ [3, 2] = [2, 4]",
    ],
)
def test_what_entries_are(shown):
    accept(by("evaluate", f"show {shown}"))
