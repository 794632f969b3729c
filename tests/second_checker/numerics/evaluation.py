"""The value of a term and the truth of a formula, at given values and in one outcome.

Every value is a matrix of numbers. What has no value raises `Undefined`, and what cannot be told
raises `Unsettled`.
"""

from functools import lru_cache, reduce
from math import comb

from flint import fmpq

from ..errors import Rejected, require, spend
from ..language.binding import opened
from ..language.shapes import COMPARISONS, INTEGER, MEANS, SCALAR, is_explicit, require_small
from ..language.terms import INFINITY, fresh, gap, members, range_limits
from ..logic.definitions import definition
from ..logic.normal_forms import normal
from . import intervals as real
from . import matrices, slopes
from .intervals import Undefined, Unsettled
from .laws import by_law

_OF_NUMBERS = {
    **{op: getattr(real, op) for op in ("exp", "log", "sin", "cos", "atan", "floor", "factorial")},
    "abs": real.absolute,
    "min": real.minimum,
    "max": real.maximum,
    "pi": real.pi,
    "re": lambda x: x,
    "im": lambda x: fmpq(0),
}
_OF_MATRICES = {
    "add": lambda *parts: reduce(matrices.add, parts),
    "neg": lambda a: matrices.entrywise(lambda x: -x, a),
    "T": matrices.transpose,
    "inv": matrices.inverse,
    "pinv": matrices.pseudoinverse,
    "div": lambda a, b: matrices.scaled(real.reciprocal(b[0][0]), a),
    "det": lambda a: [[matrices.determinant(a)]],
    "norm": lambda a: [[matrices.norm(a)]],
    "fro": lambda a: [[matrices.frobenius(a)]],
    "trace": lambda a: [[sum(row[i] for i, row in enumerate(a))]],
    "hadamard": lambda a, b: matrices.entrywise(lambda x, y: x * y, a, b),
    "kron": lambda a, b: [[x * y for x in p for y in q] for p in a for q in b],
    "vec": lambda a: [[x] for x in matrices.entries(matrices.transpose(a))],
    "diag": lambda a: [[x * int(i == j) for j in range(len(a))] for i, (x,) in enumerate(a)],
}
_FOLDS = {"sup": real.maximum, "inf": real.minimum, "prod": lambda x, y: real.tamed(x * y)}


@lru_cache(maxsize=4096)
def named(binder, count=1):
    """Variables for `count` nested binders, and the body at them."""
    variables = []
    for _ in range(count):
        variables.append(fresh(binder.data))
        binder = opened(binder, variables[-1])
    return *variables, binder


_definition = lru_cache(maxsize=4096)(definition)


def each(function, things):
    """A list of results. One that is undefined outweighs one that is unsettled."""
    results, doubt = [], None
    for thing in things:
        try:
            results.append(function(thing))
        except Unsettled as error:
            doubt = error
    if doubt:
        raise doubt
    return results


class Evaluator:
    """`known` has enclosures of terms, and `roots` guesses at square roots of matrices."""

    def __init__(self, laws=(), known=None, roots=(), tree=None):
        self.laws, self.known, self.roots, self.tree = laws, known or {}, roots, tree
        self.outer, self.given, self.outcome = None, {}, None
        self.done, self.by_outcome = {}, {}

    def _copy(self, outer, given, outcome):
        other = Evaluator(self.laws, self.known, self.roots, self.tree)
        other.outer, other.given, other.outcome = outer, given, outcome
        return other

    def at(self, values):
        """The evaluator with these matrices for more variables."""
        return self._copy(self, {var.data: value for var, value in values.items()}, self.outcome)

    def in_outcome(self, outcome):
        if outcome not in self.by_outcome:
            other = self._copy(self.outer and self.outer.in_outcome(outcome), self.given, outcome)
            other.by_outcome = self.by_outcome
            self.by_outcome[outcome] = other
        return self.by_outcome[outcome]

    def owner(self, *terms):
        """The outermost evaluator that has values for these terms, which keeps their results."""
        while self.outer and all(self.given.keys().isdisjoint(term.free) for term in terms):
            self = self.outer
        return self

    def number(self, term):
        return self.value(term)[0][0]

    def value(self, term):
        owner = self.owner(term)
        if term not in owner.done:
            spend(5)
            require_small(term.shape)
            if not is_explicit(term.shape):
                raise Unsettled("a size is not a number")
            owner.done[term] = owner.known.get(term) or owner._value(term)
        return owner.done[term]

    def _value(self, term):
        op, args = term.op, term.args
        if op in _OF_NUMBERS:
            return [[_OF_NUMBERS[op](*each(self.number, args))]]
        if op in _OF_MATRICES:
            return _OF_MATRICES[op](*each(self.value, args))
        if op in ("apply", "grad", "prox", "least_subgradient"):
            return by_law(self, term)
        if op in ("diff", "jacobian"):
            return slopes.value(self, term)
        if op in ("sum", *_FOLDS):
            return self._range(term, *args)
        if op in _SPECIAL:
            return _SPECIAL[op](self, term, *args)
        if meaning := _definition(term):
            return self.value(meaning)
        raise Unsettled(f"`{op}` has no value here")

    def _variable(self, term):
        if term.data in self.given:
            return self.given[term.data]
        return self._from_tree(term)

    def _from_tree(self, term, *args):
        if self.tree is None or self.outcome is None:
            raise Unsettled("a variable or a mean has no value")
        return self.tree.value(self, term)

    def _mean(self, term, *args):
        if not args[0].random:
            each(lambda time: real.integer(self.number(time)), args[1:])
            return self.value(args[0])
        if self.tree is None:
            raise Unsettled("a mean needs a tree")
        return self.tree.mean(self, term)

    def _product(self, term, left, right):
        a, b = each(self.value, (left, right))
        if left is right and left.shape == SCALAR:
            return [[real.square(a[0][0])]]
        if SCALAR in (left.shape, right.shape):
            result = (
                matrices.scaled(a[0][0], b) if left.shape == SCALAR else matrices.scaled(b[0][0], a)
            )
        else:
            result = matrices.multiply(a, b)
        return matrices.entrywise(real.tamed, result)

    def _power(self, term, *args):
        base, ((exponent,),) = each(self.value, args)
        if term.shape == SCALAR:
            return [[real.power(base[0][0], exponent)]]
        return matrices.power(base, real.integer(exponent))

    def _is_symmetric(self, term):
        value = self.value(term)
        by_form = not matrices.is_exact(value) and normal(term).is_symmetric
        return by_form or matrices.is_symmetric(value)

    def _square_root(self, term, arg):
        if not (self._is_symmetric(arg) and matrices.is_definite(self.value(arg), ">=")):
            raise Undefined("the root of what is not nonnegative")
        return matrices.square_root(self.value(arg), self.roots)

    def _extreme_eigenvalue(self, term, arg):
        if not self._is_symmetric(arg):
            raise Undefined("the matrix is not symmetric")
        sign = 1 if term.op == "eigmax" else -1
        return [[sign * matrices.largest_eigenvalue(matrices.scaled(sign, self.value(arg)))]]

    def _blocks(self, term, *args):
        cells, width = each(self.value, args), term.data
        bands = [cells[i : i + width] for i in range(0, len(cells), width)]
        return [matrices.entries(parts) for band in bands for parts in zip(*band, strict=True)]

    def place(self, index, size):
        place = real.integer(self.number(index))
        if not 1 <= place <= len(size):
            raise Undefined("an index is out of range")
        return place - 1

    def _entry(self, term, matrix, *indices):
        i, j = each(lambda side: self.place(indices[side], matrix.shape[side]), (0, 1))
        return [[self.value(matrix)[i][j]]]

    def _unit(self, term, index):
        return [[x] for x in matrices.identity(len(term.data))[self.place(index, term.data)]]

    def _binomial(self, term, *args):
        n, k = each(lambda arg: real.integer(self.number(arg)), args)
        if n < 0:
            raise Undefined("a binomial of a negative number")
        spend(max(min(k, n - k), 0) * n.bit_length())
        return [[real.tamed(fmpq(comb(n, k) if k >= 0 else 0))]]

    def _if(self, term, condition, then, otherwise):
        return self.value(then if self.holds(condition) else otherwise)

    def _over(self, var, low, high):
        spend(10 * max(high - low + 1, 0))
        return (self.at({var: [[fmpq(k)]]}) for k in range(low, high + 1))

    def _range(self, term, binder, *limits):
        if INFINITY in limits:
            raise Unsettled("an infinite range")
        low, high = each(self.number, limits)
        try:
            low, high = each(real.integer, (low, high))
        except Undefined:
            if real.lower(high - low) >= 0 or term.op in ("sup", "inf"):
                raise
            raise Unsettled("a range between fractions may be empty") from None
        var, body = named(binder)
        values = each(lambda inner: inner.value(body), self._over(var, low, high))
        if term.op == "sum":
            start = [[fmpq(0)] * len(term.shape[1]) for _ in term.shape[0]]
            return reduce(
                lambda a, b: matrices.entrywise(real.tamed, matrices.add(a, b)), values, start
            )
        if not values and term.op != "prod":
            raise Undefined("an extreme of nothing")
        return [[reduce(_FOLDS[term.op], [value[0][0] for value in values] or [fmpq(1)])]]

    def _recurrence(self, term, *args):
        start, index = each(lambda arg: real.integer(self.number(arg)), args[:2])
        if index < start:
            raise Undefined("an index before the start")
        firsts, steps = members(term)
        owner = self.owner(args[0], *args[2:])
        states = owner.done.setdefault((args[0], *args[2:]), [])
        if not states:
            states.append(each(owner.value, firsts))
        spend(20 * max(index - start - len(states), 0))

        def stepped(step):
            *variables, body = named(step, len(steps) + 1)
            values = [[[fmpq(start + len(states) - 1)]], *states[-1]]
            return owner.at(dict(zip(variables, values, strict=True))).value(body)

        while len(states) <= index - start:
            try:
                states.append([matrices.entrywise(real.tamed, x) for x in each(stepped, steps)])
            except Undefined:
                if len(steps) == 1:
                    raise
                if len(states) == index - start:
                    stepped(steps[term.data])
                raise Unsettled("one of several recurrences is undefined") from None
        return states[index - start][term.data]

    def _over_spectrum(self, term, binder, matrix):
        self.value(matrix)
        if meaning := _definition(term):
            return self.value(meaning)
        raise Unsettled("the body is no rational function")

    def holds(self, formula):
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return self._connective(op == "or", [(self, arg) for arg in args])
        if op == "defined":
            return bool(self.value(args[0]))
        if op == "invertible":
            return real.has_sign(matrices.determinant(self.value(args[0])), "!=")
        if op in COMPARISONS:
            return self._comparison(formula)
        if op == "all":
            return self._connective(False, self._instances(formula))
        if op in MEANS and self.tree:
            return self.tree.relation(self, formula)
        raise Unsettled(f"`{op}` cannot be evaluated")

    def _connective(self, decisive, parts):
        """An unsettled comparison of defined terms does not matter beside a decisive part."""
        try:
            return (any if decisive else all)(each(lambda part: part[0].holds(part[1]), parts))
        except Unsettled:
            each(lambda part: part[0]._evaluate_sides(part[1]), parts)
            for inner, formula in parts:
                try:
                    if inner.holds(formula) == decisive:
                        return decisive
                except Unsettled:
                    continue
            raise

    def _evaluate_sides(self, formula):
        if formula.op in ("and", "or"):
            each(self._evaluate_sides, formula.args)
        elif formula.op in COMPARISONS or formula.op == "invertible":
            each(self.value, formula.args)
        else:
            self.holds(formula)

    def _comparison(self, formula):
        op, difference = formula.op, gap(formula)
        if op in ("=", "!="):
            return matrices.is_nonzero(self.value(difference)) == (op == "!=")
        value, op = self.value(difference), ">=" if "=" in op else ">"
        return self._is_symmetric(difference) and matrices.is_definite(value, op)

    def is_true(self, formula):
        try:
            return self.holds(formula)
        except Undefined:
            return False

    def _instances(self, quantifier):
        """The evaluator and the body at each integer of a finite range."""
        var, where = named(quantifier.args[0])
        guard, body = where.args
        try:
            limits = range_limits(guard, var)
            require(var.data[1] == INTEGER and len(limits) == 2, "no finite range")
            low, high = (real.integer(self.number(limit)) for limit in limits)
        except Rejected as error:
            raise Unsettled(f"a quantifier cannot be evaluated: {error}") from None
        return [(inner, body) for inner in self._over(var, low, high)]

    def fails(self, formula):
        """Whether a formula is false or undefined, which one part can settle."""
        try:
            if formula.op == "and":
                parts = [(self, arg) for arg in formula.args]
            elif formula.op == "all":
                parts = self._instances(formula)
            else:
                return not self.holds(formula)
        except Undefined:
            return True
        return any_settled(lambda part: part[0].fails(part[1]), parts)


def any_settled(test, things):
    doubt = None
    for thing in things:
        try:
            if test(thing):
                return True
        except Unsettled as error:
            doubt = error
    if doubt:
        raise doubt
    return False


_SPECIAL = {
    "num": lambda _, term: [[real.tamed(real.rational(term.data))]],
    "I": lambda _, term: matrices.identity(len(term.data)),
    "zeros": lambda _, term: [[fmpq(0)] * len(term.shape[1]) for _ in term.shape[0]],
    "var": Evaluator._variable,
    "at": Evaluator._from_tree,
    "E": Evaluator._mean,
    "mul": Evaluator._product,
    "pow": Evaluator._power,
    "sqrt": Evaluator._square_root,
    "eigmin": Evaluator._extreme_eigenvalue,
    "eigmax": Evaluator._extreme_eigenvalue,
    "blocks": Evaluator._blocks,
    "entry": Evaluator._entry,
    "unit": Evaluator._unit,
    "binomial": Evaluator._binomial,
    "if": Evaluator._if,
    "recurrence": Evaluator._recurrence,
    "eig_sum": Evaluator._over_spectrum,
    "eig_prod": Evaluator._over_spectrum,
}
