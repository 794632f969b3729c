"""The equations that tie the parameters, and sample values for them."""

from __future__ import annotations

from collections.abc import Hashable
from operator import methodcaller
from typing import TYPE_CHECKING

from ...kernel.language.binding import fresh
from ...kernel.language.terms import Term, make, subterms
from ..identities.laurent import collected, shifted
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, UNIT, Ratio
from ..proof import Proof
from .family import FIRST_UNKNOWN, Family

if TYPE_CHECKING:
    from ..sdp.interior_point import Array

_DRAWN, _KEPT = 200, 24
_OPAQUE = ("call", "grad", "prox", "apply", "recurrence", "coupled", "sum", "inf", "sup", "norm")


def parameters_of(family: Family) -> list[int]:
    values = family.entries() + family.equations
    return sorted({a for value in values for a in value.atoms() if a < FIRST_UNKNOWN})


class Ties:
    """Where an equation gives one parameter by the others, as q = sqrt(mu/L) gives mu, that one
    is replaced, so that what factors modulo the equation factors as a polynomial."""

    def __init__(self, proof: Proof, family: Family) -> None:
        self._algebra, self._is_tied, self.family = algebra_of(proof), False, family
        atoms = self._algebra.ring.atoms
        waiting = [rule.element[()] for rule in self._algebra.scalars.rules.values()]
        waiting = [v for v in waiting if all(atoms[a].kind == "block" for a in v.atoms())]
        self._lowerings: list[tuple[int, Ratio, int]] = []
        waiting = self._without_named_roots(waiting)
        while waiting:
            equation, present = waiting.pop(0), parameters_of(self.family)
            if not equation or set(present).isdisjoint(equation.atoms()):
                continue
            change = self._solved(Ratio(equation.top), waiting)
            if change is None:
                self._is_tied = True
                if set(present).issuperset(equation.atoms()):
                    self._lowerings += _lowerings(Ratio(equation.top))[:1]
            else:
                self.family = self.family.mapped(methodcaller("substituted", *change))
                waiting = [value.substituted(*change) for value in waiting]
        if self._lowerings:
            self.family = self.family.mapped(self._lowered)

    def _without_named_roots(self, equations: list[Ratio]) -> list[Ratio]:
        """Where t = (1 + sqrt(a))/2, the root is written by t, which leaves a polynomial tie."""
        ring = self._algebra.ring
        for place in range(len(equations)):
            equation = equations[place]
            roots = [a for a in equation.atoms() if ring.atom_term(a).op == "sqrt"]
            parts = equation.by_degree(roots[0]) if len(roots) == 1 else {}
            if parts.keys() == {0, 1} and parts[1].value is not None:
                change = methodcaller("substituted", roots[0], -parts[0] / parts[1])
                self.family, equations = self.family.mapped(change), list(map(change, equations))
        return equations

    def _lowered(self, value: Ratio) -> Ratio:
        for atom, image, power in self._lowerings:
            parts = Ratio(value.top).by_degree(atom) if value else {}
            if max(parts, default=0) >= power and min(parts) >= 0:
                base = Ratio.of(1, ((atom, 1),))
                terms = (c * image ** (e // power) * base ** (e % power) for e, c in parts.items())
                value = sum(terms, NOUGHT) * Ratio(UNIT.top, value.bottom)
        return value

    def _solved(self, equation: Ratio, others: list[Ratio]) -> tuple[int, Ratio, int] | None:
        values, options = self.family.equations + self.family.entries() + others, []
        monomials = [p for v in values for p in (*v.top, *(p for f in v.bottom for p, _ in f))]
        for atom in equation.atoms():
            parts = equation.by_degree(atom)
            power = max(parts)
            if len(parts) == 2 and min(parts) == 0:
                if all(dict(powers).get(atom, 0) % power == 0 for powers in monomials):
                    cost = len(parts[power].top), len(parts[power].atoms()), power
                    options.append((cost, (atom, -parts[0] / parts[power], power)))
        return min(options, key=lambda option: option[0])[1] if options else None

    def tidy(self, value: Ratio) -> Ratio:
        """Drops the coefficients of unknowns that vanish by the remaining equations."""
        if not self._is_tied or not value:
            return value
        value = self._lowered(value)
        parts = collected(value.top, lambda atom: atom >= FIRST_UNKNOWN).items()
        kept = [shifted(top, p) for p, top in parts if self._algebra.reduced({(): Ratio(top)})]
        if len(kept) == len(parts):
            return value
        return sum((Ratio.cancelled(top, value.bottom) for top in kept), NOUGHT)


def _lowerings(equation: Ratio) -> list[tuple[int, Ratio, int]]:
    """Each atom, image and power such that the equation says atom^power = image."""
    split = ((atom, equation.by_degree(atom)) for atom in equation.atoms())
    return [
        (atom, -parts[0] / parts[max(parts)], max(parts))
        for atom, parts in split
        if len(parts) == 2 and min(parts) == 0 and parts[max(parts)].value is not None
    ]


def _abstracted(
    proof: Proof, terms: list[Term], conditions: list[Term]
) -> tuple[list[Term], list[Term]]:
    from ...sampling.rewriting import replaced

    unknowns: dict[Hashable, Term] = {}
    changes: dict[Term, Term] = {}
    for part in (part for term in (*terms, *conditions) for part in subterms(term)):
        is_product = part.op == "mul" and not part.args[0].is_scalar
        if part.is_scalar and (part.op in _OPAQUE or is_product):
            value = unknowns.setdefault(proof.scope.normal.key(part), fresh("real"))
            is_signed = part.op == "norm" or (is_product and proof.scope.signs.nonnegative(part))
            changes[part] = make("abs", value) if is_signed else value
    return [replaced(t, changes) for t in terms], [replaced(c, changes) for c in conditions]


class Samples:
    """Values of the parameters at points where their conditions hold, the tamest first."""

    def __init__(self, values: dict[int, Array], count: int) -> None:
        self._values, self.count = values, count

    @staticmethod
    def drawn(
        proof: Proof, atoms: list[int], conditions: list[Term], is_abstract: bool = False
    ) -> Samples | None:
        """If `is_abstract`, each value of a function, sequence or norm varies freely."""
        import numpy as np

        from ...sampling.drawing import float_points

        if not atoms:
            return Samples({}, 1)
        terms = [algebra_of(proof).ring.atom_term(atom) for atom in atoms]
        if is_abstract:
            terms, conditions = _abstracted(proof, terms, conditions)
        points = float_points(conditions, terms, _DRAWN)
        if points is None:
            return None
        table = np.array([points.value(term)[:, 0, 0].real for term in terms])
        gaps = [make("add", c.args[0], -c.args[1]) for c in conditions if c.op != "="]
        slacks = [points.value(term)[:, 0, 0].real for term in gaps]
        sizes = np.abs(np.array([*table, *slacks]))
        sizes = sizes[(sizes > 1e-12).any(axis=1)]
        wildness = np.abs(np.log(sizes + 1e-300)).max(axis=0, initial=0)
        distinct = np.unique(table, axis=1, return_index=True)[1]
        order = distinct[np.argsort(wildness[distinct], kind="stable")]
        order = order[wildness[order] <= max(3.5, wildness[order[: _KEPT // 4]].max())]
        order = order[:: max(1, len(order) // _KEPT)]
        return Samples(dict(zip(atoms, table[:, order], strict=True)), len(order))

    def of(self, value: Ratio) -> Array:
        """For a value without unknowns."""
        return self.affine(value, [])[0]  # type: ignore[no-any-return]

    def affine(self, value: Ratio, unknowns: list[int]) -> Array:
        """One row for the coefficient of each unknown, and a last one for the constant."""
        import numpy as np

        rows = np.zeros((len(unknowns) + 1, self.count))
        with np.errstate(all="ignore"):
            for powers, c in value.top.items():
                row, product = -1, float(c)
                for atom, exponent in powers:
                    if atom >= FIRST_UNKNOWN:
                        row = unknowns.index(atom)
                    else:
                        product = product * self._values[atom] ** exponent
                rows[row] += product
            for factor, exponent in value.bottom.items():
                rows /= self.of(Ratio(dict(factor))) ** exponent
        return rows
