"""The results of a run so far: what later claims may cite, and whether their citations hold."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from .claims.filenames import certificate_file
from .claims.model import Claim
from .exporting import self_contained
from .kernel.citations import BrokenCitation, Citation, citations
from .results import Result


class Settled:
    """Every certificate here was replayed by the kernel, and came after all that it cites."""

    def __init__(self) -> None:
        self.results: dict[tuple[str, str], Result] = {}
        # Why a claim has no certificate, for the claims that cite it.
        self.faults: dict[tuple[str, str], BrokenCitation | str] = {}
        self._certificates: dict[str, dict[str, Any]] = {}  # by folder and file

    def for_search(self, claim: Claim, is_lemma: bool = False) -> Claim:
        """The claim with just the statements of its lemmas, all of which are settled."""
        folder, _ = certificate_file(claim)
        given: dict[str, Citation | str] = {}
        for lemma in claim.lemmas:
            result = self.results[lemma.key]
            place = _place(lemma, result)
            beside = "" if place.parent.name == folder else place.parent.name
            citation = Citation(lemma.name, lemma.statement(), place.name, beside)
            given[lemma.name] = citation if result.verdict == "proved" else result.verdict
        return replace(claim, lemmas=(), given=given, is_lemma=is_lemma)

    def admit(self, claim: Claim, result: Result) -> Result:
        """Raises `BrokenCitation` unless each certificate that it cites has been admitted."""
        if certificate := result.own_certificate:
            place = str(_place(claim, result))
            for citation in citations(certificate):
                cited = self._certificates.get(citation.path_from(place))
                if cited is None:
                    raise self._missing(claim, citation)
                citation.require(cited["name"], cited["verdict"], cited["statement"])
            self._certificates[place] = certificate
            if citations(certificate):
                result.gather = partial(self_contained, place, self._certificates)
        # A worker's copy would repeat the file's context for every claim.
        result.claim = replace(claim, form=result.form) if result.form else claim
        self.results[claim.key] = result
        return result

    def certificates(self, results: Iterable[Result]) -> dict[PurePath, dict[str, Any]]:
        """By folder and file, those of the results and all that they cite, each as it is stored."""
        found = {
            PurePath(*certificate_file(result.claim)): result.own_certificate
            for result in results
            if result.own_certificate
        }
        waiting = list(found)
        while waiting:
            place = waiting.pop()
            for cited in (c.path_from(str(place)) for c in citations(found[place])):
                if PurePath(cited) not in found:
                    found[PurePath(cited)] = self._certificates[cited]
                    waiting.append(PurePath(cited))
        return found

    def _missing(self, claim: Claim, citation: Citation) -> BrokenCitation:
        fault = self.faults.get((citation.folder or claim.group, citation.name), "is missing")
        return BrokenCitation(citation, fault) if isinstance(fault, str) else fault


def _place(claim: Claim, result: Result) -> PurePath:
    return PurePath(*(PurePath(result.path).parts[-2:] if result.path else certificate_file(claim)))
