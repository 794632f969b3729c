"""The worst-case program refutes a tight bound that has slipped, and leaves the tight one alone."""

from pathlib import Path

import pytest

from proofcheck.claims.reader import Settings, read_file
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.certify import certified
from proofcheck.provers.decide import decide
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.provers.worst_case import find_worst_case

PATH = Path(__file__).with_name("worst_case.claims")
SLIPPED = {claim.name: claim for claim in read_file(PATH)}
TIGHT = {claim.name: claim for claim in read_file(PATH, settings=Settings({"slip": "1"}))}


def worst_case(claim):
    return find_worst_case(Statement(claim.statement()), Search(METHODS), Effort.QUICK)


@pytest.mark.parametrize("name", SLIPPED)
def test_a_slip_is_refuted_at_the_least_effort(name):
    evidence = worst_case(SLIPPED[name])
    assert evidence and evidence["tables"]
    certified(name, "refuted", SLIPPED[name].statement(), evidence, Search(METHODS))


@pytest.mark.parametrize("name", ["gradient_descent", "proximal_gradient", "halpern"])
def test_a_tight_bound_has_no_margin(name):
    assert worst_case(TIGHT[name]) is None


@pytest.mark.parametrize(("name", "size"), [("gradient_descent", "1"), ("krasnoselskii_mann", "2")])
def test_the_dimension_is_the_least(name, size):
    assert worst_case(SLIPPED[name])["point"]["n"] == size


@pytest.mark.parametrize(("name", "has_table"), [("forward_step", True), ("proximal_point", False)])
def test_the_search_gives_a_table_only_where_no_formula_serves(name, has_table):
    result = decide(SLIPPED[name], 30)
    assert result.verdict == "refuted"
    assert ("tables" in result.certificate["evidence"]) == has_table
