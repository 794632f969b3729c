"""The theories, whose methods the search tries in turn."""

from __future__ import annotations

from . import signs, structure
from .dispatch import Head, Stage
from .enclosures import methods as enclosures
from .identities import methods as identities
from .induction import methods as induction
from .interpolation import multipliers as interpolation
from .loewner import methods as loewner
from .norms import eigenvectors
from .norms import methods as norms
from .polynomials import methods as polynomials
from .proof import Effort, Method
from .transcendental import methods as transcendental

_NORMS = (
    Method(norms.order_bounds, Head.ANY, Stage.EARLY, Effort.NORMAL),
    Method(norms.translate_norms, Head.EIGENVALUES | Head.MATRIX_ORDER, Stage.FORM, Effort.NORMAL),
    Method(norms.prove_invertible_by_norm, Head.INVERTIBLE, Stage.SPECIAL, Effort.NORMAL),
    Method(norms.prove_by_norm_facts, Head.ORDER | Head.EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(norms.prove_norm_by_order, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(norms.prove_zero_by_norm, Head.MATRIX_EQUATION, Stage.SPECIAL, Effort.NORMAL),
    Method(eigenvectors.prove_by_eigenvector, Head.MATRIX_ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(norms.prove_zero_by_orders, Head.MATRIX_EQUATION, Stage.GENERAL, Effort.NORMAL),
)

_THEORIES = (
    structure.METHODS,
    signs.METHODS,
    enclosures.METHODS,
    induction.METHODS,
    transcendental.METHODS,
    polynomials.METHODS,
    _NORMS,
    identities.METHODS,
    loewner.METHODS,
    interpolation.METHODS,
)

METHODS = tuple(sorted((m for theory in _THEORIES for m in theory), key=lambda m: m.stage))
