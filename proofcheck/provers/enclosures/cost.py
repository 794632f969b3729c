"""How long the kernel's evaluator would take, told without running it."""

from __future__ import annotations

import math
from fractions import Fraction

from ...kernel.errors import KernelError
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import INFINITY, OPERATORS, Term, subterms
from ...kernel.numerics.evaluate import Evaluator, Undefined

_SECONDS_PER_OPERATION = 3e-6
_TRANSCENDENTAL = 30  # operations
_ALGEBRAIC = ("inv", "trace", "det", "norm", "abs", "min", "max", "floor")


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
            branches = needed_arguments(node)[1:]
            total += max((_operations(branch, evaluator) for branch in branches), default=0)
        elif node.op == "pow" or _is_transcendental(node.op):
            total += _TRANSCENDENTAL
        elif node.args:
            inner = len(leaves(node.args[0].shape[1])) if node.op == "mul" else 1
            total += 2 * inner * len(leaves(node.shape[0])) * len(leaves(node.shape[1]))
        if total * _SECONDS_PER_OPERATION > 1e6:
            return math.inf
    return total


def _is_transcendental(op: str) -> bool:
    """Any named function that is not known to be cheap."""
    return OPERATORS[op].arguments is not None and op not in _ALGEBRAIC


def needed_arguments(term: Term) -> tuple[Term, ...]:
    """All, but for the branch of an `if` that is quickly seen not to be taken."""
    if term.op == "if" and not term.args[0].free and kernel_seconds(term.args[0]) < 0.1:
        condition, *branches = term.args
        try:
            return condition, branches[not Evaluator().holds(condition)]
        except Undefined:
            return (condition,)
        except KernelError:
            pass
    return term.args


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
