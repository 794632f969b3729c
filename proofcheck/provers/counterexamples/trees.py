"""From the parameters of a tree to evidence that the kernel accepts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from ...kernel.errors import Undecided
from ...kernel.instances import sequence_conditions
from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.terms import (
    FALSE,
    ONE,
    Term,
    blocks,
    conjuncts,
    make,
    number,
    variable,
)
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.rules.enclosure import evaluator_for
from ...kernel.trees import declare_tree
from ...printing import Printer
from ...sampling.functions import Realisation
from ...sampling.outcomes import Spread
from ...sampling.question import Question
from ...sampling.trees import Cells, Form, Outcome
from ..proof import Proof, Search, renumbered
from . import arguments, members
from .all_times import AllTimes
from .verdicts import Miss, truth_of, value_text


class RandomPoint(NamedTuple):
    values: Mapping[Term, Term]
    sizes: Mapping[str, int]
    record: dict[str, Any]  # the kernel's tree
    form: Form
    realisation: Realisation | None
    pinned: Collection[Term] = ()  # sequences that need be defined only where they are read
    is_shallow: bool = False  # whether a deeper tree may settle what this one does not


def evidence_on_tree(
    question: Question,
    values: Mapping[Term, Term],
    sizes: Mapping[str, int],
    search: Search,
    settings: Mapping[str, Any],
) -> dict[str, Any] | Miss:
    assert question.spread
    plain = evaluator_for(settings)
    if plain.fails(substitute(question.hypotheses, values, sizes)):
        return Miss.OUTSIDE
    if truth_of(plain, substitute(question.goal, values, sizes)):
        return Miss.HOLDS
    table = _Table(question.spread, values, sizes, is_full=False)
    answer = _evidence(question, table, sizes, search, settings)
    if answer in (Miss.HOLDS, Miss.OUTSIDE):  # the kernel's tree may be too coarse, or too shallow
        table = _Table(question.spread, values, sizes, is_full=True)
        return _evidence(question, table, sizes, search, settings)
    return answer


class _Table:
    """The kernel's tree, and the values of the claim's variables on it.

    If it `is_full`, a column names the branch at each level: two branches with equal values are
    one to the kernel. A repeating draw is then evaluated one level further.
    """

    def __init__(
        self, spread: Spread, values: Mapping[Term, Term], sizes: Mapping[str, int], is_full: bool
    ) -> None:
        self._tree, self.is_full = spread.tree, is_full
        self._given, self._sizes, self._solutions = values, sizes, spread.solutions
        self._columns: dict[str, tuple[int, Cells]] = {}
        self._draw = variable("draw", "process")
        form = self._tree.form
        for level in range(len(form.widths) * (is_full and not self._tree.is_drawn)):
            branches = {outcome: number(outcome[level]) for outcome in form.outcomes}
            self._column("branch", form.start + level, branches)
        self.values = {**values, **{x: self._value(x) for x in spread.randoms}}
        self.values |= {
            x: substitute(formula, self.values, sizes)
            for x, formula in spread.pinning.formulas.items()
        }

    def record(self) -> dict[str, Any]:
        tree, text = self._tree, Printer().text
        if tree.is_drawn:
            law = zip(tree.chances[0], "10", strict=True)
            rows = [[text(self._exact(chance)), value] for chance, value in law]
            depth = len(tree.form.widths) + self.is_full
            return {"repeats": {"name": self._draw.data[0], "depth": depth, "values": rows}}
        weights: dict[tuple[Term, ...], Fraction] = {}
        for outcome in tree.form.outcomes:
            row = tuple(cells[outcome] for _, cells in self._columns.values())
            weights[row] = weights.get(row, 0) + self._exact(tree.probability(outcome)).data
        return {
            "variables": [{"name": name, "time": t} for name, (t, _) in self._columns.items()],
            "outcomes": [[text(number(p)), *map(text, row)] for row, p in weights.items()],
        }

    def _exact(self, term: Term) -> Term:
        there = substitute(substitute(term, self._solutions), self._given, self._sizes)
        rows = Evaluator().matrix(there)
        exact = [[number(x) for x in row if isinstance(x, Fraction)] for row in rows]
        if sum(map(len, exact)) < sum(map(len, rows)):
            raise Undecided("a value on the tree is no fraction")
        return blocks(exact)

    def _value(self, x: Term) -> Term:
        tree = self._tree
        if x.data[1] == "random":
            return self._spread_out(x, None)
        k = fresh("integer")
        if tree.repeats(x):
            ends = (tree.form.outcomes[0], tree.form.outcomes[-1])
            noise = self._by_draw(k, *(self._exact(tree.cells(x, 1)[end]) for end in ends))
            return bind([k], _choice(make(">=", k, ONE), noise, self._spread_out(x, 0)))
        body = apply(tree.sequence(x, partial(self._spread_out, x, index=k)), k)
        return bind([k], _merged(body))

    def _spread_out(self, x: Term, time: int | None, index: Term | None = None) -> Term:
        cells = {outcome: self._exact(v) for outcome, v in self._tree.cells(x, time).items()}
        if len(set(cells.values())) == 1:
            return next(iter(cells.values()))
        if not self._tree.is_drawn:
            return self._column(x.data[0].lstrip("~"), time, cells)

        def branching(past: Outcome) -> Term:
            if past in cells:
                return cells[past]
            now = len(past) + 1
            is_now = index is not None and now == time and self._tree.is_fresh(x)
            at = index if index and is_now else number(now)
            return self._by_draw(at, branching((*past, 0)), branching((*past, 1)))

        return branching(())

    def _by_draw(self, time: Term, first: Term, second: Term) -> Term:
        return _choice(make("=", make("apply", self._draw, time), ONE), first, second)

    def _column(self, stem: str, time: int | None, cells: Cells) -> Term:
        name = stem if time is None else f"{stem}_{time}"
        while name in self._columns:
            name += "_"
        self._columns[name] = self._tree.known_from(cells) if time is None else time, cells
        return variable(name, "random", next(iter(cells.values())).shape)


def _choice(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if then is otherwise else make("if", condition, then, otherwise)


def _merged(body: Term) -> Term:
    """A sequence's formula, without the times at which it does not change."""
    if body.op != "if" or body.args[0].op != ">=":
        return body
    earlier = _merged(body.args[2])
    is_same = earlier.op == "if" and earlier.args[0].op == ">=" and earlier.args[1] is body.args[1]
    return earlier if is_same else _choice(body.args[0], body.args[1], earlier)


def _evidence(
    question: Question,
    table: _Table,
    sizes: Mapping[str, int],
    search: Search,
    settings: Mapping[str, Any],
) -> dict[str, Any] | Miss:
    spread = question.spread
    assert spread
    pinned, is_shallow = spread.pinning.formulas, spread.tree.is_drawn and not table.is_full
    record, form = table.record(), spread.tree.form
    point = RandomPoint(table.values, sizes, record, form, question.realisation, pinned, is_shallow)
    return evidence_at_random_point(spread.original, point, search, settings)


def evidence_at_random_point(
    original: Question, point: RandomPoint, search: Search, settings: Mapping[str, Any]
) -> dict[str, Any] | Miss:
    values, sizes, record, form, realisation, pinned, is_shallow = point
    statement, proof = original.statement, Proof.from_nothing(search)
    declare_tree(proof.scope, record)
    there = partial(substitute, values=values, sizes=sizes)
    show: Callable[[Proof, Term], bool] = arguments.show
    if realisation:
        if not members.use_lemmas(proof, realisation, values, sizes):
            return Miss.UNDECIDED
        show = partial(members.show, realisation=realisation, values=values, sizes=sizes)
    laws = members.laws(proof) if realisation else []
    evaluator = evaluator_for(settings, laws, tree=proof.scope.tree)
    hypotheses = conjuncts(there(make("and", *statement.hypotheses)))
    truths = [truth_of(evaluator, hypothesis) for hypothesis in hypotheses]
    if False in truths:
        return Miss.OUTSIDE
    if not evaluator.fails(goal := there(original.goal)):
        return Miss.HOLDS if is_shallow or truth_of(evaluator, goal) else Miss.UNDECIDED
    needed = [h for h, truth in zip(hypotheses, truths, strict=True) if truth is None]
    for x in (x for x in statement.variables if x.data[1] in ("sequence", "process")):
        total, as_read = map(there, sequence_conditions(statement, x))
        needed.append(
            as_read if x in pinned or x in getattr(realisation, "sequences", ()) else total
        )
    slopes = members.slopes_of(realisation, values, sizes) if realisation else {}
    steps = AllTimes(form, laws, slopes, show)
    if not steps.show(proof, whole := make("and", *needed)):
        return Miss.UNDECIDED
    parts = {"steps": proof.steps_for(make("and", whole, *laws))}
    if original.quantified:
        inner = proof.knowing(general := there(original.quantified))
        body = inner.specialise(general, *(values[x] for x in original.witnesses))
        if not (body and inner.step("evaluate", FALSE, laws, fails=body)):
            return Miss.UNDECIDED
        count = len(parts["steps"])
        tidy = renumbered([*parts["steps"], *inner.steps_for(FALSE)])
        parts = {"steps": tidy[:count], "contradiction": tidy[count:]}
    else:
        parts["steps"] = renumbered(parts["steps"])
    texts = {x.data[0]: value_text(x, values, sizes) for x in statement.variables}
    return {"point": texts, "tree": record, **settings, **{k: v for k, v in parts.items() if v}}
