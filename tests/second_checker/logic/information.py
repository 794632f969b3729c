"""What is known at a time, and what is independent, by form."""

from ..language.binding import opened, replaced
from ..language.negation import negation
from ..language.shapes import COMPARISONS, INTEGER, RANGES, Sort
from ..language.terms import (
    INFINITY,
    compare,
    fresh,
    is_function,
    is_polynomial,
    members,
)
from .normal_forms import normal


def _same(left, right):
    if left is right:
        return True
    if left.op != "at" or right.op != "at" or left.loose or left.args[0] is not right.args[0]:
        return False
    return normal(left.args[1]).key == normal(right.args[1]).key


class Clock:
    """The time `now` in a sure scope. `tops` has the largest value of each index that is open."""

    def __init__(self, scope, now, tops=()):
        self.scope, self.now, self.tops = scope, now, tops

    def is_past(self, index):
        if self.scope.is_plain(compare(index, "<=", self.now)):
            return True
        if index.op == "first":
            return self.is_past(index.args[2])
        for var, top in reversed(self.tops):
            if var.data in index.free and is_polynomial(index):
                shift = replaced(index, var, var + 1) - index
                if normal(shift).value == 1:
                    return self.is_past(replaced(index, var, top))
        return False

    def knows(self, term):
        if not term.random:
            return True
        for fact in self.scope.facts_of("known"):
            if _same(term, fact.args[0]) and self.is_past(fact.args[1]):
                return True
        return self.scope.remembered((term, self.now, self.tops), lambda: self._by_form(term))

    def _by_form(self, term):
        op, args = term.op, term.args
        if op in ("var", "limit", "all", "some", "large", "O", "o") or INFINITY in args:
            return False
        if op == "at" and args[0].random:
            return self.knows(args[1]) and self.is_past(args[1])
        if op == "E":
            return self.is_past(args[1])
        if op == "lam":
            return self.knows(opened(term, fresh(term.data)))
        if op == "if":
            branches = ((args[0], args[1]), (negation(args[0]), args[2]))
            return self.knows(args[0]) and all(self._under([c]).knows(b) for c, b in branches)
        if op in RANGES:
            return all(map(self.knows, args[1:])) and self._knows_between(*args)
        if op == "recurrence":
            return self._knows_recurrence(term)
        if all(map(self.knows, args)):
            return True
        return (op in COMPARISONS or op == "min") and any(
            self._stops(term, side) for side in (0, 1)
        )

    def _under(self, formulas, tops=()):
        sure = [formula for formula in formulas if formula and not formula.random]
        return Clock(self.scope.assuming(*sure), self.now, (*self.tops, *tops))

    def _ranging(self, low, high, shift=0):
        """An index from `low` to `high + shift`, and the clock that has its range."""
        index = fresh(INTEGER)
        if high.random and not self.is_past(high):
            return index, self._under([])
        top = self.now if high.random else high
        top = top + shift if shift else top
        limits = [compare(low, "<=", index), compare(index, "<=", top)]
        return index, self._under(limits, [(index, top)])

    def _knows_between(self, binder, low, high):
        index, clock = self._ranging(low, high)
        return clock.knows(opened(binder, index))

    def _knows_recurrence(self, term):
        firsts, steps = members(term)
        if not all(map(self.knows, (*term.args[:2], *firsts))):
            return False
        index, clock = self._ranging(*term.args[:2], shift=-1)
        previous = [fresh(Sort("real", first.shape)) for first in firsts]
        return all(clock.knows(opened(step, index, *previous)) for step in steps)

    def _stops(self, term, side):
        """A `first` against a known level, which needs the body only up to now."""
        first, level = term.args[side], term.args[1 - side]
        if first.op != "first" or not all(map(self.knows, (level, *first.args[1:]))):
            return False
        may_be_next = term.op in ("min", *(("<", ">="), (">", "<="))[side])
        if not (self.is_past(level) or (may_be_next and self.is_past(level - 1))):
            return False
        return self._knows_between(*first.args[:2], self.now)


def _is_function_of(term, source):
    if not term.random or _same(term, source):
        return True
    if source.op == "blocks" and any(_same(term, block) for block in source.args):
        return True
    if term.op in ("var", "E") or any(
        is_function(a) and a.op == "var" and a.random for a in term.args
    ):
        return False
    return all(_is_function_of(arg, source) for arg in term.args)


def holds_by_form(scope, relation):
    """For a defined `known`, `independent` or `independent_of`, in a sure scope."""
    left, right = relation.args
    if relation.op == "known":
        return Clock(scope, right).knows(left)
    if not left.random or (relation.op == "independent" and not right.random):
        return True
    unseen = [fact.args for fact in scope.facts_of("independent_of")]
    if relation.op == "independent_of":
        return any(
            _is_function_of(left, x) and scope.is_plain(compare(right, "<=", j)) for x, j in unseen
        )
    pairs = [fact.args for fact in scope.facts_of("independent")]
    for a, b in ((left, right), (right, left)):
        if any(_is_function_of(a, x) and _is_function_of(b, y) for x, y in pairs):
            return True
        if any(_is_function_of(a, x) and Clock(scope, j).knows(b) for x, j in unseen):
            return True
    return False
