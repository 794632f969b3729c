"""The directional derivative of a term, as a term that is defined only where it is one."""

from functools import reduce

from ..errors import Rejected, require
from ..language.binding import bind, opened, replaced
from ..language.shapes import COMPARISONS, INTEGER, ONE, SCALAR
from ..language.terms import (
    INFINITY,
    UNIT,
    ZERO,
    Term,
    compare,
    conjunction,
    defined,
    fresh,
    gap,
    is_integer,
    make,
    only_if,
    zeros,
)
from .definitions import definition, inner_product, sum_over, unit
from .derivatives import SLOPES, lowered, total


def differential(binder, point, direction, kinks=False):
    var = fresh(binder.data)
    body = opened(binder, var)
    return replaced(_Differential(var, direction, kinks).full(body), var, point)


def by_unit_directions(binder, point, op):
    """The derivative, put together from the differentials along each unit direction."""
    rows, columns = point.shape

    def along(direction):
        change = differential(binder, point, direction)
        return change * (direction.T if op == "jacobian" else direction)

    if point.shape == SCALAR:
        return differential(binder, point, UNIT)
    if columns == ONE:
        return sum_over(rows, lambda i: along(unit(i, rows)))
    return sum_over(
        rows, lambda i: sum_over(columns, lambda j: along(unit(i, rows) * unit(j, columns).T))
    )


def _is_length(term):
    return term.op in ("abs", "fro") or (term.op == "norm" and ONE in term.args[0].shape)


class _Differential:
    def __init__(self, var, direction, kinks):
        self.var, self.kinks, self.done = var, kinks, {var: direction}

    def varies(self, *terms):
        return any(self.var.data in term.free for term in terms)

    def of(self, term):
        """The differential, or None for a term without the variable."""
        if self.varies(term) and term not in self.done:
            self.done[term] = self._rule(term)
        return self.done.get(term)

    def full(self, term):
        return self.of(term) or zeros(term.shape)

    def _rule(self, term):
        op, args = term.op, term.args
        if op == "add":
            return total(map(self.of, args))
        if op in ("neg", "T", "trace", "diag", "vec", "blocks"):
            return make(op, *map(self.full, args), data=term.data)
        if op in ("entry", "entries", "sum", "prod"):
            require(INFINITY not in args and not self.varies(*args[1:]), "the limits vary")
            return make(op, self.of(args[0]), *args[1:]) if op == "entry" else self._range(term)
        if op in ("mul", "hadamard", "kron"):
            du, dv = map(self.of, args)
            return total([du and make(op, du, args[1]), dv and make(op, args[0], dv)])
        if op == "div":
            du, dv = map(self.of, args)
            return total([du and du / args[1], dv and -(dv / args[1] * term)])
        if op == "inv":
            return -(term * self.of(args[0]) * term)
        if op == "det":
            return term * make("trace", make("inv", args[0]) * self.of(args[0]))
        if _is_length(term):
            u, du = args[0], self.of(args[0])
            return self._kink(compare(u, "=", 0), make(op, du), inner_product(u, du) / term)
        if op in SLOPES and term.shape == SCALAR:
            return SLOPES[op](term, args[0]) * self.of(args[0])
        if op == "pow":
            return self._power(term) if term.shape == SCALAR else self._matrix_power(*args)
        if op in ("min", "max"):
            return self._extreme(op, *args)
        if op == "floor":
            return only_if(make("!=", term, args[0]), only_if(defined(self.of(args[0])), ZERO))
        if op == "if":
            return self._branches(*args)
        if op == "apply" and term.shape == SCALAR:
            return inner_product(make("grad", *args), self.of(args[1]))
        if op in ("diff", "jacobian"):
            return self._second(term)
        if meaning := definition(term):
            return self.of(meaning)
        raise Rejected(f"no differential of `{op}`")

    def _kink(self, at_kink, there, elsewhere):
        return make("if", at_kink, there, elsewhere) if self.kinks else elsewhere

    def _range(self, term):
        k, (binder, *limits) = fresh(INTEGER), term.args
        change = self.full(opened(binder, k))
        if term.op != "prod":
            return make(term.op, bind(k, change), *limits, data=term.data)
        before, after = (
            make("prod", binder, limits[0], k - 1),
            make("prod", binder, k + 1, limits[1]),
        )
        return make("sum", bind(k, before * change * after), *limits)

    def _power(self, term):
        u, v = term.args
        if dv := self.of(v):
            du = self.of(u)
            return term * total([dv * make("log", u), du and v * du / u])
        if _is_length(u) and v.op == "num" and v.data == 2:
            return 2 * inner_product(u.args[0], self.of(u.args[0]))
        change = lowered(u, v) * self.of(u)
        return change if is_integer(v) or _is_length(u) else only_if(compare(u, ">", 0), change)

    def _matrix_power(self, u, v):
        require(not self.varies(v), "the exponent of a matrix varies")
        if v.op == "num" and type(v.data) is int and 1 <= abs(v.data) <= 8:
            return self.of(
                reduce(Term.__mul__, [u if v.data > 0 else make("inv", u)] * abs(v.data))
            )
        k, du = fresh(INTEGER), self.of(u)
        summand = u**k * du * u ** (v - 1 - k)
        condition = conjunction([compare(v, ">=", 0), defined(du)])
        return only_if(condition, make("sum", bind(k, summand), ZERO, v - 1))

    def _extreme(self, op, u, v):
        du, dv = self.full(u), self.full(v)
        chosen = make("if", make("<" if op == "min" else ">", u, v), du, dv)
        apart = only_if(conjunction([make("!=", u, v), defined(du + dv)]), chosen)
        return self._kink(compare(u - v, "=", 0), make(op, du, dv), apart)

    def _branches(self, condition, u, v):
        du, dv = self.full(u), self.full(v)
        chosen = make("if", condition, du, dv)
        if not self.varies(condition):
            return chosen
        require(
            condition.op in COMPARISONS and condition.args[0].shape == SCALAR, "no differential"
        )
        level = gap(condition)
        apart = only_if(compare(level, "!=", 0), chosen)
        joined = only_if(conjunction([make("=", u, v), make("=", du, dv)]), du)
        return only_if(defined(self.full(level)), self._kink(compare(level, "=", 0), joined, apart))

    def _second(self, term):
        binder, point = term.args
        matrix = by_unit_directions(binder, point, term.op)
        dg, dq = self.full(opened(binder, point)), self.full(point)
        return self.full(matrix) + 0 * inner_product(dg, dg) * inner_product(dq, dq) * matrix
