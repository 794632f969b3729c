"""Facts about inner products, traces and determinants."""

from __future__ import annotations

from functools import partial
from itertools import combinations, permutations, product

from ...kernel.language.shapes import fits
from ...kernel.language.terms import ONE, ZERO, Term, gap, identity, make, subterms, zeros
from ..identities.free_algebra import product_of
from ..proof import Effort
from .ledger import Ledger
from .products import follows_from_premises
from .ranges import lower_bounds


def add_cauchy_schwarz(ledger: Ledger) -> None:
    ring, signs = ledger.algebra.ring, ledger.proof.scope.signs
    closed = [t for t in ledger.terms if t.op == "trace" or (t.op == "mul" and t.is_scalar)]
    closed += [
        t
        for t in subterms(make("and", *(fact.formula for fact in ledger.all())))
        if t.op == "trace"
    ]
    squares = []
    for atom in dict.fromkeys(a for term in closed for a in ring.ratio(term).atoms()):
        kind, word = ring.atoms[atom][:2]
        if kind not in ("inner", "trace"):
            continue
        turns = [word[i:] + word[:i] for i in range(len(word) if kind == "trace" else 1)]
        for turn, half in product(turns, range(1, len(word) // 2 + 1)):
            if turn[:half] == ring.normal.transposed_word(turn[-half:]):
                x = product_of(ring.word_factors(turn[-half:]))
                weight = product_of(ring.word_factors(turn[half:-half]) or [identity(x.shape[0])])
                if signs.nonnegative(weight):
                    squares.append((x, weight))
                    ledger.add(
                        make(">=", ring.atom_term(atom), ZERO), partial(_form, ledger, x, weight)
                    )
        if kind == "trace" and len(word) == 1:
            unit = identity(ring.atoms[word[0]].rows)
            squares.append((unit, unit))
    for (x, p), (y, q) in combinations(list(dict.fromkeys(squares))[:8], 2):
        if fits(x.shape, y.shape):
            if ledger.key(p) == ledger.key(q):
                ledger.textbook("weighted_cauchy_schwarz", P=p, X=x, Y=y)
            elif ledger.are_equal(p * q, identity(p.shape[0])):
                ledger.textbook("weighted_cauchy_schwarz", P=p, X=x, Y=q * y)


def _form(ledger: Ledger, x: Term, weight: Term) -> bool:
    form = make("trace", make("transpose", x) * weight * x)
    return ledger.proof.algebra(make(">=", form, ZERO), form)


def add_determinants(ledger: Ledger) -> None:
    matrices = [term.args[0] for term in ledger.terms if term.op == "det"]
    for x in list(matrices):
        unit = identity(x.shape[0])
        for c in (
            ONE,
            *lower_bounds(ledger.proof, x),
            *(-b for b in lower_bounds(ledger.proof, -x)),
        ):
            if c is not ZERO and c * unit not in matrices:
                matrices.append(c * unit)
                ledger.textbook("det_scaled", c=c, X=unit)
                ledger.textbook("det_identity", n=x.shape[0])
    for x, y in permutations(matrices, 2):
        if (
            fits(x.shape, y.shape)
            and _is_semidefinite(ledger, y - x)
            and _is_semidefinite(ledger, x)
        ):
            ledger.textbook("det_superadditive", X=x, Y=y - x)


def _is_semidefinite(ledger: Ledger, x: Term) -> bool:
    order = make(">=", x, zeros(x.shape))
    for bound in () if ledger.proof.holds(order) else lower_bounds(ledger.proof, x):
        if follows_from_premises(ledger.proof, make(">=", bound, ZERO)):
            shift = bound * identity(x.shape[0])
            return ledger.proof.algebra(order, (x - shift) + shift)
    return ledger.proof.establish(order, Effort.QUICK)


def add_reductions(ledger: Ledger, goal: Term) -> None:
    """What the equations between matrices make of each inner product and trace."""
    ring = ledger.algebra.ring
    values = [
        ring.ratio(gap(formula)) for formula in (goal, *(fact.formula for fact in ledger.all()))
    ]
    for atom in dict.fromkeys(atom for value in values for atom in value.atoms()):
        if ring.atoms[atom].kind in ("inner", "trace"):
            term = ring.atom_term(atom)
            reduced = ring.grid_term(ledger.algebra.reduced_grid(term), term.shape)
            if ledger.key(reduced) != ledger.key(term):
                equation = make("=", term, reduced)
                ledger.add(equation, partial(ledger.algebra.equate, term, reduced, Effort.QUICK))
