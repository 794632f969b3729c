"""The methods that prove equations, invertibility and non-vanishing by algebra."""

from __future__ import annotations

from ...kernel.language.shapes import SCALAR, fits, is_square
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, gap, make, subterms
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Preparation, Proof
from ..work import within, work_left
from .consequences import add_consequences, prove_by_roots, relate_logarithms, widen_traces
from .determinants import Determinants
from .engine import Algebra
from .functions import describe, prove_inverse
from .inverses import Inverter, inverse_by_elimination
from .units import nonzero
from .vanishing_squares import add_vanishing_squares, prove_zero_by_square, semidefinite_variables
from .zeros import combination

_TRACE_ROUNDS = 3
_SQUARE_ROUNDS = 4
_DETERMINANT_ROUNDS = {Effort.QUICK: 1, Effort.NORMAL: 5, Effort.FULL: 8}


def _create(proof: Proof) -> Algebra:
    return Algebra(proof, describe)


def algebra_of(proof: Proof) -> Algebra:
    return proof.kept(_create)


def _determinants(proof: Proof) -> Determinants:
    return Determinants(algebra_of(proof))


def prepare_inverses(proof: Proof, goal: Term) -> bool:
    """Before the goal is known to be defined: inv(X) = Y follows from X*Y = I.

    It also takes in the inverses that plainly exist, since the others may be built from them.
    """
    inverses = [term for term in subterms(goal) if term.op == "inv" and not term.is_scalar]
    if not inverses:
        return False
    algebra = algebra_of(proof)
    for left, right in (goal.args, goal.args[::-1]) if goal.op == "=" else ():
        if left in inverses and left not in subterms(right):
            if all(
                proof.establish(make("defined", t), Effort.QUICK) for t in (left.args[0], right)
            ):
                if prove_inverse(algebra, left.args[0], right, min(proof.effort, Effort.NORMAL)):
                    return proof.holds(goal) or algebra.conclude(goal)
    for inverse in inverses:
        if proof.establish(make("defined", inverse), Effort.QUICK):
            algebra.absorb(inverse)
    return False


def prove_equation(proof: Proof, goal: Term) -> bool:
    algebra = algebra_of(proof)
    if algebra.conclude(goal, None, Effort.QUICK):
        return True
    has_determinants = any(call.op == "det" for call in algebra.calls)
    for _ in range(_DETERMINANT_ROUNDS[proof.effort] * has_determinants):
        if not proof.kept(_determinants).widen():
            break
        if algebra.conclude(goal, None, Effort.QUICK):
            return True
    if proof.effort == Effort.QUICK:
        return False
    add_consequences(algebra)
    if has_determinants:
        relate_logarithms(algebra)
    if algebra.conclude(goal, None, Effort.QUICK) or prove_by_roots(algebra, goal):
        return True
    is_implied = not gap(goal).is_scalar and any(p.op == "=" for p in proof.premises())
    if is_implied and proof.effort == Effort.FULL:
        # Its new letters would slow down the completion below, so it has a basis of its own.
        if within(work_left() / 4, lambda: _prove_by_positivity(_create(proof), goal)):
            return True
    if algebra.conclude(goal):
        return True
    if _absorb_known_inverses(algebra) and algebra.conclude(goal):
        return True
    for _ in range(_TRACE_ROUNDS):
        if widen_traces(algebra, gap(goal)) and algebra.conclude(goal, None, Effort.QUICK):
            return True
    return is_implied and prove_zero_by_square(algebra, gap(goal))


def _prove_by_positivity(algebra: Algebra, goal: Term) -> bool:
    """A semidefinite matrix is the one root of its square, and is itself a square."""
    proof = algebra.proof
    algebra.absorb(goal)
    _absorb_known_inverses(algebra)
    semidefinite = semidefinite_variables(algebra)
    for root in (make("sqrt", x * x) for x in semidefinite):
        if proof.define(root):
            algebra.absorb(root)
    add_consequences(algebra)
    if algebra.conclude(goal, None, Effort.QUICK):
        return True
    for x in semidefinite:
        algebra.absorb(make("sqrt", x))
    algebra.remainder(gap(goal), Effort.QUICK)
    for _ in range(_SQUARE_ROUNDS):
        widen_traces(algebra, gap(goal))
        if not add_vanishing_squares(algebra, gap(goal)):
            break
        if algebra.conclude(goal, None, Effort.QUICK):
            return True
    return False


def _absorb_known_inverses(algebra: Algebra) -> bool:
    """A goal may follow only by cancelling a matrix whose inverse it does not mention."""
    proof = algebra.proof
    determinants = [call for call in algebra.calls if call.op == "det"]
    regular = [d.args[0] for d in determinants if proof.holds(nonzero(d))]
    regular = [matrix for matrix in regular if proof.textbook("det_nonzero", X=matrix)]
    inverses = [make("inv", matrix) for matrix in algebra.invertible_premises() + regular]
    missing = [inverse for inverse in inverses if inverse not in algebra.calls]
    for inverse in missing:
        algebra.absorb(inverse)
    return bool(missing)


def prove_invertible(proof: Proof, goal: Term) -> bool:
    """By factors, or by an explicit inverse."""
    matrix, algebra = goal.args[0], algebra_of(proof)
    if matrix.is_scalar:
        return proof.establish(nonzero(matrix))
    if matrix.op in ("mul", "neg", "transpose", "div", "pow", "sqrt"):
        factors = matrix.args[: 2 if matrix.op == "mul" else 1]
        if all(is_square(factor.shape) for factor in factors):
            effort = min(proof.effort, Effort.NORMAL)
            if all(proof.establish(make("invertible", factor), effort) for factor in factors):
                return True
    determinant = make("det", matrix)
    if any(determinant in subterms(premise) for premise in proof.premises()):
        if proof.establish(nonzero(determinant), Effort.QUICK):
            return proof.textbook("det_nonzero", X=matrix)
    if matrix.op == "var" and proof.effort == Effort.QUICK:
        return False
    guess = Inverter(algebra, matrix, may_add=proof.effort > Effort.QUICK).of_term(matrix)
    return guess is not None and prove_inverse(
        algebra, matrix, algebra.ring.grid_term(guess, matrix.shape)
    )


def prove_invertible_by_elimination(proof: Proof, goal: Term) -> bool:
    if goal.args[0].is_scalar:
        return False
    matrix, algebra = goal.args[0], algebra_of(proof)
    _absorb_known_inverses(algebra)
    guess = inverse_by_elimination(algebra, matrix)
    return guess is not None and prove_inverse(
        algebra, matrix, algebra.ring.grid_term(guess, matrix.shape)
    )


def prove_nonzero(proof: Proof, goal: Term) -> bool:
    """A scalar is non-zero if its factors are, or if it divides something that is."""
    algebra, subject = algebra_of(proof), gap(goal)
    algebra.absorb(subject)
    units, value = algebra.units, algebra.ring.ratio(subject)
    if not value or units.prove_as_divisor(subject):
        return bool(value)
    for form in (value, algebra.reduced({(): value}).get(())):
        if form and units.factor_terms(form.top) != [subject] and units.is_unit(form, proof.effort):
            if algebra.conclude(goal, units.factored_term(form), Effort.QUICK):
                return True
    return False


def prove_determinant_sign(proof: Proof, goal: Term) -> bool:
    """det(X*Y) is positive if det(X) and det(Y) are, though X*Y need not be symmetric."""
    if goal.op not in ("<", ">") or gap(goal).op != "det" or gap(goal).args[0].op != "mul":
        return False
    x, y = gap(goal).args[0].args
    if not (fits(x.shape, y.shape) and is_square(x.shape)):
        return False
    first, second = make("det", x), make("det", y)
    return (
        all(proof.establish(make(">", factor, ZERO)) for factor in (first, second))
        and proof.textbook("det_product", X=x, Y=y)
        and proof.algebra(goal, first * second + (gap(goal) - first * second))
    )


def prove_absurd(proof: Proof, goal: Term) -> bool:
    """0 < 0, because the equations make something vanish that a premise says does not."""
    algebra = algebra_of(proof)
    candidates = [ONE]
    for premise in proof.premises():
        if premise.op in ("<", ">", "!=", "invertible"):
            candidates.append(premise.args[0] if premise.op == "invertible" else gap(premise))
    algebra.absorb(ONE)
    if proof.effort > Effort.QUICK:
        _absorb_known_inverses(algebra)
        widen_traces(algebra, ONE)
    for subject in candidates:
        if algebra.vanishes(subject, proof.effort):
            square = make("trace", make("transpose", subject) * subject)
            if proof.holds(make(">", square, ZERO)) or proof.textbook("nonzero_square", X=subject):
                if algebra.equate(square, ZERO):
                    return proof.algebra(FALSE, ONE - square / square)
        if algebra.scalars.absurdity:
            one = combination(algebra.ring, algebra.scalars.absurdity, SCALAR)
            return proof.algebra(FALSE, ONE - one)
    return False


def prove_different(proof: Proof, goal: Term) -> bool:
    """X != Y, because X = Y is absurd."""
    if goal.args[0].is_scalar and proof.effort == Effort.QUICK:
        # Only the scalar factor of an invertible matrix is worth a subproof.
        products = (x for x in algebra_of(proof).invertible_premises() if x.op == "mul")
        if not any(gap(goal) in product.args for product in products):
            return False
    equation = make("=", *goal.args)
    return proof.cases(equation, goal, lambda case: case.holds(goal) or case.establish(FALSE))


def prove_singular(proof: Proof, goal: Term) -> bool:
    """det(X) = 0, because an inverse of X would be absurd."""
    if gap(goal).op != "det":
        return False
    return proof.cases(goal, goal, lambda case: case.holds(goal) or case.establish(FALSE))


def prove_by_doubtful_cases(proof: Proof, goal: Term) -> bool:
    """Split on a leading coefficient that may be zero, which has kept an equation from use."""
    algebra = algebra_of(proof)
    for lead, zero in algebra.words.doubtful[:1]:
        for factor in algebra.units.factor_terms(zero.element[lead].top):
            if not proof.holds(nonzero(factor)) and not proof.holds(make("=", factor, ZERO)):
                return proof.cases(make("=", factor, ZERO), goal)
    return False


METHODS = (
    Preparation(prepare_inverses, Head.RELATION, Stage.EARLY, Effort.QUICK),
    Method(prove_equation, Head.ANY_EQUATION, Stage.FORM, Effort.QUICK),
    Method(prove_invertible, Head.INVERTIBLE, Stage.FORM, Effort.QUICK),
    Method(prove_nonzero, Head.UNEQUAL, Stage.FORM, Effort.QUICK),
    Method(prove_absurd, Head.ABSURD, Stage.FORM, Effort.QUICK),
    Method(prove_determinant_sign, Head.ORDER, Stage.LINEAR, Effort.QUICK),
    Method(prove_different, Head.UNEQUAL | Head.MATRIX_UNEQUAL, Stage.LINEAR, Effort.QUICK),
    Method(prove_invertible_by_elimination, Head.INVERTIBLE, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_singular, Head.EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_doubtful_cases, Head.ANY_EQUATION | Head.INVERTIBLE, Stage.LAST, Effort.FULL),
)
