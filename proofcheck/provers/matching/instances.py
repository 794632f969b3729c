"""Lemmas at the values that matching gives them, used forward or backward."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.language.domains import necessary
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import Term, conjuncts, subterms
from ...kernel.rules.lemmas import textbook_fact
from ..dispatch import Head, Stage
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Proof, instantiated
from .patterns import Matcher, Values
from .tags import Entry, calls_in, entries, is_proved


class Lemma(NamedTuple):
    """A fact that a search may use. `justify` makes it hold, and says whether it could; it is
    called only if a proof rests on the fact."""

    formula: Term
    justify: Callable[[], bool] = lambda: True


class Instance:
    """An axiom or a library lemma at given values. Dimensions are read off the values."""

    def __init__(self, proof: Proof, name: str, /, **values: Term | Axis) -> None:
        self._proof, self.name, self.values = proof, name, values
        _, hypotheses, conclusion = instantiated(textbook_fact(name), values)
        self.hypotheses, self.conclusions = conjuncts(hypotheses), conjuncts(conclusion)

    def applies(self, defined: Term | None = None) -> bool:
        """Whether the hypotheses hold after a quick search, or because this term is defined."""
        given = necessary(defined) if defined else ()
        return all(h in given or is_quick(self._proof, h) for h in self.hypotheses)

    def show(self, conclusion: Term | None = None) -> bool:
        """Search for the hypotheses, and give a step to this conclusion, or to each."""
        return self._proof.textbook(self.name, conclusion, **self.values)

    def facts(self) -> list[Lemma]:
        return [Lemma(formula, partial(self.show, formula)) for formula in self.conclusions]

    def facts_on(self, term: Term) -> list[Lemma]:
        """Without the conclusions that are about other functions."""
        nested = {t for arg in term.args for t in subterms(arg)}
        return [
            fact
            for fact in self.facts()
            if any(t.op == term.op and t not in nested for t in subterms(fact.formula))
        ]

    def note(self) -> bool:
        """Make premises of the conclusions."""
        is_shown = self.show()
        for formula in self.conclusions if is_shown else ():
            self._proof.note(formula)
        return is_shown


def is_quick(proof: Proof, formula: Term) -> bool:
    """For a side condition that may well be false."""
    return proof.holds(formula) or (
        is_plausible(proof, formula) and proof.establish(formula, Effort.QUICK)
    )


def matches(proof: Proof, tag: str, term: Term, beside: Sequence[Term] = ()) -> Iterator[Instance]:
    """The lemmas with this tag that match the term, whatever their hypotheses ask. A lemma with
    several patterns finds the others among the terms `beside`."""
    for entry in entries(tag, term.op):
        yield from _matched(proof, entry, term, [other for other in beside if other is not term])


def facts_about(proof: Proof, tag: str, term: Term, beside: Sequence[Term] = ()) -> list[Lemma]:
    """What those of them say whose hypotheses hold."""
    usable = (found for found in matches(proof, tag, term, beside) if found.applies(term))
    return [fact for found in usable for fact in found.facts_on(term)]


def settling(proof: Proof, term: Term) -> Lemma | None:
    """The equation of the first lemma tagged `value` whose hypotheses hold."""
    usable = (found for found in matches(proof, "value", term) if found.applies(term))
    return next((found.facts_on(term)[0] for found in usable), None)


def open_cases(proof: Proof, term: Term) -> list[Term]:
    """Comparisons under which a lemma tagged `value` would settle a term that none settles yet."""
    found = list(matches(proof, "value", term))
    is_settled = any(instance.applies(term) for instance in found)
    return [] if is_settled else [h for instance in found for h in instance.hypotheses]


def prove_by_lemma(proof: Proof, goal: Term) -> bool:
    """The goal is the conclusion of a lemma tagged `backward`, whose hypotheses are proved."""
    for head in dict.fromkeys([*(call.op for call in calls_in(goal)), goal.op]):
        for found in (x for e in entries("backward", head) for x in _matched(proof, e, goal, ())):
            if all(is_plausible(proof, hypothesis) for hypothesis in found.hypotheses):
                if found.show() and proof.holds(goal):
                    return True
    return False


def _matched(proof: Proof, entry: Entry, term: Term, beside: Sequence[Term]) -> Iterator[Instance]:
    key = proof.scope.normal.key
    matcher = Matcher(lambda x, y: x is y or ("oo" not in (x.op, y.op) and key(x) == key(y)))
    found = list(matcher.matches(entry.patterns[0], term, {}))

    def extended(values: Values, pattern: Term, terms: Sequence[Term]) -> list[Values]:
        return [more for other in terms for more in matcher.matches(pattern, other, values)]

    for pattern in entry.patterns[1:]:
        found = [more for values in found for more in extended(values, pattern, beside)]
    for hypothesis in entry.statement.hypotheses:
        if found and any(x.data[0] not in found[0] for x in hypothesis.free):
            premises = proof.premises()
            found = [more for values in found for more in extended(values, hypothesis, premises)]
    for values in found:
        if all(x.data[0] in values for x in entry.statement.variables) and is_proved(entry):
            yield Instance(proof, entry.name, **values)


METHODS = (Method(prove_by_lemma, Head.RELATION, Stage.SPECIAL, Effort.NORMAL),)
