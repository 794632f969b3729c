"""The rule `adjoint`, on evidence written by hand."""

import random
from fractions import Fraction

import numpy as np
import pytest
from kernel.writing import accept, by, proof, reject, step

LOOSE = "does not show it"


def summed(forcing, show, weight="1", polynomial="0: 1", factor="1"):
    blocks = [{"steps": "50", "weight": weight, "polynomials": [polynomial]}] * 2
    fields = {"term": "x(101)", "recurrence": "x(101)", "A": "1", "J": "1", "blocks": blocks}
    text = f"let x(1) = 0 | let x(t + 1) = {factor}*x(t) + {forcing} | show {show}"
    return by("adjoint", text, F=f"t -> {factor}", order=4, **fields)


@pytest.mark.parametrize("weight", ["1e-40", "1", "-1e40"])
def test_no_weight_hides_a_wrong_polynomial(weight):
    accept(summed("t", "5049 < x(101) < 5051", weight))
    reject(summed("t", "x(101) < 5049", weight, "-1: 9"), LOOSE)


@pytest.mark.parametrize("seed", range(12))
def test_made_up_evidence_never_excludes_the_true_value(seed):
    """Nearly right polynomials, so that the bounds are tight enough to catch a missing error."""
    generator = random.Random(seed)
    p, q, r = (Fraction(generator.randint(-9, 9), 200) for _ in range(3))
    a, b, d = Fraction(1), Fraction(0), Fraction(2)
    for t in range(1, 13):
        e, f, g = 1 + p * t / 9, q, r * t / 9
        a, b, d = (
            e * e * a + 2 * e * f * b + f * f * d + t,
            e * g * a + (e + f * g) * b + f * d,
            g * g * a + 2 * g * b + d + 1,
        )
    factor = f"[1 + ({p / 9})*t, {q}; ({r / 9})*t, 1]"
    text = f"let X(1) = [1, 0; 0, 2] | let X(t + 1) = {factor}*X(t)*{factor}' + [t, 0; 0, 1]"
    blocks = [
        {
            "steps": str(generator.randint(1, 3)),
            "weight": f"[1, {generator.randint(-9, 9)}/99; 0, {generator.randint(9, 11)}/10]",
            "polynomials": [f"-2: {level} {generator.randint(-1, 1)}" for level in (100, 0)],
        }
        for _ in range(3)
    ]
    term = "block(X(13), 1, 1)"
    fields = {"term": term, "recurrence": "X(13)", "A": "[1; 0]", "J": "1", "blocks": blocks}

    def showing(order):
        return by("adjoint", f"{text} | show {term} {order}", F=f"t -> {factor}", order=8, **fields)

    accept(showing(f"< 9*{a}"))
    reject(showing(f"< {a}"), LOOSE)
    reject(showing(f"> {a}"), LOOSE)


def test_a_forcing_too_small_to_represent_is_not_zero():
    tiny = "exp(-2*10^18)"
    accept(summed(f"t*{tiny}", "x(101) > 0"))
    reject(summed(f"t*{tiny}*{tiny}*{tiny}", "x(101) <= 0"), "too large to check")


def test_the_adjoint_needs_a_defined_and_linear_step():
    reject(summed("0/(t - 7)", "x(101) < 1"), "not been shown to be defined")
    reject(summed("t + x(t)^2", "x(101) < 10^4"), "neither")
    reject(summed("2*(t + x(t))", "x(101) < 10^5"), "neither")


def written(matrix):
    return f"[{'; '.join(', '.join(map(str, row)) for row in matrix)}]"


def block(steps, weight, *polynomials):
    return {"steps": str(steps), "weight": weight, "polynomials": list(polynomials)}


def traced(definition, term, show="> -10^9", **fields):
    """The recurrence is X(9), and J is 1 unless it is given."""
    fields = {"recurrence": "X(9)", "J": "1", "blocks": [], "order": 4} | fields
    return by("adjoint", f"{definition} | show {term} {show}", term=term, **fields)


def assert_enclosure(definition, term, low, high, **fields):
    """The rule's interval is this one, to six places."""
    accept(traced(definition, term, f"> {low - 1e-6:.9f}", **fields))
    accept(traced(definition, term, f"< {high + 1e-6:.9f}", **fields))
    reject(traced(definition, term, f"> {low + 1e-6:.9f}", **fields), LOOSE)
    reject(traced(definition, term, f"< {high - 1e-6:.9f}", **fields), LOOSE)


def gershgorin(matrix):
    return np.sqrt(abs(matrix.T @ matrix).sum(axis=1).max())


def documented_bound(factor, forcing, first, last_adjoint, blocks):
    """The middle and radius of A'*X(9) by docs/certificates.md, where nothing depends on t."""
    value, inverse, error, middle, radius = last_adjoint, np.eye(2), 0, 0, 0
    for n, weight, guess in blocks:
        e = error * gershgorin(weight @ inverse) + np.linalg.norm(weight @ (value - guess))
        value, inverse = guess, np.linalg.inv(weight)
        d = np.linalg.norm(weight @ (guess - factor.T @ guess))
        g = gershgorin(weight @ factor.T @ inverse) ** n
        error, reach = g * e + max(g, 1) * n * d, np.linalg.norm(inverse, axis=1)
        middle += n * guess.T @ forcing
        radius += n * max(g, 1) * (e + n * d) * reach @ abs(forcing)
    for _ in range(8 - sum(n for n, _, _ in blocks)):
        first = factor @ first + forcing
    return (middle + value.T @ first).item(), (radius + error * reach @ abs(first)).item()


@pytest.mark.parametrize("factor", [[[0.5, 0.125], [-0.25, 0.25]], [[1, 0.25], [0, -1.25]]])
@pytest.mark.parametrize(("upper", "lower"), [(3, 2), (1, 7)])
def test_the_error_is_the_documented_one(factor, upper, lower):
    forcing, first, last = [[2], [-3]], [[5], [7]], [[1], [2]]
    blocks = [(upper, [[2, 1], [0, 3]], [[2], [-1]]), (lower, [[1, 0], [0.5, 2]], [[3], [1]])]
    arrays = [(n, np.array(weight), np.array(guess)) for n, weight, guess in blocks]
    middle, radius = documented_bound(*map(np.array, (factor, forcing, first, last)), arrays)
    assert_enclosure(
        f"let X(1) = {written(first)} | let X(t + 1) = {written(factor)}*X(t) + {written(forcing)}",
        "[1, 2]*X(9)",
        middle - radius,
        middle + radius,
        A=written(last),
        F=f"t -> {written(factor)}",
        blocks=[block(n, written(w), *(f"0: {c}" for (c,) in guess)) for n, w, guess in blocks],
    )


@pytest.mark.parametrize("following", ["X(t) + 2", "(2*X(t) + 4)/2", "(2*X(t) + 6)/2 - 1"])
@pytest.mark.parametrize("blocks", [[], [block(3, "1", "0: 1")]])
def test_the_forcing_is_found_however_the_step_is_written(following, blocks):
    definition = f"let X(1) = 5 | let X(t + 1) = {following}"
    assert_enclosure(definition, "X(9)", 21, 21, A="1", F="t -> 1", blocks=blocks)


SHEAR = "[1, 1; 0, 1]"  # A(t) = [1; 9 - t] is its adjoint
SHEARED = {"A": "[1; 0]", "F": f"t -> {SHEAR}"}
EXACT = [
    block(4, "[2, 1; 0, 1]", "0: 1", "0: 2 -2"),
    block(3, "[1, 0; 0, 1]", "0: 1", "-1: 55 -15"),
]


def test_an_exact_adjoint_leaves_no_error():
    definition = f"let X(1) = [5; 7] | let X(t + 1) = {SHEAR}*X(t) + [t; t^2]"
    value = 5 + 8 * 7 + sum(t + (8 - t) * t**2 for t in range(1, 9))
    assert_enclosure(definition, "[1, 0]*X(9)", value, value, blocks=EXACT, **SHEARED)


def test_a_congruence_takes_the_adjoint_on_both_sides():
    definition = f"let X(1) = [5, 2; 0, 7] | let X(t + 1) = {SHEAR}*X(t)*{SHEAR}' + [t, 0; 3, t]"
    value = 5 + 8 * 2 + 64 * 7 + sum(t + 3 * (8 - t) + (8 - t) ** 2 * t for t in range(1, 9))
    # The terms are cubic, which fits in 3/2 of the order.
    assert_enclosure(
        definition, "block(X(9), 1, 1)", value, value, blocks=EXACT, order=2, **SHEARED
    )


def test_a_congruence_may_take_one_column():
    definition = f"let X(1) = [5, 2; 0, 7] | let X(t + 1) = {SHEAR}*X(t)*{SHEAR}'"
    value = 3 * (5 + 8 * 2 + 64 * 7)
    assert_enclosure(definition, "3*block(X(9), 1, 1)", value, value, J="3", **SHEARED)


def test_a_state_and_an_adjoint_may_have_several_columns():
    definition = f"let X(1) = [1, 2, 3; 4, 5, 6] | let X(t + 1) = {SHEAR}*X(t)"
    fields = {"A": "[1, 0; 0, 2]", "J": "[0, 1; 0, 0; 3, 0]", "F": f"t -> {SHEAR}"}
    blocks = [block(8, "[1, 0; 0, 1]", "0: 1", "0:", "0: 4 -4", "0: 2")]
    term, value = "3*block(X(9), 1, 3) + 2*block(X(9), 2, 1)", 3 * (3 + 8 * 6) + 2 * 4
    assert_enclosure(definition, term, value, value, blocks=blocks, **fields)


PAIR = f"let X(1) = [5; 7] | let X(t + 1) = {SHEAR}*X(t)"
UNIT = "[1, 0; 0, 1]"


@pytest.mark.parametrize(
    ("term", "fields", "reason"),
    [
        ("[0, 1]*X(9)", {}, "does not expand"),
        ("[1, 0]*X(9)", {"J": "2"}, "does not expand"),
        ("[1, 0]*X(9)", {"recurrence": "2*X(9)"}, "must be a recurrence"),
        ("[1, 0]*X(9)", {"F": "t -> 1"}, "must be square"),
        ("[1, 0]*X(9)", {"F": f"t -> {SHEAR}'"}, "neither"),
        ("[1, 0]*X(9)", {"order": 0}, "`order` must be"),
        ("[1, 0]*X(9)", {"A": "1", "J": "[1, 0]"}, "`A` or `J`"),
        ("[1, 0]*X(9)", {"blocks": [7]}, "a block must be an object"),
        ("[1, 0]*X(9)", {"blocks": [block(1, "1", "0:", "0:")]}, "weight has the wrong shape"),
        ("[1, 0]*X(9)", {"blocks": [block(1, "[1, 2; 2, 4]", "0:", "0:")]}, "invertible"),
        ("[1, 0]*X(9)", {"blocks": [block(0, UNIT, "0:", "0:")]}, "at least one index"),
        ("[1, 0]*X(9)", {"blocks": [block("3/2", UNIT, "0:", "0:")]}, "must be an integer"),
        ("[1, 0]*X(9)", {"blocks": [block(9, UNIT, "0:", "0:")]}, "undefined"),
        ("[1, 0]*X(9)", {"blocks": [block(1, UNIT, "0:")]}, "one polynomial"),
        ("[1, 0]*X(9)", {"blocks": [block(1, UNIT, "0:", "0: 1.5")]}, "one polynomial"),
        ("[1, 0]*X(9)", {"blocks": [block(1, UNIT, "0:", 1)]}, "a polynomial must be text"),
        ("[1, 0]*X(9)", {"blocks": [{"steps": "1", "weight": UNIT}]}, "`polynomials` must be"),
    ],
)
def test_evidence_that_does_not_fit_is_rejected(term, fields, reason):
    reject(traced(PAIR, term, **SHEARED | fields), reason)


def test_a_scalar_does_not_stand_for_a_matrix_j():
    definition = f"let X(1) = {UNIT} | let X(t + 1) = {SHEAR}*X(t)"
    fields = {"A": UNIT, "F": f"t -> {SHEAR}"}
    accept(traced(definition, "trace(X(9))", J=UNIT, **fields))
    reject(traced(definition, "trace(X(9))", **fields), "`A` or `J`")


@pytest.mark.parametrize(
    ("first", "following", "factor", "term", "reason"),
    [
        ("c", "X(t)", "1", "X(9)", "definition has no variables"),
        ("1", "X(t) + c", "1", "X(9)", "definition has no variables"),
        ("1", "X(t)", "1 + 0*c", "X(9)", "definition has no variables"),
        ("1", "X(t)", "1", "X(9) + 0*c", "or has variables"),
    ],
)
def test_nothing_may_have_variables(first, following, factor, term, reason):
    definition = f"real c | let X(1) = {first} | let X(t + 1) = {following}"
    reject(traced(definition, term, A="1", F=f"t -> {factor}"), reason)


def test_a_cited_interval_serves_in_the_step():
    c = "sum(1/k^2, k, 1, oo)"
    text = f"assume 1 <= {c} <= 2 | let X(1) = 0 | let X(t + 1) = X(t) + {c} | show X(9) <= 17"
    fields = {"term": "X(9)", "recurrence": "X(9)", "A": "1", "J": "1", "F": "t -> 1", "order": 1}
    last = step("adjoint", "X(9) <= 17", blocks=[], from_=[1], **fields)
    accept(proof(text, step("known", f"1 <= {c} <= 2"), last))


def test_the_index_of_a_step_is_an_integer():
    definition, blocks = "let X(1) = 0 | let X(t + 1) = X(t) + (-1)^t", [block(8, "1", "0: 1")]
    assert_enclosure(definition, "X(9)", -8, 8, A="1", F="t -> 1", blocks=blocks)


def test_the_forcing_is_the_summands_without_the_state_if_they_are_all_of_it():
    """The step at X = 0 would need the root, which has no model at the first index."""
    definition = "let X(1) = 0 | let X(t + 1) = X(t) + 2 + sqrt(t - 1)*(X(t) - X(t))"
    assert_enclosure(definition, "X(9)", 16, 16, A="1", F="t -> 1", blocks=[block(8, "1", "0: 1")])
