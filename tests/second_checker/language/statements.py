"""The lines of a statement: its variables, hypotheses and conclusions."""

from dataclasses import dataclass, field

from ..errors import Rejected, require
from . import calls
from .lets import Abbreviation, Recurrence
from .reading import Reader
from .shapes import DIM, ONE, SCALAR, SIGNATURES, Sort
from .syntax import Parser
from .terms import compare, conjunction, conjuncts, is_integer, make, variable

_PROPERTIES = {
    "symmetric": lambda matrix: make("=", matrix.T, matrix),
    "invertible": lambda matrix: make("invertible", matrix),
    "positive_definite": lambda matrix: compare(matrix, ">", 0),
    "positive_semidefinite": lambda matrix: compare(matrix, ">=", 0),
}
_NEEDS = {"grad": {"differentiable", "smooth"}, "prox": {"convex", "strongly_convex"}}
_CLASSES = {
    "function": {"convex", "differentiable", "smooth", "strongly_convex", "lipschitz"},
    "map": {"lipschitz", "monotone", "strongly_monotone", "cocoercive"},
    "set": {"convex"},
}


@dataclass
class Statement:
    reader: Reader = field(default_factory=Reader)
    variables: list = field(default_factory=list)
    hypotheses: list = field(default_factory=list)
    conclusions: list = field(default_factory=list)

    @property
    def mentioned(self):
        return frozenset().union(*(f.free for f in self.hypotheses + self.conclusions))

    @property
    def is_random(self):
        return any(sort.random for _, sort in self.mentioned)

    def declare(self, name, sort):
        var = variable(name, sort)
        self.reader.declare(name, var)
        self.variables.append(var)
        return var


def read_statement(lines):
    statement = Statement()
    for number, line in enumerate(lines):
        try:
            parser, assumed = Parser(line), conjuncts(conjunction(statement.hypotheses))
            _read_line(statement, parser, number)
            parser.finish()
            _require_classes(statement.reader.applied, assumed)
        except Rejected as error:
            raise type(error)(f"line {number + 1}: {error}") from None
    require(statement.conclusions, "the statement shows nothing")
    return statement


def _require_classes(applied, assumed):
    for op, function in applied:
        classes = {part.op for part in assumed if part.args[0] is function}
        require(op not in _NEEDS or classes & _NEEDS[op], f"`{op}` needs a class assumed above")


def _read_line(statement, parser, number):
    is_random, word = bool(parser.take("random")), parser.next()
    require(not is_random or word in ("real", "vector", "matrix", "sequence"), "cannot be random")
    if word in ("assume", "show"):
        formula = statement.reader.formula(parser.formula())
        (statement.hypotheses if word == "assume" else statement.conclusions).append(formula)
    elif word == "let":
        _read_let(statement.reader, parser, number)
    elif word in _CLASSES:
        _read_functions(statement, parser, word)
    elif word in ("dim", "integer", "real"):
        for name in parser.listed(parser.name):
            statement.declare(name, DIM if word == "dim" else Sort(word, random=is_random))
    else:
        require(word in ("vector", "matrix", "sequence"), f"no line begins with `{word}`")
        _read_arrays(statement, parser, word, is_random)


def _attribute(parser):
    word = parser.name()
    require("_" not in word, "no such property")
    return f"{word}_{parser.name()}" if word in ("positive", "strongly") else word


def _read_arrays(statement, parser, word, is_random):
    names, sizes, properties = parser.listed(parser.name), [("number", 1)] * 2, []
    if word != "sequence" or parser.peek() == ":":
        parser.expect(":")
        sizes = parser.shape(word)
    while word == "matrix" and parser.take(","):
        properties.append(_attribute(parser))
    require(set(properties) <= _PROPERTIES.keys(), "unknown property")
    kind, is_symmetric = (
        word if word == "sequence" else "real",
        bool({*properties} - {"invertible"}),
    )
    for name in names:

        def declare(shape, name=name):
            return statement.declare(name, Sort(kind, shape, SCALAR, is_random, is_symmetric))

        var = statement.reader.sized(declare, *sizes)
        statement.hypotheses += [_PROPERTIES[property](var) for property in properties]


def _read_functions(statement, parser, word):
    names, reader, classes = parser.listed(parser.name), statement.reader, []
    parser.expect(":")
    domain = (reader.size(parser.size()), ONE)
    shape = SCALAR if word == "function" else domain
    if word == "map":
        parser.expect("->")
        shape = (reader.size(parser.size()), ONE)
    while parser.take(","):
        relation, constants = _attribute(parser), []
        require(relation in _CLASSES[word], f"no {word} is {relation}")
        if len(SIGNATURES[relation]) == 2:
            parser.expect("(")
            constants.append(reader.term(parser.expression()))
            parser.expect(")")
        classes.append(("projection" if word == "set" else relation, constants))
    require(classes or word != "set", "a set must be convex")
    for name in names:
        var = statement.declare(name, Sort("function", shape, domain, is_set=word == "set"))
        statement.hypotheses += [make(relation, var, *constants) for relation, constants in classes]


def _read_let(reader, parser, number):
    name, heads = parser.name(), []
    if parser.take("("):
        heads = parser.listed(parser.expression)
        parser.expect(")")
    parser.expect("=")
    body = parser.expression()
    require(not _has_quantifier(body), "a `for` stands in a `let`")
    if not heads:
        return reader.declare(name, reader.value(body))
    *parameters, last = heads
    is_step = last[0] == "summands" and last[1][1:] == [("number", 1)] and last[1][0][0] == "name"
    if is_step or last[0] == "name":
        parameters.append(last[1][0] if is_step else last)
    parameters = [calls.bare_name(parameter) for parameter in parameters]
    require(len(set(parameters)) == len(parameters), "a parameter is repeated")
    _require_declared(reader, body, set(parameters))
    if is_step:
        require(isinstance(reader.names.get(name), Recurrence), "a step before its first value")
        reader.names[name].set_step(reader, parameters, body, number)
    elif last[0] == "name":
        reader.declare(name, Abbreviation(reader, parameters, body))
    else:
        start = reader.term(last)
        require(start.op == "num" and is_integer(start), "a recurrence starts at an integer")
        reader.declare(name, Recurrence(reader, parameters, start, body))


def _has_quantifier(tree):
    if not isinstance(tree, tuple | list) or not tree:
        return False
    return tree[0] in ("range", "quantifier", "within", "large") or any(map(_has_quantifier, tree))


def _require_declared(reader, body, parameters):
    """A `let` that is never expanded must still use known names."""
    for name, is_called in calls.unbound_names(body):
        is_known = name in parameters or name in reader.names or calls.is_built_in(name, is_called)
        require(is_known, f"`{name}` is not declared")
