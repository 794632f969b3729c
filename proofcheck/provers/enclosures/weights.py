"""Norms in which the steps of a linear recurrence hardly expand an error."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from scipy.linalg import solve_sylvester

Array: TypeAlias = "np.ndarray[Any, Any]"


def balancing(change: Array, rate: float) -> Array:
    """Scales that even out each row and column of a matrix. An entry that only feeds others, or is
    only fed, is scaled until its coupling is about `rate`."""
    coupling, scales = np.abs(change - np.diag(np.diag(change))), np.ones(len(change))
    for _ in range(30):
        for i in range(len(scales)):
            row, column = (
                scales[i] * coupling[i] @ (1 / scales),
                scales @ coupling[:, i] / scales[i],
            )
            if row or column:
                scales[i] *= np.sqrt((column or rate) / (row or rate))
    return np.asarray(scales / np.exp(np.log(scales).mean()))


def lyapunov_weight(change: Array, scales: Array, rate: float) -> list[list[Fraction]]:
    """W such that the step I + `change` has a norm of about its spectral radius plus `rate`."""
    balanced, unit = change * np.outer(scales, 1 / scales), np.eye(len(change))
    eigenvalues = np.linalg.eigvals(balanced)
    excess = rate + max(0.0, float((eigenvalues.real + np.abs(eigenvalues) ** 2 / 2).max()))
    damped = (balanced - excess * unit) / (1 + excess)
    # Cayley's transform turns Stein's equation into Lyapunov's, with no 1 - 1 to cancel.
    generator = np.linalg.solve(2 * unit + damped, damped)
    form = solve_sylvester(generator.T, generator, -unit)
    form = (form + form.T) / np.exp(np.linalg.slogdet(form + form.T)[1] / len(form))
    root = np.linalg.cholesky(form).T
    # Turn it so that Gershgorin's discs, which the kernel uses, are tight.
    moved = root @ balanced @ np.linalg.inv(root)
    turn = np.linalg.eigh(moved + moved.T + moved.T @ moved)[1]
    return [[Fraction(f"{x:.7e}") for x in row] for row in turn.T @ root * scales]
