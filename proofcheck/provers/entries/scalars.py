"""A goal at one coordinate as a lemma about scalars, whose sequences are those of the entries."""

from __future__ import annotations

from collections.abc import Hashable

from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.statement import Statement
from ...kernel.language.terms import COMPARISONS, Term, make, subterms, variable
from ...printing import Printer
from ..induction.principle import attempt, note_by_induction, over_range
from ..matching import is_quick
from ..proof import Proof, Search, renumbered
from .laws import all_parts


class _NotScalar(Exception):
    """A part depends on a bound variable in a way that no scalar sequence can stand for."""


class _Abstraction:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._variables: dict[Hashable, Term] = {}
        self.values: dict[Term, Term] = {}

    def _standing_for(self, value: Term, sort: str, stem: str) -> Term:
        key = value if sort == "sequence" else self._proof.scope.normal.key(value)
        if key not in self._variables:
            self._variables[key] = variable(f"{stem}_{len(self._variables)}", sort)
            self.values[self._variables[key]] = value
        return self._variables[key]

    def of(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        op, args = term.op, term.args
        if op == "lambda":
            own = [fresh(x.data[1], x.shape) for x in args[:-1]]
            if not all(x.is_scalar for x in own):
                raise _NotScalar
            return bind(own, self.of(apply(term, *own), bound | set(own)))
        if op == "var" and term not in bound:
            name, sort = term.data
            return self._standing_for(term, "integer" if sort == "dim" else sort, name)
        if (
            op == "entry"
            and args[0].op == "apply"
            and bound.isdisjoint(args[1].free | args[2].free)
        ):
            (sequence, index), k = args[0].args, fresh("integer")
            value = bind([k], make("entry", make("apply", sequence, k), *args[1:]))
            scalars = self._standing_for(value, "sequence", sequence.data[0])
            return make("apply", scalars, self.of(index, bound))
        if op not in ("call", "grad", "prox") and all(arg.is_scalar for arg in args):
            return (
                make(op, *(self.of(arg, bound) for arg in args), data=term.data) if args else term
            )
        if op in COMPARISONS or op == "defined" or not bound.isdisjoint(term.free):
            raise _NotScalar
        return self._standing_for(term, "real", "x")


def by_scalar_lemma(proof: Proof, goal: Term) -> bool:
    """For a goal about scalar sequences and recurrences alone."""
    abstraction = _Abstraction(proof)
    try:
        conclusion = abstraction.of(goal)
    except _NotScalar:
        return False
    hidden = [value for x, value in abstraction.values.items() if x.data[1] == "real"]
    if any(part.op in ("apply", "recurrence", "coupled") for part in all_parts(*hidden)):
        return False
    known = []
    for premise in (p for p in proof.premises() if p.op in (*COMPARISONS, "forall")):
        try:
            known.append(abstraction.of(premise))
        except _NotScalar:
            continue
    known = [formula for formula in known if _steps_in(formula) <= _steps_in(conclusion)]
    used = conclusion.free
    for _ in known:
        used = used.union(*(formula.free for formula in known if formula.free & used))
    variables = [x for x in abstraction.values if x in used]
    printer, search = Printer(), proof.search
    lines = [f"{x.data[1]} {x.data[0]}" for x in variables]
    lines += [f"assume {printer.text(formula)}" for formula in known if formula.free & used]
    lines.append(f"show {printer.text(conclusion)}")
    name = _proved_lemma(search, lines)
    values = {x.data[0]: abstraction.values[x] for x in variables}
    return name is not None and proof.use("lemma", name, search.checker.lemmas[name], values)


def _steps_in(formula: Term) -> set[Term]:
    return {part.args[0] for part in all_parts(formula) if part.op == "recurrence"}


def _by_plain_induction(proof: Proof, goal: Term) -> bool:
    """For recurrences at one index, without the guesses at further invariants."""
    ranges = dict.fromkeys((t.args[1], t.args[-1]) for t in subterms(goal) if t.op == "recurrence")
    if len(ranges) != 1:
        return False
    ((start, index),), k = ranges, fresh("integer")
    if index.op != "var" or not is_quick(proof, make(">=", index, start)):
        return False
    general = over_range(k, start, None, substitute(goal, {index: k}))
    return attempt(proof, lambda: note_by_induction(proof, general, index))


def _proved_lemma(search: Search, lines: list[str]) -> str | None:
    """Its name. One lemma serves every coordinate."""
    for record in search.lemmas:
        if record.get("statement") == lines:
            return str(record["name"])
    lemma = Statement(lines)
    inner, goal = Proof.of(lemma, search), lemma.conclusions[0]
    if not (_by_plain_induction(inner, goal) or inner.establish(goal)):
        return None
    name = f"at one coordinate ({len(search.lemmas) + 1})"
    search.lemmas.append(
        {"name": name, "statement": lines, "steps": renumbered(inner.steps_for(goal))}
    )
    search.checker.lemmas[name] = lemma
    return name
