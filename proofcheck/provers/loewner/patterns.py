"""Orders that show at a glance: each word of the gap reads the same from both ends."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.shapes import SCALAR, Axis, leaves
from ...kernel.language.terms import ONE, Term, gap, identity, make
from ...kernel.polynomials import Word
from ..identities.free_algebra import Element, Ring, cell_of, minus, product_of, scaled
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..proof import Effort, Proof
from .hermitian_squares import (
    Square,
    conclude,
    is_all_scalar,
    is_strict,
    known_gaps,
    nonnegative,
    positive,
)

_WORDS = 16


def prove_by_pattern(proof: Proof, goal: Term) -> bool:
    if is_all_scalar(proof, goal):
        return False
    subject, algebra = gap(goal), algebra_of(proof)
    if is_strict(goal) and not subject.is_scalar and proof.holds(nonnegative(subject)):
        if proof.establish(make("invertible", subject), Effort.QUICK):
            return True
    if len(leaves(subject.shape[0])) > 1:
        return _by_diagonal(proof, goal) or _as_multiple(proof, goal)
    written = algebra.ring.elements(subject)[0][0]
    reduced = algebra.reduced_grid(subject)[0][0]
    for element in [written] if written == reduced else [written, reduced]:
        for known, rest in _less_a_premise(proof, element, subject):
            squares = _squares(proof, rest, subject.shape[0])
            if squares is not None and conclude(proof, goal, [*known, *squares]):
                return True
    return False


def _by_diagonal(proof: Proof, goal: Term) -> bool:
    algebra, subject = algebra_of(proof), gap(goal)
    grid = algebra.reduced_grid(subject)
    if any(cell for i, row in enumerate(grid) for j, cell in enumerate(row) if i != j):
        return False
    form = algebra.ring.grid_term(grid, subject.shape)
    sign = positive if is_strict(goal) else nonnegative
    cells = form.args[:: len(grid) + 1]
    return all(proof.establish(sign(cell)) for cell in cells) and algebra.conclude(goal, form)


def _as_multiple(proof: Proof, goal: Term) -> bool:
    """A block matrix that is a premise's gap times a scalar."""
    algebra, subject = algebra_of(proof), gap(goal)
    cells = [cell for row in algebra.reduced_grid(subject) for cell in row]
    for known in (term for term in known_gaps(proof) if term.shape == subject.shape):
        pairs = list(
            zip(cells, (c for row in algebra.reduced_grid(known) for c in row), strict=True)
        )
        ratios = (
            cell[word] / other[word] for cell, other in pairs for word in cell if word in other
        )
        scale = next(ratios, None)
        if scale is None or any(minus(cell, scaled(scale, other)) for cell, other in pairs):
            continue
        term = _nonnegative_term(proof, scale)
        if term is not None and conclude(
            proof, goal, [Square(term, known, identity(known.shape[0]))]
        ):
            return True
    return False


def _less_a_premise(
    proof: Proof, element: Element, subject: Term
) -> Iterator[tuple[list[Square], Element]]:
    """The element, and what is left when a multiple of a premise cancels one of its words."""
    yield [], element
    ring = algebra_of(proof).ring
    for known in () if subject.is_scalar else known_gaps(proof):
        for i, row in enumerate(ring.elements(known)):
            size = leaves(known.shape[0])[i]
            shared = [word for word in row[i] if word in element]
            if size == subject.shape[0] and shared and known.op != "var":
                word = max(shared, key=len)
                if len(row[i][word].top) > 1 or row[i][word].value is None:
                    continue
                scale = element[word] / row[i][word]
                if (term := _nonnegative_term(proof, scale)) is not None:
                    selector = cell_of(known, i, i).args[1] if len(row) > 1 else identity(size)
                    yield [Square(term, known, selector)], minus(element, scaled(scale, row[i]))


def _nonnegative_term(proof: Proof, value: Ratio) -> Term | None:
    term = algebra_of(proof).ring.ratio_term(value)
    if value.value is not None:
        return term if value.value >= 0 else None
    return term if proof.establish(nonnegative(term), Effort.QUICK) else None


def _squares(proof: Proof, element: Element, size: Axis) -> list[Square] | None:
    ring = algebra_of(proof).ring
    if size == 1:
        return _closed_squares(proof, element[()]) if element else None
    if len(element) > _WORDS or any(ring.normal.transposed_word(w) != w for w in element):
        return None
    squares = []
    for word, coefficient in element.items():
        square = _halved(proof, word, size)
        scale = square and _nonnegative_term(proof, coefficient)
        if square is None or scale is None:
            return None
        squares.append(square._replace(scale=scale))
    return squares


def _halved(proof: Proof, word: Word, size: Axis) -> Square | None:
    ring, half = algebra_of(proof).ring, len(word) // 2
    if ring.normal.transposed_word(word) != word:
        return None
    factor = product_of(ring.word_factors(word[-half:])) if half else identity(size)
    weight = ring.atom_term(word[half]) if len(word) % 2 else identity(factor.shape[0])
    source = weight.args[0] if weight.op == "inv" else weight
    is_known = proof.holds(nonnegative(weight))
    if is_known or proof.establish(nonnegative(source), Effort.QUICK):
        return Square(ONE, weight, factor)
    return None


def _closed_squares(proof: Proof, value: Ratio) -> list[Square] | None:
    """Each summand is one inner product or trace, times a scalar that is not negative."""
    ring = algebra_of(proof).ring
    if value.bottom or len(value.top) > _WORDS or not closed_atoms(ring, value):
        return None
    squares = []
    for powers, coefficient in value.top.items():
        if coefficient < 0:
            return None
        rest, square = Ratio.of(coefficient, powers), Square(ONE, ONE, ONE)
        for atom in closed_atoms(ring, rest)[:1]:
            found = _closed_square(proof, atom) if dict(powers)[atom] == 1 else square
            if found is None:
                return None
            if found is not square:
                rest, square = rest / Ratio.of(1, ((atom, 1),)), found
        scale = _nonnegative_term(proof, rest)
        if scale is None:
            return None
        squares.append(square._replace(scale=scale))
    return squares


def closed_atoms(ring: Ring, value: Ratio) -> list[int]:
    return [atom for atom in value.atoms() if ring.atoms[atom].kind in ("inner", "trace")]


def _closed_square(proof: Proof, atom: int) -> Square | None:
    ring = algebra_of(proof).ring
    kind, word = ring.atoms[atom][:2]
    if kind == "inner":
        return _halved(proof, word, SCALAR[0])
    turns = [word[cut:] + word[:cut] for cut in range(len(word))]
    for turn in turns:
        if square := _halved(proof, turn, ring.atoms[turn[0]].rows):
            return square
    for turn in turns:
        right = ring.atom_term(turn[-1])
        if proof.scope.signs.nonnegative(right):
            if square := _halved(proof, turn[:-1], right.shape[0]):
                return square._replace(right=right)
    return None
