"""What each operator means in floating point. A function of the kernel needs one row here.

Variables, literals, `blocks`, `if`, `apply` and the binders are no functions of their arguments'
values, so each evaluator treats them itself. Rounding errors need no column: `noise` measures them.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np
from mpmath import mp

from . import arrays
from .arrays import Array
from .precise import values
from .precise.values import Value, as_array


class Meaning(NamedTuple):
    batched: Callable[..., Array]  # on stacks of float matrices; NaN outside the domain
    precise: Callable[..., Value]  # on mpmath's numbers; raises `UndefinedAt` there
    is_smooth: bool  # analytic inside its domain, so that a long sum of it is near an integral


MEANINGS: dict[str, Meaning] = {
    "pi": Meaning(lambda: arrays.constant(math.pi), lambda: +mp.pi, True),
    "oo": Meaning(lambda: arrays.constant(math.inf), lambda: mp.inf, True),
    "add": Meaning(lambda *xs: arrays.total(xs), lambda *xs: reduce(operator.add, xs), True),
    "neg": Meaning(np.negative, operator.neg, True),
    "mul": Meaning(arrays.times, values.times, True),
    "div": Meaning(arrays.quotient, values.quotient, True),
    "pow": Meaning(arrays.power, values.power, True),
    "transpose": Meaning(arrays.transposed, lambda x: as_array(x).T, True),
    "trace": Meaning(arrays.trace, lambda x: as_array(x).trace(), True),
    "det": Meaning(arrays.determinant, values.determinant, True),
    "inv": Meaning(arrays.inverse, values.inverse, True),
    "norm": Meaning(arrays.norm, values.norm, False),
    "pinv": Meaning(arrays.pseudoinverse, values.pseudoinverse, False),
    "dot": Meaning(arrays.dot, values.dot, True),
    "fro": Meaning(arrays.frobenius, lambda x: mp.sqrt(values.dot(x, x)), False),
    "eigmin": Meaning(arrays.least_eigenvalue, values.least_eigenvalue, False),
    "eigmax": Meaning(
        lambda x: -arrays.least_eigenvalue(-x), lambda x: -values.least_eigenvalue(-x), False
    ),
    "kron": Meaning(arrays.kronecker, lambda x, y: np.kron(as_array(x), as_array(y)), True),
    "vec": Meaning(arrays.stacked, lambda x: as_array(x).T.reshape(-1, 1), True),
    "ones": Meaning(lambda x: np.ones((1, x.shape[-1], 1)), values.ones, True),
    "sqrt": Meaning(arrays.square_root, values.square_root, True),
    "exp": Meaning(np.exp, values.exp, True),
    "log": Meaning(lambda x: np.log(np.where(x > 0, x, np.nan)), values.log, True),
    "tanh": Meaning(np.tanh, mp.tanh, True),
    "sinh": Meaning(np.sinh, lambda x: mp.sinh(values.moderate(x)), True),
    "cosh": Meaning(np.cosh, lambda x: mp.cosh(values.moderate(x)), True),
    # A sum that oscillates is not near its integral.
    "sin": Meaning(arrays.sine, values.sine, False),
    "cos": Meaning(arrays.cosine, values.cosine, False),
    "tan": Meaning(
        lambda x: arrays.quotient(arrays.sine(x), arrays.cosine(x)),
        lambda x: values.quotient(values.sine(x), values.cosine(x)),
        False,
    ),
    "atan": Meaning(np.arctan, mp.atan, True),
    "sign": Meaning(np.sign, mp.sign, False),
    "ceil": Meaning(lambda x: 0 - arrays.floor(-x), lambda x: mp.ceil(values.snapped(x)), False),
    "binomial": Meaning(arrays.binomial, values.binomial, True),
    "abs": Meaning(np.abs, abs, False),
    "min": Meaning(np.minimum, min, False),
    "max": Meaning(np.maximum, max, False),
    "floor": Meaning(arrays.floor, lambda x: mp.floor(values.snapped(x)), False),
    "factorial": Meaning(arrays.factorial, values.factorial, True),
    "unit": Meaning(arrays.unit, values.unit, False),
    "entry": Meaning(arrays.entry, values.entry, False),
    "diag": Meaning(lambda x: x * np.eye(x.shape[-2]), values.diagonal, True),
    ".*": Meaning(np.multiply, operator.mul, True),
    "./": Meaning(arrays.quotient, values.entrywise_quotient, True),
    "re": Meaning(np.real, mp.re, True),
    "im": Meaning(lambda x: np.imag(x) + 0 * np.real(x), mp.im, True),
}
