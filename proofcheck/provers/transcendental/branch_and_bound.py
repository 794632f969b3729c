"""Branch and bound on bounded ranges, for the rule `box`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor

from ...kernel.errors import Undecided
from ...kernel.language.binding import between, forall, fresh
from ...kernel.language.terms import Term, gap, make, number
from ...kernel.numerics.boxes import Box, Ranges, halves
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ...sampling.rewriting import replaced
from ..proof import Effort, Proof
from .anchors import unknowns
from .samples import values
from .sign_goal import Attempt, Goal

_DIGITS = 25
_MOST_SIDES = 8
_HALVINGS = 14  # of each side
_PIECES = {Effort.QUICK: 10, Effort.NORMAL: 150, Effort.FULL: 3000}
_CUTS = 5


def _end(proof: Proof, x: Term, sign: int) -> Fraction | None:
    """A proved upper (1) or lower (-1) bound: a number from the premises, or a round one."""
    seen = values(proof, x).value * sign
    if not abs(farthest := float(seen.max())) < 1e6:
        return None
    guesses = {Fraction(ceil(farthest))}
    for premise in proof.premises():
        for side in premise.args if premise.op in ("<", "<=", ">", ">=") else ():
            with suppress(Undecided, Undefined):
                if not side.free and side.is_scalar:
                    low, high = bounds(Evaluator().number(side))
                    value = Fraction(high if sign > 0 else -low)
                    guesses.add(value if low == high else Fraction(ceil(value * 1024), 1024))
    for guess in sorted(guess for guess in guesses if float(guess) >= farthest)[:3]:
        if proof.establish(make("<=", *(x, number(sign * guess))[::sign]), Effort.QUICK):
            return sign * guess
    return None


def range_of(proof: Proof, x: Term) -> tuple[Fraction | None, Fraction | None]:
    return _end(proof, x, -1), _end(proof, x, 1)


def _tree(
    term: Term, sides: list[Term], whole: Box, is_strict: bool, most: int
) -> list[int] | None:
    ranges = Ranges(Evaluator(_DIGITS), sides)
    tree: list[int] = []
    orders = (0, 2, 4) if len(sides) == 1 else (0, 1, 2) if len(sides) == 2 else (0, 1)

    def is_shown(piece: Box, order: int) -> bool:
        with suppress(Undecided, Undefined):
            lowest = bounds(ranges.lower_bound(term, piece, order))[0]
            return lowest > 0 or (lowest == 0 and not is_strict)
        return False

    def share(piece: Box, side: int) -> Fraction:
        return (piece[side][1] - piece[side][0]) / (whole[side][1] - whole[side][0] or 1)

    pieces = [whole]
    while pieces:
        piece = pieces.pop()
        centre = tuple(((low + high) / 2,) * 2 for low, high in piece)
        if len(tree) > most or not is_shown(centre, 0):
            return None
        order = next((order for order in orders if is_shown(piece, order)), None)
        side = max(range(len(sides)), key=partial(share, piece))
        if order is None and share(piece, side) < Fraction(1, 2**_HALVINGS):
            return None
        tree.append(-1 - side if order is None else order)
        pieces += halves(piece, side)[::-1] if order is None else ()
    return tree


def by_box(proof: Proof, goal: Term, avoids_zeros: bool = False) -> bool:
    """With `avoids_zeros`, give up if the gap vanishes at a corner: slopes do better there."""
    places, whole = unknowns(gap(goal)), []
    if not 0 < len(places) <= _MOST_SIDES:
        return False
    for x in places:
        low, high = range_of(proof, x)
        if low is None or high is None:
            return False
        whole.append((low, high))
    sides = [fresh("real") for _ in places]
    general = replaced(goal, dict(zip(places, sides, strict=True)))
    if avoids_zeros and not _is_clear_at_corners(gap(general), sides, whole):
        return False
    tree = _tree(gap(general), sides, tuple(whole), goal.op in ("<", ">"), _PIECES[proof.effort])
    if tree is None:
        return False
    for side, (low, high) in zip(sides[::-1], whole[::-1], strict=True):
        general = forall(side, between(number(low), side, number(high)), general)
    is_shown = proof.step("box", general, tree=tree, digits=_DIGITS)
    return is_shown and proof.specialise(general, *places) is not None


def _is_clear_at_corners(
    term: Term, sides: list[Term], whole: list[tuple[Fraction, Fraction]]
) -> bool:
    ranges = Ranges(Evaluator(_DIGITS), sides)
    try:
        return all(
            bounds(ranges.lower_bound(term, tuple((x, x) for x in corner), 0))[0] > 0
            for corner in product(*whole)
        )
    except (Undecided, Undefined):
        return False


def bisect(goal: Goal) -> Iterator[Attempt]:
    if len(unknowns(goal.term)) <= 3:
        yield partial(by_box, goal.proof, goal.formula, avoids_zeros=True)


def cut_range(goal: Goal) -> Iterator[Attempt]:
    """Cases on the only unknown, so that tight ends and tails come apart from a box."""
    places = unknowns(goal.term)
    if len(places) != 1 or goal.made.count("cut") >= _CUTS:
        return
    low, high = range_of(goal.proof, places[0])
    if goal.values(places[0]).is_mixed:
        cut = Fraction(0)
    elif low is not None and high is not None:
        cut = (low + high) / 2
    elif low is not None:
        cut = Fraction(4 * abs(floor(low)) or 1)
    elif high is not None:
        cut = -Fraction(4 * abs(ceil(high)) or 1)
    else:
        return
    yield partial(goal.after("cut").cases, make("<=", places[0], number(cut)))
