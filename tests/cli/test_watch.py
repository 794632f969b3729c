import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

WAITING = "watching for changes; Ctrl-C stops\n"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")


@contextmanager
def watching(*arguments):
    """Gives a function that waits for the next run to end, and returns what that printed."""
    command = [sys.executable, "-m", "proofcheck", *arguments, "--watch", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    # A job in the background of a shell would inherit a SIGINT that is ignored.
    heeding = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, preexec_fn=heeding, **pipes) as process:
        guard = threading.Timer(240, process.kill)
        guard.start()

        def next_run():
            text = ""
            while (line := process.stdout.readline()) != WAITING:
                assert line, f"it ended after {text!r}"
                text += line
            return text

        try:
            yield next_run
            process.send_signal(signal.SIGINT)
            assert process.stdout.read().strip() == "interrupted"
            assert process.wait() == 130
        finally:
            guard.cancel()
            process.kill()


def save_by_renaming(path, text):
    draft = path.with_name(".draft")
    draft.write_text(text)
    os.replace(draft, path)


def test_prove_follows_saves_imports_new_files_and_errors(folder):
    (folder / "work").mkdir()
    main, lemmas = folder / "work" / "main.claims", folder / "lemmas.claims"
    main.write_text("real x\nclaim a: x = x\n")
    with watching("prove", "work") as next_run:
        assert "1 proved; as expected" in next_run()
        save_by_renaming(main, 'import "../lemmas.claims"\nreal x\nclaim a: x = x\n')
        assert "there is no file" in next_run()
        save_by_renaming(lemmas, "claim b: y = y\n")
        assert "lemmas.claims:1:10: `y` is not declared" in next_run()
        save_by_renaming(lemmas, "claim b: 1 = 1\n")
        assert "1 proved; as expected" in next_run()
        save_by_renaming(folder / "work" / "more.claims", "claim c: 1 = 2\n")
        assert "1 proved, 1 refuted" in next_run()


def test_read_follows_the_files_that_a_paper_inputs(folder):
    paper = folder / "paper.tex"
    paper.write_text("\\begin{document}\\input{part}\\end{document}\n")
    with watching("read", "paper.tex") as next_run:
        assert "nothing is checked" in next_run()
        save_by_renaming(folder / "part.tex", "\\[ 1 + 1 = 2 \\]\n")
        assert "1 follow" in next_run()
        paper.rename(folder / "away")
        assert "error: paper.tex: No such file" in next_run()
        (folder / "away").rename(paper)
        assert "1 follow" in next_run()


def test_an_error_that_no_save_can_mend_ends_the_watch(command):
    status, _, errors = command("prove", "missing.claims", "--watch")
    assert (status, errors) == (2, "error: missing.claims: no such file or folder\n")
