"""The rule `asymptotic`."""

import pytest
from kernel.writing import accept, by, proof, reject, step

INDEFINITE = "not positive definite"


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


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("n > 15", None),
        ("15 < n", None),
        ("n <= n", None),
        ("n >= n", None),
        ("0 < 1/n < 1", None),
        ("n < n", "does not show"),
        ("n > n", "does not show"),
        ("n <= 15", "does not show"),
        ("0 < 1/n < -1", "does not show"),
        ("n > 16", "sign"),
        ("n = 15", "only orders"),
        ("n != 15", "only orders"),
        ("[n, 0; 0, -1] > [0, 0; 0, 0]", "only orders"),
    ],
)
def test_only_true_orders_between_scalars_are_shown(order, reason):
    record = by("asymptotic", f"show {order} for integer n where n >= 16", order=2)
    reject(record, reason) if reason else accept(record)


@pytest.mark.parametrize(
    ("text", "fields", "reason"),
    [
        ("real c | show n > 0*c for integer n where n >= 16", {}, "without variables"),
        ("show n > 0 for integer n where n >= 15", {}, "starts at 16"),
        ("show n > 0 for integer n where n >= 33/2", {}, "must be an integer"),
        ("show n > 0 for integer n where n <= 16", {}, "does not range over"),
        ("show n > 0 for real n where n >= 16", {}, "does not range over"),
        ("show 1 > 0", {"term": "1", "start": "16"}, "scalar limit"),
        ("show 1 > 0", {"term": "limit([1; 1/n], n)", "start": "16"}, "scalar limit"),
        (f"{HALVED} | show x(n) > 0 for integer n where n >= 16", {}, "needs a `form`"),
    ],
)
def test_what_the_rule_does_not_take(text, fields, reason):
    reject(by("asymptotic", text, order=2, **fields), reason)


def test_a_recurrence_at_a_fixed_index_is_a_constant():
    accept(by("asymptotic", f"{HALVED} | show x(17) < n for integer n where n >= 16", order=2))


def test_a_later_index_has_its_own_form_and_bound():
    counted = "let x(16) = 16 | let x(t + 1) = x(t) + 1"
    functions = "1", "t", "1/2 - 1/t"
    accept(tracked(counted, "n + 0.4 < x(n + 1) < n + 1.6", *functions))
    reject(tracked(counted, "x(n + 1) < n + 1.49", *functions), "sign|order")
    reject(tracked(counted, "x(n + 1) > n + 0.51", *functions), "sign|order")
    reject(tracked(counted, "x(n + 0/(n - 20)) > 0", *functions), "natural number")


@pytest.mark.parametrize(
    ("first", "forcing", "reason"),
    [
        ("0.99", "0.49", None),
        ("-0.99", "-0.49", None),
        ("1", "0", "bound at the start"),
        ("-1", "0", "bound at the start"),
        ("0", "0.5", "gains over the defect"),
        ("0", "-0.5", "gains over the defect"),
    ],
)
def test_the_miss_and_the_defect_are_bounded_on_both_sides(first, forcing, reason):
    definition = f"let x(16) = 3 + {first} | let x(t + 1) = x(t)/2 + 3/2 + {forcing}"
    record = tracked(definition, "1.99 < x(n) < 4.01", "1/2", "3", "1")
    reject(record, reason) if reason else accept(record)


@pytest.mark.parametrize(("following", "factor"), [("1", "0"), ("x(t)/4 + 3/4", "-1/2")])
def test_a_factor_may_be_zero_and_a_squared_one_negative(following, factor):
    accept(tracked(f"let x(16) = 1 | let x(t + 1) = {following}", "x(n) < 2.01", factor, "1", "1"))


@pytest.mark.parametrize(("form", "bound"), [("[1; 1]", "1"), ("1", "[1; 1]"), ("1 + 0*c", "1")])
def test_the_form_and_the_bound_are_like_the_recurrence(form, bound):
    reject(tracked(f"real c | {HALVED}", "x(n) < 9", "1/4", form, bound), "shape of the recurrence")


def test_each_entry_is_within_the_roots_of_its_diagonal_bounds():
    zero = "[0, 0; 0, 0]"
    for entry, reach in (("1, 1", 4), ("1, 2", 6), ("2, 2", 9)):
        value = f"block(X(n), {entry})"
        accept(congruence(zero, zero, f"abs({value}) < {reach}.01", zero, "[4, 1; 1, 9]"))
        reject(congruence(zero, zero, f"{value} < {reach} - 0.01", zero, "[4, 1; 1, 9]"), "sign")


@pytest.mark.parametrize(("corner", "reason"), [("2.6", None), ("2.4", INDEFINITE)])
def test_every_pivot_counts(corner, reason):
    """The pivots of the bound are 2, 1/2, and its corner less 5/2."""
    zero = "[0, 0, 0; 0, 0, 0; 0, 0, 0]"
    bound = f"[2, 1, 1; 1, 1, 3/2; 1, 3/2, {corner}]"
    half = "[1/2, 0, 0; 0, 1/2, 0; 0, 0, 1/2]"
    record = congruence(zero, zero, "trace(X(n)) < 9", zero, bound, half)
    reject(record, reason) if reason else accept(record)


def test_a_matrix_step_has_the_factor_transposed_on_the_right():
    """F*W*F' is below W = diag(5, 1), and F'*W*F is not."""
    zero, factor = "[0, 0; 0, 0]", "[0, 2; 0, 0]"
    accept(congruence(zero, zero, "trace(X(n)) < 9", zero, "[5, 0; 0, 1]", factor))
    reject(congruence(zero, zero, "trace(X(n)) < 9", zero, "[1, 0; 0, 5]", factor), INDEFINITE)


def limit_of(body, value, bound):
    term, functions = f"limit({body}, n)", {"F": "t -> 1/4", "form": "t -> 1"}
    text = f"{HALVED} | show {term} = {value}"
    return by(
        "asymptotic", text, term=term, start="16", order=2, bound=f"t -> {bound}", **functions
    )


def test_a_limit_forgets_the_start_at_the_price_of_a_logarithm():
    accept(limit_of("x(n)", 1, "1/(99*t)"))
    accept(limit_of("sqrt(n)*(x(n) - 1)", 0, "1/t"))
    reject(limit_of("n/log(n)*(x(n) - 1)", 0, "1/t"), "not shown to exist")
    reject(limit_of("x(n)", 2, "1/t"), "does not show it")


def test_a_cited_interval_serves_in_the_body():
    c, goal = "sum(1/k^2, k, 1, oo)", "n > sum(1/k^2, k, 1, oo) for integer n where n >= 16"
    steps = step("known", f"1 <= {c} <= 2"), step("asymptotic", goal, order=2, from_=[1])
    accept(proof(f"assume 1 <= {c} <= 2 | show {goal}", *steps))


def test_the_step_is_defined_for_whole_indices_from_the_start_and_any_state():
    zero, unit = "[0, 0; 0, 0]", "[1, 0; 0, 1]"

    def with_needless(factor):
        return congruence(zero, f"{zero} + 0*{factor}*X(t)", "trace(X(n)) < 9", zero, unit)

    accept(with_needless("factorial(t - 16)*block(X(t), 1, 2)"))
    reject(with_needless("factorial(t - 17)"), "step is defined")
    reject(with_needless("sqrt(det(X(t)*X(t)' - X(t)'*X(t)))"), "step is defined")


@pytest.mark.parametrize(
    ("term", "is_shown"),
    [
        ("2^(2*n)/4^n", True),
        ("(2^n)^3/8^n", True),
        ("2^(1/2*n)", False),
        ("2^(3/2*n)/2^n", False),
        ("2^n/2^(3/2*n)", False),
    ],
)
def test_exponential_rates_cancel_only_if_they_are_equal(term, is_shown):
    limit = f"limit({term}, n)"
    record = by("asymptotic", f"show abs({limit} - 1) < 0.1", term=limit, start="99", order=4)
    accept(record) if is_shown else reject(record, "step 1")
