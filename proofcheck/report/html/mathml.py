"""LaTeX formulas as MathML that browsers set well, cut where a narrow screen may break them.

The converter's own serialiser does not escape text, so its tree is written out here, with only
the elements and attributes that lay out mathematics.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

from ...printing import NOTATION
from .brackets import grow
from .characters import plain

_ELEMENTS = {
    "mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle", "msub",
    "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd",
}  # fmt: skip
_ATTRIBUTES = {
    "accent", "columnalign", "displaystyle", "form", "linethickness", "lspace", "mathvariant",
    "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy",
    "symmetric", "width",
}  # fmt: skip
_SYMBOL_COMMANDS = {
    "bar", "hat", "tilde", "dot", "ddot", "vec", "check", "breve", "overline", "underline",
    "widehat", "widetilde", "mathrm", "mathbf", "mathit", "mathsf", "mathtt", "mathbb", "mathcal",
    "mathscr", "mathfrak", "boldsymbol", "text", "operatorname", "min", "max", "sup", "inf",
    *",;:|{}_ ",
}  # fmt: skip
# What the converter misreads, and what it reads in its place.
_REWRITES = (
    (r"\\\\\[[^\]]*\]", r"\\\\"),
    (r"\\(allowbreak|displaystyle|notag)\b|\\label\{[^{}]*\}", " "),
    (r"\\begin\{pmatrix\}", r"\\left( \\begin{matrix}"),
    (r"\\end\{pmatrix\}", r"\\end{matrix} \\right)"),
    (r"\\mathrm\{", r"\\mathrm {"),
    (r"\\[lr]vert\b", "|"),
    (r"(?<![}^_A-Za-z])\{\}(?![_^])", " "),
)
_TEXT = re.compile(r"\\text\{((?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*)\}")
_RELATIONS = frozenset("=≠<>≤≥≺≻⪯⪰≈∼≔∈→")
_SIGNS = frozenset("+−")
_OPENING, _CLOSING = frozenset("([⌊⌈⟨"), frozenset(")]⌋⌉⟩")
_ORDINARY = frozenset("⊤∞⋆∇∂†")
_FUNCTIONS = {name for name, notation in NOTATION.items() if notation.latex == f"\\{name}"}
_FUNCTIONS.add("arctan")
_OVER_LIMITS = ("lim", "sup", "inf")
_SCRIPTED = ("msub", "msup", "msubsup")
_FACTORS_IN_A_PIECE = 12
_UNBROKEN = 12  # characters; a formula no longer than this stays on one line


def is_symbol(latex: str) -> bool:
    """Whether an author's LaTeX only draws a symbol. It might also link, hide or define things."""
    commands = re.findall(r"\\([A-Za-z]+|.)", latex)
    if not all(name in _SYMBOL_COMMANDS or _is_character(name) for name in commands):
        return False
    try:  # a symbol that lacks an argument would take in what follows it
        *_, last = _converted(f"{latex} ;", False)
    except Exception:  # the converter's errors have no common base
        return False
    return last.text == ";"


def _is_character(name: str) -> bool:
    return name.isalpha() and convert_symbol(f"\\{name}") is not None


@lru_cache(maxsize=4096)
def inline(latex: str) -> Markup:
    return _pieces(_converted(latex, False), False)


@lru_cache(maxsize=4096)
def links(latex: str) -> tuple[Markup, ...]:
    """A displayed formula, cut before each relation that is outside all brackets."""
    groups: list[list[Element]] = [[]]
    depth = 0
    for element in _converted(latex, True):
        depth += _depth_step(element)
        if element.text in _RELATIONS and depth == 0 and groups[-1]:
            groups.append([])
        groups[-1].append(element)
    return tuple(_pieces(group, True) for group in groups if group)


def _pieces(row: Sequence[Element], is_displayed: bool) -> Markup:
    """Browsers break no line inside a `math` element, so each piece is one of its own."""
    opening = '<math displaystyle="true">' if is_displayed else "<math>"
    tied = _tied(row)
    pieces: list[list[Element]] = [[]]
    for index, element in enumerate(row):
        if index not in tied and _may_break(row[index - 1], element, len(pieces[-1])):
            pieces.append([])
        pieces[-1].append(element)
    return Markup("<wbr>".join(f"{opening}{''.join(map(_markup, p))}</math>" for p in pieces))


def _tied(row: Sequence[Element]) -> set[int]:
    """The elements that start no line: those in a short formula, or in short brackets."""
    spans, opened = [(0, len(row) - 1)], []
    for index, element in enumerate(row):
        if (step := _depth_step(element)) > 0:
            opened.append(index)
        elif step < 0 and opened:
            spans.append((opened.pop(), index))
    tied = {0}
    for first, last in spans:
        if sum(len("".join(e.itertext())) for e in row[first : last + 1]) <= _UNBROKEN:
            tied.update(range(first + 1, last + 1))
    return tied


def _depth_step(element: Element) -> int:
    """A closing bracket may bear a power."""
    base = element[0] if element.tag in _SCRIPTED and len(element) else element
    text = "".join(base.itertext())
    return (text in _OPENING) - (text in _CLOSING)


def _may_break(before: Element, after: Element, length: int) -> bool:
    if after.get("form") == "infix" or before.tag == "mtext" or before.tag == after.tag == "mn":
        return after.text not in (",", ".")
    is_factor = after.text in _OPENING or after.tag in ("mfrac", "mrow") or _has_matrix(after)
    is_long = length >= _FACTORS_IN_A_PIECE or _has_matrix(before)
    return is_long and (before.text == "," or (is_factor and not _awaits_operand(before)))


def _has_matrix(element: Element) -> bool:
    return element.find(".//mtable") is not None


def _converted(latex: str, is_displayed: bool) -> list[Element]:
    texts: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        texts.append(plain(found[1]).replace(" ", "\N{NO-BREAK SPACE}"))
        return rf"\text{{{len(texts) - 1}}}"  # the converter ends a text at its first brace

    latex = _TEXT.sub(set_aside, latex)
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    if not latex.strip():
        return []
    (row,) = convert_to_element(latex, display="block" if is_displayed else "inline")
    for element in row.iter():
        text = unescape(element.text or "")
        if element.tag == "mtext" and text.isdecimal() and int(text) < len(texts):
            element.text = texts[int(text)]
        elif text:
            _mend_token(element, text)
    grow(row, is_displayed)
    for element in list(row.iter()):
        _mend_layout(element)
    return list(row)


def _mend_token(element: Element, text: str) -> None:
    if text.startswith("\\") and (code := convert_symbol(text)):
        text = chr(int(code, 16))
    if text in _ORDINARY:
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    elif text in _RELATIONS | _OPENING | _CLOSING or text in ("|", "‖"):
        element.tag = "mo"
        if text not in _RELATIONS:
            element.attrib = {"stretchy": "false", "lspace": "0", "rspace": "0", **element.attrib}
    elif text in _FUNCTIONS or (element.tag == "mo" and text.isalpha()):
        element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0.1em"}
    elif text in ("/", "."):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        element.attrib.setdefault("mathvariant", "normal")
    variant = element.get("mathvariant", "normal")
    element.text = text if variant == "normal" else "".join(_styled(c, variant) for c in text)


def _styled(character: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, and wants the mathematical alphabets of Unicode."""
    style = variant.upper().replace("BOLD-", "BOLD ")
    letter = re.sub("^(LATIN|GREEK) |LETTER ", "", unicodedata.name(character, ""))
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def _mend_layout(element: Element) -> None:
    if element.tag == "msub" and len(element) and element[0].text in _OVER_LIMITS:
        element.tag = "munder"
        element[0].set("movablelimits", "true")
    if element.tag in _SCRIPTED and len(element) and element[0].get("minsize"):
        row = Element("mrow")  # Chromium enlarges a bracket only in a row, beside something
        row.extend([element[0], Element("mi")])
        element[0] = row
    if len(element) == 3 and element[1].get("linethickness") == "0":  # a binomial coefficient
        for bracket in element[::2]:
            bracket.set("stretchy", "true")
    if element.tag == "mover":
        element.set("accent", "true")
    if element.tag not in ("mrow", "mtd", "msqrt"):
        return
    for index, child in enumerate(element):
        before = element[index - 1] if index else None
        if child.text in _RELATIONS:
            child.set("form", "infix")
        elif child.text in _SIGNS:
            is_unary = before is None or _awaits_operand(before)
            child.set("form", "prefix" if is_unary else "infix")


def _awaits_operand(element: Element) -> bool:
    return element.tag == "mo" and element.text not in (*_CLOSING, "}", "|", "‖", "!")


def _markup(element: Element) -> str:
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = "".join(f' {k}="{escape(v)}"' for k, v in element.items() if k in _ATTRIBUTES)
    inner = escape(element.text or "") + "".join(map(_markup, element))
    return f"<{tag}{attributes}>{inner}</{tag}>"
