"""Follows an author's `have` and `use` lines. They add facts, and cannot change a verdict."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from ..claims.model import Claim, Hint
from ..claims.uses import lemma_values
from ..kernel.errors import KernelError
from ..kernel.instances import is_total
from ..kernel.language.shapes import Axis
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, conjuncts, is_integer, make
from ..kernel.rules.lemmas import textbook_fact
from ..printing import plain_text
from ..results import FailedHint
from .certify import certified
from .induction.methods import prove_jointly
from .proof import Effort, Proof, Search, instantiated, renumbered
from .sizes import prove_for_all_sizes
from .work import within, work_left


class GuidedProof:
    """The proof of one claim, with the state of its hints from one effort to the next."""

    def __init__(self, claim: Claim, search: Search, user: Claim | None = None) -> None:
        self.claim, self.lines = claim, claim.statement()
        self.statement = Statement(self.lines)
        self.goal = make("and", *self.statement.conclusions)
        self.proof = Proof.of(self.statement, search)
        # Hints may use `let`s that the statement drops. Terms are the same under any names.
        self._names = Statement(claim.context if claim.hints else ()).names
        self._lemmas = [GuidedProof(lemma, search, claim) for lemma in claim.lemmas]
        self._own = {lemma.name for lemma in (user or claim).lemmas}
        self._failures: dict[Hint, FailedHint] = {}
        self._followed: set[Hint] = set()

    def prove(self, effort: Effort) -> bool:
        """Each lemma is proved once, however many hints lead to it."""
        self._follow_all(effort, shares_kept=1)
        return self._conclude(effort)

    def finish_hints(self) -> None:
        """Once the goal holds: a last try at the hints that it did without."""
        self._follow_all(Effort.FULL, shares_kept=0)

    def failed_hints(self) -> list[FailedHint]:
        unproved = [lemma for lemma in self._lemmas if not lemma._is_lemma()]
        return [failure for owner in (*unproved, self) for failure in owner._failures.values()]

    def _follow_all(self, effort: Effort, shares_kept: int) -> None:
        tasks: list[Callable[[float], object]] = []
        for lemma in self._lemmas:
            if not lemma._is_lemma():
                tasks += [*lemma._hint_tasks(effort), partial(lemma._prove_as_lemma, effort)]
        tasks += self._hint_tasks(effort)
        for index, task in enumerate(tasks):
            # Most tasks end at once, so each may take two even shares, but never more than half.
            sharers = len(tasks) - index + shares_kept
            task(work_left() / max(sharers / 2, min(sharers, 2)))

    def _hint_tasks(self, effort: Effort) -> list[Callable[[float], object]]:
        settled = self._followed | {h for h, f in self._failures.items() if f.counterexample}
        return [partial(self._follow, h, effort) for h in self.claim.hints if h not in settled]

    def _conclude(self, effort: Effort) -> bool:
        if effort == Effort.NORMAL and not self.claim.hints:
            prove_for_all_sizes(self.proof, self.lines, self.statement)
        return self._establish(self.goal, effort)

    def _establish(self, formula: Term, effort: Effort) -> bool:
        if effort == Effort.FULL:  # by now its parts have failed one by one
            prove_jointly(self.proof, formula)
        return self.proof.establish(formula, effort)

    def _is_lemma(self) -> bool:
        return self.claim.name in self.proof.search.checker.lemmas

    def _prove_as_lemma(self, effort: Effort, units: float) -> None:
        if within(units, partial(self._conclude, effort)):
            search, name = self.proof.search, self.claim.name
            steps = renumbered(self.proof.steps_for(self.goal))
            search.lemmas.append({"name": name, "statement": self.lines, "steps": steps})
            search.checker.lemmas[name] = self.statement

    def _follow(self, hint: Hint, effort: Effort, units: float) -> None:
        is_first_try = hint not in self._failures
        self._fail(
            hint,
            "was not proved" if hint.lemma is None else "was not applied in time",
        )
        try:
            if hint.lemma is not None:
                is_done = within(units, partial(self._use, hint, hint.lemma, effort))
            else:
                is_done = within(0.8 * units, partial(self._have, hint, effort))
                if not is_done and is_first_try:
                    within(0.2 * units, partial(self._refute, hint, 0.15 * units))
        except KernelError as error:
            self._fail(hint, f"could not be followed: {error}")
            return
        if is_done:
            self._followed.add(hint)
            del self._failures[hint]

    def _fail(self, hint: Hint, reason: str) -> bool:
        self._failures[hint] = FailedHint(f"{self.claim.path}:{hint.line}: `{hint.text}` {reason}")
        return False

    def _have(self, hint: Hint, effort: Effort) -> bool:
        formula = self._names.formula(hint.text.removeprefix("have"))
        is_shown = self._by_repeated_uses(hint, formula, effort)
        is_shown = is_shown or self._establish(formula, effort)
        if is_shown:
            self.proof.note(formula)
        return is_shown

    def _by_repeated_uses(self, hint: Hint, general: Term, effort: Effort) -> bool:
        """`have REL for k ...` repeats the `use` lines just above it, at each value of k, where
        the lemma has an integer of that name."""
        if general.op != "forall":
            return False
        index = self._names.bound_names.get(general.args[0], [""])[0]
        earlier = self.claim.hints[: self.claim.hints.index(hint)]
        uses = []
        for use in reversed(earlier):
            if use.lemma is None or use not in self._followed:
                break
            _, lemma = self._cited(use.lemma)
            if (index, "integer") in (x.data for x in lemma.variables):
                uses.append((use.lemma, lemma_values(use.text, lemma, self._names)))

        def solve(inner: Proof, body: Term) -> bool:
            for fixed in filter(is_integer, body.free - general.free):
                for name, values in reversed(uses):
                    self._obstacle(inner, name, {**values, index: fixed}, effort)
            return inner.establish(body, effort)

        return bool(uses) and self.proof.generalise(general, solve)

    def _refute(self, hint: Hint, units: float) -> None:
        from .counterexamples import find_counterexample

        search = self.proof.search
        lines = self.claim.statement((hint.text.removeprefix("have").strip(),))
        found = find_counterexample(Statement(lines), search, Effort.NORMAL, units)
        if found.evidence:
            certificate = certified(self.claim.name, "refuted", lines, found.evidence, search)
            self._fail(hint, "is false")
            self._failures[hint] = self._failures[hint]._replace(counterexample=certificate)

    def _cited(self, name: str) -> tuple[str, Statement]:
        """The rule and the statement of a `use`: a claim of the file, or else a textbook fact."""
        if name in self._own:
            return "lemma", self.proof.search.checker.lemmas[name]
        return "textbook", textbook_fact(name)

    def _use(self, hint: Hint, name: str, effort: Effort) -> bool:
        if name in self._own and name not in self.proof.search.checker.lemmas:
            return self._fail(hint, f"was not applied: `{name}` was not proved")
        values = lemma_values(hint.text, self._cited(name)[1], self._names)
        obstacle = self._obstacle(self.proof, name, values, effort)
        return obstacle is None or self._fail(hint, f"was not applied: {obstacle}")

    def _obstacle(
        self, proof: Proof, name: str, values: Mapping[str, Term | Axis], effort: Effort
    ) -> str | None:
        """Apply a proved lemma and note its conclusion, or say what stood in the way."""
        rule, lemma = self._cited(name)
        _, hypotheses, conclusion = instantiated(lemma, values)
        for variable, value in values.items():
            if isinstance(value, Term):
                is_defined = is_total(value) if value.op == "lambda" else make("defined", value)
                if not proof.establish(is_defined, effort):
                    return f"the value of `{variable}` was not shown to be defined"
        for hypothesis in conjuncts(hypotheses):
            if not proof.establish(hypothesis, effort):
                return f"its hypothesis {plain_text(hypothesis, self._names)} was not shown"
        if not proof.use(rule, name, lemma, values):
            return "the kernel did not accept these values"
        proof.note(conclusion)
        return None
