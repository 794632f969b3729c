"""A linear function of a long linear recurrence, enclosed by running its adjoint backwards."""

import re

from flint import arb, arb_poly, fmpq

from ..errors import require
from . import intervals as real
from . import matrices
from .calculus import Calculus
from .intervals import Interval
from .models import Model
from .pieces import literal

_POLYNOMIAL = re.compile(r"(-?[0-9]{1,4}):((?: -?[0-9]{1,4000})*)")


def read_polynomial(text):
    match = _POLYNOMIAL.fullmatch(text)
    require(match, "a polynomial is malformed")
    scale = fmpq(10) ** int(match[1])
    return arb_poly([arb(scale * int(c)) for c in match[2].split()])


def _most(x):
    return Interval(real.interval(x).high)


def _constants(x, matrix):
    return matrices.entrywise(x.constant, matrix)


def _ranges(models):
    return matrices.entrywise(Model.range, models)


def _widened(values, inverse_weight, error, widen):
    """Each entry of `inv(W)*D` is at most the length of its row of `inv(W)`, times that of `D`."""
    radii = [real.around_zero(matrices.frobenius([row]) * error) for row in inverse_weight]
    return [[x + widen(radius) for x in row] for row, radius in zip(values, radii, strict=True)]


def _paired(recurrence, adjoint, matrix):
    """`A'*X`, or `A'*X*A`."""
    product = matrices.multiply(matrices.transpose(adjoint), matrix)
    return matrices.multiply(product, adjoint) if recurrence.is_congruence else product


def _growth(models):
    """A bound on the spectral norm, by Gershgorin's bound on the Gram matrix."""
    gram = _ranges(matrices.multiply(matrices.transpose(models), models))
    return real.sqrt(Interval(max(_most(sum(map(real.absolute, row))).high for row in gram)))


def enclosure(evaluator, recurrence, final, blocks, order):
    """`A'*X(T)` or `A'*X(T)*A`. A block is a number of steps, a weight and polynomials."""
    start, top = (real.integer(evaluator.number(arg)) for arg in recurrence.term.args[:2])
    adjoint, error, unweight, parts = final, fmpq(0), matrices.identity(len(final)), []
    for count, weight, polynomials in blocks:
        require(count >= 1 and top - count >= start, "the blocks pass the start")
        top -= count
        at_ends = [
            matrices.entrywise(lambda p, u=u: Interval(p(arb(u))), polynomials) for u in (-1, 1)
        ]
        jump = matrices.multiply(weight, matrices.subtract(adjoint, at_ends[1]))
        error = error * matrices.norm(matrices.multiply(weight, unweight)) + matrices.frobenius(
            jump
        )
        adjoint, unweight = at_ends[0], matrices.inverse(weight)
        part, error = _block(evaluator, recurrence, (top, count, order), weight, polynomials, error)
        parts.append(part)
    state = evaluator.value(recurrence.at(literal(fmpq(top))))
    total = _paired(recurrence, _widened(adjoint, unweight, error, lambda x: x), state)
    for part in parts:
        total = matrices.add(total, part)
    return total


def _block(evaluator, recurrence, span, weight, polynomials, error):
    """What a block adds, and the weighted error on leaving it."""
    (first, count, order), half = span, fmpq(1, 2)
    x = Model.across(first - half, first + count - half, order)
    calculus, unweight = Calculus(evaluator, recurrence.index, x), matrices.inverse(weight)

    def shifted(steps, degree):
        # The model's variable has the indices at the middles of `count` equal parts.
        place = arb_poly([arb(fmpq(steps, count)), 1])
        return matrices.entrywise(lambda p: Model(degree, p(place)), polynomials)

    backward, weighing = (
        matrices.transpose(calculus.matrix(recurrence.factor)),
        _constants(x, weight),
    )
    defect = matrices.subtract(shifted(-1, order), matrices.multiply(backward, shifted(1, order)))
    added = count * _most(matrices.frobenius(_ranges(matrices.multiply(weighing, defect))))
    similar = matrices.multiply(matrices.multiply(weighing, backward), _constants(x, unweight))
    growth = _most(real.power(_growth(similar), fmpq(count)))
    worst = real.maximum(growth, fmpq(1))
    later = _widened(shifted(1, 2 * order), unweight, worst * (error + added), x.constant)
    additions = _paired(recurrence, later, calculus.matrix(recurrence.forcing))
    part = matrices.entrywise(lambda model: model.mean(count) * count, additions)
    return part, _most(growth * error + worst * added)
