"""A statement as a paper gives it: variables, abbreviations, hypotheses and conclusion."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.statement import DECLARATIONS, Statement
from ...kernel.syntax import Node, Parser
from .page import Page, is_short, listed
from .typeset import Typesetter, parsed


def write_context(
    page: Page, lines: Sequence[str], statement: Statement, setter: Typesetter
) -> None:
    declarations, lets = [], []
    assumptions: list[str] = []
    for keyword, rest in map(_split, lines):
        if keyword in DECLARATIONS:
            declarations.append(_declaration(keyword, rest, statement, setter))
        elif keyword == "assume":
            tree = parsed(rest)
            assumptions += map(setter.node, tree.args if tree.op == "and" else [tree])
        elif keyword == "let":
            lets.append(setter.links(parsed(rest)))
    if declarations:
        page.say(f"Let {listed(declarations)}.")
    short = [f"${' '.join(let)}$" for let in lets if is_short(" ".join(let))]
    long = [let for let in lets if not is_short(" ".join(let))]
    if lets:
        page.say(
            f"Write {', '.join(short)}{' and' * bool(short)}" if long else f"Write {listed(short)}."
        )
    if long:
        page.chains(long)
    if assumptions and all(map(is_short, assumptions)):
        page.say(f"Assume that {listed([f'${formula}$' for formula in assumptions])}.")
    elif assumptions:
        page.say("Assume that")
        for index, formula in enumerate(assumptions, 1):
            page.display(formula, end="." if index == len(assumptions) else ",")


def write_statement(
    page: Page, lines: Sequence[str], statement: Statement, setter: Typesetter
) -> None:
    write_context(page, lines, statement, setter)
    shows = [parsed(rest) for keyword, rest in map(_split, lines) if keyword == "show"]
    page.say("Then" if len(shows) < len(lines) else "We have")
    for index, tree in enumerate(shows, 1):
        is_last = index == len(shows)
        page.display(*setter.links(tree), end="." if is_last else "")
        if not is_last:
            page.say("and")


def _split(line: str) -> tuple[str, str]:
    keyword = Parser(line).name()
    return keyword.text, line[keyword.position + len(keyword.text) :]


def _declaration(keyword: str, text: str, statement: Statement, setter: Typesetter) -> str:
    head, _, tail = text.partition(":")
    names = [name.strip() for name in head.split(",")]
    symbols = r", \allowbreak ".join(setter.node(Node("name", 0, data=name)) for name in names)
    is_plural = len(names) > 1
    if keyword == "dim":
        return rf"${symbols} \ge 1$"
    if keyword == "sequence":
        return f"${symbols}$ be {'real sequences' if is_plural else 'a real sequence'}"
    shape = next(v.shape for v in statement.variables if v.data[0] == names[0])
    space = r"\mathbb{Z}" if keyword == "integer" else setter.space(shape)
    qualities = listed([word.strip() for word in tail.rpartition("]")[2].split(",")[1:]])
    return rf"${symbols} \in {space}$" + (f" ({qualities})" if qualities else "")
