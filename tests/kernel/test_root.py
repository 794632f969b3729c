"""The rule `root`."""

import pytest
from kernel.writing import accept, by, reject

ALONE, ONE_PIECE, NO_CHANGE = "free of other zeros", "exactly one piece", "not shown to change"


def root(body, ends, low, high, cuts=(), shown=None):
    term = f"root({body}, x, {ends})"
    text = f"show {(shown or f'{low} <= @ <= {high}').replace('@', term)}"
    return by("root", text, term=term, low=low, high=high, cuts=list(cuts))


@pytest.mark.parametrize(
    ("body", "ends", "low", "high", "cuts"),
    [
        ("x - 1", "0, 3", "0", "3", []),
        ("1 - x", "0, 3", "1", "1", []),
        ("x^2 - 4", "-1, 9", "1.5", "2.5", ["1", "3"]),
        ("4 - x^2", "-1, 9", "1.5", "2.5", ["1", "3"]),
        ("x - 1", "0, oo", "0.5", "2", ["16"]),
        ("1 - x", "0, oo", "0.5", "2", ["16"]),
        ("(1 - x)*exp(x)", "0.9, oo", "0.95", "1.05", ["1.1", "16"]),
        ("max(x - 1, -9)", "0, 3", "0.5", "2", []),
        ("max(-9, x - 1)", "0, 3", "0.5", "2", []),
        ("min(x - 1, 9)", "0, 3", "0.5", "2", []),
        ("min(9, max(-9, x) - 1)", "0, 3", "0.5", "2", []),
        ("x - max(1, 1/pi*pi)", "0, 3", "0.5", "2", []),
        ("x - 1 + max(0*x, 0)", "0, 3", "0.5", "2", []),
    ],
)
def test_the_one_zero_is_enclosed(body, ends, low, high, cuts):
    accept(root(body, ends, low, high, cuts))
    reject(root(body, ends, low, high, cuts, f"@ > {low}"), "does not show it")
    reject(root(body, ends, low, high, cuts, f"@ < {high}"), "does not show it")


@pytest.mark.parametrize(
    ("body", "ends", "low", "high", "cuts", "reason"),
    [
        ("x - 1", "0, 3", "1.1", "2", [], NO_CHANGE),
        ("x - pi + pi - 1", "0, 3", "1", "2", [], NO_CHANGE),
        ("x - 1", "2, 3", "0", "3", [], ONE_PIECE),
        ("x - 4", "2, 3", "2", "5", [], ONE_PIECE),
        ("x - 1", "0, 3", "1", "1", ["1"], ONE_PIECE),
        ("x - 1", "0, 3", "0", "3", ["2"], ALONE),
        ("x - pi", "pi + 1e-60, 4", "pi", "4", [], f"{NO_CHANGE}|{ALONE}"),
        ("x - 3", "pi - pi + 3 + 1e-60, 4", "3", "4", [], ALONE),
        ("x - 3", "0, pi - pi + 3 - 1e-60", "0", "3", [], ALONE),
        ("0*x", "0, 3", "1", "2", [], ALONE),
        ("max(x - 1, 0*x)", "-3, 0", "-2", "-1", [], ALONE),
        ("min(x + 9, 0*x)", "0, 3", "1", "2", [], ALONE),
        ("max(x - 1, 0)", "0, 3", "0.5", "2", [], ALONE),
        ("min(x - 1, 0)", "0, 3", "0.5", "1.5", ["2"], ALONE),
        ("x - 1 + 0/(x - 2.5)", "0, 3", "0.5", "2", [], ALONE),
        ("x - 1.5 + floor(x)", "0, 3", "0.5", "2", [], ALONE),
        ("(x - 1)*(x - 5)^2", "0, 9", "0.95", "1.05", ["0.9", "1.1"], ALONE),
        ("min(x - 1, if(x < 20, 99, 0))", "0, oo", "0.5", "2", ["16"], "sign"),
        ("if(x < 15, x - 1, 0)", "0, oo", "0.5", "2", ["16"], ALONE),
        ("(x - 1)*(99 - x)", "0, oo", "0.5", "2", ["3", "16"], "sign"),
        ("(x - 1)*(-1)^floor(x/17)", "0, oo", "0.5", "2", ["16"], ALONE),
        ("min(x - 1, 99*(-1)^floor(x/17))", "0, oo", "0.5", "2", ["16"], "sign"),
        ("x - 1", "0, oo", "0.5", "2", [], "must rise"),
    ],
)
def test_a_zero_that_may_be_missing_or_not_alone_is_refused(body, ends, low, high, cuts, reason):
    reject(root(body, ends, low, high, cuts), reason)


def test_the_term_is_a_root():
    term = "integral(x - 1, x, 0, 3)"
    record = by("root", f"show {term} = 1", term=term, low="1", high="1", cuts=[])
    reject(record, "must be a scalar root")
