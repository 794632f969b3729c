"""Rewrites a relation by the lemmas tagged `rewrite`, modulo multiplying out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TypeAlias

from ...kernel.language.domains import necessary
from ...kernel.language.shapes import join, leaves
from ...kernel.language.terms import COMPARISONS, FORMULAS, ONE, Term, gap, make, subterms
from ...sampling.rewriting import outside_means, replaced
from ..identities.free_algebra import product_of
from ..identities.methods import algebra_of
from ..matching import Instance, matches
from ..proof import Effort, Proof
from ..work import spend

STACKING = ("kron", "vec")
WITH_LAWS = (*STACKING, "pinv", "eigmin", "eigmax")
RELATIONS = (*COMPARISONS, "invertible")
_ROUNDS = 60
_HIGHEST_POWER = 6  # that is multiplied out

_Monomial: TypeAlias = "tuple[Term, list[Term]]"  # a scalar, and the factors that are not


def calls(term: Term, operators: tuple[str, ...]) -> list[Term]:
    return [part for part in subterms(term) if part.op in operators]


def rewritings(proof: Proof, relation: Term) -> list[Term]:
    """A defined relation, then its forms after each round. `carry` leads from one to the next."""
    forms = [relation]
    while len(forms) < _ROUNDS:
        changes = _changes(proof, forms[-1]) or _by_blocks(proof, forms[-1])
        _carry_domains(proof, forms[-1], changes)
        if (form := replaced(forms[-1], changes)) in forms or not proof.define(form):
            break
        forms.append(form)
    return forms


def carry(proof: Proof, *forms: Term) -> bool:
    """The last relation from the first, where neighbours differ by equals for equals."""
    for known, wanted in pairwise(forms):
        old, new = (x.args[0] if x.op == "invertible" else gap(x) for x in (known, wanted))
        if not proof.holds(wanted):
            proof.step("congruence", make("=", new, old))
            if not proof.step("algebra", wanted, as_=old + (new - old)):
                return False
    return True


def note_rewritten(proof: Proof, fact: Term) -> Term:
    """Make a premise of the last form of a fact, and return it."""
    forms = rewritings(proof, fact)
    last = forms[-1] if carry(proof, *forms) else fact
    proof.note(last)
    return last


def _carry_domains(proof: Proof, relation: Term, changes: Mapping[Term, Term]) -> None:
    for part in outside_means(relation):
        for condition in () if part in changes else necessary(part) or ():
            moved = replaced(condition, changes)
            if condition.op in RELATIONS and moved is not condition:
                if proof.holds(condition) or proof.step("domain", condition, term=part):
                    carry(proof, condition, moved)


def _changes(proof: Proof, relation: Term) -> dict[Term, Term]:
    """The innermost terms that can be rewritten, each with an equal one."""
    found: dict[Term, Term] = {}
    has_law: set[Term] = set()
    for term in outside_means(relation):
        if term.op in WITH_LAWS or not has_law.isdisjoint(term.args):
            has_law.add(term)
            if term.op not in FORMULAS and found.keys().isdisjoint(subterms(term)):
                new = _by_law(proof, term) or _reduced(proof, term) or _regrouped(proof, term)
                if new and new is not term:
                    found[term] = new
    return found


def _laws(proof: Proof, term: Term) -> Iterator[Instance]:
    return (law for law in matches(proof, "rewrite", term) if law.applies())


def _by_law(proof: Proof, term: Term) -> Term | None:
    key = proof.scope.normal.key
    for law in _laws(proof, term):
        for equation in law.conclusions:
            left, right = equation.args
            if (len(law.conclusions) == 1 or key(left) == key(term)) and law.show(equation):
                return right
    return None


def _by_blocks(proof: Proof, relation: Term) -> dict[Term, Term]:
    """Where blocks are written out, splits the first of them off each `kron` and `vec`."""
    found, ring = {}, algebra_of(proof).ring
    for call in calls(relation, STACKING) if calls(relation, ("blocks",)) else ():
        grid, (heights, widths) = ring.elements(call.args[0]), map(leaves, call.args[0].shape)
        rows, columns = call.args[0].shape
        if len(widths) > 1:
            name = f"{call.op}_side_by_side"
            first = ring.grid_term([row[:1] for row in grid], (rows, widths[0]))
            rest = ring.grid_term([row[1:] for row in grid], (rows, join(widths[1:])))
        elif len(heights) > 1 and call.op == "kron":
            name, first = "kron_stacked", ring.grid_term(grid[:1], (heights[0], columns))
            rest = ring.grid_term(grid[1:], (join(heights[1:]), columns))
        else:
            continue
        law = Instance(proof, name, A=first, C=rest, **dict(zip("B", call.args[1:], strict=False)))
        if law.show():
            found[call] = law.conclusions[0].args[1]
    return found


def _reduced(proof: Proof, term: Term) -> Term | None:
    """With its arguments reduced by the known equations."""
    if term.op not in (*STACKING, "pinv"):
        return None
    algebra, key, args = algebra_of(proof), proof.scope.normal.key, []
    for arg in term.args:
        algebra.absorb(arg)
        grid = algebra.reduced_grid(arg)
        plain = algebra.ring.grid_term(grid, arg.shape)
        if key(plain) == key(arg):
            is_better = term.op in STACKING and len(grid) == len(grid[0]) == 1
        else:
            is_better = term.op in STACKING or plain.depth < arg.depth
            is_better = is_better and algebra.equate(arg, plain, Effort.QUICK)
        args.append(plain if is_better else arg)
    new = make(term.op, *args)
    return new if new is not term and proof.step("congruence", make("=", term, new)) else None


def _regrouped(proof: Proof, term: Term) -> Term | None:
    """Multiplied out, if that brings together what a law takes."""
    if term.op not in ("mul", "transpose", "pow", "trace") or not calls(term, STACKING):
        return None
    is_trace, is_gain, parts = term.op == "trace", False, []
    for scalar, word in monomials(term.args[0] if is_trace else term):
        word = [factor for factor in word if factor.op != "I"] or word[:1]
        if is_trace and len(word) > 1 and _is_stacked(word[0]) and _is_stacked(word[-1]):
            word = [word[-1], *word[:-1]]
        for i, (left, right) in enumerate(pairwise(word)):
            if (_is_stacked(left) or _is_stacked(right)) and any(_laws(proof, left * right)):
                word, is_gain = [*word[:i], left * right, *word[i + 2 :]], True
                break
        factors = [make("trace", product_of(word))] if is_trace and word else word
        is_gain = is_gain or any(_is_stacked(x) and any(_laws(proof, x)) for x in factors)
        parts.append(product_of([scalar, *factors] if scalar is not ONE else factors or [ONE]))
    return make("add", *parts) if is_gain else None


def _is_stacked(factor: Term) -> bool:
    return (factor.args[0] if factor.op in ("transpose", "trace") else factor).op in STACKING


def monomials(term: Term) -> list[_Monomial]:
    """The summands of a term, once it is multiplied out."""
    op, args = term.op, term.args

    def of(part: Term) -> list[_Monomial]:
        return [(part, [])] if part.is_scalar else monomials(part)

    def times(left: list[_Monomial], right: list[_Monomial]) -> list[_Monomial]:
        spend(10 * len(left) * len(right))
        return [
            (b if a is ONE else a if b is ONE else a * b, u + v) for a, u in left for b, v in right
        ]

    if op == "add":
        return [monomial for arg in args for monomial in of(arg)]
    if op in ("neg", "div"):
        return times([(-ONE if op == "neg" else ONE / args[1], [])], of(args[0]))
    if op == "mul":
        return times(of(args[0]), of(args[1]))
    if op == "transpose":
        return [(scalar, [*map(_transposed, word[::-1])]) for scalar, word in of(args[0])]
    if op == "pow" and args[1].op == "num" and args[1].data in range(2, _HIGHEST_POWER + 1):
        return monomials(product_of([args[0]] * int(args[1].data)))
    return [(term, [])] if term.is_scalar else [(ONE, [term])]


def _transposed(factor: Term) -> Term:
    return factor.args[0] if factor.op == "transpose" else make("transpose", factor)
