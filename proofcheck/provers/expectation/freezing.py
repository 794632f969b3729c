"""A premise about a mean at every fixed point holds at a known one, if the noise is independent of
the past."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.relations import inner
from ...kernel.language.terms import TRUE, ZERO, Term, block, blocks, gap, make, subterms
from ...sampling.rewriting import replaced
from ..dispatch import ORDERS
from ..matching import Instance, Lemma
from ..proof import Proof
from .expansion import Expansion
from .hypotheses import Fact, at_indices, show_mean
from .laws import concluded, has_mean, is_fixed, mean, moved, signed, towered, united
from .times import level_of, timed_parts

_CALLS = ("call", "grad")


class _General(NamedTuple):
    """A premise at some indices, with its variable `y` left open."""

    premise: Term
    values: tuple[Term, ...]
    y: Term
    formula: Term
    body: Term
    noise: Term

    @property
    def op(self) -> str:
        return "=" if self.formula.op == "=" else ">="


def frozen(
    proof: Proof, expansion: Expansion, terms: Sequence[Term], times: Sequence[Term]
) -> Iterator[Fact]:
    """At the known points at which the terms call what the premise calls."""
    parts, key = dict.fromkeys(p for t in terms for p in subterms(t)), proof.scope.normal.key
    named = [part for part in parts if part.is_random and part.op in _CALLS]
    for general in _generals(proof, terms) if named else ():
        y, noise = general.y, general.noise
        time = next((t for t in times if proof.holds(make("independent_of", noise, t))), None)
        inside = (x for call in named for x in subterms(call.args[1]) if x.shape == y.shape)
        for x in dict.fromkeys(x for x in inside if not _is_callable(x)):
            if time and is_fixed(proof, x, time):
                body = substitute(general.body, {y: x})
                calls = (t for t in subterms(body) if t.op in _CALLS and noise in subterms(t))
                if set(map(key, calls)) & set(map(key, named)):
                    justify = partial(_show, proof, general, x, time)
                    yield Fact(expansion.of(body), general.op, time, justify)


def _generals(proof: Proof, terms: Sequence[Term]) -> Iterator[_General]:
    for premise in proof.premises():
        if premise.op == "forall" and has_mean(premise):
            for values, y, formula in _opened(proof, premise, timed_parts(*terms)):
                if formula.op in (*ORDERS, "=") and formula.args[0].shape[1] == 1:
                    whole = united(proof, gap(formula), level_of(proof, gap(formula)))
                    body = whole.body if whole and whole.parts else ZERO
                    noises = [t for t in subterms(body) if _is_noise(t)]
                    if len(noises) == 1 and noises[0].shape[1] == 1:
                        yield _General(premise, values, y, formula, body, noises[0])


def _is_callable(term: Term) -> bool:
    return term.op == "var" and term.data[1] in ("function", "set", "sequence", "process")


def _is_noise(term: Term) -> bool:
    return term.is_random and (
        term.op == "apply" or (term.op == "var" and term.data[1] == "random")
    )


def _opened(
    proof: Proof, premise: Term, parts: Sequence[Term]
) -> Iterator[tuple[tuple[Term, ...], Term, Term]]:
    for before, general in at_indices(proof, premise, parts):
        if general.op == "forall" and (shape := general.args[0].args[0].shape)[1] == 1:
            y = fresh("real", shape)
            guard, rest = apply(general.args[0], y).args
            for after, formula in at_indices(proof, rest, parts) if guard is TRUE else ():
                yield (*before, y, *after), y, formula


def _show(proof: Proof, general: _General, x: Term, time: Term) -> bool:
    """An equation is frozen together with a direction, which is then its own error."""
    body = substitute(general.body, {general.y: x})
    average = mean(body, time)
    held = [x, average] if general.op == "=" else [x]
    point = blocks([[part] for part in held])

    def parts_of(vector: Term) -> list[Term]:
        return [block(vector, [p.shape[0] for p in held], i, [1], 0) for i in range(len(held))]

    def weighted(values: Sequence[Term], term: Term) -> Term:
        return inner(values[1], term) if len(values) > 1 else -term

    pair = fresh("real", blocks([[point], [general.noise]]).shape)
    sizes = [point.shape[0], general.noise.shape[0]]
    first, noise = (block(pair, sizes, i, [1], 0) for i in (0, 1))
    inside = replaced(general.body, {general.noise: noise, general.y: parts_of(first)[0]})
    g, v = bind([pair], weighted(parts_of(first), inside)), fresh("real", point.shape)
    h = bind([v], ZERO * inner(v, v))  # a value that ignores its argument is written with an `if`
    law = Instance(proof, "freezing", k=time, g=g, h=h, X=point, Z=general.noise)
    (everywhere,) = (formula for formula in law.hypotheses if formula.op == "forall")

    def solve(scope: Proof, goal: Term) -> bool:
        (vector,) = goal.free - everywhere.free
        values = parts_of(vector)
        term = _at_fixed_point(scope, general, values[0])
        if term is None:
            return False
        plain, whole = mean(term, None), mean(weighted(values, term), None)
        own, inward = moved(scope, plain), moved(scope, whole)
        if not (
            own and inward and concluded(scope, signed(own, general.op), [plain], [(own, plain)])
        ):
            return False
        form = -weighted(values, own) if general.op == "=" else own
        return concluded(scope, goal, [form], [(inward, whole)])

    if not (proof.generalise(everywhere, solve) and law.show()):
        return False
    whole = mean(weighted(held, body), time)
    own, inward, bound = moved(proof, average), moved(proof, whole), gap(law.conclusions[0])
    if not (own and inward):
        return False
    if general.op != "=":
        return concluded(proof, signed(average, ">="), [bound], [(whole, inward), (average, own)])
    error = inner(average, own - average)
    small = make("<=", inner(average, average), ZERO)
    is_small = concluded(proof, small, [bound, error], [(whole, inward)])
    return is_small and proof.textbook("zero_gram", X=average)


def _at_fixed_point(proof: Proof, general: _General, y: Term) -> Term | None:
    """The term whose plain mean is then shown to have its sign."""
    formula = proof.specialise(
        general.premise, *(y if v is general.y else v for v in general.values)
    )
    whole = formula and united(proof, gap(formula), level_of(proof, gap(formula)))
    if not (formula and whole and show_mean(proof, Lemma(formula), whole, general.op)):
        return None
    is_plain = not whole.time or towered(proof, whole.body, general.op, whole.time, None)
    return whole.body if is_plain else None
