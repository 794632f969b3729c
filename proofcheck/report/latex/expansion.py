"""Products multiplied out, and cancelled by known equations, as terms that read well.

Nothing leaves here unless it passes the test of the kernel's algebra rule.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import gcd, lcm, prod
from operator import mul
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.shapes import Shape, leaves
from ...kernel.language.terms import (
    ONE,
    Term,
    block,
    blocks,
    gap,
    identity,
    make,
    number,
    rows_of,
    subterms,
    zeros,
)
from ...kernel.polynomials import (
    Monomial,
    Polynomial,
    Powers,
    Word,
    negated,
    powers_product,
    powers_raised,
    total,
)
from ...kernel.scope import Scope
from ...printing import Printer, as_block

_LONGEST = 40  # monomials in one block; more than that helps no reader
_REWRITES = 200
_NUMBERS = ("real", "integer")


class _Rule(NamedTuple):
    """`word` may be replaced, since `zero` is that word less simpler ones."""

    word: Word
    zero: Term
    fact: Term  # as it is cited


class Expander:
    """Raises `Undecided` where an expansion would not be readable."""

    def __init__(self, scope: Scope, facts: Sequence[Term]) -> None:
        self._scope, self._normal = scope, scope.normal
        self._printer = Printer(scope.names)
        lets = list(scope.names.expansions.values())
        self._scalar_lets = [t for t in lets if t.is_scalar and t.op in ("mul", "div") and t.free]
        self._sums = [s for t in lets for s in subterms(t) if s.is_scalar and s.op == "add"]
        self._sums = list(dict.fromkeys(self._sums))
        self._rules = [rule for fact in facts for rule in self._rules_of(fact)]

    def expanded(self, term: Term) -> Term:
        """The term as a matrix of sums of products."""
        rows = zip(self._normal.grid(term), leaves(term.shape[0]), strict=True)
        widths = leaves(term.shape[1])
        result = blocks(
            [[self._sum(p, (h, w)) for p, w in zip(row, widths, strict=True)] for row, h in rows]
        )
        return self._checked(result, term)

    def row_by_column(self, left: Term, right: Term) -> Term:
        """The product of two block matrices, with each entry as a sum of products of blocks."""
        first, second = (self._cells(factor) for factor in (left, right))
        if len(first[0]) != len(second):
            raise Undecided("the partitions differ")

        def entry(row: list[Term], column: Sequence[Term]) -> Term:
            products = [a * b for a, b in zip(row, column, strict=True)]
            kept = [p for p in products if not any(x is zeros(x.shape) for x in p.args)]
            return make("add", *kept) if kept else zeros(products[0].shape)

        columns = list(zip(*second, strict=True))
        product = blocks([[entry(row, column) for column in columns] for row in first])
        return self._checked(product, left * right)

    def shortest(self, scalar: Term) -> tuple[bool, Term]:
        """Whether a sign is taken out of the scalar, and the rest in the fewest symbols."""
        polynomial = self._normal.grid(scalar)[0][0]
        if 0 < len(polynomial) <= _LONGEST:
            is_negative, short = self._factored(polynomial)
            if self._size(short) < self._size(scalar) and self._scope.is_defined(short):
                return is_negative, short
        return False, scalar

    def factored(self, scalar: Term) -> tuple[bool, Term]:
        """The sign and the rest, also with factors such as `k + 1` taken out."""
        polynomial = self._normal.grid(scalar)[0][0]
        if not 0 < len(polynomial) <= _LONGEST:
            raise Undecided("the expansion is too long")
        names = sorted((x for x in scalar.free if x.is_scalar and x.data[1] in _NUMBERS), key=repr)
        linear = [factor for x in names for factor in self._linear_factors(polynomial, x)]
        forms = (self._factored(polynomial, extra) for extra in ([linear, []] if linear else [[]]))
        is_negative, rest = min(forms, key=lambda form: self._size(form[1]))
        if not self._normal.vanishes(scalar + rest if is_negative else scalar - rest):
            raise Undecided("the factors differ from their term")
        return is_negative, rest

    def _linear_factors(self, polynomial: Polynomial, x: Term) -> list[Term]:
        """Those of `x + 1`, `x + 2` and `1 - x` at whose root the polynomial vanishes."""
        (((atom, _),), _) = next(iter(self._normal.grid(x)[0][0]))
        factors = []
        for root, factor in ((-1, x + ONE), (-2, x + number(2)), (1, ONE - x)):
            values: dict[Powers, Fraction] = {}
            for (powers, _), coefficient in polynomial.items():
                rest = tuple(pair for pair in powers if pair[0] != atom)
                value = coefficient * Fraction(root) ** dict(powers).get(atom, 0)
                values[rest] = values.get(rest, Fraction(0)) + value
            factors += [factor] * (not any(values.values()))
        return factors

    def _cells(self, matrix: Term) -> list[list[Term]]:
        if matrix.op != "blocks" or len(matrix.args) != prod(len(leaves(a)) for a in matrix.shape):
            matrix = self.expanded(matrix)
        return rows_of(matrix.args, matrix.data) if matrix.op == "blocks" else [[matrix]]

    def _checked(self, result: Term, term: Term) -> Term:
        if not (self._normal.vanishes(term - result) and self._scope.is_defined(result)):
            raise Undecided("the expansion differs from its term")
        return result

    def _size(self, term: Term) -> int:
        if not term.args or self._printer.abbreviation(term):
            return 1
        return (term.op == "div") + sum(map(self._size, term.args))

    def cancelled(self, term: Term) -> tuple[Term, list[Term]]:
        """The expansion after cancelling, and the facts that this used."""
        used: list[Term] = []
        expansion = self.expanded(term)
        if expansion.op != "blocks":
            return self._cancelled_block(expansion, used), used
        cells = [self._cancelled_block(cell, used) for cell in expansion.args]
        return make("blocks", *cells, data=expansion.data), used

    def _cancelled_block(self, cell: Term, used: list[Term]) -> Term:
        polynomial = self._normal.grid(cell)[0][0]
        known_zeros = [zeros(cell.shape)]
        while len(known_zeros) < _REWRITES and (found := self._rewrite(polynomial)):
            known_zeros.append(found[0])
            polynomial = total([polynomial, negated(self._normal.grid(found[0])[0][0])])
            if found[1] not in used:
                used.append(found[1])
        result, form = self._sum(polynomial, cell.shape), make("add", *known_zeros)
        if not self._scope.signs.zero(form):
            raise Undecided("the cancellation does not follow")
        return self._checked(result, cell - form)

    def _rewrite(self, polynomial: Polynomial) -> tuple[Term, Term] | None:
        for rule in self._rules:
            for (powers, word), coefficient in polynomial.items():
                for start in range(len(word)):
                    if word[start : (end := start + len(rule.word))] == rule.word:
                        left, right = self._letters(word[:start]), self._letters(word[end:])
                        scale = number(coefficient) * self._monomial(powers, Fraction(1))
                        return reduce(mul, [scale, *left, rule.zero, *right]), rule.fact
        return None

    def _rules_of(self, fact: Term) -> list[_Rule]:
        rules = []
        if fact.op == "=" and not fact.args[0].is_scalar:
            heights, widths = map(leaves, fact.args[0].shape)
            for i, row in enumerate(self._normal.grid(fact.args[0])):
                for j, left in enumerate(row):
                    zero = block(gap(fact), heights, i, widths, j)
                    if len(left) != 1 or not (word := next(iter(left))[1]):
                        continue
                    rest = dict(self._normal.grid(zero)[0][0])
                    if rest.pop(((), word), None) != 1:
                        continue
                    is_solved = len(word) == 1 and all(word[0] not in w for _, w in rest)
                    if is_solved or all(len(w) < len(word) for _, w in rest):
                        mirror = self._normal.transposed_word(word)
                        rules.append(_Rule(word, zero, fact))
                        if mirror != word:
                            rules.append(_Rule(mirror, make("transpose", zero), self._mirror(fact)))
        return rules

    def _mirror(self, fact: Term) -> Term:
        """`inv(P)*P = I` for `P*inv(P) = I`, where transposing changes no letter."""
        sides = [self._normal.grid(side)[0][0] for side in fact.args]
        letters = [letter for side in sides for _, word in side for letter in word]
        if fact.args[1].op == "I" and len(leaves(fact.args[1].shape[0])) == 1:
            if all(self._normal.atoms[letter].transposed == letter for letter in letters):
                return make("=", self.expanded(make("transpose", fact.args[0])), fact.args[1])
        return fact

    def _atom(self, index: int) -> Term:
        atom = self._normal.atoms[index]
        if atom.kind == "group":
            return self._plain_sum(atom.source)
        if atom.kind != "block":
            product: Term = reduce(mul, self._letters(atom.source))
            return make("trace", product) if atom.kind == "trace" else product
        whole, i, j = atom.source
        entry = block(whole, leaves(whole.shape[0]), i, leaves(whole.shape[1]), j)
        if entry is not whole and not as_block(entry):
            raise Undecided("the entry has no name")
        return entry

    def _letters(self, word: Word) -> list[Term]:
        return [self._atom(letter) for letter in word]

    def _sum(self, polynomial: Polynomial, shape: Shape) -> Term:
        if len(polynomial) > _LONGEST:
            raise Undecided("the expansion is too long")
        by_word: dict[Word, Polynomial] = {}
        for (powers, word), coefficient in polynomial.items():
            by_word.setdefault(word, {})[powers, ()] = coefficient
        if shape == (1, 1):
            return self._plain_sum(polynomial)
        summands = []
        for word, scalar in by_word.items():
            is_negative, factor = self._factored(scalar)
            letters = self._letters(word) or [identity(shape[0])]
            summand = reduce(mul, letters if factor is ONE else [factor, *letters])
            summands.append(-summand if is_negative else summand)
        return make("add", *summands) if summands else zeros(shape)

    def _plain_sum(self, scalar: Polynomial) -> Term:
        terms = [(c < 0, self._monomial(powers, abs(c))) for (powers, _), c in scalar.items()]
        terms.sort(key=lambda pair: (pair[0], pair[1].op == "num"))
        return make(
            "add", *(-t if is_negative else t for is_negative, t in terms or [(False, number(0))])
        )

    def _factored(self, scalar: Polynomial, others: Sequence[Term] = ()) -> tuple[bool, Term]:
        """The sign, and the rest as a product with the sums that the author's `let`s contain."""
        sums: list[Term] = []
        for candidate in (*self._sums, *others):
            divisor = self._normal.grid(candidate)[0][0]
            while len(divisor) > 1 and (quotient := self._quotient(scalar, divisor)):
                scalar = quotient
                sums.append(candidate)
        values = list(scalar.values())
        size = Fraction(gcd(*(v.numerator for v in values)), lcm(*(v.denominator for v in values)))
        is_negative = max(values) < 0
        common = _common_powers(scalar)
        if len(scalar) == 1:
            return is_negative, self._monomial(common, size, sums)

        def taking_out(powers: Powers) -> Term:
            unit: Polynomial = {(powers_raised(powers, -1), ()): (-1 if is_negative else 1) / size}
            rest = self._plain_sum(self._normal.product(scalar, unit))
            return self._monomial(powers, size, [*sums, rest])

        above = tuple(pair for pair in common if pair[1] > 0)
        return is_negative, min(map(taking_out, (common, above, ())), key=self._size)

    def _quotient(self, scalar: Polynomial, divisor: Polynomial) -> Polynomial | None:
        atoms = sorted({atom for powers, _ in (*scalar, *divisor) for atom, _ in powers})

        def degrees(monomial: Monomial) -> list[int]:
            return [dict(monomial[0]).get(atom, 0) for atom in atoms]

        lead = max(divisor, key=degrees)
        quotient: Polynomial = {}
        for _ in range(len(scalar)):
            top = max(scalar, key=degrees)
            powers = powers_product(top[0], powers_raised(lead[0], -1))
            part: Polynomial = {(powers, ()): scalar[top] / divisor[lead]}
            quotient |= part
            scalar = total([scalar, negated(self._normal.product(part, divisor))])
            if not scalar:
                return quotient
        return None

    def _is_simpler(self, new: Powers, old: Powers) -> bool:
        """A new denominator could be the very one whose terms are being written."""
        added = (self._normal.atoms[atom] for atom in dict(new).keys() - dict(old).keys())
        return _degree(new) < _degree(old) and all(atom.kind != "group" for atom in added)

    def _monomial(self, powers: Powers, size: Fraction, sums: Sequence[Term] = ()) -> Term:
        exponents: dict[Term, int] = {}
        for let in self._scalar_lets:
            monomials = list(self._normal.grid(let)[0][0].items())
            if len(monomials) == 1 and monomials[0][1] == 1 and _degree(monomials[0][0][0]) > 1:
                for step in (1, -1):
                    divisor = powers_raised(monomials[0][0][0], -step)
                    while self._is_simpler(rest := powers_product(powers, divisor), powers):
                        powers, exponents[let] = rest, exponents.get(let, 0) + step
        factors = [(self._atom(atom), exponent) for atom, exponent in powers]
        for factor, exponent in [*factors, *((s, 1) for s in sums)]:
            exponents[factor] = exponents.get(factor, 0) + exponent
        above = _product(size.numerator, [(t, e) for t, e in exponents.items() if e > 0])
        below = _product(size.denominator, [(t, -e) for t, e in exponents.items() if e < 0])
        return above if below is ONE else above / below


def _product(integer: int, powers: Sequence[tuple[Term, int]]) -> Term:
    factors = [base if exponent == 1 else base ** number(exponent) for base, exponent in powers]
    return reduce(mul, factors if integer == 1 and factors else [number(integer), *factors])


def _degree(powers: Powers) -> int:
    return sum(abs(exponent) for _, exponent in powers)


def _common_powers(scalar: Polynomial) -> Powers:
    exponents = [dict(powers) for powers, _ in scalar]
    atoms = sorted({atom for powers in exponents for atom in powers})
    lowest = ((atom, min(powers.get(atom, 0) for powers in exponents)) for atom in atoms)
    return tuple(pair for pair in lowest if pair[1])
