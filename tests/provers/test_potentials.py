"""Convergence theorems for every horizon."""

import pytest
from deciding import claims_beside

from proofcheck.claims.reader import read_text
from proofcheck.provers.certify import certified
from proofcheck.provers.hints import GuidedProof
from proofcheck.provers.methods import METHODS
from proofcheck.provers.potentials.methods import prove_by_potential
from proofcheck.provers.potentials.theorem import read
from proofcheck.provers.proof import Effort, Search, renumbered

DESCENT = """
claim descent:
    dim n
    real L
    integer T
    vector x0, xs : n
    function f : n, convex, smooth(L)
    assume L > 0 and T >= 1 and minimizer(xs, f)
    let x(0) = x0
    let x(k + 1) = x(k) - grad(f, x(k))/L
    show """


def about_descent(conclusion):
    (claim,) = read_text(DESCENT + conclusion, "descent.claims")
    guided = GuidedProof(claim, Search(METHODS))
    guided.proof.search.effort = Effort.NORMAL
    return guided.proof, guided.goal


@pytest.mark.parametrize(
    "claim", claims_beside(__file__, "potentials.claims"), ids=lambda claim: claim.name
)
def test_theorem_is_proved(claim):
    search = Search(METHODS)
    guided = GuidedProof(claim, search)
    assert guided.prove(Effort.NORMAL)
    steps = renumbered(guided.proof.steps_for(guided.goal))
    assert certified(claim.name, "proved", claim.statement(), {"steps": steps}, search)


def test_no_potential_gives_too_fast_a_rate():
    proof, goal = about_descent("f(x(T)) - f(xs) <= 2*L*norm(x0 - xs)^2/(T + 1)^2")
    assert read(proof, goal) and not prove_by_potential(proof, goal)


@pytest.mark.parametrize(
    "conclusion",
    [
        "f(x(T + 1)) <= f(x(T))",
        "(T + 1)*(f(x(T + 1)) - f(xs)) <= T*(f(x(T)) - f(xs)) + L*norm(x(T) - xs)^2",
        "f(x(3)) - f(xs) <= L*norm(x0 - xs)^2/14",
    ],
)
def test_one_step_or_a_fixed_horizon_is_left_to_other_methods(conclusion):
    assert read(*about_descent(conclusion)) is None
