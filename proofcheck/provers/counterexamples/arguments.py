"""Steps about a point, for what evaluation alone cannot settle."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ...kernel.language.binding import apply, forall, fresh, shifted
from ...kernel.language.domains import necessary
from ...kernel.language.spectra import as_real_formula
from ...kernel.language.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    OPERATORS,
    ZERO,
    Term,
    conjuncts,
    gap,
    is_integer,
    make,
    negation,
    number,
    subterms,
)
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ...sampling.floats import ASYMPTOTIC, Floats
from ..alternatives import open_parts
from ..analysis.series import contradict_about_series
from ..congruence import by_rewriting
from ..enclosures.methods import evaluation_with_enclosures
from ..growth.methods import prove_absurd_for_large
from ..growth.tails import by_definition, meaning_of
from ..proof import Effort, Proof
from ..work import MILLION, within
from .spectra import failing_eigenpairs, holds_on_spectrum

_WORK = 2 * MILLION
_WORK_AT_A_TIE = MILLION // 2


def show(proof: Proof, goal: Term) -> bool:
    """Prove facts about a point, such as a hypothesis on every term of a sequence."""
    return proof.holds(goal) or bool(
        within(_WORK, lambda: all(_shown(proof, part) for part in conjuncts(goal)))
    )


def _shown(proof: Proof, goal: Term) -> bool:
    if proof.holds(goal):
        return True
    if goal.op == "forall":
        return _by_tail_bound(proof, goal) or proof.generalise(goal, _shown)
    if goal.op == "and":
        return all(_shown(proof, part) for part in goal.args)
    if goal.op == "eigall":
        return holds_on_spectrum(proof, goal) or proof.establish(goal, Effort.NORMAL)
    if goal.op in ASYMPTOTIC:
        return show_asymptotic(proof, goal, _shown)
    terms = list(subterms(goal))
    for mean in (t for t in terms if t.op in ("E", "given") and goal.op in COMPARISONS):
        sure = mean.args[0]
        if not sure.is_random and _shown(proof, make("defined", sure)):
            if proof.define(mean) and proof.step("linearity", make("=", mean, sure), term=mean):
                return by_rewriting(proof, goal, {mean: sure}, _shown)
    for term in terms:
        if term.op == "if":
            condition = next(open_parts(proof, term.args[0]), term.args[0])
            sides = filter(None, (condition, negation(condition)))
            if proof.scope.branch_taken(term) is None:
                effort = Effort.NORMAL if condition.binders else Effort.QUICK  # a sum is not quick
                if not any(proof.establish(side, effort) for side in sides):
                    return proof.cases(condition, goal, lambda case: _shown(case, goal))
        elif not (term.op == "recurrence" and _can_unfold(proof, term, terms)):
            continue
        meaning = definition(proof.scope, term)
        equation = make("=", term, meaning)
        if not proof.holds(equation):
            if not (
                _shown(proof, make("defined", meaning))
                and proof.step("unfold", equation, term=term)
            ):
                return False
        if goal.op in COMPARISONS:
            return by_rewriting(proof, goal, {term: meaning}, _shown)
    for power in (t for t in reversed(terms) if t.op == "pow" and goal.op in COMPARISONS):
        base, exponent = power.args
        last = exponent.args[-1] if exponent.op == "add" else ZERO
        if exponent.free and is_integer(exponent) and last.op == "num" and 0 < last.data < 5:
            earlier = shifted(exponent, -1)
            lower = base**earlier * base
            if proof.textbook("invertible_power_step", make("=", power, lower), X=base, k=earlier):
                return by_rewriting(proof, goal, {power: lower}, _shown)
    return proof.establish(goal, Effort.NORMAL)


def show_asymptotic(proof: Proof, goal: Term, solve: Callable[[Proof, Term], bool]) -> bool:
    """By rates of growth; or else from time 1 on with the constant 1, as at a point of rest."""

    def from_the_start(inner: Proof, relation: Term) -> bool:
        meaning = meaning_of(relation)
        if relation.op == "little_o":
            is_shown = inner.generalise(meaning, from_the_start)
        else:
            show_instance = from_the_start if relation.op == "big_o" else solve
            is_shown = show_instance(inner, apply(meaning.args[0], ONE))
            is_shown = is_shown and inner.witness(meaning, ONE)
        return is_shown and by_definition(inner, relation)

    return proof.establish(goal, Effort.NORMAL) or from_the_start(proof, goal)


def _by_tail_bound(proof: Proof, goal: Term) -> bool:
    """That all partial sums are below a constant. If the terms a(k) fall like k^(-3/2) or faster,
    what is left after k is at most 2*(k + 1)*a(k), and with that added the bound is inductive."""
    k = fresh("integer")
    if goal.free or goal.args[0].args[0].data[1] != "integer":
        return False
    guard, body = apply(goal.args[0], k).args
    if body.op != "<=" or body.args[0].op != "sum" or guard.op != ">=" or body.args[1].free:
        return False
    (total, bound), summand = body.args, body.args[0].args[0]
    if total.args[-1] is not k or summand.free or not total.is_scalar:
        return False

    def tail(index: Term) -> Term:
        return number(2) * (index + ONE) * apply(summand, index)

    def advance(inner: Proof, step: Term) -> bool:
        longer = step.args[0].args[0]
        later = longer.args[-1]
        earlier = shifted(later, -1)
        shorter, last = make("sum", *longer.args[:-1], earlier), apply(summand, later)
        split, falls = (
            make("=", longer, shorter + last),
            make("<=", last + tail(later), tail(earlier)),
        )
        return (
            _shown(inner, falls)
            and inner.define(split)
            and inner.step("unfold", split, term=longer)
            and inner.establish(step, Effort.NORMAL)
        )

    def weaken(inner: Proof, part: Term) -> bool:
        index = part.args[0].args[-1]
        rest, instance = make(">=", tail(index), ZERO), inner.specialise(strong, index)
        return (
            instance is not None
            and _shown(inner, rest)
            and inner.algebra(part, gap(instance) + gap(rest))
        )

    strong = forall(k, guard, make("<=", total + tail(k), bound))
    _, base, step = induction_premises(strong).values()
    return (
        proof.step("evaluate", base)
        and proof.generalise(step, advance)
        and proof.step("induction", strong)
        and proof.generalise(goal, weaken)
    )


def _can_unfold(proof: Proof, recurrence: Term, terms: Sequence[Term]) -> bool:
    """Whether the value before it is among the terms, so that one step relates the two."""
    *rest, index = recurrence.args
    earlier = make("recurrence", *rest, shifted(index, -1))
    return (
        earlier in terms
        and proof.establish(make(">", index, rest[1]), Effort.QUICK)
        and proof.define(earlier)
    )


def contradict(
    proof: Proof,
    conclusion: Term,
    witnesses: Sequence[Term],
    settings: Mapping[str, Any],
    laws: Sequence[Term] = (),
) -> bool:
    """Derive 0 < 0 from a conclusion that the proof assumes."""

    def fails(formula: Term | None) -> bool:
        return formula is not None and (
            proof.step("evaluate", FALSE, laws, fails=formula, **settings)
            or _is_undefined(proof, formula)
            or any(_opposed(proof, part) for part in conjuncts(formula))
        )

    def attempt() -> bool:
        if any(part.op in ASYMPTOTIC for part in conjuncts(conclusion)):
            if proof.attempt(lambda: prove_absurd_for_large(proof)):
                return True
        if proof.attempt(lambda: contradict_about_series(proof, conclusion)):
            return True
        general = conclusion
        if meaning := OPERATORS[conclusion.op].definition:
            general = meaning(*conclusion.args)
            if not proof.step("definition", general, of=conclusion):
                return False
        formula = proof.specialise(general, *witnesses) if witnesses else general
        if formula is not None and formula is not general and formula.op in ASYMPTOTIC:
            proof.note(formula)
            return prove_absurd_for_large(proof)
        if formula is None or formula.op != "eigall":
            return fails(formula)
        if proof.step("evaluate", FALSE, fails=make("defined", formula.args[1]), **settings):
            return True
        real_form = as_real_formula(formula)
        pairs = list(failing_eigenpairs(formula))
        if not (pairs and proof.define(formula.args[1])):
            return False
        return proof.step("eigenvalues", real_form, of=formula) and any(
            fails(proof.specialise(real_form, *pair)) for pair in pairs
        )

    return bool(within(_WORK, attempt))


def truth_by_enclosures(proof: Proof, conclusion: Term, witnesses: Sequence[Term]) -> bool | None:
    """For an assumed conclusion with series, limits or long recurrences. False comes with 0 < 0."""
    formula = proof.specialise(conclusion, *witnesses) if witnesses else conclusion
    if formula is None:
        return None
    truth: bool | None = True
    for part in conjuncts(formula):
        found = evaluation_with_enclosures(proof, part)
        if found is None:
            truth = None
        elif not found[0]:
            return (
                False
                if proof.step("evaluate", FALSE, found[1], fails=part, digits=found[2])
                else None
            )
    return truth


def _is_undefined(proof: Proof, formula: Term) -> bool:
    """For a denominator that vanishes at an irrational point, which intervals cannot show."""
    for term in subterms(formula):
        for condition in necessary(term):
            if condition.op in ("!=", ">") and not Floats({}, {}).holds(condition)[0]:
                if proof.step("domain", condition, term=term):
                    proof.note(condition)
                    return _opposed(proof, condition)
    return False


def _opposed(proof: Proof, formula: Term) -> bool:
    """For a tie or an infinite sum, which the provers may decide where evaluation cannot."""
    opposite = negation(formula)
    if (
        opposite is None
        or not formula.args[0].is_scalar
        or Floats({}, {}).margin(formula)[0] > 1e-3
    ):
        return False
    # Closed forms that evaluation cannot tell apart are nearly always equal.
    is_hopeful = formula.binders or formula.op in ("<", ">", "!=")
    oppose = partial(proof.establish, opposite, Effort.NORMAL)
    if not within(_WORK if is_hopeful else _WORK_AT_A_TIE, oppose):
        return False
    is_order = formula.op not in ("=", "!=")
    if is_order and proof.algebra(FALSE, gap(formula) + gap(opposite)):
        return True
    # The gap of a strict order may have been shown to be 0, which hides its sign in a sum.
    if formula.op not in ("<=", ">=") and proof.algebra(FALSE, ONE - gap(formula) / gap(formula)):
        return True
    return proof.establish(FALSE, Effort.NORMAL)
