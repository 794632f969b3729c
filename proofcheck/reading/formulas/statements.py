"""Cuts a formula into chains of relations, and the words that stand between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import Unread
from ..tex.document import Display, Math, Part, Reference, sentence_of
from ..tex.stream import plain
from ..tex.tokens import Place, Token
from .atoms import Atom, atoms_of
from .pairing import TOO_DEEP, UNCLOSED
from .parser import parse
from .signs import BINARY, RELATIONS, SCRIPTS, split, with_signs_joined
from .tree import Node, symbols

_JOINING = ("+", "-", "/", "\\cdot", "\\times", *BINARY)
_INFERENCES = {
    **dict.fromkeys(("\\implies", "\\Rightarrow", "\\Longrightarrow", "\\therefore"), "implies"),
    **dict.fromkeys(("\\iff", "\\Leftrightarrow", "\\Longleftrightarrow"), "iff"),
}
_WORDS = {
    "\\forall": "for all",
    "\\exists": "there is",
    "\\because": "because",
    "\\impliedby": "if",
    **_INFERENCES,
}
_SPACES = ("\\quad", "\\qquad", "&")
_NOTES = ("label", "tag")
_STOPS = (",", ";", ".")
_AWAIT_AN_OPERAND = frozenset((*RELATIONS, *_JOINING, *SCRIPTS))
_SYSTEMS = ("\\begin{cases}", "\\begin{dcases}", "\\begin{array}")
_LEFT_OUT = "the steps that the dots leave out"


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
    row_labels: tuple[tuple[str, ...], ...] = ()  # for each sign, those of its own rows
    row_remarks: tuple[tuple[Part, ...], ...] = ()  # likewise

    @property
    def place(self) -> Place:
        return next(
            a for atoms in (self.signs, *(m.atoms for m in self.members)) for a in atoms
        ).place


Piece = Chain | str | Reference


def pieces_of(tokens: Sequence[Token], is_displayed: bool) -> list[Piece]:
    try:
        return _cut(_rows(atoms_of(tokens)), is_displayed)
    except RecursionError:
        raise Unread(TOO_DEEP) from None


def display_pieces(display: Display) -> list[Piece]:
    """Never raises: each sign of a display that cannot be read gets members that say why. One
    that begins with a sign goes on from the display before it."""
    try:
        if display.fault:
            raise Unread(display.fault)
        pieces = pieces_of(display.tokens, is_displayed=True)
    except Unread as error:
        signs = tuple(_outer_signs(display.tokens)) or (Atom("=", display.place),)
        members = (Member((), None, str(error)),) * (len(signs) + 1)
        return [Chain(members, signs, True, (), (), ((),) * len(signs), ((),) * len(signs))]
    first = pieces[0] if pieces else None
    if isinstance(first, Chain) and not first.members[0].atoms and display.before:
        earlier = display_pieces(Display(display.before, display.place))
        chains = [piece for piece in earlier if isinstance(piece, Chain)]
        if len(chains) == 1:
            pieces[0] = first._replace(members=(chains[0].members[-1], *first.members[1:]))
    elif len(pieces) > 1 and any(isinstance(piece, Reference) for piece in pieces[:3]):
        pieces = [_after_a_reference(piece) for piece in pieces]
    return pieces


def _after_a_reference(piece: Piece) -> Piece:
    if not isinstance(piece, Chain) or piece.members[0].atoms:
        return piece
    first = Member((), None, "a reference in place of a formula")
    return piece._replace(members=(first, *piece.members[1:]))


def _outer_signs(tokens: Sequence[Token]) -> Iterator[Atom]:
    """Those outside scripts, as far as can be told when braces may not balance."""
    depth, before = 0, ""
    for token in tokens:
        if token.text in ("\\\\", "&"):
            depth = 0
        elif token.text == "{" and (depth or before in SCRIPTS):
            depth += 1
        elif token.text == "}" and depth:
            depth -= 1
        elif token.text in RELATIONS and token.text != ":" and not depth and before not in SCRIPTS:
            yield Atom(token.text, token.place)
        before = token.text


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


@dataclass(eq=False)
class _Row:
    """A row, or one of the statements in it."""

    atoms: list[Atom]
    labels: list[str] = field(default_factory=list)
    remarks: list[Part] = field(default_factory=list)

    def texts(self) -> list[str]:
        return [atom.text for atom in self.atoms if atom.text not in _SPACES]

    def is_only_words(self) -> bool:
        return all(text == "text" for text in self.texts())


def _rows(atoms: list[Atom]) -> list[_Row]:
    """A system of equations behind a brace has rows like any display."""
    atoms = with_signs_joined(atoms)
    content = [atom for atom in atoms if atom.text not in (*_SPACES, *_NOTES, *_STOPS)]
    if len(content) == 1 and content[0].text in ("{", *_SYSTEMS):
        return _rows([*content[0].inside, *(atom for atom in atoms if atom.text in _NOTES)])
    if content and content[0].text == UNCLOSED + "\\{":
        atoms.remove(content[0])
    rows: list[_Row] = []
    for cells in split(atoms, "\\\\"):
        kept = with_signs_joined([atom for atom in cells if atom.text not in _NOTES])
        is_empty = all(atom.text in _SPACES for atom in kept)
        if not rows or (rows[-1].atoms and not is_empty):
            rows.append(_Row([]))
        rows[-1].atoms += [] if is_empty else _with_tail_read(kept)
        rows[-1].labels += (plain(atom.tokens) for atom in cells if atom.text == "label")
        rows[-1].remarks += _remarks([atom for atom in cells if atom.text == "tag"])
    return rows


def _with_tail_read(atoms: list[Atom]) -> list[Atom]:
    """After a row's last space, a factor joins the row, and `(k > 0)` is its condition."""
    end = max((i for i, atom in enumerate(atoms) if atom.text in _SPACES), default=0)
    start = end
    while start and atoms[start - 1].text in _SPACES:
        start -= 1
    tail = [atom for atom in atoms[end + 1 :] if atom.text not in _STOPS]
    if not start or not tail:
        return atoms
    inside = tail[0].inside if len(tail) == 1 and tail[0].text in ("(", "[") else ()
    texts = [atom.text for atom in inside or tail]
    if inside and texts[0] == "\\forall":
        return [*atoms[: end + 1], *inside]
    if len(inside) > 2 and len(texts[0]) == 1 and texts[1] in RELATIONS:
        return [*atoms[: end + 1], tail[0]._replace(text="\\forall", inside=()), *inside]
    is_tag = 0 < len(inside) <= 3 and not any(text in _JOINING for text in texts[1:])
    parting = (*RELATIONS, *_WORDS, "text", "word")
    is_apart = atoms[start - 1].text in (*_STOPS, "text") or any(t in parting for t in texts)
    return atoms if is_tag or is_apart else [*atoms[:start], *atoms[end + 1 :]]


def _remarks(atoms: Sequence[Atom]) -> Iterator[Part]:
    for atom in atoms:
        if atom.tokens:
            yield from sentence_of(list(atom.tokens), atom.place).parts
        yield from _remarks(atom.inside)


def _cut(rows: list[_Row], is_displayed: bool) -> list[Piece]:
    """What stands beside the rows of a chain comes after the whole chain."""
    cutting = _Cutting(is_displayed)
    beside: list[_Row] = []
    for row, is_continued in zip(rows, _continued(rows), strict=True):
        if row.is_only_words() and is_continued:
            continue
        is_ended = not is_continued
        if is_continued or beside:
            row.atoms, rest = _parted(row.atoms)
            row.remarks += _remarks(rest)
            if not (aside := _Row(rest)).is_only_words() and not _is_reason(rest):
                beside.append(aside)
        cutting.add(row)
        if is_ended and beside:
            cutting.add_beside(beside)
            beside = []
    cutting.close()
    return cutting.pieces


def _continued(rows: Sequence[_Row]) -> list[bool]:
    """For each row, whether the next that has mathematics begins with a sign."""
    result, is_continued = [], False
    for row in reversed(rows):
        result.append(is_continued)
        if not row.is_only_words():
            is_continued = row.texts()[0] in (*RELATIONS, "+", "\\vdots")
    return result[::-1]


def _parted(atoms: list[Atom]) -> tuple[list[Atom], list[Atom]]:
    """A row's own step, and what stands to its right."""
    if any(atom.text in _INFERENCES for atom in atoms):
        return atoms, []
    last, has_step = "", False
    following = _following(atoms)
    for index, atom in enumerate(atoms):
        is_whole = has_step and last not in _AWAIT_AN_OPERAND
        is_column = atom.text == "&" and index > 0 and atoms[index - 1].text == "&"
        if is_whole and (_parts(atom, following[index]) or is_column or _is_in_words(atom)):
            return atoms[:index], atoms[index:]
        if atom.text not in _SPACES:
            has_step |= atom.text in RELATIONS or (not last and atom.text in _JOINING)
            last = atom.text
    return atoms, []


def _following(atoms: Sequence[Atom]) -> list[str]:
    """For each atom, the next that is no space."""
    result, text = [], ""
    for atom in reversed(atoms):
        result.append(text)
        text = text if atom.text in _SPACES else atom.text
    return result[::-1]


def _parts(atom: Atom, following: str) -> bool:
    """Whether it ends a statement that is whole."""
    if atom.text in _SPACES:
        return bool(following) and following not in (*RELATIONS, *_JOINING)
    is_point = atom.text == "." and (following.isdecimal() or following == ".")
    return (atom.text in _STOPS and not is_point) or atom.text in _WORDS


def _is_in_words(atom: Atom) -> bool:
    is_bracket = atom.text in ("(", "[") and bool(atom.inside)
    first = atom.inside[0] if is_bracket else atom
    return first.text == "text" and (not is_bracket or _is_reason([first]))


def _is_reason(atoms: Sequence[Atom]) -> bool:
    """Whether these are words that justify a step, with no relation of their own."""
    content = [atom for atom in atoms if atom.text not in (*_SPACES, *_STOPS)]
    if not content or any(atom.text in RELATIONS for atom in content):
        return not content
    first = content[0].inside[0] if content[0].inside else content[0]
    words = plain(first.tokens).lower().lstrip("([ ")
    return words.startswith(("by", "since", "because", "using", "from", "due to", "\\eqref"))


class _Cutting:
    def __init__(self, is_displayed: bool) -> None:
        self.pieces: list[Piece] = []
        self._is_displayed = is_displayed
        self._open: list[tuple[Atom, _Row]] = []
        self._has_sign = False  # the open chain
        self._is_flush_left = False  # the open chain begins with an `&`
        self._is_stopped = False  # the last row ended in a comma or a full stop
        self._is_elided = False
        self._labelled: set[_Row] = set()

    def add(self, row: _Row) -> None:
        texts = row.texts()
        if texts and set(texts) <= {"\\vdots", *RELATIONS} and "\\vdots" in texts:
            self.close()
            self._is_elided = True
            return
        if texts and texts[0] == self._last() and texts[0] in (*RELATIONS, *_JOINING):
            self._open.pop()  # a sign that is repeated after the break
        elif texts and not self._goes_on(row):
            self.close()
        if not self._open:
            self._is_flush_left = bool(row.atoms) and row.atoms[0].text == "&"
        self._take(row)
        self._is_stopped = bool(texts) and texts[-1] in _STOPS

    def add_beside(self, rows: Sequence[_Row]) -> None:
        self.close()
        for row in rows:
            self.add(row)
        self.close()

    def _last(self) -> str:
        return self._open[-1][0].text if self._open else ""

    def _goes_on(self, row: _Row) -> bool:
        texts = row.texts()
        if self._last() in _AWAIT_AN_OPERAND and not self._ends_in_a_script():
            return True
        if texts[0] != "-" and texts[0] in (*RELATIONS, *_JOINING):
            return True
        if self._is_stopped:
            return False
        if not any(text in RELATIONS for text in texts):
            return self._has_sign or texts[0] == "-"
        lead = [atom.text for atom in row.atoms[:2]]
        is_indented = any("quad" in text for text in lead) or (
            lead[0] == "&" and not self._is_flush_left
        )
        return texts[0] == "-" and (is_indented or not self._has_sign)

    def _ends_in_a_script(self) -> bool:
        return len(self._open) > 1 and self._open[-2][0].text in SCRIPTS

    def _take(self, row: _Row) -> None:
        atoms, following = row.atoms, _following(row.atoms)
        content = [i for i, atom in enumerate(atoms) if atom.text not in (*_SPACES, *_STOPS)]
        for index, atom in enumerate(atoms):
            is_whole = self._last() not in _AWAIT_AN_OPERAND or self._ends_in_a_script()
            is_whole = is_whole and bool(self._open)
            is_last = bool(content) and index == content[-1]
            if self._last() in SCRIPTS:
                self._open.append((atom, row))
            elif is_last and is_whole and self._is_aside(atoms, index):
                row.remarks += _remarks([atom])
            elif atom.text == "text" or atom.text in _WORDS:
                self.close()
                words = _WORDS.get(atom.text, "").split()
                self.pieces += words or words_of(list(_remarks([atom])))
            elif (
                atom.text in _STOPS
                and _parts(atom, following[index])
                and self._last() + atom.text != ".."
            ):
                if content and index < content[-1]:
                    self._part(atoms, content[-1], index)
            elif atom.text not in _SPACES:
                self._has_sign |= atom.text in RELATIONS
                self._open.append((atom, row))
            elif is_whole and _parts(atom, following[index]) and content:
                is_column = atom.text == "&" and not self._has_sign
                if content[0] < index < content[-1] and not is_column:
                    self._part(atoms, content[-1], index)

    def _part(self, atoms: list[Atom], last: int, index: int) -> None:
        """The chain stays open if only its reason follows."""
        is_next = last - index < 5 and all(a.text in _SPACES for a in atoms[index + 1 : last])
        if not (is_next and self._is_aside(atoms, last)):
            self.close()
            self.pieces.append(",")

    def _is_aside(self, atoms: list[Atom], index: int) -> bool:
        """Words at the end of a row give its reason."""
        atom = atoms[index]
        is_apart = index > 0 and atoms[index - 1].text in _SPACES and self._has_sign
        is_worded = atom.text == "word" or any(a.text in ("text", "word") for a in atom.inside[:1])
        is_first = all(each.text in _SPACES for each in atoms[:index])
        is_apart |= self._has_sign and atom.text == "word" and atom.tokens[0].is_spaced
        return _is_in_words(atom) or (is_apart and is_worded and not is_first)

    def close(self) -> None:
        if not self._open:
            return
        members: list[list[Atom]] = [[]]
        signs: list[Atom] = []
        rows: list[dict[_Row, None]] = [{}]  # of each sign, with the member after it
        for atom, row in self._open:
            if atom.text in RELATIONS and not (members[-1] and members[-1][-1].text in SCRIPTS):
                rows += [{}] if signs else []
                signs.append(atom)
                members.append([])
            else:
                members[-1].append(atom)
            rows[-1][row] = None
        read = [_member(atoms) for atoms in members]
        if self._is_elided and not members[0]:
            read[0] = Member((), None, _LEFT_OUT)
        signs = [_as_meant(sign, right.tree) for sign, right in zip(signs, read[1:], strict=True)]
        every = dict.fromkeys(row for _, row in self._open)
        # A row's label names its first chain, and not the condition that follows that.
        named = [row for row in every if signs and row not in self._labelled]
        self._labelled.update(named)
        self.pieces.append(
            Chain(
                tuple(read),
                tuple(signs),
                self._is_displayed,
                tuple(label for row in named for label in row.labels),
                tuple(remark for row in every for remark in row.remarks),
                tuple(tuple(x for row in own for x in row.labels) for own in rows[: len(signs)]),
                tuple(tuple(x for row in own for x in row.remarks) for own in rows[: len(signs)]),
            )
        )
        self._open, self._has_sign, self._is_elided = [], False, False


def _as_meant(sign: Atom, right: Node | None) -> Atom:
    """`\\sim 1/k` gives an order of growth, and no law."""
    if sign.text != "\\sim" or right is None:
        return sign
    letters = {symbol.letter for symbol in symbols(right)}
    is_a_rate = right.op in ("div", "sup") or right.data == "frac"
    is_growth = is_a_rate and bool(letters) and letters <= set("ktnT")
    return sign._replace(text="\\asymp") if is_growth else sign


def _member(atoms: list[Atom]) -> Member:
    try:
        return Member(tuple(atoms), parse(atoms))
    except Unread as error:
        return Member(tuple(atoms), None, str(error))
