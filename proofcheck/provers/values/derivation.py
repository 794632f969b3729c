"""Encloses, innermost first, each part of a term that the evaluator cannot reach."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.errors import KernelError
from ...kernel.evaluate import Undefined
from ...kernel.terms import Term
from ..proof import Proof
from .cuts import by_pieces
from .precision import Found, NoEnclosure, Precision, stated
from .roots import by_sign_change
from .work import kernel_seconds

_TERM_BY_TERM_SECONDS = 1.0
_LONG_FORMS = ("sum", "integral", "sup", "inf", "root", "limit", "recurrence", "prod")


def long_parts(term: Term) -> list[Term]:
    """The subterms without variables that cannot be evaluated term by term, inner ones first."""
    seen: set[Term] = set()

    def visit(node: Term) -> Iterator[Term]:
        if node not in seen:
            seen.add(node)
            for arg in node.args:
                yield from visit(arg)
            if node.op in _LONG_FORMS and not node.free:
                yield node

    return [part for part in visit(term) if kernel_seconds(part) > _TERM_BY_TERM_SECONDS]


def enclosing_facts(proof: Proof, term: Term, precision: Precision) -> list[Term]:
    """Steps `low <= part <= high`, given which the term can be evaluated. Raises `NoEnclosure`."""
    facts: list[Term] = []
    for part in long_parts(term):
        inner = _bounded_by(part, facts)
        try:
            for found in _found(proof, term, part, precision, inner):
                facts.append(stated(proof, found, precision, inner))
        except Undefined:
            raise
        except (KernelError, ArithmeticError) as error:
            raise NoEnclosure(str(error)) from None
    return facts


def _bounded_by(part: Term, facts: list[Term]) -> list[Term]:
    inside, waiting = {part}, [part]
    while waiting:
        new = [arg for arg in waiting.pop().args if arg not in inside]
        inside.update(new)
        waiting += new
    return [fact for fact in facts if fact.args[0].args[1] in inside]


def _found(
    proof: Proof, whole: Term, part: Term, precision: Precision, facts: list[Term]
) -> Iterator[Found]:
    if part.op == "recurrence":
        from .adjoints import by_adjoint, linear_parts

        for term, weights in linear_parts(proof, whole, part):
            yield by_adjoint(proof, term, weights, part, precision, facts)
    elif part.op == "prod" or not part.is_scalar:
        raise NoEnclosure(f"a long `{part.op}` of this kind is not enclosed")
    elif part.op == "limit":
        from .asymptotes import by_expansion

        yield by_expansion(proof, part, precision, facts)
    else:
        yield (by_sign_change if part.op == "root" else by_pieces)(part, precision, tuple(facts))
