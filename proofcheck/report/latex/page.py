"""Sentences and displays, laid out so that no line runs into the margin."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from .breaks import rows
from .forms import fits_in_a_line, matrix, position
from .lemmas import Mentions
from .widths import LINE, MATRIX, width

INLINE = 16.0  # ems; a wider formula is displayed
_NARROW = 10.0  # a left side up to this keeps its column even if the right side must be cut
_KEPT_TOGETHER = 4  # rows; a longer display breaks freely between pages
_NUMBERS = re.compile(r"(, )?\\eqref\{[^{}]*\}(?:(?:,| and) \\eqref\{[^{}]*\}(?! at )){3,}")
_INDENT = 1.5
_DEEPEST_INDENT = 3


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def is_short(formula: str) -> bool:
    """Whether it may stand in a sentence. A tall one must be shorter still."""
    is_tall = r"\Big" in formula or formula.count(r"\frac") > 2
    return width(formula) <= INLINE / (1 + is_tall) and r"\begin" not in formula


class _Display(NamedTuple):
    environment: str
    rows: list[str]
    label: str | None

    def text(self, cited: set[str]) -> str:
        """It has a number only if the text cites it."""
        name, between, tag = f"{self.environment}*", " \\\\\n  ", ""
        if self.label in cited:
            name, between, tag = self.environment, rf" \notag{between}", rf" \label{{{self.label}}}"
        body = between.join(self.rows)
        text = f"\\begin{{{name}}}\n  {body}{tag}\n\\end{{{name}}}"
        is_long = len(self.rows) > _KEPT_TOGETHER
        return f"\\begingroup\\allowdisplaybreaks\n{text}\n\\endgroup" if is_long else text


class Page:
    def __init__(self, stem: str, large_matrices: dict[str, list[list[str]]]) -> None:
        self._stem = stem
        self._large_matrices = large_matrices
        self.named_facts: dict[str, None] = {}  # the textbook facts that are yet to be stated
        self.is_full = False  # whether every step is told
        self.lemmas: Mentions = {}
        self._explained: set[str] = set()
        self._lines: list[str | _Display] = []
        self._labels = 0
        self._depth = 0
        self.letters: dict[str, str] = {}  # what the text last said that each stands for
        self._last_use: tuple[object, int] = (None, 0)

    def text(self) -> str:
        prose = "\n".join(line for line in self._lines if isinstance(line, str))
        cited = set(re.findall(r"\\eqref\{([^{}]*)\}", prose))
        numbered = [x.label for x in self._lines if not isinstance(x, str) and x.label in cited]
        texts = (_ranged(x, numbered) if isinstance(x, str) else x.text(cited) for x in self._lines)
        return "".join(f"{text}\n" for text in texts)

    def say(self, sentence: str) -> None:
        self._lines.append(sentence)
        if sentence.endswith("."):
            self._explain()

    @property
    def length(self) -> int:
        """It grows with everything that is written."""
        return len(self._lines)

    def is_first(self, topic: str) -> bool:
        """Whether the section is yet to explain it."""
        is_new = topic not in self._explained
        self._explained.add(topic)
        return is_new

    def note_use(self, source: object) -> None:
        """The sentence that has just ended draws on this."""
        self._last_use = source, self.length

    def has_just_used(self, source: object) -> bool:
        last, end = self._last_use
        return last == source and all(line == r"\par" for line in self._lines[end:])

    def end_proof(self) -> None:
        """The square stands after words, never on a line of its own."""
        last = self._lines[-1]
        if not isinstance(last, str) or not last.endswith("."):
            self._lines.append("This completes the proof.")
        self._lines[-1] = rf"{self._lines[-1]}\hspace*{{1em plus 1fill}}$\square$"

    def paragraph(self, opening: str = "") -> None:
        self._lines += ["", rf"\smallskip\noindent {opening}".rstrip()]

    def new_label(self) -> str:
        self._labels += 1
        return f"proofcheck:{self._stem}:{self._labels}"

    @contextmanager
    def indented(self, closing: str = "", is_continued: bool = False) -> Iterator[None]:
        """Beyond the deepest indent, `closing` has to tell the reader where the passage ends.
        A passage that is continued has just ended."""
        self._depth += 1
        is_shown = self._depth <= _DEEPEST_INDENT
        layout = rf"\setlength{{\leftmargin}}{{{_INDENT}em}}"
        if is_continued:
            self._lines[-1] = r"\par"
        else:
            opening = rf"\begin{{list}}{{}}{{{layout}}}\item\relax"
            self._lines.append(opening if is_shown else r"\par")
        yield
        self._lines.append(r"\end{list}" if is_shown else rf"{closing}\par")
        self._depth -= 1

    def display(self, *links: str, end: str = ".", label: str | None = None) -> None:
        """One formula, or a chain: a first term, then links such as `= b`."""
        self.chains([links], end, label)

    def together(self, chains: Sequence[Sequence[str]]) -> None:
        """Chains side by side if they fit in one line."""
        line = r", \quad ".join(map(" ".join, chains))
        self.chains([[line]] if width(line) <= MATRIX else chains)

    def chains(
        self, chains: Sequence[Sequence[str]], end: str = ".", label: str | None = None
    ) -> None:
        """Chains under each other, aligned at their relations. The label is on the last line."""
        room = LINE - _INDENT * min(self._depth, _DEEPEST_INDENT)
        ends = [","] * (len(chains) - 1) + [end]
        chains = [[*c[:-1], c[-1] + mark] for c, mark in zip(chains, ends, strict=True)]
        if len(chains) == 1 and width(line := " ".join(chains[0])) <= room:
            self._lines.append(_Display("equation", [line], label))
        else:
            self._lines.append(_Display("align", _aligned(chains, room), label))
        if end == ".":
            self._explain()

    def _explain(self) -> None:
        """At the end of a sentence, the entries of each matrix that has just got a letter."""
        for letter, cells in list(self._large_matrices.items()):
            if letter not in self._explained and self._shows(letter):
                self._explained.add(letter)
                if fits_in_a_line(cells):
                    self._lines.append("Here")
                    self.display(letter, f"= {matrix(cells)}")
                elif all(width(cell) <= _NARROW / 2 for row in cells for cell in row):
                    self._lines.append(f"Here ${letter}$ has the rows")
                    self.chains([["( " + r", \allowbreak ".join(row) + " )"] for row in cells])
                else:
                    self._list_entries(letter, cells)

    def _list_entries(self, letter: str, cells: list[list[str]]) -> None:
        chains = entries(letter, [[[cell] for cell in row] for row in cells])
        is_symmetric = cells == [list(column) for column in zip(*cells, strict=True)]
        if is_symmetric:
            chains = [c for n, c in enumerate(chains) if n // len(cells) <= n % len(cells)]
        self._lines.append(f"Here ${letter}$ {'is symmetric, and ' * is_symmetric}has the entries")
        self.chains(chains)

    def _shows(self, letter: str) -> bool:
        texts = ([line] if isinstance(line, str) else line.rows for line in self._lines[::-1])
        return any(letter in text for lines in texts for text in lines)


def _ranged(sentence: str, numbered: list[str | None]) -> str:
    """(1)--(4) for a list of four or more consecutive numbers. Weights need the whole list."""

    def shortened(found: re.Match[str]) -> str:
        labels = re.findall(r"\{([^{}]*)\}", found[0])
        start = numbered.index(labels[0]) if labels[0] in numbered else len(numbered)
        if labels != numbered[start : start + len(labels)]:
            return found[0]
        joint = " and " if found[1] and " and " in found[0] else found[1] or ""
        return rf"{joint}\eqref{{{labels[0]}}}--\eqref{{{labels[-1]}}}"

    return sentence if "the weight" in sentence else _NUMBERS.sub(shortened, sentence)


def entries(name: str, cells: Sequence[Sequence[Sequence[str]]]) -> list[list[str]]:
    """A chain for each entry of a matrix, from the forms that the entry takes in turn."""
    return [
        [f"[{name}]_{{{position(i, j)}}}", *(f"= {form}" for form in forms)]
        for i, row in enumerate(cells, 1)
        for j, forms in enumerate(row, 1)
    ]


def _aligned(chains: Sequence[Sequence[str]], room: float) -> list[str]:
    """The rows of an `align`. Wide left sides get rows of their own."""
    column = max(width(chain[0]) for chain in chains)
    if all(chain[1:] for chain in chains):
        cut = [_filled(chain[1:], room - column) for chain in chains]
        is_uncut = all(width(link) <= room - column for chain in chains for link in chain[1:])
        fits = all(width(row) <= room - column for right in cut for row in right)
        if is_uncut or (column <= _NARROW and fits):
            return [
                f"{'' if index else _guarded(chain[0])} &{row}"
                for chain, right in zip(chains, cut, strict=True)
                for index, row in enumerate(right)
            ]
    lines = []
    for first, *rest in chains:
        lines += [f"&{_guarded(row)}" for row in rows(first, room)]
        lines += [f"&{row}" for row in _filled(rest, room)]
    return lines


def _filled(links: Sequence[str], room: float) -> list[str]:
    """Links that fit share a row. After a link that was cut, only a last `>= 0` does."""
    lines: list[str] = []
    is_whole = False
    for previous, link in zip(["", *links], links, strict=False):
        may_share = is_whole or (lines and width(link) < 3)
        if may_share and width(lines[-1]) + width(link) <= room:
            lines[-1] += f" {link}"
        elif is_whole and width(link) < 3 and lines[-1] != previous:  # it is not left alone
            lines[-1:] = lines[-1].removesuffix(f" {previous}"), *rows(f"{previous} {link}", room)
        else:
            lines += (cut := rows(link, room))
            is_whole = len(cut) == 1
    return lines


def _guarded(row: str) -> str:
    """TeX would take a leading bracket for an option of the row, and a minus for a subtraction."""
    return f"{{-}}{row[1:]}" if row[0] == "-" else f"{{}}{row}" if row[0] == "[" else row
