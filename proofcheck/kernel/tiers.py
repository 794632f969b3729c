"""The parts of the trusted base. A certificate is as sound as the tiers that it rests on."""

from collections.abc import Iterable

TIERS = ("core", "numerics", "functions", "probability")
# What a statement about random variables speaks of. Whatever prints one prints this.
COVERS = (
    "finitely many outcomes; a proof carries over wherever the functions are measurable "
    "and every mean in the certificate is finite"
)

# Any other rule, and any other file of `axioms/`, is core.
RULE_TIERS = dict.fromkeys(("box", "pieces", "root", "adjoint", "asymptotic"), "numerics")
RULE_TIERS["linearity"] = "probability"
THEORY_TIERS = {"functions": "functions", "probability": "probability"}


def in_order(tiers: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(tiers, key=TIERS.index))
