"""Goals that say what is known when, or what is independent."""

from __future__ import annotations

from ...kernel.language.terms import RANDOM_RELATIONS, Term, make
from ..proof import Proof
from .expansion import Expansion
from .hypotheses import instances, take_updates
from .laws import is_fixed
from .monomials import Future
from .times import compare_indices, is_no_later


def prove_relation(proof: Proof, goal: Term) -> bool:
    """The kernel sees these by their form, once the premises and the order of times are shown."""
    if goal.op not in RANDOM_RELATIONS or not all(map(proof.define, goal.args)):
        return False
    if proof.holds(goal):
        return True
    lemmas = instances(proof, goal.args)
    pasts = [lemma.formula.args[1] for lemma in lemmas if lemma.formula.op == "independent_of"]
    term, time = goal.args
    compare_indices(proof, goal.args, [time] if goal.op == "known" else pasts)
    for past in pasts if goal.op == "independent_of" else ():
        is_no_later(proof, time, past)
    if proof.holds(goal) or goal.op != "known":
        return proof.holds(goal)
    expansion = Expansion(proof, term, time)
    take_updates(proof, expansion, lemmas)
    equations = (lemma.formula.args for lemma in lemmas if lemma.formula.op == "=")
    others = [b for pair in equations for a, b in (pair, pair[::-1]) if a is term]
    expanded = expansion.of(term)
    if expanded.show(proof):
        others.append(Future(proof, time).tidy(expanded.last))
    return any(
        is_fixed(proof, other, time)
        and proof.establish(make("=", term, other))
        and proof.textbook("known_if_equal", X=term, Y=other, k=time)
        for other in others
    )
