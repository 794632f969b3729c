"""`or`. A goal is one of its parts where the others fail; a premise gives a case for each part."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from operator import mul

from ..kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, gap, make, negation
from ..kernel.rules.logic import under_each
from .dispatch import Head, Stage
from .polynomials.plausible import is_plausible
from .proof import Effort, Method, Proof
from .work import within, work_left


def open_parts(proof: Proof, condition: Term) -> Iterator[Term]:
    """The relations whose cases will settle a condition that the facts leave open."""
    for part in conjuncts(condition):
        if proof.holds(part):
            continue
        if part.op == "or":
            for option in _possible(proof, part):
                yield from open_parts(proof, option)
        else:
            yield part


def _possible(proof: Proof, disjunction: Term) -> list[Term]:
    """The parts that the facts do not plainly deny."""
    taken = proof.scope.branch_taken
    return [part for part in disjunction.args if taken(make("if", part, ONE, ZERO)) is not ZERO]


def prove_one_part(proof: Proof, goal: Term) -> bool:
    if goal.op != "or" or not proof.define(goal) or not is_plausible(proof, goal):
        return False
    if any(is_plausible(proof, p) and proof.establish(p, Effort.QUICK) for p in goal.args):
        return True
    # A part that has no opposite, such as an order of matrices, gives no cases: it must be kept.
    kept = sorted(goal.args, key=lambda part: not all(map(negation, conjuncts(part))))[:-3:-1]
    return any(
        within(share * work_left(), partial(_where_others_fail, proof, goal, part))
        for share, part in zip((0.6, 1), kept, strict=True)
    )


def _where_others_fail(proof: Proof, goal: Term, kept: Term) -> bool:
    if proof.holds(goal):
        return True
    others = [part for part in _possible(proof, goal) if part is not kept]
    on = next((on for part in others for on in open_parts(proof, part) if negation(on)), None)
    if on is not None:
        return proof.cases(on, goal, lambda case: _where_others_fail(case, goal, kept))
    return _as_last_factor(proof, goal, kept) or _in_a_case(proof, kept)


def _as_last_factor(proof: Proof, goal: Term, kept: Term) -> bool:
    """If the gaps of the equations have the product 0, and the others are not 0, this one is."""
    zeros = [p for p in goal.args if p is not kept and p.op == "=" and p.args[0].is_scalar]
    if kept.op != "=" or not zeros:
        return False
    product = reduce(mul, map(gap, zeros), gap(kept))
    vanishes = make("=", product, ZERO * product)
    for zero in zeros:
        product = product / gap(zero)
    return proof.establish(vanishes, Effort.NORMAL) and proof.algebra(kept, product)


def _in_a_case(proof: Proof, goal: Term) -> bool:
    """The case may be one that the hypotheses rule out."""
    is_shown = all(proof.establish(part) or _off_the_edge(proof, part) for part in conjuncts(goal))
    return is_shown or proof.establish(FALSE, Effort.NORMAL)


def _off_the_edge(proof: Proof, goal: Term) -> bool:
    """A case often gives a strict order weakly, and the tie is then absurd."""
    if goal.op not in ("<", ">") or not proof.holds(make(f"{goal.op}=", *goal.args)):
        return False
    return proof.cases(
        make("=", *goal.args),
        goal,
        lambda case: case.establish(goal) or case.establish(FALSE, Effort.NORMAL),
    )


def prove_under_each_part(proof: Proof, goal: Term) -> bool:
    premises = proof.premises()
    unsplit = [p for p in premises if p.op == "or" and not any(map(proof.holds, p.args))]
    if not unsplit or not (goal is FALSE or is_plausible(proof, goal)):
        return False
    linked = goal.free.union(*(p.free for p in premises if not p.free.isdisjoint(goal.free)))
    unsplit = [p for p in unsplit if not (linked and p.free) or not p.free.isdisjoint(linked)]
    if not unsplit:
        return False
    premise = max(unsplit, key=lambda p: len(p.free & goal.free))
    cases = under_each(premise, goal)
    return all(proof.holds(case) or proof.generalise(case, _in_a_case) for case in cases) and (
        proof.step("alternatives", goal, of=premise)
    )


METHODS = (
    Method(prove_one_part, Head.OTHER, Stage.FORM, Effort.QUICK),
    Method(prove_under_each_part, Head.RELATION | Head.OTHER, Stage.LINEAR, Effort.NORMAL),
)
