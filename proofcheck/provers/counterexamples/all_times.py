"""Steps for a hypothesis about every time, on a tree.

The times of the tree are evaluated. After them each sequence follows one formula, so the `if` that
selects it is unfolded, and each mean is moved inward until it is gone. A mean over the repeating
draw is first split into its values. A bound that is left holds wherever the iterate is, or
else each step keeps it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from ...kernel.errors import Rejected
from ...kernel.language.binding import apply, between, forall, fresh, integer_range, shifted
from ...kernel.language.terms import (
    COMPARISONS,
    TRUE,
    ZERO,
    Term,
    all_parts,
    gap,
    indicator,
    is_function,
    make,
    negation,
    number,
    subterms,
    zeros,
)
from ...kernel.rules.analysis import induction_premises
from ...kernel.rules.enclosure import evaluator_for
from ...kernel.rules.means import moved_inward
from ...sampling.floats import ASYMPTOTIC
from ...sampling.outcomes import speaks_of_chance
from ...sampling.rewriting import replaced, split_index
from ...sampling.trees import Form
from ..congruence import by_rewriting
from ..proof import Effort, Proof
from ..work import MILLION, within
from . import members
from .arguments import show_asymptotic
from .verdicts import truth_of

_WORK = 8 * MILLION
_MEANS = ("E", "given")


class AllTimes:
    """`otherwise` shows what is left once no mean is."""

    def __init__(
        self,
        form: Form,
        laws: Sequence[Term],
        slopes: Mapping[Term, Term],
        otherwise: Callable[[Proof, Term], bool],
    ) -> None:
        self._form, self._laws, self._otherwise = form, laws, otherwise
        self._slopes = slopes

    def show(self, proof: Proof, goal: Term) -> bool:
        def run() -> bool:
            for first, second in _possible_twins(goal):  # once, for all the hypotheses
                members.agreement(proof, first, second)
            return self._shown(proof, goal)

        return bool(within(_WORK, run))

    def _shown(self, proof: Proof, goal: Term) -> bool:
        if proof.holds(goal):
            return True
        if goal.op == "and":
            return all(self._shown(proof, part) for part in goal.args)
        if not (speaks_of_chance(goal) or any(p.op in _MEANS for p in all_parts(goal))):
            if goal.op not in COMPARISONS or goal.free:
                return self._plainly(proof, goal)
        if goal.op == "forall":
            return self._at_every_time(proof, goal)
        if goal.op in ASYMPTOTIC:
            return show_asymptotic(proof, goal, self._shown)
        if goal.op == "independent_of":
            return _draw_is_new(proof, goal.args[1]) and proof.holds(goal)
        if goal.op == "subgradient" and goal.args[1] in self._slopes:
            g, f, z = goal.args
            is_slope = self._shown(proof, make("=", g, apply(self._slopes[f], z)))
            return is_slope and proof.textbook(
                "parabolas_subgradient", f=f, G=self._slopes[f], m=ZERO, g=g, z=z
            )
        if goal.op not in COMPARISONS:
            return members.are_in_range(proof, goal) and proof.define(goal) and proof.holds(goal)
        if _is_closed(goal) and proof.step("evaluate", goal, self._laws):
            return True
        if not (members.are_in_range(proof, goal) and proof.define(goal)):
            return False
        changes = members.unfolded(proof, goal)
        changes = (
            changes
            or self._branches(proof, goal)
            or _twins(proof, goal)
            or self._means(proof, goal)
            or _cancelled(proof, goal)
        )
        if changes:
            return by_rewriting(proof, goal, changes, self._shown, in_means=True)
        if _is_closed(goal):  # evaluation cannot settle a tie of irrational numbers
            is_tie = not goal.free and truth_of(evaluator_for({}, self._laws), goal) is None
            return is_tie and self._otherwise(proof, goal)
        return self._in_each_outcome(proof, goal) or self._plainly(proof, goal)

    def _plainly(self, proof: Proof, goal: Term) -> bool:
        if goal.op == "<=" and members.are_in_range(proof, goal) and proof.define(goal):
            if changes := members.by_laws(proof, goal):
                return by_rewriting(proof, goal, changes, self._plainly, in_means=True)
        return (
            self._by_induction(proof, goal)
            or self._at_any_iterate(proof, goal)
            or self._otherwise(proof, goal)
        )

    def _in_each_outcome(self, proof: Proof, goal: Term) -> bool:
        """A bound on a mean, from the same bound with probability 1."""
        mean, bound = goal.args
        if goal.op != "<=" or mean.op != "E" or bound.free or not mean.is_scalar:
            return False
        return (
            self._shown(proof, make("<=", mean.args[0], bound))
            and proof.textbook("mean_order", X=mean.args[0], Y=bound)
            and proof.establish(goal, Effort.QUICK)
        )

    def _by_induction(self, proof: Proof, goal: Term) -> bool:
        """A bound on the iterates past the tree that each step keeps."""
        if goal.op != "<=" or goal.args[1].free or not goal.args[1].is_scalar:
            return False
        iterates = [t for t in _reachable(goal) if t.op == "recurrence"]
        if len(iterates) != 1 or not iterates[0].args[-1].free:
            return False
        (iterate,), k, y = iterates, fresh("integer"), fresh("real", iterates[0].shape)
        index, bound = iterate.args[-1], replaced(goal, {iterate: y})
        # A gradient with a ceiling is bounded at any point, which is quicker to show.
        if bound.free != {y} or any(t.op in ("min", "max", "if") for t in subterms(bound)):
            return False
        times = (make(">=", index, number(t)) for t in range(self._form.end, -1, -1))
        known = (t for t in times if within(_WORK / 100, partial(proof.establish, t, Effort.QUICK)))
        late = next(known, None)
        if late is None:
            return False
        at_k = replaced(bound, {y: make("recurrence", *iterate.args[:-1], k)})
        general = forall(k, make(">=", k, late.args[1]), at_k)
        _, base, step = induction_premises(general).values()
        return bool(
            proof.step("evaluate", base, self._laws)
            and within(_WORK / 4, lambda: proof.generalise(step, self._is_kept))
            and proof.step("induction", general)
            and proof.specialise(general, index)
        )

    def _is_kept(self, proof: Proof, goal: Term) -> bool:
        """One step does not raise the left side, wherever it starts."""
        (iterate,) = (t for t in _reachable(goal) if t.op == "recurrence")
        earlier = make("recurrence", *iterate.args[:-1], shifted(iterate.args[-1], -1))
        assumed, y = replaced(goal, {iterate: earlier}), fresh("real", iterate.shape)

        def simplified(inner: Proof, bound: Term) -> bool:
            if not inner.define(bound):
                return False
            if changes := self._branches(inner, bound) or members.by_laws(inner, bound):
                return by_rewriting(inner, bound, changes, simplified)
            falls = make("<=", bound.args[0], assumed.args[0])
            general = forall(y, TRUE, replaced(falls, {earlier: y}))
            return bool(
                inner.establish(general, Effort.NORMAL)
                and inner.specialise(general, earlier)
                and inner.algebra(bound, gap(falls) + gap(assumed))
            )

        if not (members.are_in_range(proof, goal) and proof.define(goal)):
            return False
        changes = members.steps_back(proof, [iterate])
        return by_rewriting(proof, goal, changes, simplified)

    def _at_any_iterate(self, proof: Proof, goal: Term) -> bool:
        """As a bound on a gradient holds wherever the iterate is."""
        parts = _reachable(goal) if goal.op in ("<=", ">=") else []
        for iterate in [t for t in parts if t.op in ("recurrence", "coupled")][-1:]:
            y = fresh("real", iterate.shape)
            general = forall(y, TRUE, replaced(goal, {iterate: y}))
            if not general.free and self._otherwise(proof, general):
                return proof.specialise(general, iterate) is not None
        return False

    def _at_every_time(self, proof: Proof, rule: Term) -> bool:
        k = fresh("integer")
        if rule.args[0].args[0].data[1] != "integer":
            return self._otherwise(proof, rule)
        body = apply(rule.args[0], k).args[1]
        times = _changes(body)
        if not times or _is_update(body) or body.op in ("independent_of", "known", "forall"):
            return proof.generalise(rule, self._shown)
        first, late = number(min(times) - 1), number(max(times))
        with suppress(Rejected):
            first = integer_range(rule)[0]
        early = forall(k, between(first, k, shifted(late, -1)), body)
        if not proof.step("evaluate", early, self._laws):
            return False

        def by_time(inner: Proof, goal: Term) -> bool:
            *_, index = inner.scope.names.meanings.maps[0].values()
            assert isinstance(index, Term)

            is_late, has_begun = make(">=", index, late), make(">=", index, first)

            def solve(case: Proof) -> bool:
                if case.holds(is_late) or case.holds(make("<", index, first)):
                    return self._shown(case, goal)
                if not case.holds(make("<", index, late)):
                    return case.cases(is_late, goal, solve)
                if not case.holds(has_begun):
                    return case.cases(has_begun, goal, solve)
                is_early = case.textbook("positive_integer", k=late - index)
                return is_early and case.specialise(early, index) is not None

            return solve(inner)

        return proof.generalise(rule, by_time)

    def _branches(self, proof: Proof, goal: Term) -> dict[Term, Term]:
        """Each `if` whose condition can be decided, with the branch that it takes."""
        changes = {}
        for term in (t for t in _reachable(goal) if t.op == "if"):
            condition = term.args[0]
            if proof.scope.branch_taken(term) is None and not _asks_the_draw(condition):
                for side in filter(None, (condition, negation(condition))):
                    is_plain = not side.is_random and not any(t.op == "if" for t in subterms(side))
                    if side.free and is_plain:
                        is_shown = proof.establish(side, Effort.QUICK)
                    else:
                        is_shown = self._is_decided(proof, side)
                    if is_shown:
                        break
            branch = proof.scope.branch_taken(term)
            if branch and proof.step("unfold", make("=", term, branch), term=term):
                changes[term] = branch
        return changes

    def _is_decided(self, proof: Proof, condition: Term) -> bool:
        if proof.holds(condition):
            return True
        if _is_closed(condition):
            return proof.step("evaluate", condition, self._laws)
        changes = self._branches(proof, condition) if condition.op in COMPARISONS else {}
        return bool(changes) and by_rewriting(proof, condition, changes, self._is_decided)

    def _means(self, proof: Proof, goal: Term) -> dict[Term, Term]:
        """A simpler form of the innermost mean that has one."""
        for mean in (t for t in _reachable(goal) if t.op in _MEANS):
            moved = moved_inward(proof.scope.sure, mean)
            if moved is not mean:
                is_moved = proof.define(moved) and proof.step(
                    "linearity", make("=", mean, moved), term=mean
                )
                return {mean: moved} if is_moved else {}
            if changes := self._over_the_draw(proof, mean):
                return changes
        return {}

    def _over_the_draw(self, proof: Proof, mean: Term) -> dict[Term, Term]:
        inside = mean.args[0]
        events = [t.args[0] for t in all_parts(inside) if t.op == "if"]
        event = next(filter(_asks_the_draw, events), None)
        if event is None:
            return {}
        if inside is indicator(event):
            return _law(proof, mean, event)
        rivals = [e for e in dict.fromkeys(events) if e.op == "=" and e.args[0] is event.args[0]]

        def given(happened: Term | None) -> Term:
            term = inside
            for rival in rivals:
                term = _if_drawn(term, rival, 1 if rival is happened else 2)
            return term

        otherwise = given(None)
        split = make("add", otherwise, *(indicator(e) * (given(e) - otherwise) for e in rivals))
        same = make("=", inside, split)

        def by_value(case: Proof) -> bool:
            denials = {e: make("!=", *e.args) for e in rivals if not case.holds(e)}
            if len(denials) < len(rivals):
                if not all(case.establish(other, Effort.NORMAL) for other in denials.values()):
                    return False
            elif left := [e for e, denial in denials.items() if not case.holds(denial)]:
                return case.cases(left[0], same, by_value)
            return self._shown(case, same)

        if not by_value(proof):
            return {}
        simpler = make(mean.op, split, *mean.args[1:])
        return {mean: simpler} if proof.step("congruence", make("=", mean, simpler)) else {}


def _reachable(goal: Term) -> list[Term]:
    """The parts that `congruence` reaches, innermost first: none inside an `if` or a binder."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in found and term.op != "lambda":
            for arg in () if term.op == "if" else term.args:
                visit(arg)
            found[term] = None

    visit(goal)
    return list(found)


def _is_update(formula: Term) -> bool:
    ops = {part.op for part in subterms(formula)}
    return formula.op == "=" and ops.isdisjoint(_MEANS) and bool(ops & {"recurrence", "coupled"})


def _is_closed(formula: Term) -> bool:
    return all(x.is_random or is_function(x) for x in formula.free)


def _asks_the_draw(condition: Term) -> bool:
    if condition.op != "=" or condition.args[0].op != "apply":
        return False
    return condition.args[1].op == "num"


def _changes(body: Term) -> list[int]:
    """The times from which some sequence that the body reads has another formula."""
    conditions = (part.args[0] for part in all_parts(body) if part.op == "if")
    tests = [(*split_index(c.args[0]), c.args[1]) for c in conditions if c.op == ">="]
    # A value of the tree is known only from its own time on, even where it is read ahead.
    has_past = any(
        (part.op == "var" and part.data[1] == "random")
        or (part.op == "apply" and part.args[1].op == "num")
        for part in all_parts(body)
    )
    return [
        int(time.data) - shift
        for base, offset, time in tests
        if base.op == "var" and time.op == "num"
        for shift in ({offset, min(offset, 0)} if has_past else {offset})
    ]


def _if_drawn(term: Term, event: Term, branch: int) -> Term:
    if event.args[0].args[0] not in term.free or term.op == "lambda" or not term.args:
        return term
    if term.op == "if" and term.args[0] is event:
        return term.args[branch]
    return make(term.op, *(_if_drawn(arg, event, branch) for arg in term.args), data=term.data)


def _facts_of_the_draw(proof: Proof, op: str) -> list[Term]:
    """As the kernel states them for every time."""
    rules = (f for f, origin in proof.scope.facts.items() if f is origin and f.op == "forall")
    return [rule for rule in rules if rule.args[0].args[-1].args[1].op == op]


def _draw_is_new(proof: Proof, time: Term) -> bool:
    return any(proof.specialise(f, time) for f in _facts_of_the_draw(proof, "independent_of"))


def _law(proof: Proof, mean: Term, event: Term) -> dict[Term, Term]:
    inside = mean.args[0]
    if mean.op == "given":
        plain, time = make("E", inside), mean.args[1]
        is_shown = _draw_is_new(proof, time) and proof.textbook(
            "independent_of_the_past", X=inside, k=time
        )
        return {mean: plain} if is_shown else {}
    time = event.args[0].args[1]
    for rule in _facts_of_the_draw(proof, "="):
        if apply(rule.args[0], time).args[1].args[0] is mean:
            law = proof.specialise(rule, time)
            return {mean: law.args[1]} if law else {}
    return {}


def _cancelled(proof: Proof, goal: Term) -> dict[Term, Term]:
    """A sum whose iterates cancel, as they do in a stochastic gradient less the gradient."""
    for total in (t for t in _reachable(goal) if t.op == "add"):
        moving = (t for t in _reachable(total) if t.op in ("grad", "call", "recurrence", "coupled"))
        rest = replaced(total, {t: zeros(t.shape) for t in moving})
        if rest is not total and proof.holds(make("=", total, rest)):
            return {total: rest}
    return {}


def _possible_twins(goal: Term) -> Iterator[tuple[Term, Term]]:
    found = {t.args[:-1]: t for t in all_parts(goal) if t.op == "recurrence"}
    for first, second in permutations(found.values(), 2):
        if first.args[1:-1] == second.args[1:-1] and second.args[0] in all_parts(first.args[0]):
            yield first, second


def _twins(proof: Proof, goal: Term) -> dict[Term, Term]:
    """A recurrence that reads a pinned sequence equals the one that defines that sequence."""
    stepwise = [t for t in _reachable(goal) if t.op == "recurrence"]
    for term in sorted(stepwise, key=lambda t: -t.binders)[:1]:
        for other in (t for t in stepwise if t.binders < term.binders):
            aligned = make("recurrence", *other.args[:-1], term.args[-1])
            if members.twins_of(proof, term, aligned).get(term) is aligned:
                return {term: aligned}
    return {}
