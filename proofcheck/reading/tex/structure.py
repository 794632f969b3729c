"""The commands and environments that give a paper its structure."""

from __future__ import annotations

import re
from collections.abc import Iterable

DISPLAYS = (
    "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath",
    "IEEEeqnarray", "dmath", "empheq", "xalignat",
)  # fmt: skip
DISPLAYS_WITH_AN_ARGUMENT = ("alignat", "xalignat", "IEEEeqnarray", "empheq")
SKIPPED = ("tabular", "tabularx", "tikzpicture", "thebibliography", "titlepage")
LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
ENDS_OF_PROOF = ("\\qed", "\\square", "\\blacksquare", "\\Box", "\\QED", "\\qedsymbol")
SECTIONS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection")
REFERENCES = ("\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\labelcref", "\\vref")
# Their argument is no part of the argument that the paper makes.
SILENT = re.compile(
    r"\\(cite\w*|footnote|caption|[vh]space|includegraphics|index|todo|(text)?color|rule|tag"
    r"|Comment|COMMENT|tc[cp]|bibliography(style)?)"
)
SENTENCE_ENDS = re.compile(
    r"\\(item|;|\\|Statex?|For(All|Each)?|End(For|If|While)|Else|Require|Ensure|Return"
    r"|Repeat|Input|Output|Kw(In|Out|Data|Result))",
    re.IGNORECASE,
)
# What an algorithm tests need not hold.
TESTS = re.compile(r"\\([ule]?If|[ul]?Else?If|While|Until)", re.IGNORECASE)
# The kind of block that each title or environment makes.
_KINDS = {
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary", "claim", "fact"), "theorem"),
    **dict.fromkeys(("thm", "lem", "prop", "cor", "observation", "restatable"), "theorem"),
    **dict.fromkeys(("assumption", "assum", "hypothesis", "condition"), "assumption"),
    **dict.fromkeys(("definition", "defn", "def"), "definition"),
    **dict.fromkeys(("remark", "example", "exercise", "conjecture", "problem"), "remark"),
    "abstract": "remark",
    **dict.fromkeys(("proof", "ieeeproof", "pf", "proofof"), "proof"),
    **dict.fromkeys(("algorithm", "algorithmic", "algorithm2e"), "algorithm"),
}
_KEPT = (
    *SECTIONS, *REFERENCES, "\\label", "\\title", "\\paragraph", "\\item", "\\cite", "\\caption",
    "\\footnote", "\\left", "\\right", "\\[", "\\]", "\\(", "\\)", "\\\\", "\\par", "\\begin",
    "\\end", "\\frac", "\\sqrt", "\\sum", "\\prod", "\\int", "\\mathbf", "\\mathbb", "\\mathcal",
    "\\small", "\\footnotesize", "\\normalsize", "\\maketitle", "\\widebar", "\\widecheck",
)  # fmt: skip
_STANDARD = re.compile(
    r"\\([lg]eq?|neq?|(prec|succ)(eq)?|in|cdot|top|nabla|partial|[lr]angle|colon(eqq)?|mid|star"
    r"|(wide)?(hat|tilde)|bar|overline|dot|vec|underbrace|overbrace|overset|stackrel|[lc]?dots)"
)
_DRAWING = re.compile(
    r"\\((raise|scale|rotate|resize|s|set|[hv])box|mathpalette|mathchar|mathaccent|vcenter|ooalign"
    r"|tikz|rule|scalerel|stackon|.*@.*)"
)


def environment_of(text: str) -> str:
    """The name in a `\\begin{...}` or `\\end{...}` token, with no star."""
    is_one = text.startswith(("\\begin{", "\\end{"))
    return text.partition("{")[2][:-1].removesuffix("*") if is_one else ""


def opens_a_display(text: str) -> bool:
    return text == "\\[" or (text.startswith("\\begin{") and environment_of(text) in DISPLAYS)


def kind_of(title: str) -> str:
    """Of the block with this title or name; empty if it makes none."""
    words = (word.removesuffix("name") for word in re.findall(r"[a-z0-9]+", title.lower()))
    return next((_KINDS[word] for word in words if word in _KINDS), "")


def is_redrawn(name: str, body: Iterable[str]) -> bool:
    """Whether a standard sign is only given other looks, by boxes and rules."""
    return bool(_STANDARD.fullmatch(name)) and any(map(_DRAWING.fullmatch, body))


def is_kept(name: str) -> bool:
    """Whether a definition of it can only restyle it, and would hide what it means."""
    environment = environment_of(name)
    return name in _KEPT or environment in (*DISPLAYS, "document") or environment in _KINDS
