"""Expansions of terms in which a linear recurrence lies within a bound of a given form."""

from flint import fmpq

from ..errors import require
from ..language.binding import opened
from ..language.shapes import SCALAR
from ..language.terms import subterms
from ..logic.normal_forms import normal
from . import intervals as real
from . import matrices
from .calculus import Calculus
from .expansions import Expansion
from .intervals import Unsettled
from .pieces import literal


def recurrences_in(term, var):
    parts = subterms(term, lambda part: var.data in part.free)
    return [part for part in parts if part.op == "recurrence"]


def _require_definite(matrix):
    """By elimination without division, which scales each pivot by a positive factor."""
    while matrix:
        (pivot, *first), rest = matrix[0], [row[1:] for row in matrix[1:]]
        if pivot.sign() != 1:
            raise Unsettled("a pivot is not shown to be positive on the tail")
        if rest:
            square = matrices.multiply(matrices.transpose([first]), [first])
            rest = matrices.subtract(matrices.scaled(pivot, rest), square)
        matrix = rest


class Sandwich:
    """`-K*W <= X - Y <= K*W` from `start` on. `K` is 1 unless only a limit is wanted."""

    def __init__(self, evaluator, recurrence, form, bound, start, order, for_limit):
        self.recurrence, self.form, self.bound, self.for_limit = recurrence, form, bound, for_limit
        t, factor = recurrence.index, recurrence.factor
        require(real.integer(evaluator.number(recurrence.term.args[0])) <= start, "it starts later")
        for term in (recurrence.first, recurrence.forcing, opened(form, t), opened(bound, t)):
            require(term.shape == factor.shape and normal(term).is_symmetric, "not symmetric")
        calculus = Calculus(evaluator, t, Expansion.beyond(start, order))
        if not recurrence.is_congruence:
            require(factor.shape == SCALAR, "only a scalar has the step `F*X + G`")
            if not calculus.of(factor).is_nonnegative():
                raise Unsettled("`F` is not shown to be nonnegative")

        def change(function):
            moved = factor * opened(function, t)
            return opened(function, t + 1) - (
                moved * factor.T if recurrence.is_congruence else moved
            )

        room, defect = map(calculus.matrix, (change(bound), change(form) - recurrence.forcing))
        _require_definite(matrices.add(room, defect))
        _require_definite(matrices.subtract(room, defect))
        index = literal(fmpq(start))
        margins = [opened(bound, index)]
        if not for_limit:
            error = recurrence.at(index) - opened(form, index)
            margins = [margins[0] + error, margins[0] - error]
        for margin in margins:
            require(
                matrices.is_definite(evaluator.value(margin), ">" if for_limit else ">="),
                "the start",
            )

    def enclosure(self, calculus, term):
        """The matrix of expansions for the recurrence at the variable plus a natural number."""
        index = term.args[1]
        require(term is self.recurrence.at(index), "there are two recurrences")
        offset = normal(index - calculus.var).value
        require(offset is not None and offset >= 0 and offset.denominator == 1, "no such index")
        calculus.of(index)
        form, bound = (calculus.matrix(opened(f, index)) for f in (self.form, self.bound))
        spread = calculus.x.varying(real.hull(-1, 1))
        spread = spread * calculus.x.log() if self.for_limit else spread
        roots = [row[i].power(fmpq(1, 2)) for i, row in enumerate(bound)]
        sizes = [[bound[i][i] if a is b else a * b for b in roots] for i, a in enumerate(roots)]
        return matrices.add(form, matrices.scaled(spread, sizes))


def expansion(evaluator, term, var, start, order, sandwich):
    calculus = Calculus(evaluator, var, Expansion.beyond(start, order))
    for part in recurrences_in(term, var):
        require(sandwich, "a recurrence needs `F`, `form` and `bound`")
        calculus.given[part] = sandwich.enclosure(calculus, part)
    return calculus.of(term)
