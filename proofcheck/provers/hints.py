"""Follows an author's `have`, `use` and `cases`. They add facts, and cannot change a verdict."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ..claims.model import Claim, Hint
from ..claims.uses import Use, read_use
from ..kernel.citations import Citation
from ..kernel.errors import KernelError
from ..kernel.language.binding import forall, substitute
from ..kernel.language.shapes import Axis
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, conjuncts, is_integer, make, negation
from ..kernel.rules.lemmas import textbook_fact
from ..printing import Printer, plain_text
from ..results import FailedHint
from .certify import certified
from .diagnosis import doubtful_term, prove_contradiction
from .expectation.advice import advice
from .growth.methods import prove_for_large
from .growth.tails import for_large
from .induction.methods import prove_jointly
from .matching.premises import define_as_instances, prove_as_instance
from .proof import Effort, Proof, Search, instantiated
from .sizes import prove_for_all_sizes
from .work import within, work_left


class _Case:
    """The whole proof or one branch of its `cases`, with the hints that have held there."""

    def __init__(self, proof: Proof, assumed: tuple[Term, ...] = ()) -> None:
        self.proof, self.assumed = proof, assumed
        self.followed: set[Hint] = set()


class _Attempt(NamedTuple):
    hint: Hint
    assumed: tuple[Term, ...]


class GuidedProof:
    """The proof of one claim, with the state of its hints from one effort to the next."""

    def __init__(self, claim: Claim, search: Search) -> None:
        self.claim, self.lines = claim, claim.statement()
        self.statement = Statement(self.lines)
        self.goal = make("and", *self.statement.conclusions)
        self.proof = Proof.of(self.statement, search)
        # Hints may use `let`s that the statement drops. Terms are the same under any names.
        self._names = Statement(claim.context if claim.hints else ()).names
        for lemma in claim.given.values():
            if isinstance(lemma, Citation):
                search.lemmas.append(lemma.record())
                search.checker.lemmas[lemma.name] = Statement(lemma.statement)
        self._whole = _Case(self.proof)
        self._failures: dict[_Attempt, FailedHint] = {}
        self._held: set[Hint] = set()  # in some case
        self._stuck: tuple[Term, ...] = ()  # the case in which the conclusion was not proved

    def prove(self, effort: Effort) -> bool:
        hints = self.claim.hints
        if effort == Effort.NORMAL and not hints:
            prove_for_all_sizes(self.proof, self.lines, self.statement)
        return self._solve(self._whole, hints, effort)

    def finish_hints(self) -> None:
        """Once the goal holds: a last try at the hints that it did without."""
        self._follow_all(self._whole, _before_split(self.claim.hints), Effort.FULL, shares_kept=0)

    def failed_hints(self) -> list[FailedHint]:
        """A hint after `cases` may be meant for one case, and need not hold in the others."""
        failures = []
        for hint in self.claim.hints:
            cases = [tried.assumed for tried in self._failures if tried.hint is hint]
            if blocking := [c for c in cases if c and self._stuck[: len(c)] == c]:
                failures.append(self._failures[_Attempt(hint, blocking[0])])
            elif cases and hint not in self._held:
                failures.append(self._failures[_Attempt(hint, cases[0])])
        return failures

    # Cases

    def _solve(self, case: _Case, hints: Sequence[Hint], effort: Effort) -> bool:
        if self.goal in case.assumed:
            return True  # a proof by contradiction: its hints are for the other case
        leading = _before_split(hints)
        self._follow_all(case, leading, effort, shares_kept=1)
        if len(leading) == len(hints):
            return self._conclude(case, effort)
        split, *later = hints[len(leading) :]
        parts = conjuncts(self._relation(split))
        if not within(0.3 * work_left(), lambda: all(map(case.proof.define, parts))):
            self._fail(case, split, "was not followed: its terms were not shown to be defined")
            return self._solve(case, later, effort)
        self._failures.pop(_Attempt(split, case.assumed), None)
        by_cases = partial(self._split, case, split, parts, later, effort)
        if case.assumed:
            return by_cases()
        return bool(within(0.8 * work_left(), by_cases)) or self._conclude(case, effort)

    def _split(
        self, case: _Case, hint: Hint, parts: Sequence[Term], later: list[Hint], effort: Effort
    ) -> bool:
        """A conjunction fails in one case for each part: where it is the first that does."""
        if not parts:
            self._stuck = case.assumed
            self._fail(case, hint, "did not lead to the conclusion")
            if is_solved := self._solve(case, later, effort):
                self._stuck = ()
                del self._failures[_Attempt(hint, case.assumed)]
            return is_solved
        sides = iter([(parts[0], parts[1:]), (negation(parts[0]), ())])

        def solve(inner: Proof) -> bool:
            assumed, rest = next(sides)
            assert assumed is not None  # the reader refuses what has no negation
            return self._split(_Case(inner, (*case.assumed, assumed)), hint, rest, later, effort)

        return case.proof.cases(parts[0], self.goal, solve)

    def _conclude(self, case: _Case, effort: Effort) -> bool:
        conclude = partial(_establish, case.proof, self.goal, effort)
        if not case.assumed:
            return conclude()
        # Nested splits make cases that cannot occur.
        facts = [*self.statement.hypotheses, *case.assumed]
        return bool(within(0.8 * work_left(), conclude)) or prove_contradiction(case.proof, facts)

    # Hints in one case

    def _follow_all(
        self, case: _Case, hints: Sequence[Hint], effort: Effort, shares_kept: int
    ) -> None:
        refuted = {tried for tried, failure in self._failures.items() if failure.counterexample}
        left = [h for h in hints if h not in case.followed and (h, case.assumed) not in refuted]
        for index, hint in enumerate(left):
            # Most hints end at once, so each may take two even shares, but never more than half.
            sharers = len(left) - index + shares_kept
            self._follow(case, hint, effort, work_left() / max(sharers / 2, min(sharers, 2)))

    def _follow(self, case: _Case, hint: Hint, effort: Effort, units: float) -> None:
        self._fail(case, hint, "was not applied in time" if hint.lemma else "was not proved")
        try:
            if hint.lemma is not None:
                is_done = within(units, partial(self._use, case, hint, hint.lemma, effort))
            else:
                is_done = within(0.8 * units, partial(self._have, case, hint, effort))
                if not is_done:
                    within(0.2 * units, partial(self._diagnose, case, hint, 0.15 * units))
        except KernelError as error:
            self._fail(case, hint, f"could not be followed: {error}")
            return
        if is_done:
            case.followed.add(hint)
            self._held.add(hint)
            del self._failures[_Attempt(hint, case.assumed)]

    def _fail(self, case: _Case, hint: Hint, reason: str) -> bool:
        self._failures[_Attempt(hint, case.assumed)] = FailedHint(
            f"{self._subject(case, hint)} {reason}"
        )
        return False

    def _subject(self, case: _Case, hint: Hint) -> str:
        assumed = " and ".join(plain_text(formula, self._names) for formula in case.assumed)
        where = f"where {assumed}, " if assumed else ""
        return f"{self.claim.path}:{hint.line}: {where}`{hint.text}`"

    def _relation(self, hint: Hint) -> Term:
        return self._names.formula(hint.relation)

    # `have`

    def _have(self, case: _Case, hint: Hint, effort: Effort) -> bool:
        formula = self._relation(hint)
        is_shown = self._by_repeated_uses(case, hint, formula, effort)
        is_shown = is_shown or _establish(case.proof, formula, effort)
        if is_shown:
            case.proof.note(formula)
        return is_shown

    def _by_repeated_uses(self, case: _Case, hint: Hint, general: Term, effort: Effort) -> bool:
        """`have REL for k ...` repeats the `use` lines just above it, at each value of k, where
        the lemma has an integer of that name."""
        if general.op != "forall":
            return False
        index = self._names.bound_names.get(general.args[0], [""])[0]
        earlier = self.claim.hints[: self.claim.hints.index(hint)]
        uses = []
        for use in reversed(earlier):
            if use.lemma is None or use not in case.followed:
                break
            _, lemma = self._cited(use.lemma)
            values, ranges, late = read_use(use.text, lemma, self._names)
            if not (ranges or late) and (index, "integer") in (x.data for x in lemma.variables):
                uses.append((use.lemma, values))

        def solve(inner: Proof, body: Term) -> bool:
            for fixed in sorted(filter(is_integer, body.free - general.free), key=repr):
                for name, values in reversed(uses):
                    self._obstacle(inner, name, {**values, index: fixed}, effort)
            return inner.establish(body, effort)

        return bool(uses) and case.proof.generalise(general, solve)

    def _diagnose(self, case: _Case, hint: Hint, units: float) -> None:
        """A counterexample shows it false or undefined. Without one it is only unproved."""
        from .counterexamples import find_counterexample

        search, printer = self.proof.search, Printer(self._names)
        context = (*self.claim.context, *(f"assume {printer.text(f)}" for f in case.assumed))
        lines = replace(self.claim, context=context).statement((hint.relation,))
        found = find_counterexample(Statement(lines), search, Effort.NORMAL, units)
        if found.evidence:
            certificate = certified(self.claim.name, "refuted", lines, found.evidence, search)
            failure = FailedHint(self._subject(case, hint), certificate)
            self._failures[_Attempt(hint, case.assumed)] = failure
            return
        unproved = "was not proved, and no counterexample was found"
        self._fail(case, hint, unproved)
        if (term := doubtful_term(case.proof, self._relation(hint))) is not None:
            doubt = f"{plain_text(term, self._names)} was not shown to be defined"
            self._fail(case, hint, f"{unproved}; {doubt}")
        elif notes := advice(case.proof, self._relation(hint)):
            self._fail(case, hint, "; ".join([unproved, *notes]))

    # `use`

    def _cited(self, name: str) -> tuple[str, Statement]:
        """The rule and the statement of a `use`: a claim, or else a textbook fact."""
        if name in self.claim.given:
            return "lemma", self.proof.search.checker.lemmas[name]
        return "textbook", textbook_fact(name)

    def _use(self, case: _Case, hint: Hint, name: str, effort: Effort) -> bool:
        if isinstance(verdict := self.claim.given.get(name), str):
            return self._fail(
                case, hint, f"was not applied: `{name}` was not proved, but {verdict}"
            )
        use = read_use(hint.text, self._cited(name)[1], self._names)
        if use.late:
            obstacle = self._obstacle_for_large(case.proof, name, use.values, use.late, effort)
        elif use.ranges:
            obstacle = self._obstacle_in_range(case.proof, name, use, effort)
        else:
            obstacle = self._obstacle(case.proof, name, use.values, effort)
        return obstacle is None or self._fail(case, hint, f"was not applied: {obstacle}")

    def _obstacle_in_range(self, proof: Proof, name: str, use: Use, effort: Effort) -> str | None:
        """Note each conclusion of a lemma, for every index in the ranges."""
        obstacle: str | None = None

        def solve(inner: Proof, body: Term) -> bool:
            nonlocal obstacle
            opened = inner.scope.names.meanings.maps[0].values()
            pairs = zip(use.ranges, opened, strict=False)
            at = {index: fixed for (index, _), fixed in pairs if isinstance(fixed, Term)}
            obstacle = self._obstacle(inner, name, _moved(use.values, at), effort)
            return obstacle is None and inner.establish(body, effort)

        for general in conjuncts(instantiated(self._cited(name)[1], use.values)[2]):
            for index, guard in reversed(use.ranges):
                general = forall(index, guard, general)
            if not proof.generalise(general, solve):
                return obstacle or "the kernel did not accept its range"
            proof.note(general)
        return None

    def _obstacle_for_large(
        self, proof: Proof, name: str, values: Mapping[str, Term | Axis], k: Term, effort: Effort
    ) -> str | None:
        """Note the conclusion of a lemma whose hypotheses hold from some index on."""
        obstacle: str | None = None

        def prepare(inner: Proof, fixed: Term, show: Callable[[Term], bool]) -> bool:
            nonlocal obstacle
            obstacle = self._obstacle(inner, name, _moved(values, {k: fixed}), effort, show)
            return obstacle is None

        general = for_large(k, instantiated(self._cited(name)[1], values)[2])
        if not proof.attempt(partial(prove_for_large, proof, general, prepare)):
            return obstacle or "the kernel did not accept its range"
        proof.note(general)
        return None

    def _obstacle(
        self,
        proof: Proof,
        name: str,
        values: Mapping[str, Term | Axis],
        effort: Effort,
        show: Callable[[Term], bool] | None = None,
    ) -> str | None:
        """Apply a proved lemma and note its conclusion, or say what stood in the way."""
        rule, lemma = self._cited(name)
        _, hypotheses, conclusion = instantiated(lemma, values)
        define_as_instances(proof, lemma, values)
        if variable := proof.undefined_value(lemma, values, effort):
            is_process = (variable, "process") in (x.data for x in lemma.variables)
            wanted = "defined, with each term known at its time" if is_process else "defined"
            return f"the value of `{variable}` was not shown to be {wanted}"
        for hypothesis in conjuncts(hypotheses):
            if prove_as_instance(proof, hypothesis):
                continue
            if not (show(hypothesis) if show else proof.establish(hypothesis, effort)):
                return f"its hypothesis {plain_text(hypothesis, self._names)} was not shown"
        if not proof.use(rule, name, lemma, values):
            return "the kernel did not accept these values"
        proof.note(conclusion)
        return None


def _moved(values: Mapping[str, Term | Axis], at: dict[Term, Term]) -> dict[str, Term | Axis]:
    return {x: substitute(v, at) if isinstance(v, Term) else v for x, v in values.items()}


def _before_split(hints: Sequence[Hint]) -> list[Hint]:
    return list(takewhile(lambda hint: not hint.is_split, hints))


def _establish(proof: Proof, formula: Term, effort: Effort) -> bool:
    if effort == Effort.FULL:  # by now its parts have failed one by one
        prove_jointly(proof, formula)
    return proof.establish(formula, effort)
