"""What operators and named relations stand for."""

from ..language.binding import applied, bind, for_all, opened, quantified
from ..language.shapes import INTEGER, ONE, REAL, SCALAR, Sort, domain_of, function_place, times
from ..language.terms import (
    TRUE,
    UNIT,
    ZERO,
    between,
    compare,
    conjunction,
    defined,
    fresh,
    identity,
    is_integer,
    make,
    only_if,
    size_term,
    whole,
)
from .normal_forms import entry_as_product


def inner_product(left, right):
    product = make("T", left) * right
    return product if product.shape == SCALAR else make("trace", product)


def unit(index, size):
    return make("unit", index, data=size)


def sum_over(size, summand):
    index = fresh(INTEGER)
    return make("sum", bind(index, summand(index)), UNIT, size_term(size))


def _embedding(i, outer, inner):
    place = (i - 1) * size_term(inner)
    return sum_over(inner, lambda k: unit(place + k, times(outer, inner)) * unit(k, inner).T)


def _kron(a, b):
    (n, m), (p, q) = a.shape, b.shape

    def cell(i, j):
        return make("entry", a, i, j) * (_embedding(i, n, p) * b * _embedding(j, m, q).T)

    return sum_over(n, lambda i: sum_over(m, lambda j: cell(i, j)))


def _vec(a):
    n, m = a.shape
    return sum_over(m, lambda j: _embedding(j, m, n) * a * unit(j, m))


def _entrywise(op, x, y):
    rows, columns = x.shape

    def column(j):
        i = fresh(INTEGER)
        entry = make(op, make("entry", x, i, j), make("entry", y, i, j))
        return make("entries", bind(i, entry), data=rows)

    if columns == ONE:
        return column(UNIT)
    return sum_over(columns, lambda j: column(j) * unit(j, columns).T)


def _diag(x):
    size = x.shape[0]
    return sum_over(size, lambda i: make("entry", x, i, UNIT) * unit(i, size) * unit(i, size).T)


def binomial_domain(a, b):
    return conjunction([whole(a), whole(b), compare(a, ">=", 0)])


def _binomial(a, b):
    ratio = make("factorial", a) / (make("factorial", b) * make("factorial", a - b))
    return only_if(binomial_domain(a, b), make("if", between(ZERO, b, a), ratio, ZERO))


def _eigmin(a):
    norm = make("norm", a)
    return only_if(make("=", a.T, a), norm - make("norm", norm * identity(a.shape[0]) - a))


def _first(binder, low, high):
    k = fresh(INTEGER)
    return make("inf", bind(k, make("if", compare(opened(binder, k), "!=", 0), k, high)), low, high)


def _sign(x):
    return make("if", compare(x, ">", 0), UNIT, make("if", compare(x, "<", 0), -UNIT, ZERO))


_OPERATORS = {
    "tanh": lambda x: 1 - 2 / (make("exp", 2 * x) + 1),
    "sinh": lambda x: (make("exp", x) - make("exp", -x)) / 2,
    "cosh": lambda x: (make("exp", x) + make("exp", -x)) / 2,
    "tan": lambda x: make("sin", x) / make("cos", x),
    "ceil": lambda x: -make("floor", -x),
    "sign": _sign,
    "binomial": _binomial,
    "dot": inner_product,
    "fro": lambda a: make("sqrt", inner_product(a, a)),
    "eigmin": _eigmin,
    "eigmax": lambda a: -make("eigmin", -a),
    "kron": _kron,
    "vec": _vec,
    "first": _first,
    "entry": entry_as_product,
    "diag": _diag,
    "hadamard": lambda x, y: _entrywise("mul", x, y),
    "hadamard_div": lambda x, y: _entrywise("div", x, y),
}


def definition(term):
    """The definition of an operator that has one in every case, or None."""
    if term.op == "entries":
        return sum_over(term.data, lambda i: opened(term.args[0], i) * unit(i, term.data))
    if term.op in ("eig_sum", "eig_prod"):
        var = fresh(term.args[0].data)
        matrix = _at_matrix(opened(term.args[0], var), var, term.args[1])
        return matrix and make("trace" if term.op == "eig_sum" else "det", matrix)
    return _OPERATORS[term.op](*term.args) if term.op in _OPERATORS else None


def _at_matrix(term, var, matrix):
    """A rational function of `var`, at a matrix; or None."""
    if term is var:
        return matrix
    if var.data not in term.free:
        return term * identity(matrix.shape[0]) if term.shape == SCALAR else None
    if term.op == "pow":
        base, exponent = _at_matrix(term.args[0], var, matrix), term.args[1]
        is_whole = is_integer(exponent) and var.data not in exponent.free
        return base**exponent if base and is_whole else None
    if term.op not in ("add", "neg", "mul", "div", "inv"):
        return None
    args = [_at_matrix(arg, var, matrix) for arg in term.args]
    if not all(args):
        return None
    return args[0] * make("inv", args[1]) if term.op == "div" else make(term.op, *args)


def length(term):
    return make("abs" if term.shape == SCALAR else "norm", term)


def meaning(relation):
    """The definition of a named relation."""
    op, args = relation.op, relation.args
    if op in ("large", "O", "o"):
        return _eventually(op, *args)
    function = args[function_place(op)]
    x, y = (fresh(Sort("real", domain_of(function))) for _ in range(2))

    def f(point):
        return applied(function, point)

    if op == "differentiable":
        return for_all(y, defined(make("grad", function, y)))
    if op == "subgradient":
        return for_all(y, compare(f(y), ">=", f(args[2]) + args[0].T * (y - args[2])))
    if op == "minimizer":
        return for_all(y, compare(f(y), ">=", f(args[0])))
    return for_all(x, for_all(y, _between_points(op, function, f, x, y, args[-1])))


def _between_points(op, function, f, x, y, constant):
    dx, du = x - y, f(x) - f(y)
    if op in ("convex", "strongly_convex"):
        t = fresh(REAL)
        chord = t * f(x) + (1 - t) * f(y)
        if op == "strongly_convex":
            chord -= constant / 2 * t * (1 - t) * (dx.T * dx)
        below = compare(f(t * x + (1 - t) * y), "<=", chord)
        return for_all(t, below, between(ZERO, t, UNIT))
    if op in ("smooth", "lipschitz"):
        change = du if op == "lipschitz" else make("grad", function, x) - make("grad", function, y)
        return compare(length(change), "<=", constant * length(dx))
    if op == "projection":
        return compare((x - f(x)).T * (f(y) - f(x)), "<=", 0)
    side = dx if op == "strongly_monotone" else du
    return compare(du.T * dx, ">=", 0 if op == "monotone" else constant * (side.T * side))


def _eventually(op, binder, scale=None):
    k = fresh(INTEGER)
    if op == "large":
        start = fresh(INTEGER)
        return quantified(
            "some", start, TRUE, for_all(k, opened(binder, k), compare(k, ">=", start))
        )
    c = fresh(REAL)
    bound = compare(length(opened(binder, k)), "<=", c * make("abs", opened(scale, k)))
    large = make("large", bind(k, bound))
    return (
        quantified("some", c, TRUE, large) if op == "O" else for_all(c, large, compare(c, ">", 0))
    )
