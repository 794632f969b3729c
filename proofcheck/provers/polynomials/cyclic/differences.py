"""Successive difference substitution: a form is not negative where no variable is.

Where x1 <= x2 <= x3, it is a form in x1, x2 - x1 and x3 - x2. If that still has a negative
coefficient, its variables are ordered in turn. Each form is one lemma, so orders that a symmetry
maps to each other share their proof.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise, permutations
from math import comb, lcm
from typing import Any, NamedTuple, TypeAlias

from ...identities.laurent import Laurent, divided, factored, multiplied
from ...proof import Search
from ...work import spend
from .lemmas import Steps, recorded

Form: TypeAlias = "tuple[tuple[tuple[int, ...], int], ...]"  # sorted exponents with coefficients
_Order: TypeAlias = "tuple[int, ...]"
_DEPTH = 12
_MOST_TERMS = 11_500  # over all the forms that the kernel expands, which keeps it within its limit
_TERMS_PER_RENAMING = 0.2  # what a term costs if only its variables change places
_MOST_ORDERED = 5


def nonnegative_form(search: Search, form: Form) -> str | None:
    """The name of the lemma that shows it, for the variables x1, x2 ..."""
    splits = _Splits()
    return _Writer(search, splits.chosen).orthant(form) if splits.settle(form, _DEPTH) else None


def _negatives(form: Form) -> int:
    return sum(c < 0 for _, c in form)


def _renamed(form: Form, order: _Order) -> Form:
    """The variables of `order` come first."""
    spend(2 * len(form))
    places = _completed(order, len(form[0][0]))
    return tuple(sorted((tuple([powers[i] for i in places]), c) for powers, c in form))


def _completed(order: _Order, size: int) -> _Order:
    return (*order, *(i for i in range(size) if i not in order))


def _in_differences(form: Form, ordered: int) -> Form:
    terms = dict(form)
    for i in range(ordered - 1, 0, -1):
        spend(sum(powers[i] + 1 for powers in terms))
        result: dict[tuple[int, ...], int] = {}
        for powers, c in terms.items():
            head, (low, high), tail = powers[: i - 1], powers[i - 1 : i + 1], powers[i + 1 :]
            for moved in range(high + 1):
                key = (*head, low + moved, high - moved, *tail)
                result[key] = result.get(key, 0) + c * comb(high, moved)
        terms = {powers: c for powers, c in result.items() if c}
    return tuple(sorted(terms.items()))


def _parts(form: Form, chosen: _Order) -> list[Form]:
    chambers = dict.fromkeys(_renamed(form, order) for order in permutations(chosen))
    return [_in_differences(chamber, len(chosen)) for chamber in chambers]


def _fails_at_a_vertex(form: Form) -> bool:
    """The lexicographically extreme terms prevail somewhere near the boundary."""
    size = len(form[0][0])
    spend(size * len(form))
    turns = (max(form, key=lambda term: term[0][i:] + term[0][:i]) for i in range(size))
    return any(c < 0 for _, c in (form[0], *turns))


class _Peeled(NamedTuple):
    """The form is (root^2*cofactor)/scale + rest."""

    root: Form
    cofactor: Form
    scale: int
    rest: Form


def whole_form(polynomial: Laurent, size: int) -> tuple[Form, int]:
    """Its least multiple with whole coefficients, and the factor that gives that."""
    scale = lcm(*(c.denominator for c in polynomial.values()))
    dense = (
        (tuple(dict(powers).get(i, 0) for i in range(size)), int(c * scale))
        for powers, c in polynomial.items()
    )
    return tuple(sorted(dense)), scale


def _peelings(form: Form) -> Iterator[_Peeled]:
    """No order isolates a zero with irrational coordinates. On a face, it shows as a square."""
    size = len(form[0][0])
    for absent in (None, *range(size)):
        rest = () if absent is None else tuple(term for term in form if term[0][absent])
        face = {
            tuple((i, e) for i, e in enumerate(powers) if e): Fraction(c)
            for powers, c in form
            if absent is None or not powers[absent]
        }
        if any(c < 0 for c in face.values()):
            halves = [f for f, e in factored(face).factors for _ in range(e // 2)]
            for half in halves * 2:
                face = divided(face, half) or {}
            if halves:
                root, above = whole_form(reduce(multiplied, map(dict, halves)), size)
                cofactor, below = whole_form(face, size)
                yield _Peeled(root, cofactor, above**2 * below, rest)


class _Splits:
    """Chooses which variables of each form to put in order."""

    def __init__(self) -> None:
        self._is_false = False
        self.chosen: dict[Form, _Order | _Peeled] = {}
        self._terms = 0.0

    def settle(self, form: Form, depth: int) -> bool:
        if form in self.chosen or not _negatives(form):
            return True
        self._is_false = self._is_false or _fails_at_a_vertex(form)
        if not depth or self._is_false:
            return False
        before = self._terms
        if self._by_splitting(form, depth):
            return True
        if depth < _DEPTH - 1 or self._is_false:
            return False
        for peeled in _peelings(form):
            self._terms, self._is_false = before + 2 * len(form), False
            if self.settle(peeled.cofactor, depth - 1) and self.settle(peeled.rest, depth - 1):
                self.chosen[form] = peeled
                return True
        return False

    def _by_splitting(self, form: Form, depth: int) -> bool:
        chosen, parts = self._best(form, is_first=depth == _DEPTH)
        renamings = len(list(permutations(chosen)))
        self._terms += sum(map(len, parts)) + _TERMS_PER_RENAMING * renamings * len(form)
        parts.sort(key=_negatives, reverse=True)
        if self._terms > _MOST_TERMS or not all(self.settle(part, depth - 1) for part in parts):
            return False
        self.chosen[form] = chosen
        return True

    def _best(self, form: Form, is_first: bool) -> tuple[_Order, list[Form]]:
        """Ordering all the variables always makes progress, but a pair gives fewer cases."""
        present = tuple(i for i in range(len(form[0][0])) if any(p[i] for p, _ in form))
        if is_first and len(present) <= _MOST_ORDERED:
            return present, _parts(form, present)
        best: tuple[int, _Order, list[Form]] | None = None
        for pair in combinations(present, 2):
            parts = _parts(form, pair)
            left = sum(map(_negatives, parts))
            if best is None or left < best[0]:
                best = left, pair, parts
            if not left:
                break
        assert best  # a form in one variable fails at its vertex
        if best[0] < _negatives(form) or len(present) > _MOST_ORDERED:
            return best[1:]
        return present, _parts(form, present)


def _text(form: Form, values: Sequence[str]) -> str:
    """Grouped by the powers of each variable in turn, so that few products are multiplied out."""
    if not values:
        return str(form[0][1])
    spend(3 * len(form))
    groups: dict[int, list[tuple[tuple[int, ...], int]]] = {}
    for powers, c in form:
        groups.setdefault(powers[-1], []).append((powers[:-1], c))
    summands = []
    for e, group in sorted(groups.items()):
        inner, power = _text(tuple(group), values[:-1]), values[-1] + f"^{e}" * (e > 1)
        factor = f"({inner})*" if len(group) > 1 else {"1": "", "-1": "-"}.get(inner, f"{inner}*")
        summands.append(factor + power if e else inner)
    return " + ".join(summands).replace("+ -", "- ")


def _lines(form: Form, ordered: int = 0) -> tuple[list[str], list[str]]:
    names = [f"x{i + 1}" for i in range(len(form[0][0]))]
    orders = [f"{x} <= {y}" for x, y in pairwise(names[:ordered])]
    return names, [
        f"real {', '.join(names)}",
        f"assume {' and '.join([*(f'{x} >= 0' for x in names), *orders])}",
        f"let F = {_text(form, names)}",
        "show F >= 0",
    ]


class _Writer:
    def __init__(self, search: Search, chosen: dict[Form, _Order | _Peeled]) -> None:
        self._search, self._chosen = search, chosen
        self._chambers: dict[tuple[Form, int], str] = {}

    def orthant(self, form: Form) -> str:
        (names, lines), step = _lines(form), Steps()

        def sorting(order: _Order, waiting: _Order, place: int) -> dict[str, Any]:
            """Insertion sort. The next variable is above those of `order` before `place`."""
            if not waiting:
                at = [names[i] for i in _completed(order, len(names))]
                chamber = self._chamber(_renamed(form, order), len(order))
                return step(
                    "lemma", "F >= 0", name=chamber, with_=dict(zip(names, at, strict=True))
                )
            inserted = sorting((*order[:place], waiting[0], *order[place:]), waiting[1:], 0)
            if place == len(order):
                return inserted
            on, later = (
                f"{names[waiting[0]]} <= {names[order[place]]}",
                sorting(order, waiting, place + 1),
            )
            return step("cases", "F >= 0", on=on, then=[inserted], otherwise=[later])

        def same(part: Form) -> dict[str, Any]:
            shows = f"{_text(part, names)} >= 0"
            return step("lemma", shows, name=self.orthant(part), with_={x: x for x in names})

        chosen = self._chosen.get(form)
        if isinstance(chosen, _Peeled):
            steps = [same(part) for part in (chosen.cofactor, chosen.rest) if part]
            parts = (
                f"({_text(chosen.root, names)})^2*@1/{chosen.scale}{' + @2' * bool(chosen.rest)}"
            )
            steps.append(step("algebra", "F >= 0", as_=parts, from_=[s["id"] for s in steps]))
        else:
            steps = [sorting((), chosen, 0)] if chosen else []
        return recorded(self._search, "in every order", lines, steps)

    def _chamber(self, form: Form, ordered: int) -> str:
        if (form, ordered) not in self._chambers:
            (names, lines), part = _lines(form, ordered), _in_differences(form, ordered)
            gaps = [f"({y} - {x})" for x, y in pairwise(names[:ordered])]
            values = [names[0], *gaps, *names[ordered:]]
            if _negatives(part):
                at = dict(zip(names, values, strict=True))
                step = Steps()("lemma", "F >= 0", name=self.orthant(part), with_=at)
            else:
                step = Steps()("algebra", "F >= 0", as_=_text(part, values))
            self._chambers[form, ordered] = recorded(self._search, "in one order", lines, [step])
        return self._chambers[form, ordered]
