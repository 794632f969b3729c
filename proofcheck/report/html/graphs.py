"""What a theorem rests on, as a graph: of a ledger's rows, or else of claims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ...kernel.citations import citations
from ...ledger.standing import GAP, STATUSES, Audit, Standing
from ...results import Result
from ..terminal import printable
from .entries import anchor
from .layout import Edge, Layout, layout

MOST_GRAPHS = 60  # of one ledger
_MOST_NODES = 200
_LONGEST_LABEL = 30
_CHARACTER, _PADDING = 7, 28
# The kinds of edge: to all of a row; to one with a fault, which it inherits; to a proved part.
WHOLE, FAULT, PART = "whole", "fault", "part"


class Node(NamedTuple):
    label: str
    status: str
    says: str
    under: dict[str, str]  # the kind of edge to each node that it rests on, by that node's anchor

    @property
    def short(self) -> str:
        label = printable(self.label)
        return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"

    @property
    def width(self) -> int:
        return _PADDING + _CHARACTER * len(self.short)


class Graph(NamedTuple):
    root: str
    nodes: dict[str, Node]  # by anchor
    layout: Layout
    counts: dict[str, int]  # of each status under the root, the weakest first
    is_cut: bool  # whether the furthest nodes are left out


def of_rows(audit: Audit, anchors: Mapping[str, str]) -> list[Graph]:
    """For each headline, and then each statement that rests on another row."""
    statuses = {standing.label: standing.status for standing in audit.standings}
    nodes = {
        anchors[s.label]: Node(
            s.label,
            s.status,
            s.row.says,
            {anchors[label]: kind for label, kind in _under(s, statuses).items()},
        )
        for s in audit.standings
    }
    roots = [anchors[label] for label in audit.ledger.headlines if label in anchors]
    statements = (anchors[label] for label in statuses if not label.startswith("("))
    roots += [root for root in statements if nodes[root].under]
    return [_graph(root, nodes) for root in islice(dict.fromkeys(roots), MOST_GRAPHS)]


def _under(standing: Standing, statuses: Mapping[str, str]) -> dict[str, str]:
    """A certificate cites only proved claims, so of a weaker row it uses a part or a repair."""
    kinds = dict.fromkeys(standing.row.needs_repaired, PART)
    for label in standing.uses:
        kinds.setdefault(label, WHOLE if statuses[label] in ("proved", "definition") else PART)
    for label in standing.row.needs:
        kinds[label] = FAULT if statuses[label] in ("refuted", GAP) else WHOLE
    kinds.pop(standing.label, None)
    return kinds


def of_claims(results: Sequence[Result]) -> list[Graph]:
    """For each claim that rests on another, and on which none rests.

    A proof rests on what its certificate cites, and an undecided claim on what its hints name.
    """
    proved = {
        (result.name, *result.own_certificate["statement"]): anchor(result.claim)
        for result in results
        if result.own_certificate
    }
    known = {anchor(result.claim) for result in results}
    nodes = {}
    for result in results:
        if result.own_certificate:
            cited = citations(result.own_certificate)
            lemmas = [proved.get((c.name, *c.statement), "") for c in cited]
        else:
            lemmas = [anchor(lemma) for lemma in result.claim.lemmas]
        under = {lemma: WHOLE for lemma in lemmas if lemma in known}
        nodes[anchor(result.claim)] = Node(result.name, result.verdict, result.claim.source, under)
    used = {lemma for node in nodes.values() for lemma in node.under}
    roots = [root for root, node in nodes.items() if node.under and root not in used]
    return [_graph(root, nodes) for root in roots[:MOST_GRAPHS]]


def _graph(root: str, nodes: Mapping[str, Node]) -> Graph:
    reached, seen = [root], {root}
    for name in reached:
        reached += (new := [lower for lower in nodes[name].under if lower not in seen])
        seen.update(new)
    drawn = {name: nodes[name] for name in reached[:_MOST_NODES]}
    counts = Counter(nodes[name].status for name in reached[1:])
    return Graph(
        root,
        drawn,
        layout({name: node.width for name, node in drawn.items()}, _edges(root, drawn)),
        {status: counts[status] for status in reversed(STATUSES) if counts[status]},
        len(reached) > _MOST_NODES,
    )


def _edges(root: str, nodes: Mapping[str, Node]) -> list[Edge]:
    """Without those that a longer path implies, or that close a circle: rows may share claims."""
    edges: list[Edge] = []
    entered: set[str] = set()
    under: dict[str, set[str]] = {}  # all that lies under a finished node
    wholly: dict[str, set[str]] = {}  # the same, by paths that have no edge to a part

    def visit(name: str) -> None:
        entered.add(name)
        for lower in nodes[name].under:
            if lower in nodes and lower not in entered:
                visit(lower)
        own = {lower: kind for lower, kind in nodes[name].under.items() if lower in under}
        whole = [lower for lower, kind in own.items() if kind != PART]
        implied = set().union(*(under[lower] for lower in own))
        wholly_implied = set().union(*(wholly[lower] for lower in whole))
        edges.extend(
            Edge(name, lower, kind)
            for lower, kind in own.items()
            if lower not in (implied if kind == PART else wholly_implied)
        )
        under[name], wholly[name] = implied.union(own), wholly_implied.union(whole)

    visit(root)
    return edges
