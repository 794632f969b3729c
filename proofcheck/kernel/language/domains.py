"""Where each function is defined, given that its arguments are."""

from __future__ import annotations

from .binding import apply, between, forall, fresh, shifted
from .spectra import as_matrix_function
from .terms import INFINITY, TRUE, ZERO, Term, is_integer, make, zeros


def _whole(term: Term) -> list[Term]:
    return [] if is_integer(term) else [make("=", make("floor", term), term)]


def _invertible(term: Term) -> Term:
    return make("!=", term, ZERO) if term.is_scalar else make("invertible", term)


def necessary(term: Term) -> list[Term]:
    """Formulas that hold wherever the term is defined."""
    op, args = term.op, term.args
    if op in ("div", "inv"):
        return [_invertible(args[-1])]
    if op in ("log", "sqrt"):
        return [make(">" if op == "log" else ">=", args[0], zeros(term.shape))]
    if op == "factorial":
        return [*_whole(args[0]), make(">=", args[0], ZERO)]
    if op == "apply":
        return _whole(args[1])
    if op == "pow" and args[1].op == "num":
        if is_integer(args[1]):
            return [] if args[1].data >= 0 else [_invertible(args[0])]
        return [make(">=" if args[1].data > 0 else ">", args[0], ZERO)]
    if op in ("sum", "prod", "sup", "inf") and args[2] is not INFINITY:
        k = fresh("integer")
        each = forall(k, between(args[1], k, args[2]), make("defined", apply(args[0], k)))
        not_empty = [make("<=", args[1], args[2])] if op in ("sup", "inf") else []
        return [*_whole(args[1]), *_whole(args[2]), *not_empty, each]
    if op == "recurrence":
        return [*_whole(args[1]), *_whole(args[3]), make(">=", args[3], args[1])]
    return []


def sufficient(term: Term) -> list[list[Term]]:
    """Lists of formulas, any one of which makes the term defined. `if` is left to the caller."""
    op, args = term.op, term.args
    if op == "pow" and args[1].op != "num":
        base, exponent = args
        natural = make(">=", exponent, ZERO)
        whole = [[*_whole(exponent), natural], [*_whole(exponent), _invertible(base)]]
        if not base.is_scalar:
            return whole
        return [[make(">", base, ZERO)], [make(">=", base, ZERO), natural], *whole]
    if op == "recurrence":
        t, previous = fresh("integer"), fresh("real", args[0].args[1].shape)
        step = forall(previous, TRUE, make("defined", apply(args[0], t, previous)))
        return [[*necessary(term), forall(t, between(args[1], t, shifted(args[3], -1)), step)]]
    if op in ("eigsum", "eigprod"):
        return [[make("defined", as_matrix_function(term))]]
    if op in ("limit", "integral", "root", "re", "im") or INFINITY in args:
        return []
    return [necessary(term)]
