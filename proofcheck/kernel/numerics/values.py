"""The value of each operator: exact, or else an interval. Outside its domain it is `Undefined`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from .. import limits
from ..errors import Undecided
from ..language.derived import by_factorials
from ..language.shapes import Axis, leaves
from ..language.spectra import as_matrix_function
from ..language.terms import INFINITY, Term, Value, number, rows_of, system_of
from .evaluate import Evaluator, Undefined, geometric_ratio
from .intervals import Number, bounds, is_zero, negative, sign
from .matrices import Matrix, transposed, unit_matrix


def _arguments(at: Evaluator, term: Term) -> list[Matrix]:
    values, entries = [], 0
    for arg in term.args:
        values.append(value := at.matrix(arg))
        entries += len(value) * len(value[0])
    limits.spend(entries)
    return values


def _numbers(at: Evaluator, term: Term) -> list[Number]:
    return [value[0][0] for value in _arguments(at, term)]


def of_numbers(function: Callable[..., Number]) -> Value:
    """For a method of `Arithmetic` that is defined everywhere."""
    return lambda at, term: [[function(at.numbers, *_numbers(at, term))]]


def _size(axis: Axis) -> int:
    if any(leaf != 1 for leaf in leaves(axis)):
        raise Undecided("a matrix of any dimension cannot be evaluated")
    limits.spend(len(leaves(axis)) ** 2)
    return len(leaves(axis))


def literal(at: Evaluator, term: Term) -> Matrix:
    return [[term.data]]


def identity(at: Evaluator, term: Term) -> Matrix:
    return unit_matrix(_size(term.shape[0]))


def zeros(at: Evaluator, like: Term) -> Matrix:
    return [[Fraction(0)] * _size(like.shape[1]) for _ in range(_size(like.shape[0]))]


def total(at: Evaluator, term: Term) -> Matrix:
    if term.is_scalar:
        return [[reduce(at.numbers.add, _numbers(at, term))]]
    return reduce(at.numbers.plus, _arguments(at, term))


def negated(at: Evaluator, term: Term) -> Matrix:
    return [[negative(entry) for entry in row] for row in _arguments(at, term)[0]]


def product(at: Evaluator, term: Term) -> Matrix:
    left, right = _arguments(at, term)
    if term.args[0].is_scalar and term.is_scalar:
        return [[at.numbers.multiply(left[0][0], right[0][0])]]
    if term.args[0].is_scalar:
        return at.numbers.scaled(left[0][0], right)
    if term.args[1].is_scalar:
        return at.numbers.scaled(right[0][0], left)
    at.spend(len(left) * len(right) * len(right[0]) // 4)
    return at.numbers.times(left, right)


def quotient(at: Evaluator, term: Term) -> Matrix:
    above, [[below]] = _arguments(at, term)
    if is_zero(below):
        raise Undefined(term)
    return at.numbers.scaled(at.numbers.divide(Fraction(1), below), above)


def _inverse(at: Evaluator, user: Term, matrix: Matrix) -> Matrix:
    inverse = at.numbers.determinant_and_inverse(matrix)[1]
    if inverse is None:
        raise Undefined(user)
    return inverse


def inverse(at: Evaluator, term: Term) -> Matrix:
    return _inverse(at, term, *_arguments(at, term))


def power(at: Evaluator, term: Term) -> Matrix:
    base, [[exponent]] = _arguments(at, term)
    if not term.is_scalar:
        count = at.integer(term, term.args[1])
        return at.numbers.matrix_power(base if count >= 0 else _inverse(at, term, base), abs(count))
    [[x]] = base
    if is_zero(x) and bounds(exponent)[1] < 0:
        raise Undefined(term)
    if bounds(x)[1] < 0:
        exponent = Fraction(at.integer(term, term.args[1]))
    return [[at.numbers.power(x, exponent)]]


def square_root(at: Evaluator, term: Term) -> Matrix:
    (value,) = _arguments(at, term)
    if term.is_scalar and bounds(value[0][0])[1] >= 0:
        return [[at.numbers.sqrt(value[0][0])]]
    if term.is_scalar or not at.numbers.is_positive(value):
        raise Undefined(term)
    return at.numbers.square_root(value, at.roots)


def transpose(at: Evaluator, term: Term) -> Matrix:
    return transposed(*_arguments(at, term))


def blocks(at: Evaluator, term: Term) -> Matrix:
    bands = rows_of(_arguments(at, term), term.data)
    lines = (line for band in bands for line in zip(*band, strict=True))
    return [[entry for piece in line for entry in piece] for line in lines]


def choice(at: Evaluator, term: Term) -> Matrix:
    return at.matrix(term.args[1] if at.holds(term.args[0]) else term.args[2])


def trace(at: Evaluator, term: Term) -> Matrix:
    return [[at.numbers.total(row[i] for i, row in enumerate(_arguments(at, term)[0]))]]


def determinant(at: Evaluator, term: Term) -> Matrix:
    return [[at.numbers.determinant_and_inverse(*_arguments(at, term))[0]]]


def norm(at: Evaluator, term: Term) -> Matrix:
    return [[at.numbers.spectral_norm(*_arguments(at, term))]]


def logarithm(at: Evaluator, term: Term) -> Matrix:
    (x,) = _numbers(at, term)
    if bounds(x)[1] <= 0:
        raise Undefined(term)
    return [[at.numbers.log(x)]]


def factorial(at: Evaluator, term: Term) -> Matrix:
    if bounds(*_numbers(at, term))[1] < 0:
        raise Undefined(term)
    return [[at.numbers.factorial(at.integer(term, term.args[0]))]]


def binomial(at: Evaluator, term: Term) -> Matrix:
    if bounds(_numbers(at, term)[0])[1] < 0:
        raise Undefined(term)
    n, k = (at.integer(term, arg) for arg in term.args)
    return at.matrix(by_factorials(number(n), number(k))) if 0 <= k <= n else [[Fraction(0)]]


def least_eigenvalue(at: Evaluator, term: Term) -> Matrix:
    (value,) = _arguments(at, term)
    skew = at.numbers.minus(value, transposed(value))
    if any(sign(entry) for i, row in enumerate(skew) for entry in row[:i]):
        raise Undefined(term)
    return [[at.numbers.least_eigenvalue(value)]] if len(value) > 1 else value


def pseudoinverse(at: Evaluator, term: Term) -> Matrix:
    return at.numbers.pseudoinverse(*_arguments(at, term))


def kronecker(at: Evaluator, term: Term) -> Matrix:
    left, right = _arguments(at, term)
    for axis in term.shape:
        _size(axis)  # refuses one that is too large
    return [[at.numbers.multiply(a, b) for a in u for b in v] for u in left for v in right]


def stacked(at: Evaluator, term: Term) -> Matrix:
    return [[entry] for column in transposed(*_arguments(at, term)) for entry in column]


def over_spectrum(at: Evaluator, term: Term) -> Matrix:
    at.matrix(term.args[1])  # it must be defined even if the body ignores the eigenvalue
    return at.matrix(as_matrix_function(term))


def recurrence(at: Evaluator, term: Term) -> Matrix:
    step, start, first, index = term.args
    if at.integer(term, index) < at.integer(term, start):
        raise Undefined(term)
    value = at.matrix(first)
    for time, _ in pairwise(at.indices(term, start, index)):
        value = at.call(step, time, value)
    return value


def coupled(at: Evaluator, term: Term) -> Matrix:
    steps, firsts, which = system_of(term)
    start, index = term.args[-3], term.args[-1]
    if at.integer(term, index) < at.integer(term, start):
        raise Undefined(term)
    times = list(at.indices(term, start, index))[:-1]
    try:
        values = [at.matrix(first) for first in firsts]
        for time in times[:-1]:
            values = [at.call(step, time, *values) for step in steps]
    except Undefined:
        # This one might not read the value that is undefined, so that refutes nothing.
        raise Undecided("one of the coupled recurrences is undefined") from None
    return at.call(steps[which], times[-1], *values) if times else values[which]


def unit(at: Evaluator, term: Term) -> Matrix:
    index, size = at.integer(term, term.args[0]), _size(term.shape[0])
    if not 1 <= index <= size:
        raise Undefined(term)
    return [[Fraction(row == index)] for row in range(1, size + 1)]


def by_law(at: Evaluator, term: Term) -> Matrix:
    values = [at.matrix(arg) for arg in term.args[1:]]
    for law in at.laws:
        at.spend(1)
        left, right, variables, guards = law
        if (left.op, left.args[0]) != (term.op, term.args[0]) or law in at.laws_in_use:
            continue
        pairs = list(zip(left.args[1:], values, strict=True))
        there = at.at({x: value for x, value in pairs if x in variables})
        at.laws_in_use.add(law)  # or `f(y) = f(-y)` would lead back to itself for ever
        try:
            with suppress(Undecided, Undefined):
                if all(_is_same(there.matrix(pattern), value) for pattern, value in pairs):
                    if all(map(there.holds, guards)):
                        return there.matrix(right)
        finally:
            at.laws_in_use.remove(law)
    raise Undecided(f"nothing gives the value of `{term.op}` here")


def _is_same(first: Matrix, second: Matrix) -> bool:
    """Two equal intervals may hold different numbers, unless they are one value."""
    is_exact = all(isinstance(entry, Fraction) for row in first for entry in row)
    return first is second or (is_exact and first == second)


def _each(at: Evaluator, term: Term) -> Iterator[Matrix]:
    return (at.call(term.args[0], index) for index in at.indices(term, *term.args[1:]))


def finite_sum(at: Evaluator, term: Term) -> Matrix:
    return _geometric(at, term) or reduce(at.numbers.plus, _each(at, term), zeros(at, term))


def finite_product(at: Evaluator, term: Term) -> Matrix:
    return reduce(at.numbers.times, _each(at, term), unit_matrix(1))


def extreme(at: Evaluator, term: Term) -> Matrix:
    scalars = [value[0][0] for value in _each(at, term)]
    if not scalars:
        raise Undefined(term)
    return [[reduce(at.numbers.maximum if term.op == "sup" else at.numbers.minimum, scalars)]]


def _geometric(at: Evaluator, term: Term) -> Matrix | None:
    """A long geometric sum, by doubling its length."""
    ratio, numbers = geometric_ratio(term), at.numbers
    if ratio is None or term.args[2] is INFINITY:
        return None
    first, last = at.ends(term, *term.args[1:])
    if not 0 <= first <= last - 8:
        return None
    q = at.number(ratio)
    if isinstance(q, Fraction) and (limits.bits(q) - 1) * last > limits.EXACT_BITS:
        q = numbers.interval(q)
    total: Number = Fraction(0)
    power: Number = Fraction(1)
    for bit in bin(last - first + 1)[2:]:
        total = numbers.multiply(total, numbers.add(Fraction(1), power))
        power = numbers.multiply(power, power)
        if bit == "1":
            total, power = numbers.add(total, power), numbers.multiply(power, q)
    return [[numbers.multiply(numbers.integer_power(q, first), total)]]
