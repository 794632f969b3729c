"""The rules `antiderivative` and `integrands`."""

import pytest
from kernel.writing import accept, by, proof, reject, step

ORDERED = "real a, b | assume a <= b | "
ON_THE_RANGE = "condition on the range"


def rise(text, function, **fields):
    term = text.rpartition("show ")[2].rpartition(" = ")[0]
    return by("antiderivative", text, term=term, function=f"x -> {function}", **fields)


def tends(value, limit):
    near = f"abs({value} - {limit}) <= e for real x where x >= N"
    return f"assume {near} for some real N for real e where e > 0 | "


@pytest.mark.parametrize("ends", [ORDERED, "real a, b | assume a >= b | ", "real a, b | "])
def test_an_integral_is_the_rise_of_an_antiderivative(ends):
    accept(rise(ends + "show integral(2*x, x, a, b) = b^2 - a^2", "x^2"))


def test_the_body_is_needed_only_inside():
    accept(rise("show integral(1/(2*sqrt(x)), x, 0, 4) = sqrt(4) - sqrt(0)", "sqrt(x)"))


@pytest.mark.parametrize(
    ("text", "function", "reason"),
    [
        (ORDERED + "show integral(x, x, a, b) = b^2 - a^2", "x^2", ON_THE_RANGE),
        (ORDERED + "show integral(2*x, x, a, b) = a^2 - b^2", "x^2", "what it shows"),
        ("show integral(1/x^2, x, -1, 1) = -2", "-1/x", ON_THE_RANGE),
        ("show integral(1/x^2, x, 1, -1) = 2", "-1/x", ON_THE_RANGE),
        ("real b | assume b != 0 | show integral(1/x^2, x, 1, b) = 1 - 1/b", "-1/x", ON_THE_RANGE),
        ("show integral(0, x, 0, 2) = 2", "floor(x)", "cannot be differentiated"),
        ("show integral(0, x, 0, 1) = -1", "0^x", ON_THE_RANGE),
        ("show integral(0, x, 0, 1/0) = 0", "0", "defined"),
        ("show integral(0, x, 0, oo) = 0", "0", "needs the limit"),
        ("show integral(0, x, 0, 1) = 0", "[0; 0]", "scalars"),
        ("show sum(1, k, 0, 1) = 1", "x", "takes integrals"),
        ("random real X | show integral(X, x, 0, 1) = X", "X*x", "random"),
        ("random real X | show integral(1, x, 0, 1) = 1", "x + X", "random"),
    ],
)
def test_a_wrong_antiderivative_is_rejected(text, function, reason):
    reject(rise(text, function), reason)


def test_an_improper_end_takes_a_limit():
    show = "show integral(exp(-x), x, 0, oo) = exp(-0)"
    accept(rise(tends("-exp(-x)", 0) + show, "-exp(-x)", right="0"))
    reject(rise(show, "-exp(-x)", right="0"), ON_THE_RANGE)
    reject(rise(tends("-exp(-x)", 0) + show + " + 1", "-exp(-x)", right="1"), ON_THE_RANGE)
    show = "show integral(1/x, x, 0, 1) = log(1) - L"
    accept(rise("real L | " + tends("log(0 + 1/x)", "L") + show, "log(x)", left="L"))
    reject(rise("real L | " + tends("log(x)", "L") + show, "log(x)", left="L"), ON_THE_RANGE)
    given = "real L, a | " + tends("exp(1 - 1/x)", "L")
    show = "show integral(exp(x), x, a, 1) = L - exp(a)"
    accept(rise(given + "assume a < 1 | " + show, "exp(x)", right="L"))
    reject(rise(given + show, "exp(x)", right="L"), ON_THE_RANGE)


@pytest.mark.parametrize(
    ("ends", "limits", "is_taken"),
    [
        ("0, 1", {}, False),
        ("-1, 0", {}, False),
        ("0, 1", {"left": "0 + 1/x"}, True),
        ("-1, 0", {"right": "0 - 1/x"}, True),
        ("0, 1", {"right": "1 - 1/x"}, False),
        ("-1, 0", {"left": "-1 + 1/x"}, False),
    ],
)
def test_an_end_without_a_limit_is_a_point_of_continuity(ends, limits, is_taken):
    given = "".join(tends(f"0/({x})", 0) for x in limits.values())
    record = rise(f"{given}show integral(0, x, {ends}) = 0", "0/x", **dict.fromkeys(limits, "0"))
    accept(record) if is_taken else reject(record, ON_THE_RANGE)


def test_an_infinite_range_may_be_mapped_to_a_finite_one():
    slope = "1 = 1/(1 + (0 + x/(1 - x)))^2/(1 - x)^2 for real x where 0 < x < 1"
    given = f"assume {slope} | show integral(1/(1 + x)^2, x, 0, "
    accept(rise(given + "oo) = 1", "x", mapped=1))
    reject(rise(given + "oo) = 2", "2*x", mapped=1), ON_THE_RANGE)
    reject(rise(given + "5) = 1", "x", mapped=1), "only an integral up to oo")


def cut_at(cut, body="f(x)", given=("0, c", "c, 1"), order="0 <= c <= 1"):
    halves = [f"integral({body}, x, {ends})" for ends in ("0, c", "c, 1")]
    known = " and ".join([order, *(f"defined(integral({body}, x, {ends}))" for ends in given)])
    whole = f"integral({body}, x, 0, 1)"
    text = f"real c | function f : 1 | assume {known} | show {whole} = {' + '.join(halves)}"
    return by("antiderivative", text, term=whole, cut=cut)


def test_an_integral_is_the_sum_of_its_parts():
    accept(cut_at("c"))
    reject(cut_at("c", order="0 <= c"), ON_THE_RANGE)
    reject(cut_at("c", given=["0, c"]), ON_THE_RANGE)
    reject(cut_at("c", body="log(abs(x - c))"), ON_THE_RANGE)
    reject(cut_at("[c; c]"), "a scalar")


def has_value(term):
    return by("antiderivative", f"real a, b | show defined({term})", term=term)


def test_a_continuous_body_has_an_integral():
    accept(has_value("integral(exp(-x^2), x, a, b)"))
    reject(has_value("integral(1/x, x, 0, 1)"), ON_THE_RANGE)
    reject(has_value("integral(sqrt(x), x, 0, b)"), ON_THE_RANGE)
    reject(has_value("integral(if(x = 0, 0, 1/x), x, 0, 1)"), "cannot be differentiated")
    reject(has_value("integral(1, x, 0, oo)"), "needs a `function`")


AREA, TWICE = "integral(exp(x), x, a, b)", "integral(2*exp(x), x, a, b)"
GIVEN = f"assume defined({AREA}) and defined({TWICE}) | "


def compared(text, weights, terms=(AREA, TWICE)):
    shows = text.rpartition("show ")[2]
    return proof(text, step("integrands", shows, terms=list(terms), weights=weights))


def test_integrals_are_linear_and_monotone():
    accept(compared(f"real a, b | {GIVEN}show 2*{AREA} = {TWICE}", ["2", "-1"]))
    accept(compared(f"{ORDERED}{GIVEN}show {AREA} >= 0", ["1"], [AREA]))
    tail = "integral(exp(-x), x, 0, oo)"
    accept(compared(f"assume defined({tail}) | show {tail} >= 0", ["1"], [tail]))


@pytest.mark.parametrize(
    ("text", "weights", "terms", "reason"),
    [
        (f"real a, b | {GIVEN}show {AREA} >= 0", ["1"], [AREA], ON_THE_RANGE),
        (f"{ORDERED}{GIVEN}show {AREA} > 0", ["1"], [AREA], "what it shows"),
        (f"{ORDERED}{GIVEN}show {AREA} = 0", ["1"], [AREA], ON_THE_RANGE),
        (f"{ORDERED}{GIVEN}show {AREA} <= 0", ["-1"], [AREA], ON_THE_RANGE),
        (f"{ORDERED}show {AREA} >= 0", ["1"], [AREA], "defined"),
        (f"{ORDERED}{GIVEN}show {AREA} >= 0", ["1"], [AREA, TWICE], "a weight each"),
        (f"{ORDERED}{GIVEN}show {AREA} >= 0", [], [], "same ends"),
        (f"{ORDERED}show 0 = 0", ["1", "-1"], [AREA, "integral(exp(x), x, a, 1)"], "same ends"),
        (f"{ORDERED}{GIVEN}show {AREA} >= 0", ["[1; 1]"], [AREA], "a scalar"),
    ],
)
def test_a_wrong_comparison_is_rejected(text, weights, terms, reason):
    reject(compared(text, weights, terms), reason)
