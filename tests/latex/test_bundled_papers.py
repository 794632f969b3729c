import json
import random
from pathlib import Path

import pytest

from proofcheck.claims.reader import Settings
from proofcheck.enclosures import stored_result
from proofcheck.report.latex import derivation_files
from proofcheck.results import Result
from proofcheck.running.store import Store
from proofcheck.running.targets import bundled_papers, read_targets

STORE = Store(Path(__file__).parents[2] / "certificates", is_writable=False)
SAMPLE, SAMPLED_BYTES = 10, 5000  # benchmarks/documents.py compiles the whole papers
REASONS = {
    "block_inverse": "$H H^{-1} = I$",
    "projection": "$P^{-1} P = I$",
    "leading_coefficient": r"the definition of $\tau$",
    "one_step": "the symmetry of $H$ and $P$",
    "characteristic": "commute",
}


def stored(claim):
    """Without the slow numerical recheck, which the tests of the certificates make."""
    if not STORE.has(claim):
        return Result(claim, "open")
    certificate = json.loads(STORE.path(claim).read_text(encoding="utf-8"))
    if claim.kind == "value":
        return stored_result(claim, certificate, 1) or Result(claim, "open")
    return Result(claim, certificate["verdict"], certificate)


@pytest.mark.parametrize("paper", bundled_papers())
def test_a_sample_of_a_paper_compiles_within_the_margins(paper, pdflatex):
    claims = filter(STORE.has, read_targets([paper], Settings()))
    small = [claim for claim in claims if STORE.path(claim).stat().st_size < SAMPLED_BYTES]
    assert pdflatex(list(map(stored, random.Random(18).sample(small, SAMPLE)))) > 2


def test_each_identity_gives_its_reasons_within_a_page(pdflatex):
    claims = read_targets(["sa-adam"], Settings())
    results = [stored(claim) for claim in claims if claim.name in REASONS]
    files = derivation_files(results)
    assert [name for name, words in REASONS.items() if words not in files[f"{name}.tex"]] == []
    assert [pdflatex([result]) for result in results] == [1] * 5
