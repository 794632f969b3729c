"""The methods of proof for goals with exp, log and variable exponents, and for boxes."""

from __future__ import annotations

from ...kernel.language.terms import Term, gap
from ...sampling.rewriting import outside_means
from ..dispatch import Head, Stage
from ..polynomials.positivstellensatz import prove_positive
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
    return any(map(is_transcendental, outside_means(term)))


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


METHODS = (
    Method(prove_by_laws, Head.EQUATION | Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_monotonicity, Head.ORDER, Stage.SPECIAL, Effort.QUICK),
    Method(prove_by_laws_in_cases, Head.EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_analysis, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_box, Head.ORDER, Stage.LAST, Effort.NORMAL),
)
