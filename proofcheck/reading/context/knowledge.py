"""What can be known of a paper's symbols."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..formulas.statements import Member
from ..formulas.tree import Node, Symbol, symbols
from ..tex.tokens import Place
from .chance import Chance
from .names import Name, names


class Declaration(NamedTuple):
    kind: str  # scalar, integer, vector, matrix, function, map, set, or a function's domain
    sizes: tuple[Node | None, ...] = ()  # of a vector or matrix, or of a function's argument
    is_final: bool = False  # the author has corrected it
    region: Symbol | None = None  # of a function that is not given on all of space


@dataclass(eq=False)
class Fact:
    """A `relation` with one sign, or a `property` whose data is a word of the claim language.

    It holds for all values of its `general` and `universal` symbols that meet its `conditions`.
    """

    formula: Node
    place: Place
    role: Literal["definition", "assumption", "link", "remark"]
    general: tuple[Symbol, ...] = ()  # the indices at whose every value it holds
    defines: Symbol | None = None
    link: Link | None = None
    universal: tuple[Symbol, ...] = ()  # the points and numbers, such as the x of "for all x"
    conditions: tuple[Node, ...] = ()  # such as `k >= 1`, or the hypotheses of a lemma
    grounds: Knowledge | None = field(default=None, repr=False)  # what held where it was claimed
    is_granted: bool = False  # by a correction, so that no later text sets it aside
    is_standing: bool = False  # a claim that may be meant as an assumption

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols(self.formula)

    @cached_property
    def names(self) -> frozenset[Name]:
        """Those that it says something of in particular."""
        varying = (*self.general, *self.universal)
        own = (n for n in names(self.formula) if n.is_indexed or n.symbol not in varying)
        return frozenset(own)

    @property
    def is_claimed(self) -> bool:
        return self.role in ("link", "remark")


class Abbreviation(NamedTuple):
    """A definition with parameters, such as that of `phi(v)`."""

    parameters: tuple[Symbol, ...]
    body: Node
    place: Place


class Doubt(NamedTuple):
    symbols: frozenset[Symbol]
    place: Place
    what: str
    name: Name | None = None  # if it is about `x` and not `x_k`, or the reverse


@dataclass
class Usage:
    """How the whole paper writes its symbols."""

    counted: set[Symbol] = field(default_factory=set)  # they take a letter as an index
    counted_above: set[Symbol] = field(default_factory=set)  # and that stands above
    from_zero: set[Symbol] = field(default_factory=set)  # they have a term of index 0
    transposed: set[Symbol] = field(default_factory=set)
    called: set[Symbol] = field(default_factory=set)  # they stand before one term in brackets
    scalars: set[Symbol] = field(default_factory=set)  # they stand where only a scalar can
    chance: Chance = field(default_factory=Chance)


@dataclass
class Knowledge:
    usage: Usage
    declarations: Mapping[Symbol, Declaration] = field(default_factory=dict)
    abbreviations: Mapping[tuple[Symbol, str], Abbreviation] = field(default_factory=dict)
    # The latest last. Each holds as it stands; only an instance need check its conditions.
    facts: tuple[Fact, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # Facts whose conditions are not known to hold here. They serve only as implications.
    rules: tuple[Fact, ...] = ()
    # What the author may still have in mind, such as the last case or an assumption that the
    # theorem does not cite. A counterexample must respect it, and a proof must not use it.
    tacit: tuple[Fact, ...] = ()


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
    cited: tuple[Fact, ...] = ()  # what the text beside it refers to, and holds here

    @property
    def formula(self) -> Node:
        sides = tuple(member.tree for member in (self.left, self.right) if member.tree)
        return Node("relation", sides, (self.sign,))
