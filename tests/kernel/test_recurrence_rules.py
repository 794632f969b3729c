"""The rules `adjoint` and `asymptotic`: false statements, and real evidence tampered with."""

import random
from copy import deepcopy
from fractions import Fraction

import pytest
from kernel.writing import accept, by, proof, reject, step

from proofcheck.claims.reader import read_file
from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.expansions import Tail
from proofcheck.kernel.intervals import Arithmetic
from proofcheck.provers.decide import decide

LOOSE, INDEFINITE = "does not show it", "not positive definite"
SHEARED = """\
let F(t) = [1 - 1/t, 1/(2*t); -1/(3*t), 1 - 1/(4*t)]
let X(1) = [1, 2; -3, 4]
let X(t + 1) = F(t)*X(t)*F(t)' + [0, 1/t; 0, 1/t^2]
value corner: block(X(10^4), 1, 2)
"""


def sheared_by_loop():
    """Entries (1, 2) and (2, 1) of the last state."""
    a, b, c, d = 1, 2, -3, 4
    for t in range(1, 10**4):
        p, q, r, s = 1 - 1 / t, 1 / (2 * t), -1 / (3 * t), 1 - 1 / (4 * t)
        a, b, c, d = p * a + q * c, p * b + q * d, r * a + s * c, r * b + s * d
        a, b, c, d = a * p + b * q, a * r + b * s + 1 / t, c * p + d * q, c * r + d * s + 1 / t**2
    return b, c


@pytest.fixture(scope="module")
def sheared(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "sheared.claims"
    path.write_text(SHEARED)
    return decide(read_file(path)[0], 300, 8)


def test_a_state_that_is_not_symmetric_keeps_its_orientation(sheared):
    upper, lower = sheared_by_loop()
    assert sheared.verdict == "proved"
    assert float(sheared.lower) == pytest.approx(upper, rel=1e-7)
    assert abs(upper - lower) > 0.1


def perturb_polynomial(record):
    polynomials = record["blocks"][3]["polynomials"]
    exponent, first, *rest = polynomials[0].split()
    polynomials[0] = " ".join([exponent, str(int(first) * 1001 // 1000), *rest])


def lengthen_block(record):
    record["blocks"][3]["steps"] += " + 1"


TAMPERINGS = {
    "perturbed polynomial": (perturb_polynomial, LOOSE),
    "skipped block": (lambda r: r["blocks"].pop(3), LOOSE),
    "longer block": (lengthen_block, LOOSE),
    "block past the start": (lambda r: r["blocks"].append(r["blocks"][0]), "step .* .adjoint"),
    "skewed weight": (lambda r: r["blocks"][3].update(weight="[1, 0; 0, 1e-9]"), "step|too large"),
    "singular weight": (lambda r: r["blocks"][3].update(weight="[1, 2; 2, 4]"), "invertible"),
    "scalar weight": (lambda r: r["blocks"][3].update(weight="1"), "wrong shape"),
    "transposed factor": (lambda r: r.update(F="t -> F(t)'"), "neither"),
    "transposed entry": (lambda r: r.update(J=f"({r['J']})'"), "does not expand"),
    "low order": (lambda r: r.update(order=2), LOOSE),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_tampered_evidence_is_rejected(sheared, name):
    certificate, (tamper, reason) = deepcopy(sheared.certificate), TAMPERINGS[name]
    tamper(next(s for s in certificate["evidence"]["steps"] if s["rule"] == "adjoint"))
    reject(certificate, reason)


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


def tracked(definition, show, factor, form, bound, start=16):
    goal = f"{show} for integer n where n >= {start}"
    functions = {"F": f"t -> {factor}", "form": f"t -> {form}", "bound": f"t -> {bound}"}
    return proof(f"{definition} | show {goal}", step("asymptotic", goal, order=4, **functions))


HALVED = "let x(16) = 2 | let x(t + 1) = x(t)/4 + 3/4"  # x(n) = 1 + 4^(16 - n)


def test_a_rate_holds_from_its_first_index():
    accept(tracked(HALVED, "x(n) < 1 + 18/n", "1/4", "1", "17/t"))
    reject(tracked(HALVED, "x(n) < 1 + 15/n", "1/4", "1", "14/t"), "bound at the start")
    reject(tracked(HALVED, "x(n) < 1 + 15/n", "1/4", "1", "17/t"), "sign|order")
    reject(tracked(HALVED, "x(n) < 9", "1/4", "1", "-17/t"), INDEFINITE)


@pytest.mark.parametrize("index", ["n - 1", "n + 1/2", "2*n - 17"])
def test_only_later_indices_are_tracked(index):
    reject(tracked(HALVED, f"x({index}) < 9", "1/4", "1", "17/t"), "natural number")


def test_a_tail_starts_where_the_recurrence_is_defined():
    late = "let x(20) = 1 | let x(t + 1) = x(t)/4 + 3/4"
    reject(tracked(late, "x(n) < 9", "1/4", "1", "1/t"), "starts before")


@pytest.mark.parametrize(
    ("definition", "reason"),
    [
        ("let x(1) = 1 | let x(t + 1) = x(t)/4 + 3/4 + 0/(t - 5)", "step is defined"),
        ("let x(1) = 1 | let x(t + 1) = x(t)/4 + 3/4 + 0/(x(t) - 1)", "step is defined"),
        ("let x(1) = 1/0 | let x(t + 1) = x(t)/4 + 3/4", "undefined"),
        ("let x(1) = 1 | let x(t + 1) = x(t)/4 + 3/4 + 0*x(t)^2", None),
    ],
)
def test_a_limit_needs_every_early_step_to_be_defined(definition, reason):
    functions = {"F": "t -> 1/4", "form": "t -> 1", "bound": "t -> 1/t"}
    text, term = f"{definition} | show limit(x(n), n) = 1", "limit(x(n), n)"
    certificate = by("asymptotic", text, term=term, start="100", order=4, **functions)
    reject(certificate, reason) if reason else accept(certificate)


def test_a_negative_factor_does_not_keep_the_order():
    flipping = "let x(16) = 0.01 | let x(t + 1) = -2*x(t)"
    reject(tracked(flipping, "x(n) < 9", "-2", "0", "1"), "f >= 0")


def congruence(first, forcing, show, form, bound, factor="[1/2, 0; 0, 1/2]"):
    definition = f"let X(16) = {first} | let X(t + 1) = {factor}*X(t)*{factor}' + {forcing}"
    return tracked(definition, show, factor, form, bound)


def test_a_matrix_is_tracked_only_if_all_is_symmetric():
    zero, unit, skew = "[0, 0; 0, 0]", "[1, 0; 0, 1]", "[0, 99; -99, 0]"
    small = "abs(block(X(n), 1, 2)) < 2"
    accept(congruence("[0, 0.9; 0.9, 0]", zero, small, zero, unit))
    reject(congruence("[0, 9; 9, 0]", zero, small, zero, unit), INDEFINITE)
    # Elimination finds positive pivots in each of these.
    reject(congruence(skew, zero, small, zero, unit), "symmetric")
    reject(congruence(zero, skew, small, zero, unit), "symmetric")
    reject(congruence(zero, zero, "block(X(n), 1, 2) > 9", skew, unit), "symmetric")
    reject(congruence(zero, zero, small, zero, f"{unit} + {skew}"), "symmetric")


def test_a_matrix_bound_must_outgrow_the_step_in_every_direction():
    zero, unit = "[0, 0; 0, 0]", "[1, 0; 0, 1]"
    unstable = "[0.6, 0.6; 0.6, 0.6]"  # each row contracts, and the matrix does not
    reject(congruence(f"{unit}/2", zero, "trace(X(n)) < 9", zero, unit, unstable), INDEFINITE)


def test_a_one_sided_matrix_step_is_not_tracked():
    definition = "let v(16) = [0; 0] | let v(t + 1) = [0, 1; 1, 0]*v(t)"
    record = tracked(definition, "block(v(n), 1, 1) < 9", "[0, 1; 1, 0]", "[0; 0]", "[1; 1]")
    reject(record, "the step must be")


def test_a_rough_expansion_encloses_the_function_and_forgets_its_limit():
    t = Tail(Arithmetic(20), Fraction(16), 4).variable
    exact = t.constant(Fraction(3)) - t.constant(Fraction(16)) * t.power(Fraction(-1))
    rough = exact.roughly()
    ((low, high),) = rough.terms.values()
    assert 1.99 < low <= 2 and 3 <= high < 3.01  # the function runs from 2 to 3
    assert exact.limit() == 3
    with pytest.raises(Undecided):
        rough.limit()
    with pytest.raises(Undecided):  # it is negative at first
        (exact - t.constant(Fraction(5, 2))).roughly().sign()
