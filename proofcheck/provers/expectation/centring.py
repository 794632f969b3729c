"""The part of a term that is linear in the deviations of the noise from its mean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from ...kernel.language.terms import Term, identity, make, zeros
from ...kernel.polynomials import Word
from ..identities.free_algebra import product_of
from ..identities.rational_functions import Ratio
from .expansion import leaves_of, operands, rewritten
from .hypotheses import Fact
from .monomials import Future, Monomial


class Centre(NamedTuple):
    """The noise is `value` plus or minus the term of the fact."""

    noise: Term
    value: Term
    is_negated: bool
    fact: Fact


def centre_of(future: Future, fact: Fact) -> Centre | None:
    """If the fact gives the mean of one random term."""
    body, normal = fact.body.last, future.ring.normal
    late = {normal.key(leaf): leaf for leaf in leaves_of(body) if future.has(leaf)}
    if len(late) != 1 or (noise := next(iter(late.values()))).shape != body.shape:
        return None
    for is_negated, value in ((False, noise - body), (True, noise + body)):
        if not any(map(future.letters, future.rows(value))):
            return Centre(noise, future.tidy(value), is_negated, fact)
    return None


def tangent(
    future: Future, term: Term, centres: Mapping[int, Centre], along: Centre
) -> Term | None:
    """The derivative at the centres, which are filed by the key of their noise, in the direction
    of one fact's term. Whatever else is still to come is taken at 0."""
    key = future.ring.normal.key

    def at_centre(part: Term) -> Term | None:
        if not future.has(part):
            return part
        if part.op == "div" and future.has(part.args[1]):
            return zeros(part.shape)
        if operands(part):
            return None
        return centres[key(part)].value if key(part) in centres else zeros(part.shape)

    def slope(part: Term) -> Term | None:
        op, args = part.op, part.args
        if not future.has(part) or (op == "div" and future.has(args[1])):
            return None
        if not operands(part):
            direction = -along.fact.term if along.is_negated else along.fact.term
            return direction if centres.get(key(part)) is along else None
        if op == "pow":
            return slope(product_of([args[0]] * int(args[1].data)))
        slopes = [slope(arg) for arg in operands(part)]
        if op == "mul":
            left, right = (rewritten(arg, at_centre) for arg in args)
            slopes = [slopes[0] and slopes[0] * right, slopes[1] and left * slopes[1]]
        if op in ("mul", "add"):
            summands = [s for s in slopes if s and not future.ring.normal.vanishes(s)]
            return make("add", *summands) if summands else None
        filled = [s or zeros(arg.shape) for s, arg in zip(slopes, args, strict=False)]
        return make(op, *filled, *args[len(filled) :], data=part.data) if any(slopes) else None

    return slope(term)


def uncovered(future: Future, term: Term, average: Term, fact: Fact) -> Term | None:
    """For a term that is linear in a conditional mean, with a weight that is known by then: what
    to take off it to leave the mean's argument in its place. The fact is their difference."""
    key = future.ring.normal.key

    def has(part: Term) -> bool:
        return any(leaf.op == "given" and key(leaf) == key(average) for leaf in leaves_of(part))

    def slope(part: Term) -> Term | None:
        inside = [arg for arg in operands(part) if has(arg)]
        if not inside or part.op == "pow":
            return -fact.term if part.op == "given" else None
        if part.op == "add":
            summands = [slope(arg) for arg in inside]
            return make("add", *filter(None, summands)) if all(summands) else None
        if len(inside) > 1 or part.op == "blocks" or any(map(future.has, part.args)):
            return None
        inner = slope(inside[0])
        args = (inner if inner and arg is inside[0] else arg for arg in part.args)
        return inner and make(part.op, *args, data=part.data)

    return slope(term) if has(term) else None


def placed(future: Future, term: Term, fact: Fact) -> Term | None:
    """For the mean of a product, such as z*z': the fact's term in the place of that product, in
    each monomial that has nothing else to come."""
    own = future.rows(fact.body.last)
    top = max(own, key=future.rank, default=None)
    if not top or top.powers or not future.letters(top) or any(m.cell != (0, 0) for m in own):
        return None
    if own[top].value is None or any(m.cell != (0, 0) for m in future.rows(term)):
        return None
    summands = []
    for monomial, coefficient in future.rows(term).items():
        if len(future.letters(monomial)) == len(future.letters(top)):
            summands += list(_places(future, monomial, coefficient / own[top], top.word, fact))[:1]
    return make("add", *summands) if summands else None


def _places(
    future: Future, monomial: Monomial, weight: Ratio, sought: Word, fact: Fact
) -> Iterator[Term]:
    ring, count = future.ring, len(sought)
    if not monomial.powers:
        mirrored = ring.normal.transposed_word(sought), make("transpose", fact.term)
        for (part, body), cut in product(
            [(sought, fact.term), mirrored], range(len(monomial.word))
        ):
            if monomial.word[cut : cut + count] == part:
                factors = ring.word_factors(monomial.word)
                yield ring.multiple(weight, [*factors[:cut], body, *factors[cut + count :]])
        return
    closed = [ring.atoms[atom] for atom, exponent in monomial.powers for _ in range(exponent)]
    kinds = [atom.kind for atom in closed]
    if kinds not in (["trace"], ["inner"], ["inner", "inner"]) or monomial.word:
        return
    ways = ([atom.source, ring.normal.transposed_word(atom.source)] for atom in closed)
    for word in (sum(chosen, ()) for chosen in product(*ways)):
        for turned in (word[cut:] + word[:cut] for cut in range(len(word))):
            if turned[:count] == sought:
                rest = ring.word_factors(turned[count:]) or [identity(fact.term.shape[1])]
                yield ring.multiple(weight, [make("trace", product_of([fact.term, *rest]))])
