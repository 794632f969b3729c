"""Encloses, innermost first, each part of a term that the evaluator cannot reach."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.terms import COMPARISONS, Term
from ...kernel.numerics.evaluate import Undefined
from ...kernel.numerics.intervals import Number
from ..proof import Proof
from .cost import kernel_seconds, needed_arguments
from .precision import Divergent, Found, NoEnclosure, Precision, bounding, size, stated
from .root_isolation import by_sign_change
from .shares import allowed_widths, nested
from .subdivision import by_pieces

_TERM_BY_TERM_SECONDS = 1.0
_LONG_FORMS = ("sum", "integral", "sup", "inf", "root", "limit", "recurrence", "prod")
_MOST_TERM_BY_TERM_SECONDS = 8.0  # where no rule serves
_ROUGH_DIGITS = 2
_GUARD = 9
_MORE_INSIDE = {"sup": 16, "inf": 16}  # digits, which cost an extremum little


class _Need(NamedTuple):
    precision: Precision
    allowed: float | None = None  # the logarithm of a width


def long_parts(term: Term) -> list[Term]:
    """The subterms without variables that cannot be evaluated term by term, inner ones first."""
    seen: set[Term] = set()

    def visit(node: Term) -> Iterator[Term]:
        if node not in seen:
            seen.add(node)
            for arg in needed_arguments(node):
                yield from visit(arg)
            if node.op in _LONG_FORMS and not node.free:
                yield node

    return [part for part in visit(term) if kernel_seconds(part) > _TERM_BY_TERM_SECONDS]


def enclosing_facts(proof: Proof, term: Term, precision: Precision) -> list[Term]:
    """Steps `low <= part <= high`, given which the term can be evaluated. Raises `NoEnclosure`."""
    facts: list[Term] = []
    parts = long_parts(term)
    needs = _needs(term, parts, precision)
    for part in parts:
        inner, need = _bounded_by(part, facts), needs[part]
        try:
            for found in _found(proof, term, part, need, inner):
                facts.append(stated(proof, found, need.precision, inner))
        except (Undefined, Divergent):
            raise
        except (NoEnclosure, KernelError, ArithmeticError) as error:
            if kernel_seconds(part) > _MOST_TERM_BY_TERM_SECONDS:
                raise NoEnclosure(str(error)) from None
    return facts


def _needs(term: Term, parts: list[Term], precision: Precision) -> dict[Term, _Need]:
    """Each part is asked only for the digits that it contributes, where that can be told."""
    ranges = [part for part in parts if part.op in ("sum", "prod", "integral", "sup", "inf")]
    # A constant inside a series may stand in an exponent, where it loses digits.
    inner = {part for outer in ranges for part in nested(outer.args[0]) if part in parts}
    more = {part: _MORE_INSIDE.get(part.op, 4) for part in inner}
    needs = {p: _Need(precision._replace(digits=precision.digits + more.get(p, 0))) for p in parts}
    wanted = [part for part in ranges if part.op in ("sum", "integral") and part not in inner]
    is_formula = term.op in ("and", *COMPARISONS)
    if is_formula or not wanted or any(p not in ranges and p.op != "root" for p in parts):
        return needs
    digits = {p: _ROUGH_DIGITS + more.get(p, 0 if p in wanted else 12) for p in parts}
    rough = _rough_values(digits)
    widths = allowed_widths(term, rough, wanted, precision) if rough else {}
    for part, allowed in widths.items():
        magnitude = size(rough[part])
        if magnitude <= allowed:
            needs[part] = _Need(Precision(0), allowed)
        elif magnitude <= allowed + 2 * precision.digits:
            # A huge sum is computed through its logarithm, whose leading digits are lost.
            guard = _GUARD + math.ceil(math.log10(1 + abs(magnitude)))
            needs[part] = _Need(Precision(math.ceil(magnitude - allowed), guard), allowed)
    return needs


def _rough_values(digits: Mapping[Term, int]) -> dict[Term, Number]:
    """Of all the parts, or of none."""
    values, facts = {}, list[Term]()
    try:
        for part, count in digits.items():
            finder = by_sign_change if part.op == "root" else by_pieces
            found = finder(part, Precision(count), tuple(_bounded_by(part, facts)))
            facts.append(bounding(found, Precision(count)))
            values[part] = found.value
    except (NoEnclosure, KernelError, ArithmeticError):
        return {}
    return values


def _bounded_by(part: Term, facts: list[Term]) -> list[Term]:
    inside = set(nested(part))
    return [fact for fact in facts if fact.args[0].args[1] in inside]


def _found(
    proof: Proof, whole: Term, part: Term, need: _Need, facts: list[Term]
) -> Iterator[Found]:
    precision = need.precision
    if part.op == "recurrence":
        from .adjoints import by_adjoint, linear_parts

        for term, weights in linear_parts(proof, whole, part):
            yield by_adjoint(proof, term, weights, part, precision, facts)
    elif not part.is_scalar:
        raise NoEnclosure(f"a long `{part.op}` of matrices is not enclosed")
    elif part.op == "limit":
        from .asymptotes import by_expansion

        yield by_expansion(proof, part, precision, facts)
    elif part.op == "root":
        yield by_sign_change(part, precision, facts)
    else:
        yield by_pieces(part, precision, tuple(facts), need.allowed)
