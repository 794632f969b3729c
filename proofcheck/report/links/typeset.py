"""A link as the paper prints it, from its atoms: the macros are expanded, the decoration gone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from markupsafe import Markup

from ...reading.context.knowledge import Link
from ...reading.formulas.pairing import CLOSINGS, UNCLOSED
from ...reading.formulas.tree import Atom
from ...reading.tex.tokens import source_text
from ..html import mathml

_BRACKETS = {
    **{opening: (opening, closing) for opening, closing in CLOSINGS.items()},
    "(]": ("(", "]"), "[)": ("[", ")"), "\\lVert": ("\\|", "\\|"),
}  # fmt: skip
_TALL = ("\\frac", "\\sum", "\\prod", "\\int", "\\begin{")
# The converter draws these badly.
_CHARACTERS = {"\\sim": "∼", ":=": "≔", "\\setminus": "∖"}
# TeX takes one digit for a script or an argument, and the converter the whole number.
_DIGITS = re.compile(r"(?<![\^_] )(?<!\\sqrt )(?<![\d.])\d(?: \d| \.(?= \d))+")
_UNSEEN = ("label", "tag", "&", "\\\\")


def typeset(link: Link) -> tuple[Markup, ...]:
    """MathML for each side, or nothing if the link cannot be typeset."""
    if not (link.left.atoms and link.right.atoms):
        return ()
    sign = _CHARACTERS.get(link.sign, link.sign.removesuffix("_"))
    try:
        return mathml.links(f"{_latex(link.left.atoms)} {sign} {_latex(link.right.atoms)}")
    except Exception:  # the converter's errors have no common base
        return ()


def _latex(atoms: Sequence[Atom], is_table: bool = False) -> str:
    shown = (a for a in atoms if a.text not in _UNSEEN or (is_table and not a.tokens))
    return _DIGITS.sub(lambda number: number[0].replace(" ", ""), " ".join(map(_atom, shown)))


def _atom(atom: Atom) -> str:
    text = atom.text
    if text == "word":
        return f"\\operatorname{{{''.join(t.text for t in atom.tokens if t.text.isalnum())}}}"
    if text == "text":
        return f"\\text{{ {source_text(atom.tokens)} }}"
    if text.startswith("\\begin{"):
        name = "matrix" if text == "\\begin{array}" else text[len("\\begin{") : -1]
        return f"\\begin{{{name}}} {_latex(atom.inside, is_table=True)} \\end{{{name}}}"
    inside = _latex(atom.inside)
    if text in _BRACKETS:
        opening, closing = _BRACKETS[text]
        if any(command in inside for command in _TALL):
            opening, closing = f"\\left{opening}", f"\\right{closing}"
        return f"{opening} {inside} {closing}"
    if text == "{" or atom.inside:
        return f"{{{inside}}}"
    return _CHARACTERS.get(text, text.removeprefix(UNCLOSED))
