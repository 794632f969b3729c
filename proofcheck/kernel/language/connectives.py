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


def _may_be_complex(term: Term) -> bool:
    seen, waiting = {term}, [term]
    while waiting:
        part = waiting.pop()
        if part.op == "var" and part.data[1] == "complex":
            return True
        if part.op not in ("re", "im", "abs") and any(x.data[1] == "complex" for x in part.free):
            waiting += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(part.args)
    return False


def denial(formula: Term) -> Term:
    """What is defined where the formula is, and holds just where it fails."""
    require_plain(formula)
    if formula.op in ("and", "or"):
        return make("or" if formula.op == "and" else "and", *map(denial, formula.args))
    if formula.op == "invertible":
        return make("=", make("det", formula.args[0]), ZERO)
    if formula.op not in ("=", "!=") and _may_be_complex(formula):
        # Off the real line, an order and its opposite both fail.
        raise InputError("an eigenvalue may be complex; under `not`, order its `re`, `im` or `abs`")
    if opposite := negation(formula):
        return opposite
    difference = gap(formula)
    mirrored = make("transpose", difference)
    least = make("eigmin", (difference + mirrored) / number(2))
    is_strict = formula.op in ("<", ">")
    return make(
        "or", make("!=", mirrored, difference), make("<=" if is_strict else "<", least, ZERO)
    )
