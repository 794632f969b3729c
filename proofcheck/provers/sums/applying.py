"""Applies a lemma about sums, whose hypotheses are about each term."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.instances import where_read
from ...kernel.language.binding import apply, substitute
from ...kernel.language.domains import necessary
from ...kernel.language.terms import Term, conjuncts, make, subterms
from ...kernel.rules.lemmas import textbook_fact, textbook_tiers
from ..induction.principle import Solver
from ..matching import Instance
from ..proof import Effort, Proof, instantiated, meanings


def is_available(name: str) -> bool:
    """While the library is built, a lemma may be waiting for its proof."""
    with suppress(Rejected):
        return bool(textbook_tiers(name))
    return False


def conclusion(name: str, /, **values: Term) -> Term:
    return instantiated(textbook_fact(name), values)[2]


def applied(proof: Proof, name: str, solve: Solver = Proof.establish, /, **values: Term) -> bool:
    """Make the lemma's conclusion hold. `solve` proves what it asks of each term."""
    if not is_available(name):
        return False
    instance, fact = Instance(proof, name, **values), textbook_fact(name)
    ranged = [h for h in instance.hypotheses if h.op == "forall"]
    if not all(proof.establish(h) for h in instance.hypotheses if h not in ranged):
        return False
    if not all(for_each(proof, hypothesis, solve) for hypothesis in ranged):
        return False
    sequences = [x for x in fact.variables if x.data[1] == "sequence"]
    whole = make("and", *fact.hypotheses, *fact.conclusions)
    for x in sequences:
        reads = substitute(where_read(whole, [x]), *meanings(fact, values))
        if not all(for_each(proof, read, Proof.establish, ranged) for read in conjuncts(reads)):
            return False
    return instance.show()


def innermost_index(proof: Proof) -> Term:
    """The variable that this subproof has fixed."""
    own = proof.scope.names.meanings.maps[0]
    k = own[[name for name in own if not name.startswith("@")][-1]]  # steps are named there too
    assert isinstance(k, Term)
    return k


def for_each(proof: Proof, general: Term, solve: Solver, given: Sequence[Term] = ()) -> bool:
    """Prove a formula over a range. What is known to be defined there is not shown again, and
    neither is what stands in the formulas `given`."""
    if proof.holds(general):
        return True
    if general.op != "forall":
        return proof.establish(general)

    def at_index(inner: Proof, body: Term) -> bool:
        k = innermost_index(inner)
        for fact in given:
            if inner.holds(apply(fact.args[0], k).args[0]):
                inner.specialise(fact, k)
        if not inner.holds(body):
            _recall_defined(inner, body, k)
        return inner.holds(body) or solve(inner, body)

    return proof.generalise(general, at_index)


def _recall_defined(proof: Proof, body: Term, k: Term) -> None:
    wanted = set(subterms(body))
    for fact in reversed(list(proof.scope.facts)):
        if fact.op == "forall" and fact.args[0].args[0].data[1] == "integer":
            if fact.args[0].args[-1].args[1].op == "defined":
                guard, defined = apply(fact.args[0], k).args
                term = defined.args[0]
                if term in wanted and not proof.scope.is_defined(term):
                    if proof.establish(guard, Effort.QUICK) and proof.specialise(fact, k):
                        for part in subterms(term):
                            open_domain(proof, part)


def open_domain(proof: Proof, term: Term) -> None:
    """Give a step to what a term's being defined implies."""
    for condition in necessary(term) if proof.scope.is_defined(term) else ():
        if not proof.holds(condition) and proof.step("domain", condition, term=term):
            if condition.op != "forall":
                proof.note(condition)
