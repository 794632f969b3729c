"""Where the lines, dots and ticks of a picture fall in its SVG."""

from __future__ import annotations

import math
from typing import NamedTuple

from .curves import Picture, Point, vertical_range

WIDTH, HEIGHT = 340, 200
_TOP, _BOTTOM, _RIGHT = 8, HEIGHT - 22, WIDTH - 14
_CHARACTER = 6.5  # the width of one in a tick's label
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = (1e-4, 1e6)  # other sizes get an exponent


class Chart(NamedTuple):
    left: float
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    paths: list[str]
    mark: float | None
    marked: list[float]  # the heights of the curves at the mark
    level: float | None
    top: float = _TOP
    bottom: float = _BOTTOM
    right: float = _RIGHT
    width: float = WIDTH
    height: float = HEIGHT


def chart(picture: Picture) -> Chart:
    low, high = vertical_range(picture.curves, picture.mark)
    if picture.level is not None:
        heights = [picture.level, *(y for _, y in picture.curves[0] if y is not None)]
        low, high = min(heights), max(heights)
    margin = max((high - low) / 16, abs(high) * 1e-12, 1e-300) if high > low else abs(high) or 1
    low, high = low - margin, high + margin
    y_ticks = _ticks(low, high, 5)
    left = 10 + _CHARACTER * max(len(label) for _, label in y_ticks)
    scale = float if picture.level is None else math.log10
    first, last = scale(picture.curves[0][0][0]), scale(picture.curves[0][-1][0])
    if picture.level is None:
        x_ticks = _ticks(first, last, 6, 1 if picture.is_discrete else 0)
    else:
        x_ticks = [(10.0**power, _power_of_ten(power)) for power in range(int(last) + 1)]
    while sum(len(label) + 2 for _, label in x_ticks[1:]) * _CHARACTER > (_RIGHT - left) * 0.8:
        x_ticks = x_ticks[::2]

    def across(x: float) -> float:
        return round(left + 6 + (_RIGHT - left - 12) * (scale(x) - first) / (last - first), 1)

    def down(y: float) -> float:
        share = min(max((high - y) / (high - low), -20), 20)  # browsers drop huge coordinates
        return round(_TOP + (_BOTTOM - _TOP) * share, 1)

    def path(curve: list[Point]) -> str:
        moves, before = [], None
        for x, y in curve:
            if y is not None and picture.is_discrete:
                moves.append(f"M{across(x)} {down(y)}h0")
            elif y is not None:
                # From above the frame to below it is a pole, and no line.
                is_joined = before is not None and (low <= y <= high or low <= before <= high)
                moves.append(f"{'L' if is_joined else 'M'}{across(x)} {down(y)}")
            before = y
        return "".join(moves)

    sides = picture.curves[:1] if picture.kind == "gap" else picture.curves
    return Chart(
        left,
        [(across(x), label) for x, label in x_ticks],
        [(down(y), label) for y, label in y_ticks],
        list(map(path, picture.curves)),
        None if picture.mark is None else across(picture.mark),
        [down(y) for c in sides for x, y in c if x == picture.mark and y is not None],
        None if picture.level is None else down(picture.level),
    )


def _power_of_ten(power: int) -> str:
    return str(10**power) if power < 3 else "10" + str(power).translate(_RAISED)


def _ticks(low: float, high: float, most: int, least_step: float = 0) -> list[tuple[float, str]]:
    """Round numbers in the range, with the digits that tell them apart."""
    rough = max((high - low) / most, least_step)
    exponent = math.floor(math.log10(rough))
    step = next(m * 10.0**exponent for m in (1, 2, 5, 10) if m * 10.0**exponent >= rough * 0.999)
    values = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)] or [low]
    is_plain = _PLAIN[0] <= max(map(abs, values)) < _PLAIN[1]

    def label(value: float) -> str:
        if not value:
            return "0"
        if is_plain:
            return f"{value:.{max(0, -math.floor(math.log10(step) + 1e-9))}f}"
        places = max(0, math.floor(math.log10(abs(value)) + 1e-9) - exponent)
        digits, _, power = f"{value:.{places}e}".partition("e")
        return f"{digits.rstrip('0').rstrip('.')}e{int(power)}"

    return [(value, label(value).replace("-", "−")) for value in values]
