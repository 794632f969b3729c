"""Equations whose sides differ in how they choose a branch, or in how they write a sum."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...kernel.language.terms import (
    FALSE,
    OPERATORS,
    ZERO,
    Term,
    conjuncts,
    gap,
    is_integer,
    make,
    subterms,
)
from ...printing import is_guard
from ...sampling.rewriting import outside_means
from ..congruence import by_rewriting
from ..identities.methods import algebra_of
from ..identities.rational_functions import UNIT
from ..proof import Effort, Proof
from ..sums.differences import by_equal_terms
from ..work import within

Solver = Callable[[Proof, Term], bool]
SUMS_OF_UNITS = ("entries", "ones", "diag", ".*", "./")
_WITH_LAWS = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min")
_WORK_ON_A_CASE = 60_000


def by_branches(proof: Proof, goal: Term, solve: Solver) -> bool:
    """`solve` gets the comparison in each case, once it has no `if` outside binders."""
    if not proof.define(goal):
        return False
    outermost_first = reversed(list(outside_means(goal)))
    choice = next((part for part in outermost_first if part.op == "if"), None)
    if choice is None or proof.holds(goal):
        return proof.holds(goal) or solve(proof, goal)
    again = partial(by_branches, solve=solve)
    if is_guard(choice):
        meet_guard(proof, choice)
    branch = proof.scope.branch_taken(choice)
    if branch is None:
        case = next((c for c in conjuncts(choice.args[0]) if not proof.holds(c)), None)
        return case is not None and proof.cases(
            case, goal, lambda p: _is_absurd(p) or again(p, goal)
        )
    return (
        proof.define(branch)
        and proof.step("unfold", make("=", choice, branch), term=choice)
        and by_rewriting(proof, goal, {choice: branch}, again)
    )


def _is_absurd(proof: Proof) -> bool:
    """Most combinations of cases cannot arise, and a search for their goal would be long."""
    return bool(within(_WORK_ON_A_CASE, partial(proof.establish, FALSE, Effort.NORMAL)))


def meet_guard(proof: Proof, guard: Term) -> bool:
    return all(
        proof.holds(part) or (are_equal if part.op == "=" else Proof.establish)(proof, part)
        for part in conjuncts(guard.args[0])
    )


def unfolded(proof: Proof | None, term: Term) -> Term | None:
    """The operator's definition, with the step that says so."""
    definition = OPERATORS[term.op].definition
    assert definition
    meaning = definition(*term.args)
    if proof is None or proof.holds(equation := make("=", term, meaning)):
        return meaning
    return meaning if proof.define(meaning) and proof.step("unfold", equation, term=term) else None


def by_summands(proof: Proof, equation: Term) -> bool:
    """Vectors of entries and diagonal matrices are written as sums, and compared term by term."""
    found = [part for part in subterms(equation) if part.op in SUMS_OF_UNITS]
    inner = {part for term in found for arg in term.args for part in subterms(arg)}
    meanings = {t: meaning for t in found if t not in inner and (meaning := unfolded(proof, t))}
    if meanings:
        return by_rewriting(proof, equation, meanings, by_summands)
    return by_equal_terms(proof, equation, are_equal)


def _has_laws(term: Term) -> bool:
    is_power = term.op == "pow" and term.is_scalar and not is_integer(term.args[1])
    return is_power or term.op in _WITH_LAWS


def by_coefficients(proof: Proof, equation: Term) -> bool:
    """The laws of `exp` and its like are known for scalars only, so each word is taken apart."""
    if equation.args[0].is_scalar or not any(map(_has_laws, subterms(equation))):
        return False
    ring, shape = algebra_of(proof).ring, equation.args[0].shape
    (cell, *others), *rows = ring.elements(gap(equation))
    if others or rows or not cell:
        return False
    parts = [(ring.ratio_term(c), ring.term({word: UNIT}, shape)) for word, c in cell.items()]
    return all(proof.establish(make("=", c, ZERO)) for c, _ in parts) and proof.algebra(
        equation, make("add", *(c * word for c, word in parts))
    )


def are_equal(proof: Proof, equation: Term) -> bool:
    return proof.algebra(equation) or by_branches(proof, equation, _without_branches)


def _without_branches(proof: Proof, equation: Term) -> bool:
    if proof.algebra(equation) or proof.establish(equation, Effort.QUICK):
        return True
    if proof.attempt(partial(by_coefficients, proof, equation)):
        return True
    has_sums = any(part.op in ("sum", *SUMS_OF_UNITS) for part in subterms(equation))
    if has_sums and proof.attempt(partial(by_summands, proof, equation)):
        return True
    return proof.establish(equation)
