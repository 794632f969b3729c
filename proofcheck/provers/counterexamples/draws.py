"""Points whose noise is a draw that the author has named."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from ...claims.draws import Draw
from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, bind, fresh, integer_range, substitute
from ...kernel.language.names import Names
from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, conjuncts, zeros
from ...kernel.rules.enclosure import evaluator_for
from ...kernel.scope import Scope
from ...kernel.trees import declare_tree
from ...sampling.exact import exact_values
from ...sampling.floats import shape_of
from ...sampling.oracles import is_over_integers
from ...sampling.outcomes import speaks_of_chance
from ...sampling.question import Question, for_counterexample, for_example
from ...sampling.trees import CERTAIN
from ..proof import Effort, Search
from ..work import within, work_left
from .evidence import completed
from .hunt import Hunt
from .trees import RandomPoint, evidence_at_random_point
from .verdicts import Miss, truth_of

_MOST_OUTCOMES = 300


@dataclass
class Drawn:
    statement: Statement
    point: RandomPoint
    draw: Draw
    search: Search

    @staticmethod
    def completing(
        statement: Statement, draw: Draw, hinted: tuple[tuple[Term, Term], ...], search: Search
    ) -> Drawn | None:
        """With values that meet the hypotheses which are not random. Other noise is zero."""
        certain = copy(statement)
        certain.variables = [x for x in statement.variables if not x.is_random]
        certain.hypotheses = [h for h in statement.hypotheses if not speaks_of_chance(h)]
        certain.conclusions = []
        hunt = Hunt([replace(for_example(certain), hinted=hinted)], search)
        within(work_left() / 2, lambda: hunt.run(Effort.NORMAL))
        if not hunt.find:
            return None
        question, space = hunt.find.trial.question, hunt.find.trial.space
        values = completed(question, exact_values(space, hunt.find.point), space.sizes)
        for x in (x for x in statement.variables if x.is_random):
            zero = zeros(shape_of(x, space.sizes))
            values[x] = bind([fresh("integer")], zero) if x.data[1] == "process" else zero
        point = RandomPoint(values, space.sizes, {}, CERTAIN, question.realisation)
        return Drawn(statement, point, draw, search)

    def example(self) -> dict[str, Any] | Miss:
        return self._evidence(for_example(self.statement), 2)

    def meeting(self, hypothesis: Term) -> dict[str, Any] | Miss:
        alone = copy(self.statement)
        alone.hypotheses = list(conjuncts(hypothesis))
        return self._evidence(for_example(alone), 2)

    def counterexample(self) -> dict[str, Any] | Miss:
        """On the least tree that settles the conclusion."""
        for question in for_counterexample(self.statement):
            depth = 1
            while not question.quantified and len(self.draw.values) ** depth <= _MOST_OUTCOMES:
                answer = self._evidence(question, depth, is_glance=True)
                if isinstance(answer, dict):
                    return self._evidence(question, depth)
                if answer is not Miss.UNDECIDED:
                    return answer
                depth += 1
        return Miss.UNDECIDED

    def _evidence(
        self, question: Question, depth: int, is_glance: bool = False
    ) -> dict[str, Any] | Miss:
        if is_glance:
            question = replace(question, statement=copy(question.statement))
            question.statement.hypotheses = []
        rows = [[str(chance), str(label)] for label, chance in enumerate(self.draw.chances, 1)]
        record = {"repeats": {"name": self.draw.choice.data[0], "depth": depth, "values": rows}}
        if any(self._fails_at_once(h, record) for h in question.statement.hypotheses):
            return Miss.OUTSIDE
        point = self.point._replace(record=record, pinned=self.statement.variables)
        return evidence_at_random_point(question, point, self.search, {})

    def _fails_at_once(self, hypothesis: Term, record: dict[str, Any]) -> bool:
        """Whether a rule for all times fails at the first. A proof would take long to give up."""
        rule = substitute(hypothesis, self.point.values, self.point.sizes)
        if is_over_integers(rule):
            with suppress(KernelError):
                declare_tree(scope := Scope(Names()), record)
                guard, body = apply(rule.args[0], integer_range(rule)[0]).args
                evaluator = evaluator_for({}, tree=scope.tree)
                return bool(truth_of(evaluator, guard)) and evaluator.fails(body)
        return False
