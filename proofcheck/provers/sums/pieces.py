"""A term multiplied out, as the kernel does it, and the parts of it that depend on an index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.binding import apply, bind, shifted, substitute
from ...kernel.language.shapes import Shape
from ...kernel.language.terms import Term, identity, make
from ..identities.free_algebra import Ring, product_of, quotient_term, sum_of
from ..induction.families import OPAQUE, distance, index_of, indexed_in
from ..proof import Proof


class Piece(NamedTuple):
    """A number, times powers of scalars, times a product of matrices."""

    scale: Fraction
    powers: tuple[tuple[Term, int], ...]
    word: tuple[Term, ...] = ()

    @property
    def term(self) -> Term:
        return product_of([quotient_term(self.scale, self.powers), *self.word])

    def split(self, is_chosen: Callable[[Term], bool]) -> tuple[Term, Term]:
        """The coefficient, and the product of the chosen scalars and the matrices."""
        chosen = tuple(pair for pair in self.powers if is_chosen(pair[0]))
        others = [pair for pair in self.powers if pair not in chosen]
        return quotient_term(self.scale, others), Piece(Fraction(1), chosen, self.word).term


def pieces_of(proof: Proof, term: Term) -> list[Piece]:
    ring, grid = Ring(proof.scope.normal), proof.scope.normal.grid(term)
    if len(grid) > 1 or len(grid[0]) > 1:
        raise Undecided("a block matrix has no pieces")
    unit = () if term.is_scalar else (identity(term.shape[0]),)
    return [
        Piece(
            scale,
            tuple((ring.atom_term(atom), power) for atom, power in powers),
            tuple(ring.word_factors(word)) or unit,
        )
        for (powers, word), scale in grid[0][0].items()
    ]


def total(pieces: Iterable[Piece], shape: Shape) -> Term:
    return sum_of([piece.term for piece in pieces], shape)


def multiplied_out(proof: Proof, term: Term) -> Term:
    return total(pieces_of(proof, term), term.shape)


def unknowns_in(term: Term, k: Term) -> list[Term]:
    """The values of sequences, recurrences and sums whose index depends on k."""
    return [t for t in indexed_in(term) if t.op in OPAQUE and k in index_of(t).free]


def lead_of(proof: Proof, term: Term, k: Term) -> int | None:
    """How far past k the term's last unknown stands."""
    offsets = (distance(proof, index_of(t), k) for t in unknowns_in(term, k))
    return max((offset for offset in offsets if offset is not None), default=None)


def past(index: Term, offset: int) -> Term:
    """With no summand 0, since sums are equal only if their summands are spelled alike."""
    return shifted(index, offset) if offset else index


def moved(term: Term, k: Term, offset: int) -> Term:
    return substitute(term, {k: shifted(k, offset)}) if offset else term


def sums_in(*terms: Term) -> list[Term]:
    """The finite ones."""
    return [term for term in indexed_in(*terms) if term.op == "sum"]


def summand_of(whole: Term, k: Term) -> Term:
    return apply(whole.args[0], k)


def sum_over(k: Term, summand: Term, limits: Sequence[Term]) -> Term:
    return make("sum", bind([k], summand), *limits)


def range_of(proof: Proof, whole: Term) -> tuple[int, ...]:
    return tuple(map(proof.scope.normal.key, whole.args[1:]))


def stated_sums(proof: Proof, goal: Term) -> list[Term]:
    """The sums of the goal, and of the premises outside quantifiers."""
    return sums_in(goal, *proof.premises())
