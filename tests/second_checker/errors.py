"""The two ways in which a check ends without accepting, and the allowance of work."""

from contextlib import contextmanager

ALLOWANCE = 30_000_000


class Rejected(Exception):
    """The evidence is malformed, or does not establish what it claims."""


class GaveUp(Rejected):
    """Work or precision ran out. Nothing is said of the evidence."""


def require(condition, reason):
    if not condition:
        raise Rejected(reason)


_left = [ALLOWANCE]


def spend(units):
    _left[0] -= units
    if _left[0] < 0:
        raise GaveUp("out of work")


@contextmanager
def own_allowance(units):
    before, _left[0] = _left[0], units
    try:
        yield
    finally:
        _left[0] = before
