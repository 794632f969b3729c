"""Collects the points that some terms name, and all that the premises say at those points."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import product

from ...kernel.language.binding import apply
from ...kernel.language.terms import (
    ONE,
    OPERATORS,
    TAKES_FUNCTION,
    ZERO,
    Term,
    conjuncts,
    gap,
    input_shape,
    is_function,
    make,
    number,
    subterms,
)
from ...sampling.rewriting import outside_means
from ..dispatch import ORDERS
from ..matching import Instance, Lemma, facts_about, is_quick, settling
from ..matching.tags import Entry, is_proved, tagged
from ..proof import Proof
from . import classes
from .equations import LENGTHS, Equations, is_shown
from .gradients import gradient_equation
from .unrolling import INDEXED, opened, unrolled

CALLS = ("call", "grad", "prox", "least_subgradient")
PIECEWISE = ("min", "max", "abs")
_FEW_POINTS = 4  # with more, a class gives only its strongest inequality
_MOST_POINTS = 14
_ROUNDS = 3


def has_function(term: Term) -> bool:
    return any(map(is_function, term.free)) or any(t.op == "grad" for t in subterms(term))


def is_about_parameters(term: Term) -> bool:
    return not any(is_function(x) or not x.is_scalar for x in term.free)


class Gathering:
    """For a proof and some defined terms or formulas. Facts about the parameters alone are noted.

    | attribute    | holds                                                                    |
    | ------------ | ------------------------------------------------------------------------ |
    | steps        | what `unrolling` gave                                                    |
    | equations    | the steps of the algorithm: `value(scalar)` is in independent vectors    |
    | points       | for each function, map or set, its distinct arguments                    |
    | inequalities | orders between scalars, the simplest first, which get steps when asked   |
    | relations    | the named relations that are known or follow, such as each subgradient   |
    | universals   | the premises `for vector y`                                              |
    """

    def __init__(self, proof: Proof, terms: Sequence[Term], reach: int = 0) -> None:
        self.proof, self.equations = proof, Equations(proof)
        self.points: dict[Term, list[Term]] = {}
        self.calls: dict[Term, None] = {}
        self.inequalities: list[Lemma] = []
        self.relations: dict[Term, Lemma] = {}
        self.universals: list[Lemma] = []
        self.seen: set[Hashable] = set()
        self._vectors: dict[Term, None] = {}
        self.steps = unrolled(proof, terms, reach)
        formulas = [*self.steps, *proof.premises()]
        functions = (x for term in (*terms, *formulas) for x in term.free if is_function(x))
        # On a line or in a plane the entries of the points are scalars, like the parameters.
        self.has_scalar_points = any(isinstance(input_shape(f)[0], int) for f in functions)
        named = (t for term in terms for t in subterms(term) if t.op == "var" and t.is_scalar)
        self._numbers = [x for x in named if x.data[1] == "real"][:_FEW_POINTS]
        for term in terms:
            self._register(term)
        self._take_all(map(Lemma, formulas))
        self._identify()
        self._apply_classes()

    def points_of(self, function: Term) -> list[Term]:
        parts = [f for f in self.points if f is function or f in function.free]
        return self._distinct(point for f in parts for point in self.points[f])[:_MOST_POINTS]

    def _distinct(self, points: Iterable[Term]) -> list[Term]:
        found: dict[Hashable, Term] = {}
        for point in points:
            found.setdefault((point.shape, self.equations.key(point)), point)
        return list(found.values())

    def reason_for(self, formula: Term) -> Lemma | None:
        """For a guard or a hypothesis, if it is cheap to see."""
        proof = self.proof
        if proof.holds(formula):
            return Lemma(formula)
        if formula.op == "forall":
            return classes.restated(proof, formula, self.universals)
        if is_about_parameters(formula):
            return Lemma(formula) if is_quick(proof, formula) else None
        if formula.op == "=":
            return self.equations.equality(*formula.args) or self._membership(formula)
        return None

    def _membership(self, formula: Term) -> Lemma | None:
        """A point that equals a projection is in the set."""
        image, point = formula.args
        if image.op == "call" and image.args[1] is point and image.args[0].data[1] == "set":
            for call in (c for c in self.calls if c.args[0] is image.args[0]):
                if self.equations.equality(point, call):
                    return Lemma(formula, partial(self.proof.establish, formula))
        return None

    # What is known

    def _register(self, term: Term) -> None:
        for part in outside_means(term):
            if part.op in CALLS and part not in self.calls:
                self.calls[part] = None
                self.points.setdefault(part.args[0], [])
                self.points[part.args[0]].append(part if part.op == "prox" else part.args[1])
                if part.op == "grad" and part.args[0].op == "lambda":
                    if equation := gradient_equation(self.proof, part):
                        self._take_all([Lemma(equation)])
            elif part.op in PIECEWISE and part not in self.seen:
                self.seen.add(part)
                self._take_piecewise(part)
            elif part.op in ("var", *INDEXED) and not (is_function(part) or part.is_scalar):
                if part.op != "var" or part.data[1] in ("real", "random"):
                    self._vectors[part] = None

    def _take_piecewise(self, term: Term) -> None:
        if value := settling(self.proof, term):
            self.equations.add(value)
        elif not is_about_parameters(term):
            facts = facts_about(self.proof, "atom", term)
            self._take_all(fact for fact in facts if fact.formula.op in ORDERS)

    def _take_all(self, lemmas: Iterable[Lemma]) -> None:
        for lemma in lemmas:
            for formula in conjuncts(lemma.formula):
                if formula not in self.seen:
                    self.seen.add(formula)
                    self._take(Lemma(formula, lemma.justify))

    def _take(self, lemma: Lemma) -> None:
        formula = lemma.formula
        if formula.op in TAKES_FUNCTION:
            self._take_relation(lemma)
        elif formula.op == "forall":
            self._take_universal(lemma)
        elif formula.op == "=" and formula.args[0].shape[1] == 1:
            self._take_equation(lemma)
        elif formula.op in (*ORDERS, "!=") and formula.args[0].is_scalar:
            if is_about_parameters(formula):
                self.note(lemma)
            if formula.op not in ("<=", ">="):
                self._show_squares_positive(formula)
            if formula.op != "!=":
                self._register(formula)
                self.inequalities += [*self._squared(lemma), lemma]

    def note(self, lemma: Lemma) -> None:
        if lemma.formula not in self.proof.premises() and is_shown(self.proof, lemma):
            self.proof.note(lemma.formula)

    def _take_relation(self, lemma: Lemma) -> None:
        relation = lemma.formula
        place, points = TAKES_FUNCTION[relation.op]
        function = relation.args[place]
        self.relations[relation] = lemma
        self._register(relation)
        self.points.setdefault(function, []).extend(relation.args[i] for i in points[-1:])
        if relation.op == "smooth":
            self._take_all([Lemma(make("differentiable", function), lemma.justify)])
        if points and function.op == "lambda":
            meaning = OPERATORS[relation.op].definition
            assert meaning is not None
            general = meaning(*relation.args)
            if is_shown(self.proof, lemma) and self.proof.step("definition", general, of=relation):
                self._take_all([Lemma(general)])

    def _take_universal(self, lemma: Lemma) -> None:
        variables, body = opened(lemma.formula)
        is_over_points = all(
            y.data[1] == "real" and y.shape[1] == 1 and (has_function(body) or not y.is_scalar)
            for y in variables
        )
        if is_over_points and len(variables) <= 2 and body.op != "defined":
            self.universals.append(lemma)
            for part in subterms(body):
                if part.op in CALLS and part.free.isdisjoint(variables):
                    self._register(part)

    def _take_equation(self, lemma: Lemma) -> None:
        left, right = lemma.formula.args
        self._register(lemma.formula)
        if left.is_scalar:
            is_step = left.op == "sum" or (self.has_scalar_points and left.op in INDEXED)
            if is_about_parameters(lemma.formula) and not is_step:
                return self.note(lemma)
            if left.op == "norm" and right is ZERO:
                self._take_all(Instance(self.proof, "zero_norm", X=left.args[0]).facts())
        if not self.equations.add(lemma) and left.is_scalar:
            self._take_all(Lemma(make(op, left, right), lemma.justify) for op in ("<=", ">="))

    def _show_squares_positive(self, formula: Term) -> None:
        """A strict goal may rest on a vector whose length is known not to vanish."""
        proof = self.proof
        for length in formula.args:
            if length.op == "norm" and proof.scope.signs.invertible(length):
                if length.args[0].shape[1] == 1:
                    (square,) = Instance(proof, "vector_norm", v=length.args[0]).facts()
                    left, right = square.formula.args
                    if is_shown(proof, square):
                        proof.algebra(make(">", right, ZERO), left + (right - left))

    def _squared(self, lemma: Lemma) -> list[Lemma]:
        """A bound on a length, as one on its square."""
        proof, formula = self.proof, lemma.formula
        low, high = formula.args if formula.op in ("<", "<=") else formula.args[::-1]
        atoms = self.equations.value(low).atoms() if _has_length(low) else []
        if not (any(map(self.equations.is_length, atoms)) and proof.scope.signs.nonnegative(low)):
            if not (_has_length(high) and is_about_parameters(low) and low is not ZERO):
                return []
            if not proof.scope.signs.nonnegative(low):
                return []

        def by(shown: Term, form: Term) -> Lemma:
            return Lemma(shown, lambda: is_shown(proof, lemma) and proof.algebra(shown, form))

        if is_about_parameters(high):
            self.note(by(make(">=", high, ZERO), gap(formula) + low))
        two = number(2)
        return [by(make("<=", low**two, high**two), gap(formula) * (gap(formula) + two * low))]

    def _identify(self) -> None:
        """One function at equal points has one value."""
        is_changed = True
        while is_changed:
            is_changed, first = False, dict[Hashable, Term]()
            for call in sorted(self.calls, key=lambda term: term.depth):
                key = (call.op, call.args[0], *map(self.equations.key, call.args[1:]))
                other = first.setdefault(key, call)
                equation = make("=", call, other) if other is not call else None
                if (
                    equation
                    and equation not in self.seen
                    and any(self.equations.cells(call - other))
                ):
                    self.seen.add(equation)
                    pairs = zip(call.args[1:], other.args[1:], strict=True)
                    links = [self.equations.equality(*pair) for pair in pairs]
                    self.equations.add(Lemma(equation, partial(self._congruent, equation, links)))
                    is_changed = True
        self.points = {f: self._distinct(points) for f, points in self.points.items()}

    def _congruent(self, equation: Term, links: list[Lemma | None]) -> bool:
        proof = self.proof
        are_equal = all(link and is_shown(proof, link) for link in links)
        return are_equal and proof.define(equation) and proof.step("congruence", equation)

    # Instances

    def _apply_classes(self) -> None:
        entries = tagged("class")
        for _ in range(_ROUNDS):
            count = len(self.relations)
            for entry in entries:
                if not _is_inequality(entry):
                    self._apply(entry, classes.matches(entry, self))
            self._identify()
            if count == len(self.relations):
                break
        for general in list(self.universals):
            self._take_all(self._specialised(general))
        self._identify()
        strongest: dict[Term, tuple[Entry, classes.Match]] = {}
        for entry in tagged("interpolation"):
            for match in classes.matches(entry, self):
                strongest.setdefault(match.values[classes.functions_of(entry)[0]], (entry, match))
        many = [f for f in strongest if len(self.points_of(f)) > _FEW_POINTS]
        self._supply_subgradients()
        for entry in filter(_is_inequality, entries):
            found = classes.matches(entry, self)
            if len(classes.free_points(entry)) == 2 and len(classes.functions_of(entry)) == 1:
                found = [m for m in found if m.values[classes.functions_of(entry)[0]] not in many]
            self._apply(entry, found)
        for entry, match in strongest.values():
            self._apply(entry, [match])
        self._identify()

    def _apply(self, entry: Entry, matches: list[classes.Match]) -> None:
        for match in matches if matches and is_proved(entry) else ():
            self._take_all(list(classes.instances(entry, match, self)))

    def _supply_subgradients(self) -> None:
        """A convex function has one at each point."""
        relations, key = list(self.relations), self.equations.key
        for f in (r.args[0] for r in relations if r.op == "convex"):
            if make("differentiable", f) not in relations:
                served = [
                    key(r.args[2]) for r in relations if r.op == "subgradient" and f in r.args
                ]
                for x in (x for x in self.points_of(f) if key(x) not in served):
                    convex = self.relations[make("convex", f)]
                    (fact,) = Instance(self.proof, "subgradient_exists", f=f, x=x).facts()
                    justify = partial(classes.all_shown, self.proof, [convex, fact])
                    self._take_all([Lemma(fact.formula, justify)])

    def _specialised(self, general: Lemma) -> list[Lemma]:
        variables, body = opened(general.formula)
        called = [t.args[0] for t in subterms(body) if t.op in CALLS and t.free & set(variables)]
        points = [x for f in called or self.points for x in self.points_of(f)]
        if not called:
            points += self._vectors
        points = self._distinct(points)[:_MOST_POINTS]
        if not self.has_scalar_points:
            points += self._step_sizes() if any(y.is_scalar for y in variables) else []
        found = []
        for chosen in product(*([x for x in points if x.shape == y.shape] for y in variables)):
            formula, guards = general.formula, list[Term]()
            for point in chosen:
                guard, formula = apply(formula.args[0], point).args
                guards += conjuncts(guard)
            reasons = [reason for part in guards if (reason := self.reason_for(part))]
            if len(reasons) == len(guards):
                justify = partial(self._specialise, general, reasons, chosen)
                found.append(Lemma(formula, justify))
        return found

    def _step_sizes(self) -> list[Term]:
        """For a premise over all reals, such as that a line search is exact."""
        constants = (r.args[1] for r in self.relations if r.op == "smooth")
        steps = [ONE / c for c in constants if self.proof.scope.is_defined(ONE / c)]
        return list(dict.fromkeys([ZERO, ONE, *steps, *self._numbers]))

    def _specialise(self, general: Lemma, reasons: list[Lemma], points: Sequence[Term]) -> bool:
        is_known = classes.all_shown(self.proof, [general, *reasons])
        return is_known and self.proof.specialise(general.formula, *points) is not None


def _has_length(term: Term) -> bool:
    return any(part.op in LENGTHS for part in subterms(term))


def _is_inequality(entry: Entry) -> bool:
    conclusion = entry.statement.conclusions[0]
    return conclusion.op in ORDERS and not is_about_parameters(conclusion)
