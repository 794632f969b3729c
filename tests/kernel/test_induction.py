import pytest
from kernel.writing import accept, by, reject, statement

from proofcheck.kernel.rules.analysis import induction_premises

HEAD = "sequence a | integer N | real x | "
STEP = "assume a(k + 1) >= 0 for integer k where k >= 1 and a(k) >= 0 | "
BOUNDED = "assume a(k + 1) >= 0 for integer k where 1 <= k <= N and k + 1 <= N and a(k) >= 0 | "


@pytest.mark.parametrize(
    "text",
    [
        f"assume a(1) >= 0 | {STEP}show a(k) >= 0 for k >= 1",
        f"assume a(1) >= 0 | {BOUNDED}show a(k) >= 0 for 1 <= k <= N",
    ],
)
def test_accepts(text):
    accept(by("induction", HEAD + text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{STEP}show a(k) >= 0 for k >= 1", "base case"),
        (f"assume a(2) >= 0 | {STEP}show a(k) >= 0 for k >= 1", "base case"),
        ("assume a(1) >= 0 | show a(k) >= 0 for k >= 1", "induction step"),
        (f"assume a(0) >= 0 | {STEP}show a(k) >= 0 for k >= 0", "induction step"),
        (f"assume a(1) >= 0 | {BOUNDED}show a(k) >= 0 for k >= 1", "induction step"),
        (f"assume a(1) >= 0 | {STEP}show a(k) >= 0 for integer k", "does not range"),
        (f"assume a(1) >= 0 | {STEP}show a(k) >= 0 for k <= 1", "does not range"),
        ("show floor(k) <= k for real k where k >= 1", "does not range"),
        ("show k = k for k >= x", "starts at an integer"),
        ("show 1 = 1 for integer k where k >= floor(1/x)", "start is defined"),
    ],
)
def test_rejects(text, reason):
    reject(by("induction", HEAD + text), reason)


def test_the_premises():
    formula = statement("sequence a | integer M, N").names.formula
    premises = induction_premises(formula("a(k) > 0 for M <= k <= N"))
    following = "a(k + 1) > 0 for integer k where M <= k <= N and k + 1 <= N and a(k) > 0"
    assert list(premises.values()) == list(map(formula, ["defined(M)", "a(M) > 0", following]))
