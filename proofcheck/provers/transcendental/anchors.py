"""Points that may matter for a variable: the ends of its range, and zeros of a term."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, subterms
from ..proof import Proof
from .angles import CIRCULAR
from .exp_polynomials import collected, contains, factors_of, tidied
from .inversion import as_one_log
from .laws import canonical
from .samples import values
from .tangents import related_premises

_ARITHMETIC = ("add", "neg", "mul", "div", "pow", "exp", "log", "sqrt", "abs", *CIRCULAR)


def unknowns(term: Term) -> list[Term]:
    """The variables, and the values of other functions, that arithmetic is done on."""
    if term.op in _ARITHMETIC and all(arg.is_scalar for arg in term.args):
        return list(dict.fromkeys(x for arg in term.args for x in unknowns(arg)))
    return [term] if term.free else []


def ends(proof: Proof, x: Term) -> list[Term]:
    """The values of x at which a premise is tight, the newest premise first."""
    premises = [p for p in related_premises(proof, x) if x in subterms(p)]
    return list(dict.fromkeys(z for p in premises[::-1] for z in zeros_of(proof, gap(p), x)))


def zeros_of(proof: Proof, term: Term, x: Term, depth: int = 4) -> Iterator[Term]:
    """Guesses at the values of x where a term vanishes."""
    if not depth:
        return
    for factor, exponent in factors_of(proof, canonical(proof, term))[1]:
        if exponent > 0 and contains(factor, x):
            groups = collected(proof, factor, lambda atom: contains(atom, x))
            if groups.keys() <= {ONE, x}:
                yield tidied(proof, -groups.get(ONE, ZERO) / groups[x])
            elif (simpler := _inverted(proof, groups)) is not None:
                yield from zeros_of(proof, simpler, x, depth - 1)


def _inverted(proof: Proof, groups: dict[Term, Term]) -> Term | None:
    """A term with the same zeros as this sum of multiples, by taking exp or log."""
    if found := as_one_log(proof, {atom: c for atom, c in groups.items() if atom is not ONE}):
        scale, x, y = found
        return y - x * make("exp", -groups.get(ONE, ZERO) / scale)
    if len(groups) == 2:
        (first, p), (second, q) = groups.items()
        ratio = -(p * first) / (q * second)
        return make("log", ratio) if values(proof, ratio).sign > 0 else None
    return None
