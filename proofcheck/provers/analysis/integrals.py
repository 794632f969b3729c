"""The value of an integral from an antiderivative, and orders between integrals."""

from __future__ import annotations

from functools import partial
from operator import is_, sub

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.derivatives import derivative
from ...kernel.language.terms import INFINITY, ONE, ZERO, Term, gap, make, subterms
from ...kernel.rules.integrals import (
    antiderivative_premises,
    continuity_premises,
    cut_premise,
    integrand_premises,
    on_unit_interval,
)
from ...sampling.plan import solved_for
from ...sampling.rewriting import replaced, tidied
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..growth.methods import prove_real_limit
from ..growth.orders import Tail
from ..growth.tails import Opened
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from ..structure import is_plainly_false
from ..sums.pieces import multiplied_out, pieces_of


def _define_ends(proof: Proof, term: Term) -> bool:
    """Their order is shown too if it can be, which leaves the kernel one range to ask about."""
    low, high = term.args[1:]
    if not (proof.define(low) and proof.define(high)):
        return False
    if high is not INFINITY:
        orders = make("<=", low, high), make("<=", high, low)
        any(is_plausible(proof, x) and proof.establish(x, Effort.NORMAL) for x in orders)
    return True


def _with_positive_logarithms(proof: Proof, function: Term, term: Term) -> Term:
    """SymPy writes log(u) where u is negative too. log(-u) has the same derivative."""
    x, inside = fresh("real"), _inside(term)
    body = apply(function, x)
    flipped = {
        part: make("log", -part.args[0])
        for part in subterms(body)
        if part.op == "log" and x in part.free
        if _seems_so(proof, make("<", substitute(part.args[0], {x: inside}), ZERO))
    }
    return bind([x], replaced(body, flipped))


def _limit_at_infinity(function: Term) -> Term:
    """Where it depends on the sign of a parameter, what varies is guessed to vanish."""
    from .guesses import limit_at

    return limit_at(function, None, "-") or ZERO


def _meet(proof: Proof, premise: Term) -> bool:
    is_limit = premise.op == "forall" and premise.args[0].args[1].args[1].op == "exists"
    return prove_real_limit(proof, premise) if is_limit else proof.establish(premise)


def _kinks(body: Term, x: Term) -> dict[Term, tuple[Term, Term, Term]]:
    """For each term with two branches: an order, the branch under that, and the other."""
    found = {}
    for part in (part for part in subterms(body) if x in part.free):
        args = part.args
        if part.op == "abs":
            found[part] = make(">=", args[0], ZERO), args[0], -args[0]
        elif part.op in ("min", "max") and len(args) == 2:
            found[part] = make(">=" if part.op == "max" else "<=", *args), args[0], args[1]
        elif part.op == "if" and args[0].op in ORDERS:
            found[part] = args[0], args[1], args[2]
    return found


def _inside(term: Term) -> Term:
    low, high = term.args[1:]
    return low + ONE if high is INFINITY else (low + high) / (ONE + ONE)


def _without_kinks(proof: Proof, term: Term) -> Term:
    """The body, with the branches that it takes in the middle of the range."""
    x = fresh("real")
    body = apply(term.args[0], x)
    while kinks := _kinks(body, x):
        part, (order, then, otherwise) = next(iter(kinks.items()))
        is_taken = _seems_so(proof, substitute(order, {x: _inside(term)}))
        body = replaced(body, {part: then if is_taken else otherwise})
    return bind([x], body)


def _seems_so(proof: Proof, formula: Term) -> bool:
    return is_plausible(proof, formula) and not is_plainly_false(formula)


def _first_kink(proof: Proof, term: Term) -> Term | None:
    """One that is shown to lie in the range, and is not an end of it."""
    x, (function, low, high) = fresh("real"), term.args
    for order, _, _ in _kinks(apply(function, x), x).values():
        cut = solved_for(order, x)
        if cut is None or x in cut.free or not proof.define(cut := tidied(cut)):
            continue
        ends = [low] if high is INFINITY else [low, high]
        if not any(proof.scope.normal.vanishes(cut - end) for end in ends):
            inside = make("and", *map(partial(make, "<="), (low, cut), (cut, *ends[1:])))
            if _seems_so(proof, inside) and proof.establish(inside):
                return cut
    return None


def _by_cutting(proof: Proof, term: Term, cut: Term) -> Term | None:
    premise, halves = cut_premise(term, cut)
    values = [value for half in halves.args if (value := value_of_integral(proof, half))]
    if len(values) < 2 or not proof.establish(premise):
        return None
    total = make("add", *values)
    is_shown = proof.step("antiderivative", make("=", term, halves), term=term, cut=cut)
    form = make("add", term - halves, *map(sub, halves.args, values))
    return total if is_shown and proof.algebra(make("=", term, total), form) else None


def value_of_integral(proof: Proof, term: Term) -> Term | None:
    """A term that it has been shown to equal."""
    from .guesses import antiderivative_of, is_rational, limit_at

    if term.is_random or not _define_ends(proof, term):
        return None
    if cut := _first_kink(proof, term):
        return _by_cutting(proof, term, cut)
    is_mapped = term.args[2] is INFINITY and is_rational(term.args[0])
    taken = on_unit_interval(term) if is_mapped else term
    function = antiderivative_of(_without_kinks(proof, taken))
    if function is None:
        return None
    function, limits = _with_positive_logarithms(proof, function, taken), {}
    for name, end, side in zip(("left", "right"), taken.args[1:], "+-", strict=True):
        if end is INFINITY:
            limits[name] = _limit_at_infinity(function)
        elif not proof.establish(make("defined", apply(function, end)), Effort.NORMAL):
            if (limit := limit_at(function, end, side)) is None:
                return None
            limits[name] = limit
    if not all(map(proof.define, limits.values())):
        return None
    ends = limits.get("left"), limits.get("right")
    premises, value = antiderivative_premises(proof.scope, taken, function, *ends)
    fields = {"term": term, "function": function, **limits, **({"mapped": 1} if is_mapped else {})}
    is_met = all(_meet(proof, premise) for premise in premises)
    is_shown = is_met and proof.step("antiderivative", make("=", term, value), (), **fields)
    return value if is_shown else None


def prove_infinite(proof: Proof, goal: Term) -> bool:
    """The goal is what `integral(...) = oo` is read as, or `= -oo`."""
    order = goal
    for op in ("forall", "exists", "forall"):
        if order.op != op or not order.args[0].args[0].is_scalar:
            return False
        order = order.args[0].args[1].args[1] if op == "forall" else order.args[0].args[1]
    if order.op not in ORDERS or order.args[0].op != "integral":
        return False

    def past_level(inner: Proof, some: Term) -> bool:
        tail = Tail(Opened(inner, inner, None), [], "real")
        past = apply(apply(some.args[0], ZERO).args[0], tail.k).args[1]
        term = past.args[0]
        value = tail.show(make("<=", *term.args[1:])) and value_of_integral(tail.proof, term)
        if not (value and by_rewriting(tail.proof, past, {term: value}, lambda _, x: tail.show(x))):
            return False
        start = tail.large.close(past)
        return start is not None and inner.witness(some, start)

    return proof.generalise(goal, past_level)


def define_by_continuity(proof: Proof, term: Term) -> bool:
    if term.is_random or term.args[2] is INFINITY or not _define_ends(proof, term):
        return False
    is_met = all(map(proof.establish, continuity_premises(proof.scope, term)))
    return is_met and proof.step("antiderivative", make("defined", term), term=term)


def _weights(proof: Proof, whole: Term, terms: list[Term]) -> list[Term]:
    pieces = pieces_of(proof, whole)
    shares = [[piece.split(partial(is_, term)) for piece in pieces] for term in terms]
    return [
        multiplied_out(proof, make("add", ZERO, *(w for w, factor in own if factor is term)))
        for term, own in zip(terms, shares, strict=True)
    ]


def _spread_out(rest: Term, low: Term, high: Term, x: Term) -> list[Term]:
    """Bodies whose integral may be the rest of the goal: its slope in an end, or a constant."""
    ends = [(end, sign) for end, sign in ((high, ONE), (low, -ONE)) if end.op == "var"]
    slopes = [
        sign * derivative(substitute(rest, {end: x}), x) for end, sign in ends if end in rest.free
    ]
    return slopes if high is INFINITY else [*slopes[:1], rest / (high - low)]


def by_integrands(proof: Proof, goal: Term) -> bool:
    """For a goal that is linear in integrals over one range, each of which is defined."""
    whole = gap(goal)
    terms = [term for term in dict.fromkeys(subterms(whole)) if term.op == "integral"]
    if len({term.args[1:] for term in terms}) != 1 or whole.is_random:
        return False
    weights, (low, high), x = _weights(proof, whole, terms), terms[0].args[1:], fresh("real")
    pairs = list(zip(weights, terms, strict=True))
    rest = multiplied_out(proof, whole - make("add", *(w * term for w, term in pairs)))
    if any(part.op == "integral" for part in subterms(make("add", rest, *weights))):
        return False
    op = "=" if goal.op == "=" else ">="

    def compared(terms: list[Term], weights: list[Term]) -> Term | None:
        premises, total = integrand_premises(proof.scope, terms, weights, op)
        is_met = all(map(proof.establish, premises))
        shows = make(op, total, ZERO)
        is_shown = is_met and proof.step("integrands", shows, terms=terms, weights=weights)
        return total if is_shown else None

    def with_body(body: Term | None) -> bool:
        """The integral of this body, which has a value, stands in for the rest."""
        extra = [] if body is None else [make("integral", bind([x], body), low, high)]
        value = value_of_integral(proof, extra[0]) if extra else ZERO
        if value is None or not proof.establish(make(goal.op.replace("<", ">"), rest, value)):
            return False
        total = compared(terms + extra, weights + [ONE] * len(extra))
        exact = [term - value for term in extra]
        return total is not None and proof.algebra(
            goal, make("add", total, rest - value, *(-e for e in exact))
        )

    if not _define_ends(proof, terms[0]):
        return False
    opposite = -make("add", *(w * apply(term.args[0], x) for w, term in pairs))
    if proof.scope.normal.vanishes(rest) and with_body(None):
        return True
    return with_body(opposite) or (
        op != "=" and any(map(with_body, _spread_out(rest, low, high, x)))
    )


def with_values(proof: Proof, goal: Term, values: dict[Term, Term]) -> bool:
    return proof.holds(goal) or by_rewriting(proof, goal, values, Proof.establish)
