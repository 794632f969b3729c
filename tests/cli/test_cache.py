import json
import sys

import pytest

from proofcheck.claims.memo import Memo
from proofcheck.claims.reader import Reader
from proofcheck.errors import BadInput
from proofcheck.running import cache, runner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets XDG_CACHE_HOME")
ALL = ["root", "square", "wrong"]


@pytest.fixture
def replayed(command, folder, monkeypatch):
    """Runs `prove` with a warm cache. Gives the claims that went to the kernel, and the output."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "home"))
    names, in_workers = [], runner.in_workers

    def noting(work, tasks, *others):
        names.extend(task[0].name for task in tasks.values() if work is runner.stored)
        return in_workers(work, tasks, *others)

    def run(*flags):
        names.clear()
        _, output, _ = command("prove", "paper.claims", "--jobs", "1", *flags)
        return sorted(names), output

    monkeypatch.setattr(runner, "in_workers", noting)
    run()
    names_replayed, run.first = run()
    assert names_replayed == ALL
    return run


def test_only_prove_recalls_and_it_prints_the_same(replayed):
    assert replayed() == ([], replayed.first)
    assert replayed("--check")[0] == ALL
    assert replayed("--digits", "20")[0] == ALL


def test_a_changed_claim_or_certificate_goes_to_the_kernel(replayed, folder):
    paper, stored = folder / "paper.claims", folder / "certificates" / "paper" / "wrong.json"
    paper.write_text(paper.read_text().replace("+ a^2", "- a^2"))
    stored.write_text(stored.read_text().replace('"refuted"', '"proved"'))
    names, output = replayed()
    assert names == ["square", "wrong"]
    assert "1 proved, 2 refuted" in output


def test_a_cache_that_is_of_no_use_only_costs_a_replay(replayed, folder, monkeypatch):
    (file,) = (folder / "home" / "proofcheck").iterdir()
    for content in ("", "[]", json.dumps(json.loads(file.read_text()) | {"version": "other"})):
        file.write_text(content)
        assert replayed() == (ALL, replayed.first)
    assert replayed()[0] == []
    file.parent.chmod(0o777)
    assert replayed()[0] == ALL
    file.parent.chmod(0o700)
    monkeypatch.setenv("XDG_CACHE_HOME", "home")  # as a checkout could hold it
    assert replayed()[0] == ALL


def test_the_version_covers_the_kernel_its_axioms_and_the_library(tmp_path, monkeypatch):
    paths = " ".join(path for path, _ in cache._stamps())
    for part in ("kernel/normal.py", "kernel/axioms/", "library/certificates/", "running/stored"):
        assert part in paths
    (rule := tmp_path / "rule.py").write_text("a")
    monkeypatch.setattr(cache, "_stamps", lambda: [(str(rule), 0)])
    before = cache._version.__wrapped__()
    rule.write_text("b")
    assert cache._version.__wrapped__() != before


def test_a_program_that_changed_while_it_ran_saves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with cache.user_cache(tmp_path) as memo:
        memo.add("key")
        monkeypatch.setattr(cache, "_stamps", list)
    assert not list(tmp_path.iterdir())


TEXT = """real x
latex x "\\xi"
claim lemma:
    real y
    show y^2 >= 0
claim main:
    show x^2 >= 0
    use lemma with y = x
    try x = 1
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("real x", "real z", "`x` is not declared above"),
        ("real x", "vector x : 2", "a power needs a square matrix"),
        ("real y", "integer y", "must be an integer"),
        ("claim lemma", "claim other", "no claim of this file"),
        ("x = 1", "z = 1", "`z`"),
    ],
)
def test_a_paragraph_is_parsed_again_if_what_it_rests_on_has_changed(old, new, message):
    memo = Memo()
    first, second = (Reader(memo=memo).text(TEXT, "paper", "paper") for _ in range(2))
    assert first == second
    with pytest.raises(BadInput, match=message):
        Reader(memo=memo).text(TEXT.replace(old, new), "paper", "paper")
