"""Warnings for parameters that a paper's theorem does not cover."""

from __future__ import annotations

import warnings


class OutsideTheorem(UserWarning):
    """The algorithm runs, but the theorem says nothing of it."""


def warn_unless(holds: bool, theorem: str, condition: str, **values: float) -> None:
    if not holds:
        given = ", ".join(f"{name} = {value:g}" for name, value in values.items())
        warnings.warn(f"{theorem} needs {condition}; here {given}", OutsideTheorem, stacklevel=3)
