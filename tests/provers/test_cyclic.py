"""Symmetric and cyclic inequalities, and points with irrational coordinates."""

from pathlib import Path

import pytest
from deciding import assert_expected, opened

from proofcheck.claims.reader import read_file
from proofcheck.provers.certify import certified
from proofcheck.provers.methods import METHODS
from proofcheck.provers.polynomials.cyclic import roots
from proofcheck.provers.polynomials.cyclic.differences import nonnegative_form
from proofcheck.provers.polynomials.cyclic.methods import prove_cyclic, prove_cyclic_fractions
from proofcheck.provers.proof import Search, renumbered

EXAMPLES = Path(__file__).parents[2] / "examples" / "vocabulary" / "inequalities.claims"
CLAIMS = {claim.name: claim for claim in read_file(EXAMPLES)}


def is_proved(name):
    lines = CLAIMS[name].statement()
    proof, goal = opened(lines)
    assert proof.define(goal)
    if not (prove_cyclic_fractions(proof, goal) or prove_cyclic(proof, goal)):
        return False
    return certified(
        name, "proved", lines, {"steps": renumbered(proof.steps_for(goal))}, proof.search
    )


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("product_at_least_one", "in one order"),
        ("golden_zero", "in one order"),
        ("strict_roots", "Hoelder"),
        ("roots_above", "Hoelder"),
        ("roots_by_means", "in every order"),
        ("six_fractions", "Hoelder"),
        ("tangent_in_five", "tangent line"),
    ],
)
def test_proves(name, lemma):
    lemmas = is_proved(name)["evidence"]["lemmas"]
    assert any(record["name"].startswith(lemma) for record in lemmas)


def test_shares_serve_where_no_weights_do(monkeypatch):
    monkeypatch.setattr(roots, "weights", lambda *_: ())
    lemmas = is_proved("roots_below")["evidence"]["lemmas"]
    assert not any(record["name"].startswith("Hoelder") for record in lemmas)


@pytest.mark.parametrize("name", ["cyclic_cubic_false", "roots_below_false", "roots_above_false"])
def test_gives_up_on_a_false_twin(name):
    assert not is_proved(name)


@pytest.mark.parametrize(("middle", "holds"), [(-12, True), (-13, False)])
def test_substitution_reaches_a_rational_zero(middle, holds):
    form = (((0, 2), 9), ((1, 1), middle), ((2, 0), 4))
    assert bool(nonnegative_form(Search(METHODS), form)) == holds


@pytest.mark.parametrize("name", ["root_equation_false", "plastic_false"])
def test_algebraic_numbers(name):
    assert_expected(CLAIMS[name])
