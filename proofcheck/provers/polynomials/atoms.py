"""What polynomial inequalities can say of roots, powers, abs, min, max, floor and integers."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import gcd, lcm

from ...kernel.errors import Undecided
from ...kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    gap,
    is_integer,
    make,
    number,
    subterms,
)
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ..identities.methods import algebra_of
from ..proof import Effort, Proof
from .lemmas import Lemma, from_textbook
from .plausible import is_plausible

_CONSTANT_PLACES = 10**9
_HIGHEST_ROOT = 100


def is_quickly(proof: Proof, op: str, left: Term, right: Term = ZERO) -> bool:
    order = make(op, left, right)
    return proof.holds(order) or (
        is_plausible(proof, order) and proof.establish(order, Effort.QUICK)
    )


def about_atom(proof: Proof, term: Term) -> list[Lemma]:
    op, args = term.op, term.args
    lemmas = []
    if op == "var" and term.data[1] == "dim":
        lemmas += _at_least_one(proof, term, term)
    elif op == "sqrt":
        is_quickly(proof, ">", args[0])
        lemmas += from_textbook(proof, "square_root", X=args[0])
    elif op == "pow":
        lemmas += _about_root(proof, term)
    elif op == "abs":
        lemmas += _about_abs(proof, term)
    elif op == "norm" and args[0].shape[1] == 1:
        lemmas += from_textbook(proof, "vector_norm", v=args[0])
    elif op == "mul":
        lemmas += _about_length(proof, term)
    elif op in ("min", "max"):
        lemmas += _about_extreme(proof, term)
    elif op == "if" and (branch := proof.scope.branch_taken(term)) is not None:
        unfolded = make("=", term, branch)
        lemmas.append(Lemma(unfolded, lambda: proof.step("unfold", unfolded, term=term)))
    elif op == "floor":
        low, high = from_textbook(proof, "floor_bounds", x=args[0])
        lemmas += [low, *(tightened(proof, high) or [high])]
    signs = (make(relation, term, ZERO) for relation in (">", ">="))
    lemmas += [Lemma(sign) for sign in signs if proof.holds(sign)][:1]
    return lemmas + ([] if term.free else _about_constant(proof, term))


def _about_length(proof: Proof, product: Term) -> list[Lemma]:
    """Links v'*v to the premises on norm(v)."""
    key, stated = proof.scope.normal.key, (p for p in proof.premises() if p.op in COMPARISONS)
    for v in (t.args[0] for premise in stated for t in subterms(premise) if t.op == "norm"):
        if v.shape[1] == 1 and key(make("transpose", v) * v) == key(product):
            return from_textbook(proof, "vector_norm", v=v)
    return []


def _about_abs(proof: Proof, term: Term) -> list[Lemma]:
    x = term.args[0]
    for relation, name in ((">=", "abs_of_nonnegative"), ("<=", "abs_of_nonpositive")):
        if is_quickly(proof, relation, x):
            return from_textbook(proof, name, x=x)
    return from_textbook(proof, "abs_bounds", x=x) + from_textbook(proof, "abs_squared", x=x)


def _about_extreme(proof: Proof, term: Term) -> list[Lemma]:
    x, y = term.args
    for relation, name in (("<=", "first_is_less"), (">=", "first_is_greater")):
        if is_quickly(proof, relation, x, y):
            return [
                lemma for lemma in from_textbook(proof, name, x=x, y=y) if term in lemma[0].args
            ]
    return from_textbook(proof, f"{term.op}_bounds", x=x, y=y)


def _about_root(proof: Proof, term: Term) -> list[Lemma]:
    """Writes all the rational powers of one base as integer powers of one root."""
    normal, base = proof.scope.normal, term.args[0]
    exponent = normal.value(term.args[1])
    if exponent is None or exponent.denominator == 1 or not is_quickly(proof, ">=", base):
        return []
    alike = [
        call
        for call in algebra_of(proof).calls
        if call.op in ("pow", "sqrt") and normal.key(call.args[0]) == normal.key(base)
    ]
    exponents = [normal.value(c.args[1]) if c.op == "pow" else Fraction(1, 2) for c in alike]
    degree = lcm(exponent.denominator, *(e.denominator for e in exponents if e is not None))
    if degree > _HIGHEST_ROOT:
        return []
    name = "power_of_power" if is_quickly(proof, ">", base) else "root_of_nonnegative"
    first = number(Fraction(1, degree))

    def as_power_of_root(count: Fraction) -> list[Lemma]:
        return from_textbook(proof, name, x=base, a=first, b=number(count)) if count != 1 else []

    lemmas = as_power_of_root(exponent * degree) + as_power_of_root(Fraction(degree))
    if any(call.op == "sqrt" for call in alike):
        lemmas += from_textbook(proof, "root_is_half_power", x=base)
        lemmas += as_power_of_root(Fraction(degree, 2))
    return lemmas


def _about_constant(proof: Proof, term: Term) -> list[Lemma]:
    with suppress(Undecided, Undefined):
        low, high = bounds(Evaluator().number(term))
        if low > -1e30 and high < 1e30:
            floor = Fraction(Fraction(low) * _CONSTANT_PLACES // 1, _CONSTANT_PLACES)
            ceiling = floor + Fraction(2, _CONSTANT_PLACES)
            formulas = [make("<=", number(floor), term), make("<=", term, number(ceiling))]
            if isinstance(low, Fraction):
                formulas = [make("=", term, number(low))]
            return [_by_search(proof, formula) for formula in formulas]
    return []


def _by_search(proof: Proof, formula: Term) -> Lemma:
    return Lemma(formula, lambda: proof.establish(formula))


def _at_least_one(
    proof: Proof, whole: Term, positive: Term, why: Lemma | None = None
) -> list[Lemma]:
    def justify() -> bool:
        is_positive = make(">", whole, ZERO)
        if (why and not why.justify()) or not (
            proof.holds(is_positive) or proof.algebra(is_positive, positive)
        ):
            return False
        return proof.textbook("positive_integer", k=whole)

    return [Lemma(make(">=", whole, ONE), justify)]


def tightened(proof: Proof, lemma: Lemma) -> list[Lemma]:
    """The stronger form of an order between integer combinations of integers, if it has one.
    An equation has one, for each direction, only if no integers can meet it."""
    if lemma.formula.op == "=":
        sides = (make(op, *lemma.formula.args) for op in ("<=", ">="))
        return [x for side in sides for x in tightened(proof, Lemma(side, lemma.justify))]
    if lemma.formula.op not in ("<", "<=", ">", ">="):
        return []
    ring, subject = algebra_of(proof).ring, gap(lemma.formula)
    value = ring.ratio(subject)
    varying = {powers: c for powers, c in value.top.items() if powers}
    if value.bottom or not varying or any(e < 0 for powers in varying for _, e in powers):
        return []
    scale = Fraction(lcm(*(c.denominator for c in varying.values())))
    scale /= gcd(*(int(c * scale) for c in varying.values()))
    offset = value.top.get((), Fraction(0)) * scale
    is_strict = lemma.formula.op in ("<", ">")
    if offset.denominator == 1 and not is_strict:
        return []
    # The varying part is an integer above -offset, so it is at least 1 - ceiling(offset).
    raised = -(-offset // 1)
    shift = {(): Fraction(raised)} if raised else {}
    whole = ring.polynomial_term({powers: c * scale for powers, c in varying.items()} | shift)
    if not is_integer(whole):
        return []
    return _at_least_one(proof, whole, number(scale) * subject + number(raised - offset), lemma)
