"""When a term is plainly defined, and what a defined term says of its arguments."""

from ..language.binding import for_all, opened
from ..language.negation import negation
from ..language.shapes import COMPARISONS, INTEGER, MEANS, NAMED_RELATIONS, RANGES, SCALAR
from ..language.terms import (
    INFINITY,
    TRUE,
    UNIT,
    between,
    compare,
    conjunction,
    defined,
    fresh,
    in_range,
    is_integer,
    make,
    members,
    preceding,
    size_term,
    strict_arguments,
    whole,
)
from .definitions import binomial_domain, definition

_ALWAYS = {
    *("num", "var", "pi", "I", "zeros", "add", "neg", "mul", "T", "blocks", "trace", "det", "norm"),
    *("exp", "abs", "floor", "ceil", "sign", "min", "max", "sin", "cos", "atan", "sinh", "cosh"),
    *("apply", "diag", "hadamard", "dot", "fro", "kron", "vec", "pinv", "re", "im"),
    *("=", "!=", "<", "<=", ">", ">=", "and", "or", "invertible", "defined"),
}
_QUANTIFIERS = {"all", "some", "eig_all"}


def is_defined(scope, term):
    if term.op in MEANS:
        scope = scope.sure
    return scope.mentions(term) or scope.remembered(term, lambda: _is_defined(scope, term))


def _is_defined(scope, term):
    op = term.op
    if op in _QUANTIFIERS or op in NAMED_RELATIONS:
        return False
    if not all(is_defined(scope, arg) for arg in strict_arguments(term)):
        return False
    if op in _ALWAYS:
        return True
    if op == "if":
        branch = selected_branch(scope, term)
        return all(is_defined(scope, arg) for arg in ([branch] if branch else term.args[1:]))
    return any(map(scope.is_plain, _sufficient(term))) or scope.mentions_alike(term)


def selected_branch(scope, term):
    condition, then, otherwise = term.args
    if scope.is_plain(condition):
        return then
    return otherwise if _has_cases(condition) and scope.is_plain(negation(condition)) else None


def _has_cases(formula):
    if formula.op in ("and", "or"):
        return all(map(_has_cases, formula.args))
    is_order = formula.op in COMPARISONS and formula.args[0].shape == SCALAR
    return is_order or formula.op in ("=", "!=")


def _sufficient(term):
    """Conditions, each of which makes a term with defined arguments defined."""
    op, args = term.op, term.args
    if op == "pow":
        base, exponent = args
        yield conjunction([whole(exponent), compare(exponent, ">=", 0)])
        yield conjunction([whole(exponent), make("invertible", base)])
        if base.shape == SCALAR:
            yield compare(base, ">", 0)
            yield conjunction([compare(base, ">=", 0), compare(exponent, ">=", 0)])
    elif op == "recurrence":
        yield conjunction([condition(term), steps_are_defined(term, preceding(args[1]))])
    elif op == "grad":
        yield make("differentiable", args[0])
    elif needed := condition(term):
        yield needed
    if op not in ("entry", "entries") and (meaning := definition(term)):
        yield defined(meaning)


def steps_are_defined(recurrence, end):
    """Each step from the start to `end` is defined, for any previous values."""
    firsts, steps = members(recurrence)
    index = fresh(INTEGER)
    previous = [fresh(INTEGER._replace(kind="real", shape=first.shape)) for first in firsts]
    formula = conjunction([defined(opened(step, index, *previous)) for step in steps])
    for var in previous:
        formula = for_all(var, formula)
    return for_all(index, formula, in_range(recurrence.args[0], index, end))


def _in_range(index, size):
    return (
        TRUE
        if index is UNIT
        else conjunction([whole(index), between(UNIT, index, size_term(size))])
    )


def _defined_between(binder, low, high):
    k = fresh(INTEGER)
    return for_all(k, defined(opened(binder, k)), between(low, k, high))


def condition(term):
    """What holds of the arguments wherever the term is defined, or None if nothing is listed."""
    op, args = term.op, term.args
    if op in ("div", "inv"):
        return make("invertible", args[-1])
    if op in ("log", "sqrt"):
        return compare(args[0], ">" if op == "log" else ">=", 0)
    if op == "factorial":
        return conjunction([whole(args[0]), compare(args[0], ">=", 0)])
    if op == "at" or (op in MEANS and op != "independent" and len(args) == 2):
        return whole(args[1])
    if op in MEANS:
        return TRUE
    if op == "pow" and args[1].op == "num":
        if is_integer(args[1]):
            return make("invertible", args[0]) if args[1].data < 0 else TRUE
        return compare(args[0], ">" if args[1].data < 0 else ">=", 0)
    if op in RANGES and args[2] is not INFINITY:
        order = [compare(args[1], "<=", args[2])] if op not in ("sum", "prod") else []
        return conjunction([whole(args[1]), whole(args[2]), *order, _defined_between(*args)])
    if op == "recurrence":
        return conjunction([whole(args[0]), whole(args[1]), compare(args[1], ">=", args[0])])
    if op in ("prox", "least_subgradient"):
        return conjunction([make("convex", args[0]), *(compare(t, ">", 0) for t in args[1:-1])])
    if op == "entry":
        return conjunction([_in_range(args[1 + i], size) for i, size in enumerate(args[0].shape)])
    if op == "unit":
        return _in_range(args[0], term.data)
    if op == "entries":
        return _defined_between(args[0], UNIT, size_term(term.data))
    if op == "tan":
        return compare(make("cos", args[0]), "!=", 0)
    if op in ("eigmin", "eigmax"):
        return make("=", args[0].T, args[0])
    return binomial_domain(*args) if op == "binomial" else None
