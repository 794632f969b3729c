"""What formulas about eigenvalues say in terms of real matrices and real numbers.

An eigenvalue is the only complex term, and it leaves its binder only through these functions.
"""

from __future__ import annotations

from functools import cache

from ..errors import Undecided
from .binding import forall, fresh
from .terms import COMPARISONS, ONE, TRUE, ZERO, Term, identity, is_integer, make, number

_HIGHEST_POWER = 100  # of a complex term


def as_matrix_function(total: Term) -> Term:
    """Over the eigenvalues of M, a rational f has the product det f(M) and the sum trace f(M)."""
    (eigenvalue, body), matrix = total.args[0].args, total.args[1]

    @cache
    def at_matrix(term: Term) -> Term:
        if term is eigenvalue:
            return matrix
        if eigenvalue not in term.free:
            return term * identity(matrix.shape[0])
        op, args = term.op, term.args
        if all(arg.is_scalar for arg in args):
            if op == "mul" and eigenvalue not in args[0].free:
                return args[0] * at_matrix(args[1])
            if op in ("add", "neg", "mul", "inv"):
                return make(op, *map(at_matrix, args))
            if op == "div":
                return at_matrix(args[0]) * make("inv", at_matrix(args[1]))
            if op == "pow" and is_integer(args[1]) and eigenvalue not in args[1].free:
                return at_matrix(args[0]) ** args[1]
        raise Undecided("only a rational function of the eigenvalues can be summed or multiplied")

    return make("det" if total.op == "eigprod" else "trace", at_matrix(body))


def as_real_formula(formula: Term) -> Term:
    """`... for lam in eig(M)`, over each a + ib that has an eigenvector u + iv."""
    (eigenvalue, body), matrix = formula.args[0].args, formula.args[1]
    a, b = fresh("real"), fresh("real")
    u, v = fresh("real", (matrix.shape[1], 1)), fresh("real", (matrix.shape[1], 1))
    is_eigenvector = make(
        "and",
        make("=", matrix * u, a * u - b * v),
        make("=", matrix * v, b * u + a * v),
        make(">", make("transpose", u) * u + make("transpose", v) * v, ZERO),
    )
    result = forall(v, is_eigenvector, _Parts(eigenvalue, a, b).formula(body))
    for bound in (u, b, a):
        result = forall(bound, TRUE, result)
    return result


class _Parts:
    """Splits terms into real and imaginary parts. A real term has the imaginary part ZERO."""

    def __init__(self, eigenvalue: Term, real: Term, imaginary: Term) -> None:
        self._eigenvalue = eigenvalue
        self._done = {eigenvalue: (real, imaginary)}

    def formula(self, formula: Term) -> Term:
        if self._eigenvalue not in formula.free:
            return formula
        if formula.op == "and":
            return make("and", *map(self.formula, formula.args))
        if formula.op not in COMPARISONS:
            raise Undecided("only comparisons can be made of an eigenvalue")
        (a, b), (c, d) = map(self.term, formula.args)
        if b is d is ZERO:
            return make(formula.op, a, c)
        if formula.op == "!=":
            return make(">", _squared_modulus(a - c, b - d), ZERO)
        if formula.op == "=":
            return make("and", make("=", a, c), make("=", b, d))
        # An order holds only between real numbers.
        are_real = [make("=", part, ZERO) for part in (b, d) if part is not ZERO]
        return make("and", *are_real, make(formula.op, a, c))

    def term(self, term: Term) -> tuple[Term, Term]:
        if self._eigenvalue not in term.free:
            return term, ZERO
        if term not in self._done:
            self._done[term] = self._split(term)
        return self._done[term]

    def _split(self, term: Term) -> tuple[Term, Term]:
        op = term.op
        if op in ("lambda", "if"):
            raise Undecided("an eigenvalue cannot stand under a further binder or in `if`")
        parts = [self.term(arg) for arg in term.args]
        a, b = parts[0]
        if op == "re":
            return a, ZERO
        if op == "im":  # only the real part is sure to be undefined wherever the term is
            return (b if term.args[0] is self._eigenvalue else ZERO * a + b), ZERO
        if all(imaginary is ZERO for _, imaginary in parts):
            return make(op, *(real for real, _ in parts), data=term.data), ZERO
        if all(arg.is_scalar for arg in term.args):
            if op == "abs":
                return make("sqrt", _squared_modulus(a, b)), ZERO
            if op in ("add", "neg"):
                return make(op, *(p[0] for p in parts)), make(op, *(p[1] for p in parts))
            if op in ("mul", "div"):
                return _product(parts[0], parts[1] if op == "mul" else _reciprocal(*parts[1]))
            exponent = term.args[-1]
            if op == "pow" and exponent.op == "num" and is_integer(exponent):
                if 0 < abs(exponent.data) <= _HIGHEST_POWER:
                    result = base = (a, b) if exponent.data > 0 else _reciprocal(a, b)
                    for _ in range(abs(int(exponent.data)) - 1):
                        result = _product(result, base)
                    return result
        raise Undecided(f"`{op}` is not known for complex arguments")


def _squared_modulus(a: Term, b: Term) -> Term:
    return a ** number(2) + b ** number(2)


def _product(left: tuple[Term, Term], right: tuple[Term, Term]) -> tuple[Term, Term]:
    (a, b), (c, d) = left, right
    return a * c - b * d, a * d + b * c


def _reciprocal(a: Term, b: Term) -> tuple[Term, Term]:
    if b is ZERO:
        return ONE / a, ZERO
    return a / _squared_modulus(a, b), -b / _squared_modulus(a, b)
