"""Orders that follow from a factorisation of the gap."""

from __future__ import annotations

from functools import partial

from ...kernel.language.shapes import Axis, join, leaves
from ...kernel.language.terms import Term, blocks, gap, identity, make, zeros
from ..identities.engine import Algebra
from ..identities.free_algebra import Element, diagonal, minus, plus
from ..identities.methods import algebra_of
from ..proof import Effort, Proof
from .hermitian_squares import (
    Square,
    conclude,
    is_strict,
    known_gaps,
    nonnegative,
    positive,
    transposed,
)
from .weights import is_symmetric

_DIVISION_STEPS = 40


def definite_weights(proof: Proof, size: Axis) -> list[Term]:
    """The identity, then the definite premises of one size, each with its inverse."""
    known = [t for t in known_gaps(proof) if t.shape[0] == size and proof.scope.signs.positive(t)]
    return [identity(size), *(w for term in known for w in (term, make("inv", term)))]


def prove_by_division(proof: Proof, goal: Term) -> bool:
    """The gap is X*K for a premise X >= 0, and K is semidefinite in some inner product."""
    if is_strict(goal) or not is_symmetric(proof, gap(goal)):
        return False
    subject, algebra = gap(goal), algebra_of(proof)
    target, sizes = algebra.reduced_grid(subject), leaves(subject.shape[0])
    for known in known_gaps(proof):
        if known.op == "var" or leaves(known.shape[0]) != sizes:
            continue
        grid = algebra.reduced_grid(known)
        columns = zip(zip(*target, strict=True), zip(*grid, strict=True), strict=True)
        divisions = (map(partial(_quotient, algebra), *pair) for pair in columns)
        quotients = [next(filter(None, column), None) for column in divisions]
        cells = [algebra.ring.term(q, (n, n)) for q, n in zip(quotients, sizes, strict=True) if q]
        if len(cells) < len(sizes):
            continue
        if not algebra.reduces_to_zero(subject - known * diagonal(cells)):
            continue
        pairs = [pair for cell in cells if (pair := _definite_times_semidefinite(proof, cell))]
        if len(pairs) == len(cells):
            s, y = (diagonal([pair[side] for pair in pairs]) for side in (0, 1))
            if proof.textbook("symmetric_product", X=known, S=s, Y=y):
                return algebra.conclude(goal, known * s * y)
    return False


def _quotient(algebra: Algebra, element: Element, divisor: Element) -> Element | None:
    """K with element = divisor*K, by leading words."""
    lead, quotient = max(divisor, key=lambda w: (len(w), w), default=()), plus()
    if not divisor or not algebra.units.is_unit(divisor[lead]):
        return None
    for _ in range(_DIVISION_STEPS if lead else 0):
        if not element:
            return quotient
        word = max(element, key=lambda w: (len(w), w))
        if word[: len(lead)] != lead:
            return None
        part = {word[len(lead) :]: element[word] / divisor[lead]}
        element = algebra.reduced(minus(element, algebra.ring.times(divisor, part)))
        quotient = plus(quotient, part)
    return None


def _definite_times_semidefinite(proof: Proof, matrix: Term) -> tuple[Term, Term] | None:
    for weight in definite_weights(proof, matrix.shape[0]):
        inverse = weight.args[0] if weight.op == "inv" else make("inv", weight)
        rest = matrix if weight is identity(matrix.shape[0]) else inverse * matrix
        if is_symmetric(proof, rest) and proof.establish(nonnegative(rest), Effort.NORMAL):
            return weight, rest
    return None


def prove_by_pivot(proof: Proof, goal: Term) -> bool:
    """A block matrix with a definite corner has the sign of that corner's Schur complement."""
    if len(sizes := leaves(gap(goal).shape[0])) < 2:
        return False
    subject, algebra = gap(goal), algebra_of(proof)
    if not is_symmetric(proof, subject):
        return False
    grid, ring = algebra.reduced_grid(subject), algebra.ring
    for i in (0, len(sizes) - 1):
        others = [j for j in range(len(sizes)) if j != i]
        size, rest = sizes[i], join([sizes[j] for j in others])
        pivot = ring.term(grid[i][i], (size, size))
        if not proof.establish(positive(pivot), Effort(max(proof.effort - 1, 0))):
            continue
        row = ring.grid_term([[grid[i][j] for j in others]], (size, rest))
        corner = ring.grid_term([[grid[j][k] for k in others] for j in others], (rest, rest))
        solved = row / pivot if pivot.is_scalar else make("inv", pivot) * row
        complement = corner - transposed(row) * solved
        if proof.establish((positive if is_strict(goal) else nonnegative)(complement)):
            order = 1 if i == 0 else -1
            first = blocks([[identity(size), solved][::order]])
            second = blocks([[zeros((rest, size)), identity(rest)][::order]])
            one = identity(1)
            return conclude(
                proof, goal, [Square(one, pivot, first), Square(one, complement, second)]
            )
    return False
