"""Tokens to atoms: what only decorates goes, and each group takes what it holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from .. import limits
from ..errors import Unread
from ..tex.stream import Stream, Unbalanced, plain
from ..tex.tokens import FAULT, Token
from .pairing import TOO_DEEP, UNCLOSED, paired
from .signs import RELATIONS, SCRIPTS
from .tree import Atom as Atom
from .unicode import in_latex

_IGNORED = re.compile(
    r"\\([,;:!>/ ]|nonumber|notag|(display|text|script|scriptscript)style|(no)?limits|qed(here)?"
    r"|allowbreak|displaybreak|hfill|[bB]igg?[lrm]?|middle|it|(neg)?(thin|med|thick|en)space"
    r"|protect|relax|(math)?strut|small|footnotesize|scriptsize|tiny|normalsize|[lL]arge|xspace"
    r"|hline|IEEE(no|yes)(sub)?number|math(it|normal|op|bin|rel|open|close|ord|inner|[clr]lap|mode)"
    r"|math(larger|smaller|punct)|med(math|op)|allowdisplaybreaks|nobreak|(no)?(line|page)break"
    r"|(up|it)shape|normalfont|(un)?boldmath|m@th|hfil|space|enskip|(begin|end)group|centering"
    r"|nonscript|blacksquare|QED|qedsymbol|boxed|cancel|lefteqn|shove(left|right)|MoveEqLeft)|~|\$|%.*"
)
_WITH_AN_IGNORED_ARGUMENT = re.compile(
    r"\\([hvm]space|[hv]?phantom|(text|math)?color|stepcounter|footnote|noalign)"
)
_TEXTS = re.compile(r"\\(text(rm|normal|it|bf|sf|sc|tt|up)?|[mh]box|(short)?intertext|emph)")
_WORDS = ("\\operatorname", "\\mathrm", "\\mathsf", "\\mathtt")
_SWITCHES = {"\\bf": "\\mathbf", "\\cal": "\\mathcal", "\\rm": "\\mathrm", "\\sf": "\\mathsf"}
_FONTS = ("\\mathbf", "\\mathcal", "\\mathbb")
_FLAT = ("aligned", "split", "gathered", "alignedat", "multlined", "IEEEeqnarraybox")
_WITH_COLUMNS = ("array", "alignedat", "subarray", "IEEEeqnarraybox")
_SIZED = {
    ("\\left", "<"): "\\langle", ("\\right", ">"): "\\rangle", ("\\left", "|"): "\\lvert",
    ("\\right", "|"): "\\rvert", ("\\left", "\\|"): "\\lVert", ("\\right", "\\|"): "\\rVert",
}  # fmt: skip
_PROSE = (
    "and", "or", "if", "for", "where", "with", "when", "so", "st", "iff", "as", "otherwise", "by",
    "implies", "then", "else", "since", "hence", "thus", "whenever", "wp", "ie", "while", "but",
)  # fmt: skip
_PLAIN_NAME = re.compile(r"(Pr|Prob|Var|Cov|[tT]r|trace|diag|exp|log|(arg)?(min|max)|sign|prox)$")
_LONGEST_PLAIN_NAME = 6
_UNDER_AN_OPERATOR = re.compile(r"min|max|sup|inf|lim|sum|prod|E|Pr")


def atoms_of(tokens: Sequence[Token]) -> list[Atom]:
    if len(tokens) > limits.FORMULA_TOKENS:
        raise Unread(f"a formula has at most {limits.FORMULA_TOKENS} tokens")
    if max(accumulate(map(_depth_change, tokens)), default=0) > limits.NESTING:
        raise Unread(TOO_DEEP)
    try:
        return list(_group(in_latex(tokens)))
    except Unbalanced as error:
        raise Unread(str(error)) from None


def name_of(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens if len(token.text) == 1 and token.text.isalnum())


def spelling(atoms: Sequence[Atom]) -> str:
    """A text that differs whenever the atoms do."""
    return " ".join(
        plain(atom.tokens) or atom.text + (f"<{spelling(atom.inside)}>" if atom.inside else "")
        for atom in atoms
    )


def _depth_change(token: Token) -> int:
    text = token.text
    return text.startswith(("{", "\\begin{")) - text.startswith(("}", "\\end{"))


def _group(tokens: Sequence[Token]) -> tuple[Atom, ...]:
    return tuple(_with_cases_joined(paired(_Scanner(tokens).atoms)))


class _Scanner:
    """The atoms of one group, before its brackets are paired."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.atoms: list[Atom] = []
        self._stream = Stream(tokens)
        self._lefts: list[int] = []  # where each open `\\left` stands
        for token in self._stream:
            if token.text in _COMMANDS:
                _COMMANDS[token.text](self, token)
            else:
                self._other(token)

    def _add(
        self, text: str, at: Token, inside: Sequence[Token] = (), tokens: Sequence[Token] = ()
    ) -> None:
        held = _group(inside) if inside else ()
        self.atoms.append(Atom(text, at.place, held, tuple(tokens), at.is_spaced))

    def _other(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text.startswith(FAULT):
            raise Unread(text.removeprefix(FAULT))
        if _WITH_AN_IGNORED_ARGUMENT.fullmatch(text):
            stream.accept("*")
            stream.optional()
            stream.argument()
        elif text in _WORDS or _TEXTS.fullmatch(text):
            self._upright(token)
        elif text.startswith("\\begin{"):
            self._environment(token)
        elif not (_IGNORED.fullmatch(text) or (text.startswith("\\end{") and text[5:-1] in _FLAT)):
            if text in ("(", "[", "\\{", "_"):
                self._join_plain_name()
            self._add(text, token)

    def _join_plain_name(self) -> None:
        """As the `Pr` of `Pr[...]`, written with no backslash."""
        letters: list[Atom] = []
        for atom in reversed(self.atoms[-_LONGEST_PLAIN_NAME:]):
            if len(atom.text) > 1:
                break
            letters.insert(0, atom)
            if atom.is_spaced:
                break
        spelt = "".join(atom.text for atom in letters)
        if (name := _PLAIN_NAME.search(spelt)) and not spelt[: name.start()].endswith(("^", "_")):
            letters = letters[name.start() :]
            tokens = tuple(Token(atom.text, atom.place) for atom in letters)
            self.atoms[-len(letters) :] = [letters[0]._replace(text="word", tokens=tokens)]

    def braces(self, token: Token) -> None:
        inside = self._stream.until(token, "}")
        if plain(inside) == "," and self._stream.peek().isdecimal():
            digits = [self._stream.take() for _ in range(3) if self._stream.peek().isdecimal()]
            self._stream.put_back([digit for digit in digits if digit])
            if len(digits) == 3:  # thousands
                return
        self._add("{", token, inside)

    def switch(self, token: Token) -> None:
        """A font for all of the group that it begins."""
        font = token._replace(text=_SWITCHES[token.text])
        if self.atoms:
            self._add(token.text, token)
        else:
            self._stream.put_back([font, *_braced(list(self._stream), token)])

    def operator(self, token: Token) -> None:
        """Several letters that are set as one operator are its name."""
        inside = self._stream.argument()
        letters = [each for each in inside if each.text not in ("{", "}")]
        if len(letters) > 1 and all(each.text.isalpha() for each in letters):
            self._add("word", token, tokens=letters)
        else:
            self._stream.put_back(_braced(inside, token))

    def smashed(self, token: Token) -> None:
        self._stream.optional()

    def mid(self, token: Token) -> None:
        """Two are the bars of a norm."""
        self._add("\\|" if self._stream.accept(token.text) else token.text, token)

    def kern(self, token: Token) -> None:
        stream = self._stream
        while stream.accept(*"+-.0123456789"):
            pass
        if len(stream.word()) == 1:  # a unit has two letters
            stream.take()

    def underlined(self, token: Token) -> None:
        """Under one symbol the line is an accent, and under more it only points them out."""
        inside = _group(self._stream.argument())
        first = next((i for i, atom in enumerate(inside) if atom.text not in _FONTS), 0)
        rest = inside[first + 1 :]
        if all(atom.text in SCRIPTS for atom in rest[::2]):
            self._add(token.text, token)
        self.atoms.append(Atom("{", token.place, inside))

    def note(self, token: Token) -> None:
        self._stream.accept("*")
        self._add(token.text[1:], token, tokens=self._stream.argument())

    def reference(self, token: Token) -> None:
        self._add("text", token, tokens=[token, *_braced(self._stream.argument(), token)])

    def annotated(self, token: Token) -> None:
        """Its caption goes. Under a sum it stays, since it may be meant as a bracket."""
        stream = self._stream
        self._add("{", token, stream.argument())
        texts = [atom.text for atom in self.atoms[-1].inside]
        if texts[:1] not in (["+"], ["-"]) and any(
            text in ("+", "-") and before not in SCRIPTS for before, text in pairwise(texts)
        ):
            self.atoms[-1] = self.atoms[-1]._replace(text="\\underbrace")
        if stream.accept("_" if "under" in token.text else "^"):
            stream.accept(*_WORDS, "\\text", "\\mathcal", "\\mathclap", "\\substack")
            stream.argument()

    def stacked(self, token: Token) -> None:
        """What stands over a sign is its reason, unless it changes what the sign means."""
        script = self._stream.argument()
        if tab := self._stream.accept("&"):  # as the package aligned-overset allows
            self._other(tab)
        base = self._stream.argument()
        sign = "".join(
            t.text for t in base if t.text not in "{}" and not _IGNORED.fullmatch(t.text)
        )
        words = name_of(script).lower()
        is_cited = any("ref" in each.text or each.text == "(" for each in script)
        is_defining = words in ("def", "df") or plain(script) in ("\\triangle", "\\Delta")
        if sign == "=" and is_defining and not is_cited:
            self._add(":=", base[0])
        elif (
            sign == "=" and not is_cited and (words in ("d", "law") or plain(script) in ("?", "!"))
        ):
            self._add("=_", base[0])
        elif sign not in RELATIONS and _UNDER_AN_OPERATOR.search(sign):
            mark = token._replace(text="_" if token.text == "\\underset" else "^")
            self._stream.put_back([*base, mark, *_braced(script, token)])
        elif sign in RELATIONS or "arrow" in sign or sign in ("\\implies", "\\iff"):
            self._add("tag", token, tokens=script)
            self._stream.put_back(base)
        else:  # an accent of the author's making
            self._add(token.text, token, base)

    def arrow(self, token: Token) -> None:
        self._stream.optional()
        self._stream.argument()
        self._add("\\to", token)

    def sized(self, token: Token) -> None:
        if (bracket := self._stream.take()) is None:
            return
        left = self._lefts.pop() if token.text == "\\right" and self._lefts else None
        if bracket.text in ("(", "[", "\\{"):
            self._join_plain_name()
        if token.text == "\\left":
            self._lefts.append(-1 if bracket.text == "." else len(self.atoms))
        if bracket.text != ".":
            self._add(_SIZED.get((token.text, bracket.text), bracket.text), token)
        elif (
            left is not None and 0 <= left < len(self.atoms) and self.atoms[left].text == "\\lvert"
        ):
            self.atoms[left] = self.atoms[left]._replace(text="\\mid")

    def row_end(self, token: Token) -> None:
        self._add("\\\\", token)
        self._stream.accept("*")
        if self._stream.peek() == "[" and not self._stream.pending[-1].is_spaced:
            self._stream.optional()

    def _upright(self, token: Token) -> None:
        self._stream.accept("*")
        inside = self._stream.argument()
        texts = [each.text for each in inside]
        is_bold_letter = token.text == "\\textbf" and len(inside) == 1
        if is_bold_letter or texts[:1] == ["\\boldmath"]:
            self._add("\\mathbf", token)
            self._add("{", token, inside if is_bold_letter else inside[1:])
        elif token.text in _WORDS and not all(map(_is_of_a_name, texts)):
            self._add("{", token, inside)
        elif "intertext" in token.text:
            self._add("\\\\", token)
            self._add("text", token, tokens=inside)
            self._add("\\\\", token)
        elif _is_a_name(inside) or (token.text in _WORDS and name_of(inside) not in (*_PROSE, "")):
            self._add("word", token, tokens=inside)
        elif any(not _IGNORED.fullmatch(text) for text in texts):
            self._add("text", token, tokens=inside)

    def _environment(self, opening: Token) -> None:
        name, stream = opening.text[7:-1], self._stream
        if name in (*_FLAT, "array") and stream.peek() == "[":
            bracket = stream.pending[-1]
            if plain(position := stream.optional() or []) not in ("t", "b", "c"):
                stream.put_back([bracket, *position, bracket._replace(text="]")])
        if name in _WITH_COLUMNS:
            stream.argument()
        if name in _FLAT:
            return
        body: list[Token] = []
        depth = 1
        for token in stream:
            depth += (token.text == opening.text) - (token.text == f"\\end{{{name}}}")
            if not depth:
                self._add(opening.text, opening, body)
                return
            body.append(token)
        raise Unbalanced(opening)


_COMMANDS: dict[str, Callable[[_Scanner, Token], None]] = {
    "{": _Scanner.braces,
    "\\\\": _Scanner.row_end,
    "\\xrightarrow": _Scanner.arrow,
    "\\smash": _Scanner.smashed,
    "\\mid": _Scanner.mid,
    "\\underline": _Scanner.underlined,
    "\\mathop": _Scanner.operator,
    **dict.fromkeys(_SWITCHES, _Scanner.switch),
    **dict.fromkeys(("\\kern", "\\mkern", "\\hskip", "\\mskip", "\\vskip"), _Scanner.kern),
    **dict.fromkeys(("\\label", "\\tag"), _Scanner.note),
    **dict.fromkeys(("\\ref", "\\eqref", "\\cref", "\\Cref"), _Scanner.reference),
    **dict.fromkeys(("\\underbrace", "\\overbrace", "\\underbracket"), _Scanner.annotated),
    **dict.fromkeys(("\\stackrel", "\\overset", "\\underset"), _Scanner.stacked),
    **dict.fromkeys(("\\left", "\\right"), _Scanner.sized),
}


def _braced(tokens: Sequence[Token], at: Token) -> list[Token]:
    return [Token("{", at.place), *tokens, Token("}", at.place)]


def _is_of_a_name(text: str) -> bool:
    is_mark = text in ("{", "}", ".", "-", "\\_", *_WORDS, "\\rm", "\\text")
    return is_mark or text.isalnum() or bool(_IGNORED.fullmatch(text))


def _is_a_name(tokens: Sequence[Token]) -> bool:
    """Whether text is one word that names something, such as `prox`."""
    if any(token.text in ("$", "(", "[") or token.text.endswith("ref") for token in tokens):
        return False
    letters = [token for token in tokens if token.text.isalnum() or token.text == "~"]
    is_one_word = not any(token.is_spaced or token.text == "~" for token in letters[1:])
    return is_one_word and name_of(tokens).lower() not in (*_PROSE, "")


def _with_cases_joined(atoms: list[Atom]) -> list[Atom]:
    """An array after a brace that nothing closes is a `cases`."""
    result: list[Atom] = []
    for atom in atoms:
        if result and result[-1].text == UNCLOSED + "\\{" and atom.text.startswith("\\begin{"):
            result[-1] = atom._replace(text="\\begin{cases}")
        else:
            result.append(atom)
    return result
