"""A statement as a paper gives it: variables, abbreviations, hypotheses and conclusion."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, groupby, takewhile
from operator import indexOf

from ...kernel.errors import KernelError
from ...kernel.language.names import Names
from ...kernel.language.statement import DECLARATIONS, Statement
from ...kernel.language.syntax import Node, Parser
from ...kernel.language.terms import RANGE_BINDERS, Term, conjuncts, number
from .page import Page, is_short, listed
from .typeset import Typesetter, parsed

_NAME = re.compile(r"[^\W\d]\w*")
_DECIMAL = re.compile(r"(?<![\w.])[0-9]+\.[0-9]+(?![\w.])")
_BINDER = re.compile(rf"\b(?:{'|'.join(RANGE_BINDERS)}|limit)\(")


def mentioned(lines: Sequence[str], evidence: object = None) -> set[str]:
    """The names that the statement or its proof uses, other than to declare them."""
    parts = list(map(_split, lines))
    texts = [*_texts(evidence), *(rest for keyword, rest in parts if keyword not in DECLARATIONS)]
    names = {name for text in texts for name in _NAME.findall(text)}
    dimensions = {name for key, rest in parts if key == "dim" for name in _NAME.findall(rest)}
    for head, _, shape in (rest.partition(":") for key, rest in parts if key in DECLARATIONS):
        if names.intersection(_NAME.findall(head)):
            names.update(dimensions.intersection(_NAME.findall(shape)))
    return names


def spellings(lines: Sequence[str], names: Names) -> dict[Term, str]:
    """Decimals as the author typed them; also sums and the like, inside which `let`s are lost."""
    found: dict[Term, str] = {}
    for line in lines:
        for literal in _DECIMAL.findall(line):
            found.setdefault(number(Fraction(literal)), literal)
        for call in _BINDER.finditer(line):
            depths = accumulate((c == "(") - (c == ")") for c in line[call.end() - 1 :])
            text = line[call.start() : call.end() + indexOf(depths, 0)]
            with suppress(KernelError):  # it may use a name that is bound around it
                found.setdefault(Names(names).term(text), text)
    return found


def write_context(
    page: Page, lines: Sequence[str], statement: Statement, setter: Typesetter, used: set[str]
) -> dict[Term, str]:
    """Returns the label of each hypothesis that is displayed."""
    parts = list(map(_split, lines))
    _write_declarations(page, parts, statement, setter, used)
    lets = [setter.links(parsed(rest)) for keyword, rest in parts if keyword == "let"]
    short = [f"${let}$" for let in takewhile(is_short, map(" ".join, lets))]
    if long := lets[len(short) :]:
        page.say(f"Write {listed([*short, ' '])}".rstrip())
        page.chains(long)
    elif short:
        page.say(f"Write {listed(short)}.")
    trees = [parsed(rest) for keyword, rest in parts if keyword == "assume"]
    trees = [part for tree in trees for part in (tree.args if tree.op == "and" else [tree])]
    short = [f"${text}$" for text in map(setter.node, trees) if is_short(text)]
    trees = [tree for tree in trees if not is_short(setter.node(tree))]
    if trees:
        page.say(f"Assume that {listed([*short, ' '])}".rstrip())
    elif short:
        page.say(f"Assume that {listed(short)}.")
    labels: dict[Term, str] = {}
    for index, tree in enumerate(trees, 1):
        label = page.new_label()
        labels |= dict.fromkeys(conjuncts(Names(statement.names).formula(tree)), label)
        page.display(*setter.links(tree), end="." if index == len(trees) else ",", label=label)
    return labels


def write_statement(
    page: Page, lines: Sequence[str], statement: Statement, setter: Typesetter, used: set[str]
) -> dict[Term, str]:
    labels = write_context(page, lines, statement, setter, used)
    shows = [parsed(rest) for keyword, rest in map(_split, lines) if keyword == "show"]
    page.say("Then" if used & set(statement.names.meanings) else "We have")
    for index, tree in enumerate(shows, 1):
        is_last = index == len(shows)
        page.display(*setter.links(tree), end="." if is_last else "")
        if not is_last:
            page.say("and")
    return labels


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _split(line: str) -> tuple[str, str]:
    keyword = Parser(line).name()
    return keyword.text, line[keyword.position + len(keyword.text) :]


def _write_declarations(
    page: Page,
    parts: Sequence[tuple[str, str]],
    statement: Statement,
    setter: Typesetter,
    used: set[str],
) -> None:
    variables = {variable.data[0]: variable for variable in statement.variables}
    declared = []
    for keyword, rest in (part for part in parts if part[0] in DECLARATIONS):
        head, _, tail = rest.partition(":")
        qualities = listed([word.strip() for word in tail.rpartition("]")[2].split(",")[1:]])
        for name in (name for name in _NAME.findall(head) if name in used):
            space = keyword if keyword in ("dim", "sequence") else setter.range(variables[name])
            declared.append((space, qualities, setter.node(Node("name", 0, data=name))))
    clauses = []
    for (space, qualities), group in groupby(declared, lambda entry: entry[:2]):
        symbols = [symbol for *_, symbol in group]
        names = r", \allowbreak ".join(symbols)
        if space == "dim":
            clauses.append(rf"${names} \ge 1$")
        elif space == "sequence":
            clauses.append(f"${names}$ be {'real sequences' if symbols[1:] else 'a real sequence'}")
        else:
            clauses.append(rf"${names} \in {space}$" + f" be {qualities}" * bool(qualities))
    if len(clauses) > 1:
        page.say(f"Let {', let '.join(clauses[:-1])}, and let {clauses[-1]}.")
    elif clauses:
        page.say(f"Let {clauses[0]}.")
