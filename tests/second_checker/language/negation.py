"""The negation of a formula, passed inwards."""

from .shapes import COMPARISONS, SCALAR
from .terms import compare, gap, make

_OPPOSITE = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "and": "or",
    "or": "and",
}


def is_complex(term):
    """Whether a term has an eigenvalue outside `re`, `im` and `abs`."""
    if term.op in ("var", "bound"):
        return term.data[1].kind == "eigenvalue"
    if term.op in ("eig_sum", "eig_prod"):
        return any(var[1].kind == "eigenvalue" for var in term.free)
    return term.op not in ("re", "im", "abs") and any(map(is_complex, term.args))


def negation(formula):
    """The formula that holds where this one is defined and false, or None if there is none."""
    op, args = formula.op, formula.args
    if op in ("and", "or"):
        parts = [negation(part) for part in args]
        return make(_OPPOSITE[op], *parts) if parts and all(parts) else None
    if op == "invertible":
        return compare(make("det", args[0]), "=", 0)
    if op not in COMPARISONS:
        return None
    if op in ("=", "!="):
        return make(_OPPOSITE[op], *args)
    if any(var[1].kind == "eigenvalue" for var in formula.free) and is_complex(formula):
        return None
    if args[0].shape == SCALAR:
        return make(_OPPOSITE[op], *args)
    matrix = gap(formula)
    least = make("eigmin", (matrix + matrix.T) / 2)
    return make("or", make("!=", matrix.T, matrix), compare(least, "<" if "=" in op else "<=", 0))
