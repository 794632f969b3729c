"""A goal and the gathered inequalities as rows: linear in function values and inner products."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ...kernel.language.terms import ONE, Term, gap, identity, make
from ...kernel.polynomials import Powers, Word
from ..dispatch import ORDERS
from ..identities.free_algebra import product_of, sum_of
from ..identities.laurent import atoms_of, denominator
from ..identities.rational_functions import NOUGHT, Ratio
from ..matching import Lemma
from .family import Family, unknown, unknowns_in
from .gathering import CALLS, Gathering, is_about_parameters
from .products import bounded_products
from .reading import Block
from .unrolling import INDEXED

Row: TypeAlias = "dict[Powers, Ratio]"  # the coefficient of each monomial in the linear atoms


class Gram(NamedTuple):
    """Vectors of one size, with the monomial that is the product of each two."""

    vectors: list[Term]
    products: list[list[Powers]]


class Table:
    """Each of `targets` and `rows` is the value of a term or of the gap of one of `facts`. The
    atoms that are not `linear` are the parameters, of which `conditions` speak."""

    def __init__(self, known: Gathering, targets: Sequence[Term]) -> None:
        self._known, self._equations, self._ring = known, known.equations, known.equations.ring
        ties = self._kept_lengths(targets)
        self.products = bounded_products(known)
        self.has_squares = True  # without, the facts must add up to the target as they are
        lemmas = [*ties, *self.products, *known.inequalities]
        goals = [self._equations.value(target) for target in targets]
        values: dict[Ratio, Lemma] = {}
        for lemma in lemmas:
            if value := self._equations.value(gap(lemma.formula)):
                values.setdefault(value, lemma)
        self._scalar_vectors = self._on_lines()
        self.linear = self._linear(goals, list(values))
        self.targets = [self.row(goal) for goal in goals]
        self.facts: list[Lemma] = []
        self.rows: list[Row] = []
        for value, lemma in values.items():
            if self.linear.isdisjoint(value.atoms()):
                if any(not set(value.atoms()).isdisjoint(goal.atoms()) for goal in goals):
                    known.note(lemma)
            elif self.linear.isdisjoint(_below(value)):
                self.facts.append(lemma)
                self.rows.append(self.row(value))
        self.conditions = [p for p in known.proof.premises() if self._is_condition(p)]

    def row(self, value: Ratio) -> Row:
        return value.collected(self.linear.__contains__)

    def parameters(self) -> list[int]:
        rows = (*self.targets, *self.rows)
        return sorted({atom for row in rows for c in row.values() for atom in c.atoms()})

    def _is_condition(self, premise: Term) -> bool:
        if premise.op not in (*ORDERS, "=", "!=") or not premise.args[0].is_scalar:
            return False
        atoms = self._ring.ratio(gap(premise)).atoms()
        return self.linear.isdisjoint(atoms) and not any(map(self._is_loose_length, atoms))

    def _is_loose_length(self, atom: int) -> bool:
        is_loose = self._equations.is_length(atom) and atom not in self._equations.kept_lengths
        return is_loose and (
            self._known.has_scalar_points or not is_about_parameters(self._ring.atom_term(atom))
        )

    # Which atoms are linear

    def _kept_lengths(self, targets: Sequence[Term]) -> list[Lemma]:
        """A length that is not just squared is a parameter, which its square ties to the vector."""
        equations = self._equations
        for _ in range(2):
            atoms = [a for target in targets for a in equations.value(target).atoms()]
            for atom in (*atoms, *sorted(self._in_step_sizes())):
                if equations.is_length(atom) and atom not in equations.kept_lengths:
                    equations.keep_length(atom)
        squares = map(equations.square_of, equations.kept_lengths)
        return [Lemma(make(op, *s.formula.args), s.justify) for s in squares for op in ("<=", ">=")]

    def _on_lines(self) -> list[int]:
        """The scalar atoms that play the part of vectors: one in each summand of each point."""
        known, chosen = self._known, dict[int, None]()
        if not known.has_scalar_points:
            return []
        maps = [r.args[0] for r in known.relations if r.op in _OF_MAPS]
        maps = [f for f in maps if make("convex", f) not in known.relations]
        vectors = [c for c in known.calls if c.op != "call" or c.args[0] in maps]
        vectors += [r.args[0] for r in known.relations if r.op == "subgradient"]
        vectors += [point for points in known.points.values() for point in points]
        constants = [r.args[1] for r in known.relations if r.op in _WITH_CONSTANT]
        taken = {atom for c in constants for atom in self._ring.ratio(c).atoms()}
        cells = (cell for v in vectors for cell in self._equations.cells(v) if () in cell)
        for powers in sorted((p for cell in cells for p in cell[()].top), key=len):
            if not any(atom in chosen for atom, _ in powers):
                options = [atom for atom, e in powers if e == 1 and atom not in taken]
                chosen |= dict.fromkeys(options[-1:])
        return list(chosen)

    def _linear(self, goals: list[Ratio], values: list[Ratio]) -> set[int]:
        operator = self._equations.operator
        atoms = sorted({atom for value in (*goals, *values) for atom in value.atoms()})
        below = {atom for goal in goals for atom in _below(goal)}
        below |= self._in_step_sizes()
        linear = {a for a in atoms if operator(a) == "inner"} | set(self._scalar_vectors)
        linear -= below
        calls = {a for a in atoms if operator(a) in CALLS} - linear - below
        # A value that multiplies another in the goal, as in Polyak's step, is a parameter.
        for powers in (p for goal in goals for p in goal.top):
            if sum(e for a, e in powers if a in linear or operator(a) in CALLS) > 1:
                calls -= {atom for atom, _ in powers}
        linear |= calls
        linear |= set(filter(self._is_loose_length, atoms))
        plain = [a for a in atoms if operator(a) in (*INDEXED, "var", "inf", "sup", "trace")]
        piecewise = (a for a in atoms if operator(a) in ("min", "max") and a not in below)
        linear |= {a for a in piecewise if not is_about_parameters(self._ring.atom_term(a))}
        for atom in sorted(plain, key=lambda a: operator(a) == "var"):
            mine = [value for value in (*goals, *values) if atom in value.atoms()]
            if atom not in linear and all(_is_alone(value, atom, linear) for value in mine):
                if not self._is_tied(atom) and any(linear & set(v.atoms()) for v in mine):
                    linear.add(atom)
        return linear

    def _in_step_sizes(self) -> set[int]:
        points = (point for points in self._known.points.values() for point in points)
        cells = (cell for point in points for cell in self._equations.cells(point))
        return {
            atom for cell in cells if () not in cell for c in cell.values() for atom in c.atoms()
        }

    def _is_tied(self, atom: int) -> bool:
        premises = (p for p in self._known.proof.premises() if p.op == "=")
        tying = (p for p in premises if is_about_parameters(p) and p.args[0].op != "sum")
        return any(atom in self._ring.ratio(gap(p)).atoms() for p in tying)

    # Quadratic forms

    def grams(self, rows: Iterable[Row]) -> list[Gram]:
        """The vectors whose squares occur, by size. The last is of the scalars, 1 among them."""
        ring, keys = self._ring, dict.fromkeys(key for row in rows for key in row)
        sizes: dict[str | int, list[Word]] = {}
        for key in keys if self.has_squares else ():
            if len(key) == 1 == key[0][1] and self._equations.operator(key[0][0]) == "inner":
                word = ring.atoms[key[0][0]].source
                if len(word) % 2 == 0 and ring.normal.transposed_word(word) == word:
                    half = word[len(word) // 2 :]
                    sizes.setdefault(ring.atoms[half[0]].rows, []).append(half)
        grams = [
            Gram(
                [product_of(ring.word_factors(word)) for word in words],
                [[ring.joined(ring.normal.transposed_word(u), v)[0] for v in words] for u in words],
            )
            for words in map(sorted, sizes.values())
        ]
        scalars = [Ratio.of(1, ((a, 1),)) for a in self._scalar_vectors if ((a, 2),) in keys]
        scalars += [Ratio.of(1)] if () in keys or not scalars else []
        products = [[next(iter((u * v).top)) for v in scalars] for u in scalars]
        return [*grams, Gram([ring.ratio_term(s) for s in scalars], products)]

    def two_sided(self, chosen: Sequence[int]) -> list[int]:
        """The facts that are one half of an equation, where the other half is chosen too."""
        formulas = [self.facts[index].formula for index in chosen]
        return [
            i
            for i, f in zip(chosen, formulas, strict=True)
            if make(_OPPOSITE.get(f.op, "="), *f.args) in formulas
        ]

    def _less(self, target: Row, chosen: Sequence[int]) -> Row:
        rest = dict(target)
        for place, index in enumerate(chosen):
            for key, c in self.rows[index].items():
                rest[key] = rest.get(key, NOUGHT) - c * unknown(place)
        return rest

    def combination(self, scalar: Term, free: Sequence[int]) -> Term:
        """The scalar as a sum of multiples of these facts' gaps, if it is one."""
        rest = self._less(self.row(self._equations.value(scalar)), free)
        family = Family([[[unknown(place)]] for place in range(len(free))], list(rest.values()))
        solved = family.solved(lambda value: value)
        values = solved.entries() if solved and not unknowns_in(solved.entries()) else []
        gaps = (gap(self.facts[index].formula) for index in free)
        return sum_of(
            [self._ring.multiple(c, [g]) for c, g in zip(values, gaps, strict=False) if c], (1, 1)
        )

    def program(
        self, target: Row, chosen: Sequence[int], free: Sequence[int] = ()
    ) -> tuple[list[Block], Family]:
        """The target less unknown multiples of facts is to be a sum of squares. Those of the
        `free` facts, which are equations, may have either sign."""
        rest = self._less(target, [*chosen, *free])
        blocks = [Block(gap(self.facts[index].formula), [ONE]) for index in chosen]
        matrices = [[[unknown(place)]] for place in range(len(chosen))]
        half = Ratio.of(1) / Ratio.of(2)
        for vectors, products in self.grams([rest]):
            blocks.append(Block(identity(vectors[0].shape[0]), vectors))
            matrix = [[NOUGHT] * len(vectors) for _ in vectors]
            for i, line in enumerate(products):
                for j, key in enumerate(line[: i + 1]):
                    entry = rest.pop(key, NOUGHT)
                    matrix[i][j] = matrix[j][i] = entry if i == j else entry * half
            matrices.append(matrix)
        return blocks, Family(matrices, list(rest.values()))


_OPPOSITE = {"<=": ">=", ">=": "<="}
_OF_MAPS = ("lipschitz", "monotone", "strongly_monotone", "cocoercive", "projection")
_WITH_CONSTANT = ("lipschitz", "strongly_monotone", "cocoercive", "smooth", "strongly_convex")


def _below(value: Ratio) -> list[int]:
    return atoms_of([denominator(value.top), *(p for f in value.bottom for p, _ in f)])


def _is_alone(value: Ratio, atom: int, linear: set[int]) -> bool:
    """Whether the atom occurs only to the first power, and beside no linear atom."""
    monomials = (dict(powers) for powers in value.top)
    is_plain = all(m[atom] == 1 and linear.isdisjoint(m) for m in monomials if atom in m)
    return is_plain and atom not in _below(value)
