"""Tokens to atoms: spacing, colour and labels go, and each bracket takes what it holds."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from .. import limits
from ..errors import Unread
from ..tex.stream import Stream, Unbalanced, plain
from ..tex.tokens import FAULT, Place, Token

_IGNORED = re.compile(
    r"\\([,;:!> ]|nonumber|notag|(display|text|script)style|(no)?limits|qedhere|allowbreak|hfill"
    r"|[bB]igg?[lrm]?|middle|rm|it|thinspace|enspace|protect|relax|strut|small|xspace|hline)|~|\$"
)
_WITH_AN_IGNORED_ARGUMENT = re.compile(r"\\([hv]space|[hv]?phantom|color|addtocounter|mspace)")
_TRANSPARENT = re.compile(
    r"\\(math(it|normal|op|bin|rel|open|close|ord|clap|mode)|boxed|smash|underline|cancel|lefteqn)"
)
_TEXTS = re.compile(r"\\(text(rm|normal|it|bf|sf|sc|tt|up)?|[mh]box|(short)?intertext|emph)")
_WORDS = ("\\operatorname", "\\mathrm", "\\mathsf", "\\mathtt")
_FLAT = ("aligned", "split", "gathered", "alignedat", "multlined", "subarray")
_CLOSINGS = {
    "(": ")", "[": "]", "\\{": "\\}", "\\langle": "\\rangle", "\\lfloor": "\\rfloor",
    "\\lceil": "\\rceil", "\\lvert": "\\rvert", "\\lVert": "\\rVert",
}  # fmt: skip
_SIZED = {
    ("\\left", "<"): "\\langle", ("\\right", ">"): "\\rangle", ("\\left", "|"): "\\lvert",
    ("\\right", "|"): "\\rvert", ("\\left", "\\|"): "\\lVert", ("\\right", "\\|"): "\\rVert",
}  # fmt: skip
_UNICODE = {"≤": "\\leq", "≥": "\\geq", "−": "-", "∇": "\\nabla", "·": "\\cdot", "∈": "\\in"}  # noqa: RUF001


class Atom(NamedTuple):
    """A token; or a `{`, a bracket or an environment with what it holds; or a `word`, a `text`, a
    `label` or a `tag` with its tokens."""

    text: str
    place: Place
    inside: tuple[Atom, ...] = ()
    tokens: tuple[Token, ...] = ()
    is_spaced: bool = False


def atoms_of(tokens: list[Token] | tuple[Token, ...]) -> list[Atom]:
    if len(tokens) > limits.FORMULA_TOKENS:
        raise Unread(f"a formula has at most {limits.FORMULA_TOKENS} tokens")
    try:
        return _group(list(tokens), 0)
    except Unbalanced as error:
        raise Unread(str(error)) from None


def _group(tokens: list[Token], depth: int) -> list[Atom]:
    return _paired(_flat(Stream(tokens), depth))


def _flat(stream: Stream, depth: int) -> list[Atom]:
    if depth > limits.NESTING:
        raise Unread(f"a formula nests at most {limits.NESTING} deep")
    found: list[Atom] = []

    def add(
        text: str, inside: list[Token] | None = None, tokens: list[Token] | None = None
    ) -> None:
        held = tuple(_group(inside, depth + 1)) if inside else ()
        found.append(Atom(text, token.place, held, tuple(tokens or ()), token.is_spaced))

    for token in stream:
        text = _spelt(token.text)
        if text.startswith(FAULT):
            raise Unread(text.removeprefix(FAULT))
        if _IGNORED.fullmatch(text) or _TRANSPARENT.fullmatch(text) or text.startswith("%"):
            continue
        if _WITH_AN_IGNORED_ARGUMENT.fullmatch(text) or text == "\\textcolor":
            stream.accept("*")
            stream.argument()
        elif text in ("\\label", "\\tag"):
            stream.accept("*")
            add(text[1:], tokens=stream.argument())
        elif text in ("\\underbrace", "\\overbrace"):
            add("{", stream.argument())
            if stream.accept("_", "^"):
                stream.argument()
        elif text in ("\\stackrel", "\\overset", "\\underset"):
            above, base = stream.argument(), stream.argument()
            if re.search(r"def|triangle|Delta", plain(above)) and plain(base) == "=":
                base.insert(0, base[0]._replace(text=":"))
            is_operator = text == "\\underset" and re.search("min|max|sup|inf|lim|E", plain(base))
            script = [
                token._replace(text="_"),
                token._replace(text="{"),
                *above,
                token._replace(text="}"),
            ]
            stream.put_back(base + (script if is_operator else []))
        elif text in ("\\left", "\\right"):
            if (bracket := stream.take()) is not None:
                add(
                    _SIZED.get((text, bracket.text), bracket.text)
                    if bracket.text != "."
                    else f"{text}."
                )
        elif text in _WORDS or _TEXTS.fullmatch(text):
            stream.accept("*")
            inside = stream.argument()
            if inside and inside[0].text == "\\boldmath":
                add("\\mathbf")
                add("{", inside[1:])
            elif text in _WORDS and any(
                t.text in ("\\mathbb", "\\mathbf", "^", "_") for t in inside
            ):
                add("{", inside)
            else:
                add("word" if text in _WORDS or _is_a_name(inside) else "text", tokens=inside)
        elif text.startswith("\\begin{"):
            name = text[7:-1]
            stream.optional() if name in (*_FLAT, "array") else None
            stream.argument() if name in ("array", "alignedat", "subarray") else None
            if name not in _FLAT:
                add(text, _environment_body(stream, token))
        elif text == "{":
            add("{", stream.until(token, "}"))
        elif text == "\\\\":
            add(text)
            if stream.peek() == "[" and not stream.pending[-1].is_spaced:
                stream.optional()
        elif not (text.startswith("\\end{") and text[5:-1] in _FLAT):
            add(text)
    return [atom for atom in found if atom.text not in ("\\left.", "\\right.")]


def _spelt(text: str) -> str:
    if text.isascii() or len(text) > 1:
        return text
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(text, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return f"\\{name.capitalize() if greek[1] == 'CAPITAL' else name}"
    return _UNICODE.get(text, text)


def name_of(tokens: tuple[Token, ...] | list[Token]) -> str:
    return "".join(token.text for token in tokens if len(token.text) == 1 and token.text.isalnum())


_PROSE = (
    "and",
    "or",
    "if",
    "for",
    "where",
    "with",
    "when",
    "so",
    "st",
    "iff",
    "as",
    "otherwise",
    "by",
)


def _is_a_name(tokens: list[Token]) -> bool:
    is_one_word = not any(
        token.is_spaced or token.text in ("$", "~", "\\ref", "\\eqref", "(")
        for token in tokens[1:]
        if token.text.isalnum() or token.text in ("$", "~", "\\ref", "\\eqref", "(")
    )
    return bool(name_of(tokens)) and is_one_word and name_of(tokens).lower() not in _PROSE


def _environment_body(stream: Stream, opening: Token) -> list[Token]:
    body, depth = [], 1
    for token in stream:
        depth += (token.text == opening.text) - (
            token.text == opening.text.replace("begin", "end", 1)
        )
        if not depth:
            return body
        body.append(token)
    raise Unbalanced(opening)


def _paired(atoms: list[Atom]) -> list[Atom]:
    """An interval such as `(0, 1]` is named by both its ends."""
    levels: list[list[Atom]] = [[]]
    openings: list[Atom] = []
    for atom in _with_bars_paired(atoms):
        if atom.text in _CLOSINGS:
            openings.append(atom)
            levels.append([])
            if len(openings) > limits.NESTING:
                raise Unread(f"a formula nests at most {limits.NESTING} deep")
        elif atom.text in _CLOSINGS.values() and openings and _closes(openings[-1].text, atom.text):
            opening, inside = openings.pop(), tuple(levels.pop())
            name = opening.text + atom.text * (_CLOSINGS[opening.text] != atom.text)
            levels[-1].append(opening._replace(text=name, inside=inside))
        else:
            levels[-1].append(atom._replace(text="|") if atom.text == "\\rvert" else atom)
    for opening in reversed(openings):
        inside = tuple(levels.pop())
        levels[-1] += [opening._replace(text=f"unclosed {opening.text}"), *inside]
    return levels[0]


def _closes(opening: str, closing: str) -> bool:
    return _CLOSINGS[opening] == closing or (opening in "([" and closing in ")]")


_BEFORE_AN_OPERAND = re.compile(r"[-+=<>,&(\[/]|\\(leq|geq|cdot|\\|l[vV]ert|\{|langle|quad)")


def _with_bars_paired(atoms: list[Atom]) -> list[Atom]:
    """A bar closes the last open one of its kind, unless an operand is due. One that is left
    over says "given"."""
    result: list[Atom] = []
    open_bars: list[list[int]] = [[]]  # in each open bracket
    for index, atom in enumerate(atoms):
        is_doubled = index and atom.text == "|" == atoms[index - 1].text and not atom.is_spaced
        if is_doubled and result[-1].text == "|":
            result[-1] = result[-1]._replace(text="\\|")
        else:
            result.append(atom)
    for index, atom in enumerate(result):
        bars = open_bars[-1]
        if atom.text in _CLOSINGS:
            open_bars.append([])
        elif atom.text in _CLOSINGS.values() and len(open_bars) > 1:
            open_bars.pop()
        elif atom.text in ("|", "\\|"):
            is_due = not index or _BEFORE_AN_OPERAND.fullmatch(result[index - 1].text)
            if bars and result[bars[-1]].text == atom.text and not is_due and bars[-1] != index - 1:
                vert = "vert" if atom.text == "|" else "Vert"
                start = bars.pop()
                result[start] = result[start]._replace(text=f"\\l{vert}")
                result[index] = atom._replace(text=f"\\r{vert}")
            else:
                bars.append(index)
    return result
