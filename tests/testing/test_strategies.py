import subprocess
import sys

import numpy as np
import pytest
import sympy
from hypothesis import find, given, settings
from hypothesis import strategies as st

from proofcheck import BadInput, testing

QUICK = settings(max_examples=12, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("condition", [None, 1, 2.5])
@QUICK
@given(st.data())
def test_exact_matrices_have_their_property(condition, data):
    def draw(strategy):
        return data.draw(strategy((1, 3), condition=condition, exact=True))

    definite, semidefinite = draw(testing.positive_definite), draw(testing.positive_semidefinite)
    assert definite.is_symmetric() and definite.is_positive_definite
    assert semidefinite.is_symmetric() and semidefinite.is_positive_semidefinite
    assert draw(testing.invertible).det() != 0
    a, b = draw(testing.non_commuting)
    assert a * b != b * a and all(entry.is_Rational for entry in [*a, *b, *definite])
    q = data.draw(testing.orthogonal(exact=True))
    assert q.T * q == sympy.eye(q.rows)


@pytest.mark.parametrize("strategy", [testing.positive_definite, testing.invertible])
@QUICK
@given(st.data())
def test_the_condition_number_is_the_chosen_one(strategy, data):
    matrix = data.draw(strategy((1, 12), condition=1e8))
    assert np.linalg.cond(matrix) == pytest.approx(1e8, rel=1e-5)


def test_a_pair_shrinks_to_small_entries():
    a, b = find(testing.non_commuting(), lambda _: True, settings=QUICK)
    assert a.shape == (2, 2) and np.abs([a, b]).max() == 1


@pytest.mark.parametrize(
    "arguments", [{"size": 0}, {"size": (3, 2)}, {"condition": 0.5}, {"size": 1, "condition": 2}]
)
def test_impossible_arguments_are_refused(arguments):
    with pytest.raises(BadInput):
        testing.invertible(**arguments)


def test_without_hypothesis_the_extra_is_named():
    script = (
        "import sys; sys.modules['hypothesis'] = None; import proofcheck.testing as t;"
        "assert 'numpy' not in sys.modules; t.invertible"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "proofcheck-toolkit[test]" in done.stderr
