"""Takes multiples of facts off a term, from the latest time back, until no noise is left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.language.shapes import fits
from ...kernel.language.terms import ZERO, Term, make
from ..identities.rational_functions import Ratio
from ..proof import Effort, Proof
from ..work import spend
from . import independence
from .bounds import bounds
from .centring import Centre, centre_of, placed, tangent, uncovered
from .expansion import Expansion, leaves_of, rewritten
from .freezing import frozen
from .hypotheses import Fact, deviation, facts_of, instances, sure_fact, take_updates
from .laws import Time, United, is_same_time, means_in, time_of
from .monomials import Future, Monomial
from .outcomes import in_each_outcome
from .sizes import quotient, sizes
from .times import compare_indices, is_no_later, stages

_MOST_CREDITS = 24
_ROUNDS_OF_UPDATES = 3


class Credit(NamedTuple):
    """A known multiple of a fact's term, as it stands and expanded."""

    fact: Fact
    term: Term
    expanded: Term


class Remainder(NamedTuple):
    """The expanded body is this term plus the credits."""

    term: Term
    credits: tuple[Credit, ...] = ()


class Elimination:
    def __init__(self, proof: Proof, whole: United, is_equation: bool) -> None:
        self._proof, self._level, self._is_equation = proof, whole.time, is_equation
        self._expansion = expansion = Expansion(proof, whole.body, whole.time)
        for _ in range(_ROUNDS_OF_UPDATES):
            self.body = expansion.of(whole.body)
            self._named = [*self.body.forms, *self._points(self.body.last)]
            lemmas = instances(proof, self._named)
            if not take_updates(proof, expansion, lemmas):
                break
        self._sizes = list(sizes(proof, expansion, lemmas))
        self.stated = [f for f in facts_of(proof, expansion, lemmas) if self._may_use(f)]
        self.facts = list(self.stated)
        # These speak of a mean as a value, as in norm(E(z | k)) <= b.
        opened = {fact.source for fact in self.stated if not fact.is_sure}
        self.about_means = [x for x in lemmas if x.formula not in opened and means_in(x.formula)]
        self._has_independence = independence.is_assumed(proof)
        inner = [leaf for leaf in dict.fromkeys(leaves_of(self.body.last)) if leaf.op == "given"]
        times = [t for t in (*(f.time for f in self.facts), *map(time_of, inner)) if t]
        times += [p.args[1] for p in proof.premises() if p.op == "independent_of"]
        self.stages = stages(proof, self.body.last, times, whole.time)
        compare_indices(proof, self._named, filter(None, self.stages))
        self._futures: dict[Time, Future] = {}
        self._signs: dict[Ratio, bool] = {}
        if self._has_independence:
            later = (independence.conditioned(proof, f, t) for f in self.facts for t in self._times)
            self.facts += [fact for fact in later if fact]
            self.facts += filter(self._may_use, frozen(proof, expansion, self._named, self._times))
        self.facts = [f for f in self.facts if f.is_sure or is_no_later(proof, whole.time, f.time)]

    @property
    def _times(self) -> list[Term]:
        return [time for time in self.stages if time]

    def _points(self, term: Term) -> list[Term]:
        """The noise of a step may show only in the argument of a function."""
        calls = (leaf for leaf in dict.fromkeys(leaves_of(term)) if leaf.op in ("call", "prox"))
        return [self._expansion.of(call.args[-1]).last for call in calls]

    def _may_use(self, fact: Fact) -> bool:
        is_idle = self._proof.scope.normal.vanishes(fact.body.last)
        return not is_idle and (fact.op == "=" or not self._is_equation)

    def future(self, time: Time) -> Future:
        if time not in self._futures:
            self._futures[time] = Future(self._proof, time)
        return self._futures[time]

    def remainders(self) -> Iterator[Remainder]:
        """The one that uses most comes first."""
        seen: set[int] = set()
        starts = [*self._by_sizes(), *self._by_tower(), Remainder(self.body.last)]
        for found in (rest for start in starts for rest in self._from(start, self.stages)):
            if (key := self._proof.scope.normal.key(found.term)) not in seen:
                seen.add(key)
                yield found

    def _by_sizes(self) -> list[Remainder]:
        """The body with the values of the squares that the premises fix, if it has any."""
        rest = Remainder(self.body.last)
        for fact in self._sizes:
            while len(rest.credits) < _MOST_CREDITS and (
                weight := quotient(self.future(None), rest.term, fact)
            ):
                if not (credit := self._linear(fact, weight * fact.term)):
                    break
                rest = self._less(rest, [credit])
        return [rest] if rest.credits else []

    def _by_tower(self) -> list[Remainder]:
        """The body without the later conditional means that it is linear in, if there are any."""
        rest = Remainder(self.body.last)
        for average in filter(self.future(self._level).has, means_in(rest.term)):
            time = time_of(average)
            fact = deviation(self._proof, self._expansion, average.args[0], time)
            term = uncovered(self.future(time), rest.term, average, fact)
            if credit := self._linear(fact, term):
                rest = self._less(rest, [credit])
        return [rest] if rest.credits else []

    def _from(self, rest: Remainder, times: Sequence[Time]) -> Iterator[Remainder]:
        spend(500)
        if not times:
            yield rest
            return
        future = self.future(times[0])
        for credit in self._cancelling(rest, future) if len(rest.credits) < _MOST_CREDITS else ():
            yield from self._from(self._less(rest, [credit]), times)
        if credits := self._centring(rest, future):
            yield from self._from(self._less(rest, credits), times[1:])
        if not credits or len(times) == 1:
            yield from self._from(rest, times[1:])

    def _less(self, rest: Remainder, credits: Sequence[Credit]) -> Remainder:
        term = make("add", rest.term, *(-credit.expanded for credit in credits))
        return Remainder(self.future(None).tidy(term), (*rest.credits, *credits))

    # Leading monomials

    def _cancelling(self, rest: Remainder, future: Future) -> Iterator[Credit]:
        """The ways to cancel the highest monomial that can be cancelled."""
        used = {credit.fact.term for credit in rest.credits if credit.fact.op != "="}
        counts = [credit.fact.term for credit in rest.credits]
        facts = [*self.facts, *self._bounds(rest, future), *self._derived(rest, future)]
        options = []
        for fact in facts:
            if fact.term not in used and counts.count(fact.term) < 2:
                options += list(self._pivots(fact, rest.term, future))[:1]
        options.sort(key=lambda option: option[0], reverse=True)
        highest = None
        for rank, fact, weight in options:
            if highest in (None, rank) and (credit := self._credit(fact, weight, rest.term)):
                highest = rank
                yield credit

    def _pivots(
        self, fact: Fact, term: Term, future: Future
    ) -> Iterator[tuple[tuple[int, int], Fact, Ratio | None]]:
        """Ranks and weights. A fact about a matrix may have no weight: it is `placed`."""
        own = future if fact.is_sure else self.future(fact.time)
        rows = own.rows(fact.body.last)
        top = max(map(future.rank, rows), default=(0, 0))
        if not top[1] or (fact.is_sure and not self._leads_on(fact, future)):
            return
        if not fact.is_sure:
            if fact.op == "=" and centre_of(own, fact):
                return
            if not fact.term.is_scalar and placed(own, term, fact):
                yield top, fact, None
        if fits(fact.term.shape, term.shape):
            wanted = own.rows(term)
            leading: list[Monomial] = [m for m in rows if future.rank(m) == top and m in wanted]
            yield from ((top, fact, wanted[m] / rows[m]) for m in leading)

    def _leads_on(self, fact: Fact, future: Future) -> bool:
        """A fact in each outcome is of use here only if it brings in noise that has a mean."""
        key = self._proof.scope.normal.key
        noise = {key(leaf) for leaf in leaves_of(fact.body.last) if future.has(leaf)}
        others = (leaf for f in self.facts if not f.is_sure for leaf in leaves_of(f.body.last))
        return len(noise) > 1 and not noise.isdisjoint(map(key, others))

    def _credit(self, fact: Fact, weight: Ratio | None, term: Term) -> Credit | None:
        future = self.future(fact.time)
        if weight is None:
            return self._linear(fact, placed(future, term, fact))
        multiplier = future.ring.ratio_term(weight)
        if weight not in self._signs and fact.op != "=":
            self._signs[weight] = self._is_nonnegative(weight, multiplier)
        # That a mean is not zero is seldom true, and a search for it comes back here.
        effort = Effort.QUICK if means_in(multiplier) else Effort.FULL
        is_signed = fact.op == "=" or self._signs[weight]
        if not (is_signed and self._proof.establish(make("defined", multiplier), effort)):
            return None
        return Credit(fact, multiplier * fact.term, multiplier * fact.body.last)

    def _is_nonnegative(self, weight: Ratio, multiplier: Term) -> bool:
        proof = self._proof
        if weight.value is not None:
            return weight.value > 0
        if proof.holds(make(">=", self.future(None).ring.ratio_term(-weight), ZERO)):
            return False
        return in_each_outcome(proof, make(">=", multiplier, ZERO), Effort.NORMAL)

    def _linear(self, fact: Fact, term: Term | None) -> Credit | None:
        if term is None or not self._proof.define(term):
            return None
        return Credit(fact, term, rewritten(term, {fact.term: fact.body.last}.get))

    def _bounds(self, rest: Remainder, future: Future) -> Iterator[Fact]:
        if not self._is_equation:
            proof, expansion = self._proof, self._expansion
            around = [rest.term, *(fact.body.last for fact in self.facts)]
            around += [p for p in proof.premises() if p.op == "=" and not p.is_random]
            for lemma in bounds(proof, expansion, future, rest.term, around):
                if proof.define(lemma.formula):
                    yield sure_fact(proof, expansion, lemma)

    def _derived(self, rest: Remainder, future: Future) -> Iterator[Fact]:
        """The means that independence gives, and those that the term names itself."""
        proof, expansion, time = self._proof, self._expansion, future.time
        if self._has_independence:
            yield from independence.of_the_past(proof, expansion, future, rest.term)
            if not self._level:
                yield from independence.products(proof, expansion, self.future(None), rest.term)
        for average in means_in(rest.term, *(lemma.formula for lemma in self.about_means)):
            if is_same_time(proof, time_of(average), time):
                yield deviation(proof, expansion, average.args[0], time)

    # Deviations from a mean

    def _centring(self, rest: Remainder, future: Future) -> list[Credit]:
        proof, key = self._proof, self._proof.scope.normal.key
        centres: dict[int, Centre] = {}
        for fact in (*self.facts, *self._derived(rest, future)):
            if fact.op == "=" and not fact.is_sure and is_same_time(proof, fact.time, future.time):
                if centre := centre_of(future, fact):
                    centres.setdefault(key(centre.noise), centre)
        tangents = ((c.fact, tangent(future, rest.term, centres, c)) for c in centres.values())
        return [credit for fact, term in tangents if (credit := self._linear(fact, term))]
