"""`given_claim`: runs a user's test at points that meet a claim's hypotheses."""

from __future__ import annotations

import functools
import inspect
import itertools
import os
from collections.abc import Callable, Mapping
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from ..api import read_claims
from ..claims.lines import logical_lines
from ..claims.model import Claim
from ..errors import BadInput
from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import COMPARISONS, Term, conjuncts, is_function, make, number
from ..printing import plain_text
from ..sampling.arrays import Array
from ..sampling.drawing import drawn, is_feasible
from ..sampling.families import Unfit
from ..sampling.floats import Batch, shape_of
from ..sampling.noise import Estimates
from ..sampling.outcomes import choices_for
from ..sampling.plan import Placement, placements
from ..sampling.question import Question, for_example
from ..sampling.sorts import TABLE
from ..sampling.space import taken
from ..sampling.trees import Outcome
from .callables import ConvexSet, Function, Sequence

_BATCH = 64


class Point:
    """Values of a claim's variables that meet its hypotheses. `given_claim` makes these."""

    def __init__(
        self, question: Question, batch: Batch, sizes: dict[str, int], outcome: Outcome
    ) -> None:
        self._question, self._batch, self._sizes, self._outcome = question, batch, sizes, outcome
        self._realisation, self._spread = question.realisation, question.spread
        self._statement = (self._spread.original if self._spread else question).statement
        self._estimates = Estimates(batch, sizes)

    def __getitem__(self, expression: str) -> Any:
        """A variable, a `let` or any expression: a number, a 1-D vector or a 2-D matrix."""
        return self._value(self._term(expression))

    @property
    def left(self) -> Any:
        """The left side of the one relation that the claim shows."""
        return self._value(self._relation().args[0])

    @property
    def right(self) -> Any:
        """Its right side."""
        return self._value(self._relation().args[1])

    @property
    def outcomes(self) -> list[tuple[float, Point]]:
        """Each outcome of the tree: its probability, and the point there."""
        if self._spread is None:
            return [(1.0, self)]
        tree, question = self._spread.tree, self._question
        return [
            (self._at(tree.probability(each), {}), Point(question, self._batch, self._sizes, each))
            for each in tree.form.outcomes
        ]

    def assert_close(
        self, actual: ArrayLike, expression: str | None = None, *, rtol: float = 0.0
    ) -> None:
        """Fail unless `actual` is the expression's value, up to the rounding error at this point.

        The default is the value of the claim's equation. `rtol` allows a further error, relative
        to the largest entry, as an iterative method needs.
        """
        __tracebackhide__ = True
        if expression is None and self._relation().op != "=":
            raise BadInput("the claim is no equation; name the expression to compare with")
        term = self._relation().args[0] if expression is None else self._term(expression)
        expected, found = np.asarray(self._value(term)), np.asarray(actual)
        text = plain_text(term, self._statement.names)
        column = (*expected.shape, 1, 1)[:2]
        if found.shape not in (expected.shape, column) and not found.size == expected.size == 1:
            raise AssertionError(f"the shape is {found.shape}, but {text} has {expected.shape}")
        # The code under test may follow either side of an equation, and inherit its rounding.
        equations = [c.args for c in self._statement.conclusions if c.op == "=" and term in c.args]
        sides = dict.fromkeys([term, *(side for pair in equations for side in pair)])
        error = sum(float(self._estimates.error(self._plain(side))[0]) for side in sides)
        hypothesis.assume(np.isfinite(error))
        if found.dtype == np.float32:
            error *= 2.0**29 / 1000  # its longer rounding, less most of the safety factor
        error += rtol * np.abs(expected).max()
        distance = np.abs(found.reshape(expected.shape) - expected).max()
        if not distance <= error:
            raise AssertionError(
                f"off by {distance:.3g}, where rounding explains {error:.3g}\n"
                f"found:\n{found}\n{text}:\n{expected}"
            )

    def __repr__(self) -> str:
        variables = self._statement.variables
        text = self._listed(variables)
        if self._spread:
            randoms = [x for x in variables if x.is_random]
            rows = (f"{p:g}: {point._listed(randoms)}" for p, point in self.outcomes)
            text += f", outcomes=[{'; '.join(rows)}]"
        return f"Point({text})"

    def _listed(self, variables: list[Term]) -> str:
        values: dict[str, Any] = {}
        for x in variables:
            name = x.data[0]
            value = self._variable(x)
            values[name] = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        return ", ".join(f"{name}={value}" for name, value in values.items())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would print how the point was built

    def _relation(self) -> Term:
        first, *others = self._statement.conclusions
        if others or first.op not in COMPARISONS:
            raise BadInput("the claim shows no single comparison; name the expression you mean")
        return first

    def _term(self, expression: str) -> Term:
        try:
            text = " ".join(line.text for line in logical_lines(expression, "<expression>"))
            return self._statement.names.term(text)
        except KernelError as error:
            raise BadInput(f"{expression!r}: {error}") from None

    def _variable(self, x: Term) -> Any:
        if x.data[1] == "dim":
            return self._sizes[x.data[0]]
        if is_function(x):
            return (ConvexSet if x.data[1] == "set" else Function)(x, self._at, self._described(x))
        if x.data[1] in ("sequence", "process"):
            return Sequence(x, self._at, self._described(x))
        return self._at(x, {}) if x.is_random else _as_given(x, self._batch[x][0])

    def _described(self, x: Term) -> str:
        if self._spread and x.is_random:
            times = range(self._spread.tree.form.end + 1)
            terms = (self._plain(make("apply", x, number(time))) for time in times)
            return f"{np.squeeze([self._estimates.value(term) for term in terms]).tolist()}..."
        if x in self._batch:
            return f"{np.squeeze(TABLE.terms(self._batch[x])).tolist()}..."
        assert self._realisation
        if member := self._realisation.members.get(x):
            drawn = {name: p for name, p in member.parameters.items() if p in self._batch}
            parts = (f"{name}={np.squeeze(self._batch[p]).tolist()}" for name, p in drawn.items())
            return f"{member.family}({', '.join(parts)})"
        firsts = [p for term, p in self._realisation.firsts.items() if term.args[0] is x]
        starts = "".join(f" from {np.squeeze(self._batch[p]).tolist()}" for p in firsts[-1:])
        return f"<as the hypotheses say{starts}>"

    def _plain(self, term: Term) -> Term:
        term = self._spread.at(term, self._outcome) if self._spread else term
        try:
            return self._realisation.plain(term) if self._realisation else term
        except Unfit:  # this family has no formula for it, but another may
            hypothesis.reject()

    def _value(self, term: Term) -> Any:
        return self._variable(term) if term.op == "var" else self._at(term, {})

    def _at(self, term: Term, arguments: Mapping[Term, ArrayLike]) -> Any:
        classes = {(h.op, h.args[0]) for h in self._statement.hypotheses if h.args}
        if term.op == "prox" and term.args[0].op == "var":
            if classes.isdisjoint((op, term.args[0]) for op in ("convex", "strongly_convex")):
                raise BadInput(f"prox needs `{term.args[0].data[0]}` to be declared convex")
        given = {}
        for x, argument in arguments.items():
            rows, _ = shape_of(x, self._sizes)
            if np.size(argument) != rows:
                raise BadInput(f"the argument has {np.size(argument)} entries, and needs {rows}")
            given[x] = np.asarray(argument, float).reshape(1, rows, 1)
        estimates = Estimates(self._batch | given, self._sizes)
        value = estimates.value(self._plain(term))[0]
        # Hypothesis fails the test if this leaves it no points.
        hypothesis.assume(np.isfinite(value).all() and not estimates.is_rough[0])
        return _as_given(term, value)


def _as_given(term: Term, value: Array) -> Any:
    if term.is_scalar:
        is_whole = term.op == "var" and term.data[1] == "integer"
        return int(value[0, 0]) if is_whole else value[0, 0] + 0.0
    return (value[:, 0] if term.shape[1] == 1 else value) + 0.0  # a copy, free to be overwritten


def given_claim(
    claims: str | os.PathLike[str],
    name: str | None = None,
    *,
    max_dim: int = 6,
    settings: hypothesis.settings | None = None,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Run a test at points that meet the hypotheses of a claim, and shrink a failure.

    `claims` is claim text, a path or a bundled paper; `name` picks one claim of several. A test's
    parameter that is named after a variable gets its value, one named `point` gets the `Point`,
    and the rest are left to pytest. The claim itself is not proved here.
    """
    if not 1 <= max_dim <= 100:
        raise BadInput(f"max_dim={max_dim}: give a dimension from 1 to 100")
    claim = _one_claim(claims, name)
    statement = Statement([*claim.context, *(f"show {text}" for text in claim.shows)])
    variables = {x.data[0]: x for x in statement.variables}
    points = _points(statement, max_dim)

    def decorate(test: Callable[..., None]) -> Callable[..., None]:
        parameters = inspect.signature(test).parameters
        ours = [key for key in parameters if key == "point" or key in variables]
        if not ours:
            names = ", ".join(["point", *variables])
            raise BadInput(f"{test.__name__} takes none of the parameters {names}")

        def run(*args: Any, point: Point, **others: Any) -> None:
            __tracebackhide__ = True
            values = {k: point if k == "point" else point._variable(variables[k]) for k in ours}
            test(**dict(zip(theirs, args, strict=False)), **others, **values)

        # Hypothesis copies this place, and pytest shows it at the top of a failure.
        code = inspect.unwrap(test).__code__
        run.__code__ = run.__code__.replace(
            co_filename=code.co_filename, co_firstlineno=code.co_firstlineno
        )
        functools.update_wrapper(run, test)
        theirs = [key for key in parameters if key not in ours]
        kept = [parameters[key] for key in theirs]
        last = inspect.Parameter("point", inspect.Parameter.KEYWORD_ONLY)
        run.__signature__ = inspect.Signature([*kept, last])  # type: ignore[attr-defined]
        base = settings or hypothesis.settings(deadline=None)
        checks = hypothesis.HealthCheck
        quiet = {*base.suppress_health_check, checks.function_scoped_fixture, checks.too_slow}
        chosen = hypothesis.settings(
            base,
            suppress_health_check=[*quiet, checks.filter_too_much],
            # It would trace the evaluator slowly, and then blame a line of `assert_close`.
            phases=[phase for phase in base.phases if phase is not hypothesis.Phase.explain],
        )
        return chosen(hypothesis.given(point=points)(run))

    return decorate


def _one_claim(claims: str | os.PathLike[str], name: str | None) -> Claim:
    first, *others = read_claims(claims, () if name is None else [name])
    if others:
        names = ", ".join(claim.name for claim in (first, *others))
        raise BadInput(f"there are several claims; name one of {names}")
    if first.kind != "claim":
        raise BadInput(f"{first.place}: `{first.name}` is a `{first.kind}`, not a `claim`")
    return first


def _commuting_last(batch: Batch) -> Batch:
    """The very simplest matrices commute and hide bugs, so shrinking could not move to them."""
    squares = [x for x in batch.values() if x.shape[1] == x.shape[2] > 1]
    commuting = np.zeros(max(map(len, batch.values())))
    for a, b in itertools.combinations(squares, 2):
        if a.shape == b.shape:
            commuting += np.isclose(a @ b, b @ a).all(axis=(1, 2))
    return taken(batch, np.argsort(commuting, kind="stable"))


def _points(statement: Statement, max_dim: int) -> st.SearchStrategy[Point]:
    names = [x.data[0] for x in statement.variables if x.data[1] == "dim"]
    choices = choices_for(for_example(statement))
    if not choices:
        raise BadInput("no family of functions is known that has all the declared properties")

    @functools.cache
    def plan_for(question: Question) -> list[Placement]:
        variables = [x for x in question.statement.variables if x.data[1] != "dim"]
        variables = question.realisation.unknowns(variables) if question.realisation else variables
        return placements(variables, conjuncts(question.hypotheses))

    @functools.lru_cache(maxsize=32)
    def batch_for(question: Question, dimensions: tuple[int, ...], seed: int) -> Batch | None:
        sizes, plan = dict(zip(names, dimensions, strict=True)), plan_for(question)
        if not is_feasible(plan, sizes) or not question.is_faithful(sizes):
            return None
        hypotheses = question.hypotheses
        count = max(2, min(_BATCH, 1000 // max(dimensions, default=1) ** 2))
        batch = drawn(plan, hypotheses, sizes, np.random.default_rng(seed), count, seed % 2 == 0)
        return batch and _commuting_last(batch)

    @st.composite
    def points(draw: st.DrawFn) -> Point:
        question = draw(st.sampled_from(choices))
        top = max_dim if question.is_faithful(dict.fromkeys(names, 2)) else 1
        top = question.largest_dimension(top)
        dimensions = tuple(draw(st.integers(1, top)) for _ in names)
        # Seed 0 has simple entries, and place 0 is the simplest point of its batch.
        seed, place = draw(st.integers(0, 2**16)), draw(st.integers(0, _BATCH - 1))
        batch = batch_for(question, dimensions, seed)
        if batch is None:
            hypothesis.reject()
        row = place * max(map(len, batch.values()), default=1) // _BATCH
        spread, sizes = question.spread, dict(zip(names, dimensions, strict=True))
        outcome = draw(st.sampled_from(spread.tree.form.outcomes)) if spread else ()
        return Point(question, taken(batch, [row]), sizes, outcome)

    return points()
