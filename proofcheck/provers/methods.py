"""The methods of proof, in the order in which they are tried."""

from __future__ import annotations

from . import structure
from .proof import Effort, Method

METHODS = (
    Method(structure.prove_by_evaluation, Effort.QUICK),
    Method(structure.prove_defined, Effort.QUICK),
    Method(structure.prove_quantified, Effort.QUICK),
)
