"""Turns a question about random variables into one about the parameters of a tree.

A formula is written out in each outcome, and a mean becomes a weighted sum. Linear equations, such
as that noise is centred, are then solved for parameters, and a bound on a moment becomes a lower
bound on its constant. The rest of `sampling` meets what is left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from enum import Enum, auto
from itertools import islice, pairwise, product, zip_longest

from ..kernel.errors import Rejected
from ..kernel.language.binding import apply, bind, fresh, integer_range, shifted, substitute
from ..kernel.language.entries import unit
from ..kernel.language.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    RANDOM_RELATIONS,
    Term,
    all_parts,
    conjuncts,
    indicator,
    is_function,
    make,
    number,
    subterms,
)
from .oracles import Oracles, is_over_integers
from .pinning import Pinning
from .plan import solved_for
from .question import Question
from .rewriting import replaced, replaced_everywhere, split_index, tidied
from .trees import Outcome, Tree, trees_for

_PAST_THE_END = 2  # how far a horizon may lie beyond the last branching
_PLAIN_TREES = 2
_LATER = 6  # steps after which a run that only drifts has mostly broken its rules


class _Lasting(Enum):
    """Why a rule on the iterates is to hold at every time."""

    BOUNDED = auto()  # no moment grows with their distance, as that of a quadratic's gradient does
    ANYWHERE = auto()  # and the other inequalities hold wherever the iterates are
    SETTLING = auto()  # once the noise is over, no step raises a moment


def speaks_of_chance(term: Term) -> bool:
    return any(x.is_random for x in term.free)


def on_trees(question: Question, is_final: bool = False) -> Iterator[Question]:
    """The question on each tree, the plainest first; or itself, if nothing in it is random.

    If it `is_final`, the kernel will not check the point. Then no tree repeats, as floats see only
    its first levels, and each hypothesis is also written out in full.
    """
    if not any(x.is_random for x in question.statement.variables):
        yield question
        return
    others = () if is_final else (_Lasting.ANYWHERE, _Lasting.SETTLING)
    ways = (_asked(question, lasting, is_final) for lasting in (_Lasting.BOUNDED, *others))
    yield from (each for turn in zip_longest(*ways) for each in turn if each)


def _asked(question: Question, lasting: _Lasting, is_final: bool) -> Iterator[Question]:
    statement = question.statement
    oracles = Oracles(statement.hypotheses, steers=lasting is _Lasting.ANYWHERE)
    hypotheses, variables = oracles.hypotheses, [*statement.variables, *oracles.variables]
    pinning = Pinning([h for h in hypotheses if h.is_random], {})
    if not (pinning.formulas and all(x.is_random for x in pinning.formulas)):
        hypotheses, variables, pinning = statement.hypotheses, statement.variables, Pinning((), {})
    left = [_pinned(pinning, pinning.remainder(hypothesis)) for hypothesis in hypotheses]
    free = [x for x in variables if x not in pinning.formulas]
    read = {x for formula in pinning.formulas.values() for x in formula.free}
    trees = trees_for(left, free, [x for x in free if x in read and x.data[1] == "process"])
    if lasting is not _Lasting.BOUNDED:
        is_settling = lasting is _Lasting.SETTLING
        if not any(_bounds_a_moment(part) == is_settling for part in _on_iterates(left, 0)):
            return
        trees = islice((tree for tree in trees if not tree.form.repeats), _PLAIN_TREES)
    for tree in trees:
        if not (is_final and tree.form.repeats):
            yield Spread(question, tree, pinning, variables).asking(left, is_final, lasting)


def choices_for(question: Question) -> list[Question]:
    """For tests: the question on each tree, and with each choice of families."""
    return [
        each
        for tree in on_trees(question, is_final=True)
        for each in (tree.realised(most=2) if tree.spread else tree.realised())
    ]


def _pinned(pinning: Pinning, term: Term) -> Term:
    term = replaced_everywhere(term, pinning.shortcuts | pinning.firsts)
    return substitute(term, pinning.formulas)


class Spread:
    """The terms of a question in each outcome of a tree."""

    def __init__(
        self, original: Question, tree: Tree, pinning: Pinning, variables: Sequence[Term]
    ) -> None:
        self.original, self.tree, self.pinning = original, tree, pinning
        self.randoms = [x for x in variables if x.is_random and x not in pinning.formulas]
        self._constants = [x for x in variables if not x.is_random]
        self.solutions: dict[Term, Term] = {}  # for the parameters that equations determine
        self._done: dict[tuple[Term, Outcome], Term] = {}
        for x in self.randoms:  # so that every parameter exists
            self._value(x, tree.form.outcomes[0])

    def asking(self, hypotheses: Sequence[Term], is_final: bool, lasting: _Lasting) -> Question:
        question, tree = self.original, self.tree
        parts = (part for h in (*hypotheses, *question.guards) for part in self._instances(h))
        met = self._solving([c for part in parts for c in conjuncts(self._everywhere(part))])
        statement = copy(question.statement)
        statement.hypotheses = [*tree.conditions]
        statement.hypotheses += dict.fromkeys(h if h in hypotheses else _scaled(h) for h in met)
        statement.hypotheses += self._horizons(met)
        if question.goal is not FALSE:
            far = (conjuncts(self.surely(h)) for h in self._far_out(hypotheses, lasting))
            statement.hypotheses += (_scaled(part) for parts in far for part in parts)
        if is_final:
            rules = (h for h in hypotheses if h.op not in COMPARISONS and speaks_of_chance(h))
            statement.hypotheses += map(self.surely, rules)
        statement.conclusions = [self.surely(question.goal)]
        statement.variables = [
            *self._constants,
            *self.pinning.firsts.values(),
            *(p for p in tree.parameters if p not in self.solutions),
        ]
        return replace(
            question, statement=statement, goal=statement.conclusions[0], guards=(), spread=self
        )

    def surely(self, formula: Term) -> Term:
        """That it holds in every outcome."""
        return substitute(self._everywhere(_pinned(self.pinning, formula)), self.solutions)

    def at(self, term: Term, outcome: Outcome) -> Term:
        return substitute(self._at(_pinned(self.pinning, term), outcome), self.solutions)

    def _everywhere(self, formula: Term) -> Term:
        each = (self._at(formula, outcome) for outcome in self.tree.form.outcomes)
        return make("and", *dict.fromkeys(each))

    def _instances(self, hypothesis: Term) -> Iterator[Term]:
        """A rule for all times is taken at those of the tree, and at the first few after them."""
        form = self.tree.form
        if hypothesis.op in ("independent", "independent_of"):
            return  # the tree was built for it
        if hypothesis.op == "and":
            yield from (each for part in hypothesis.args for each in self._instances(part))
        elif hypothesis.op == "forall" and speaks_of_chance(hypothesis):
            first = form.start - 2
            with suppress(Rejected):
                low = integer_range(hypothesis)[0]
                first = int(low.data) if low.op == "num" else 0
            if not is_over_integers(hypothesis):
                yield hypothesis
                return
            last = max(
                first, form.end - 2 if any(map(self.tree.repeats, hypothesis.free)) else form.end
            )
            for time in range(max(first, form.start - 3), last + 1):
                yield from self._instances(apply(hypothesis.args[0], number(time)).args[1])
        else:
            yield hypothesis

    def _far_out(self, hypotheses: Sequence[Term], lasting: _Lasting) -> Iterator[Term]:
        """What makes it likely that the rules on the iterates can be shown past the tree."""
        end = self.tree.form.end
        for part in _on_iterates(hypotheses, end):
            if not _bounds_a_moment(part):
                if lasting is _Lasting.ANYWHERE:
                    yield from (_moved_to(size, part) for size in (0, 10**3, -(10**3)))
            elif lasting is not _Lasting.SETTLING:
                near, far = (_moved_to(size, part.args[0]) for size in (10**3, 10**6))
                yield make("<=", far, number(2) * near + ONE)
                yield make("<=", far, part.args[1])
        if lasting is _Lasting.BOUNDED and not self.tree.form.repeats:
            parts = _on_iterates(hypotheses, end + _LATER)
            yield from (part for part in parts if not _bounds_a_moment(part))
        if lasting is _Lasting.SETTLING:
            runs = (_on_iterates(hypotheses, time) for time in range(end - 1, end + 3))
            for now, then in pairwise(list(filter(_bounds_a_moment, run)) for run in runs):
                for part, later in zip(now, then, strict=False):
                    yield make("<=", later.args[0].args[0], part.args[0].args[0])
                    yield make("<=", part.args[0].args[0], part.args[1])

    def _solving(self, hypotheses: list[Term]) -> list[Term]:
        left = []
        for hypothesis in dict.fromkeys(hypotheses):
            there = substitute(hypothesis, self.solutions)
            is_plain = there.op == "=" and not there.binders
            if is_plain and not any(map(is_function, there.free)):
                values = (x for x in reversed(self.tree.parameters) if x in there.free)
                chances = make("and", *self.tree.conditions).free
                found = ((x, solved_for(there, x)) for x in values if x not in chances)
                solution = next(({x: v} for x, v in found if v and _is_safe(v, chances)), None)
                if solution:
                    self.solutions = {x: substitute(v, solution) for x, v in self.solutions.items()}
                    self.solutions |= solution
                    continue
            left.append(hypothesis)
        return [substitute(hypothesis, self.solutions) for hypothesis in left]

    def _horizons(self, hypotheses: Sequence[Term]) -> list[Term]:
        """Little happens far past the tree, and each step costs in every outcome."""
        form, question = self.tree.form, self.original
        last = form.end - 1 if form.repeats else form.end - 1 + _PAST_THE_END
        far = {
            x
            for h in hypotheses
            if h.op in COMPARISONS and any(a.op == "num" and a.data >= last for a in h.args)
            for x in h.free
        }
        integers = [x for x in question.variables if x.data[1] == "integer" and x not in far]
        return [make("<=", x, number(last)) for x in integers if form.widths]

    def _value(self, x: Term, outcome: Outcome) -> Term:
        if x.data[1] == "random":
            return self.tree.cells(x)[outcome]
        return self.tree.sequence(x, lambda time: self.tree.cells(x, time)[outcome])

    def _at(self, term: Term, outcome: Outcome) -> Term:
        if not speaks_of_chance(term):
            return term
        key = term, outcome if term.is_random else ()
        if key not in self._done:
            self._done[key] = self._written_out(term, outcome)
        return self._done[key]

    def _written_out(self, term: Term, outcome: Outcome) -> Term:
        op, args = term.op, term.args
        if op == "var":
            return self._value(term, outcome)
        if op == "E":
            return self._mean(args[0], ())
        if op == "given":
            return self._given(args[0], self._at(args[1], outcome), outcome)
        if op in RANDOM_RELATIONS:
            return self._relation(term)
        if op == "lambda":
            bound = [fresh(x.data[1], x.shape) for x in args[:-1]]
            return bind(bound, self._at(apply(term, *bound), outcome))
        there = [self._at(arg, outcome) for arg in args]
        if op == "apply" and args[0].is_random:
            return _chosen(apply(there[0], _folded(there[1])))
        return make(op, *there, data=term.data)

    def _mean(self, term: Term, past: Outcome) -> Term:
        if len(past) == len(self.tree.chances):
            return self._at(term, past)
        chances = self.tree.chances[len(past)]
        values = [self._mean(term, (*past, branch)) for branch in range(len(chances))]
        if len(set(values)) == 1:
            return values[0]
        return make("add", *(p * value for p, value in zip(chances, values, strict=True)))

    def _given(self, term: Term, time: Term, outcome: Outcome) -> Term:
        form, time = self.tree.form, _folded(time)
        if time.op == "num":
            return self._mean(term, outcome[: max(0, int(time.data) - form.start + 1)])
        value = self._mean(term, ())
        for level in range(len(form.widths)):
            has_come = make(">=", time, number(form.start + level))
            value = make("if", has_come, self._mean(term, outcome[: level + 1]), value)
        return value

    def _relation(self, relation: Term) -> Term:
        (x, other), outcomes = relation.args, self.tree.form.outcomes
        if relation.op == "known":
            return self._everywhere(make("=", x, make("given", x, other)))

        def events(term: Term) -> list[Term]:
            values = dict.fromkeys(self._at(term, outcome) for outcome in outcomes)
            return [indicator(make("=", term, value)) for value in values]

        if relation.op == "independent":
            pairs = product(events(x), events(other))
            laws = [make("=", make("E", a * b), make("E", a) * make("E", b)) for a, b in pairs]
        else:
            laws = [make("=", make("given", a, other), make("E", a)) for a in events(x)]
        return self._everywhere(make("and", *laws))


def _iterates(term: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op == "recurrence" and t.shape[1] == 1]


def _on_iterates(hypotheses: Sequence[Term], time: int) -> Iterator[Term]:
    """The inequalities that rules state of the iterates at that time."""
    for rule in filter(is_over_integers, hypotheses):
        parts = conjuncts(apply(rule.args[0], number(time)).args[1])
        yield from (part for part in parts if part.op in ("<=", ">=") and _iterates(part))


def _bounds_a_moment(part: Term) -> bool:
    moment, bound = part.args
    is_moment = part.op == "<=" and moment.op in ("E", "given") and moment.is_scalar
    return is_moment and not bound.is_random and bool(_iterates(moment))


def _moved_to(size: int, term: Term) -> Term:
    return replaced(term, {x: _point(size, x) for x in _iterates(term)}, in_means=True)


def _point(size: int, like: Term) -> Term:
    return number(size) * (ONE if like.is_scalar else unit(ONE, like.shape[0]))


def _folded(index: Term) -> Term:
    base, offset = split_index(index)
    if not index.free:
        return tidied(index)
    return shifted(base, offset) if offset else base


def _chosen(term: Term) -> Term:
    """The value of a sequence, if its index is a number."""
    while term.op == "if" and all(side.op == "num" for side in term.args[0].args):
        index, time = term.args[0].args
        term = term.args[1 if index.data >= time.data else 2]
    return term


def _is_safe(solution: Term, chances: frozenset[Term]) -> bool:
    """Whether it divides by nothing but probabilities and numbers other than zero."""
    divisors = [tidied(part.args[1]) for part in all_parts(solution) if part.op == "div"]
    return all(d.free <= chances and d is not number(0) for d in divisors)


def _scaled(hypothesis: Term) -> Term:
    """`moment <= sigma^2` as a bound on sigma, which a plan can meet with equality."""
    if hypothesis.op in ("<=", "=") and hypothesis.args[1].op == "pow":
        moment, (base, power) = hypothesis.args[0], hypothesis.args[1].args
        if base.op == "var" and base.is_scalar and base not in moment.free and power.op == "num":
            root = make("sqrt", moment) if power.data == 2 else moment ** (ONE / power)
            return make(hypothesis.op, root, base) if power.data > 1 else hypothesis
    return hypothesis
