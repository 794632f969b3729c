"""Orders that hold only because some atoms are integers: by branch and bound."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import floor, prod
from typing import Any

from ...kernel.language.terms import FALSE, Term, gap, is_integer, make, negation, number
from ...sampling.rewriting import outside_means
from ..identities.laurent import atoms_of
from ..identities.methods import algebra_of
from ..proof import Effort, Proof
from ..work import spend
from .knowledge import Knowledge, Known, is_scalar_comparison
from .plausible import is_plausible
from .positivstellensatz import prove_positive
from .splits import is_nested_deeply

_WORK = 50_000  # in z3's own units, which unlike seconds are the same on every machine
_MOST_ATOMS = 8
_BRANCHES = {Effort.NORMAL: 3, Effort.FULL: 6}


def prove_by_branching(proof: Proof, goal: Term) -> bool:
    """Cut out each real point against the goal at which an integer atom has a fractional value."""
    if is_nested_deeply(proof, 5):
        return False
    formulas = [goal] if goal is not FALSE else filter(is_scalar_comparison, proof.premises())
    if not any(is_integer(term) and term.free for f in formulas for term in outside_means(f)):
        return False
    if goal is not FALSE and not is_plausible(proof, goal):
        return False

    def solve(case: Proof, branches: int) -> bool:
        if case.holds(goal) or prove_positive(case, goal, Effort.QUICK):
            return True
        if (cut := _cut(case, goal)) is not None:
            return branches > 0 and case.cases(cut, goal, lambda inner: solve(inner, branches - 1))
        return case is not proof and any(
            prove_positive(case, wanted, effort)
            for effort in (Effort.QUICK, Effort.NORMAL)
            for wanted in dict.fromkeys([FALSE, goal])
        )

    return solve(proof, _BRANCHES[proof.effort])


def _cut(proof: Proof, goal: Term) -> Term | None:
    knowledge, ring = proof.kept(Knowledge), algebra_of(proof).ring
    denied: list[Known] = []
    if goal is FALSE:
        atoms = [atom for known in knowledge.premises() for atom in atoms_of(known.polynomial)]
    elif cleared := knowledge.cleared(gap(goal)):
        relation = ">=" if goal.op in ("<", ">") else ">"
        opposite = {powers: -c for powers, c in cleared[0].items()}
        denied, atoms = [Known(opposite, relation, negation(goal) or goal)], atoms_of(opposite)
    else:
        return None
    point = _real_point(denied + knowledge.selections(atoms)[-1])
    values = [(ring.atom_term(atom), value) for atom, value in point.items()]
    fractional = [(term, value) for term, value in values if is_integer(term) and value % 1]
    if not fractional:
        return None
    # A floor has the shorter range: one cut on it does the work of several on its argument.
    term, value = max(fractional, key=lambda pair: pair[0].depth)
    return make("<=", term, number(floor(value)))


def _real_point(knowns: Sequence[Known]) -> dict[int, Fraction]:
    """Values of the atoms that meet the constraints; empty if none are found."""
    import z3

    atoms = sorted({atom for known in knowns for atom in atoms_of(known.polynomial)})
    if len(atoms) > _MOST_ATOMS:
        return {}
    context = z3.Context()
    unknowns = {atom: z3.Real(f"x{atom}", context) for atom in atoms}
    solver = z3.SolverFor("QF_NRA", ctx=context)
    spend(_WORK // 2)
    solver.set(rlimit=_WORK, ctrl_c=False)
    for polynomial, relation, *_ in knowns:
        value: Any = z3.RealVal(0, context)
        for powers, c in polynomial.items():
            factors = (unknowns[atom] for atom, exponent in powers for _ in range(exponent))
            value += prod(factors, start=z3.RealVal(str(c), context))
        solver.add({"=": value == 0, ">=": value >= 0, ">": value > 0}[relation])
    if solver.check() != z3.sat:
        return {}
    found = {a: solver.model().eval(x, model_completion=True) for a, x in unknowns.items()}
    return {
        atom: (x.approx(20) if z3.is_algebraic_value(x) else x).as_fraction()
        for atom, x in found.items()
    }
