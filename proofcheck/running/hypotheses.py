"""What a proof makes of its hypotheses, found by replaying its steps. No prover is loaded."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from ..claims.declarations import declared_classes
from ..kernel import limits
from ..kernel.certificate import Proven
from ..kernel.citations import citations
from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import FALSE, Term, make
from ..kernel.numerics.evaluate import Evaluator
from ..kernel.rules import RULES
from ..kernel.scope import Scope
from ..kernel.steps import Checker
from ..printing import plain_text

_PROPERTY = r"symmetric|invertible|positive (?:semi)?definite"
_BUT_SYMMETRIC = " (beyond its symmetry)"
_DECLARATION = re.compile(
    rf"((?:random )?(?:matrix|vector)) (.*?):(.*?)((?: ?, ?(?:{_PROPERTY}))+)"
)


class _Place(NamedTuple):
    """A conjunct of an `assume`, or one property of one declared matrix, function or map."""

    line: int
    conjunct: int = 0
    name: str = ""
    quality: str = ""

    @property
    def is_definite(self) -> bool:
        return self.quality.startswith("positive")


class Hypotheses:
    """For a certificate of a proof that the kernel has accepted. `proven` spares a replay."""

    def __init__(self, certificate: Mapping[str, Any], proven: Proven | None = None) -> None:
        self._certificate, self._proven = certificate, proven
        self._lines: list[str] = certificate["statement"]
        self._evidence = certificate["evidence"]

    @cached_property
    def _checker(self) -> Checker:
        checker = Checker(RULES)
        cited = [citation.record() for citation in citations(self._certificate)]
        for lemma in (*cited, *self._evidence.get("lemmas", [])):
            checker.lemmas[lemma["name"]] = Statement(lemma["statement"])
        return checker

    @cached_property
    def _whole(self) -> tuple[Statement, dict[_Place, Term]]:
        return self._without(set())

    @property
    def _statement(self) -> Statement:
        return self._whole[0]

    @property
    def _formulas(self) -> dict[_Place, Term]:
        return self._whole[1]

    @cached_property
    def _scope(self) -> Scope | None:
        if self._proven:
            return self._proven.scope
        return self._replayed(self._statement) if self._formulas else None

    def may_be_vacuous(self) -> bool:
        return "example" not in self._evidence and bool(self._formulas)

    def contradictory(self) -> list[str]:
        """Hypotheses that cannot all hold, if the proof shows that or one is plainly false."""
        if not self.may_be_vacuous():
            return []
        for place, formula in self._formulas.items():
            with suppress(KernelError), limits.metered(limits.GLANCE):
                if not formula.free and Evaluator().fails(formula):
                    return self._texts({place})
        if self._scope is None or FALSE not in self._scope.facts:
            return []
        return self._texts({p for p, f in self._formulas.items() if f in self._scope.used})

    def unused(self, deadline: float) -> list[str]:
        """The steps have been replayed without all of these at once."""
        started = time.monotonic()
        if started >= deadline or self._scope is None:
            return []
        if self._proven and self._scope.used.issuperset(self._proven.statement.hypotheses):
            return []
        replay_seconds = time.monotonic() - started  # the longest so far
        used, about = self._scope.used, make("and", *self._statement.conclusions).free
        kept = {p.name for p, f in self._formulas.items() if f in used and p.is_definite}
        idle = [p for p, formula in self._formulas.items() if formula not in used]
        # A set cannot be declared without its convexity.
        idle = [p for p in idle if not self._lines[p.line].startswith("set ")]
        idle = [p for p in idle if p.quality != "symmetric" or p.name not in kept]
        # Normal forms use symmetry without looking it up, so only a replay can tell.
        doubtful = [p for p in idle if p.quality == "symmetric" and self._formulas[p].free & about]
        groups = [[p for p in idle if p not in doubtful], *([p] for p in doubtful)]
        dropped: set[_Place] = set()
        while groups and time.monotonic() + 2 * replay_seconds < deadline:
            group, started = groups.pop(0), time.monotonic()
            if group and self._replayed(self._without(dropped.union(group))[0]):
                dropped.update(group)
            elif len(group) > 1:
                groups[:0] = [group[: len(group) // 2], group[len(group) // 2 :]]
            replay_seconds = max(replay_seconds, time.monotonic() - started)
        definite = {p.name for p in self._formulas if p.is_definite and p not in dropped}
        return self._texts(
            {p for p in dropped if p.quality != "symmetric" or p.name not in definite},
            _BUT_SYMMETRIC,
        )

    def _without(self, dropped: set[_Place]) -> tuple[Statement, dict[_Place, Term]]:
        statement = Statement()
        formulas: dict[_Place, Term] = {}
        for index, line in enumerate(self._lines):
            for text, places in _split(index, line, dropped):
                start = len(statement.hypotheses)
                statement.read(text)
                added = statement.hypotheses[start:]
                places = places or [_Place(index, conjunct) for conjunct in range(len(added))]
                formulas |= {p: f for p, f in zip(places, added, strict=True) if p not in dropped}
        statement.hypotheses = list(formulas.values())
        return statement, formulas

    def _replayed(self, statement: Statement) -> Scope | None:
        checker = self._checker
        try:
            with limits.metered():
                scope = Scope(statement.names).knowing(statement.hypotheses)
                checker.replay(scope, self._evidence["steps"])
                return scope if all(map(scope.holds, statement.conclusions)) else None
        except KernelError:
            return None

    def _texts(self, chosen: set[_Place], caveat: str = "") -> list[str]:
        texts = []
        for place, formula in self._formulas.items():
            if place not in chosen:
                continue
            beside = [p for p in self._formulas if (p.line, p.name) == (place.line, place.name)]
            if not place.name:
                is_whole = chosen.issuperset(beside)
                line = self._lines[place.line].removeprefix("assume").strip()
                texts.append(line if is_whole else plain_text(formula, self._statement.names))
            elif place.quality != "symmetric" or "symmetric" in self._lines[place.line]:
                is_symmetric = place._replace(quality="symmetric") not in chosen
                remark = caveat * (is_symmetric and place.is_definite)
                texts.append(f"{place.name} {place.quality}{remark}")
        return list(dict.fromkeys(texts))


def _split(index: int, line: str, dropped: set[_Place]) -> Iterator[tuple[str, list[_Place]]]:
    """A declaration for each name, with the symmetry of a definite one spelt out."""
    keyword, _, rest = line.partition(" ")
    if keyword in ("function", "map", "set"):
        sizes, _, classes = declared_classes(rest)
        for name in map(str.strip, rest.partition(":")[0].split(",")):
            places = [_Place(index, 0, name, quality) for quality in dict.fromkeys(classes)]
            # The line keeps its classes, without which `grad` and `prox` could not be read.
            yield ", ".join([f"{keyword} {name} : {sizes}", *(p.quality for p in places)]), places
        return
    declaration = _DECLARATION.fullmatch(line)
    if not declaration:
        yield line, []
        return
    keyword, names, shape, listed = declaration.groups()
    qualities = dict.fromkeys(re.findall(_PROPERTY, listed) + ["symmetric"] * ("def" in listed))
    for name in map(str.strip, names.split(",")):
        places = [p for q in qualities if (p := _Place(index, 0, name, q)) not in dropped]
        yield ", ".join([f"{keyword} {name} :{shape}", *(p.quality for p in places)]), places
