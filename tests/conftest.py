"""Spares the processes of a whole run the work that each test would otherwise repeat."""

import gc
import os
from contextlib import suppress

import pytest

from proofcheck.running.memory import tune_memory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin, and the cores are full
tune_memory()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """`prove` must not fill the cache of whoever runs the tests."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def loaded_library(request):
    """The workers that tests fork then inherit the library, read and replayed."""
    if hasattr(request.config, "workerinput"):  # a run without xdist is of a few tests
        from proofcheck.kernel.errors import KernelError
        from proofcheck.kernel.rules import lemmas

        for name in lemmas.textbook_names():
            with suppress(KernelError):  # tests/library reports it
                lemmas.textbook_fact(name)
                lemmas.textbook_tiers(name)
        gc.freeze()


@pytest.fixture
def move_library(monkeypatch):
    """Points the kernel at another folder of library certificates, for one test."""
    from proofcheck.kernel.rules import lemmas

    def move(folder):
        monkeypatch.setattr(lemmas, "LIBRARY", str(folder))
        lemmas.forget_textbook()

    yield move
    lemmas.forget_textbook()


def pytest_collection_modifyitems(items):
    """A test that moves the library drops the loaded one, so it goes last."""
    items.sort(key=lambda item: "move_library" in getattr(item, "fixturenames", ()))
