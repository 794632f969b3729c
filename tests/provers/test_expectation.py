"""Relations between means, and the notes on what stays inside one."""

import pytest
from deciding import claims_beside

from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.certify import certified
from proofcheck.provers.diagnosis import obstacles
from proofcheck.provers.expectation.lifting import prove_by_lifting
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search, renumbered

HEAD = ["integer k, T", "random real X, Y", "random sequence z, w", "assume k >= 0"]
CLAIMS = claims_beside(__file__, "expectation.claims")


def opened(lines):
    statement = Statement(lines)
    return Proof.of(statement, Search(METHODS)), make("and", *statement.conclusions)


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_it_is_proved(claim):
    proof, goal = opened(claim.statement())
    assert proof.establish(goal, Effort.NORMAL)
    evidence = {"steps": renumbered(proof.steps_for(goal))}
    check_certificate(certified(claim.name, "proved", claim.statement(), evidence, proof.search))


@pytest.mark.parametrize(("time", "is_true"), [("k", True), ("k + 1", False)])
def test_only_a_known_factor_comes_out(time, is_true):
    lines = [*HEAD, "assume E(z(k + 1) | k) = 0", f"show E(w({time})*z(k + 1)) = 0"]
    proof, goal = opened(lines)
    proof.search.effort = Effort.NORMAL
    assert prove_by_lifting(proof, goal) is is_true


@pytest.mark.parametrize(
    ("assumed", "shown", "note"),
    [
        (
            "E(z(1) | 0) = 0",
            "E(z(1)/sqrt(1 + z(1)^2) | 0) = 0",
            "sqrt(1 + z(1)^2) cannot be taken out of E(... | 0): it becomes known at time 1",
        ),
        (
            "T >= 1",
            "E(w(k + 2)*z(k + 1) | k) = w(k + 2)*E(z(k + 1) | k)",
            "w(k + 2) cannot be taken out of E(... | k): it becomes known at time k + 2",
        ),
        (
            "E(z(j + 1) | j) = 0 for j >= 0",
            "E(sum(w(j)*z(j), j, 1, T)) = 0",
            "w(j) cannot be taken out of E(... | j - 1): it becomes known at time j",
        ),
        (
            "E(z(j + 1)) = 0 for j >= 0",
            "E(w(j)*z(j + 1)) = 0 for j >= 0",
            "only the plain mean E(z(j + 1)) is assumed, but this needs E(z(j + 1) | j): "
            "the factor w(j) becomes known at time j",
        ),
        (
            "E(X) = 0",
            "E(X*Y) = 0",
            "only the plain mean E(X) is assumed, and X is not shown to be independent of Y",
        ),
        ("T >= 1", "known(z(k) + z(k + 2), k)", "z(k + 2) becomes known at time k + 2"),
    ],
)
def test_the_notes_name_the_factor_and_its_time(assumed, shown, note):
    assert list(obstacles(*opened([*HEAD, f"assume {assumed}", f"show {shown}"]))) == [note]
