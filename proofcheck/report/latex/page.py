"""Sentences and displays, laid out so that no line runs into the margin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...kernel.terms import COMPARISONS, Term
from .typeset import Typesetter, position, sign
from .widths import LINE, width

INLINE = 16.0  # ems; a wider formula is displayed
_INDENT = 1.5
_DEEPEST_INDENT = 3


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def is_short(formula: str) -> bool:
    return width(formula) <= INLINE and r"\begin" not in formula


class Page:
    def __init__(self, stem: str, large_matrices: dict[str, list[list[str]]]) -> None:
        self._stem = stem
        self._large_matrices = large_matrices
        self._explained: set[str] = set()
        self._lines: list[str] = []
        self._labels = 0
        self._depth = 0

    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def say(self, sentence: str) -> None:
        self._lines.append(sentence)
        self._explain(sentence)

    def paragraph(self, opening: str = "") -> None:
        self._lines += ["", rf"\smallskip\noindent {opening}".rstrip()]

    def new_label(self) -> str:
        self._labels += 1
        return f"proofcheck:{self._stem}:{self._labels}"

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        is_shown = self._depth <= _DEEPEST_INDENT
        layout = rf"\setlength{{\leftmargin}}{{{_INDENT}em}}"
        self._lines.append(rf"\begin{{list}}{{}}{{{layout}}}\item\relax" if is_shown else r"\par[")
        yield
        self._lines.append(r"\end{list}" if is_shown else r"]\par")
        self._depth -= 1

    def display(self, *links: str, end: str = ".", label: str | None = None) -> None:
        """One formula, or a chain: a first term, then links such as `= b`."""
        self.chains([links], end, label)

    def chains(
        self, chains: Sequence[Sequence[str]], end: str = ".", label: str | None = None
    ) -> None:
        """Chains under each other, aligned at their relations. The label is on the last line."""
        room = LINE - _INDENT * min(self._depth, _DEEPEST_INDENT)
        ends = [","] * (len(chains) - 1) + [end]
        chains = [[*c[:-1], c[-1] + mark] for c, mark in zip(chains, ends, strict=True)]
        tag = rf" \label{{{label}}}" if label else ""
        if len(chains) == 1 and width(line := " ".join(chains[0])) <= room:
            name = "equation" if label else "equation*"
            self._lines += [rf"\begin{{{name}}}", f"  {line}{tag}", rf"\end{{{name}}}"]
        elif rows := _aligned(chains, room) or _aligned([["", *c] for c in chains], room):
            name, between = ("align", " \\notag \\\\\n") if label else ("align*", " \\\\\n")
            body = between.join(f"  {{}}{left} &{right}" for left, right in rows)
            self._lines += [rf"\begin{{{name}}}", body + tag, rf"\end{{{name}}}"]
        else:
            self._broken_by_tex(chains, tag)
        self._explain(" ".join(link for chain in chains for link in chain))

    def _broken_by_tex(self, chains: Sequence[Sequence[str]], tag: str) -> None:
        lines = []
        for chain in chains:
            links = [" ".join(chain[:2]), *chain[2:]] if is_short(chain[0]) else chain
            for index, link in enumerate(links):
                indent = rf"\hangindent=4em \noindent\hspace*{{{2 if index else 1}em}}"
                lines.append(rf"{indent}$\displaystyle {{}}{link}$")
        number = rf"\refstepcounter{{equation}}{tag}\hspace*{{\fill}}\mbox{{(\theequation)}}"
        body = "\\par\n".join(lines) + (number if tag else "")
        self._lines += [r"\begin{flushleft}\lineskiplimit=3pt \lineskip=3pt", body]
        self._lines.append(r"\end{flushleft}")

    def _explain(self, shown: str) -> None:
        for letter, rows in list(self._large_matrices.items()):
            if letter in shown and letter not in self._explained:
                self._explained.add(letter)
                self._lines.append(f"Here ${letter}$ has the entries")
                self.chains(entries(letter, [[[cell] for cell in row] for row in rows]))


def links(formula: Term, setter: Typesetter) -> list[str]:
    """A formula cut at its relation, where a line may break."""
    if formula.op not in COMPARISONS:
        return [setter.term(formula)]
    left, right = formula.args
    return [setter.term(left), f"{sign(formula.op, not left.is_scalar)} {setter.term(right)}"]


def entries(name: str, cells: Sequence[Sequence[Sequence[str]]]) -> list[list[str]]:
    """A chain for each entry of a matrix, from the forms that the entry takes in turn."""
    return [
        [f"[{name}]_{{{position(i, j)}}}", *(f"= {form}" for form in forms)]
        for i, row in enumerate(cells, 1)
        for j, forms in enumerate(row, 1)
    ]


def _aligned(chains: Sequence[Sequence[str]], room: float) -> list[tuple[str, str]]:
    """The rows of an `align`, as full as they can be; none if some link is too wide."""
    room -= max(width(chain[0]) for chain in chains)
    rows: list[tuple[str, str]] = []
    for first, *links in chains:
        if not links or max(map(width, links)) > room:
            return []
        rows.append((first, links[0]))
        for link in links[1:]:
            if width(rows[-1][1]) + width(link) <= room:
                rows[-1] = (rows[-1][0], f"{rows[-1][1]} {link}")
            else:
                rows.append(("", link))
    return rows
