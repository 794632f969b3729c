"""Matrices that are invertible for want of a kernel, with no formula for the inverse."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.terms import Term, identity, make, zeros
from ...kernel.polynomials import Word
from ..proof import Effort
from .engine import Algebra
from .free_algebra import product_of, scaled
from .rational_functions import UNIT


def prove_by_full_rank(algebra: Algebra, matrix: Term) -> bool:
    """W'*P*W is definite if P is, and W is the end of a product that is invertible."""
    ring, proof = algebra.ring, algebra.proof
    cells = [cell for row in ring.elements(matrix) for cell in row]
    if len(cells) != 1 or not cells[0] or min(map(len, cells[0])) < 2:
        return False
    cell = cells[0]
    for start, end, regular in _regular_products(algebra):
        size, mirrored = len(end), ring.normal.transposed_word(end)
        if not all(len(w) >= 2 * size and (w[:size], w[-size:]) == (mirrored, end) for w in cell):
            continue
        w = product_of(ring.word_factors(end))
        middle = {word[size:-size]: c for word, c in cell.items()}
        for sign in (UNIT, -UNIT):
            p = ring.term(scaled(sign, middle), (w.shape[0], w.shape[0]))
            if not proof.establish(make(">", p, zeros(p.shape)), Effort.QUICK):
                continue
            v = make("inv", regular) * product_of(ring.word_factors(start))
            if algebra.equate(v * w, identity(w.shape[1]), Effort.QUICK):
                if proof.textbook("definite_congruence", P=p, W=w, V=v):
                    form = make("transpose", w) * p * w
                    return proof.algebra(
                        make("invertible", matrix), form if sign == UNIT else -form
                    )
    return False


def _regular_products(algebra: Algebra) -> Iterator[tuple[Word, Word, Term]]:
    """Each way to cut in two a word that is known to be invertible, and the word as a term."""
    for premise in algebra.invertible_premises():
        for matrix in (premise, make("transpose", premise)):
            cells = [cell for row in algebra.ring.elements(matrix) for cell in row]
            if len(cells) == 1 and list(cells[0].values()) == [UNIT]:
                (word,) = cells[0]
                yield from ((word[:cut], word[cut:], matrix) for cut in range(1, len(word)))
