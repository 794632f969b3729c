"""Formulas about a complex eigenvalue `a + ib`, in real terms."""

from ..errors import require
from ..language.binding import for_all, opened
from ..language.shapes import COMPARISONS, ONE, REAL, SCALAR, Sort
from ..language.terms import (
    ZERO,
    compare,
    conjunction,
    fresh,
    make,
)


def real_form(formula):
    binder, matrix = formula.args
    a, b = fresh(REAL), fresh(REAL)
    u, v = (fresh(Sort("real", (matrix.shape[0], ONE))) for _ in range(2))
    turns = [make("=", matrix * u, a * u - b * v), make("=", matrix * v, b * u + a * v)]
    guard = conjunction([*turns, compare(u.T * u + v.T * v, ">", 0)])
    return for_all(a, for_all(b, for_all(u, for_all(v, Split(binder, a, b).formula(), guard))))


def _product(left, right):
    (a, b), (c, d) = left, right
    return a * c - b * d, a * d + b * c


def _reciprocal(a, b):
    if b is ZERO:
        return 1 / a, ZERO
    size = a**2 + b**2
    return a / size, -b / size


class Split:
    """The body of a binder over eigenvalues, in the real and imaginary parts `a` and `b`."""

    def __init__(self, binder, a, b):
        self.var = fresh(binder.data)
        self.body, self.done = opened(binder, self.var), {self.var: (a, b)}

    def formula(self):
        return self.relation(self.body)

    def relation(self, formula):
        op = formula.op
        if op in ("and", "or"):
            return make(op, *map(self.relation, formula.args))
        require(op in COMPARISONS, "only comparisons are made of an eigenvalue")
        if self.var.data not in formula.free:
            return formula
        (a, b), (c, d) = map(self.parts, formula.args)
        if b is ZERO and d is ZERO:
            return make(op, a, c)
        if op == "=":
            return conjunction([make(op, a, c), make(op, b, d)])
        if op == "!=":
            return compare((a - c) ** 2 + (b - d) ** 2, ">", 0)
        return conjunction([*(compare(e, "=", 0) for e in (b, d) if e is not ZERO), make(op, a, c)])

    def parts(self, term):
        require(term.shape == SCALAR, "an eigenvalue stands in a matrix")
        if term not in self.done:
            self.done[term] = self._parts(term) if self.var.data in term.free else (term, ZERO)
        return self.done[term]

    def _parts(self, term):
        op = term.op
        require(all(arg.op != "lam" for arg in term.args), "an eigenvalue stands under a binder")
        pairs = [self.parts(arg) for arg in term.args]
        (a, b), reals = pairs[0], [pair[0] for pair in pairs]
        if op == "re":
            return a, ZERO  # the real part has every divisor that the other has
        if op == "im":
            return b if term.args[0] is self.var else 0 * a + b, ZERO
        if all(pair[1] is ZERO for pair in pairs):
            return make(op, *reals, data=term.data), ZERO
        if op in ("add", "neg"):
            return make(op, *reals), make(op, *(pair[1] for pair in pairs))
        if op == "abs":
            return make("sqrt", a**2 + b**2), ZERO
        if op in ("mul", "div"):
            return _product(pairs[0], pairs[1] if op == "mul" else _reciprocal(*pairs[1]))
        require(op == "pow", f"`{op}` takes no complex argument")
        count = term.args[1].data if term.args[1].op == "num" else None
        require(type(count) is int and 1 <= abs(count) <= 64, "no such power")
        result = base = (a, b) if count > 0 else _reciprocal(a, b)
        for _ in range(abs(count) - 1):
            result = _product(result, base)
        return result
