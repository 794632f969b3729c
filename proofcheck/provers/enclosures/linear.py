"""Reads the factor F off a recurrence X -> F*X + G or X -> F*X*F' + G."""

from __future__ import annotations

from contextlib import suppress

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.shapes import is_square, leaves
from ...kernel.language.terms import Term, blocks, identity, make, subterms, zeros
from ...kernel.rules.recurrences import Linear, linear_form
from ...kernel.scope import Scope
from ..identities.free_algebra import cell_of
from .precision import NoEnclosure


def factor_of(scope: Scope, recurrence: Term) -> tuple[Term, Linear]:
    """F as a lambda, and the kernel's reading of the step."""
    t, state = fresh("integer"), fresh("real", recurrence.shape)
    step, rows = apply(recurrence.args[0], t, state), state.shape[0]
    # F often stands in the step as it is. Otherwise it is what the step makes of unit vectors.
    products = [part for part in subterms(step) if part.op == "mul" and state in part.args]
    guesses = [arg for product in products for arg in product.args if state not in arg.free]
    guesses += [guess * identity(rows) for guess in guesses if guess.is_scalar]

    def image(value: Term) -> Term:
        return apply(recurrence.args[0], t, value) - apply(
            recurrence.args[0], t, zeros(state.shape)
        )

    if is_square(state.shape):
        guesses.append(image(identity(rows)))
    elif state.shape[1] == 1:
        count = len(leaves(rows))
        units = (
            blocks([[cell_of(identity(rows), i, j)] for i in range(count)]) for j in range(count)
        )
        guesses.append(make("blocks", *map(image, units), data=count))
    for guess in guesses:
        with suppress(KernelError):
            return bind([t], guess), linear_form(scope, recurrence, bind([t], guess), t)
    raise NoEnclosure("its recurrence is neither F*X + G nor F*X*F' + G")
