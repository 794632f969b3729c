"""Atoms to a tree, by recursive descent."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import accumulate

from .. import limits
from ..errors import Unread
from .atoms import Atom, name_of, spelling
from .indices import is_index
from .means import with_means
from .names import (
    BIG_OPERATORS,
    FUNCTIONS,
    NABLA,
    STYLES,
    each_in_bold,
    in_words,
    named_by,
    styled,
    with_script,
)
from .names import GREEK as GREEK
from .pairing import TOO_DEEP, UNCLOSED
from .shorthand import least_value, with_sums_called
from .signs import BINARY as BINARY
from .signs import DEFINING as DEFINING
from .signs import ORDERS as ORDERS
from .signs import RELATIONS as RELATIONS
from .signs import SCRIPTS, split, with_signs_joined
from .tree import Node, Symbol, number, rebuilt

_FENCES = ("(", "[", "(]", "[)", "\\{", "\\langle", "\\lfloor", "\\lceil", "\\lvert", "\\lVert")
_MATRICES = ("pmatrix", "bmatrix", "matrix", "array", "smallmatrix", "psmallmatrix", "bsmallmatrix")
_PRODUCT_SIGNS = ("/", "\\cdot", "\\times", "*", *BINARY)
_INFIX = {"\\bigvee": "\\vee", "\\bigwedge": "\\wedge", "\\bigcup": "\\cup", "\\bigcap": "\\cap"}
_PLACEHOLDERS = ("\\cdot", "\\bullet", "+", "-", "*", "**", "++", "+/2", "\\dagger/2", "\\perp")
_OF_SCALARS = ("exp", "log", "sin", "cos")
_NO_PARAMETERS = ("\\lVert", "\\langle", "\\sum")  # `\\log T \\|x\\|` ends before these
_LONGEST_INTEGRAND = 200  # in atoms
_D, _T = (Node("symbol", data=Symbol(letter)) for letter in "dT")
_DRAWN = tuple(Node("symbol", data=Symbol(letter)) for letter in "ij")
_LAYOUT = ("&", "\\\\", "\\quad", "\\qquad", "label", "tag")
TRANSPOSE, PSEUDOINVERSE, DOTS = (
    Node("other", data=name) for name in ("\\top", "\\dagger", "\\ldots")
)


def parse(atoms: Sequence[Atom]) -> Node:
    """One member of a chain."""
    try:
        tree = _one(atoms)
    except RecursionError:  # operators nest without brackets too
        raise Unread(TOO_DEEP) from None
    level = [tree]
    for _ in range(limits.TREE_DEPTH):
        if not (level := [arg for node in level for arg in node.args]):
            return tree
    raise Unread(TOO_DEEP)


def _one(atoms: Sequence[Atom]) -> Node:
    items = _items(atoms)
    if len(items) != 1:
        raise Unread("a list" if items else "an empty member")
    return items[0]


def _items(atoms: Sequence[Atom]) -> list[Node]:
    """What commas part."""
    atoms = with_signs_joined([atom for atom in atoms if atom.text not in _LAYOUT])
    if len(atoms) == 1 and atoms[0].text == "{":
        return _items(atoms[0].inside)
    if len(halves := split(atoms, "\\over")) == 2:
        return [Node("fence", (Node("div", tuple(map(_one, halves))),), "frac")]
    before, *after = split(atoms, "|", "\\mid")
    if len(after) > 1:
        raise Unread("an unpaired `|`")
    if after and after[0] and after[0][0].text in SCRIPTS:
        raise Unread("a bar that evaluates at a point")
    pieces = split(before, ",", ";")
    if len(pieces) == 1 and len(divergence := split(before, "\\|")) == 2 and all(divergence):
        pieces = divergence
    items = [_relation(piece) for piece in pieces if piece]
    if not after:
        return items
    sides = (items, _items(after[0]))
    return [Node("given", tuple(Node("fence", tuple(side), ",") for side in sides))]


def _relation(atoms: list[Atom]) -> Node:
    if len(split(atoms, "text", "\\forall", "\\exists")) > 1:
        return in_words(atoms)
    if [atom.text for atom in atoms] in ([":"], ["\\perp"]):
        return Node("other", data=atoms[0].text)
    members = split(atoms, *RELATIONS)
    if len(members) == 1:
        return _Parser(atoms).whole()
    ends = accumulate(len(member) + 1 for member in members[:-1])
    signs = tuple(atoms[end - 1].text for end in ends)
    return Node("relation", tuple(_Parser(m).whole() if m else DOTS for m in members), signs)


class _Parser:
    def __init__(self, atoms: Sequence[Atom]) -> None:
        self._atoms, self._index = list(atoms), 0

    def _peek(self, ahead: int = 0) -> str:
        index = self._index + ahead
        return self._atoms[index].text if index < len(self._atoms) else ""

    def _take(self) -> Atom:
        if not self._peek():
            raise Unread("a formula that ends too early")
        self._index += 1
        return self._atoms[self._index - 1]

    def whole(self) -> Node:
        spelt = "".join(atom.text for atom in self._atoms)
        if spelt in _PLACEHOLDERS:
            return Node("other", data=spelt)
        node = self._sum()
        if self._peek():
            raise Unread(f"`{self._peek()}`")
        return node

    def _sum(self) -> Node:
        summands: list[Node] = []
        while not summands or self._peek() in ("+", "-"):
            is_negative = False
            while self._peek() in ("+", "-"):
                is_negative ^= self._take().text == "-"
            summand = self._term()
            if is_negative and summands:
                summand = least_value(summand, is_last=not self._peek())
            summands.append(Node("neg", (summand,)) if is_negative else summand)
        return summands[0] if len(summands) == 1 else Node("add", tuple(summands))

    def _term(self) -> Node:
        node = self._product()
        while self._is_product_sign_next():
            sign = self._take().text
            sign = _INFIX.get(sign, sign)
            is_negative = self._accept("-")
            right = self._denominator() if sign == "/" else self._product()
            right = Node("neg", (right,)) if is_negative else right
            if sign != "/":
                node = Node("binary", (node, right), sign if sign in BINARY else "\\cdot")
                continue
            node = Node("div", (node, right), "/" if right.op == "product" else None)
            if self._starts_factor():
                node = Node("product", (Node("fence", (node,), "frac"), *_factors(self._product())))
        return node

    def _is_product_sign_next(self) -> bool:
        is_infix = self._peek() in _INFIX and self._peek(1) != "_"
        return is_infix or self._peek() in _PRODUCT_SIGNS

    def _denominator(self) -> Node:
        """All of `2L` in `1/2L`, but only the `2` in `L/2 \\|x\\|^2`."""
        factors = [self._factor()]
        while self._starts_factor():
            is_square = self._peek() == "\\lVert" and "^" in (self._peek(1), self._peek(3))
            if is_square or self._peek() in ("\\langle", "\\sum", "\\nabla"):
                break
            factors.append(self._factor())
        return _product_of(factors)

    def _accept(self, text: str) -> bool:
        return self._peek() == text and bool(self._take())

    def _starts_factor(self) -> bool:
        inside = self._atoms[self._index].inside if self._peek() == "{" else ()
        if inside and inside[0].text in ("+", "-"):  # as a summand in colour is
            self._unwrap()
        return self._peek() not in ("", "+", "-") and not self._is_product_sign_next()

    def _product(self, ends: Collection[str] = ()) -> Node:
        """Up to the next of the words `ends`, as the operand of `log` is."""
        factors = [self._factor()]
        while self._starts_factor() and not (ends and self._word_next() in ends):
            factors.append(self._factor())
        return _product_of(with_sums_called(with_means(factors)))

    def _word_next(self) -> str:
        atom = self._atoms[self._index]
        if atom.text in _NO_PARAMETERS:
            return atom.text
        inside = self._atoms[self._index + 1 : self._index + 2] if atom.text == "\\mathbb" else []
        if inside:
            return {"E": "E", "P": "Pr"}.get(_unbraced(inside[0]).text, "")
        name = name_of(atom.tokens) if atom.text == "word" else atom.text[1:]
        return FUNCTIONS.get(name.lower(), "") if name != "e" else ""

    def _unwrap(self) -> None:
        """Puts what is typeset in place of the groups that stand next."""
        while True:
            text, index = self._peek(), self._index
            if text == "\\underbrace":
                before = self._atoms[index - 1].text if index else "+"
                if before != "+" or self._peek(1) not in ("", "+", "-"):
                    raise Unread("whether a brace under or over a sum also brackets it")
            elif text == "\\mathbf" and self._peek(1) == "{":
                if spread := each_in_bold(_unbraced(self._atoms[index + 1]).inside):
                    self._atoms[index : index + 2] = spread
                return
            elif text != "{" or not self._is_only_spacing(self._atoms[index].inside):
                return
            self._atoms[index : index + 1] = self._atoms[index].inside

    def _factor(self) -> Node:
        self._unwrap()
        if self._peek() == "\\frac" and (derivative := self._derivative()):
            return derivative
        node = self._primary()
        if node == Node("word", data="arg") and self._starts_factor():
            node = Node("word", data=f"arg{self._primary().data}")
        if node == Node("symbol", data=Symbol("Pi")) and self._is_capital_pi_a_product():
            node = Node("word", data="prod")
        if node in _DRAWN and self._peek() == "(" and self._is_a_step_next():
            node = Node("sub", (node, self._primary().args[0]))
        name = node.data if node.op == "word" else ""
        node = self._scripted(node)
        if name == "nabla" and self._names_a_vector(node):
            return rebuilt(node, lambda p: Node("symbol", data=NABLA) if p.op == "word" else p)
        is_estimate = node.op == "symbol" and node.data.letter == "nabla"
        if is_estimate and len(node.data.marks) == 1 and self._starts_factor():
            return self._estimated_gradient(node.data)
        if name == "int":
            return Node("apply", (node, self._integrand()))
        if name in ("argmin", "argmax"):  # nothing is added to a minimiser
            return Node("apply", (node, self._sum()))
        if name in BIG_OPERATORS and not (node.op == "word" and name in ("min", "max")):
            is_negative = self._accept("-")
            operand = self._term()
            return Node("apply", (node, Node("neg", (operand,)) if is_negative else operand))
        if name and (self._peek() == "{" or self._starts_factor()):
            return self._applied(name, node)
        return node

    def _is_a_step_next(self) -> bool:
        """As in `i(k)`, which is `i_k`."""
        return [atom.text for atom in self._atoms[self._index].inside] in (["k"], ["t"])

    def _names_a_vector(self, nabla: Node) -> bool:
        """As `\\nabla_t` does, where no function follows it."""
        indexed = nabla.args[0] if nabla.op == "sup" else nabla
        if indexed.op != "sub" or not is_index(indexed.args[1]):
            return False
        is_product = nabla.op == "sup" and self._peek() == "("
        return is_product or self._peek() == "\\nabla" or not self._starts_factor()

    def _estimated_gradient(self, nabla: Symbol) -> Node:
        """`\\tilde\\nabla f` is one name."""
        function = base = self._factor()
        while base.op in ("sub", "sup"):
            base = base.args[0]
        if base.op != "symbol":
            raise Unread("an accent on `\\nabla`")
        named = base._replace(data=nabla.marked(str(base.data)))
        return rebuilt(function, lambda part: named if part == base else part)

    def _is_only_spacing(self, inside: tuple[Atom, ...]) -> bool:
        """Braces are not typeset, so they group only a base that a script follows."""
        texts = [atom.text for atom in inside if atom.text != "{" or atom.inside]
        if any(text in ("\\over", ",", "text", *_LAYOUT) for text in texts):
            return False
        return self._peek(1) not in SCRIPTS or len(texts) <= 2

    def _integrand(self) -> Node:
        """All up to its differential, whatever signs stand before that."""
        inner = 0
        for index in range(
            self._index, min(self._index + _LONGEST_INTEGRAND, len(self._atoms) - 1)
        ):
            inner += self._atoms[index].text == "\\int"
            is_script = self._atoms[index - 1].text in SCRIPTS
            if _is_d(self._atoms[index]) and not is_script and (inner := inner - 1) < 0:
                body = self._atoms[self._index : index]
                self._index = index + 1
                factors = _factors(_one(body)) if body else ()
                return Node("product", (*factors, _D, self._scripted(self._primary())))
        return self._term()

    def _derivative(self) -> Node | None:
        """Takes a fraction only if both its parts begin with a `d` or a `\\partial`."""
        above, below = (
            self._atoms[self._index + side].inside if self._peek(side) == "{" else ()
            for side in (1, 2)
        )
        above = above or tuple(self._atoms[self._index + 1 : self._index + 2])
        if len(below) < 2 or not all(
            _is_d(s[0]) or s[0].text == "\\partial" for s in (above, below)
        ):
            return None
        if below[1].text in (*SCRIPTS, "+", "-", *_PRODUCT_SIGNS):
            return None
        self._index += 3
        has_order = len(above) > 2 and above[1].text == "^"
        body, variable = above[3 if has_order else 1 :], _one(below[1:])
        if has_order and variable.op == "sup" and variable.args[1] == _one(above[2:3]):
            operator = Node("sub", (Node("word", data="partial"), variable.args[0]))
            operator = Node("sup", (operator, variable.args[1]))
        else:
            operator = Node("sub", (Node("word", data="partial"), variable))
        operand = _one(body) if body else self._product()
        is_at_a_point = bool(body) and operand.op in ("symbol", "sub") and self._peek() == "("
        if is_at_a_point or variable.op == "product" or has_order != (operator.op == "sup"):
            point = (self._primary(),) if is_at_a_point else ()
            node = Node("other", (operator, operand, *point), f"\\frac {spelling(above)}")
        else:
            node = Node("apply", (operator, operand))
        return self._scripted(node)

    def _is_capital_pi_a_product(self) -> bool:
        if self._peek() != "_":
            return False
        script = self._atoms[self._index + 1 : self._index + 2]
        first = (script[0].inside or script)[0].text if script else ""
        return first in ("i", "j", "k", "t") and self._peek(2) not in ("", "+", "-")

    def _applied(self, name: str, operator: Node) -> Node:
        inside = self._atoms[self._index].inside if self._peek() == "{" else ()
        is_of_a_scalar = name in _OF_SCALARS
        if [atom.text for atom in inside] in (["("], ["["], ["\\{"]):
            self._unwrap()
        elif is_of_a_scalar and len(inside) > 1 and self._peek(1) not in SCRIPTS:
            if inside[0].text not in (*STYLES, "{", "word"):  # else the braces are a macro's
                return Node("apply", (operator, self._primary()))
        if self._peek() in ("(", "[", "\\{") and not (
            name in ("E", "Pr") and self._is_product_in_mean()
        ):
            return self._scripted(Node("apply", (operator, self._primary())))
        if name in ("nabla", "partial"):
            return self._differentiated(operator)
        ends = (name,) if name in ("E", "trace") else tuple(FUNCTIONS.values())
        if is_of_a_scalar and not self._peek().isdecimal():
            ends = (*ends, *_NO_PARAMETERS)
        return Node("apply", (operator, self._product(ends)))

    def _differentiated(self, operator: Node) -> Node:
        """Of a function's name, or with a variable below, of a whole product."""
        if operator.op == "sub" and self._peek() in ("\\frac", "\\lVert", "\\langle"):
            return Node("apply", (operator, self._product()))
        function = self._factor()
        is_transposed = function.op == "sup" and function.args[1] in (TRANSPOSE, _T)
        if is_transposed and function.args[0].op == "sub":
            return Node("sup", (Node("apply", (operator, function.args[0])), TRANSPOSE))
        return Node("apply", (operator, function))

    def _is_product_in_mean(self) -> bool:
        """As in `E (x - y)^2`, which is the mean of the square."""
        return self._peek() == "(" and self._peek(1) == "^"

    def _scripted(self, node: Node) -> Node:
        scripts: list[tuple[str, list[Atom]]] = []
        while (mark := self._peek()) in ("^", "_", "'", "!"):
            atom = self._take()
            scripts.append(("^", [atom]) if mark in "'!" else (mark, self._argument()))
        for mark, script in sorted(scripts, key=lambda each: each[0] != "_"):
            node = with_script(node, mark, script, _items)
        return node

    def _argument(self) -> list[Atom]:
        atom = self._take()
        if atom.text in STYLES:
            return [atom, atom._replace(text="{", inside=tuple(self._argument()))]
        inside = [atom]
        while len(inside) == 1 and inside[0].text == "{":
            inside = list(inside[0].inside)
        return inside

    def _primary(self) -> Node:
        atom = self._take()
        text = atom.text
        if text.isdecimal() or (text == "." and self._peek().isdecimal()):
            while self._peek().isdecimal() or (self._peek() == "." and self._peek(1).isdecimal()):
                text += self._take().text
            return number(text)
        if len(text) == 1 and text.isalpha():
            return Node("symbol", data=Symbol(text))
        if GREEK.fullmatch(text):
            return Node("symbol", data=Symbol(text[1:]))
        if text == "." and self._peek() == ".":
            while self._accept("."):
                pass
            return DOTS
        if text == "{":
            inside = _one(atom.inside)
            is_simple = inside.op not in ("add", "neg", "relation", "div", "binary", "product")
            return inside if is_simple else Node("fence", (inside,), "(")
        if text in _FENCES:
            return Node("fence", tuple(_items(atom.inside)), text)
        if text in ("\\frac", "\\binom"):
            above, below = _one(self._argument()), _one(self._argument())
            if text == "\\frac":
                return Node("fence", (Node("div", (above, below)),), "frac")
            return Node(
                "apply", (Node("word", data="binomial"), Node("fence", (above, below), "("))
            )
        if text == "\\sqrt":
            degree = _one(self._take().inside) if self._peek() == "[" else None
            inside = Node("fence", (_one(self._argument()),), "(")
            if degree:
                return Node("sup", (inside, Node("div", (number(1), degree))))
            return Node("apply", (Node("word", data="sqrt"), inside))
        if text in STYLES:
            return styled(text, self._argument(), _one)
        if text == "word":
            return named_by(name_of(atom.tokens))
        if text.startswith("\\begin{"):
            return _environment(atom)
        if text in ("\\infty", "\\ldots", "\\vdots", "\\ddots", "\\top", "\\dagger", "\\emptyset"):
            return DOTS if "dots" in text else Node("other", data=text)
        if text == "\\substack":
            return Node("fence", tuple(_one(row) for row in split(self._argument(), "\\\\")), ",")
        if text[1:].lower() in (*FUNCTIONS, *BIG_OPERATORS, "arg", "ker", "dim", "deg", "gcd"):
            return named_by(text[1:])
        if text.startswith(UNCLOSED):
            raise Unread(f"the `{text.removeprefix(UNCLOSED)}` that is never closed")
        raise Unread("words inside a formula" if text == "text" else f"`{text}`")


def _unbraced(atom: Atom) -> Atom:
    while atom.text == "{" and len(atom.inside) == 1:
        atom = atom.inside[0]
    return atom


def _is_d(atom: Atom) -> bool:
    atom = _unbraced(atom)
    return atom.text == "d" or (atom.text == "word" and name_of(atom.tokens) == "d")


def _product_of(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("product", tuple(factors))


def _factors(node: Node) -> tuple[Node, ...]:
    if node.op in ("add", "neg", "div", "binary"):
        return (Node("fence", (node,), "("),)
    return node.args if node.op == "product" else (node,)


def _environment(atom: Atom) -> Node:
    name = atom.text[7:-1].rstrip("*")
    rows = [split(row, "&") for row in split(atom.inside, "\\\\") if row]
    if name in ("cases", "dcases"):
        return Node("cases", tuple(part for row in rows for part in _case(row)), "cases")
    if name == "subarray":
        return Node("fence", tuple(_one(row[0]) for row in rows), ",")
    if name not in (*_MATRICES, "vmatrix", "Vmatrix") or len({len(row) for row in rows}) != 1:
        raise Unread(f"the environment `{name}`")
    cells = tuple(_one(cell) if cell else number(0) for row in rows for cell in row)
    matrix = Node("matrix", cells, len(rows[0]))
    if name == "Vmatrix":
        return Node("fence", (matrix,), "\\lVert")
    return Node("apply", (Node("word", data="det"), matrix)) if name == "vmatrix" else matrix


def _case(cells: list[list[Atom]]) -> tuple[Node, Node]:
    """A value and its condition, which is an `other` named `otherwise` for the last resort."""
    value, *rest = cells
    condition = [atom for cell in rest for atom in cell if atom.text not in _LAYOUT]
    while condition and condition[-1].text in (",", ".", ";"):
        condition.pop()
    words = name_of(condition[0].tokens).lower() if condition else ""
    if words in ("otherwise", "else", "ow") and len(condition) == 1:
        return _one(value), Node("other", data="otherwise")
    items = _items(condition[words in ("if", "for", "when") :])
    return _one(value), items[0] if len(items) == 1 else Node("fence", tuple(items), ",")
