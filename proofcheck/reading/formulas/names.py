"""Symbols and operators' words, with the fonts, accents and scripts that belong to their names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from ..errors import Unread
from .atoms import name_of, spelling
from .indices import INDEX_LETTERS, index_node, offset_form
from .tree import Atom, Node, Symbol, number, parts

GREEK = re.compile(
    r"\\(?:var)?(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho"
    r"|sigma|tau|upsilon|phi|chi|psi|omega|ell)",
    re.IGNORECASE,
)
BIG_OPERATORS = (
    "sum", "prod", "int", "lim", "limsup", "liminf", "min", "max", "sup", "inf", "argmin", "argmax",
    "bigcup", "bigcap", "bigvee", "bigwedge", "bigoplus", "bigotimes",
)  # fmt: skip
# Words that take what follows them as their operand, with their usual spellings.
FUNCTIONS = {
    **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det")},
    **{name: name for name in ("diag", "vec", "sign", "prox", "proj", "nabla", "partial")},
    "tr": "trace", "trace": "trace", "sgn": "sign", "arctan": "atan", "var": "Var", "cov": "Cov",
    "pr": "Pr", "prob": "Pr", "e": "E",
}  # fmt: skip
_ACCENTS = (
    "\\tilde", "\\hat", "\\bar", "\\check", "\\dot", "\\ddot", "\\vec", "\\breve", "\\underline",
    "\\mathring", "\\acute", "\\grave",
)  # fmt: skip
_FONTS = {"\\mathcal": "cal", "\\mathbb": "bb", "\\mathfrak": "frak"}
STYLES = (*_ACCENTS, *_FONTS, "\\mathbf")
_NAME_MARKS = {
    "*": "star",
    "\\prime": "prime",
    "'": "prime",
    "\\infty": "inf",
    "\\min": "min",
    "\\max": "max",
    "\\inf": "inf",
    "\\sup": "sup",
    "\\circ": "o",
}
_NEXT_AND_LAST = {"+": "plus", "-": "minus"}
_HALF = Node("div", (number(1), number(2)))
NABLA = Symbol("nabla", True)  # a vector that the paper names so


def named_by(name: str) -> Node:
    if name.lower() in BIG_OPERATORS or (name.lower() in FUNCTIONS and name != "e"):
        return Node("word", data=FUNCTIONS.get(name.lower(), name.lower()))
    return (
        Node("word", data=name) if name == "arg" else Node("symbol", data=Symbol(name or "blank"))
    )


def styled(style: str, atoms: list[Atom], parse: Callable[[list[Atom]], Node]) -> Node:
    if len(atoms) > 1 and all(len(a.text) == 1 and a.text.isalpha() for a in atoms):
        return named_by("".join(atom.text for atom in atoms))
    if [atom.text for atom in atoms] == ["\\nabla"]:
        return _with_style(style, Node("word", data="nabla"))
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
    if node.op == "word" and style not in _ACCENTS:
        return node
    if node.op == "word":  # an estimate is not the operator itself
        node = Node("symbol", data=NABLA if node.data == "nabla" else Symbol(node.data))
    if node.op == "apply" and node.args[0].data == "nabla" and node.args[1].op == "symbol":
        return Node("symbol", data=NABLA.marked(style[1:]).marked(str(node.args[1].data)))
    if node.op != "symbol":
        raise Unread(f"`{style}` over more than a symbol")
    symbol: Symbol = node.data
    if style == "\\mathbf":
        return node._replace(data=symbol._replace(is_bold=True))
    return node._replace(data=symbol.marked(_FONTS.get(style, style[1:])))


def with_script(
    base: Node, mark: str, atoms: list[Atom], parse: Callable[[list[Atom]], list[Node]]
) -> Node:
    texts = [name_of(atom.tokens) if atom.text in ("word", "text") else atom.text for atom in atoms]
    if not atoms:
        return base
    if texts == ["!"]:
        return Node("apply", (Node("word", data="factorial"), base))
    if mark == "^" and texts[-1:] == ["T"] and atoms[-1].text == "word":
        texts[-1], atoms = "\\top", [*atoms[:-1], atoms[-1]._replace(text="\\top")]
    if mark == "^" and _holds_two_scripts(texts):
        first = with_script(base, mark, atoms[:-1], parse)
        return with_script(first, mark, atoms[-1:], parse)
    if mark == "^" and len(texts) == 1 and texts[0] in _NEXT_AND_LAST and _is_small(base):
        return _marked(base, _NEXT_AND_LAST[texts[0]])
    is_name = len(atoms) == 1 and (texts[0] in _NAME_MARKS or atoms[0].text in ("word", "text"))
    is_name = is_name and (base.args[0] if base.op == "sub" else base).op != "word"
    script = Node("other", data=_NAME_MARKS.get(texts[0], texts[0])) if is_name else None
    if script is None:
        items = parse(atoms)
        script = items[0] if len(items) == 1 else Node("fence", tuple(items), ",")
    owner = base.args[0] if base.op == "sub" and is_name else base
    if owner.op == "symbol" and (is_name or (mark == "_" and _only_names(script))):
        return _marked(base, script.data if is_name else _spelt(script))
    if (whole := _half_step(script)) and owner.op == "symbol" and (mark == "_" or _is_point(base)):
        base, script = _marked(base, "half"), whole
    return Node("sub" if mark == "_" else "sup", (base, script))


def _marked(base: Node, mark: str) -> Node:
    if base.op == "sub":
        return base._replace(args=(_marked(base.args[0], mark), base.args[1]))
    return base._replace(data=base.data.marked(mark))


def _holds_two_scripts(texts: list[str]) -> bool:
    """As in `x^{*T}` and `x^{(k)\\top}`."""
    if len(texts) < 2 or texts[-2] in ("-", "+", "/", "^", "_"):
        return False
    is_after_a_name = len(texts) == 2 and texts[0] in ("*", "\\prime")
    is_after_an_index = texts[:-1] == ["("] and texts[-1] == "T"
    return texts[-1] == "\\top" or is_after_an_index or (is_after_a_name and texts[1] in ("T", "2"))


def _is_small(base: Node) -> bool:
    """Then `x^+` is the next iterate, and no pseudoinverse."""
    owner = base.args[0] if base.op == "sub" else base
    return owner.op == "symbol" and owner.data.letter.islower()


def _is_point(base: Node) -> bool:
    return bool(base.data.is_bold or base.data.letter in (*"xyzuvwgps", "theta", "lambda"))


def _half_step(script: Node) -> Node | None:
    """The k of `k + 1/2`, and the `k - 1` of `k - 1/2`."""
    if script.op != "add" or len(script.args) != 2:
        return None
    start, step = offset_form(script.args[0]), script.args[1]
    is_back = step.op == "neg"
    step = step.args[0] if is_back else step
    step = step.args[0] if step.data == "frac" else step
    return index_node(start[0], start[1] - is_back) if start and step == _HALF else None


def _spelt(script: Node) -> str:
    if script.op == "symbol":
        return str(script.data)
    return ("_given_" if script.op == "given" else "").join(map(_spelt, script.args))


def _only_names(script: Node) -> bool:
    """Whether a subscript, as the `xy` of a covariance, tells symbols apart and is no index."""
    found = [part.data for part in parts(script) if part.op == "symbol"]
    is_flat = all(p.op in ("symbol", "product", "given") or p.data == "," for p in parts(script))
    counts = [not s.is_bold and s.letter in (*INDEX_LETTERS, "d", "p") for s in found]
    if not is_flat or (script.op == "fence" and any(counts)):
        return False
    return any(
        s.is_bold or (len(s.letter) == 1 and not is_count)
        for s, is_count in zip(found, counts, strict=True)
    )


def in_words(atoms: Sequence[Atom]) -> Node:
    """It keeps the symbols, since it may depend on each."""
    return Node("other", tuple(dict.fromkeys(_letters(atoms))), spelling(atoms))


def _letters(atoms: Sequence[Atom], is_bold: bool = False) -> Iterator[Node]:
    before = ""
    for atom in atoms:
        is_in_bold = is_bold or before == "\\mathbf"
        in_text = "".join(f"{token.text} " for token in atom.tokens).split("$")[1::2]
        for text in (atom.text, *" ".join(in_text).split()):
            if _is_letter(text):
                yield Node("symbol", data=Symbol(text.lstrip("\\"), is_in_bold))
        yield from _letters(atom.inside, is_in_bold)
        before = atom.text


def each_in_bold(atoms: Sequence[Atom]) -> list[Atom]:
    """What `\\mathbf{Ax}` or `\\mathbf{x^T y}` sets; nothing for one symbol or for a word."""
    texts = [atom.text for atom in atoms]
    spelt = "".join(texts)
    is_word = spelt.isalpha() and len(spelt) > 2 and spelt[1:].islower()
    is_word = is_word or spelt.lower() in (*FUNCTIONS, *BIG_OPERATORS, "kl")
    letters = [
        index
        for index, text in enumerate(texts)
        if _is_letter(text) and (not index or texts[index - 1] not in ("^", "_"))
    ]
    is_plain = all(
        _is_letter(t) or t.isdecimal() or t in ("^", "_", "+", "-", "'", "\\top") for t in texts
    )
    if is_word or len(letters) < 2 or not is_plain:
        return []
    bold = set(letters)
    return [
        each
        for index, atom in enumerate(atoms)
        for each in ([atom._replace(text="\\mathbf"), atom] if index in bold else [atom])
    ]


def _is_letter(text: str) -> bool:
    return (len(text) == 1 and text.isalpha()) or bool(GREEK.fullmatch(text))
