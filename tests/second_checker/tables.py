"""Functions that are given by a table, and exist by an interpolation theorem."""

from itertools import permutations

from .errors import require
from .fields import field, items, rows
from .language.shapes import ONE, SCALAR, Sort
from .language.syntax import Parser
from .language.terms import ZERO, compare, make, variable
from .numerics.evaluation import Evaluator

# The number of constants, and the length of a row.
_CLASSES = {
    "smooth": (2, 3),
    "strongly_convex": (1, 3),
    "convex_lipschitz": (1, 3),
    "lipschitz": (1, 2),
    "strongly_monotone": (1, 2),
    "cocoercive": (1, 2),
    "projection": (0, 2),
}


def read_table(name, record, reader, scope):
    """Declares the function. Returns the conditions, and the facts that hold if those do."""
    kind, texts = field(record, "class", str), rows(record, "rows")
    require(kind in _CLASSES, "no such class")
    count, width = _CLASSES[kind]
    constants = [reader.read_term(text, SCALAR) for text in items(record, "constants", str, [])]
    require(len(constants) == count, "the wrong number of constants")
    require(1 <= len(texts) <= 60 and all(len(row) == width for row in texts), "malformed rows")
    domain, shape = (reader.read_term(text).shape for text in texts[0][:2])
    require(domain[1] == shape[1] == ONE and (width == 2 or shape == SCALAR), "malformed rows")
    shapes = (domain, shape, domain)
    table = [[reader.read_term(*cell) for cell in zip(row, shapes, strict=False)] for row in texts]
    for term in (*constants, *(cell for row in table for cell in row)):
        require(not scope.need_defined(term).free, "a table has a variable")
    parser = Parser(name)
    f = variable(parser.finish(parser.name()), Sort("function", shape, domain))
    reader.declare(f.data[0], f)
    conditions, facts = (_function if width == 3 else _map)(kind, f, constants, table)
    return conditions, facts + [make("=", make("apply", f, row[0]), row[1]) for row in table]


def _square(vector):
    return vector.T * vector


def _function(kind, f, constants, table):
    mu, bound = ZERO if kind == "convex_lipschitz" else constants[0], constants[-1]
    conditions = [compare(mu, "<", bound) if kind == "smooth" else compare(bound, ">=", 0)]
    for (x, u, g), (y, v, h) in permutations(table, 2):
        excess = u - v - h.T * (x - y) - mu / 2 * _square(x - y)
        if kind == "smooth":
            conditions.append(
                compare(2 * (bound - mu) * excess, ">=", _square(g - h - mu * (x - y)))
            )
        else:
            conditions.append(compare(excess, ">=", 0))
    facts = [make("strongly_convex", f, mu)]
    if kind == "smooth":
        largest = -mu if Evaluator().fails(compare(bound, ">=", -mu)) else bound
        facts.append(make("smooth", f, largest))
        return conditions, facts + [make("=", make("grad", f, x), g) for x, _, g in table]
    if kind == "convex_lipschitz":
        conditions += [compare(_square(g), "<=", bound**2) for _, _, g in table]
        facts.append(make("lipschitz", f, bound))
    return conditions, facts + [make("subgradient", g, f, x) for x, _, g in table]


def _map(kind, f, constants, table):
    signs = {"lipschitz": ">=", "cocoercive": ">"}
    conditions = [compare(constants[0], signs[kind], 0)] if kind in signs else []
    for (x, u), (y, v) in permutations(table, 2):
        dx, du = x - y, u - v
        conditions.append(compare(dx, "!=", 0))
        if kind == "projection":
            conditions.append(compare((x - u).T * (v - u), "<=", 0))
        elif kind == "lipschitz":
            conditions.append(compare(_square(du), "<=", constants[0] ** 2 * _square(dx)))
        else:
            side = du if kind == "cocoercive" else dx
            conditions.append(compare(du.T * dx, ">=", constants[0] * _square(side)))
    return conditions, [make(kind, f, *constants)]
