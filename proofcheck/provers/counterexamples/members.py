"""Steps about the functions of a point, and about the sequences that they drive."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, forall, fresh, shifted, substitute
from ...kernel.language.shapes import resized
from ...kernel.language.terms import (
    COMPARISONS,
    OPERATORS,
    TRUE,
    ZERO,
    Term,
    blocks,
    gap,
    make,
    number,
    subterms,
    zeros,
)
from ...kernel.numerics.laws import laws_in
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ...kernel.rules.enclosure import evaluator_for
from ...sampling.functions import CLASSES, Realisation
from ...sampling.rewriting import parts_of, replaced, replaced_everywhere, split_index
from ..congruence import by_rewriting
from ..proof import Effort, Proof
from ..work import MILLION, within
from . import arguments

_WORK = 20 * MILLION
_WORK_ON_A_PART = 2 * MILLION
_WORK_ON_A_PLAIN_BOUND = MILLION / 3
_STEPWISE = ("recurrence", "coupled")


def use_lemmas(
    proof: Proof, realisation: Realisation, values: Mapping[Term, Term], sizes: Mapping[str, int]
) -> bool:
    for use in realisation.uses:
        given = {name: substitute(value, values, sizes) for name, value in use.values.items()}
        axes = {name: resized(axis, sizes) for name, axis in use.sizes.items()}
        with_gradients = [c for c in use.conditions if not c.free.isdisjoint(realisation.members)]
        if not _Steps({}).shown(proof, substitute(make("and", *with_gradients), values, sizes)):
            return False
        if not proof.textbook(use.lemma, **axes, **given):
            return False
    return True


def laws(proof: Proof) -> list[Term]:
    """The facts that give gradients and proximal points."""
    return [fact for fact in proof.scope.facts if fact.op == "forall" and any(laws_in([fact]))]


def show(
    proof: Proof,
    goal: Term,
    realisation: Realisation,
    values: Mapping[Term, Term],
    sizes: Mapping[str, int],
) -> bool:
    """Prove hypotheses at the point, once `use_lemmas` has given what is known of its functions."""
    slopes = slopes_of(realisation, values, sizes)
    return bool(within(_WORK, lambda: _Steps(slopes).shown(proof, goal)))


def slopes_of(
    realisation: Realisation, values: Mapping[Term, Term], sizes: Mapping[str, int]
) -> dict[Term, Term]:
    return {
        values[x]: substitute(member.slope, values, sizes)
        for x, member in realisation.members.items()
        if member.has_slope
    }


class _Steps:
    def __init__(self, slopes: Mapping[Term, Term]) -> None:
        self._slopes = slopes

    def shown(self, proof: Proof, goal: Term) -> bool:
        if proof.holds(goal):
            return True
        if goal.op == "and":
            return all(self.shown(proof, part) for part in goal.args)
        if goal.op in COMPARISONS and not goal.free and proof.step("evaluate", goal, laws(proof)):
            return True
        if goal.op == "forall":
            return self._by_induction(proof, goal) or proof.generalise(goal, self.shown)
        if not are_in_range(proof, goal):
            return False
        if goal.op == "subgradient" and goal.args[1] in self._slopes:
            return self._is_subgradient(proof, goal)
        if goal.op in CLASSES and (meaning := OPERATORS[goal.op].definition):
            is_shown = self.shown(proof, meaning(*goal.args)) and proof.define(goal)
            return is_shown and proof.step("definition", goal, of=goal)
        if goal.op in COMPARISONS:
            _define_at_any_state(proof, goal)
            if not proof.define(goal):
                return False
            if proof.holds(goal) or (goal.op == "=" and _are_congruent(proof, goal)):
                return True
            if self._by_the_floor(proof, goal):
                return True
            if (
                changes := self._at_rest(proof, goal)
                or unfolded(proof, goal)
                or by_laws(proof, goal)
            ):
                return by_rewriting(proof, goal, changes, self.shown)
        return arguments.show(proof, goal)

    def _by_the_floor(self, proof: Proof, goal: Term) -> bool:
        """A lower bound on a convex member that is least at 0."""
        if goal.op not in ("<=", ">=") or len(goal.free) != 1:
            return False
        (y,), (low, value) = goal.free, goal.args if goal.op == "<=" else goal.args[::-1]
        if low.free or y.data[1] != "real":
            return False
        for f, slope in self._slopes.items():
            if f.args[0].shape == y.shape and apply(f, y) is value:
                origin, meaning = zeros(y.shape), OPERATORS["minimizer"].definition
                assert meaning
                floor, least = make(">=", apply(f, origin), low), meaning(origin, f)
                above = (
                    proof.step("evaluate", floor)
                    and proof.textbook("parabolas_minimizer", f=f, G=slope, m=ZERO, z=origin)
                    and proof.step("definition", least, of=make("minimizer", origin, f))
                    and proof.specialise(least, y)
                )
                return bool(above and proof.algebra(goal, gap(above) + gap(floor)))
        return False

    def _by_induction(self, proof: Proof, goal: Term) -> bool:
        """For a bound on all the iterates that one step keeps, as a projection does."""
        k = fresh("integer")
        if goal.args[0].args[0].data[1] != "integer":
            return False
        guard, body = apply(goal.args[0], k).args
        indices = {t.args[-1] for t in parts_of(body) if t.op in _STEPWISE and k in t.free}
        if indices != {k} or body.op not in ("<=", ">=") or guard.op not in ("<=", ">="):
            return False

        def by_one_step(inner: Proof, bound: Term) -> bool:
            if not (are_in_range(inner, bound) and inner.define(bound)):
                return False
            stepwise = [t for t in parts_of(bound) if t.op in _STEPWISE]
            changes = self._at_rest(inner, bound) or steps_back(inner, stepwise)
            return bool(changes) and by_rewriting(inner, bound, changes, self.shown)

        _, base, step = induction_premises(goal).values()
        return bool(
            within(_WORK_ON_A_PLAIN_BOUND, lambda: proof.generalise(goal, self.shown))
            or within(
                _WORK_ON_A_PART,
                lambda: (
                    self.shown(proof, base)
                    and proof.generalise(step, by_one_step)
                    and proof.step("induction", goal)
                ),
            )
        )

    def _at_rest(self, proof: Proof, goal: Term) -> dict[Term, Term]:
        """For each recurrence of the goal that is shown to have come to rest, its value."""
        changes = {}
        for term in (t for t in parts_of(goal) if t.op == "recurrence" and t.args[-1].free):
            rule, start, first, index = term.args
            place = _resting_place(proof, term)
            if not (place and proof.establish(make(">=", index, place[0]), Effort.QUICK)):
                continue
            since, value = place
            k = fresh("integer")
            equation = make("=", make("recurrence", rule, start, first, k), value)
            general = forall(k, make(">=", k, since), equation)
            _, base, step = induction_premises(general).values()
            is_shown = proof.holds(general) or (
                self.shown(proof, base)
                and proof.generalise(step, self._stays)
                and proof.step("induction", general)
            )
            if is_shown and proof.specialise(general, index):
                changes[term] = value
        return changes

    def _stays(self, proof: Proof, equation: Term) -> bool:
        """One step of a recurrence that the proof assumes to be at rest."""
        term, value = equation.args
        earlier = make(term.op, *term.args[:-1], shifted(term.args[-1], -1))

        def from_rest(inner: Proof, goal: Term) -> bool:
            return by_rewriting(inner, goal, {earlier: value}, self.shown)

        changes = are_in_range(proof, equation) and steps_back(proof, [term])
        return bool(changes and by_rewriting(proof, equation, changes, from_rest))

    def _is_subgradient(self, proof: Proof, goal: Term) -> bool:
        g, f, z = goal.args
        twins = twins_of(proof, z, g)
        slope, at = self._slopes[f], replaced(z, twins)
        if not (
            self.shown(proof, make("=", g, apply(slope, at)))
            and proof.textbook("parabolas_subgradient", f=f, G=slope, m=ZERO, g=g, z=at)
        ):
            return False
        return not twins or (
            self.shown(proof, make("=", z, at))
            and proof.textbook("subgradient_at_an_equal_point", f=f, g=g, z=at, w=z)
        )


def _resting_place(proof: Proof, recurrence: Term) -> tuple[Term, Term] | None:
    """The index, first or second, from which the values seem to be constant, and that constant."""
    rule, start, first, _ = recurrence.args
    if rule.free or start.free or first.free:
        return None
    evaluator = evaluator_for({}, laws(proof))
    indices = [start, *(shifted(start, steps) for steps in (1, 2, 3))]
    try:
        values = [evaluator.matrix(make("recurrence", rule, start, first, i)) for i in indices]
    except KernelError:
        return None
    rows = [[number(x) for x in row if isinstance(x, Fraction)] for row in values[1]]
    if not (all(rows) and values[1] == values[2] == values[3]):
        return None
    return (start, first) if values[0] == values[1] else (indices[1], blocks(rows))


def are_in_range(proof: Proof, goal: Term) -> bool:
    """That no recurrence is read before its start. The search would try invariants for this."""
    terms = (term for term in subterms(goal) if term.op in _STEPWISE)
    return all(proof.establish(make(">=", term.args[-1], term.args[-3])) for term in terms)


def _define_at_any_state(proof: Proof, goal: Term) -> None:
    """A step that is defined wherever it starts from needs no induction, which is dear here."""
    for term in subterms(goal):
        if term.op in _STEPWISE and not proof.scope.is_defined(term):
            within(_WORK_ON_A_PART, partial(proof.attempt, partial(proof.meet_conditions, term)))


def _are_congruent(proof: Proof, equation: Term) -> bool:
    twins_of(proof, *equation.args)
    return proof.step("congruence", equation)


def twins_of(proof: Proof, left: Term, right: Term) -> dict[Term, Term]:
    """Recurrences of the two terms that are shown to agree, as one does that reads the other."""
    found = {}
    sides = ([t for t in parts_of(side) if t.op == "recurrence"] for side in (left, right))
    for first, second in product(*sides):
        if first is not second and first.args[1:] == second.args[1:]:
            general = agreement(proof, first, second)
            if general and proof.specialise(general, first.args[-1]):
                found[first] = second
    return found


def agreement(proof: Proof, first: Term, second: Term) -> Term | None:
    k, start = fresh("integer"), first.args[1]
    sides = (make("recurrence", *term.args[:-1], k) for term in (first, second))
    general = forall(k, make(">=", k, start), make("=", *sides))
    for term in (first, second):  # here no induction hypothesis is in the way
        _nonzero_everywhere(proof, apply(term.args[0], k, term.args[2]))

    def by_one_step(inner: Proof, equation: Term) -> bool:
        are_in_range(inner, equation)
        changes = steps_back(inner, equation.args)
        return by_rewriting(inner, equation, changes, lambda p, goal: p.step("congruence", goal))

    _, base, step = induction_premises(general).values()
    is_shown = proof.holds(general) or (
        by_one_step(proof, base)
        and proof.generalise(step, by_one_step)
        and proof.step("induction", general)
    )
    return general if is_shown else None


def unfolded(proof: Proof, goal: Term) -> dict[Term, Term]:
    """One step of each recurrence that the goal reads past its earliest index."""
    offsets = {t: split_index(t.args[-1])[1] for t in subterms(goal) if t.op in _STEPWISE}
    earliest = min(offsets.values(), default=0)
    return steps_back(proof, [term for term, offset in offsets.items() if offset > earliest])


def steps_back(proof: Proof, terms: Sequence[Term]) -> dict[Term, Term]:
    changes = {}
    for term in terms:
        start, index = term.args[-3], term.args[-1]
        if index is not start:
            earlier = make(term.op, *term.args[:-1], shifted(index, -1))
            if not (proof.establish(make(">", index, start)) and are_in_range(proof, earlier)):
                continue
        meaning = definition(proof.scope, term)
        for general, iterate in _nonzero_everywhere(proof, meaning).items():
            proof.specialise(general, iterate)
        if proof.define(meaning) and proof.step("unfold", make("=", term, meaning), term=term):
            changes[term] = meaning
    return changes


def _nonzero_everywhere(proof: Proof, step: Term) -> dict[Term, Term]:
    """Each fact that a divisor is non-zero at every point, with the iterate at which it is read.
    That is quicker to show than at the iterate itself."""
    found = {}
    for divisor in (t.args[1] for t in subterms(step) if t.op == "div"):
        iterates = [t for t in subterms(divisor) if t.op in _STEPWISE]
        if len(iterates) == 1 and not proof.holds(nonzero := make("!=", divisor, ZERO)):
            y = fresh("real", iterates[0].shape)
            general = forall(y, TRUE, replaced_everywhere(nonzero, {iterates[0]: y}))
            if within(_WORK_ON_A_PART, partial(proof.establish, general, Effort.NORMAL)):
                found[general] = iterates[0]
    return found


def by_laws(proof: Proof, goal: Term) -> dict[Term, Term]:
    """The formula for the innermost gradient or proximal point."""
    for term in (t for t in subterms(goal) if t.op in ("grad", "prox")):
        for fact in laws(proof):
            left = next(laws_in([fact])).left
            if (left.op, left.args[0]) == (term.op, term.args[0]):
                if equation := proof.specialise(fact, *term.args[1:]):
                    return {term: equation.args[1]}
    return {}
