import pytest
from kernel.writing import accept, by, reject

UNIT = " for real x where 0 <= x <= 1"


@pytest.mark.parametrize(
    ("shows", "tree"),
    [
        ("exp(x) > 0.9" + UNIT, [0]),
        ("x*(1 - x) <= 0.3" + UNIT, [-1, 2, 2]),
        ("exp(x) >= 1 + x" + UNIT, [1]),
        ("floor(x) <= 1" + UNIT, [3]),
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
    ],
)
def test_rejects(shows, tree, reason):
    reject(by("box", f"show {shows}", tree=tree), reason)


def test_rejects_a_free_variable():
    reject(by("box", "real y | show x <= 1 + y" + UNIT, tree=[0]), "no variables")
