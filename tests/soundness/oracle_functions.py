"""The oracle's functions, maps and sets, and the classes that they may be in.

A function is any callable from a column to a column. Its gradient comes from its values alone.
"""

from fractions import Fraction
from itertools import permutations

from soundness import oracle_numbers as on
from soundness.oracle_numbers import ONE, ZERO, CannotTell, Undefined

STEP, AGREEMENT = Fraction(1, 10**24), Fraction(1, 10**15)


def dot(x, y):
    return on.times(on.transposed(x), y)[0][0]


def _sum(*numbers):
    return dot([[x] for x in numbers], [[ONE]] * len(numbers))


def _shrunk(x, by):
    return ZERO if not on.less(by, abs(x)) else on.add(x, by if x < 0 else -by)


class Elastic:
    """y'*A*y/2 + b'*y + c*sum(abs(y[i])) at y = x - centre. A is diagonal unless c is 0."""

    def __init__(self, a, b, c, centre):
        self.a, self.b, self.c, self.centre = a, b, c, centre

    def __repr__(self):
        return f"Elastic{self.a, self.b, self.c, self.centre}"

    def __call__(self, x):
        y = on.minus(x, self.centre)
        kinks = (on.multiply(self.c, abs(entry)) for (entry,) in y)
        return [[_sum(dot(y, on.times(self.a, y)) / 2, dot(self.b, y), *kinks)]]

    def prox(self, t, x):
        moved = on.minus(on.minus(x, self.centre), on.scaled(t, self.b))
        shrunk = [[_shrunk(entry, on.multiply(t, self.c))] for (entry,) in moved]
        damping = on.inverse(on.plus(on.unit(len(x)), on.scaled(t, self.a)))
        return on.plus(self.centre, on.times(damping, shrunk))

    def least_subgradient(self, x):
        y = on.minus(x, self.centre)
        slopes = on.plus(on.times(self.a, y), self.b)
        return [
            [on.add(g, self.c if at > 0 else -self.c) if at else _shrunk(g, self.c)]
            for (g,), (at,) in zip(slopes, y, strict=True)
        ]


class Table:
    """Known only at its rows: a point, a value, and perhaps a slope."""

    def __init__(self, rows):
        self.rows = rows
        self.floor = self.ceiling = None  # of the curvature, as far as hypotheses have asked

    def row(self, x):
        found = [row for row in self.rows if on.is_zero(on.minus(row[0], x))]
        if not found:
            raise CannotTell("a point off the table")
        return found[0]

    def __call__(self, x):
        return self.row(x)[1]

    def has_curvature(self, floor=None, ceiling=None):
        """Whether the rows allow these bounds together with all that were asked before."""
        floors = [
            c for c in (floor, self.floor, None if ceiling is None else -ceiling) if c is not None
        ]
        ceilings = [c for c in (ceiling, self.ceiling) if c is not None]
        self.floor, self.ceiling = max(floors), min(ceilings, default=None)
        if len(self.rows[0]) < 3:
            raise CannotTell("a table without slopes")
        if ceilings and self.ceiling < self.floor:
            return False
        return all(self._allows(*pair) for pair in permutations(self.rows, 2))

    def _allows(self, first, second):
        """The trapezoid rule errs by no more than the spread of the curvature leaves room for."""
        (x, [[u]], g), (y, [[v]], h) = first, second
        d, turn = on.minus(x, y), on.minus(g, h)
        if self.ceiling is None:
            return not on.less(_sum(u, -v, -dot(h, d)), self.floor * dot(d, d) / 2)
        middle, spread = (self.ceiling + self.floor) / 2, (self.ceiling - self.floor) / 2
        error = _sum(u, -v, -dot(on.plus(g, h), d) / 2)
        rest = on.minus(turn, on.scaled(middle, d))
        room = _sum(spread**2 * dot(d, d), -dot(rest, rest))
        return not on.less(room, 4 * spread * abs(error)) and (spread or not error)


def gradient(f, x):
    if isinstance(f, Table):
        return f.row(x)[2]
    (value,), slopes = f(x)[0], []
    for axis in on.unit(len(x)):
        left, right = (
            on.multiply(on.add(f(on.plus(x, [[h * e] for e in axis]))[0][0], -value), 1 / h)
            for h in (-STEP, STEP)
        )
        if on.less(AGREEMENT, abs(on.add(left, -right))):
            raise Undefined
        mean = on.add(left, right) / 2
        simple = mean.limit_denominator(10**9) if type(mean) is Fraction else None
        if simple is None or abs(simple - mean) > 1000 * STEP:
            raise CannotTell("a gradient that is no simple fraction")
        slopes.append([simple])
    return slopes


def _is_short(change, step, bound):
    return not on.less(bound, ZERO) and not on.less(
        on.multiply(on.multiply(bound, bound), dot(step, step)), dot(change, change)
    )


def _curves_up(f, x, y, mu):
    """f - mu/2*norm^2 is below its chord at the middle."""
    middle, d = on.scaled(ONE / 2, on.plus(x, y)), on.minus(x, y)
    sag = _sum(f(x)[0][0], f(y)[0][0], -2 * f(middle)[0][0])
    return not on.less(sag, on.multiply(mu, dot(d, d)) / 4)


def _rises(f, x, y, mu=ZERO, beta=ZERO):
    change, d = on.minus(f(x), f(y)), on.minus(x, y)
    least = _sum(on.multiply(mu, dot(d, d)), on.multiply(beta, dot(change, change)))
    return not on.less(dot(change, d), least)


# What each class asks of two points.
_CLASSES = {
    "convex": lambda f, x, y: _curves_up(f, x, y, ZERO),
    "strongly_convex": _curves_up,
    "differentiable": lambda f, x, y: bool(gradient(f, x) and gradient(f, y)),
    "smooth": lambda f, x, y, c: _is_short(
        on.minus(gradient(f, x), gradient(f, y)), on.minus(x, y), c
    ),
    "lipschitz": lambda f, x, y, c: _is_short(on.minus(f(x), f(y)), on.minus(x, y), c),
    "monotone": _rises,
    "strongly_monotone": _rises,
    "cocoercive": lambda f, x, y, c: _rises(f, x, y, beta=c),
    "projection": lambda f, x, y: not on.less(ZERO, dot(on.minus(x, f(x)), on.minus(f(y), f(x)))),
}
CLASSES = tuple(_CLASSES)


def is_in_class(name, f, constants, points):
    """At neighbours among the points, or at all pairs of a table's."""
    pairs = zip(points, points[1:] + points[:1], strict=True)
    if isinstance(f, Table):
        if name in ("convex", "strongly_convex"):
            return f.has_curvature(floor=constants[0] if constants else ZERO)
        if name == "smooth":
            return f.has_curvature(ceiling=constants[0])
        pairs = [(x[0], y[0]) for x in f.rows for y in f.rows]
    if isinstance(f, Elastic):
        if name in ("differentiable", "smooth") and f.c:
            return False
        # Exactly, since samples would miss a slight misfit.
        curvature = on.minus(f.a, on.scaled(constants[0] if constants else ZERO, on.unit(len(f.a))))
        if name in ("convex", "strongly_convex"):
            return f.c >= 0 and on.is_positive(curvature, strict=False)
        if name == "smooth":
            return not on.less(constants[0], on.norm(f.a))
    try:
        return all(_CLASSES[name](f, x, y, *constants) for x, y in pairs)
    except Undefined:
        return False


def supports(slope, f, x, points):
    points = [row[0] for row in f.rows] if isinstance(f, Table) else points
    near = [] if isinstance(f, Table) else [on.plus(x, on.scaled(AGREEMENT, y)) for y in points]
    try:
        return not any(
            on.less(on.add(f(y)[0][0], -f(x)[0][0]), dot(slope, on.minus(y, x)))
            for y in points + near + [on.minus(on.scaled(2 * ONE, x), y) for y in near]
        )
    except Undefined:
        return False
