"""Numbers between which the premises put a symmetric matrix."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.shapes import fits
from ...kernel.language.terms import ZERO, Term, gap, identity, make, zeros
from ..dispatch import ORDERS
from ..identities.free_algebra import Element, proportion
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, Ratio
from ..polynomials.atoms import is_quickly
from ..proof import Effort, Proof


def matrix_premises(proof: Proof) -> list[Term]:
    return [p for p in proof.premises() if p.op in ORDERS and not p.args[0].is_scalar]


def element_of(proof: Proof, matrix: Term) -> Element | None:
    """The reduced form of a matrix that has one block."""
    grid = algebra_of(proof).reduced_grid(matrix)
    return grid[0][0] if len(grid) == len(grid[0]) == 1 else None


def split_off_identity(element: Element) -> tuple[Ratio, Element]:
    return element.get((), NOUGHT), {word: c for word, c in element.items() if word}


def is_symmetric(proof: Proof, matrix: Term) -> bool:
    mirror = make("transpose", matrix)
    return fits(mirror.shape, matrix.shape) and algebra_of(proof).equate(
        mirror, matrix, Effort.QUICK
    )


def lower_bounds(proof: Proof, matrix: Term) -> list[Term]:
    """Scalars c, with `matrix >= c*I` shown for each."""
    unit, algebra, found = identity(matrix.shape[0]), algebra_of(proof), []
    for bound, form in _candidates(proof, matrix):
        order = make(">" if proof.scope.signs.positive(form) else ">=", matrix, bound * unit)
        if bound not in found and (
            proof.holds(order) or algebra.conclude(order, form, Effort.QUICK)
        ):
            found.append(bound)
    return found


def _candidates(proof: Proof, matrix: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of c and a plainly semidefinite form of matrix - c*I."""
    ring, element = algebra_of(proof).ring, element_of(proof, matrix)
    if element is None:
        return
    shift, rest = split_off_identity(element)
    plain = ring.term(rest, matrix.shape) if rest else zeros(matrix.shape)
    if proof.scope.signs.nonnegative(plain):
        yield ring.ratio_term(shift), plain
    for known in map(gap, matrix_premises(proof)):
        other = element_of(proof, known) if fits(known.shape, matrix.shape) else None
        own_shift, own_rest = split_off_identity(other or {})
        scale = proportion(rest, own_rest)
        if scale and is_quickly(proof, ">=", ring.ratio_term(scale)):
            yield ring.ratio_term(shift - scale * own_shift), ring.ratio_term(scale) * known
    if proof.scope.signs.nonnegative(matrix):
        yield ZERO, matrix
    if len(rest) > 1:
        summands = [ring.term({word: c}, matrix.shape) for word, c in rest.items()]
        parts = [list(_candidates(proof, summand))[-1:] for summand in summands]
        if all(parts):
            bounds, forms = zip(*(part[0] for part in parts), strict=True)
            yield ring.ratio_term(shift + ring.ratio(make("add", *bounds))), make("add", *forms)
