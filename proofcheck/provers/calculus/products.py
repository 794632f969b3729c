"""Products in a short form. Each result has the normal form of what it was made from."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import mul

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.shapes import Shape
from ...kernel.language.terms import ONE, ZERO, Term, make, number, zeros
from ...printing import is_guard

_HIGHEST_POWER = 16


class Product:
    """A number, times powers of scalars, times a word of matrices."""

    def __init__(self, *factors: Term) -> None:
        self.number = Fraction(1)
        self.powers: dict[Term, int] = {}
        self.word: list[Term] = []
        for factor in factors:
            self._take(factor, 1)

    def _take(self, term: Term, count: int) -> None:
        op, args = term.op, term.args
        if op == "neg":
            self.number *= -1 if count % 2 else 1
            self._take(args[0], count)
        elif op == "div":
            self._take(args[0], count)
            self._take(args[1], -count)
        elif op == "mul" and (not term.is_scalar or args[0].is_scalar):
            self._take(args[0], count)
            self._take(args[1], count)
        elif not term.is_scalar:
            self._append(term)
        elif op == "num" and (term.data or count > 0):
            self.number *= term.data**count
        elif op == "pow" and args[1].op == "num" and args[1].data in range(1, _HIGHEST_POWER):
            self._take(args[0], count * int(args[1].data))
        elif not (op == "pow" and args[1] is ZERO):
            self.powers[term] = self.powers.get(term, 0) + count

    def _append(self, letter: Term) -> None:
        if letter.op == "zeros":
            self.number = Fraction(0)
        if letter.op == "I" and self.word:
            return
        self.word = [*(x for x in self.word if x.op != "I"), letter]
        rows = [i for i, x in enumerate(self.word) if x.shape[0] == 1]
        if rows and letter.shape[1] == 1:
            scalar = _inner(self.word[rows[-1] :])
            del self.word[rows[-1] :]
            self.powers[scalar] = self.powers.get(scalar, 0) + 1

    def term(self) -> Term:
        if not self.number:
            return zeros(reduce(mul, self.word, ONE).shape)
        above, below = (
            [
                x if sign * n == 1 else x ** number(sign * n)
                for x, n in self.powers.items()
                if sign * n > 0
            ]
            for sign in (1, -1)
        )
        top, bottom = abs(self.number.numerator), self.number.denominator
        above = [*[number(top)] * (top != 1), *above, *self.word] or [ONE]
        below = [*[number(bottom)] * (bottom != 1), *below]
        if self.number < 0:
            above[0] = -above[0]
        return reduce(mul, above) / reduce(mul, below) if below else reduce(mul, above)


def _inner(word: list[Term]) -> Term:
    """A word from a row to a column. With a unit vector at an end, it is an entry."""
    for first, *rest in (word, [transposed(x) for x in reversed(word)]):
        if first.op == "transpose" and first.args[0].op == "unit":
            index = first.args[0].args[0]
            if len(rest) > 1 and rest[-1].op == "unit":
                return make("entry", reduce(mul, rest[:-1]), index, rest[-1].args[0])
            return make("entry", reduce(mul, rest), index, ONE)
    return reduce(mul, word)


def times(*factors: Term) -> Term:
    return Product(*factors).term()


def total(parts: Iterable[Term], shape: Shape) -> Term:
    """With like terms collected."""
    counts: dict[Term, Fraction] = {}
    for part in parts:
        for summand in part.args if part.op == "add" else (part,):
            product = Product(summand)
            count, product.number = product.number, Fraction(1)
            counts[product.term()] = counts.get(product.term(), Fraction(0)) + count
    signed = [
        times(number(count), term) if count > 0 or i == 0 else -times(number(-count), term)
        for i, (term, count) in enumerate(pair for pair in counts.items() if pair[1])
    ]
    return make("add", *signed) if signed else zeros(shape)


def transposed(term: Term) -> Term:
    op, args = term.op, term.args
    if term.is_scalar or op == "I" or (op == "var" and term.data[1] == "symmetric"):
        return term
    if op == "transpose":
        return args[0]
    if op == "zeros":
        return zeros(term.shape[::-1])
    if op in ("mul", "div", "neg"):
        product = Product(term)
        product.word = [transposed(letter) for letter in reversed(product.word)]
        return product.term()
    if op == "inv" and transposed(args[0]) is args[0]:
        return term
    return make("transpose", term)


def traced(left: Term, right: Term) -> Term:
    """trace(left*right)"""
    if 1 in left.shape:
        return times(left, right) if left.shape[0] == 1 else times(right, left)
    product = Product(left, right)
    word, product.word = product.word, []
    return times(product.term(), make("trace", reduce(mul, word)))


def tidied(term: Term) -> Term:
    """With every product short, and without guards, under binders too."""
    done: dict[Term, Term] = {}

    def rebuilt(node: Term) -> Term:
        if is_guard(node):
            return visit(node.args[1])
        if node.op == "lambda":
            new = [fresh(x.data[1], x.shape) for x in node.args[:-1]]
            return bind(new, visit(apply(node, *new)))
        if node.op not in _LINEAR:
            return node
        args = [visit(arg) for arg in node.args]
        if node.op == "add":
            return total(args, node.shape)
        if node.op == "transpose":
            return transposed(args[0])
        whole = make(node.op, *args, data=node.data)
        return times(*args) if node.op == "mul" else times(whole)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = rebuilt(node)
        return done[node]

    return visit(term)


_LINEAR = (
    "add", "neg", "mul", "div", "transpose", "trace", "blocks", "if", "sum", "entries", "entry",
    "diag", ".*", "kron", "vec",
)  # fmt: skip
