"""Values: an enclosure that the kernel proves where it can, and otherwise an estimate."""

from .values import decide_value

__all__ = ["decide_value"]
