"""The ways in which reading or checking can fail."""

from __future__ import annotations


class KernelError(Exception):
    """Base of every failure that the kernel reports."""


class InputError(KernelError):
    """Text that is not a well-formed statement. `position` is an offset into its line."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


class Rejected(KernelError):
    """Evidence that does not establish what it says."""


class Undecided(KernelError):
    """Evaluation that can neither confirm nor deny."""


class TooLarge(Undecided):
    """Work past one of the limits in `limits.py`."""
