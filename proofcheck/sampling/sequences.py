"""Formulas to try for sequences, where no table with a constant tail meets the hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from ..kernel.errors import Rejected
from ..kernel.language.binding import apply, bind, fresh, integer_range, shifted, substitute
from ..kernel.language.terms import ONE, ZERO, Term, conjuncts, make, number, subterms
from .floats import ASYMPTOTIC
from .plan import solved_for
from .question import Question
from .rewriting import replaced

_MOST = 30


def with_formulas(question: Question) -> Iterator[Question]:
    """The question with formulas for the sequences that a quantified hypothesis speaks of."""
    hypotheses = conjuncts(question.hypotheses)
    late = [part for part in (*hypotheses, *conjuncts(question.goal)) if part.op in ASYMPTOTIC]
    rules = [*(h for h in hypotheses if h.op == "forall"), *late]
    sequences = [x for x in question.variables if x.data[1] == "sequence"]
    ruled = [x for x in sequences if x.is_scalar and any(x in rule.free for rule in rules)]
    options = [list(enumerate(_rates() if late else _formulas(x, hypotheses))) for x in ruled]
    choices = sorted(islice(product(*options), 2000), key=lambda c: sum(rank for rank, _ in c))
    for choice in choices[:_MOST]:
        chosen = {x: formula for x, (_, formula) in zip(ruled, choice, strict=True) if formula}
        for x in chosen:  # one formula may use another sequence
            chosen = {y: substitute(formula, {x: chosen[x]}) for y, formula in chosen.items()}
        free = frozenset[Term]().union(*(formula.free for formula in chosen.values()))
        if chosen and free.isdisjoint(chosen):
            parameters = sorted(free - set(question.variables), key=_age)
            yield replace(
                question,
                goal=substitute(question.goal, chosen),
                helpers=(*question.helpers, *(x for x in parameters if x.data[1] != "dim")),
                formulas=tuple(chosen.items()),
            )


def _age(x: Term) -> tuple[int, str]:
    """Parameters are numbered as they are made."""
    return len(x.data[0]), x.data[0]


def _rates() -> list[Term | None]:
    """Sequences of each usual order of growth, for statements about large indices."""
    k, c, q = fresh("integer"), fresh("real"), fresh("real")
    two, root = number(2), make("sqrt", k)
    rates = [c / k, c / root, c, c / k**two, c / make("sqrt", root), c * make("log", k) / k]
    rates += [c * q**k, c * k, c / (k * root), c * make("log", k)]
    return [bind([k], make("if", make(">=", k, ONE), rate, c)) for rate in rates]


def _formulas(x: Term, hypotheses: tuple[Term, ...]) -> list[Term | None]:
    """The likeliest first. None leaves the sequence a table."""
    k, c, d, q = fresh("integer"), fresh("real"), fresh("real"), fresh("real")

    def falling(value: Term) -> Term:
        return make("if", make(">=", k, ZERO), value, ZERO)

    families = [c * q**k, falling(c / (k + ONE)), c + d * k, c + d * q**k]
    families += [falling(c + d / (k + ONE)), falling(c / make("sqrt", k + ONE)), c * k * k + d * k]
    defined: dict[bool, list[Term]] = {True: [], False: []}
    for rule in hypotheses:
        for is_equation, formula in _definitions(x, rule, hypotheses):
            defined[is_equation].append(formula)
    usual = [bind([k], family) for family in families]
    return [*defined[True], None, *usual[:3], *defined[False], *usual[3:]]


def _definitions(x: Term, rule: Term, hypotheses: tuple[Term, ...]) -> Iterator[tuple[bool, Term]]:
    """What meets a part of the rule with equality: an explicit term, or a one-step recurrence."""
    try:
        low = integer_range(rule)[0]
    except Rejected:
        return
    k, value, previous = fresh("integer"), fresh("real"), fresh("real")
    for part in conjuncts(apply(rule.args[0], k).args[1]):
        uses = {_offset(t.args[1], k): t for t in subterms(part) if t.args[:1] == (x,)}
        offsets = sorted(offset for offset in uses if offset is not None)
        if not offsets or None in uses or offsets[-1] - offsets[0] > 1:
            continue
        first, last = offsets[0], offsets[-1]
        solution = solved_for(replaced(part, {uses[first]: previous, uses[last]: value}), value)
        if solution is None or x in solution.free:
            continue
        start = shifted(low, first) if first else low
        body = substitute(solution, {k: shifted(k, -first)}) if first else solution
        before = _given(make("apply", x, start if first < last else shifted(start, -1)), hypotheses)
        if first < last:
            body = make("recurrence", bind([k, previous], body), start, before, k)
        yield part.op == "=", bind([k], make("if", make(">=", k, start), body, before))


def _offset(index: Term, k: Term) -> int | None:
    offsets = (n for n in range(-2, 3) if index is (k + number(n) if n else k))
    return next(offsets, None)


def _given(entry: Term, hypotheses: tuple[Term, ...]) -> Term:
    """The value that a hypothesis gives the entry, or else a new parameter."""
    values = (h.args[1] for h in hypotheses if h.op == "=" and h.args[0] is entry)
    return next((value for value in values if entry.args[0] not in value.free), fresh("real"))
