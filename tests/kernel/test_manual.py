import re
from pathlib import Path

import pytest

from proofcheck.kernel.rules.lemmas import textbook_lines

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "certificates.md").read_text("utf-8")


def test_the_manual_lists_exactly_the_textbook_facts():
    table = MANUAL.split("## Textbook facts")[1].split("\n## ")[0]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(textbook_lines())
    assert f"the {len(textbook_lines())} [textbook facts]" in MANUAL


def test_the_manual_gives_the_size_of_the_kernel():
    files = (ROOT / "proofcheck" / "kernel").rglob("*.py")
    lines = sum(len(path.read_text("utf-8").splitlines()) for path in files)
    (stated,) = re.findall(r"kernel is about ([\d,]+) lines", MANUAL)
    assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.03)
