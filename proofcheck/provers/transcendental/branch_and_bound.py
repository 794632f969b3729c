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
from ...kernel.numerics.boxes import MODEL_LEAF, Box, Ranges, halves
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ...sampling.rewriting import replaced
from ..matching import Instance
from ..polynomials.positivstellensatz import prove_positive
from ..proof import Effort, Proof
from .anchors import unknowns
from .samples import values
from .sign_goal import Attempt, Goal

_DIGITS = 25
_MOST_DIGITS = 60  # beyond those
_MOST_SIDES = 8
_DEGREE = 10  # of a Taylor model
_HALVINGS = 14  # of each side
_HALVINGS_OF_AN_ERROR = 40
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
                    is_size = any(other.op == "abs" for other in premise.args)
                    value = Fraction(high if sign > 0 or is_size else -low)
                    guesses.add(value if low == high else Fraction(ceil(value * 1024), 1024))
    for guess in sorted(guess for guess in guesses if float(guess) >= farthest)[:3]:
        bound = make("<=", *(x, number(sign * guess))[::sign])
        if proof.establish(bound, Effort.QUICK) or _is_shown_by_size(proof, bound, x):
            return sign * guess
    return None


def _is_shown_by_size(proof: Proof, bound: Term, x: Term) -> bool:
    """From a premise on abs(x)."""
    if not any(make("abs", x) in premise.args for premise in proof.premises()):
        return False
    return prove_positive(proof, bound, Effort.QUICK, Instance(proof, "abs_bounds", x=x).facts())


def range_of(proof: Proof, x: Term) -> tuple[Fraction | None, Fraction | None]:
    return _end(proof, x, -1), _end(proof, x, 1)


def is_error_bound(goal: Term) -> bool:
    """Whether it reads `abs(e) <= c`, for a constant c and one unknown."""
    small, large = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
    places = unknowns(small) if small.op == "abs" and not large.free else []
    return len(places) == 1 and places[0] is not small.args[0]


def _digits(goal: Term) -> int:
    """More for a tiny tolerance."""
    if is_error_bound(goal):
        with suppress(Undecided, Undefined):
            evaluator = Evaluator(_DIGITS)
            tolerance = evaluator.number(next(side for side in goal.args if not side.free))
            places = -evaluator.numbers.interval(tolerance).high.adjusted()
            return _DIGITS + min(max(0, places - 10), _MOST_DIGITS)
    return _DIGITS


def _degree(digits: int) -> int:
    return _DEGREE + (digits - _DIGITS) // 2


def _tree(goal: Term, sides: list[Term], whole: Box, most: int) -> list[int] | None:
    term, is_strict, digits = gap(goal), goal.op in ("<", ">"), _digits(goal)
    ranges = Ranges(Evaluator(digits), sides)
    halvings = _HALVINGS_OF_AN_ERROR if is_error_bound(goal) else _HALVINGS
    tree: list[int] = []

    def is_shown(piece: Box, leaf: int) -> bool:
        with suppress(Undecided, Undefined):
            if leaf == MODEL_LEAF:
                lowest = bounds(ranges.by_model(term, piece, _degree(digits)))[0]
            else:
                lowest = bounds(ranges.lower_bound(term, piece, leaf))[0]
            return lowest > 0 or (lowest == 0 and not is_strict)
        return False

    def leaves(piece: Box) -> Iterator[int]:
        """Only the signs of derivatives show a gap that vanishes at an end."""
        yield 0
        if len(sides) > 1:
            yield from (1, 2) if len(sides) == 2 else (1,)
        elif _is_clear_at_corners(ranges, term, piece):
            yield from (MODEL_LEAF,) if is_error_bound(goal) else (2, MODEL_LEAF)
        else:
            yield from (2, 4)

    def share(piece: Box, side: int) -> Fraction:
        return (piece[side][1] - piece[side][0]) / (whole[side][1] - whole[side][0] or 1)

    pieces = [whole]
    while pieces:
        piece = pieces.pop()
        centre = tuple(((low + high) / 2,) * 2 for low, high in piece)
        if len(tree) > most or not is_shown(centre, 0):
            return None
        order = next((order for order in leaves(piece) if is_shown(piece, order)), None)
        side = max(range(len(sides)), key=partial(share, piece))
        if order is None and share(piece, side) < Fraction(1, 2**halvings):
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
    digits = _digits(general)
    ranges = Ranges(Evaluator(digits), sides)
    if avoids_zeros and not _is_clear_at_corners(ranges, gap(general), tuple(whole)):
        return False
    most = _PIECES[Effort.FULL if is_error_bound(goal) else proof.effort]
    tree = _tree(general, sides, tuple(whole), most)
    if tree is None:
        return False
    for side, (low, high) in zip(sides[::-1], whole[::-1], strict=True):
        general = forall(side, between(number(low), side, number(high)), general)
    degree = {"order": _degree(digits)} if MODEL_LEAF in tree else {}
    is_shown = proof.step("box", general, (), tree=tree, digits=digits, **degree)
    return is_shown and proof.specialise(general, *places) is not None


def _is_clear_at_corners(ranges: Ranges, term: Term, whole: Box) -> bool:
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
