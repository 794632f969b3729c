"""What the form of a term and the known facts say of it, wherever it is defined.

There are three properties: zero, nonnegative (symmetric and positive semidefinite) and invertible.
"Positive" is the last two together. An answer of False only means that nothing shows it.
"""

from __future__ import annotations

from collections.abc import Callable

from . import limits
from .errors import Undecided
from .language.binding import apply, fresh
from .language.shapes import is_square
from .language.terms import INFINITY, Term, make, rows_of
from .normal import Normaliser

_NONNEGATIVE = ("I", "pi", "sqrt", "exp", "abs", "norm", "fro", "factorial")


class Signs:
    def __init__(self, normal: Normaliser, is_recorded: Callable[[str, int], bool]) -> None:
        self._normal = normal
        self._is_recorded = is_recorded
        self._answers: dict[tuple[str, Term], bool] = {}

    def zero(self, term: Term) -> bool:
        return self._has("zero", term, self._zero_by_form)

    def nonnegative(self, term: Term) -> bool:
        return is_square(term.shape) and self._has("nonnegative", term, self._nonnegative_by_form)

    def invertible(self, term: Term) -> bool:
        return is_square(term.shape) and self._has("invertible", term, self._invertible_by_form)

    def positive(self, term: Term) -> bool:
        return self.nonnegative(term) and self.invertible(term)

    def compares(self, comparison: str, gap: Term) -> bool:
        """Whether a comparison holds whose sides differ by `gap`."""
        if comparison == "=":
            return self.zero(gap)
        if comparison == "!=":
            return self.invertible(gap) or self._has("nonzero", gap, lambda _: False)
        return self.positive(gap) if comparison in ("<", ">") else self.nonnegative(gap)

    def _has(self, quality: str, term: Term, by_form: Callable[[Term], bool]) -> bool:
        limits.spend(3)
        if (quality, term) not in self._answers:
            try:
                answer = self._by_normal_form(quality, term) or by_form(term)
            except Undecided:
                answer = False
            self._answers[quality, term] = answer
        return self._answers[quality, term]

    def _by_normal_form(self, quality: str, term: Term) -> bool:
        if not any(cell for row in self._normal.grid(term) for cell in row):
            is_plain = quality in ("zero", "nonnegative")
        elif (value := self._normal.value(term)) is not None:
            is_plain = quality == "invertible" or (quality == "nonnegative" and value > 0)
        else:
            is_plain = False
        return is_plain or self._is_recorded(quality, self._normal.key(term))

    def _zero_by_form(self, term: Term) -> bool:
        if term.op in ("add", "blocks", "neg", "transpose", "trace"):
            return all(map(self.zero, term.args))
        if term.op == "mul":
            return any(map(self.zero, term.args))
        return term.op == "div" and self.zero(term.args[0])

    def _are_transposes(self, left: Term, right: Term) -> bool:
        return self._normal.key(left) == self._normal.key(make("transpose", right))

    def _is_diagonal_of(self, term: Term, quality: Callable[[Term], bool]) -> bool:
        grid = rows_of(term.args, term.data)
        return len(grid) == term.data and all(
            quality(cell) if i == j else self.zero(cell)
            for i, row in enumerate(grid)
            for j, cell in enumerate(row)
        )

    def _nonnegative_by_form(self, term: Term) -> bool:
        op, args = term.op, term.args
        if op in _NONNEGATIVE or _is_dim(term):
            return True
        if self.zero(term):
            return True
        if op in ("add", "div", "min", "transpose", "inv", "trace", "det"):
            return all(map(self.nonnegative, args))
        if op == "max":
            return any(map(self.nonnegative, args))
        if op == "if":
            return all(map(self.nonnegative, args[1:]))
        if op == "mul":
            left, right = args
            if self._are_transposes(left, right):
                return True
            if left.op == "mul" and self._are_transposes(left.args[0], right):
                if self.nonnegative(left.args[1]):
                    return True
            return (left.is_scalar or right.is_scalar) and all(map(self.nonnegative, args))
        if op == "pow":
            exponent = self._normal.value(args[1])
            is_even = exponent is not None and exponent % 2 == 0
            return (is_even and self._are_transposes(args[0], args[0])) or self.nonnegative(args[0])
        if op in ("sum", "prod"):
            return self.nonnegative(apply(args[0], fresh("integer")))
        return op == "blocks" and self._is_diagonal_of(term, self.nonnegative)

    def _invertible_by_form(self, term: Term) -> bool:
        op, args = term.op, term.args
        if op in ("I", "pi", "exp", "factorial", "inv") or _is_dim(term):
            return True
        if op in ("mul", "neg", "transpose", "det", "sqrt", "abs", "norm"):
            return all(map(self.invertible, args))
        if op in ("div", "pow"):
            return self.invertible(args[0])
        if op == "add":
            rest = [arg for arg in args if not self.zero(arg)]
            alike = len(rest) == 1 or all(map(self.nonnegative, rest))
            return alike and any(map(self.invertible, rest))
        if op in ("trace", "min"):
            return all(map(self.positive, args))
        if op == "max":
            return any(map(self.positive, args))
        if op == "if":
            return all(map(self.invertible, args[1:]))
        if op == "prod" and args[2] is not INFINITY:
            return self.invertible(apply(args[0], fresh("integer")))
        return op == "blocks" and self._is_diagonal_of(term, self.invertible)


def _is_dim(term: Term) -> bool:
    return term.op == "var" and term.data[1] == "dim"
