"""A truncated non-commutative Gröbner basis that remembers where each rule came from."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from copy import copy
from itertools import count
from typing import TypeAlias

from ...kernel.language.shapes import SCALAR, Shape
from ...kernel.polynomials import Word
from ..proof import Proof
from ..work import spend
from .commutative_groebner import ScalarBasis
from .free_algebra import Element, Ring, plus
from .rational_functions import UNIT, Ratio
from .zeros import Multiple, Zero, derived, rescaled, solved_for

# An overlap of two leading words, or an equation that waits to be reduced.
_Task: TypeAlias = "tuple[int, int, list[Multiple], Shape, tuple[Word, ...]]"


class WordBasis:
    """Words are ordered by weight, then by their letters. Each rule's leading coefficient is 1."""

    def __init__(
        self, proof: Proof, ring: Ring, scalars: ScalarBasis, is_unit: Callable[[Ratio], bool]
    ) -> None:
        self.rules: dict[Word, Zero] = {}
        self.weights: dict[int, int] = {}  # 1 where not given; a heavy letter is eliminated
        self.doubtful: list[tuple[Word, Zero]] = []  # its leading coefficient may be zero
        self._proof, self._ring, self._scalars, self._is_unit = proof, ring, scalars, is_unit
        self._lengths: list[int] = []
        self._tasks: list[_Task] = []
        self._serial = count()

    def scratch_copy(self) -> WordBasis:
        """A copy for guessing: it takes every coefficient to be non-zero, and proves nothing."""
        other = copy(self)
        other.rules, other.weights = dict(self.rules), dict(self.weights)
        other.doubtful = []
        other._tasks, other._is_unit = list(self._tasks), lambda _: True
        other._scalars = self._scalars.scratch_copy()
        return other

    def weight(self, word: Word) -> int:
        weights = self.weights
        return sum([weights.get(letter, 1) for letter in word])

    def _descending(self, word: Word) -> tuple[int, Word, Word]:
        return -self.weight(word), tuple([-letter for letter in word]), word

    def matches(self, word: Word) -> Iterator[tuple[Word, Zero, Word]]:
        """Each way to write the word as left * (a rule's leading word) * right."""
        for length in self._lengths:
            for start in range(len(word) - length + 1):
                if rule := self.rules.get(word[start : start + length]):
                    yield word[:start], rule, word[start + length :]

    def expanded(self, multiple: Multiple) -> Element:
        coefficient, left, zero, right = multiple
        return self._ring.times({left: coefficient}, zero.element, {right: UNIT})

    def reduced(self, element: Element, used: list[Multiple]) -> Element:
        """The remainder. What was taken off is appended to `used`."""
        rest = dict(element)
        waiting = [self._descending(word) for word in rest]
        heapq.heapify(waiting)
        while waiting:
            word = heapq.heappop(waiting)[2]
            if word not in rest:
                continue
            spend(8 + len(word) * len(self._lengths) // 4)
            match = next(self.matches(word), None)
            multiple = Multiple(rest[word], *match) if match else self._exact(word, rest[word])
            if multiple:
                used.append(multiple)
                for other, coefficient in self.expanded(multiple).items():
                    if other not in rest:
                        rest[other] = -coefficient
                        heapq.heappush(waiting, self._descending(other))
                    elif difference := rest[other] - coefficient:
                        rest[other] = difference
                    else:
                        del rest[other]
            elif self._scalars.rules:
                rest[word] = self._scalars.reduced(rest[word], word, used)
                if not rest[word]:
                    del rest[word]
        return rest

    def _exact(self, word: Word, coefficient: Ratio) -> Multiple | None:
        """A doubtful equation still serves where its leading coefficient divides evenly."""
        for lead, zero in self.doubtful:
            for start in range(len(word) - len(lead) + 1):
                if word[start : start + len(lead)] == lead:
                    quotient = coefficient / zero.element[lead]
                    if _denominators(quotient) <= _denominators(coefficient):
                        return Multiple(quotient, word[:start], zero, word[start + len(lead) :])
        return None

    def add(self, zero: Zero) -> None:
        self._schedule(0, [Multiple(UNIT, (), zero)], zero.shape, ())

    def _schedule(self, size: int, why: list[Multiple], shape: Shape, of: tuple[Word, ...]) -> None:
        heapq.heappush(self._tasks, (size, next(self._serial), why, shape, of))

    def advance(self, longest: int, overlaps: int) -> bool:
        """Take in the waiting equations, and some of the overlaps up to the given length.
        Returns whether there was anything to do."""
        has_worked = False
        while self._tasks and self._tasks[0][0] <= (longest if overlaps > 0 else 0):
            size, _, why, shape, parents = heapq.heappop(self._tasks)
            if all(parent in self.rules for parent in parents):
                self._insert(why, shape)
                has_worked, overlaps = True, overlaps - bool(size)
        return has_worked

    def _insert(self, why: list[Multiple], shape: Shape) -> None:
        used: list[Multiple] = []
        element = self.reduced(plus(*map(self.expanded, why)), used)
        if not element:
            return
        why = [*why, *rescaled(used, -UNIT)]
        lead = min(element, key=self._descending)
        if not lead:
            self._add_scalar(derived(self._proof, self._ring, (element, {}), shape, why))
        elif not self._is_unit(element[lead]):
            zero = derived(self._proof, self._ring, (element, {}), shape, why)
            self.doubtful.append((lead, zero))
        else:
            scale = element[lead] ** -1
            monic = {word: coefficient * scale for word, coefficient in element.items()}
            sides = solved_for({lead: UNIT}, monic)
            self._install(
                lead, derived(self._proof, self._ring, sides, shape, rescaled(why, scale))
            )

    def _add_scalar(self, zero: Zero) -> None:
        self._scalars.add(zero if zero.shape == SCALAR else self._scalars.trace_of(zero))

    def _install(self, lead: Word, rule: Zero) -> None:
        spend(len(self.rules) * (4 + len(lead)))
        for other in [word for word in self.rules if _contains(word, lead)]:
            self.add(self.rules.pop(other))
        self.rules[lead] = rule
        self._lengths = sorted({len(word) for word in self.rules})
        for other in self.rules:
            self._schedule_overlaps(lead, other)
            if other != lead:
                self._schedule_overlaps(other, lead)

    def _schedule_overlaps(self, first: Word, second: Word) -> None:
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared]:
                left, right = self.rules[first], self.rules[second]
                why = [
                    Multiple(UNIT, (), left, second[shared:]),
                    Multiple(-UNIT, first[:-shared], right),
                ]
                shape = (left.shape[0], right.shape[1])
                self._schedule(len(first) + len(second) - shared, why, shape, (first, second))


def _contains(word: Word, part: Word) -> bool:
    return any(word[i : i + len(part)] == part for i in range(len(word) - len(part) + 1))


def _denominators(value: Ratio) -> set[object]:
    return {*value.bottom, *(atom for powers in value.top for atom, power in powers if power < 0)}
