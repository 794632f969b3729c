"""Warnings for statements that are decided as written, but were probably meant otherwise.

Only a statement's lines are needed, so a certificate gets the warnings of its claim. `reading`
parses the lines, and gives each node with the names that are bound around it. Each check then looks
for one kind of slip, in `names`, `ranges`, `notation`, `vocabulary` or `probability`. A check keeps
quiet where the two readings agree or the idiom is common: a warning that is mostly wrong teaches
people to skip the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...kernel import limits
from ...kernel.errors import KernelError
from . import names, notation, probability, ranges, vocabulary
from .ranges import with_integers_named
from .reading import Reading

__all__ = ["misreadings", "with_integers_named"]

_CHECKS = (
    names.look_alikes,
    names.hidden_from_lets,
    names.hidden_from_hypotheses,
    names.unused_indices,
    ranges.integers_for_reals,
    ranges.empty_ranges,
    ranges.large_integers,
    ranges.dependent_constants,
    names.unsigned_moduli,
    notation.lost_partitions,
    notation.split_exponents,
    notation.primed_scalars,
    notation.chained_differences,
    notation.swallowed_names,
    vocabulary.constant_derivatives,
    vocabulary.angles_in_degrees,
    vocabulary.guards_by_or,
    vocabulary.blocks_of_products,
    probability.fixed_means,
    probability.known_means,
    probability.early_noise,
)


def misreadings(lines: Sequence[str], verdict: str) -> list[str]:
    warnings: list[str] = []
    # A statement too large to look into keeps its verdict, and the warnings found so far.
    with suppress(KernelError), limits.metered():
        reading = Reading(lines, verdict)
        for check in _CHECKS:
            warnings.extend(check(reading))
    return list(dict.fromkeys(warnings))
