"""A tree as claim text, under one reading."""

from __future__ import annotations

from collections.abc import Sequence

from ...printing import PRODUCT, SIGN, TRANSPOSE
from ..context.knowledge import Abbreviation
from ..context.usage import head, is_transposition
from ..errors import Unread
from ..formulas.indices import indices_of, is_index, offset_form
from ..formulas.parser import DOTS, GREEK, PSEUDOINVERSE
from ..formulas.tree import Node, Symbol, parts, substituted, symbols
from . import operators
from .choices import Misfit
from .reading import Reading
from .values import (
    SCALAR,
    Axis,
    Value,
    alike,
    called,
    can_multiply,
    match,
    negative,
    raised,
    scalar,
    square,
    times,
    total,
    transposed,
)  # fmt: skip
from .variables import Variable

_FUNCTION_LETTERS = (*"fghFP", "phi", "varphi", "psi", "Phi", "Psi", "ell")
_SIGNS = {
    "=": "=", "\\neq": "!=", "<": "<", ">": ">", "\\leq": "<=", "\\geq": ">=",
    "\\prec": "<", "\\succ": ">", "\\preceq": "<=", "\\succeq": ">=",
}  # fmt: skip
_MATRIX_PROPERTIES = {
    "symmetric": "{0}' = {0}", "semidefinite": "{0} >= 0", "definite": "{0} > 0",
    "invertible": "invertible({0})", "orthogonal": "{0}'*{0} = I",
}  # fmt: skip


class Translation(Reading):
    def formula(self, node: Node) -> str:
        if node.op == "property":
            return self._property(node)
        if node.op != "relation" or any(sign not in _SIGNS for sign in node.data):
            raise Unread("a relation that is no comparison")
        sides = [self.value(arg) for arg in node.args]
        shape = alike(*sides)
        for sign in node.data:
            if sign not in ("=", "\\neq"):
                match(*shape, "vectors are compared by an order")
                self.choices.cost += 2 * ((shape == SCALAR) == ("prec" in sign or "succ" in sign))
        links = (
            f" {_SIGNS[sign]} {side.text}" for sign, side in zip(node.data, sides[1:], strict=True)
        )
        return sides[0].text + "".join(links)

    def _property(self, node: Node) -> str:
        word, (subject, *constants) = node.data, node.args
        if word in _MATRIX_PROPERTIES:
            return _MATRIX_PROPERTIES[word].format(square(self.value(subject), word).at(TRANSPOSE))
        if word in ("positive", "nonnegative"):
            return (
                f"{scalar(self.value(subject), word).text} {'>' if word == 'positive' else '>='} 0"
            )
        if word == "minimizer":
            if not constants or constants[0].op != "symbol":
                raise Unread("a minimizer of no named function")
            point = self.value(subject)
            return f"minimizer({point.text}, {self.function(constants[0], point).name})"
        function = self.function(subject, None)
        function.is_differentiable |= word == "differentiable"
        return called(word, function.name, *(scalar(self.value(c), word) for c in constants)).text

    def value(self, node: Node) -> Value:
        op, args = node.op, node.args
        if op == "number":
            return Value(node.data, is_zero=not float(node.data))
        if op == "symbol":
            return self._symbol(node)
        if op == "add":
            return total([self.value(arg) for arg in operators.with_sums_extended(args)])
        if op == "neg":
            return negative(self.value(args[0]))
        if op == "div":
            above, below = self.value(args[0]), scalar(self.value(args[1]), "a denominator")
            if args[1].op != "number":
                self.require(f"{below.text} != 0")
            return Value(f"{above.at(PRODUCT)}/{below.at(SIGN + 1)}", above.shape, PRODUCT)
        if op in ("product", "apply"):
            return self._product(args if op == "product" else [node])
        if op == "binary":
            return self._binary(node)
        if op == "fence":
            return self._fence(node)
        if op == "sub":
            return self._subscripted(node)
        if op == "sup":
            return self._superscripted(node)
        if op == "matrix":
            return self._matrix(node)
        raise Unread(
            {"relation": "a relation inside a formula", "given": "`|`"}.get(op, f"`{node.data}`")
        )

    def _symbol(self, node: Node) -> Value:
        symbol: Symbol = node.data
        if symbol in self.bound:
            return self.bound[symbol]
        is_own = symbol in self.known.declarations or any(
            f.defines == symbol for f in self.known.facts
        )
        if symbol.letter == "I" and all(len(mark) == 1 for mark in symbol.marks):
            return called("I", self.variables.size(axis := Axis()), shape=(axis, axis))
        if symbol == Symbol("one", True):
            return called("ones", self.variables.size(axis := Axis()), shape=(axis, None))
        if symbol == Symbol("pi") and not is_own:
            return Value("pi")
        if any(self.depends_on(node, bound) for bound in self.bound):
            return self.opaque(node, f"how `{symbol}` varies")
        variable = self.plain(symbol)
        return Value(variable.name, variable.shape)

    def _subscripted(self, node: Node) -> Value:
        base, script = node.args
        if base.op == "fence" and base.data == "\\lVert":
            return operators.norm(self, node)
        if base.op == "number" and base.data == "0":
            return self.value(base)
        if base.op != "symbol":
            return (
                self._entry(self.value(base), script)
                if is_index(script)
                else self.opaque(node, "a subscript")
            )
        if base.data.letter in ("I", "one"):
            return self.value(base)
        if abbreviation := self.known.abbreviations.get((base.data, "sub")):
            if not is_index(script) or script.op == "number":
                return self.expansion(abbreviation, [script])
        return self._indexed(node, base.data, script)

    def expansion(self, abbreviation: Abbreviation, arguments: Sequence[Node]) -> Value:
        if len(arguments) != len(abbreviation.parameters) or len(self.expanded) > 50:
            raise Unread(f"the definition on line {abbreviation.place.line}")
        self.expanded.append(abbreviation.place)
        values = (
            Node("fence", (argument,), "(") if argument.args else argument for argument in arguments
        )
        return self.value(
            substituted(abbreviation.body, dict(zip(abbreviation.parameters, values, strict=True)))
        )

    def _indexed(self, node: Node, symbol: Symbol, script: Node) -> Value:
        indices, usage = indices_of(script), self.known.usage
        is_counted = all(is_index(i) or set(symbols(i)) <= self.counting for i in indices)
        if not is_counted or any(p.op in ("relation", "other") for p in parts(script)):
            if script.op == "symbol" and script.data not in self.bound:
                return self._symbol(Node("symbol", data=symbol.marked(str(script.data))))
            return self.opaque(node, f"the subscript of `{symbol}`")
        if script.op == "number" and symbol not in usage.counted | usage.counted_above:
            variable = self.variables.by_key.get((symbol, script.data))
            variable = variable or self.variables.add(
                (symbol, script.data),
                f"{symbol}{script.data}",
                "real",
                self.shape_of(symbol, script.data),
            )
            return Value(variable.name, variable.shape)
        if node.op == "sub" and script.op != "given" and len(indices) <= 2:
            is_entry = all(
                (form := offset_form(i)) and form[0] and form[0].letter in "ij" for i in indices
            )
            options = [("sequence", 0), ("entry", 1 if is_entry else 4)]
            if (
                is_entry
                and (symbol, "plain") in self.variables.by_key
                and self.plain(symbol).shape != SCALAR
            ):
                options = [("sequence", 1.5), ("entry", 0)]
            if self.choices.choose(("index", symbol, len(indices)), options) == "entry":
                return self._entry(self._symbol(node.args[0]), script)
        first, *others = indices
        if (
            len(others) == 1
            and script.op != "given"
            and (form := offset_form(others[0]))
            and form[0]
            and form[0].letter in "ij"
        ):
            if self.choices.choose(("coordinate", symbol), [(True, 0), (False, 1)]):
                return self._entry(self._indexed(node._replace(op="sup"), symbol, first), others[0])
        marks = [self._relative(node, other, first) for other in others]
        return self.term_of(symbol, "_".join(marks), first)

    def term_of(self, symbol: Symbol, family: str, index: Node) -> Value:
        key = symbol, "sequence", family
        if key not in self.variables.by_key:
            self.variables.add(
                key, f"{symbol}_{family}".rstrip("_"), "sequence", self.shape_of(symbol, "sequence")
            )
        self.count_with(index)
        variable = self.variables.by_key[key]
        if variable.shape != SCALAR and (
            first := next(
                (
                    v
                    for k, v in self.variables.by_key.items()
                    if isinstance(k, tuple) and k[:2] == key[:2]
                ),
                None,
            )
        ):
            alike(Value("", first.shape), Value("", variable.shape))
        return called(variable.name, scalar(self.value(index), "an index"), shape=variable.shape)

    def _relative(self, node: Node, index: Node, first: Node) -> str:
        """A further index names a sequence of its own, as the `n - 1` of `x_{n | n - 1}` does."""
        own, base = offset_form(index), offset_form(first)
        if own is None or base is None or (own[0] != base[0] and own[0] in self.bound):
            raise Unread("a symbol with two indices")
        if own[0] == base[0]:
            return {0: "same", -1: "prior"}.get(
                own[1] - base[1], f"by{own[1] - base[1]}".replace("-", "m")
            )
        return f"{own[0] or ''}{own[1] or ''}".replace("-", "m") or "0"

    def _entry(self, whole: Value, script: Node) -> Value:
        indices = indices_of(script)
        sides = [side for side in whole.shape if side]
        if len(sides) != len(indices):
            raise Misfit("an entry has the wrong number of indices")
        self.count_with(script)
        texts = [scalar(self.value(index), "an index").text for index in indices]
        for text, side in zip(texts, sides, strict=True):
            self.require(f"1 <= {text} <= {self.variables.size(side)}")
        return Value(f"{whole.at(TRANSPOSE)}[{', '.join(texts)}]", SCALAR, TRANSPOSE)

    def _superscripted(self, node: Node) -> Value:
        base, script = node.args
        if base.op == "symbol" and base.data in self.known.usage.counted_above and is_index(script):
            if not is_transposition(script) and (
                script.op != "number" or script.data in ("0", "1")
            ):
                return self._indexed(node, base.data, script)
        if base == Node("symbol", data=Symbol("e")) and not is_transposition(script):
            return operators.of_scalar(self, "exp", script, node)
        return self.with_superscript(self.value(base), script, node)

    def with_superscript(self, base: Value, script: Node, whole: Node) -> Value:
        if is_transposition(script) and not (base.is_scalar and script.op == "symbol"):
            self.choices.cost += 3 * base.is_scalar
            return transposed(base)
        if script.op == "neg" and is_transposition(script.args[0]) and not base.is_scalar:
            return transposed(self._inverse(base))
        if script == PSEUDOINVERSE or script.data == "+":
            return called("pinv", base, shape=base.shape[::-1])
        if script.op == "other":
            return self.opaque(whole, f"the superscript `{script.data}`")
        self.choices.cost += 2 * is_transposition(script)
        exponent = scalar(self.value(script), "an exponent")
        if square(base, "a power").is_scalar:
            if not exponent.text.isdecimal():
                self.require(f"defined({raised(base, exponent).text})")
            return raised(base, exponent)
        if exponent.text == "-1":
            return self._inverse(base)
        if not exponent.text.isdecimal():
            self.count_with(script)
            self.require(f"defined({raised(base, exponent).text})")
        return raised(base, exponent)

    def _inverse(self, base: Value) -> Value:
        self.require(f"invertible({square(base, 'an inverse').text})")
        return called("inv", base, shape=base.shape)

    def _binary(self, node: Node) -> Value:
        left, right = map(self.value, node.args)
        if node.data == "\\cdot":
            is_inner = left.shape[0] and right.shape[0] and not (left.shape[1] or right.shape[1])
            return times(transposed(left) if is_inner else left, right)
        if node.data in ("\\odot", "\\oslash", "\\circ") and not left.is_scalar:
            sign = "./" if node.data == "\\oslash" else ".*"
            return Value(
                f"{left.at(PRODUCT)} {sign} {right.at(SIGN + 1)}", alike(left, right), PRODUCT
            )
        if node.data in ("\\wedge", "\\vee"):
            return called(
                "min" if node.data == "\\wedge" else "max",
                scalar(left, "min"),
                scalar(right, "max"),
            )
        return self.opaque(node, f"`{node.data}`")

    def _fence(self, node: Node) -> Value:
        if node.data == "\\langle" and len(node.args) == 2:
            left, right = map(self.value, node.args)
            shape = alike(left, right)
            self.choices.cost += 3 * (shape == SCALAR)
            return called("dot", left, right) if shape[1] else times(transposed(left), right)
        if node.data == "\\lVert":
            return operators.norm(self, node)
        if len(node.args) != 1:
            return self.opaque(node, "a list")
        if node.data in ("\\lvert", "\\lfloor", "\\lceil"):
            inside = self.value(node.args[0])
            if not inside.is_scalar:
                self.choices.cost += 2
                return self.opaque(node, "bars round a vector or a matrix", ("scalar",))
            return called(
                {"\\lvert": "abs", "\\lfloor": "floor", "\\lceil": "ceil"}[node.data], inside
            )
        return self.value(node.args[0])

    def _matrix(self, node: Node) -> Value:
        if any(part == DOTS for cell in node.args for part in parts(cell)):
            return self.opaque(node, "a matrix with dots", ("matrix", "vector"))
        cells = [self.value(cell) for cell in node.args]
        rows = [cells[start : start + node.data] for start in range(0, len(cells), node.data)]
        sides = []
        for side, lines in enumerate((rows, list(zip(*rows, strict=True)))):
            sizes = [
                [cell.shape[side] for cell in line if not cell.is_zero] or [None] for line in lines
            ]
            for size in sizes:
                for other in size[1:]:
                    match(size[0], other, "the blocks of a matrix do not fit")
            firsts = tuple(size[0] for size in sizes)
            sides.append(
                firsts[0]
                if len(firsts) == 1
                else Axis(parts=firsts)
                if any(firsts)
                else Axis(len(firsts))
            )
        text = "; ".join(", ".join(cell.text for cell in row) for row in rows)
        return Value(f"[{text}]", (sides[0], sides[1]))

    def _product(self, factors: Sequence[Node]) -> Value:
        groups: list[Value] = []
        rest = list(factors)
        while rest:
            value = self._next_factor(rest)
            while groups and can_multiply(groups[-1], value):
                value = times(groups.pop(), value)
            groups.append(value)
        return times(*groups[:2]) if len(groups) > 1 else groups[0]

    def _next_factor(self, rest: list[Node]) -> Value:
        """Takes it off the list, with the brackets that hold its arguments."""
        node = rest.pop(0)
        if node.op == "apply" and not operators.awaits_a_point(node):
            return operators.applied(self, node)
        fence, scripts = rest[0] if rest else node, []
        while rest and fence.op in ("sup", "sub"):
            fence, scripts = fence.args[0], [fence, *scripts]
        has_brackets = bool(rest) and fence.op == "fence" and fence.data in ("(", "[", "\\{")
        if not has_brackets or not (node.op == "apply" or self._is_called(node, fence)):
            return (
                self.opaque(node, "a gradient with no point", ("vector",))
                if node.op == "apply"
                else self.value(node)
            )
        whole = Node("product", (node, fence))
        rest.pop(0)
        value = (
            operators.at_point(self, node, fence) if node.op == "apply" else self._call(node, fence)
        )
        for scripted in scripts:
            whole = scripted._replace(args=(whole, scripted.args[1]))
            value = (
                self.with_superscript(value, scripted.args[1], whole)
                if scripted.op == "sup"
                else self._entry(value, scripted.args[1])
            )
        return value

    def _is_called(self, node: Node, fence: Node) -> bool:
        symbol = head(node)
        if symbol is None or symbol in self.bound:
            return False
        declared = self.known.declarations.get(symbol)
        if (symbol, "call") in self.known.abbreviations or (
            declared and declared.kind in ("function", "map")
        ):
            return True
        if len(fence.args) != 1 or fence.args[0].op in ("given", "relation"):
            return True
        is_name = len(symbol.letter) > 1 and not GREEK.fullmatch(f"\\{symbol.letter}")
        is_lone = fence.data == "(" and (
            head(fence.args[0]) is not None or fence.args[0].op == "number"
        )
        if is_name or is_lone:
            return self.choices.choose(("call", symbol, "lone"), [(True, 0), (False, 3)])
        is_usual = (
            symbol.letter in (*_FUNCTION_LETTERS, "O", "o", "E")
            and not symbol.is_bold
            and not declared
        )
        is_usual = is_usual and (symbol.letter != "P" or symbol not in self.known.usage.transposed)
        was_called = (symbol, "function") in self.variables.by_key or self.choices.made.get(
            ("call", symbol, "lone")
        )
        return self.choices.choose(
            ("call", symbol),
            [
                (True, 0 if is_usual or was_called else 3),
                (False, 1 if is_usual or was_called else 0),
            ],
        )

    def _call(self, node: Node, fence: Node) -> Value:
        whole, symbol = Node("product", (node, fence)), head(node)
        if (
            symbol
            and symbol.letter in ("O", "o", "Omega", "Theta")
            and symbol not in self.known.declarations
        ):
            raise Unread(f"the order of growth `{symbol.letter}(...)`")
        if node.op == "symbol" and (
            abbreviation := self.known.abbreviations.get((node.data, "call"))
        ):
            return self.expansion(abbreviation, fence.args)
        if (
            symbol
            and symbol.letter == "lambda"
            and symbol.marks in (("min",), ("max",))
            and len(fence.args) == 1
        ):
            matrix = square(self.value(fence.args[0]), "an eigenvalue")
            self.require(f"{matrix.at(TRANSPOSE)}' = {matrix.text}")
            return called(f"eig{symbol.marks[0]}", matrix)
        is_entry = (
            symbol and symbol.is_bold and all(map(is_index, fence.args)) and len(fence.args) <= 2
        )
        if (
            is_entry
            and node.op == "symbol"
            and self.choices.choose(("entry", symbol), [(True, 0), (False, 1)])
        ):
            return self._entry(self.value(node), fence)
        if node.op != "symbol" or len(fence.args) != 1 or fence.args[0].op in ("given", "relation"):
            return self.opaque(whole, f"what `{symbol}` means")
        if (
            is_index(fence.args[0])
            and symbols(fence.args[0])
            and set(symbols(fence.args[0])) <= {*self.counting, *map(Symbol, "ijkn")}
        ):
            return self.term_of(node.data, "", fence.args[0])
        point = self.value(fence.args[0])
        declared = self.known.declarations.get(node.data)
        is_function = node.data.letter in _FUNCTION_LETTERS or (
            declared and declared.kind in ("function", "map")
        )
        if point.shape[1] or node.data.is_bold or not is_function:
            return self.opaque(whole, f"what `{symbol}` means")
        function = self.function(node, point)
        return called(function.name, point, shape=(function.shape[0], None))

    def function(self, node: Node, point: Value | None) -> Variable:
        if node.op != "symbol":
            raise Unread("a function with an index")
        key, declared = (node.data, "function"), self.known.declarations.get(node.data)
        if key not in self.variables.by_key:
            is_map = bool(declared and declared.kind == "map")
            sort = self.choices.choose(
                ("values", node.data), [("function", 3 * is_map), ("map", 2 * (not is_map))]
            )
            if declared and declared.sizes:
                size = self.size(declared.sizes[0])
            else:
                is_wide = self.choices.choose(
                    ("argument", node.data), [(True, 0.01 * self.is_cautious), (False, 0.005)]
                )
                size = Axis() if is_wide else None
            self.variables.add(key, str(node.data), sort, (Axis() if sort == "map" else None, size))
        function = self.variables.by_key[key]
        if point is not None and not point.is_zero:
            alike(point, Value("", (function.shape[1], None)))
        return function
