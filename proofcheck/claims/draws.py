"""Reads the law in `try u ~ (-2: 1/8, 0: 3/4, 2: 1/8)`: independent draws from a few values."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..kernel import limits
from ..kernel.errors import InputError, KernelError
from ..kernel.language.binding import bind, fresh
from ..kernel.language.shapes import fits
from ..kernel.language.terms import Term, make, number
from ..kernel.numerics.evaluate import Evaluator, Undefined
from .uses import pieces

_MOST_VALUES = 8
_FORM = "write `u ~ (-1, 1)`, or with probabilities `u ~ (-1: 2/3, 2: 1/3)`"


class Draw(NamedTuple):
    """From time 1 on, `choice` is i + 1 with probability `chances[i]`, and picks `values[i]`."""

    choice: Term
    values: list[Term]
    chances: list[Fraction]

    def sequence(self) -> Term:
        k, body = fresh("integer"), self.values[-1]
        for label, value in reversed(list(enumerate(self.values[:-1], 1))):
            body = make("if", make("=", make("apply", self.choice, k), number(label)), value, body)
        return bind([k], body)


def read_draw(text: str, choice: Term, term: Callable[[str], Term]) -> Draw:
    """`text` is padded, so that its positions are those of the line."""
    start, text = len(text) - len(text.lstrip()), text.rstrip()
    if not (text[start:].startswith("(") and text.endswith(")")):
        raise InputError(_FORM, start)
    spans = list(pieces(text[:-1], start + 1))
    if not 2 <= len(spans) <= _MOST_VALUES:
        raise InputError(f"a draw has from 2 to {_MOST_VALUES} values", start)
    values, chances = [], []
    for first, end in spans:
        value, colon, chance = text[first:end].partition(":")
        values.append(term(value.rjust(first + len(value))))
        if not fits(values[-1].shape, values[0].shape) or values[-1].is_random:
            raise InputError("the values of a draw have one shape, and are not random", first)
        if colon:
            chances.append(_probability(term(chance.rjust(end)), end - len(chance.lstrip())))
    chances = chances or [Fraction(1, len(values))] * len(values)
    if len(chances) < len(values):
        raise InputError("give a probability for every value, or for none", start)
    if sum(chances) != 1:
        raise InputError("the probabilities do not add up to 1", start)
    return Draw(choice, values, chances)


def _probability(term: Term, position: int) -> Fraction:
    if term.is_scalar and not term.free:
        with suppress(KernelError, Undefined), limits.metered(limits.GLANCE):
            value = Evaluator().matrix(term)[0][0]
            if isinstance(value, Fraction) and value > 0:
                return value
    raise InputError("a probability must be a positive fraction", position)
