"""Ways to write a sum of words: with common factors taken out, powers, and joined inverses."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from ...kernel.language.shapes import Shape, is_square
from ...kernel.language.terms import Term, identity, make, number, subterms
from ...kernel.polynomials import Word
from .engine import Algebra
from .free_algebra import Element, Elements, assembled, product_of, proportion, scaled, sum_of
from .rational_functions import UNIT, Ratio

_MOST_WORDS = 40  # a longer sum is written as it stands


def size(term: Term) -> int:
    """The symbols in a term, written out in full. A minus sign in a sum replaces a plus."""
    sizes: dict[Term, int] = {}
    for part in subterms(term):
        own = len(part.args) - 1 - sum(a.op == "neg" for a in part.args) if part.op == "add" else 1
        sizes[part] = own + sum(sizes.get(arg) or size(_body(arg)) for arg in part.args)
    return sizes[term]


def _body(term: Term) -> Term:
    return term.args[-1] if term.op == "lambda" else term


class Writer:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._ring = algebra, algebra.ring
        self._written: dict[tuple[Term, Shape], Term] = {}

    def grid(self, grid: Elements, shape: Shape) -> Term:
        return assembled(grid, shape, lambda *cell: _unbracketed(self._shortest(*cell)))

    def _shortest(self, element: Element, shape: Shape) -> Term:
        plain = self._ring.term(element, shape)
        if not 0 < len(element) <= _MOST_WORDS:
            return plain
        if (plain, shape) not in self._written:
            self._written[plain, shape] = min([plain, *self._ways(element, shape)], key=size)
        return self._written[plain, shape]

    def _ways(self, element: Element, shape: Shape) -> Iterator[Term]:
        words = sorted(element, key=lambda word: (len(word), word))
        yield _sum([self._multiple(element[w], self._word(w, shape)) for w in words], shape)
        if len(element) == 1:
            return
        if (scale := element[words[0]]) != UNIT:
            yield self._multiple(scale, self._shortest(scaled(scale**-1, element), shape))
        for from_left in (True, False):
            if factored := self._by_end_letter(element, shape, from_left):
                yield factored

    def _by_end_letter(self, element: Element, shape: Shape, from_left: bool) -> Term | None:
        """Collect the words by their first or last letter, and then the equal cofactors."""
        rests: dict[Word, Element] = {}
        for word, c in sorted(element.items(), key=lambda pair: (len(pair[0]), pair[0])):
            end, others = (word[:1], word[1:]) if from_left else (word[-1:], word[:-1])
            rests.setdefault(end, {})[others] = c
        if all(len(rest) == 1 for rest in rests.values()):
            return None
        groups: list[tuple[Element, Element]] = []
        for end, rest in rests.items():
            for ends, known in groups:
                if scale := proportion(rest, known):
                    ends[end] = scale
                    break
            else:
                groups.append(({end: UNIT}, rest))
        summands: list[Term] = []
        for ends, rest in groups:
            left, right = (ends, rest) if from_left else (rest, ends)
            word = max(left, key=len)
            middle = self._ring.atoms[word[-1]].columns if word else shape[0]
            factors = self._shortest(left, (shape[0], middle)) if left != element else None
            if factors is None or right == element:
                return None
            other = self._shortest(right, (middle, shape[1]))
            options = [_times(factors, other)]
            if len(ends) == len(rest) == 1:
                options.append(self._shortest(self._ring.times(left, right), shape))
            best = min(options, key=size)
            summands += best.args if best.op == "add" else [best]
        return _sum(summands, shape)

    def _multiple(self, scale: Ratio, term: Term) -> Term:
        options = [self._ring.multiple(scale, _factors(term))]
        if scale.value is None:
            options.append(_times(self._algebra.units.factored_term(scale), term))
        if not term.is_scalar and term.op != "I":
            is_negative, factors = self._ring.signed_factors(scale**-1)
            quotient = term / product_of(factors)
            options.append(-quotient if is_negative else quotient)
        return min(options, key=size)

    def _word(self, word: Word, shape: Shape) -> Term:
        factors: list[Term] = []
        for op, run in groupby(self._ring.word_factors(word), lambda letter: letter.op):
            letters = list(run)
            options = [_with_powers(letters)]
            if op in ("inv", "transpose"):
                inner = _with_powers([letter.args[0] for letter in reversed(letters)])
                options.append([make(op, product_of(inner))])
            factors += min(options, key=lambda option: size(product_of(option)))
        return product_of(factors) if factors else identity(shape[0])


def _with_powers(letters: list[Term]) -> list[Term]:
    runs = [(letter, len(list(run))) for letter, run in groupby(letters)]
    return [x ** number(n) if n > 1 and is_square(x.shape) else x for x, n in runs]


def _factors(term: Term) -> list[Term]:
    """Split a product, so that a longer one needs no brackets."""
    return [*_factors(term.args[0]), term.args[1]] if term.op == "mul" else [term]


def _unbracketed(term: Term) -> Term:
    """-A*B for -(A*B), and likewise at the head of a sum."""
    if term.op == "add":
        return make("add", _unbracketed(term.args[0]), *term.args[1:])
    if term.op != "neg" or term.args[0].op not in ("mul", "div"):
        return term
    first, second = term.args[0].args
    return make(term.args[0].op, _unbracketed(-first), second)


def _times(left: Term, right: Term) -> Term:
    if left.op == "neg" or right.op == "neg":
        product = _times(left.args[0], right) if left.op == "neg" else _times(left, right.args[0])
        return product.args[0] if product.op == "neg" else -product
    if left.op == "I" or (right.op == "I" and not left.is_scalar):
        return right if left.op == "I" else left
    if left is right and is_square(left.shape):
        return left ** number(2)
    return product_of([left, *_factors(right)])


def _sum(summands: list[Term], shape: Shape) -> Term:
    return sum_of(sorted(summands, key=lambda summand: summand.op == "neg"), shape)
