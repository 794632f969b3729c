"""From a float point to exact values, which the kernel's evaluator can judge."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from ..kernel.errors import KernelError
from ..kernel.language.binding import substitute
from ..kernel.language.terms import ZERO, Term, blocks, make, number
from ..kernel.numerics.evaluate import Evaluator
from ..kernel.numerics.intervals import bounds
from ..printing import Printer
from . import rationals
from .floats import Batch
from .plan import Placement
from .question import Question
from .rewriting import tidied
from .sorts import sort_of
from .space import Space


def exact_values(space: Space, point: Batch) -> dict[Term, Term]:
    """`point` is a batch of one. Equations and bounds that the plan solves are met exactly."""
    values: dict[Term, Term] = {}
    for placement in space.plan:
        x = placement.variable
        values[x] = sort_of(x).literal(point[x][0])
        if placement.solution is not None or (x.is_scalar and x.data[1] == "real"):
            values[x] = _on_the_mark(placement, values, space.sizes)
    return values


def _on_the_mark(placement: Placement, values: dict[Term, Term], sizes: Mapping[str, int]) -> Term:
    """The exact solution of an equation, or the exact bound that rounding has crossed."""
    value, evaluator = values[placement.variable], Evaluator()
    try:
        if placement.solution is not None:
            solution = substitute(placement.solution, values, sizes)
            rows = evaluator.matrix(solution)
            exact = [[number(x) for x in row if isinstance(x, Fraction)] for row in rows]
            is_exact = sum(map(len, exact)) == sum(map(len, rows))
            if placement.variable.data[1] == "integer":
                return value
            return blocks(exact) if is_exact else tidied(solution)
        for bound in placement.bounds:
            if bound.op == ">=" and bound.value.free:
                edge = substitute(bound.value, values, sizes)
                slope = substitute(bound.slope, values, sizes)
                if evaluator.fails(make(">=", slope * (value - edge), ZERO)):
                    is_lower = evaluator.holds(make(">", slope, ZERO))
                    end = bounds(evaluator.number(edge))[is_lower]
                    value = number(Fraction(end))
    except KernelError:
        pass  # the hypotheses are checked next in any case
    return value


def root_guesses(question: Question, space: Space, point: Batch) -> list[str]:
    """Rational matrices near the square roots, from which the kernel encloses them."""
    texts, floats = [], space.floats(point)
    for term in question.roots:
        root = floats.value(term)[:1]
        if root.shape[-1] > 1 and np.isfinite(root).all():
            root = (root[0] + root[0].T) / 2
            root = np.where(np.abs(root) < 1e-14 * np.abs(root).max(), 0, root)
            guess = rationals.literal(root)
            if Evaluator().fails(make(">=", guess, ZERO * guess)):
                guess = rationals.literal(root + 1e-10 * np.abs(root).max() * np.eye(len(root)))
            texts.append(Printer().text(guess))
    return list(dict.fromkeys(texts))
