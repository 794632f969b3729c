"""Terms that have an integer index. Those that differ only in it are one family."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from ...kernel.errors import Rejected
from ...kernel.language.binding import apply, integer_range, shifted
from ...kernel.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    is_integer,
    make,
    number,
    system_of,
)
from ...sampling.rewriting import outside_means
from ..identities.methods import algebra_of
from ..proof import Proof

RANGES = ("sum", "prod")
RECURRENCES = ("recurrence", "coupled")
RECURSIVE = (*RANGES, *RECURRENCES)
OPAQUE = (*RECURSIVE, "apply")  # other methods know nothing of these


def is_indexed(term: Term) -> bool:
    if term.op in ("pow", "factorial"):
        return is_integer(term.args[-1]) and bool(term.args[-1].free)
    return term.op in OPAQUE and term.args[-1] is not INFINITY


def indexed_in(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(t for whole in terms for t in outside_means(whole) if is_indexed(t)))


def has_opaque(term: Term) -> bool:
    return any(t.op in OPAQUE for t in indexed_in(term))


def index_of(term: Term) -> Term:
    return term.args[-1]


def at(term: Term, index: Term) -> Term:
    return make(term.op, *term.args[:-1], index)


def family_of(proof: Proof, term: Term) -> Hashable:
    if term.op == "apply":
        return term.args[0]
    return proof.scope.normal.call_key(at(term, ZERO))


def start_of(term: Term) -> Term:
    """The index at which the value is given outright. A sequence has none."""
    if term.op in RANGES:
        return shifted(term.args[1], -1)
    return term.args[-3] if term.op in RECURRENCES else ZERO


def partners_of(term: Term) -> list[Term]:
    """The recurrences that are stepped together with this term, itself among them."""
    if term.op != "coupled":
        return [term]
    members = range(1, len(system_of(term)[0]) + 1)
    return [make("coupled", *term.args[:-2], number(i), index_of(term)) for i in members]


def distance(proof: Proof, index: Term, other: Term) -> int | None:
    value = proof.scope.normal.value(index - other)
    return int(value) if value is not None and value.denominator == 1 else None


def simplified(proof: Proof, scalar: Term) -> Term:
    ring = algebra_of(proof).ring
    return ring.ratio_term(ring.ratio(scalar))


def tidied(proof: Proof, index: Term) -> Term:
    tidy = simplified(proof, index)
    return tidy if is_integer(tidy) else index


def limits_of(formula: Term) -> tuple[Term, Term | None] | None:
    """For a formula over a range of integers."""
    try:
        return integer_range(formula)
    except Rejected:
        return None


def nested_in(term: Term) -> Iterator[Term]:
    """The indexed terms, innermost first, with those in the last step of each."""
    for part in indexed_in(term):
        if part.op in RANGES:
            inside = [apply(part.args[0], index_of(part))]
        elif part.op == "recurrence":
            inside = [apply(part.args[0], index_of(part) - ONE, part.args[2])]
        elif part.op == "coupled":
            steps, firsts, which = system_of(part)
            inside = [apply(steps[which], index_of(part) - ONE, *firsts)]
        else:
            inside = []
        for body in inside:
            yield from nested_in(body)
        yield part
