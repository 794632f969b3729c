r"""Finds the LaTeX that TOML would garble: in "$\beta$", it reads `\b` as a backspace."""

from __future__ import annotations

import re
from pathlib import Path

from ..errors import BadInput

# Comments and literal strings are matched only to step over them.
_TOKEN = re.compile(
    r"#.*|'''[\s\S]*?'{3,5}|'.*?'"
    r'|(?P<escaping>"""(?:[^\\]|\\[\s\S])*?"{3,5}|"(?:[^"\\\n]|\\.)*"?)'
)
_ESCAPE = re.compile(
    r"\\(?:\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[ \t]*\n|(?P<command>[a-zA-Z]+|.))"
)
_MATH = re.compile(r"\$\$[^$]+\$\$|\$[^$\s](?:[^$]*[^$\s])?\$(?!\d)")
_UMLAUT = re.compile(r'[^\W\d]\\"[aeiouAEIOU{]')
_MEANINGS = {
    "b": "a backspace",
    "e": "an escape character",
    "f": "a form feed",
    "n": "a line break",
    "r": "a carriage return",
    "t": "a tab",
    '"': "a quotation mark",
}


def refuse_garbled_latex(text: str, path: Path) -> None:
    for token in _TOKEN.finditer(text):
        string = token["escaping"] or ""
        in_math = {i for math in _MATH.finditer(string) for i in range(*math.span())}
        for escape in _ESCAPE.finditer(string):
            if (command := escape["command"]) and _is_latex(escape, escape.start() in in_math):
                before = text[: token.start() + escape.start()].split("\n")
                meaning = _MEANINGS.get(command[0], "an escape")
                raise BadInput(
                    f"{path}:{len(before)}:{len(before[-1]) + 1}: between double quotes, TOML "
                    f"reads the `\\{command[0]}` of `\\{command}` as {meaning}; "
                    f"put the text in single quotes, or write `\\\\{command}`"
                )


def _is_latex(escape: re.Match[str], is_in_math: bool) -> bool:
    """Line breaks, tabs and quotation marks have honest uses. The other escapes have none."""
    command = escape["command"]
    if command == '"':
        return bool(_UMLAUT.match(escape.string, escape.start() - 1))
    if command in ("n", "t", "r"):
        return False
    return command[0] not in "nt" or is_in_math or _is_known_command(command)


def _is_known_command(name: str) -> bool:
    from pylatexenc import latex2text, latexwalker

    tables = (module.get_default_latex_context_db() for module in (latex2text, latexwalker))
    known = {macro.macroname for table in tables for macro in table.iter_macro_specs()}
    return name in known or name in _OTHER_COMMANDS or name.startswith("text")


_OTHER_COMMANDS = ("ne", "neg", "newline", "noindent", "norm", "not", "tag", "tfrac", "top", "tr")
