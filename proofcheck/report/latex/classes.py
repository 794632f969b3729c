"""The named relations of functions, maps and sets in words."""

from __future__ import annotations

from typing import NamedTuple


class Words(NamedTuple):
    adjective: str  # its constant, if it has one, stands before it
    noun: str


CLASSES = {
    "convex": Words("convex", "convexity"),
    "strongly_convex": Words("-strongly convex", "strong convexity"),
    "differentiable": Words("differentiable", "differentiability"),
    "smooth": Words("-smooth", "smoothness"),
    "lipschitz": Words("-Lipschitz", "Lipschitz continuity"),
    "monotone": Words("monotone", "monotonicity"),
    "strongly_monotone": Words("-strongly monotone", "strong monotonicity"),
    "cocoercive": Words("-cocoercive", "cocoercivity"),
    "projection": Words("closed and convex", "convexity"),  # of a set
}
