"""What a class of functions or sets says of a value at a point that is still to come."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.language.relations import inner
from ...kernel.language.terms import Term, make, subterms
from ..matching import Instance, Lemma
from ..proof import Proof
from .expansion import Expansion, leaves_of
from .monomials import Future
from .outcomes import in_each_outcome

_MOST_ANCHORS = 2


def bounds(
    proof: Proof, expansion: Expansion, future: Future, term: Term, around: Sequence[Term]
) -> Iterator[Lemma]:
    """For the calls in the term. They compare with known points, which are found `around`."""
    for call in dict.fromkeys(leaves_of(term)):
        if call.op in ("call", "prox") and future.has(call):
            steps = expansion.of(call.args[-1]).last
            parts = list(dict.fromkeys(p for t in (steps, *around) for p in subterms(t)))
            known = [part for part in parts if not future.has(part)]
            is_value = call.op == "call" and call.args[0].data[1] == "function"
            yield from (_of_value if is_value else _of_projection)(proof, call, known)


def _of_value(proof: Proof, call: Term, known: list[Term]) -> Iterator[Lemma]:
    f, y = call.args
    uses = [t for op in ("grad", "call") for t in known if t.op == op and t.args[0] is f]
    anchors = sorted(dict.fromkeys(t.args[1] for t in uses), key=lambda x: not x.is_random)
    constants = [p.args[1] for p in proof.premises() if p.op == "smooth" and p.args[0] is f]
    for x in anchors[:_MOST_ANCHORS] if call.is_scalar else ():
        for constant in constants[:1]:
            yield from Instance(proof, "smooth_upper_bound", L=constant, f=f, x=x, y=y).facts()
        slope = make("grad", f, x)
        if proof.scope.is_defined(slope) and proof.holds(make("convex", f)):
            yield _searched(proof, make(">=", call, make("call", f, x) + inner(slope, y - x)))


def _of_projection(proof: Proof, call: Term, known: list[Term]) -> Iterator[Lemma]:
    """It moves no further from the image of a known point."""
    y = call.args[-1]
    for image in (t for t in known if t.op == call.op and t.args[:-1] == call.args[:-1]):
        x = image.args[-1]
        centre = x if call.op == "call" and proof.holds(make("=", image, x)) else image
        near, far = call - centre, y - x
        if not x.is_random:
            yield _searched(proof, make("<=", inner(near, near), inner(far, far)))


def _searched(proof: Proof, formula: Term) -> Lemma:
    return Lemma(formula, partial(in_each_outcome, proof, formula))
