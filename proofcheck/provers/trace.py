"""What a search tried: a tree of stages, goals and methods, with the work that each took."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from .work import OutOfTime, OutOfWork, shortfalls, spent

_Answer = TypeVar("_Answer")
Label = str | Callable[[], str]  # a function puts off the printing of a term, which is work too
MOST_LINES = 60
_WIDEST_LABEL = 110
_DEEPEST = 7
_TOP_METHODS = 3  # their depth; how a subgoal below them was proved is not told
_NOTABLE_WORK = 200  # a method that fails with less has only seen that the goal is not its kind
_KEPT_PARTS = 40


@dataclass(eq=False)
class Span:
    label: Label
    depth: int = 0
    work: int = 0
    outcome: str = ""
    has_succeeded: bool = False
    parts: list[Span] = field(default_factory=list)
    omitted: int = 0

    def add(self, part: Span) -> None:
        self.parts.append(part)
        if part.depth > 1 and not part.has_succeeded and part.work < _NOTABLE_WORK:
            self.parts.pop()
            self.omitted += 1
        elif len(self.parts) > _KEPT_PARTS:
            self.parts.remove(min(self.parts, key=lambda span: span.work))
            self.omitted += 1


_current: ContextVar[Span | None] = ContextVar("span", default=None)


@contextmanager
def tracing() -> Iterator[Span]:
    """Record the searches inside. That changes neither their work nor their results."""
    root = Span("")
    token = _current.set(root)
    try:
        yield root
    finally:
        _current.reset(token)


def traced(
    label: Label, work: Callable[[], _Answer], yes: str = "proved", no: str = "gave up"
) -> _Answer:
    """The answer of `work`. The trace says `yes` if it is true, else `no` or what ended it."""
    outer = _current.get()
    if outer is None or outer.depth >= _DEEPEST:
        return work()
    span, start, before = Span(label, outer.depth + 1), spent(), shortfalls()
    token = _current.set(span)
    try:
        answer = work()
        span.has_succeeded = bool(answer)
        span.outcome = yes if answer else no if shortfalls() == before else "ran out of work"
        return answer
    except BaseException as error:
        ends = {OutOfWork: "ran out of work", OutOfTime: "stopped by the time limit"}
        span.outcome = ends.get(type(error), f"stopped: {_one_line(str(error))}")
        raise
    finally:
        _current.reset(token)
        span.work = spent() - start
        outer.add(span)


def trace_lines(root: Span) -> list[str]:
    """At most `MOST_LINES` spans, in the order in which they ran."""
    shown, waiting = {root}, list(root.parts)
    while waiting and len(shown) <= MOST_LINES:
        # The stages come first, then whatever took most, with a bias to the top of the tree.
        span = max(waiting, key=lambda s: (s.depth == 1, s.work / 2**s.depth))
        waiting.remove(span)
        shown.add(span)
        if not (span.has_succeeded and span.depth > _TOP_METHODS):
            waiting += span.parts

    def lines(outer: Span) -> Iterator[str]:
        for span in (part for part in outer.parts if part in shown):
            label = _one_line(span.label if isinstance(span.label, str) else span.label())
            hidden = span.omitted + sum(part not in shown for part in span.parts)
            more = f" (+{hidden} not shown)" if hidden else ""
            yield f"{span.work:>11,}  {'  ' * outer.depth}{label}: {span.outcome}{more}"
            yield from lines(span)

    return list(lines(root))


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _WIDEST_LABEL else f"{text[: _WIDEST_LABEL - 4]} ..."
