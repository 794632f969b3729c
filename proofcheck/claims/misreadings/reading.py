"""A statement's lines as trees, with what each name means at each node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...kernel import limits
from ...kernel.errors import KernelError
from ...kernel.language.names import CONSTANTS, Names
from ...kernel.language.statement import DECLARATIONS, Statement
from ...kernel.language.syntax import Node, Parser
from ...kernel.language.terms import RANGE_BINDERS, Term
from ..declarations import declared_classes

_QUOTED_CHARACTERS = 70


class Site(NamedTuple):
    node: Node
    local: frozenset[str]  # the names that are bound around it
    binds: str | None = None  # the name that it binds itself
    scope: tuple[Node, ...] = ()  # its arguments that see that name


class Line(NamedTuple):
    text: str
    keyword: str  # let, assume or show
    sites: list[Site]  # the root first
    declared: frozenset[str]  # above this line
    name: str | None = None  # of a `let`
    parameters: tuple[str, ...] = ()

    @property
    def tree(self) -> Node:
        return self.sites[0].node

    @property
    def quoted(self) -> str:
        is_long = len(self.text) > _QUOTED_CHARACTERS
        return f"`{self.text[:_QUOTED_CHARACTERS]} ...`" if is_long else f"`{self.text}`"


class Reading:
    def __init__(self, texts: Sequence[str], verdict: str = "open") -> None:
        self.verdict = verdict
        self.lines: list[Line] = []
        self.sorts: dict[str, str] = {}  # each declared name, with the keyword that declares it
        self.random: set[str] = set()  # the names that are declared so
        self.behind: dict[str, set[str]] = {}  # each `let`, with all the names that it rests on
        self.classes: list[Node] = []  # of the declared functions and maps, as calls
        self._definitions: list[str] = []
        for text in texts:
            self._read(text)

    def _read(self, text: str) -> None:
        parser = Parser(text, self.sorts)
        keyword = parser.name().text
        if keyword not in ("assume", "show"):
            self._definitions.append(text)
        if keyword in DECLARATIONS:
            sort = parser.name().text if keyword == "random" else keyword
            names = [token.text for token in parser.separated(parser.name)]
            self.sorts |= dict.fromkeys(names, sort)
            self.random.update(names if keyword == "random" else ())
            if keyword in ("function", "map"):
                self.classes += declared_classes(text.lstrip().removeprefix(keyword), self.sorts)[1]
            return
        name, parameters = None, ()
        if keyword == "let":
            head = parser.atom()
            parser.expect("=")
            arguments = (arg.args[0] if arg.op == "add" else arg for arg in head.args)
            name, parameters = head.data, tuple(a.data for a in arguments if a.op == "name")
        limits.spend(len(self.sorts) // 8)
        declared = frozenset(self.sorts)
        sites = list(sites_of(parser.formula(), frozenset(parameters), declared))
        self.lines.append(Line(text, keyword, sites, declared, name, parameters))
        if name:
            self.sorts[name] = keyword
            self.behind[name] = self.behind.get(name, set()) | self.resting_on(sites)

    def resting_on(self, sites: Sequence[Site]) -> set[str]:
        """The declared names that these use, themselves or through a `let`."""
        used = free_names(sites) & self.sorts.keys()
        found = used.union(*(self.behind.get(name, ()) for name in used))
        limits.spend(len(found) // 8)
        return found

    def sites(self, *ops: str) -> Iterator[tuple[Line, Site]]:
        return ((line, s) for line in self.lines for s in line.sites if s.node.op in ops)

    def binders(self) -> Iterator[tuple[Line, Site, str]]:
        return ((line, s, s.binds) for line in self.lines for s in line.sites if s.binds)

    @cached_property
    def names(self) -> Names:
        """Most statements are cleared by their syntax, and never need this."""
        return Statement(self._definitions).names

    def term(self, node: Node, values: Mapping[str, Term] | None = None) -> Term | None:
        """None if the node has no meaning by itself."""
        names = Names(self.names)
        names.meanings.update(values or {})
        try:
            return names.term(node)
        except KernelError:
            return None

    def formula(self, node: Node) -> Term | None:
        try:
            return self.names.formula(node)
        except KernelError:
            return None


def sites_of(node: Node, local: frozenset[str], declared: frozenset[str]) -> Iterator[Site]:
    waiting = [(node, local)]
    while waiting:
        node, local = waiting.pop()
        limits.spend(2)
        binds, scope, outside = _binding(node, local, declared)
        yield Site(node, local, binds, scope)
        waiting += [(arg, local) for arg in reversed(outside)]
        waiting += [(arg, local | {str(binds)}) for arg in reversed(scope)]


def inside(line: Line, site: Site, *nodes: Node) -> list[Site]:
    """The sites of nodes that stand at a site, before it binds its own name."""
    return [found for node in nodes for found in sites_of(node, site.local, line.declared)]


def free_names(sites: Sequence[Site]) -> set[str]:
    """Those that are not bound where they stand."""
    named = (site for site in sites if site.node.op in ("name", "call"))
    return {site.node.data for site in named if site.node.data not in site.local}


def mentions(sites: Sequence[Site], name: str) -> bool:
    return any(site.node.op == "name" and site.node.data == name for site in sites)


def built_in(node: Node, declared: frozenset[str]) -> str | None:
    """The word that a call names, unless it is the author's own."""
    return node.data.removeprefix("@") if node.op == "call" and node.data not in declared else None


def _binding(
    node: Node, local: frozenset[str], declared: frozenset[str]
) -> tuple[str | None, tuple[Node, ...], tuple[Node, ...]]:
    """The name that a node binds, the arguments that see it, and those that do not."""
    args = node.args
    if node.op == "for":
        return _ranging_name(args[1], local | declared), args, ()
    if node.op in ("forall", "exists"):
        return node.data[0], args[:2], args[2:]
    if node.op in ("eigall", "eventually", "asymptotic"):
        return node.data, args[:1], args[1:]
    if node.op == "lambda":
        return node.data, args[1:], args[:1]
    is_binder = built_in(node, declared) in ("entries", "first", "diff_at", "jacobian")
    if node.op == "call" and (is_binder or node.data in (*RANGE_BINDERS, "limit")) and args[1:]:
        if args[1].op == "name":
            return args[1].data, args[:1], args[2:]
    return None, (), args


def _ranging_name(guard: Node, known: frozenset[str]) -> str | None:
    """As the kernel chooses it; the kernel has refused any guard that leaves a doubt."""
    sides = (guard.args[0] if guard.op == "and" else guard).args
    candidates = sides[1:2] if len(sides) > 2 else sides
    names = [s.data for s in candidates if s.op == "name" and s.data not in CONSTANTS]
    return min(names, key=known.__contains__, default=None)
