"""What a point is sought for: hypotheses to meet, and a formula that is to fail."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING

from ..kernel.language.binding import apply, bind, fresh, substitute
from ..kernel.language.domains import necessary
from ..kernel.language.shapes import dimensions, extent, factors
from ..kernel.language.statement import Statement
from ..kernel.language.terms import (
    COMPARISONS,
    FALSE,
    OPERATORS,
    TRUE,
    Term,
    conjuncts,
    gap,
    is_function,
    make,
    subterms,
    zeros,
)
from .families import Unfit
from .floats import shape_of
from .functions import CLASSES, Realisation, realisations
from .plan import Placement, placements
from .single_terms import set_terms

if TYPE_CHECKING:
    from .outcomes import Spread

_MOST_FAMILIES = 9
_MOST_ENTRIES = 1300  # of a matrix whose size is a product


@dataclass(frozen=True)
class Question:
    statement: Statement
    goal: Term  # FALSE when any point that meets the hypotheses will do
    guards: tuple[Term, ...] = ()  # further hypotheses, of the search alone
    helpers: tuple[Term, ...] = ()  # further variables
    quantified: Term | None = None  # the conclusion that `goal` is an instance of
    witnesses: tuple[Term, ...] = ()  # the variables that stand for its quantifiers
    formulas: tuple[tuple[Term, Term], ...] = ()  # for sequences, with `helpers` as parameters
    realisation: Realisation | None = None  # for functions; `goal` and `guards` are without them
    hinted: tuple[tuple[Term, Term], ...] = ()  # functions, with the formulas that they must have
    spread: Spread | None = None  # if it is a random question, written out on a tree

    @cached_property
    def hypotheses(self) -> Term:
        hypotheses = make("and", *(self.realisation or self.statement).hypotheses, *self.guards)
        return substitute(hypotheses, dict(self.formulas))

    @cached_property
    def variables(self) -> list[Term]:
        """Those that matter, without dimensions."""
        used = self.hypotheses.free | self.goal.free
        declared = (*self.helpers, *self.statement.variables, *self.witnesses)
        return [x for x in declared if x in used and x.data[1] != "dim"]

    @property
    def is_closed(self) -> bool:
        """Whether only the conclusion's own quantifiers leave a choice."""
        return set(self.variables) <= set(self.witnesses)

    @cached_property
    def is_stepwise(self) -> bool:
        return any(term.op in ("recurrence", "coupled") for term in self.terms)

    @cached_property
    def plans(self) -> list[list[Placement]]:
        """A second plan solves the equations for other variables."""
        hypotheses = conjuncts(self.hypotheses)
        plans = [placements(self.variables, hypotheses)]
        if any(p.solves_equation or (p.bounds and p.unmet) for p in plans[0]):
            plans.append(placements(self.variables[::-1], hypotheses))
        return plans

    @cached_property
    def has_unsolved_equations(self) -> bool:
        """Whether the plan meets an equation only by luck, or breaks one in solving another."""
        return any(
            (p.unmet or (p.own and p.solves_equation)) and any(h.op == "=" for h in p.hypotheses)
            for p in self.plans[0]
        )

    @cached_property
    def terms(self) -> list[Term]:
        return list(subterms(make("and", self.hypotheses, self.goal)))

    @cached_property
    def roots(self) -> list[Term]:
        return [t for t in self.terms if t.op == "sqrt" and not t.is_scalar]

    @cached_property
    def has_ranges(self) -> bool:
        return (self.hypotheses.binders or self.goal.binders) > 0

    def largest_dimension(self, wanted: int) -> int:
        """At most `wanted`, and less where a product of sizes would fill the memory."""
        degrees = (
            sum(max(len(factors(str(size))) for size in extent(axis)) for axis in shape)
            for shape in {t.shape for t in self.terms}
        )
        degree = max(degrees, default=0)
        return wanted if degree <= 2 else min(wanted, max(2, int(_MOST_ENTRIES ** (1 / degree))))

    def sizes(self, largest: int, most: int) -> list[dict[str, int]]:
        """Choices of dimensions, smallest first; at most `most` for each largest size."""
        declared = [x for x in self.statement.variables if x.data[1] == "dim"]
        names = [x.data[0] for x in declared]
        used = {x.data[0] for x in self.terms if x in declared}
        used |= {x.data[0] for x in (self.hypotheses.free | self.goal.free) if x in declared}
        axes = {axis for t in (*self.terms, *self.variables) for axis in t.shape}
        used = used.union(*map(dimensions, axes))
        free = [name for name in names if name in used]
        chosen: list[tuple[int, ...]] = []
        for top in range(1, self.largest_dimension(largest) + 1 if free else 2):
            every = islice(product(range(top, 0, -1), repeat=len(free)), 2000)
            level = sorted((s for s in every if max(s, default=top) == top), key=sum)
            chosen += level[-most:]
        return [dict.fromkeys(names, 1) | dict(zip(free, s, strict=True)) for s in chosen]

    def realised(
        self, given: Mapping[Term, Term] | None = None, most: int = _MOST_FAMILIES
    ) -> list[Question]:
        """The question for each choice of families, or itself if it needs none.

        `given` has formulas for sequences, which are then not pinned by the hypotheses.
        """
        statement, found = self.statement, []
        for each in realisations(statement.variables, statement.hypotheses, self.hinted, given):
            with suppress(Unfit):
                goal, *guards = map(each.plain, (self.goal, *self.guards))
                helpers = (*self.helpers, *each.parameters)
                changed = replace(self, goal=goal, guards=tuple(guards), helpers=helpers)
                found.append(replace(changed, realisation=each))
            if len(found) == most:
                break
        return found if found or any(map(is_function, statement.variables)) else [self]

    def with_terms_set(self) -> list[Question]:
        """With formulas that meet the equations on single terms of its sequences."""
        if self.spread or not (found := set_terms(self.statement.hypotheses)):
            return []
        return replace(self, helpers=(*self.helpers, *found.tables)).realised(found.formulas)

    def at_rest(self) -> list[Question]:
        """With sequences of vectors that are zero, as an algorithm is at its solution. That meets
        most hypotheses on all the iterates, with no induction to show it."""
        k = fresh("integer")
        sequences = (x for x in self.variables if x.data[1] == "sequence" and not x.is_scalar)
        still = {x: bind([k], zeros(x.shape)) for x in sequences}
        return self.realised(still)[:1] if still else []

    def is_faithful(self, sizes: Mapping[str, int]) -> bool:
        """Whether floats can vouch for the hypotheses: probes cover a line, but not a plane."""
        if not (self.realisation and self.realisation.is_probed):
            return True
        return all(shape_of(x, sizes)[1] == 1 for x in self.realisation.members)

    def on_edges(self) -> Iterator[Question]:
        """The same question on the thin sets where the goal may be undefined or only just fail."""
        vanishing = [
            condition.args[0]
            for term in subterms(self.goal)
            if term.op != "pow"
            for condition in necessary(term)
            if condition.op in ("!=", ">", "invertible")
        ]
        for term in subterms(self.goal):
            if (
                term.op == "pow" and not (term.args[1].op == "num" and term.args[1].data >= 0)
            ) or term.op == "invertible":
                vanishing.append(term.args[0])
            elif term.op in ("<", ">", "!="):
                vanishing.append(gap(term))
            elif term.op in ("pinv", "sign"):
                vanishing.append(term.args[0])
            elif term.op in ("diff", "jacobian"):
                vanishing += _kinks(apply(*term.args))
        for term in dict.fromkeys(f for whole in vanishing for f in _factors(whole)):
            if not term.free or term.op == "var":
                continue  # zero and singular values of a variable are drawn anyway
            if term.is_scalar or term.shape[0] != term.shape[1]:
                yield replace(self, guards=(*self.guards, make("=", term, zeros(term.shape))))
                continue
            v = fresh("real", (term.shape[1], 1))
            null = make("=", term * v, zeros((term.shape[0], 1))), make("!=", v, zeros(v.shape))
            yield replace(self, guards=(*self.guards, *null), helpers=(*self.helpers, v))


def _kinks(term: Term) -> Iterator[Term]:
    """What vanishes where the term may have no derivative."""
    for part in subterms(term):
        if part.op in ("abs", "norm", "fro", "sign", "sqrt"):
            yield part.args[0]
        elif part.op in ("min", "max"):
            yield part.args[0] - part.args[1]
        elif part.op in COMPARISONS:
            yield gap(part)


def _factors(term: Term) -> list[Term]:
    if term.op == "mul" and all(arg.is_scalar for arg in term.args):
        return [factor for arg in term.args for factor in _factors(arg)]
    return _factors(term.args[0]) if term.op in ("neg", "pow", "sqrt", "abs", "div") else [term]


def for_example(statement: Statement) -> Question:
    return Question(statement, FALSE)


def for_counterexample(statement: Statement) -> list[Question]:
    """One for the plain conclusions, and one for each that has a quantifier."""
    plain = [c for c in statement.conclusions if c.op not in ("forall", "eigall", *CLASSES)]
    questions = [Question(statement, make("and", *plain))] if plain else []
    return questions + [_opened(statement, c) for c in statement.conclusions if c not in plain]


def _opened(statement: Statement, conclusion: Term) -> Question:
    meaning = OPERATORS[conclusion.op].definition
    body = meaning(*conclusion.args) if meaning else conclusion
    witnesses: list[Term] = []
    guards: Sequence[Term] = ()
    while body.op == "forall":
        bound = body.args[0].args[0]
        witnesses.append(fresh(bound.data[1], bound.shape))
        guard, body = apply(body.args[0], witnesses[-1]).args
        guards = (*guards, *(() if guard is TRUE else conjuncts(guard)))
    return Question(statement, body, tuple(guards), (), conclusion, tuple(witnesses))
