"""The frame of a proof in an appendix: its opening, and the passages that have a subproof."""

from __future__ import annotations

from collections import Counter
from contextlib import nullcontext

from ...kernel.language.binding import apply
from ...kernel.language.terms import ZERO, Term, conjuncts, subterms
from .concise import ConciseWriter
from .evident import subgoals
from .forms import fenced, sign
from .merging import merge_stages
from .notes import Grounds
from .outline import is_side_condition, strongest, users
from .page import is_short, listed
from .potentials import (
    Potential,
    contraction,
    descents,
    induction_step,
    move_of,
    potential_of,
    restate_as_descent,
)
from .replay import Deduction
from .routine import (
    GROWTH,
)
from .weights import ORDERS, size
from .widths import LINE, width

_POTENTIALS = ("Phi", "Psi", "Lambda", "Omega")
_REPEATED = 3  # steps in which a block matrix stands, from which on it gets a letter
_PLAIN_SIGN = 7  # distinct subterms


class AppendixWriter(ConciseWriter):
    _last_passage: object = None  # where the last "take any" ended, and what it took

    def introduce(self) -> None:
        """The plain signs, and the potential if there is one."""
        merge_stages(self._folding)
        self._letter_repeated_matrices()
        signs = [
            step.shows
            for step in self._proof.steps
            if (note := self._folding.notes[step]).is_folded
            and step.rule == "algebra"
            and not note.is_summarised
            and note.grounds == Grounds()
            and is_side_condition(step.shows)
            and size(step.shows) <= _PLAIN_SIGN
            and not (step.shows.op == "!=" and step.shows.args[0].op == "mul")
        ]
        if signs:
            self._page.say("Note that")
            readings = {tuple(self._reading(s)): self._setter.tidied(s) for s in signs}
            self._out.state(strongest(list(readings.values())))
        for step in reversed(self._proof.steps):
            if step.rule == "induction" and (found := potential_of(step, self._folding)):
                self._introduce_potential(step, found)
                break

    def _letter_repeated_matrices(self) -> None:
        told = self._folding.told_steps()
        counts = Counter(
            part for step in told for part in subterms(step.shows) if part.op == "blocks"
        )
        for matrix, count in counts.items():
            is_anonymous = matrix not in self._context.own and not self._setter.has_name(matrix)
            if count >= _REPEATED and is_anonymous and matrix.free <= self._variables:
                self._setter.give_letter(matrix)

    def _introduce_potential(self, induction: Deduction, potential: Potential) -> None:
        taken, restated = self._proof.scope.names.meanings, self._out.restated
        name = next((name for name in _POTENTIALS if name not in taken), None)
        if name is None:
            return
        inner = self._inner(potential.step.subproofs[0])
        setter, k = inner._setter, inner._setter.term(potential.variable)
        now, later = (f"{setter.symbols[name]}_{{{index}}}" for index in (k, f"{k} + 1"))
        self._page.say("The potential is")
        self._page.display(now, f"= {setter.term(potential.value)}")
        move = move_of(potential, self._folding)
        if move and width(text := setter.term(move)) <= LINE / 2:
            self._page.say("By the recursions, a step changes the vector in its norm by")
            if is_short(text):
                self._page.say(f"${text}$.")
            else:
                self._page.display(text)
        guard = rf"\ \allowbreak \text{{for}} \ {setter.term(potential.guard)}"
        bound = f"{sign(potential.order, False)} {setter.term(potential.bound)} {guard}"
        restated[induction.shows] = [now, bound], ""
        if descent := restate_as_descent(potential, self._folding):
            factor = inner._sums.weight(descent.factor)
            scaled = (
                now if factor == "1" else f"{fenced(factor) if ' ' in factor else factor} {now}"
            )
            gain = "" if descent.gain is ZERO else f" + {setter.term(descent.gain)}"
            gain = gain.replace(" + -", " - ", 1)
            restated[descent.goal.shows] = [later, rf"\le {scaled}{gain}"], ""
        else:
            for fact in descents(potential, self._folding):
                restated[fact] = [later, rf"\le {now}"], ""

    def _generalisation(self, step: Deduction) -> None:
        (proof,), later = step.subproofs, users(step, self._proof.steps)
        purpose = later[0].rule if len(later) == 1 and step.shows not in self._goals else None
        if purpose == "eigenvalues":
            super()._generalisation(step)
            return
        inner, goals = self._inner(proof), subgoals(step, proof)
        if purpose == "induction" and step is induction_step(later[0], self._folding):
            self._announce("by induction", later[0].shows)
            self._context.absorbed[step.shows] = []
            k = proof.variables[0]
            hypothesis = apply(later[0].shows.args[0], k).args[1]
            inner._out.names |= dict.fromkeys(conjuncts(hypothesis), "the induction hypothesis")
            inner._out.claim_words = f"the statement at ${inner._setter.term(k)} + 1$"
            with self._page.indented():
                self._page.say(f"Suppose that it holds at ${inner._setter.term(k)}$.")
                inner.write(goals, is_the_claim=True)
            return
        is_last = step is self._proof.steps[-1]
        if not is_last:
            inner._number(goals)
        is_large = proof in self._folding.for_large_indices
        setting = self._page.length, proof.variables, proof.assumptions
        is_continued = setting == self._last_passage and not (is_last or is_large)
        with nullcontext() if is_last else self._page.indented(is_continued=is_continued):
            if is_large:
                self._page.say(f"Let ${inner._setter.term(proof.variables[0])}$ be large enough.")
                inner._name_constant(goals[0])
            elif not is_continued:
                inner._take_any("Take")
            inner.write(goals)
        self._last_passage = None if is_large else (self._page.length, *setting[1:])
        cited = [inner._out.citation(goal, is_here=False) for goal in goals]
        name = listed(list(dict.fromkeys(cited)))
        variables = listed([f"${inner._setter.term(v)}$" for v in proof.variables])
        self._out.names[step.shows] = name + f" for each such {variables}" * ("eqref" not in name)
        self._out.parts[step.shows] = cited

    def _name_constant(self, bound: Term) -> None:
        """The C of `|e| <= C*|g|`, whose value does not matter to an order of growth."""
        if bound.op == "<=" and bound.args[1].op == "mul":
            constant, order = bound.args[1].args
            (k,), setter = self._proof.variables, self._setter
            is_fixed = k not in constant.free and not constant.is_random
            if is_fixed and order.op == "abs" and size(constant) > _PLAIN_SIGN:
                right = rf"\le \mathrm{{const}} \cdot {setter.term(order)}"
                remark = f"where the constant does not depend on ${setter.term(k)}$"
                self._out.restated[bound] = [setter.term(bound.args[0]), right], remark

    def _obtained(self, step: Deduction) -> None:
        (proof,), grounds = step.subproofs, self._folding.sources[step]
        cited = listed(self._out.cited(list(grounds.facts))) or "the above"
        # An index from which a bound holds is covered by "large enough".
        is_silent = GROWTH in grounds.reasons and proof.variables[0].data[1] == "integer"
        with nullcontext() if is_silent or step is self._proof.steps[-1] else self._page.indented():
            inner, (name,) = self._inner(proof), proof.variables
            where = rf"${inner._setter.term(name)} \in {inner._setter.range(name)}$"
            inner._out.claim_words = self._out.claim_words
            if proof.assumptions and not is_silent:
                inner._assume(f"By {cited}, there is some {where} with")
            elif not is_silent:
                self._page.say(f"Take {where} as in {cited}.")
            is_the_goal = list(conjuncts(step.shows)) == list(self._goals)
            inner.write(conjuncts(step.shows), is_the_goal and self._is_the_claim)
        for fact in conjuncts(step.shows):
            self._out.names[fact] = inner._out.citation(fact, is_here=False)

    def _induction(self, step: Deduction) -> None:
        grounds = self._grounds(step)
        if step.shows in self._announced:
            cited = listed(self._out.cited(grounds))
            self._page.say(
                f"The base case holds by {cited}." if cited else "The base case is plain."
            )
            return
        bounds = [fact for fact in grounds if isinstance(fact, Term) and _is_step_bound(fact)]
        if bounds and (found := self._contraction(step)):
            index, factor, weights = found
            others = self._out.cited([ground for ground in grounds if ground not in bounds])
            verb, how = (
                ("Summing", "") if factor == "1" else ("Iterating", f" with the factor ${factor}$")
            )
            if set(weights) != {"1"}:
                which = "nonnegative weights" if weights[1:] else f"the weight ${weights[0]}$"
                how += f" and {which}" if how else f" with {which}"
            over = f" over ${index}$" * ("_" not in index)  # else it is named nowhere
            using = f", and using {listed(others)}" * bool(others)
            self._page.say(f"{verb} {listed(self._out.cited(bounds))}{over}{how}{using}, we get")
        else:
            self._page.say(f"By {listed([*self._out.cited(grounds), 'induction'])},")
        self._out.state([step.shows])

    def _contraction(self, induction: Deduction) -> tuple[str, str, list[str]] | None:
        """The index, and the weights that the step gives to its hypothesis and to the bounds."""
        step = induction_step(induction, self._folding)
        if not (step and (weight := contraction(step, self._folding))):
            return None
        inner = self._inner(proof := step.subproofs[0])
        factor = inner._sums.weight(weight)
        total = self._folding.notes[step].sum
        assert total is not None
        others = (w / total.divisor for w, fact in total.parts if fact not in proof.assumptions)
        weights = list(map(inner._sums.weight, others))
        is_inline = all(map(is_short, [factor, *weights]))
        return (inner._setter.term(proof.variables[0]), factor, weights) if is_inline else None


def _is_step_bound(fact: Term) -> bool:
    return fact.op == "forall" and fact.args[0].args[1].args[1].op in ORDERS
