"""The methods for orders between matrices, and for what follows from them."""

from __future__ import annotations

from ..dispatch import Head, Stage
from ..proof import Effort, Method
from .factors import prove_by_division, prove_by_pivot
from .invertible import prove_invertible_by_sign, prove_invertible_by_weight
from .numerical_range import prove_over_eigenvalues
from .patterns import prove_by_pattern
from .sum_of_squares import prove_absurd_order, prove_by_end_points, prove_by_squares

METHODS = (
    Method(prove_over_eigenvalues, Head.EIGENVALUES, Stage.FORM, Effort.NORMAL),
    Method(prove_by_pattern, Head.ANY_ORDER, Stage.GLANCE, Effort.QUICK),
    Method(prove_invertible_by_sign, Head.INVERTIBLE, Stage.GLANCE, Effort.QUICK),
    Method(prove_invertible_by_weight, Head.INVERTIBLE, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_division, Head.MATRIX_ORDER, Stage.GENERAL, Effort.NORMAL),
    Method(prove_by_squares, Head.ANY_ORDER, Stage.GENERAL, Effort.NORMAL),
    Method(prove_by_pivot, Head.MATRIX_ORDER, Stage.GENERAL, Effort.NORMAL),
    Method(prove_by_end_points, Head.ANY_ORDER, Stage.GENERAL, Effort.NORMAL),
    Method(prove_absurd_order, Head.ABSURD, Stage.GENERAL, Effort.NORMAL),
)
