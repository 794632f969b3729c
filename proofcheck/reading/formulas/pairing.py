"""Gives each bracket, and each pair of bars, the atoms that it holds."""

from __future__ import annotations

from .. import limits
from ..errors import Unread
from .signs import BINARY, RELATIONS, SCRIPTS
from .tree import Atom

TOO_DEEP = f"a formula nests at most {limits.NESTING} deep"
UNCLOSED = "unclosed "
CLOSINGS = {
    "(": ")", "[": "]", "\\{": "\\}", "\\langle": "\\rangle", "\\lfloor": "\\rfloor",
    "\\lceil": "\\rceil", "\\lvert": "\\rvert", "\\lVert": "\\rVert",
}  # fmt: skip
_BEFORE_AN_OPERAND = {
    *RELATIONS, *BINARY, *CLOSINGS, *"+-,&/", "", "\\cdot", "\\times", "\\\\", "\\quad", "\\qquad",
}  # fmt: skip
_AFTER_AN_OPERAND = {
    *RELATIONS,
    *SCRIPTS,
    *"+,.&/",
    "",
    "\\\\",
    "\\quad",
    "\\rvert",
    "label",
    "tag",
}


def paired(atoms: list[Atom]) -> list[Atom]:
    """An interval such as `(0, 1]` is named by both its ends."""
    levels: list[list[Atom]] = [[]]
    openings: list[Atom] = []
    for atom in _with_bars_paired(atoms):
        if atom.text in CLOSINGS:
            openings.append(atom)
            levels.append([])
            if len(openings) > limits.NESTING:
                raise Unread(TOO_DEEP)
        elif openings and _closes(openings[-1].text, atom.text):
            opening, inside = openings.pop(), tuple(_with_angles_paired(levels.pop()))
            name = opening.text + atom.text * (CLOSINGS[opening.text] != atom.text)
            levels[-1].append(opening._replace(text=name, inside=inside))
        else:
            levels[-1].append(atom._replace(text="|") if atom.text == "\\rvert" else atom)
    result = levels[0]
    for opening, rest in zip(openings, levels[1:], strict=True):
        result += [opening._replace(text=UNCLOSED + opening.text), *rest]
    return _with_angles_paired(result)


def _closes(opening: str, closing: str) -> bool:
    return CLOSINGS[opening] == closing or (opening in ("(", "[") and closing in (")", "]"))


def _with_bars_paired(atoms: list[Atom]) -> list[Atom]:
    """A bar closes the last open one of its kind, unless an operand is due. One that is left
    over says "given"."""
    result: list[Atom] = []
    open_bars: list[list[int]] = [[]]  # in each open bracket
    pending = atoms[::-1]
    while pending:
        atom, bars = pending.pop(), open_bars[-1]
        if atom.text in CLOSINGS:
            open_bars.append([])
        elif atom.text in CLOSINGS.values() and len(open_bars) > 1:
            open_bars.pop()
        elif atom.text in ("|", "\\|"):
            is_script = len(result) > 1 and result[-2].text in SCRIPTS
            is_due = not result or (result[-1].text in _BEFORE_AN_OPERAND and not is_script)
            closable = (
                "" if is_due or not bars or bars[-1] == len(result) - 1 else result[bars[-1]].text
            )
            is_doubled = pending and pending[-1].text == "|" and not pending[-1].is_spaced
            if atom.text == "|" and is_doubled and closable != "|":
                atom = pending.pop()._replace(text="\\|")
            if closable == atom.text:
                start, vert = bars.pop(), "vert" if atom.text == "|" else "Vert"
                result[start] = result[start]._replace(text=f"\\l{vert}")
                atom = atom._replace(text=f"\\r{vert}")
            else:
                bars.append(len(result))
        result.append(atom)
    return result


def _with_angles_paired(atoms: list[Atom]) -> list[Atom]:
    """`<x, y>` is an inner product where its ends cannot both be relation signs."""
    result: list[Atom] = []
    start, commas, signs = None, 0, 0
    for index, atom in enumerate(atoms):
        if atom.text == ">" and start is not None and commas == 1:
            before = result[start - 1].text if start else ""
            after = atoms[index + 1].text if index + 1 < len(atoms) else ""
            is_ended = after in _AFTER_AN_OPERAND or (after == "-" and signs > 1)
            if before in _BEFORE_AN_OPERAND or is_ended:
                inside = tuple(result[start + 1 :])
                result[start:] = [result[start]._replace(text="\\langle", inside=inside)]
                start = None
                continue
        if atom.text in RELATIONS or atom.text in ("text", "\\\\", "\\quad", "\\qquad"):
            start, commas = len(result) if atom.text == "<" else None, 0
        signs += atom.text in RELATIONS
        commas += atom.text == ","
        result.append(atom)
    return result
