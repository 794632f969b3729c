"""The fundamental theorem of calculus, and that integrals are linear and monotone."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import Rejected
from ..language.binding import apply, between, bind, forall, fresh
from ..language.derivatives import continuity_conditions, derivative
from ..language.terms import INFINITY, ONE, ZERO, Term, make, number
from ..scope import Scope
from ..steps import Step, defined_term, field, typed


def _integral(scope: Scope, text: object) -> Term:
    term = scope.names.term(typed(text, str, "an integral"))
    if term.op != "integral" or term.is_random:
        raise Rejected("it takes integrals, and none that is random")
    for end in term.args[1:]:
        scope.require_defined(end)
    return term


def _stretches(scope: Scope, low: Term, high: Term) -> list[tuple[Term, Term]]:
    """The range in each order that its ends may have."""
    if high is INFINITY or scope.holds(make("<=", low, high)):
        return [(low, high)]
    return [(high, low)] if scope.holds(make("<=", high, low)) else [(low, high), (high, low)]


def _range(low: Term, x: Term, high: Term, left: str = "<", right: str = "<") -> Term:
    above = make(left, low, x)
    return above if high is INFINITY else make("and", above, make(right, x, high))


def _continuous(value: Term, x: Term) -> Term:
    derivative(value, x)  # it has none unless each of its operators is continuous
    return make("and", make("defined", value), *continuity_conditions(value, x))


def tends_to(function: Term, value: Term) -> Term:
    """That the function has this limit as its real argument grows."""
    tolerance, start, x = fresh("real"), fresh("real"), fresh("real")
    is_near = make("<=", make("abs", apply(function, x) - value), tolerance)
    late = make("exists", bind([start], forall(x, make(">=", x, start), is_near)))
    return forall(tolerance, make(">", tolerance, ZERO), late)


def on_unit_interval(term: Term) -> Term:
    """An integral up to oo, after the substitution x = low + t/(1 - t)."""
    t = fresh("real")
    body = apply(term.args[0], term.args[1] + t / (ONE - t)) / (ONE - t) ** number(2)
    return make("integral", bind([t], body), ZERO, ONE)


def continuity_premises(scope: Scope, term: Term) -> list[Term]:
    x = fresh("real")
    if term.args[2] is INFINITY:
        raise Rejected("an integral up to oo needs a `function`")
    continuous = _continuous(apply(term.args[0], x), x)
    return [forall(x, between(a, x, b), continuous) for a, b in _stretches(scope, *term.args[1:])]


def antiderivative_premises(
    scope: Scope, term: Term, function: Term, left: Term | None, right: Term | None
) -> tuple[list[Term], Term]:
    """What must be plain, and the integral's value. `left` and `right` are limits at the ends."""
    (integrand, low, high), x = term.args, fresh("real")
    value, premises = apply(function, x), []
    if high is INFINITY and right is None:
        raise Rejected("an integral up to oo needs the limit `right`")
    if high is not INFINITY and (left is not None or right is not None):
        premises.append(make("<", low, high))
    signs = ["<=" if limit is None else "<" for limit in (left, right)]
    slope = make("=", derivative(value, x), apply(integrand, x))
    for a, b in [(low, high)] if premises else _stretches(scope, low, high):
        premises.append(forall(x, _range(a, x, b, *signs), _continuous(value, x)))
        premises.append(forall(x, _range(a, x, b), slope))
    if left is not None:
        premises.append(tends_to(bind([x], apply(function, low + ONE / x)), left))
    if right is not None:
        place = x if high is INFINITY else high - ONE / x
        premises.append(tends_to(bind([x], apply(function, place)), right))
    first = apply(function, low) if left is None else left
    return premises, (apply(function, high) if right is None else right) - first


def cut_premise(term: Term, cut: Term) -> tuple[Term, Term]:
    """What must be plain, and the sum of the integrals on both sides of the cut."""
    body, low, high = term.args
    halves = make("integral", body, low, cut) + make("integral", body, cut, high)
    defined = (make("defined", part) for part in (apply(body, cut), halves))
    return make("and", _range(low, cut, high, "<=", "<="), *defined), halves


def antiderivative(step: Step) -> Term:
    """An integral is the rise of an antiderivative, and the sum of its parts at a `cut`.

    With neither, a continuous body has a value.
    """
    scope, record = step.scope, step.record
    term = _integral(scope, field(record, "term", str))
    if "cut" in record:
        cut = step.term("cut")
        if cut.is_random or not cut.is_scalar:
            raise Rejected("`cut` is a scalar that is not random")
        premise, halves = cut_premise(term, cut)
        premises, fact = [premise], make("=", term, halves)
    elif "function" not in record:
        premises, fact = continuity_premises(scope, term), make("defined", term)
    else:
        function = step.function("function", "real")
        left, right = (step.term(name) if name in record else None for name in ("left", "right"))
        if any(part.is_random or not part.is_scalar for part in (function, left, right) if part):
            raise Rejected("`function` and its limits are scalars that are not random")
        is_mapped = field(record, "mapped", int, 0)
        if is_mapped and term.args[2] is not INFINITY:
            raise Rejected("only an integral up to oo is `mapped`")
        taken = on_unit_interval(term) if is_mapped else term
        premises, value = antiderivative_premises(scope, taken, function, left, right)
        fact = make("=", term, value)
    for premise in premises:
        scope.require(premise, "a condition on the range")
    return fact


def integrand_premises(
    scope: Scope, terms: Sequence[Term], weights: Sequence[Term], op: str
) -> tuple[list[Term], Term]:
    """What must be plain, and the weighted sum of the integrals, which compares with 0 by `op`."""
    (low, high), x = terms[0].args[1:], fresh("real")
    pairs = list(zip(weights, terms, strict=True))
    body = make(op, make("add", *(w * apply(term.args[0], x) for w, term in pairs)), ZERO)
    premises = [] if op == "=" or high is INFINITY else [make("<=", low, high)]
    stretches = [(low, high)] if premises else _stretches(scope, low, high)
    premises += [forall(x, _range(a, x, b), body) for a, b in stretches]
    return premises, make("add", *(w * term for w, term in pairs))


def integrands(step: Step) -> Term:
    """A weighted sum of integrals over one range compares with 0 as that of their bodies."""
    scope, op = step.scope, "=" if step.shows.op == "=" else ">="
    terms = [_integral(scope, text) for text in field(step.record, "terms", list)]
    weights = [defined_term(scope, text) for text in field(step.record, "weights", list)]
    if len(weights) != len(terms) or len({term.args[1:] for term in terms}) != 1:
        raise Rejected("`terms` must have the same ends, and a weight each")
    if any(weight.is_random or not weight.is_scalar for weight in weights):
        raise Rejected("a weight is a scalar that is not random")
    premises, total = integrand_premises(scope, terms, weights, op)
    scope.require_defined(total)
    for premise in premises:
        scope.require(premise, "a condition on the range")
    return make(op, total, ZERO)
