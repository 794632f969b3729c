"""What can be known of a paper's symbols."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..formulas.statements import Member
from ..formulas.tree import Node, Symbol, symbols
from ..tex.tokens import Place


class Declaration(NamedTuple):
    kind: str  # scalar, integer, vector, matrix, function, map or set
    sizes: tuple[Node | None, ...] = ()  # of a vector or matrix, or of a function's argument


@dataclass(eq=False)
class Fact:
    """A `relation` with one sign, or a `property` whose data is a word of the claim language."""

    formula: Node
    place: Place
    role: Literal["definition", "assumption", "link", "remark"]
    general: tuple[Symbol, ...] = ()  # the indices at whose every value it holds
    defines: Symbol | None = None
    link: Link | None = None

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols(self.formula)


class Abbreviation(NamedTuple):
    """A definition with parameters, such as that of `phi(v)`."""

    parameters: tuple[Symbol, ...]
    body: Node
    place: Place


class Doubt(NamedTuple):
    symbols: frozenset[Symbol]
    place: Place
    what: str


@dataclass
class Usage:
    """How the whole paper writes its symbols."""

    counted: set[Symbol] = field(default_factory=set)  # they take a letter as an index
    counted_above: set[Symbol] = field(default_factory=set)  # and that stands above
    transposed: set[Symbol] = field(default_factory=set)
    scalars: set[Symbol] = field(default_factory=set)  # they stand where only a scalar can


@dataclass
class Knowledge:
    usage: Usage
    declarations: Mapping[Symbol, Declaration] = field(default_factory=dict)
    abbreviations: Mapping[tuple[Symbol, str], Abbreviation] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()  # the latest last
    doubts: tuple[Doubt, ...] = ()


@dataclass(eq=False)
class Link:
    """One relation sign of a display, with the member on each side."""

    place: Place
    left: Member
    sign: str
    right: Member
    knowledge: Knowledge
    chain: int  # the same for the links of one chain
    definition: str = ""  # why it claims nothing, if it does not
    fault: str = ""  # why it is unread, if it is
    cited: tuple[Fact, ...] = ()  # what the text beside it refers to

    @property
    def formula(self) -> Node:
        sides = tuple(member.tree for member in (self.left, self.right) if member.tree)
        return Node("relation", sides, (self.sign,))
