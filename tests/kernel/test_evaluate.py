"""The rule `evaluate`, and the fields that it shares with other rules."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
from kernel.writing import accept, by, proof, reject, statement, step

from proofcheck.kernel import limits
from proofcheck.kernel.errors import Rejected, Undecided
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.rules.enclosure import evaluator_for, order_of, require_given, whole_number

NAMES = statement("real x | let L = limit(1/k, k) | let K = limit(2/k, k)").names


@pytest.mark.parametrize(
    "text",
    [
        "show 3.14159 <= pi <= 3.1416",
        "show exp(pi*sqrt(163)) < 262537412640768744",
        "show (-2)^(6/2) = -8 and 0^0 = 1 and 8^(1/3) = 2",
        "show if(1 > 0, 1, 1/0) = 1 and sum(1/0, k, 1, 0) = 0",
        "show k^2 < 26 for 1 <= k <= 5",
        "show norm([3, 0; 0, 4]) = 4 and [2, 1; 1, 2] > 0",
        "show prod(mu, mu, eig([0, -1; 1, 0])) = 1",
        "let r(1) = 1 | let r(t + 1) = t*r(t) | show r(6) = 120 and r(1) = 1",
    ],
)
def test_accepts(text):
    accept(by("evaluate", text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("show 3.1416 <= pi <= 3.1417", "does not evaluate to true"),
        ("show k^2 < 25 for 1 <= k <= 5", "does not evaluate to true"),
        ("show [1, 1; 0, 1] >= 0", "does not evaluate to true"),
        ("show [1, 1; 1, 1] > 0", "does not evaluate to true"),
        ("show [0, 1; 1, 0] >= 0", "does not evaluate to true"),
        ("real x | show if(1 > 0, 1, x) = 1", "does not evaluate to true"),
        ("dim n | show trace(I(n)) = 1", "any dimension"),
        ("show k > 0 for k >= 1", "infinite range"),
        ("show sqrt(2)^2 = 2 + 1e-80", "too wide"),
        ("show sqrt(2)^2 != 2", "too wide"),
        ("show exp(-10^30) = 0", "too wide"),
        ("show 0*log(0) = 0", "`log` is undefined"),
        ("show (-8)^(1/3) = -2", "`pow` is undefined"),
        ("show 0^-1 = 0", "`pow` is undefined"),
        ("show sum(1, mu, eig(inv([1, 1; 1, 1]))) = 2", "`inv` is undefined"),
        ("let r(1) = 1 | let r(t + 1) = r(t) | show r(0) = 1", "`recurrence` is undefined"),
    ],
)
def test_rejects(text, reason):
    reject(by("evaluate", text), reason)


def test_a_guess_at_a_root_is_checked():
    text = "show sqrt([4, 0; 0, 9]) = [%d, 0; 0, 3]"
    accept(by("evaluate", text % 2, roots=["[2, 0; 0, 3]"]))
    reject(by("evaluate", text % -2, roots=["[-2, 0; 0, 3]"]), "needs a guess")
    reject(by("evaluate", text % 1, roots=["[1, 0; 0, 3]"]), "too wide")


def test_only_a_known_formula_that_fails_is_a_contradiction():
    accept(by("evaluate", "assume pi < 3 | show 1 = 2", fails="pi < 3"))
    reject(by("evaluate", "show 1 = 2", fails="pi < 3"), "the formula that fails")
    reject(by("evaluate", "assume pi > 3 | show 1 = 2", fails="pi > 3"), "evaluate to false")


def test_cited_bounds_stand_for_a_term():
    bounds = "1 <= limit(1 + 1/k, k) <= 2"

    def below(number):
        shows = f"limit(1 + 1/k, k) < {number}"
        steps = step("known", bounds), step("evaluate", shows, from_=[1])
        return proof(f"assume {bounds} | show {shows}", *steps)

    accept(below(3))
    reject(below(2), "too wide")


def test_digits():
    accept(by("evaluate", "show pi > 3.141", digits=5))
    reject(by("evaluate", "show pi > 3.141", digits=4), "too wide")
    reject(by("evaluate", "show pi > 3", roots=[2]), "must be text")


def test_cited_bounds_are_read_at_the_given_digits():
    facts = map(NAMES.formula, ["1/3 <= L <= pi", "1/3 <= K <= 1/3"])
    evaluator = evaluator_for({"digits": 2}, facts)
    assert list(map(str, evaluator.number(NAMES.term("L")))) == ["0.33", "3.2"]
    assert evaluator.number(NAMES.term("K")) == Fraction(1, 3)


@pytest.mark.parametrize(
    ("fact", "term"),
    [
        ("1 <= L", "L"),
        ("1 <= L != 2", "L"),
        ("1 >= L <= 2", "L"),
        ("1 <= L and K <= 2", "L"),
        ("1 <= x <= 2", "x"),
        ("I(2) <= L*I(2) <= 2*I(2)", "L*I(2)"),
    ],
)
def test_other_facts_bound_nothing(fact, term):
    with pytest.raises(Undecided):
        evaluator_for({}, [NAMES.formula(fact)]).matrix(NAMES.term(term))


def given_that_l_is_one(text):
    shows, cited = NAMES.formula(text), [NAMES.formula("2 <= K <= 3")]
    record = SimpleNamespace(record={}, cited=cited, shows=shows)
    return require_given(record, NAMES.term("L"), Fraction(1)) is shows


def test_what_follows_from_an_enclosure():
    assert given_that_l_is_one("L < K")
    for text in ("L > K", "L + 1 < K", "if(L = 1, 1, x) = 1"):
        with pytest.raises(Rejected, match="does not show it"):
            given_that_l_is_one(text)


def test_orders():
    assert [order_of({"order": n}) for n in (1, limits.ORDER)] == [1, limits.ORDER]
    for order in (0, limits.ORDER + 1, "3"):
        with pytest.raises(Rejected, match="`order` must be"):
            order_of({"order": order})


def test_whole_numbers():
    assert whole_number(Fraction(-3)) == -3
    for value in (Fraction(1, 2), Evaluator().numbers.pi()):
        with pytest.raises(Rejected, match="must be an integer"):
            whole_number(value)
