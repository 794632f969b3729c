"""Turns semidefinite matrices of rational functions into a proof, with the sign of each pivot."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ...kernel.language.terms import ONE, Term
from ..identities.free_algebra import product_of, quotient_term, sum_of
from ..identities.laurent import denominator, variable
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..identities.units import nonzero
from ..loewner.hermitian_squares import Square, is_strict, nonnegative, positive
from ..proof import Effort, Proof
from .family import Family, Matrix
from .parameters import Samples, Ties
from .reading import Block

_MEMBERS = 3


class Pivot(NamedTuple):
    """The part value * row'*row of a matrix."""

    value: Ratio
    row: list[Ratio]


class Writer:
    """`finish` proves a goal from a form of its gap that shows the sign."""

    def __init__(
        self,
        proof: Proof,
        blocks: list[Block],
        samples: Samples,
        ties: Ties,
        finish: Callable[[Term, Term], bool],
    ) -> None:
        self._proof, self._blocks, self._samples, self._ties = proof, blocks, samples, ties
        self._ring, self._finish = algebra_of(proof).ring, finish
        self.poles: list[Term] = []

    def conclude_from(self, goal: Term, family: Family) -> bool:
        from .cuts import members

        found = islice(members(family, self._samples, self._ties.tidy), _MEMBERS)
        return any(self._conclude(goal, member) for member in found)

    def _conclude(self, goal: Term, member: Family) -> bool:
        summands = []
        for (weight, vectors), matrix in zip(self._blocks, member.matrices, strict=True):
            for value, row in self._pivots(matrix):
                if poles := self._poles([value, *row]):
                    self.poles += poles
                    return False
                scale = self._signed(value, is_strict(goal))
                if scale is None:
                    return False
                parts = [
                    self._ring.multiple(c, [v]) for c, v in zip(row, vectors, strict=True) if c
                ]
                vector = sum_of(parts, vectors[0].shape)
                is_scalar = vectors == [ONE]
                body = weight if is_scalar else Square(ONE, weight, vector).matrix()
                summands.append(product_of([scale, body]))
        form = sum_of(summands, (1, 1))
        if is_strict(goal) and not self._proof.scope.signs.positive(form):
            return False
        return self._finish(goal, form)

    def _pivots(self, matrix: Matrix) -> Iterator[Pivot]:
        """LDL', with the simplest pivots that divide by nothing that may vanish. That of `sdp`
        takes numbers, whose signs it can read, and so has no choice to make."""
        while diagonal := [i for i, row in enumerate(matrix) if row[i]]:
            diagonal.sort(key=lambda i: len(matrix[i][i].top))
            options = (Pivot(matrix[i][i], [c / matrix[i][i] for c in matrix[i]]) for i in diagonal)
            chosen = next(options)
            if self._poles(chosen.row):
                chosen = next((o for o in options if not self._poles(o.row)), chosen)
            yield chosen
            column = [chosen.value * c for c in chosen.row]
            matrix = [
                [self._ties.tidy(e - c * r) for e, r in zip(row, chosen.row, strict=True)]
                for row, c in zip(matrix, column, strict=True)
            ]

    def _poles(self, values: list[Ratio]) -> list[Term]:
        """The factors of denominators that could not be shown non-zero."""
        factors = [Ratio(dict(factor)) for value in values for factor in value.bottom]
        for value in values:
            factors += [Ratio(variable(atom)) for atom, _ in denominator(value.top)]
        found = []
        for factor in dict.fromkeys(factors):
            term, oriented = self._ring.ratio_term(factor), self._oriented(factor)[0]
            if not self._proof.holds(nonzero(term)):
                is_shown = self._proof.establish(positive(oriented), Effort.NORMAL)
                if not (is_shown and self._proof.establish(nonzero(term))):
                    found.append(term)
        return found

    def _oriented(self, factor: Ratio) -> tuple[Term, int]:
        sign = 1 if self._samples.of(factor).sum() >= 0 else -1
        return self._ring.ratio_term(factor * Ratio.of(sign)), sign

    def _signed(self, value: Ratio, is_positive_wanted: bool) -> Term | None:
        """The value, in a form that shows that it is not negative."""
        scale, parts = value.factors()
        factors = []
        for part, exponent in parts:
            term, sign = self._oriented(part)
            if is_positive_wanted or exponent < 0:
                self._proof.establish(positive(term), Effort.NORMAL)
            if exponent % 2:
                scale *= sign
                if self._samples.of(part * Ratio.of(sign)).min() < -1e-9:
                    whole = self._ring.ratio_term(value)
                    return whole if self._proof.establish(nonnegative(whole)) else None
                if not self._proof.establish(nonnegative(term)):
                    return None
            factors.append((term, exponent))
        return quotient_term(scale, factors)
