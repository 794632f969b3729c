"""The standalone checker's report and exit status."""

import io
import json
import sys
from pathlib import Path

import pytest
from kernel.writing import proof, refutation

from proofcheck.kernel.__main__ import VACUOUS_WARNING, certificate_paths, main, outcome_text
from proofcheck.kernel.errors import Rejected

FILES = {
    "good/b.json": proof("real x | assume x > 0 | show x != 0"),
    "good/a/deep.json": refutation("show 1 = 2", {}),
    "good/notes.txt": proof("show 1 = 1"),
    "bad.json": [],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("certificates")
    for name, record in FILES.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(json.dumps(record))
    (top / "empty").mkdir()
    return top


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_a_folder_gives_its_json_files_in_order():
    found = certificate_paths(["good/notes.txt", "good"])
    assert [Path(path).name for path in found] == ["notes.txt", "deep.json", "b.json"]


def test_the_report_shows_each_statement(capsys):
    assert main(["good/b.json", "good/a/deep.json"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "accepted good/b.json: claim is proved",
        "    real x",
        "    assume x > 0",
        "    show x != 0",
        "    rests on: core",
        f"    warning: {VACUOUS_WARNING}",
        "accepted good/a/deep.json: claim is refuted",
        "    show 1 = 2",
        "    rests on: core",
        "2 accepted, 0 rejected",
    ]


def test_any_rejection_fails_the_run(capsys):
    assert main(["bad.json", "bad.json", "good/notes.txt"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "REJECTED bad.json: a certificate must be an object"
    assert lines[-1] == "1 accepted, 2 rejected"


@pytest.mark.parametrize(
    ("paths", "message"),
    [([], "no certificate"), (["empty"], "no certificate"), (["good", "gone"], "gone: no such")],
)
def test_nothing_to_check_is_an_error(paths, message, capsys):
    assert main(paths) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_text_from_a_file_cannot_forge_a_line():
    assert outcome_text("γ", Rejected("γ")) == "REJECTED γ: γ"
    assert outcome_text("a", Rejected("\naccepted")) == r"REJECTED a: \naccepted"


@pytest.mark.parametrize("encoding", ["ascii", None])
def test_it_runs_as_a_module_on_any_output(encoding, monkeypatch):
    Path("greek.txt").write_text(json.dumps(proof("real γ | show γ = γ")))
    output = io.TextIOWrapper(io.BytesIO(), encoding) if encoding else io.StringIO()
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "argv", ["kernel", "greek.txt"])
    file = main.__globals__["__file__"]
    module = compile(Path(file).read_text("utf-8"), file, "exec")
    with pytest.raises(SystemExit, match="0"):
        exec(module, {"__name__": "__main__", "__package__": "proofcheck.kernel"})
    output.seek(0)
    assert (r"real \u03b3" if encoding else "real γ") in output.read()
