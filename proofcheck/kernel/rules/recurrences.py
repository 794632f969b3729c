"""Linear recurrences over long ranges, by polynomials for their adjoints."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

from ..errors import Rejected
from ..language.binding import apply, forall, fresh
from ..language.shapes import fits, is_square
from ..language.terms import ONE, TRUE, Term, make, number, rows_of, zeros
from ..numerics.calculus import Calculus, dot, minus, mirrored, times
from ..numerics.evaluate import Evaluator
from ..numerics.intervals import Number
from ..numerics.matrices import Matrix, unit_matrix
from ..numerics.models import Model
from ..scope import Scope
from ..steps import Step, field, typed
from .enclosure import evaluator_for, order_of, require_given, whole_number

Models: TypeAlias = "list[list[Model]]"
_ZERO, _ONE = Fraction(0), Fraction(1)
_GROWTH_ORDER = 6
_POLYNOMIAL = re.compile(r"-?[0-9]{1,4}:( -?[0-9]{1,4000})*")


class Linear(NamedTuple):
    """X(t + 1) = F*X(t)*F' + G if it `is_congruence`, and otherwise F*X(t) + G."""

    t: Term
    factor: Term
    forcing: Term
    is_congruence: bool


def linear_form(scope: Scope, recurrence: Term, factor: Term, t: Term) -> Linear:
    """It holds wherever the step, G and `factor`, a lambda, are defined."""
    if recurrence.op != "recurrence" or any(arg.free for arg in (*recurrence.args[:3], factor)):
        raise Rejected("it must be a recurrence whose definition has no variables")
    state = fresh("real", recurrence.shape)
    matrix, step = apply(factor, t), apply(recurrence.args[0], t, state)
    if not fits(matrix.shape, (state.shape[0], state.shape[0])):
        raise Rejected("the factor F must be square, with as many rows as the recurrence")
    # The summands without the state are the cheaper G to enclose, if they are all of it.
    apart = [part for part in step.args if state not in part.free] if step.op == "add" else []
    at_zero = apply(recurrence.args[0], t, zeros(state.shape))
    for forcing in (make("add", *apart), at_zero) if apart else (at_zero,):
        if scope.normal.vanishes(step - forcing - matrix * state):
            return Linear(t, matrix, forcing, False)
        if is_square(state.shape):
            if scope.normal.vanishes(step - forcing - matrix * state * make("transpose", matrix)):
                return Linear(t, matrix, forcing, True)
    raise Rejected("the step is neither F*X + G nor F*X*F' + G for this factor F")


def step_is_defined(recurrence: Term) -> Term:
    """At every index from the start on, whatever the previous value."""
    function, start = recurrence.args[:2]
    t, state = fresh("integer"), fresh("real", function.args[1].shape)
    return forall(
        t, make(">=", t, start), forall(state, TRUE, make("defined", apply(function, t, state)))
    )


def _lifted(like: Model, matrix: Matrix) -> Models:
    return [[like.constant(entry) for entry in row] for row in matrix]


def _at_order(matrix: Models, order: int) -> Models:
    return [
        [Model(x.numbers, order, x.coefficients, x.error, x.exponent) for x in row]
        for row in matrix
    ]


class Adjoint:
    """Carries A(t) = F(t)'*A(t + 1) down from the last index, block by block.

    Then A'*X*A, or A'*X, changes in each step by just A(t + 1)'*G(t)*A(t + 1), or A(t + 1)'*G(t).
    `error` bounds the Frobenius norm of W*(A - `value`), for the last block's weight W.
    """

    def __init__(
        self, linear: Linear, evaluator: Evaluator, order: int, last: int, value: Matrix
    ) -> None:
        self.linear, self.evaluator, self.numbers = linear, evaluator, evaluator.numbers
        self.like = Model(self.numbers, order, [], 0, 0)
        self.index, self.value = last, _lifted(self.like, value)
        self.error: Number = _ZERO
        self.inverse_weight = unit_matrix(len(value))
        self.sums: list[Matrix] = []

    def variable(self, count: int) -> Model:
        """The next `count` indices are the middles of equal parts of its range."""
        high = self.index - Fraction(1, 2)
        return Model.variable(self.numbers, self.like.order, high - count, high)

    def _frobenius(self, matrix: Models) -> Number:
        return self.numbers.frobenius_norm([[entry.magnitude() for entry in row] for row in matrix])

    def _squared_norm(self, matrix: Models) -> Number:
        """Gershgorin's bound on the eigenvalues of M'*M."""
        columns, indices = mirrored(matrix), range(len(matrix))
        gram = {}
        for i, j in combinations_with_replacement(indices, 2):
            gram[i, j] = gram[j, i] = dot(columns[i], columns[j]).magnitude()
        sums = (self.numbers.total(gram[i, j] for j in indices) for i in indices)
        return reduce(self.numbers.maximum, sums)

    def growth(self, factor: Models, weight: Matrix, inverse: Matrix, count: int) -> Number:
        """A bound on how far the weighted error grows through the block."""
        short = _at_order(mirrored(factor), _GROWTH_ORDER)
        step = times(times(_lifted(short[0][0], weight), short), _lifted(short[0][0], inverse))
        return self.numbers.power(self._squared_norm(step), Fraction(count, 2))

    def _widened(self, matrix: Models, error: Number) -> Models:
        """Each entry, give or take what a weighted error of this size can be there."""
        norms = (self.numbers.frobenius_norm([row]) for row in self.inverse_weight)
        reaches = [self.like.within(self.numbers.multiply(error, norm)) for norm in norms]
        return [[entry + reaches[i] for entry in row] for i, row in enumerate(matrix)]

    def _paired(self, adjoint: Models, state: Models) -> Models:
        product = times(mirrored(adjoint), state)
        if not self.linear.is_congruence:
            return product
        # The square of an oscillation turns twice as fast, and so needs a higher degree.
        return times(_at_order(product, self.like.order * 3 // 2), adjoint)

    def descend(self, count: int, weight: Matrix, guess: Models) -> None:
        """`guess` is a polynomial for A, from its value at the block's first index, at u = -1, to
        that past its last, at u = 1."""
        numbers, weighted = self.numbers, _lifted(self.like, weight)
        inverse = numbers.determinant_and_inverse(weight)[1]
        if count < 1 or inverse is None:
            raise Rejected("a block has at least one index, and an invertible weight")
        inverse = [list(map(numbers.interval, row)) for row in inverse]  # its fractions are long
        calculus = Calculus(self.evaluator, self.linear.t, self.variable(count))
        factor = calculus.matrix(self.linear.factor)
        later, now = ([[x.shifted(c) for x in row] for row in guess] for c in (count, -count))
        change = self._squared_norm(_lifted(self.like, numbers.times(weight, self.inverse_weight)))
        top, bottom = ([[x.at(u) for x in row] for row in guess] for u in (1, -1))
        jump = self._frobenius(times(weighted, minus(self.value, top)))
        entering = numbers.add(numbers.multiply(self.error, numbers.sqrt(change)), jump)
        defect = self._frobenius(times(weighted, minus(now, times(mirrored(factor), later))))
        growth = self.growth(factor, weight, inverse, count)
        most = numbers.maximum(growth, _ONE)
        added = numbers.multiply(most, numbers.multiply(defect, Fraction(count)))
        self.index, self.value, self.inverse_weight = self.index - count, bottom, inverse
        self.error = numbers.add(numbers.multiply(growth, entering), added)
        throughout = self._widened(later, numbers.add(numbers.multiply(most, entering), added))
        terms = self._paired(throughout, calculus.matrix(self.linear.forcing))
        means = [[x.mean(count) for x in row] for row in terms]
        self.sums.append(numbers.scaled(Fraction(count), means))

    def finished(self, recurrence: Term) -> Matrix:
        """A'*X*A, or A'*X, at the last index. The indices below the blocks are stepped singly."""
        early = self.evaluator.matrix(make("recurrence", *recurrence.args[:3], number(self.index)))
        start = self._paired(self._widened(self.value, self.error), _lifted(self.like, early))
        return reduce(self.numbers.plus, self.sums, [[x.range() for x in row] for row in start])


def _size(matrix: Matrix) -> tuple[int, int]:
    return len(matrix), len(matrix[0])


def _guess(like: Model, rows: object, shape: tuple[int, int]) -> Models:
    """Each entry is written `e: c0 c1 ...`, for the sum of 10^e * ck * u^k."""
    texts = [typed(text, str, "a polynomial") for text in typed(rows, list, "`polynomials`")]
    if len(texts) != shape[0] * shape[1] or not all(map(_POLYNOMIAL.fullmatch, texts)):
        raise Rejected("a block needs one polynomial `e: c0 c1 ...` for each entry of the adjoint")
    parts = (text.split(":") for text in texts)
    models = (like.like(list(map(int, values.split())), exponent=int(e)) for e, values in parts)
    # Whatever rounding made of them, these are the guesses.
    return rows_of([model.polynomial() for model in models], shape[1])


def adjoint(step: Step) -> Term:
    """Encloses `term`, which expands to trace(A'*X*A*J), or trace(A'*X*J), for the recurrence X."""
    scope, names = step.scope, step.scope.names
    term, recurrence, left, right = map(step.term, ("term", "recurrence", "A", "J"))
    factor = step.function("F", "integer")
    linear = linear_form(scope, recurrence, factor, fresh("integer"))
    paired = make("transpose", left) * recurrence * (left if linear.is_congruence else ONE)
    if term.free or not scope.normal.vanishes(term - make("trace", paired * right)):
        raise Rejected("`term` does not expand to that trace, or has variables")
    evaluator = evaluator_for(step.record, step.cited)
    first, weights = evaluator.matrix(left), evaluator.matrix(right)
    (rows, columns), width = _size(evaluator.matrix(recurrence.args[2])), len(first[0])
    if len(first) != rows or _size(weights) != (width if linear.is_congruence else columns, width):
        raise Rejected("`A` or `J` has the wrong shape")
    last = whole_number(evaluator.number(recurrence.args[3]))
    carried = Adjoint(linear, evaluator, order_of(step.record), last, first)
    for block in (typed(block, dict, "a block") for block in field(step.record, "blocks", list)):
        weight = evaluator.matrix(names.term(field(block, "weight", str)))
        if _size(weight) != (rows, rows):
            raise Rejected("a weight has the wrong shape")
        guess = _guess(carried.like, block.get("polynomials"), (rows, width))
        count = whole_number(evaluator.number(names.term(field(block, "steps", str))))
        carried.descend(count, weight, guess)
    product = evaluator.numbers.times(carried.finished(recurrence), weights)
    return require_given(step, term, evaluator.numbers.total(r[i] for i, r in enumerate(product)))
