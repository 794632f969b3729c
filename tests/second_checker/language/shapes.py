"""Sizes, shapes and sorts, and the shape of each operator's value.

A size is a tuple of parts, and a part is a sorted tuple of `dim` names: their product. The empty
part is one explicit row. A shape is a pair of sizes, and a formula has the shape None.
"""

from typing import NamedTuple

from ..errors import GaveUp, Rejected, require

ONE = ((),)
SCALAR = (ONE, ONE)


class Sort(NamedTuple):
    kind: str  # dim, integer, real, eigenvalue, sequence or function
    shape: tuple = SCALAR
    domain: tuple = SCALAR
    random: bool = False
    symmetric: bool = False
    is_set: bool = False


DIM, INTEGER, REAL, EIGENVALUE = (Sort(kind) for kind in ("dim", "integer", "real", "eigenvalue"))

CALCULUS = {"exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"}
OF_A_SCALAR = CALCULUS | {"abs", "floor", "ceil", "sign", "factorial", "re", "im"}
COMPARISONS = {"=", "!=", "<", "<=", ">", ">="}
RANGES = {"sum", "prod", "sup", "inf", "first"}
MEANS = {"E", "known", "independent", "independent_of"}
# For each argument: a scalar `function`, a `square` map, any `map`, a `point` or a `scalar`.
SIGNATURES = {
    "grad": ("function", "point"),
    "prox": ("function", "scalar", "point"),
    "least_subgradient": ("function", "point"),
    "convex": ("function",),
    "strongly_convex": ("function", "scalar"),
    "differentiable": ("function",),
    "smooth": ("function", "scalar"),
    "subgradient": ("point", "function", "point"),
    "minimizer": ("point", "function"),
    "lipschitz": ("map", "scalar"),
    "monotone": ("square",),
    "strongly_monotone": ("square", "scalar"),
    "cocoercive": ("square", "scalar"),
    "projection": ("square",),
}
OPERATORS_ON_FUNCTIONS = {"grad", "prox", "least_subgradient"}
NAMED_RELATIONS = (set(SIGNATURES) - OPERATORS_ON_FUNCTIONS) | {"large", "O", "o"}


def checked(size):
    afford(len(size))
    return size


def afford(parts):
    if parts > 10_000:
        raise GaveUp("a size has too many parts")


def require_small(shape):
    require(all(size.count(()) <= 100 for size in shape), "too many explicit rows or columns")


def times(outer, inner):
    afford(len(outer) * len(inner))
    return tuple(tuple(sorted(a + b)) for a in outer for b in inner)


def is_explicit(shape):
    return not any(shape[0]) and not any(shape[1])


def function_place(op):
    return next(i for i, role in enumerate(SIGNATURES[op]) if role not in ("point", "scalar"))


def domain_of(function):
    return function.data.shape if function.op == "lam" else function.data[1].domain


def shape_of(op, args, data):
    """The shape of an operator's value. Rejects arguments that do not fit."""
    shapes = [arg.shape for arg in args]

    def need(condition):
        require(condition, f"the arguments of `{op}` do not fit")

    def scalars(some):
        need(all(shape == SCALAR for shape in some))

    if op in ("var", "bound"):
        return data[1].shape
    if op in ("num", "pi", "oo"):
        return SCALAR
    if op == "I":
        return data, data
    if op == "zeros":
        return data
    if op == "lam":
        return shapes[0]
    if op in ("and", "or", "where", "all", "some", "large"):
        need(all(shape is None for shape in shapes))
        return None
    if op == "eig_all":
        need(shapes[0] is None and shapes[1] and shapes[1][0] == shapes[1][1])
        return None
    if op == "if":
        need(shapes[0] is None and shapes[1] and shapes[1] == shapes[2])
        return shapes[1]
    need(None not in shapes)
    first = shapes[0]
    rows, columns = first
    if op in ("add", "hadamard", "hadamard_div", "dot") or op in COMPARISONS:
        need(all(shape == first for shape in shapes))
        if op in COMPARISONS:
            need(op in ("=", "!=") or rows == columns)
            return None
        return SCALAR if op == "dot" else first
    if op == "mul":
        if SCALAR in shapes:
            return shapes[1] if first == SCALAR else first
        need(columns == shapes[1][0])
        return rows, shapes[1][1]
    if op in ("neg", "div", "at", "E", "sum", "limit"):
        scalars(shapes[1:])
        return first
    if op in OF_A_SCALAR or op in RANGES or op in ("min", "max", "binomial", "integral", "root"):
        scalars(shapes)
        return SCALAR
    if op in ("pow", "inv", "sqrt", "trace", "det", "eigmin", "eigmax", "invertible"):
        need(rows == columns)
        scalars(shapes[1:])
        return None if op == "invertible" else first if op in ("pow", "inv", "sqrt") else SCALAR
    if op in ("T", "pinv"):
        return columns, rows
    if op in ("norm", "fro", "entry"):
        scalars(shapes[1:])
        return SCALAR
    if op in ("defined", "independent"):
        return None
    if op in ("known", "independent_of", "O", "o"):
        scalars(shapes[1:])
        return None
    if op == "apply":
        need(domain_of(args[0]) == shapes[1])
        return first
    if op in ("unit", "entries"):
        scalars(shapes)
        return data, ONE
    if op == "diag":
        need(columns == ONE)
        return rows, rows
    if op == "kron":
        return times(rows, shapes[1][0]), times(columns, shapes[1][1])
    if op == "vec":
        return times(columns, rows), ONE
    if op == "blocks":
        heights, widths = [shape[0] for shape in shapes[::data]], [s[1] for s in shapes[:data]]
        need(shapes == [(height, width) for height in heights for width in widths])
        return checked(sum(heights, ())), checked(sum(widths, ()))
    if op in ("eig_sum", "eig_prod"):
        need(first == SCALAR and shapes[1][0] == shapes[1][1])
        return SCALAR
    if op == "recurrence":  # the start, the index, each first value, each step
        count = len(args) // 2 - 1
        scalars(shapes[:2])
        need(shapes[2 : 2 + count] == shapes[2 + count :])
        return shapes[2 + data]
    if op in ("diff", "jacobian"):
        point = shapes[1]
        need(domain_of(args[0]) == point)
        if op == "jacobian":
            need(columns == ONE and point[1] == ONE)
            return rows, point[0]
        need(SCALAR in shapes)
        return point if first == SCALAR else first
    if op in SIGNATURES:
        domain = domain_of(args[function_place(op)])
        wanted = {"function": SCALAR, "scalar": SCALAR, "square": domain, "point": domain}
        for role, shape in zip(SIGNATURES[op], shapes, strict=True):
            need(shape[1] == ONE if role == "map" else shape == wanted[role])
        return domain if op in OPERATORS_ON_FUNCTIONS else None
    raise Rejected(f"unknown operator `{op}`")
