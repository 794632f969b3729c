"""Finds the blocks, weights and polynomials that enclose a linear recurrence far out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import comb, log

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ...kernel.errors import Undecided
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import ONE, ZERO, Term, blocks, number, subterms
from ...kernel.numerics.calculus import Calculus, minus, mirrored, plus, times
from ...kernel.numerics.matrices import Matrix
from ...kernel.numerics.models import Model
from ...kernel.rules.enclosure import whole_number
from ...kernel.rules.recurrences import Adjoint, Models
from ..identities.methods import algebra_of
from ..proof import Proof
from .linear import factor_of
from .precision import Found, NoEnclosure, Precision, log10, size
from .weights import Array, balancing, lyapunov_weight

_SINGLE_STEPS = 32  # from the start, where the coefficients change too fast for a polynomial
_MOST_BLOCKS = 4_000
_MOST_SINGLE_STEPS = 5_000
_MOST_EXTRA_ORDER = 30  # which buys longer blocks, until floating point cannot solve them
_MARGIN_DIGITS = 5  # so that the next block seldom turns out too long
_GUARD_DIGITS = 10
# Once a fast transient has died, far longer blocks serve. Such a leap is tried every so often.
_LEAP, _BLOCKS_BETWEEN_LEAPS = 4, 12
_STIFF_GROWTH = 2  # of errors, as a power of t


def linear_parts(
    proof: Proof, root: Term, recurrence: Term
) -> list[tuple[Term, list[list[Fraction]]]]:
    """The largest scalar subterms that are fixed combinations of the recurrence's entries."""
    ring = algebra_of(proof).ring
    entries = [[cell[()].atoms()[0] for cell in row] for row in ring.elements(recurrence)]
    found: dict[Term, list[list[Fraction]]] = {}
    for part in subterms(root):
        if part.is_scalar and recurrence in subterms(part):
            value = ring.ratio(part)
            weights = [[value.top.get(((a, 1),), Fraction(0)) for a in row] for row in entries]
            if not value.bottom and len(value.top) == sum(bool(w) for r in weights for w in r) > 0:
                found = {t: w for t, w in found.items() if t not in subterms(part)} | {
                    part: weights
                }
    if not found:
        raise NoEnclosure("a long recurrence is enclosed only through `block` and `trace`")
    return list(found.items())


def _floats(model: Model, count: int, scale: int = 0) -> Array:
    """The first coefficients, in units of 10^scale."""
    values = np.zeros(count)
    for k, c in enumerate(model.coefficients[:count]):
        shift = model.exponent - scale
        values[k] = 0 if shift < -5000 else c * 10**shift if shift >= 0 else c / 10**-shift
    return values


@cache
def _binomials(count: int) -> Array:
    return np.array([[float(comb(k, j)) for k in range(count)] for j in range(count)])


class _Block:
    """Solves p(u - 1/count) = F(u)'*p(u + 1/count) for the coefficients of p, given p(1): once in
    floating point, and then again and again for what is left over in exact arithmetic.

    There is one equation too many for each entry. Least squares shares the miss between p(1) and
    the highest coefficient, so that a long block does not try to follow a dead transient.
    """

    def __init__(self, carried: Adjoint, count: int) -> None:
        self._carried, self.count, like = carried, count, carried.like
        calculus = Calculus(carried.evaluator, carried.linear.t, carried.variable(count))
        self._factor = mirrored(calculus.matrix(carried.linear.factor))
        indices, self._terms = range(len(self._factor)), like.order + 1
        unit = [[like.like([int(i == j)]) for j in indices] for i in indices]
        change = np.array(
            [[_floats(x, self._terms) for x in row] for row in minus(self._factor, unit)]
        )
        rate = 1 / (carried.index - count / 2)
        self._scales = balancing(change[:, :, 0], rate)
        self.weight = lyapunov_weight(change[:, :, 0], self._scales, rate)
        eigenvalues = np.linalg.eigvals(change[:, :, 0])
        self._stiffness = 1 + count * float(np.abs(eigenvalues).max())
        own_rate = max(0.0, float(eigenvalues.real.max()))
        self._fair_growth = count * (own_rate + _STIFF_GROWTH * rate) / log(10)
        self._change = change * np.outer(self._scales, 1 / self._scales)[..., None]

    def _is_stable(self) -> bool:
        """Whether one weight serves all through a block that spans many turns or decays."""
        if self._stiffness < self._terms:
            return True
        weight: Matrix = [list(row) for row in self.weight]
        inverse = self._carried.numbers.determinant_and_inverse(weight)[1]
        if inverse is None:
            return False
        growth = self._carried.growth(mirrored(self._factor), weight, inverse, self.count)
        return size(growth) <= self._fair_growth

    def _solver(self) -> Callable[[Array, Array], Array]:
        """From the defect's coefficients and the jump, each balanced, to their correction."""
        n, entries = self._terms, len(self._change)
        system = self._system(self._change)
        highest = system[n - 1 :: n].copy()
        system[n - 1 :: n] = np.kron(np.eye(entries), np.ones(n))
        factors = lu_factor(system, check_finite=False)
        free = lu_solve(factors, np.eye(len(system))[:, n - 1 :: n], check_finite=False)
        sharing = np.linalg.pinv(np.vstack([highest @ free, np.eye(entries)]))[:, :entries]

        def correction(defect: Array, jump: Array) -> Array:
            right = np.column_stack([defect[:, :-1], jump]).ravel()
            move = lu_solve(factors, -right, check_finite=False)
            return np.asarray(move - free @ (sharing @ (highest @ move + defect[:, -1])))

        return correction

    def _system(self, change: Array) -> Array:
        n, count, entries = self._terms, float(self.count), len(change)
        lags = np.subtract.outer(range(n), range(n))
        ahead = _binomials(n) * count ** np.minimum(0, lags)
        system = np.kron(np.eye(entries), -2 * count * ahead * (lags % 2))
        for i, j in zip(*np.nonzero(change.any(axis=2)), strict=True):
            product = np.where(lags >= 0, change[i, j][lags], 0)
            system[i * n : (i + 1) * n, j * n : (j + 1) * n] -= count * product @ ahead
        return system

    def _residuals(self, guess: Models) -> tuple[Models, Models]:
        later, now = (
            [[x.shifted(c) for x in row] for row in guess] for c in (self.count, -self.count)
        )
        defect = minus(now, times(self._factor, later))
        steps = defect[0][0].like([self.count])
        jump = minus([[x.at(1) for x in row] for row in guess], self._carried.value)
        return [[steps * x for x in row] for row in defect], jump

    def _size(self, *matrices: Models) -> float:
        rows = (pair for matrix in matrices for pair in zip(matrix, self._scales, strict=True))
        return max(log10(x.magnitude().high) + float(np.log10(s)) for row, s in rows for x in row)

    def solved(self, digits: int, floor: float) -> tuple[Models, float] | None:
        """A guess good to the digits, and by how many more; sizes below `floor` count as it."""
        if not self._is_stable():
            return None
        like, n, value = self._carried.like, self._terms, self._carried.value
        allowed = max(floor, self._size(value)) - digits
        guess = [[x.polynomial() for x in row] for row in value]
        if self._size(value) < allowed - 1:  # it has died away
            guess = [[like for _ in row] for row in value]
        previous, correction = float("inf"), self._solver()
        while True:
            defect, jump = self._residuals(guess)
            miss = self._size(defect, jump)
            if miss < allowed - 1:
                level = allowed - 3 - float(np.log10(self._stiffness))
                return self._rounded(guess, level), self._spare(guess, allowed)
            if miss > previous - 2:
                return None
            previous, scale = miss, int(miss)
            columns = []
            for column in range(len(value[0])):
                right = np.array([_floats(row[column], n, scale) for row in defect])
                ends = np.array([_floats(row[column], 1, scale)[0] for row in jump])
                move = correction(right * self._scales[:, None], ends * self._scales)
                if not np.isfinite(move).all():
                    return None
                lines = move.reshape(-1, n) / self._scales[:, None]
                columns.append(
                    [like.like([int(x * 1e40) for x in line], 0, scale - 40) for line in lines]
                )
            guess = [[x.polynomial() for x in row] for row in plus(guess, mirrored(columns))]

    def _spare(self, guess: Models, allowed: float) -> float:
        highest = [
            [x.like(x.coefficients[self._terms - 2 :], 0, x.exponent) for x in r] for r in guess
        ]
        return allowed - self._size(highest)

    def _rounded(self, guess: Models, level: float) -> Models:
        def rounded(x: Model, scale: float) -> Model:
            exponent = max(x.exponent, int(level - np.log10(scale)) - 1)
            unit = 10 ** min(exponent - x.exponent, 20_000)
            return x.like([(c + unit // 2) // unit for c in x.coefficients], 0, exponent)

        return [[rounded(x, s) for x in row] for row, s in zip(guess, self._scales, strict=True)]

    def size_of(self, value: Models) -> float:
        return self._size(value)


def _next_count(count: int, left: int, gain: float) -> int:
    """Coefficients fall as powers of a block's half width over its distance from the start.
    That ratio may grow by 10^gain."""
    ratio = Fraction(count, 2 * left + count) * Fraction(10 ** min(gain, 0.4))
    return int(left * 2 * ratio / (1 + ratio)) + 1


def _descended(
    carried: Adjoint, first: int, digits: int, is_forced: bool
) -> list[dict[str, object]]:
    """Carries the adjoint to near the first index, and returns the records of its blocks."""
    count, floor = (carried.index - first) // 4, float("-inf")
    records: list[dict[str, object]] = []
    next_leap = _BLOCKS_BETWEEN_LEAPS

    def attempt(steps: int) -> tuple[_Block, Models, float] | None:
        with suppress(Undecided, np.linalg.LinAlgError, ArithmeticError):
            block = _Block(carried, steps)
            if found := block.solved(digits, floor):
                return block, *found
        return None

    while (left := carried.index - first) > _SINGLE_STEPS:
        count, found = max(1, min(count, left // 2)), None
        if len(records) >= next_leap and _LEAP * count < left // 3:
            found = attempt(_LEAP * count)
            next_leap = len(records) + (0 if found else _BLOCKS_BETWEEN_LEAPS)
        found = found or attempt(count)
        if found is None:
            if count < 3 and left < _MOST_SINGLE_STEPS:
                break
            if count < 3:
                raise NoEnclosure("its recurrence grows or turns too fast for polynomials")
            count = count * 3 // 4 if records else count // 3
            continue
        block, guess, spare = found
        # Without forcing, what is left of the adjoint is the answer, however small it gets.
        if is_forced or left > _MOST_BLOCKS // 2 * block.count:
            floor = max(floor, block.size_of(guess) - 3)
        carried.descend(block.count, [list(row) for row in block.weight], guess)
        texts = [
            " ".join([f"{x.exponent}:", *map(str, x.coefficients)]) for row in guess for x in row
        ]
        weight = "; ".join(", ".join(f"{float(x):.7e}" for x in row) for row in block.weight)
        steps = number(block.count)
        records.append({"steps": steps, "weight": f"[{weight}]", "polynomials": texts})
        if len(records) > _MOST_BLOCKS:
            raise NoEnclosure("its recurrence needs too many blocks")
        gain = (spare - _MARGIN_DIGITS) / carried.like.order
        count = _next_count(block.count, carried.index - first, gain)
    return records


def _constant(rows: Sequence[Sequence[Fraction]]) -> Term:
    return blocks([[number(x) for x in row] for row in rows])


def by_adjoint(
    proof: Proof,
    term: Term,
    weights: list[list[Fraction]],
    recurrence: Term,
    precision: Precision,
    facts: Sequence[Term],
) -> Found:
    function, linear = factor_of(proof.scope, recurrence)
    # A search for `defined(term)` would first try to run the recurrence, or an induction on it.
    if not (proof.meet_conditions(recurrence) and proof.define(term)):
        raise NoEnclosure("its recurrence is not shown to be defined")
    used = [
        i
        for i, row in enumerate(weights)
        if any(row) or (linear.is_congruence and any(r[i] for r in weights))
    ]
    rows = range(len(leaves(recurrence.shape[0])))
    left = blocks([[ONE if i == j else ZERO for j in used] for i in rows])
    columns = used if linear.is_congruence else range(len(weights[0]))
    right = _constant([[weights[i][j] for i in used] for j in columns])
    ends = (precision.evaluator(facts).number(recurrence.args[k]) for k in (1, 3))
    first, last = map(whole_number, ends)
    # Errors grow from block to block, and each step of a block adds its rounding.
    decades = (last - first).bit_length() * 3 // 10
    precision = Precision(precision.digits + 1 + decades * 2 // 3, decades + _GUARD_DIGITS)
    evaluator = precision.evaluator(facts)
    order = precision.order + min(precision.order // 2, _MOST_EXTRA_ORDER)
    carried = Adjoint(linear, evaluator, order, last, evaluator.matrix(left))
    is_forced = not proof.scope.normal.vanishes(linear.forcing)
    records = _descended(carried, first, precision.digits, is_forced)
    product = evaluator.numbers.times(carried.finished(recurrence), evaluator.matrix(right))
    value = evaluator.numbers.total(row[i] for i, row in enumerate(product))
    fields = {"recurrence": recurrence, "F": function, "A": left, "J": right}
    settings = {"digits": precision.working, "order": order}
    return Found("adjoint", term, value, {**fields, **settings, "blocks": records})
