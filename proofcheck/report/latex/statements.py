"""A statement as a paper gives it: variables, abbreviations, hypotheses and conclusion."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, groupby, takewhile
from operator import indexOf

from ...claims.declarations import declared_classes
from ...kernel.errors import KernelError
from ...kernel.language.names import Names
from ...kernel.language.statement import DECLARATIONS, Statement
from ...kernel.language.syntax import Node, Parser
from ...kernel.language.terms import RANGE_BINDERS, Term, all_parts, conjuncts, make, number
from ...kernel.tiers import COVERS
from .classes import CLASSES
from .page import Page, is_short, listed
from .typeset import Typesetter

_TIMED = ("given", "independent_of")
_NAME = re.compile(r"[^\W\d]\w*")
_DECIMAL = re.compile(r"(?<![\w.])[0-9]+\.[0-9]+(?![\w.])")
_BINDER = re.compile(rf"\b(?:{'|'.join(RANGE_BINDERS)}|limit|entries|first)\(")


def mentioned(lines: Sequence[str], evidence: object = None) -> set[str]:
    """The names that the statement or its proof uses, other than to declare them."""
    parts = list(map(_split, lines))
    texts = [*_texts(evidence), *(rest for keyword, rest in parts if keyword not in DECLARATIONS)]
    names = {name for text in texts for name in _NAME.findall(text)}
    sorts: dict[str, str] = {}
    declarations = []
    for keyword, rest in parts:
        head, _, tail = rest.partition(":")
        if keyword == "let":
            sorts[_NAME.findall(rest)[0]] = keyword
        elif keyword in DECLARATIONS:
            sorts |= dict.fromkeys(_NAME.findall(head), keyword)
            declarations.append((keyword, set(_NAME.findall(head)), set(_NAME.findall(tail))))
    count = 0
    while count < len(names):
        count = len(names)
        for keyword, declared, others in declarations:
            sizes = {name for name in others if sorts.get(name) == "dim"}
            has_classes = keyword in ("function", "map")
            constants = (others & sorts.keys()) - sizes if has_classes else set()
            if names & declared:
                names |= sizes | constants
            elif names & constants:  # a class is a hypothesis: `smooth(L)` says that L >= 0
                names |= declared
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
    page: Page,
    lines: Sequence[str],
    statement: Statement,
    setter: Typesetter,
    used: set[str],
    assuming: str = "Assume that",
) -> dict[Term, str]:
    """Returns the label of each hypothesis that is displayed."""
    parts = list(map(_split, lines))
    _write_declarations(page, parts, statement, setter, used)
    lets = [_definition(rest, setter) for keyword, rest in parts if keyword == "let"]
    short = [f"${let}$" for let in takewhile(is_short, map(" ".join, lets))]
    if long := lets[len(short) :]:
        page.say(f"Write {listed([*short, ' '])}".rstrip())
        page.chains(long)
    elif short:
        page.say(f"Write {listed(short)}.")
    trees = [setter.parsed(rest) for keyword, rest in parts if keyword == "assume"]
    trees = [part for tree in trees for part in (tree.args if tree.op == "and" else [tree])]
    short = [f"${text}$" for text in map(setter.item, trees) if is_short(text)]
    trees = [tree for tree in trees if not is_short(setter.item(tree))]
    if trees:
        page.say(f"{assuming} {listed([*short, ' '])}".rstrip())
    elif short:
        page.say(f"{assuming} {listed(short)}.")
    labels: dict[Term, str] = {}
    for index, tree in enumerate(trees, 1):
        label = page.new_label()
        labels |= dict.fromkeys(conjuncts(Names(statement.names).formula(tree)), label)
        page.display(*setter.links(tree), end="." if index == len(trees) else ",", label=label)
    return labels


def _definition(text: str, setter: Typesetter) -> list[str]:
    tree = setter.parsed(text)
    for parameter in tree.args[0].args:
        if parameter.data in ("E", "Pr"):  # then `E[1]` is an entry
            setter = setter.binding(parameter.data, "real")
    return setter.links(tree)


def write_statement(
    page: Page, lines: Sequence[str], statement: Statement, setter: Typesetter, used: set[str]
) -> dict[Term, str]:
    labels = write_context(page, lines, statement, setter, used)
    shows = [setter.parsed(rest) for keyword, rest in map(_split, lines) if keyword == "show"]
    page.say("Then" if used & set(statement.names.meanings) else "We have")
    if len(shows) == 1 and is_short(formula := setter.item(shows[0])):
        page.say(f"${formula}$.")
        return labels
    for index, tree in enumerate(shows, 1):
        is_last = index == len(shows)
        page.display(*setter.links(tree), end="." if is_last else "")
        if not is_last:
            page.say("and")
    return labels


def write_coverage(page: Page, statement: Statement) -> None:
    """What the words of probability mean, and the spaces that the statement speaks of."""
    if not statement.is_random:
        return
    ops = {
        part.op for part in all_parts(make("and", *statement.hypotheses, *statement.conclusions))
    }
    if "process" in (x.data[1] for x in statement.variables) or not ops.isdisjoint(_TIMED):
        page.say(r"Here $\mathcal{F}_k$ is what is known at time $k$.")
    if "first" in ops:
        page.say(r"A $\operatorname{first}$ is the least index in its range at which its condition")
        page.say("holds, or the last if there is none.")
    page.say(f"Relations between random terms hold with probability one. This covers {COVERS}.")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _split(line: str) -> tuple[str, str]:
    """The keyword and the rest, without a leading `random`."""
    parser = Parser(line)
    parser.accept("random")
    keyword = parser.name()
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
        for name in (name for name in _NAME.findall(rest.partition(":")[0]) if name in used):
            pattern = _declared(keyword, rest, variables[name], setter)
            declared.append((pattern, setter.node(Node("name", 0, data=name))))
    clauses = []
    for (singular, plural), group in groupby(declared, lambda entry: entry[0]):
        symbols = [symbol for _, symbol in group]
        clauses.append(
            "$" + r", \allowbreak ".join(symbols) + (plural if symbols[1:] else singular)
        )
    if len(clauses) > 1:
        page.say(f"Let {', let '.join(clauses[:-1])}, and let {clauses[-1]}.")
    elif clauses:
        page.say(f"Let {clauses[0]}.")


def _declared(keyword: str, rest: str, variable: Term, setter: Typesetter) -> tuple[str, str]:
    """What follows one name, and several, from inside their mathematics on."""
    if keyword == "sequence" and variable.is_random:
        space = setter.space(variable.shape)
        timing = "each term known at the time of its index"
        return (
            f"$ be a random sequence in ${space}$, {timing}",
            f"$ be random sequences in ${space}$, {timing}",
        )
    if keyword == "sequence":
        if variable.is_scalar:
            return "$ be a real sequence", "$ be real sequences"
        space = setter.space(variable.shape)
        return f"$ be a sequence in ${space}$", f"$ be sequences in ${space}$"
    if keyword == "dim":
        text = r" \ge 1$"
    elif keyword == "set":
        text = (
            rf" \subseteq {setter.space((variable.shape[1], 1))}$ be non-empty, closed and convex"
        )
    elif keyword in ("function", "map"):
        values, points = (setter.space((size, 1)) for size in variable.shape)
        qualities = listed(_classes(rest, setter))
        text = rf" : {points} \to {values}$" + f" be {qualities}" * bool(qualities)
    else:
        words = rest.partition(":")[2].rpartition("]")[2].split(",")[1:]
        qualities = listed([*["random"] * variable.is_random, *map(str.strip, words)])
        text = rf" \in {setter.range(variable)}$" + f" be {qualities}" * bool(qualities)
    return text, text


def _classes(declaration: str, setter: Typesetter) -> list[str]:
    classes = []
    for word in declared_classes(declaration, setter.names.meanings)[1]:
        constant = setter.constants(word.args)
        classes.append(f"${constant}$" * bool(constant) + CLASSES[word.data].adjective)
    return classes
