"""An invariant that every test of the kernel watches."""

import pytest

from proofcheck.kernel.language import terms

SORTS = {
    *("dim", "integer", "real", "symmetric", "complex"),
    *("sequence", "function", "set", "random", "process"),
}


@pytest.fixture(autouse=True)
def every_variable_has_a_sort(monkeypatch):
    """A misspelt sort would pass for `real` in some places, and not in others."""
    make_leaf = terms._leaf

    def checked(op, data, shape):
        assert op != "var" or data[1] in SORTS, data
        return make_leaf(op, data, shape)

    monkeypatch.setattr(terms, "_leaf", checked)
