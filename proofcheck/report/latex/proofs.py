"""The steps of a proof as prose."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from ...kernel.language.binding import apply
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, gap, make
from ...kernel.rules.analysis import induction_premises
from .calculations import write_equation, write_sign
from .determinants import write_determinant
from .estimates import write_method
from .evaluations import values_on_the_way, write_values
from .narration import Ground, Narrator
from .outline import (
    is_absorbed,
    is_definedness,
    is_evident,
    says_the_same,
    silent_products,
    strongest,
    users,
    worth_citing,
)
from .page import Page, is_short, listed
from .replay import NUMERICAL, Deduction, Subproof
from .settings import settings
from .tidying import Tidier
from .typeset import Typesetter
from .wording import code, is_named, reason


class Context(NamedTuple):
    """What a subproof inherits."""

    page: Page
    setter: Typesetter
    own: Container[Term]  # the author's terms
    labels: dict[Term, str]
    absorbed: dict[Term, list[Term]]  # facts that are not printed, and what is cited in their place
    names: dict[Term, str]  # facts that are cited in words
    case: tuple[int, ...] = ()  # its number, such as 1.2


class ProofWriter:
    def __init__(self, outer: Context, proof: Subproof) -> None:
        scope, self._proof, self._page = proof.scope, proof, outer.page
        self._setter = Typesetter(scope.names, outer.setter, Tidier(scope, outer.own, True))
        self._weights = Typesetter(scope.names, outer.setter, Tidier(scope, outer.own, False))
        self._out = Narrator(outer.page, self._setter, scope, dict(outer.labels), dict(outer.names))
        self._context = outer._replace(
            setter=self._setter,
            labels=self._out.labels,
            names=self._out.names,
            absorbed=dict(outer.absorbed),
        )
        self._goals: Sequence[Term] = ()
        self._is_the_claim = False
        self._announced: set[Term] = set()
        # Neighbouring steps with one reason share a sentence.
        self._reason: str | None = None
        self._waiting: list[Deduction] = []

    def write(self, goals: Sequence[Term], is_the_claim: bool = False) -> None:
        self._goals, self._is_the_claim, steps = goals, is_the_claim, self._proof.steps
        for step in steps:
            if (
                is_the_claim
                and step is steps[-1]
                and not step.subproofs
                and step.rule != "induction"
            ):
                self._out.claim = goals
            self._step(step)
        self._flush()
        shown = [fact for step in steps for fact in conjuncts(step.shows)]
        missing = [g for g in goals if not any(says_the_same(g, fact) for fact in shown)]
        if FALSE in shown:
            return
        self._out.claim = goals if is_the_claim else ()
        # The kernel needed no step for these, but a reader needs the working.
        scope = self._proof.scope
        for goal in [g for g in missing if g.op == "=" and scope.normal.vanishes(gap(g))]:
            self._multiply_out(goal)
            missing.remove(goal)
        if missing:
            self._out.infer("hence" if shown else "evidently", [], missing)

    def _step(self, step: Deduction) -> None:
        is_goal = any(part in self._goals for part in conjuncts(step.shows))
        if not is_goal and is_definedness(step.shows):
            return
        if step.rule == "evaluate" and step.premises:
            if self._setter.term(step.shows) in map(self._setter.term, step.premises):
                return
        if not is_goal and is_absorbed(step, self._proof.steps):
            self._context.absorbed[step.shows] = self._facts(step)
        elif not is_goal and self._is_routine(step):
            if step.shows.op != "=":  # an equation is named where it is used
                self._queue("", step)
        elif step.rule == "algebra" and (step.shows.op == "=" or step.form):
            self._flush()
            self._algebra(step)
        else:
            self._tell(step)

    def _tell(self, step: Deduction) -> None:
        is_goal = any(part in self._goals for part in conjuncts(step.shows))
        if step.rule == "generalise" and not is_goal and self._is_alternative(step):
            self._flush()
            self._alternative(step)
        elif step.rule in ("cases", "generalise") and any(s.steps for s in step.subproofs):
            self._flush()
            (self._cases if step.rule == "cases" else self._generalisation)(step)
        elif step.rule == "generalise":
            self._queue("evidently", step)
        elif step.rule == "obtain":
            self._flush()
            self._obtained(step)
        elif step.rule == "witness":
            value = self._setter.term(step.scope.names.term(step.record["at"]))
            self._queue(f"with the value ${value}$", step)
        elif step.rule == "induction":
            self._flush()
            self._induction(step)
        elif step.rule == "textbook" and step.record["name"].startswith("det_commuting"):
            self._flush()
            others = [other.shows for other in self._proof.steps if other is not step]
            write_determinant(self._out, step, self._grounds(step), self._goals, others)
        elif step.rule == "textbook" and step.record["name"] == "right_inverse":
            self._inverse(step)
        elif step.rule == "lemma":
            name = code(self._page.lemmas[step.record["name"]].title)
            values = settings(self._setter, step)
            self._queue(f"{reason(step.record, step.scope.names)}~{name}{values}", step)
        else:
            how = reason(step.record, step.scope.names) + settings(self._setter, step)
            if how == "taking square roots" and not self._grounds(step):
                how = "comparing squares"
            if step.rule in NUMERICAL:
                self._flush()
                if sum(other.rule in NUMERICAL for other in self._proof.steps) > 2:
                    self._out.numbered.add(step.shows)  # one sentence will cite them all
                before = self._page.length
                write_method(self._out, step)
                how = "hence" if self._page.length > before else how
            elif step.rule == "evaluate" and (numbers := values_on_the_way(self._setter, step)):
                self._flush()
                write_values(self._page, numbers)
            if step.rule == "textbook" and is_named(step.record["name"]):
                self._page.named_facts[step.record["name"]] = None
            self._queue(how, step)

    def _inner(self, proof: Subproof, case: tuple[int, ...] | None = None) -> ProofWriter:
        context = self._context if case is None else self._context._replace(case=case)
        return ProofWriter(context, proof)

    def _grounds(self, step: Deduction) -> Sequence[Ground]:
        return self._facts(step)

    def _facts(self, step: Deduction) -> list[Term]:
        absorbed = self._context.absorbed
        return worth_citing(step, (f for p in step.premises for f in absorbed.get(p, [p])))

    def _is_routine(self, step: Deduction) -> bool:
        if step.subproofs or step.shows is FALSE:
            return False
        if step.rule == "textbook":
            return step.record["name"] == "inverse" and is_short(self._setter.term(step.shows))
        if step.rule not in ("known", "domain", "algebra") or step.shows.op == "=":
            return False
        is_inline = is_short(self._setter.term(step.shows))
        if step.rule != "algebra" or step.form is None:
            return is_inline
        uses_equations = any(fact.op == "=" for fact in self._facts(step))
        return is_inline and not uses_equations and is_evident(step.shows, step.form)

    def _queue(self, how: str, step: Deduction) -> None:
        depends = any(earlier.shows in step.premises for earlier in self._waiting)
        shown = {fact for earlier in self._waiting for fact in conjuncts(earlier.shows)}
        is_cited = not shown.isdisjoint(self._grounds(step))
        if how != self._reason or (how and (is_cited or (depends and self._facts(step)))):
            self._flush()
        self._reason = how
        self._waiting.append(step)

    def _flush(self) -> None:
        steps, self._waiting = self._waiting, []
        results = list({self._setter.term(step.shows): step.shows for step in steps}.values())
        if results and self._reason:
            facts = [fact for step in steps for fact in self._grounds(step)]
            self._out.infer(self._reason, facts, results)
        elif results:
            self._page.say("Note that")
            self._out.state(strongest(results))

    def _algebra(self, step: Deduction) -> None:
        if step.shows.op == "=":
            is_hidden = any(premise in self._context.absorbed for premise in step.premises)
            combination = None if is_hidden else step.combination
            write_equation(self._out, step, self._facts(step), combination)
        elif step.form:
            write_sign(self._out, step, step.form, self._facts(step), self._weights)

    def _multiply_out(self, equation: Term) -> None:
        step = Deduction({}, self._proof.scope, equation, [], None, None, [])
        write_equation(self._out, step, [], None)

    def _inverse(self, step: Deduction) -> None:
        """The product with the inverse is shown even if nothing had to cancel in it."""
        products = [product for product in silent_products(step) if product not in step.premises]
        for product in products:
            if not any(product in earlier.premises for earlier in self._waiting):
                self._flush()
                self._multiply_out(product)
        step.premises += products
        self._queue(reason(step.record, step.scope.names), step)

    def _announce(self, how: str, fact: Term) -> None:
        self._page.say(f"We show {how} that")
        self._out.state([fact])
        self._announced.add(fact)

    def _cases(self, step: Deduction) -> None:
        cases = [
            case
            for case in step.subproofs
            if not any(says_the_same(fact, step.shows) for fact in case.assumptions)
        ]
        goals = conjuncts(step.shows)
        is_the_goal = list(goals) == list(self._goals)
        if is_the_goal and cases[1:] and step.shows not in self._out.numbered:
            self._page.say("We distinguish cases.")
        else:
            self._announce("by cases" if cases[1:] else "by contradiction", step.shows)
        for index, case in enumerate(cases, 1):
            path = (*self._context.case, index) if cases[1:] else self._context.case
            name = f"Case~{'.'.join(map(str, path))}"
            with self._page.indented(f"This ends {name}." if cases[1:] else ""):
                inner = self._inner(case, path)
                inner._assume(rf"\emph{{{name}.}} Suppose that" if cases[1:] else "Suppose that")
                is_the_claim = is_the_goal and self._is_the_claim
                inner._out.claim_words = self._out.claim_words
                if not is_the_claim and step.shows in self._announced & self._out.labels.keys():
                    inner._out.claim_words = self._out.citation(step.shows, is_here=False)
                    is_the_claim = True
                inner.write(goals, is_the_claim)

    def _is_alternative(self, step: Deduction) -> bool:
        later = users(step, self._proof.steps)
        if not later or any(user.rule != "alternatives" for user in later):
            return False
        bound, body = step.shows.args[0].args
        return bound not in body.free and len(step.record["fix"]) == 1

    def _alternative(self, step: Deduction) -> None:
        """One part of an `or`. The kernel's quantifier over it binds nothing, and is left out."""
        (proof,) = step.subproofs
        with self._page.indented():
            inner = self._inner(proof)
            inner._assume("Suppose that")
            inner.write(conjuncts(step.shows.args[0].args[1].args[1]))
        self._context.absorbed[step.shows] = []

    def _generalisation(self, step: Deduction) -> None:
        (proof,), goal = step.subproofs, step.shows
        for fixed in proof.variables:
            goal = apply(goal.args[0], fixed).args[1]
        later = users(step, self._proof.steps)
        purpose = later[0].rule if len(later) == 1 and step.shows not in self._goals else None
        if purpose == "induction":
            self._announce("by induction", later[0].shows)
        with self._page.indented():
            inner = self._inner(proof)
            setter = inner._setter
            if purpose == "eigenvalues" and len(proof.variables) == 4:
                a, b, u, v = map(setter.term, proof.variables)
                matrix = setter.term(later[0].scope.names.formula(later[0].record["of"]).args[1])
                value, vector = (rf"${x} + \mathrm{{i}} {y}$" for x, y in ((a, b), (u, v)))
                opening = f"Let {value} be an eigenvalue of ${matrix}$ with eigenvector {vector},"
                inner._assume(f"{opening} so that")
            else:
                inner._take_any("For the step, take" if purpose == "induction" else "Take")
            inner.write(conjuncts(goal))
        if purpose in ("induction", "eigenvalues"):
            self._context.absorbed[step.shows] = []
        else:
            self._out.infer(reason(step.record, step.scope.names), [], [step.shows])

    def _obtained(self, step: Deduction) -> None:
        (proof,) = step.subproofs
        cited = listed(self._out.cited([step.scope.names.formula(step.record["of"])]))
        with self._page.indented():
            inner = self._inner(proof)
            (name,) = proof.variables
            where = rf"${inner._setter.term(name)} \in {inner._setter.range(name)}$"
            if proof.assumptions:
                inner._assume(f"By {cited}, there is some {where} with")
            else:
                self._page.say(f"Take {where} as in {cited}.")
            inner.write(conjuncts(step.shows))

    def _take_any(self, verb: str) -> None:
        setter, proof = self._setter, self._proof
        ranges = listed([f"${setter.term(v)} \\in {setter.range(v)}$" for v in proof.variables])
        if proof.assumptions in ([], [make(">", ONE, ZERO)]):
            self._page.say(f"{verb} any {ranges}.")
        else:
            self._assume(f"{verb} any {ranges} with")

    def _assume(self, opening: str) -> None:
        if self._proof.assumptions:
            self._page.say(opening)
            facts = self._proof.assumptions
            is_range = len(facts) == 2 and facts[0].op == facts[1].op == "<="
            if is_range and facts[0].args[1] is facts[1].args[0]:
                facts = [make("and", *facts)]
            self._out.state(facts)

    def _induction(self, step: Deduction) -> None:
        base = induction_premises(step.shows)["the base case"]
        before = self._proof.steps[: self._proof.steps.index(step)]
        if before and before[-1].shows is base:
            self._page.say("This is the base case.")
        else:
            self._page.say("In the base case,")
            self._out.state([base])
        if step.shows in self._announced:
            self._page.say("The induction is complete.")
        else:
            self._out.infer(reason(step.record, step.scope.names), self._facts(step), [step.shows])
