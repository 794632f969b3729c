"""A statement: declarations, hypotheses, abbreviations and what is shown, one line each."""

from __future__ import annotations

from collections.abc import Iterable

from .. import limits
from ..errors import InputError
from .inference import built, combined
from .names import CONSTANTS, FUNCTIONS, Let, Names, is_word
from .shapes import SCALAR, is_square, shape_text
from .syntax import Node, Parser, bracketed_mean, counted
from .terms import OPERATORS, RANGE_BINDERS, TAKES_FUNCTION, Term, conjuncts, make, variable, zeros

DECLARATIONS = (
    "dim",
    "real",
    "integer",
    "sequence",
    "matrix",
    "vector",
    "function",
    "map",
    "set",
    "random",
)
_CLASSES = {
    "function": ("convex", "strongly convex", "differentiable", "smooth", "lipschitz"),
    "map": ("lipschitz", "monotone", "strongly monotone", "cocoercive"),
    "set": ("convex",),
}


class Statement:
    """True when, wherever the hypotheses are defined and hold, so do the conclusions."""

    def __init__(self, lines: Iterable[str] = (), parent: Statement | None = None) -> None:
        self.names: Names = Names(parent.names if parent else None, of_statement=True)
        self.variables: list[Term] = list(parent.variables) if parent else []
        self.hypotheses: list[Term] = list(parent.hypotheses) if parent else []
        self.conclusions: list[Term] = []
        self._steps: int = parent._steps if parent else 0
        for line in lines:
            self.read(line)

    @property
    def is_random(self) -> bool:
        """Whether it speaks of a random variable."""
        return any(x.is_random for part in self.hypotheses + self.conclusions for x in part.free)

    @limits.metered()
    def read(self, line: str) -> None:
        parser = Parser(line, self.names.meanings)
        keyword = parser.expect(*DECLARATIONS, "let", "assume", "show").text
        known = len(self.hypotheses)
        if keyword in _CLASSES:
            self._functions(keyword, parser)
        elif keyword == "random":
            self._declaration(
                parser.expect("real", "vector", "matrix", "sequence").text, parser, True
            )
        elif keyword in DECLARATIONS:
            self._declaration(keyword, parser)
        elif keyword == "let":
            self._let(parser)
        else:
            tree = parser.formula()
            parser.finish()
            formulas = self.hypotheses if keyword == "assume" else self.conclusions
            formulas += conjuncts(self.names.formula(tree))
        parser.finish()
        classes = {(h.op, h.args[0]) for h in self.hypotheses[known:] if h.op in TAKES_FUNCTION}
        if classes:
            limits.spend(len(self.names.properties))
            self.names.properties |= classes

    def _functions(self, keyword: str, parser: Parser) -> None:
        tokens = parser.separated(parser.name)
        parser.expect(":")
        size = self.names.axis(parser.size())
        values = 1 if keyword == "function" else size
        if keyword == "map":
            parser.expect("->")
            values = self.names.axis(parser.size())
        classes = []
        while parser.accept(","):
            classes.append(self._class(keyword, parser))
        if keyword == "set" and not classes:
            raise InputError("a set must be declared `, convex`", parser.peek().position)
        for token in tokens:
            declared = variable(
                token.text, "set" if keyword == "set" else "function", (values, size)
            )
            self.names.declare(_plain(token.text, token.position), declared, token.position)
            self.variables.append(declared)
            for op, constants, position in classes:
                self.hypotheses.append(built(combined(op, [declared, *constants], position)))

    def _class(self, keyword: str, parser: Parser) -> tuple[str, list[Term], int]:
        position, prefix = parser.peek().position, "strongly " * bool(parser.accept("strongly"))
        word = parser.atom()
        if word.op not in ("name", "call") or prefix + word.data not in _CLASSES[keyword]:
            raise InputError(f"a {keyword} may be {', '.join(_CLASSES[keyword])}", position)
        op = "projection" if keyword == "set" else (prefix + word.data).replace(" ", "_")
        constants = counted(word, (OPERATORS[op].arguments or 1) - 1)
        return op, [self.names.term(node) for node in constants], position

    def _declaration(self, keyword: str, parser: Parser, is_random: bool = False) -> None:
        tokens = parser.separated(parser.name)
        sort, shape, properties = keyword, SCALAR, []
        if keyword == "sequence" and parser.accept(":"):
            rows, columns = map(self.names.axis, parser.sides(may_be_column=True))
            shape = rows, columns
        elif keyword in ("matrix", "vector"):
            rows, columns = map(self.names.axis, parser.shape(keyword))
            shape = rows, columns
            while parser.accept(","):
                word = parser.expect("symmetric", "invertible", "positive")
                if not is_square(shape):
                    message = f"only a square matrix can be {word.text}, not {shape_text(shape)}"
                    raise InputError(message, word.position)
                if word.text == "positive":
                    word = parser.expect("definite", "semidefinite")
                properties.append(word.text)
            sort = "symmetric" if set(properties) - {"invertible"} else "real"
        if is_random:
            sort = "process" if sort == "sequence" else "random"
        for token in tokens:
            declared = variable(token.text, sort, shape)
            self.names.declare(_plain(token.text, token.position), declared, token.position)
            self.variables.append(declared)
            self.hypotheses += [_property(name, declared) for name in properties]

    def _let(self, parser: Parser) -> None:
        head = parser.atom()
        if head.op not in ("name", "call"):
            raise InputError("expected the name that `let` defines", head.position)
        name = _plain(head.data, head.position)
        parser.expect("=")
        body = parser.expression()
        parser.finish()
        *fixed, last = head.args or (None,)
        if last is not None and last.op == "add":
            self._recurrence_step(head, body)
            return
        starts_recurrence = last is not None and last.op != "name"
        parameters = _parameters(fixed if starts_recurrence else head.args)
        body = self._resolved(body, set(parameters))
        let = Let(parameters, body)
        if last is not None and starts_recurrence:
            start = self.names.term(last)
            if start.op != "num" or start.data.denominator != 1:
                raise InputError("a recurrence starts at an integer", last.position)
            let = Let((*parameters, ""), body, start)
        elif not parameters:
            self.names.draft(body)  # so that a shape error is reported where it stands
        self.names.declare(name, let, head.position)

    def _recurrence_step(self, head: Node, body: Node) -> None:
        *fixed, last = head.args
        if len(last.args) != 2 or (last.args[1].op, last.args[1].data) != ("number", 1):
            raise InputError("the step of a recurrence is written `x(t + 1)`", last.position)
        parameters = _parameters([*fixed, last.args[0]])
        let = self.names.meanings.get(head.data)
        if not isinstance(let, Let) or let.start is None or let.step is not None:
            message = f"a step of `{head.data}` follows its first value, such as `{head.data}(1)`"
            raise InputError(f"{message}, and only once", head.position)
        if let.parameters[:-1] != parameters[:-1]:
            raise InputError("both lines of a recurrence name the same parameters", head.position)
        body = self._resolved(body, set(parameters))
        self._steps += 1
        self.names.meanings[head.data] = Let(parameters, let.body, let.start, body, self._steps)

    def _resolved(self, node: Node, local: set[str]) -> Node:
        """A `let` may use only earlier names, and its built-in words are marked as such, so that
        nothing in it can come to mean something else later."""
        limits.spend(1 + len(local) // 16)
        if node.op == "entry" and node.args[0].op == "name" and node.args[0].data not in local:
            node = bracketed_mean(node, self.names.meanings)
        if node.op in ("name", "call") and node.data not in local and node.data not in CONSTANTS:
            is_function = node.op == "call" and node.data in FUNCTIONS
            if not is_function and node.data not in self.names.meanings:
                word = node.data.removeprefix("@")
                if node.op == "name" or not is_word(word):
                    raise InputError(f"`{node.data}` is not declared", node.position)
                node = node._replace(data=f"@{word}")
        if node.op in ("for", "forall", "exists", "eigall", "eventually", "asymptotic"):
            raise InputError("`for` cannot stand in a `let`", node.position)
        args, head = node.args, []
        word = node.data.removeprefix("@") if node.op == "call" else None
        if word not in FUNCTIONS and not str(node.data).startswith("@"):
            word = None  # the user's own
        if node.op == "lambda":
            head, args, local = [self._resolved(args[0], local)], args[1:], local | {node.data}
        if (
            word in (*RANGE_BINDERS, "limit", "entries", "first", "diff_at", "jacobian")
            and len(args) > 1
        ):
            bound = {args[1].data} if args[1].op == "name" else set()
            args, head = args[2:], [self._resolved(args[0], local | bound), args[1]]
        return node._replace(args=(*head, *(self._resolved(arg, local) for arg in args)))


def _plain(name: str, position: int) -> str:
    if name.startswith("@"):
        raise InputError("a name cannot start with `@`", position)
    return name


def _parameters(nodes: Iterable[Node]) -> tuple[str, ...]:
    names: list[str] = []
    for node in nodes:
        limits.spend(len(names))
        if node.op != "name" or node.data in (*names, *CONSTANTS):
            raise InputError("expected a new name as the parameter", node.position)
        names.append(node.data)
    return tuple(names)


def _property(name: str, matrix: Term) -> Term:
    if name == "symmetric":
        return make("=", make("transpose", matrix), matrix)
    if name == "invertible":
        return make("invertible", matrix)
    return make(">" if name == "definite" else ">=", matrix, zeros(matrix.shape))
