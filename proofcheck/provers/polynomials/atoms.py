"""What polynomial inequalities can say of roots, powers, abs, min, max, floor and integers."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import gcd, lcm

from ...kernel.errors import Undecided
from ...kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    gap,
    identity,
    is_integer,
    make,
    number,
)
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ...sampling.rewriting import outside_means
from ..identities.free_algebra import proportion
from ..identities.methods import algebra_of
from ..matching import Instance, Lemma, facts_about, is_quick, settling
from ..proof import Proof

_CONSTANT_PLACES = 10**9
_HIGHEST_ROOT = 100


def is_quickly(proof: Proof, op: str, left: Term, right: Term = ZERO) -> bool:
    return is_quick(proof, make(op, left, right))


def about_atom(proof: Proof, term: Term) -> list[Lemma]:
    """The lemmas tagged `value` or `atom`, and what no lemma can state."""
    op, args = term.op, term.args
    lemmas = [value] if (value := settling(proof, term)) else facts_about(proof, "atom", term)
    if op == "var" and term.data[1] == "dim":
        lemmas += _at_least_one(proof, term, term)
    elif op == "var":
        lemmas += _from_matrix_orders(proof, term)
    elif op == "sqrt":
        is_quickly(proof, ">", args[0])
    elif op == "pow":
        lemmas += _about_root(proof, term)
    elif op == "mul":
        lemmas += _about_length(proof, term)
    elif op == "if" and (branch := proof.scope.branch_taken(term)) is not None:
        unfolded = make("=", term, branch)
        lemmas.append(Lemma(unfolded, lambda: proof.step("unfold", unfolded, term=term)))
    signs = (make(relation, term, ZERO) for relation in (">", ">="))
    lemmas += [Lemma(sign) for sign in signs if proof.holds(sign)][:1]
    return lemmas + ([] if term.free else _about_constant(proof, term))


def _from_matrix_orders(proof: Proof, x: Term) -> list[Lemma]:
    """Eliminates the matrices from two orders, as Fourier and Motzkin do, by taking the trace."""
    algebra, lemmas = algebra_of(proof), []
    orders = (p for p in proof.premises() if p.op in ("<", "<=", ">", ">="))
    for first, second in combinations([gap(p) for p in orders if not p.args[0].is_scalar], 2):
        if first.shape != second.shape or x not in first.free | second.free:
            continue
        (u, *others), v = (
            [cell for row in algebra.ring.elements(g) for cell in row] for g in (first, second)
        )
        ratio = proportion(*({word: c for word, c in e.items() if word} for e in (u, v[0])))
        if not others and ratio and (ratio.value or 0) < 0:
            total = first + algebra.ring.ratio_term(-ratio) * second
            form = make("trace", total) / make("trace", identity(first.shape[0]))
            relation = ">" if proof.scope.signs.positive(form) else ">="
            order = make(relation, algebra.ring.ratio_term(algebra.ring.ratio(form)), ZERO)
            lemmas.append(Lemma(order, partial(proof.algebra, order, form)))
    return lemmas


def _about_length(proof: Proof, product: Term) -> list[Lemma]:
    """Links v'*v to the premises on norm(v)."""
    key, stated = proof.scope.normal.key, (p for p in proof.premises() if p.op in COMPARISONS)
    for v in (t.args[0] for premise in stated for t in outside_means(premise) if t.op == "norm"):
        if v.shape[1] == 1 and key(make("transpose", v) * v) == key(product):
            return Instance(proof, "vector_norm", v=v).facts()
    return []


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
        return Instance(proof, name, x=base, a=first, b=number(count)).facts() if count != 1 else []

    lemmas = as_power_of_root(exponent * degree) + as_power_of_root(Fraction(degree))
    if any(call.op == "sqrt" for call in alike):
        lemmas += Instance(proof, "root_is_half_power", x=base).facts()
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
            return [Lemma(formula, partial(proof.establish, formula)) for formula in formulas]
    return []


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
