"""A prover's formula in a paper's style: powers and squared norms as such, and two-sided orders.

Each rewriting is an identity wherever the term is defined. The author's own terms stay as typed.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Mapping
from functools import reduce
from operator import mul

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, zeros
from ...kernel.scope import Scope
from ...printing import is_guard
from .collecting import joined, summands
from .folding import Folding
from .potentials import STEPWISE
from .replay import Subproof
from .weights import ORDERS, key_of, length, times


def named_values(proof: Subproof, folding: Folding, own: Container[Term]) -> dict[Term, Term]:
    """Terms that a paper calls otherwise: `x(k + 1)` for the proximal point or projection that
    defines it, an iterate for its copy, and a point of a set for its projection."""
    known, values = proof.scope.facts, {}
    for fact in (step.shows for step in folding.notes if step.rule == "unfold"):
        if fact.op != "=" or fact.args[0].op not in STEPWISE:
            continue
        iterate, value = fact.args
        if fact in known or any(step.shows is fact for step in proof.steps):
            if value.op in ("prox", "call"):
                values[value] = iterate
            elif value.op in STEPWISE:
                values[iterate] = value
    for fact in known:
        if _is_membership(fact) and (fact in own or fact in folding.instances):
            values[fact.args[0]] = fact.args[1]
    return values


def _is_membership(fact: Term) -> bool:
    return fact.op == "=" and _is_projection(fact.args[0]) and fact.args[0].args[1] is fact.args[1]


def _is_projection(term: Term) -> bool:
    return term.op == "call" and term.args[0].op == "var" and term.args[0].data[1] == "set"


class Restyler:
    def __init__(
        self,
        scope: Scope,
        tidied: Callable[[Term], Term],
        own: Container[Term],
        values: Mapping[Term, Term],
    ) -> None:
        self._scope, self._tidied, self._own = scope, tidied, own
        self._values: dict[Hashable, Term] = {key_of(scope, t): x for t, x in values.items()}
        self._named_ops = {term.op for term in values}
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term in self._own:
            return term
        if term.op == "forall":
            return self._under_quantifier(self._tidied(term))
        powers = self._restyled(tidy := self._tidied(self._collected(term)))
        return _two_sided(tidy if powers is tidy else self._tidied(powers))

    def _under_quantifier(self, formula: Term) -> Term:
        function = formula.args[0]
        bound, (guard, body) = function.args[0], function.args[1].args
        if self(body).binders != body.binders:  # the bound variable would need another name
            return formula
        restyled = make("lambda", bound, make("implies", guard, self(body)))
        names = self._scope.names.bound_names
        if function in names:
            names.setdefault(restyled, names[function])
        return make("forall", restyled)

    def _collected(self, formula: Term) -> Term:
        """An order between combinations of the iterates, if that is much shorter."""
        if formula.op not in ORDERS:
            return formula
        if formula.op[0] == ">" and formula.args[1] is zeros(formula.args[1].shape):
            if parts := summands(self._scope, gap(formula)):
                small = joined([part.opposite() for part in parts if part.is_negative])
                large = joined([part for part in parts if not part.is_negative])
                if any(part.is_negative for part in parts):
                    return make(formula.op.replace(">", "<"), small, large)
            return formula
        return make(formula.op, *map(self._side, formula.args))

    def _side(self, side: Term) -> Term:
        parts = None if side in self._own else summands(self._scope, side, self._own)
        return joined(parts) if parts and length(joined(parts)) < 0.85 * length(side) else side

    def _restyled(self, term: Term) -> Term:
        if _is_membership(term):
            return term
        is_open = term.op in STEPWISE or _is_projection(term) or term not in self._own
        if term.op in self._named_ops and is_open:
            if value := self._values.get(key_of(self._scope, term)):
                return value
        if term in self._own or not term.args or term.op in ("lambda", *STEPWISE):
            return term
        if term not in self._done:
            self._done[term] = self._rewritten(term)
        return self._done[term]

    def _rewritten(self, term: Term) -> Term:
        if is_guard(term):
            return self._restyled(term.args[1])
        args = tuple(map(self._restyled, term.args))
        if term.op == "sum":
            return make("sum", self._summand(args[0]), *map(self._tidied, args[1:]))
        if term.op == "log" and args[0] is ONE:
            return ZERO
        if (term.op, args[0]) in (("exp", ZERO), ("abs", ONE)):
            return ONE
        if term.op == "exp":
            powers = list(map(_as_power, _summands(args[0])))
            if all(powers):
                return reduce(mul, filter(None, powers))
        if term.op == "mul" and term.is_scalar and (square := _as_square(*args)):
            return square
        is_literal_power = term.op == "pow" and args[1].op == "num"
        if is_literal_power and term.args[0].op == "exp" and args[0].op == "pow":
            base, exponent = args[0].args
            return base ** (-exponent if args[1].data == -1 else args[1] * exponent)
        return term if args == term.args else make(term.op, *args, data=term.data)

    def _summand(self, function: Term) -> Term:
        """Tidying leaves it alone, since the normal form tells sums apart by their summands."""
        bound, body = function.args
        if (tidy := self._tidied(body)).binders != body.binders:
            return function
        restyled, names = make("lambda", bound, tidy), self._scope.names.bound_names
        if function in names:
            names.setdefault(restyled, names[function])
        return restyled


def _summands(term: Term) -> list[Term]:
    return [s for arg in term.args for s in _summands(arg)] if term.op == "add" else [term]


def _as_square(row: Term, column: Term) -> Term | None:
    """`c*norm(v)^2` for `c*v'*v`."""
    weight, row = row.args if row.op == "mul" and row.args[0].is_scalar else (ONE, row)
    if column.is_scalar or (row.op, row.args) != ("transpose", (column,)):
        return None
    return times(weight, make("norm", column) ** number(2))


def _as_power(exponent: Term) -> Term | None:
    """`x^a` for the exponent `a*log(x)`."""
    found = _multiple_of_log(exponent)
    return found and (found[1] if found[0] is ONE else found[1] ** found[0])


def _multiple_of_log(term: Term) -> tuple[Term, Term] | None:
    if term.op == "log":
        return ONE, term.args[0]
    if term.op in ("neg", "div") and (found := _multiple_of_log(term.args[0])):
        return (-found[0] if term.op == "neg" else found[0] / term.args[1]), found[1]
    if term.op == "mul" and all(arg.is_scalar for arg in term.args):
        for factor, other in (term.args, term.args[::-1]):
            if found := _multiple_of_log(other):
                return times(factor, found[0]), found[1]
    return None


def _two_sided(formula: Term) -> Term:
    """`b <= a` for `a - b >= 0`, and for `b - a <= 0`."""
    if formula.op not in ORDERS or formula.args[1] is not zeros(formula.args[1].shape):
        return formula
    summands = _summands(formula.args[0])
    negative = [s for s in summands if s.op == "neg" or (s.op == "num" and s.data < 0)]
    positive = [s for s in summands if s not in negative]
    if not (negative and positive):
        return formula
    moved = (s.args[0] if s.op == "neg" else number(-s.data) for s in negative)
    sides = make("add", *positive), make("add", *moved)
    return make(formula.op.replace(">", "<"), *(sides if formula.op[0] == "<" else sides[::-1]))
