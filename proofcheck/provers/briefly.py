"""A short search with a fixed allowance, for the many small claims that are read from a paper.

Only counted work ends it, so its answer is the same under any load. A proof comes with the
statement that it needs: hypotheses that it does not use are left out.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import make
from .certify import certified
from .counterexamples import find_counterexample, find_example
from .diagnosis import prove_contradiction
from .methods import METHODS
from .proof import Effort, Proof, Search, renumbered
from .work import MILLION, within

log = logging.getLogger("proofcheck.search")
_Found = TypeVar("_Found")
_GLANCE_WORK = 0.06 * MILLION  # for the proof by algebra that most true links have
_SAMPLING_WORK = 0.12 * MILLION
_EXAMPLE_WORK = 0.15 * MILLION
_CONTRADICTION_WORK = 0.3 * MILLION
_NAME = re.compile(r"[^\W\d]\w*")
_DECLARATION = re.compile(r"((?:random )?\w+) ([^:]*?)( :.*)?")


class Finding(NamedTuple):
    outcome: Literal["proved", "refuted", "contradictory", "open"]
    certificate: dict[str, Any] | None = None


def prove_briefly(lines: Sequence[str], units: float) -> Finding:
    """What sampling refutes gets no search for a proof."""
    statement, search = Statement(lines), Search(METHODS)
    proof, goal = Proof.of(statement, search), make("and", *statement.conclusions)
    if not _guarded(_GLANCE_WORK, partial(proof.establish, goal, Effort.QUICK)):
        if _counterexample(statement, Search(METHODS), Effort.QUICK, _SAMPLING_WORK):
            return Finding("refuted")
        if not _guarded(units, partial(proof.establish, goal, Effort.NORMAL)):
            return Finding("open")
    evidence = {"steps": renumbered(proof.steps_for(goal))}
    for narrower in _narrowed(lines, proof.origins_of(goal)):
        with suppress(KernelError):
            return _with_example(certified("claim", "proved", narrower, evidence, search), search)
    return Finding("open")


def refute_briefly(lines: Sequence[str], units: float) -> Finding:
    statement, search = Statement(lines), Search(METHODS)
    for effort, share in ((Effort.QUICK, 0.4), (Effort.NORMAL, 0.6)):
        if evidence := _counterexample(statement, search, effort, share * units):
            with suppress(KernelError):
                certificate = certified("claim", "refuted", list(lines), evidence, search)
                return Finding("refuted", certificate)
    return Finding("open")


def _guarded(units: float, work: Callable[[], _Found]) -> _Found | None:
    """A search that fails in any way has found nothing."""
    try:
        return within(units, work)
    except Exception:
        log.debug("a search failed", exc_info=True)
        return None


def _counterexample(
    statement: Statement, search: Search, effort: Effort, units: float
) -> dict[str, Any] | None:
    found = _guarded(2 * units, partial(find_counterexample, statement, search, effort, units))
    return found.evidence if found else None


def _with_example(certificate: dict[str, Any], search: Search) -> Finding:
    """Hypotheses with no example get a search for a contradiction."""
    lines = certificate["statement"]
    statement = Statement(lines)
    if not statement.hypotheses:
        return Finding("proved", certificate)
    find = partial(find_example, statement, search, _EXAMPLE_WORK)
    if example := _guarded(2 * _EXAMPLE_WORK, find):
        evidence = {"steps": certificate["evidence"]["steps"], "example": example}
        return Finding("proved", certified("claim", "proved", lines, evidence, search))
    proof = Proof.of(statement, Search(METHODS))
    if _guarded(_CONTRADICTION_WORK, partial(prove_contradiction, proof, statement.hypotheses)):
        return Finding("contradictory")
    return Finding("proved", certificate)


def _narrowed(lines: Sequence[str], used: set[Any]) -> Iterator[list[str]]:
    """From the narrowest to the whole, since steps may name what they do not rest on."""
    statement, kept = Statement(), []
    for line in lines:
        start = len(statement.hypotheses)
        statement.read(line)
        if not line.startswith("assume ") or used.intersection(statement.hypotheses[start:]):
            kept.append(line)
    options = (_without_idle_variables(kept), kept, list(lines))
    yield from map(list, dict.fromkeys(map(tuple, options)))


def _without_idle_variables(lines: Sequence[str]) -> list[str]:
    kept: list[str] = []
    named: set[str] = set()
    for line in reversed(lines):
        declaration = _DECLARATION.fullmatch(line)
        if declaration and not line.startswith(("assume ", "show ", "let ")):
            keyword, names, rest = declaration.groups("")
            needed = [name for name in names.split(", ") if name in named]
            line = f"{keyword} {', '.join(needed)}{rest}" if needed else ""
        kept.append(line)
        named.update(_NAME.findall(line))
    return [line for line in reversed(kept) if line]
