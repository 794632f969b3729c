"""`or`, `not`, and relations with `oo`."""

import pytest
from kernel.writing import accept, by, proof, refutation, reject, statement, step

from proofcheck.kernel.errors import InputError
from proofcheck.printing import Printer

DECLARED = "dim n | real x, y, z | matrix A : n x n | sequence a"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("not x < 1 and y = 0 or z > 0", "(x >= 1 and y = 0) or z > 0"),
        ("not (x < 1 and y = 0)", "x >= 1 or y != 0"),
        ("not (x < 1 or y = 0)", "x >= 1 and y != 0"),
        ("not 0 < x <= 1", "0 >= x or x > 1"),
        ("not not x > 0", "x > 0"),
        ("not (x + 1)*2 > 0", "(x + 1)*2 <= 0"),
        ("not -x > 0", "-x <= 0"),
        ("not +x > 0", "x <= 0"),
        ("not 1 > x", "1 <= x"),
        ("not [x; y] = 0", "[x; y] != 0"),
        ("not invertible(A)", "det(A) = 0"),
        ("not A >= 0", "A' != A or eigmin((A + A')/2) < 0"),
        ("not A > 0", "A' != A or eigmin((A + A')/2) <= 0"),
        ("(x = 0 or y = 0) or z = 0", "x = 0 or (y = 0 or z = 0)"),
        (
            "0 < sum(a(k), k, 1, oo) < oo",
            "0 < sum(a(k), k, 1, oo) and defined(sum(a(k), k, 1, oo))",
        ),
        ("-oo < inf(a(k), k, 1, oo)", "defined(inf(a(k), k, 1, oo))"),
        ("limit(a(k), k) = -oo", "a(k) <= C for large k for real C"),
        ("oo = sum(a(k), k, 1, oo)", "sum(a(k), k, 1, m) >= C for large m for real C"),
        (
            "integral(t, t, 0, oo) = oo",
            "integral(t, t, 0, b) >= C for real b where b >= N for some real N for real C",
        ),
        ("sum(a(k), k, -oo, 3) = 0", "sum(a(-k), k, -3, oo) = 0"),
        ("sum(a(k), k, -oo, oo) = 0", "sum(a(-k), k, 1, oo) + sum(a(k), k, 0, oo) = 0"),
        ("integral(t, t, -oo, oo) = 0", "integral(-t, t, 0, oo) + integral(t, t, 0, oo) = 0"),
        ("root(t + 1, t, -oo, x) = 0", "-root(-t + 1, t, -x, oo) = 0"),
    ],
)
def test_how_it_is_read(text, meaning):
    names = statement(DECLARED).names
    formula = names.formula(text)
    assert formula is names.formula(meaning)
    assert names.formula(Printer(names).text(formula)) is formula


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("not (a(k) > 0 for k >= 1)", "take comparisons"),
        ("x > 0 or (y > 0 and defined(1/x))", "take comparisons"),
        ("a(k) > 0 for k >= 1 or x > 0", "ambiguous"),
        ("x <= oo", "write `e < oo`"),
        ("x = oo", "only a limit"),
        ("A < oo", "write `e < oo`"),
        ("-oo < oo", "no number"),
        ("root(t, t, -oo, oo) = 0", "one finite end"),
        ("sum(a(k), k, 0, -oo) = 0", "only be an end"),
    ],
)
def test_what_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        statement(f"{DECLARED} | show {text}")


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("real not | show not - 1 > 0", "real u | show u - 1 > 0"),
        ("let not(t) = 2*t | show not(3) > 0", "show 2*3 > 0"),
        ("show not - 1 > 0 for real not where not > 1", "show u - 1 > 0 for real u where u > 1"),
        ("show sum(not - 1, not, 1, 2) > 0", "show sum(u - 1, u, 1, 2) > 0"),
        ("real or | show or > 0 or or < 0", "real u | show u > 0 or u < 0"),
        ("vector E : 2 | show E[1] > 0", "vector u : 2 | show u[1] > 0"),
        ("let f(E) = E[1] | show f([1; 2]) > 0", "show [1; 2][1] > 0"),
        ("random real X | let m = E[X | 0] | show Pr[m > 0] > 0", None),
    ],
)
def test_a_users_name_keeps_its_meaning(own, other):
    lines = own.replace("X | 0", "X|0")
    expected = other or "random real X | show Pr(E(X|0) > 0) > 0"
    read, meant = (repr(statement(text).conclusions) for text in (lines, expected))
    assert read.replace("not", "u").replace("(or,", "(u,").replace("(E,", "(u,") == meant


def test_an_or_is_plain_if_one_part_is_and_all_are_defined():
    accept(proof("real x | assume x > 0 | show x < -1 or x > 0"))
    reject(proof("real x | assume x > 0 | show 1/(x - 1) < 0 or x > 0"), "conclusion 1")
    reject(proof("real x | assume x > 0 or x < -1 | show x > 0"), "conclusion 1")


def test_an_or_is_evaluated_in_every_part():
    accept(refutation("real x | show x > 0 or x < 0", {"x": "0"}))
    accept(refutation("real x | show x = 0 or 1/x > 0", {"x": "0"}))
    reject(refutation("real x | show x > 0 or x < 0", {"x": "-1"}), "does not evaluate to false")


def test_a_branch_is_selected_when_every_part_is_denied():
    text = "real x, y | assume %s | show if(x > 0 or y > 0, 1, 2) = 2"
    accept(by("unfold", text % "x <= 0 and y <= 0", term="if(x > 0 or y > 0, 1, 2)"))
    reject(by("unfold", text % "x <= 0", term="if(x > 0 or y > 0, 1, 2)"), "neither")


def test_alternatives():
    text = "real x, y | assume %s | show x*y = 0"
    accept(by("alternatives", text % "x = 0 or y = 0", of="x = 0 or y = 0"))
    reject(by("alternatives", text % "x = 0 or y = 1", of="x = 0 or y = 1"), "under each part")
    reject(by("alternatives", text % "x > 0", of="x = 0 or y = 0"), "one of the parts")
    reject(by("alternatives", text % "x = 0", of="x = 0"), "must be an `or`")


def test_a_random_alternative_holds_only_in_its_outcomes():
    text = "random real X | assume X >= 0 or X <= 0 | show E(X) >= 0 or E(-X) >= 1"
    means = step(
        "textbook", "E(X) >= 0", name="mean_monotone", with_={"n": "1", "k": "0", "X": "X"}
    )
    under = step("generalise", "E(X) >= 0 for integer j where X >= 0", fix=["i"], steps=[means])
    reject(proof(text, under), "hypothes")


@pytest.mark.parametrize("order", ["lam > 0", "(re(lam) < 1 and 1 <= abs(lam)*lam)", "lam*A >= 0"])
def test_not_takes_no_order_of_what_may_be_complex(order):
    """At the eigenvalue i, `lam > 0` fails, and so does `lam <= 0`."""
    with pytest.raises(InputError, match="may be complex"):
        statement(f"{DECLARED} | show not {order} for lam in eig(A)")


def test_not_takes_an_equation_of_eigenvalues_and_an_order_of_their_parts():
    denied, plain = statement(
        f"{DECLARED} | show not (lam = 1 or abs(lam) > re(lam)) for lam in eig(A)"
        " | show (lam != 1 and abs(lam) <= re(lam)) for lam in eig(A)"
    ).conclusions
    assert denied is plain
