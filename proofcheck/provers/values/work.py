"""How long the kernel's evaluator would take, told without running it."""

from __future__ import annotations

import math
from fractions import Fraction

from ...kernel.errors import KernelError
from ...kernel.evaluate import Evaluator
from ...kernel.shapes import leaves
from ...kernel.terms import INFINITY, Term, subterms

_SECONDS_PER_OPERATION = 3e-6
_TRANSCENDENTAL = 30  # operations


def kernel_seconds(term: Term) -> float:
    """Rough, and infinite for what has no finite evaluation."""
    return _operations(term, Evaluator()) * _SECONDS_PER_OPERATION


def _operations(term: Term, evaluator: Evaluator) -> float:
    total = 0.0
    for node in subterms(term):
        if node is INFINITY or node.op in ("limit", "integral", "root"):
            return math.inf
        if node.op in ("sum", "prod", "sup", "inf", "recurrence"):
            total += _loop(node, evaluator)
        elif node.op == "if":
            total += _branch(node, evaluator)
        elif node.op in ("exp", "log", "sqrt", "pow", "factorial"):
            total += _TRANSCENDENTAL
        elif node.args:
            inner = len(leaves(node.args[0].shape[1])) if node.op == "mul" else 1
            total += 2 * inner * len(leaves(node.shape[0])) * len(leaves(node.shape[1]))
        if total * _SECONDS_PER_OPERATION > 1e6:
            return math.inf
    return total


def _branch(choice: Term, evaluator: Evaluator) -> float:
    condition, *branches = choice.args
    if not condition.free and kernel_seconds(condition) < 0.1:
        try:
            return _operations(branches[not evaluator.holds(condition)], evaluator)
        except KernelError:
            return 0
    return max(_operations(branch, evaluator) for branch in branches)


def _loop(loop: Term, evaluator: Evaluator) -> float:
    function, ends = loop.args[0], (loop.args[1], loop.args[-1])
    if any(_operations(end, evaluator) * _SECONDS_PER_OPERATION > 1 for end in ends):
        return math.inf
    try:
        low, high = map(evaluator.number, ends)
    except KernelError:
        return 0  # the evaluator will say what is wrong
    if not (isinstance(low, Fraction) and isinstance(high, Fraction)) or high < low:
        return 0
    if high - low > 10**12:
        return math.inf
    # An inner range may depend on this index; take it at the middle.
    middle = evaluator.at({function.args[0]: [[Fraction((low + high) // 2)]]})
    return float(high - low + 1) * (3 + _operations(function.args[-1], middle))
