"""What the kernel and the second checker each make of one file, and whether they agree."""

import json
import re
from typing import NamedTuple
from unittest.mock import patch

import second_checker
from soundness.oracle import Untrue
from soundness.streams import judged

import proofcheck
from proofcheck.kernel import limits

ACCEPTS, REJECTS, GIVES_UP = "accepts", "rejects", "gives up"
_UNDECIDED = re.compile(r"units of work|too wide|cannot be (enclosed|evaluated)")
_BY_INTERVALS = re.compile(r"\((box|pieces|root|adjoint|asymptotic|evaluate)\):|at the point")


class Verdict(NamedTuple):
    word: str
    reason: str = ""

    @property
    def step(self):
        """The id of the innermost step that is faulted, or None."""
        return [None, *re.findall(r"\bstep (\d+) \(", self.reason)][-1]


def by_kernel(path, work=None):
    try:
        with patch.object(limits, "WORK", work or limits.WORK):
            (result,) = proofcheck.verify(path)
    except proofcheck.BadInput as error:
        return Verdict(REJECTS, str(error))
    if result.verdict != "open":
        return Verdict(ACCEPTS)
    reason = " ".join(result.notes)
    return Verdict(GIVES_UP if _UNDECIDED.search(reason) else REJECTS, reason)


def by_second_checker(path, work=None):
    result = second_checker.check_file(path, work)
    word = ACCEPTS if result.accepted else GIVES_UP if result.gave_up else REJECTS
    return Verdict(word, result.reason)


def is_fault(path, kernel, second):
    """Whether one accepts what the other must reject.

    The second checker has other intervals, and splits a range further than the evidence does. So
    it may settle what the kernel does not. The oracle must then find no point against the verdict.
    """
    if kernel.word == ACCEPTS or second.word != ACCEPTS:
        return (kernel.word, second.word) == (ACCEPTS, REJECTS)
    if kernel.word == REJECTS and not _BY_INTERVALS.search(kernel.reason):
        return True
    try:
        judged(json.loads(path.read_bytes()))
    except Untrue:
        return True
    return False
