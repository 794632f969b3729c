"""Atoms to a tree, by recursive descent."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import Unread
from .atoms import Atom, name_of
from .tree import Node, Symbol, number, parts

ORDERS = ("<", ">", "\\leq", "\\geq", "\\neq", "\\prec", "\\succ", "\\preceq", "\\succeq")
DEFINING = (":=", "=:", "\\leftarrow")
OTHER_RELATIONS = (
    "\\in", "\\notin", "\\subset", "\\subseteq", "\\sim", "\\approx", "\\simeq", "\\lesssim",
    "\\gtrsim", "\\ll", "\\gg", "\\asymp", "\\propto", "\\perp", "\\to", "\\mapsto", "\\equiv",
    "\\supseteq", ":",
)  # fmt: skip
RELATIONS = ("=", *ORDERS, *DEFINING, *OTHER_RELATIONS)
BINARY = (
    "\\odot",
    "\\circ",
    "\\otimes",
    "\\oslash",
    "\\wedge",
    "\\vee",
    "\\cap",
    "\\cup",
    "\\setminus",
    "\\bullet",
)
GREEK = re.compile(
    r"\\(?:var)?(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho"
    r"|sigma|tau|upsilon|phi|chi|psi|omega|ell)",
    re.IGNORECASE,
)
BIG_OPERATORS = (
    "sum",
    "prod",
    "int",
    "lim",
    "limsup",
    "liminf",
    "min",
    "max",
    "sup",
    "inf",
    "argmin",
    "argmax",
)
# Words that take what follows them as their operand, with their usual spellings.
_FUNCTIONS = {
    **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det")},
    **{name: name for name in ("diag", "vec", "sign", "prox", "proj", "nabla", "partial")},
    "tr": "trace", "trace": "trace", "sgn": "sign", "arctan": "atan", "var": "Var", "cov": "Cov",
    "pr": "Pr", "prob": "Pr", "e": "E",
}  # fmt: skip
_ACCENTS = ("\\tilde", "\\hat", "\\bar", "\\check", "\\dot", "\\ddot", "\\vec", "\\breve")
_FONTS = {"\\mathcal": "cal", "\\mathbb": "bb", "\\mathfrak": "frak"}
_FENCES = ("(", "[", "(]", "[)", "\\{", "\\langle", "\\lfloor", "\\lceil", "\\lvert", "\\lVert")
_MATRICES = {
    "pmatrix": "",
    "bmatrix": "",
    "matrix": "",
    "array": "",
    "smallmatrix": "",
    "vmatrix": "det",
}
_LAYOUT = ("&", "\\\\", "\\quad", "\\qquad", "label", "tag")
_NAME_MARKS = {
    "*": "star",
    "\\prime": "prime",
    "'": "prime",
    "\\infty": "inf",
    "\\min": "min",
    "\\max": "max",
    "\\circ": "o",
}
_INDEX_LETTERS = "ijklmnrstKNTdp"
TRANSPOSE, PSEUDOINVERSE, DOTS = (
    Node("other", data=name) for name in ("\\top", "\\dagger", "\\ldots")
)


def parse(atoms: Sequence[Atom]) -> Node:
    """One member of a chain, or what a bracket holds."""
    items = _items(atoms)
    if len(items) != 1:
        raise Unread("a list" if items else "an empty member")
    return items[0]


def with_signs_joined(atoms: Sequence[Atom]) -> list[Atom]:
    """`:=` as one atom, and no braces round a sign."""
    result: list[Atom] = []
    for atom in atoms:
        is_sign = len(atom.inside) <= 2 and all(
            a.text in (*RELATIONS, "+", "-") for a in atom.inside
        )
        for each in (
            atom.inside
            if atom.text == "{" and is_sign and not (result and result[-1].text in "^_")
            else [atom]
        ):
            if result and result[-1].text + each.text in (":=", "=:"):
                result[-1] = each._replace(text=result[-1].text + each.text)
            elif result and result[-1].text == "\\not" and each.text in ("=", "\\in"):
                result[-1] = each._replace(text="\\neq" if each.text == "=" else "\\notin")
            else:
                result.append(each)
    return result


def split(atoms: Sequence[Atom], *separators: str) -> list[list[Atom]]:
    pieces: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.text in separators and not (pieces[-1] and pieces[-1][-1].text in ("^", "_")):
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return pieces


def _items(atoms: Sequence[Atom]) -> list[Node]:
    atoms = with_signs_joined([atom for atom in atoms if atom.text not in _LAYOUT])
    while len(atoms) == 1 and atoms[0].text == "{":
        atoms = with_signs_joined(atoms[0].inside)
    before, *after = split(atoms, "|", "\\mid")
    if len(after) > 1:
        raise Unread("an unpaired `|`")
    items = [_relation(piece) for piece in split(before, ",", ";") if piece]
    if after:
        return [
            Node(
                "given",
                (Node("fence", tuple(items), ","), Node("fence", tuple(_items(after[0])), ",")),
            )
        ]
    return items


def _relation(atoms: list[Atom]) -> Node:
    members = split(atoms, *RELATIONS)
    if len(members) == 1:
        return _Parser(atoms).whole()
    signs = tuple(atom.text for atom in atoms if atom.text in RELATIONS)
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
        if spelt in ("\\cdot", "+", "-", "*", "+/2", "\\dagger/2"):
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
            summands.append(Node("neg", (summand,)) if is_negative else summand)
        return summands[0] if len(summands) == 1 else Node("add", tuple(summands))

    def _term(self) -> Node:
        node = self._product()
        while (sign := self._peek()) in ("/", "\\cdot", "\\times", "*", *BINARY):
            self._take()
            right = Node("neg", (self._product(),)) if self._accept("-") else self._product()
            if sign == "/":
                node = Node("div", (node, right))
            else:
                node = Node("binary", (node, right), sign if sign in BINARY else "\\cdot")
        return node

    def _accept(self, text: str) -> bool:
        return self._peek() == text and bool(self._take())

    def _starts_factor(self) -> bool:
        return self._peek() not in ("", "+", "-", "/", "\\cdot", "\\times", "*", *BINARY)

    def _product(self, is_operand: bool = False) -> Node:
        """The operand of a word such as `log` ends at the next such word."""
        factors = [self._factor()]
        while self._starts_factor() and not (is_operand and self._is_word_next()):
            factors.append(self._factor())
        return factors[0] if len(factors) == 1 else Node("product", tuple(factors))

    def _is_word_next(self) -> bool:
        atom = self._atoms[self._index]
        return (
            name_of(atom.tokens) if atom.text == "word" else atom.text[1:]
        ).lower() in _FUNCTIONS

    def _factor(self) -> Node:
        while self._peek() == "{" and self._is_only_spacing(self._atoms[self._index].inside):
            self._atoms[self._index : self._index + 1] = self._atoms[self._index].inside
        node = self._primary()
        if node.op == "word" and node.data == "arg" and self._peek() in ("\\min", "\\max"):
            node = Node("word", data=f"arg{self._take().text[1:]}")
        name = node.data if node.op == "word" else ""
        if (
            node == Node("symbol", data=Symbol("Pi"))
            and self._peek() == "_"
            and self._is_product_sign()
        ):
            name, node = "prod", Node("word", data="prod")
        node = self._scripted(node)
        if name in BIG_OPERATORS and not (node.op == "word" and name in ("min", "max")):
            return Node("apply", (node, self._term()))
        if name and self._starts_factor():
            return self._applied(name, node)
        return node

    def _is_only_spacing(self, inside: tuple[Atom, ...]) -> bool:
        """Braces are not typeset, so they group only a base that a script follows."""
        return self._peek(1) not in ("^", "_") or len(inside) <= 2

    def _is_product_sign(self) -> bool:
        script = self._atoms[self._index + 1 : self._index + 2]
        first = (script[0].inside or script)[0].text if script else ""
        return first in ("i", "j", "k", "t") and self._peek(2) not in ("", "+", "-")

    def _applied(self, name: str, operator: Node) -> Node:
        if self._peek() in ("(", "[", "\\{") and not (
            name in ("E", "Pr") and self._is_product_in_mean()
        ):
            return self._scripted(Node("apply", (operator, self._primary())))
        if name in ("nabla", "partial"):
            return Node("apply", (operator, self._factor()))
        return Node("apply", (operator, self._product(is_operand=name not in ("E", "trace"))))

    def _is_product_in_mean(self) -> bool:
        """As in `E (x - y)^2`, which is the mean of the square."""
        return self._peek() == "(" and self._peek(1) == "^"

    def _scripted(self, node: Node) -> Node:
        scripts: list[tuple[str, list[Atom]]] = []
        while (mark := self._peek()) in ("^", "_", "'", "!"):
            atom = self._take()
            scripts.append(("^", [atom]) if mark in "'!" else (mark, self._argument()))
        for mark, script in sorted(scripts, key=lambda each: each[0] != "_"):
            node = _with_script(node, mark, script)
        return node

    def _argument(self) -> list[Atom]:
        atom = self._take()
        if atom.text in (*_ACCENTS, *_FONTS, "\\mathbf"):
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
            inside = parse(atom.inside)
            is_simple = inside.op not in ("add", "neg", "relation", "div", "binary", "product")
            return inside if is_simple else Node("fence", (inside,), "(")
        if text in _FENCES:
            return Node("fence", tuple(_items(atom.inside)), text)
        if text in ("\\frac", "\\binom"):
            above, below = parse(self._argument()), parse(self._argument())
            if text == "\\frac":
                return Node("fence", (Node("div", (above, below)),), "frac")
            return Node(
                "apply", (Node("word", data="binomial"), Node("fence", (above, below), "("))
            )
        if text == "\\sqrt":
            degree = parse(self._take().inside) if self._peek() == "[" else None
            inside = Node("fence", (parse(self._argument()),), "(")
            if degree:
                return Node("sup", (inside, Node("div", (number(1), degree))))
            return Node("apply", (Node("word", data="sqrt"), inside))
        if text in (*_ACCENTS, *_FONTS, "\\mathbf"):
            return _styled(text, self._argument())
        if text == "word":
            return _word(name_of(atom.tokens))
        if text.startswith("\\begin{"):
            return _environment(atom)
        if text in ("\\infty", "\\ldots", "\\vdots", "\\ddots", "\\top", "\\dagger", "\\emptyset"):
            return DOTS if "dots" in text else Node("other", data=text)
        if text == "\\substack":
            return Node("fence", tuple(parse(row) for row in split(self._argument(), "\\\\")), ",")
        if text[1:].lower() in (*_FUNCTIONS, *BIG_OPERATORS, "arg", "ker", "dim", "deg"):
            return _word(text[1:])
        if text == "text":
            raise Unread("words inside a formula")
        raise Unread(
            f"the `{text.split()[1]}` that is never closed" if " " in text[2:] else f"`{text}`"
        )


def _word(name: str) -> Node:
    if name.lower() in BIG_OPERATORS or (name.lower() in _FUNCTIONS and name != "e"):
        return Node("word", data=_FUNCTIONS.get(name.lower(), name.lower()))
    return (
        Node("word", data=name) if name == "arg" else Node("symbol", data=Symbol(name or "blank"))
    )


def _styled(style: str, atoms: list[Atom]) -> Node:
    if len(atoms) > 1 and all(len(a.text) == 1 and a.text.isalpha() for a in atoms):
        return _word("".join(atom.text for atom in atoms))
    if [atom.text for atom in atoms] == ["\\nabla"]:
        return Node("word", data="nabla")
    node = parse(atoms)
    if style in ("\\mathbb", "\\mathbf") and node.op == "symbol" and node.data == Symbol("E"):
        return (
            Node("word", data="E") if style == "\\mathbb" else node._replace(data=Symbol("E", True))
        )
    if style == "\\mathbb" and node == Node("symbol", data=Symbol("P")):
        return Node("word", data="Pr")
    return _with_style(style, node)


def _with_style(style: str, node: Node) -> Node:
    if node.op in ("sub", "sup"):
        return node._replace(args=(_with_style(style, node.args[0]), node.args[1]))
    if node.op == "number" and style in ("\\mathbf", "\\mathbb"):
        return Node("symbol", data=Symbol("one", True)) if node.data == "1" else node
    if node.op == "word":
        return node
    if node.op != "symbol":
        raise Unread(f"`{style}` over more than a symbol")
    symbol: Symbol = node.data
    if style == "\\mathbf":
        return node._replace(data=symbol._replace(is_bold=True))
    return node._replace(data=symbol.marked(_FONTS.get(style, style[1:])))


def _with_script(base: Node, mark: str, atoms: list[Atom]) -> Node:
    texts = [name_of(atom.tokens) if atom.text in ("word", "text") else atom.text for atom in atoms]
    if not atoms:
        return base
    if texts == ["!"]:
        return Node("apply", (Node("word", data="factorial"), base))
    if mark == "^" and texts[-1:] == ["T"] and atoms[-1].text == "word":
        texts[-1], atoms = "\\top", [*atoms[:-1], atoms[-1]._replace(text="\\top")]
    is_name = len(atoms) == 1 and (texts[0] in _NAME_MARKS or atoms[0].text in ("word", "text"))
    is_name = is_name and base.op != "word"
    script = Node("other", data=_NAME_MARKS.get(texts[0], texts[0])) if is_name else None
    if script is None:
        items = _items(atoms)
        script = items[0] if len(items) == 1 else Node("fence", tuple(items), ",")
    owner = base.args[0] if base.op == "sub" and is_name else base
    if owner.op == "symbol" and (is_name or (mark == "_" and _only_names(script))):
        words = (
            [script.data] if is_name else [str(p.data) for p in parts(script) if p.op == "symbol"]
        )
        named = owner._replace(data=owner.data.marked("".join(words)))
        return named if owner is base else base._replace(args=(named, base.args[1]))
    return Node("sub" if mark == "_" else "sup", (base, script))


def _only_names(script: Node) -> bool:
    """Whether a subscript, such as the `xy` of a covariance, tells symbols apart and is no index."""
    found = [part for part in parts(script) if not part.args]
    return all(part.op == "symbol" for part in found) and any(
        part.data.is_bold or (len(part.data.letter) == 1 and part.data.letter not in _INDEX_LETTERS)
        for part in found
    )


def _environment(atom: Atom) -> Node:
    name = atom.text[7:-1].rstrip("*")
    rows = [split(row, "&") for row in split(atom.inside, "\\\\") if row]
    if name not in _MATRICES or not rows or any(len(row) != len(rows[0]) for row in rows):
        raise Unread(f"the environment `{name}`")
    cells = tuple(parse(cell) if cell else number(0) for row in rows for cell in row)
    matrix = Node("matrix", cells, len(rows[0]))
    return Node("apply", (Node("word", data="det"), matrix)) if _MATRICES[name] else matrix
