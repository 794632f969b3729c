"""Float values with an estimate of their rounding error."""

import numpy as np

from proofcheck.kernel.language.statement import Statement
from proofcheck.sampling.noise import Estimates


def test_a_dimension_may_stand_as_a_number():
    names = Statement(["dim n", "real c"]).names
    estimates = Estimates({names.term("c"): np.full((2, 1, 1), 0.5)}, {"n": 3})
    term = names.term("n*c")
    assert estimates.value(term).ravel().tolist() == [1.5, 1.5]
    assert (estimates.error(term) < 1e-9).all()
