"""`proofcheck.prove` from scripts that have processes of their own, or that spawn."""

import pytest

IN_A_POOL = """
import multiprocessing, proofcheck

def verdict(text):
    return proofcheck.prove(text, jobs=1)[0].verdict, multiprocessing.current_process().daemon

if __name__ == "__main__":
    with multiprocessing.get_context("{}").Pool(1) as pool:
        print(pool.map(verdict, ["claim a: 1 < 2", "claim b: 2 < 1"]))
"""
# What macOS and Windows do.
SPAWNING = """
import multiprocessing, proofcheck

spawn = multiprocessing.get_context("spawn")
multiprocessing.get_context = lambda method=None: spawn
if {}:
    try:
        print(proofcheck.prove("claim a: 1 < 2", jobs=1)[0].verdict)
    except proofcheck.BadInput as error:
        print(error)
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_prove_works_in_a_pool_worker_which_stays_a_daemon(python, folder, method):
    (folder / "script.py").write_text(IN_A_POOL.format(method))
    assert python("script.py").stdout == "[('proved', True), ('refuted', True)]\n"


def test_a_spawning_script_without_a_guard_is_told_once(python, folder):
    (folder / "script.py").write_text(SPAWNING.format("True"))
    done = python("script.py")
    assert done.stdout.count('under `if __name__ == "__main__":`') == 1
    assert not done.stderr


def test_a_spawning_script_with_a_guard_works(python, folder):
    (folder / "script.py").write_text(SPAWNING.format('__name__ == "__main__"'))
    assert python("script.py").stdout == "proved\n"
