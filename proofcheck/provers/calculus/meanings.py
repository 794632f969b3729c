"""What else a derivative is: the `grad` of a written-out function, and a limit of quotients."""

from __future__ import annotations

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, make
from ...sampling.rewriting import outside_means
from ..proof import Proof
from .forms import closed_form, known_form
from .products import Product, times, total

# Limits of anything else are found by expansions, which need no derivative.
_WITHOUT_EXPANSION = ("det", "inv", "trace", "norm", "fro", "call", "transpose")
_CURVED = ("exp", "log", "sqrt", "sin", "cos", "atan", "tanh", "cosh", "sinh", "sum", "det", "inv")


def is_written_gradient(term: Term) -> bool:
    return term.op == "grad" and term.args[0].op == "lambda"


def gradient_form(proof: Proof, gradient: Term) -> Term | None:
    function, point = gradient.args
    value = closed_form(proof, make("diff", function, point))
    is_shown = value and proof.textbook("gradient_is_a_derivative", f=function, x=point, g=value)
    return value if is_shown else None


def limit_form(proof: Proof, limit: Term) -> Term | None:
    """The limit of k*f(1/k), where f(0) = 0."""
    function = _quotient_of(limit)
    if function is None or not proof.establish(make("=", apply(function, ZERO), ZERO)):
        return None
    value = closed_form(proof, make("diff", function, ZERO))
    is_shown = value and proof.textbook("limit_of_quotients", f=function, a=limit.args[0], d=value)
    return value if is_shown else None


def other_forms(proof: Proof, formula: Term) -> dict[Term, Term]:
    forms = {}
    for term in outside_means(formula):
        if term.op == "limit":
            forms[term] = limit_form(proof, term)
        elif is_written_gradient(term) and _needs_calculus(proof, term):
            forms[term] = gradient_form(proof, term)
    return {term: form for term, form in forms.items() if form}


def _needs_calculus(proof: Proof, gradient: Term) -> bool:
    """`interpolation/` has its own way with quadratics and declared functions."""
    is_curved = any(part.op in _CURVED and part.free for part in all_parts(gradient.args[0]))
    return is_curved or known_form(proof, make("diff", *gradient.args)) is not None


def _quotient_of(limit: Term) -> Term | None:
    if not limit.is_scalar or limit.is_random:
        return None
    (bound, body), k, y = limit.args[0].args, fresh("integer"), fresh("real")
    parts = [part for part in all_parts(body) if bound in part.free]
    if not any(part.op in _WITHOUT_EXPANSION for part in parts):
        return None
    if any(part.op in ("lambda", "apply", "recurrence", "coupled", "E") for part in parts):
        return None
    body = apply(limit.args[0], k)
    summands = body.args if body.op == "add" else (body,)
    if any(Product(summand).powers.get(k) != 1 for summand in summands):
        return None
    rest = total([times(summand / k) for summand in summands], body.shape)
    return bind([y], _cancelled(substitute(rest, {k: ONE / y}), y))


def _cancelled(term: Term, y: Term) -> Term:
    """A/(1/y) is y*A."""
    if y not in term.free or not term.args:
        return term
    whole = make(term.op, *(_cancelled(arg, y) for arg in term.args), data=term.data)
    return times(whole) if term.op in ("mul", "div") else whole
