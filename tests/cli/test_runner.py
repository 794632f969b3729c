"""The runner, against provers and disks that misbehave."""

import errno
import json
import os
import signal
import sys
import time
from pathlib import Path

import pytest

import proofcheck
from proofcheck.results import Result
from proofcheck.running import search
from proofcheck.running.store import certificate_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the patches")


def test_a_stuck_killed_or_crashing_search_is_open_and_the_rest_go_on(monkeypatch):
    def decide(claim, *_):
        if claim.name == "stuck":
            time.sleep(100)
        if claim.name == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if claim.name == "crashing":
            raise KeyError("lost")
        return Result(claim, "tested")

    monkeypatch.setattr(search, "decide", decide)
    text = "".join(f"claim {name}: 1 = 1\n" for name in ("stuck", "killed", "crashing", "last"))
    results = proofcheck.prove(text, timeout=1, jobs=1)
    assert [result.verdict for result in results] == ["open", "open", "open", "tested"]
    for result, words in zip(results, ["time limit", "died", "KeyError"], strict=False):
        assert words in result.notes[0]


@pytest.mark.parametrize("flags", [["--digits", "40"], ["--fresh"]])
def test_an_undecided_claim_loses_only_a_certificate_that_no_longer_holds(
    command, monkeypatch, flags
):
    command("prove", "paper.claims")
    path = Path("paper.claims")
    path.write_text(path.read_text().replace("x^2 + 1", "x^2 + 2"))
    monkeypatch.setattr(search, "decide", lambda claim, *_: Result(claim, "open"))
    status, output, _ = command("prove", "paper.claims", *flags)
    assert status == 1 and "removed" in output
    assert sorted(os.listdir("certificates/paper")) == ["root.json", "square.json"]


def test_a_full_disk_leaves_the_old_certificate_whole(command, monkeypatch):
    command("prove", "paper.claims", "--only", "square")
    stored = Path("certificates/paper/square.json")
    before = stored.read_bytes()

    def write_half(path, content):
        path.write_text(content[:20].decode())
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", write_half)
    status, _, errors = command("prove", "paper.claims", "--only", "square", "--fresh")
    assert status == 2 and "square.json: cannot be written: No space left" in errors
    assert list(stored.parent.iterdir()) == [stored]
    assert stored.read_bytes() == before


def test_a_certificate_has_a_line_for_each_step():
    inner = {"id": 2, "rule": "algebra", "from": [1], "shows": "α = α"}
    steps = [{"id": 1, "rule": "cases", "steps": [inner], "from": []}]
    certificate = {"statement": ["real α", "show α = α"], "evidence": {"steps": steps, "point": {}}}
    text = certificate_text(certificate)
    assert json.loads(text) == certificate
    assert json.dumps(inner, ensure_ascii=False) in [line.strip() for line in text.splitlines()]


@pytest.fixture
def shipped(folder, command, monkeypatch):
    """The certificates of paper.claims stand where a wheel has those of the bundled papers."""
    assert command("prove", "paper.claims", "--out", "shipped")[0] == 0
    monkeypatch.setattr("proofcheck.running.store.SHIPPED", folder / "shipped")
    monkeypatch.setattr(search, "decide", lambda claim, *_: Result(claim, "open"))
    return folder / "shipped" / "paper"


def test_shipped_certificates_spare_a_search_but_never_stand_in_for_a_check(shipped, command):
    assert command("derive", "paper.claims", "--out", "tex")[0] == 0
    assert not Path("certificates").exists()
    assert command("prove", "paper.claims", "--check")[0] == 1
    assert command("prove", "paper.claims", "--fresh")[0] == 1
    assert command("prove", "paper.claims", "--only", "square")[0] == 0
    assert os.listdir("certificates/paper") == ["square.json"]


def test_a_shipped_certificate_is_replayed_and_never_removed(shipped, command):
    path = shipped / "square.json"
    path.write_text(path.read_text().replace('"proved"', '"refuted"'))
    assert command("prove", "paper.claims", "--only", "square")[0] == 1
    assert path.exists() and os.listdir("certificates/paper") == []
