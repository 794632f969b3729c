"""A quick, seeded part of `make second-check`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from agreement import fine_points, originals, tally
from agreement.forgeries import steps_in
from agreement.tally import Tally
from agreement.verdicts import ACCEPTS, REJECTS, Verdict, by_kernel, by_second_checker
from second_checker import proofs
from soundness.seeds import FROZEN, SMALL

FROZEN_FOLDER = originals.ROOT / "tests/frozen"
SAMPLE = [*SMALL.values(), *FROZEN.values()]


def forged(folder, sample, rounds):
    found = Tally(folder, seed=1)
    for original in filter(found.is_usable, sample):
        for round in range(rounds):
            found.forge(original, round)
    return found


def test_the_second_checker_and_the_sample_have_every_rule():
    schema = json.loads((originals.ROOT / "docs/certificate.schema.json").read_bytes())
    rules = set(schema["$defs"]["step"]["properties"]["rule"]["enum"])
    assert set(proofs.RULES) == rules
    assert {step["rule"] for each in SAMPLE for step in steps_in(json.loads(each))} == rules


def test_alone_it_accepts_the_released_formats_and_imports_nothing_from_proofcheck():
    package = Path(proofs.__file__).parent
    program = (
        "import runpy, sys; sys.modules['proofcheck'] = None;"
        f"runpy.run_path({str(package / '__main__.py')!r}, run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", program, FROZEN_FOLDER], capture_output=True)
    count = len([*FROZEN_FOLDER.rglob("*.json")])
    assert done.stdout.decode().splitlines() == [f"{count} accepted, 0 rejected"], done.stderr
    for path in package.rglob("*.py"):
        lines = path.read_text(encoding="utf-8").splitlines()
        assert not [
            x for x in lines if x.split()[:1] in (["import"], ["from"]) and "proofcheck" in x
        ]


@pytest.mark.parametrize("checker", [by_kernel, by_second_checker])
def test_the_fine_points_of_the_document(checker, tmp_path):
    wrong = []
    for records, is_valid in ((fine_points.ACCEPTED, True), (fine_points.REJECTED, False)):
        for record in records:
            (path := tmp_path / "c.json").write_text(json.dumps(record))
            verdict = checker(path, 10 * tally.WORK)
            if (verdict.word == ACCEPTS) != is_valid:
                wrong.append((record["statement"], verdict))
    assert not wrong


@pytest.mark.slow
def test_they_agree_on_forgeries(tmp_path):
    found = forged(tmp_path, SAMPLE, rounds=4)
    for round in range(30):
        found.forge_citations(originals.citing(), originals.CITING_ROOT, round)
    assert not found.faults, "\n".join(found.faults)
    assert found.pairs[ACCEPTS, ACCEPTS] > 20 and found.pairs[REJECTS, REJECTS] > 200
    assert len(found.undecided) < 10


def test_a_lax_second_checker_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setitem(proofs.RULES, "algebra", lambda step: step.shows)
    assert forged(tmp_path, [SMALL["algebra"]], rounds=20).faults


def test_a_lax_kernel_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "by_kernel", lambda path, work: Verdict(ACCEPTS))
    assert forged(tmp_path, [SMALL["algebra"]], rounds=20).faults
