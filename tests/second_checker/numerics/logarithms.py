"""Logarithms of rationals, kept so that they cancel exactly, as in `log(4) - 2*log(2)`."""

from flint import arb, fmpq

from . import intervals as real
from .intervals import Interval


class _Combination(Interval):
    """`parts` maps a prime to the weight of its logarithm, and 1 to a rational summand."""

    __slots__ = ("parts",)

    def __init__(self, parts):
        super().__init__(sum(arb(c) * (arb(p).log() if p > 1 else 1) for p, c in parts.items()))
        self.parts = parts

    def __add__(self, other):
        more = {1: other} if real.is_exact(other) else getattr(other, "parts", None)
        if more is None:
            return super().__add__(other)
        return _combined({p: self.parts.get(p, 0) + more.get(p, 0) for p in self.parts | more})

    def __mul__(self, other):
        if not real.is_exact(other):
            return super().__mul__(other)
        return _combined({p: c * other for p, c in self.parts.items()})

    def __neg__(self):
        return self * -1

    __radd__, __rmul__ = __add__, __mul__


def _combined(parts):
    parts = {p: fmpq(c) for p, c in parts.items() if c}
    return _Combination(parts) if parts.keys() - {1} else parts.get(1, fmpq(0))


def log(x):
    if not real.is_exact(x) or x <= 0 or fmpq(x).height_bits() > 64:
        return real.log(x)
    above, below = (whole.factor() for whole in (fmpq(x).p, fmpq(x).q))
    return _combined({int(p): n for p, n in above} | {int(p): -n for p, n in below})
