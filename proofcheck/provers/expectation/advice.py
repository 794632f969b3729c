"""Says why a factor does not come out of a mean."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...kernel.language.binding import apply, between, shifted
from ...kernel.language.terms import COMPARISONS, INFINITY, Term, conjuncts, subterms, variable
from ...kernel.rules.logic import arbitrary
from ...printing import plain_text
from ...sampling.rewriting import outside_means
from ..induction.families import tidied
from ..proof import Proof
from .elimination import Elimination
from .expansion import leaves_of
from .laws import United, has_mean, is_fixed, mean, means_in, time_of
from .lifting import as_one_mean
from .monomials import Future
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
        noises = {key(leaf) for leaf in leaves_of(fact.body.last) if own.has(leaf)}
        for monomial in plain.rows(rest) if len(noises) == 1 else ():
            leaves = [_upright(leaf) for f in plain.factors(monomial) for leaf in leaves_of(f)]
            for noise in [leaf for leaf in leaves if key(leaf) in noises][:1]:
                others = [leaf for leaf in leaves if key(leaf) not in noises]
                if fact.time:
                    yield from (_stays_in(proof, x, fact.time) for x in others if own.has(x))
                elif others or whole.time:
                    yield _only_plain(proof, fact.term, noise, others, whole)


def _upright(leaf: Term) -> Term:
    return leaf.args[0] if leaf.op == "transpose" else leaf


def _only_plain(proof: Proof, body: Term, noise: Term, others: list[Term], whole: United) -> str:
    names = proof.scope.names
    parts = timed_parts(noise)
    time = whole.time or (tidied(proof, shifted(parts[-1].args[-1], -1)) if parts else None)
    subject = next((t for t in subterms(body) if t.is_random and t.shape == body.shape), body)
    assumed = f"only the plain mean {plain_text(mean(subject, None), names)} is assumed"
    if time is None:
        factors = f"{plain_text(others[0], names)} and {plain_text(noise, names)}"
        return f"{assumed}, and {factors} are not known to be independent"
    needed = f"this needs {plain_text(mean(subject, time), names)}"
    if not others:
        return f"{assumed}; {needed}"
    return f"{assumed}; {needed}, since its factor is random: {_lateness(proof, others[0])}"


def _stays_in(proof: Proof, factor: Term, time: Term) -> str:
    factor_text, time_text = (plain_text(term, proof.scope.names) for term in (factor, time))
    when = _when(proof, factor)
    return f"{factor_text} cannot be taken out of E(... | {time_text}): it {when}"


def _lateness(proof: Proof, term: Term) -> str:
    return f"{plain_text(term, proof.scope.names)} {_when(proof, term)}"


def _when(proof: Proof, term: Term) -> str:
    indices = [part.args[-1] for part in timed_parts(term)]
    indices += [p.args[1] for p in (*proof.premises(), *subterms(term)) if p.op in _TIMED]
    near = (tidied(proof, shifted(index, offset)) for index in indices for offset in (-1, 0, 1, 2))
    times = latest_first(proof, near)[::-1]
    compare_indices(proof, [term], times)
    first = next((time for time in times if is_fixed(proof, term, time)), None)
    if first is None:
        return "is not shown to be known at any time"
    return f"becomes known at time {plain_text(first, proof.scope.names)}"
