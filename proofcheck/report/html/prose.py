"""The LaTeX of a derivation as HTML: paragraphs, displays, indented cases, equation numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from pylatexenc import latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from . import mathml
from .characters import plain

_STYLES = {"textbf": "b", "emph": "i", "textit": "i", "texttt": "code"}
_LAYOUT = ("hspace", "vspace", "label", "subsection")  # nothing of these is shown
_END_OF_PROOF = Markup('<span class="qed">□</span>')
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_FORMULA = re.compile(
    r"\\begin\{(?P<name>(?:equation|align|gather)\*?)\}(?P<display>.*?)\\end\{(?P=name)\}"
    r"|\$(?P<inline>(?:\\text\{[^{}]*\}|\\.|[^$\\])+)\$|\\.",
    re.DOTALL,
)
_CONTINUED = r"(?:\s*\\q?quad\b)*(?:\s*\\times (?!\d))?"  # how a row carries on the one above
_ROW_TOKEN = re.compile(rf"\\begin\b|\\end\b|\\\\(?:\[[^\]]*\])?|&{_CONTINUED}|\\.|[()]")

_context = latexwalker.get_default_latex_context_db()
_context.add_context_category(
    "derivations",
    macros=[MacroSpec("eqref", "{"), MacroSpec("item", ""), MacroSpec("hspace", "*{")],
    environments=[EnvironmentSpec("list", "{{")],
    prepend=True,
)


class Passage(NamedTuple):
    """Paragraphs, from one that opens in bold or italics up to the next such."""

    heading: str
    is_bold: bool
    body: Markup  # without the heading


def passages(latex: str, anchor: str) -> list[Passage]:
    """What precedes the first heading, which is a title and settings, is left out."""
    words, formulas = _without_formulas(latex)
    writer = _Writer(anchor, _LABEL.findall(latex), formulas)
    nodes, _, _ = latexwalker.LatexWalker(words, _context, tolerant_parsing=False).get_latex_nodes()
    found: list[Passage] = []
    for paragraph in _paragraphs(nodes):
        shown = [i for i, node in enumerate(paragraph) if _is_shown(node)]
        first = paragraph[shown[0]] if shown else None
        if first and _macro(first) in ("textbf", "emph"):
            heading = plain(writer.source(_argument(first)))
            body = writer.blocks(paragraph[shown[0] + 1 :])
            found.append(Passage(heading, _macro(first) == "textbf", body))
        elif found:
            found[-1] = found[-1]._replace(body=found[-1].body + writer.blocks(paragraph))
    return found


def _without_formulas(latex: str) -> tuple[str, list[str]]:
    """Each formula gives way to its index: parsing it here too would take most of the time."""
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        formula = found["inline"] or found["display"]
        if formula is None:
            return found[0]
        formulas.append(formula)
        return f"${len(formulas) - 1}{'d' * bool(found['display'])}$"

    return _FORMULA.sub(set_aside, latex), formulas


def _paragraphs(nodes: Sequence[Any]) -> Iterator[list[Any]]:
    paragraph: list[Any] = []
    for node in nodes:
        paragraph.append(node)
        is_blank_line = isinstance(node, latexwalker.LatexCharsNode) and node.chars.endswith("\n\n")
        if is_blank_line or _macro(node) == "par":
            yield paragraph
            paragraph = []
    yield paragraph


def _macro(node: Any) -> str | None:
    return str(node.macroname) if isinstance(node, latexwalker.LatexMacroNode) else None


def _argument(macro: Any) -> Any:
    return macro.nodeargd.argnlist[-1].nodelist


def _verbatim(nodes: Sequence[Any]) -> str:
    return "".join(node.latex_verbatim() for node in nodes)


def _is_shown(node: Any) -> bool:
    if isinstance(node, latexwalker.LatexCharsNode):
        return bool(node.chars.strip())
    return _macro(node) not in ("smallskip", "medskip", "bigskip", "noindent")


class _Writer:
    def __init__(self, anchor: str, labels: Sequence[str], formulas: Sequence[str]) -> None:
        self._anchor, self._formulas = anchor, formulas
        self._numbers = {label: number for number, label in enumerate(labels, 1)}

    def blocks(self, nodes: Sequence[Any]) -> Markup:
        blocks: list[Markup] = []
        sentences: list[Any] = []

        def flush() -> None:
            if text := self._inline(sentences).strip().removesuffix(Markup("<br>")):
                blocks.append(Markup("<p>{}</p>\n").format(text))
            sentences.clear()

        for node in nodes:
            if isinstance(node, latexwalker.LatexEnvironmentNode):
                flush()
                inner = Markup().join(map(self.blocks, _paragraphs(node.nodelist)))
                blocks.append(Markup('<div class="case">{}</div>\n').format(inner))
            elif isinstance(node, latexwalker.LatexMathNode) and "d" in node.latex_verbatim():
                flush()
                blocks.append(self._display(self._formula(node)))
            else:
                sentences.append(node)
        flush()
        return Markup().join(blocks)

    def _inline(self, nodes: Sequence[Any]) -> Markup:
        text = Markup().join(map(self._node, nodes))
        text = text.replace(Markup("<br>") + _END_OF_PROOF, _END_OF_PROOF)
        # A full stop or a comma stays on the line of its formula.
        last_piece = r"(<math>(?:(?!<math>).)*?</math>)([.,;:)]+)"
        return Markup(re.sub(last_piece, r'<span class="tied">\1\2</span>', str(text)))

    def _node(self, node: Any) -> Markup:
        name = _macro(node)
        if isinstance(node, latexwalker.LatexCharsNode):
            return escape(node.chars).replace(".\n", Markup(". <br>"))
        if isinstance(node, latexwalker.LatexMathNode):
            formula = self._formula(node)
            return _END_OF_PROOF if formula == r"\square" else mathml.inline(formula)
        if isinstance(node, latexwalker.LatexGroupNode):
            return Markup().join(map(self._node, node.nodelist))
        if name == "texttt":
            return Markup("<code>{}</code>").format(plain(_verbatim(_argument(node))))
        if name in _STYLES:
            return Markup("<{0}>{1}</{0}>").format(_STYLES[name], self._inline(_argument(node)))
        if name in ("eqref", "ref"):
            number = self._numbers[_verbatim(_argument(node))]
            return Markup('<a href="#{0}/{1}">({1})</a>').format(self._anchor, number)
        return Markup() if name in (*_LAYOUT, "item") else escape(plain(node.latex_verbatim()))

    def source(self, nodes: Sequence[Any]) -> str:
        return "".join(
            f"${self._formula(node)}$"
            if isinstance(node, latexwalker.LatexMathNode)
            else node.latex_verbatim()
            for node in nodes
        )

    def _formula(self, node: Any) -> str:
        return self._formulas[int(node.latex_verbatim().strip("$d"))]

    def _display(self, latex: str) -> Markup:
        numbers = Markup().join(
            Markup('<span class="number" id="{0}/{1}">({1})</span>').format(
                self._anchor, self._numbers[label]
            )
            for label in _LABEL.findall(latex)
        )
        lines = Markup().join(_chain(mathml.links(chain)) for chain in _chains(latex))
        return Markup('<div class="display"><div>{}</div>{}</div>\n').format(lines, numbers)


def _chains(latex: str) -> list[str]:
    """The screen breaks lines afresh, so rows are joined up to a comma outside all brackets."""
    chains, start = [""], 0
    matrices = brackets = 0
    for token in _ROW_TOKEN.finditer(latex):
        matrices += (token[0] == r"\begin") - (token[0] == r"\end")
        brackets += (token[0] == "(") - (token[0] == ")")
        if not matrices and token[0].startswith(("&", "\\\\")):
            chains[-1] += f"{latex[start : token.start()]} "
            start = token.end()
            if not brackets and re.search(r"(?<!\\),\s*(\\notag\s*)?$", chains[-1]):
                chains.append("")
    chains[-1] += latex[start:]
    return chains


def _chain(links: Sequence[Markup]) -> Markup:
    first, *rest = (Markup("<span>{}</span>").format(link) for link in links)
    return Markup('<div class="chain">{}<div>{}</div></div>').format(first, Markup().join(rest))
