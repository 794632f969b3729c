"""Property tests: Hypothesis strategies for matrices, and points that meet a claim's hypotheses.

The `decorator` runs a user's test at such points, and the `command` tries the claim itself there
(`sampling`). The pytest `plugin` makes a test of each claim in a `.claims` file (`collection`).
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .decorator import Point, given_claim
    from .strategies import (
        invertible,
        non_commuting,
        orthogonal,
        positive_definite,
        positive_semidefinite,
    )

__all__ = [
    "Point",
    "given_claim",
    "invertible",
    "non_commuting",
    "orthogonal",
    "positive_definite",
    "positive_semidefinite",
]

# Loaded on first use: every start of pytest passes through this file.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = ".decorator" if name in ("Point", "given_claim") else ".strategies"
        try:
            return getattr(import_module(home, __name__), name)
        except ModuleNotFoundError as error:
            if error.name != "hypothesis":
                raise
            message = f"{__name__}.{name} needs Hypothesis: install proofcheck-toolkit[test]"
            raise ModuleNotFoundError(message, name=error.name) from None

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
