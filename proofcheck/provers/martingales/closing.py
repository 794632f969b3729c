"""Takes the means out of a goal, each by a fact that is linear in it."""

from __future__ import annotations

from ...kernel.errors import Undecided
from ...kernel.language.terms import COMPARISONS, ONE, ZERO, Term, gap, make
from ...sampling.rewriting import outside_means, replaced
from ..induction.families import simplified
from ..matching import is_quick
from ..proof import Effort, Proof


def means_in(term: Term) -> list[Term]:
    return [part for part in outside_means(term) if part.op in ("E", "given")]


def _unknowns(term: Term) -> list[Term]:
    """The means, and the sums and products of means that they may equal."""
    return [t for t in outside_means(term) if t.op in ("E", "given", "prod", "sum") and t.is_scalar]


def weight(proof: Proof, term: Term, part: Term) -> Term:
    """By how much the term grows with the part, if it is linear in it."""
    try:
        return simplified(proof, replaced(term, {part: ONE}) - replaced(term, {part: ZERO}))
    except Undecided:  # it stands in a denominator
        return ZERO


def prove_from_facts(
    proof: Proof, goal: Term, facts: list[Term], effort: Effort = Effort.FULL
) -> bool:
    """Each fact is used at most once, and the search proves what is left."""
    usable = ("=",) if goal.op == "=" else COMPARISONS
    unused = [f for f in facts if f.op in usable and f.op != "!=" and f.args[0].is_scalar]
    rest, taken = simplified(proof, gap(goal)), []
    while found := _next_fact(proof, rest, unused):
        fact, multiple = found
        unused.remove(fact)
        taken.append(multiple)
        rest = simplified(proof, rest - multiple)
    is_over = rest.op == "div" and is_quick(proof, make(">", rest.args[1], ZERO))
    left = make(
        {"<": ">", "<=": ">="}.get(goal.op, goal.op), rest.args[0] if is_over else rest, ZERO
    )
    return (
        bool(taken)
        and proof.establish(left, effort)
        and proof.algebra(goal, make("add", rest, *taken))
    )


def _next_fact(proof: Proof, rest: Term, facts: list[Term]) -> tuple[Term, Term] | None:
    key = proof.scope.normal.key
    means = {key(mean): mean for mean in _unknowns(rest)}
    for fact in facts:
        for own in (mean for mean in _unknowns(fact) if key(mean) in means):
            divisor = weight(proof, gap(fact), own)
            if not proof.holds(make("!=", divisor, ZERO)):
                continue
            factor = simplified(proof, weight(proof, rest, means[key(own)]) / divisor)
            if not means_in(factor) and (
                fact.op == "=" or is_quick(proof, make(">=", factor, ZERO))
            ):
                return fact, factor * gap(fact)
    return None
