"""The methods of proof for goals with exp, log and variable exponents, and for boxes."""

from __future__ import annotations

from ...kernel.language.terms import FALSE, Term, gap, is_integer, subterms
from ..dispatch import Head, Stage
from ..polynomials.positivstellensatz import is_scalar_order, prove_positive
from ..proof import Effort, Method, Proof
from ..work import within, work_left
from . import tangents
from .branch_and_bound import by_box
from .exp_polynomials import is_transcendental, varying_calls
from .laws import Rewriter, by_laws
from .moves import solve
from .samples import Samples, values
from .sign_goal import Goal

_DEPTH = {Effort.NORMAL: 8, Effort.FULL: 12}
_SHARE = 0.8


def _has_calls(term: Term) -> bool:
    return any(map(is_transcendental, subterms(term)))


def prove_by_laws(proof: Proof, goal: Term) -> bool:
    """Both sides have one canonical form."""
    is_ours = goal.op in ("=", "<=", ">=") and goal.args[0].is_scalar and _has_calls(goal)
    if not is_ours:
        return False
    seen = values(proof, gap(goal))
    return not (seen.positive.any() or seen.negative.any()) and by_laws(proof, goal)


def prove_by_laws_in_cases(proof: Proof, goal: Term) -> bool:
    """An equation whose laws wait for a sign, as those of a power whose base may be zero."""
    if goal.op != "=" or not goal.args[0].is_scalar or not _has_calls(goal):
        return False
    seen, rewriter = values(proof, gap(goal)), Rewriter(proof)
    if seen.positive.any() or seen.negative.any():
        return False
    rewriter.canonical(gap(goal))
    return any(proof.cases(on, goal) for on in rewriter.unsigned[:1])


def prove_by_bases(proof: Proof, goal: Term) -> bool:
    """Two powers with one exponent compare as their bases do, which may be zero."""
    if goal.op not in ("<=", ">=") or not is_scalar_order(goal):
        return False
    small, large = goal.args if goal.op == "<=" else goal.args[::-1]
    if small.op != "pow" or large.op != "pow" or small.args[1] is not large.args[1]:
        return False
    (x, a), y = small.args, large.args[0]
    if is_integer(a) or any(values(proof, term).negative.any() for term in (x, y - x, a)):
        return False
    return proof.textbook("power_monotone_in_base", x=x, y=y, a=a) and proof.holds(goal)


def prove_by_monotonicity(proof: Proof, goal: Term) -> bool:
    """A linear consequence of the laws and of the growth of exp and log."""
    if not is_scalar_order(goal) or not varying_calls(goal):
        return False
    if values(proof, gap(goal)).negative.any():
        return False
    lemmas = tangents.laws_of_calls(proof, goal)
    lemmas += tangents.monotonicity(proof, [goal, *(lemma.formula.args[1] for lemma in lemmas)])
    return bool(lemmas) and prove_positive(proof, goal, Effort.QUICK, lemmas)


def prove_by_analysis(proof: Proof, goal: Term) -> bool:
    if not is_scalar_order(goal) or goal is FALSE:
        return False
    if not _has_calls(goal):
        if not any(map(varying_calls, tangents.related_premises(proof, goal))):
            return False
    start = Goal(proof, gap(goal), goal.op in ("<", ">"), solve, _DEPTH[proof.effort])
    return bool(within(_SHARE * work_left(), lambda: solve(start)))


def prove_by_box(proof: Proof, goal: Term) -> bool:
    if not is_scalar_order(goal) or not goal.free or not proof.kept(Samples).cover(goal):
        return False
    if values(proof, gap(goal)).negative.any():
        return False
    return bool(within(_SHARE * work_left(), lambda: by_box(proof, goal)))


METHODS = (
    Method(prove_by_laws, Head.EQUATION | Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_monotonicity, Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_bases, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_laws_in_cases, Head.EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_analysis, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_box, Head.ORDER, Stage.LAST, Effort.NORMAL),
)
