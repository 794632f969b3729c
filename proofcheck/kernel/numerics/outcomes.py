"""Means, and relations between random terms, evaluated on a finite tree of outcomes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from ..errors import Undecided
from ..language.terms import Term
from .matrices import Matrix

if TYPE_CHECKING:
    from .evaluate import Evaluator


class Tree(NamedTuple):
    """A column is a random variable, or a sequence and an index. What is known at a time is the
    values of the columns whose times have come."""

    probabilities: list[Fraction]  # each is positive
    columns: dict[Hashable, list[Matrix]]
    times: dict[Hashable, int]

    def pasts(self, time: int) -> list[Hashable]:
        known = [
            values
            for name, values in self.columns.items()
            if self.times.get(name, time + 1) <= time
        ]
        return [tuple(exact(values[i]) for values in known) for i in range(len(self.probabilities))]


def exact(value: Matrix) -> Hashable:
    if not all(isinstance(entry, Fraction) for row in value for entry in row):
        raise Undecided("a value of a random term is not known exactly")
    return tuple(map(tuple, value))


def _tree(at: Evaluator) -> Tree:
    if at.tree is None:
        raise Undecided("a random term needs a tree of outcomes")
    at.spend(len(at.tree.probabilities) * (1 + len(at.tree.columns)))
    return at.tree


def drawn(at: Evaluator, term: Term) -> Matrix:
    """A random variable, or a term of a random sequence, in the evaluator's outcome."""
    if at.tree is not None and at.outcome is not None:
        column = (term.args[0], at.integer(term, term.args[1])) if term.args else term
        if column in at.tree.columns:
            return at.tree.columns[column][at.outcome]
    raise Undecided(f"`{term.op if term.args else term.data[0]}` cannot be evaluated")


def mean(at: Evaluator, term: Term) -> Matrix:
    time = [at.integer(term, arg) for arg in term.args[1:]]
    if not term.args[0].is_random:
        return at.matrix(term.args[0])
    tree, values = _tree(at), at.in_each_outcome(term.args[0])
    weights = dict(enumerate(tree.probabilities))
    if time:
        if at.outcome is None:
            raise Undecided("a conditional mean has a value only in an outcome")
        pasts = tree.pasts(*time)
        weights = {i: p for i, p in weights.items() if pasts[i] == pasts[at.outcome]}
    total = sum(weights.values())
    return reduce(
        at.numbers.plus, (at.numbers.scaled(p / total, values[i]) for i, p in weights.items())
    )


def relation_holds(at: Evaluator, relation: Term) -> bool:
    """For `known`, `independent` or `independent_of`."""
    tree, (first, second) = _tree(at), relation.args
    xs = list(map(exact, at.in_each_outcome(first)))
    if relation.op == "independent":
        return _are_independent(tree, xs, list(map(exact, at.in_each_outcome(second))))
    pasts = tree.pasts(at.integer(relation, second))
    if relation.op == "known":
        return len(set(zip(pasts, xs, strict=True))) == len(set(pasts))
    return _are_independent(tree, xs, pasts)


def _are_independent(tree: Tree, xs: Sequence[Hashable], ys: Sequence[Hashable]) -> bool:
    """A pair that never occurs would leave the others less than all the probability."""

    def law(values: Sequence[Hashable]) -> dict[Hashable, Fraction]:
        weights: dict[Hashable, Fraction] = defaultdict(Fraction)
        for value, probability in zip(values, tree.probabilities, strict=True):
            weights[value] += probability
        return weights

    pairs = list(zip(xs, ys, strict=True))
    first, second, joint = law(xs), law(ys), law(pairs)
    return all(joint[x, y] == first[x] * second[y] for x, y in pairs)
