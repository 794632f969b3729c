"""Says why a factor does not come out of a mean."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...kernel.language.binding import apply, between, shifted
from ...kernel.language.terms import COMPARISONS, INFINITY, Term, conjuncts, subterms, variable
from ...kernel.rules.logic import arbitrary
from ...printing import plain_text
from ...sampling.rewriting import outside_means
from ..proof import Proof
from .elimination import Elimination
from .expansion import leaves_of
from .laws import Time, United, has_mean, is_fixed, mean, means_in, time_of
from .lifting import as_one_mean
from .monomials import Future, Monomial
from .times import compare_indices, latest_first, timed_parts

_MOST_NOTES = 2
_TIMED = ("known", "given")


def advice(proof: Proof, goal: Term) -> list[str]:
    """For a formula that was not proved."""
    if not any(x.is_random for x in goal.free):
        return []
    notes = (note for part in conjuncts(goal) for note in _about(proof.assuming(), part))
    return list(dict.fromkeys(islice(notes, 4 * _MOST_NOTES)))[:_MOST_NOTES]


def _about(proof: Proof, goal: Term) -> Iterator[str]:
    while goal.op == "forall":
        function = goal.args[0]
        fixed = arbitrary(_name(proof, function), function)
        proof.scope.names.declare(fixed.data[0], fixed)
        guard, goal = apply(function, fixed).args
        proof = proof.assuming(guard)
    if goal.op == "known" and not proof.holds(goal):
        yield from (_lateness(proof, leaf) for leaf in _late(proof, *goal.args))
    if goal.op not in COMPARISONS or not has_mean(goal) or not proof.define(goal):
        return
    yield from _taken_out(proof, goal)
    if whole := as_one_mean(proof, goal):
        yield from _beside_noise(proof, whole)


def _name(proof: Proof, function: Term) -> str:
    return proof.unused_name(proof.scope.names.bound_names.get(function, ["k"])[0])


def _late(proof: Proof, term: Term, time: Term) -> list[Term]:
    return [leaf for leaf in leaves_of(term) if not is_fixed(proof, leaf, time)]


def _taken_out(proof: Proof, goal: Term) -> Iterator[str]:
    """A factor that the goal has both inside a conditional mean and outside it."""
    outside = set(outside_means(goal))
    for average in means_in(goal):
        if time := time_of(average):
            for factor in _late(proof, average.args[0], time):
                if factor in outside and factor is not average.args[0]:
                    yield _stays_in(proof, factor, time)


def _beside_noise(proof: Proof, whole: United) -> Iterator[str]:
    """A factor of noise whose mean the premises speak of."""
    elimination = Elimination(proof, whole, is_equation=False)
    rest, key = next(elimination.remainders()).term, proof.scope.normal.key
    for total in (t for t in leaves_of(rest) if t.op == "sum" and t.args[2] is not INFINITY):
        k = variable(_name(proof, total.args[0]), "integer")
        inner = proof.assuming(between(total.args[1], k, total.args[2]))
        inner.scope.names.declare(k.data[0], k)
        yield from _beside_noise(inner, whole._replace(body=apply(total.args[0], k)))
    plain = Future(proof, None)
    for fact in (fact for fact in elimination.stated if not fact.is_sure):
        own = elimination.future(fact.time)
        leading = max(own.rows(fact.body.last), key=own.rank)
        noise = _leaves(own, leading)
        if len(set(map(key, noise))) != 1:
            continue
        for monomial in plain.rows(rest):
            leaves = _leaves(plain, monomial)
            others = [leaf for leaf in leaves if key(leaf) != key(noise[0])]
            if len(leaves) - len(others) != len(noise):
                continue
            if fact.time:
                yield from (_stays_in(proof, x, fact.time) for x in others if own.has(x))
            elif others or whole.time:
                yield _only_plain(proof, own.term(leading), others, whole.time)


def _leaves(future: Future, monomial: Monomial) -> list[Term]:
    terms = map(future.ring.atom_term, future.letters(monomial))
    return [term.args[0] if term.op == "transpose" else term for term in terms]


def _only_plain(proof: Proof, noise: Term, others: list[Term], level: Time) -> str:
    def text(term: Term) -> str:
        return plain_text(term, proof.scope.names)

    parts = timed_parts(noise)
    time = level or (shifted(parts[-1].args[-1], -1) if parts else None)
    assumed = f"only the plain mean {text(mean(noise, None))} is assumed"
    if time is None:
        return f"{assumed}, and {text(noise)} is not shown to be independent of {text(others[0])}"
    needed = f"{assumed}, but this needs {text(mean(noise, time))}"
    return f"{needed}: the factor {_lateness(proof, others[0])}" if others else needed


def _stays_in(proof: Proof, factor: Term, time: Term) -> str:
    factor_text, time_text = (plain_text(term, proof.scope.names) for term in (factor, time))
    when = _when(proof, factor)
    return f"{factor_text} cannot be taken out of E(... | {time_text}): it {when}"


def _lateness(proof: Proof, term: Term) -> str:
    return f"{plain_text(term, proof.scope.names)} {_when(proof, term)}"


def _when(proof: Proof, term: Term) -> str:
    indices = [part.args[-1] for part in timed_parts(term)]
    indices += [p.args[1] for p in (*proof.premises(), *subterms(term)) if p.op in _TIMED]
    near = (shifted(index, offset) for offset in (-1, 1, 2) for index in indices)
    times = latest_first(proof, [*indices, *near])[::-1]
    compare_indices(proof, [term], times)
    first = next((time for time in times if is_fixed(proof, term, time)), None)
    if first is None:
        return "is not shown to be known at any time"
    return f"becomes known at time {plain_text(first, proof.scope.names)}"
