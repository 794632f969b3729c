"""The order in which ways of finding a point are tried, and the record of what they found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...kernel.language.terms import FALSE, Term
from ...kernel.numerics.evaluate import DEFAULT_DIGITS
from ...sampling.drawing import SEED
from ...sampling.evolution import evolved
from ...sampling.extremes import failing_points
from ...sampling.floats import CLEAR, Batch
from ...sampling.question import Question
from ...sampling.sequences import with_formulas
from ...sampling.shrinking import shrunk
from ...sampling.space import Space, taken
from ...sampling.trial import Trial
from ..enclosures.derivation import long_parts
from ..proof import Effort, Search
from ..work import within
from .algebraic import algebraic_points
from .evidence import evidence_at, evidence_for
from .smt import solved
from .verdicts import Miss

_SCANNED = 30_000
_LONG = 100
_Sizes = dict[str, int]


class Find(NamedTuple):
    trial: Trial
    point: Batch
    evidence: dict[str, Any]


class Hunt:
    """Its results are kept in fields, so that they outlast an interruption."""

    def __init__(self, questions: Sequence[Question], search: Search, polish: float = inf) -> None:
        """`polish` is the work that may go into making a find simpler."""
        self.find: Find | None = None
        self._polish = polish
        self._asked, self._search = questions, search
        self._questions: list[Question] = []
        self._rng = np.random.default_rng(SEED)
        self._passed: dict[Question, set[int]] = {question: set() for question in questions}
        self._checked: set[int] = set()
        self._is_in_doubt = False
        self._patience = 0  # how many more points the kernel may leave undecided

    @property
    def samples(self) -> int:
        """Distinct points that passed; none if some point seems to fail but cannot be certified."""
        return 0 if self._is_in_doubt else min(map(len, self._passed.values()), default=0)

    def run(self, effort: Effort) -> None:
        self._patience = (3, 12, 30)[effort]
        for asked in self._asked:
            still = asked.at_rest() if asked.goal is FALSE else []
            by_family = zip_longest(asked.realised(), asked.with_terms_set())
            for question in (*still, *filter(None, chain.from_iterable(by_family))):
                self._questions.append(question)
                self._passed[question] = self._passed[asked]
        for question, sizes, method in self._attempts(effort):
            if self._patience <= 0:
                return
            if method(question, sizes):
                within(self._polish, partial(self._lower_dimensions, method, effort))
                self._simplify()
                return

    def glance(self, count: int = 400) -> None:
        """One batch for the plainest families, where there are many questions to ask."""
        self._patience = 2
        for asked in self._asked:
            for question in asked.realised(most=2):
                self._passed[question] = self._passed[asked]
                method: Callable[[Question, _Sizes], bool]
                method = partial(self._sample, count=count, checks=2, reach=8, is_hasty=True)
                if not question.variables:
                    method = partial(self._evaluate, effort=Effort.QUICK)
                for sizes in question.sizes(1 if question.realisation else 2, 3):
                    if self._patience > 0 and method(question, sizes):
                        self._simplify()
                        return

    def climb(self) -> None:
        """A short evolution for the plainest family, in dimension 1."""
        for question in (each for asked in self._asked for each in asked.realised(most=1)):
            if question.variables and self._evolve(question, question.sizes(1, 1)[0], 60, True):
                self._simplify()
                return

    def _attempts(
        self, effort: Effort
    ) -> Iterator[tuple[Question, _Sizes, Callable[[Question, _Sizes], bool]]]:
        def each(
            method: Callable[[Question, _Sizes], bool],
            largest: int,
            most: int = 3,
            questions: Sequence[Question] = self._questions,
        ) -> Iterator[tuple[Question, _Sizes, Callable[[Question, _Sizes], bool]]]:
            for question in questions:
                if question.variables:
                    yield from ((question, s, method) for s in question.sizes(largest, most))

        for question in self._questions:
            if not question.variables:
                for sizes in question.sizes((4, 12, 40)[effort], 3):
                    yield question, sizes, partial(self._evaluate, effort=effort)
        first = partial(self._sample, count=96, checks=2, is_hasty=effort == Effort.QUICK)
        yield from each(first, 2)
        # A slip in a sum often shows only at a rare table or after many terms. Both are cheap.
        refutable = [q for q in self._questions if q.goal is not FALSE]
        sums = [q for q in refutable if q.has_ranges and not (q.realisation or q.is_stepwise)]
        long = partial(self._sample, count=64, checks=1, is_wide=True, reach=2 * _LONG, at=_LONG)
        yield from each(long, 1, 1, sums)
        yield from each(partial(self._sample, count=1000, checks=1), 1, 1, sums)
        if effort == Effort.QUICK:
            return
        # The worst function of a class is a rare draw, but is often one of a single variable.
        realised = [q for q in self._questions if q.realisation and q.goal is not FALSE]
        # Few draws meet two classes at once, or lie in a set. A rotation needs a plane.
        for question in [q for q in realised if any(p.unmet for p in q.plans[0])][:1]:
            has_map = any(map(_is_map, question.statement.variables))
            sieve = partial(self._sample, count=100, tries=30 if has_map else 6, reach=16)
            yield question, question.sizes(1 + has_map, 1)[-1], sieve
        yield from each(partial(self._sample, count=1500), 1, 1, realised)
        yield from each(partial(self._evolve, generations=40, by_sides=True), 1, 1, realised)
        formulas = [one for question in self._questions for one in with_formulas(question)]
        for question in formulas:
            evaluate = partial(self._evaluate, effort=Effort.NORMAL)
            sample = partial(self._sample, count=300, checks=1)
            yield question, question.sizes(1, 1)[0], sample if question.variables else evaluate
        edges = [edge for question in self._questions for edge in question.on_edges()]
        yield from each(partial(self._sample, count=500, closest=2), 3, 7)
        yield from each(partial(self._sample, count=500, closest=3, is_wide=True), 2)
        yield from each(partial(self._sample, count=100), 2, 1, edges[:6])
        yield from each(self._sample_far, 1)
        short = [question for question in self._questions if not question.has_ranges]
        yield from each(self._scan_integers, 1, 1, short)
        coupled = [question for question in self._questions if question.has_unsolved_equations]
        yield from each(self._try_algebraic, 1, 1, short)
        yield from each(partial(self._sample, count=200, tries=200), 2, 1, coupled)
        yield from each(partial(self._sample, count=200, tries=20), 4, 1, coupled)
        yield from each(partial(self._sample, count=200), 4, 1)
        yield from each(partial(self._evolve, generations=60), 3, 1)
        yield from each(partial(self._evolve, generations=60, by_sides=True, is_wide=True), 2, 1)
        yield from each(self._try_extremes, 1, 1, short)
        if effort == Effort.NORMAL:
            return
        yield from each(partial(self._sample, count=200, is_wide=True), 3, 2, edges[:20])
        yield from each(partial(self._sample, count=2000, closest=4), 5, 4)
        yield from each(partial(self._sample, count=3000, closest=20, is_wide=True), 3, 1)
        yield from each(partial(self._sample, count=200, tries=100), 4, 1, coupled)
        yield from each(self._solve, 2, 1)
        yield from each(partial(self._sample, count=30), 12, 1)
        for is_wide in (False, True, False):
            for by_sides in (True, False):
                evolve = partial(self._evolve, generations=250, by_sides=by_sides, is_wide=is_wide)
                yield from each(evolve, 3 if is_wide else 4, 1)
        yield from each(partial(self._sample, count=1000, is_wide=True), 2, 1, formulas)
        yield from each(self._try_extremes, 1, 1, [q for q in self._questions if q.has_ranges])

    # Each method says whether it found a point.

    def _evaluate(self, question: Question, sizes: _Sizes, effort: Effort) -> bool:
        reach = 1000 if effort == Effort.QUICK else 20_000
        if long_parts(question.goal):  # floats would step for long, and still not get there
            if effort == Effort.QUICK:
                return False
            reach = 2
        trial = Trial(question, Space([], sizes, reach))
        judgement = trial.judge({})
        if effort == Effort.QUICK and not (judgement.fails[0] and not judgement.rough[0]):
            if question.goal is not FALSE:
                return False
        for digits in (DEFAULT_DIGITS, 400, 2000)[: effort + 1]:
            answer = evidence_at(question, trial.space, {}, self._search, digits)
            if answer is not Miss.UNDECIDED:
                break
        if isinstance(answer, dict):
            self.find = Find(trial, {}, answer)
        elif answer is Miss.HOLDS or (
            answer is Miss.UNDECIDED and not (judgement.fails[0] or judgement.rough[0])
        ):
            self._passed.get(question, set()).add(hash(tuple(sizes.values())))
        return isinstance(answer, dict)

    def _sample(
        self,
        question: Question,
        sizes: _Sizes,
        count: int,
        checks: int = 4,
        closest: int = 0,
        is_wide: bool = False,
        reach: int = 48,
        tries: int = 0,
        is_hasty: bool = False,
        at: int = 0,
    ) -> bool:
        """`closest` points that pass narrowly are checked exactly: floats miss small violations.

        If it `is_hasty`, no recurrence is run to its end on the word of floats that cut it short.
        Integers are put as near `at` as they may be, if it is given.
        """
        for plan in question.plans:
            trial = Trial(question, Space(plan, sizes, reach))
            if tries:
                batch = trial.space.sieve(self._rng, count, tries)
            else:
                batch = trial.space.draw(self._rng, count, is_wide)
            if not batch:
                continue
            if at:
                far = {x: np.full_like(v, at) for x, v in batch.items() if x.data[1] == "integer"}
                batch = trial.space.repaired(batch | far)
            judgement = trial.judge(batch)
            passes = np.flatnonzero(judgement.is_inside & ~judgement.fails & ~judgement.rough)
            self._passed.get(question, set()).update(_keys(sizes, taken(batch, passes)))
            narrow = passes[judgement.margin[passes] < CLEAR][:closest]
            slow = trial.borderline(batch, judgement) if closest and not is_wide else []
            for row in (*trial.suspects(batch, judgement, checks), *narrow, *slow):
                if judgement.rough[row] and (is_wide or (is_hasty and question.is_stepwise)):
                    continue
                answer = self._check(trial, taken(batch, [row]))
                if answer is None:
                    return True
                # Floats try only the first terms of a formula, so its hypotheses may well fail.
                is_guess = is_wide or question.formulas
                if answer is Miss.UNDECIDED and judgement.fails[row] and not is_guess:
                    self._is_in_doubt |= bool(judgement.margin[row] < -CLEAR)
                    self._patience -= 1
                    if self._patience <= 0:
                        return False
        return False

    def _sample_far(self, question: Question, sizes: _Sizes) -> bool:
        """Long sums and recurrences, at few points."""
        if not (question.has_ranges and any(x.data[1] == "integer" for x in question.variables)):
            return False
        reach = 1000 if question.is_stepwise else 20_000
        return any(self._sample(question, sizes, 50, 2, 0, True, reach) for _ in range(3))

    def _scan_integers(self, question: Question, sizes: _Sizes) -> bool:
        """Every value of each integer up to a limit: with floors, margins give no direction."""
        trial = Trial(question, Space(question.plans[0], sizes))
        if not all(x.is_scalar for x in question.variables):
            return False
        for x in (x for x in question.variables if x.data[1] == "integer"):
            batch = trial.space.draw(self._rng, _SCANNED)
            batch = trial.space.repaired(batch | {x: np.arange(_SCANNED * 1.0).reshape(-1, 1, 1)})
            judgement = trial.judge(batch)
            rows = np.flatnonzero(judgement.fails & (judgement.grade == 0))[:2]
            if any(self._check(trial, taken(batch, [row])) is None for row in rows):
                return True
        return False

    def _try_extremes(self, question: Question, sizes: _Sizes) -> bool:
        return self._try_exact(question, sizes, failing_points(question, sizes))

    def _try_algebraic(self, question: Question, sizes: _Sizes) -> bool:
        return self._try_exact(question, sizes, algebraic_points(question))

    def _try_exact(
        self, question: Question, sizes: _Sizes, points: Iterator[dict[Term, Term]]
    ) -> bool:
        for values in islice(points, 3):
            answer = evidence_for(question, values, sizes, self._search, {})
            if isinstance(answer, dict):
                self.find = Find(Trial(question, Space([], sizes)), {}, answer)
                return True
        return False

    def _evolve(
        self,
        question: Question,
        sizes: _Sizes,
        generations: int,
        by_sides: bool = False,
        is_wide: bool = False,
    ) -> bool:
        trial = Trial(question, Space(question.plans[0], sizes, 24))
        # An equation gives no slope to follow, and a solved system leaves no simple fractions.
        if question.goal.op == "=" or any(placement.linear for placement in trial.space.plan):
            return False
        start = trial.space.draw(self._rng, 400, is_wide)
        return self._check_near(trial, evolved(trial, start, self._rng, generations, by_sides))

    def _solve(self, question: Question, sizes: _Sizes) -> bool:
        point = solved(question, sizes)
        trial = Trial(question, Space(question.plans[0], sizes))
        return point is not None and (
            self._check_near(trial, point) or self._check(trial, point) is None
        )

    def _check_near(self, trial: Trial, point: Batch) -> bool:
        batch = trial.roundings(point)
        rows = np.flatnonzero(trial.judge(batch).fails)[:4]
        return any(self._check(trial, taken(batch, [row])) is None for row in rows)

    def _check(self, trial: Trial, point: Batch) -> Miss | None:
        realisation = trial.question.realisation
        has_tables = any(x.data[1] == "sequence" for x in point)
        has_sequences = (
            has_tables or trial.question.spread or (realisation and realisation.sequences)
        )
        if has_sequences and trial.question.goal is not FALSE:
            # Evidence about a sequence or a tree is dear, so the simplest point nearby goes first.
            if any(self._put_to_kernel(trial, near) is None for near in shrunk(trial, point)[:1]):
                return None
        return self._put_to_kernel(trial, point)

    def _put_to_kernel(self, trial: Trial, point: Batch) -> Miss | None:
        (key,) = _keys(trial.space.sizes, point)
        key = hash((key, trial.question.goal))
        if key in self._checked:
            return Miss.OUTSIDE
        self._checked.add(key)
        answer = evidence_at(trial.question, trial.space, point, self._search)
        if isinstance(answer, Miss):
            return answer
        self.find = Find(trial, point, answer)
        return None

    def _lower_dimensions(self, method: Callable[[Question, _Sizes], bool], effort: Effort) -> None:
        """Look harder in the dimensions below those of the find."""
        assert self.find
        question, found = self.find.trial.question, self.find.trial.space.sizes
        if not self.find.point or question.goal is FALSE:
            return
        for sizes in question.sizes(max(found.values(), default=1), 30):
            if sum(sizes.values()) < sum(found.values()) and all(
                sizes[d] <= found[d] for d in found
            ):
                if (
                    self._sample(question, sizes, 600)
                    or self._sample(question, sizes, 600, is_wide=True)
                    or self._evolve(question, sizes, 30 if effort == Effort.QUICK else 120)
                ):
                    return

    def _simplify(self) -> None:
        within(self._polish, self._shrink)

    def _shrink(self) -> None:
        assert self.find
        trial = self.find.trial
        if trial.question.goal is not FALSE:
            chain = shrunk(trial, self.find.point)
            any(self._check(trial, point) is None for point in chain[:3] + chain[3::4])


def _is_map(x: Term) -> bool:
    return x.data[1] == "function" and x.shape[0] != 1


def _keys(sizes: _Sizes | Any, batch: Batch) -> list[int]:
    rows = np.concatenate([v.reshape(len(v), v[:1].size) for v in batch.values()], axis=1) + 0.0
    return [hash((*sizes.values(), row.tobytes())) for row in rows]
