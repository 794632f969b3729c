"""Polynomials in commuting scalar atoms and non-commuting letters.

A polynomial maps `(monomial, word)` to a rational. A monomial is sorted pairs (atom, exponent).
A word is a tuple of letters, in which no stretch runs from one row to one column: such a stretch is
an atom. Atoms and letters are numbers, given out as they are first met.
"""

from fractions import Fraction
from itertools import pairwise

from ..errors import spend

ONE = {((), ()): 1}
_atoms, _letters = {}, {}
_transposed, _has_one_row, _has_one_column = [], [], []
_denominators = {}


def constant(value):
    return {((), ()): value} if value else {}


def value_of(polynomial):
    """The rational that a polynomial is, or None."""
    return 0 if not polynomial else polynomial.get(((), ())) if len(polynomial) == 1 else None


def _atom(key):
    return _atoms.setdefault(key, len(_atoms))


def atom(key):
    return {(((_atom(key), 1),), ()): 1}


def letter(key, row, column, is_symmetric=False, transposed=False):
    """A cell with these parts of a matrix that has no simpler form."""
    if not row and not column:
        return atom(key)
    if key not in _letters:
        own = _letters[key] = len(_transposed)
        _transposed.extend([own, own] if is_symmetric else [own + 1, own])
        _has_one_row.extend([not row, not column])
        _has_one_column.extend([not column, not row])
    own = _letters[key]
    return {((), (_transposed[own] if transposed else own,)): 1}


def _reversed(word):
    return tuple(_transposed[own] for own in reversed(word))


def transpose(polynomial):
    return {(monomial, _reversed(word)): c for (monomial, word), c in polynomial.items()}


def _accumulate(total, key, coefficient):
    if coefficient := total.get(key, 0) + coefficient:
        total[key] = coefficient
    else:
        del total[key]


def add(polynomials):
    total = {}
    for polynomial in polynomials:
        spend(len(polynomial))
        if total:
            for key, coefficient in polynomial.items():
                _accumulate(total, key, coefficient)
        else:
            total = dict(polynomial)
    return total


def negative(polynomial):
    return {key: -coefficient for key, coefficient in polynomial.items()}


def _merged(left, right):
    if not left or not right:
        return left or right
    exponents = dict(left)
    for own, exponent in right:
        _accumulate(exponents, own, exponent)
    return tuple(sorted(exponents.items()))


def _stretch(word):
    return ((_atom(("stretch", min(word, _reversed(word)))), 1),)


def _reduced(monomial, word):
    """Takes the scalar stretches out of a word."""
    cuts = [i + 1 for i, own in enumerate(word) if _has_one_column[own]]
    if _has_one_row[word[0]]:
        cuts.insert(0, 0)
    if len(cuts) < 2:
        return monomial, word
    for start, end in pairwise(cuts):
        monomial = _merged(monomial, _stretch(word[start:end]))
    return monomial, word[: cuts[0]] + word[cuts[-1] :]


def multiply(left, right):
    spend(2 * len(left) * len(right))
    total = {}
    for (monomial, word), coefficient in left.items():
        for (other, more), factor in right.items():
            key = (_merged(monomial, other), word + more)
            _accumulate(total, _reduced(*key) if word and more else key, coefficient * factor)
    return total


def power(polynomial, exponent):
    result = ONE
    while exponent:
        if exponent & 1:
            result = multiply(result, polynomial)
        if exponent := exponent >> 1:
            polynomial = multiply(polynomial, polynomial)
    return result


def trace(polynomial, size):
    """The trace of a square cell, whose size is the polynomial `size`."""
    parts = []
    for (monomial, word), coefficient in polynomial.items():
        cut = next((i + 1 for i, own in enumerate(word) if _has_one_column[own]), None)
        if not word:
            factor = size
        elif cut:
            factor = {(_stretch(word[cut:] + word[:cut]), ()): 1}
        else:
            spend(len(word) ** 2)
            turns = (w[i:] + w[:i] for w in (word, _reversed(word)) for i in range(len(word)))
            factor = atom(("trace", min(turns)))
        parts.append(multiply({(monomial, ()): coefficient}, factor))
    return add(parts)


def reciprocal(polynomial):
    """One over a scalar: a monomial, times an atom for the polynomial that remains."""
    if not polynomial:
        return atom("one over zero")
    monomials = [dict(monomial) for monomial, _ in polynomial]
    least = {own: min(m.get(own, 0) for m in monomials) for own in set().union(*monomials)}
    inverse = tuple(sorted((own, -exponent) for own, exponent in least.items() if exponent))
    rest = multiply(polynomial, {(inverse, ()): 1})
    scale = 1 / Fraction(rest[min(rest)])
    if len(rest) > 1:
        rest = multiply(rest, constant(scale))
        own = _atom(("denominator", frozenset(rest.items())))
        _denominators[own] = rest
        inverse = _merged(inverse, ((own, -1),))
    return {(inverse, ()): scale.numerator if scale.denominator == 1 else scale}


def vanishes(polynomial):
    """Whether a polynomial is zero once its denominators are cleared, the latest first."""
    while polynomial:
        present = {own for monomial, _ in polynomial for own, _ in monomial if own in _denominators}
        if not present:
            return False
        latest, by_exponent = max(present), {}
        for (monomial, word), coefficient in polynomial.items():
            rest = tuple(pair for pair in monomial if pair[0] != latest)
            by_exponent.setdefault(dict(monomial).get(latest, 0), {})[rest, word] = coefficient
        polynomial = {}
        for exponent in range(max(by_exponent), min(by_exponent) - 1, -1):
            spend(1)
            raised = multiply(polynomial, _denominators[latest])
            polynomial = add([raised, by_exponent.get(exponent, {})])
    return True
