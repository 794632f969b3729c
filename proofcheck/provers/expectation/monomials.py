"""A term as a sum of monomials in what is still to come, with known coefficients."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ...kernel.language.shapes import Shape
from ...kernel.language.terms import Term, identity
from ...kernel.polynomials import Polynomial, Powers, Word
from ..identities.free_algebra import Ring, assembled, product_of, quotient_term, sum_of
from ..identities.rational_functions import Ratio
from ..interpolation.gathering import CALLS
from ..proof import Proof
from .laws import Time, is_fixed


class Monomial(NamedTuple):
    powers: Powers
    word: Word
    cell: tuple[int, int] = (0, 0)


class Future:
    """What is not known at a time."""

    def __init__(self, proof: Proof, time: Time) -> None:
        self._proof, self.time = proof, time
        self.ring = Ring(proof.scope.normal)
        self._answers: dict[Term | int, bool] = {}

    def has(self, term: Term) -> bool:
        if term not in self._answers:
            self._answers[term] = not is_fixed(self._proof, term, self.time)
        return self._answers[term]

    def has_atom(self, atom: int) -> bool:
        if atom not in self._answers:
            kind, source = self.ring.atoms[atom][:2]
            if kind in ("inner", "trace"):
                self._answers[atom] = any(map(self.has_atom, source))
            else:
                self._answers[atom] = self.has(self.ring.atom_term(atom))
        return self._answers[atom]

    def rows(self, term: Term) -> dict[Monomial, Ratio]:
        """The coefficients that do not vanish. They are scalars, so a word stays whole."""
        parts: dict[Monomial, Polynomial] = {}
        for i, row in enumerate(self.ring.normal.grid(term)):
            for j, cell in enumerate(row):
                for (powers, word), coefficient in cell.items():
                    late = tuple(pair for pair in powers if self.has_atom(pair[0]))
                    known = tuple(pair for pair in powers if pair not in late)
                    parts.setdefault(Monomial(late, word, (i, j)), {})[known, ()] = coefficient
        elements = ((monomial, self.ring.element(part)) for monomial, part in parts.items())
        return {monomial: element[()] for monomial, element in elements if element}

    def letters(self, monomial: Monomial) -> list[int]:
        """Those that are still to come, each as often as it is a factor."""
        found = list(monomial.word)
        for atom, exponent in monomial.powers:
            kind, source = self.ring.atoms[atom][:2]
            found += abs(exponent) * list(source if kind in ("inner", "trace") else [atom])
        return list(filter(self.has_atom, found))

    def rank(self, monomial: Monomial) -> tuple[int, int]:
        """Values of functions come first, since their bounds bring in powers of the noise.
        An oracle, which takes a point with a sample stacked below it, is noise itself."""
        letters = self.letters(monomial)
        sources = (self.ring.atoms[a].source for a in letters if self.ring.atoms[a].kind == "block")
        terms = (s[0].args[0] if s[0].op == "transpose" else s[0] for s in sources)
        return sum(term.op in CALLS and term.args[-1].op != "blocks" for term in terms), len(
            letters
        )

    def factors(self, monomial: Monomial) -> list[Term]:
        scalars = [(self.ring.atom_term(atom), exponent) for atom, exponent in monomial.powers]
        return [quotient_term(Fraction(1), scalars), *self.ring.word_factors(monomial.word)]

    def term(self, monomial: Monomial) -> Term:
        return product_of(self.factors(monomial))

    def tidy(self, term: Term) -> Term:
        rows = self.rows(term)

        def cell(place: tuple[int, int], shape: Shape) -> Term:
            summands = [
                self.ring.multiple(c, [self.term(m), *([] if m.word else [identity(shape[0])])])
                for m, c in rows.items()
                if m.cell == place
            ]
            return sum_of(summands, shape)

        grid = self.ring.normal.grid(term)
        places = [[(i, j) for j in range(len(row))] for i, row in enumerate(grid)]
        return assembled(places, term.shape, cell)
