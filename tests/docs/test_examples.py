"""Runs the manual's examples as written.

A `console` block holds commands and their output, in which `...` stands for any text. A plain or
`diff` block goes to the file that the text above it ends with. `sh` blocks are not run.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import seed

ROOT = Path(__file__).resolve().parents[2]


def blocks(page):
    """The text before each fenced block, its language and its content."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"(.*?)^```(\w*)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def is_shown(shown, output):
    pieces = re.split(r"^\.\.\.\n|\.\.\.", shown, flags=re.MULTILINE)
    return re.fullmatch(".*".join(map(re.escape, pieces)), output, re.DOTALL)


def run_session(session, folder):
    foreign = ("GITHUB_", "PYTEST_", "FORCE_COLOR", "PY_COLORS", "PYTHONDONTWRITEBYTECODE")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    environment["PYTEST_ADDOPTS"] = "-p no:hypothesispytest"  # slow to load, and not in use
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, shown = step.split("\n", 1)
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert not shown or is_shown(shown, done.stdout), f"$ {command}\n{done.stdout}{done.stderr}"
        assert done.stderr == "", command
        has_failed = "not as expected" in done.stdout or "does not follow" in done.stdout
        assert done.returncode == (1 if has_failed else 0), command


def patch(path, diff):
    old, new = ("".join(x[1:] for x in diff.splitlines(True) if x[0] == sign) for sign in "-+")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def follow(page, folder):
    for before, language, content in blocks(page):
        if language == "console":
            run_session(content, folder)
        elif language != "sh":
            name = re.search(r"`([^`]+)`:\s*$", before)
            assert name, f"{page} does not say which file this is:\n{content}"
            if language == "diff":
                patch(folder / name[1], content)
            else:
                with (folder / name[1]).open("a", encoding="utf-8") as file:
                    file.write(content)


def test_the_readme(tmp_path):
    shutil.copytree(ROOT / "examples/paper", tmp_path / "examples/paper")
    follow("README.md", tmp_path)
    assert list(tmp_path.glob("certificates/*/*.json"))
    # The same paper, so that its links are searched for once.
    (session,) = (text for _, language, text in blocks("docs/read.md") if language == "console")
    run_session(session, tmp_path)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.slow
def test_the_tutorial(tmp_path):
    follow("docs/tutorial.md", tmp_path)
    assert (tmp_path / "tex/main.pdf").read_bytes().startswith(b"%PDF")
    assert "Overfull" not in (tmp_path / "tex/main.log").read_text(errors="replace")


def test_the_first_theorem(tmp_path):
    (_, _, claims), (_, _, session), *_ = blocks("docs/theorems.md")
    (tmp_path / "descent.claims").write_text(claims, encoding="utf-8")
    run_session(session, tmp_path)


def test_output_that_differs_from_the_page_is_noticed(tmp_path):
    run_session("$ echo a b c\na ... c\n", tmp_path)
    for session in ("$ echo a\nb\n", "$ echo a; echo b\na\n", "$ false\n"):
        with pytest.raises(AssertionError):
            run_session(session, tmp_path)


def python_examples(page):
    found = [content for _, language, content in blocks(page) if language == "python"]
    assert found
    return found


def run_python(code, folder):
    """From a file, since Hypothesis reads a test's source."""
    (folder / "example.py").write_text(code, encoding="utf-8")
    names = {"__name__": "example"}
    exec(compile(code, folder / "example.py", "exec"), names)
    return [value for name, value in names.items() if name.startswith("test_")]


@pytest.mark.parametrize("code", python_examples("docs/python.md"), ids=lambda _: "example")
def test_the_python_page(code, tmp_path, capsys):
    run_python(code, tmp_path)
    printed = capsys.readouterr().out.splitlines()
    assert printed
    for shown in re.findall(r"^print\(.*\)  # prints (.*)$", code, re.MULTILINE):
        assert shown in printed


@pytest.mark.parametrize("code", python_examples("docs/property-tests.md"), ids=lambda _: "example")
def test_the_property_test_page(code, tmp_path):
    (test,) = run_python(code, tmp_path)
    seed(0)(test)()
