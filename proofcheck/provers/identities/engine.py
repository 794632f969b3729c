"""The equations that a (sub)proof knows, and proofs of what follows from them by algebra."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial

from ...kernel.errors import Undecided
from ...kernel.language.shapes import SCALAR, Axis, is_square, leaves
from ...kernel.language.terms import COMPARISONS, Term, gap, make
from ...sampling.rewriting import outside_means
from ..dispatch import ORDERS
from ..proof import Effort, Proof
from .commutative_groebner import ScalarBasis
from .free_algebra import Element, Elements, Ring, assembled, cell_of, is_zero, sum_of
from .groebner import WordBasis
from .rational_functions import NOUGHT, UNIT, Ratio
from .units import Units
from .zeros import Multiple, Zero, combination

# For each effort: the longest overlap beyond the goal's own words, and how many overlaps in all.
COMPLETION = {Effort.QUICK: (2, 40), Effort.NORMAL: (6, 600), Effort.FULL: (12, 6000)}
_RING_OPERATIONS = ("add", "neg", "mul", "div", "transpose", "blocks", "trace")
_CLOSED_WORDS = 600  # inner products and traces whose equations are written down


class Algebra:
    """Get it with `identities.algebra_of(proof)`. `describe` adds the equations of a function's
    value, such as X*inv(X) = I."""

    def __init__(self, proof: Proof, describe: Callable[[Algebra, Term], None]) -> None:
        self.proof = proof
        self.ring = Ring(proof.scope.normal)
        self.units = Units(proof, self.ring)
        self.scalars = ScalarBasis(proof, self.ring, self._rank, self._is_unit)
        self.words = WordBasis(proof, self.ring, self.scalars, self._is_unit)
        self.calls: list[Term] = []  # the defined values of functions that it has met
        self._describe = describe
        self._formulas: dict[Term, tuple[Term, Callable[[], bool]]] = {}
        self._seen: set[Hashable] = set()
        self._is_busy = False

    def _is_unit(self, value: Ratio) -> bool:
        return self.units.is_unit(value)

    def _rank(self, atom: int) -> tuple[int, ...]:
        """Variables are least, then inner products and traces by weight, then functions."""
        kind, source = self.ring.atoms[atom][:2]
        if kind != "block":
            return 1, self.words.weight(source)
        return (0, 0) if source[0].op in ("var", "transpose") else (2, source[0].depth)

    @contextmanager
    def _changing_bases(self) -> Iterator[None]:
        """Proving a coefficient non-zero may come back here; it then gets the bases as they are."""
        self._is_busy = True
        try:
            yield
        finally:
            self._is_busy = False

    def is_new(self, key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    # What is known

    def absorb(self, term: Term) -> None:
        """Take in the premises, and the equations of each defined function in the term."""
        for premise in self.proof.premises():
            if premise.op in (*COMPARISONS, "invertible") and self.is_new(premise):
                self._absorb_premise(premise)
        for part in outside_means(term):
            if part.op in ("add", "neg", "mul", "transpose", "blocks", "and") or not part.args:
                continue
            if part.op not in (*COMPARISONS, "invertible") and ("call", part) not in self._seen:
                if self.proof.scope.is_defined(part) and self.is_new(("call", part)):
                    self.calls.append(part)
                    self._describe(self, part)

    def _absorb_premise(self, premise: Term) -> None:
        self.absorb(premise)
        if premise.op == "=":
            self.add_equation(premise)
        elif premise.op in ORDERS and not premise.args[0].is_scalar:
            matrix = gap(premise)
            symmetry = make("=", make("transpose", matrix), matrix)
            self.add_equation(symmetry, lambda: self.proof.textbook("order_is_symmetric", X=matrix))

    def add_equation(self, equation: Term, justify: Callable[[], bool] = lambda: True) -> None:
        """`justify` makes the equation hold. It is called only if a proof needs the equation."""
        difference = gap(equation)

        def known(i: int, j: int, is_transposed: bool) -> Callable[[], Term]:
            def term() -> Term:
                if not (self.proof.holds(equation) or (justify() and self.proof.holds(equation))):
                    raise Undecided("an equation that the search relied on was not accepted")
                cell = cell_of(difference, i, j)
                return make("transpose", cell) if is_transposed else cell

            return term

        heights, widths = (leaves(axis) for axis in difference.shape)
        cells = [
            (cell, (heights[i], widths[j]), i, j)
            for i, row in enumerate(self.ring.elements(difference))
            for j, cell in enumerate(row)
            if cell
        ]
        for cell, shape, i, j in cells:
            self.words.add(Zero(cell, shape, known(i, j, False)))
        for cell, shape, i, j in cells:
            if shape != SCALAR:
                self.words.add(Zero(self.ring.transposed(cell), shape[::-1], known(i, j, True)))

    def add_formula(self, call: Term, formula: Term, justify: Callable[[], bool]) -> None:
        """An equation that proofs use by writing the formula in place of the call."""
        self._formulas[call] = formula, justify
        self.add_equation(make("=", call, formula), justify)

    def _with_formulas(self, term: Term, used: dict[Term, None]) -> Term:
        done: dict[Term, Term] = {}
        for part in outside_means(term):
            if part in self._formulas:
                done[part] = self._formulas[part][0]
            elif part.op in _RING_OPERATIONS and any(arg in done for arg in part.args):
                # A denominator stays as it is: that is the form in which it is known non-zero.
                count = 1 if part.op == "div" else len(part.args)
                args = [done.get(arg, arg) for arg in part.args[:count]]
                done[part] = make(part.op, *args, *part.args[count:], data=part.data)
        used |= dict.fromkeys(part for part in done if part in self._formulas)
        return done.get(term, term)

    # Reduction

    def advance(self, longest: int = 0, overlaps: int = 0) -> bool:
        """Take in the waiting equations and complete a little. Returns whether there was work."""
        if self._is_busy:
            return False
        with self._changing_bases():
            return self.words.advance(longest, overlaps) | self.scalars.advance(overlaps // 2)

    def reduced(self, element: Element, used: list[Multiple] | None = None) -> Element:
        """The remainder by the rules found so far. What was taken off is appended to `used`."""
        used = [] if used is None else used
        self.advance()
        rest = self.words.reduced(element, used)
        while self._relate_closed_words(rest):
            rest = self.words.reduced(rest, used)
        return rest

    def reduced_grid(self, term: Term) -> Elements:
        self.absorb(term)
        return [[self.reduced(cell) for cell in row] for row in self.ring.elements(term)]

    def value(self, scalar: Term) -> Ratio:
        return self.reduced_grid(scalar)[0][0].get((), NOUGHT)

    def reduces_to_zero(self, term: Term) -> bool:
        """By the rules found so far."""
        return is_zero(self.reduced_grid(term))

    def vanishes(self, term: Term, effort: Effort = Effort.QUICK) -> bool:
        """After completing the rules."""
        return is_zero(self.remainder(term, effort)[0])

    def _relate_closed_words(self, element: Element) -> bool:
        """Add what the rules say of the inner products and traces in the coefficients."""
        if self._is_busy or not self.words.rules:
            return False
        related = [rule.element for rule in self.scalars.rules.values()]
        waiting = [a for e in (element, *related) for c in e.values() for a in c.atoms()]
        found: list[Zero] = []
        visited: set[int] = set()
        while waiting and len(visited) < _CLOSED_WORDS:
            atom = waiting.pop()
            if atom not in visited and self.ring.atoms[atom].kind in ("inner", "trace"):
                visited.add(atom)
                for zero in self._closed_word_equations(atom):
                    found.append(zero)
                    waiting += [a for c in zero.element.values() for a in c.atoms()]
        with self._changing_bases():
            for zero in reversed(found):
                self.scalars.add(zero)
        return bool(found)

    def _closed_word_equations(self, atom: int) -> Iterator[Zero]:
        kind, source = self.ring.atoms[atom][:2]
        for word in (source, self.ring.normal.transposed_word(source)):
            for cut in range(len(word) if kind == "trace" else 1):
                turned = word[cut:] + word[:cut]
                matches = (m for m in self.words.matches(turned) if kind == "inner" or not m[0])
                match = next(matches, None)
                if match and self.is_new((turned, match[1])):
                    size = self.ring.atoms[turned[0]].rows
                    zero = self.zero_of(Multiple(UNIT, *match), size)
                    yield zero if kind == "inner" else self.scalars.trace_of(zero)

    def zero_of(self, multiple: Multiple, size: Axis) -> Zero:
        def justify() -> Term:
            return combination(self.ring, [multiple], (size, size))

        return Zero(self.words.expanded(multiple), (size, size), justify)

    def remainder(
        self, term: Term, effort: Effort | None = None
    ) -> tuple[Elements, list[list[list[Multiple]]]]:
        """Complete the bases until the term reduces to zero or the effort is spent.
        Returns what is left of each block, and what was taken off it."""
        self.absorb(term)
        rest = self.ring.elements(term)
        used: list[list[list[Multiple]]] = [[[] for _ in row] for row in rest]
        extra, budget = COMPLETION[self.proof.effort if effort is None else effort]
        longest = extra + max(map(len, [(), *self.words.rules, *self._words_in(rest)]))
        batch = 2
        while True:
            rest = [list(map(self.reduced, *pair)) for pair in zip(rest, used, strict=True)]
            if is_zero(rest):
                return rest, used
            if budget <= 0 or not self.advance(longest, batch):
                return rest, used
            budget, batch = budget - batch, min(batch + batch // 2, 100)

    def _words_in(self, grid: Elements) -> Iterator[tuple[int, ...]]:
        for word, coefficient in (pair for row in grid for cell in row for pair in cell.items()):
            yield word
            atoms = (self.ring.atoms[atom] for atom in coefficient.atoms())
            yield from (atom.source for atom in atoms if atom.kind in ("inner", "trace"))

    # Proofs

    def conclude(self, shows: Term, form: Term | None = None, effort: Effort | None = None) -> bool:
        """Prove a relation whose gap equals `form` modulo the known equations.

        The shape of `form` must show the sign (see kernel/signs.py). An equation needs none.
        """
        if not self.proof.define(shows) or not (form is None or self.proof.define(form)):
            return False
        subject = _subject(shows)
        difference = subject if form is None else subject - form
        if self.ring.normal.vanishes(difference):
            return self.proof.algebra(shows, form)
        self.absorb(difference)
        calls: dict[Term, None] = {}
        sides = [self._with_formulas(side, calls) for side in shows.args]
        explicit = _subject(make(shows.op, *sides))
        rest, used = self.remainder(explicit if form is None else explicit - form, effort)
        if not is_zero(rest):
            return False
        summands = [] if form is None else [form]
        for call in calls:
            formula, justify = self._formulas[call]
            if not (self.proof.holds(make("=", call, formula)) or justify()):
                return False
        for index, (side, new) in enumerate(zip(shows.args, sides, strict=True)):
            link = make("=", side, new)
            if new is not side:
                if not (self.proof.holds(link) or self.proof.step("congruence", link)):
                    return False
                is_subtracted = index != (shows.op in ("<", "<="))
                summands.append(-gap(link) if is_subtracted else gap(link))
        if any(map(any, used)):
            summands.append(assembled(used, subject.shape, partial(combination, self.ring)))
        return self.proof.algebra(shows, sum_of(summands, subject.shape))

    def equate(self, left: Term, right: Term, effort: Effort | None = None) -> bool:
        equation = make("=", left, right)
        return self.proof.holds(equation) or self.conclude(equation, None, effort)

    def invertible_premises(self) -> list[Term]:
        """The matrices that the premises call invertible or definite."""
        premises = self.proof.premises()
        subjects = (_subject(fact) for fact in premises if fact.op in ("invertible", "<", ">"))
        return [term for term in subjects if not term.is_scalar and is_square(term.shape)]


def _subject(relation: Term) -> Term:
    return relation.args[0] if relation.op == "invertible" else gap(relation)
