"""The gradient of a written-out sum of a quadratic and smooth functions at affine points.

Differentiation guesses it, and two parabolas around the function prove it.
"""

from __future__ import annotations

from ...kernel.instances import is_total
from ...kernel.language.binding import apply, forall, fresh
from ...kernel.language.relations import inner
from ...kernel.language.terms import TRUE, ZERO, Term, input_shape, make, number
from ..identities.free_algebra import product_of, sum_of
from ..identities.rational_functions import NOUGHT, UNIT
from ..matching import is_quick
from ..proof import Proof
from .equations import Equations

_TWO = number(2)


def gradient_equation(proof: Proof, gradient: Term) -> Term | None:
    """For `grad` of a lambda at a defined point: the equation that gives it, which then holds."""
    function, point = gradient.args
    y = fresh("real", input_shape(function))
    guess = _differentiated(proof, apply(function, y), y)
    if guess is None:
        return None
    general = forall(y, TRUE, make("=", make("grad", function, y), guess[0]))

    def solve(at_any: Proof, equation: Term) -> bool:
        values = {"f": function, "x": equation.args[0].args[1], "g": equation.args[1]}
        return at_any.textbook("gradient_between_parabolas", equation, c=guess[1], **values)

    is_shown = general in proof.scope.facts or (
        proof.establish(is_total(function)) and proof.generalise(general, solve)
    )
    return proof.specialise(general, point) if is_shown else None


def _differentiated(proof: Proof, body: Term, y: Term) -> tuple[Term, Term] | None:
    """The gradient, and the curvature of a parabola that bounds the rest."""
    equations, slopes, curvatures = Equations(proof), [], []
    ring, constants = (
        equations.ring,
        {p.args[0]: p.args[1] for p in proof.premises() if p.op == "smooth"},
    )
    if not isinstance(y.shape[0], str):
        return None
    (own,) = ring.elements(y)[0][0]
    for powers, c in equations.value(body).collected(lambda a: y in ring.atom_term(a).free).items():
        if not powers:
            continue
        if len(powers) > 1 or powers[0][1] != 1 or y in ring.ratio_term(c).free:
            return None
        term, word = ring.atom_term(powers[0][0]), ring.atoms[powers[0][0]].source
        if term.op == "call" and term.args[0] in constants:
            scale = ring.elements(term.args[1])[0][0].get(own, NOUGHT)
            if not scale or y in ring.ratio_term(scale).free:
                return None
            slopes.append(ring.multiple(c * scale, [make("grad", *term.args)]))
            size = _size(proof, ring.ratio_term(c * scale * scale))
            curvatures.append(product_of([size, constants[term.args[0]]]) / _TWO)
        elif term is inner(y, y):
            slopes.append(ring.multiple(c + c, [y]))
            curvatures.append(_size(proof, ring.ratio_term(c)))
        elif equations.operator(powers[0][0]) == "inner":
            word = word if word[-1:] == own else ring.normal.transposed_word(word)
            other = ring.term({ring.normal.transposed_word(word[:-1]): UNIT}, y.shape)
            if word[-1:] != own or y in other.free:
                return None
            slopes.append(ring.multiple(c, [other]))
        else:
            return None
    return sum_of(slopes, y.shape), sum_of(curvatures, (1, 1))


def _size(proof: Proof, scalar: Term) -> Term:
    signed = (s for s in (scalar, -scalar) if is_quick(proof, make(">=", s, ZERO)))
    return next(signed, make("abs", scalar))
