"""`or` and `not`. Every part must be defined, so `not` passes inwards and needs no operator."""

from __future__ import annotations

from ..errors import InputError
from .terms import COMPARISONS, ZERO, Term, gap, make, negation, number

_ONLY = "`or` and `not` take comparisons and `invertible`; a `for` may stand after them"


def require_plain(formula: Term) -> None:
    if formula.op == "and":
        for part in formula.args:
            require_plain(part)
    elif formula.op not in (*COMPARISONS, "invertible", "or"):
        raise InputError(_ONLY)


def denial(formula: Term) -> Term:
    """What is defined where the formula is, and holds just where it fails."""
    require_plain(formula)
    if formula.op in ("and", "or"):
        return make("or" if formula.op == "and" else "and", *map(denial, formula.args))
    if formula.op == "invertible":
        return make("=", make("det", formula.args[0]), ZERO)
    if opposite := negation(formula):
        return opposite
    difference = gap(formula)
    mirrored = make("transpose", difference)
    least = make("eigmin", (difference + mirrored) / number(2))
    is_strict = formula.op in ("<", ">")
    return make(
        "or", make("!=", mirrored, difference), make("<=" if is_strict else "<", least, ZERO)
    )
