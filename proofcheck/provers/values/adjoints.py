"""Finds the blocks, weights and polynomials that enclose a linear recurrence far out."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import comb

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ...kernel.calculus import Calculus, minus, mirrored, plus
from ...kernel.errors import Undecided
from ...kernel.models import Model
from ...kernel.rules.enclosure import whole_number
from ...kernel.rules.recurrences import Adjoint, Models, times
from ...kernel.shapes import leaves
from ...kernel.terms import ONE, ZERO, Term, blocks, number, subterms
from ..algebra.identities import algebra_of
from ..proof import Proof
from .linear import factor_of
from .precision import Found, NoEnclosure, Precision, log10
from .weights import Array, balancing, lyapunov_weight

_SINGLE_STEPS = 32  # from the start, where the coefficients change too fast for a polynomial
_MOST_BLOCKS = 4_000
_MOST_SINGLE_STEPS = 5_000
_MARGIN_DIGITS = 6  # so that the next block seldom turns out too long
_GUARD_DIGITS = 10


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
        raise NoEnclosure("only fixed combinations of a long recurrence's entries are enclosed")
    return list(found.items())


def _floats(model: Model, count: int, scale: int = 0) -> Array:
    """The first coefficients, in units of 10^scale."""
    values = np.zeros(count)
    for k, c in enumerate(model.coefficients[:count]):
        shift = model.exponent - scale
        values[k] = 0 if shift < -5000 else c * 10**shift if shift >= 0 else c / 10**-shift
    return values


class _Block:
    """Solves p(u - 1/count) = F(u)'*p(u + 1/count) for the coefficients of p, given p(1): once in
    floating point, and then again and again for what is left over in exact arithmetic."""

    def __init__(self, carried: Adjoint, count: int) -> None:
        self._carried, self.count, like = carried, count, carried.like
        calculus = Calculus(carried.evaluator, carried.linear.t, carried.variable(count))
        self._factor = mirrored(calculus.matrix(carried.linear.factor))
        size, self._terms = len(self._factor), like.order + 1
        unit = [[like.like([int(i == j)]) for j in range(size)] for i in range(size)]
        change = np.array(
            [[_floats(x, self._terms) for x in row] for row in minus(self._factor, unit)]
        )
        rate = 1 / (carried.index - count / 2)
        self._scales = balancing(change[:, :, 0], rate)
        self.weight = lyapunov_weight(change[:, :, 0], self._scales, rate)
        self._solver = lu_factor(
            self._system(change * np.outer(self._scales, 1 / self._scales)[..., None])
        )

    def _system(self, change: Array) -> Array:
        n, count, size = self._terms, float(self.count), len(change)
        ahead = np.array(
            [[comb(k, j) * count ** min(0, j - k) for k in range(n)] for j in range(n)]
        )
        is_odd = np.subtract.outer(range(n), range(n)) % 2
        system = np.kron(np.eye(size), -2 * count * ahead * is_odd)
        lags = np.subtract.outer(range(n), range(n))
        for i, j in np.ndindex(size, size):
            product = np.where(lags >= 0, change[i, j][lags], 0)
            system[i * n : (i + 1) * n, j * n : (j + 1) * n] -= count * product @ ahead
        # The highest coefficient's equation gives way to the value at u = 1.
        system[n - 1 :: n] = np.kron(np.eye(size), np.ones(n))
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
        like, n, value = self._carried.like, self._terms, self._carried.value
        allowed = max(floor, self._size(value)) - digits
        guess = [[x.polynomial() for x in row] for row in value]
        if self._size(value) < allowed - 1:  # it has died away
            guess = [[like for _ in row] for row in value]
        previous = float("inf")
        while True:
            defect, jump = self._residuals(guess)
            miss = self._size(defect, jump)
            if miss < allowed - 1:
                return self._rounded(guess, allowed - 3), self._spare(guess, allowed)
            if miss > previous - 2:
                return None
            previous, scale = miss, int(miss)
            columns = []
            for column in range(len(value[0])):
                right = np.array([_floats(row[column], n, scale) for row in defect])
                right[:, -1] = [_floats(row[column], 1, scale)[0] for row in jump]
                move = lu_solve(self._solver, -(right * self._scales[:, None]).ravel())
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
    evaluator, order = precision.evaluator(facts), precision.order * 9 // 8
    carried = Adjoint(linear, evaluator, order, last, evaluator.matrix(left))
    end, count, floor = first + _SINGLE_STEPS, (last - first) // 4, float("-inf")
    records: list[dict[str, object]] = []
    while carried.index > end:
        count = max(1, min(count, (carried.index - first) // 2))
        try:
            block = _Block(carried, count)
            found = block.solved(precision.digits, floor)
        except (Undecided, np.linalg.LinAlgError, OverflowError):
            found = None
        if found is None:
            if count < 3 and carried.index < first + _MOST_SINGLE_STEPS:
                break
            if count < 3:
                raise NoEnclosure("its recurrence is not smooth enough for polynomials")
            count = count * 3 // 4 if records else count // 3
            continue
        guess, spare = found
        floor = max(floor, block.size_of(guess) - 3)
        carried.descend(count, [list(row) for row in block.weight], guess)
        texts = [
            " ".join([f"{x.exponent}:", *map(str, x.coefficients)]) for row in guess for x in row
        ]
        weight = "; ".join(", ".join(f"{float(x):.7e}" for x in row) for row in block.weight)
        records.append({"steps": number(count), "weight": f"[{weight}]", "polynomials": texts})
        if len(records) > _MOST_BLOCKS:
            raise NoEnclosure("its recurrence needs too many blocks")
        count = _next_count(count, carried.index - first, (spare - _MARGIN_DIGITS) / order)
    product = evaluator.numbers.times(carried.finished(recurrence), evaluator.matrix(right))
    value = evaluator.numbers.total(row[i] for i, row in enumerate(product))
    fields = {"recurrence": recurrence, "F": function, "A": left, "J": right}
    settings = {"digits": precision.working, "order": order}
    return Found("adjoint", term, value, {**fields, **settings, "blocks": records})
