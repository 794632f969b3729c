"""Writes binomial coefficients, powers and factorials as multiples of their neighbours."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import shifted
from ...kernel.language.terms import ZERO, Term, is_integer, make
from ...sampling.rewriting import outside_means, replaced
from ..congruence import by_rewriting
from ..induction.families import distance, index_of, is_indexed, simplified, tidied
from ..induction.principle import Solver
from ..matching import Instance, is_quick
from ..proof import Proof

_FARTHEST = 8  # steps between neighbours
_ROUNDS = 2 * _FARTHEST + 2


class Move(NamedTuple):
    """A term's value, by a lemma."""

    value: Term
    lemma: Instance


Mover = Callable[[Proof, Term, Sequence[Term]], Move | None]


def special_in(*terms: Term) -> list[Term]:
    """The binomial coefficients, and the scalar powers and factorials of integers that vary."""
    parts = dict.fromkeys(part for term in terms for part in outside_means(term))
    return [
        t
        for t in parts
        if (t.op == "binomial" and all(map(is_integer, t.args)))
        or (t.op in ("pow", "factorial") and t.is_scalar and is_indexed(t))
    ]


def _move(proof: Proof, name: str, /, **values: Term) -> Move:
    lemma = Instance(proof, name, **values)
    return Move(lemma.conclusions[0].args[1], lemma)


def _offset(proof: Proof, pair: Sequence[Term], other: Sequence[Term]) -> tuple[int, int] | None:
    """How many steps to the right and to the left `other` lies below in Pascal's triangle."""
    rows, right = (distance(proof, b, a) for a, b in zip(pair, other, strict=True))
    if rows is None or right is None or max(abs(right), abs(rows - right)) > _FARTHEST:
        return None
    return right, rows - right


def lowest_neighbour(proof: Proof, term: Term, beside: Sequence[Term]) -> tuple[int, int]:
    """The offset of the first coefficient that lies below this one and all its neighbours."""
    offsets = [_offset(proof, term.args, t.args) for t in beside if t.op == "binomial"]
    right, left = zip((0, 0), *filter(None, offsets), strict=True)
    return max(right), max(left)


def towards_neighbours(proof: Proof, term: Term, beside: Sequence[Term]) -> Move | None:
    if term.op != "binomial":
        alike = (t for t in beside if t.op == term.op and t.args[:-1] == term.args[:-1])
        if not any(
            0 < (distance(proof, index_of(term), index_of(t)) or 0) <= _FARTHEST for t in alike
        ):
            return None
        k = tidied(proof, shifted(index_of(term), -1))
        if term.op == "pow":
            return _move(proof, "power_recursion", X=term.args[0], k=k)
        return _move(proof, "factorial_step", k=k)
    n, k = term.args
    right, left = lowest_neighbour(proof, term, beside)
    if right or left:
        return _move(proof, "binomial_absorption" if right else "binomial_from_next_row", n=n, k=k)
    earlier = (t for t in beside[: beside.index(term)] if t.op == "binomial")
    for other in earlier:
        if _offset(proof, term.args, other.args):
            break
        if _offset(proof, (n, n - k), other.args):
            return _move(proof, "binomial_symmetry", n=n, k=k)
    return None


def at_the_edge(proof: Proof, term: Term, _: Sequence[Term]) -> Move | None:
    """A coefficient near an end of its row, or beyond it, is a polynomial."""
    if term.op != "binomial":
        return None
    n, k = term.args
    place, from_end = distance(proof, k, ZERO), distance(proof, n, k)
    if place == 0:
        return _move(proof, "binomial_of_none", n=n)
    if place is not None and 0 < place <= _FARTHEST:
        return _move(proof, "binomial_along_a_row", n=n, k=k)
    if place is None and from_end is not None and from_end <= _FARTHEST:
        return _move(proof, "binomial_symmetry", n=n, k=k)
    for name, is_outside in (
        ("binomial_below_zero", make("<", k, ZERO)),
        ("binomial_past_the_row", make(">", k, n)),
    ):
        if is_quick(proof, is_outside):
            return _move(proof, name, n=n, k=k)
    return None


def as_factorials(proof: Proof, term: Term, _: Sequence[Term]) -> Move | None:
    if term.op != "binomial":
        return None
    move = _move(proof, "binomial_inside", n=term.args[0], k=term.args[1])
    return move if move.lemma.applies() else None


def _moves(proof: Proof, whole: Term, movers: Sequence[Mover]) -> dict[Term, Move]:
    """Those of the first mover that has any."""
    terms = special_in(whole)
    for mover in movers:
        if moves := {t: move for t in terms if (move := mover(proof, t, terms))}:
            return moves
    return {}


def reduced(proof: Proof, whole: Term, movers: Sequence[Mover] = (towards_neighbours,)) -> Term:
    """What `by_moves` would leave of a term. Nothing is proved."""
    for _ in range(_ROUNDS):
        if not (moves := _moves(proof, whole, movers)):
            break
        whole = replaced(whole, {term: move.value for term, move in moves.items()})
    return whole


def by_moves(
    movers: Sequence[Mover], finish: Solver, proof: Proof, goal: Term, rounds: int = _ROUNDS
) -> bool:
    """Rewrite the goal until no mover applies."""
    if not (moves := _moves(proof, goal, movers)):
        return finish(proof, goal)
    if not rounds or not all(m.lemma.show(make("=", t, m.value)) for t, m in moves.items()):
        return False
    changes = {term: move.value for term, move in moves.items()}
    return by_rewriting(proof, goal, changes, partial(by_moves, movers, finish, rounds=rounds - 1))


def by_expanding(proof: Proof, goal: Term) -> bool:
    return proof.holds(goal) or (goal.op in ("=", "<=", ">=") and proof.algebra(goal))


def polynomial_value(proof: Proof, term: Term) -> Term | None:
    """Of a coefficient whose lower argument is a small number, with its step."""
    if term.args[1].op != "num" or term not in special_in(term):
        return None
    value = reduced(proof, term, [at_the_edge])
    if value is term or not proof.define(value):
        return None
    return value if by_moves([at_the_edge], by_expanding, proof, make("=", term, value)) else None


def as_stated(proof: Proof, goal: Term) -> dict[Term, Term]:
    """The goal's coefficients as multiples of their neighbours in the premises, with steps."""
    stated = [t for t in special_in(*proof.premises()) if t.op == "binomial"]
    changes = {}
    for term in (t for t in special_in(goal) if t.op == "binomial" and t not in stated):
        for other in (t for t in stated if _offset(proof, term.args, t.args)):
            value = simplified(proof, reduced(proof, term / other)) * other
            equation = make("=", term, value)
            if is_quick(proof, make("defined", value)):
                if by_moves([towards_neighbours], by_expanding, proof, equation):
                    changes[term] = value
                    break
    return changes
