"""One form for terms with exp, log and powers, and the proof that it equals them.

A power with a variable exponent becomes an exponential. Exponentials split into integer powers of
exp(monomial), and logarithms into those of irreducible factors, as far as signs are known.
Sines and cosines lose their signs and quarter turns; on request, sums of angles are split too.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import floor, gcd, lcm
from typing import NamedTuple

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number
from ..identities.free_algebra import raised
from ..identities.rational_functions import Ratio
from ..matching import Instance, open_cases, settling
from ..proof import Effort, Proof
from . import angles
from .exp_polynomials import factors_of, has_sign, product, ring_of

_ENTERED = ("add", "neg", "mul", "div", "pow", "exp", "log", "sqrt", "abs", "min", "max")
_PRIMES = (2, 3, 5, 7, 11, 13)
_HALF = number(Fraction(1, 2))
_PASSES = 4


class Law(NamedTuple):
    result: Term
    justify: Callable[[], bool]


def chained(proof: Proof, *terms: Term) -> bool:
    """The first term equals the last, where each plainly or by congruence equals the next."""
    whole = make("=", terms[0], terms[-1])
    if proof.holds(whole):
        return True
    links = [make("=", left, right) for left, right in pairwise(terms) if left is not right]
    for link in links:
        if not (proof.holds(link) or (proof.define(link) and proof.step("congruence", link))):
            return False
    return proof.holds(whole) or proof.algebra(whole, make("add", *map(gap, links)))


def equated(proof: Proof, left: Term, right: Term) -> bool:
    """Two ways to write one rational function."""
    return proof.holds(make("=", left, right)) or proof.algebra(make("=", left, right))


class Rewriter:
    def __init__(self, proof: Proof, splits_angles: bool = False) -> None:
        self._proof, self._ring, self._splits_angles = proof, ring_of(proof), splits_angles
        # exp(unit*monomial) is the atom for a monomial, and likewise sin and cos.
        self._units: dict[tuple[str, Ratio], Fraction] = {}
        self._done: dict[Term, tuple[Term, Law | None, Term]] = {}
        self.unsigned: list[Term] = []  # comparisons that would let more laws apply

    def canonical(self, term: Term) -> Term:
        for _ in range(_PASSES):
            self._done, units = {}, dict(self._units)
            result = self._visit(term)
            if units == self._units:
                break
        return result

    def justify(self, term: Term) -> bool:
        """Show that a part of the last term equals its canonical form."""
        inner, law, result = self._done[term]
        if result is term or self._proof.holds(make("=", term, result)):
            return True
        if inner is not term and not all(map(self.justify, self._outer_calls(term))):
            return False
        if law is None:
            return chained(self._proof, term, inner)
        is_shown = self._proof.define(inner) and law.justify() and self.justify(law.result)
        return is_shown and chained(self._proof, term, inner, law.result, result)

    def _outer_calls(self, term: Term) -> list[Term]:
        """The outermost proper subterms that a law changes."""
        found = []
        for arg in term.args:
            _, law, result = self._done[arg]
            if result is not arg:
                found += [arg] if law else self._outer_calls(arg)
        return found

    def _visit(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = term, None, term  # an atom may be spelt with the term itself
            inner = term
            if term.op in (*_ENTERED, *angles.CIRCULAR) and all(arg.is_scalar for arg in term.args):
                inner = make(term.op, *map(self._visit, term.args))
            law = self._law(inner) if all(arg.is_scalar for arg in inner.args) else None
            self._done[term] = inner, law, self._visit(law.result) if law else inner
        return self._done[term][2]

    def _law(self, term: Term) -> Law | None:
        laws = {"exp": self._exp, "log": self._log, "pow": self._power}
        if term.op in laws:
            return laws[term.op](term)
        if term.op in angles.CIRCULAR:
            return self._circular(term)
        self.unsigned += open_cases(self._proof, term)[:1]
        value = settling(self._proof, term)
        return value and Law(value.formula.args[1], value.justify)

    def _by(self, term: Term, name: str, **values: Term) -> Law:
        """A lemma equates the term, with its arguments rearranged, to the result."""
        proof, (lemma,) = self._proof, Instance(self._proof, name, **values).facts()
        left, right = lemma.formula.args
        spelt, result = (left, right) if left.op == term.op else (right, left)
        return Law(
            result,
            lambda: (
                all(equated(proof, *pair) for pair in zip(term.args, spelt.args, strict=True))
                and lemma.justify()
                and chained(proof, term, spelt, result)
            ),
        )

    def _evaluated(self, term: Term, argument: Term, result: Term) -> Law:
        proof, closed = self._proof, make(term.op, argument)
        return Law(
            result,
            lambda: (
                equated(proof, term.args[0], argument)
                and proof.step("evaluate", make("=", closed, result))
                and chained(proof, term, closed, result)
            ),
        )

    def _power(self, term: Term) -> Law | None:
        proof, (x, a) = self._proof, term.args
        exponent = self._ring.ratio(a).value
        if exponent is not None and a.op != "num":
            power = x ** number(exponent)
            return Law(
                power, lambda: equated(proof, a, power.args[1]) and chained(proof, term, power)
            )
        if exponent is not None and exponent.denominator == 1:
            return None
        is_zero = make("=", x, ZERO)
        if proof.holds(is_zero) or (
            not has_sign(proof, x) and proof.establish(is_zero, Effort.QUICK)
        ):
            if has_sign(proof, a):
                return self._by(term, "power_of_zero", x=x, a=a)
            if proof.holds(make("=", a, ZERO)):
                return Law(ONE, lambda: chained(proof, term, x**ZERO, ONE))
            self.unsigned.append(make("=", a, ZERO))
        elif not has_sign(proof, x):
            if has_sign(proof, x, is_strict=False):
                self.unsigned.append(is_zero)
        elif exponent is None or not self._is_irreducible(x):
            return self._by(term, "power_as_exp", x=x, a=a)
        elif floor(exponent):
            a, b = number(floor(exponent)), number(exponent % 1)
            return self._by(term, "sum_of_exponents", x=x, a=a, b=b)
        return None

    def _is_irreducible(self, term: Term) -> bool:
        return self._log(make("log", term)) is None

    def _exp(self, term: Term) -> Law | None:
        ring = self._ring
        value = ring.ratio(term.args[0])
        if not value:
            return self._evaluated(term, ZERO, ONE)
        first = max(value.top)
        if len(value.top) > 1:
            part = Ratio({first: value.top[first]}, value.bottom)
            x, y = ring.ratio_term(part), ring.ratio_term(value - part)
            return self._by(term, "exp_of_sum", x=x, y=y)
        scale, monomial = value.top[first], Ratio({first: Fraction(1)}, value.bottom)
        x = ring.ratio_term(monomial)
        if x.op == "log":
            return self._by(term, "power_as_exp", x=x.args[0], a=number(scale))
        unit = self._unit("exp", monomial, scale)
        if unit == scale:
            return None
        x, a = ring.ratio_term(monomial * Ratio.of(unit)), number(scale / unit)
        return self._by(term, "exp_of_multiple", x=x, a=a)

    def _unit(self, kind: str, monomial: Ratio, scale: Fraction) -> Fraction:
        known = self._units.get((kind, monomial), scale)
        unit = self._units[kind, monomial] = Fraction(
            gcd(known.numerator, scale.numerator), lcm(known.denominator, scale.denominator)
        )
        return unit

    def _circular(self, term: Term) -> Law | None:
        ring, op = self._ring, term.op
        x = ring.ratio(term.args[0])
        if not x:
            return self._evaluated(term, ZERO, ONE if op == "cos" else ZERO)
        choice = angles.of_arctangent(ring, x) if op == "atan" else angles.of_wave(ring, op, x)
        if choice is None and self._splits_angles and op != "atan":
            (powers, scale), *others = x.top.items()
            if others:
                choice = angles.of_summands(ring, op, x)
            elif not angles.is_part_of_pi(ring, x):
                unit = self._unit("angle", Ratio({powers: Fraction(1)}, x.bottom), scale)
                choice = angles.of_multiple(ring, op, x, scale / unit)
        return None if choice is None else self._by(term, choice[0], **choice[1])

    def _log(self, term: Term) -> Law | None:
        proof = self._proof
        scale, factors = factors_of(proof, term.args[0])
        if scale <= 0:
            return None
        factors += _prime_factors(scale)
        if not factors:
            return self._evaluated(term, ONE, ZERO)
        if len(factors) > 1 or factors[0][1] != 1:
            if not all(has_sign(proof, factor) for factor, _ in factors):
                return None
            if len(factors) > 1:
                x, y = product(factors[:1]), product(factors[1:])
                return self._by(term, "log_of_product", x=x, y=y)
        whole = raised(*factors[0])
        spelt = make("log", whole)
        if whole.op == "exp":
            return self._by(term, "log_of_exp", x=whole.args[0])
        if whole.op == "pow" and has_sign(proof, whole.args[0]):
            return self._by(term, "log_of_power", x=whole.args[0], a=whole.args[1])
        if whole.op == "sqrt" and has_sign(proof, x := whole.args[0]):
            power = make("log", x**_HALF)
            return Law(
                power,
                lambda: (
                    equated(proof, term.args[0], whole)
                    and proof.textbook("root_is_half_power", x=x)
                    and chained(proof, term, spelt, power)
                ),
            )
        if self._ring.normal.key(whole) != self._ring.normal.key(term.args[0]):
            return Law(
                spelt, lambda: equated(proof, term.args[0], whole) and chained(proof, term, spelt)
            )
        return None


def _prime_factors(value: Fraction) -> list[tuple[Term, int]]:
    """Small primes, and what is left above and below the line."""
    factors = []
    for rest, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in _PRIMES:
            count = 0
            while rest % prime == 0:
                rest, count = rest // prime, count + 1
            factors += [(number(prime), sign * count)] if count else []
        factors += [(number(rest), sign)] if rest > 1 else []
    return factors


def canonical(proof: Proof, term: Term) -> Term:
    return Rewriter(proof).canonical(term)


def by_laws(proof: Proof, goal: Term, form: Term = ZERO) -> bool:
    """A comparison whose gap equals `form` by the laws; the shape of `form` shows the sign."""
    if not (proof.define(goal) and proof.define(form)):
        return False
    difference = gap(goal) if form is ZERO else gap(goal) - form
    if proof.scope.normal.vanishes(difference):
        return proof.algebra(goal, form)
    rewriter = Rewriter(proof)
    result = rewriter.canonical(difference)
    if not (proof.scope.normal.vanishes(result) and rewriter.justify(difference)):
        return False
    return proof.algebra(goal, form + (difference - result))
