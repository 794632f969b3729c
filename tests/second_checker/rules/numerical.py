"""Rules that compute with intervals."""

from functools import wraps
from itertools import pairwise

from ..errors import Rejected, require
from ..fields import field, items
from ..language.binding import opened
from ..language.shapes import INTEGER, REAL, SCALAR
from ..language.terms import FALSE, INFINITY, conjuncts, fresh, gap, make, range_limits
from ..logic.definedness import steps_are_defined
from ..logic.derivatives import derivative
from ..logic.normal_forms import vanishes
from ..numerics import adjoint as adjoints
from ..numerics import asymptotics, matrices, ranges
from ..numerics import intervals as real
from ..numerics.evaluation import Evaluator
from ..numerics.intervals import Unsettled
from ..numerics.linear import LinearRecurrence
from ..numerics.pieces import enclosures
from ..numerics.truth import digits_of, evaluator_for, fails, require_no_variables

_ORDERS = ("<", "<=", ">", ">=")
_BY_MODEL = 100


def _numerical(rule):
    @wraps(rule)
    def with_evaluator(step):
        with digits_of(step.record):
            return rule(step, evaluator_for(step.record, step.context, step.cited, step.cited))

    return with_evaluator


def _order(step):
    require(1 <= step.integer("order") <= 1000, "`order` is out of range")
    return step.integer("order")


def _rational(evaluator, term):
    value = evaluator.number(term)
    require(real.is_exact(value), "a number is not rational")
    return value


def _cuts(step, evaluator):
    texts = items(step.record, "cuts", str)
    return [_rational(evaluator, step.reader.read_term(text, SCALAR)) for text in texts]


def _closed_term(step, *operators):
    term = step.any_term("term", SCALAR)
    require(not term.free and term.op in (operators or [term.op]), "`term` does not suit the rule")
    return term


def _concluded(step, evaluator, term, intervals):
    """`shows`, if it is true given one of these ever closer enclosures of the term."""
    require_no_variables(step.shows, None)
    doubt = Unsettled("the term is not enclosed")
    for value in intervals:
        informed = Evaluator(evaluator.laws, evaluator.known | {term: [[value]]}, evaluator.roots)
        try:
            require(not informed.fails(step.shows), f"`shows` is false, given {value}")
        except Unsettled as error:
            doubt = error
        else:
            return step.shows
    raise doubt


@_numerical
def evaluate(step, evaluator):
    formula = step.formula("fails") if "fails" in step else step.shows
    require_no_variables(formula, step.context.tree)
    if "fails" in step:
        step.scope.sure.need(formula, "`fails`")
    require(fails(evaluator, formula) == ("fails" in step), "it evaluates the other way")
    return FALSE if "fails" in step else formula


def _require_sign(value, order):
    require(real.has_sign(value, ">=" if "=" in order.op else ">"), "the gap has the wrong sign")


@_numerical
def box(step, evaluator):
    body, sides = step.shows, {}
    require(not body.free, "`shows` has a variable")
    while body.op == "all" and body.args[0].data in (REAL, INTEGER):
        var = fresh(REAL)
        guard, body = opened(body.args[0], var).args
        parts = conjuncts(guard)
        require([part.op for part in parts] == ["<=", "<="], "no box")
        require(parts[0].args[1] is parts[1].args[0] is var, "no box")
        ends = parts[0].args[0], parts[1].args[1]
        require(not ends[0].free | ends[1].free, "an end has a variable")
        sides[var] = tuple(_rational(evaluator, end) for end in ends)
    require(body.op in _ORDERS and body.args[0].shape == SCALAR, "no order between scalars")
    pending, variables = [sides], list(sides)
    for node in items(step.record, "tree", int):
        require(pending and -len(sides) <= node, "`tree` does not fit the box")
        require(node <= 12 or (node == _BY_MODEL and len(sides) == 1), "a leaf has no such order")
        leaf = pending.pop()
        if node < 0:
            low, high = leaf[var := variables[-1 - node]]
            pending += [
                leaf | {var: ((low + high) / 2, high)},
                leaf | {var: (low, (low + high) / 2)},
            ]
        elif any(low > high for low, high in leaf.values()):
            continue
        elif node == _BY_MODEL:
            model = ranges.model(
                evaluator, gap(body), variables[0], *leaf[variables[0]], _order(step)
            )
            _require_sign(model.range(), body)
        else:
            _require_sign(ranges.least_value(evaluator, gap(body), leaf, node), body)
    require(not pending, "`tree` leaves a part of the box out")
    return step.shows


@_numerical
def pieces(step, evaluator):
    term = _closed_term(step, "sum", "prod", "integral", "sup", "inf")
    intervals = enclosures(evaluator, term, _cuts(step, evaluator), _order(step))
    return _concluded(step, evaluator, term, intervals)


def _decided(evaluator, term, var, ends):
    """The term on a piece, with each `min` and `max` replaced by the argument that it takes."""
    if var.data not in term.free or term is var:
        return term
    args = [_decided(evaluator, arg, var, ends) for arg in term.args]
    if term.op not in ("min", "max"):
        return make(term.op, *args, data=term.data)
    is_greater = real.has_sign(ranges.enclosure(evaluator, args[0] - args[1], {var: ends}, 1), ">=")
    return args[is_greater != (term.op == "max")]


@_numerical
def root(step, evaluator):
    term, var = _closed_term(step, "root"), fresh(REAL)
    body = opened(term.args[0], var)
    around = real.hull(*(evaluator.number(step.any_term(key, SCALAR)) for key in ("low", "high")))
    low, high = real.rational_ends(around)
    start, end = (None if arg is INFINITY else evaluator.number(arg) for arg in term.args[1:])
    inside = real.lower(low - start) >= 0 and (end is None or real.lower(end - high) >= 0)
    require(inside, "`low` and `high` are not in the range")
    start = start if real.is_exact(start) else real.exact_end(start.low)
    end = end if end is None or real.is_exact(end) else real.exact_end(end.high)
    spans = list(pairwise([start, *_cuts(step, evaluator), end]))
    require(all(b is None or a < b for a, b in spans), "the cuts do not rise inside the range")
    holding = [(a, b) for a, b in spans if b is not None and a <= low and high <= b]
    require(len(holding) == 1, "no one piece holds the root")
    values = [ranges.plainly(evaluator, body, {var: (x, x)}) for x in (low, high)]
    require(real.has_sign(-(values[0] * values[1]), ">="), "the body keeps its sign")
    ranges.plainly(evaluator, body, {var: holding[0]})
    slope = derivative(_decided(evaluator, body, var, holding[0]), var)
    for span in spans:
        ranges.strict_sign(evaluator, slope if span == holding[0] else body, var, *span)
    return _concluded(step, evaluator, term, [around])


def _read_block(step, evaluator, record, rows, columns):
    def value(key):
        return evaluator.value(step.reader.read_term(field(record, key, str)))

    steps, weight = value("steps"), value("weight")
    require(len(matrices.entries(steps)) == 1, "`steps` is no number")
    require(len(weight) == len(weight[0]) == rows, "a weight has the wrong shape")
    polynomials = [*map(adjoints.read_polynomial, items(record, "polynomials", str))]
    require(len(polynomials) == rows * columns, "a block has the wrong number of polynomials")
    grid = [polynomials[i * columns : (i + 1) * columns] for i in range(rows)]
    return real.integer(steps[0][0]), weight, grid


@_numerical
def adjoint(step, evaluator):
    term, a, j = step.scope.need_defined(_closed_term(step)), step.any_term("A"), step.any_term("J")
    recurrence = LinearRecurrence(step.term("recurrence"), step.function("F", INTEGER, None))
    require(a.shape[0] == recurrence.term.shape[0], "`A` has the wrong shape")
    paired = a.T * recurrence.term * a if recurrence.is_congruence else a.T * recurrence.term
    require(j.shape == paired.shape[::-1], "`J` has the wrong shape")
    require(vanishes(term - make("trace", paired * j)), "`term` is not that trace")
    final = evaluator.value(a)
    records = items(step.record, "blocks", dict)
    blocks = [_read_block(step, evaluator, record, len(final), len(final[0])) for record in records]
    total = adjoints.enclosure(evaluator, recurrence, final, blocks, _order(step))
    product = matrices.multiply(total, evaluator.value(j))
    return _concluded(step, evaluator, term, [sum(row[i] for i, row in enumerate(product))])


def _expansions(step, evaluator, terms, var, start, for_limit):
    start, order = real.integer(evaluator.number(start)), _order(step)
    require(start >= 16, "a tail starts at 16 or later")
    found = [part for term in terms for part in asymptotics.recurrences_in(term, var)]
    sandwich = None
    if found:
        factor, form, bound = (step.function(key, INTEGER, None) for key in ("F", "form", "bound"))
        recurrence = LinearRecurrence(found[0], factor)
        step.scope.need_defined(recurrence.first)
        step.scope.need(steps_are_defined(found[0], INFINITY), "that the step is defined")
        sandwich = asymptotics.Sandwich(evaluator, recurrence, form, bound, start, order, for_limit)
    return [asymptotics.expansion(evaluator, term, var, start, order, sandwich) for term in terms]


@_numerical
def asymptotic(step, evaluator):
    n = fresh(INTEGER)
    if "term" in step:
        term, start = _closed_term(step, "limit"), step.any_term("start", SCALAR)
        (body,) = _expansions(step, evaluator, [opened(term.args[0], n)], n, start, True)
        return _concluded(step, evaluator, term, [body.limit()])
    shows = step.shows
    require(shows.op == "all" and shows.args[0].data == INTEGER and not shows.free, "no tail")
    guard, body = opened(shows.args[0], n).args
    orders, start = conjuncts(body), range_limits(guard, n)[0]
    require(
        all(o.op in _ORDERS and o.args[0].shape == SCALAR for o in orders), "no orders of scalars"
    )
    gaps = _expansions(step, evaluator, [*map(gap, orders)], n, start, False)
    for order, expansion in zip(orders, gaps, strict=True):
        if not (expansion.is_nonnegative() if "=" in order.op else expansion.sign() == 1):
            raise (Rejected if expansion.sign() == -1 else Unsettled)("a gap lacks its sign")
    return shows
