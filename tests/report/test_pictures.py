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
    assert (series.level, series.curves[0][:3]) == (2, [(1, 1), (2, 1.5), (3, 1.75)])
    sequence = drawn("claim c: limit((1 + 1/k)^k, k) = exp(1)")
    assert sequence.level == pytest.approx(math.e)
    assert sequence.curves[0][:2] == [(1, 2), (2, 2.25)]


def test_a_slow_recurrence_is_followed_until_it_settles_on_a_logarithmic_axis():
    found = drawn(
        "let a(1) = 0\nlet a(t + 1) = (1 - 0.4/t)*a(t) + 0.4/t*13/3\nclaim c: limit(a(n), n) = 13/3"
    )
    heights, value = dict(found.curves[0]), 0
    for t in range(1, 4096):
        value += 0.4 / t * (13 / 3 - value)
    assert heights[4096] == pytest.approx(value, rel=1e-3)
    assert max(heights) > 10_000 and heights[max(heights)] == pytest.approx(13 / 3, rel=0.02)
    (a, b, c), labels = zip(*chart(found).x_ticks[:3], strict=True)
    assert labels == ("1", "10", "100") and b - a == pytest.approx(c - b, abs=0.3)


def test_coupled_recurrences_and_both_sides_of_an_alternating_sequence_are_drawn():
    found = drawn(
        "let p(1) = 1\nlet q(1) = 1\nlet p(t + 1) = p(t) + q(t)\nlet q(t + 1) = p(t)\n"
        "claim c: limit(p(n)/q(n), n) = (1 + sqrt(5))/2"
    )
    assert found.curves[0][:3] == [(1, 1), (2, 2), (3, 1.5)]
    late = drawn("claim c: limit((-1)^n, n) = 1").curves[0][-2:]
    assert {y for _, y in late} == {-1, 1}


def test_a_value_is_exact_only_if_a_step_shows_it():
    def exact(shows):
        claim = read_text("value v: limit((13*n + 9)/(3*n), n)")[0]
        steps = [{"shows": shows.replace("L", claim.shows[0])}]
        return picture(Result(claim, "proved", {"evidence": {"steps": steps}}, lower="4.33")).exact

    assert str(exact("13/3 <= L <= 13/3").data) == str(exact("L = 13/3").data) == "13/3"
    assert exact("13/3 <= L <= 14/3") is None


def test_a_plot_that_ends_before_a_proved_limit_is_reached_says_so():
    claim = read_text("claim c: limit(1/log(log(n + 9)), n) = 0")[0]
    assert not picture(Result(claim, "proved")).is_settled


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
