"""The least and the greatest of finitely many terms."""

from __future__ import annotations

from ...kernel.binding import apply, fresh, shifted
from ...kernel.terms import INFINITY, ONE, Term, make, subterms
from ..proof import Effort, Proof
from ..scalar.lemmas import from_textbook
from ..scalar.plausible import is_plausible
from ..scalar.positivity import is_scalar_order
from .facts import Facts
from .families import at, replaced
from .principle import attempt, directly, induct, may_start_induction, over_range


def prove_extreme(proof: Proof, goal: Term) -> bool:
    """Bound every term, or else their mean."""
    if not (is_scalar_order(goal) and goal.free and may_start_induction()):
        return False
    for term in subterms(goal):
        if term.op in ("inf", "sup") and term.args[2] is not INFINITY:
            return _by_each(proof, goal, term) or _by_mean(proof, goal, term)
    return False


def _by_each(proof: Proof, goal: Term, term: Term) -> bool:
    function, low, high = term.args
    k = fresh("integer")
    each = over_range(k, low, high, replaced(goal, {term: apply(function, k)}))

    def note(inner: Proof, name: str, **values: Term) -> bool:
        lemmas = from_textbook(inner, name, a=function, m=low, **values)
        lemma = next(own for own in lemmas if own.formula.args[0].op == term.op)
        inner.kept(Facts).gather(lemma.formula)
        if is_shown := lemma.justify():
            inner.note(lemma.formula)
        return is_shown

    def step(inner: Proof, following: Term) -> bool:
        last = next(t.args[2] for t in subterms(following) if t.args[:2] == term.args[:2])
        return note(inner, "extremes_step", n=shifted(last, -1)) and directly(inner, following)

    general = over_range(k, low, high, replaced(goal, {term: at(term, k)}))
    return (
        is_plausible(proof, each)
        and note(proof, "extremes_of_one")
        and attempt(proof, lambda: induct(proof, general, step))
        and proof.specialise(general, high) is not None
    )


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
    return proof.holds(goal)  # later methods join the two
