import math
import re

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.report.html.chart import chart
from proofcheck.report.html.curves import picture
from proofcheck.results import Result


def drawn(text, **fields):
    return picture(Result(read_text(text)[-1], "tested", **fields))


def refuted(text, **point):
    claim = read_text(text)[-1]
    certificate = {"statement": claim.statement(), "evidence": {"point": point}}
    return picture(Result(claim, "refuted", certificate))


def test_each_side_is_drawn_only_where_the_hypotheses_hold():
    found = drawn("real x\nassume 0 < x <= 2\nclaim c: x/(1 + x) <= log(1 + x) <= x")
    sides = (lambda x: x / (1 + x), math.log1p, float)
    for curve, side in zip(found.curves, sides, strict=True):
        assert curve[0] == (0, None) and curve[-1][0] == 2
        assert [y for _, y in curve[1:]] == pytest.approx([side(x) for x, _ in curve[1:]])


def test_a_counterexample_is_marked_with_the_other_variables_held():
    found = refuted("real x, r\nassume x > -1\nclaim c: (1 + x)^r >= 1 + r*x", x="3", r="1/2")
    assert (found.kind, found.mark, found.held) == ("sides", 3, [("r", "1/2")])
    assert [dict(curve)[3] for curve in found.curves] == pytest.approx([2, 2.5])
    left, right = chart(found).marked
    assert left > right  # an SVG counts downwards


def test_a_failure_too_small_to_see_is_magnified():
    found = refuted("real x\nclaim c: x^2 + 1 >= 2*x + 1e-8", x="1")
    assert found.kind == "gap" and dict(found.curves[0])[1] == pytest.approx(-1e-8)
    plot = chart(found)
    zero = next(y for y, label in plot.y_ticks if label == "0")
    assert plot.marked[0] > zero + 3
    assert len({label for _, label in plot.x_ticks}) == len(plot.x_ticks) > 1


def test_a_series_and_a_sequence_approach_their_limits():
    series = drawn("value v: sum(1/2^k, k, 0, oo)", estimate="2")
    assert (series.level, series.curves[0][:3]) == (2, [(0, 1), (1, 1.5), (2, 1.75)])
    sequence = drawn("claim c: limit((1 + 1/k)^k, k) = exp(1)")
    assert sequence.level == pytest.approx(math.e)
    assert sequence.curves[0][:2] == [(1, 2), (2, 2.25)]


def test_no_line_is_drawn_across_a_pole():
    plot = chart(drawn("real x\nclaim c: 1/(x - 0.01) <= x^2"))
    assert len(re.findall("M", plot.paths[0])) > 1


@pytest.mark.parametrize(
    "text",
    [
        "real x, y\nclaim c: x^2 + y^2 >= x*y",
        "real x, y\nassume x >= y\nclaim c: x^2 >= x",
        "dim n\nmatrix A : n x n\nclaim c: trace(A'*A) >= 0",
        "real x\nassume x > 1 and x < 0\nclaim c: x >= 5",
        "real x\nassume 1 <= x <= 1\nclaim c: x >= 0",
        "real x\nassume x >= 10^400\nclaim c: x >= 1",
        "integer N\nassume N >= 10^9\nclaim c: sum(1/k, k, 1, N) >= 1",
    ],
)
def test_no_picture_is_drawn_where_it_would_mislead_or_cost_too_much(text):
    assert drawn(text) is None
