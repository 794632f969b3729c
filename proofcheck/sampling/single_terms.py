"""Sequences of which hypotheses set single terms, as one step of an algorithm does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.language.binding import bind, fresh, substitute
from ..kernel.language.terms import Term, all_parts, make
from .rewriting import replaced_everywhere, split_index

_LEAST = 2  # a drawn table meets one such equation often enough by chance
_Place = tuple[Term, Term, int]  # a sequence, and an index as a term plus a number


class SetTerms(NamedTuple):
    formulas: dict[Term, Term]  # for each sequence: the terms that are set, and else a table's
    tables: list[Term]


def set_terms(hypotheses: Sequence[Term]) -> SetTerms | None:
    """The formulas are a guess, since two indices may coincide. The hypotheses still count."""
    values: dict[_Place, tuple[Term, Term]] = {}
    for term, value in (h.args for h in hypotheses if h.op == "="):
        if _is_a_term(term) and _place(term) not in values:
            value = _written_out(value, values)
            if _place(term) not in map(_place, filter(_is_a_term, all_parts(value))):
                new = {_place(term): (term.args[1], value)}
                values = {p: (i, _written_out(v, new)) for p, (i, v) in values.items()} | new
    if len(values) < _LEAST:
        return None
    tables = {x: fresh("sequence", x.shape) for x in dict.fromkeys(x for x, *_ in values)}
    k = fresh("integer")
    bodies = {x: make("apply", table, k) for x, table in tables.items()}
    for (x, *_), (index, value) in values.items():
        bodies[x] = make("if", make("=", k, index), value, bodies[x])
    formulas = {x: bind([k], substitute(body, tables)) for x, body in bodies.items()}
    return SetTerms(formulas, list(tables.values()))


def _is_a_term(term: Term) -> bool:
    return term.op == "apply" and term.args[0].op == "var" and term.args[0].data[1] == "sequence"


def _place(term: Term) -> _Place:
    return term.args[0], *split_index(term.args[1])


def _written_out(term: Term, values: dict[_Place, tuple[Term, Term]]) -> Term:
    known = (part for part in all_parts(term) if _is_a_term(part) and _place(part) in values)
    return replaced_everywhere(term, {part: values[_place(part)][1] for part in known})
