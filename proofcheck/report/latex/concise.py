"""A proof as an appendix gives it: the steps that `folding` leaves, each with its grounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from ...kernel.language.binding import apply
from ...kernel.language.terms import ONE, Term, all_parts, conjuncts, subterms
from .calculations import write_equation, write_sign
from .folding import Folding, Grounds, Note, has_blocks, is_goal, is_threshold, subgoals
from .narration import Ground, capitalised
from .outline import is_side_condition, says_the_same, strongest, users
from .page import is_short, listed
from .proofs import Context, ProofWriter
from .replay import Deduction, Subproof
from .restyling import Restyler
from .routine import (
    GROWTH,
    INVERSE,
    LOGARITHMS,
    MEANS,
    MONOTONE_LOG,
    MONOTONE_POWERS,
    POWERS,
    ROOT,
    ROUTINE,
)
from .tidying import shortest
from .typeset import sign
from .weights import ORDERS, Sum, size
from .widths import LINE, width

_BY_LOGS = ("at_most_by_logs", "less_by_logs", "exp_monotone", "exp_increasing")
_UNNAMED = ("known", "congruence", "specialise", "unfold", "linearity")
_OF_CONSTANTS = ("definition", "witness")
_STEPWISE = ("recurrence", "coupled")
_RECURSION = "the recursion for "
_POTENTIALS = ("Phi", "Psi", "Lambda", "Omega")
_REPEATED = 3  # steps in which a block matrix stands, from which on it gets a letter
_PLAIN_SIGN = 7  # distinct subterms
_LONGEST_ALGEBRA = 3 * LINE  # ems of weights and products, in an inequality between scalars
_WIDEST_WEIGHT = 12.0  # ems, within a sentence


class ConciseWriter(ProofWriter):
    def __init__(self, outer: Context, proof: Subproof, folding: Folding) -> None:
        super().__init__(outer, proof)
        self._folding = folding
        unfolded = (step.shows for step in proof.steps if step.rule == "unfold")
        iterates = {
            fact.args[1]: fact.args[0]
            for fact in unfolded
            if fact.op == "="
            and fact.args[0].op in _STEPWISE
            and fact.args[1].op in ("prox", "call")
        }
        for setter in (self._setter, self._weights):
            setter.tidied = Restyler(setter.tidied, outer.own, iterates)
        self._out.instances = folding.instances
        self._out.is_concise = True
        self._potentials: dict[Deduction, str] = {}  # for an induction, what it shows of one

    def _inner(self, proof: Subproof, case: tuple[int, ...] | None = None) -> ConciseWriter:
        context = self._context if case is None else self._context._replace(case=case)
        return ConciseWriter(context, proof, self._folding)

    def introduce(self) -> None:
        """The plain signs, and the potential if there is one."""
        self._letter_repeated_matrices()
        signs = [
            step.shows
            for step in self._proof.steps
            if (note := self._folding.notes[step]).is_folded
            and step.rule == "algebra"
            and note.grounds == Grounds()
            and is_side_condition(step.shows)
            and size(step.shows) <= _PLAIN_SIGN
        ]
        if signs:
            self._page.say("Note that")
            self._out.state(strongest(list(dict.fromkeys(signs))))
        for step in reversed(self._proof.steps):
            if step.rule == "induction" and self._introduce_potential(step):
                break

    def _letter_repeated_matrices(self) -> None:
        told = (step for step, note in self._folding.notes.items() if not note.is_folded)
        counts = Counter(
            part for step in told for part in subterms(step.shows) if part.op == "blocks"
        )
        for matrix, count in counts.items():
            is_anonymous = matrix not in self._context.own and not self._setter.has_name(matrix)
            if count >= _REPEATED and is_anonymous and matrix.free <= self._own_variables():
                self._setter.give_letter(matrix)

    def _own_variables(self) -> set[Term]:
        return {m for m in self._proof.scope.names.meanings.values() if isinstance(m, Term)}

    def _induction_step(self, induction: Deduction) -> Deduction | None:
        steps = (s for s in self._proof.steps if s.rule == "generalise")
        return next(
            (s for s in reversed(list(steps)) if users(s, self._proof.steps) == [induction]), None
        )

    def _introduce_potential(self, induction: Deduction) -> bool:
        """The smaller side of an invariant, if that is a combination of the iterates."""
        step, names = self._induction_step(induction), self._proof.scope.names
        name = next((name for name in _POTENTIALS if name not in names.meanings), None)
        if step is None or name is None or len(step.subproofs[0].variables) != 1:
            return False
        (proof,), (k,) = step.subproofs, step.subproofs[0].variables
        guard, body = apply(induction.shows.args[0], k).args
        if body.op not in ORDERS or not body.args[0].is_scalar:
            return False
        small, large = body.args if body.op in ("<", "<=") else body.args[::-1]
        setter = self._inner(proof)._setter
        has_iterates = any(p.op in _STEPWISE and not p.is_scalar for p in all_parts(small))
        if not has_iterates or is_short(setter.term(small)):
            return False
        potential = f"{setter.symbols[name]}_{{{setter.term(k)}}}"
        self._page.say("The potential is")
        self._page.display(potential, f"= {setter.term(small)}")
        bound = f"{potential} {sign(body.op.replace('>', '<'), False)} {setter.term(large)}"
        self._potentials[induction] = rf"{bound} \ \allowbreak \text{{for}} \ {setter.term(guard)}"
        return True

    def _step(self, step: Deduction) -> None:
        note = self._folding.notes[step]
        if note.is_folded:
            return
        if self._is_the_claim and step is self._proof.steps[-1]:
            self._out.claim = self._goals if note.is_summarised or not step.subproofs else ()
        name = step.record["name"] if step.rule == "textbook" else None
        is_growth = GROWTH in note.grounds.reasons and step.rule in _OF_CONSTANTS
        is_growth |= ROUTINE.get(name or "") == GROWTH
        if step.rule in ("textbook", "lemma") and not (is_growth or name in _BY_LOGS):
            self._tell(step)  # neighbours with one reason share a sentence
            return
        self._flush()
        if note.is_summarised or is_growth or step.rule in _UNNAMED:
            self._conclude(step, self._grounds(step))
        elif step.rule == "algebra" and note.sum:
            self._sign(step, note, note.sum)
        elif step.rule == "algebra":
            self._equation(step, note.grounds)
        elif name in _BY_LOGS:
            self._by_logarithms(step)
        else:
            self._tell(step)
        self._flush()

    def _grounds(self, step: Deduction, omitted: Sequence[Ground] = ()) -> list[Ground]:
        grounds = self._folding.notes[step].grounds if step in self._folding.notes else Grounds()
        facts = [f for f in grounds.facts if f not in omitted and f not in self._context.absorbed]
        instance = self._folding.instances.get(step.shows)
        facts = [instance.general if instance and f is step.shows else f for f in facts]
        if step.rule == "lemma":  # the claim's own hypotheses go without saying
            facts = [f for f in facts if f not in self._context.own or f in self._out.labels]
        if step.rule == "textbook" and (noun := ROUTINE.get(step.record["name"], GROWTH)) != GROWTH:
            omitted = [*omitted, noun]  # it is the sentence's own reason
        reasons = dict.fromkeys(self._worded(r) for r in grounds.reasons if r not in omitted)
        if GROWTH in reasons:
            reasons = {r: None for r in reasons if r == GROWTH or r not in ROUTINE.values()}
        elif LOGARITHMS in reasons:
            reasons.pop(POWERS, None)
            if not self._shows_logarithms([step.shows, *grounds.facts]):
                reasons = dict.fromkeys(POWERS if r == LOGARITHMS else r for r in reasons)
        names = [r.removeprefix(_RECURSION) for r in reasons if r.startswith(_RECURSION)]
        if names[1:]:
            others = [r for r in reasons if not r.startswith(_RECURSION)]
            return [*facts, *others, f"the recursions for {listed(names)}"]
        return [*facts, *reasons]

    def _shows_logarithms(self, facts: Sequence[Term]) -> bool:
        shown = (self._setter.tidied(fact) for fact in facts)
        return any(part.op in ("log", "exp") for fact in shown for part in all_parts(fact))

    def _worded(self, reason: str | Term) -> str:
        if isinstance(reason, str):
            return reason
        setter = self._setter
        if reason.op == "given":
            return rf"conditioning on $\mathcal{{F}}_{{{setter.term(reason.args[1])}}}$"
        if reason.op in (*ORDERS, "=", "!="):
            return f"cases on whether ${setter.term(reason)}$"
        if reason.op in _STEPWISE:
            name = setter.name_of(reason)
            return f"{_RECURSION}${name}$" if name else "the recursion"
        if reason.op in ("eigsum", "eigprod"):
            return "the spectral mapping theorem"
        nouns = {"sum": "the sum", "prod": "the product", "if": "the case distinction"}
        return f"the definition of {nouns[reason.op]}" if reason.op in nouns else "the definitions"

    def _result(self, step: Deduction) -> Term:
        """A goal is shown as it was posed."""
        return next((g for g in self._goals if says_the_same(g, step.shows)), step.shows)

    def _state(self, step: Deduction) -> None:
        self._out.state([result := self._result(step)])
        self._out.identify(step.shows, result)

    def _conclude(self, step: Deduction, grounds: Sequence[Ground]) -> None:
        result = self._result(step)
        self._out.infer("hence" if grounds else "evidently", grounds, [result])
        self._out.identify(step.shows, result)

    def _by_logarithms(self, step: Deduction) -> None:
        grounds = self._grounds(step)
        if self._shows_logarithms([step.shows, *self._folding.notes[step].grounds.facts]):
            self._tell(step)
        else:
            others = [g for g in grounds if g not in (MONOTONE_LOG, POWERS, LOGARITHMS)]
            self._conclude(step, [*others, MONOTONE_POWERS])

    def _equation(self, step: Deduction, grounds: Grounds) -> None:
        others = self._grounds(step, [INVERSE, ROOT])
        if any(isinstance(ground, str) for ground in others) or (
            step.shows.args[0].is_scalar and grounds.facts and not is_goal(step, self._goals)
        ):
            self._conclude(step, self._grounds(step))
            return
        if not self._is_identity() and not is_goal(step, self._goals) and has_blocks(step.shows):
            self._out.using(
                "multiplying block by block", [*grounds.facts, *grounds.laws], step.shows
            )
            self._out.state([step.shows])
            return
        is_direct = all(p in grounds.facts or p.op != "=" for p in step.premises)
        combination = step.combination if is_direct and is_goal(step, self._goals) else None
        write_equation(self._out, step, [*grounds.facts, *grounds.laws], combination)

    def _is_identity(self) -> bool:
        """Then the working of its products is the proof."""
        return any(goal.op == "=" for goal in self._goals)

    def _sign(self, step: Deduction, note: Note, total: Sum) -> None:
        if GROWTH in note.grounds.reasons or (not total.parts and total.rest is None):
            self._conclude(step, self._grounds(step))
        elif self._is_long_algebra(total):
            grounds = self._grounds(step)
            facts = self._out.cited([fact for fact in grounds if isinstance(fact, Term)])
            laws = listed([law for law in grounds if isinstance(law, str)])
            sources = listed([*facts, "the other hypotheses" if facts else "the hypotheses"])
            using = f", and using {laws}" * bool(laws)
            self._page.say(f"Adding squares and products of {sources}{using}, we get")
            self._state(step)
        elif total.parts:
            self._weighted_sum(step, note, total)
        else:
            assert step.form is not None
            write_sign(self._out, step, step.form, self._grounds(step), self._weights)

    def _is_long_algebra(self, total: Sum) -> bool:
        """A long polynomial certificate. One with vectors is the heart of a proof, and stays."""
        terms = [*(weight for weight, _ in total.parts), *filter(None, [total.rest])]
        if not all(part.is_scalar for term in terms for part in _polynomial_parts(term)):
            return False
        return sum(width(self._weights.term(term)) for term in terms) > _LONGEST_ALGEBRA

    def _weighted_sum(self, step: Deduction, note: Note, total: Sum) -> None:
        """As in: adding w times (1), (2) and a square, and using the recursion, we get this."""
        out, page = self._out, self._page
        rest = self._rest(total.rest)
        # A folded premise can be named only by its formula.
        is_named = all(
            fact in note.grounds.facts or is_short(self._setter.term(fact))
            for _, fact in total.parts
        )
        if note.is_indirect or not is_named:
            self._conclude(step, [*self._grounds(step), *rest])
            return
        names = [out.cited([fact])[0] for _, fact in total.parts]
        weights = [self._weight(weight) for weight, _ in total.parts]
        has_means = MEANS in note.grounds.reasons
        others = out.cited(self._grounds(step, [MEANS, *(fact for _, fact in total.parts)]))
        using = f", and using {listed(others)}" if others else ""
        divisor = self._weight(total.divisor)
        using += f", and dividing by ${divisor}$" * (divisor != "1" and is_short(divisor))
        opening = "taking means and " * has_means
        if len(names) == 1 and not rest:
            factor = (
                f"${weights[0]}$" if width(weights[0]) <= _WIDEST_WEIGHT else "a nonnegative factor"
            )
            verb = (
                f"rearranging {names[0]}"
                if weights == ["1"]
                else f"multiplying {names[0]} by {factor}"
            )
            page.say(f"{capitalised(opening + verb)}{using}, we get")
        elif all(width(weight) <= _WIDEST_WEIGHT for weight in weights):
            scaled = [
                n if w == "1" else f"${w}$ times {n}" for w, n in zip(weights, names, strict=True)
            ]
            page.say(f"{capitalised(opening + 'adding')} {listed([*scaled, *rest])}{using}, we get")
        else:
            page.say(f"Give {listed(names)} the weight{'s' * (len(names) > 1)}")
            page.together([[weight] for weight in weights])
            added = listed(["them" if names[1:] else "it", *rest])
            page.say(f"{capitalised(opening + 'adding')} {added}{using}, we get")
        self._state(step)

    def _weight(self, weight: Term) -> str:
        is_one = weight is ONE or self._proof.scope.normal.vanishes(weight - ONE)
        forms = (
            weight,
            *(shortest(self._proof.scope, w) for w in (weight, self._setter.tidied(weight))),
        )
        return "1" if is_one else min(map(self._setter.term, forms), key=width)

    def _rest(self, rest: Term | None) -> list[str]:
        """How the sum cites its part that is nonnegative by its form, displayed first if long."""
        if rest is None or not rest.free:
            return []
        formula = f"{self._weights.term(rest)} {sign('>=', not rest.is_scalar)} 0"
        if is_short(formula):
            return [f"${formula}$"]
        label = self._page.new_label()
        self._page.say("By the signs of its factors,")
        self._page.display(formula, label=label)
        return [rf"\eqref{{{label}}}"]

    def _announce_induction(self, induction: Deduction) -> None:
        if induction in self._potentials:
            self._page.say("We show by induction that")
            self._state_potential(induction)
            self._announced.add(induction.shows)
        else:
            self._announce("by induction", induction.shows)

    def _state_potential(self, induction: Deduction) -> None:
        self._out.labels[induction.shows] = label = self._page.new_label()
        self._page.display(self._potentials[induction], label=label)
        self._out.stated(induction.shows)

    def _generalisation(self, step: Deduction) -> None:
        (proof,), later = step.subproofs, users(step, self._proof.steps)
        purpose = later[0].rule if len(later) == 1 and step.shows not in self._goals else None
        if purpose == "eigenvalues":
            super()._generalisation(step)
            return
        inner, goals = self._inner(proof), subgoals(step, proof)
        if purpose == "induction" and step is self._induction_step(later[0]):
            self._announce_induction(later[0])
            self._context.absorbed[step.shows] = []
            k = proof.variables[0]
            hypothesis = apply(later[0].shows.args[0], k).args[1]
            inner._out.names |= dict.fromkeys(conjuncts(hypothesis), "the induction hypothesis")
            inner._out.claim_words = f"the statement at ${inner._setter.term(k)} + 1$"
            with self._page.indented():
                self._page.say(f"Suppose that it holds at ${inner._setter.term(k)}$.")
                inner.write(goals, is_the_claim=True)
            return
        with nullcontext() if step is self._proof.steps[-1] else self._page.indented():
            inner._take_any("Take")
            inner.write(goals)
        cited = [inner._out.citation(goal, is_here=False) for goal in goals]
        name = listed(list(dict.fromkeys(cited)))
        variables = listed([f"${inner._setter.term(v)}$" for v in proof.variables])
        self._out.names[step.shows] = name + f" for each such {variables}" * ("eqref" not in name)

    def _take_any(self, verb: str) -> None:
        proof = self._proof
        if (
            len(proof.variables) == 1
            and proof.assumptions
            and all(map(is_threshold, proof.assumptions))
        ):
            self._page.say(f"Let ${self._setter.term(proof.variables[0])}$ be large enough.")
        else:
            super()._take_any(verb)

    def _obtained(self, step: Deduction) -> None:
        (proof,), grounds = step.subproofs, self._folding.sources[step]
        cited = listed(self._out.cited(list(grounds.facts))) or "the above"
        is_last = step is self._proof.steps[-1]
        with nullcontext() if is_last else self._page.indented():
            inner, (name,) = self._inner(proof), proof.variables
            where = rf"${inner._setter.term(name)} \in {inner._setter.range(name)}$"
            inner._out.claim_words = self._out.claim_words
            if GROWTH in grounds.reasons and name.data[1] == "integer":
                pass  # an index from which a bound holds, which "large enough" will cover
            elif proof.assumptions:
                inner._assume(f"By {cited}, there is some {where} with")
            else:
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
            index, factor = found
            others = self._out.cited([ground for ground in grounds if ground not in bounds])
            verb, how = (
                ("Summing", "") if factor == "1" else ("Iterating", f" with the factor ${factor}$")
            )
            using = f", and using {listed(others)}" * bool(others)
            self._page.say(
                f"{verb} {listed(self._out.cited(bounds))} over ${index}${how}{using}, we get"
            )
        else:
            self._page.say(f"By {listed([*self._out.cited(grounds), 'induction'])},")
        if step in self._potentials:
            self._state_potential(step)
        else:
            self._out.state([step.shows])

    def _contraction(self, induction: Deduction) -> tuple[str, str] | None:
        """The index, and the weight that the step gives to the induction hypothesis."""
        step = self._induction_step(induction)
        total = self._folding.notes[step].sum if step else None
        if not (step and total and total.parts[1:]):
            return None
        (proof,) = step.subproofs
        inner, weights = self._inner(proof), [w for w, f in total.parts if f in proof.assumptions]
        if len(weights) != 1 or not is_short(factor := inner._weight(weights[0] / total.divisor)):
            return None
        return inner._setter.term(proof.variables[0]), factor


def _is_step_bound(fact: Term) -> bool:
    return fact.op == "forall" and fact.args[0].args[1].args[1].op in ORDERS


def _polynomial_parts(term: Term) -> Iterator[Term]:
    """The factors of its summands. A norm, say, is one scalar."""
    if term.op in ("add", "neg", "mul", "div", "pow"):
        for arg in term.args:
            yield from _polynomial_parts(arg)
    else:
        yield term
