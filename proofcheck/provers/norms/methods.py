"""The methods for goals that are about norms, or that follow from premises on norms."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.language.shapes import is_square
from ...kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    gap,
    identity,
    make,
    number,
)
from ...sampling.rewriting import outside_means
from ..dispatch import ORDERS, Head, Stage
from ..identities.laurent import common_powers
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..loewner.hermitian_squares import Square, conclude, known_gaps
from ..matching import Instance, is_quick, open_cases
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Preparation, Proof
from ..work import within, work_left
from .eigenvectors import bound_spectrum, prove_by_eigenvector
from .facts import by_products, norm, norm_facts, perturbations
from .ranges import is_symmetric

_SPLITS = 2
_TWO = number(2)


def _matrix_norms(*formulas: Term) -> list[Term]:
    terms = outside_means(make("and", *formulas))
    return [term for term in terms if term.op == "norm" and 1 not in term.args[0].shape]


def _sides(order: Term) -> tuple[Term, Term]:
    """The smaller side, then the greater."""
    return (order.args[0], order.args[1]) if order.op[0] == "<" else (order.args[1], order.args[0])


def upper_bound(proof: Proof, order: Term, size: Term) -> Term | None:
    """The c for which a scalar order says that the norm `size` is at most, or below, c."""
    small, large = _sides(order)
    if small is size and size not in outside_means(large):
        return large
    ring = algebra_of(proof).ring
    (atom,), value = ring.ratio(size).atoms(), ring.ratio(gap(order))
    free = Ratio({m: c for m, c in value.top.items() if atom not in dict(m)}, value.bottom)
    slope = (free - value) / ring.ratio(size)
    if not slope or atom in slope.atoms():
        return None
    is_positive = is_quick(proof, make(">", ring.ratio_term(slope), ZERO))
    return ring.ratio_term(free / slope) if is_positive else None


def _note_orders(proof: Proof, x: Term, bound: Term, is_strict: bool = False) -> None:
    """Make premises of what `norm(x) <= bound` says in the Loewner order."""
    if not algebra_of(proof).is_new(("norm", x, bound)):
        return
    names = ["norm_strictly_bounded" if is_strict else "norm_bounded"]
    names += ["norm_bounds_order"] * (is_square(x.shape) and is_symmetric(proof, x))
    for name in names:
        Instance(proof, name, X=x, c=bound).note()


def translate_norms(proof: Proof, goal: Term) -> bool:
    """Restates bounds on norms as Loewner orders, for the methods that follow."""
    for premise in proof.premises():
        if premise.op in (*ORDERS, "=") and premise.args[0].is_scalar:
            for size in _matrix_norms(premise):
                order = make("<=", *premise.args) if premise.op == "=" else premise
                bound = upper_bound(proof, order, size)
                relation = "<" if order.op in ("<", ">") else "<="
                if bound and is_quick(proof, make(relation, size, bound)):
                    _note_orders(proof, size.args[0], bound, relation == "<")
                elif bound is None:  # as in s*t*norm(K)^2 < 1
                    _note_orders(proof, size.args[0], size)
    for size in _matrix_norms(goal):
        if proof.scope.is_defined(size):
            _note_orders(proof, size.args[0], size)
    return False


def _is_about_sizes(proof: Proof, goal: Term) -> bool:
    terms = list(outside_means(goal))
    # The squared norm of a vector is an inner product, which the other methods know.
    lengths = [x for t in terms if t.args[1:] != (_TWO,) or t.op != "pow" for x in t.args]
    if any(t.op == "norm" for t in lengths) or _matrix_norms(goal):
        return True
    if goal.op != "=" and any(t.op == "det" for t in terms):
        return True
    if goal.op == "=" or all(term.is_scalar for term in terms):
        return False
    return proof.effort == Effort.FULL or _compares_products_of_traces(proof, goal)


def _compares_products_of_traces(proof: Proof, goal: Term) -> bool:
    ring = algebra_of(proof).ring
    monomials = ring.ratio(gap(goal)).top
    return all(sum(e for a, e in m if ring.atoms[a].kind == "trace") > 1 for m in monomials)


def prove_by_norm_facts(proof: Proof, goal: Term) -> bool:
    if not _is_about_sizes(proof, goal):
        return False
    if goal.op == "=":
        return proof.textbook("antisymmetry", x=goal.args[0], y=goal.args[1])
    return _by_facts(proof, goal, _SPLITS)


def translate_norms_for_forms(proof: Proof, goal: Term) -> bool:
    """Traces and quadratic forms are bounded by Loewner orders too."""
    forms = (t.op == "trace" or (t.op == "transpose" and 1 in t.shape) for t in outside_means(goal))
    return any(forms) and _is_about_sizes(proof, goal) and translate_norms(proof, goal)


def prove_zero_by_norm(proof: Proof, goal: Term) -> bool:
    if not any(term.op == "norm" for term in outside_means(make("and", *proof.premises()))):
        return False
    return _vanishes(proof, gap(goal), lambda order: _by_facts(proof, order, 0))


def prove_zero_by_orders(proof: Proof, goal: Term) -> bool:
    """A matrix X with both signs is zero, since trace(X*(-X)) is not negative."""
    if not is_square(goal.args[0].shape):
        return False
    x = gap(goal)
    orders = [make(op, *goal.args) for op in (">=", "<=")]
    if not any(known.shape == x.shape and known.op != "var" for known in known_gaps(proof)):
        return False
    if not all(is_plausible(proof, order) for order in orders):
        return False
    if not all(proof.establish(order, Effort.NORMAL) for order in orders):
        return False
    proof.note(make("and", *orders))
    squares = [Square(ONE, x, identity(x.shape[0]), -x)]
    return _vanishes(proof, x, lambda order: conclude(proof, order, squares))


def _vanishes(proof: Proof, x: Term, solve: Callable[[Term], bool]) -> bool:
    """`solve` shows that the squares of its entries add up to at most zero."""
    square = make("trace", make("transpose", x) * x)
    return (
        solve(make("<=", square, ZERO))
        and proof.textbook("antisymmetry", x=square, y=ZERO)
        and proof.textbook("zero_square", X=x)
    )


def _by_facts(proof: Proof, goal: Term, splits: int) -> bool:
    if proof.holds(goal):
        return True
    facts = norm_facts(proof, goal)
    if by_products(proof, goal, facts):
        return True
    small, large = _sides(goal)
    if goal.op in ("<=", ">=") and any(
        t.op in ("norm", "sqrt", "abs") for t in outside_means(goal)
    ):
        squaring = Instance(proof, "ordered_by_squares", x=small, y=large)
        if all(by_products(proof, hypothesis, facts) for hypothesis in squaring.hypotheses):
            return squaring.show(goal)
    bounds = [fact.formula.args[1] for fact in facts]
    terms = (
        [*(bound for bound in bounds if bound.op == "max"), *outside_means(goal)] if splits else []
    )
    on = next((on for term in terms for on in open_cases(proof, term)), None)
    return bool(on and proof.cases(on, goal, lambda case: _by_facts(case, goal, splits - 1)))


def prove_norm_by_order(proof: Proof, goal: Term) -> bool:
    """A bound on a norm, from the Loewner order that says the same."""
    sizes = [term for term in outside_means(goal) if term.op == "norm"]
    is_strict = goal.op in ("<", ">")
    for size in sizes:
        bound, x = upper_bound(proof, goal, size), size.args[0]
        if bound is None:
            continue
        translate_norms(proof, make(">=", bound, ZERO))
        if 1 not in x.shape and is_square(x.shape) and is_symmetric(proof, x):
            name = "order_strictly_bounds_norm" if is_strict else "order_bounds_norm"
            orders = Instance(proof, name, X=x, c=bound).hypotheses
            if all(
                proof.establish(order, Effort.QUICK)
                or bound_spectrum(proof, order)
                or proof.establish(order)
                for order in orders
            ):
                return proof.textbook(name, X=x, c=bound) and follows_from_bound(
                    proof, goal, size, bound
                )
        name = "norm_below" if is_strict else "norm_at_most"
        if _by_transpose(proof, name, x, bound) or _by_gram(proof, name, x, bound):
            return follows_from_bound(proof, goal, size, bound)
    return False


def _by_gram(proof: Proof, name: str, x: Term, bound: Term) -> bool:
    """Equations do not reduce denominators, so a root below the bound is squared away first."""
    algebra = algebra_of(proof)
    below = common_powers(algebra.ring.ratio(bound).top)
    if any(e < 0 and algebra.ring.atom_term(atom).op == "sqrt" for atom, e in below):
        reciprocal = algebra.reduced({(): Ratio.of(1) / algebra.ring.ratio(bound**_TWO)}).get(())
        order = Instance(proof, name, X=x, c=bound).hypotheses[-1]
        if reciprocal:
            square = algebra.ring.ratio_term(Ratio.of(1) / reciprocal)
            plain = make(order.op, order.args[0], square * identity(x.shape[1]))
            if proof.establish(plain):
                algebra.conclude(order, gap(plain))
    return proof.textbook(name, X=x, c=bound)


def _by_transpose(proof: Proof, name: str, x: Term, bound: Term) -> bool:
    """For inv(M)*Y: the Gram matrix with the inverses outside is congruent to one without them."""
    first = x
    while first.op == "mul":
        first = first.args[first.args[0].is_scalar]
    if 1 in x.shape or first is x or first.op != "inv":
        return False
    flipped, relation = make("transpose", x), "<" if name == "norm_below" else "<="
    form = (bound - norm(flipped)) + (norm(flipped) - norm(x))
    return (
        bool(within(work_left() / 2, lambda: _by_gram(proof, name, flipped, bound)))
        and proof.textbook("norm_transpose", X=x)
        and proof.algebra(make(relation, norm(x), bound), form)
    )


def follows_from_bound(proof: Proof, goal: Term, size: Term, bound: Term) -> bool:
    ring = algebra_of(proof).ring
    slope = ring.ratio_term(ring.ratio(gap(goal)) / ring.ratio(bound - size))
    return proof.holds(goal) or proof.algebra(goal, slope * (bound - size))


def prove_invertible_by_norm(proof: Proof, goal: Term) -> bool:
    """A + E is invertible if the norm of inv(A)*E is below 1."""
    if not _matrix_norms(*proof.premises()):
        return False
    matrix = goal.args[0]
    unit = identity(matrix.shape[0])
    for base, change in perturbations(proof, matrix):
        small = -change if base is unit else -(make("inv", base) * change)
        if proof.establish(make("<", norm(small), number(1))):
            if proof.textbook("neumann_series", X=small):
                return algebra_of(proof).conclude(goal, base * (unit - small))
    return False


METHODS = (
    Preparation(translate_norms, Head.EIGENVALUES | Head.MATRIX_ORDER, Stage.FORM, Effort.NORMAL),
    Method(prove_invertible_by_norm, Head.INVERTIBLE, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_norm_facts, Head.ORDER | Head.EQUATION, Stage.LINEAR, Effort.NORMAL),
    Method(prove_norm_by_order, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_zero_by_norm, Head.MATRIX_EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_eigenvector, Head.MATRIX_ORDER, Stage.SPECIAL, Effort.NORMAL),
    Preparation(translate_norms_for_forms, Head.ORDER, Stage.GENERAL, Effort.NORMAL),
    Method(prove_zero_by_orders, Head.MATRIX_EQUATION, Stage.GENERAL, Effort.NORMAL),
)
