"""Uses of a premise m^2 <= P, such as holds between the moments of an adaptive method.

Sums of squares find these too, but slowly once the constants are quotients of parameters.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..induction.families import RECURSIVE, indexed_in
from ..induction.instances import Facts
from ..proof import Proof

_TWO = number(2)


def _bounded_square(order: Term) -> tuple[Term, Term] | None:
    if order.op not in ("<=", ">=") or not order.args[0].is_scalar:
        return None
    small, large = order.args if order.op == "<=" else order.args[::-1]
    return (small.args[0], large) if small.op == "pow" and small.args[1] is _TWO else None


def _bounded_squares(proof: Proof) -> Iterator[tuple[Term, Term]]:
    pairs = filter(None, map(_bounded_square, proof.premises()))
    return (pair for pair in pairs if indexed_in(pair[1]))


def _slope(term: Term, unknown: Term) -> Term:
    return replaced(term, {unknown: ONE}) - replaced(term, {unknown: ZERO})


def prove_square_of_update(proof: Proof, goal: Term) -> bool:
    """(a*m + y)^2 <= b*P + S, once the recurrences in the goal are taken one step back."""
    if not (_bounded_square(goal) and any(_bounded_squares(proof))):
        return False
    recursive = [term for term in indexed_in(goal) if term.op in (*RECURSIVE, "apply")]
    steps = {
        p.args[0]: p.args[1] for p in proof.premises() if p.op == "=" and p.args[0] in recursive
    }
    return by_rewriting(proof, goal, steps, _by_young) if steps else _by_young(proof, goal)


def _by_young(proof: Proof, goal: Term) -> bool:
    square = _bounded_square(goal)
    for m, bound in _bounded_squares(proof) if square else ():
        assert square is not None
        (x, whole), v = square, indexed_in(bound)[-1]
        if m not in subterms(x) or v not in subterms(whole) or bound.op != "mul":
            continue
        a, y = _slope(x, m), replaced(x, {m: ZERO})
        b = (
            _slope(whole.args[1], v)
            if whole.op == "mul" and whole.args[0] is bound.args[0]
            else None
        )
        if b is None or not proof.scope.normal.vanishes(x - (a * m + y)):
            continue
        rest = whole - b * bound
        proof.algebra(make("=", rest * (b - a**_TWO), b * y**_TWO))  # often the constant is sharp
        if proof.textbook("square_of_update", m=m, y=y, a=a, b=b, P=bound, S=rest):
            return proof.holds(goal)
    return False


def prove_square_of_quotient(proof: Proof, goal: Term) -> bool:
    """(m/d)^2 <= c, where m^2 <= c*v and d is at least the root of v."""
    roots = [t for t in subterms(goal) if t.op == "sqrt" and indexed_in(t)]
    if not (roots and goal.op in ("<=", ">=") and all(map(proof.define, goal.args))):
        return False
    proof.kept(Facts).gather(goal)
    for m, bound in _bounded_squares(proof):
        quotients = [t for t in subterms(goal) if t.op == "div" and t.args[0] is m]
        for quotient in quotients if bound.op == "mul" else ():
            (c, v), d = bound.args, quotient.args[1]
            if make("sqrt", v) in subterms(d):
                proof.step("domain", make(">=", v, ZERO), term=make("sqrt", v))
                if proof.textbook("square_of_quotient", m=m, c=c, v=v, d=d):
                    known = c - quotient**_TWO
                    rest = make(goal.op.replace("<", ">"), gap(goal) - known, ZERO)
                    if proof.algebra(make("=", rest.args[0], ZERO)) or proof.establish(rest):
                        return proof.algebra(goal, known + rest.args[0])
    return False
