"""The closed form of one derivative, with the step that says so."""

from __future__ import annotations

from functools import partial

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.derived import dot
from ...kernel.language.differentials import differential
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    all_parts,
    is_integer,
    make,
    subterms,
    variable,
)
from ...kernel.rules.calculus import nearby_premises, slope_premise
from ...sampling.rewriting import outside_means, replaced
from ..congruence import by_rewriting
from ..identities.free_algebra import Ring
from ..matrices.laws import STACKING, calls, rewritings
from ..proof import Proof
from ..sums.applying import innermost_index
from ..work import within
from .equations import are_equal
from .products import tidied
from .reading import Reader

DERIVATIVES = ("diff", "jacobian")
_WORK_TO_AVOID_KINKS = 200_000
_LARGEST_EXPANSION = 4


def derivatives_in(term: Term) -> list[Term]:
    return [part for part in outside_means(term) if part.op in DERIVATIVES]


def known_form(proof: Proof, term: Term) -> Term | None:
    for fact in proof.scope.steps.values():
        if fact.op == "=" and fact.args[0] is term and not _has_derivative(fact.args[1]):
            return fact.args[1]
    return None


def closed_form(proof: Proof, term: Term) -> Term | None:
    """A term without derivatives that equals this derivative in the proof."""
    if known := known_form(proof, term):
        return known
    function, point = term.args
    if not proof.define(point):
        return None
    like, fields = _plain_function(proof, function, point), {}
    if like is not function:
        near = _margin(function, like)
        if not _is_alike_nearby(proof, term, like, near):
            return None
        fields = {"like": like, "near": near}
    if not proof.define(apply(like, point)):
        return None
    kinks = _has_kinks(like, point) and not _is_smooth_at(proof, like, point)
    value = _guess(proof, term, like, kinks)
    if not (proof.define(value) and _has_slope(proof, term, like, value, kinks)):
        return None
    flags = {"kinks": 1} if kinks else {}
    equation = make("=", term, value)
    if not proof.step("differentiate", equation, (), term=term, as_=value, **fields, **flags):
        return None
    plain = without_derivatives(proof, value)  # the point may have had some
    links = (term - value) + (value - plain)
    return plain if plain is value or proof.algebra(make("=", term, plain), links) else value


def without_derivatives(proof: Proof, term: Term) -> Term:
    """The term with the closed forms that are found, shown equal to it."""
    plain = replaced(term, closed_forms(proof, term))
    if plain is term or proof.holds(equation := make("=", term, plain)):
        return plain
    return plain if proof.define(equation) and proof.step("congruence", equation) else term


def closed_forms(proof: Proof, term: Term) -> dict[Term, Term]:
    return {part: form for part in derivatives_in(term) if (form := closed_form(proof, part))}


def _has_derivative(term: Term) -> bool:
    return any(part.op in DERIVATIVES for part in all_parts(term))


def _has_kinks(function: Term, point: Term) -> bool:
    return differential(function, point, point, True) is not differential(
        function, point, point, False
    )


def _is_smooth_at(proof: Proof, function: Term, point: Term) -> bool:
    slope = differential(function, point, point, kinks=False)
    return bool(within(_WORK_TO_AVOID_KINKS, partial(proof.attempt, partial(proof.define, slope))))


def _is_read(term: Term, kinks: bool) -> bool:
    """Otherwise the point is a scalar, and the derivative is the differential along 1."""
    function, point = term.args
    return not point.is_scalar or (kinks and function.is_scalar)


def _guess(proof: Proof, term: Term, function: Term, kinks: bool) -> Term:
    point = term.args[1]
    if not _is_read(term, kinks):
        return tidied(differential(function, point, ONE, kinks=False))
    h = fresh("real", point.shape)
    slope = _unstacked(proof, differential(function, point, h, kinks), h)
    return Reader(None, h, term.op == "jacobian").derivative(slope)


def _unstacked(proof: Proof, slope: Term, h: Term) -> Term:
    """As the laws of `kron` and `vec` rewrite it. Their steps need a direction with a name."""
    if not any(h in part.free for part in calls(slope, STACKING)):
        return slope
    aside = proof.assuming()
    named = variable(aside.unused_name("h"), "real", h.shape)
    aside.scope.names.declare(named.data[0], named)
    is_defined = make("defined", substitute(slope, {h: named}))
    return substitute(rewritings(aside.assuming(is_defined), is_defined)[-1].args[0], {named: h})


def _has_slope(proof: Proof, term: Term, function: Term, value: Term, kinks: bool) -> bool:
    premise = slope_premise(term, function, value, kinks)

    def along_any(inner: Proof, equation: Term) -> bool:
        if not inner.define(equation):
            return False
        if inner.holds(equation) or not _is_read(term, kinks):
            return are_equal(inner, equation)
        reader = Reader(inner, innermost_index(inner), term.op == "jacobian")
        slope = equation.args[0]
        reader.derivative(slope, _unstacked(inner, slope, innermost_index(inner)))
        return reader.shows(equation)

    if premise.op != "forall":
        return proof.holds(premise) or are_equal(proof, premise)
    return proof.holds(premise) or proof.generalise(premise, along_any, ["h"])


# Functions that agree near the point


def _plain_function(proof: Proof, function: Term, point: Term | None) -> Term:
    """With closed forms guessed for its derivatives, and small determinants multiplied out."""
    y = fresh("real", function.args[0].shape)
    body, changes = apply(function, y), dict[Term, Term]()
    for part in subterms(body):
        if y in part.free and part.op in DERIVATIVES:
            inner = _plain_function(proof, part.args[0], None)
            there = [substitute(t, {y: point}) for t in (inner, part.args[1])] if point else []
            kinks = _has_kinks(inner, part.args[1]) and not (there and _is_smooth_at(proof, *there))
            changes[part] = replaced(_guess(proof, part, inner, kinks), changes)
        elif y in part.free and part.op == "det" and _is_small(part.args[0]):
            ring = Ring(proof.scope.normal)
            changes[part] = ring.term(ring.elements(part)[0][0], part.shape)
    return bind([y], replaced(body, changes)) if changes else function


def _is_small(matrix: Term) -> bool:
    sizes = leaves(matrix.shape[0])
    is_written_out = matrix.op == "blocks" and all(size == 1 for size in sizes)
    return is_written_out and len(sizes) <= _LARGEST_EXPANSION


def _margin(function: Term, like: Term) -> Term:
    """1, but only where the inner functions are defined and smooth. Its being defined then gives
    their domains, also those that range over an index, which no one inequality could state."""
    y = fresh("real", function.args[0].shape)
    parts = dict.fromkeys(_partial_parts(apply(function, y), y))
    parts |= dict.fromkeys(_partial_parts(apply(like, y), y))
    return bind([y], make("add", ONE, *(ZERO * (p if p.is_scalar else dot(p, p)) for p in parts)))


def _partial_parts(term: Term, y: Term) -> list[Term]:
    """Terms that are defined just where this one, and the rule for its derivatives, may be used."""
    found: list[Term] = []
    for part in subterms(term):
        if y not in part.free:
            continue
        if part.op in DERIVATIVES:
            function, point = part.args
            found += _partial_parts(apply(function, point), y)
        elif part.op == "sqrt" or (part.op == "pow" and _is_fractional(part)):
            found.append(make("log", part.args[0]))
        elif part.op == "det" and not _is_small(part.args[0]):
            found.append(make("inv", part.args[0]))
        elif _is_partial(part) or (
            part.op in ("sum", "entries") and any(map(_is_partial, all_parts(part)))
        ):
            found += [] if _has_derivative(part) else [part]
    return found


def _is_fractional(power: Term) -> bool:
    base, exponent = power.args
    return base.is_scalar and not is_integer(exponent)


def _is_partial(term: Term) -> bool:
    if term.op in ("div", "./"):
        return bool(term.args[1].free)
    if term.op == "pow":
        return not (term.args[1].op == "num" and term.args[1].data in range(100))
    return term.op in ("log", "inv", "sqrt", "tan")


def _is_alike_nearby(proof: Proof, term: Term, like: Term, near: Term) -> bool:
    is_positive, is_continuous, agrees = nearby_premises(term, like, near).values()

    def at_any(inner: Proof, equation: Term) -> bool:
        if forms := closed_forms(inner, equation):
            return by_rewriting(inner, equation, forms, are_equal)
        return are_equal(inner, equation)

    return (
        proof.establish(is_positive)
        and proof.establish(is_continuous)
        and (proof.holds(agrees) or proof.generalise(agrees, at_any, ["y"]))
    )
