"""The eigenvalues of a matrix of numbers: one that fails a formula, or a proof that none does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import mul

import numpy as np

from ...kernel.language.spectra import as_real_formula
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, identity, make, number
from ...sampling import rationals
from ...sampling.arrays import Array
from ...sampling.floats import TOLERANCE, Floats
from ..congruence import by_rewriting
from ..proof import Effort, Proof

_Pair = tuple[Term, Term]  # a real and an imaginary part


def failing_eigenpairs(formula: Term) -> Iterator[list[Term]]:
    """a, b, u and v for each rational or quadratic eigenvalue a + ib that fails the formula."""
    (eigenvalue, body), matrix = formula.args[0].args, Floats({}, {}).value(formula.args[1])[0]
    if not np.isfinite(matrix).all():
        return

    def fails(value: complex) -> bool:
        return not Floats({eigenvalue: np.full((1, 1, 1), value)}, {}).margin(body)[0] >= -TOLERANCE

    unit, spectrum = np.eye(len(matrix)), np.linalg.eigvals(matrix)
    for value in (_rational(matrix, rough) for rough in spectrum):
        if value is not None and fails(value):
            vector = _null_vector(matrix - value * unit)
            assert vector is not None
            parts = np.array([[value.real]]), np.array([[value.imag]]), vector.real, vector.imag
            yield [rationals.literal(part) for part in parts]
    for first, second in combinations(spectrum, 2):
        centre, product = map(rationals.nearest, ((first + second).real / 2, (first * second).real))
        z = _null_vector(matrix @ matrix - 2 * float(centre) * matrix + float(product) * unit)
        if z is None or centre**2 == product:
            continue
        # On the plane of z, (M - centre)^2 is centre^2 - product.
        a, plane = number(centre), rationals.literal(z.real)
        turned = rationals.literal((matrix - float(centre) * unit) @ z.real)
        root = make("sqrt", number(abs(centre**2 - product)))
        for value in filter(fails, (first, second)):
            offset = root if (value.imag or value.real - centre) > 0 else -root
            if centre**2 > product:
                yield [a + offset, ZERO, turned + offset * plane, ZERO * plane]
            else:
                yield [a, offset, turned, offset * plane]


def holds_on_spectrum(proof: Proof, goal: Term) -> bool:
    """Where all eigenvalues have rational parts: a + ib is one of them, and each is checked."""
    matrix = goal.args[1]
    entries = Floats({}, {}).value(matrix)[0]
    if not (np.isfinite(entries).all() and proof.define(matrix)):
        return False
    found = [_rational(entries, rough) for rough in np.linalg.eigvals(entries)]
    spectrum = [
        (number(rationals.fraction(value.real)), number(rationals.fraction(value.imag)))
        for value in found
        if value is not None
    ]

    def solve(inner: Proof, body: Term) -> bool:
        declared = inner.scope.names.meanings.maps[0].values()
        a, b, u, v = [x for x in declared if isinstance(x, Term) and x.op == "var"][:4]
        offsets = [(a - real, b - imaginary) for real, imaginary in spectrum]
        distances = [x * x + y * y for x, y in offsets]
        zero = _vanishing_modulus(matrix, (a, b), (u, v), spectrum)

        def at(case: Proof, index: int) -> bool:
            changes = dict(zip((a, b), spectrum[index], strict=True))
            x, y = offsets[index]
            return case.textbook("zero_squares", c=ONE, X=x, Y=y) and all(
                case.holds(part) or by_rewriting(case, part, changes, _established)
                for part in conjuncts(body)
            )

        def among(case: Proof, index: int) -> bool:
            if index == len(spectrum):
                return case.algebra(FALSE, ONE - zero / reduce(mul, distances))
            is_it = make("=", distances[index], ZERO)
            if spectrum[index] in spectrum[:index]:
                return among(case, index + 1)
            return case.cases(
                is_it, body, lambda c: at(c, index) if c.holds(is_it) else among(c, index + 1)
            )

        return among(inner, 0)

    return (
        len(spectrum) == len(found)
        and proof.generalise(as_real_formula(goal), solve, "abuv")
        and proof.step("eigenvalues", goal, of=goal)
    )


def _established(proof: Proof, goal: Term) -> bool:
    return proof.establish(goal, Effort.NORMAL)


def _vanishing_modulus(
    matrix: Term, value: _Pair, vector: _Pair, spectrum: Sequence[_Pair]
) -> Term:
    """|p(a + ib)|^2 for the characteristic polynomial p, in a form that is plainly zero.

    With r = (M - a - ib)*w and p(M) = 0, the product p(a + ib)*w telescopes into multiples of r.
    """
    (a, b), (u, v), unit = value, vector, identity(matrix.shape[0])
    residue = matrix * u - (a * u - b * v), matrix * v - (b * u + a * v)
    factor: _Pair = ONE, ZERO
    total = ZERO * u, ZERO * v
    for real, imaginary in spectrum:
        moved = _times((matrix - real * unit, -imaginary * unit), total)
        added = _times(factor, residue)
        total = moved[0] + added[0], moved[1] + added[1]
        factor = _times(factor, (a - real, b - imaginary))
    size = make("transpose", u) * u + make("transpose", v) * v
    return (make("transpose", total[0]) * total[0] + make("transpose", total[1]) * total[1]) / size


def _times(left: _Pair, right: _Pair) -> _Pair:
    (a, b), (c, d) = left, right
    return a * c - b * d, a * d + b * c


def _rational(matrix: Array, rough: complex) -> complex | None:
    for limit in (10**4, 100, 10):  # a repeated eigenvalue is found to fewer digits
        value = complex(
            *(float(rationals.nearest(part, limit)) for part in (rough.real, rough.imag))
        )
        if _null_vector(matrix - value * np.eye(len(matrix))) is not None:
            return value
    return None


def _null_vector(matrix: Array) -> Array | None:
    """The projector onto the null space is rational, whichever basis comes out; a column of it."""
    _, singular, rows = np.linalg.svd(matrix)
    null = rows[singular <= 1e-13 * max(singular[0], 1)].conj().T
    if not null.size:
        return None
    projector = null @ null.conj().T
    column = int(np.abs(projector.diagonal()).argmax())
    vector = projector[:, [column]] / projector[column, column]
    real, imaginary = (np.where(np.abs(p) < 1e-12, 0, p) for p in (vector.real, vector.imag))
    return np.asarray(real + 1j * imaginary)
