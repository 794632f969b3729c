"""Why a claim is not proved, and whether its hypotheses contradict each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from ..kernel.language.domains import sufficient
from ..kernel.language.terms import (
    COMPARISONS,
    FALSE,
    FORMULAS,
    ONE,
    Term,
    gap,
    make,
    negation,
    number,
    subterms,
)
from ..printing import plain_text
from .dispatch import ORDERS
from .expectation.advice import advice
from .identities.methods import algebra_of
from .proof import Effort, Proof

_LONGEST_TEXT = 600


def obstacles(proof: Proof, goal: Term) -> Iterator[str]:
    """For a goal that does not hold: a term that may be undefined, or else what is left of it."""
    doubtful = doubtful_term(proof, goal)
    if doubtful is not None:
        yield f"{shown(proof, doubtful)} was not shown to be defined"
        for way in list(sufficient(doubtful))[:1]:
            if missing := [condition for condition in way if not proof.holds(condition)]:
                yield f"it would be with: assume {shown(proof, make('and', *missing))}"
    elif notes := advice(proof, goal):
        yield from notes
    elif goal.op in COMPARISONS:
        algebra, difference = algebra_of(proof), gap(goal)
        rest, _ = algebra.remainder(difference, Effort.QUICK)
        left = shown(proof, algebra.ring.grid_term(rest, difference.shape))
        relation = goal.op.replace("<", ">")
        yield f"after simplifying, this is left to show: {left} {relation} 0"


def doubtful_term(proof: Proof, formula: Term) -> Term | None:
    """An innermost term that is not readily shown to be defined."""
    terms = (term for term in subterms(formula) if term.op not in FORMULAS and term.op != "oo")
    return next((t for t in terms if not proof.establish(make("defined", t), Effort.QUICK)), None)


def shown(proof: Proof, term: Term) -> str:
    text = plain_text(term, proof.scope.names)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} ..."


def prove_contradiction(proof: Proof, hypotheses: list[Term]) -> bool:
    orders = [h for h in hypotheses if h.op in ORDERS]
    return (
        any(_are_opposed(proof, *pair) for pair in combinations_with_replacement(orders, 2))
        or proof.establish(FALSE, Effort.NORMAL)
        or any(_is_denied(proof, hypothesis) for hypothesis in hypotheses)
    )


def _are_opposed(proof: Proof, first: Term, second: Term) -> bool:
    """Two gaps that are not negative, and whose sum is a number that is not positive."""
    if first.args[0].shape != second.args[0].shape:
        return False
    total = gap(first) + gap(second)
    if not total.is_scalar:
        if not (proof.scope.normal.vanishes(total) and proof.holds(make("invertible", total))):
            return False
        return proof.algebra(FALSE, make("trace", make("transpose", total) * total))
    ratio = algebra_of(proof).ring.ratio(total)
    value = ratio.value if ratio else 0
    return value is not None and value <= 0 and proof.algebra(FALSE, total + number(-value))


def _is_denied(proof: Proof, hypothesis: Term) -> bool:
    opposite = negation(hypothesis)
    if opposite is None or not opposite.args[0].is_scalar:
        return False
    if not proof.establish(opposite, Effort.NORMAL):
        return False
    if hypothesis.op in ORDERS:
        return _are_opposed(proof, hypothesis, opposite)
    return proof.algebra(FALSE, ONE - gap(hypothesis) / gap(hypothesis))
