"""Exact terms for algebraic numbers that are given as floats, and equations between them."""

from __future__ import annotations

from fractions import Fraction
from math import isfinite, isqrt

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.terms import ZERO, Term, make, number, subterms
from ..congruence import by_rewriting
from ..identities.free_algebra import product_of, raised
from ..identities.methods import algebra_of
from ..proof import Proof
from ..work import spend
from .cyclic.summands import has_roots, root_law, root_of

_TOLERANCE = 1e-13
_LARGEST_COEFFICIENTS = {2: 3000, 3: 200, 4: 40, 5: 15}  # more would fit a float by chance


def _fraction(value: float) -> Fraction | None:
    near = Fraction(value).limit_denominator(10_000)
    return near if abs(near - value) <= _TOLERANCE * max(abs(value), 1) else None


def recognised(value: float, degree: int = max(_LARGEST_COEFFICIENTS)) -> Term | None:
    """A guess: a fraction, p + q*sqrt(d), a root of a fraction, or the zero of a polynomial."""
    from mpmath import pslq

    if not (isfinite(value) and abs(value) < 1e4):
        return None
    if (near := _fraction(value)) is not None:
        return number(near)
    for n in range(2, degree + 1):
        if abs(value) ** n < 100 and (near := _fraction(abs(value) ** n)):
            root = make("sqrt", number(near)) if n == 2 else raised(number(near), Fraction(1, n))
            return root if value > 0 else -root
        spend(1500 * n * n)
        powers, largest = [value**e for e in range(n, -1, -1)], _LARGEST_COEFFICIENTS[n]
        found = abs(value) > 1e-2 and pslq(powers, tol=1e-12, maxcoeff=largest)
        if found and found[0]:
            found = [c if found[0] > 0 else -c for c in found]
            return _surd(value, *found) if n == 2 else _zero_near(value, found)
    return None


def _surd(value: float, a: int, b: int, c: int) -> Term | None:
    centre, radicand = Fraction(-b, 2 * a), b * b - 4 * a * c
    if radicand <= 0:
        return None
    whole = max(k for k in range(1, isqrt(radicand) + 1) if radicand % k**2 == 0)
    factors = [number(Fraction(whole, 2 * abs(a))), make("sqrt", number(radicand // whole**2))]
    return (
        number(centre) + product_of(factors)
        if value > centre
        else number(centre) - product_of(factors)
    )


def _zero_near(value: float, coefficients: list[int]) -> Term:
    """The coefficients stand highest first."""
    x, low = fresh("real"), Fraction(int(value * 100 // 1), 100)
    powers = enumerate(reversed(coefficients))
    body = make(
        "add", *(product_of([number(c), *[raised(x, e)] * (e > 0)]) for e, c in powers if c)
    )
    return make("root", bind([x], body), number(low), number(low + Fraction(1, 100)))


def prove_by_denesting(proof: Proof, goal: Term) -> bool:
    """Between constants: a root of a term with roots gives way to the p + q*sqrt(d) that it equals,
    and the zero of a function brings in its equation."""
    from ...sampling.floats import Floats

    if goal.free:
        return False
    terms = [term for term in subterms(goal) if term.is_scalar]
    zeros = [term for term in terms if term.op == "root"]
    nested = [] if goal.binders else [t for t in terms if root_of(t) and has_roots(t.args[0])]
    if not ((zeros or nested) and Floats({}, {}).holds(goal)[0] and proof.define(goal)):
        return False
    for zero in zeros:
        equation = make("=", apply(zero.args[0], zero), ZERO)
        if proof.holds(equation) or proof.step("domain", equation, term=zero):
            proof.note(equation)
    if zeros:
        return algebra_of(proof).conclude(goal)
    root = nested[0]
    value = recognised(float(Floats({}, {}).value(root)[0, 0, 0]), 2)
    if value is None:
        return False
    power, base = root_law(proof, root)
    k = power.args[1]
    return (
        algebra_of(proof).equate(base, value**k)
        and all(
            proof.algebra(make(">=", y**k, x**k), sign * ((power - base) + (base - value**k)))
            and proof.textbook("at_most_by_powers", x=x, y=y, k=k)
            for x, y, sign in ((value, root, number(1)), (root, value, number(-1)))
        )
        and proof.textbook("antisymmetry", x=root, y=value)
        and by_rewriting(proof, goal, {root: value}, Proof.establish)
    )
