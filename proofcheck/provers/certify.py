"""Assembles certificates. Nothing leaves here that the kernel has not replayed."""

from __future__ import annotations

import json
from typing import Any

from ..kernel.certificate import FORMAT, Proven, replay
from ..kernel.citations import CITING_FORMAT
from .proof import Search


def certified(
    name: str,
    verdict: str,
    statement: list[str],
    evidence: dict[str, Any],
    search: Search,
    proofs: list[Proven] | None = None,
) -> dict[str, Any]:
    """Raises `Rejected` if the evidence and the cited lemmas do not establish the verdict."""
    needed = _needed_lemmas(evidence, search.lemmas)
    lemmas = [lemma for lemma in needed if "steps" in lemma]
    cites = [lemma for lemma in needed if "steps" not in lemma]
    certificate = {
        "format": CITING_FORMAT if cites else FORMAT,
        "name": name,
        "verdict": verdict,
        "statement": statement,
        **({"cites": cites} if cites else {}),
        "evidence": {"lemmas": lemmas, **evidence} if lemmas else evidence,
    }
    # Check what a reader of the file would get.
    replay(json.loads(json.dumps(certificate)), proofs)
    return certificate


def _needed_lemmas(evidence: dict[str, Any], lemmas: list[dict[str, Any]]) -> list[dict[str, Any]]:
    needed, kept = _lemma_names(evidence), []
    for lemma in reversed(lemmas):
        if lemma["name"] in needed:
            needed |= _lemma_names(lemma.get("steps"))
            kept.append(lemma)
    return kept[::-1]


def _lemma_names(value: Any) -> set[str]:
    if isinstance(value, dict):
        own = {value["name"]} if value.get("rule") == "lemma" and "id" in value else set()
        return own | _lemma_names(list(value.values()))
    return set().union(*map(_lemma_names, value)) if isinstance(value, list) else set()
