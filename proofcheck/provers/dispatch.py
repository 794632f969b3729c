"""Which methods a goal is given to, and in what order."""

from __future__ import annotations

from enum import Flag, IntEnum, auto

from ..kernel.language.terms import FALSE, Term, make

ORDERS = ("<", "<=", ">", ">=")


class Head(Flag):
    """What a goal asserts. A relation is between scalars unless its name says otherwise."""

    DEFINED = auto()
    FORALL = auto()
    EIGENVALUES = auto()
    INVERTIBLE = auto()
    EQUATION = auto()
    MATRIX_EQUATION = auto()
    UNEQUAL = auto()
    MATRIX_UNEQUAL = auto()
    ORDER = auto()
    MATRIX_ORDER = auto()
    ABSURD = auto()  # 0 < 0
    OTHER = auto()

    ANY_EQUATION = EQUATION | MATRIX_EQUATION
    ANY_ORDER = ORDER | MATRIX_ORDER
    RELATION = ANY_EQUATION | ANY_ORDER | UNEQUAL | MATRIX_UNEQUAL | INVERTIBLE | ABSURD
    ANY = RELATION | DEFINED | FORALL | EIGENVALUES | OTHER


class Stage(IntEnum):
    """Methods are tried stage by stage; within a stage, in the order of their theories."""

    EARLY = 0  # before the goal is known to be defined
    FORM = 1  # by the goal's outermost form, or by normal forms
    GLANCE = 2  # signs that show once the goal is multiplied out
    LINEAR = 3  # linear programs, and single reductions to other goals
    SPECIAL = 4  # searches that apply to few goals, and then often succeed
    GENERAL = 5  # sums of squares and case splits, which apply to nearly all
    LAST = 6


_HEADS = {
    "defined": Head.DEFINED,
    "forall": Head.FORALL,
    "eigall": Head.EIGENVALUES,
    "invertible": Head.INVERTIBLE,
}
_SCALAR_AND_MATRIX_HEADS = {
    "=": (Head.EQUATION, Head.MATRIX_EQUATION),
    "!=": (Head.UNEQUAL, Head.MATRIX_UNEQUAL),
    **dict.fromkeys(ORDERS, (Head.ORDER, Head.MATRIX_ORDER)),
}


def head_of(goal: Term) -> Head:
    if goal is FALSE:
        return Head.ABSURD
    if goal.op in _SCALAR_AND_MATRIX_HEADS:
        scalar, matrix = _SCALAR_AND_MATRIX_HEADS[goal.op]
        return scalar if goal.args[0].is_scalar else matrix
    return _HEADS.get(goal.op, Head.OTHER)


def mirrored(goal: Term) -> Term:
    """The comparison read from the right. An open goal cannot be asked for again, but this can."""
    return make(goal.op.translate(str.maketrans("<>", "><")), *goal.args[::-1])
