"""Prove or refute formulas, in every dimension, with certificates that anyone can recheck."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import prove, verify
    from .errors import BadInput
    from .results import Result

__all__ = ["BadInput", "Result", "prove", "verify"]

# Loaded on first use: running the kernel passes through this file, and must load nothing else.
_HOMES = {"BadInput": ".errors", "Result": ".results", "prove": ".api", "verify": ".api"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
