"""Rules about connectives, quantifiers and cited statements."""

from ..errors import require
from ..fields import field, items
from ..language.binding import for_all, opened
from ..language.negation import negation
from ..language.shapes import COMPARISONS, INTEGER, NAMED_RELATIONS, SCALAR
from ..language.terms import (
    TRUE,
    compare,
    conjunction,
    fresh,
    is_integer,
    range_limits,
    strict_arguments,
)
from ..logic.definitions import meaning
from ..logic.eigenvalues import real_form
from ..logic.instances import instance
from ..logic.scope import Scope, new_variable


def known(step):
    return TRUE


def cases(step):
    on = step.scope.need_defined(step.formula("on"))
    require(on.op in COMPARISONS, "`on` is not one comparison")
    require(on.op in ("=", "!=") or on.args[0].shape == SCALAR, "`on` orders matrices")
    for key, case in (("then", on), ("otherwise", negation(on))):
        step.subproof(key, step.scope.assuming(case), step.shows)
    return step.shows


def alternatives(step):
    disjunction = step.formula("of")
    require(disjunction.op == "or", "`of` is no `or`")
    step.scope.need(disjunction, "`of`")
    for part in disjunction.args:
        step.scope.need(for_all(fresh(INTEGER), step.shows, part), "an alternative")
    return step.shows


def generalise(step):
    body, scope, names = step.shows, Scope(step.scope), {}
    for name in items(step.record, "fix", str):
        require(body.op == "all", "`fix` has more names than there are quantifiers")
        require(name not in names, "`fix` repeats a name")
        names[name], guard, body = new_variable(body)
        scope = scope.assuming(guard)
    step.subproof("steps", scope, body, names)
    return step.shows


def _at(step, quantifier, text):
    """The guard and the body of a quantifier at a value, which is checked."""
    binder = quantifier.args[0]
    value = step.scope.need_defined(step.reader.read_term(text, binder.data.shape))
    require(binder.data.kind != "integer" or is_integer(value), "a value is no integer by its form")
    guard, body = opened(binder, value).args
    step.scope.need(guard, "the guard")
    return body


def specialise(step):
    formula = step.formula("of")
    step.scope.need(formula, "`of`")
    for text in items(step.record, "at", str):
        require(formula.op == "all", "`at` has more values than there are quantifiers")
        formula = _at(step, formula, text)
    return formula


def witness(step):
    require(step.shows.op == "some", "`shows` is not `for some`")
    step.scope.need(_at(step, step.shows, step.text("at")), "the body at the witness")
    return step.shows


def obtain(step):
    formula = step.formula("of")
    require(formula.op == "some", "`of` is not `for some`")
    step.scope.need(formula, "`of`")
    var, guard, body = new_variable(formula)
    step.subproof("steps", step.scope.assuming(guard, body), step.shows, {step.text("fix"): var})
    return step.shows


def _equivalent(step, formula, other):
    if not step.scope.is_plain(formula):
        step.scope.need(other, "neither side of the equivalence")
    return conjunction([formula, other])


def definition(step):
    relation = step.formula("of")
    require(relation.op in NAMED_RELATIONS, "`of` is no named relation")
    for arg in strict_arguments(relation):
        step.scope.need_defined(arg)
    return _equivalent(step, relation, meaning(relation))


def eigenvalues(step):
    formula = step.formula("of")
    require(formula.op == "eig_all", "`of` is not about eigenvalues")
    step.scope.need_defined(formula.args[1])
    return _equivalent(step, formula, real_form(formula))


def induction(step):
    require(step.shows.op == "all" and step.shows.args[0].data == INTEGER, "no range of integers")
    binder, k = step.shows.args[0], fresh(INTEGER)
    guard, body = opened(binder, k).args
    limits = range_limits(guard, k)
    require(is_integer(limits[0]), "the start is no integer by its form")
    step.scope.need(opened(binder, step.scope.need_defined(limits[0])).args[1], "the base case")
    room = [compare(k + 1, "<=", high) for high in limits[1:]]
    successor = opened(binder, k + 1).args[1]
    step.scope.need(for_all(k, successor, conjunction([guard, *room, body])), "the step")
    return step.shows


def _applied(step, statement):
    scope = step.scope.sure if statement.is_random else step.scope
    values = field(step.record, "with", dict)
    hypotheses, conclusions = instance(statement, values, step.reader, scope)
    scope.need(conjunction(hypotheses), "a hypothesis")
    return conjunction(conclusions)


def textbook(step):
    return _applied(step, step.context.textbook(step.text("name")))


def lemma(step):
    require(step.text("name") in step.context.lemmas, "no such lemma")
    return _applied(step, step.context.lemmas[step.text("name")])
