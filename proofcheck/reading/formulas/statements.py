"""Cuts a formula into chains of relations, and the words that stand between them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import Unread
from ..tex.document import Math, Part, Reference, sentence_of
from ..tex.stream import plain
from ..tex.tokens import Place, Token
from .atoms import Atom, atoms_of
from .parser import BINARY, RELATIONS, parse, with_signs_joined
from .tree import Node

_JOINING = ("+", "-", "/", "\\cdot", "\\times", *BINARY)
_WORDS = {
    "\\forall": "for all", "\\exists": "there is", "\\implies": "implies", "\\Rightarrow": "implies",
    "\\Longrightarrow": "implies", "\\iff": "iff", "\\Leftrightarrow": "iff",
    "\\Longleftrightarrow": "iff",
}  # fmt: skip
_SPACES = ("\\quad", "\\qquad", "&", "\\\\")


class Member(NamedTuple):
    atoms: tuple[Atom, ...]
    tree: Node | None
    fault: str = ""


class Chain(NamedTuple):
    """One member, or several with a sign between each two."""

    members: tuple[Member, ...]
    signs: tuple[Atom, ...]
    is_displayed: bool
    labels: tuple[str, ...] = ()
    remarks: tuple[Part, ...] = ()  # the reasons that stand beside its lines

    @property
    def place(self) -> Place:
        return next(
            a for atoms in (self.signs, *(m.atoms for m in self.members)) for a in atoms
        ).place


Piece = Chain | str | Reference


def pieces_of(tokens: Sequence[Token], is_displayed: bool) -> list[Piece]:
    atoms = with_signs_joined(atoms_of(list(tokens)))
    while len(atoms) == 1 and atoms[0].text == "{":
        atoms = with_signs_joined(atoms[0].inside)
    return _Cutting(atoms, is_displayed).pieces


def words_of(parts: Sequence[Part]) -> list[Piece]:
    """With each formula among the words cut up."""
    pieces: list[Piece] = []
    for part in parts:
        if isinstance(part, Math):
            try:
                pieces += pieces_of(part.tokens, False)
            except Unread:
                pieces.append("formula")
        elif isinstance(part, str | Reference):
            pieces.append(part)
    return pieces


class _Cutting:
    def __init__(self, atoms: list[Atom], is_displayed: bool) -> None:
        self.pieces: list[Piece] = []
        self._is_displayed = is_displayed
        self._open: list[Atom] = []
        self._labels: list[str] = []
        self._remarks: list[Part] = []
        for row in _rows(atoms):
            self._row(row)
        self._close()

    def _row(self, row: list[Atom]) -> None:
        """A row that begins with a sign goes on with the chain above it."""
        content = [atom for atom in row if atom.text not in (*_SPACES, "label", "tag")]
        first = content[0].text if content else "="
        is_text_only = all(atom.text in ("text", "\\vdots") for atom in content)
        is_unfinished = bool(self._open) and self._open[-1].text in (*RELATIONS, *_JOINING)
        has_sign = any(atom.text in RELATIONS for atom in content)
        has_own = any(atom.text in RELATIONS for atom in self._open)
        goes_on = first in RELATIONS or (first in _JOINING and not (has_sign and has_own))
        if is_unfinished and first in RELATIONS:
            self._open.pop()
        elif not (goes_on or is_unfinished or is_text_only or (has_own and not has_sign)):
            self._close()
        if is_text_only and first == "\\vdots" and self._open:
            self._open += [content[0]._replace(text="\\equiv"), content[0]]
            return
        for index, atom in enumerate(row):
            if self._is_aside(row, index):
                self._aside(row[index:])
                return
            self._atom(row, index)

    def _is_aside(self, row: list[Atom], index: int) -> bool:
        """Words at the end of a row give its reason."""
        atom = row[index]
        before = row[index - 1].text if index else ""
        is_label = atom.text == "word" and before in _SPACES and bool(self._open)
        is_last = all(a.text in (*_SPACES, "label", "tag", ",", ".") for a in row[index + 1 :])
        if atom.text != "text" and not (
            is_label and is_last and self._open[-1].text not in RELATIONS
        ):
            return False
        words = plain(atom.tokens).lower().lstrip("( ")
        return is_last or words.startswith(("by", "since", "because", "using", "from"))

    def _aside(self, atoms: list[Atom]) -> None:
        for atom in atoms:
            if atom.text == "label":
                self._labels.append(plain(atom.tokens))
            elif atom.tokens:
                self._remarks += sentence_of(list(atom.tokens), atom.place).parts

    def _atom(self, row: list[Atom], index: int) -> None:
        atom = row[index]
        following = next(
            (a.text for a in row[index + 1 :] if a.text not in (*_SPACES, "label", "tag")), ""
        )
        is_whole = bool(self._open) and self._open[-1].text not in (*RELATIONS, *_JOINING, "^", "_")
        if atom.text in ("label", "tag"):
            self._aside([atom])
        elif atom.text == "text" or atom.text in _WORDS:
            self._close()
            words = _WORDS.get(atom.text, "").split()
            self.pieces += words or words_of(sentence_of(list(atom.tokens), atom.place).parts)
        elif atom.text in (",", ";") or (atom.text == "." and not following.isdecimal()):
            if following:
                self._close()
                self.pieces.append(",")
        elif atom.text not in _SPACES:
            self._open.append(atom)
        elif is_whole and following and following not in (*RELATIONS, *_JOINING):
            is_column = atom.text == "&" and not any(a.text in RELATIONS for a in self._open)
            is_indent = all(a.text in _SPACES for a in row[:index])
            if not (is_column or is_indent):
                self._close()
                self.pieces.append(",")

    def _close(self) -> None:
        members: list[list[Atom]] = [[]]
        signs: list[Atom] = []
        for atom in self._open:
            if atom.text in RELATIONS and not (members[-1] and members[-1][-1].text in "^_"):
                signs.append(atom)
                members.append([])
            else:
                members[-1].append(atom)
        if self._open:
            chain = Chain(tuple(map(_member, members)), tuple(signs), self._is_displayed)
            self.pieces.append(
                chain._replace(labels=tuple(self._labels), remarks=tuple(self._remarks))
            )
            self._open, self._labels, self._remarks = [], [], []


def _rows(atoms: list[Atom]) -> list[list[Atom]]:
    rows: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.text == "\\\\":
            rows.append([])
        else:
            rows[-1].append(atom)
    return rows


def _member(atoms: list[Atom]) -> Member:
    try:
        return Member(tuple(atoms), parse(atoms))
    except Unread as error:
        return Member(tuple(atoms), None, str(error))
