"""Matrices that vanish because the sum of the squares of their entries does."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.language.shapes import Shape
from ...kernel.language.terms import ZERO, Term, gap, identity, make, number, zeros
from ...kernel.polynomials import Word
from ..dispatch import ORDERS
from .engine import Algebra
from .free_algebra import product_of
from .rational_functions import Ratio

_WORDS = 24


def _square(matrix: Term) -> Term:
    return make("trace", make("transpose", matrix) * matrix)


def prove_zero_by_square(algebra: Algebra, matrix: Term) -> bool:
    return algebra.equate(_square(matrix), ZERO) and algebra.proof.textbook("zero_square", X=matrix)


def semidefinite_variables(algebra: Algebra) -> list[Term]:
    orders = (p for p in algebra.proof.premises() if p.op in ORDERS)
    return [x for x in map(gap, orders) if x.op == "var" and not x.is_scalar]


def add_vanishing_squares(algebra: Algebra, suspect: Term) -> bool:
    """Look for a matrix whose square vanishes, or two whose squares cancel, among the suspect,
    short words, and their sums and differences. Returns whether it found one."""
    seen: dict[object, tuple[Term, Ratio]] = {}
    for matrix in (suspect, *_short_matrices(algebra)):
        if algebra.reduces_to_zero(matrix):
            continue
        square = algebra.value(_square(matrix))
        if not square and prove_zero_by_square(algebra, matrix):
            return _add_zeros(algebra, matrix)
        other, known = seen.setdefault(frozenset(square.top), (matrix, square))
        scale = (square / known).value if known else None
        if scale is not None and scale < 0:
            if algebra.proof.textbook("zero_squares", X=matrix, Y=other, c=number(-scale)):
                return _add_zeros(algebra, matrix, other)
    return False


def _add_zeros(algebra: Algebra, *matrices: Term) -> bool:
    for matrix in matrices:
        algebra.add_equation(make("=", matrix, zeros(matrix.shape)))
    return True


def _short_matrices(algebra: Algebra) -> Iterator[Term]:
    ring, rules = algebra.ring, algebra.words.rules
    elements = [rule.element for rule in rules.values()]
    elements += [rule.element for rule in algebra.scalars.rules.values()]
    words: list[Word] = [word for element in elements for word in element]
    atoms = (ring.atoms[a] for element in elements for c in element.values() for a in c.atoms())
    words += [atom.source for atom in atoms if atom.kind in ("inner", "trace")]
    letters = dict.fromkeys(x for w in words for y in w for x in (y, ring.atoms[y].transposed))
    pairs = [
        (x, y) for x in letters for y in letters if ring.atoms[x].columns == ring.atoms[y].rows != 1
    ]
    shaped: dict[Shape, list[Term]] = {}
    for word in [w for w in [(x,) for x in letters] + pairs if w not in rules][:_WORDS]:
        matrix = product_of(ring.word_factors(word))
        shaped.setdefault(matrix.shape, []).append(matrix)
        yield matrix
    for (rows, columns), matrices in shaped.items():
        for first, second in combinations(matrices + [identity(rows)] * (rows == columns), 2):
            yield from (first - second, first + second)
