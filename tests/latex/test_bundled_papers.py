import random
import re

import pytest
from latex.certified import ROOT, certified

from proofcheck.kernel.rules import RULES
from proofcheck.report.latex import derivation_files
from proofcheck.running.targets import bundled_papers

SAMPLE, SAMPLED_BYTES = 10, 6000
FROZEN = sorted((ROOT / "tests" / "frozen").glob("*.json"))
REASONS = {
    "block_inverse": "$H H^{-1} = I$",
    "projection": "$P^{-1} P = I$",
    "leading_coefficient": r"the definition of $\tau$",
    "one_step": "the symmetry of $H$ and $P$",
    "characteristic": "commute",
}


@pytest.mark.parametrize("paper", bundled_papers())
def test_a_sample_of_a_paper_compiles_within_the_margins(paper, pdflatex):
    paths = sorted((ROOT / "certificates" / paper).glob("*.json"))
    small = [path for path in paths if path.stat().st_size < SAMPLED_BYTES]
    assert pdflatex(list(map(certified, random.Random(18).sample(small, SAMPLE)))) > 2


@pytest.mark.parametrize("is_full", [False, True])
def test_every_rule_compiles_within_the_margins(is_full, pdflatex):
    texts = "".join(path.read_text("utf-8") for path in FROZEN)
    assert set(re.findall(r'"rule": "(\w+)"', texts)) == set(RULES)
    assert pdflatex(list(map(certified, FROZEN)), is_full=is_full) > 5


def test_each_identity_gives_its_reasons(pdflatex):
    results = [certified(ROOT / "certificates" / "sa-adam" / f"{name}.json") for name in REASONS]
    files = derivation_files(results)
    assert [name for name, words in REASONS.items() if words not in files[f"{name}.tex"]] == []
    assert pdflatex(results) <= 4
