"""What an entry of each form of term is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.entries import unit
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ...sampling.rewriting import replaced
from ..induction.principle import over_range
from ..matching import is_quick
from ..proof import Proof
from ..sums.applying import innermost_index
from ..sums.differences import by_equal_terms
from ..work import spend

ENTRYWISE = ("entry", "entries", "unit", "diag", ".*", "./")


def cell(vector: Term, index: Term) -> Term:
    return make("entry", vector, index, ONE)


def all_parts(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm, under binders too."""
    seen, waiting = set(terms), list(terms)
    while waiting:
        spend(1)
        yield (term := waiting.pop())
        new = [arg for arg in dict.fromkeys(term.args) if arg not in seen]
        seen.update(new)
        waiting += new


def is_entrywise(*terms: Term) -> bool:
    return any(part.op in ENTRYWISE for part in all_parts(*terms))


class _Law(NamedTuple):
    value: Term
    justify: Callable[[Proof], bool] = lambda _: True  # the two have one normal form


def _by(name: str, value: Term, **values: Term) -> _Law:
    return _Law(value, lambda proof: proof.textbook(name, None, **values))


def _law(entry: Term) -> _Law | None:
    term, i, j = entry.args
    op, args = term.op, term.args
    if term.shape[1] != 1:
        is_plain = not any(part.op in ("diag", "I") for part in subterms(term))
        return None if is_plain else _Law(cell(term * unit(j, term.shape[1]), i))
    if op == "zeros":
        return _Law(ZERO)
    if op in ("add", "neg"):
        return _Law(make(op, *(cell(arg, i) for arg in args)))
    if op == "div" or (op == "mul" and args[1].is_scalar):
        return _Law(make(op, cell(args[0], i), args[1]))
    if op == "mul":
        return _of_product(args[0], args[1], i)
    if op == ".*":
        return _by(
            "entry_of_product", cell(args[0], i) * cell(args[1], i), x=args[0], y=args[1], i=i
        )
    if op == "./":
        return _by(
            "entry_of_quotient", cell(args[0], i) / cell(args[1], i), x=args[0], y=args[1], i=i
        )
    if op == "entries":
        value = apply(args[0], i)
        return _Law(
            value, lambda p: p.textbook("entry_of_entries", n=term.shape[0], a=args[0], i=i)
        )
    if op == "unit" and args[0] is i:
        return _Law(ONE, lambda proof: proof.textbook("unit_length", n=term.shape[0], i=i))
    if op == "sum":
        k = fresh("integer")
        whole = make("sum", bind([k], pushed(cell(apply(args[0], k), i))), *args[1:])
        equation = make("=", make("transpose", unit(i, term.shape[0])) * term, whole)
        return _Law(whole, lambda p: by_equal_terms(p, equation, partial(_pushed_term, term, i)))
    if op == "recurrence" and (scalar := _scalar_recurrence(term, i)):
        return _Law(scalar, partial(_by_induction, vector=term, i=i, scalar=scalar))
    return None


def _pushed_term(whole: Term, i: Term, proof: Proof, goal: Term) -> bool:
    if not proof.define(goal) or proof.algebra(goal):
        return proof.holds(goal)
    entry = cell(apply(whole.args[0], innermost_index(proof)), i)
    return proof.algebra(goal, entry - pushed(entry, proof))


def _of_product(matrix: Term, y: Term, i: Term) -> _Law | None:
    op, args = matrix.op, matrix.args
    if matrix.is_scalar:
        return _Law(matrix * cell(y, i))
    if op == "I":
        return _Law(cell(y, i))
    if op == "diag":
        return _by("entry_of_diag", cell(args[0], i) * cell(y, i), x=args[0], y=y, i=i)
    if op in ("add", "neg"):
        return _Law(cell(make(op, *(arg * y for arg in args)), i))
    if op == "div" or (op == "mul" and args[1].is_scalar):
        return _Law(make(op, cell(args[0] * y, i), args[1]))
    if op == "mul":
        return _Law(cell(args[0] * (args[1] * y), i))
    if op == "pow" and args[1].op == "num" and args[1].data in range(-4, 5):
        count = int(args[1].data)
        base = args[0] if count > 0 else make("inv", args[0])
        rest = y if abs(count) == 1 else args[0] ** number(count - count // abs(count or 1)) * y
        return _Law(cell(base * rest, i)) if count else None
    if args and args[0].op == "diag":
        x = args[0].args[0]
        if op == "inv":
            return _by("entry_of_inverse_diag", cell(y, i) / cell(x, i), x=x, y=y, i=i)
        if op == "sqrt":
            return _by("entry_of_root_diag", make("sqrt", cell(x, i)) * cell(y, i), x=x, y=y, i=i)
    return None


def pushed(term: Term, proof: Proof | None = None) -> Term:
    """With entries taken as far inward as they go. Given a proof, it shows the two equal."""
    changes = {}
    for entry in _outermost_entries(term):
        law = _law(entry)
        if law and (proof is None or _is_shown(proof, entry, law)):
            value = pushed(law.value, proof)
            if proof and not proof.holds(link := make("=", entry, value)):
                proof.algebra(link, (entry - law.value) + (law.value - value))
            changes[entry] = value
        elif proof and entry.args[0].op == "unit":
            i, j = entry.args[1], entry.args[0].args[0]
            if is_quick(proof, make("!=", i, j)):
                if proof.textbook("units_are_orthogonal", n=entry.args[0].shape[0], i=i, j=j):
                    changes[entry] = ZERO
    result = replaced(term, changes)
    if proof is None or result is term or proof.holds(equation := make("=", term, result)):
        return result
    return result if proof.define(result) and proof.step("congruence", equation) else term


def _outermost_entries(term: Term) -> list[Term]:
    entries = [part for part in subterms(term) if part.op == "entry"]
    inner = {part for entry in entries for part in subterms(entry.args[0])}
    return [entry for entry in entries if entry not in inner]


def _is_shown(proof: Proof, entry: Term, law: _Law) -> bool:
    equation = make("=", entry, law.value)
    return proof.holds(equation) or (
        proof.define(entry)
        and law.justify(proof)
        and proof.define(law.value)
        and proof.holds(equation)
    )


def _scalar_recurrence(vector: Term, i: Term) -> Term | None:
    function, start, first, index = vector.args
    t, state, previous = fresh("integer"), fresh("real", vector.shape), fresh("real")
    step = replaced(pushed(cell(apply(function, t, state), i)), {cell(state, i): previous})
    if state in step.free:
        return None
    return make("recurrence", bind([t, previous], step), start, pushed(cell(first, i)), index)


def _by_induction(proof: Proof, vector: Term, i: Term, scalar: Term) -> bool:
    k, start, index = fresh("integer"), vector.args[1], vector.args[-1]
    whole, part = (make("recurrence", *term.args[:-1], k) for term in (vector, scalar))
    equation = make("=", cell(whole, i), part)
    general = over_range(k, start, None, equation)
    if general not in proof.scope.facts:
        late = over_range(k, start, None, make("defined", whole))
        if not proof.establish(late):
            general = over_range(k, start, index, equation)
        _, base, following = induction_premises(general).values()
        is_inductive = _by_unfolding(proof, base) and proof.generalise(following, _by_unfolding)
        if not (is_inductive and proof.step("induction", general)):
            return False
    return proof.specialise(general, index) is not None


def _by_unfolding(proof: Proof, equation: Term) -> bool:
    entry, scalar = equation.args
    vector, i = entry.args[:2]
    if not (proof.define(vector) and proof.define(scalar.args[2])):
        return False
    if vector.args[-1] is not vector.args[1]:
        proof.establish(make(">", vector.args[-1], vector.args[1]))
    meaning = definition(proof.scope, vector)
    if not (
        proof.define(meaning) and proof.step("unfold", make("=", vector, meaning), term=vector)
    ):
        return False
    value = pushed(cell(meaning, i), proof)
    links = [make("=", entry, cell(meaning, i)), make("=", cell(meaning, i), value)]
    return (
        proof.step("congruence", links[0])
        and proof.step("unfold", make("=", scalar, value), term=scalar)
        and proof.algebra(equation, make("add", *map(gap, links), value - scalar))
    )
