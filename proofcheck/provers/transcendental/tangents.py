"""Facts about the exponentials and logarithms in a goal, for the polynomial prover."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, subterms
from ..matching import Lemma
from ..polynomials.knowledge import is_scalar_comparison
from ..proof import Effort, Proof
from .exp_polynomials import has_sign, is_transcendental, tidied, varying_calls
from .laws import Rewriter, by_laws, canonical
from .samples import values

_MOST_CALLS = 6
_MONOTONE = {
    ("exp", False): "exp_monotone",
    ("exp", True): "exp_increasing",
    ("log", False): "log_monotone",
    ("log", True): "log_increasing",
}


def related_premises(proof: Proof, term: Term) -> list[Term]:
    return [
        premise
        for premise in proof.premises()
        if is_scalar_comparison(premise) and premise.op != "!=" and premise.free & term.free
    ]


def _restated(proof: Proof, source: Term, fact: str | None = None, **at: Term) -> Lemma:
    """`source` in canonical form. It is a premise, or the conclusion of `fact`."""
    result = tidied(proof, canonical(proof, gap(source)))
    formula = make(source.op.replace("<", ">"), result, ZERO)
    return Lemma(
        formula,
        lambda: (
            (fact is None or proof.textbook(fact, **at)) and by_laws(proof, formula, gap(source))
        ),
    )


def _images(proof: Proof, op: str, x: Term, y: Term, is_strict: bool) -> Lemma:
    """exp or log of both sides of x <= y."""
    source = make("<" if is_strict else "<=", make(op, x), make(op, y))
    return _restated(proof, source, _MONOTONE[op, is_strict], x=x, y=y)


def _is_positive(proof: Proof, term: Term) -> bool:
    """The sign of a sum or of a sequence's term is not worth a long search here."""
    if any(part.op in ("sum", "apply") for part in subterms(term)):
        return proof.establish(make(">", term, ZERO), Effort.QUICK)
    return has_sign(proof, term)


def from_premises(proof: Proof, term: Term) -> list[Lemma]:
    """The premises with exp or log in canonical form, and with those functions inverted."""
    lemmas = []
    for premise in related_premises(proof, term):
        if calls := varying_calls(premise):
            lemmas.append(_restated(proof, premise))
            if premise.op == "=":
                continue
            x, y = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
            is_strict = premise.op in ("<", ">")
            if any(call.op != "log" for call in calls) and _is_positive(proof, x):
                lemmas.append(_images(proof, "log", x, y, is_strict))
            if "log" in (x.op, y.op):
                lemmas.append(_images(proof, "exp", x, y, is_strict))
    return lemmas


def _calls(terms: list[Term]) -> list[Term]:
    parts = (part for term in terms for part in subterms(term))
    return list(dict.fromkeys(part for part in parts if is_transcendental(part)))[:_MOST_CALLS]


def _compared(proof: Proof, op: str, x: Term, y: Term) -> Iterator[Lemma]:
    if (x.free or y.free) and not values(proof, y - x).negative.any():
        for is_strict in (True, False):
            if proof.establish(make("<" if is_strict else "<=", x, y), Effort.QUICK):
                yield _images(proof, op, x, y, is_strict)
                return


def monotonicity(proof: Proof, terms: list[Term]) -> list[Lemma]:
    lemmas: list[Lemma] = []
    calls = _calls(terms)
    for op, neutral in (("exp", ZERO), ("log", ONE)):
        arguments = [neutral, *(call.args[0] for call in calls if call.op == op)]
        for x, y in permutations(arguments, 2):
            lemmas += _compared(proof, op, x, y)
    return lemmas


def tangent(proof: Proof, op: str, x: Term, a: Term) -> Lemma:
    if op == "exp":
        source = make(">=", make("exp", x), make("exp", a) * make("add", ONE, x, -a))
    else:
        source = make("<=", make("log", x), make("log", a) + (x - a) / a)
    return _restated(proof, source, f"{op}_tangent", x=x, a=a)


def tangents(proof: Proof, terms: list[Term]) -> list[Lemma]:
    calls, lemmas = _calls(terms), []
    for op, neutral in (("exp", ZERO), ("log", ONE)):
        arguments = [neutral, *(call.args[0] for call in calls if call.op == op)]
        pairs = permutations(arguments[:4], 2)
        lemmas += [tangent(proof, op, x, a) for x, a in pairs if x.free or a.free]
    return lemmas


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
