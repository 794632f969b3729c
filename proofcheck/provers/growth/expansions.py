"""First-order expansions, so that the leading terms of (k + 1)^p - k^p and its like cancel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.language.terms import ONE, ZERO, Term, is_integer, make, number, subterms
from ..induction.families import simplified
from .tails import at_most

if TYPE_CHECKING:
    from .orders import Tail

_TWO = number(2)
_HALF = ONE / _TWO


def _is_expandable(term: Term) -> bool:
    if term.op == "pow" and term.args[1].op == "num" and is_integer(term.args[1]):
        return False
    is_of_sum = term.op in ("log", "sqrt", "pow") and term.args[0].op == "add"
    return term.is_scalar and (is_of_sum or term.op == "exp")


def may_expand(term: Term) -> bool:
    return _is_expandable(term) or any(map(may_expand, term.args))


class Expansions:
    def __init__(self, tail: Tail) -> None:
        self._tail, self._proof = tail, tail.proof
        self._found: dict[Term, Term | None] = {}

    def remainders(self, term: Term) -> dict[Term, Term | None]:
        """For each such function in the term: itself less its expansion, whose size is noted."""
        tail = self._tail
        calls = [t for t in subterms(term) if tail.opened.is_fine and _is_expandable(t)]
        for call in calls:
            if call not in self._found and tail.k in call.args[0].free:
                self._found[call] = None  # finding it compares sizes, which comes back here
                if found := self._expanded(call):
                    tail.sizes.note_bound(call - found[0], found[1])
                    self._found[call] = call - found[0]
        return {call: self._found.get(call) for call in calls}

    def _is_small(self, term: Term, bound: Term) -> bool:
        proof, size, one = self._proof, make("abs", term), make("abs", ONE)
        return (
            self._tail.sizes.is_within(term, ONE, bound)
            and proof.textbook("abs_of_nonnegative", x=ONE)
            and proof.algebra(at_most(size, bound), (bound * one - size) + bound * (ONE - one))
        )

    def _expanded(self, call: Term) -> tuple[Term, Term] | None:
        """The expansion, and a bound on the rest. A sum is expanded about its largest summand."""
        tail, proof, x = self._tail, self._proof, call.args[0]
        if call.op == "exp":
            is_shown = self._is_small(x, _HALF) and proof.textbook("exp_to_first_order", x=x)
            return (ONE + x, _TWO * x**_TWO) if is_shown else None
        y = tail.sizes.largest_first(list(x.args))[0]
        if not tail.show(make(">", y, ZERO)):
            return None
        u = simplified(proof, x - y) / y
        if not (self._is_small(u, _HALF) and proof.algebra(make("=", x, y * (ONE + u)))):
            return None
        if call.op == "log":
            if not proof.textbook("log_to_first_order", x=x, y=y, u=u):
                return None
            return self._tidied(call, make("log", y), make("log", y) + u, u, _TWO * u**_TWO)
        if call.op == "sqrt":
            is_shown = proof.textbook("root_to_first_order", x=x, y=y, u=u)
            root = make("sqrt", y)
            near, bound = root * (ONE + u / _TWO), u**_TWO * root
            return self._tidied(call, root, near, ONE + u / _TWO, bound) if is_shown else None
        p = call.args[1]
        if tail.varies(p) or not self._is_small(p * u, _HALF / _TWO):
            return None
        if not proof.textbook("power_to_first_order", x=x, y=y, u=u, p=p):
            return None
        bound = (number(8) * p**_TWO + _TWO * make("abs", p)) * u**_TWO * y**p
        return self._tidied(call, y**p, y**p * (ONE + p * u), ONE + p * u, bound)

    def _tidied(
        self, call: Term, centre: Term, near: Term, at_one: Term, bound: Term
    ) -> tuple[Term, Term] | None:
        """About 1, the function's own value there is a number."""
        if centre.args[0] is not ONE:
            return near, bound
        proof = self._proof
        old, new = make("abs", call - near), make("abs", call - at_one)
        is_shown = (
            proof.establish(make("=", centre, ZERO if call.op == "log" else ONE))
            and proof.establish(make("=", near, at_one))
            and proof.step("congruence", make("=", old, new))
            and proof.algebra(at_most(new, bound), (bound - old) + (old - new))
        )
        return (at_one, bound) if is_shown else None
