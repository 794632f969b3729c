"""Premises that fix the size of the noise in each outcome, as for a unit vector or a sign."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.language.terms import Term, make, number
from ..interpolation.equations import is_shown
from ..matching import Lemma
from ..proof import Proof
from .expansion import Expansion
from .hypotheses import Fact, sure_fact
from .laws import concluded
from .monomials import Future

_TWO = number(2)


def sizes(proof: Proof, expansion: Expansion, lemmas: Sequence[Lemma]) -> Iterator[Fact]:
    """Each as an equation between a random square and its value."""
    for lemma in lemmas:
        if lemma.formula.op != "=" or not lemma.formula.args[0].is_scalar:
            continue
        size, value = lemma.formula.args
        if not size.is_random or value.is_random:
            continue
        if size.op in ("norm", "abs", "pow", "mul") and is_shown(proof, lemma):
            if size.op in ("norm", "abs"):
                squared = make("=", size**_TWO, value**_TWO)
                form = (size - value) * (size + value)
                lemma = Lemma(squared, partial(concluded, proof, squared, [form], []))
            yield sure_fact(proof, expansion, lemma)


def quotient(future: Future, term: Term, fact: Fact) -> Term | None:
    """The multiple of the fact that cancels the monomials in which its square is a factor."""
    own = future.rows(fact.body.last)
    random = [monomial for monomial in own if future.letters(monomial)]
    if len(random) != 1 or len(random[0].powers) != 1 or not term.is_scalar:
        return None
    ((atom, exponent),), lead = random[0].powers, own[random[0]]
    summands = []
    for monomial, coefficient in future.rows(term).items() if lead.value else ():
        if dict(monomial.powers).get(atom, 0) >= exponent > 0:
            left = ((a, e - exponent if a == atom else e) for a, e in monomial.powers)
            rest = monomial._replace(powers=tuple((a, e) for a, e in left if e))
            summands.append(future.ring.multiple(coefficient / lead, [future.term(rest)]))
    return make("add", *summands) if summands else None
