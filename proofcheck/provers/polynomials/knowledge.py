"""The premises of a proof and the facts about their atoms, as polynomial constraints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...kernel.language.terms import COMPARISONS, ZERO, Term, gap, is_integer, make, number
from ..identities.free_algebra import product_of, raised
from ..identities.laurent import (
    Laurent,
    atoms_of,
    denominator,
    multiplied,
    shifted,
    variable,
)
from ..identities.methods import algebra_of
from ..identities.units import nonzero
from ..matching import Lemma
from ..proof import Effort, Proof
from .atoms import about_atom, tightened

MOST_CONSTRAINTS = 40


class Known(NamedTuple):
    """`polynomial` stands in `relation` (=, >= or >) to zero. `term` equals it modulo the known
    equations, in a form that shows this once the `lemmas` are justified."""

    polynomial: Laurent
    relation: str
    term: Term
    lemmas: tuple[Lemma, ...] = ()


def is_scalar_comparison(formula: Term) -> bool:
    return formula.op in COMPARISONS and formula.args[0].is_scalar


class Knowledge:
    def __init__(self, proof: Proof) -> None:
        self._proof, self._algebra = proof, algebra_of(proof)
        self._ring = self._algebra.ring
        # An entry is empty while it is being made: the signs that it needs must not rest on it.
        self._of_formula: dict[Term, list[Known]] = {}
        self._of_atom: dict[int, list[Known]] = {}

    def cleared(self, term: Term) -> tuple[Laurent, list[Term]] | None:
        """The numerator of a term, and the positive factors that the term was multiplied by."""
        value = self._ring.ratio(term)
        return self._oriented(value.top, [(dict(f), e) for f, e in value.bottom.items()])

    def cleared_as_written(self, term: Term) -> tuple[Laurent, list[Term]] | None:
        """The same with its denominators unfactored, which the kernel cancels far more cheaply."""
        normal = self._ring.normal
        form = normal.grid(term)[0][0]
        below = denominator({powers: c for (powers, _), c in form.items()})
        groups = [(normal.atoms[a].source, e) for a, e in below if normal.atoms[a].kind == "group"]
        parts = [({powers: c for (powers, _), c in group.items()}, e) for group, e in groups]
        if any(normal.atoms[a].kind == "group" for part, _ in parts for a in atoms_of(part)):
            return self.cleared(term)
        return self._oriented({powers: c for (powers, _), c in normal.cleared(form).items()}, parts)

    def _oriented(
        self, top: Laurent, bottom: list[tuple[Laurent, int]]
    ) -> tuple[Laurent, list[Term]] | None:
        below, effort = denominator(top), min(self._proof.effort, Effort.NORMAL)
        top, factors = shifted(top, below), []
        for part, exponent in [(variable(atom), exponent) for atom, exponent in below] + bottom:
            factor = self._ring.polynomial_term(part)
            signs = [(e, s) for e in dict.fromkeys([Effort.QUICK, effort]) for s in (1, -1)]
            for spent, sign in signs if exponent % 2 else ():
                if self._proof.establish(make(">" if sign > 0 else "<", factor, ZERO), spent):
                    top, factor = shifted(top, (), Fraction(sign)), factor if sign > 0 else -factor
                    break
            else:
                if not self._proof.establish(nonzero(factor)):
                    return None
                if exponent % 2:
                    top, exponent = multiplied(top, part), exponent + 1
            factors.append(raised(factor, exponent))
        return top, factors

    def of_lemma(self, lemma: Lemma) -> list[Known]:
        formula = lemma.formula
        if formula not in self._of_formula:
            self._of_formula[formula] = []
            if stronger := tightened(self._proof, lemma):
                self._of_formula[formula] = [k for x in stronger for k in self.of_lemma(x)]
            elif formula.op == "!=":
                if not any(self._proof.holds(make(op, *formula.args)) for op in ("<", ">")):
                    square = make(">", gap(formula) ** number(2), ZERO)
                    self._of_formula[formula] = self.of_lemma(Lemma(square, lemma.justify))
            elif (found := self.cleared(gap(formula))) and found[0]:
                if formula.op == "=":
                    self._algebra.add_equation(formula, lemma.justify)
                term, relation = product_of([gap(formula), *found[1]]), formula.op.replace("<", ">")
                known = Known(found[0], relation, term, (lemma,))
                self._of_formula[formula] = (found[1] and self._rounded(known)) or [known]
        return self._of_formula[formula]

    def _rounded(self, known: Known) -> list[Known]:
        """A strict order may be one between integers only once its denominators are cleared."""
        whole = self._ring.polynomial_term(known.polynomial)
        if known.relation != ">" or not is_integer(whole):
            return []
        order = make(">", whole, ZERO)

        def justify() -> bool:
            is_known = all(self._proof.holds(x.formula) or x.justify() for x in known.lemmas)
            return is_known and self._proof.algebra(order, known.term)

        return self.of_lemma(Lemma(order, justify))

    def of_atom(self, atom: int) -> list[Known]:
        if atom not in self._of_atom:
            self._of_atom[atom] = []
            lemmas = about_atom(self._proof, self._ring.atom_term(atom))
            self._of_atom[atom] = [known for lemma in lemmas for known in self.of_lemma(lemma)]
        return self._of_atom[atom]

    def premises(self, is_strict: bool = False) -> list[Known]:
        """That something is not zero helps only towards a strict order."""
        formulas = [p for p in self._proof.premises() if is_scalar_comparison(p) and p.free]
        formulas = [formula for formula in formulas if is_strict or formula.op != "!="]
        # The simple ones first, since they give the signs of the others' denominators.
        formulas.sort(key=lambda formula: formula.depth)
        return [known for formula in formulas for known in self.of_lemma(Lemma(formula))]

    def _with_definitions(self, atoms: Iterable[int], found: dict[int, None]) -> list[Known]:
        knowns = []
        for atom in atoms:
            if atom not in found:
                found[atom] = None
                for known in self.of_atom(atom):
                    knowns += [known, *self._with_definitions(atoms_of(known.polynomial), found)]
        return knowns

    def selections(
        self,
        atoms: Sequence[int],
        extra: Sequence[Lemma] = (),
        is_strict: bool = False,
        most: int = MOST_CONSTRAINTS,
    ) -> list[list[Known]]:
        """The constraints on just these atoms and those that define them; then, if that leaves
        some out, all the constraints that are connected with them."""
        waiting = self.premises(is_strict) + [
            known for lemma in extra for known in self.of_lemma(lemma)
        ]
        found: dict[int, None] = {}
        chosen = self._with_definitions(atoms, found)
        inside = [k for k in waiting if all(a in found for a in atoms_of(k.polynomial))]
        near = chosen = distinct(chosen + inside)
        while len(chosen) < most:
            waiting = [known for known in waiting if known not in chosen]
            touching = [k for k in waiting if any(a in found for a in atoms_of(k.polynomial))]
            if not touching:
                break
            for known in touching:
                chosen = [
                    *chosen,
                    known,
                    *self._with_definitions(atoms_of(known.polynomial), found),
                ]
        chosen = distinct(chosen)[:most]
        return [near, chosen] if len(chosen) > len(near) else [near]


def distinct(knowns: list[Known]) -> list[Known]:
    return list({(frozenset(k.polynomial.items()), k.relation): k for k in knowns}.values())
