"""Settles the links of a paper. One pool of workers answers the questions of all of them."""

from __future__ import annotations

import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from ..claims.model import Claim
from ..reading.attempts import Attempt
from ..reading.context.knowledge import Link
from ..reading.verdicts import Verdict
from .answers import Answer, Answers, Question, claim_from
from .judging import Judge, Steps
from .pool import Lost, available_cores, in_workers
from .runner import GRACE_SECONDS, Options

_QUEUED = 4  # questions for each worker, so that none idles while the next are written
_OUT_OF_TIME = "the time limit was reached"


def claim_of(attempt: Attempt) -> Claim:
    return claim_from(attempt.lines)


def settle(
    links: Sequence[Link],
    options: Options,
    on_verdict: Callable[[Verdict], object] = lambda _: None,
) -> list[Verdict]:
    """A verdict for each link, in order. `on_verdict` gets each once, when it is final."""
    answers, is_complete = Answers(options.store, options.mode == "fresh"), False
    try:
        verdicts = _Settling(links, options, answers, on_verdict).verdicts()
        is_complete = True
    finally:
        answers.save(is_complete)
    return verdicts


def _answered(question: Question, timeout: float) -> tuple[str, dict[str, Any] | None]:
    """As a worker runs it."""
    from ..provers.briefly import prove_briefly, refute_briefly
    from ..provers.work import until

    search = prove_briefly if question.wanted == "proved" else refute_briefly
    try:
        found = until(time.monotonic() + timeout, lambda: search(question.lines, question.units))
    except Exception as error:  # one claim's fault must not cost the others their verdicts
        return f"the search failed, which is a bug: {error!r}", None
    return found or (_OUT_OF_TIME, None)


class _Settling:
    def __init__(
        self,
        links: Sequence[Link],
        options: Options,
        answers: Answers,
        on_verdict: Callable[[Verdict], object],
    ) -> None:
        self._links, self._options, self._answers = links, options, answers
        self._on_verdict = on_verdict
        self._jobs = options.jobs or available_cores()
        self._verdicts: dict[Link, Verdict] = {}
        judge = Judge(links, self._verdicts)
        self._steps: dict[Link, Steps[Verdict]] = {link: judge.verdict(link) for link in links}
        self._ready: deque[tuple[Link, Answer | None]] = deque((link, None) for link in links)
        self._waiting: dict[Question | Link, list[Link]] = defaultdict(list)
        self._asked: list[Question] = []
        self._unanswered = 0

    def verdicts(self) -> list[Verdict]:
        if tasks := self._released():
            from ..provers import briefly  # noqa: F401  forked workers start with it loaded

            limit = self._options.timeout + GRACE_SECONDS
            with closing(in_workers(_answered, tasks, self._jobs, limit, self._released)) as found:
                for index, finding in found:
                    self._take(self._asked[index], finding)
        return [self._verdicts[link] for link in self._links]

    def _take(self, question: Question, finding: tuple[str, Any] | Lost) -> None:
        self._answers.add(
            question, *(finding.reason, None) if isinstance(finding, Lost) else finding
        )
        self._unanswered -= 1
        self._wake(question, self._answers.get(question))

    def _wake(self, awaited: Question | Link, answer: Answer | None) -> None:
        self._ready.extendleft((link, answer) for link in reversed(self._waiting.pop(awaited, [])))

    def _released(self) -> dict[int, tuple[Any, ...]]:
        start = len(self._asked)
        while self._ready and self._unanswered < _QUEUED * self._jobs:
            self._advance(*self._ready.popleft())
        return {i: (self._asked[i], self._options.timeout) for i in range(start, len(self._asked))}

    def _advance(self, link: Link, answer: Answer | None) -> None:
        """Take a link as far as it goes without waiting."""
        while True:
            try:
                awaited = self._steps[link].send(answer)
            except StopIteration as end:
                self._verdicts[link] = end.value
                self._on_verdict(end.value)
                self._wake(link, None)
                return
            answer = self._answers.get(awaited) if isinstance(awaited, Question) else None
            if answer is None and awaited not in self._verdicts:
                break
        if isinstance(awaited, Question) and awaited not in self._waiting:
            self._asked.append(awaited)
            self._unanswered += 1
        self._waiting[awaited].append(link)
