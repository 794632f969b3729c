"""Where a document states each lemma, and what it calls it.

A lemma that is among the results has its own section. Any other goes into the first section that
uses it: with its proof if that certificate holds it, and otherwise as a statement alone.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...kernel.citations import citations
from ...results import Result


class Mention(NamedTuple):
    title: str  # a name that no other statement of the document has
    home: int  # the index of the result in whose section it is stated
    is_here: bool


Mentions = Mapping[str, Mention]  # by the name that one certificate uses


def lemmas_of(certificate: Mapping[str, Any] | None) -> list[Mapping[str, Any]]:
    """Those that it cites, which have no `steps`, and then those that it proves."""
    if not certificate:
        return []
    cited = [citation.record() for citation in citations(certificate)]
    return [*cited, *certificate["evidence"].get("lemmas", [])]


def mentions(results: Sequence[Result]) -> list[Mentions]:
    """For each result, the lemmas of its proof."""
    namesakes = Counter(result.name for result in results)
    placed: dict[tuple[str, ...], Mention] = {}
    for index, result in enumerate(results):
        if result.verdict == "proved" and result.own_certificate:
            title = f"{result.claim.group}/" * (namesakes[result.name] > 1) + result.name
            placed.setdefault(_key(result.own_certificate), Mention(title, index, False))
    found: list[Mentions] = []
    for index, result in enumerate(results):
        own = {}
        for lemma in lemmas_of(result.own_certificate) if result.verdict == "proved" else ():
            name, is_first = lemma["name"], _key(lemma) not in placed
            if is_first:
                stem = re.sub(r" \(\d+\)$", "", name)  # a prover numbers its own namesakes
                namesakes[stem] += 1
                title = f"{stem} ({namesakes[stem]})" if namesakes[stem] > 1 else stem
                placed[_key(lemma)] = Mention(title, index, False)
            own[name] = placed[_key(lemma)]._replace(is_here=is_first)
        found.append(own)
    return found


def _key(lemma: Mapping[str, Any]) -> tuple[str, ...]:
    return (lemma["name"], *lemma["statement"])
