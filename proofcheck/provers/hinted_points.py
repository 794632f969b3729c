"""Follows an author's `try`: seeks a counterexample or an example among the variables left."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from ..claims.model import Claim, Hint
from ..claims.tries import PartialPoint
from ..kernel.certificate import check_point
from ..kernel.errors import KernelError
from ..kernel.instances import is_total, sequence_conditions, where_read
from ..kernel.language.binding import substitute
from ..kernel.language.names import Names
from ..kernel.language.statement import Statement
from ..kernel.language.terms import FALSE, Term, conjuncts, is_function, make, variable
from ..kernel.numerics.evaluate import Evaluator, Undefined
from ..printing import Printer, plain_text
from ..results import FailedHint
from ..sampling.families import Unfit
from ..sampling.formulas import slope_of
from ..sampling.outcomes import speaks_of_chance
from .counterexamples import arguments, find_counterexample, find_example
from .counterexamples.draws import Drawn
from .counterexamples.verdicts import Miss
from .proof import Effort, Proof, Search
from .work import MILLION, within, work_left

Evidence = dict[str, Any]
_PLAIN = ("dim", "real", "integer")
_WORK_ON_A_HYPOTHESIS = MILLION / 4


def hinted_refutation(
    claim: Claim, search: Search, effort: Effort, failures: dict[Hint, FailedHint]
) -> Evidence | None:
    """That of the first hint which leads to one. `failures` outlasts an interruption."""
    return _followed(claim, search, lambda trial: trial.run(effort), "refutes nothing", failures)


def hinted_example(
    claim: Claim, search: Search, failures: dict[Hint, FailedHint]
) -> Evidence | None:
    """A point at which the hypotheses hold, from the first hint which leads to one."""
    return _followed(claim, search, _Try.example, "gives no instance of the hypotheses", failures)


def _followed(
    claim: Claim,
    search: Search,
    follow: Callable[[_Try], Evidence | str],
    fault: str,
    failures: dict[Hint, FailedHint],
) -> Evidence | None:
    statement, context = Statement(claim.statement()), Statement(claim.context)

    def fail(hint: Hint, reason: str) -> None:
        text = f"{claim.path}:{hint.line}: `{hint.text}` {fault}: {reason}"
        failures[hint] = FailedHint(text)

    for done, hint in enumerate(claim.tries):
        fail(hint, "the work ran out")
        try:
            trial = _Try(statement, PartialPoint(hint.text, context), search)
            answer = within(work_left() / (len(claim.tries) - done), partial(follow, trial))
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
        self._hinted = tuple((there, point.values[x]) for x, there in self._functions.items())

    def run(self, effort: Effort) -> Evidence | str:
        """The evidence, or why there is none."""
        if obstacle := self._obstacle():
            return obstacle
        if all(_truth(self._point.put_into(part)) for part in self._statement.conclusions):
            return "the conclusion holds there"
        rest, search, hinted = self._remainder(), self._search, self._hinted
        if self._point.draw:
            return self._on_draws(rest, Drawn.counterexample)
        found = find_counterexample(rest, search, effort, 0.7 * work_left(), hinted)
        evidence = found.evidence
        if (
            self._may_use_tables
            and not (evidence or hinted)
            and any(map(is_function, rest.variables))
        ):
            from .worst_case import find_worst_case  # which loads SciPy

            evidence = find_worst_case(rest, search, Effort.QUICK)
        if evidence:
            return {**evidence, "point": self._whole(rest, evidence["point"])}
        if found.samples:
            return "the conclusion held wherever it was tested with these values"
        return "no point with these values was shown to meet the hypotheses and to fail"

    def example(self) -> Evidence | str:
        """Raises `Rejected` here, where that costs the hint alone and not the proof."""
        answer = self._meeting_hypotheses()
        if isinstance(answer, dict):
            check_point(self._search.checker, self._statement, answer)
        return answer

    def _meeting_hypotheses(self) -> Evidence | str:
        rest = self._remainder()
        if self._point.draw:
            return self._on_draws(rest, Drawn.example)
        if not any(_truth(hypothesis) is False for hypothesis in rest.hypotheses):
            if evidence := find_example(rest, self._search, 0.7 * work_left(), self._hinted):
                return {**evidence, "point": self._whole(rest, evidence["point"])}
        return self._obstacle() or "no point with these values was shown to meet them"

    def _on_draws(
        self, rest: Statement, seek: Callable[[Drawn], Evidence | Miss]
    ) -> Evidence | str:
        assert self._point.draw
        drawn = Drawn.completing(rest, self._point.draw, self._hinted, self._search)
        if drawn is None:
            return self._obstacle() or "the hypotheses that are not random were not shown there"
        answer = seek(drawn)
        if isinstance(answer, dict):
            return {**answer, "point": self._whole(rest, answer["point"])}
        if answer is Miss.HOLDS:
            return "the conclusion holds there"
        if answer is Miss.UNDECIDED and seek is Drawn.counterexample:
            return "it was not shown that the hypotheses hold there and the conclusion fails"
        for hypothesis in filter(speaks_of_chance, self._statement.hypotheses):
            miss = drawn.meeting(self._there(hypothesis))
            if isinstance(miss, Miss):
                fault = "fails" if miss is Miss.OUTSIDE else "was not shown"
                return (
                    f"the hypothesis {plain_text(hypothesis, self._statement.names)} {fault} there"
                )
        return "it was not shown there that the sequences are defined, and known at their times"

    def _obstacle(self) -> str | None:
        point, statement = self._point, self._statement
        for x, value in point.values.items():
            if value.op != "lambda" and _truth(make("defined", value)) is False:
                return f"the value of `{x.data[0]}` is undefined"
        for hypothesis in statement.hypotheses:
            if self._fails(point.put_into(hypothesis)):
                return f"the hypothesis {plain_text(hypothesis, statement.names)} fails there"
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
            self._is_given(x) if value.op == "lambda" else make("defined", value)
            for x, value in point.values.items()
            if x not in left and (value.op == "lambda" or not _truth(make("defined", value)))
        ]
        hypotheses = make("and", *defined, *map(self._there, self._statement.hypotheses))
        conclusions = map(self._there, self._statement.conclusions)
        variables = list(left.values())
        if any(x.is_random for x in point.values) and not any(x.is_random for x in variables):
            variables.append(variable("~chance", "random"))  # the means still need a tree
        return _statement_of(variables, conjuncts(hypotheses), conclusions)

    def _there(self, term: Term) -> Term:
        point = self._point
        return substitute(term, point.values | point.unset() | self._functions, point.sizes)

    def _is_given(self, x: Term) -> Term:
        """That the sequence is defined and known everywhere, or else where it is read."""
        statement, value = self._statement, self._point.values[x]
        if value.is_random:
            total, as_read = map(self._there, sequence_conditions(statement, x))
        else:
            plain = variable(x.data[0], "sequence", x.shape)
            lines = substitute(
                make("and", *statement.hypotheses, *statement.conclusions), {x: plain}
            )
            total = is_total(value)
            as_read = self._there(substitute(where_read(lines, [plain]), {plain: x}))
        return total if FALSE in conjuncts(as_read) or self._is_quickly_true(total) else as_read

    def _is_quickly_true(self, formula: Term) -> bool:
        proof = Proof.from_nothing(self._search)
        show = partial(arguments.show, proof, formula)
        return proof.holds(formula) or bool(
            not formula.free and within(_WORK_ON_A_HYPOTHESIS, show)
        )

    def _whole(self, rest: Statement, found: dict[str, str]) -> dict[str, str]:
        sizes = {x.data[0]: int(found[x.data[0]]) for x in rest.variables if x.data[1] == "dim"}
        texts = {name: str(size) for name, size in self._point.sizes.items()}
        for x, value in self._point.values.items():
            others = {y: Names().term(found[y.data[0]]) for y in value.free if y.data[0] in found}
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
