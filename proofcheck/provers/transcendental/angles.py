"""Which lemma brings a sine, cosine or arctangent nearer to its canonical form."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

from ...kernel.language.terms import ONE, Term, is_integer, make, number
from ..identities.free_algebra import Ring
from ..identities.rational_functions import Ratio

Choice: TypeAlias = "tuple[str, dict[str, Term]]"  # a lemma, and its values
WAVES = ("sin", "cos")
CIRCULAR = (*WAVES, "atan")
_PI = make("pi")
_PARTS_OF_PI = {Fraction(1, 2): "half", Fraction(1, 4): "quarter", Fraction(1, 6): "sixth"}
_MOST_MULTIPLE = 12


def of_wave(ring: Ring, op: str, angle: Ratio) -> Choice | None:
    """Takes out signs and quarter turns, and gives the values at multiples of pi/12."""
    pi = ring.ratio(_PI)
    if (turns := (angle / pi).value) is not None:
        return _of_part_of_pi(op, turns)
    for powers, c in angle.top.items():
        part = Ratio({powers: c}, angle.bottom)
        turns, count = (part / pi).value, ring.ratio_term(part / pi)
        is_special = is_integer(count) if turns is None else (2 * turns).denominator == 1
        if is_special and len(angle.top) > 1:
            return _of_sum(ring, op, part, angle)
        if is_special and op == "cos" and is_integer(k := ring.ratio_term(part / (pi + pi))):
            return "cos_of_whole_turns", {"k": k}
        if is_special:
            return f"{op}_of_half_turns", {"k": count}
    if (x := ring.ratio_term(angle)).op == "atan":
        return "cos_of_atan" if op == "cos" else "sin_by_cos_of_atan", {"x": x.args[0]}
    return _of_negative(ring, op, angle)


def is_part_of_pi(ring: Ring, angle: Ratio) -> bool:
    return (angle / ring.ratio(_PI)).value is not None


def _of_part_of_pi(op: str, turns: Fraction) -> Choice | None:
    def split(first: Fraction) -> Choice:
        return f"{op}_of_sum", {"x": number(first) * _PI, "y": number(turns - first) * _PI}

    if turns < 0:
        return f"{op}_of_negative", {"x": number(-turns) * _PI}
    if turns in _PARTS_OF_PI:
        is_axiom = (op, turns) == ("cos", Fraction(1, 2))
        return "quarter_turn" if is_axiom else f"{op}_of_{_PARTS_OF_PI[turns]}_pi", {}
    if turns > Fraction(1, 2):
        return split(Fraction(max(1, int(turns)), 2))
    if turns > Fraction(1, 4):
        return f"{op}_of_complement", {"x": number(Fraction(1, 2) - turns) * _PI}
    return split(Fraction(1, 4)) if turns == Fraction(1, 12) else None


def _of_sum(ring: Ring, op: str, part: Ratio, angle: Ratio) -> Choice:
    return f"{op}_of_sum", {"x": ring.ratio_term(part), "y": ring.ratio_term(angle - part)}


def _of_negative(ring: Ring, op: str, x: Ratio) -> Choice | None:
    return (f"{op}_of_negative", {"x": ring.ratio_term(-x)}) if x.top[max(x.top)] < 0 else None


def of_multiple(ring: Ring, op: str, angle: Ratio, count: Fraction) -> Choice | None:
    """For an angle that is `count` times the unit of its kind."""
    if not 1 < count <= _MOST_MULTIPLE:
        return None
    return _of_sum(ring, op, angle * Ratio.of(count // 2 / count), angle)


def of_summands(ring: Ring, op: str, angle: Ratio) -> Choice:
    first = max(angle.top)
    return _of_sum(ring, op, Ratio({first: angle.top[first]}, angle.bottom), angle)


def of_arctangent(ring: Ring, x: Ratio) -> Choice | None:
    for value, name in ((ONE, "atan_of_one"), (make("sqrt", number(3)), "atan_of_root_three")):
        if not x - ring.ratio(value):
            return name, {}
    return _of_negative(ring, "atan", x)
