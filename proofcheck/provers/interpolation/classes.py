"""The lemmas tagged `class` and `interpolation`, at the points that have been gathered.

A lemma's named relations and patterns have variables as arguments, and are matched against those
that are known. Its other vectors range over the points of its last function or set.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import (
    TAKES_FUNCTION,
    ZERO,
    Term,
    declared_shape,
    gap,
)
from ..dispatch import ORDERS
from ..induction.families import simplified
from ..matching import Instance, Lemma
from ..matching.tags import Entry
from ..proof import Proof
from .equations import is_shown

if TYPE_CHECKING:
    from .gathering import Gathering


class Match(NamedTuple):
    values: dict[Term, Term]
    needs: tuple[Lemma, ...]


def functions_of(entry: Entry) -> list[Term]:
    return [x for x in entry.statement.variables if x.data[1] in ("function", "set")]


def free_points(entry: Entry) -> list[Term]:
    bound = [part for part in (*entry.statement.hypotheses, *entry.patterns) if _binds(part)]
    vectors = (x for x in entry.statement.variables if x.data[1] == "real" and not x.is_scalar)
    return [x for x in vectors if not any(x in part.args for part in bound)]


def _binds(part: Term) -> bool:
    return part.op in TAKES_FUNCTION


def matches(entry: Entry, known: Gathering) -> list[Match]:
    """The values of a lemma's functions and constants."""
    found = [Match({}, ())]
    calls = [Lemma(call) for call in known.calls]
    for part in (*entry.patterns, *filter(_binds, entry.statement.hypotheses)):
        is_pattern = part in entry.patterns
        found = [
            Match(values, match.needs if is_pattern else (*match.needs, fact))
            for match in found
            for fact in (calls if is_pattern else known.relations.values())
            if (values := _extended(match.values, part, fact.formula)) is not None
        ]
    if unmatched := [f for f in functions_of(entry) if found and f not in found[0].values]:
        scalar_valued = [f for f in known.points if f.op == "var" and f.shape[0] == 1]
        found = [
            Match({**m.values, unmatched[0]: f}, m.needs) for m in found for f in scalar_valued
        ]
    return found


def _extended(values: dict[Term, Term], pattern: Term, fact: Term) -> dict[Term, Term] | None:
    if pattern.op != fact.op:
        return None
    values = dict(values)
    for variable, value in zip(pattern.args, fact.args, strict=True):
        sort = variable.data[1]
        is_map = variable.shape[0] == 1 != declared_shape(value, sort)[0]
        is_set = sort == "function" and value.op == "var" and value.data[1] == "set"
        if is_map or is_set or values.setdefault(variable, value) is not value:
            return None
    return values


def instances(entry: Entry, match: Match, known: Gathering) -> Iterator[Lemma]:
    """The conclusions at each choice of points that was not made before."""
    variables = free_points(entry)
    points = known.points_of(match.values[functions_of(entry)[-1]])
    for chosen in product(points, repeat=len(variables)):
        values = match.values | dict(zip(variables, chosen, strict=True))
        is_pair = len(chosen) == 2 and chosen[0] is chosen[1] and len(functions_of(entry)) == 1
        if not is_pair and (key := (entry.name, *values.values())) not in known.seen:
            for lemma in _instances(entry, values, match.needs, known):
                known.seen.add(key)
                yield lemma


def _instances(
    entry: Entry, values: dict[Term, Term], needs: tuple[Lemma, ...], known: Gathering
) -> Iterator[Lemma]:
    proof = known.proof
    if any(h.op == "forall" for h in entry.statement.hypotheses) and not known.universals:
        return
    for completed in _completions(entry, values, known):
        instance = Instance(proof, entry.name, **{x.data[0]: v for x, v in completed.items()})
        others = [h for h in instance.hypotheses if not _binds(h)]
        reasons = [reason for h in others if (reason := known.reason_for(h))]
        if len(reasons) == len(others):
            for fact in instance.facts():
                yield Lemma(fact.formula, partial(all_shown, proof, [*needs, *reasons, fact]))


def _completions(
    entry: Entry, values: dict[Term, Term], known: Gathering
) -> Iterator[dict[Term, Term]]:
    """A number that is still open is a bound, as in `f(y) >= low for vector y`."""
    bounds = [x for x in entry.statement.variables if x.data[1] == "real" and x not in values]
    if not bounds:
        yield values
        return
    at_zero = {x.data[0]: v for x, v in (values | {bounds[0]: ZERO}).items()}
    hypotheses = Instance(known.proof, entry.name, **at_zero).hypotheses
    wanted = next(h for h in hypotheses if h.op == "forall")
    for general in known.universals:
        if (difference := _difference(known.proof, wanted, general.formula)) is not None:
            yield values | {bounds[0]: difference}


def _difference(proof: Proof, first: Term, second: Term) -> Term | None:
    """By how much the gaps of two orders over the same vectors differ, if that is constant."""
    shape = first.args[0].args[0].shape
    if second.args[0].args[0].shape != shape:
        return None
    y = fresh("real", shape)
    (guard, one), (same, other) = (apply(f.args[0], y).args for f in (first, second))
    if guard is not same or other.op not in ORDERS or not other.args[0].is_scalar:
        return None
    difference = simplified(proof, gap(one) - gap(other))
    return None if y in difference.free else difference


def restated(proof: Proof, wanted: Term, universals: Sequence[Lemma]) -> Lemma | None:
    """An order over all vectors that is known in another arrangement."""
    for general in universals:
        if _difference(proof, wanted, general.formula) is ZERO:
            return Lemma(wanted, partial(_restate, proof, wanted, general))
    return None


def _restate(proof: Proof, wanted: Term, general: Lemma) -> bool:
    def solve(inner: Proof, body: Term) -> bool:
        instance = inner.specialise(general.formula, *(body.free - wanted.free))
        return instance is not None and (inner.holds(body) or inner.algebra(body, gap(instance)))

    return is_shown(proof, general) and proof.generalise(wanted, solve)


def all_shown(proof: Proof, lemmas: Sequence[Lemma]) -> bool:
    return all(is_shown(proof, lemma) for lemma in lemmas)
