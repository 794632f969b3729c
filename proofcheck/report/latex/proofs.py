"""The steps of a proof as prose."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.terms import COMPARISONS, FALSE, ZERO, Term, conjuncts, gap, make, rows_of, zeros
from .determinants import commutations, matches
from .page import Page, entries, is_short, links, listed
from .replay import Deduction, Subproof
from .typeset import Typesetter, fits_in_a_line, sign
from .wording import reason
from .working import working


class ProofWriter:
    """A short fact is cited by repeating it, and a long one by its number."""

    def __init__(self, page: Page, outer: Typesetter) -> None:
        self._page, self._outer = page, outer
        self._last_use: object = None  # the fact that the last step used, and at what values
        self._labels: dict[Term, str] = {}
        self._substitutions: dict[Term, list[Term]] = {}  # shown within the step that uses them

    def write(self, proof: Subproof, goals: Sequence[Term]) -> None:
        setter = Typesetter(proof.scope.names, self._outer)
        noted: list[str] = []
        for step in proof.steps:
            if (
                step.rule == "congruence"
                and step.shows not in goals
                and _only_feeds_algebra(step, proof)
            ):
                self._substitutions[step.shows] = _substantial(step.premises)
                continue
            if step.shows not in goals and _is_restated(step, proof):
                self._note(noted)
                self._subproofs(step, setter)
                self._substitutions[step.shows] = [] if step.subproofs else step.premises
                continue
            if step.shows not in goals and _is_routine(step, setter):
                if step.shows.op != "=":  # an equation is named where it is used
                    noted.append(setter.term(step.shows))
                continue
            self._note(noted)
            if step.rule == "textbook" and step.record["name"].startswith("det_commuting"):
                self._block_determinant(step, goals, setter)
            else:
                self._step(step, setter)
            self._last_use = step.record.get("name"), step.record.get("with")
        self._note(noted)
        shown = [fact for step in proof.steps for fact in conjuncts(step.shows)]
        for goal in (goal for goal in goals if goal not in shown and not proof.assumptions):
            # The kernel needed no step, but a reader needs the working.
            if goal.op == "=" and proof.scope.normal.vanishes(gap(goal)):
                self._equation(Deduction({}, proof.scope, goal, [], None, []), [], setter)
            elif not proof.variables:
                self._opening("hence" if shown else "directly from the hypotheses", [], setter)
                self._conclude(goal, setter)

    def _block_determinant(
        self, step: Deduction, goals: Sequence[Term], setter: Typesetter
    ) -> None:
        def show(opening: str, chains: list[list[Term]]) -> None:
            for chain in chains:
                self._page.say(opening)
                self._page.display(*_chain([setter.term(term) for term in chain]))

        sides = step.shows.args
        show("In blocks,", matches(step, sides[0], goals))
        show("Two of the blocks commute:", commutations(step))
        self._step(step, setter)
        show("Multiplying out,", matches(step, sides[-1], goals))

    def _note(self, facts: list[str]) -> None:
        if facts:
            self._page.say(f"Note that {listed([f'${fact}$' for fact in dict.fromkeys(facts)])}.")
        facts.clear()

    def _cited(self, facts: Sequence[Term], setter: Typesetter) -> str:
        def citation(fact: Term) -> str:
            label = self._labels.get(fact)
            return rf"\eqref{{{label}}}" if label else f"${setter.term(fact)}$"

        return listed(list(dict.fromkeys(map(citation, facts))))

    def _opening(self, how: str, facts: Sequence[Term], setter: Typesetter) -> None:
        using = f", using {self._cited(facts, setter)}" if facts else ""
        self._page.say(f"{how[0].upper()}{how[1:]}{using},")

    def _label(self, fact: Term, setter: Typesetter) -> str | None:
        if is_short(setter.term(fact)):
            return None
        self._labels[fact] = self._page.new_label()
        return self._labels[fact]

    def _step(self, step: Deduction, setter: Typesetter) -> None:
        facts = [f for p in _substantial(step.premises) for f in self._substitutions.get(p, [p])]
        if step.subproofs:
            self._subproofs(step, setter)
            self._opening(f"hence, {reason(step.record)}", [], setter)
        elif step.rule == "algebra" and step.shows.op == "=":
            self._equation(step, [fact for fact in facts if fact.op == "="], setter)
            return
        elif step.rule == "algebra" and step.form and step.shows is not FALSE:
            self._sign(step, step.form, setter)
            return
        elif step.rule == "eigenvalues":
            self._opening(reason(step.record), facts, setter)
        elif self._last_use == (step.record.get("name"), step.record.get("with", {})):
            self._page.say("Likewise,")
        else:
            self._opening(reason(step.record), facts or _without_signs(step), setter)
        self._conclude(step.shows, setter)

    def _conclude(self, fact: Term, setter: Typesetter) -> None:
        formula = setter.term(fact)
        if fact is FALSE:
            self._page.say("we have a contradiction.")
        elif is_short(formula):
            self._page.say(f"${formula}$.")
        else:
            self._page.display(*links(fact, setter), label=self._label(fact, setter))

    def _subproofs(self, step: Deduction, setter: Typesetter) -> None:
        for subproof in step.subproofs:
            inner = Typesetter(subproof.scope.names, setter)
            fixed = [f"${inner.term(v)} \\in {_space(v, inner)}$" for v in subproof.variables]
            assumed = listed([f"${inner.term(fact)}$" for fact in subproof.assumptions])
            labels = dict(self._labels)
            with self._page.indented():
                if fixed:
                    self._page.say(f"Fix {listed(fixed)}{' with ' * bool(assumed)}{assumed}.")
                elif assumed:
                    self._page.say(rf"\emph{{Suppose}} {assumed}.")
                if not subproof.steps:
                    self._page.say("Then there is nothing more to show.")
                self.write(subproof, [step.shows, *(last.shows for last in subproof.steps[-1:])])
            self._labels = labels

    def _sign(self, step: Deduction, form: Term, setter: Typesetter) -> None:
        """An order, an inequality or invertibility, which the form of an equal term shows."""
        shows = step.shows
        subject = shows.args[0] if shows.op == "invertible" else gap(shows)
        self._opening("we have" if not step.premises else "rearranging", step.premises, setter)
        chain = _chain([setter.term(subject), setter.term(form)])
        if shows.op in COMPARISONS:
            comparison = {"<": ">", "<=": ">="}.get(shows.op, shows.op)
            chain.append(f"{sign(comparison, not subject.is_scalar)} 0")
        if shows.op in COMPARISONS and subject in shows.args:
            self._page.display(*chain, label=self._label(shows, setter))
            return
        self._page.display(*chain, end=",")
        self._page.say("so")
        self._conclude(shows, setter)

    def _equation(self, step: Deduction, facts: list[Term], setter: Typesetter) -> None:
        work = working(step.scope, step.shows, facts)
        substituted = work.substituted
        for index, line in enumerate(work.products):
            how = "next" if index else "block by block"
            self._opening(how, [*substituted, *line.reasons], setter)
            self._display(line.subject, line.forms, None, setter)
            substituted = []
        left, right = step.shows.args
        has_blocks = any(form.op == "blocks" for form in work.forms)
        how = "multiplying block by block" if has_blocks else "expanding"
        self._opening("finally" if work.products else how, facts, setter)
        self._display(left, [*work.forms, right], step.shows, setter)

    def _display(
        self, subject: Term, forms: Sequence[Term], fact: Term | None, setter: Typesetter
    ) -> None:
        """A chain of equal terms; entry by entry if a matrix in it is wider than a line."""
        label = self._label(fact, setter) if fact else None
        matrices = [form for form in forms if form.op == "blocks" and not setter.has_name(form)]
        grids = [rows_of([setter.term(cell) for cell in m.args], m.data) for m in matrices]
        is_alike = len({(len(m.args), m.data) for m in matrices}) == 1
        if all(map(fits_in_a_line, grids)) or not is_alike:
            self._page.display(*_chain([setter.term(t) for t in (subject, *forms)]), label=label)
            return
        rows = (zip(*bands, strict=True) for bands in zip(*grids, strict=True))
        cells = [[list(dict.fromkeys(cell)) for cell in row] for row in rows]
        self._page.chains(entries(setter.term(subject), cells), end="," if fact else ".")
        if fact:
            self._page.say("that is,")
            self._page.display(*links(fact, setter), label=label)


def _chain(forms: Sequence[str]) -> list[str]:
    """Equal terms, each once, from the first to the last."""
    middle = [form for form in dict.fromkeys(forms[1:-1]) if form not in (forms[0], forms[-1])]
    last = [forms[-1]] if forms[-1] != forms[0] else []
    return [forms[0], *(f"= {form}" for form in (*middle, *last))]


def _space(variable: Term, setter: Typesetter) -> str:
    return r"\mathbb{Z}" if variable.data[1] == "integer" else setter.space(variable.shape)


def _is_side_condition(fact: Term) -> bool:
    is_sign = fact.op in COMPARISONS and fact.op != "=" and ZERO in fact.args
    return fact.op in ("defined", "invertible") or is_sign


def _substantial(premises: Sequence[Term]) -> list[Term]:
    """The premises worth citing: not those that only make a term defined."""
    facts = [fact for premise in premises for fact in conjuncts(premise)]
    return [fact for fact in facts if fact.op not in ("defined", "!=") and not _is_declared(fact)]


def _without_signs(step: Deduction) -> list[Term]:
    """An identity uses the sign of a variable only to be defined."""
    is_identity = step.shows.op == "=" and step.rule == "textbook"
    return [p for p in step.premises if not (is_identity and _is_side_condition(p))]


def _is_declared(fact: Term) -> bool:
    """Whether it says no more than a sign or the symmetry of one variable."""
    if fact.op not in COMPARISONS:
        return False
    left, right = fact.args
    if fact.op == "=":
        return right.op == "var" and left is make("transpose", right)
    return any(a.op == "var" and b is zeros(a.shape) for a, b in ((left, right), (right, left)))


def _only_feeds_algebra(step: Deduction, proof: Subproof) -> bool:
    users = [later for later in proof.steps if step.shows in later.premises]
    return bool(users) and all(u.rule == "algebra" and u.shows.op == "=" for u in users)


def _is_restated(step: Deduction, proof: Subproof) -> bool:
    """Whether the steps that use it only say it again: over eigenvalues, or with two sides."""
    users = [later for later in proof.steps if step.shows in later.premises]
    if step.rule == "generalise":
        return bool(users) and all(user.rule == "eigenvalues" for user in users)
    if step.rule != "algebra" or not _only_feeds_algebra(step, proof):
        return False
    return all(step.shows is make("=", gap(u.shows), zeros(gap(u.shows).shape)) for u in users)


def _is_routine(step: Deduction, setter: Typesetter) -> bool:
    if step.subproofs or step.shows is FALSE:
        return False
    if step.rule == "textbook":
        return bool(step.record["name"] == "inverse")
    if step.rule in ("known", "domain"):
        return step.shows.op != "="
    is_plain = step.form is None or is_short(setter.term(step.form))
    return _is_side_condition(step.shows) and is_short(setter.term(step.shows)) and is_plain
