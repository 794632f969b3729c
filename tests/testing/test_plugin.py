import subprocess
import sys
from pathlib import Path

import pytest

import proofcheck

PAPER = """real x
claim square: (x + 1)^2 = x^2 + 2*x + 1
claim slip: (x + 1)^2 = x^2 + 1
claim known: x = 1
    expect refuted
claim later: x = x
    expect tested
value root: sqrt(2)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.claims").write_text(PAPER)
    (tmp_path / ".#paper.claims").write_text("an editor's lock")
    return tmp_path


@pytest.fixture
def run(project, capsys):
    """Runs pytest in this process, where the provers are loaded once for all the tests."""

    def run(*arguments):
        quiet = ["-p", "no:cacheprovider", "-p", "no:hypothesispytest", "--assert=plain"]
        status = pytest.main([*quiet, "--color=no", *arguments])
        output = "".join(capsys.readouterr())
        assert "Traceback" not in output and "collection.py" not in output
        return status, output

    return run


def test_each_claim_is_a_test_and_nothing_is_written(run, project):
    status, output = run()
    assert status == 1 and "1 failed, 4 passed" in output
    assert "slip is refuted, expected proved (paper.claims:3)" in output and "at x = " in output
    assert len(list(project.iterdir())) == 2


@pytest.mark.parametrize("selection", [("-k", "squ"), ("paper.claims::square",)])
def test_claims_can_be_selected(run, selection):
    status, output = run(*selection)
    assert status == 0 and " 1 passed" in output


def test_stored_certificates_are_used_while_they_hold(run, project):
    proofcheck.prove("paper.claims", out="kept", only=["square", "root"], digits=5)
    stored = (project / "kept/paper/square.json").read_bytes()
    kept, check = "--proofcheck-certificates=kept", "--proofcheck-check"
    output = run(kept, check, "--proofcheck-digits=5")[1]
    assert "2 failed, 2 passed, 1 skipped" in output and "known.json is missing" in output

    (project / "paper.claims").write_text("real x\nclaim square: x*x = x^2")
    status, output = run(kept, check)
    assert status == 1 and "is stale" in output
    assert run(kept)[0] == 0
    (project / "paper.claims").write_text("real x\nclaim square: x*x = x")
    assert run(kept)[0] == 1
    assert (project / "kept/paper/square.json").read_bytes() == stored


def test_bad_input_is_a_located_error(run, project):
    (project / "paper.claims").write_text("real x\nclaim c: 2x = 1")
    status, output = run()
    assert status == 2 and "paper.claims:2:11: write `*`" in output
    (project / "paper.claims").write_text("value v:\n  assume 1 < 0\n  show 1")
    status, output = run()
    assert status == 1 and "\npaper.claims:1: " in output
    assert "timeout must be above 0" in run("--proofcheck-timeout=0")[1]


def test_a_vacuous_proof_warns(run, project):
    (project / "paper.claims").write_text("claim c:\n  assume 1 < 0\n  show 1 = 1")
    status, output = run("--proofcheck-timeout=2")
    assert status == 0 and "paper.claims:1: UserWarning: c: the hypotheses are contra" in output
    assert run("--proofcheck-timeout=2", "-W", "error::UserWarning")[0] == 1


def fresh_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "--assert=plain", "-p", "no:hypothesispytest"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=120)
    return done.stdout


def test_xdist_workers_run_claims_and_a_stored_proof_needs_no_prover(project):
    proofcheck.prove("paper.claims", out="certificates", only=["square", "slip"])
    (project / "conftest.py").write_text("import sys\nsys.modules['proofcheck.provers'] = None\n")
    output = fresh_pytest("-n", "2", "-k", "square or slip")
    assert "1 failed, 1 passed" in output and "at x = " in output


def test_a_project_without_claims_loads_next_to_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test_modules.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    print('loaded:', *sorted(m for m in sys.modules if m.startswith('proofcheck.')))\n"
    )
    ours = "running running.defaults testing testing.plugin"
    output = fresh_pytest("-s")
    assert f"loaded: {' '.join(f'proofcheck.{name}' for name in ours.split())}\n" in output


def test_this_suite_does_not_collect_its_data_files(request):
    data = sorted(Path(__file__).parents[1].rglob("*.claims"))
    ignored = request.config.hook.pytest_ignore_collect
    assert data and all(ignored(collection_path=path, config=request.config) for path in data)
