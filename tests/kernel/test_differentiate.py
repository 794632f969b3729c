"""`diff`: how it is read, its value, and the rule `differentiate`."""

import random
from fractions import Fraction

import pytest
from kernel.writing import accept, by, proof, refutation, reject, statement, step

from proofcheck.kernel.errors import InputError, Undecided
from proofcheck.kernel.language.binding import substitute
from proofcheck.kernel.language.differentials import differential
from proofcheck.kernel.language.terms import ONE, ZERO
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.printing import Printer

DECLARED = "dim n, m | real t | vector x, b : n | matrix A : m x n | matrix X, Y : n x n"


def differentiated(declared, term, value, **fields):
    return by(
        "differentiate", f"{declared} | show {term} = {value}", term=term, as_=value, **fields
    )


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("diff(x'*b, x)", ("n", 1)),
        ("diff(trace(A*X*A'), A)", ("m", "n")),
        ("diff(t*A, t)", ("m", "n")),
        ("diff(A*x, x)", ("m", "n")),
        ("jacobian(x'*y, y, b)", (1, "n")),
        ("diff_at(y'*x, y, x)", ("n", 1)),
        ("diff(diff(x'*X*x, x), x)", ("n", "n")),
    ],
)
def test_its_shape(text, shape):
    names = statement(DECLARED).names
    assert names.term(text).shape == shape
    assert names.term(Printer(names).text(names.term(text))) is names.term(text)


def test_a_jacobian_with_one_row_stays_a_row():
    names = statement(DECLARED + " | vector c : n").names
    values = {names.term("A"): names.term("c'")}
    assert substitute(names.term("diff(A*x, x)"), values, {"m": 1}).shape == (1, "n")


def test_a_derivative_at_a_point_in_blocks_can_be_named_by_a_step():
    names = statement(DECLARED).names
    values = {names.term("x"): names.term("[1; 2]"), names.term("X"): names.term("[0, 1; 0, 1]")}
    term = substitute(names.term("diff(diff(x'*X*x, x), x)"), values, {"n": 2})
    assert names.term(Printer(names).text(term)) is term


def test_it_binds_its_variable_inside_lets_and_takes_a_value_only_as_the_point():
    names = statement("real x | let e = x^2 | let d(y) = diff(x*y^2, y)").names
    assert names.term("diff(e, x)") is names.term("diff_at(u^2, u, x)")
    assert names.term("d(3)") is names.term("diff_at(x*u^2, u, 3)")
    assert names.term("d(x)") is names.term("diff_at(x*u^2, u, x)")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("matrix S : 2 x 2, symmetric | show diff(trace(S), S) = I", "vary freely"),
        ("integer k | show diff(k, k) = 1", "vary freely"),
        ("random real Z | show diff(Z, Z) = 1", "vary freely"),
        ("real x | let y = 2*x | show diff(x, y) = 1", "vary freely"),
        ("matrix X : 2 x 2 | show diff(X, X) = I", "is no matrix"),
        ("vector x : 2 | show diff(x', x) = I", "is no matrix"),
        ("real x | show diff(x^3, x, 2) = 6*x", "higher derivative"),
    ],
)
def test_what_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        statement(lines)


@pytest.mark.parametrize(
    ("declared", "term", "value", "wrong"),
    [
        (DECLARED, "diff(x'*X*x, x)", "(X + X')*x", "2*X*x"),
        (DECLARED, "diff(A*x, x)", "A", "2*A"),
        (DECLARED, "diff(trace(X*Y), X)", "Y'", "Y"),
        (DECLARED, "diff(norm(x - b)^2, x)", "2*(x - b)", "x - b"),
        (DECLARED, "diff((X + t*Y)^2, t)", "X*Y + Y*X + 2*t*Y^2", "2*(X + t*Y)*Y"),
        (
            DECLARED + " | assume invertible(X)",
            "diff(det(X), X)",
            "det(X)*inv(X)'",
            "det(X)*inv(X)",
        ),
        ("real x", "diff(sin(2*x), x)", "2*cos(2*x)", "cos(2*x)"),
        ("real x | function f : 1, differentiable", "diff(f(3*x), x)", "3*grad(f, 3*x)", "0"),
    ],
)
def test_the_rule(declared, term, value, wrong):
    accept(differentiated(declared, term, value))
    reject(differentiated(declared, term, wrong), "the differential")


@pytest.mark.parametrize(
    ("declared", "term", "value"),
    [
        ("real x | assume x >= 0", "diff(0*sqrt(x), x)", "0"),
        ("real x | assume x >= 0", "diff(sqrt(x)^0, x)", "0"),
        ("real x | assume x >= 0", "diff(x^(3/2), x)", "3/2*x^(1/2)"),
        ("real x | assume x = 0", "diff(x, x)", "0"),
        ("real x | assume x >= 0", "diff(if(x >= 0, 1, 0), x)", "0"),
        ("real x | assume x >= 0", "diff(max(x, 0), x)", "1"),
        ("real x", "diff(floor(x), x)", "0"),
        (
            "real x | assume x = 0 and diff_at(1, y, sqrt(x)) = 0",
            "diff(diff_at(1, y, sqrt(x)), x)",
            "0",
        ),
        ("real x", "diff(x + 1/0, x)", "1"),
        ("real x", "diff_at(y, y, 1/x)", "1"),
        ("real x | function f : 1", "diff(0*f(x), x)", "0"),
        ("real x | map F : 2 -> 2", "diff(F([x; x]), x)", "[0; 0]"),
        ("real x | sequence a", "diff(0*a(floor(x)), x)", "0"),
        ("real x", "diff(sum(0, k, 1, floor(x)), x)", "0"),
        ("real x | random real Z", "diff(E(x*Z), x)", "E(Z)"),
        ("matrix X : 2 x 2", "diff(norm(X)^2, X)", "2*X"),
    ],
)
@pytest.mark.parametrize("kinks", [0, 1])
def test_the_rule_needs_the_whole_term_defined_and_differentiable_nearby(
    declared, term, value, kinks
):
    reject(differentiated(declared, term, value, kinks=kinks), "step 1")


def test_the_rule_takes_a_derivative_and_a_value_of_its_shape():
    reject(differentiated("real x", "x", "x"), "must be a derivative")
    text = "vector x : 2 | show diff(x'*x, x) = 2*x"
    reject(by("differentiate", text, term="diff(x'*x, x)", as_="1"), "its shape")


def test_a_term_may_be_replaced_by_one_that_agrees_near_the_point():
    def replaced(assumed, near):
        agrees = step("unfold", "if(u > 0, u, 0) = u", term="if(u > 0, u, 0)")
        nearby = "if(y > 0, y, 0) = y for real y where y > 0"
        shows = "diff(if(x > 0, x, 0), x) = 1"
        return proof(
            f"real x | assume {assumed} | show {shows}",
            step("generalise", nearby, fix=["u"], steps=[agrees]),
            step("differentiate", shows, term=shows[:-4], as_="1", like="y -> y", near=near),
        )

    accept(replaced("x > 0", "y -> y"))
    reject(replaced("x >= 0", "y -> y"), "positive at the point")
    reject(replaced("x >= 0", "y -> 1"), "agrees near")
    reject(replaced("x >= 0", "y -> if(y = x, 1, 0)"), "step 3")
    reject(replaced("x >= 0", "y -> [y; y]"), "is a scalar")


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("diff_at(abs(x), x, 0)", Undefined),
        ("diff_at(norm(x), x, [0; 0])", Undefined),
        ("diff_at(min(x, 1), x, 1)", Undefined),
        ("diff_at(1/x, x, 0)", Undefined),
        ("diff_at(x*abs(x), x, 0)", 0),
        ("diff_at(max(x, 0)^2 + x, x, 0)", 1),
        ("diff_at(if(abs(x) <= 1, x^2/2, abs(x) - 1/2), x, 1)", 1),
        ("diff_at(abs(x[1] - x[2]) - abs(x[1] + x[2]), x, [0; 0])", Undecided),
        ("diff_at(sqrt(x^4), x, 0)", Undecided),
        ("diff_at(diff(diff(x^4, x), x), x, 1)", 24),
        ("diff_at(diff(abs(x), x), x, 0)", Undefined),
        ("diff_at(diff(x*abs(x), x), x, 0)", Undecided),
        ("diff_at(diff_at(y, y, sqrt(x)), x, 0)", Undecided),
        ("diff_at(diff_at(1, y, sqrt(x)), x, 0)", Undecided),
        ("diff_at(diff_at(y + sqrt(x), y, 1), x, 0)", Undecided),
        ("diff_at(sign(x), x, 0)", Undecided),
        ("diff_at(sqrt(x*I(2)), x, 1)", Undecided),
        ("diff_at(sum(x^k, k, 1, oo), x, 0)", Undecided),
        ("diff_at(if(0 < x < 1, x, 0), x, 2)", Undecided),
    ],
)
def test_its_value_at_a_kink(text, outcome):
    term = statement("real t").names.term(text)
    if isinstance(outcome, int):
        assert Evaluator().number(term) == outcome
    else:
        with pytest.raises(outcome):
            Evaluator().matrix(term)


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("trace((y*I(2) + I(2))^floor(1))", 2),
        ("trace((y*I(2) + I(2))^floor(-1))", None),
        ("trace((sqrt(y)*I(2))^floor(0))", None),
        ("max(1, y)", 0),
        ("max(1, sqrt(y))", None),
        ("if(y > 0, y^2, 0)", 0),
        ("if(y > 0, y, 0)", None),
        ("if(y > 0, 1, 0)", None),
        ("diff_at(u^2 + y^2, u, 1)", 0),
    ],
)
def test_a_differential_is_undefined_where_its_formula_would_be_wrong(body, value):
    function = statement("real t").names.function(f"y -> {body}", "real")
    slope = differential(function, ZERO, ONE, kinks=True)
    if value is None:
        with pytest.raises(Undefined):
            Evaluator().number(slope)
    else:
        assert Evaluator().number(slope) == value


def test_a_wrong_gradient_is_refuted_and_a_right_one_is_not():
    text = "dim n | matrix X : n x n | vector x : n | show diff(x'*X*x, x) = %s"
    point = {"n": "2", "X": "[0, 1; 0, 0]", "x": "[1; 0]"}
    accept(refutation(text % "2*X*x", point))
    reject(refutation(text % "(X + X')*x", point), "does not evaluate to false")


@pytest.mark.parametrize(
    "text",
    [
        "trace(X^3*Y) + trace(X^-2) + trace(X^size)",
        "log(det(X'*X + I))/(1 + fro(X))",
        "norm(X*v)^3*atan(X[1, 2]) + norm(X*v)^2",
        "dot(X .* X, Y) + dot(diag(X*v), X ./ Y)",
        "sum(cos(X[i, i])*tan(X[1, i]), i, 1, 2) + prod(X[i, 1] + i, i, 1, 2)",
        "trace(kron(X, Y*X)) + vec(X)'*vec(inv(X))",
        "max(X[1, 1], X[2, 2])*min(X[1, 2], 0) + floor(X[1, 1]) + abs(X[2, 1])^X[1, 1]",
        "if(X[1, 1] > 0, sinh(X[1, 2]), sqrt(exp(X[2, 1]))) + det([X, Y; Y', -X'])",
        "v'*entries(X[i, 1]^(size + 1)*(X[i, 2]^2)^(1/3), i, 2)",
        "dot(Y, diff(log(det(X'*X + I)), X)) + trace(diff_at(X*u*norm(u), u, X*v))",
        "v'*diff_at(diff_at(X*v*sin(s*r), s, r*X[1, 2]), r, trace(X))",
    ],
)
def test_its_value_is_that_of_finite_differences(text):
    names = statement("matrix X, Y : 2 x 2 | vector v : 2 | integer size").names
    draw, term, tiny = random.Random(text), names.term(text), Fraction(1, 10**12)
    for _ in range(3):
        point = {
            names.term(name): [
                [Fraction(draw.randrange(-99, 99, 2), 64) for _ in range(width)] for _ in range(2)
            ]
            for name, width in (("X", 2), ("Y", 2), ("v", 1))
        } | {names.term("size"): [[Fraction(3)]]}
        slope = Evaluator(known=point).matrix(names.term(f"diff({text}, X)"))
        for i, j in ((0, 0), (0, 1), (1, 0), (1, 1)):
            values = []
            for shift in (tiny, -tiny):
                moved = [row.copy() for row in point[names.term("X")]]
                moved[i][j] += shift
                values.append(Evaluator(known=point | {names.term("X"): moved}).number(term))
            above, below, exact = (Fraction(bounds(x)[0]) for x in (*values, slope[i][j]))
            assert float((above - below) / (2 * tiny)) == pytest.approx(float(exact), abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "let p(0) = t^3 | let p(k+1) = diff(p(k), t) | show p(1) = 0",
        "let p(0) = t | let q(0) = t | let p(k+1) = diff(q(k), t) | let q(k+1) = p(k)"
        " | show p(1) = 0",
        "let d(u) = diff(u, t) | let p(0) = t | let p(k+1) = d(p(k)) | show p(1) = 0",
        "let g(u) = diff(t*u, t) | show g(t) = 2*t",
        "let D(e, u) = diff(e, u) | show D(t^2, t) = 0",
        "let g(U) = diff(t*(X + U), t) | show g(t*I) = X + 2*t*I",
    ],
)
def test_a_value_that_may_or_may_not_move_with_the_variable_is_refused(text):
    with pytest.raises(InputError, match="ambiguous"):
        statement(f"{DECLARED} | {text}")


def test_a_step_may_take_a_derivative_at_its_previous_value():
    text = "let d(u) = diff(u^2, u) | let p(0) = 3 | let p(k+1) = d(p(k)) | show p(2) = 12"
    accept(by("evaluate", text))


def test_a_parameter_may_have_the_variable_outside_the_derivative():
    first, second = statement(
        "real t | let g(u) = u*diff(t^2, t) | show g(t) = 0 | show t*diff(t^2, t) = 0"
    ).conclusions
    assert first is second
