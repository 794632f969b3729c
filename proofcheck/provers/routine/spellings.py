"""Writes terms of the goal in another way, by laws that need no search."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.language.binding import bind, fresh
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, subterms
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..identities.free_algebra import product_of
from ..matching import is_quick
from ..proof import Proof
from ..sums.applying import applied, conclusion
from ..sums.differences import with_gap
from ..sums.pieces import multiplied_out, pieces_of, summand_of, sums_in


def prove_by_exponents(proof: Proof, goal: Term) -> bool:
    """A product of exponentials is the exponential of a sum."""
    changes = {}
    for whole in (t for t in subterms(goal) if t.op == "prod" and t.is_scalar):
        factor = summand_of(whole, k := fresh("integer"))
        if factor.op == "exp":
            values = {"a": bind([k], factor.args[0]), "m": whole.args[1], "n": whole.args[2]}
            if applied(proof, "product_of_exponentials", **values):
                changes[whole] = conclusion("product_of_exponentials", **values).args[1]
    return by_rewriting(proof, goal, changes, Proof.establish, in_means=True)


def prove_by_constant_factors(proof: Proof, goal: Term) -> bool:
    """A factor comes out of a sum, where that leaves a sum that a premise speaks of."""
    stated = sums_in(*proof.premises()) if goal.binders else []
    changes = {}
    for whole in sums_in(goal) if stated else ():
        each = summand_of(whole, k := fresh("integer"))
        if each.op == "mul" and each.args[0].is_scalar and k not in each.args[0].free:
            values = {"c": each.args[0], "X": bind([k], each.args[1])}
            values |= {"m": whole.args[1], "n": whole.args[2]}
            old, new = conclusion("sum_scaled", **values).args
            if old is whole and new.args[1] in stated and applied(proof, "sum_scaled", **values):
                changes[whole] = new
    return by_rewriting(proof, goal, changes, Proof.establish)


def prove_by_cancelling(proof: Proof, goal: Term) -> bool:
    """Means that are divided by means, where the divisors cancel."""
    if not _divides_by_a_mean(goal) or not proof.define(goal):
        return False
    plain = with_gap(goal, multiplied_out(proof, gap(goal)))
    if _divides_by_a_mean(plain):
        return False
    return proof.establish(plain) and proof.algebra(goal, gap(plain))


def _divides_by_a_mean(term: Term) -> bool:
    return any(t.op == "div" and t.args[1].op in ("E", "given") for t in subterms(term))


def prove_by_factors_of_norms(proof: Proof, goal: Term) -> bool:
    """A scalar comes out of a norm, and an outer product splits into its two vectors."""
    norms = [t for t in subterms(goal) if t.op == "norm" and t.args[0].op == "mul"]
    if not any(1 not in norm.args[0].shape for norm in norms) or not proof.define(goal):
        return False
    changes = {norm: value for norm in norms if (value := _factored(proof, norm)) is not norm}
    return by_rewriting(proof, goal, changes, Proof.establish)


def _factored(proof: Proof, norm: Term) -> Term:
    pieces = pieces_of(proof, norm.args[0])
    if len(pieces) != 1 or not pieces[0].word:
        return norm
    (scale, matrix), word = pieces[0].split(lambda _: False), pieces[0].word
    cut = next((i + 1 for i, factor in enumerate(word[:-1]) if factor.shape[1] == 1), None)
    if scale is ONE and cut is None:
        return norm
    chain = _Chain(proof, norm)
    chain.respell(norm, scale * matrix)
    chain.use("norm_scaled", X=matrix, c=scale)
    if is_quick(proof, make(">=", scale, ZERO)):
        chain.use("abs_of_nonnegative", x=scale)
    if cut:
        column, row = product_of(word[:cut]), product_of(word[cut:])
        chain.respell(make("norm", matrix), column * row)
        chain.use("norm_outer", X=column, Y=row)
        mirror = make("transpose", column)
        if row.shape == mirror.shape and is_quick(proof, make("=", row, mirror)):
            chain.respell(make("norm", row), mirror)
            chain.use("norm_transpose", X=column)
    return chain.last


class _Chain:
    """A term that is rewritten step by step, and stays known to equal the first."""

    def __init__(self, proof: Proof, first: Term) -> None:
        self._proof, self._first, self.last = proof, first, first

    def respell(self, norm: Term, argument: Term) -> None:
        proof, equation = self._proof, make("=", norm, make("norm", argument))
        same = make("=", norm.args[0], argument)
        if argument is not norm.args[0] and (proof.holds(same) or proof.algebra(same)):
            self._put(equation, lambda: proof.step("congruence", equation))

    def use(self, name: str, /, **values: Term) -> None:
        self._put(conclusion(name, **values), lambda: self._proof.textbook(name, **values))

    def _put(self, equation: Term, justify: Callable[[], bool]) -> None:
        proof, (old, new) = self._proof, equation.args
        following = replaced(self.last, {old: new})
        if following is self.last or not justify():
            return
        step, whole = (make("=", start, following) for start in (self.last, self._first))
        if proof.holds(step) or (proof.define(step) and proof.step("congruence", step)):
            if proof.algebra(whole, gap(step) + (self._first - self.last)):
                self.last = following
