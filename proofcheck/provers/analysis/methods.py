"""The methods for goals with integrals, limits and series."""

from __future__ import annotations

from ...kernel.language.binding import apply
from ...kernel.language.terms import Term, make, subterms
from ...kernel.rules.quotients import hospital_premises
from ..dispatch import Head, Stage
from ..enclosures.methods import evaluation_with_enclosures
from ..growth.sizes import unknowns_in
from ..proof import Effort, Method, Proof
from .integrals import (
    by_integrands,
    define_by_continuity,
    prove_infinite,
    value_of_integral,
    with_values,
)
from .series import is_series, prove_convergent, prove_divergent

_COMPARED = Head.EQUATION | Head.ORDER | Head.UNEQUAL


def _value_of_limit(proof: Proof, term: Term) -> Term | None:
    if term.is_random or not term.is_scalar or unknowns_in(term.args[0].args[1]):
        return None
    from .guesses import quotient_of

    found = quotient_of(term)
    if found is None or not proof.define(found.ratio):
        return None
    value = apply(found.outer, found.ratio)
    is_met = all(map(proof.establish, hospital_premises(term, *found).values()))
    fields = {"term": term, **found._asdict()}
    return value if is_met and proof.step("hospital", make("=", term, value), **fields) else None


_FINDERS = {"integral": value_of_integral, "limit": _value_of_limit}


def _known_values(_: Proof) -> dict[tuple[Term, Effort], Term | None]:
    return {}


def _value(proof: Proof, term: Term) -> Term | None:
    known, key = proof.kept(_known_values), (term, proof.effort)
    if key not in known:
        known[key] = _FINDERS[term.op](proof, term)
    return known[key]


def _is_enclosed_as_false(proof: Proof, goal: Term) -> bool:
    """SymPy cannot be stopped, so it is not asked about such a goal."""
    found = None if goal.free else evaluation_with_enclosures(proof, goal)
    return found is not None and not found[0]


def prove_by_values(proof: Proof, goal: Term) -> bool:
    terms = [term for term in dict.fromkeys(subterms(goal)) if term.op in _FINDERS]
    if not terms or _is_enclosed_as_false(proof, goal):
        return False
    values = {term: value for term in terms if (value := _value(proof, term)) is not None}
    return bool(values) and with_values(proof, goal, values)


def prove_has_a_value(proof: Proof, goal: Term) -> bool:
    term = goal.args[0]
    if is_series(term):
        return not unknowns_in(term.args[0].args[1]) and prove_convergent(proof, term)
    if term.op == "integral" and proof.attempt(lambda: define_by_continuity(proof, term)):
        return True
    return term.op in _FINDERS and _value(proof, term) is not None


def prove_by_integrands(proof: Proof, goal: Term) -> bool:
    has_integrals = any(term.op == "integral" for term in subterms(goal))
    return has_integrals and not _is_enclosed_as_false(proof, goal) and by_integrands(proof, goal)


METHODS = (
    Method(prove_by_values, _COMPARED, Stage.EARLY, Effort.NORMAL),
    Method(prove_divergent, Head.FORALL, Stage.EARLY, Effort.NORMAL),
    Method(prove_infinite, Head.FORALL, Stage.EARLY, Effort.NORMAL),
    Method(prove_has_a_value, Head.DEFINED, Stage.FORM, Effort.NORMAL),
    Method(prove_by_integrands, Head.EQUATION | Head.ORDER, Stage.FORM, Effort.NORMAL),
)
