"""Guesses a recurrence for a sum, with the term whose differences prove it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import sympy
from sympy.polys.matrices import DomainMatrix

from ...kernel.errors import Undecided
from ...kernel.language.binding import shifted, substitute
from ...kernel.language.terms import Term, make
from ..identities.free_algebra import product_of, quotient_term
from ..induction.families import simplified
from ..proof import Proof
from ..work import spend
from .neighbours import lowest_neighbour, reduced, special_in

_HIGHEST_DEGREE = 8
_MOST_SYMBOLS = 6


class _Rational:
    """Rational functions of k to SymPy and back. Any other part must be free of k."""

    def __init__(self, k: Term) -> None:
        self._k = k
        self.symbols = {k: sympy.Symbol("x0")}

    def expression(self, term: Term) -> sympy.Expr:
        op, args = term.op, term.args
        if op == "num":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        if op in ("add", "neg", "mul", "div") and all(arg.is_scalar for arg in args):
            parts = list(map(self.expression, args))
            if op in ("add", "mul"):
                return (sympy.Add if op == "add" else sympy.Mul)(*parts)
            return -parts[0] if op == "neg" else parts[0] / parts[1]
        if op == "pow" and args[1].op == "num" and args[1].data.denominator == 1:
            return self.expression(args[0]) ** int(args[1].data)
        if term is not self._k and self._k in term.free:
            raise Undecided("the terms of a sum are not hypergeometric")
        return self.symbols.setdefault(term, sympy.Symbol(f"x{len(self.symbols)}"))

    def term(self, expression: sympy.Expr) -> Term:
        """In factors, whose signs are easier to show."""
        top, bottom = map(sympy.factor_list, sympy.fraction(sympy.cancel(expression)))
        factors = [(self._polynomial(f), int(e)) for f, e in top[1]]
        factors += [(self._polynomial(f), -int(e)) for f, e in bottom[1]]
        return quotient_term(Fraction(str(top[0] / bottom[0])), factors)

    def _polynomial(self, expression: sympy.Expr) -> Term:
        monomials = (
            quotient_term(
                Fraction(str(c)), [(x, e) for x, e in zip(self.symbols, es, strict=True) if e]
            )
            for es, c in sympy.Poly(expression, *self.symbols.values()).terms()
        )
        return make("add", *monomials)


def _factors(term: Term, power: int = 1) -> Iterator[tuple[Term, int]]:
    if term.op in ("mul", "div", "neg") and all(arg.is_scalar for arg in term.args):
        for place, arg in enumerate(term.args):
            yield from _factors(arg, -power if place and term.op == "div" else power)
    elif term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        yield from _factors(term.args[0], power * int(term.args[1].data))
    else:
        yield term, power


def _kernel(proof: Proof, new: Term, old: Term, k: Term) -> Term:
    """The new summand without its polynomial factors, and with coefficients low enough in
    Pascal's triangle that the certificate has no pole at an end of the range."""
    beside, factors = special_in(new, old), []
    for factor, power in _factors(new):
        if factor.op == "binomial" and power > 0:
            right, left = lowest_neighbour(proof, factor, beside)
            top, bottom = factor.args
            factor = make("binomial", shifted(top, right + left), shifted(bottom, right))
        if k in factor.free and (power < 0 or special_in(factor)):
            factors.append((factor, power))
    return quotient_term(Fraction(1), factors)


def without_weight(summand: Term, k: Term) -> Term | None:
    """The coefficients, powers and factorials, if a polynomial in k multiplies them."""
    special = [(x, power) for x, power in _factors(summand) if k in x.free and special_in(x)]
    powers = [power for x, power in _factors(summand) if k in x.free and not special_in(x)]
    return quotient_term(Fraction(1), special) if special and min(powers, default=0) > 0 else None


def recurrence(proof: Proof, new: Term, old: Term, k: Term, like: Term) -> tuple[Term, Term] | None:
    """c and G for which `new = c*old + G(k + 1) - G(k)` may hold, with c free of k.
    G is a polynomial times a term shaped as `like`, which is defined one index past the range."""
    kernel, rational = _kernel(proof, like, old, k), _Rational(k)
    index = rational.symbols[k]
    ratios = [
        rational.expression(simplified(proof, reduced(proof, term / kernel)))
        for term in (substitute(kernel, {k: shifted(k, 1)}), old, new)
    ]
    if len(rational.symbols) > _MOST_SYMBOLS:
        return None
    spend(400 * sum(int(sympy.count_ops(ratio)) for ratio in ratios))
    tops, bottoms = zip(*(sympy.fraction(sympy.cancel(r)) for r in ratios), strict=True)
    common = sympy.lcm_list(bottoms)
    here, ahead, *summands = (
        sympy.Poly(sympy.cancel(common * top / bottom), index)
        for top, bottom in zip((1, *tops), (1, *bottoms), strict=True)
    )
    degree = max(0, *(p.degree() for p in summands)) - here.degree() + 2
    if not 0 <= degree <= _HIGHEST_DEGREE:
        return None
    powers = [sympy.Poly(index**i, index) for i in range(degree + 1)]
    spend(500 * len(rational.symbols) * len(powers) ** 2)
    solution = _combination([*(ahead * p.shift(1) - here * p for p in powers), *summands])
    if solution is None:
        return None
    *coefficients, factor = solution
    polynomial = sum(c * index**i for i, c in enumerate(coefficients))
    return rational.term(factor), product_of([rational.term(polynomial), kernel])


def _combination(polynomials: list[sympy.Poly]) -> list[sympy.Expr] | None:
    """The last as a linear combination of the others, of which the earlier are preferred."""
    height = 1 + max(0, *(p.degree() for p in polynomials))
    rows = [[p.nth(i) for p in polynomials] for i in range(height)]
    echelon, pivots = DomainMatrix.from_Matrix(sympy.Matrix(rows)).to_field().rref()
    last = len(polynomials) - 1
    if last in pivots:
        return None
    values = dict(zip(pivots, echelon.to_Matrix()[:, last], strict=False))
    return [values.get(column, sympy.S.Zero) for column in range(last)]
