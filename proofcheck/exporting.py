"""Gathers a certificate and all that it cites into one that stands alone, in format 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import Any, TypeAlias

from .kernel.certificate import FORMAT, Accepted, Replayed, read_certificate, replay
from .kernel.chain import Chain, canonical
from .kernel.citations import citations
from .kernel.errors import Rejected

Certificate: TypeAlias = "dict[str, Any]"


def read_chain(path: str) -> tuple[Accepted, Certificate]:
    """The kernel's verdict on a file, and what it read as one certificate. Raises `Rejected`."""
    read: dict[str, Certificate] = {}

    def replayed(file: str) -> Replayed:
        read[file] = read_certificate(file)
        return replay(read[file])

    outcome = Chain(replayed).outcome(path)
    if isinstance(outcome, Rejected):
        raise outcome
    return outcome, self_contained(canonical(path), read)


def self_contained(path: str, accepted: Mapping[str, Certificate]) -> Certificate:
    """`accepted` has, by path, this certificate and those that it rests on. Parts are shared."""
    top = accepted[path]
    if not citations(top):
        return top
    gathered = _Lemmas()
    proved_as: dict[str, str] = {}
    for file in _cited_first(path, accepted):
        certificate = accepted[file]
        names = {c.name: proved_as[c.path_from(file)] for c in citations(certificate)}
        evidence = dict(certificate["evidence"])
        for lemma in evidence.pop("lemmas", []):
            names[lemma["name"]] = gathered.add(lemma, _renamed(lemma["steps"], names))
        if file != path:
            proved_as[file] = gathered.add(certificate, _renamed(evidence["steps"], names))
    head = {key: value for key, value in top.items() if key != "cites"}
    evidence = {"lemmas": list(gathered.by_name.values()), **_renamed(evidence, names)}
    return head | {"format": FORMAT, "evidence": evidence}


class _Lemmas:
    """Each statement is proved once, under a name of its own."""

    def __init__(self) -> None:
        self.by_name: dict[str, dict[str, Any]] = {}
        self._names: dict[tuple[str, ...], str] = {}

    def add(self, lemma: Mapping[str, Any], steps: object) -> str:
        wished, statement = lemma["name"], lemma["statement"]
        key = (wished, *statement)
        if key not in self._names:
            options = chain([wished], (f"{wished} ({number})" for number in count(2)))
            name = self._names[key] = next(o for o in options if o not in self.by_name)
            self.by_name[name] = {"name": name, "statement": statement, "steps": steps}
        return self._names[key]


def _cited_first(top: str, accepted: Mapping[str, Certificate]) -> Iterator[str]:
    seen, stack = set(), [(top, False)]
    while stack:
        path, is_ready = stack.pop()
        if is_ready:
            yield path
        elif path not in seen:
            seen.add(path)
            cited = [(c.path_from(path), False) for c in reversed(citations(accepted[path]))]
            stack += [(path, True), *cited]


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if all(old == new for old, new in names.items()):
        return value
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    record = {key: _renamed(item, names) for key, item in value.items()}
    if type(value.get("id")) is int and value.get("rule") == "lemma":
        record["name"] = names.get(str(value.get("name")))
    return record
