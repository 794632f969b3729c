"""The grounds of a step, in the words of its sentence."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.language.terms import ONE, ZERO, Term, all_parts
from ...printing import is_guard
from .potentials import STEPWISE
from .routine import CONDITIONING, GROWTH, LOGARITHMS, POWERS, ROUTINE
from .typeset import Typesetter
from .weights import ORDERS

_RECURSION, _START = "the recursion for ", "the initial value of "
_NOUNS = {"sum": "the sum", "prod": "the product"}


def worded(
    setter: Typesetter, reasons: Sequence[str | Term], formulas: Sequence[Term]
) -> list[str]:
    """`formulas` are those that the sentence shows or cites."""
    shown = (reason for reason in reasons if isinstance(reason, str) or not is_guard(reason))
    words = dict.fromkeys(_worded(setter, reason) for reason in shown)
    for word in [word for word in words if word.startswith(_RECURSION)]:
        words.pop(_START + word.removeprefix(_RECURSION), None)
    if GROWTH in words:
        return [word for word in words if word == GROWTH or word not in ROUTINE.values()]
    if LOGARITHMS in words:
        words.pop(POWERS, None)
        if not shows_logarithms(setter, formulas):
            return [POWERS if word == LOGARITHMS else word for word in words]
    return list(words)


def shows_logarithms(setter: Typesetter, formulas: Sequence[Term]) -> bool:
    shown = (setter.tidied(formula) for formula in formulas)
    return any(part.op in ("log", "exp") for formula in shown for part in all_parts(formula))


def _worded(setter: Typesetter, reason: str | Term) -> str:
    if isinstance(reason, str):
        return reason
    if reason.op == "given":
        return rf"{CONDITIONING}$\mathcal{{F}}_{{{setter.term(reason.args[1])}}}$"
    if reason.op in (*ORDERS, "=", "!="):
        return f"cases on whether ${setter.term(reason)}$"
    if reason.op in ("eigsum", "eigprod"):
        return "the spectral mapping theorem"
    name = setter.name_of(reason)
    if reason.op in STEPWISE:
        is_start = reason.args[-1] is reason.args[-3]
        return f"{_START if is_start else _RECURSION}${name}$" if name else "the recursion"
    if name:
        return f"the definition of ${name}$"
    if reason.op == "if":
        return (
            "the definition of the indicator"
            if reason.args[1:] == (ONE, ZERO)
            else "the branch that applies"
        )
    return f"the definition of {_NOUNS[reason.op]}" if reason.op in _NOUNS else "the definitions"
