"""Finds a short form of a defined expression. Forms are guessed freely, and then proved."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ..claims.model import Claim
from ..kernel.errors import KernelError
from ..kernel.language.names import Let
from ..kernel.language.shapes import fits, is_square
from ..kernel.language.statement import Statement
from ..kernel.language.terms import ONE, Term, gap, make, rows_of, subterms
from ..printing import Printer, plain_text
from .calculus.forms import derivatives_in, without_derivatives
from .identities.engine import Algebra
from .identities.free_algebra import product_of
from .identities.functions import add_textbook, describe
from .identities.inverses import Inverter
from .identities.methods import algebra_of
from .identities.writing import Writer, size
from .proof import Effort, Proof
from .work import within, work_left

_Found = TypeVar("_Found")
_FUNCTIONS = ("inv", "det", "trace", "norm", "sqrt", "abs", "exp", "log")
_ORDERS = 8  # how many letters get a turn at being eliminated
_HEAVY = 6
_UNWORKED = 10**6  # the cost of a derivative: any closed form is better
_SYMBOL = re.compile(r"\w+|[^\w\s()]")


class Simplifier:
    def __init__(self, claim: Claim, proof: Proof) -> None:
        self._proof = proof
        self._source, self._names = claim.shows[0], Statement(claim.context).names
        self._term = self._names.term(self._source)
        self._abbreviations: list[Term] = []
        for name, meaning in self._names.meanings.items():
            if isinstance(meaning, Let) and not meaning.parameters:
                with suppress(KernelError):  # such as `let J = I`, which has no shape of its own
                    self._abbreviations.append(self._names.term(name))

    def result(self) -> tuple[str, Term]:
        """The form as text, and the equation with it, which now holds."""
        form = self._shortest(self._term, self._start())
        equation, text = make("=", self._term, form), plain_text(form, self._names)
        with suppress(KernelError):
            read = self._names.formula(f"{self._source} = {text}")
            if self._reads_as(read, equation):
                return text, read
        return Printer(self._names).text(form), equation

    def _start(self) -> Term:
        """A first form that is known to equal the expression."""
        plain = without_derivatives(self._proof, self._term)
        short = self._with_short_arguments(plain)
        if plain is not self._term and short is not plain:
            links = (self._term - plain) + (plain - short)
            return short if self._proof.algebra(make("=", self._term, short), links) else plain
        return short

    def _reads_as(self, read: Term, equation: Term) -> bool:
        """Without their shapes, I and 0 may read back in another partition."""
        return self._proof.holds(read) or self._proof.algebra(read, gap(equation))

    def _tried(self, share: float, work: Callable[[], _Found]) -> _Found | None:
        with suppress(KernelError):
            return within(share * work_left(), work)
        return None

    def _cost(self, term: Term) -> int:
        """As printed and in full: an abbreviation helps, but cannot hide a long expression."""
        symbols = size(term) + len(_SYMBOL.findall(plain_text(term, self._names)))
        return symbols + _UNWORKED * len(derivatives_in(term))

    def _with_short_arguments(self, term: Term) -> Term:
        """The term with the arguments of its functions simplified, proved equal to it."""
        done: dict[Term, Term] = {}
        for part in subterms(term):
            args = [done.get(arg, arg) for arg in part.args]
            if part.op in _FUNCTIONS and part.args[0].args and part.args[0].op != "blocks":
                args = [self._shortest(part.args[0], args[0], orders=0)]
            if tuple(args) != part.args:
                new = make(part.op, *args, data=part.data)
                if self._tried(0.1, partial(self._is_congruent, part, new)):
                    done[part] = new
        return done.get(term, term)

    def _is_congruent(self, old: Term, new: Term) -> bool:
        equation = make("=", old, new)
        if not (self._proof.define(new) and self._proof.step("congruence", equation)):
            return False
        if old.op in _FUNCTIONS:
            self._proof.note(equation)
        return True

    def _shortest(self, term: Term, start: Term, orders: int = _ORDERS) -> Term:
        """The cheapest form that can be proved. `start` is already known to equal the term."""
        efforts = {t: Effort.QUICK for t in self._abbreviations if fits(t.shape, term.shape)}
        for source in self._sources(start, orders):
            efforts |= dict.fromkeys(self._tried(0.15, source) or (), Effort.NORMAL)
        known = min(term, start, key=self._cost)
        for form in sorted(efforts, key=self._cost):
            if self._cost(form) >= self._cost(known):
                break
            if self._tried(0.3, partial(self._is_equal, term, start, form, efforts[form])):
                return form
        return known

    def _is_equal(self, term: Term, start: Term, form: Term, effort: Effort) -> bool:
        proof, equation = self._proof, make("=", term, form)
        if start is not term and proof.establish(make("=", start, form), effort):
            return proof.holds(equation) or proof.algebra(equation, (term - start) + (start - form))
        return proof.establish(equation, effort)

    def _sources(self, term: Term, orders: int) -> Iterator[Callable[[], list[Term]]]:
        proof, algebra = self._proof, algebra_of(self._proof)
        yield lambda: [Writer(algebra).grid(algebra.ring.elements(term), term.shape)]
        yield partial(_reduced, algebra, term, Effort.NORMAL if orders else Effort.QUICK)
        if (split := _with_split_determinants(term)) is not term:
            yield lambda: _reduced(algebra, split, Effort.QUICK) if proof.define(split) else []
        if not orders:
            return
        yield partial(_reduced, Algebra(proof, _describe_keeping_inverses), term, Effort.QUICK)
        if is_square(term.shape) and not term.is_scalar and algebra.words.rules:
            yield partial(_as_inverse, algebra, term)
        if algebra.words.rules:
            parts = subterms(make("and", make("defined", term), *proof.premises()))
            letters = [t for t in parts if t.op in ("var", "inv") and not t.is_scalar]
            for letter in letters[:orders]:
                yield partial(self._without, letter, term)

    def _without(self, heavy: Term, term: Term) -> list[Term]:
        algebra = Algebra(self._proof, _describe_keeping_inverses)
        cells = (cell for row in algebra.ring.elements(heavy) for cell in row)
        for letter in (letter for cell in cells for word in cell for letter in word):
            for either in (letter, algebra.ring.atoms[letter].transposed):
                algebra.words.weights[either] = _HEAVY
        return _reduced(algebra, term, Effort.QUICK)


def _reduced(algebra: Algebra, term: Term, effort: Effort) -> list[Term]:
    return [Writer(algebra).grid(algebra.remainder(term, effort)[0], term.shape)]


def _as_inverse(algebra: Algebra, term: Term) -> list[Term]:
    """A long expression may be the inverse of a short one, as in Woodbury's formula."""
    inverse = Inverter(algebra, term, may_add=True).of_term(term)
    return [make("inv", Writer(algebra).grid(inverse, term.shape[::-1]))] if inverse else []


def _describe_keeping_inverses(algebra: Algebra, call: Term) -> None:
    if call.op == "inv" and not call.is_scalar:
        add_textbook(algebra, "inverse", X=call.args[0])
    else:
        describe(algebra, call)


def _with_split_determinants(term: Term) -> Term:
    done: dict[Term, Term] = {}
    for part in subterms(term):
        if part.op == "det":
            done[part] = _determinant(part.args[0])
        elif any(arg in done for arg in part.args):
            done[part] = make(part.op, *(done.get(a, a) for a in part.args), data=part.data)
    return done.get(term, term)


def _determinant(matrix: Term) -> Term:
    op, args = matrix.op, matrix.args
    if matrix.is_scalar or op == "I":
        return ONE if op == "I" else matrix
    if op in ("transpose", "inv"):
        return ONE / _determinant(args[0]) if op == "inv" else _determinant(args[0])
    if op == "pow":
        return _determinant(args[0]) ** args[1]
    if op == "mul" and all(fits(arg.shape, matrix.shape) for arg in args):
        return _determinant(args[0]) * _determinant(args[1])
    if op == "blocks" and len(args) == matrix.data**2:
        rows = rows_of(args, matrix.data)
        pairs = [(rows[i][j], rows[j][i]) for i in range(len(rows)) for j in range(i)]
        diagonal = [row[i] for i, row in enumerate(rows)]
        is_triangular = any(all(pair[side].op == "zeros" for pair in pairs) for side in (0, 1))
        if is_triangular and all(is_square(cell.shape) for cell in diagonal):
            return product_of([_determinant(cell) for cell in diagonal])
    return make("det", matrix)
