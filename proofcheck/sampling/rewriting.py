"""Terms with some parts replaced, or with their constants computed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from ..kernel.errors import KernelError
from ..kernel.language.binding import apply, bind, fresh
from ..kernel.language.terms import FORMULAS, ONE, OVER_OUTCOMES, ZERO, Term, make, number, subterms
from ..kernel.limits import bits
from ..kernel.numerics.evaluate import Evaluator


def outside_means(term: Term) -> Iterator[Term]:
    """As `subterms`, with a mean taken as a whole."""
    return subterms(term, OVER_OUTCOMES)


def replaced(term: Term, changes: Mapping[Term, Term], in_means: bool = False) -> Term:
    """With the changes made outside binders and `if`, and outside means unless `in_means`."""
    done = dict(changes)
    for part in subterms(term) if in_means else outside_means(term):
        is_open = part.op != "if" and (in_means or part.op not in OVER_OUTCOMES)
        if part not in done and is_open and any(arg in done for arg in part.args):
            done[part] = make(part.op, *(done.get(a, a) for a in part.args), data=part.data)
    return done.get(term, term)


def replaced_everywhere(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Under binders too. The changes must have no variable free that is bound there."""
    done = dict(changes)

    def visit(node: Term) -> Term:
        if node not in done:
            args = tuple(map(visit, node.args))
            if args == node.args:
                done[node] = node
            elif node.op == "lambda" and args[-1].binders != node.args[-1].binders:
                new = [fresh(x.data[1], x.shape) for x in node.args[:-1]]
                done[node] = bind(new, visit(apply(node, *new)))
            else:
                done[node] = make(node.op, *args, data=node.data)
        return done[node]

    return visit(term) if changes else term


def parts_of(term: Term) -> list[Term]:
    """Each distinct subterm outside lambdas, those in the branches of `if` included."""
    parts = dict.fromkeys(subterms(term))
    for choice in [part for part in parts if part.op == "if"]:
        parts |= dict.fromkeys(part for branch in choice.args[1:] for part in parts_of(branch))
    return list(parts)


def split_index(index: Term) -> tuple[Term, int]:
    """An index as a term plus a whole number."""
    if index.op == "add" and (last := index.args[-1]).op == "num" and last.data.denominator == 1:
        base, offset = split_index(make("add", *index.args[:-1]))
        return base, offset + int(last.data)
    return index, 0


def tidied(term: Term) -> Term:
    """With short rationals computed, and no factor 1 or summand 0, outside binders."""
    if not term.args or term.op == "lambda":
        return term
    if term.is_scalar and not term.free and term.op not in FORMULAS:
        with suppress(KernelError):
            value = Evaluator().number(term)
            if isinstance(value, Fraction) and bits(value) < 40:
                return number(value)
    args = [tidied(arg) for arg in term.args]
    if term.op in ("add", "mul"):
        args = [arg for arg in args if arg is not (ZERO if term.op == "add" else ONE)] or args[:1]
        if len(args) == 1:
            return args[0]
    return make(term.op, *args, data=term.data)
