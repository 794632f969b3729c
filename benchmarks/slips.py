"""Plants slips in copies of a paper's links that follow, and counts the flags. Exits 1 on a miss.

    python benchmarks/slips.py [--seeds N] [PAPER.tex ...]

A slip changes a sign, a factor, a transpose or an index of one member. Only changes that make a
link false are of use, so an inequality is changed only where that tightens it.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from identities import reported
from reading import paper
from startup import ROOT

from proofcheck.reading.context.knowledge import Link
from proofcheck.reading.context.usage import is_transposition
from proofcheck.reading.context.walk import links_of
from proofcheck.reading.formulas.indices import index_node, offset_form
from proofcheck.reading.formulas.tree import Node, bare, number
from proofcheck.reading.tex.document import read_document
from proofcheck.reading.verdicts import FLAGGED, FOLLOWS, Verdict
from proofcheck.running.links import settle
from proofcheck.running.runner import Options
from proofcheck.running.store import Store

SLIPS, LEAST_FLAGGED = 20, 18
PAPERS = (ROOT / "examples" / "paper" / "paper.tex", ROOT / "benchmarks" / "slips.tex")
Change = Callable[[Node], Node | None]


def sign(node: Node) -> Node | None:
    if node.op != "add":
        return None
    *others, last = node.args
    return Node("add", (*others, last.args[0] if last.op == "neg" else Node("neg", (last,))))


def factor(node: Node) -> Node | None:
    return Node("product", (number(2), *node.args)) if node.op == "product" else None


def transpose(node: Node) -> Node | None:
    if node.op != "sup" or not is_transposition(node.args[1]):
        return None
    base = node.args[0]
    return base if base.op == "symbol" and base.data.letter.isupper() else None


def index(node: Node) -> Node | None:
    form = offset_form(node.args[1]) if node.op == "sub" and node.args[0].op == "symbol" else None
    if form is None or form[0] is None or form[0].letter not in "iknt":
        return None
    return Node("sub", (node.args[0], index_node(form[0], form[1] - 1 if form[1] else 1)))


def changed(node: Node, change: Change) -> Iterator[Node]:
    """With one part changed, in each way. Scripts are left alone."""
    if (whole := change(node)) is not None:
        yield whole
    for place, arg in enumerate(node.args[:1] if node.op in ("sub", "sup") else node.args):
        if node.op != "apply" or place:
            for other in changed(arg, change):
                yield node._replace(args=(*node.args[:place], other, *node.args[place + 1 :]))


def tightened(node: Node, change: Change) -> list[Node]:
    """An upper bound whose last summand is taken away for added, or doubled if it is taken away."""
    *others, last = bare(node).args if bare(node).op == "add" else (node,)
    if change is sign and others and last.op != "neg":
        return [Node("add", (*others, Node("neg", (last,))))]
    if change is factor and last.op == "neg":
        doubled = Node("product", (number(2), Node("fence", last.args, "(")))
        return [Node("add", (*others, Node("neg", (doubled,))))]
    return []


def slips(link: Link, change: Change) -> list[Link]:
    side = "left" if link.sign == "\\geq" else "right"
    member = getattr(link, side)
    if member.tree is None or link.sign not in ("=", "\\leq", "\\geq"):
        return []
    trees = changed(member.tree, change) if link.sign == "=" else tightened(member.tree, change)
    return [replace(link, **{side: member._replace(tree=each)}) for each in trees]


def planted(links: Sequence[Link], count: int, seed: int) -> list[tuple[str, Link]]:
    """The kinds take turns."""
    rng, kinds = random.Random(seed), []
    for change in (sign, factor, transpose, index):
        options = [slips(link, change) for link in links]
        found = [(change.__name__, rng.choice(each)) for each in options if each]
        kinds.append(rng.sample(found, len(found)))
    return [each for each in chain(*zip_longest(*kinds)) if each][:count]


def has_flagged_enough(
    seed: int, chosen: Sequence[tuple[str, Link]], found: Mapping[Link, Verdict]
) -> bool:
    verdicts = [found[link] for _, link in chosen]
    for (kind, link), verdict in zip(chosen, verdicts, strict=True):
        if verdict.status != FLAGGED:
            print(f"{link.place}: {kind}: {verdict.status}: {verdict.reason}")
            print("   ", *verdict.attempt.lines[-1:] if verdict.attempt else ())
    counts = Counter(verdict.status for verdict in verdicts)
    line = f"seed {seed}: {dict(counts)}; target {LEAST_FLAGGED} flags of {SLIPS}, and none follows"
    return reported(line, counts[FLAGGED] >= LEAST_FLAGGED and not counts[FOLLOWS])


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("papers", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (own := Path(folder, "paper.tex")).write_text(paper(20))
        paths, options = arguments.papers or [*PAPERS, own], Options(Store(Path(folder), True))
        links = [link for path in paths for link in links_of(read_document(path))]
        sound = [verdict.link for verdict in settle(links, options) if verdict.status == FOLLOWS]
        draws = [planted(sound, SLIPS, seed) for seed in range(arguments.seeds)]
        links += (link for chosen in draws for _, link in chosen)
        found = {verdict.link: verdict for verdict in settle(links, options)}
    results = [has_flagged_enough(seed, chosen, found) for seed, chosen in enumerate(draws)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
