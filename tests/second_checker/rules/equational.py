"""Rules that rewrite or compare terms."""

from ..errors import require
from ..language.binding import bind, opened
from ..language.shapes import COMPARISONS, INTEGER, MEANS
from ..language.terms import (
    INFINITY,
    TRUE,
    UNIT,
    between,
    compare,
    conjunction,
    defined,
    fresh,
    gap,
    is_function,
    make,
    members,
    preceding,
    whole,
    zeros,
)
from ..logic import signs
from ..logic.definedness import condition, selected_branch
from ..logic.definitions import definition
from ..logic.information import Clock
from ..logic.normal_forms import vanishes


def domain(step):
    term = step.term("term")
    if term.op == "root" and not term.random:
        return compare(opened(term.args[0], term), "=", 0)
    meaning = term.op not in ("first", "eig_sum", "eig_prod") and definition(term)
    return conjunction([condition(term) or TRUE, defined(meaning) if meaning else TRUE])


def algebra(step):
    goal = step.scope.need_defined(step.shows)
    require(goal.op in COMPARISONS or goal.op == "invertible", "`shows` is not one comparison")
    difference = goal.args[0] if goal.op == "invertible" else gap(goal)
    other = step.term("as", difference.shape) if "as" in step else zeros(difference.shape)
    require(vanishes(difference - other), "the gap differs from `as`")
    require(signs.gives(step.scope, goal.op, other), "the signs of `as` do not give the relation")
    return goal


def congruence(step):
    scope = step.scope
    require(step.shows.op == "=", "`shows` is no equation")

    def agree(left, right):
        if left is right:
            return True
        if left.shape != right.shape or left.shape is None or INFINITY in (left, right):
            return False
        if is_function(left) or is_function(right):
            return False
        is_alike = (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args))
        may_enter = is_alike and not (left.op in MEANS and scope.is_local)
        if may_enter and all(map(agree, left.args, right.args)):
            return True
        return scope.is_plain(make("=", left, right))

    require(agree(*scope.need_defined(step.shows).args), "the sides differ")
    return step.shows


def unfold(step):
    term, scope = step.any_term("term"), step.scope
    if term.op == "if":
        meaning = selected_branch(scope, term)
    elif term.op in ("sum", "prod"):
        meaning = _unfolded_range(scope, term)
    elif term.op == "recurrence":
        meaning = _unfolded_recurrence(scope, term)
    else:
        meaning = definition(term)
    require(meaning, "the term has no definition, or its case is not plain")
    return make("=", term, scope.need_defined(meaning))


def _unfolded_range(scope, term):
    binder, low, high = term.args
    require(high is not INFINITY, "the range is infinite")
    scope.need(conjunction([whole(low), whole(high)]), "that the limits are whole")
    if any(map(scope.is_plain, (compare(high, "<", low), compare(high, "<=", low - 1)))):
        return zeros(term.shape) if term.op == "sum" else UNIT
    scope.need(compare(low, "<=", high), "the order of the limits")
    before = make(term.op, binder, low, preceding(high))
    return make("add" if term.op == "sum" else "mul", before, opened(binder, high))


def _unfolded_recurrence(scope, term):
    (start, index), (firsts, steps) = term.args[:2], members(term)
    scope.need(conjunction([whole(start), whole(index)]), "that the index is whole")
    if scope.is_plain(make("=", index, start)):
        return [*map(scope.need_defined, firsts)][term.data]
    scope.need(compare(index, ">", start), "the case of the index")
    before = [
        make(term.op, start, preceding(index), *term.args[2:], data=i) for i in range(len(steps))
    ]
    return opened(steps[term.data], preceding(index), *map(scope.need_defined, before))


def linearity(step):
    term = step.term("term")
    require(term.op == "E", "`term` is no mean")
    return make("=", term, _moved_inward(step.scope.sure, term.args[0], term.args[1:], ()))


def _moved_inward(scope, term, time, tops):
    def is_fixed(part):
        return not part.random or bool(time and Clock(scope, time[0], tops).knows(part))

    def moved(part):
        return _moved_inward(scope, part, time, tops)

    op, args = term.op, term.args
    if is_fixed(term):
        return term
    if op in ("add", "neg", "T", "trace", "blocks"):
        return make(op, *map(moved, args), data=term.data)
    if op in ("mul", "div", "entry") and all(map(is_fixed, args[1:])):
        return make(op, moved(args[0]), *args[1:])
    if op == "mul" and is_fixed(args[0]):
        return args[0] * moved(args[1])
    if op == "sum" and not any(limit.random for limit in args[1:]):
        j = fresh(INTEGER)
        inner = scope.assuming(between(args[1], j, args[2]))
        body = _moved_inward(inner, opened(args[0], j), time, (*tops, (j, args[2])))
        return make("sum", bind(j, body), *args[1:])
    return make("E", term, *time)
