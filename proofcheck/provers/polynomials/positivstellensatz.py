"""Proves an order between scalars, or a contradiction, by one decomposition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce

from ...kernel.errors import TooLarge
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, gap, make, number
from ..dispatch import ORDERS
from ..identities.free_algebra import Ring, product_of, sum_of
from ..identities.laurent import Laurent, added, atoms_of
from ..identities.methods import algebra_of
from ..matching import Lemma
from ..proof import Effort, Proof
from .cone import UNITY, Decomposition, Reach, by_coefficients, decomposed, times
from .knowledge import MOST_CONSTRAINTS, Knowledge, Known, is_scalar_comparison
from .orthant import Orthant
from .plausible import is_plausible

# How many times the goal is multiplied by a positive polynomial, and the reach.
PLANS = {
    Effort.QUICK: [(0, Reach(1, False, False, 120))],
    Effort.NORMAL: [
        (0, Reach(0, False, False, 600)),
        (0, Reach(0, False, True, 500)),
        (0, Reach(1, True, False, 400)),
        (0, Reach(1, False, True, 500)),
        (0, Reach(2, True, False, 1200)),
        (0, Reach(2, True, True, 500)),
        (1, Reach(1, False, True, 500)),
    ],
    Effort.FULL: [
        (0, Reach(0, True, True, 2500)),
        (0, Reach(1, True, True, 2500)),
        (0, Reach(2, True, True, 2500)),
        (1, Reach(1, True, True, 2500)),
        (0, Reach(3, True, True, 2500)),
        (2, Reach(1, False, True, 2500)),
    ],
}
# For many facts with few terms each, as those about norms are.
CHAINS = [
    (0, Reach(0, False, False, 150, chained=True)),
    (0, Reach(0, False, False, 1200, chained=True)),
    (0, Reach(1, True, False, 400)),
    (0, Reach(1, False, True, 300)),
]
_MOST_CHAINED = 200
_PAIRED_TERMS = {Effort.QUICK: 40, Effort.NORMAL: 100, Effort.FULL: 1000}


def is_scalar_order(goal: Term) -> bool:
    return goal.op in ORDERS and goal.args[0].is_scalar


def prove_positive(
    proof: Proof,
    goal: Term,
    effort: Effort,
    extra: Sequence[Lemma] = (),
    plans: Sequence[tuple[int, Reach]] = (),
) -> bool:
    """Try the plans, by default this effort's. `extra` are facts to use beside the premises."""
    if not is_scalar_order(goal) or not (goal is FALSE or is_plausible(proof, goal)):
        return False
    algebra, knowledge = algebra_of(proof), proof.kept(Knowledge)
    algebra.absorb(goal)
    cleared = knowledge.cleared(gap(goal))
    if cleared is None:
        return False
    is_strict, orthants = goal.op in ("<", ">"), list[Orthant]()
    atoms = _suspects(proof, effort) if goal is FALSE else [atoms_of(cleared[0])]
    most = _MOST_CHAINED if plans is CHAINS else MOST_CONSTRAINTS
    selections = (s for some in atoms for s in knowledge.selections(some, extra, is_strict, most))
    for orthant in _orthants(algebra.ring, cleared[0], selections, effort):
        if not any((o.goal, o.knowns) == (orthant.goal, orthant.knowns) for o in orthants):
            orthant.divisors += cleared[1]
            orthants.append(orthant)
            found = by_coefficients(orthant, is_strict)
            if found and _concluded(proof, goal, orthant, UNITY, found):
                return True
    for count, reach in plans or PLANS[effort]:
        for orthant in orthants:
            # Without squares, the goal's own monomials are seldom enough, except on a box.
            if (orthant.knowns or reach.squares or is_strict) and (
                reach.rounds or reach.chained or reach.squares or orthant.upper_ends()
            ):
                for multiplier in _multipliers(orthant, count):
                    found = decomposed(orthant, multiplier, is_strict, reach, proof.kept(_failures))
                    if found and _concluded(proof, goal, orthant, multiplier, found):
                        return True
    return False


def _failures(_: Proof) -> set[int]:
    return set()


def _suspects(proof: Proof, effort: Effort) -> list[list[int]]:
    """Atoms whose constraints may contradict each other. The newest premises are the likeliest."""
    knowledge = proof.kept(Knowledge)
    premises = [p for p in proof.premises() if p.op != "!=" and is_scalar_comparison(p)]
    groups = [premises[-3:]] + [premises] * (effort > Effort.QUICK and len(premises) > 3)
    return [
        [a for p in group for k in knowledge.of_lemma(Lemma(p)) for a in atoms_of(k.polynomial)]
        for group in groups
    ]


def _orthants(
    ring: Ring, goal: Laurent, selections: Iterable[list[Known]], effort: Effort
) -> Iterator[Orthant]:
    """Bernstein's basis grows exponentially with the number of intervals, so it comes late."""
    for knowns in selections:
        for is_bold in (True, False):
            with suppress(TooLarge):
                orthant = Orthant(ring, goal, knowns, is_bold)
                if orthant.homogenise():
                    yield orthant
                    orthant = Orthant(ring, goal, knowns, is_bold)
                size = orthant.paired_size()
                if size > _PAIRED_TERMS[Effort.QUICK]:
                    yield Orthant(ring, goal, knowns, is_bold)
                if size <= _PAIRED_TERMS[effort]:
                    orthant.pair_intervals()
                    yield orthant


def _multipliers(orthant: Orthant, count: int) -> Iterator[Known]:
    """Powers of the sum of the variables, or of their squares, with and without a 1 in it."""
    if not count:
        yield UNITY
        return
    paired = {index for one in orthant.ones for index in atoms_of(one)}
    others = [index for index in atoms_of(orthant.goal) if index not in paired]
    parts = [orthant.monomial(((i, 1 if i in orthant.signed else 2),)) for i in others]
    for summands in ([parts] if len(parts) > 1 else []) + [[UNITY, *parts]] if orthant.goal else ():
        polynomial = reduce(added, (summand.polynomial for summand in summands))
        relation = ">" if any(summand.relation == ">" for summand in summands) else ">="
        term = make("add", *(summand.term for summand in summands))
        lemmas = tuple(lemma for summand in summands for lemma in summand.lemmas)
        base = Known(orthant.elevated(polynomial), relation, term, lemmas)
        yield base if count == 1 else times(base, base)


def _concluded(
    proof: Proof, goal: Term, orthant: Orthant, multiplier: Known, found: Decomposition
) -> bool:
    divisors = product_of([number(found.scale), multiplier.term, *orthant.divisors])
    lemmas = [*found.lemmas, *multiplier.lemmas, *orthant.retired]
    if not all(proof.holds(lemma.formula) or lemma.justify() for lemma in lemmas):
        return False
    total = sum_of(found.summands, (1, 1))
    if not found.scale:
        return algebra_of(proof).conclude(FALSE, total)
    form = total if divisors is ONE else total / divisors
    if multiplier.relation == ">":
        return algebra_of(proof).conclude(goal, form)
    # Where the multiplier vanishes, so do all the variables in it.
    is_positive = make(">", multiplier.term, ZERO)
    if proof.holds(make("<=", multiplier.term, ZERO)):
        return False
    if not algebra_of(proof).conclude(make("=", gap(goal) * divisors, total)):
        return False

    def solve(case: Proof) -> bool:
        if case.holds(is_positive):
            return case.algebra(goal, (total + (gap(goal) * divisors - total)) / divisors)
        return prove_positive(case, goal, Effort.NORMAL)

    return proof.cases(is_positive, goal, solve)
