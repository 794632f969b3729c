"""The rule `specialise`."""

import pytest
from kernel.writing import accept, by, reject

GENERAL = "a(k) > 0 for k >= 1"
GIVEN = f"sequence a | real x | assume x >= 1 | assume {GENERAL} | show "


def test_accepts_a_value_that_meets_the_guard():
    accept(by("specialise", GIVEN + "a(3) > 0", of=GENERAL, at=["3"]))


@pytest.mark.parametrize(
    ("shows", "of", "at", "reason"),
    [
        ("a(0) > 0", GENERAL, ["0"], "the guard"),
        ("a(x) > 0", GENERAL, ["x"], "not an integer"),
        ("a(2) > 0", GENERAL, ["floor(1/0)"], "to be defined"),
        ("a(2) > 0", GENERAL, ["[1; 2]"], "wrong shape"),
        ("a(2) > 0", GENERAL, ["2", "2"], "more values"),
        ("a(2) > 0", GENERAL, ["3"], "what it shows"),
        ("a(0) > 0", "a(k) > 0 for k >= 0", ["0"], "the general formula"),
    ],
)
def test_rejects(shows, of, at, reason):
    reject(by("specialise", GIVEN + shows, of=of, at=at), reason)


def test_a_value_is_not_captured():
    general = "sum(a(k), j, 1, 2) = 0 for integer k"
    given = f"sequence a | integer j | assume {general} | show "
    accept(by("specialise", given + "sum(a(j), i, 1, 2) = 0", of=general, at=["j"]))
    reject(by("specialise", given + "sum(a(j), j, 1, 2) = 0", of=general, at=["j"]), "it shows")
