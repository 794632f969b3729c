import pytest
from kernel.writing import accept, by, proof, reject, step

UNIT = " for real x where 0 <= x <= 1"


@pytest.mark.parametrize(
    ("shows", "tree"),
    [
        ("exp(x) > 0.9" + UNIT, [0]),
        ("x*(1 - x) <= 0.3" + UNIT, [-1, 2, 2]),
        ("exp(x) >= 1 + x" + UNIT, [1]),
        ("floor(x) <= 1" + UNIT, [3]),
        ("x >= 0" + UNIT, [12]),
        ("x < 2" + UNIT, [0]),
        ("1 < 2", [0]),
        ("x >= 1 for real x where 1 <= x <= 2", [0]),
        ("x <= 1 for real x where 2 <= x <= 1", [0]),
        ("x*x - x >= -0.5" + UNIT, [-1, 0, -1, 0, 0]),
        ("x*y <= x + y + 1 for real y where 0 <= y <= 1" + UNIT, [-2, 0, -1, 0, 0]),
    ],
)
def test_accepts(shows, tree):
    accept(by("box", f"show {shows}", tree=tree))


@pytest.mark.parametrize(
    ("shows", "tree", "reason"),
    [
        ("x*(1 - x) <= 0.24" + UNIT, [-1, 2, 2], "do not show"),
        ("exp(x) > 1 + x" + UNIT, [1], "do not show"),
        ("x <= 1/2" + UNIT, [-1, 0], "leaves out"),
        ("x <= 1" + UNIT, [], "leaves out"),
        ("x <= 1" + UNIT, [0, 0], "malformed"),
        ("x <= 1" + UNIT, [-2, 0, 0], "malformed"),
        ("x <= 1" + UNIT, [13], "malformed"),
        ("0*log(x) <= 1" + UNIT, [1], "logarithm"),
        ("-1/(x - 1/2) >= 2" + UNIT, [1], "too wide"),
        ("floor(2*x) <= x + 1/2" + UNIT, [2], "do not show"),
        ("x <= 1 for real x where 0 <= x", [0], "each guard"),
        ("x <= 1 for real x", [0], "each guard"),
        ("x <= 4 for real x where 0 <= x <= pi", [0], "rational"),
        ("x != 2" + UNIT, [0], "one order"),
        ("[x, 0; 0, -1] >= 0" + UNIT, [0], "one order"),
        ("1 >= 0 for vector v : 2", [0], "one order"),
        ("x > 0" + UNIT, [0], "do not show"),
        ("x < 1" + UNIT, [0], "do not show"),
        ("x >= 1/2" + UNIT, [-1, 0, 0], "do not show"),
        ("x <= 1/2" + UNIT, [-1, 0, 0], "do not show"),
        ("x <= 1" + UNIT, [0.0], "must be an integer"),
        ("x <= 1 for real x where 0 <= x and 0 <= 1", [0], "each guard"),
        ("x <= 1 for real x where 0 <= x <= 1 and x != 0", [0], "each guard"),
        ("x <= 9 for real x where pi <= x <= 4", [0], "rational"),
    ],
)
def test_rejects(shows, tree, reason):
    reject(by("box", f"show {shows}", tree=tree), reason)


def test_a_tree_halves_the_side_that_it_names():
    text = "show y - y >= -1/2 for real y where 0 <= y <= 1" + UNIT
    accept(by("box", text, tree=[-2, 0, 0]))
    reject(by("box", text, tree=[-1, 0, 0]), "do not show")


def test_cited_bounds_stand_for_a_term():
    bounds, shows = "1 <= limit(1/k, k) + 1 <= 2", "x <= limit(1/k, k) + 1" + UNIT
    steps = step("known", bounds), step("box", shows, tree=[0], from_=[1])
    accept(proof(f"assume {bounds} | show {shows}", *steps))


def test_rejects_a_free_variable():
    reject(by("box", "real y | show x <= 1 + y" + UNIT, tree=[0]), "no variables")


@pytest.mark.parametrize(
    "shows",
    [
        "abs(x - 1/2) >= 1/4",
        "0^x <= 0",
        "(-1)^x >= -1",
        "if(x = 1/2, 0, 1) > 0",
        "det([x, 1; 1, x]) < 0",
        "norm(inv([x, 0; 0, 1])) > 0",
        "sum(1, k, 0, x) > 0",
    ],
)
@pytest.mark.parametrize("tree", [[0], [3], [-1, 3, 3]])
def test_rejects_kinks_jumps_and_gaps_in_the_domain(shows, tree):
    reject(by("box", f"show {shows}{UNIT}", tree=tree), "step 1")


def test_halving_counts_as_work():
    reject(by("box", "show x <= 1" + UNIT, tree=[-1] * 200_000), "units of work")


def test_sides_of_no_width_count_as_work():
    sides = "".join(f" for real x{i} where 1/3^9000 <= x{i} <= 1/3^9000" for i in range(60))
    reject(by("box", "show pi > 0" + sides, tree=[-1, 12] * 3000 + [0]), "units of work")


def test_a_high_order_in_many_variables_is_affordable():
    sides = "".join(f" for real {x} where 0 <= {x} <= 1" for x in "abcdef")
    accept(by("box", "show exp(a + b + c + d + e + f) > 0" + sides, tree=[12]))


TIGHT = "abs(sin(x) - (x - x^3/6 + x^5/120)) <= {} for real x where -1/4 <= x <= 1/4"


@pytest.mark.parametrize(
    ("shows", "tree"),
    [
        (TIGHT.format("1.22e-8"), [100]),
        ("x >= 0" + UNIT, [100]),
        ("atan(x) < 1" + UNIT, [-1, 0, 100]),
    ],
)
def test_accepts_a_taylor_model_on_a_leaf(shows, tree):
    accept(by("box", f"show {shows}", tree=tree, order=10))


@pytest.mark.parametrize(
    ("shows", "fields", "reason"),
    [
        (TIGHT.format("1.2e-8"), {"order": 10}, "do not show"),
        (TIGHT.format("1.22e-8"), {"order": 3}, "do not show"),
        ("x > 0" + UNIT, {"order": 10}, "do not show"),
        ("0*log(x) <= 1" + UNIT, {"order": 10}, "logarithm"),
        ("0/(x - 1/3) <= 1" + UNIT, {"order": 10}, "too wide"),
        ("x <= 2" + UNIT, {}, "order"),
        ("x <= 2" + UNIT, {"order": 0}, "order"),
        ("1 < 2", {"order": 10}, "malformed"),
        ("x <= 2 + y for real y where 0 <= y <= 1" + UNIT, {"order": 10}, "malformed"),
    ],
)
def test_rejects_a_taylor_model_on_a_leaf(shows, fields, reason):
    reject(by("box", f"show {shows}", tree=[100], **fields), reason)
