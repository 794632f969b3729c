"""Facts about the exponentials and logarithms in a goal, for the polynomial prover."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.language.terms import ONE, ZERO, Term, gap, make
from ...sampling.rewriting import outside_means
from ..matching import Instance, Lemma, matches
from ..polynomials.knowledge import is_scalar_comparison
from ..proof import Effort, Proof
from .exp_polynomials import has_sign, is_transcendental, tidied, varying_calls
from .laws import Rewriter, by_laws, canonical
from .samples import values

_MOST_CALLS = 6
_MOST_TANGENT_POINTS = 4
_NEUTRAL = (make("exp", ZERO), make("log", ONE))


def related_premises(proof: Proof, term: Term) -> list[Term]:
    return [
        premise
        for premise in proof.premises()
        if is_scalar_comparison(premise) and premise.op != "!=" and premise.free & term.free
    ]


def _restated(proof: Proof, source: Lemma) -> Lemma:
    """A comparison in canonical form."""
    subject = gap(source.formula)
    result = tidied(proof, canonical(proof, subject))
    formula = make(source.formula.op.replace("<", ">"), result, ZERO)
    return Lemma(formula, lambda: source.justify() and by_laws(proof, formula, subject))


def _growths(proof: Proof, small: Term, large: Term) -> list[Instance]:
    """The lemmas that could put two values of a function in this order, the strict ones first."""
    found = matches(proof, "growth", small, [large])
    return sorted(found, key=lambda growth: growth.conclusions[0].op not in ("<", ">"))


def _is_positive(proof: Proof, term: Term) -> bool:
    """The sign of a sum or of a sequence's term is not worth a long search here."""
    if any(part.op in ("sum", "apply") for part in outside_means(term)):
        return proof.establish(make(">", term, ZERO), Effort.QUICK)
    return has_sign(proof, term)


def from_premises(proof: Proof, term: Term) -> list[Lemma]:
    """The premises with exp or log in canonical form, and with those functions inverted."""
    lemmas = []
    for premise in related_premises(proof, term):
        if calls := varying_calls(premise):
            lemmas.append(Lemma(premise))
            if premise.op == "=":
                continue
            x, y = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
            ops = ["log"] * (
                any(call.op in ("exp", "pow") for call in calls) and _is_positive(proof, x)
            )
            for op in ops + ["exp"] * ("log" in (x.op, y.op)):
                for growth in _growths(proof, make(op, x), make(op, y)):
                    if (growth.conclusions[0].op == "<") == (premise.op in ("<", ">")):
                        lemmas += growth.facts()
    return [_restated(proof, lemma) for lemma in lemmas]


def _calls(terms: list[Term]) -> list[Term]:
    parts = (part for term in terms for part in outside_means(term))
    return list(dict.fromkeys(part for part in parts if is_transcendental(part)))[:_MOST_CALLS]


def _pairs(terms: list[Term], most: int | None = None) -> Iterator[tuple[Term, Term]]:
    """Of values of one function, among which is the one at its neutral argument."""
    calls = [*_NEUTRAL, *_calls(terms)]
    for op in dict.fromkeys(call.op for call in calls):
        pairs = permutations([call for call in calls if call.op == op][:most], 2)
        yield from ((x, y) for x, y in pairs if x.free or y.free)


def monotonicity(proof: Proof, terms: list[Term]) -> list[Lemma]:
    lemmas: list[Lemma] = []
    for small, large in _pairs(terms):
        growths = _growths(proof, small, large)
        if growths and not values(proof, large - small).negative.any():
            lemmas += next((growth.facts() for growth in growths if growth.applies()), [])
    return [_restated(proof, lemma) for lemma in lemmas]


def tangents_at(proof: Proof, call: Term, point: Term) -> list[Lemma]:
    """Bounds on a call by the line through another value of its function."""
    lines = matches(proof, "tangent", call, [point])
    return [_restated(proof, lemma) for line in lines for lemma in line.facts()]


def tangents(proof: Proof, terms: list[Term]) -> list[Lemma]:
    return [x for pair in _pairs(terms, _MOST_TANGENT_POINTS) for x in tangents_at(proof, *pair)]


def laws_of_calls(proof: Proof, term: Term) -> list[Lemma]:
    """Each call in the term equals its canonical form."""
    calls = _calls([term])
    if not calls:
        return []
    rewriter = Rewriter(proof)
    results = rewriter.canonical(make("add", *calls, ZERO)).args

    def lemma(call: Term, result: Term) -> Lemma:
        return Lemma(make("=", call, result), lambda: rewriter.justify(call))

    return [lemma(c, r) for c, r in zip(calls, results, strict=False) if c is not r]
