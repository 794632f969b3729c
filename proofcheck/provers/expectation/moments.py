"""Relations between the means of a goal, for the theories that take each as an atom."""

from __future__ import annotations

from itertools import permutations

from ...kernel.language.relations import inner
from ...kernel.language.terms import ZERO, Term, make
from ..dispatch import ORDERS
from ..interpolation.equations import is_shown
from ..proof import Effort, Proof
from .elimination import Elimination
from .hypotheses import instances
from .laws import concluded, has_mean, lifted, mean, means_in, moved, signed, time_of, united
from .lifting import prove_by_lifting
from .outcomes import in_each_outcome, is_in_outcome
from .products import mean_of_nonnegative, products_of_bounds

_MOST_MEANS = 8


def note_moments(proof: Proof, goal: Term) -> None:
    """Signs, the premises at the goal's indices, and with more effort values, variances and
    products of bounds."""
    comparisons = [p for p in proof.premises() if p.op in (*ORDERS, "=") and p.free & goal.free]
    own = means_in(goal)
    if own and proof.effort > Effort.QUICK:
        for lemma in instances(proof, own):
            formula = lemma.formula
            if has_mean(formula) and formula not in comparisons and is_shown(proof, lemma):
                proof.note(formula)
                comparisons.append(formula)
    means = list(dict.fromkeys([*own, *means_in(*comparisons)]))[:_MOST_MEANS]
    done = proof.kept(_Done)
    for average in means:
        if done.is_new("sign", average):
            _note_sign(proof, average)
    if own and proof.effort > Effort.QUICK:
        values = [_note_value(proof, m) for m in means if done.is_new("value", m)]
        parts = means_in(*filter(None, values), *means)[: 2 * _MOST_MEANS]
        for first, second in permutations(parts, 2):
            if done.is_new("variance", first, second):
                _note_variance(proof, first, second)
        for product, time in () if is_in_outcome.get() else products_of_bounds(proof, parts):
            if done.is_new("product", product, time):
                if value := mean_of_nonnegative(proof, product, time):
                    _note(proof, signed(value, ">="))


class _Done:
    def __init__(self, _: Proof) -> None:
        self._keys: set[tuple[object, ...]] = set()

    def is_new(self, *key: object) -> bool:
        is_new = key not in self._keys
        self._keys.add(key)
        return is_new


def _note(proof: Proof, formula: Term) -> None:
    if formula not in proof.premises():
        proof.note(formula)


def _note_sign(proof: Proof, average: Term) -> None:
    """Where the mean of what is not negative is at most 0, that vanishes."""
    term, time = average.args[0], time_of(average)
    if term.shape[0] != term.shape[1] or not proof.holds(signed(term, ">=")):
        return
    if lifted(proof, term, ">=", time):
        _note(proof, signed(average, ">="))
    if term.is_scalar and not time and proof.holds(make("<=", average, ZERO)):
        if proof.textbook("mean_vanishes", X=term):
            _note(proof, make("=", term, ZERO))
            _note_root(proof, term)


def _note_root(proof: Proof, term: Term) -> None:
    """What a power or a size is taken of vanishes with it."""
    root = term
    while root.op in ("pow", "abs", "norm"):
        root = root.args[0]
    if root is term or root.shape[1] != 1 or proof.holds(signed(root, "=")):
        return
    if in_each_outcome(proof, make("<=", inner(root, root), ZERO), Effort.NORMAL):
        if proof.textbook("zero_gram", X=root):
            _note(proof, signed(root, "="))


def _note_value(proof: Proof, average: Term) -> Term | None:
    """The mean in means of monomials, without those that the equations among the premises give."""
    time = time_of(average)
    whole = united(proof, average, time)
    if whole is None or not proof.define(average):
        return None
    elimination = Elimination(proof, whole, is_equation=True)
    rest = elimination.future(time).tidy(next(elimination.remainders()).term)
    value = moved(proof, mean(rest, time))
    if value is None or proof.scope.normal.vanishes(value - average):
        return None
    if not prove_by_lifting(proof, equation := make("=", average, value)):
        return None
    _note(proof, equation)
    for part in means_in(value):
        _note_sign(proof, part)
    return value


def _note_variance(proof: Proof, first: Term, second: Term) -> None:
    term, time = first.args[0], time_of(first)
    if term.shape[1] != 1 or not second.is_scalar or time is not time_of(second):
        return
    if proof.scope.normal.vanishes(inner(term, term) - second.args[0]):
        bound = make("<=", inner(first, first), second)
        variance = mean_of_nonnegative(proof, inner(term - first, term - first), time)
        if (variance and concluded(proof, bound, [variance], [])) or prove_by_lifting(proof, bound):
            _note(proof, bound)
