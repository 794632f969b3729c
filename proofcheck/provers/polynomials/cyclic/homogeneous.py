"""Takes a rational order to a form in coordinates that are not negative.

The coordinates are linear premises, such as b + c - a for a triangle, or roots of the variables.
A constraint with parts of two degrees makes the goal homogeneous; x*y*z = 1 is also solved by
ratios; and without a constraint, 1 is one more coordinate.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ....kernel.errors import TooLarge
from ....kernel.language.terms import ONE, ZERO, Term, gap, make, number
from ....kernel.polynomials import Powers, powers_product, powers_raised
from ...identities.free_algebra import product_of, quotient_term, sum_of
from ...identities.laurent import (
    Laurent,
    added,
    atoms_of,
    common_powers,
    graded,
    multiplied,
    shifted,
    variable,
)
from ...identities.methods import algebra_of
from ...identities.rational_functions import Ratio
from ...proof import Effort, Proof
from ..knowledge import Knowledge
from .differences import nonnegative_form, whole_form
from .lemmas import used
from .points import Points
from .summands import root_of

_ONE: Laurent = {(): Fraction(1)}
_MOST_TERMS = 3_000
_MARGIN = Fraction(1, 2**20)  # of a term that is taken off, to show a strict order


def _less(first: Laurent, second: Laurent) -> Laurent:
    return added(first, shifted(second, (), Fraction(-1)))


def _term(polynomial: Laurent, values: Sequence[Term]) -> Term:
    parts = (quotient_term(c, [(values[i], e) for i, e in p]) for p, c in polynomial.items())
    return sum_of(list(parts), (1, 1))


class _Chart(NamedTuple):
    """Coordinate i has the value `values[i]`. `images` are the ring's atoms in the coordinates."""

    values: list[Term]
    images: dict[int, Laurent]

    def moved(self, polynomial: Laurent) -> Laurent:
        # Coordinates and atoms are both numbered from 0, so the atoms first move out of the way.
        result = Ratio({tuple((~a, e) for a, e in p[::-1]): c for p, c in polynomial.items()})
        for atom, image in self.images.items():
            result = result.substituted(~atom, Ratio(image))
        return result.top


class _Constraint(NamedTuple):
    """`high` less `low` is the `zero`. Their degrees differ by `step`. If it comes from an order,
    `zero` only has the `sign`."""

    high: Laurent
    low: Laurent
    step: int
    zero: Term
    sign: int = 0


def by_substitution(proof: Proof, goal: Term, points: Points) -> bool:
    cleared = proof.kept(Knowledge).cleared_as_written(gap(goal))
    if not cleared or not cleared[0] or len(cleared[0]) > _MOST_TERMS:
        return False
    (top, divisors), algebra = cleared, algebra_of(proof)
    relation = goal.op.replace("<", ">")
    for chart in _charts(proof, atoms_of(top), points):
        polynomial = chart.moved(top)
        for values, constraint in _constraints(proof, chart, points):
            if polynomial and _is_signed(proof, polynomial, relation, values, constraint, points):
                inverses = map(_inverse, divisors)
                return algebra.conclude(goal, product_of([_term(polynomial, values), *inverses]))
    return False


def _inverse(divisor: Term) -> Term:
    """A power of a sum would be multiplied out, and so become another denominator."""
    return (ONE / divisor.args[0]) ** divisor.args[1] if divisor.op == "pow" else ONE / divisor


def _charts(proof: Proof, atoms: list[int], points: Points) -> Iterator[_Chart]:
    ring, variables = algebra_of(proof).ring, points.variables
    own = [ring.ratio(x).atoms()[0] for x in variables]
    roots = {atom: root_of(ring.atom_term(atom)) for atom in atoms if atom not in own}
    if not roots:
        yield from _linear_charts(proof, own, points)
        return
    if not all(root and root[0] in variables and root[1].numerator == 1 for root in roots.values()):
        return
    chart = _Chart(list(variables), {atom: variable(i) for i, atom in enumerate(own)})
    for atom, root in roots.items():
        assert root
        i = variables.index(root[0])
        if chart.values[i] is not root[0]:
            return
        chart.values[i], chart.images[atom] = ring.atom_term(atom), variable(i)
        chart.images[own[i]] = {((i, root[1].denominator),): Fraction(1)}
        proof.kept(Knowledge).of_atom(atom)  # tells the algebra the root's equation
    yield chart


def _linear_charts(proof: Proof, own: list[int], points: Points) -> Iterator[_Chart]:
    """Lower bounds that are alike but for the order of the variables, the tightest first."""
    from sympy import Matrix

    ring, size = algebra_of(proof).ring, len(own)
    monomials: list[Powers] = [*(((atom, 1),) for atom in own), ()]
    alike: dict[tuple[Fraction, ...], dict[tuple[Fraction, ...], Term]] = {}
    for bound in (gap(p) for p in points.premises if p.op not in ("=", "!=")):
        value = ring.ratio(bound)
        if not value.bottom and value.top.keys() <= {*monomials}:
            row = tuple(value.top.get(powers, Fraction(0)) for powers in monomials)
            alike.setdefault((row[-1], *sorted(row[:-1])), {})[row] = bound
    groups = [alike[key] for key in sorted(alike) if len(alike[key]) == size]
    everything = {row: bound for group in alike.values() for row, bound in group.items()}
    for group in groups or [everything] * (len(everything) == size):
        matrix = Matrix([*group, [0] * size + [1]])
        if matrix.det():
            places: list[Powers] = [*(((i, 1),) for i in range(size)), ()]
            images = [
                {p: Fraction(int(c.p), int(c.q)) for p, c in zip(places, row, strict=True) if c}
                for row in matrix.inv().tolist()[:size]
            ]
            yield _Chart(list(group.values()), dict(zip(own, images, strict=True)))


def _constraints(
    proof: Proof, chart: _Chart, points: Points
) -> Iterator[tuple[list[Term], _Constraint]]:
    """Each with the coordinates that it speaks of. A linear order gets one for its slack."""
    size, equations = len(chart.values), 0
    for premise in sorted(points.premises, key=lambda p: p.op != "="):
        cleared = (
            premise.op != "!="
            and len(premise.free) > 1
            and proof.kept(Knowledge).cleared(gap(premise))
        )
        if not cleared or not {*atoms_of(cleared[0])} <= chart.images.keys():
            continue
        zero, values = product_of([gap(premise), *cleared[1]]), chart.values
        polynomial = chart.moved(cleared[0])
        is_order = premise.op != "="
        if is_order and graded(polynomial, range(size)).keys() == {0, 1}:
            is_order = False
            polynomial, values, zero = _less(polynomial, variable(size)), [*values, zero], ZERO
        parts = graded(polynomial, range(len(values)))
        if len(parts) == 2:
            low, high = sorted(parts)
            scale = -1 / next(iter(parts[low].values()))
            sides = shifted(parts[high], (), scale), shifted(parts[low], (), -scale)
            sign = is_order * (1 if scale > 0 else -1)
            equations += premise.op == "="
            yield values, _Constraint(*sides, high - low, number(scale) * zero, sign)
    if not equations:
        yield [*chart.values, ONE], _Constraint(variable(size), _ONE, 1, ZERO)


def _filled(parts: Sequence[Laurent], high: Laurent, low: Laurent) -> tuple[Laurent, Laurent]:
    """F and C with F = low^m*sum(parts) + (high - low)*C, where the last of the m + 1 parts gets
    no factor `high`, the one before it one, and so on."""
    form, power = parts[0], _ONE
    cofactor: Laurent = {}
    for part in parts[1:]:
        cofactor, power = added(form, multiplied(low, cofactor)), multiplied(power, low)
        form = added(multiplied(form, high), multiplied(part, power))
        if len(form) > _MOST_TERMS:
            raise TooLarge("the homogeneous form has too many terms")
    return form, cofactor


def _is_signed(
    proof: Proof,
    polynomial: Laurent,
    relation: str,
    values: list[Term],
    constraint: _Constraint,
    points: Points,
) -> bool:
    goal = make(relation, _term(polynomial, values), ZERO)
    if proof.holds(goal):
        return True
    parts, step = graded(polynomial, range(len(values))), constraint.step
    classes: dict[int, Laurent] = {}
    for degree, part in parts.items():
        classes[degree % step] = added(classes.get(degree % step, {}), part)
    if len(classes) == 1:
        row = [parts.get(degree, {}) for degree in range(min(parts), max(parts) + 1, step)]
        form, cofactor = _filled(row, constraint.high, constraint.low)
        low = _term(constraint.low, values)
        shown = _shown_form(proof, form, values, relation)
        if shown is None or not proof.establish(make(">", low, ZERO), Effort.QUICK):
            return False
        rest = shown + constraint.zero * -_term(cofactor, values)
        if constraint.sign and cofactor:
            cofactor = shifted(cofactor, (), Fraction(-constraint.sign))
            if not _is_signed(proof, cofactor, ">=", values, constraint, points):
                return False
            slack = number(constraint.sign) * constraint.zero
            if not proof.establish(make(">=", slack, ZERO), Effort.QUICK):
                return False
            rest = shown + slack * _term(cofactor, values)
        return algebra_of(proof).conclude(goal, rest / low ** number(len(row) - 1))
    if not constraint.sign and _by_ratios(proof, goal, polynomial, values, constraint):
        return True
    if len(classes) > 2:
        return False
    # The power `step` of each class has degrees that the constraint can even out.
    for large, other in (list(classes.values()), list(classes.values())[::-1]):
        small = _less({}, other)
        y, x, k = _term(large, values), _term(small, values), number(step)
        if points.sign(y) > 0 and points.admit(make(">=", y**k, x**k)):
            powers = _less(*(reduce(multiplied, [side] * step) for side in (large, small)))
            name = "less_by_powers" if relation == ">" else "at_most_by_powers"
            return (
                bool(powers)
                and _is_signed(proof, large, ">=", values, constraint, points)
                and _is_signed(proof, powers, relation, values, constraint, points)
                and proof.textbook(name, x=x, y=y, k=k)
            )
    return False


def _by_ratios(
    proof: Proof, goal: Term, polynomial: Laurent, values: list[Term], constraint: _Constraint
) -> bool:
    """If the product of the coordinates is r^n, they are r*y2/y1, r*y3/y2 ... r*y1/yn."""
    size = len(values)
    product = tuple((i, 1) for i in range(size))
    if constraint.low != _ONE or list(constraint.high) != [product] or constraint.high[product] < 0:
        return False
    r = Fraction(float(constraint.high[product]) ** (-1 / size)).limit_denominator(1000)
    if r**size * constraint.high[product] != 1:
        return False
    if not all(proof.establish(make(">", x, ZERO), Effort.NORMAL) for x in values):
        return False
    parts = graded(polynomial, [size - 1])
    inverse = {powers_raised(product, -1): r**size}
    cofactor = _filled([parts.get(e, {}) for e in range(max(parts), -1, -1)], inverse, _ONE)[1]
    form: Laurent = {}
    for powers, c in polynomial.items():
        ratios = (powers_product((((i + 1) % size, e),), ((i, -e),)) for i, e in powers)
        form = added(form, {reduce(powers_product, ratios, ()): c * r ** sum(e for _, e in powers)})
    below = powers_raised(common_powers(form), -1)
    ys = [product_of([number(r**-i), *values[:i]]) for i in range(size)]
    shown = _shown_form(proof, shifted(form, below), ys, goal.op) if form else None
    if shown is None:
        return False
    rest = constraint.zero * _term(multiplied(cofactor, inverse), values)
    return algebra_of(proof).conclude(goal, shown / _term({below: Fraction(1)}, ys) + rest)


def _shown_form(proof: Proof, form: Laurent, values: list[Term], relation: str) -> Term | None:
    """A term for the form at the values, whose sign is plain."""
    if not form:
        return ZERO if relation == ">=" else None
    margin: Laurent = {}
    if relation == ">":
        positive = {i for i, x in enumerate(values) if proof.holds(make(">", x, ZERO))}
        options = [p for p, c in form.items() if c > 0 and all(i in positive for i, _ in p)]
        if not options:
            return None
        central = min(options, key=lambda powers: sum(e * e for _, e in powers))
        margin = {central: form[central] * _MARGIN}
        form = _less(form, margin)
    whole, scale = whole_form(form, len(values))
    name = nonnegative_form(proof.search, whole)
    shown = None if name is None else used(proof, name, values)
    return shown and gap(shown) / number(scale) + _term(margin, values)
