"""Single steps and fixed horizons over classes of functions, maps and sets."""

import pytest
from deciding import claims_beside, opened

from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.certify import certified
from proofcheck.provers.interpolation.gathering import Gathering
from proofcheck.provers.interpolation.methods import prove_order
from proofcheck.provers.matching.tags import tagged
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search, renumbered

SMOOTH = ["dim n", "real L", "function f : n, convex, smooth(L)", "vector v, xs : n"]
SMOOTH += ["assume L > 0 and minimizer(xs, f)"]


@pytest.mark.parametrize("claim", claims_beside(__file__, "classes.claims"), ids=lambda c: c.name)
def test_it_is_proved(claim):
    proof, goal = opened(claim.statement())
    assert proof.establish(goal, Effort.NORMAL)
    evidence = {"steps": renumbered(proof.steps_for(goal))}
    check_certificate(certified(claim.name, "proved", claim.statement(), evidence, proof.search))


@pytest.mark.parametrize(("divisor", "is_true"), [("6", True), ("6.01", False)])
def test_the_bound_for_one_step_is_tight(divisor, is_true):
    shown = f"show f(v - grad(f, v)/L) - f(xs) <= L*norm(v - xs)^2/{divisor}"
    assert prove_order(*opened([*SMOOTH, shown])) is is_true


@pytest.mark.parametrize("entry", tagged("class") + tagged("interpolation"), ids=lambda e: e.name)
def test_each_lemma_of_a_class_is_gathered_from_its_own_hypotheses(entry):
    statement = entry.statement
    proof = Proof.of(statement, Search(METHODS))
    known = Gathering(proof, statement.conclusions)
    assert any(isinstance(key, tuple) and key[0] == entry.name for key in known.seen)


def test_equal_points_are_gathered_once_and_inequalities_wait_for_their_steps():
    steps = ["let x(0) = v", "let x(k + 1) = x(k) - grad(f, x(k))/L"]
    proof, goal = opened([*SMOOTH, *steps, "show f(x(1)) <= f(v - grad(f, v)/L) + f(v)"])
    assert proof.define(goal)
    known = Gathering(proof, [goal])
    assert [len(points) for points in known.points.values()] == [3]
    last = known.inequalities[-1]
    assert not proof.holds(last.formula)
    assert last.justify()
    assert proof.holds(last.formula)
