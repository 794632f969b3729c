"""One result as the page shows it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

from ...claims.filenames import certificate_file
from ...claims.model import Claim
from ...results import Result
from ..latex.lemmas import Mentions, mentions
from ..latex.sections import section
from ..latex.statements import spellings
from ..latex.typeset import Typesetter
from ..tasks import Workers, alone
from ..terminal import value_text
from . import mathml
from .chart import Chart, chart
from .curves import Picture, picture
from .prose import Passage, passages

CERTIFICATES = "certificates"  # the folder beside the page
_GREEK = re.compile("[Α-ϵ𝚨-𝟋]")


class Figure(NamedTuple):
    picture: Picture
    chart: Chart
    labels: list[Markup]  # of the curves
    variable: Markup
    held: list[Markup]
    level: Markup  # of a limit: exact if that is known


class Entry(NamedTuple):
    result: Result
    anchor: str
    place: str
    link: str | None  # to its certificate
    lines: list[str]  # the statement in the claim language
    statement: Markup | None  # none if it could not be typeset
    evidence: list[Passage]
    figure: Figure | None
    notes: list[str]
    warnings: list[str]

    @property
    def greek(self) -> str:
        """The Greek letters in its statement, which a `latex` line may have put there."""
        return " ".join(sorted(set(_GREEK.findall(self.statement or ""))))

    @property
    def size(self) -> int:
        return len(self.statement or "") + sum(len(passage.body) for passage in self.evidence)


def anchor(claim: Claim) -> str:
    """The `id` of a claim in the page. It can follow `#` in a link as it is."""
    return f"{quoted(claim.group)}/{quoted(claim.name)}"


def certificate_link(claim: Claim) -> str:
    return "/".join([CERTIFICATES, *map(quoted, certificate_file(claim))])


def quoted(name: str) -> str:
    return quote(os.fsencode(name), safe="")


def all_entries(results: Sequence[Result], workers: Workers) -> list[Entry]:
    """Each lemma is stated in one of them, to which the others link."""
    tasks = list(zip(map(alone, results), mentions(results), strict=True))
    found = []
    for (result, lemmas), shown in zip(tasks, workers(entry, tasks), strict=True):
        if isinstance(shown, str):
            why, shown = shown, entry(result, is_typeset=False)
            shown.warnings.append(f"this claim cannot be displayed: {why}")
        for lemma in lemmas.values():
            words = Markup("Lemma\xa0<code>{}</code>").format(lemma.title)
            link = Markup('<a href="#{}">{}</a>').format(anchor(results[lemma.home].claim), words)
            shown.evidence[:] = [
                p._replace(body=p.body.replace(words, link)) for p in shown.evidence
            ]
        found.append(shown)
    return found


def entry(result: Result, lemmas: Mentions | None = None, is_typeset: bool = True) -> Entry:
    result = alone(result)
    claim = result.claim
    file = PurePath(claim.path).name  # the page is sent to others, who lack the author's folders
    notes = [note.replace(claim.path, file) for note in result.notes]
    warnings = [warning.replace(claim.path, file) for warning in result.warnings]
    symbols = {name: latex for name, latex in claim.notation if mathml.is_symbol(latex)}
    notes += [
        f"{name} keeps its usual symbol, since this page cannot set the LaTeX {latex}"
        for name, latex in claim.notation
        if name not in symbols
    ]
    # The page prints the author's words itself, so they never pass through LaTeX.
    bare = replace(claim, source="", notation=tuple(symbols.items()))
    statement, figure = None, None
    evidence: list[Passage] = []
    try:
        if is_typeset:
            statement, evidence = _typeset(replace(result, claim=bare), lemmas)
            figure = _figure(result, symbols)
    except Exception as error:  # the kernel's verdict stands, with or without its display
        warnings.append(f"part of this claim cannot be displayed ({error!r})")
    return Entry(
        result,
        anchor(claim),
        f"{file}:{claim.line}",
        certificate_link(claim) if result.certificate else None,
        _lines(result),
        statement,
        evidence,
        figure,
        notes,
        warnings,
    )


def _lines(result: Result) -> list[str]:
    return result.certificate["statement"] if result.certificate else result.claim.statement()


def _typeset(result: Result, lemmas: Mentions | None) -> tuple[Markup, list[Passage]]:
    """The statement, and all else: the lemmas before it, and a proof or counterexample after."""
    found = passages(section(result, "claim", lemmas), anchor(result.claim))
    main = next(i for i, p in enumerate(found) if p.is_bold and not p.heading.startswith("Lemma"))
    return found[main].body, found[:main] + found[main + 1 :]


def _figure(result: Result, symbols: dict[str, str]) -> Figure | None:
    drawn = picture(result)
    if drawn is None:
        return None
    setter = Typesetter(drawn.names)
    setter.spellings = spellings(_lines(result), drawn.names)
    for name, latex in symbols.items():
        setter.symbols.give(name, latex)
    variable = mathml.inline(setter.term(drawn.variable)) if drawn.variable else Markup()
    held = [mathml.inline(setter.text(f"{name} = {text}")) for name, text in drawn.held]
    labels = [mathml.inline(setter.term(term)) for term in drawn.terms]
    level = mathml.inline(setter.term(drawn.exact)) if drawn.exact else escape(value_text(result))
    return Figure(drawn, chart(drawn), labels, variable, held, level)
