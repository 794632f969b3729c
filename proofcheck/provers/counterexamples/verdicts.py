"""What the kernel's evaluator says of a point."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum

from ...kernel.errors import TooLarge, Undecided
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...printing import Printer


class Miss(Enum):
    HOLDS = "the goal holds there"
    OUTSIDE = "a hypothesis fails there"
    UNDECIDED = "the kernel cannot tell"


def truth_of(evaluator: Evaluator, formula: Term) -> bool | None:
    try:
        return evaluator.holds(formula)
    except Undefined:
        return False
    except TooLarge:
        raise
    except Undecided:
        return None


def value_text(x: Term, values: Mapping[Term, Term], sizes: Mapping[str, int]) -> str:
    if x.data[1] == "dim":
        return str(sizes[x.data[0]])
    printer = Printer()
    return (printer.function_text if values[x].op == "lambda" else printer.text)(values[x])
