"""What a release could read stays readable. Add to tests/frozen/; never change what is there."""

import json
import re
from pathlib import Path

import pytest

from proofcheck.claims.reader import read_file
from proofcheck.kernel import limits
from proofcheck.kernel.certificate import check_certificate, read_certificate
from proofcheck.kernel.language.names import CONSTANTS, FUNCTIONS
from proofcheck.kernel.language.statement import DECLARATIONS
from proofcheck.kernel.language.words import WORDS
from proofcheck.kernel.rules import RULES

FROZEN = Path(__file__).parents[1] / "frozen"
CLAIMS = sorted(FROZEN.glob("*.claims"))


@pytest.mark.parametrize("path", sorted(FROZEN.glob("*.json")), ids=lambda path: path.stem)
def test_a_frozen_certificate_is_accepted_with_little_work(path, monkeypatch):
    monkeypatch.setattr(limits, "WORK", 300_000)  # about 0.3 s, counted so that no clock decides
    record = read_certificate(str(path))
    accepted = check_certificate(record)
    assert accepted.verdict == ("refuted" if path.stem.startswith("refuted") else "proved")
    assert accepted.statement == record["statement"]


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_has_a_frozen_certificate_that_uses_it(rule):
    steps = json.loads((FROZEN / f"{rule}.json").read_text("utf-8"))["evidence"]["steps"]
    assert rule in [step["rule"] for step in steps]


def described(claim):
    notes = [f'source "{claim.source}"'] * bool(claim.source)
    notes += [f'latex {name} "{latex}"' for name, latex in claim.notation]
    lines = [*claim.statement(), *(hint.text for hint in claim.hints), *notes]
    return "\n    ".join([f"{claim.kind} {claim.name}: expect {claim.expected}", *lines]) + "\n"


@pytest.mark.parametrize("path", CLAIMS, ids=lambda path: path.stem)
def test_the_frozen_claims_read_to_the_same_statements(path):
    statements = path.with_suffix(".statements").read_text("utf-8")
    assert "".join(map(described, read_file(path))) == statements


def test_the_frozen_claims_use_every_word_of_the_language():
    words = set()
    for claim in (claim for path in CLAIMS for claim in read_file(path)):
        words.update(re.findall(r"\w+", " ".join(claim.statement())))
    assert words >= {*DECLARATIONS, *CONSTANTS, *FUNCTIONS, *WORDS}
