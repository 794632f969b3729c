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
from ..kernel.language.terms import COMPARISONS, FALSE, Term, make, subterms
from .certify import certified
from .congruence import by_rewriting
from .counterexamples import Sampling, find_counterexample, find_example
from .diagnosis import prove_contradiction
from .dispatch import Head, Stage
from .induction.methods import prove_indexed
from .martingales.methods import prove_by_theorem
from .methods import METHODS
from .proof import Effort, Method, Proof, Search, renumbered
from .routine import methods as routine
from .work import MILLION, spent, within, work_left

log = logging.getLogger("proofcheck.search")
_Found = TypeVar("_Found")
_GLANCE_WORK = 0.12 * MILLION  # for the proof by algebra that most true links have
_SUBSTITUTIONS = 3  # rounds of writing out definitions
_SAMPLING_WORK = 0.12 * MILLION
_EVIDENCE_WORK = 5 * MILLION
_POLISHING_WORK = 0.2 * MILLION
_MANY_SAMPLES = 10
_IF_LIKELY = 2.5  # times the work, for a claim that holds at that many points
_EXAMPLE_WORK = 0.15 * MILLION
_CONTRADICTION_WORK = 0.3 * MILLION
_COMPARISON = Head.ANY_EQUATION | Head.ANY_ORDER
_NAME = re.compile(r"[^\W\d]\w*")
_DECLARATION = re.compile(r"((?:random )?\w+) ([^:]*?)( :.*)?")


class Finding(NamedTuple):
    outcome: Literal["proved", "refuted", "contradictory", "open"]
    certificate: dict[str, Any] | None = None


def prove_briefly(lines: Sequence[str], units: float) -> Finding:
    """What sampling refutes gets no search for a proof, and what it bears out gets a longer one."""
    statement, search = Statement(lines), Search(METHODS)
    proof, goal = Proof.of(statement, search), make("and", *statement.conclusions)
    search.effort, start = Effort.QUICK, spent()
    if not _guarded(_GLANCE_WORK, partial(_at_a_glance, proof, goal, _SUBSTITUTIONS)):
        sampling = _sampled(statement, Search(METHODS), Effort.QUICK, _SAMPLING_WORK)
        if sampling.evidence:
            return Finding("refuted")
        units *= _IF_LIKELY if sampling.samples >= _MANY_SAMPLES else 1
        search = Search(_for_one_step())
        proof = Proof.of(statement, search)  # without what the glance gave up on
        if not _guarded(units, partial(proof.establish, goal, Effort.NORMAL)):
            return Finding("open")
    search.effort, work = Effort.FULL, spent() - start
    if proof.holds(FALSE):
        return Finding("contradictory")
    evidence = {"steps": renumbered(proof.steps_for(goal))}
    for narrower in _narrowed(lines, proof.origins_of(goal)):
        with suppress(KernelError):
            certificate = certified("claim", "proved", narrower, evidence, search)
            return _with_example(certificate, search, max(work, _CONTRADICTION_WORK))
    return Finding("open")


def refute_briefly(lines: Sequence[str], units: float) -> Finding:
    """Quick sampling ends soon by itself, so most of its allowance is for the evidence: that a
    whole run of an algorithm meets its rules."""
    statement, search = Statement(lines), Search(METHODS)
    for effort, work in ((Effort.QUICK, _EVIDENCE_WORK), (Effort.NORMAL, units)):
        if evidence := _sampled(statement, search, effort, work, _POLISHING_WORK).evidence:
            with suppress(KernelError):
                certificate = certified("claim", "refuted", list(lines), evidence, search)
                return Finding("refuted", certificate)
    return Finding("open")


def _for_one_step() -> list[Method]:
    """A link is more often a routine step than an induction."""
    first = [method._replace(stage=Stage.EARLY) for method in routine.METHODS]
    inductions = [m for m in METHODS if m.prove in (prove_indexed, prove_by_theorem)]
    others = [method for method in METHODS if method not in (*routine.METHODS, *inductions)]
    early = [method._replace(heads=method.heads & ~_COMPARISON) for method in inductions]
    late = [method._replace(heads=_COMPARISON, stage=Stage.LAST) for method in inductions]
    return [*first, *others, *early, *late]


def _at_a_glance(proof: Proof, goal: Term, rounds: int) -> bool:
    """With its definitions written out as far as they go, or else as it stands."""
    equations = (p.args for p in proof.premises() if p.op == "=")
    changes = {
        name: value
        for name, value in equations
        if name.op in ("var", "apply") and name not in subterms(value)
    }
    solve = partial(_at_a_glance, rounds=rounds - 1)
    if rounds and goal.op in COMPARISONS and not proof.holds(goal):
        rewrite = partial(by_rewriting, proof, goal, changes, solve, in_means=True)
        with suppress(KernelError):
            if within(0.7 * work_left(), partial(proof.attempt, rewrite)):
                return True
    return proof.establish(goal, Effort.QUICK)


def _guarded(units: float, work: Callable[[], _Found]) -> _Found | None:
    """A search that fails in any way has found nothing."""
    try:
        return within(units, work)
    except Exception:
        log.debug("a search failed", exc_info=True)
        return None


def _sampled(
    statement: Statement, search: Search, effort: Effort, units: float, polish: float = 0
) -> Sampling:
    find = partial(find_counterexample, statement, search, effort, units, polish=polish)
    return _guarded(2 * units, find) or Sampling(None, 0, 0)


def _with_example(certificate: dict[str, Any], search: Search, units: float) -> Finding:
    """Hypotheses with no example get a search for a contradiction, as long as the proof's was."""
    lines = certificate["statement"]
    statement = Statement(lines)
    if not statement.hypotheses:
        return Finding("proved", certificate)
    find = partial(find_example, statement, search, _EXAMPLE_WORK)
    if example := _guarded(2 * _EXAMPLE_WORK, find):
        evidence = {"steps": certificate["evidence"]["steps"], "example": example}
        return Finding("proved", certified("claim", "proved", lines, evidence, search))
    proof = Proof.of(statement, Search(METHODS))
    if _guarded(units, partial(prove_contradiction, proof, statement.hypotheses)):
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
