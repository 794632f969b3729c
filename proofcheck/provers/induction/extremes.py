"""The least and the greatest of finitely many terms."""

from __future__ import annotations

from functools import partial

from ...kernel.language.binding import apply, between, fresh, shifted
from ...kernel.language.terms import INFINITY, ONE, Term, make, subterms
from ...sampling.rewriting import replaced
from ..matching import Instance
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .families import at, index_of, indexed_in
from .instances import Facts
from .principle import attempt, directly, induct, may_start_induction, over_range


def prove_extreme(proof: Proof, goal: Term) -> bool:
    """Bound every term, their mean, or one of them."""
    if not (goal.free and may_start_induction()):
        return False
    for term in subterms(goal):
        if term.op in ("inf", "sup") and term.args[2] is not INFINITY:
            return any(way(proof, goal, term) for way in (_by_each, _by_mean, _by_one))
    return False


def _note(proof: Proof, term: Term, name: str, **values: Term) -> bool:
    (lemma,) = Instance(proof, name, a=term.args[0], m=term.args[1], **values).facts_on(term)
    proof.kept(Facts).gather(lemma.formula)
    if is_shown := lemma.justify():
        proof.note(lemma.formula)
    return is_shown


def _by_growing(proof: Proof, term: Term, general: Term, end: Term) -> Term | None:
    """Prove `general` by induction on the upper limit of the term, and note it at `end`."""

    def step(inner: Proof, following: Term) -> bool:
        last = next(t.args[2] for t in subterms(following) if t.args[:2] == term.args[:2])
        is_known = _note(inner, term, "extremes_step", n=shifted(last, -1))
        return is_known and directly(inner, following)

    if _note(proof, term, "extremes_of_one") and attempt(
        proof, lambda: induct(proof, general, step)
    ):
        return proof.specialise(general, end)
    return None


def _by_each(proof: Proof, goal: Term, term: Term) -> bool:
    function, low, high = term.args
    k = fresh("integer")
    each = over_range(k, low, high, replaced(goal, {term: apply(function, k)}))
    general = over_range(k, low, high, replaced(goal, {term: at(term, k)}))
    return is_plausible(proof, each) and _by_growing(proof, term, general, high) is not None


def _by_one(proof: Proof, goal: Term, term: Term) -> bool:
    """The term at an index that the goal mentions bounds the extreme, from that index on."""
    function, low, high = term.args
    k, relation = fresh("integer"), "<=" if term.op == "inf" else ">="
    indices = [index_of(other) for other in indexed_in(goal) if other.op not in ("inf", "sup")]
    for index in dict.fromkeys([*indices, low, high]):
        value, inside = apply(function, index), between(low, index, high)
        of_one = replaced(goal, {term: value})
        if not (is_plausible(proof, of_one) and proof.establish(inside, Effort.QUICK)):
            continue
        if not proof.establish(of_one, Effort.NORMAL):
            continue
        for first, last, bound in ((low, index, apply(function, k)), (index, high, value)):
            general = over_range(k, first, last, make(relation, at(term, k), bound))
            if (order := _by_growing(proof, term, general, last)) is None:
                return False
            proof.note(order)
        proof.note(of_one)
        return attempt(proof, partial(directly, proof, goal))
    return False


def _by_mean(proof: Proof, goal: Term, term: Term) -> bool:
    function, low, high = term.args
    mean = make("sum", *term.args) / make("add", high, -low, ONE)
    of_mean = replaced(goal, {term: mean})
    order = make("<=", term, mean) if term.op == "inf" else make("<=", mean, term)
    if not (is_plausible(proof, of_mean) and proof.establish(of_mean, Effort.NORMAL)):
        return False
    if not proof.textbook("mean_between_extremes", order, a=function, m=low, n=high):
        return False
    proof.note(make("and", of_mean, order))
    return attempt(proof, partial(directly, proof, goal))
