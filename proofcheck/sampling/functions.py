"""Turns formulas about functions, maps and sets into formulas about numbers and matrices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from ..kernel.language.binding import apply, between, bind, forall, fresh, substitute
from ..kernel.language.entries import unit
from ..kernel.language.terms import (
    NAMED_RELATIONS,
    ONE,
    OPERATORS,
    TAKES_FUNCTION,
    TRUE,
    Term,
    conjuncts,
    is_function,
    make,
    number,
    zeros,
)
from .families import Member, Unfit, Use, candidates
from .formulas import Formula
from .pinning import Pinning
from .rewriting import replaced_everywhere

_PROBES = (Fraction(1, 1000), 1, 10_000)
CLASSES = tuple(op for op in NAMED_RELATIONS if op in TAKES_FUNCTION)


class Realisation:
    """A member of a family for each function, and a formula for each pinned sequence.

    `hypotheses` are on `parameters` and the other variables. They imply the given ones, unless it
    `is_probed`: then one that speaks of every point was only taken at a few, along the first axis.
    """

    def __init__(
        self,
        members: Mapping[Term, Member],
        hypotheses: Sequence[Term],
        given: Mapping[Term, Term] | None = None,
    ) -> None:
        self.members, self.is_probed = members, False
        self.uses: list[Use] = []  # they give the classes, gradients and proximal points
        self._pinning = Pinning(() if given else hypotheses, members)
        self._pinning.formulas |= given or {}
        own = (p for member in members.values() for p in member.parameters.values())
        self.parameters = [*(p for p in own if p.op == "var"), *self._pinning.firsts.values()]
        self._conditions: list[Term] = []
        self._plain: dict[Term, Term] = {}
        for hypothesis in hypotheses:
            self._require(hypothesis)

    @property
    def hypotheses(self) -> list[Term]:
        return list(dict.fromkeys(conjuncts(make("and", *self._conditions))))

    @property
    def sequences(self) -> Mapping[Term, Term]:
        return self._pinning.formulas

    @property
    def firsts(self) -> Mapping[Term, Term]:
        return self._pinning.firsts

    def unknowns(self, variables: Sequence[Term]) -> list[Term]:
        """What is to be drawn in place of these variables."""
        return [*self.parameters, *(x for x in variables if x not in self._replaced)]

    def values(self, given: Mapping[Term, Term], sizes: Mapping[str, int]) -> dict[Term, Term]:
        """The functions and the pinned sequences, at exact values of everything else."""
        found = {x: substitute(member.value, given, sizes) for x, member in self.members.items()}
        known = {**given, **found}
        return found | {x: substitute(f, known, sizes) for x, f in self.sequences.items()}

    def plain(self, term: Term) -> Term:
        """The same value or truth, without the functions. Raises `Unfit`."""
        pinning = self._pinning
        term = replaced_everywhere(term, pinning.shortcuts | pinning.firsts)
        return self._visit(substitute(term, pinning.formulas))

    def _visit(self, term: Term) -> Term:
        if term.free.isdisjoint(self.members):
            return term
        if term not in self._plain:
            self._plain[term] = self._rewritten(term)
        return self._plain[term]

    def _rewritten(self, term: Term) -> Term:
        if term in self.members:
            return self.members[term].value
        op, args = term.op, [self._visit(arg) for arg in term.args]
        if op == "call":
            return apply(*args)
        member = self.members.get(term.args[0])
        if member and op in ("grad", "least_subgradient"):
            return apply(member.slope, args[1])
        if member and op == "prox":
            value, use = member.prox(*args[1:])
            self._rest_on([use])
            return value
        return make(op, *args, data=term.data)

    def _rest_on(self, uses: Sequence[Use]) -> None:
        for use in uses:
            if use not in self.uses:
                self.uses.append(use)
                self._conditions += [self.plain(c) for c in use.conditions if not _is_idle(c)]

    def _require(self, hypothesis: Term) -> None:
        if hypothesis.op in CLASSES:
            self._require_class(hypothesis)
        elif hypothesis.op != "forall" or hypothesis.free.isdisjoint(self._replaced):
            self._conditions.append(self.plain(hypothesis))
        elif hypothesis.args[0].args[0].data[1] == "integer":
            self._require_at_each_index(hypothesis)
        else:
            self._probe(hypothesis)

    @property
    def _replaced(self) -> set[Term]:
        return {*self.members, *self.sequences}

    def _require_class(self, relation: Term) -> None:
        op, arguments = relation.op, list(relation.args)
        member = self.members.get(arguments.pop(TAKES_FUNCTION[op][0]))
        if member is None or not member.has_derivation(op, *arguments):
            meaning = OPERATORS[op].definition
            assert meaning
            self._probe(meaning(*relation.args))
            return
        if op == "differentiable":
            op, arguments = "smooth", [fresh("real")]
            self.parameters += arguments
        *earlier, last = member.derivation(op, *arguments)
        if op == "minimizer" and member.is_centred:
            self._rest_on(earlier)
            self.uses.append(last)
            self._conditions.append(self.plain(make("=", arguments[0], zeros(arguments[0].shape))))
        else:
            self._rest_on([*earlier, last])

    def _require_at_each_index(self, rule: Term) -> None:
        k = fresh("integer")
        for part in conjuncts(apply(rule.args[0], k).args[1]):
            if part.op == "subgradient" and part.args[1] in self.members:
                self._rest_on(self.members[part.args[1]].derivation("convex")[:1])
        if (rule := self._pinning.remainder(rule)) is TRUE:
            return
        guard, body = apply(rule.args[0], k).args
        parts = [self._as_equation(part) for part in conjuncts(body)]
        self.is_probed |= any(part.op in ("forall", *CLASSES) for part in parts)
        each = bind([k], make("implies", guard, make("and", *parts)))
        self._conditions.append(self.plain(make("forall", each)))

    def _as_equation(self, part: Term) -> Term:
        if part.op == "subgradient" and part.args[1] in self.members:
            return make("=", part.args[0], apply(self.members[part.args[1]].slope, part.args[2]))
        return part

    def _probe(self, rule: Term) -> None:
        """Centred members are least at 0, so that is where a point is put that must be least."""
        self.is_probed = True
        y = fresh("real", rule.args[0].args[0].shape)
        guard, body = apply(rule.args[0], y).args
        if y.shape[1] != 1:
            raise Unfit
        least = [x for x in body.free if x is not y and _is_compared_at(body, y, x)]
        self._conditions += [make("=", x, zeros(x.shape)) for x in least]
        members = [member for x, member in self.members.items() if x in rule.free]
        if not least and any(m.family == "quadratic" and not m.is_centred for m in members):
            raise Unfit
        if guard is TRUE and body.op in ("<=", ">="):
            low, value = body.args if body.op == "<=" else body.args[::-1]
            member = self.members.get(value.args[0]) if value.op == "call" else None
            if member and member.family in ("quadratic", "huber") and y not in low.free:
                self._rest_on(member.derivation("convex")[:1])  # or else it has no floor
        direction = ONE if y.is_scalar else unit(ONE, y.shape[0])
        points = [number(sign * size) * direction for size in _PROBES for sign in (1, -1)]
        if body.op == "forall" or guard is not TRUE:
            points = points[2:4]
        for point in (zeros(y.shape), *points):
            there = substitute(body, {y: point})
            if guard is TRUE:
                for part in conjuncts(there):
                    self._require(part)
            elif there.op not in ("forall", *CLASSES):
                j, applies = fresh("integer"), substitute(guard, {y: point})
                self._conditions.append(self.plain(_where(j, applies, there)))


def _where(j: Term, guard: Term, formula: Term) -> Term:
    """The formula, or else that the guard fails: it is asked for on a range that may be empty."""
    last = make("if", guard, ONE, number(0))
    return forall(j, between(ONE, j, last), formula)


def _is_compared_at(body: Term, y: Term, x: Term) -> bool:
    """Whether the body compares an expression at y with the same expression at x."""
    if body.op not in ("<=", ">=") or x.shape != y.shape or x.data[1] != "real":
        return False
    return any(substitute(a, {y: x}) is b for a, b in (body.args, body.args[::-1]))


def _is_idle(condition: Term) -> bool:
    """Symmetry, which a parameter has by its sort."""
    return condition.op == "=" and condition.args[0] is make("transpose", condition.args[1])


def realisations(
    variables: Sequence[Term],
    hypotheses: Sequence[Term],
    hinted: Sequence[tuple[Term, Term]] = (),
    given: Mapping[Term, Term] | None = None,
) -> Iterator[Realisation]:
    """The plainest first. None if there is neither a function nor a pinned sequence."""
    functions = [x for x in variables if is_function(x) and x not in dict(hinted)]
    options = [
        list(enumerate(candidates(x, {h.op for h in hypotheses if x in h.args}))) for x in functions
    ]
    choices = sorted(islice(product(*options), 256), key=lambda c: sum(rank for rank, _ in c))
    for choice in choices:
        members = {x: Member(x, *kind) for x, (_, kind) in zip(functions, choice, strict=True)}
        members |= {x: Formula(x, value) for x, value in hinted}
        with suppress(Unfit):
            realisation = Realisation(members, hypotheses, given)
            if members or realisation.sequences:
                yield realisation
