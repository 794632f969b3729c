"""Replaces a sum by a bound: the triangle inequality, Cauchy-Schwarz, or a closed form."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product

from ...kernel.language.binding import fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ...sampling.rewriting import replaced
from ..identities.free_algebra import product_of, quotient_term
from ..induction.families import indexed_in, start_of, tidied
from ..induction.principle import Solver, over_range
from ..matching import Instance, is_quick
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .applying import applied, conclusion
from .differences import Guesses, with_gap
from .linear import read
from .pieces import (
    multiplied_out,
    pieces_of,
    range_of,
    stated_sums,
    sum_over,
    summand_of,
    sums_in,
    total,
    unknowns_in,
)
from .potentials import integrals, ratio_between

_TWO = number(2)
_MOST_BOUNDS = 2  # for each sum in a product


def _by_bound(
    proof: Proof, goal: Term, changes: dict[Term, Term], justify: Callable[[], bool], solve: Solver
) -> bool:
    """`justify` notes the premises by which the goal follows from the changed one."""
    changed = replaced(goal, changes)
    if not (is_plausible(proof, changed) and justify() and solve(proof, changed)):
        return False
    proof.note(changed)
    return solve(proof, goal)


def noted(proof: Proof, formula: Term, solve: Solver) -> bool:
    if is_shown := solve(proof, formula):
        proof.note(formula)
    return is_shown


def by_triangle(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    for size in subterms(goal):
        if size.op in ("abs", "norm") and sums_in(size):
            reading, k = read(proof, size.args[0]), fresh("integer")
            if len(reading.parts) == 1 and proof.scope.normal.vanishes(reading.rest):
                weight, whole = reading.parts[0]
                above = sum_over(k, _size(proof, summand_of(whole, k)), whole.args[1:])
                bound = product_of([_size(proof, weight), above])
                justify = partial(_triangle, proof, size, bound, whole, above, solve)
                yield partial(_by_bound, proof, goal, {size: bound}, justify, solve)


def _size(proof: Proof, term: Term) -> Term:
    """At least the size of a term, with its scalar factors apart."""
    if term.is_scalar and proof.holds(make(">=", term, ZERO)):
        return term
    if term.op == "div" or (term.op == "mul" and any(x.is_scalar for x in term.args)):
        return make(term.op, *(_size(proof, factor) for factor in term.args))
    return make("abs" if term.is_scalar else "norm", term)


def _triangle(
    proof: Proof, size: Term, bound: Term, whole: Term, above: Term, solve: Solver
) -> bool:
    op, name, k = *(("abs", "a") if whole.is_scalar else ("norm", "X")), fresh("integer")
    values = {name: whole.args[0], "m": whole.args[1], "n": whole.args[2]}
    if not applied(proof, f"{op}_of_terms", **values):
        return False
    sizes = sum_over(k, make(op, summand_of(whole, k)), whole.args[1:])
    proof.note(make("<=", make(op, whole), sizes))
    orders = make("<=", sizes, above), make("<=", size, bound)
    return all(noted(proof, order, solve) for order in orders)


def closed_bounds(proof: Proof, whole: Term, sign: Term) -> Iterator[Term]:
    """Guesses at an upper bound on the sum, or at a lower one if the sign is -1. Each comes first
    without the geometric tail."""
    k, (low, high) = fresh("integer"), whole.args[1:]
    summand = summand_of(whole, k)
    if k not in summand.free:
        yield product_of([summand, tidied(proof, shifted(high - low, 1))])
        return
    for closed in integrals(proof, -sign * summand, k):
        for start, first in ((start_of(whole), ZERO), (low, substitute(summand, {k: low}))):
            before = substitute(closed, {k: start})
            if proof.establish(make("defined", before), Effort.QUICK):
                pieces = pieces_of(proof, first + sign * (before - substitute(closed, {k: high})))
                lasting = [p for p in pieces if not _is_tail(p.term, high)]
                for bound in dict.fromkeys(total(p, whole.shape) for p in (lasting, pieces)):
                    if is_plausible(proof, make(">=", sign * (bound - whole), ZERO)):
                        yield bound


def _is_tail(term: Term, high: Term) -> bool:
    powers = (t for t in indexed_in(term) if t.op == "pow")
    return any(not power.args[1].free.isdisjoint(high.free) for power in powers)


def by_closed_bounds(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """For a goal that is not linear in a sum, or whose sums have different ranges."""
    reading = read(proof, gap(goal))
    if not sums_in(reading.rest) and len({range_of(proof, x) for _, x in reading.parts}) < 2:
        return
    for whole in (whole for whole in sums_in(goal) if whole.is_scalar):
        for sign, op in ((ONE, "<="), (-ONE, ">=")):
            for bound in islice(closed_bounds(proof, whole, sign), 2 * _MOST_BOUNDS):
                justify = partial(noted, proof, make(op, whole, bound), solve)
                yield partial(_by_bound, proof, goal, {whole: bound}, justify, solve)


def by_log_gain(proof: Proof, goal: Term) -> bool:
    """Puts a tangent for log(y) - log(x), from which the log of a discount may be taken too."""
    shares = (piece.split(lambda x: x.op == "log") for piece in pieces_of(proof, gap(goal)))
    logs = [(weight, call.args[0]) for weight, call in shares if call.op == "log"]
    for weight, y in logs if goal.op != "=" and len(logs) in (2, 3) else ():
        lost = [x for other, x in logs if proof.scope.normal.vanishes(weight + other)]
        if len(lost) == len(logs) - 1 and is_quick(proof, make(">=", weight, ZERO)):
            values = {"y": y, "x": lost[0], "q": [*lost, ONE][1]}
            if not (proof.define(goal) and applied(proof, "log_gain", **values)):
                return False
            gain = weight * gap(conclusion("log_gain", **values))
            rest = with_gap(goal, multiplied_out(proof, gap(goal) - gain))
            return proof.establish(rest) and proof.algebra(goal, gain + gap(rest))
    return False


def _exponents(term: Term, power: Fraction, found: dict[Term, Fraction]) -> dict[Term, Fraction]:
    """Adds those of a product's factors, whose signs are left aside."""
    if term.op in ("mul", "div") and all(arg.is_scalar for arg in term.args):
        _exponents(term.args[0], power, found)
        return _exponents(term.args[1], power if term.op == "mul" else -power, found)
    if term.op in ("abs", "neg", "sqrt"):
        return _exponents(term.args[0], power / 2 if term.op == "sqrt" else power, found)
    if term.op == "pow" and term.args[1].op == "num":
        return _exponents(term.args[0], power * term.args[1].data, found)
    found[term] = found.get(term, Fraction(0)) + power
    return found


def _product(exponents: dict[Term, Fraction]) -> Term:
    factors = [
        (x, int(e)) if e.denominator == 1 else (x ** number(abs(e)), 1 if e > 0 else -1)
        for x, e in exponents.items()
        if x is not ONE
    ]
    return quotient_term(Fraction(1), factors)


def _factorings(summand: Term, stated: list[Term], k: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs whose product may be at least the summand's square. One of each pair is another
    summand, or 1, or what is left of this one without its roots or with its weights alone."""
    own = _exponents(summand, Fraction(1), {})
    explicit = {x: e for x, e in own.items() if not unknowns_in(x, k)}
    rounded = [{x: Fraction(e // 1) for x, e in explicit.items()}]
    rounded.append({x: e for x, e in explicit.items() if x.op == "pow"})
    yield from combinations(stated, 2)
    for p in dict.fromkeys([*stated, *map(_product, rounded), ONE]):
        yield p, _product(_exponents(p, Fraction(-1), {x: 2 * e for x, e in own.items()}))


def by_cauchy_schwarz(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    k, stated = fresh("integer"), [x for x in stated_sums(proof, goal) if x.is_scalar]
    for whole in (x for x in sums_in(goal) if x.is_scalar):
        summand, limits = summand_of(whole, k), whole.args[1:]
        if not any(map(_is_root_or_square, (*subterms(goal), *subterms(summand)))):
            continue
        beside = [
            x for x in stated if x is not whole and range_of(proof, x) == range_of(proof, whole)
        ]
        for pair in _factorings(summand, [summand_of(x, k) for x in beside], k):
            each = make("<=", summand**_TWO, pair[0] * pair[1])
            each = make("and", *(make(">=", factor, ZERO) for factor in pair), each)
            if summand in pair or not is_plausible(
                proof, over_range(k, limits[0], limits[1], each)
            ):
                continue
            sums = [sum_over(k, factor, limits) for factor in pair]
            for bounds in product(*(islice(_bounds(proof, x, beside), _MOST_BOUNDS) for x in sums)):
                roots = make("sqrt", bounds[0]) * make("sqrt", bounds[1])
                changes = {whole**_TWO: bounds[0] * bounds[1], whole: roots}
                justify = partial(_cauchy_schwarz, proof, whole, sums, bounds, solve)
                yield partial(_by_bound, proof, goal, changes, justify, solve)


def _is_root_or_square(term: Term) -> bool:
    return term.op == "sqrt" or (term.op == "pow" and term.args[1].op == "num")


def _bounds(proof: Proof, whole: Term, stated: list[Term]) -> Iterator[Term]:
    for other in stated:
        if ratio := ratio_between(proof, whole, other):
            yield product_of([ratio, other])
            return
    yield from closed_bounds(proof, whole, ONE)


def _cauchy_schwarz(
    proof: Proof, whole: Term, sums: list[Term], bounds: tuple[Term, ...], solve: Solver
) -> bool:
    limits = {"m": whole.args[1], "n": whole.args[2]}
    functions = {name: x.args[0] for name, x in zip("apq", (whole, *sums), strict=True)}
    if not applied(proof, "sum_cauchy_schwarz", solve, **functions, **limits):
        return False
    for x, bound in zip(sums, bounds, strict=True):
        if not (solve(proof, make(">=", x, ZERO)) and solve(proof, make("<=", x, bound))):
            return False
    values = dict(zip("xpqPQ", (whole, *sums, *bounds), strict=True))
    return Instance(proof, "below_product_of_roots", **values).note()
