"""From a rational solution to a point with tables, and the steps that its hypotheses need."""

from __future__ import annotations

from typing import Any

from ...kernel.errors import Undecided
from ...kernel.instances import is_total, where_read
from ...kernel.interpolation import declare_table
from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.names import Names
from ...kernel.language.relations import inner, minimizer
from ...kernel.language.shapes import resized
from ...kernel.language.terms import (
    FALSE,
    OPERATORS,
    ZERO,
    Term,
    blocks,
    conjuncts,
    gap,
    make,
    number,
    variable,
    zeros,
)
from ...kernel.numerics.laws import laws_in
from ...kernel.rules.enclosure import evaluator_for
from ...kernel.scope import Scope
from ...printing import Printer
from ...sampling.functions import Realisation
from ...sampling.pinning import Pinning
from ...sampling.question import Question
from ..counterexamples import members
from ..proof import Proof, Search, renumbered
from .forms import Combination, combined
from .irrational import Cells, Spelling
from .program import Minimum, Program
from .selection import Selection, selection, show_tangents
from .solving import Solution
from .tables import Kind, Row, Table


class Point:
    def __init__(self, question: Question, program: Program, solution: Solution) -> None:
        self._question, self._program, self._solution = question, program, solution
        variables = question.statement.variables
        self._sizes = {x.data[0]: solution.dimension for x in variables if x.data[1] == "dim"}
        self._values = {
            x: self._value(x) for x in (*variables, *question.witnesses) if x.data[1] != "dim"
        }
        self._selections = {f: Selection(f) for f in program.with_endless_subgradients}
        self._pin_sequences()
        self._laws = make("and")
        self._spelling: Spelling | None = None

    def evidence(self, search: Search) -> dict[str, Any] | None:
        rows = {self._values[f]: self._rows(table) for f, table in self._program.tables.items()}
        if self._program.has_irrational_steps:
            self._spelling = Spelling(rows)
            for part in conjuncts(self._at(self._question.goal)):
                self._spelling.spelt(gap(part))
        tables = {
            f.data[0]: _record(table.kind, rows[self._values[f]])
            for f, table in self._program.tables.items()
        }
        scope = Scope(Names())
        for name, table in tables.items():
            declare_table(scope, name, table)
        proof = Proof(search, scope)
        needed = self._shown_hypotheses(proof)
        contradiction = None if needed is None else self._contradiction(proof)
        if needed is None or contradiction is None:
            return None
        steps = proof.steps_for(needed)
        tidy = renumbered([*steps, *contradiction])
        parts = {"steps": tidy[: len(steps)], "contradiction": tidy[len(steps) :]}
        point = {x.data[0]: self._text(x) for x in self._question.statement.variables}
        return {"point": point, "tables": tables, **{k: v for k, v in parts.items() if v}}

    # Values

    def _vector(self, combination: Combination) -> Term:
        return blocks([[number(x)] for x in self._solution.vector(combination)])

    def _value(self, x: Term) -> Term:
        program, (name, sort) = self._program, x.data
        shape = resized(x.shape[0], self._sizes), resized(x.shape[1], self._sizes)
        if x in program.tables:
            axis = self._vector({}).shape[0]  # partitioned, as the kernel takes it from the rows
            return variable(name, "function", (axis if program.tables[x].is_map else 1, axis))
        if sort in ("function", "set"):
            return bind([fresh("real", (shape[1], 1))], zeros((shape[0], 1)))
        if x in program.variables:
            return self._vector(program.variables[x])
        value = number(program.parameters[x]) if x in program.parameters else zeros(shape)
        if sort != "sequence":
            return value
        k = fresh("integer")
        for index, term in sorted(program.sequences.get(x, {}).items(), reverse=True):
            value = make("if", make("=", k, number(index)), self._vector(term), value)
        return bind([k], value)

    def _pin_sequences(self) -> None:
        """A sequence that hypotheses determine goes on for ever as they say."""
        program = self._program
        pinning = Pinning(self._question.statement.hypotheses, self._selections)
        for f, own in self._selections.items():
            rows = self._rows(program.tables[f])
            self._values[own.variable] = selection(self._values[f], rows)
        for term, first in pinning.firsts.items():
            terms, index = (
                program.sequences.get(term.args[0], {}),
                program.integer(term.args[1], {}),
            )
            self._values[first] = self._vector(terms.get(index, {})) if terms else self._at(term)
        self._values |= {x: self._at(formula) for x, formula in pinning.formulas.items()}

    def _at(self, term: Term) -> Term:
        return substitute(term, self._values, self._sizes)

    def _text(self, x: Term) -> str:
        if x.data[1] == "dim":
            return str(self._sizes[x.data[0]])
        value = self._values[x]
        return Printer().function_text(value) if value.op == "lambda" else Printer().text(value)

    def _rows(self, table: Table) -> list[Cells]:
        def cells(row: Row) -> Cells:
            value = () if table.is_map else (number(self._solution.scalar(row.value)),)
            return [self._vector(row.point), *value, self._vector(row.slope)]

        return list(map(cells, table.rows))

    # Steps

    def _shown_hypotheses(self, proof: Proof) -> Term | None:
        """All that the kernel will ask for and cannot evaluate, once it has been shown."""
        needed = []
        for f, table in self._program.tables.items():
            self._widen(proof, self._values[f], table)
            for step, start, row in () if self._spelling else table.proxes:
                h, t, x, p = self._values[f], number(step), *map(self._vector, (start, row.point))
                if not proof.textbook("prox_by_subgradient", h=h, t=t, x=x, p=p):
                    return None
                needed.append(make("=", make("prox", h, t, x), p))
        self._laws = make("and", *(make("=", *law[:2]) for law in laws_in(proof.scope.facts)))
        statement = self._question.statement
        for x in self._program.sequences:
            if not proof.holds(is_total(self._values[x])):
                whole = make("and", *statement.hypotheses, *statement.conclusions)
                needed.append(self._at(where_read(whole, [x])))
        evaluator = evaluator_for({}, proof.scope.facts)
        for hypothesis in statement.hypotheses:
            formula = self._at(hypothesis)
            try:
                if not evaluator.holds(formula):
                    return None
            except Undecided:
                needed.append(formula)
                if hypothesis in self._program.minima:
                    self._show_minimum(proof, self._program.minima[hypothesis], formula)
        goal = make("and", *needed)
        for f, own in self._selections.items():
            show_tangents(proof, self._values[f], self._at(own.slope))
        slopes = Realisation(self._selections, [])
        return goal if members.show(proof, goal, slopes, self._values, self._sizes) else None

    def _widen(self, proof: Proof, f: Term, table: Table) -> None:
        """Show the wider classes that the table's own lies in."""
        name, constants = table.kind
        if not constants or constants[0] < 0:
            return
        own = number(constants[0])
        if not table.is_map:
            mu = ZERO if name == "convex_lipschitz" else own
            proof.textbook("strongly_convex_is_convex", f=f, mu=mu)
        elif name == "strongly_monotone":
            proof.textbook("strongly_monotone_is_monotone", F=f, mu=own)
        elif name == "cocoercive":
            proof.textbook("cocoercive_is_monotone", F=f, b=own)
            for declared in map(self._at, self._question.statement.hypotheses):
                if declared.op == "lipschitz" and declared.args[0] is f:
                    proof.textbook("cocoercive_is_lipschitz", F=f, b=own, L=declared.args[1])

    def _evaluated(self, proof: Proof, shows: Term, **fields: Term) -> bool:
        is_known = self._laws in proof.scope.steps.values() or proof.step("known", self._laws)
        return is_known and proof.step("evaluate", shows, [self._laws], **fields)

    def _show_minimum(self, proof: Proof, minimum: Minimum, hypothesis: Term) -> None:
        """Add up the tangents at the minimizer, and the angle at its projection."""
        formula = minimizer(*hypothesis.args) if hypothesis.op == "minimizer" else hypothesis
        p = self._vector(minimum.point)
        slope = combined(*((minimum.weights[f], row.slope) for f, row in minimum.rows.items()))
        tangents = [
            (number(minimum.weights[f]), self._values[f], self._subgradient(proof, f, row))
            for f, row in minimum.rows.items()
        ]
        normal = self._vector(slope)
        error = make("add", *(weight * g for weight, _, g in tangents)) - normal
        excess = gap(apply(formula.args[0], p).args[1])
        for fact in (make("=", error, zeros(p.shape)), make(">=", excess, ZERO)):
            if not (proof.holds(fact) or self._evaluated(proof, fact)):
                return

        def solve(there: Proof, body: Term) -> bool:
            (y,) = body.free - formula.free
            parts = [excess, inner(error, y - p)]
            for weight, f, g in tangents:
                there.textbook("subgradient_inequality", f=f, g=g, x=p, y=y)
                parts.append(weight * (make("call", f, y) - make("call", f, p) - inner(g, y - p)))
            if minimum.bound.region:
                region = self._values[minimum.bound.region]
                z = self._vector(combined((1, minimum.point), (-1, slope)))
                there.textbook("projection_angle", C=region, x=z, y=y)
                u, v = make("call", region, z), make("call", region, y)
                shift = (v - y) - (u - p)
                parts += [-inner(z - u, v - u), -inner(u - p, v - u), -inner(normal, shift)]
            return there.algebra(body, make("add", *parts))

        if proof.generalise(formula, solve) and hypothesis is not formula:
            proof.step("definition", hypothesis, of=hypothesis)

    def _subgradient(self, proof: Proof, f: Term, row: Row) -> Term:
        if self._program.tables[f].kind.name != "smooth":
            return self._vector(row.slope)
        proof.textbook("gradient_is_subgradient", f=self._values[f], x=self._vector(row.point))
        return make("grad", self._values[f], self._vector(row.point))

    def _contradiction(self, proof: Proof) -> list[dict[str, Any]] | None:
        """No step is needed for a conclusion that evaluates as it stands."""
        if not (self._question.quantified or self._spelling):
            fails = evaluator_for({}, proof.scope.facts).fails(self._at(self._question.goal))
            return [] if fails else None
        whole = self._at(self._question.quantified or self._question.goal)
        there = proof.assuming(whole)
        if meaning := OPERATORS[whole.op].definition:
            relation, whole = whole, meaning(*whole.args)
            there.step("definition", whole, of=relation)
        instance = there.specialise(whole, *(self._values[x] for x in self._question.witnesses))
        if instance is None:
            return None
        if self._spelling:
            is_false = any(self._spelling.contradict(there, part) for part in conjuncts(instance))
        else:
            there.step("known", self._laws)
            is_false = self._evaluated(there, FALSE, fails=instance)
        return there.steps_for(FALSE) if is_false else None


def _record(kind: Kind, rows: list[Cells]) -> dict[str, Any]:
    text = Printer().text
    return {
        "class": kind.name,
        "constants": [text(number(c)) for c in kind.constants],
        "rows": [list(map(text, row)) for row in dict.fromkeys(map(tuple, rows))],
    }
