"""The equations of an algorithm as substitutions, which leave only independent vectors."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ...kernel.language.terms import Term, gap, make
from ...kernel.polynomials import Word, powers_product
from ..identities.free_algebra import (
    Element,
    cell_of,
    minus,
    plus,
    product_of,
    scaled,
    sum_of,
)
from ..identities.laurent import collected
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, UNIT, Ratio
from ..matching import Instance, Lemma
from ..proof import Proof

LENGTHS = ("norm", "abs")


class _Zero(NamedTuple):
    """A term whose form shows it to vanish, once the lemmas hold."""

    term: Term
    needs: tuple[Lemma, ...]


class _Rule(NamedTuple):
    """This power of an atom is the image plus the zero."""

    image: Element
    zero: _Zero
    power: int = 1


_Trail: TypeAlias = "dict[_Zero, Ratio]"  # what a reduction took off


class Equations:
    """The square of a length becomes an inner product, unless the length is in `kept_lengths`."""

    def __init__(self, proof: Proof) -> None:
        self._proof, self.ring = proof, algebra_of(proof).ring
        self._rules: dict[int, _Rule] = {}
        self._derived: dict[int, _Rule | None] = {}
        self._images: dict[int, Element] = {}
        self.kept_lengths: list[int] = []

    def value(self, scalar: Term) -> Ratio:
        return self._reduced(self.ring.elements(scalar)[0][0]).get((), NOUGHT)

    def cells(self, term: Term) -> list[Element]:
        """A vector has one, unless its size is a number or a partition."""
        return [self._reduced(cell) for row in self.ring.elements(term) for cell in row]

    def key(self, term: Term) -> tuple[frozenset[tuple[Word, Ratio]], ...]:
        """The same for terms that the equations make equal."""
        return tuple(frozenset(cell.items()) for cell in self.cells(term))

    def operator(self, atom: int) -> str:
        kind, source = self.ring.atoms[atom][:2]
        return str(source[0].op if kind == "block" else kind)

    def square_of(self, length: int) -> Lemma:
        term = self.ring.atom_term(length)
        if term.op == "abs":
            return Instance(self._proof, "abs_squared", x=term.args[0]).facts()[0]
        return Instance(self._proof, "vector_norm", v=term.args[0]).facts()[0]

    def is_length(self, atom: int) -> bool:
        return self.operator(atom) in LENGTHS and self.ring.atom_term(atom).args[0].shape[1] == 1

    def keep_length(self, length: int) -> None:
        self.kept_lengths.append(length)
        self._derived, self._images = {}, {}

    def add(self, equation: Lemma) -> bool:
        """Solve for the left side if it can, or else for the latest atom. Says whether it could."""
        difference, is_solved = gap(equation.formula), True
        lefts = self.ring.elements(equation.formula.args[0])
        for i, row in enumerate(self.ring.elements(difference)):
            zero = _Zero(cell_of(difference, i, 0), (equation,))
            is_solved &= self._add(row[0], list(self._alone(lefts[i][0])), zero)
        return is_solved

    def _add(self, element: Element, wished: list[int], zero: _Zero) -> bool:
        trail: _Trail = {}
        rest = self._reduced(element)
        options = self._alone(rest)
        if not options:
            return not rest
        atom = wished[0] if len(wished) == 1 and wished[0] in options else max(options)
        others = minus(element, scaled(options[atom], self._element(atom)))
        if self._leads_to(others, atom, set()):
            element = self._reduced(element, trail)
            taken = self._written(trail, zero.term)
            zero = _Zero(zero.term - taken.term, zero.needs + taken.needs)
        scale = UNIT / options[atom]
        zero = _Zero(self.ring.multiple(scale, [zero.term]), zero.needs)
        self._rules[atom] = _Rule(minus(self._element(atom), scaled(scale, element)), zero)
        self._derived, self._images = {}, {}
        return True

    def _leads_to(self, element: Element, atom: int, seen: set[int]) -> bool:
        """Whether substituting ever meets the atom. If not, a short image will do for it."""
        atoms = [*element[()].atoms()] if () in element else [word[-1] for word in element]
        for other in atoms:
            if other not in seen:
                seen.add(other)
                rule = self._rule(other)
                if other == atom or (rule and self._leads_to(rule.image, atom, seen)):
                    return True
        return False

    def _element(self, atom: int) -> Element:
        is_scalar = self.ring.atoms[atom].rows == 1
        return {(): Ratio.of(1, ((atom, 1),))} if is_scalar else {(atom,): UNIT}

    def _alone(self, element: Element) -> dict[int, Ratio]:
        """The atoms that occur once, with their coefficients, if those are safe to divide by."""
        if () not in element:
            letters = [letter for word in element for letter in word]
            for atom in (a for c in element.values() for a in c.atoms()):
                letters += self.ring.atoms[atom].source if self.operator(atom) == "inner" else ()
            once = {w[0]: c for w, c in element.items() if len(w) == 1 == letters.count(w[0])}
        else:
            value = element[()]
            atoms = [a for a in value.atoms() if self.operator(a) not in ("inner", *LENGTHS)]
            parts = {a: value.by_degree(a) for a in atoms if not _is_below(value, a)}
            once = {a: part[1] for a, part in parts.items() if part.keys() - {0} == {1}}
        if numeric := {atom: c for atom, c in once.items() if c.value is not None}:
            return numeric
        is_unit = self._proof.scope.signs.invertible
        return {atom: c for atom, c in once.items() if is_unit(self.ring.ratio_term(c))}

    # Reduction

    def _rule(self, atom: int) -> _Rule | None:
        if atom not in self._derived:
            self._derived[atom] = self._rules.get(atom) or self._implied(atom)
        return self._derived[atom]

    def _implied(self, atom: int) -> _Rule | None:
        if self.is_length(atom) and atom not in self.kept_lengths:
            square = self.square_of(atom)
            image = self.ring.elements(square.formula.args[1])[0][0]
            return _Rule(image, _Zero(gap(square.formula), (square,)), 2)
        if self.operator(atom) != "inner":
            return None
        word = self.ring.atoms[atom].source
        return self._of_word(word) or self._of_word(self.ring.normal.transposed_word(word))

    def _of_word(self, word: Word) -> _Rule | None:
        rule = self._rules.get(word[-1])
        if rule is None or len(word) == 1:
            return rule
        term = product_of([*self.ring.word_factors(word[:-1]), rule.zero.term])
        return _Rule(self.ring.times({word[:-1]: UNIT}, rule.image), _Zero(term, rule.zero.needs))

    def _reduced(self, element: Element, trail: _Trail | None = None) -> Element:
        while parts := self._stepped(element, trail):
            element = plus(*parts)
        return element

    def _stepped(self, element: Element, trail: _Trail | None) -> list[Element]:
        """Summands after one round of substitution; none if no rule applies."""
        parts: list[Element] = []
        is_changed = False
        for atom, rule, c, unchanged in self._redexes(element):
            if rule is None:
                parts.append(unchanged)
                continue
            image, is_changed = rule.image, True
            if trail is not None:
                trail[rule.zero] = trail.get(rule.zero, NOUGHT) + c
            elif atom is not None:
                if atom not in self._images:
                    self._images[atom] = self._reduced(image)
                image = self._images[atom]
            parts.append(scaled(c, image))
        return parts if is_changed else []

    def _redexes(self, element: Element) -> list[tuple[int | None, _Rule | None, Ratio, Element]]:
        """For each summand: its atom, the rule that applies, its cofactor, and itself."""
        if () not in element:
            return [
                (word[0] if len(word) == 1 else None, self._of_word(word), c, {word: c})
                for word, c in element.items()
            ]
        found: list[tuple[int | None, _Rule | None, Ratio, Element]] = []
        value = element[()]
        for powers, top in collected(value.top, lambda a: self._rule(a) is not None).items():
            part = Ratio.cancelled(top, value.bottom)
            for atom, exponent in powers:
                if (rule := self._rule(atom)) and exponent >= rule.power:
                    rest = Ratio.of(1, powers_product(powers, ((atom, -rule.power),)))
                    found.append((atom, rule, part * rest, {}))
                    break
            else:
                found.append((None, None, NOUGHT, {(): part * Ratio.of(1, powers)}))
        return found

    def _written(self, trail: _Trail, like: Term) -> _Zero:
        used = {zero: c for zero, c in trail.items() if c}
        summands = [self.ring.multiple(c, [zero.term]) for zero, c in used.items()]
        needs = dict.fromkeys(need for zero in used for need in zero.needs)
        return _Zero(sum_of(summands, like.shape), tuple(needs))

    # Proofs

    def conclude(self, goal: Term, form: Term | None = None) -> bool:
        """Prove a relation whose gap reduces to what `form` does. An equation needs no form."""
        difference = gap(goal) if form is None else gap(goal) - form
        cells = []
        for i, row in enumerate(self.ring.elements(difference)):
            trail: _Trail = {}
            self._reduced(row[0], trail)
            zero = self._written(trail, cell_of(difference, i, 0))
            if not all(is_shown(self._proof, need) for need in zero.needs):
                return False
            cells.append(zero.term)
        zeros = make("blocks", *cells, data=1)
        return algebra_of(self._proof).conclude(goal, zeros if form is None else form + zeros)

    def equality(self, left: Term, right: Term) -> Lemma | None:
        """If the equations so far give it. Later ones may rest on it, so they have no part."""
        equation, difference = make("=", left, right), left - right
        if any(self.cells(difference)):
            return None
        then = Equations(self._proof)
        then._rules = dict(self._rules)
        return Lemma(equation, lambda: then.conclude(equation))


def is_shown(proof: Proof, lemma: Lemma) -> bool:
    return proof.holds(lemma.formula) or (lemma.justify() and proof.holds(lemma.formula))


def _is_below(value: Ratio, atom: int) -> bool:
    return any(a == atom for factor in value.bottom for powers, _ in factor for a, _ in powers)
