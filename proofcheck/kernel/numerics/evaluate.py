"""The value of a term and the truth of a formula, in exact or interval arithmetic."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction

from .. import limits
from ..errors import KernelError, Rejected, TooLarge, Undecided
from ..language.binding import integer_range
from ..language.terms import COMPARISONS, INFINITY, OPERATORS, RANDOM_RELATIONS, Term, conjuncts
from .intervals import Number, bounds, sign
from .laws import Law
from .matrices import LinearAlgebra, Matrix
from .outcomes import Tree, relation_holds

DEFAULT_DIGITS = 50


class Undefined(KernelError):
    """`term` is certainly undefined, although its arguments are defined."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"a use of `{term.op}` is undefined")
        self.term = term


class Evaluator:
    """Every value is a matrix; a scalar is 1 x 1. What cannot be told raises `Undecided`.

    `known` gives the values of variables and of any other terms. `roots` holds guesses at the
    square roots of matrices, and `laws` what is known of functions. On a `tree`, a formula holds
    if it does in every outcome.
    """

    def __init__(
        self,
        digits: int = DEFAULT_DIGITS,
        known: Mapping[Term, Matrix] | None = None,
        roots: Sequence[Matrix] = (),
        laws: Sequence[Law] = (),
        tree: Tree | None = None,
    ) -> None:
        if not 1 <= digits <= limits.DIGITS:
            raise TooLarge(f"the precision must be from 1 to {limits.DIGITS} digits")
        self.numbers = LinearAlgebra(digits)
        self.roots, self.laws = roots, laws
        self.tree = tree
        self.outcome: int | None = None
        self._values = dict(known or {})
        self._bound: frozenset[Term] = frozenset()
        self._outer: Evaluator | None = None
        self._steps = [0]  # shared with inner evaluators, as is the next
        self.laws_in_use: set[Law] = set()
        self._bindings: dict[Term, Matrix] = {}  # of all the binders that are open
        self._spread: dict[Hashable, list[Matrix]] = {}
        self._outcomes: list[Evaluator] = []
        for outcome in range(len(tree.probabilities) if tree else 0):
            self._outcomes.append(there := copy(self))
            there.outcome, there._values = outcome, dict(self._values)
        self.spend(len(self._outcomes))

    def at(self, values: Mapping[Term, Matrix]) -> Evaluator:
        """An evaluator with these variables set, which leaves all other terms to this one."""
        inner = Evaluator.__new__(Evaluator)
        inner.__dict__.update(self.__dict__)
        inner._values, inner._bound, inner._outer = dict(values), frozenset(values), self
        inner._bindings = {**self._bindings, **values}
        return inner

    def in_each_outcome(self, term: Term) -> list[Matrix]:
        bindings = {x: value for x, value in self._bindings.items() if x in term.free}
        key = term, *((x, *map(tuple, value)) for x, value in bindings.items())
        if key not in self._spread:
            self._spread[key] = [there.at(bindings).matrix(term) for there in self._outcomes]
        return self._spread[key]

    def call(self, function: Term, *values: Matrix) -> Matrix:
        return self.at(dict(zip(function.args[:-1], values, strict=True))).matrix(function.args[-1])

    def number(self, term: Term) -> Number:
        return self.matrix(term)[0][0]

    def matrix(self, term: Term) -> Matrix:
        if self._outer is not None and self._bound.isdisjoint(term.free):
            return self._outer.matrix(term)
        if term not in self._values:
            self.spend(1)
            value = OPERATORS[term.op].value
            if value is None:
                raise Undecided(f"`{term.op}` cannot be evaluated")
            try:
                self._values[term] = value(self, term)
            except ArithmeticError:
                raise TooLarge("a number is too large to represent") from None
        return self._values[term]

    def fails(self, formula: Term) -> bool:
        """Whether some part of the formula is certainly false or undefined."""
        for part in conjuncts(formula):
            try:
                if not self.holds(part):
                    return True
            except Undefined:
                return True
            except Undecided:
                continue
        return False

    def holds(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        self.spend(1)
        if formula.is_random and self.outcome is None and self._outcomes:
            return all([there.at(self._bindings).holds(formula) for there in self._outcomes])  # noqa: C419
        if op in RANDOM_RELATIONS:
            return relation_holds(self, formula)
        if op == "and":
            # Every part is evaluated, since one that is undefined makes the whole undefined.
            return all([self.holds(arg) for arg in args])  # noqa: C419
        if op == "or":
            return any([self.holds(arg) for arg in args])  # noqa: C419
        if op == "defined":
            return bool(self.matrix(args[0]))
        if op == "invertible":
            return self.numbers.determinant_and_inverse(self.matrix(args[0]))[1] is not None
        if op in ("forall", "eigall"):
            return self._holds_on_range(formula)
        if op not in COMPARISONS:
            raise Undecided(f"`{op}` cannot be evaluated")
        left, right = map(self.matrix, args[::-1] if op in ("<", "<=") else args)
        difference = self.numbers.minus(left, right)
        if op in ("=", "!="):
            entries = [entry for row in difference for entry in row]
            differs = any(bounds(x)[0] > 0 or bounds(x)[1] < 0 for x in entries)
            return (differs or any(map(sign, entries))) == (op == "!=")
        if not args[0].is_scalar:
            return self.numbers.is_positive(difference, strict=op in ("<", ">"))
        low, high = bounds(difference[0][0])
        if op in ("<", ">"):
            return high > 0 and sign(difference[0][0]) > 0
        return low >= 0 or sign(difference[0][0]) >= 0

    def _holds_on_range(self, formula: Term) -> bool:
        try:
            low, high = integer_range(formula)
            indices = self.indices(formula, low, high or INFINITY)
        except (Rejected, Undefined):
            raise Undecided("only a finite range of integers can be evaluated") from None
        bound, implication = formula.args[0].args
        return all([self.at({bound: k}).holds(implication.args[1]) for k in indices])  # noqa: C419

    def spend(self, steps: int) -> None:
        limits.spend(3 * steps)
        self._steps[0] += steps
        if self._steps[0] > limits.EVALUATION_STEPS:
            raise TooLarge(f"evaluation takes more than {limits.EVALUATION_STEPS} steps")

    def integer(self, user: Term, term: Term) -> int:
        value = self.number(term)
        if isinstance(value, Fraction) and value.denominator == 1:
            return int(value)
        if sign(self.numbers.subtract(value, self.numbers.floor(value))) > 0:
            raise Undefined(user)
        raise Undecided("an integer is not known exactly")

    def ends(self, user: Term, low: Term, high: Term) -> tuple[int, int]:
        try:
            return self.integer(user, low), self.integer(user, high)
        except Undefined:
            # Some read such a range as empty and some as undefined, so it refutes nothing.
            if bounds(self.number(high - low))[0] < 0:
                raise Undecided("a range that may be empty has a fractional limit") from None
            raise

    def indices(self, user: Term, low: Term, high: Term) -> Iterator[Matrix]:
        if high is INFINITY:
            raise Undecided("an infinite range cannot be evaluated term by term")
        first, last = self.ends(user, low, high)
        self.spend(max(0, last - first))
        return ([[Fraction(k)]] for k in range(first, last + 1))


def geometric_ratio(total: Term) -> Term | None:
    """The scalar q of `sum(q^k, k, low, high)`."""
    k, body = total.args[0].args
    is_geometric = body.op == "pow" and body.is_scalar and body.args[1] is k
    return body.args[0] if is_geometric and k not in body.args[0].free else None
