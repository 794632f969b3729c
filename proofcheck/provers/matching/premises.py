"""What a lemma asks for, where a premise for every index says it word for word."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from operator import is_

from ...kernel.errors import Rejected
from ...kernel.instances import sequence_conditions
from ...kernel.language.binding import apply, fresh, substitute
from ...kernel.language.shapes import Axis
from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, all_parts, conjuncts, make, subterms
from ..proof import Proof, meanings
from ..work import MILLION, within
from .patterns import Matcher, Values

_WORK = MILLION  # the range of a premise that fits may yet exclude the index


def prove_as_instance(proof: Proof, goal: Term) -> bool:
    if proof.holds(goal):
        return True
    return bool(within(_WORK, partial(proof.attempt, partial(_is_instance, proof, goal))))


def define_as_instances(proof: Proof, lemma: Statement, values: Mapping[str, Term | Axis]) -> None:
    """A sum that stands in a premise is defined, and that may be dear to show term by term."""
    terms, sizes = meanings(lemma, values)
    for x, value in terms.items():
        if not any(part.op == "sum" for part in all_parts(value)):
            continue
        if value.op != "lambda":
            prove_as_instance(proof, make("defined", value))
        elif x.data[1] in ("sequence", "process"):
            with suppress(Rejected):  # the lemma takes the sequence as a whole
                total, as_read = (
                    substitute(c, terms, sizes) for c in sequence_conditions(lemma, x)
                )
                for condition in () if proof.holds(total) else conjuncts(as_read):
                    prove_as_instance(proof, condition)


def _is_instance(proof: Proof, goal: Term) -> bool:
    rules = [premise for premise in reversed(proof.premises()) if premise.op == "forall"]
    if goal.op == "forall":
        return bool(rules) and proof.generalise(goal, _are_instances)

    def is_given(formula: Term) -> bool:
        return proof.holds(formula) or any(
            within(_WORK / 8, partial(proof.specialise, rule, *indices)) and proof.holds(formula)
            for rule in rules
            for indices in _fitting(rule, formula)
        )

    if goal.op in ("defined", "known"):
        for total in [term for term in subterms(goal) if term.op == "sum"]:
            is_given(make("defined", total))
    return is_given(goal)


def _are_instances(proof: Proof, body: Term) -> bool:
    return all(proof.holds(part) or _is_instance(proof, part) for part in conjuncts(body))


def _fitting(rule: Term, goal: Term) -> Iterator[list[Term]]:
    """The values of the rule's variables at which some part of it reads as the goal."""
    if not rule.free:
        return
    bound, body = [], rule
    while body.op == "forall":
        variable = body.args[0].args[0]
        bound.append(fresh(variable.data[1], variable.shape))
        body = apply(body.args[0], bound[-1]).args[1]
    fixed: Values = {x.data[0]: x for x in rule.free if x.data[1] != "dim"}
    parts = conjuncts(body)
    if goal.op == "defined":
        goal = goal.args[0]
        parts = tuple(term for term in subterms(body) if term.op == goal.op)
    for part in parts:
        if part.free.issuperset(bound) and part.free.difference(bound) <= goal.free:
            for values in Matcher(is_).matches(part, goal, fixed):
                yield [value for x in bound if isinstance(value := values[x.data[0]], Term)]
