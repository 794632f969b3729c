"""Axes: partitions, when they fit, and how they print."""

import pytest

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError, TooLarge
from proofcheck.kernel.language import shapes


@pytest.mark.parametrize(
    ("axis", "extent", "leaves", "text"),
    [
        ("n", ("n",), ("n",), "n"),
        (2, (2,), (1, 1), "2"),
        (("n", "n"), ("n", "n"), ("n", "n"), "[n, n]"),
        ((1, (2, "n"), 1), (3, "n", 1), (1, 1, 1, "n", 1), "[1, [2, n], 1]"),
        (("k", 1, 1, "n"), ("k", 2, "n"), ("k", 1, 1, "n"), "[k, 1, 1, n]"),
    ],
)
def test_views_of_an_axis(axis, extent, leaves, text):
    assert shapes.extent(axis) == extent
    assert shapes.leaves(axis) == leaves
    assert shapes.axis_text(axis) == text


@pytest.mark.parametrize(
    ("first", "second", "fit"),
    [
        (2, (1, 1), True),
        (("n", ("k", 1)), (("n", "k"), 1), True),
        ("n", "k", False),
        ("n", 1, False),
        (("n", "k"), ("k", "n"), False),
        (("n", 1), (1, "n"), False),
    ],
)
def test_axes_fit_when_their_blocks_line_up(first, second, fit):
    assert shapes.is_square((first, second)) is fit
    assert shapes.fits((first, "m"), (second, "m")) is fit
    assert shapes.fits(("m", first), ("m", second)) is fit


def test_joining_and_parting():
    assert shapes.join(["n"]) == "n"
    assert shapes.join(["n", (1, 2)]) == ("n", (1, 2))
    assert shapes.parts(("n", (1, 2))) == ("n", (1, 2))
    assert shapes.parts("n") == ("n",)


def test_the_first_partition_is_kept():
    assert shapes.partitioned([3, (1, 2), (2, 1)]) == (1, 2)
    assert shapes.partitioned(["n"]) == "n"


def test_resizing_replaces_all_names_at_once():
    sizes = {"n": ("k", 1), "k": 2}
    assert shapes.resized(("n", ("k", "m"), 3), sizes) == (("k", 1), (2, "m"), 3)


def test_shapes_in_messages():
    assert shapes.shape_text((1, 1)) == "a scalar"
    assert shapes.shape_text(("n", (1, "k"))) == "n x [1, k]"


def test_nested_blocks_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "AXIS_PARTS", 3)
    assert shapes.join([("n", 5), 1]) == (("n", 5), 1)
    with pytest.raises(InputError, match="more than 3 blocks"):
        shapes.join([("n", 5), 1, 1])


def test_explicit_rows_are_limited():
    assert len(shapes.leaves((limits.EXPLICIT_SIZE - 1, "n"))) == limits.EXPLICIT_SIZE
    with pytest.raises(TooLarge):
        shapes.leaves((limits.EXPLICIT_SIZE, "n"))
