"""The rule `hospital`."""

import pytest
from kernel.writing import accept, by, reject


def limit(above, below, order, ratio, outer="t", value=None, is_given=True, names="real y"):
    """Of a sequence that is assumed to have the form."""
    top, bottom = (part.replace("t", "(1/k)") for part in (above, below))
    form = outer.replace("t", f"(({top})/({bottom}))")
    given = f"assume a(k) = {form} for large k | " * is_given
    text = f"{names} | sequence a | {given}show limit(a(k), k) = {value or ratio}"
    functions = {"above": f"t -> {above}", "below": f"t -> {below}", "outer": f"t -> {outer}"}
    return by("hospital", text, term="limit(a(k), k)", order=order, ratio=ratio, **functions)


def test_accepts():
    accept(limit("y + t", "2 - t", 0, "y/2"))
    accept(limit("(y + t)^2 - y^2", "t", 1, "2*y"))
    accept(limit("y*t^2 + t^3", "t^2", 2, "y"))
    accept(limit("y*t^6", "t^6", 6, "y"))
    accept(limit("y*t", "t", 1, "y", outer="exp(t)", value="exp(y)"))


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (limit("y*t", "t", 1, "2*y"), "`ratio`"),
        (limit("y*t", "t", 1, "y", value="2*y"), "what it shows"),
        (limit("1 + t", "t", 1, "1"), "vanish"),
        (limit("t", "1 + t", 1, "1"), "vanish"),
        (limit("t^2", "t^2", 1, "5"), "is not 0"),
        (limit("y*t", "y*t", 1, "1"), "is not 0"),
        (limit("floor(-t)", "1", 0, "floor(-0)"), "smooth"),
        (limit("abs(t)", "t", 1, "0"), "smooth"),
        (limit("-t", "1", 0, "0", outer="floor(t)", value="floor(0)"), "smooth"),
        (limit("y*t", "t", 1, "y", is_given=False), "form of the terms"),
        (limit("t", "t", -1, "1"), "`order`"),
        (limit("t", "t", 7, "1"), "`order`"),
        (limit("y*t", "t", 1, "y", names="random real y"), "random"),
    ],
)
def test_rejects(record, reason):
    reject(record, reason)


def test_the_term_is_a_limit():
    fields = dict.fromkeys(("above", "below", "outer"), "t -> t")
    text = "show sum(1, k, 1, oo) = 1"
    reject(by("hospital", text, term="sum(1, k, 1, oo)", order=1, ratio="1", **fields), "a limit")
