import os
import subprocess
import sys

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, with a file of one true claim, one false one and one value."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    (tmp_path / "paper.claims").write_text(
        "real x\n"
        "let a = 2\n"
        "claim square: (x + a)^2 = x^2 + 2*a*x + a^2\n"
        '    source "Lemma 1"\n'
        "claim wrong: (x + 1)^2 = x^2 + 1\n"
        "    expect refuted\n"
        "value root: sqrt(a)\n"
        '    source "as printed; [b]the[/b] derivation has a gap"\n'
    )
    return tmp_path


@pytest.fixture
def python(folder):
    """Runs Python as a process of its own, which must show no traceback."""

    def run(*arguments, stdout=subprocess.PIPE, **environment):
        done = subprocess.run(
            [sys.executable, *arguments],
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | environment,
            timeout=120,
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def command(folder, capsys, monkeypatch):
    """Runs the command line in this process. Gives its status, output and errors."""
    from proofcheck.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["proofcheck", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run
