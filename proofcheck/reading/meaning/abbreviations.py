"""Definitions with parameters, written out."""

from __future__ import annotations

from collections.abc import Sequence

from ..context.knowledge import Abbreviation
from ..errors import Unread
from ..formulas.tree import Node, substituted
from .reading import Reading
from .values import (
    Value,
)


def expansion(reading: Reading, abbreviation: Abbreviation, arguments: Sequence[Node]) -> Value:
    if len(arguments) != len(abbreviation.parameters) or len(reading.expanded) > 50:
        raise Unread(f"the definition on line {abbreviation.place.line}")
    reading.expanded.append(abbreviation.place)
    values = (
        Node("fence", (argument,), "(") if argument.args else argument for argument in arguments
    )
    return reading.value(
        substituted(abbreviation.body, dict(zip(abbreviation.parameters, values, strict=True)))
    )
