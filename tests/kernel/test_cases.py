"""The rule `cases`."""

from kernel.writing import SQUARE, accept, by, proof, reject, step

CHOICE = "if(x >= 0, x, -x)"


def test_accepts_a_goal_shown_in_both_cases():
    goal = f"{CHOICE} >= 0"
    then, otherwise = (
        [step("unfold", f"{CHOICE} = {x}", term=CHOICE), step("algebra", goal, as_=f"@{i} + ({x})")]
        for x, i in (("x", 1), ("-x", 3))
    )
    accept(by("cases", f"real x | show {goal}", on="x >= 0", then=then, otherwise=otherwise))


def test_rejects_a_goal_shown_in_one_case():
    reject(by("cases", "real x | show x >= 0", on="x >= 0", then=[], otherwise=[]), "the goal")


def test_rejects_a_missing_case():
    reject(by("cases", "real x | show x >= 0", on="x >= 0", then=[]), "must be a list")


def test_rejects_a_split_on_an_undefined_comparison():
    record = by("cases", "real x | show defined(1/x)", on="1/x > 0", then=[], otherwise=[])
    reject(record, "a quotient has not been shown to be defined")


def test_rejects_a_split_on_the_order_of_matrices():
    record = by("cases", SQUARE + "show A = A", on="A >= 0", then=[], otherwise=[])
    reject(record, "order between scalars")


def test_rejects_a_case_used_outside_it():
    split = step("cases", "x = x", on="x > 0", then=[step("known", "x > 0")], otherwise=[])
    for after, reason in [
        (step("known", "x > 0"), "what it shows"),
        (step("known", "x > 0", from_=[1]), "no earlier step in scope"),
        (step("algebra", "x > 0", as_="@1"), "`@1` is not declared"),
    ]:
        reject(proof("real x | show x > 0", split, after), reason)
