"""The theories, whose methods the search tries in turn."""

from __future__ import annotations

from . import alternatives, matching, signs, structure
from .analysis import methods as analysis
from .binomials import methods as binomials
from .calculus import methods as calculus
from .enclosures import methods as enclosures
from .entries import methods as entries
from .expectation import methods as expectation
from .growth import methods as growth
from .identities import methods as identities
from .induction import methods as induction
from .interpolation import methods as classes
from .interpolation import multipliers as interpolation
from .loewner import methods as loewner
from .martingales import methods as martingales
from .matrices import methods as matrices
from .norms import methods as norms
from .polynomials import methods as polynomials
from .potentials import methods as potentials
from .routine import methods as routine
from .sums import methods as sums
from .tails import methods as tails
from .transcendental import methods as transcendental

_THEORIES = (
    structure.METHODS,
    calculus.METHODS,
    alternatives.METHODS,
    signs.METHODS,
    matrices.METHODS,
    enclosures.METHODS,
    growth.METHODS,
    analysis.METHODS,
    expectation.PLAIN_METHODS,
    entries.METHODS,
    potentials.METHODS,
    martingales.METHODS,
    tails.METHODS,
    expectation.METHODS,
    classes.METHODS,
    binomials.METHODS,
    sums.METHODS,
    induction.METHODS,
    matching.METHODS,
    transcendental.METHODS,
    polynomials.METHODS,
    norms.METHODS,
    identities.METHODS,
    loewner.METHODS,
    interpolation.METHODS,
    routine.METHODS,
)

METHODS = tuple(sorted((m for theory in _THEORIES for m in theory), key=lambda m: m.stage))
