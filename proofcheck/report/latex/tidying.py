"""Terms that a prover built, as a person would write them. The author's own terms stay as typed.

A term is replaced only by one that the kernel's normal form cannot tell from it.
"""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from functools import reduce
from operator import mul

from ...kernel.errors import KernelError
from ...kernel.language.terms import (
    FORMULAS,
    NAMED_RELATIONS,
    ONE,
    Term,
    make,
    number,
    rows_of,
    subterms,
    zeros,
)
from ...kernel.scope import Scope
from ...printing import Printer, as_block
from .expansion import Expander


class Tidier:
    """With `shortens`, coefficients are gathered and recomputed, which may hide their signs."""

    def __init__(self, scope: Scope, own: Container[Term], shortens: bool) -> None:
        self._scope, self._own = scope, own
        self._printer = Printer(scope.names)
        self._expander = Expander(scope, []) if shortens else None
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = term
            is_stepwise = term.op in ("recurrence", "coupled")
            if term.args and term not in self._own and (is_stepwise or not self._is_closed(term)):
                with suppress(KernelError):
                    tidy = self._rewritten(term)
                    if (
                        tidy is term
                        or term.op in (*FORMULAS, *NAMED_RELATIONS)
                        or self._is_same(tidy, term)
                    ):
                        self._done[term] = tidy
        return self._done[term]

    def _is_same(self, first: Term, second: Term) -> bool:
        return self._scope.normal.key(first) == self._scope.normal.key(second)

    def _is_closed(self, term: Term) -> bool:
        return term.op in ("lambda", "if") or self._printer.abbreviation(term) is not None

    def _rewritten(self, term: Term) -> Term:
        if term.op in ("mul", "neg") and not as_block(term):
            return self._product(term)
        if term.op in ("recurrence", "coupled"):
            return make(term.op, *term.args[:-1], self._collected(term.args[-1]))
        if term.op in ("forall", "eventually", "big_o", "little_o"):
            return make(term.op, *map(self._under_binder, term.args))
        if term.op == "add" and term.is_scalar and _is_linear(term):
            if self._expander or all(arg.op in ("var", "num") for arg in term.args):
                if (collected := self._collected(term)) is not term:
                    return collected
        if not self._expander and term.op in ("norm", "abs"):  # no sign is read off its inside
            return make(term.op, Tidier(self._scope, self._own, True)(term.args[0]))
        args = [self(arg) for arg in term.args]
        if term.op == "add":
            args = self._spliced(args) if self._expander else args
            args = [arg for arg in args if arg is not zeros(arg.shape)] or [zeros(term.shape)]
        if term.op == "transpose" and args[0] is zeros(args[0].shape):
            return zeros(term.shape)
        if term.op == "div" and args[0] is zeros(term.shape):
            return args[0]
        if (term.op, args[0].op) == ("transpose", "I") or (
            term.op == "trace" and args[0].is_scalar
        ):
            return args[0]
        if term.op == "transpose" and args[0].op == "blocks" and _is_identity(args[0]):
            return args[0]
        if term.op in ("pow", "apply"):
            args[1] = self._collected(args[1])
        if term.op in ("sum", "prod", "sup", "inf"):
            args = [self._under_binder(args[0]), *map(self._collected, args[1:])]
        if term.op == "pow" and all(arg.op == "num" and arg.data in range(5) for arg in args):
            return number(args[0].data ** int(args[1].data))
        if term.op == args[-1].op == "div" and not self._is_closed(args[1]):
            above, below = args[1].args
            return self(args[0] * below / above)
        if term.op in ("div", "pow") and args[1] is ONE:
            return args[0]
        if term.op == "div" and term.is_scalar and (split := self._without_fraction(args[0])):
            above, denominator = split
            return above / self._product(denominator * args[1])
        if term.op == "div" and args[1].op == "num" and args[1].data.denominator > 1:
            return self._product(number(1 / args[1].data) * args[0])
        return make(term.op, *args, data=term.data)

    def _spliced(self, summands: list[Term]) -> list[Term]:
        """`a` for `(a + b) - b`. Brackets stay where they pair with others."""
        first, *rest = summands
        is_named = self._is_closed(first) or first in self._own
        groups = (s.args[0] if s.op == "neg" else s for s in rest)
        if first.op != "add" or is_named or any(group.op == "add" for group in groups):
            return summands
        kept = list(first.args)
        for summand in rest:
            if summand.op == "neg" and summand.args[0] in kept:
                kept.remove(summand.args[0])
            else:
                kept.append(summand)
        return kept

    def _without_fraction(self, numerator: Term) -> tuple[Term, Term] | None:
        """`3*k` and 2 for `3/2*k`, which would stand as a fraction in a fraction."""
        first = numerator
        while first.op == "mul" and not self._is_closed(first):
            first = first.args[0]
        is_typed = bool(numerator.args) and numerator in self._own
        if first.op != "num" or first.data.denominator == 1 or is_typed:
            return None
        return _with_first(numerator, number(first.data.numerator)), number(first.data.denominator)

    def _under_binder(self, function: Term) -> Term:
        bound, body = function.args
        if self(body).binders != body.binders:  # the bound variable would need another name
            return function
        tidy, names = make("lambda", bound, self(body)), self._scope.names.bound_names
        if function in names:
            names.setdefault(tidy, names[function])
        return tidy

    def _collected(self, exponent: Term) -> Term:
        """An exponent or an index: `k + 2` for `1 + (k + 1)`."""
        if exponent.args and exponent not in self._own:
            with suppress(KernelError):
                collected = Expander(self._scope, []).expanded(exponent)
                return min(collected, exponent, key=lambda term: len(self._printer.text(term)))
        return exponent

    def _product(self, term: Term) -> Term:
        """The sign, then the scalars, then the matrices."""
        scalars: list[Term] = []
        matrices: list[Term] = []
        is_negative, waiting = False, [term]
        while waiting:
            factor = waiting.pop()
            is_inner = factor.is_scalar and not all(arg.is_scalar for arg in factor.args)
            is_open = not self._is_closed(factor) and not as_block(factor)
            if not self._expander and factor is not term:  # a factor such as -log(x) has a sign
                is_open &= factor.op == "mul" and (factor.is_scalar or not matrices)
            if factor.op == "neg" and is_open:
                is_negative = not is_negative
                waiting.append(factor.args[0])
            elif factor.op == "mul" and is_open and (factor is term or not is_inner):
                waiting += factor.args[::-1]
            elif factor.op == "div" and is_open and not factor.is_scalar and factor is not term:
                waiting += [factor.args[0], ONE / factor.args[1]]
            elif factor.op == "num" and factor.data < 0:
                is_negative = not is_negative
                waiting.append(-factor)
            elif factor is not ONE:
                (scalars if factor.is_scalar else matrices).append(self(factor))
        is_zero = bool(matrices) and any(map(self._scope.normal.vanishes, scalars))
        if is_zero or any(factor is zeros(factor.shape) for factor in (*scalars, *matrices)):
            return zeros(term.shape)
        scalars = _with_powers(sorted(scalars, key=lambda factor: factor.op != "num"))
        if matrices and scalars and self._expander:
            is_flipped, short = self._expander.shortest(reduce(mul, scalars))
            is_negative, scalars = is_negative != is_flipped, [short] * (short is not ONE)
        matrices = [m for m in matrices if not _is_identity(m)] or matrices[:1]
        product: Term = reduce(mul, [*scalars, *matrices] or [ONE])
        return -product if is_negative else product


def _with_first(product: Term, factor: Term) -> Term:
    if product.op != "mul":
        return factor
    left = _with_first(product.args[0], factor)
    return product.args[1] if left is ONE else left * product.args[1]


def _is_identity(matrix: Term) -> bool:
    if matrix.op != "blocks":
        return matrix.op == "I"
    rows = rows_of(matrix.args, matrix.data)
    return len(rows) == len(rows[0]) and all(
        cell.op == ("I" if i == j else "zeros")
        for i, row in enumerate(rows)
        for j, cell in enumerate(row)
    )


def _is_linear(term: Term) -> bool:
    return all(part.op in ("add", "neg", "var", "num") for part in subterms(term))


def _with_powers(factors: list[Term]) -> list[Term]:
    counts = {factor: factors.count(factor) for factor in factors}
    return [factor if n == 1 else factor ** number(n) for factor, n in counts.items()]
