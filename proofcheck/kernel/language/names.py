"""What the names of a statement stand for, and the translation of trees into terms."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, TypeAlias

from .. import limits
from ..errors import InputError
from ..layers import Layers
from . import infinity, words
from .binding import bind, fresh
from .connectives import denial, require_plain
from .inference import (
    Draft,
    Pending,
    any_identity,
    built,
    combined,
    lifted,
    resolved,
)
from .recurrences import Recurrences
from .shapes import SCALAR, Axis, Shape, dimensions, extent, join, parts, times
from .syntax import Node, Parser, bound_name, bracketed_mean, counted
from .terms import (
    INFINITY,
    NAMED_RELATIONS,
    OPERATORS,
    OVER_OUTCOMES,
    PI,
    RANDOM_RELATIONS,
    RANGE_BINDERS,
    ZERO,
    Term,
    all_parts,
    block,
    conjuncts,
    identity,
    input_shape,
    is_function,
    is_integer,
    is_polynomial,
    make,
    number,
    swaps_axes,
    zeros,
)

_CALLED = ("sequence", "process", "function")
_PREDICATES = ("invertible", "defined")
CONSTANTS = ("I", "pi", "oo")
# These words are always built in. Any other operator yields its name to a user who declares it,
# and is then written `@name`.
FUNCTIONS = (
    "inv", "trace", "det", "norm", "sqrt", "exp", "log", "abs", "floor", "factorial",
    *_PREDICATES, *RANGE_BINDERS,
    "min", "max", "re", "im", "if", "limit", "block", "zeros", "eig", "recurrence",
)  # fmt: skip


_RELATION_WORDS = {*NAMED_RELATIONS, *RANDOM_RELATIONS}.intersection(words.WORDS)


def is_word(name: str) -> bool:
    """Whether `name(...)` has a built-in meaning."""
    is_plain = name in OPERATORS and OPERATORS[name].arguments is not None
    return is_plain or name in FUNCTIONS or name in words.WORDS


class Let(NamedTuple):
    """An abbreviation. For a recurrence, `body` is its value at `start`, the last parameter is
    the index, and `step` is the value at the next index."""

    parameters: tuple[str, ...]
    body: Node
    start: Term | None = None
    step: Node | None = None
    rank: int = 0  # where the step stands among the steps


Locals: TypeAlias = "dict[str, Draft]"


class Names:
    def __init__(self, parent: Names | None = None, *, of_statement: bool = False) -> None:
        self.is_of_statement = of_statement  # a step's wording cannot change what is claimed
        self.meanings: ChainMap[str, Term | Let] = (
            parent.meanings.new_child() if parent else Layers()
        )
        # Each use of a `let` with what it came to, and the names that bound variables had.
        self.expansions: ChainMap[tuple[str, tuple[Any, ...]], Term] = (
            parent.expansions.new_child() if parent else Layers()
        )
        self.bound_names: dict[Term, Sequence[str]] = parent.bound_names if parent else {}
        # The classes, such as `convex`, that hypotheses so far put each function in.
        self.properties: frozenset[tuple[str, Term]] = parent.properties if parent else frozenset()
        self._visited = self._expanding = 0
        self._spectral_sums = 0  # how many sums or products over eigenvalues are open
        self._ranged: dict[Term, int] = {}  # the variables that this line's `for`s hide, and where

    @cached_property
    def _recurrences(self) -> Recurrences:
        return Recurrences(self)

    def declare(self, name: str, meaning: Term | Let, position: int | None = None) -> None:
        if name in self.meanings:
            raise InputError(f"`{name}` is declared twice", position)
        is_called = bool(meaning.parameters) if isinstance(meaning, Let) else _is_called(meaning)
        if name in CONSTANTS or (is_called and name in FUNCTIONS):
            raise InputError(f"`{name}` is predefined; choose another name", position)
        self.meanings[name] = meaning

    def meaning(self, name: str, local: Locals) -> Draft | Let | None:
        return local.get(name) or self.meanings.get(name)

    def term(self, source: str | Node) -> Term:
        return built(self.draft(source))

    def draft(self, source: str | Node) -> Draft:
        self._visited = 0
        return self.expression(self._tree(source), {})

    def formula(self, source: str | Node) -> Term:
        self._visited, self._ranged = 0, {}
        formula = built(self.relation(self._tree(source), {}))
        # Otherwise `... for n >= 2` would seem to restrict the declared n, and range over another.
        for hidden, position in self._ranged.items():
            name = hidden.data[0]
            if hidden in formula.free or _has_size(formula, name):
                role = "a fixed variable" if hidden in formula.free else "a size"
                message = f"`{name}` is {role} here, so `for` cannot range over it; use `assume`"
                raise InputError(f"{message}, or a new name", position)
        return formula

    def function(self, text: str, sort: str, shape: Shape = SCALAR) -> Term:
        """The lambda written `x -> body`, or a sequence, function or set by its name."""
        parser = Parser(text, self.meanings)
        name = parser.name().text
        if parser.peek().kind == "end" and isinstance(own := self.meanings.get(name), Term):
            if _is_called(own) or is_function(own):
                return own
        parser.expect("->")
        body, self._visited = parser.expression(), 0
        parser.finish()
        return built(self.binder([name], [fresh(sort, shape)], body, {}, self.expression))

    def axis(self, source: str | Node) -> Axis:
        self._visited = 0
        return self.size(self._tree(source), {})

    def _tree(self, source: str | Node) -> Node:
        if isinstance(source, Node):
            return source
        parser = Parser(source, self.meanings)
        node = parser.formula()
        parser.finish()
        return node

    def size(self, node: Node, local: Locals) -> Axis:
        if node.op == "blocks":
            return join([self.size(cell, local) for cell in node.args])
        if node.op == "mul":
            return reduce(times, (self.size(factor, local) for factor in node.args))
        size = built(self.expression(node, local))
        if size.op == "var" and size.data[1] == "dim":
            return str(size.data[0])
        if size.op == "num" and size.data.denominator == 1 and size.data >= 1:
            if size.data > limits.FIXED_SIZE:
                raise InputError(f"a size is at most {limits.FIXED_SIZE}", node.position)
            return int(size.data)
        raise InputError(
            "a size is a `dim` name or a positive integer, or a product of these", node.position
        )

    def relation(self, node: Node, local: Locals) -> Draft:
        if node.op == "and":
            return combined("and", [self.relation(arg, local) for arg in node.args], node.position)
        if node.op == "or":
            return lifted(
                SCALAR, [self.relation(a, local) for a in node.args], _either, node.position
            )
        if node.op == "not":
            return lifted(SCALAR, [self.relation(node.args[0], local)], denial, node.position)
        if node.op == "chain":
            return self._chain(node, local)
        if node.op == "call" and node.data in _PREDICATES:
            return combined(node.data, self._arguments(node, local, 1), node.position)
        if node.op == "call" and self.meaning(node.data, local) is None:
            if (word := node.data.removeprefix("@")) in _RELATION_WORDS:
                return words.WORDS[word](self, node._replace(data=word), local)
        if node.op == "member":
            return words.membership(self, node, local)
        if node.op == "asymptotic":
            return words.asymptotic(self, node, local)
        if node.op == "eventually":
            k = self.ranging(node.data, local, node.position)
            function = self.binder([node.data], [k], node.args[0], local, self.relation)
            return combined("eventually", [function], node.position)
        if node.op == "eigall" and node.args[1].op == "name":
            return self._over_set(node, local)
        if node.op == "eigall":
            return self._over_spectrum("eigall", node.args[0], node.data, node.args[1], local)
        if node.op in ("for", "forall", "exists"):
            return self._quantified(node, local)
        raise InputError("expected a relation, such as `x <= y`", node.position)

    def _chain(self, node: Node, local: Locals) -> Draft:
        ends = [infinity.direction(arg) for arg in node.args]
        sides = [
            ZERO if end else self.expression(a, local)
            for a, end in zip(node.args, ends, strict=True)
        ]

        def link(place: int, sign: str, position: int) -> Draft:
            left, right = ends[place : place + 2]
            if left and right:
                raise InputError("`oo` is no number", position)
            if not (left or right):
                return combined(sign, sides[place : place + 2], position)
            turned = {"<": ">", ">": "<"}.get(sign, sign) if left else sign
            finite = sides[place + bool(left)]
            return lifted(
                SCALAR, [finite], lambda t: infinity.compared(t, turned, left or right), position
            )

        links = [link(place, sign.text, sign.position) for place, sign in enumerate(node.data)]
        return combined("and", links, node.position)

    def _over_set(self, node: Node, local: Locals) -> Draft:
        body, region = node.args
        projection = self.meaning(region.data, local)
        if not (isinstance(projection, Term) and is_function(projection)):
            raise InputError("expected `eig(M)`, or the name of a set", region.position)
        guard = Node("member", node.position, (Node("name", node.position, data=node.data), region))
        bound = fresh("real", input_shape(projection))
        return self._bounded(
            node._replace(op="forall", args=(body, guard)), node.data, bound, local
        )

    def ranging(self, name: str, local: Locals, position: int) -> Term:
        """The integer of a `for` or an `as`. It may hide a declared one that plays no part."""
        self._require_whole(name, local, position)
        if isinstance(hidden := self.meanings.get(name), Term) and hidden.op == "var":
            self._ranged[hidden] = position
        return fresh("integer")

    def _require_whole(self, name: str, local: Locals, position: int) -> str:
        hidden = self.meaning(name, local)
        is_whole = isinstance(hidden, Term) and hidden.op == "var" and is_integer(hidden)
        if hidden is not None and not is_whole:
            message = f"this ranges over integers, but `{name}` is no integer variable; use a new"
            raise InputError(f"{message} name, or `assume` the range", position)
        return name

    def _quantified(self, node: Node, local: Locals) -> Draft:
        body, guard = node.args[:2]
        if node.op != "for":
            name, sort = node.data
            rows, columns = (self.size(axis, local) for axis in node.args[2:])
            bound = fresh("integer" if sort == "integer" else "real", (rows, columns))
            return self._bounded(node, name, bound, local)
        name = self._ranging_name(guard, local)
        formula = self._bounded(node, name, self.ranging(name, local, node.position), local)
        return lifted(SCALAR, [formula], lambda term: _over_range(name, body, term), node.position)

    def _bounded(self, node: Node, name: str, bound: Term, local: Locals) -> Draft:
        op, joint = ("exists", "and") if node.op == "exists" else ("forall", "implies")

        def guarded(body: Node, inner: Locals) -> Draft:
            sides = [self.relation(node.args[1], inner), self.relation(body, inner)]
            return combined(joint, sides, node.position)

        function = self.binder([name], [bound], node.args[0], local, guarded)
        return combined(op, [function], node.position)

    def _ranging_name(self, guard: Node, local: Locals) -> str:
        """The k of `for k >= 1` or `for 1 <= k <= N`."""
        chain = guard.args[0] if guard.op == "and" else guard
        sides = chain.args if chain.op == "chain" else ()
        candidates = sides[1:2] if len(sides) > 2 else sides
        names = [side.data for side in candidates if side.op == "name"]
        names = [name for name in names if name not in CONSTANTS]
        new = [name for name in names if name not in local and name not in self.meanings]
        is_limit = not new and len(sides) == 2 and sides[0].args  # the N of `for k + 1 <= N`
        if len(new or names) != 1 or is_limit:
            message = "which variable ranges here? Write `for k >= 1` with a new name k"
            raise InputError(message, guard.position)
        return self._require_whole((new or names)[0], local, guard.position)

    def expression(self, node: Node, local: Locals) -> Draft:
        self._visited += 1
        limits.spend(5 + len(local) // 16)
        if self._visited > limits.TERMS_PER_LINE:
            raise InputError(f"this line expands to more than {limits.TERMS_PER_LINE} terms")
        op = node.op
        if op == "name":
            return self._name(node, local)
        if op == "number":
            return number(node.data)
        if op == "mul" and len(node.args) == 2:
            factors = self.expression(node.args[0], local), self.expression(node.args[1], local)
            return combined(op, factors, node.position)
        if op in ("add", "div", "neg", "transpose", "mul", "blocks", ".*", "./"):
            args = [self.expression(arg, local) for arg in node.args]
            return combined(op, args, node.position, node.data)
        if op == "pow":
            return self._power(node, local)
        if op == "entry":
            node = bracketed_mean(node, Layers[str, Any](local, self.meanings))
        if node.op == "call":
            return self._call(node, local)
        if op == "entry":
            return words.entry(self, node, local)
        if op == "given":
            raise InputError("`|` stands only in `E(e | k)` and `Pr(REL | k)`", node.position)
        raise InputError("expected an expression, found a relation", node.position)

    def _power(self, node: Node, local: Locals) -> Draft:
        base = self.expression(node.args[0], local)
        is_matrix = resolved(base.shape) != SCALAR
        if is_matrix and node.data:
            message = "`^T` is ambiguous; write A' for a transpose or A^(T) for a power"
            raise InputError(message, node.position)
        exponent = self.expression(node.args[1], local)
        if is_matrix and isinstance(exponent, Term) and exponent.op == "num":
            if exponent.data.denominator == 2:
                base, exponent = combined("sqrt", [base], node.position), number(2 * exponent.data)
        return combined("pow", [base, exponent], node.position)

    def _name(self, node: Node, local: Locals) -> Draft:
        name = node.data
        meaning = self.meaning(name, local)
        if isinstance(meaning, Term):
            sort = meaning.data[1] if meaning.op == "var" else None
            if sort == "set":
                raise InputError(f"`{name}` is a set; write `x in {name}`", node.position)
            if sort not in _CALLED:
                return meaning
        if isinstance(meaning, Let) and not meaning.parameters:
            return self._expansion(node, meaning, ())
        if isinstance(meaning, Pending):
            return meaning
        if meaning is not None or is_word(name):
            raise InputError(f"`{name}` needs arguments in brackets", node.position)
        if name == "oo":
            raise InputError(
                "`oo` may only be an end of a range, or a side of a relation", node.position
            )
        if name not in CONSTANTS:
            raise InputError(f"`{name}` is not declared", node.position)
        return PI if name == "pi" else any_identity(node.position)

    def _arguments(self, node: Node, local: Locals, count: int) -> list[Draft]:
        return [self.expression(arg, local) for arg in counted(node, count)]

    def _call(self, node: Node, local: Locals) -> Draft:
        name = node.data
        if name in FUNCTIONS or name == "I":
            return self._predefined(node, local)
        meaning = self.meaning(name, local)
        if meaning is None and is_word(word := name.removeprefix("@")):
            return self._predefined(node._replace(data=word), local)
        if isinstance(meaning, Let) and meaning.parameters:
            arguments = tuple(self._arguments(node, local, len(meaning.parameters)))
            if own := self._recurrences.inside(node, arguments):
                return own
            self._require_one_reading(node, meaning, arguments)
            return self._expansion(node, meaning, arguments)
        if isinstance(meaning, Term) and _is_called(meaning):
            if meaning.data[1] != "function":
                return combined("apply", [meaning, *self._arguments(node, local, 1)], node.position)
            point = words.point(self, counted(node, 1)[0], local, input_shape(meaning))
            return combined("call", [meaning, point], node.position)
        if meaning is None and name not in CONSTANTS:
            raise InputError(f"`{name}` is not declared", node.position)
        raise InputError(f"`{name}` is no function; write `{name}*(` for a product", node.position)

    def _require_one_reading(self, use: Node, let: Let, arguments: tuple[Draft, ...]) -> None:
        """With `let m(k) = E(z(k))`, `m(tau)` might mean `E(z(tau))`, or else `m` at `tau`."""
        fixed: dict[Draft, Term] = {
            a: fresh("integer" if is_integer(a) else "real", a.shape)
            for a in (arguments if let.start is None else arguments[:-1])
            if isinstance(a, Term) and a.is_random
        }
        if fixed:
            general = self._expansion(use, let, tuple(fixed.get(a, a) for a in arguments))
            for part in all_parts(general) if isinstance(general, Term) else ():
                is_mean = part.op in OVER_OUTCOMES and part.args[0].is_random
                if is_mean and not part.free.isdisjoint(fixed.values()):
                    message = f"`{use.data}` has a mean in it, so a random argument is ambiguous"
                    raise InputError(f"{message}; write the mean out", use.position)

    def require_one_dependence(self, x: Term, value: Term, body: Node, local: Locals) -> None:
        """`diff` binds a declared `x` inside `let`s, but a parameter or a previous value is a
        variable of its own, and might be meant to move with `x` or to stay."""
        if not self.is_of_statement:
            return
        name, waiting = x.data[0], [body]
        if self._recurrences.is_read_in(value):
            message = f"it is ambiguous whether the previous value moves with `{name}`"
            raise InputError(f"{message}; to hold it fixed, use `diff_at`", body.position)
        while waiting:
            node = waiting.pop()
            waiting += node.args
            if node.op == "name" and node.data in local and x in built(local[node.data]).free:
                message = f"`{node.data}` is given a value with `{name}` in it, which is ambiguous"
                raise InputError(f"{message} here; write the `diff` out", node.position)

    def _expansion(self, use: Node, let: Let, arguments: tuple[Draft, ...]) -> Draft:
        key = (use.data, arguments)
        if known := self.expansions.get(key):
            return known
        # The body sees its parameters and no other local name, so nothing is captured.
        local: Locals = dict(zip(let.parameters, arguments, strict=True))
        if self._expanding >= limits.TERM_DEPTH // 2:
            raise InputError(f"`let`s nest more than {limits.TERM_DEPTH // 2} deep", use.position)
        self._expanding += 1
        try:
            if let.start is None:
                draft = self.expression(let.body, local)
            else:
                draft = self._recurrences.term(use, let, let.start, arguments)
        except InputError as error:
            within = "" if str(error).startswith("in `") else f"in `{use.data}`: "
            raise InputError(f"{within}{error}", use.position) from None
        finally:
            self._expanding -= 1
        if isinstance(draft, Term):
            self.expansions[key] = draft
        return draft

    def binder(
        self,
        names: Sequence[str],
        variables: Sequence[Term],
        body: Node,
        local: Locals,
        translate: Callable[[Node, Locals], Draft],
    ) -> Draft:
        for name in names:
            if name in CONSTANTS:
                raise InputError(f"`{name}` is predefined; choose another name", body.position)

        def build(inner: Term) -> Term:
            function = bind(variables, inner)
            self.bound_names.setdefault(function, names)
            return function

        draft = translate(body, {**local, **dict(zip(names, variables, strict=True))})
        return lifted(draft.shape, [draft], build, body.position)

    def _over_spectrum(self, op: str, body: Node, name: str, eig: Node, local: Locals) -> Draft:
        if (eig.op, eig.data) != ("call", "eig"):
            raise InputError("expected `eig(M)`, or a lower and an upper limit", eig.position)
        translate = self.relation if op == "eigall" else self.expression
        function = self.binder([name], [fresh("complex")], body, local, translate)
        return combined(op, [function, *self._arguments(eig, local, 1)], eig.position)

    def _predefined(self, node: Node, local: Locals) -> Draft:
        name, args, position = node.data, node.args, node.position
        if name in _RELATION_WORDS:
            raise InputError("expected an expression, found a relation", position)
        if name in words.WORDS:
            return words.WORDS[name](self, node, local)
        if name in OPERATORS and (count := OPERATORS[name].arguments) is not None:
            return combined(name, self._arguments(node, local, count), position)
        if name in ("min", "max"):
            draft, *others = self._arguments(node, local, max(2, len(args)))
            for other in others:
                draft = combined(name, [draft, other], position)
            return draft
        if name in ("re", "im"):
            value = built(self._arguments(node, local, 1)[0])
            if not any(free.data[1] == "complex" for free in value.free):
                raise InputError(f"`{name}` applies only to eigenvalues", position)
            if name == "im" and self._spectral_sums:  # conjugate terms must add up to a real
                message = "with `im`, a sum or product over eigenvalues need not be real"
                raise InputError(f"{message}; write abs(z)^2 - re(z)^2 for im(z)^2", position)
            return combined(name, [value], position)
        if name == "I":
            return identity(self.size(counted(node, 1)[0], local))
        if name == "zeros":
            shape = self.size(counted(node, 2)[0], local), self.size(args[1], local)
            # Unlike a plain 0, zeros(1, 1) must not take another shape.
            return Pending(shape, lambda _: ZERO) if shape == SCALAR else zeros(shape)
        if name == "if":
            branches = [self.expression(arg, local) for arg in counted(node, 3)[1:]]
            return combined("if", [self.relation(args[0], local), *branches], position)
        if name == "block":
            matrix, row, column = map(built, self._arguments(node, local, 3))
            if self.is_of_statement and any(_has_two_partitions(matrix, side) for side in (0, 1)):
                message = "this matrix has two partitions into blocks; multiply by selectors"
                raise InputError(message, position)
            return _block(position, matrix, row, column)
        if name == "recurrence":
            start, first, index = (built(self.expression(a, local)) for a in counted(node, 6)[3:])
            names = [bound_name(arg) for arg in args[1:3]]
            variables = [fresh("integer"), fresh("real", first.shape)]
            function = built(self.binder(names, variables, args[0], local, self.expression))
            return combined(name, [function, start, first, index], position)
        if name in ("sum", "prod") and len(args) == 3:
            eigenvalue = bound_name(args[1])
            self._spectral_sums += 1
            try:
                return self._over_spectrum(f"eig{name}", args[0], eigenvalue, args[2], local)
            finally:
                self._spectral_sums -= 1
        if name not in (*RANGE_BINDERS, "limit"):
            raise InputError(f"`{name}(...)` cannot stand in an expression", position)
        counted(node, 2 if name == "limit" else 4)
        bound = fresh("real" if name in ("integral", "root") else "integer")
        drafts = [self.binder([bound_name(args[1])], [bound], args[0], local, self.expression)]
        if name == "limit":
            return combined(name, drafts, position)
        high = INFINITY if infinity.direction(args[3]) > 0 else None
        if infinity.direction(args[2]) < 0:
            drafts.append(high or self.expression(args[3], local))
            return lifted(drafts[0].shape, drafts, partial(infinity.from_below, name), position)
        drafts += [self.expression(args[2], local), high or self.expression(args[3], local)]
        return combined(name, drafts, position)


def _either(*parts: Term) -> Term:
    for part in parts:
        require_plain(part)
    return make("or", *parts)


def _has_size(formula: Term, name: str) -> bool:
    return any(name in dimensions(axis) for term in all_parts(formula) for axis in term.shape)


def _over_range(name: str, body: Node, formula: Term) -> Term:
    """A range with an undefined limit is undefined, not empty."""
    bound, implication = formula.args[0].args
    guards, claimed = map(conjuncts, implication.args)
    # `x > 0` seems to stand alone in `P for k >= 1 and x > 0`. So it does in `x > 0 and P for ...`,
    # which says less if the range is empty.
    for part in guards + (claimed if body.op == "and" and len(guards) > 1 else ()):
        if bound not in part.free:
            message = f"this `for` would take in a relation that has no `{name}`"
            raise InputError(f"{message}; give that a line of its own, or bracket the `for`")
    sides = [side for guard in guards for side in guard.args]
    doubtful = [
        s for s in sides if bound not in s.free and s.op != "lambda" and not is_polynomial(s)
    ]
    return make("and", *(make("defined", side) for side in doubtful), formula)


def _is_called(term: Term) -> bool:
    return term.op == "var" and term.data[1] in _CALLED


def _block(position: int, matrix: Term, row: Term, column: Term) -> Term:
    rows, columns = map(parts, matrix.shape)
    for index, count in ((row, len(rows)), (column, len(columns))):
        if index.op != "num" or index.data not in range(1, count + 1):
            message = f"the matrix has {len(rows)} x {len(columns)} blocks, counted from 1"
            raise InputError(message, position)
    return block(matrix, rows, int(row.data) - 1, columns, int(column.data) - 1)


def _has_two_partitions(matrix: Term, side: int) -> bool:
    """Whether the terms behind the rows (side 0) or the columns (1) cut them differently."""
    seen, waiting, cuts = set(), [(matrix, side)], set()
    while waiting:
        term, side = waiting.pop()
        limits.spend(2 + len(term.args))
        op, args, axis = term.op, term.args, term.shape[side]
        if (term, side) in seen or not isinstance(axis, tuple):
            continue
        seen.add((term, side))
        cuts.add(tuple(map(extent, axis)))
        if op == "blocks":
            # `[u, v]` is one row of blocks, even if `u` has several. A selector hides none.
            is_single = term.data == (1 if side else len(args))
            if is_single and any(arg.op not in ("I", "zeros") for arg in args):
                return True
        elif op == "kron" and isinstance(args[0].shape[side], tuple):
            # It has a block for each block of its left factor, though of another size.
            if _has_two_partitions(args[0], side):
                return True
        elif op == "mul" and not any(arg.is_scalar for arg in args):
            waiting.append((args[side], side))
        else:
            waiting += [(arg, side ^ swaps_axes(op, args)) for arg in args]
    return len(cuts) > 1
