"""Markov's inequality, with the variable and the level read off the event and the premises."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, fresh, substitute
from ...kernel.language.terms import (
    COMPARISONS,
    ZERO,
    Term,
    conjuncts,
    gap,
    indicator,
    make,
    number,
    subterms,
)
from ...sampling.rewriting import replaced, tidied
from ..expectation.laws import means_in
from ..induction.families import simplified
from ..matching import Instance, is_quick
from ..polynomials.knowledge import is_scalar_comparison
from ..polynomials.plausible import is_plausible
from ..polynomials.positivstellensatz import is_scalar_order
from ..proof import Effort, Proof
from ..work import within, work_left
from .events import Chance, by_events, follows, may_hold, note_moved, note_nonnegative

_TWO = number(2)
_SHARE = 0.7


class Reach(NamedTuple):
    """A random `variable`, and its value at the edge of the event."""

    variable: Term
    level: Term


def by_mentioned_mean(proof: Proof, chance: Chance, goal: Term) -> bool:
    edges = _edges(proof, chance)
    for premise in proof.premises() if edges else ():
        _note_best_instance(proof, chance, edges, premise)
    orders = filter(is_scalar_comparison, proof.premises())
    terms = [mean.args[0] for mean in means_in(chance.bound, *orders)]
    return _by_any(proof, chance, goal, _reaches(proof, chance, edges, terms), Effort.QUICK)


def by_searched_mean(proof: Proof, chance: Chance, goal: Term) -> bool:
    """The bound on the variable's mean is a goal for all the methods."""
    edges = _edges(proof, chance)
    if not edges:
        return False
    own, inner = edges[0].variable, edges[-1]
    squares = [(own.args[0] if own.op == "abs" else own) ** _TWO, inner.variable**_TWO]
    plain = [edge.variable for edge in edges]
    terms = squares + plain if own.op in ("abs", "norm") else plain + squares
    terms += [gap(p) for p in proof.premises() if p.is_random and is_scalar_order(p)]
    centre = chance.mean(inner.variable)
    central = Reach((inner.variable - centre) ** _TWO, (inner.level - centre) ** _TWO)
    reaches = [*_reaches(proof, chance, edges, terms), central]
    return _by_any(proof, chance, goal, reaches, Effort.FULL)


def _by_any(proof: Proof, chance: Chance, goal: Term, reaches: list[Reach], effort: Effort) -> bool:
    return any(
        _fits(proof, chance, reach)
        and within(_SHARE * work_left(), partial(_by_markov, proof, chance, reach, effort))
        and follows(proof, goal)
        for reach in dict.fromkeys(reaches)
    )


def _edges(proof: Proof, chance: Chance) -> list[Reach]:
    """The event's comparison, with what is fixed moved to the other side step by step."""
    event, is_fixed = chance.indicator.args[0], partial(chance.is_fixed, proof)
    if chance.is_complement or event.op not in COMPARISONS or not event.args[0].is_scalar:
        return []
    edges = [Reach(*event.args) if is_fixed(event.args[1]) else Reach(gap(event), ZERO)]
    while True:
        term, level = edges[-1]
        fixed = [arg for arg in term.args if arg.op != "lambda" and is_fixed(arg)]
        rest = [arg for arg in term.args if arg not in fixed]
        if term.op in ("abs", "neg"):
            edges.append(Reach(rest[0] if rest else ZERO, -level if term.op == "neg" else level))
        elif not (fixed and rest and fixed[0].is_scalar):
            return edges
        elif term.op == "add":
            edges.append(Reach(make("add", *rest), level - make("add", *fixed)))
        elif term.op == "mul":
            edges.append(Reach(rest[0], level / fixed[0]))
        elif term.op == "div" and fixed[0] is term.args[1]:
            edges.append(Reach(rest[0], level * fixed[0]))
        else:
            return edges


def _at_edge(proof: Proof, chance: Chance, edges: list[Reach], term: Term) -> Term | None:
    """The value of a function of the event's variable."""
    key = proof.scope.normal.key
    parts = [t for t in subterms(term) if t.is_random and t.is_scalar and t.op not in COMPARISONS]
    for edge in edges:
        with suppress(KernelError):
            level = replaced(term, {t: edge.level for t in parts if key(t) == key(edge.variable)})
            if chance.is_fixed(proof, level):
                return tidied(level)
    return None


def _reaches(proof: Proof, chance: Chance, edges: list[Reach], terms: list[Term]) -> list[Reach]:
    random = (term for term in terms if term.is_scalar and not chance.is_fixed(proof, term))
    levels = ((term, _at_edge(proof, chance, edges, term)) for term in random)
    return [Reach(term, level) for term, level in levels if level is not None]


def _surplus(chance: Chance, reach: Reach) -> Term:
    return reach.variable - reach.level * chance.indicator


def _fits(proof: Proof, chance: Chance, reach: Reach) -> bool:
    return (
        proof.scope.normal.value(reach.level) != 0
        and is_plausible(proof, make(">=", reach.level, ZERO))
        and may_hold(proof, make(">=", _surplus(chance, reach), ZERO))
    )


def _by_markov(proof: Proof, chance: Chance, reach: Reach, effort: Effort) -> bool:
    variable, level = reach
    mean, surplus = chance.mean(variable), _surplus(chance, reach)
    bound = make(chance.relation, mean, _product(proof, level, chance.bound))
    if not (
        is_plausible(proof, bound)
        and by_events(proof, surplus, [chance.indicator])
        and _is_bounded(proof, bound, effort)
    ):
        return False
    proof.note(bound)
    positive = make(">", level, ZERO)
    if not (is_plausible(proof, positive) and proof.establish(positive, Effort.NORMAL)):
        return _beyond_level(proof, chance, reach)
    if not note_nonnegative(proof, chance.mean(surplus)):
        return False
    moved, result = note_moved(proof, mean), make(bound.op, chance.probability, chance.bound)
    slack = (moved - level * chance.probability) + (mean - moved)
    if is_shown := proof.algebra(result, (gap(bound) + slack) / level):
        proof.note(result)
    return is_shown


def _product(proof: Proof, level: Term, bound: Term) -> Term:
    """With a quotient cancelled, so that a bound on a mean keeps its author's form."""
    for quotient, factor in ((level, bound), (bound, level)):
        if quotient.op == "div" and proof.scope.normal.vanishes(quotient.args[1] - factor):
            return quotient.args[0]
    return level * bound


def _is_bounded(proof: Proof, bound: Term, effort: Effort) -> bool:
    """Through a premise's bound on the same mean, which leaves an order without that mean."""
    if proof.establish(bound, Effort.QUICK):
        return True
    mean, ceiling = bound.args
    for premise in filter(is_scalar_order, proof.premises()):
        low, high = premise.args if "<" in premise.op else premise.args[::-1]
        rest = make(bound.op, high, ceiling)
        if low is mean and is_plausible(proof, rest) and _compares(proof, rest):
            return proof.algebra(bound, gap(premise) + gap(rest))
    return proof.establish(bound, effort)


def _compares(proof: Proof, order: Term) -> bool:
    """By exponents, where a plain chance multiplies an exponential level."""
    small, large = order.args
    if small.op == "exp" and large.op == "mul" and large.args[0].op == "exp":
        level, chance = large.args
        if _exponent(chance) is ZERO:
            w, u = small.args[0], level.args[0]
            exponent = simplified(proof, w - u)
            plain = make("<=", exponent, make("log", chance))
            if proof.establish(plain):
                proof.note(plain)
                Instance(proof, "exp_below_multiple", w=w, u=u, d=chance).show()
    return proof.establish(order)


def _beyond_level(proof: Proof, chance: Chance, reach: Reach) -> bool:
    """Where the level may be 0, the variable must exceed it."""
    if chance.probability.op != "E":
        return False
    beyond = indicator(make(">", *reach))
    lemma = Instance(proof, "strict_markov", X=reach.variable, a=reach.level, d=chance.bound)
    surplus = beyond - chance.indicator
    return (
        may_hold(proof, make(">=", surplus, ZERO))
        and by_events(proof, surplus, [chance.indicator, beyond])
        and note_nonnegative(proof, chance.mean(surplus))
        and lemma.note()
    )


def _note_best_instance(proof: Proof, chance: Chance, edges: list[Reach], premise: Term) -> None:
    """Chernoff's method, for a premise `E(exp(...)) <= exp(...) for real t`."""
    if premise.op != "forall" or premise.args[0].args[0].data[1] != "real":
        return
    t = fresh("real", premise.args[0].args[0].shape)
    guard, body = apply(premise.args[0], t).args
    if not (t.is_scalar and is_scalar_order(body)):
        return
    mean, ceiling = body.args if "<" in body.op else body.args[::-1]
    level = _at_edge(proof, chance, edges, mean.args[0]) if means_in(mean) == [mean] else None
    if level is None:
        return
    exponent = _exponent(ceiling) - _exponent(level)
    left, middle, right = (substitute(exponent, {t: number(value)}) for value in (-1, 0, 1))
    curvature, points = left + right - _TWO * middle, []
    if proof.define(curvature) and is_quick(proof, make("!=", curvature, ZERO)):
        points.append(simplified(proof, (left - right) / (_TWO * curvature)))
    points += [side for end in conjuncts(guard) if t in end.args for side in end.args]
    for point in points:
        if t not in point.free and point is not ZERO and point.is_scalar:
            if is_plausible(proof, substitute(guard, {t: point})):
                if instance := proof.specialise(premise, point):
                    proof.note(instance)


def _exponent(term: Term) -> Term:
    """The sum of the arguments of `exp` in a product."""
    if term.op == "mul":
        return make("add", *map(_exponent, term.args))
    return term.args[0] if term.op == "exp" else ZERO
