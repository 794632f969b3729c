"""Follows an author's `try`: the search for a counterexample, among the variables that are left."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from ..claims.model import Claim, Hint
from ..claims.tries import PartialPoint
from ..kernel.errors import KernelError
from ..kernel.instances import is_total
from ..kernel.language.binding import substitute
from ..kernel.language.names import Names
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, conjuncts, is_function, make, variable
from ..kernel.numerics.evaluate import Evaluator, Undefined
from ..printing import Printer, plain_text
from ..results import FailedHint
from ..sampling.families import Unfit
from ..sampling.formulas import slope_of
from .counterexamples import find_counterexample
from .proof import Effort, Search
from .work import MILLION, within, work_left
from .worst_case import find_worst_case

Evidence = dict[str, Any]
_PLAIN = ("dim", "real", "integer")
_WORK_ON_A_HYPOTHESIS = MILLION / 4


def hinted_refutation(
    claim: Claim, search: Search, effort: Effort, failures: dict[Hint, FailedHint]
) -> Evidence | None:
    """That of the first hint which leads to one. `failures` outlasts an interruption."""
    statement, context = Statement(claim.statement()), Statement(claim.context)

    def fail(hint: Hint, reason: str) -> None:
        text = f"{claim.path}:{hint.line}: `{hint.text}` refutes nothing: {reason}"
        failures[hint] = FailedHint(text)

    for done, hint in enumerate(claim.tries):
        fail(hint, "the work ran out")
        try:
            trial = _Try(statement, PartialPoint(hint.text, context), search)
            answer = within(work_left() / (len(claim.tries) - done), partial(trial.run, effort))
        except KernelError as error:
            answer = str(error)
        if isinstance(answer, dict):
            del failures[hint]
            return answer
        if answer:
            fail(hint, answer)
    return None


def by_formulas(statement: Statement, point: dict[str, str], search: Search) -> Evidence | None:
    """A counterexample that is easier to picture than one with tables, at the same scalars."""
    scalars = [x.data[0] for x in statement.variables if x.is_scalar and x.data[1] in _PLAIN]
    if not scalars:
        return None
    line = "try " + ", ".join(f"{name} = {point[name]}" for name in scalars)
    trial = _Try(statement, PartialPoint(line, statement), search, may_use_tables=False)
    answer = trial.run(Effort.NORMAL)
    return answer if isinstance(answer, dict) else None


class _Try:
    def __init__(
        self, statement: Statement, point: PartialPoint, search: Search, may_use_tables: bool = True
    ) -> None:
        self._statement, self._point, self._search = statement, point, search
        self._may_use_tables = may_use_tables
        # These stay variables, for the search knows how to show the classes of a variable.
        self._functions = {x: point.sized(x) for x in point.values if is_function(x)}

    def run(self, effort: Effort) -> Evidence | str:
        """The evidence, or why there is none."""
        if obstacle := self._obstacle():
            return obstacle
        rest, search = self._remainder(), self._search
        hinted = tuple((there, self._point.values[x]) for x, there in self._functions.items())
        found = find_counterexample(rest, search, effort, 0.7 * work_left(), hinted)
        evidence = found.evidence
        if (
            self._may_use_tables
            and not (evidence or hinted)
            and any(map(is_function, rest.variables))
        ):
            evidence = find_worst_case(rest, search, Effort.QUICK)
        if evidence:
            return {**evidence, "point": self._whole(rest, evidence["point"])}
        if found.samples:
            return "the conclusion held wherever it was tested with these values"
        return "no point with these values was shown to meet the hypotheses and to fail"

    def _obstacle(self) -> str | None:
        point, statement = self._point, self._statement
        for x, value in point.values.items():
            if value.op != "lambda" and _truth(make("defined", value)) is False:
                return f"the value of `{x.data[0]}` is undefined"
        for hypothesis in statement.hypotheses:
            if self._fails(point.put_into(hypothesis)):
                return f"the hypothesis {plain_text(hypothesis, statement.names)} fails there"
        if all(_truth(point.put_into(part)) for part in statement.conclusions):
            return "the conclusion holds there"
        return None

    def _fails(self, formula: Term) -> bool:
        if formula.free or (truth := _truth(formula)):
            return False
        if truth is False:
            return True
        if any(x.data[1] == "dim" for x in self._point.unset()):
            return False  # it may fail only at some sizes
        if formula.op == "smooth":
            with suppress(Unfit):
                formula = make("lipschitz", slope_of(formula.args[0]), formula.args[1])
        alone = _statement_of([], [], [formula])
        found = find_counterexample(alone, self._search, Effort.QUICK, _WORK_ON_A_HYPOTHESIS)
        return bool(found.evidence)

    def _remainder(self) -> Statement:
        """The claim at the given values, which must themselves be defined."""
        point = self._point
        left = point.unset() | self._functions
        defined = [
            is_total(value) if value.op == "lambda" else make("defined", value)
            for x, value in point.values.items()
            if x not in left and (value.op == "lambda" or not _truth(make("defined", value)))
        ]
        put_into = partial(substitute, values=point.values | left, sizes=point.sizes)
        hypotheses = make("and", *defined, *map(put_into, self._statement.hypotheses))
        conclusions = map(put_into, self._statement.conclusions)
        variables = list(left.values())
        if any(x.is_random for x in point.values) and not any(x.is_random for x in variables):
            variables.append(variable("~chance", "random"))  # the means still need a tree
        return _statement_of(variables, conjuncts(hypotheses), conclusions)

    def _whole(self, rest: Statement, found: dict[str, str]) -> dict[str, str]:
        sizes = {x.data[0]: int(found[x.data[0]]) for x in rest.variables if x.data[1] == "dim"}
        texts = {name: str(size) for name, size in self._point.sizes.items()}
        for x, value in self._point.values.items():
            others = {y: Names().term(found[y.data[0]]) for y in value.free}
            write = Printer().function_text if value.op == "lambda" else Printer().text
            texts[x.data[0]] = write(substitute(value, others, sizes))
        return {x.data[0]: (texts | found)[x.data[0]] for x in self._statement.variables}


def _statement_of(
    variables: Iterable[Term], hypotheses: Iterable[Term], conclusions: Iterable[Term]
) -> Statement:
    statement = Statement()
    statement.variables = list(variables)
    statement.hypotheses, statement.conclusions = list(hypotheses), list(conclusions)
    for x in statement.variables:
        statement.names.declare(x.data[0], x)
    return statement


def _truth(formula: Term) -> bool | None:
    if not formula.free:
        with suppress(KernelError):
            try:
                return Evaluator().holds(formula)
            except Undefined:
                return False
    return None
