"""What stands below and above an operator."""

from __future__ import annotations

from ..formulas.tree import Node


def unscripted(node: Node) -> tuple[Node, Node | None, Node | None]:
    """An operator, with what stands below and above it."""
    below = above = None
    if node.op == "sup":
        node, above = node.args
    if node.op == "sub":
        node, below = node.args
    return node, below, above
