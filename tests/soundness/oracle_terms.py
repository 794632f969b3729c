"""What terms and formulas mean at a point, written from docs/language.md.

It takes parsed terms from the kernel, and none of its evaluation, normal forms or intervals.
"""

import random
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import prod

from mpmath import mp
from soundness import oracle_functions as of
from soundness import oracle_numbers as on
from soundness.oracle_calculus import partial_derivatives
from soundness.oracle_numbers import ONE, ZERO, CannotTell, Undefined
from soundness.oracle_outcomes import SPACE, Space, exact

ESTIMATE_ERROR = 1e-12  # relative, of an infinite sum, an integral or a limit
CLOSE = Fraction(1, 10**9)
_SCALARS = [
    Fraction(n, 100) for n in (0, 100, -100, 200, 50, -50, 300, -200, 10, 90, 1, 1000, -1000)
]
_OF_SCALARS = {
    "exp": on.exp,
    "log": on.log,
    "abs": abs,
    "floor": on.floor,
    "factorial": on.factorial,
    "tanh": lambda x: mp.tanh(on.inexact(x)) or ZERO,
    "sinh": lambda x: on.add(on.exp(x), -on.exp(-x)) / 2,
    "cosh": lambda x: on.add(on.exp(x), on.exp(-x)) / 2,
    "sin": on.sine,
    "cos": on.cosine,
    "tan": lambda x: on.multiply(on.sine(x), on.reciprocal(on.cosine(x))),
    "atan": lambda x: mp.atan(on.inexact(on.real(x))) or ZERO,
    "ceil": lambda x: -on.floor(-x),
    "sign": lambda x: Fraction(on.less(ZERO, x) - on.less(x, ZERO)),
    "binomial": on.binomial,
    "re": lambda x: x.real,
    "im": lambda x: x.imag or ZERO,
    "min": lambda x, y: x if on.less(x, y) else y,
    "max": lambda x, y: y if on.less(x, y) else x,
}
_OF_MATRICES = {
    "add": lambda *values: reduce(on.plus, values),
    "neg": lambda a: on.scaled(-ONE, a),
    "mul": on.times,
    "div": lambda a, b: on.scaled(on.reciprocal(b[0][0]), a),
    "pow": lambda a, b: on.matrix_power(a, b[0][0]),
    "transpose": on.transposed,
    "inv": on.inverse,
    "sqrt": on.square_root,
    "det": lambda a: [[on.eliminated(a)[0]]],
    "trace": lambda a: [[reduce(on.add, (row[i] for i, row in enumerate(a)))]],
    "norm": lambda a: [[on.norm(a)]],
    "pinv": on.pseudoinverse,
    "dot": lambda a, b: [[on.dot(a, b)]],
    "fro": lambda a: on.square_root([[on.dot(a, a)]]),
    "eigmin": lambda a: [[on.extreme_eigenvalue(min, a)]],
    "eigmax": lambda a: [[on.extreme_eigenvalue(max, a)]],
    "kron": lambda a, b: [[on.multiply(x, y) for x in p for y in q] for p in a for q in b],
    "vec": lambda a: [[x] for column in on.transposed(a) for x in column],
    "ones": lambda identity: [[ONE] for _ in identity],
    "pi": lambda: [[+mp.pi]],
    "entry": lambda a, i, j: [[_numbered(_numbered(a, i), j)]],
    "unit": lambda i, identity: on.transposed([_numbered(identity, i)]),
    "diag": lambda x: [[v if i == j else ZERO for j in range(len(x))] for i, (v,) in enumerate(x)],
    ".*": lambda a, b: [list(map(on.multiply, *rows)) for rows in zip(a, b, strict=True)],
    "./": lambda a, b: _OF_MATRICES[".*"](a, [list(map(on.reciprocal, row)) for row in b]),
}


def _numbered(items, index):
    if not 1 <= on.whole(index[0][0]) <= len(items):
        raise Undefined
    return items[on.whole(index[0][0]) - 1]


def size(axis, dims):
    if type(axis) is str and "*" in axis:
        axis = prod(size(name, dims) for name in axis.split("*"))
    total = sum(size(part, dims) for part in axis) if type(axis) is tuple else dims.get(axis, axis)
    if type(total) is str:
        raise CannotTell("a size that no variable has")
    if total > 12:
        raise CannotTell("a large matrix")
    return total


def random_scalar(rng):
    if rng.random() < 0.4:
        return rng.choice(_SCALARS)
    return Fraction(rng.randint(-12, 30), rng.choice((1, 4, 7, 31)))


def random_matrix(rng, rows, columns):
    """Often of a special kind, so that hypotheses are met and edge cases are tried."""
    if rows == columns == 1:
        return [[random_scalar(rng)]]
    a = [[Fraction(rng.randint(-3, 3)) for _ in range(columns)] for _ in range(rows)]
    kinds = [lambda: a] * 3 + [lambda: on.scaled(random_scalar(rng), a)]
    if rows == columns:
        kinds += [
            lambda: on.plus(a, on.transposed(a)),
            lambda: on.times(on.transposed(a), a),
            lambda: on.times(on.transposed(a[:1]), a[:1]),
            lambda: on.scaled(random_scalar(rng), on.unit(rows)),
            lambda: [[abs(x) * (i == j) for j, x in enumerate(row)] for i, row in enumerate(a)],
        ]
    return rng.choice(kinds)()


class Meaning:
    """`point` maps a variable to its matrix, or a sequence, function or set to a callable.
    A random variable or sequence maps to a callable that gives one of those for an outcome.

    A quantifier is tried at about `samples` values, and then `sampled` is set: a formula that
    failed is false, but one that held might still fail elsewhere.
    """

    def __init__(self, dims, point, samples=6):
        self.dims, self.point, self.samples = dims, point, samples
        self.sampled = False
        self._estimated = False
        self._known = {}
        self._steps_left = 5_000 * samples
        self.space, self.outcome, self._others = dims.get(SPACE), None, {}

    def at(self, outcome):
        if outcome not in self._others:
            there = self._others[outcome] = Meaning(self.dims, self.point, self.samples)
            there.outcome, there._others = outcome, self._others
        return self._others[outcome]

    def _over_outcomes(self, term, bound):
        op, space = term.op, self.space
        if space is None:  # nothing is random
            space = Space({(): ONE}, [])
        outcomes, here = space.weights, self.outcome or ()
        values = {o: self.at(o).value(term.args[0], bound) for o in outcomes}
        if op == "E":
            return space.mean(values, outcomes)
        if op == "independent":
            others = {o: exact(self.at(o).value(term.args[1], bound)) for o in outcomes}
        else:
            time = on.whole(self.number(term.args[1], bound))
            others = {o: space.past(o, time) for o in outcomes}
        if op == "given":
            if here not in outcomes:
                raise CannotTell("a random term outside an outcome")
            return space.mean(values, [o for o in outcomes if others[o] == others[here]])
        values = {o: exact(value) for o, value in values.items()}
        if op == "known":
            pairs = ((a, b) for a in outcomes for b in outcomes if others[a] == others[b])
            return all(values[a] == values[b] for a, b in pairs)
        return space.are_independent(values, others)

    def _drawn(self, variable):
        if variable.data[1] not in ("random", "process"):
            return self.point[variable]
        if self.outcome is None:
            raise CannotTell("a random term outside an outcome")
        return self.point[variable](self.outcome)

    def meets(self, formula):
        if self.space and self.outcome is None:
            holds = all(self.at(outcome).meets(formula) for outcome in self.space.weights)
            self.sampled |= any(there.sampled for there in self._others.values())
            return holds
        try:
            return self.holds(formula, {})
        except Undefined:
            return False

    def holds(self, formula, bound):
        op, args = formula.op, formula.args
        if op == "and":
            return False not in [self.holds(arg, bound) for arg in args]
        if op == "or":
            return True in [self.holds(arg, bound) for arg in args]
        if op == "forall":
            return False not in list(self._instances(*args[0].args, bound))
        if op == "eigall":
            (lam, body), spectrum = args[0].args, on.eigenvalues(self.value(args[1], bound))
            return False not in [self.holds(body, bound | {lam: [[x]]}) for x in spectrum]
        if op in ("known", "independent", "independent_of"):
            return self._over_outcomes(formula, bound)
        if op == "exists":
            return self._has_witness(*args[0].args, bound)
        if op in ("eventually", "big_o", "little_o"):
            return self._holds_late(formula, bound)
        if op in (*of.CLASSES, "subgradient", "minimizer"):
            return self._holds_of_function(formula, bound)
        values = [self.value(arg, bound) for arg in args]
        if op in ("defined", "invertible"):
            return op == "defined" or on.eliminated(values[0])[1] is not None
        greater, smaller = values[::-1] if op in ("<", "<=") else values
        gap = on.minus(greater, smaller)
        slack = ESTIMATE_ERROR * abs(on.inexact(greater[0][0]))
        if self._estimated and abs(on.inexact(gap[0][0])) <= slack:
            if op in ("<", ">", "!=") or not on.is_scalar(gap):
                raise CannotTell("closer than an estimate")
            self.sampled = True
            return True
        if op in ("=", "!="):
            return on.is_zero(gap) == (op == "=")
        return not any(side[0][0].imag for side in values) and on.is_positive(gap, op in "<>")

    def function(self, term, bound):
        if term.op == "var":
            return self.point[term]
        return lambda x: self.value(term.args[1], bound | {term.args[0]: x})

    def _holds_of_function(self, formula, bound):
        op, args = formula.op, list(formula.args)
        term = args.pop(0 if op in of.CLASSES else 1)
        f, values = self.function(term, bound), [self.value(arg, bound) for arg in args]
        rows = size(term.shape[1] if term.op == "var" else term.args[0].shape[0], self.dims)
        rng, origin, self.sampled = random.Random(0), [[ZERO]] * rows, True
        points = [origin, *(random_matrix(rng, rows, 1) for _ in range(self.samples))]
        points += self._values_of_shape(rows, 1)
        if op in of.CLASSES:
            return of.is_in_class(op, f, [value[0][0] for value in values], points)
        return of.supports(values[0] if op == "subgradient" else origin, f, values[-1], points)

    def _has_witness(self, variable, body, bound):
        """Only a search of all the integers between two limits can tell that there is none."""
        parts = body.args if body.op == "and" else [body]
        orders = [part.args for part in parts if part.op in ("<", "<=")]
        lows = [low for low, high in orders if high is variable and variable not in low.free]
        highs = [high for low, high in orders if low is variable and variable not in high.free]
        is_finite = variable.data[1] == "integer" and lows and highs
        if is_finite:
            try:
                low, high = (int(on.floor(self.number(e[0], bound))) for e in (lows, highs))
            except Undefined:
                return False
            values = ([[Fraction(k)]] for k in range(low, high + 1))
        else:
            values = self._candidates(variable, body, bound)
            values += [on.scaled(Fraction(10**6), value) for value in values[-3:]]
        for value in values:
            with suppress(Undefined):
                if self.holds(body, bound | {variable: value}):
                    return True
        if is_finite:
            return False
        raise CannotTell("no witness among the samples")

    def _holds_late(self, formula, bound):
        """Judged on two stretches far out, or nearer for what is taken step by step."""
        self.sampled = True
        starts = (20, 60) if _is_stepped(formula) else (10**6, 10**18)
        stretches = [[[[Fraction(start + i)]] for i in range(7)] for start in starts]
        try:
            if formula.op == "eventually":
                k, body = formula.args[0].args
                early, late = (
                    all(self.holds(body, bound | {k: x}) for x in xs) for xs in stretches
                )
                if late or (not early and starts[0] > 20):
                    return late
                raise CannotTell("it may hold later")
            small, large = (self.function(arg, bound) for arg in formula.args)
            early, late = (max(_ratio(small(x), large(x)) for x in xs) for xs in stretches)
        except Undefined:
            return False
        if not late or late < early / 2:
            return True
        if formula.op == "big_o" and late < early * 1.01:
            return True
        if starts[0] > 20 and late >= early * (100 if formula.op == "big_o" else 0.999):
            return False
        raise CannotTell("a slow trend")

    def _instances(self, variable, implication, bound):
        guard, body = implication.args
        self.sampled = True
        for value in self._candidates(variable, guard, bound):
            inner = bound | {variable: value}
            try:
                applies = self.holds(guard, inner)
            except Undefined:
                continue
            if applies:
                with suppress(on.OutsideTree):
                    yield self.holds(body, inner)

    def _candidates(self, variable, guard, bound):
        """More samples keep the earlier ones. They cluster at the limits that the guard names."""
        rng = random.Random(0)
        shape, near = [size(axis, self.dims) for axis in variable.shape], []
        if variable.data[1] == "real" and any(map(callable, self.point.values())):
            # What is said of a function often binds only close to a given point.
            shift = on.scaled(CLOSE, [[Fraction(i + 2)] * shape[1] for i in range(shape[0])])
            given = [on.scaled(ZERO, shift), *self._values_of_shape(*shape)]
            near = [move(x, shift) for x in given for move in (on.plus, on.minus)]
        if not variable.is_scalar:
            given = self._values_of_shape(*shape) if self.is_thorough else []
            along = [on.scaled(Fraction(i, 4), x) for x in given for i in range(-8, 9)]
            return near + along + [random_matrix(rng, *shape) for _ in range(self.samples)]
        ends = []
        for part in guard.args if guard.op == "and" else [guard]:
            if variable in part.args:
                for side in part.args:
                    if variable not in side.free:
                        try:
                            ends.append(self.number(side, bound))
                        except Undefined:
                            return []
        if variable.data[1] == "integer":
            reach = range(-self.samples, self.samples + 1)
            values = sorted({on.floor(end) + i for end in ends or [ZERO] for i in reach})
        else:
            values = [*ends, ZERO]
            if self.is_thorough:
                values += [sign * Fraction(10) ** i for sign in (1, -1) for i in range(-6, 7)]
            for _ in range(self.samples):
                share = Fraction(rng.randint(1, 31), 32)
                values.append(random_scalar(rng))
                for a, b in pairwise(ends):
                    values.append(on.add(on.multiply(share, a), on.multiply(1 - share, b)))
        return near + [[[x]] for x in values]

    @property
    def is_thorough(self):
        """A second look also tries far and tiny numbers, and multiples of the given vectors."""
        return self.samples >= 60

    def _values_of_shape(self, *shape):
        return [x for x in self.point.values() if not callable(x) and (len(x), len(x[0])) == shape]

    def number(self, term, bound):
        return self.value(term, bound)[0][0]

    def value(self, term, bound):
        if term.op == "num":
            return [[term.data]]
        if not term.free.isdisjoint(bound):
            return self._computed(term, bound)
        if term not in self._known:
            self._known[term] = self._computed(term, {})
        return self._known[term]

    def _computed(self, term, bound):
        op, args = term.op, term.args
        self._steps_left -= 1
        if self._steps_left < 0:
            raise CannotTell("too many steps")
        if op == "var" and term.data[1] == "dim":
            return [[Fraction(self.dims[term.data[0]])]]
        if op == "var":
            return bound.get(term) or self._drawn(term)
        if op in ("E", "given"):
            return self._over_outcomes(term, bound)
        if op in ("I", "zeros"):
            rows, columns = (size(axis, self.dims) for axis in term.shape)
            return on.unit(rows) if op == "I" else [[ZERO] * columns for _ in range(rows)]
        if op == "apply":
            return self._drawn(args[0])(on.whole(self.number(args[1], bound)))
        if op in ("call", "grad", "prox", "least_subgradient"):
            return self._of_function(term, bound)
        if op == "entries":
            each, count = self.function(args[0], bound), size(term.shape[0], self.dims)
            return [each([[Fraction(i + 1)]])[0] for i in range(count)]
        if op in ("diff", "jacobian"):
            return self._derivative(term, bound)
        if op == "coupled":
            return self._coupled(args, bound)
        if op == "if":
            return self.value(args[1] if self.holds(args[0], bound) else args[2], bound)
        if args and args[0].op == "lambda":
            return self._binder(term, bound)
        values = [self.value(arg, bound) for arg in args]
        if op == "blocks":
            bands = [values[i : i + term.data] for i in range(0, len(values), term.data)]
            lines = [line for band in bands for line in zip(*band, strict=True)]
            return [[x for piece in line for x in piece] for line in lines]
        if op in _OF_SCALARS:
            return [[_OF_SCALARS[op](*(value[0][0] for value in values))]]
        return _OF_MATRICES[op](*values)

    def _of_function(self, term, bound):
        f = self.function(term.args[0], bound)
        *steps, x = (self.value(arg, bound) for arg in term.args[1:])
        if term.op in ("call", "grad"):
            return f(x) if term.op == "call" else of.gradient(f, x)
        if not isinstance(f, of.Elastic):
            raise CannotTell(f"`{term.op}` of a formula")
        if not of.is_in_class("convex", f, [], []) or any(t[0][0] <= 0 for t in steps):
            raise Undefined
        return f.prox(steps[0][0][0], x) if steps else f.least_subgradient(x)

    def _derivative(self, term, bound):
        variable, body = term.args[0].args
        x = self.value(term.args[1], bound)
        finer = {}  # what is known here has too few digits for a difference quotient

        def f(y):
            if mp.prec not in finer:
                finer[mp.prec] = Meaning(self.dims, self.point, self.samples)
            value = finer[mp.prec].value(body, bound | {variable: y})
            if finer[mp.prec]._estimated:
                raise CannotTell("the derivative of an estimate")
            return value

        if body.is_random and self.space:
            raise CannotTell("the derivative of a random term")
        slopes = partial_derivatives(f, x)
        if term.op == "jacobian":
            return on.transposed([on.transposed(slope)[0] for slope in slopes])
        if not body.is_scalar:
            return slopes[0]
        entries = iter(slopes)
        return [[next(entries)[0][0] for _ in row] for row in x]

    def _coupled(self, args, bound):
        steps = [arg.args for arg in args if arg.op == "lambda"]
        start, which, index = (on.whole(self.number(arg, bound)) for arg in args[-3:])
        if index < start:
            raise Undefined
        state = [self.value(first, bound) for first in args[len(steps) : -3]]
        for t in range(start, index):
            now = [[[Fraction(t)]], *state]
            state = [
                self.value(body, bound | dict(zip(variables, now, strict=True)))
                if t + 1 < index or i == which
                else None
                for i, (*variables, body) in enumerate(steps, 1)
            ]
        return state[which - 1]

    def _binder(self, term, bound):
        op, (function, *limits) = term.op, term.args
        *variables, body = function.args

        def at(x, *others):
            return self.value(body, bound | dict(zip(variables, ([[x]], *others), strict=True)))

        if op in ("eigsum", "eigprod"):
            values = [at(x) for x in on.eigenvalues(self.value(limits[0], bound))]
            return reduce(on.plus if op == "eigsum" else on.times, values)
        if op in ("limit", "integral", "root") or limits[-1].op == "oo":
            if not term.is_scalar:
                raise CannotTell("an estimate of a matrix")
            ends = [mp.inf if end.op == "oo" else self.number(end, bound) for end in limits]
            self._estimated = True
            return [[_estimate(op, lambda x: on.inexact(at(x)[0][0]), *ends) or ZERO]]
        first, last = (on.whole(self.number(end, bound)) for end in (limits[0], limits[-1]))
        if last - first > self._steps_left:
            raise CannotTell("a long range")
        if last < first and op not in ("sum", "prod"):
            raise Undefined
        if op == "recurrence":
            start = self.value(limits[1], bound)
            return reduce(lambda state, t: at(Fraction(t), state), range(first, last), start)
        values = [at(Fraction(k)) for k in range(first, last + 1)]
        if op == "first":
            hits = (k for k, value in enumerate(values, first) if not on.is_zero(value))
            return [[Fraction(next(hits, last))]]
        if op == "sum":
            rows, columns = (size(axis, self.dims) for axis in term.shape)
            return reduce(on.plus, values, [[ZERO] * columns for _ in range(rows)])
        if op == "prod":
            return reduce(on.times, values, [[ONE]])
        return [[reduce(_OF_SCALARS["max" if op == "sup" else "min"], (v[0][0] for v in values))]]


def _is_stepped(term):
    return term.op in ("sum", "prod", "sup", "inf", "recurrence", "coupled", "factorial") or any(
        map(_is_stepped, term.args)
    )


def _ratio(small, large):
    above, below = on.inexact(on.norm(small)), abs(on.inexact(large[0][0]))
    return above / below if below else mp.inf if above else mp.zero


def _agreed(first, second):
    if abs(first - second) > ESTIMATE_ERROR / 100 * abs(second):
        raise CannotTell("two estimates disagree")
    return second


def _estimate(op, f, low=None, high=None):
    if op == "limit":
        try:
            return _agreed(f(Fraction(10**18)), f(Fraction(10**20 + 1)))
        except CannotTell:  # such as a recurrence, which is taken step by step
            return _agreed(f(Fraction(200)), f(Fraction(401)))
    if op == "root" and high != mp.inf:
        return _only_zero(f, on.inexact(low), on.inexact(high))
    if op == "integral":
        return _integral(f, on.inexact(low), on.inexact(high))
    if op == "sum":
        return _series(f, on.whole(low))
    if op == "prod":
        return mp.exp(_series(lambda k: on.inexact(on.log(f(k))), on.whole(low)))
    if op in ("sup", "inf"):
        terms = [f(Fraction(on.whole(low) + k)) for k in range(60)]
        return _agreed(*map(max if op == "sup" else min, (terms[:20], terms)))
    raise CannotTell(f"`{op}` over an infinite range")


def _integral(f, low, high):
    middle = low + (1 if high == mp.inf else (high - low) / 3)
    try:
        with mp.workdps(32):
            return _agreed(mp.quad(f, [low, high]), mp.quad(f, [low, middle, high]))
    except Undefined:
        raise CannotTell("an improper integral") from None


def _series(f, start):
    terms = [f(Fraction(k)) for k in range(start, start + 44)]
    if not abs(terms[-1]) < abs(terms[22]):  # extrapolation would give even these a value
        raise CannotTell("terms that do not fall")
    try:
        return _agreed(*(mp.levin().update(terms[:count])[0] for count in (36, 44)))
    except (ValueError, ZeroDivisionError):
        raise CannotTell("a series that extrapolation cannot take") from None


def _only_zero(f, low, high):
    grid = [(x, mp.sign(f(x))) for x in mp.linspace(low, high, 41)]
    zeros = [(x, x) for x, sign in grid if not sign]
    zeros += [(x, y) for (x, left), (y, right) in pairwise(grid) if left * right < 0]
    if len(zeros) > 1 or high < low:
        raise Undefined
    if not zeros:
        raise CannotTell("no change of sign")
    low, high = zeros[0]
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if f(low) * f(middle) > 0 else (low, middle)
    return mp.zero if low <= 0 <= high else low  # errors are relative, which says nothing near 0
