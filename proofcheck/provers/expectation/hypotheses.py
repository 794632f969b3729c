"""The premises at the indices of a goal, each as a term whose mean has a sign."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import RANDOM_RELATIONS, Term, conjuncts, gap, subterms
from ..dispatch import ORDERS
from ..induction.families import distance, family_of, tidied
from ..interpolation.equations import is_shown
from ..interpolation.unrolling import opened
from ..loewner.weights import distinct
from ..matching import Lemma, is_quick
from ..proof import Proof
from .expansion import Expanded, Expansion
from .laws import Time, United, concluded, has_mean, mean, means_in, moved, signed, time_of, united
from .times import compare_indices, level_of, timed_parts

_MOST_INSTANCES = 12


class Fact(NamedTuple):
    """The mean of the body at `time` is 0, or at least 0. If `is_sure`, so is the body itself.
    `justify` makes that hold."""

    body: Expanded
    op: str
    time: Time
    justify: Callable[[], bool]
    is_sure: bool = False
    source: Term | None = None  # the premise that it restates

    @property
    def term(self) -> Term:
        return self.body.forms[0]


def instances(proof: Proof, terms: Sequence[Term]) -> list[Lemma]:
    """The premises about anything random, the latest first. One over an index is taken where its
    last terms are among these. What is known or independent gets its step at once."""
    parts = timed_parts(*terms)
    found: list[Lemma] = []
    for premise in reversed(proof.premises()):
        if any(x.is_random for x in premise.free):
            for values, body in islice(at_indices(proof, premise, parts), _MOST_INSTANCES):
                justify = partial(_specialised, proof, premise, values)
                found += [Lemma(formula, justify) for formula in conjuncts(body)]
    for lemma in found:
        if lemma.formula.op in RANDOM_RELATIONS and lemma.formula not in proof.scope.facts:
            lemma.justify()
    return found


def _specialised(proof: Proof, premise: Term, values: tuple[Term, ...]) -> bool:
    return not values or proof.specialise(premise, *values) is not None


def at_indices(
    proof: Proof, formula: Term, parts: Sequence[Term]
) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """With values for its leading quantifiers over integers."""
    if formula.op != "forall" or formula.args[0].args[0].data[1] != "integer":
        yield (), formula
        return
    k = fresh("integer")
    own = timed_parts(opened(apply(formula.args[0], k).args[1])[1])
    offsets = {t: apart for t in own if (apart := distance(proof, t.args[-1], k)) is not None}
    last = max(offsets.values(), default=0)
    families = {family_of(proof, t) for t, apart in offsets.items() if apart == last}
    indices = (part.args[-1] for part in parts if family_of(proof, part) in families)
    for index in distinct(proof, indices):
        value = tidied(proof, shifted(index, -last))
        guard, body = apply(formula.args[0], value).args
        if is_quick(proof, guard):
            yield from (((value, *rest), b) for rest, b in at_indices(proof, body, parts))


def take_updates(proof: Proof, expansion: Expansion, lemmas: Sequence[Lemma]) -> bool:
    """Equations that give a random variable or a late term of a sequence. Says if there are any."""
    count = len(expansion.updates)
    for lemma in (lemma for lemma in lemmas if lemma.formula.op == "="):
        left, right = lemma.formula.args
        if left.is_random and left.op in ("var", "apply") and left not in subterms(right):
            if (left.op == "var" or expansion.is_late(left)) and is_shown(proof, lemma):
                expansion.updates.setdefault(proof.scope.normal.key(left), lemma.formula)
    return len(expansion.updates) > count


def facts_of(proof: Proof, expansion: Expansion, lemmas: Sequence[Lemma]) -> Iterator[Fact]:
    for lemma in lemmas:
        formula = lemma.formula
        if formula.op == "subgradient":
            yield from _of_subgradient(proof, expansion, lemma)
        if formula.op not in (*ORDERS, "="):
            continue
        op, difference = "=" if formula.op == "=" else ">=", gap(formula)
        time = level_of(proof, difference)
        compare_indices(proof, [difference], [time] if time else [])
        whole = united(proof, difference, time) if has_mean(formula) else None
        if whole and whole.parts:
            if proof.scope.is_defined(formula) or is_shown(proof, lemma):
                justify = partial(show_mean, proof, lemma, whole, op)
                yield Fact(expansion.of(whole.body), op, time, justify, source=formula)
        elif formula.is_random and (proof.scope.is_defined(formula) or is_shown(proof, lemma)):
            yield sure_fact(proof, expansion, lemma)


def _of_subgradient(proof: Proof, expansion: Expansion, lemma: Lemma) -> Iterator[Fact]:
    """Noise is centred at a mean that is a subgradient, which becomes a premise."""
    for average in means_in(lemma.formula):
        if is_shown(proof, lemma):
            proof.note(lemma.formula)
            yield deviation(proof, expansion, average.args[0], time_of(average))


def sure_fact(proof: Proof, expansion: Expansion, lemma: Lemma) -> Fact:
    op = "=" if lemma.formula.op == "=" else ">="
    return Fact(expansion.of(gap(lemma.formula)), op, None, partial(is_shown, proof, lemma), True)


def show_mean(proof: Proof, lemma: Lemma, whole: United, op: str) -> bool:
    average = mean(whole.body, whole.time)
    if not is_shown(proof, lemma):
        return False
    if proof.holds(signed(average, op)):
        return True
    inward, own = whole.inward(proof), moved(proof, average)
    if not (inward and own):
        return False
    links = [(inward, whole.whole), (average, own)]
    return concluded(proof, signed(average, op), [whole.whole], links)


def deviation(proof: Proof, expansion: Expansion, term: Term, time: Time) -> Fact:
    """A term less its own mean has the mean 0."""
    average = mean(term, time)
    body = term - average

    def justify() -> bool:
        outer = mean(body, time)
        inward, own = moved(proof, outer), moved(proof, average)
        if not (inward and own):
            return False
        return concluded(proof, signed(outer, "="), [], [(outer, inward), (own, average)])

    return Fact(expansion.of(body), "=", time, justify)
