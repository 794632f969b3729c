"""The questions that settle one link, from the claims with fewest hypotheses to those with most."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from typing import Any, TypeVar

from ..reading.attempts import CIRCLES, Attempt, Hypothesis, in_context, in_full, nearby, written
from ..reading.attempts.everything import with_one_size
from ..reading.attempts.relevance import PLAIN, Circle
from ..reading.context.knowledge import Fact, Link
from ..reading.errors import Unread
from ..reading.verdicts import DEFINITION, FLAGGED, FOLLOWS, UNDECIDED, UNREAD, Verdict
from ..report.counterexample import explanation, failure
from ..results import Result
from .answers import Answer, Question

_Value = TypeVar("_Value")
# It yields a question and is sent the answer, or yields an earlier link to wait for its verdict.
Steps = Generator[Question | Link, Any, _Value]
_PROVING_WORK = (600_000, 700_000, 500_000)  # for each circle
_REFUTING_WORK = 1_000_000
_MOST_DOUBTS = 3
_ADVICE = "say so with `% proofcheck: assume ...`"


class Judge:
    def __init__(self, links: Sequence[Link], verdicts: Mapping[Link, Verdict]) -> None:
        self._verdicts = verdicts
        self._places = {link: place for place, link in enumerate(links)}
        self._chains: dict[int, list[Link]] = {}
        for link in links:
            self._chains.setdefault(link.chain, []).append(link)

    def verdict(self, link: Link) -> Steps[Verdict]:
        if link.definition:
            return Verdict(link, DEFINITION, link.definition)
        if link.fault:
            return Verdict(link, UNREAD, link.fault)
        try:
            return (yield from self._by_provers(link))
        except Unread as error:
            flag = (yield from self._with_one_size(link)) if "shapes" in str(error) else None
            return flag or Verdict(link, UNREAD, str(error))

    def _with_one_size(self, link: Link) -> Steps[Verdict | None]:
        """A transpose that is missing leaves a link with no meaning but for square matrices."""
        try:
            square = with_one_size(link)
            whole = in_full(square) if square else None
        except Unread:
            return None
        if whole is None or whole.doubts:
            return None
        answer = yield Question(whole.lines, "refuted", _REFUTING_WORK)
        whole = whole._replace(customs=(*whole.customs, "its sizes, which do not fit, are equal"))
        verdict = answer.result and (yield from self._refuted(link, whole, answer.result, set()))
        return verdict if verdict and verdict.status == FLAGGED else None

    def _by_provers(self, link: Link) -> Steps[Verdict]:
        tainted: set[Link] = set()
        tried: list[tuple[Attempt, Answer]] = []
        chosen: list[Hypothesis] = []
        for circle, units in zip(CIRCLES, _PROVING_WORK, strict=True):
            before, chosen = chosen, (yield from self._standing(link, circle, tainted))
            if tried and chosen == before:
                continue
            attempt = written(link, chosen)
            answer = yield Question(attempt.lines, "proved", units)
            if answer.result:
                return _follows(link, attempt, answer.result)
            tried.append((attempt, answer))
        claims = [h for h in chosen if not h.is_given and not all(map(self._has_followed, h.links))]
        whole = in_full(link, claims=claims)
        if not whole.doubts:
            # A whole run says more, but the sampler cannot follow every rule for ever.
            for each in dict.fromkeys((in_full(link, claims=claims, is_whole_run=True), whole)):
                if not each.doubts:
                    answer = yield Question(each.lines, "refuted", _REFUTING_WORK)
                    if answer.result:
                        return (yield from self._refuted(link, each, answer.result, tainted))
            if whole.customs and tried[-1][1].outcome == "refuted":
                answer = yield Question(whole.lines, "proved", _PROVING_WORK[-1])
                if answer.result and (unsaid := _what_is_unsaid(link, whole, answer.result)):
                    return Verdict(link, UNDECIDED, unsaid, tried[-1][0])
        if tried[-1][1].outcome == "open":
            plain = written(link, (yield from self._standing(link, PLAIN, tainted)))
            if all(plain.lines != attempt.lines for attempt, _ in tried):
                answer = yield Question(plain.lines, "proved", _PROVING_WORK[-1])
                if answer.result:
                    return _follows(link, plain, answer.result)
        return Verdict(link, UNDECIDED, _why_undecided(tried, whole.doubts), tried[-1][0])

    def _standing(self, link: Link, circle: Circle, tainted: set[Link]) -> Steps[list[Hypothesis]]:
        """Hypotheses from no earlier link that is flagged, or shares a member with one that is."""
        while True:
            chosen, count = (
                nearby(link, circle, lambda fact: fact.link not in tainted),
                len(tainted),
            )
            for earlier in dict.fromkeys(each for h in chosen for each in h.links):
                for other in self._beside(earlier):
                    if self._places[other] < self._places[link]:
                        yield other
                        if self._verdicts[other].status == FLAGGED:
                            tainted.add(earlier)
            if len(tainted) == count:
                return chosen

    def _beside(self, link: Link) -> list[Link]:
        """A displayed link, and those that share a member with it."""
        if link not in self._places:
            return []
        place = self._places[link]
        return [each for each in self._chains[link.chain] if abs(self._places[each] - place) <= 1]

    def _has_followed(self, link: Link) -> bool:
        """From what was given, in any number of steps. Then it adds nothing to that."""
        seen, waiting = {link}, [link]
        while waiting:
            verdict = self._verdicts.get(waiting.pop())
            if not (verdict and verdict.status == FOLLOWS and verdict.attempt):
                return False
            facts = (fact for fact in verdict.attempt.facts if fact.is_claimed)
            earlier = {fact.link for fact in facts if fact.link} - seen
            seen |= earlier
            waiting += earlier
        return True

    def _refuted(
        self, link: Link, attempt: Attempt, result: Result, tainted: set[Link]
    ) -> Steps[Verdict]:
        """One slip gets one flag, and not another wherever it is carried on."""
        if tainted:
            carried = in_context(link)
            answer = yield Question(carried.lines, "proved", _PROVING_WORK[-1])
            if answer.result:
                carried = carried.narrowed(answer.result.claim.statement())
                facts = [fact for fact in carried.facts if fact.link in tainted] or carried.facts
                reason = f"it rests on {_lines(facts, link)}, where a step does not follow"
                return Verdict(link, UNDECIDED, reason, carried)
        certificate = result.certificate or {}
        if failure(certificate).undefined is not None or failure(certificate).fault == "undefined":
            reason = (
                "a term of it may be undefined; say where it is with `% proofcheck: assume ...`"
            )
            return Verdict(link, UNDECIDED, reason, attempt)
        result.notes = explanation(certificate)
        return Verdict(link, FLAGGED, _why_flagged(link, attempt, result.notes), attempt, result)


def _follows(link: Link, attempt: Attempt, result: Result) -> Verdict:
    attempt = attempt.narrowed(result.claim.statement())
    given = f"given {_lines(attempt.facts, link)}"
    reason = given if attempt.facts else "with no hypothesis from the text"
    return Verdict(link, FOLLOWS, reason, attempt, result)


def _lines(facts: Sequence[Fact], link: Link) -> str:
    places = sorted({(f.place.file != link.place.file, f.place.file, f.place.line) for f in facts})
    texts = [f"{file}:{line}" if is_far else str(line) for is_far, file, line in places]
    return f"line{'s' * (len(texts) > 1)} {', '.join(texts)}"


def _why_flagged(link: Link, attempt: Attempt, words: Sequence[str]) -> str:
    point = [line for line in words if not line.startswith(("this fails", "left - right"))]
    read = [
        f"{line.removeprefix('assume ')} ({_lines([fact], link)})"
        for line, fact in dict(attempt.sources).items()
    ]
    unsaid = [line.removeprefix("assume ") for line in attempt.customs]
    unsaid += (f"every `{family}` is one function" for family in attempt.alike)
    parts = [f"it fails {'; '.join(point)}" if point else "it is false"]
    parts.append(
        f"Assumed: {'; '.join(read)}" if read else "The text assumes nothing of its symbols"
    )
    parts += [f"Taken for granted: {'; '.join(unsaid)}"] * bool(unsaid)
    return ". ".join(parts)


def _what_is_unsaid(link: Link, attempt: Attempt, result: Result) -> str:
    """What authors leave unsaid, where a proof rests on it."""
    lines = result.claim.statement()
    unsaid = [line.removeprefix("assume ") for line in attempt.customs if line in lines]
    given = attempt.narrowed(lines).facts
    beside = f", given {_lines(given, link)}" if given else ""
    return f"it would follow from {' and '.join(unsaid)}{beside}; {_ADVICE}" if unsaid else ""


def _why_undecided(tried: Sequence[tuple[Attempt, Answer]], doubts: Sequence[str]) -> str:
    outcomes = [answer.outcome for _, answer in tried]
    listed = "; ".join([*doubts[:_MOST_DOUBTS], *["..."] * (len(doubts) > _MOST_DOUBTS)])
    if "contradictory" in outcomes:
        return "the hypotheses that were read contradict each other"
    if ended := [each for each in outcomes if each not in ("refuted", "open")]:
        return ended[0]
    if outcomes[-1] == "refuted" and doubts:
        return f"refuted unless it rests on something that was not read ({listed}); {_ADVICE}"
    if outcomes[-1] == "refuted":
        return f"refuted unless it rests on a sign, a symmetry or a more distant fact; {_ADVICE}"
    if doubts:
        return f"no proof was found, and something was not read ({listed})"
    return "neither a proof nor a counterexample was found; `proofcheck prove` searches for longer"
