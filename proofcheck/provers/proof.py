"""A proof under construction. The kernel checks each step as it is added.

A method has the signature `prove(proof, goal) -> bool`. It is given one defined formula, adds
steps, and says whether the goal now holds. If it is cut short, the proof goes back to what it was.
If it gives up, so do the premises; the steps that it finished stay, as a memo of checked facts that
spares the next method the same side conditions. A certificate gets only those that it rests on.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import lru_cache, partial
from itertools import chain, count
from typing import Any, NamedTuple, TypeVar

from ..kernel.errors import KernelError, Rejected
from ..kernel.instances import is_total, sequence_conditions
from ..kernel.language.binding import apply, substitute
from ..kernel.language.domains import necessary, sufficient
from ..kernel.language.names import CONSTANTS, FUNCTIONS, Names
from ..kernel.language.shapes import Axis, axis_text
from ..kernel.language.statement import Statement
from ..kernel.language.terms import (
    COMPARISONS,
    TRUE,
    Term,
    conjuncts,
    declared_shape,
    gap,
    make,
    negation,
    subterms,
)
from ..kernel.rules import RULES
from ..kernel.rules.lemmas import textbook_fact
from ..kernel.rules.logic import arbitrary
from ..kernel.scope import Origin, Scope
from ..kernel.steps import Checker, record_step
from ..printing import Printer, plain_text
from .dispatch import Head, Stage, head_of
from .trace import traced
from .work import shortfalls, spend, within, work_left

log = logging.getLogger("proofcheck.search")
_REFERENCE = re.compile(r"@(\d+)")
_Kept = TypeVar("_Kept")
_GOAL_DEPTH = 24
_WORK_OF_A_TRY = 10
_WORK_ON_SIGNS = 300_000
_METHOD_SHARE = 0.9  # so that one method cannot starve a cheap one that follows it


class Effort(IntEnum):
    QUICK = 0  # to probe a side condition that may well be false
    NORMAL = 1
    FULL = 2


class Method(NamedTuple):
    prove: Callable[[Proof, Term], bool]
    heads: Head  # it is given no other goals
    stage: Stage
    effort: Effort  # the least at which it is tried

    @property
    def is_early(self) -> bool:
        return self.stage == Stage.EARLY


class Preparation(Method):
    """Stands among the methods, but is there to note premises, which stay whatever it returns."""


class _Mark(NamedTuple):
    """A state of a proof. Its tables only grow at the end, so their lengths describe them."""

    lengths: list[int]
    premises: int
    failures: dict[Term, Effort]


@lru_cache(maxsize=16)
def _by_head(methods: tuple[Method, ...]) -> dict[Head, list[Method]]:
    return {head: [m for m in methods if head in m.heads] for head in Head}


class Search:
    """What a proof and all its subproofs share."""

    def __init__(self, methods: Sequence[Method]) -> None:
        self.methods = methods
        self.methods_for = _by_head(tuple(methods))
        self.checker = Checker(RULES)
        self.lemmas: list[dict[str, Any]] = []  # as they stand in a certificate
        self.effort = Effort.FULL
        self.open_goals: list[tuple[Proof, Term]] = []
        self.ids = count(1)


class Proof:
    def __init__(self, search: Search, scope: Scope) -> None:
        self.search = search
        self.scope = scope
        self._records: dict[int, dict[str, Any]] = {}
        self._origins: dict[int, set[Origin]] = {}
        self._failures: dict[Term, Effort] = {}
        self._premises: dict[Term, None] = {}
        self._assumed: list[Term] = []  # the domains of the first `_read` have been noted
        self._read = 0
        self.hidden: frozenset[Term] = frozenset()  # premises that are set aside for a while
        self._kept: dict[Callable[[Proof], Any], Any] = {}
        self._kept_since = shortfalls()
        self._tables: list[Any] = [self._records, self._origins, *scope.own_tables()]

    @staticmethod
    def of(statement: Statement, search: Search) -> Proof:
        return Proof(search, Scope(statement.names)).knowing(*statement.hypotheses)

    @staticmethod
    def from_nothing(search: Search) -> Proof:
        """For facts without variables, such as those at a point."""
        return Proof(search, Scope(Names()))

    @property
    def effort(self) -> Effort:
        return self.search.effort

    def premises(self) -> list[Term]:
        """What methods build on: the hypotheses, what enclosing subproofs assume, what their being
        defined implies, and the noted facts. Other steps only served some goal."""
        while self._read < len(self._assumed):
            for term in subterms(self._assumed[self._read]):
                if term.free and (conditions := necessary(term)):
                    for condition in conditions:
                        if not self.holds(condition) and self.step("domain", condition, term=term):
                            self.note(condition)
            self._read += 1
        return list(self._premises)

    def note(self, formula: Term) -> None:
        """Make a formula that holds one of the premises."""
        self._premises |= dict.fromkeys(conjuncts(formula))
        self._failures = {}

    def _assume(self, formula: Term, is_sure: bool = False) -> None:
        (self.scope.add if is_sure else self.scope.suppose)(formula)
        self._assumed += conjuncts(formula)
        self.note(formula)

    def kept(self, create: Callable[[Proof], _Kept]) -> _Kept:
        """State that methods keep from one goal to the next in a (sub)proof. It must be a cache:
        it is made afresh once it may be half built, or may rest on what was taken back."""
        if self._kept_since != shortfalls():
            self._kept, self._kept_since = {}, shortfalls()
        if create not in self._kept:
            self._kept[create] = create(self)
        state: _Kept = self._kept[create]
        return state

    @contextmanager
    def without(self, is_idle: Callable[[Term], bool]) -> Iterator[None]:
        """Methods see only the other premises. Their steps stay, but not what they note."""
        idle = frozenset(filter(is_idle, self.premises()))
        before = self._premises, self._failures, self._kept, self._kept_since, self.hidden
        self._premises = {premise: None for premise in self._premises if premise not in idle}
        self._failures, self._kept, self.hidden = {}, {}, self.hidden | idle
        try:
            yield
        finally:
            self._premises, self._failures, self._kept, self._kept_since, self.hidden = before

    # Going back

    def attempt(self, work: Callable[[], bool]) -> bool:
        """Run `work` as a method is run: if it fails, what it did is taken back."""
        self.premises()  # what the assumptions imply is not its doing
        mark = self._mark()
        try:
            if work():
                return True
        except KernelError:
            self._take_back_premises(mark)
            self._kept = {}
            raise
        except BaseException:
            self._take_back(mark)
            raise
        self._take_back_premises(mark)
        return False

    def _mark(self) -> _Mark:
        return _Mark([*map(len, self._tables)], len(self._premises), self._failures)

    def _take_back(self, mark: _Mark) -> None:
        self._take_back_steps(mark)
        self._take_back_premises(mark)
        self._kept = {}

    def _take_back_steps(self, mark: _Mark) -> None:
        for table, length in zip(self._tables, mark.lengths, strict=True):
            _truncate(table, length)
        self.scope.forget_answers()
        self._failures = mark.failures

    def _take_back_premises(self, mark: _Mark) -> None:
        if len(self._premises) > mark.premises:
            _truncate(self._premises, mark.premises)
            self._failures, self._kept = mark.failures, {}

    # Goals

    def holds(self, goal: Term) -> bool:
        """Whether the kernel takes the goal as it stands, with no search."""
        return self.scope.holds(goal)

    def establish(self, goal: Term, effort: Effort = Effort.FULL) -> bool:
        """Search for a proof, with at most the effort that is being spent on the enclosing goal."""
        if self.holds(goal):
            return True
        if goal.op == "and":
            return all(self.establish(part, effort) for part in goal.args)
        search, outer_effort = self.search, self.search.effort
        effort = min(effort, outer_effort)
        if self._failures.get(goal, -1) >= effort or len(search.open_goals) >= _GOAL_DEPTH:
            return False
        if (self, goal) in search.open_goals:
            return False
        search.open_goals.append((self, goal))
        search.effort, before = effort, shortfalls()
        try:
            label = partial(plain_text, goal, self.scope.names)
            if traced(label, partial(self._searched, goal), no="not proved"):
                return True
        finally:
            search.open_goals.pop()
            search.effort = outer_effort
        if shortfalls() == before:  # or else more work may yet prove it
            self._failures = {**self._failures, goal: effort}  # a mark may hold the old table
        return False

    def _searched(self, goal: Term) -> bool:
        self.premises()
        if self.holds(goal) or self._tried(goal, is_early=True):
            return True
        needs_terms = goal.op in (*COMPARISONS, "invertible")
        if needs_terms and not all(map(self.define, goal.args)):
            return False
        return self.holds(goal) or self._tried(goal, is_early=False)

    def _tried(self, goal: Term, is_early: bool) -> bool:
        for method in self.search.methods_for[head_of(goal)]:
            if method.is_early == is_early and method.effort <= self.effort:
                spend(_WORK_OF_A_TRY)
                try:
                    if self._is_shown_by(method, goal):
                        return True
                except KernelError as error:
                    log.debug("%s gave up: %s", method.prove.__name__, error)
        return self.holds(goal)

    def _is_shown_by(self, method: Method, goal: Term) -> bool:
        function, is_noting = method.prove, isinstance(method, Preparation)
        steps, is_proved = len(self._records), False

        def run() -> bool:
            nonlocal is_proved
            has_news = function(self, goal) or len(self._records) > steps
            is_proved = bool(has_news) and self.holds(goal)
            return is_proved or is_noting

        def is_shown() -> bool:
            if len(self.search.open_goals) > 1:  # shares of shares would leave deep goals nothing
                return self.attempt(run) and is_proved
            return bool(
                within(_METHOD_SHARE * work_left(), partial(self.attempt, run)) and is_proved
            )

        return traced(function.__name__, is_shown, no="done" if is_noting else "gave up")

    def define(self, term: Term) -> bool:
        """Show that a term is defined."""
        return self.scope.is_defined(term) or self.establish(make("defined", term))

    def meet_conditions(self, term: Term) -> bool:
        """Show that a term is defined, from its arguments outward. It does not split an `if`."""
        if self.scope.is_defined(term):
            return True
        if term.op == "if" or not all(self.define(a) for a in term.args if a.op != "lambda"):
            return False
        ways = [make("and", *way) for way in sufficient(term)]
        efforts = (Effort.QUICK, Effort.FULL) if len(ways) > 1 else (Effort.FULL,)
        return any(self.establish(way, effort) for effort in efforts for way in ways)

    # Steps

    def step(self, rule: str, shows: Term, cites: Iterable[Term] = (), **fields: Any) -> bool:
        """Add a step if the kernel accepts it. Terms in `fields` are printed; a trailing
        underscore in a field's name is dropped. `cites` are steps that the rule reads."""
        return self._added(rule, shows, cites, fields, is_checked=True)

    def step_on_trust(self, rule: str, shows: Term, cites: Iterable[Term], **fields: Any) -> bool:
        """For a step that is dear to check, and that the caller has computed as the kernel will.
        The certificate's check still covers it."""
        return self._added(rule, shows, cites, fields, is_checked=False)

    def _added(
        self,
        rule: str,
        shows: Term,
        cites: Iterable[Term],
        fields: dict[str, Any],
        is_checked: bool,
        rests_on: Iterable[Origin] = (),
    ) -> bool:
        scope, identifier = self.scope, next(self.search.ids)
        cited = [i for formula in cites for i, shown in scope.steps.items() if shown is formula]
        mark = self._mark()
        spend(30 + len(scope.steps))
        try:
            printer = Printer(scope.names)
            record = {"id": identifier, "rule": rule, "from": cited, "shows": printer.text(shows)}
            for number, shown in scope.steps.items():
                if shown.op in COMPARISONS and gap(shown) not in shown.args:
                    printer.abbreviate(gap(shown), f"@{number}")
            record |= {name.rstrip("_"): _printed(printer, value) for name, value in fields.items()}
            scope.forget_answers()
            scope.used.clear()
            if is_checked:
                self.search.checker.check(scope, record)
            else:
                for term in (value for value in fields.values() if isinstance(value, Term)):
                    scope.is_defined(term)  # notes what that rests on
                record_step(scope, identifier, shows)
        except (KernelError, ValueError) as error:  # ValueError: an integer too long to print
            log.debug("rejected: %s, for %s with %s", error, shows, fields)
            self._take_back_steps(mark)
            return False
        except BaseException:  # the scope may have half of the step
            self._take_back_steps(mark)
            raise
        origins = {*scope.used, *rests_on, *cited, *map(int, _REFERENCE.findall(str(record)))}
        origins = {o for o in origins if o != identifier and (o in scope.steps or o in scope.facts)}
        record["from"] = sorted(origin for origin in origins if isinstance(origin, int))
        self._records[identifier], self._origins[identifier] = record, origins
        return True

    def algebra(self, shows: Term, form: Term | None = None) -> bool:
        """`shows`, because its gap expands to `form`, whose shape shows the sign."""
        if form is None:
            return self.define(shows) and self.step("algebra", shows)
        return self.define(shows) and self.define(form) and self.step("algebra", shows, as_=form)

    def textbook(self, name: str, shows: Term | None = None, /, **values: Term | Axis) -> bool:
        """Use a textbook fact, searching for its hypotheses. Dimensions are read off the values.
        Without `shows`, each conclusion gets a step."""
        return self.use("textbook", name, textbook_fact(name), values, shows)

    def use(
        self,
        rule: str,
        name: str,
        statement: Statement,
        values: Mapping[str, Term | Axis],
        shows: Term | None = None,
    ) -> bool:
        given, hypotheses, conclusion = instantiated(statement, values)
        wanted = conjuncts(conclusion) if shows is None else (shows,)
        if all(formula in self.scope.facts for formula in wanted):
            return True
        if self.undefined_value(statement, values) or not self.establish(hypotheses):
            return False
        return all(
            formula in self.scope.facts or self.step(rule, formula, name=name, with_=given)
            for formula in wanted
        )

    def undefined_value(
        self, statement: Statement, values: Mapping[str, Term | Axis], effort: Effort = Effort.FULL
    ) -> str | None:
        """The first variable whose value is not shown to be defined. A function must be so
        everywhere, and a sequence only where the statement reads it; a random one, also known."""
        terms, sizes = meanings(statement, values)
        for x, value in sorted(terms.items(), key=lambda pair: pair[1].op == "lambda"):
            needed = is_total(value) if value.op == "lambda" else make("defined", value)
            if x.data[1] in ("sequence", "process"):
                with suppress(Rejected):  # the statement takes the sequence as a whole
                    for way in sequence_conditions(statement, x):
                        if self.holds(needed := substitute(way, terms, sizes)):
                            break
            if not (self._is_met_by_signs(needed) or self.establish(needed, effort)):
                return str(x.data[0])
        return None

    def _is_met_by_signs(self, needed: Term) -> bool:
        """A sequence is mostly defined by the signs of the parameters. A search with the
        premises on all indices would first gather their instances, which is dear."""
        if self.holds(needed) or needed.is_random or not needed.binders:
            return self.holds(needed)
        with self.without(lambda premise: bool(premise.binders)):
            units = min(work_left() / 4, _WORK_ON_SIGNS)
            return bool(within(units, lambda: self.establish(needed, Effort.NORMAL)))

    # Subproofs

    def assuming(self, *formulas: Term) -> Proof:
        """A subproof. Its steps count only once `cases` or `generalise` takes them."""
        inner = Proof(self.search, self.scope.assuming([]))
        inner._premises, inner.hidden = dict.fromkeys(self.premises()), self.hidden
        for formula in formulas:
            inner._assume(formula)
        return inner

    def knowing(self, *formulas: Term) -> Proof:
        """As `assuming`, for formulas that hold with probability 1, as hypotheses do."""
        inner = self.assuming()
        for formula in formulas:
            inner._assume(formula, is_sure=True)
        return inner

    def cases(self, on: Term, goal: Term, solve: Callable[[Proof], bool] | None = None) -> bool:
        opposite = negation(on)
        if opposite is None or not self.define(on):
            return False
        branches = {}
        for name, case in (("then", on), ("otherwise", opposite)):
            inner = self.assuming(case)
            if not (solve(inner) if solve else inner.establish(goal)):
                return False
            branches[name] = inner.steps_for(goal)
        return self.step("cases", goal, (), on=on, **branches)

    def generalise(
        self,
        goal: Term,
        solve: Callable[[Proof, Term], bool] | None = None,
        stems: Sequence[str] = (),
    ) -> bool:
        """Open all leading quantifiers of the goal at new variables, and prove what is left."""
        inner, body = self.assuming(), goal
        names: list[str] = []
        while body.op == "forall":
            function = body.args[0]
            bound = function.args[0]
            usual = "k" if bound.data[1] == "integer" else "x" if bound.is_scalar else "v"
            wished = stems[len(names) :] or self.scope.names.bound_names.get(function, [usual])
            fixed = arbitrary(inner.unused_name(wished[0]), function)
            inner.scope.names.declare(fixed.data[0], fixed)
            names.append(fixed.data[0])
            guard, body = apply(function, fixed).args
            inner._assume(guard)
        if not (solve(inner, body) if solve else inner.establish(body)):
            return False
        return self.step("generalise", goal, fix=names, steps=inner.steps_for(body))

    def specialise(self, general: Term, *values: Term) -> Term | None:
        """A quantified fact at the given values, searching for its guards."""
        body = general
        for value in values:
            guard, body = apply(body.args[0], value).args
            if not (self.define(value) and (guard is TRUE or self.establish(guard))):
                return None
        is_shown = body in self.scope.facts or self.step("specialise", body, of=general, at=values)
        return body if is_shown else None

    def witness(self, goal: Term, value: Term) -> bool:
        """`P for some x`, by a search for P at this value."""
        is_met = self.define(value) and self.establish(apply(goal.args[0], value))
        return is_met and self.step("witness", goal, at=value)

    def obtain(self, some: Term, goal: Term, solve: Callable[[Proof], bool], stem: str) -> bool:
        """Prove a goal in a subproof that has, in place of `P for some x`, P at a new variable."""
        inner = self.assuming()
        fixed = arbitrary(inner.unused_name(stem), some.args[0])
        inner.scope.names.declare(fixed.data[0], fixed)
        inner._premises.pop(some, None)
        inner._assume(apply(some.args[0], fixed))
        if not (solve(inner) and inner.holds(goal) and self.holds(some)):
            return False
        # Its steps were checked as they were made. These subproofs nest, one for each premise,
        # and a replay at each level would cost more than the search.
        fields = {"of": some, "fix": fixed.data[0], "steps": inner.steps_for(goal)}
        origins = {*inner.origins_of(goal), *self.origins_of(some)}
        return self._added("obtain", goal, (), fields, is_checked=False, rests_on=origins)

    def unused_name(self, stem: str) -> str:
        options = chain([stem], (f"{stem}{n}" for n in count(1)))
        reserved = (*CONSTANTS, *FUNCTIONS)
        return next(o for o in options if o not in self.scope.names.meanings and o not in reserved)

    # The finished proof

    def origins_of(self, goal: Term) -> set[Origin]:
        """The steps and assumptions that a goal, which holds, rests on."""
        self.scope.forget_answers()
        self.scope.used.clear()
        self.scope.require(goal, "the goal")
        return self._closure(self.scope.used)

    def _closure(self, origins: Iterable[Origin]) -> set[Origin]:
        found = set(origins)
        waiting = list(found)
        while waiting:
            origin = waiting.pop()
            new = self._origins.get(origin, set()) - found if isinstance(origin, int) else set()
            found |= new
            waiting += new
        return found

    def steps_for(self, goal: Term) -> list[dict[str, Any]]:
        origins = self.origins_of(goal)
        return [record for number, record in self._records.items() if number in origins]

    def steps_stating(self, formulas: Sequence[Term]) -> list[dict[str, Any]]:
        """The steps that show just these formulas, with those that they rest on."""
        origins = self._closure(i for i, shown in self.scope.steps.items() if shown in formulas)
        return [record for number, record in self._records.items() if number in origins]


def _truncate(table: dict[Any, Any], length: int) -> None:
    while len(table) > length:
        table.popitem()


def meanings(
    statement: Statement, values: Mapping[str, Term | Axis]
) -> tuple[dict[Term, Term], dict[str, Axis]]:
    """The values by variable, and the sizes that are given or that their shapes imply."""
    sizes = {name: value for name, value in values.items() if not isinstance(value, Term)}
    terms: dict[Term, Term] = {}
    for declared in statement.variables:
        value = values.get(declared.data[0])
        if isinstance(value, Term):
            terms[declared] = value
            for axis, actual in zip(
                declared.shape, declared_shape(value, declared.data[1]), strict=True
            ):
                if isinstance(axis, str):
                    sizes.setdefault(axis, actual)
    return terms, sizes


def instantiated(
    statement: Statement, values: Mapping[str, Term | Axis]
) -> tuple[dict[str, Term | str], Term, Term]:
    """The `with` of a step, and the statement's hypotheses and conclusion at those values."""
    terms, sizes = meanings(statement, values)
    given: dict[str, Term | str] = {
        declared.data[0]: terms.get(declared) or axis_text(sizes[declared.data[0]])
        for declared in statement.variables
    }
    hypotheses, conclusion = (
        substitute(make("and", *formulas), terms, sizes)
        for formulas in (statement.hypotheses, statement.conclusions)
    )
    return given, hypotheses, conclusion


def _printed(printer: Printer, value: Any) -> Any:
    if isinstance(value, Term):
        return printer.function_text(value) if value.op == "lambda" else printer.text(value)
    if isinstance(value, dict):
        return {key: _printed(printer, item) for key, item in value.items()}
    return [_printed(printer, item) for item in value] if isinstance(value, list | tuple) else value


def renumbered(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The same steps with the ids 1, 2, 3 ..., which show no trace of the search."""
    numbers = {old: new for new, old in enumerate(_ids(steps), 1)}

    def rewritten(value: Any) -> Any:
        if isinstance(value, str):
            return _REFERENCE.sub(lambda match: f"@{numbers[int(match[1])]}", value)
        if isinstance(value, list):
            return [rewritten(item) for item in value]
        if not isinstance(value, dict):
            return value
        record = {key: rewritten(item) for key, item in value.items()}
        if _is_step(value):
            record |= {
                "id": numbers[value["id"]],
                "from": sorted(numbers[i] for i in value["from"]),
            }
        return record

    return [rewritten(step) for step in steps]


def _is_step(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("id"), int)


def _ids(steps: list[Any]) -> Iterator[int]:
    for step in filter(_is_step, steps):
        for value in step.values():
            if isinstance(value, list):
                yield from _ids(value)
        yield step["id"]
