import re
from pathlib import Path

import pytest

from proofcheck.kernel.rules.lemmas import axioms

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "certificates.md").read_text("utf-8")


def test_the_manual_lists_exactly_the_axioms():
    table = MANUAL.split("### Axioms")[1].split("\n#")[0]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(axioms())
    assert f"the {len(axioms())} [axioms]" in MANUAL


def test_the_manual_gives_the_size_of_the_kernel():
    files = (ROOT / "proofcheck" / "kernel").rglob("*.py")
    lines = sum(len(path.read_text("utf-8").splitlines()) for path in files)
    (stated,) = re.findall(r"kernel is about ([\d,]+) lines", MANUAL)
    assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.03)
