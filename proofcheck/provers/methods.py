"""The methods of proof, in the order in which they are tried."""

from __future__ import annotations

from . import eigenvalues, signs, structure
from .algebra import identities
from .proof import Effort, Method

QUICK, NORMAL, FULL = Effort

METHODS = (
    # Evaluation shows definedness too, and far faster for a long sum without variables.
    Method(structure.prove_by_evaluation, QUICK, is_early=True),
    Method(identities.prepare_inverses, QUICK, is_early=True),
    Method(structure.prove_defined, QUICK),
    Method(structure.prove_quantified, QUICK),
    Method(eigenvalues.prove_over_eigenvalues, NORMAL),
    Method(identities.prove_equation, QUICK),
    Method(identities.prove_invertible, QUICK),
    Method(identities.prove_nonzero, QUICK),
    Method(identities.prove_absurd, QUICK),
    Method(signs.prove_simple_sign, QUICK),
    Method(signs.prove_definite_form, QUICK),
    Method(signs.prove_nonzero_by_sign, QUICK),
    Method(identities.prove_different, QUICK),
    Method(identities.prove_invertible_by_elimination, NORMAL),
    Method(identities.prove_singular, NORMAL),
    Method(identities.prove_by_doubtful_cases, FULL),
)
