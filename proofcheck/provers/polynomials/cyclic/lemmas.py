"""Lemmas of a certificate that are written as text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from ....kernel.language.statement import Statement
from ....kernel.language.terms import Term
from ...proof import Proof, Search, instantiated, renumbered


class Steps:
    """Numbers the steps of one lemma. They are checked only with the whole certificate."""

    def __init__(self) -> None:
        self._ids = count(1)

    def __call__(self, rule: str, shows: str, **fields: Any) -> dict[str, Any]:
        named = {name.rstrip("_"): value for name, value in fields.items()}
        return {"id": next(self._ids), "rule": rule, "from": [], "shows": shows, **named}


def recorded(search: Search, title: str, lines: list[str], steps: list[dict[str, Any]]) -> str:
    """The name of the lemma, which is added unless it is there."""
    for lemma in search.lemmas:
        if lemma.get("statement") == lines and "steps" in lemma:
            return str(lemma["name"])
    name = f"{title} ({len(search.lemmas) + 1})"
    search.lemmas.append({"name": name, "statement": lines, "steps": steps})
    return name


def searched(
    search: Search, title: str, lines: list[str], prove: Callable[[Proof, Term], bool]
) -> str | None:
    """The name of a lemma whose steps are left to `prove`."""
    statement = Statement(lines)
    inner, goal = Proof.of(statement, search), statement.conclusions[0]
    if not prove(inner, goal):
        return None
    return recorded(search, title, lines, renumbered(inner.steps_for(goal)))


def used(proof: Proof, name: str, values: Sequence[Term]) -> Term | None:
    """Its conclusion, if that is shown. `values` stand in the order of the lemma's declarations."""
    known = proof.search.checker.lemmas
    if name not in known:
        known[name] = Statement(
            next(x for x in proof.search.lemmas if x["name"] == name)["statement"]
        )
    given = {x.data[0]: value for x, value in zip(known[name].variables, values, strict=True)}
    is_shown = proof.use("lemma", name, known[name], given)
    return instantiated(known[name], given)[2] if is_shown else None
