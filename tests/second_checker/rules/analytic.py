"""Rules of calculus, on terms with variables."""

from ..errors import require
from ..language.binding import bind, for_all, opened, quantified, replaced
from ..language.shapes import INTEGER, REAL, SCALAR
from ..language.terms import (
    INFINITY,
    TRUE,
    UNIT,
    ZERO,
    between,
    compare,
    conjunction,
    defined,
    fresh,
    make,
)
from ..logic.definitions import inner_product
from ..logic.derivatives import derivative, is_continuous
from ..logic.differentials import differential


def _not_random(*terms):
    require(not any(term.random for term in terms), "a term is random")


def monotone(step):
    function, x = step.function("function"), fresh(REAL)
    low, high, body = step.term("low", SCALAR), step.term("high", SCALAR), opened(function, x)
    order, sign = ("<", ">") if step.shows.op in ("<", ">") else ("<=", ">=")
    step.scope.need(compare(low, order, high), "the order of the ends")
    step.scope.need(is_continuous(body, x, between(low, x, high)), "continuity")
    rises = compare(derivative(body, x), sign, 0)
    step.scope.need(
        for_all(x, rises, between(low, x, high, "<", "<")), "the sign of the derivative"
    )
    return compare(opened(function, low), order, opened(function, high))


def differentiate(step):
    term, scope = step.any_term("term"), step.scope
    require(term.op in ("diff", "jacobian"), "`term` is no derivative")
    (binder, point), slope = term.args, step.term("as", term.shape)
    kinks, h = bool(step.integer("kinks", 0)), fresh(binder.data)
    scope.need_defined(point)
    if "like" in step:
        like, near = (
            step.function("like", binder.data, binder.shape),
            step.function("near", binder.data),
        )
        _not_random(term, like, near)
        y = fresh(binder.data)
        scope.need(compare(opened(near, point), ">", 0), "that the point is inside")
        scope.need(
            for_all(h, defined(differential(near, point, h, True))), "that `near` is continuous"
        )
        agree = make("=", opened(binder, y), opened(like, y))
        scope.need(for_all(y, agree, compare(opened(near, y), ">", 0)), "that `like` agrees")
        binder = like
    scope.need_defined(opened(binder, point))
    if point.shape == SCALAR and not kinks:
        scope.need(make("=", differential(binder, point, UNIT), slope), "the derivative")
    else:
        linear = (
            inner_product(slope, h) if term.op == "diff" and binder.shape == SCALAR else slope * h
        )
        agree = make("=", differential(binder, point, h, kinks), linear)
        scope.need(for_all(h, agree), "the differential")
    return make("=", term, slope)


def _orders(scope, a, b):
    """The ends in each order that they may have."""
    if b is INFINITY or scope.is_plain(compare(a, "<=", b)):
        return [(a, b)]
    return [(b, a)] if scope.is_plain(compare(b, "<=", a)) else [(a, b), (b, a)]


def _tends_to(term, x, limit):
    start, error = fresh(REAL), fresh(REAL)
    close = for_all(x, compare(make("abs", term - limit), "<=", error), compare(x, ">=", start))
    return for_all(error, quantified("some", start, TRUE, close), compare(error, ">", 0))


def antiderivative(step):
    term, scope, x = step.any_term("term"), step.scope, fresh(REAL)
    require(term.op == "integral", "`term` is no integral")
    _not_random(term)
    binder, a, b = term.args
    for end in (a, b) if b is not INFINITY else (a,):
        scope.need_defined(end)
    if "cut" in step:
        cut = step.term("cut", SCALAR)
        _not_random(cut)
        halves = make("integral", binder, a, cut) + make("integral", binder, cut, b)
        needed = [between(a, cut, b), defined(opened(binder, cut)), defined(halves)]
        scope.need(conjunction(needed), "a condition of the cut")
        return make("=", term, halves)
    body = opened(binder, x)
    if "function" not in step:
        require(b is not INFINITY, "the range is infinite")
        for low, high in _orders(scope, a, b):
            scope.need(is_continuous(body, x, between(low, x, high)), "continuity")
        return defined(term)
    if step.integer("mapped", 0):
        require(b is INFINITY, "only an infinite range is mapped")
        body, a, b = opened(binder, a + x / (1 - x)) / (1 - x) ** 2, ZERO, UNIT
    return make("=", term, _rise(step, body, x, a, b))


def _rise(step, body, x, a, b):
    """The integral of `body` from `a` to `b`, by the step's antiderivative."""
    function, scope = step.function("function"), step.scope
    ends = {side: step.term(side, SCALAR) for side in ("left", "right") if side in step}
    _not_random(function, *ends.values())
    require(b is not INFINITY or "right" in ends, "an infinite range needs `right`")
    if ends and b is not INFINITY:
        scope.need(compare(a, "<", b), "the order of the ends")
    primitive, signs = (
        opened(function, x),
        ["<" if side in ends else "<=" for side in ("left", "right")],
    )
    for low, high in [(a, b)] if ends else _orders(scope, a, b):
        scope.need(is_continuous(primitive, x, between(low, x, high, *signs)), "continuity")
        inside = between(low, x, high, "<", "<")
        scope.need(for_all(x, make("=", derivative(primitive, x), body), inside), "the derivative")
    for side, limit in ends.items():
        point = a + 1 / x if side == "left" else x if b is INFINITY else b - 1 / x
        scope.need(_tends_to(opened(function, point), x, limit), f"the limit on the {side}")
    return (ends.get("right") or opened(function, b)) - (ends.get("left") or opened(function, a))


def integrands(step):
    terms, weights, x = step.terms("terms"), step.terms("weights", SCALAR), fresh(REAL)
    require(terms and len(terms) == len(weights), "each integral needs one weight")
    require(
        all(t.op == "integral" and t.args[1:] == terms[0].args[1:] for t in terms),
        "the ends differ",
    )
    _not_random(*terms, *weights)
    (a, b), sign = terms[0].args[1:], "=" if step.shows.op == "=" else ">="
    orders = _orders(step.scope, a, b)
    require(sign == "=" or orders == [(a, b)], "the ends are not plainly in order")

    def weighted(parts):
        products = (weight * part for weight, part in zip(weights, parts, strict=True))
        return compare(make("add", *products), sign, 0)

    bodies = weighted([opened(term.args[0], x) for term in terms])
    for low, high in orders:
        step.scope.need(
            for_all(x, bodies, between(low, x, high, "<", "<")), "the sum of the bodies"
        )
    return weighted(terms)


def _derivatives(function, count):
    """A function of a real and its first derivatives."""
    functions, x = [function], fresh(REAL)
    for _ in range(count):
        functions.append(bind(x, differential(functions[-1], x, UNIT)))
    return functions


def hospital(step):
    term, scope, order = step.any_term("term", SCALAR), step.scope, step.integer("order")
    require(
        term.op == "limit" and 0 <= order <= 6, "`term` is no limit, or `order` is out of range"
    )
    above, below, outer = map(step.function, ("above", "below", "outer"))
    ratio, k, x = step.term("ratio", SCALAR), fresh(INTEGER), fresh(REAL)
    _not_random(term, above, below, outer, ratio)
    composed = replaced(opened(outer, x), x, opened(above, 1 / k) / opened(below, 1 / k))
    scope.need(
        make("large", bind(k, make("=", opened(term.args[0], k), composed))), "the body's form"
    )
    for function in _derivatives(outer, 1):
        scope.need_defined(opened(function, ratio))
    tops, bottoms = (
        [scope.need_defined(opened(function, ZERO)) for function in _derivatives(f, max(order, 1))]
        for f in (above, below)
    )
    needed = [compare(value, "=", 0) for value in tops[:order] + bottoms[:order]]
    needed += [compare(bottoms[order], "!=", 0), make("=", tops[order], ratio * bottoms[order])]
    scope.need(conjunction(needed), "a condition on the derivatives at 0")
    return make("=", term, opened(outer, ratio))
