"""The methods of proof for goals with transcendental functions, and for boxes."""

from __future__ import annotations

from ...kernel.language.terms import ZERO, Term, gap, make
from ...sampling.rewriting import outside_means
from ..dispatch import Head, Stage
from ..polynomials.knowledge import is_scalar_comparison
from ..polynomials.positivstellensatz import prove_positive
from ..proof import Effort, Method, Proof
from ..work import within, work_left
from . import tangents
from .angles import CIRCULAR
from .branch_and_bound import by_box, is_error_bound
from .convexity import prove_by_convex_powers
from .exp_polynomials import is_transcendental, tidied, varying_calls
from .laws import Rewriter, by_laws
from .moves import solve
from .samples import Samples, values
from .sign_goal import Goal

_DEPTH = {Effort.NORMAL: 8, Effort.FULL: 12}
_SHARE = 0.8


def _has_calls(term: Term) -> bool:
    return any(map(is_transcendental, outside_means(term)))


def _has_angles(term: Term) -> bool:
    return any(part.op in CIRCULAR for part in outside_means(term))


def _may_be_a_law(proof: Proof, goal: Term) -> bool:
    if goal.op in ("<", ">") or not _has_calls(goal):
        return False
    seen = values(proof, gap(goal))
    return not (seen.positive.any() or seen.negative.any())


def prove_by_laws(proof: Proof, goal: Term) -> bool:
    """Both sides have one canonical form."""
    return _may_be_a_law(proof, goal) and by_laws(proof, goal)


def prove_by_laws_in_cases(proof: Proof, goal: Term) -> bool:
    """An equation whose laws wait for a sign, as those of a power whose base may be zero."""
    rewriter = Rewriter(proof)
    if _may_be_a_law(proof, goal):
        rewriter.canonical(gap(goal))
    return any(proof.cases(on, goal) for on in rewriter.unsigned[:1])


def prove_by_splitting_angles(proof: Proof, goal: Term) -> bool:
    """The addition theorems leave polynomials in the sines and cosines of a few angles, in the goal
    and in the premises. The lemmas tagged `atom` relate those."""
    related = (p for p in proof.premises() if is_scalar_comparison(p) and p.free & goal.free)
    premises = list(filter(_has_angles, related))
    if not (premises or _has_angles(goal)):
        return False
    seen = values(proof, gap(goal))
    if goal.op != "!=" and (seen.negative.any() or (goal.op == "=" and seen.positive.any())):
        return False
    rewriter, formulas = Rewriter(proof, splits_angles=True), [*premises, goal]
    results = rewriter.canonical(make("add", *map(gap, formulas), ZERO)).args
    is_changed = False
    for formula, result in zip(formulas, results, strict=False):
        old, new = gap(formula), tidied(proof, result)
        restated = make(formula.op.replace("<", ">"), new, ZERO)
        if formula is goal:
            return (
                (is_changed or result is not old)
                and bool(within(work_left() / 2, lambda: proof.establish(restated)))  # noqa: B023
                and rewriter.justify(old)
                and (proof.holds(goal) or proof.algebra(goal, new + (old - result)))
            )
        if result is not old and restated not in premises and rewriter.justify(old):
            if proof.algebra(restated, old - (old - result)):
                proof.note(restated)
                is_changed = True
    return False


def prove_by_monotonicity(proof: Proof, goal: Term) -> bool:
    """A linear consequence of the laws and of the growth of exp and log."""
    if not varying_calls(goal) or values(proof, gap(goal)).negative.any():
        return False
    lemmas = tangents.laws_of_calls(proof, goal)
    lemmas += tangents.monotonicity(proof, [goal, *(lemma.formula.args[1] for lemma in lemmas)])
    return bool(lemmas) and prove_positive(proof, goal, Effort.QUICK, lemmas)


def prove_by_analysis(proof: Proof, goal: Term) -> bool:
    if not _has_calls(goal):
        if not any(map(varying_calls, tangents.related_premises(proof, goal))):
            return False
    start = Goal(proof, gap(goal), goal.op in ("<", ">"), solve, _DEPTH[proof.effort])
    return bool(within(_SHARE * work_left(), lambda: solve(start)))


def prove_by_box(proof: Proof, goal: Term) -> bool:
    if not goal.free or not proof.kept(Samples).cover(goal):
        return False
    if values(proof, gap(goal)).negative.any():
        return False
    return bool(within(_SHARE * work_left(), lambda: by_box(proof, goal)))


def prove_error_bound(proof: Proof, goal: Term) -> bool:
    """The size of an error changes its form many times, so it is bisected before any case split."""
    if not is_error_bound(goal) or values(proof, gap(goal)).negative.any():
        return False
    return bool(within(work_left() / 2, lambda: by_box(proof, goal, avoids_zeros=True)))


METHODS = (
    Method(prove_by_laws, Head.EQUATION | Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_monotonicity, Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_laws_in_cases, Head.EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_error_bound, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_convex_powers, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(
        prove_by_splitting_angles,
        Head.EQUATION | Head.ORDER | Head.UNEQUAL,
        Stage.SPECIAL,
        Effort.NORMAL,
    ),
    Method(prove_by_analysis, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_box, Head.ORDER, Stage.LAST, Effort.NORMAL),
)
