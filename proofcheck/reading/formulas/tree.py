"""The tree of a formula.

| op                          | args                                | data               |
| --------------------------- | ----------------------------------- | ------------------ |
| number                      |                                     | its digits         |
| symbol                      |                                     | a `Symbol`         |
| word                        |                                     | an operator's name |
| sub, sup                    | the base, the script                |                    |
| add; neg; div               | many; one; two                      |                    |
| product                     | factors that stand side by side     |                    |
| binary                      | two                                 | the sign           |
| fence                       | what commas part inside it          | its opening        |
| given                       | what stands before a bar, and after |                    |
| relation                    | the members                         | the signs          |
| apply                       | an operator with its scripts, and its operand |          |
| matrix                      | the cells, row by row               | cells in a row     |
| cases                       | each value, then its condition      | `cases`            |
| other                       | any parts that have symbols         | what it is         |

A derivative written as a fraction, with `d` or `\\partial`, has the tree of `\\partial_x body`; its
order is a superscript of the operator. The operand of `int` is a product that ends in `d` and the
variable. A part with words in it is an `other` whose data is its whole text. A `div` has the data
`/` if a product follows its slash, since not all of that need be the denominator.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ..tex.tokens import Place, Token


class Atom(NamedTuple):
    """A token; or a `{`, a bracket or an environment with what it holds; or a `word`, a `text`, a
    `label` or a `tag` with its tokens."""

    text: str
    place: Place
    inside: tuple[Atom, ...] = ()
    tokens: tuple[Token, ...] = ()
    is_spaced: bool = False


class Symbol(NamedTuple):
    letter: str  # such as `x` or `eta`
    is_bold: bool = False
    marks: tuple[str, ...] = ()  # fonts, accents and scripts that are part of its name

    def marked(self, mark: str) -> Symbol:
        return self._replace(marks=(*self.marks, mark))

    def __str__(self) -> str:
        return "_".join((self.letter, *self.marks))


class Node(NamedTuple):
    op: str
    args: tuple[Node, ...] = ()
    data: Any = None


def number(value: int | str) -> Node:
    return Node("number", data=str(value))


def parts(node: Node) -> Iterator[Node]:
    yield node
    for arg in node.args:
        yield from parts(arg)


def symbols(*nodes: Node) -> list[Symbol]:
    found = (part.data for node in nodes for part in parts(node) if part.op == "symbol")
    return list(dict.fromkeys(found))


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    """With `change` applied to each part, innermost first."""
    return change(node._replace(args=tuple(rebuilt(arg, change) for arg in node.args)))


def substituted(node: Node, values: Mapping[Symbol, Node]) -> Node:
    return rebuilt(node, lambda part: values.get(part.data, part) if part.op == "symbol" else part)


def bare(node: Node) -> Node:
    """Without the round or square brackets that only group it."""
    while node.op == "fence" and node.data in ("(", "[") and len(node.args) == 1:
        node = node.args[0]
    return node
