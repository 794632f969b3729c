"""Whether a series of positive terms converges, by the lemmas of `convergence_tests.claims`."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.language.binding import apply, between, forall, fresh
from ...kernel.language.infinity import compared
from ...kernel.language.terms import (
    FALSE,
    INFINITY,
    ONE,
    ZERO,
    Term,
    conjuncts,
    gap,
    make,
    number,
    subterms,
    variable,
)
from ..growth.methods import prove_by_growth
from ..growth.tails import conclude_from, for_large, from_on, meaning_of
from ..proof import Proof


def is_series(term: Term) -> bool:
    return term.op == "sum" and term.args[2] is INFINITY and term.is_scalar and not term.is_random


def _from_its_start(
    proof: Proof, late: Term, goal: Term, solve: Callable[[Proof, Term], bool]
) -> bool:
    """`solve` is given an index from which on `late`, a fact for large k, holds."""
    some, stem = meaning_of(late), proof.unused_name("N")
    index = variable(stem, "integer")
    is_opened = proof.step("definition", some, of=late)
    return is_opened and proof.obtain(some, goal, lambda inner: solve(inner, index), stem)


def _by_lemma(
    proof: Proof, name: str, series: Term, goal: Term, order: Callable[[Term, Term], Term]
) -> bool:
    """The lemma assumes `order(a(k), k)` from an index N on."""
    k, (terms, start, _) = fresh("integer"), series.args
    late = for_large(k, order(apply(terms, k), k))
    return prove_by_growth(proof, late) and _from_its_start(
        proof, late, goal, lambda inner, index: inner.textbook(name, a=terms, m=start, N=index)
    )


def _is_large(term: Term, k: Term) -> Term:
    log = make("log", k)
    return make(">=", term, ONE / k / log / make("log", log))


def _is_small(term: Term, k: Term) -> Term:
    return make("<=", term, ONE / (k * make("log", k) ** number(2)))


def prove_convergent(proof: Proof, series: Term) -> bool:
    return _by_lemma(proof, "series_converges", series, make("defined", series), _is_small)


def _said_to_diverge(formula: Term) -> Term | None:
    """The series, if the formula is what `sum(...) = oo` is read as."""
    if formula.op != "forall" or not formula.args[0].args[0].is_scalar:
        return None
    if formula.args[0].args[1].args[1].op != "eventually":
        return None
    order = apply(apply(formula.args[0], ZERO).args[1].args[0], fresh("integer"))
    if order.op != ">=" or order.args[0].op != "sum":
        return None
    series = make("sum", *order.args[0].args[:2], INFINITY)
    return series if is_series(series) and compared(series, "=", 1) is formula else None


def prove_divergent(proof: Proof, goal: Term) -> bool:
    if goal in proof.scope.facts:
        return True
    series = _said_to_diverge(goal)
    if series is None or not _define_terms(proof, series):
        return False
    return _by_lemma(proof, "series_diverges", series, goal, _is_large)


def _define_terms(proof: Proof, series: Term) -> bool:
    """In the form in which a lemma about `sum(...) = oo` asks for that."""
    j, k, (terms, start, _) = fresh("integer"), fresh("integer"), series.args
    defined = make("defined", apply(terms, j))
    every, partial = from_on(j, start, defined), forall(j, between(start, j, k), defined)

    def by_instance(inner: Proof, _: Term) -> bool:
        return inner.specialise(every, variable(stem, "integer")) is not None

    stem = proof.unused_name("j")
    return (
        proof.establish(every)
        and proof.generalise(from_on(k, ZERO, partial), by_instance, ["k", stem])
        and conclude_from(proof, for_large(k, partial), ZERO)
    )


def contradict_about_series(proof: Proof, formula: Term) -> bool:
    """0 < 0, from a fact that a convergent series diverges, or that a divergent one has a value."""
    said = filter(None, map(_said_to_diverge, conjuncts(formula)))
    candidates = dict.fromkeys([*said, *filter(is_series, subterms(formula))])
    return any(
        proof.define(series)
        and prove_divergent(proof, compared(series, "=", 1))
        and _passes_its_value(proof, series)
        for series in candidates
    )


def _passes_its_value(proof: Proof, series: Term) -> bool:
    late = proof.specialise(compared(series, "=", 1), series + ONE)
    if late is None:
        return False

    def solve(inner: Proof, index: Term) -> bool:
        above = inner.specialise(apply(meaning_of(late).args[0], index), index)
        values = {"a": series.args[0], "m": series.args[1], "n": index}
        if above is None or not inner.textbook("partial_sum_below_series", None, **values):
            return False
        return inner.algebra(FALSE, gap(above) + (series - above.args[0]) + ONE)

    return _from_its_start(proof, late, FALSE, solve)
