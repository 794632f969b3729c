"""What the kernel and the second checker each make of one file, and whether they agree."""

import io
import json
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import second_checker
from soundness.oracle import Untrue
from soundness.streams import judged

from proofcheck.kernel import limits

ACCEPTS, REJECTS, GIVES_UP = "accepts", "rejects", "gives up"
_MAIN = Path(limits.__file__).with_name("__main__.py")
_COMMAND = compile(_MAIN.read_bytes(), _MAIN, "exec")  # runpy fails under pytest's import hook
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
    """The kernel's own command, run in this process so that the library is replayed once."""
    output = io.StringIO()
    with (
        patch.object(limits, "WORK", work or limits.WORK),
        patch.object(sys, "argv", ["kernel", str(path)]),
        redirect_stdout(output),
        redirect_stderr(output),
    ):
        try:
            exec(_COMMAND, {"__name__": "__main__", "__package__": "proofcheck.kernel"})
        except SystemExit as end:
            if end.code:
                reason = output.getvalue().strip()
                return Verdict(GIVES_UP if _UNDECIDED.search(reason) else REJECTS, reason)
    return Verdict(ACCEPTS)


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
