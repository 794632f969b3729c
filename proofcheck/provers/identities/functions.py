"""The equations that the values of functions satisfy."""

from __future__ import annotations

from ...kernel.errors import KernelError
from ...kernel.language.binding import shifted
from ...kernel.language.terms import ZERO, Term, identity, is_integer, make
from ...kernel.rules.algebra import definition
from ..matching import Instance, Lemma, facts_about
from ..proof import Effort
from .engine import Algebra
from .free_algebra import Elements
from .inverses import Inverter

_POWER_STEPS = 8


def add_textbook(algebra: Algebra, name: str, /, **values: Term) -> None:
    """Add the equations of a textbook fact whose hypotheses are known to be provable."""
    _add_equations(algebra, Instance(algebra.proof, name, **values).facts())


def _add_equations(algebra: Algebra, facts: list[Lemma]) -> None:
    for fact in facts:
        if fact.formula.op == "=":
            algebra.add_equation(*fact)


def describe(algebra: Algebra, call: Term) -> None:
    op, args = call.op, call.args
    if op == "div" or (op == "inv" and call.is_scalar):
        algebra.units.note(args[-1])
    elif op == "inv":
        _describe_inverse(algebra, call)
    elif op == "pow":
        _describe_power(algebra, call)
    elif op in ("eigsum", "eigprod", "if"):
        _describe_by_definition(algebra, call)
    _add_equations(algebra, facts_about(algebra.proof, "atom", call))


def _describe_power(algebra: Algebra, call: Term) -> None:
    base, exponent = call.args
    value = algebra.ring.ratio(exponent)
    if value.value is not None:
        if value.value < 0 and value.value.denominator == 1:
            algebra.absorb(make("inv", base))
    elif is_integer(exponent) and abs(offset := int(value.top.get((), 0))) <= _POWER_STEPS:
        # Tie X^(k + 2) to X^k, and let X^k commute with X.
        for step in range(min(0, -offset), max(1, -offset)):
            k = shifted(exponent, step) if step else exponent
            if algebra.proof.holds(make("invertible", base)):
                add_textbook(algebra, "invertible_power_step", X=base, k=k)
            elif algebra.proof.establish(make(">=", k, ZERO), Effort.QUICK):
                add_textbook(algebra, "power_step", X=base, k=k)


def _describe_by_definition(algebra: Algebra, call: Term) -> None:
    try:
        meaning = definition(algebra.proof.scope, call)
    except KernelError:
        return
    equation = make("=", call, meaning)
    algebra.absorb(meaning)
    algebra.add_equation(equation, lambda: algebra.proof.step("unfold", equation, term=call))


def prove_inverse(
    algebra: Algebra, matrix: Term, inverse: Term, effort: Effort | None = None
) -> bool:
    """Show `invertible(matrix)` and `inv(matrix) = inverse` by multiplying the two."""
    proof = algebra.proof
    unit = identity(matrix.shape[0])
    if not algebra.equate(matrix * inverse, unit, effort):
        reversed_product = make("=", matrix * inverse, unit)
        if not algebra.equate(inverse * matrix, unit, Effort.QUICK):
            return False
        proof.textbook("right_inverse", reversed_product, X=inverse, Y=matrix)
    conclusions = make("invertible", matrix), make("=", make("inv", matrix), inverse)
    return all(proof.textbook("right_inverse", c, X=matrix, Y=inverse) for c in conclusions)


def _describe_inverse(algebra: Algebra, call: Term) -> None:
    matrix, ring = call.args[0], algebra.ring
    if not algebra.is_new(ring.normal.call_key(call)):
        return
    algebra.is_new(ring.normal.call_key(make("inv", make("transpose", matrix))))
    is_partitioned = len(ring.normal.grid(matrix)) > 1
    guess = Inverter(algebra, matrix, may_add=is_partitioned).of_term(matrix)
    # An inverse that the guess calls on may itself have been described by this one.
    if guess and not _letters(guess).isdisjoint(_letters(ring.elements(call))):
        guess = None
    formula = None if guess is None else ring.grid_term(guess, call.shape)
    if guess is None or formula is None or not _is_defined_cheaply(algebra, formula):
        add_textbook(algebra, "inverse", X=matrix)
        return
    _weigh_above(algebra, call, guess)
    algebra.add_formula(
        call, formula, lambda: prove_inverse(algebra, matrix, formula, Effort.NORMAL)
    )


def _letters(grid: Elements) -> set[int]:
    return {letter for row in grid for cell in row for word in cell for letter in word}


def _is_defined_cheaply(algebra: Algebra, term: Term) -> bool:
    return algebra.proof.establish(make("defined", term), Effort.QUICK)


def _weigh_above(algebra: Algebra, call: Term, formula: Elements) -> None:
    """Make the letters of a call heavier than its formula, so that they are rewritten to it."""
    words = algebra.words
    weight = 1 + max(words.weight(word) for row in formula for cell in row for word in [(), *cell])
    for letter in _letters(algebra.ring.elements(call)):
        words.weights[letter] = words.weights[algebra.ring.atoms[letter].transposed] = weight
