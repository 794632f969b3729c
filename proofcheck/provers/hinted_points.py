"""Follows an author's `try`: the search for a counterexample, among the variables that are left."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from ..claims.model import Claim, Hint
from ..claims.tries import PartialPoint
from ..kernel.errors import KernelError
from ..kernel.instances import is_total
from ..kernel.language.binding import substitute
from ..kernel.language.names import Names
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, conjuncts, make
from ..kernel.numerics.evaluate import Evaluator, Undefined
from ..printing import Printer, plain_text
from ..results import FailedHint
from .work import within, work_left

if TYPE_CHECKING:
    from .counterexamples import Sampling


class HintedPoints:
    def __init__(self, claim: Claim, statement: Statement) -> None:
        self._claim, self._statement = claim, statement
        self._reasons: dict[Hint, str] = {}

    def refutation(self, search: Callable[[Statement], Sampling]) -> dict[str, Any] | None:
        """The evidence of the first hint that leads to a counterexample."""
        context = Statement(self._claim.context)
        for done, hint in enumerate(self._claim.tries):
            self._reasons[hint] = "the work ran out"
            follow = partial(self._follow, hint, PartialPoint(hint.text, context), search)
            try:
                evidence = within(work_left() / (len(self._claim.tries) - done), follow)
            except KernelError as error:
                self._reasons[hint] = str(error)
                continue
            if evidence:
                del self._reasons[hint]
                return evidence
        return None

    def failed_hints(self) -> list[FailedHint]:
        return [
            FailedHint(f"{self._claim.path}:{hint.line}: `{hint.text}` refutes nothing: {reason}")
            for hint, reason in self._reasons.items()
        ]

    def _follow(
        self, hint: Hint, point: PartialPoint, search: Callable[[Statement], Sampling]
    ) -> dict[str, Any] | None:
        if obstacle := self._obstacle(point):
            self._reasons[hint] = obstacle
            return None
        rest = self._remainder(point)
        found = search(rest)
        if found.evidence:
            return {**found.evidence, "point": self._whole(point, rest, found.evidence["point"])}
        if found.samples:
            reason = "the conclusion held wherever it was tested with these values"
        else:
            reason = "no point with these values was shown to meet the hypotheses and to fail"
        self._reasons[hint] = reason
        return None

    def _obstacle(self, point: PartialPoint) -> str | None:
        """What evaluation alone shows."""
        for x, value in point.values.items():
            if value.op != "lambda" and _truth(make("defined", value)) is False:
                return f"the value of `{x.data[0]}` is undefined"
        for hypothesis in self._statement.hypotheses:
            if _truth(point.put_into(hypothesis)) is False:
                return f"the hypothesis {plain_text(hypothesis, self._statement.names)} fails there"
        if all(_truth(point.put_into(part)) for part in self._statement.conclusions):
            return "the conclusion holds there"
        return None

    def _remainder(self, point: PartialPoint) -> Statement:
        """The claim at the given values, which must themselves be defined."""
        rest = Statement()
        rest.variables = list(point.unset().values())
        for x in rest.variables:
            rest.names.declare(x.data[0], x)
        defined = [
            is_total(value) if value.op == "lambda" else make("defined", value)
            for value in point.values.values()
            if value.op == "lambda" or value.free or _truth(make("defined", value)) is None
        ]
        hypotheses = map(point.put_into, self._statement.hypotheses)
        rest.hypotheses = list(conjuncts(make("and", *defined, *hypotheses)))
        rest.conclusions = list(map(point.put_into, self._statement.conclusions))
        return rest

    def _whole(self, point: PartialPoint, rest: Statement, found: dict[str, str]) -> dict[str, str]:
        sizes = {x.data[0]: int(found[x.data[0]]) for x in rest.variables if x.data[1] == "dim"}
        texts = found | {name: str(size) for name, size in point.sizes.items()}
        for x, value in point.values.items():
            others = {y: Names().term(found[y.data[0]]) for y in value.free}
            closed = substitute(value, others, sizes)
            write = Printer().function_text if value.op == "lambda" else Printer().text
            texts[x.data[0]] = write(closed)
        return {x.data[0]: texts[x.data[0]] for x in self._statement.variables}


def _truth(formula: Term) -> bool | None:
    if not formula.free:
        with suppress(KernelError):
            try:
                return Evaluator().holds(formula)
            except Undefined:
                return False
    return None
