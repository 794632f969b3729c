"""What the form of a random term says of when it is known, and of what it is independent.

Every scope here is one whose facts hold with probability 1. An answer of False only means that
nothing shows it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from . import limits
from .language.binding import apply, fresh, shifted, substitute
from .language.terms import COMPARISONS, INFINITY, ZERO, Term, is_polynomial, make, negation

if TYPE_CHECKING:
    from .scope import Scope

_Tops: TypeAlias = (
    "tuple[tuple[Term, Term], ...]"  # indices of open binders, and their largest values
)


def is_shown(scope: Scope, relation: Term) -> bool:
    """For `known`, `independent` or `independent_of`, between defined terms."""
    first, second = relation.args
    if relation.op == "known":
        return is_known(scope, first, second)
    if relation.op == "independent_of":
        return not first.is_random or any(
            scope.holds(make("<=", second, fact.args[1]))
            and _is_function_of(scope, first, fact.args[0])
            and scope.holds(fact)
            for fact in _facts(scope, relation.op)
        )
    return not (first.is_random and second.is_random) or any(
        _is_function_of(scope, x, fact.args[0])
        and is_part(scope, y, fact.args[1])
        and scope.holds(fact)
        for op, is_part in (("independent", _is_function_of), ("independent_of", is_known))
        for fact in _facts(scope, op)
        for x, y in ((first, second), (second, first))
    )


def _facts(scope: Scope, op: str) -> list[Term]:
    limits.spend(len(scope.facts))
    return [fact for fact in scope.facts if fact.op == op]


def _is_same(scope: Scope, first: Term, second: Term) -> bool:
    if first.op == second.op == "apply":
        return scope.normal.call_key(first) == scope.normal.call_key(second)
    return first is second


def _is_function_of(scope: Scope, term: Term, source: Term) -> bool:
    sources = [source, *source.args] if source.op == "blocks" else [source]
    seen, waiting = {term}, [term]
    while waiting:
        part = waiting.pop()
        limits.spend(2 + len(part.args) + len(sources))
        if part.is_random and not any(_is_same(scope, part, known) for known in sources):
            if part.op in ("var", "given"):
                return False
            waiting += [arg for arg in part.args if arg not in seen]
            seen.update(part.args)
    return True


def is_known(scope: Scope, term: Term, time: Term) -> bool:
    return _Knowledge(scope, time, (), _facts(scope, "known")).has(term)


class _Knowledge:
    """What is known at one time, under the binders and conditions that are open."""

    def __init__(self, scope: Scope, time: Term, tops: _Tops, facts: list[Term]) -> None:
        self._scope, self._time, self._tops, self._facts = scope, time, tops, facts
        self._answers: dict[Term, bool] = {}

    def has(self, term: Term) -> bool:
        if not term.is_random:
            return True
        if term not in self._answers:
            limits.spend(5 + len(self._facts))
            self._answers[term] = self._by_form(term) or any(
                _is_same(self._scope, term, fact.args[0])
                and self._is_past(fact.args[1])
                and self._scope.holds(fact)
                for fact in self._facts
            )
        return self._answers[term]

    def _under(self, conditions: list[Term | None], tops: _Tops = ()) -> _Knowledge:
        sure = [c for c in conditions if c and not c.is_random]
        return _Knowledge(self._scope.assuming(sure), self._time, self._tops + tops, self._facts)

    def _is_past(self, index: Term) -> bool:
        """Whether the index is at most the time, whatever values the open binders give it."""
        if index.op == "first":
            index = index.args[2]
        for bound, top in reversed(self._tops):
            if self._scope.holds(make("<=", index, self._time)):
                return True
            if bound in index.free and is_polynomial(index):
                if self._scope.normal.vanishes(index - substitute(index, {bound: ZERO}) - bound):
                    index = substitute(index, {bound: top})
        return self._scope.holds(make("<=", index, self._time))

    def _by_form(self, term: Term) -> bool:
        op, args = term.op, term.args
        if op == "var":
            return False
        if op == "given":
            return self._is_past(args[1])
        if op == "apply" and args[0].is_random:
            return self.has(args[1]) and self._is_past(args[1])
        if op == "lambda":
            return self.has(_opened(term)[1])
        if op == "if":
            cases = zip((args[0], negation(args[0])), args[1:], strict=True)
            return self.has(args[0]) and all(self._under([c]).has(value) for c, value in cases)
        if op in ("sum", "prod", "sup", "inf", "first") and args[2] is not INFINITY:
            return self._over_range(args, args[1], args[2], 0)
        if op in ("recurrence", "coupled"):  # by induction, each previous value is known
            return self._over_range(args, args[-3], args[-1], -1)
        return all(map(self.has, args)) or self._asks_if_stopped(term)

    def _asks_if_stopped(self, term: Term) -> bool:
        """Whether it depends on a `first` only through its minimum with the next time."""
        if term.op not in (*COMPARISONS, "min"):
            return False
        for (stop, other), reaching in ((term.args, ("<", ">=")), (term.args[::-1], (">", "<="))):
            if stop.op == "first" and self.has(other):
                index = shifted(other, -1) if term.op in (*reaching, "min") else other
                if self._is_past(index) and self._over_range(
                    stop.args, stop.args[1], self._time, 0
                ):
                    return True
        return False

    def _over_range(self, args: tuple[Term, ...], low: Term, last: Term, offset: int) -> bool:
        """The binders among the arguments run from `low` to `last + offset`."""
        if not all(self.has(arg) for arg in args if arg.op != "lambda"):
            return False
        if last.is_random and not self._is_past(last):
            return all(map(self.has, args))
        top = shifted(self._time if last.is_random else last, offset)
        for index, body in (_opened(arg) for arg in args if arg.op == "lambda" and arg.is_random):
            inside = self._under([make("<=", low, index), make("<=", index, top)], ((index, top),))
            if not inside.has(body):
                return False
        return True


def _opened(function: Term) -> tuple[Term, Term]:
    variables = [fresh(x.data[1], x.shape) for x in function.args[:-1]]
    return variables[0], apply(function, *variables)
