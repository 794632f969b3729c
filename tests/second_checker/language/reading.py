"""Syntax trees to terms, given what each name stands for."""

from itertools import pairwise

from ..errors import Rejected, require
from . import calls
from .binding import applied, bind, for_all, quantified
from .inference import IDENTITY, Open, alike, block_matrix, closed, mapped, product
from .negation import negation
from .shapes import (
    DIM,
    EIGENVALUE,
    INTEGER,
    ONE,
    REAL,
    SCALAR,
    Sort,
    afford,
    checked,
    domain_of,
    times,
)
from .syntax import Parser, names_in, parse
from .terms import (
    INFINITY,
    TRUE,
    UNIT,
    Term,
    compare,
    conjunction,
    defined,
    fresh,
    gap,
    is_function,
    is_integer,
    is_polynomial,
    make,
    number,
    subterms,
)

CONSTANTS = {"I": IDENTITY, "pi": make("pi")}
PLUS_INFINITY = ("name", "oo")
MINUS_INFINITY = ("negative", PLUS_INFINITY)
_MIRRORED = {"<": ">", ">": "<", "=": "="}


class Reader:
    """`names` maps to a term, an `Open`, or something with a method `call`, such as a `let`.

    `applied` collects each operator or relation that is written, with its named function.
    """

    def __init__(self, names=None, written=None, steps=None, parameters=frozenset(), applied=None):
        self.names = {} if names is None else names
        self.written = {} if written is None else written
        self.steps = {} if steps is None else steps
        self.parameters, self.applied = parameters, set() if applied is None else applied

    def knowing(self, names, are_parameters=False):
        require(not names.keys() & {"I", "pi", "oo"}, "a reserved name is bound")
        parameters = (
            self.parameters | names.keys() if are_parameters else self.parameters - set(names)
        )
        return Reader(self.names | names, self.written, self.steps, parameters, self.applied)

    def declare(self, name, meaning):
        require(name not in self.names, f"`{name}` is declared twice")
        require(name not in ("I", "pi", "oo"), f"`{name}` is reserved")
        is_called = is_function(meaning) if isinstance(meaning, Term) else hasattr(meaning, "call")
        require(not (is_called and name in calls.RESERVED), f"`{name}` is reserved")
        self.names[name] = meaning

    def binding(self, name, sort):
        var = fresh(sort)
        return var, self.knowing({name: var})

    def value(self, tree):
        value = _READERS[tree[0]](self, *tree[1:])
        require(isinstance(value, Open) or value.shape, "expected an expression, found a relation")
        return value

    def term(self, tree, shape=(None, None)):
        return closed(self.value(tree), shape)

    def formula(self, tree):
        formula = self.either(tree)
        require(formula.shape is None, "expected a relation")
        return formula

    def either(self, tree):
        return closed(_READERS[tree[0]](self, *tree[1:]))

    def lam(self, name_tree, sort, body):
        var, inner = self.binding(calls.bare_name(name_tree), sort)
        return bind(var, inner.term(body))

    def function(self, tree, domain=None):
        """A function as an argument: a name, `y : n -> e`, or a `let` of one parameter."""
        if tree[0] == "function":
            return self.lam(("name", tree[1]), Sort("real", (self.size(tree[2]), ONE)), tree[3])
        meaning = self.names.get(calls.bare_name(tree))
        if isinstance(meaning, Term):
            require(meaning.op == "var" and meaning.data[1].kind == "function", "no function")
            return meaning
        require(domain and hasattr(meaning, "call"), "expected a function")
        var = fresh(Sort("real", domain))
        return bind(var, closed(meaning.call([var])))

    def projection(self, tree):
        function = self.function(tree)
        require(function.op == "var" and function.data[1].is_set, "expected a set")
        return function

    def partition(self, tree):
        if tree[0] == "number":
            require(tree[1].denominator == 1 and 1 <= tree[1] <= 10**9, "a size is out of range")
            afford(tree[1])
            return (ONE * int(tree[1]),)
        if tree[0] == "name":
            var = self.names.get(tree[1])
            require(isinstance(var, Term), f"`{tree[1]}` is no size")
            require(var.op == "var" and var.data[1] == DIM, f"`{tree[1]}` is no size")
            return (((var.data[0],),),)
        if tree[0] == "matrix":
            require(len(tree[1]) == 1, "a partition is one row")
            return tuple(block for part in tree[1][0] for block in self.partition(part))
        require(tree[0] == "*", "expected a size")
        size = times(self.size(tree[1]), self.size(tree[2]))
        return tuple((part,) for part in size) if any(size) else (size,)

    def size(self, tree):
        return checked(sum(self.partition(tree), ()))

    def sized(self, build, *trees):
        """A leaf, built from these two sizes, whose partitions `block` may ask for."""
        term = build(tuple(map(self.size, trees)))
        self.written[term] = tuple(map(self.partition, trees))
        return term

    def read_term(self, text, shape=None):
        term = self.term(parse(text))
        require(shape in (None, term.shape), f"`{text[:60]}` has the wrong shape")
        return term

    def read_formula(self, text):
        return self.formula(parse(text))

    def read_function(self, text, sort, shape=None):
        parser = Parser(text)
        var, inner = self.binding(parser.name(), sort)
        parser.expect("->")
        body = inner.term(parser.finish(parser.expression()))
        require(shape in (None, body.shape), f"`{text[:60]}` has the wrong shape")
        return bind(var, body)


def _name(reader, name):
    meaning = reader.names.get(name) or CONSTANTS.get(name.removeprefix("@"))
    require(isinstance(meaning, Term | Open), f"`{name}` is not declared, or is no value")
    require(isinstance(meaning, Open) or not is_function(meaning), f"`{name}` needs an argument")
    return meaning


def _gap(reader, step):
    require(step in reader.steps, f"step {step} is not in scope")
    return gap(reader.steps[step])


def _power(reader, base, exponent, is_bare_t):
    exponent = reader.term(exponent)

    def raised(term):
        if term.shape == SCALAR:
            return term**exponent
        require(not is_bare_t, "`A^T` is ambiguous")
        if is_integer(exponent):
            return term**exponent
        is_half = exponent.op == "num" and exponent.data.denominator == 2
        require(is_half, "a matrix takes no such power")
        root = make("sqrt", term)
        return root if exponent.data.numerator == 1 else root**exponent.data.numerator

    return mapped(raised, reader.value(base))


def _quotient(reader, above, below):
    above, below = reader.value(above), reader.term(below)
    return mapped(lambda term: term / below, above)


def _entry(reader, tree, indices):
    if tree == ("name", "E") and "E" not in reader.names:
        return calls.call(reader, "E", indices)
    term, indices = reader.term(tree), [reader.term(index) for index in indices]
    if len(indices) == 1:
        require(ONE in term.shape, "an entry of a matrix has two indices")
        indices = [indices[0], UNIT] if term.shape[1] == ONE else [UNIT, indices[0]]
    require(len(indices) == 2, "too many indices")
    return make("entry", term, *indices)


def _chain(reader, signs, sides):
    ends = (PLUS_INFINITY, MINUS_INFINITY)
    values = [side if side in ends else reader.value(side) for side in sides]
    parts = []
    for sign, left, right in zip(signs, values, values[1:], strict=False):
        if type(left) is tuple:
            parts.append(_against_infinity(right, _MIRRORED.get(sign), left))
        elif type(right) is tuple:
            parts.append(_against_infinity(left, sign, right))
        else:
            parts.append(closed(alike(lambda a, b, sign=sign: make(sign, a, b), [left, right])))
    return conjunction(parts)


def _against_infinity(value, sign, end):
    require(type(value) is not tuple, "two infinities are compared")
    term, rises = closed(value), end == PLUS_INFINITY
    require(term.shape == SCALAR, "only a scalar is compared with `oo`")
    if sign == ("<" if rises else ">"):
        return defined(term)
    is_endless = term.op in ("sum", "prod", "integral") and term.args[2] is INFINITY
    require(sign == "=" and (is_endless or term.op == "limit"), "no such comparison with `oo`")
    level, index = fresh(REAL), fresh(term.args[0].data)
    partial = make(term.op, *term.args[:2], index) if is_endless else applied(term.args[0], index)
    passed = compare(partial, ">=" if rises else "<=", level)
    if term.op != "integral":
        return for_all(level, make("large", bind(index, passed)))
    start = fresh(REAL)
    beyond = for_all(index, passed, compare(index, ">=", start))
    return for_all(level, quantified("some", start, TRUE, beyond))


def _connective(reader, word, trees):
    formula = make(word, *map(reader.formula, trees))
    require(word == "and" or _is_decidable(formula), "`or` takes only comparisons")
    return formula


def _is_decidable(formula):
    if formula.op in ("and", "or"):
        return all(map(_is_decidable, formula.args))
    return formula.op in (*_MIRRORED, "<=", ">=", "!=", "invertible")


def _not(reader, tree):
    formula = negation(reader.formula(tree))
    require(formula, "`not` takes no such relation")
    return formula


def _member(reader, point, region):
    projection = reader.projection(region)
    point = reader.term(point, domain_of(projection))
    return make("=", applied(projection, point), point)


def _quantifier(reader, op, kind, name, shape, guard, body):
    if shape:
        var = reader.sized(lambda sizes: fresh(Sort("real", sizes)), *shape)
    else:
        var = fresh(INTEGER if kind == "integer" else REAL)
    inner = reader.knowing({name: var})
    return quantified(op, var, inner.formula(guard) if guard else TRUE, inner.formula(body))


def _within(reader, name, region, body):
    if calls.is_spectrum(region):
        var, inner = reader.binding(name, EIGENVALUE)
        return make("eig_all", bind(var, inner.formula(body)), reader.term(region[2][0]))
    projection = reader.projection(region)
    var, inner = reader.binding(name, Sort("real", domain_of(projection)))
    return for_all(var, inner.formula(body), make("=", applied(projection, var), var))


def _range(reader, guard, body):
    """`P for lo <= k <= hi`, with the variable told from the sides of the guard."""
    chains = guard[2] if guard[0] == "connective" else [guard]
    require(all(chain[0] == "chain" for chain in chains), "expected a range")
    sides = [side for chain in chains for side in chain[2]]
    first = chains[0][2]
    names = [side[1] for side in (first[1:2] if len(first) > 2 else first) if side[0] == "name"]
    names = [name for name in names if name not in (*CONSTANTS, "oo")]
    candidates = [name for name in names if name not in reader.names] or names
    require(len(candidates) == 1, "it is not clear which variable ranges")
    name = candidates[0]
    pairs = [pair for chain in chains for pair in pairwise(chain[2])]
    require(all(name in names_in(pair) for pair in pairs), "a part of a range lacks its variable")
    if len(sides) > 2 and body[:2] == ("connective", "and"):
        require(all(name in names_in(part) for part in body[2]), "a `for` takes in too much")
    var, inner = reader.binding(name, INTEGER)
    finite = [side for side in sides if side not in (PLUS_INFINITY, MINUS_INFINITY)]
    limits = [reader.term(side) for side in finite if name not in names_in(side)]
    conditions = [defined(limit) for limit in limits if not is_polynomial(limit)]
    formula = for_all(var, inner.formula(body), inner.formula(guard))
    return conjunction([*conditions, _over_integers(reader, name, formula)])


def _over_integers(reader, name, formula):
    """A formula whose text gives no sort for its bound name, which may hide only an integer."""
    hidden = reader.names.get(name)
    if hidden is not None:
        is_variable = isinstance(hidden, Term) and hidden.op == "var"
        require(is_variable and is_integer(hidden), f"`{name}` is no integer variable")
        require(hidden.data not in formula.free, f"`{name}` is both fixed and ranging")
        sizes = (size for part in subterms(formula) for size in part.shape or ())
        require(all(hidden.data[0] not in sum(size, ()) for size in sizes), f"`{name}` is a size")
    return formula


def _large(reader, name, body):
    var, inner = reader.binding(name, INTEGER)
    return _over_integers(reader, name, make("large", bind(var, inner.formula(body))))


def _growth(reader, name, tree):
    require(tree[0] == "chain" and tree[1] == ["="], "expected `e = O(g)`")
    left, right = tree[2]
    *others, order = right[1] if right[0] == "summands" else [right]
    op = order[1].removeprefix("@") if order[0] == "call" else None
    require(op in ("O", "o") and len(order[2]) == 1, "expected `e = O(g)`")
    require(order[1] not in reader.names, f"`{op}` is declared")
    if others:
        left = ("summands", [left, *(("negative", other) for other in others)])
    var, inner = reader.binding(name, INTEGER)
    sides = (bind(var, inner.term(side)) for side in (left, order[2][0]))
    return _over_integers(reader, name, make(op, *sides))


def _misplaced(reader, *parts):
    raise Rejected("a function or a `|` stands where it cannot")


def _of_one_shape(op):
    return lambda reader, *trees: alike(
        lambda *terms: make(op, *terms), [*map(reader.value, trees)]
    )


_READERS = {
    "number": lambda reader, value: number(value),
    "name": _name,
    "gap": _gap,
    "call": lambda reader, name, trees: calls.call(reader, name, trees),
    "summands": lambda reader, trees: _of_one_shape("add")(reader, *trees),
    "negative": lambda reader, tree: mapped(Term.__neg__, reader.value(tree)),
    "transpose": lambda reader, tree: mapped(
        lambda term: make("T", term), reader.value(tree), True
    ),
    "*": lambda reader, left, right: product(reader.value(left), reader.value(right)),
    "/": _quotient,
    ".*": _of_one_shape("hadamard"),
    "./": _of_one_shape("hadamard_div"),
    "^": _power,
    "entry": _entry,
    "matrix": lambda reader, rows: block_matrix([[*map(reader.value, row)] for row in rows]),
    "chain": _chain,
    "connective": _connective,
    "not": _not,
    "member": _member,
    "quantifier": _quantifier,
    "within": _within,
    "range": _range,
    "large": _large,
    "growth": _growth,
    "function": _misplaced,
    "given": _misplaced,
}
