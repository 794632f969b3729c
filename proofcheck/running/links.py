"""Settles the links of a paper, from the claims with fewest hypotheses to those with most."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ..claims.model import Claim
from ..reading import attempts
from ..reading.attempts import Attempt
from ..reading.context.knowledge import Fact, Link
from ..reading.errors import Unread
from ..reading.verdicts import DEFINITION, FLAGGED, FOLLOWS, UNDECIDED, UNREAD, Verdict
from ..results import CONTRADICTION_WARNING, Result
from .runner import Options, run

GROUP = "links"


def claim_of(attempt: Attempt) -> Claim:
    *context, shown = attempt.lines
    return Claim(attempt.name, "claim", tuple(context), (shown.removeprefix("show "),), group=GROUP)


def settle(
    links: Sequence[Link],
    options: Options,
    on_verdict: Callable[[Verdict], object] = lambda _: None,
) -> list[Verdict]:
    """A verdict for each link, in order. `on_verdict` gets each once, when it is final."""
    verdicts = _Settling(links, options).verdicts()
    for verdict in verdicts:
        on_verdict(verdict)
    return verdicts


class _Settling:
    def __init__(self, links: Sequence[Link], options: Options) -> None:
        self._options = options
        self._verdicts = {link: _at_sight(link) for link in links}
        self._results: dict[str, Result] = {}

    def verdicts(self) -> list[Verdict]:
        self._prove(attempts.by_algebra)
        self._prove(lambda link: attempts.in_context(link, lambda fact: fact.link is None, 2))
        self._refute()
        self._prove(lambda link: attempts.in_context(link, self._stands, 1))
        self._prove(lambda link: attempts.in_context(link, self._stands, 3))
        return list(self._verdicts.values())

    def _status(self, fact: Fact) -> str | None:
        verdict = self._verdicts.get(fact.link) if fact.link else None
        return verdict.status if verdict else None

    def _stands(self, fact: Fact) -> bool:
        return self._status(fact) != FLAGGED

    def _tried(self, plan: Callable[[Link], Attempt]) -> Iterable[tuple[Verdict, Attempt, Result]]:
        planned: list[tuple[Verdict, Attempt]] = []
        for verdict in self._verdicts.values():
            if verdict.status == UNDECIDED:
                try:
                    planned.append((verdict, plan(verdict.link)))
                except Unread as error:
                    if verdict.attempt is None:
                        verdict.status, verdict.reason = UNREAD, str(error)
        new = {a.name: claim_of(a) for _, a in planned if a.name not in self._results}
        self._results |= {result.name: result for result in run(list(new.values()), self._options)}
        return ((verdict, attempt, self._results[attempt.name]) for verdict, attempt in planned)

    def _prove(self, plan: Callable[[Link], Attempt]) -> None:
        for verdict, attempt, result in self._tried(plan):
            verdict.attempt, verdict.result = attempt, result
            if any(warning.startswith(CONTRADICTION_WARNING) for warning in result.warnings):
                verdict.reason = "the hypotheses that were read contradict each other"
            elif result.verdict == "proved":
                verdict.status, verdict.reason = FOLLOWS, _sources(attempt)

    def _refute(self) -> None:
        def plan(link: Link) -> Attempt:
            attempt = attempts.in_full(link, lambda fact: self._status(fact) != FOLLOWS)
            if attempt.doubts:
                self._verdicts[link].reason = f"not read: {'; '.join(attempt.doubts[:3])}"
                raise Unread(attempt.doubts[0])
            return attempt

        for verdict, attempt, result in self._tried(plan):
            if result.verdict == "refuted":
                verdict.status, verdict.reason = FLAGGED, _sources(attempt)
                verdict.attempt, verdict.result = attempt, result
            else:
                verdict.reason = "neither a proof nor a counterexample was found"


def _at_sight(link: Link) -> Verdict:
    if link.definition:
        return Verdict(link, DEFINITION, link.definition)
    return Verdict(link, UNREAD, link.fault) if link.fault else Verdict(link, UNDECIDED)


def _sources(attempt: Attempt) -> str:
    places = ", ".join(dict.fromkeys(str(fact.place.line) for fact in attempt.facts))
    return f"given lines {places}" if places else "with no hypothesis from the text"
