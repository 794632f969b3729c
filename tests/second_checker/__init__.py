"""A second checker of certificates, written from docs/certificates.md without reading the kernel.

It imports nothing from proofcheck. Of that package it reads only data: the axioms, and the
certificates of the library, which it replays like any other.

- `language` reads text into interned terms with checked shapes.
- `logic` decides what is plain from the facts of a scope.
- `numerics` evaluates and encloses terms, on python-flint.
- `rules` has a function for each rule, and `proofs` replays steps with them.
- `points`, `tables` and `certificates` check the evidence around the steps.

tests/agreement compares it with the kernel.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from .certificates import Checker
from .errors import GaveUp, Rejected

__all__ = ["Result", "check_file"]

_checker = Checker()


class Result(NamedTuple):
    """`gave_up` marks a rejection for lack of work or precision, which faults no evidence."""

    accepted: bool
    reason: str = ""
    gave_up: bool = False


def _result(run):
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 10_000))
    try:
        run()
    except Rejected as error:
        return Result(False, str(error), isinstance(error, GaveUp))
    except RecursionError:
        return Result(False, "nested too deeply", True)
    finally:
        sys.setrecursionlimit(limit)
    return Result(True)


def check_file(path, work=None):
    """Checks a file and all that it rests on, each once in a process.

    With `work`, the file is checked anew, within that many units.
    """
    path = Path(path).resolve()
    return _result(lambda: _checker.anew(path, work) if work else _checker.file(path))
