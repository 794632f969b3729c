"""The rules `pieces`, `root`, `adjoint` and `asymptotic`."""

import pytest
from kernel.writing import accept, by, reject

LOOSE = "does not show it"
DOUBLING = [str(2**k) for k in range(1, 11)]
AVERAGE = "let x(1) = 1 | let x(t + 1) = x(t)/4 + 3/4 | "


def enclosure(rule, term, low, high, before="", **fields):
    return by(rule, f"{before}show {low} <= {term} <= {high}", term=term, **{"order": 20} | fields)


@pytest.mark.parametrize(
    ("term", "low", "high", "cuts"),
    [
        ("sum(1/k^2, k, 1, oo)", "1.64493", "1.64494", DOUBLING),
        ("integral(1/(1 + x^2), x, 0, 1)", "0.785398", "0.785399", ["1/4", "1/2", "3/4"]),
        ("sup(k*0.5^k, k, 1, oo)", "0.499", "0.501", ["16", "32"]),
    ],
)
def test_pieces_enclose_the_value_and_no_other(term, low, high, cuts):
    accept(enclosure("pieces", term, low, high, cuts=cuts))
    reject(enclosure("pieces", term, high, 9, cuts=cuts), LOOSE)
    reject(enclosure("pieces", term, 0, low, cuts=cuts), LOOSE)


@pytest.mark.parametrize(
    ("term", "cuts", "reason"),
    [
        ("sum(1/k, k, 1, oo)", DOUBLING, "not shown to converge"),
        ("sum(1/(k*log(k)), k, 2, oo)", ["16"], "not shown to converge"),
        ("sum(1/k^2, k, 1, oo)", ["8"], "starts at 16"),
        ("sum(1/k^2, k, 1, oo)", ["32", "16"], "must rise"),
        ("sum(1/(k - 100)^2, k, 1, oo)", ["16"], "sign|zero"),
        ("integral(1/x^2, x, -1, 1)", [], "sign|zero"),
        ("sup(log(k), k, 1, oo)", ["16"], "without bound"),
    ],
)
def test_pieces_refuse_divergence_poles_and_bad_cuts(term, cuts, reason):
    reject(enclosure("pieces", term, "-10^9", "10^9", cuts=cuts), reason)


def root(term, low="1.41", high="1.42", cuts=("1",)):
    record = enclosure("root", term, low, high, cuts=list(cuts))
    record["evidence"]["steps"][0].update(low=low, high=high)
    return record


def test_a_root_changes_sign_and_is_alone():
    accept(root("root(x^2 - 2, x, 0, 2)"))
    reject(root("root(x^2 - 2, x, 0, 2)", "1.42", "1.43"), "not shown to change")
    reject(root("root(x^2 - 2, x, -2, 2)"), "other zeros")
    reject(root("root(x^2 - 2, x, -2, 2)", cuts=()), "other zeros")
    reject(root("root(1/(x^2 - 2), x, 0, 2)"), "other zeros")


def doubled(*blocks, factor="t -> 1", rate="1", low="5050", high="5050.001"):
    """x(t) adds up the indices below t, so that its adjoint is 1."""
    before = f"let x(1) = 0 | let x(t + 1) = {rate}*x(t) + t | "
    fields = {"recurrence": "x(101)", "A": "1", "J": "1", "F": factor, "blocks": list(blocks)}
    return enclosure("adjoint", "x(101)", f"{low} - 0.001", high, before, **fields)


def block(steps="50", weight="1", polynomial="0: 1"):
    return {"steps": steps, "weight": weight, "polynomials": [polynomial]}


def test_adjoint_checks_its_evidence():
    accept(doubled(block(), block(weight="7")))
    reject(doubled(block(), block(polynomial="-3: 1000 1")), LOOSE)
    reject(doubled(block(), low="3775", high="3776"), LOOSE)  # the first block's share alone
    reject(doubled(block(weight="0")), "invertible weight")
    reject(doubled(block(steps="-5")), "at least one index")
    reject(doubled(block(polynomial="1")), "one polynomial")
    reject(doubled(block(), factor="t -> 2"), "neither")
    reject(doubled(block(), factor="t -> 2", rate="2", low="0", high="10^9"), LOOSE)


def limit(term, low, high, before="", **fields):
    return enclosure("asymptotic", term, low, high, before, order=4, start="100", **fields)


def test_a_limit_must_exist():
    accept(limit("limit((1 + 1/n)^n, n)", "2.71828", "2.71829"))
    reject(limit("limit((1 + 1/n)^n, n)", "2.71829", "3"), LOOSE)
    for body in ("(-1)^n", "log(log(n))", "n/2 - floor(n/2)"):
        reject(limit(f"limit({body}, n)", "-9", "9"), "not shown to exist")


def test_the_limit_of_a_recurrence_needs_its_true_form():
    def tracked(value, bound):
        fields = {"F": "t -> 1/2", "form": f"t -> {value}", "bound": f"t -> {bound}"}
        return limit("limit(x(t), t)", value, value, AVERAGE, **fields)

    accept(tracked("1", "t^(-3/2)"))
    reject(tracked("2", "t^(-3/2)"), "not positive definite")
    reject(tracked("2", "9"), "not shown to exist")


def test_orders_hold_on_the_whole_tail():
    accept(by("asymptotic", "show log(n) < n for integer n where n >= 16", order=4))
    reject(by("asymptotic", "show log(n) < 99 for integer n where n >= 16", order=4), "sign|order")
