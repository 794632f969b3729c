"""What only a whole process shows: imports, streams, signals and scripts."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /dev/full")
HEAVY = {"sympy", "numpy", "mpmath", "proofcheck.provers"}

# The command line, with a prover that says when it has started and then never ends.
STUCK = """
import os, time
from proofcheck import cli
from proofcheck.running import search
def stuck(*arguments):
    os.write(1, b"started")
    time.sleep(100)
search.decide = stuck
cli.main()
"""


def imported(python, *arguments):
    done = python("-X", "importtime", *arguments)
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_checking_loads_no_prover(command, python):
    command("prove", "paper.claims")
    assert not imported(python, "-c", "import proofcheck") & {*HEAVY, "click", "pebble", "rich"}
    assert not imported(python, "-m", "proofcheck", "verify", ".") & {*HEAVY, "pebble", "rich"}
    for flags in (["--check"], []):
        modules = imported(python, "-m", "proofcheck", "prove", "paper.claims", *flags)
        assert "pebble" in modules
        assert not modules & HEAVY


def test_a_terminal_without_unicode(python):
    Path("g.claims").write_text("real α\nclaim θ: α = α\n", encoding="utf-8")
    done = python("-m", "proofcheck", "prove", "g.claims", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and "\\u03b8" in done.stdout
    assert "real α" in Path("certificates/g/θ.json").read_text(encoding="utf-8")


@linux_only
def test_a_closed_pipe_is_silent_and_a_full_output_is_an_error(command, python):
    command("prove", "paper.claims", "--only", "square")
    reading, writing = os.pipe()
    os.close(reading)
    done = python("-m", "proofcheck", "verify", ".", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")
    with open("/dev/full", "w") as full:
        done = python("-m", "proofcheck", "verify", ".", stdout=full)
    assert done.returncode == 2 and "No space left" in done.stderr


@linux_only
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_worker_outlives_the_command(folder, sent, status):
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, "prove", "paper.claims"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell starts its background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.read(7) == b"started"
        process.send_signal(getattr(signal, sent))
        # The pipes reach their end only when every worker has gone too.
        _, errors = process.communicate(timeout=60)
    assert process.returncode == status
    assert b"Traceback" not in errors
    assert not Path("certificates").exists()


@linux_only
def test_a_script_needs_no_main_guard(python):
    Path("script.py").write_text(
        "import proofcheck\nprint('once')\nprint(proofcheck.prove('claim c: 1 < 2')[0].verdict)\n"
    )
    assert python("script.py").stdout == "once\nproved\n"


def test_two_runs_at_once_leave_whole_certificates(folder, command):
    claims = "".join(f"claim c{k}: (x + {k})^2 >= {4 * k}*x\n" for k in range(12))
    Path("many.claims").write_text("real x\n" + claims)
    arguments = [sys.executable, "-m", "proofcheck", "prove", "many.claims", "--fresh", "--jobs=1"]
    runs = [subprocess.Popen(arguments, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert len(os.listdir("certificates/many")) == 12
    assert command("verify", "certificates")[0] == 0
