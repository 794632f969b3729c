"""Sums of matrices whose terms begin or end with a power, as an unrolled recurrence has them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import Term, identity, make, number
from ..congruence import by_rewriting
from ..identities.free_algebra import product_of, raised
from ..matching import Instance
from ..proof import Effort, Proof
from .families import RECURRENCES, distance, family_of, index_of, indexed_in
from .instances import Facts
from .unfolding import by_values

_MOST_CHOICES = 4


class _Growth(NamedTuple):
    """A power that has gained `steps` factors on one side."""

    power: Term
    steps: int
    is_left: bool
    is_transposed: bool = False

    @property
    def factor(self) -> Term:
        gained = raised(self.power.args[0], self.steps)
        return make("transpose", gained) if self.is_transposed else gained


def by_unrolling(proof: Proof, goal: Term) -> bool:
    """An induction step, with each sum as the one before between two factors, plus a term."""
    pairs = [
        (new, old)
        for new in _matrix_sums(goal)
        for old in _matrix_sums(*proof.premises())
        if [distance(proof, new.args[i], old.args[i]) for i in (1, 2)] == [0, 1]
    ]
    equations = [x for new, old in pairs if (x := _stepped(proof, goal, new, old))]
    if not equations:
        return False
    proof.kept(Facts).gather(goal)
    proof.note(make("and", *equations))
    return goal.op == "=" and by_values(proof, goal, _by_lower_powers)


def _by_lower_powers(proof: Proof, goal: Term) -> bool:
    """Powers of one matrix are written in the lowest, with the rest on either side."""
    powers = [term for term in indexed_in(goal) if term.op == "pow"]
    gains = []
    for new in powers:
        lower = (index_of(old) for old in powers if old.args[0] is new.args[0])
        if steps := max(distance(proof, index_of(new), index) or 0 for index in lower):
            gains.append((new, steps))
    for sides in islice(product((True, False), repeat=len(gains)), _MOST_CHOICES):
        growths = [_Growth(*gain, side) for gain, side in zip(gains, sides, strict=True)]
        if _by_growths(proof, goal, growths):
            return True
    return proof.establish(goal, Effort.QUICK)


def _stepped(proof: Proof, goal: Term, new: Term, old: Term) -> Term | None:
    k, values = fresh("integer"), dict(zip("Xmn", old.args, strict=True))
    if family_of(proof, new) != family_of(proof, old):
        name, later = "sum_of_multiples", apply(new.args[0], k)
        values["Y"] = new.args[0]
    elif any(term.op in RECURRENCES for term in indexed_in(goal)):
        name, later = "sum_of_iterates", apply(old.args[0], shifted(k, 1))
    else:
        return None
    if not (growths := _growths(proof, apply(old.args[0], k), later)):
        return None
    for side, size, is_left in zip("AB", old.shape, (True, False), strict=True):
        factors = [growth.factor for growth in growths if growth.is_left == is_left]
        values[side] = product_of([*factors, identity(size)])
    lemma = Instance(proof, name, **values)
    equation = make("=", new, lemma.conclusions[0].args[1])
    is_shown = proof.generalise(lemma.hypotheses[-1], _termwise) and lemma.show()
    return equation if is_shown and proof.define(new) and proof.step("known", equation) else None


def _termwise(proof: Proof, equation: Term) -> bool:
    later, scaled = equation.args
    return _by_growths(proof, equation, _growths(proof, scaled.args[0].args[1], later))


def _by_growths(proof: Proof, equation: Term, growths: list[_Growth]) -> bool:
    changes = {}
    for power, steps, is_left, is_transposed in growths:
        exponents = number(steps), shifted(index_of(power), -steps)
        j, k = exponents if is_left != is_transposed else exponents[::-1]
        lemma = Instance(proof, "power_sum", X=power.args[0], j=j, k=k)
        changes[power] = lemma.conclusions[0].args[1]
        if not (proof.define(power) and lemma.show(make("=", power, changes[power]))):
            return False
    return by_rewriting(proof, equation, changes, Proof.algebra)


def _matrix_sums(*terms: Term) -> list[Term]:
    return [term for term in indexed_in(*terms) if term.op == "sum" and not term.is_scalar]


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "neg"):
        for arg in term.args:
            yield from _factors(arg)
    else:
        yield term


def _growths(proof: Proof, old: Term, new: Term) -> list[_Growth]:
    """Empty unless the summands differ only in powers of scalars, and of the outermost matrices."""
    olds, news, growths = list(_factors(old)), list(_factors(new)), []
    if len(olds) != len(news):
        return []
    for place, (before, after) in enumerate(zip(olds, news, strict=True)):
        if before is after:
            continue
        if is_transposed := before.op == after.op == "transpose":
            before, after = before.args[0], after.args[0]
        if not (before.op == after.op == "pow" and before.args[0] is after.args[0]):
            return []
        steps = distance(proof, index_of(after), index_of(before))
        is_left = before.is_scalar or all(factor.is_scalar for factor in olds[:place])
        if not (steps and steps > 0 and (is_left or all(x.is_scalar for x in olds[place + 1 :]))):
            return []
        growths.append(_Growth(after, steps, is_left, is_transposed))
    return growths
