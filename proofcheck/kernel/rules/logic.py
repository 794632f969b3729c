"""Hypotheses, definedness, case splits and quantifiers."""

from __future__ import annotations

from ..errors import Rejected
from ..instances import require_value_for
from ..language.binding import apply, forall, fresh
from ..language.domains import necessary
from ..language.spectra import as_real_formula
from ..language.terms import OPERATORS, TAKES_FUNCTION, ZERO, Term, held, make, negation, variable
from ..steps import Step, defined_term, field, typed


def known(step: Step) -> Term:
    """A hypothesis or an earlier fact, or what is plain from them."""
    step.scope.require(step.shows, "what it shows")
    return step.shows


def domain(step: Step) -> Term:
    """A defined term has its arguments in its domain, and a `root` is a zero of its body."""
    term = step.term("term")
    if term.op == "root" and not term.is_random:  # a mean in the body would average a random zero
        return make("=", apply(term.args[0], term), ZERO)
    return make("and", *necessary(term))


def cases(step: Step) -> Term:
    """What holds under a defined comparison and under its negation, holds."""
    comparison = step.formula("on")
    opposite = negation(comparison)
    if opposite is None:
        raise Rejected("cases split on an equation, or on an order between scalars")
    step.scope.require_defined(comparison)
    for case, name in ((comparison, "then"), (opposite, "otherwise")):
        step.subproof(step.scope.assuming([case]), step.record.get(name), step.shows)
    return step.shows


def under_each(disjunction: Term, goal: Term) -> list[Term]:
    return [forall(fresh("integer"), part, goal) for part in disjunction.args]


def alternatives(step: Step) -> Term:
    """What holds under each part of an `or`, holds."""
    formula = step.formula("of")
    if formula.op != "or":
        raise Rejected("`of` must be an `or`")
    step.scope.require(formula, "that one of the parts holds")
    for premise in under_each(formula, step.shows):
        step.scope.require(premise, "what it shows, under each part,")
    return step.shows


def arbitrary(name: str, function: Term) -> Term:
    """A variable that stands for any value of a quantifier.

    "Almost surely" for each real in turn does not give it for all at once, since there are
    uncountably many. So one that could later be given a random value is random already.
    """
    bound, body = function.args
    is_random = function.is_random and bound.data[1] == "real" and bound not in held(body)
    return variable(name, "random" if is_random else bound.data[1], bound.shape)


def generalise(step: Step) -> Term:
    """What holds for a new variable under the guard, holds for all values under it."""
    inner, goal = step.scope.assuming([]), step.shows
    for name in field(step.record, "fix", list):
        if goal.op != "forall" or not typed(name, str, "a variable").isidentifier():
            raise Rejected("`fix` names one new variable for each quantifier that it opens")
        fixed = arbitrary(name, goal.args[0])
        inner.names.declare(name, fixed)
        guard, goal = apply(goal.args[0], fixed).args
        inner.suppose(guard)
    step.subproof(inner, step.record.get("steps"), goal)
    return step.shows


def specialise(step: Step) -> Term:
    """What holds for all values under a guard, holds for one that meets it."""
    formula = step.formula("of")
    step.scope.require(formula, "the general formula")
    for text in field(step.record, "at", list):
        if formula.op != "forall":
            raise Rejected("`at` has more values than there are quantifiers")
        bound, value = formula.args[0].args[0], defined_term(step.scope, text)
        require_value_for("a quantified variable", bound.data[1], bound.shape, value)
        guard, formula = apply(formula.args[0], value).args
        step.scope.require(guard, "the guard")
    return formula


def witness(step: Step) -> Term:
    """What holds for one value, holds for some."""
    if step.shows.op != "exists":
        raise Rejected("`shows` must hold `for some` value")
    function, value = step.shows.args[0], step.term("at")
    require_value_for("the witness", function.args[0].data[1], function.args[0].shape, value)
    step.scope.require(apply(function, value), "the formula at the witness")
    return step.shows


def obtain(step: Step) -> Term:
    """What follows from a formula about a new variable, follows if that holds for some value."""
    formula, name = step.formula("of"), field(step.record, "fix", str)
    if formula.op != "exists" or not name.isidentifier():
        raise Rejected("`of` must hold `for some` value, which `fix` names")
    step.scope.require(formula, "that there is such a value")
    inner, fixed = step.scope.assuming([]), arbitrary(name, formula.args[0])
    inner.names.declare(name, fixed)
    inner.suppose(apply(formula.args[0], fixed))
    step.subproof(inner, step.record.get("steps"), step.shows)
    return step.shows


def definition(step: Step) -> Term:
    """A named relation between defined terms says the same as its definition."""
    relation = step.formula("of")
    meaning = OPERATORS[relation.op].definition
    if meaning is None:
        raise Rejected("`of` must be one relation that has a definition")
    step.scope.require_defined(relation)
    if relation.op in TAKES_FUNCTION:
        step.checker.tiers.add("functions")
    both = (relation, meaning(*relation.args))
    if not any(map(step.scope.holds, both)):
        raise Rejected("neither the relation nor its definition has been shown")
    return make("and", *both)


def eigenvalues(step: Step) -> Term:
    """A formula over eigenvalues says the same as its real form over eigenvectors."""
    formula = step.formula("of")
    if formula.op != "eigall":
        raise Rejected("`of` must range over `eig(M)`")
    step.scope.require_defined(formula.args[1])
    both = (formula, as_real_formula(formula))
    if not any(map(step.scope.holds, both)):
        raise Rejected("neither the formula nor its real form has been shown")
    return make("and", *both)
