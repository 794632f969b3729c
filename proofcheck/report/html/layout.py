"""Where the boxes and lines of a graph fall: in layers, with its root on top.

A box goes to the first layer under its users that has room. A line that passes a layer takes a
narrow slot in it, shared with the lines to the same box, or else with those from the same box.
Sweeps down and up then move each slot towards the mean of its neighbours.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

HEIGHT = 24  # of a box
_WIDEST, _FULL = 830, 640  # a layer's boxes leave room for the lines that pass
_PITCH, _MARGIN, _GAP, _PASSING = 58, 4, 10, 6
_SWEEPS = 5


class Edge(NamedTuple):
    upper: str
    lower: str
    kind: str


class Layout(NamedTuple):
    width: int
    height: int
    corners: dict[str, tuple[int, int]]
    paths: dict[str, str]  # the lines of each kind, as one SVG path


def layout(widths: Mapping[str, int], edges: Sequence[Edge]) -> Layout:
    """The edges form no circle."""
    depths: dict[Hashable, int] = {**_depths(widths, edges)}  # type: ignore[dict-item]
    room: dict[Hashable, int] = {name: width + _GAP for name, width in widths.items()}
    segments: dict[tuple[Hashable, Hashable, str], None] = {}
    users = Counter(edge.lower for edge in edges)
    for upper, lower, kind in edges:
        lane = ("to", lower) if users[lower] > 1 else ("from", upper)
        passed = [(lane, kind, depth) for depth in range(depths[upper] + 1, depths[lower])]
        for slot in passed:
            depths[slot], room[slot] = slot[2], _PASSING
        route: list[Hashable] = [upper, *passed, lower]
        segments |= dict.fromkeys((a, b, kind) for a, b in pairwise(route))
    layers: list[list[Hashable]] = [[] for _ in range(max(depths.values()) + 1)]
    for key, depth in depths.items():
        layers[depth].append(key)
    widest = max(sum(room[key] for key in layer) for layer in layers)
    centres = _centres(layers, room, list(segments), max(widest, min(_WIDEST, widest * 3 // 2)))
    left = min(centres[key] - room[key] / 2 for key in centres)
    x = {key: round(centre - left) for key, centre in centres.items()}
    y = {key: _MARGIN + _PITCH * depth for key, depth in depths.items()}
    paths: dict[str, str] = defaultdict(str)
    for a, b, kind in segments:
        start, end = y[a] + HEIGHT, y[b]
        middle = (start + end) // 2
        paths[kind] += f"M{x[a]} {start}C{x[a]} {middle} {x[b]} {middle} {x[b]} {end}"
    for key in depths:
        if isinstance(key, tuple):
            paths[key[1]] += f"M{x[key]} {y[key]}v{HEIGHT}"
    return Layout(
        max(x[key] + room[key] // 2 for key in x),
        max(y.values()) + HEIGHT + _MARGIN,
        {name: (x[name] - width // 2, y[name]) for name, width in widths.items()},
        dict(paths),
    )


def _depths(widths: Mapping[str, int], edges: Sequence[Edge]) -> dict[str, int]:
    users: dict[str, list[str]] = {name: [] for name in widths}
    for edge in edges:
        users[edge.lower].append(edge.upper)
    depths: dict[str, int] = {}
    filled: dict[int, int] = defaultdict(int)
    for name in TopologicalSorter(users).static_order():
        depth = max((depths[user] + 1 for user in users[name]), default=0)
        while filled[depth] and filled[depth] + widths[name] > _FULL:
            depth += 1
        depths[name] = depth
        filled[depth] += widths[name] + _GAP
    return depths


def _centres(
    layers: list[list[Hashable]],
    room: Mapping[Hashable, int],
    segments: Sequence[tuple[Hashable, Hashable, str]],
    width: int,
) -> dict[Hashable, float]:
    above: dict[Hashable, list[Hashable]] = defaultdict(list)
    below: dict[Hashable, list[Hashable]] = defaultdict(list)
    for a, b, _ in segments:
        below[a].append(b)
        above[b].append(a)
    both = {key: above[key] + below[key] for key in room}
    centres = dict.fromkeys(room, width / 2)
    sweeps = [(layers, above), (layers[::-1], below)] * _SWEEPS + [(layers, both)] * _SWEEPS
    for order, neighbours in sweeps:
        for layer in order:
            wanted = {key: fmean([centres[n] for n in neighbours[key] or [key]]) for key in layer}
            layer.sort(key=wanted.__getitem__)
            spread = _apart([wanted[key] for key in layer], [room[key] for key in layer], width)
            centres.update(zip(layer, spread, strict=True))
    return centres


def _apart(wanted: Sequence[float], room: Sequence[int], width: int) -> list[float]:
    """The nearest centres, in least squares, that do not overlap: neighbours that would do so
    move as one block."""
    packed = [end - size / 2 for end, size in zip(accumulate(room), room, strict=True)]
    blocks: list[list[float]] = []
    for centre, least in zip(wanted, packed, strict=True):
        blocks.append([centre - least])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    slack = width - sum(room)
    shifts = [s for block in blocks for s in [min(max(fmean(block), 0), slack)] * len(block)]
    return [least + shift for least, shift in zip(packed, shifts, strict=True)]
