"""The normal form of a term: a grid of polynomials, with a row and a column for each part."""

from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor

from ..language.shapes import ONE, SCALAR, is_explicit, require_small
from ..language.terms import INFINITY, is_function, is_integer, make, size_term, strict_arguments
from . import polynomials as ring


class Form:
    def __init__(self, shape, cells):
        self.shape, self.cells = shape, cells

    @classmethod
    def of(cls, shape, cell):
        return cls(
            shape, [[cell(i, j) for j in range(len(shape[1]))] for i in range(len(shape[0]))]
        )

    @cached_property
    def key(self):
        return self.shape, *(frozenset(cell.items()) for row in self.cells for cell in row)

    @cached_property
    def transpose(self):
        return Form.of(self.shape[::-1], lambda i, j: ring.transpose(self.cells[j][i]))

    @cached_property
    def negative(self):
        return Form.of(self.shape, lambda i, j: ring.negative(self.cells[i][j]))

    @property
    def scalar(self):
        return self.cells[0][0]

    @property
    def value(self):
        """The rational that this is, or None."""
        return ring.value_of(self.scalar) if self.shape == SCALAR else None

    @property
    def is_zero(self):
        return not any(map(any, self.cells))

    @property
    def is_symmetric(self):
        return self.shape == SCALAR or self.key == self.transpose.key

    def __mul__(self, other):
        if self.shape == SCALAR:
            return Form.of(other.shape, lambda i, j: ring.multiply(self.scalar, other.cells[i][j]))
        if other.shape == SCALAR:
            return other * self
        columns = list(zip(*other.cells, strict=True))
        cells = [[ring.add(map(ring.multiply, row, c)) for c in columns] for row in self.cells]
        return Form((self.shape[0], other.shape[1]), cells)


def normal(term):
    if term.form is None:
        require_small(term.shape)
        rule = _RULES.get(term.op)
        term.form = (rule and rule(term, *term.args)) or _opaque(term.shape, signature(term))
    return term.form


def signature(term):
    """What two terms share if they are one function at arguments of the same normal forms."""
    if term.op == "if":
        return term
    exact = [is_function(arg) or arg is INFINITY or arg.shape is None for arg in term.args]
    keys = (
        arg if is_exact else normal(arg).key for arg, is_exact in zip(term.args, exact, strict=True)
    )
    return term.op, term.data, *keys


@lru_cache(maxsize=65_536)
def divides_by_zero(term):
    """Such a term is nowhere defined, and its form is not to be used."""
    if term.op == "div" and normal(term.args[1]).is_zero:
        return True
    return term.op != "if" and any(map(divides_by_zero, strict_arguments(term)))


def vanishes(term):
    cells = (cell for row in normal(term).cells for cell in row)
    return not divides_by_zero(term) and all(map(ring.vanishes, cells))


def _scalar(polynomial):
    return Form(SCALAR, [[polynomial]])


def _opaque(shape, key, is_symmetric=False):
    def cell(i, j):
        if is_symmetric and i > j:
            return ring.letter((key, j, i), shape[0][j], shape[1][i], transposed=True)
        return ring.letter((key, i, j), shape[0][i], shape[1][j], is_symmetric and i == j)

    return Form.of(shape, cell)


def _identity(size):
    return Form.of((size, size), lambda i, j: ring.ONE if i == j else {})


def _add(term, *args):
    forms = [normal(arg).cells for arg in args]
    return Form.of(term.shape, lambda i, j: ring.add(cells[i][j] for cells in forms))


_inverted = set()


def _inverse(form):
    if form.shape == SCALAR:
        return _scalar(ring.reciprocal(form.scalar))
    if form.transpose.key in _inverted and not form.is_symmetric:
        return _inverse(form.transpose).transpose
    _inverted.add(form.key)
    return _opaque(form.shape, ("inv", form.key), form.is_symmetric)


def _power(term, base, exponent):
    count, form = normal(exponent).value, normal(base)
    if count is None or count.denominator != 1:
        return None
    if count < 0:
        count, form = -count, _inverse(form)
    if form.shape == SCALAR:
        sizes = [
            max(abs(c.numerator), c.denominator).bit_length() - 1 for c in form.scalar.values()
        ]
        if (count > 256 and len(sizes) > 1) or count * max(sizes, default=0) > 400_000:
            return None
        return _scalar(ring.power(form.scalar, int(count)))
    if count > 256:
        return None
    result = _identity(form.shape[0])
    for _ in range(int(count)):
        result = result * form
    return result


def _blocks(term, *args):
    bands = [
        [normal(arg).cells for arg in args[i : i + term.data]]
        for i in range(0, len(args), term.data)
    ]
    rows = [
        [cell for part in parts for cell in part]
        for band in bands
        for parts in zip(*band, strict=True)
    ]
    return Form(term.shape, rows)


def _trace(term, matrix):
    cells, size = normal(matrix).cells, matrix.shape[0]
    sizes = [normal(size_term((part,))).scalar for part in size]
    return _scalar(ring.add(ring.trace(cells[i][i], sizes[i]) for i in range(len(size))))


def _determinant(term, matrix):
    if not is_explicit(matrix.shape) or len(matrix.shape[0]) > 6:
        return None

    def expanded(rows):
        if not rows:
            return ring.ONE
        parts = []
        for j, cell in enumerate(rows[0]):
            if cell:
                minor = expanded([row[:j] + row[j + 1 :] for row in rows[1:]])
                parts.append(ring.multiply(ring.negative(cell) if j % 2 else cell, minor))
        return ring.add(parts)

    return _scalar(expanded(normal(matrix).cells))


def _floor(term, arg):
    if (value := normal(arg).value) is not None:
        return _scalar(ring.constant(floor(value)))
    return normal(arg) if is_integer(arg) else None


def _unit(term, index):
    place = normal(index).value
    if place is None or any(term.data) or Fraction(place).denominator != 1:
        return None
    if 1 <= place <= len(term.data):
        return Form.of((term.data, ONE), lambda i, _: ring.ONE if i + 1 == place else {})


def entry_as_product(matrix, row, column):
    for side, index in enumerate((row, column)):
        size = matrix.shape[side]
        if size != ONE or index.op != "num" or index.data != 1:
            unit = make("unit", index, data=size)
            matrix = matrix * unit if side else unit.T * matrix
    return matrix


_RULES = {
    "num": lambda term: _scalar(ring.constant(term.data)),
    "var": lambda term: _opaque(term.shape, term.data, term.data[1].symmetric),
    "I": lambda term: _identity(term.data),
    "zeros": lambda term: Form.of(term.shape, lambda i, j: {}),
    "add": _add,
    "neg": lambda term, arg: normal(arg).negative,
    "T": lambda term, arg: normal(arg).transpose,
    "mul": lambda term, left, right: normal(left) * normal(right),
    "div": lambda term, above, below: normal(above) * _inverse(normal(below)),
    "inv": lambda term, arg: _inverse(normal(arg)),
    "pow": _power,
    "blocks": _blocks,
    "trace": _trace,
    "det": _determinant,
    "floor": _floor,
    "sqrt": lambda term, arg: _opaque(term.shape, signature(term), is_symmetric=True),
    "unit": _unit,
    "entry": lambda term, *args: normal(entry_as_product(*args)),
}
