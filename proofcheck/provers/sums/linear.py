"""A term as a linear combination of sums, and the ways to bring those over one range."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import fresh, shifted
from ...kernel.language.terms import ONE, Term, gap, identity, make
from ..identities.free_algebra import product_of
from ..induction.families import at, distance, index_of, indexed_in, is_indexed, tidied
from ..proof import Proof
from .applying import applied, conclusion, open_domain
from .pieces import moved, pieces_of, range_of, summand_of, total

_LONGEST_TRIM = 3


class Link(NamedTuple):
    """An equation that a reading rests on, with its weight there."""

    weight: Term
    equation: Term
    justify: Callable[[Proof], bool]


class Part(NamedTuple):
    weight: Term
    whole: Term  # a sum


@dataclass(frozen=True)
class Reading:
    """The term is the weighted sums, plus the rest, plus the weighted gaps of the links."""

    parts: tuple[Part, ...]
    rest: Term
    links: tuple[Link, ...] = ()

    @property
    def limits(self) -> tuple[Term, ...]:
        return self.parts[0].whole.args[1:]

    def summand(self, k: Term) -> Term:
        terms = (product_of([part.weight, summand_of(part.whole, k)]) for part in self.parts)
        return make("add", *terms)

    def rewritten(self, index: int, whole: Term, link: Link, extra: Term | None = None) -> Reading:
        """With `whole`, plus `extra`, for one sum. The link's weight is relative to the sum's."""
        weight = self.parts[index].weight
        parts = (*self.parts[:index], Part(weight, whole), *self.parts[index + 1 :])
        rest = self.rest + product_of([weight, extra]) if extra else self.rest
        return Reading(parts, rest, (*self.links, link._replace(weight=weight * link.weight)))

    def zeros(self, proof: Proof) -> list[Term] | None:
        """The weighted gaps of the links, once each is shown to vanish."""
        for link in self.links:
            if not link.justify(proof):
                return None
            for whole in indexed_in(link.equation):
                open_domain(proof, whole)
        return [link.weight * gap(link.equation) for link in self.links]


def _link(weight: Term, name: str, /, **values: Term) -> Link:
    return Link(weight, conclusion(name, **values), partial(_use, name, values))


def _use(name: str, values: dict[str, Term], proof: Proof) -> bool:
    return applied(proof, name, **values)


def _values(whole: Term) -> dict[str, Term]:
    return dict(zip("Xmn", whole.args, strict=True))


def _is_sum(term: Term) -> bool:
    return term.op == "sum" and is_indexed(term)


def read(proof: Proof, term: Term) -> Reading:
    """A sum inside a function, or in a product with another, belongs to the rest."""
    weights: dict[Term, list[Term]] = {}
    rest, links = [], []
    for piece in pieces_of(proof, term):
        carriers = [x for x, _ in piece.powers if any(map(_is_sum, _letters(x)))]
        if piece.word:
            weight, carrier = piece.split(lambda _: False)
        else:
            weight, carrier = piece.split(carriers.__contains__)
        inside = _taken_inside(carrier)
        if inside is None:
            rest.append(piece)
        else:
            weights.setdefault(inside[0], []).append(weight)
            links += [link._replace(weight=-weight) for link in inside[1]]
    parts = tuple(Part(make("add", *weight), whole) for whole, weight in weights.items())
    return Reading(parts, total(rest, term.shape), tuple(links))


def _letters(term: Term) -> list[Term]:
    if term.op in ("mul", "transpose", "trace"):
        return [letter for arg in term.args for letter in _letters(arg)]
    return [term]


def _factors(term: Term, is_transposed: bool = False) -> list[Term]:
    if term.op == "mul":
        args = term.args[::-1] if is_transposed else term.args
        return [factor for arg in args for factor in _factors(arg, is_transposed)]
    if term.op == "transpose":
        return _factors(term.args[0], not is_transposed)
    return [make("transpose", term) if is_transposed and not term.is_scalar else term]


def _taken_inside(carrier: Term) -> tuple[Term, list[Link]] | None:
    """A product with one sum among its factors, or its trace, as one sum."""
    if _is_sum(carrier):
        return carrier, []
    if sum(map(_is_sum, _letters(carrier))) != 1:
        return None
    if carrier.op == "trace":
        inside = _taken_inside(carrier.args[0])
        if inside is None:
            return None
        link = _link(ONE, "sum_of_traces", **_values(inside[0]))
        return link.equation.args[0], [link, *map(_of_traces, inside[1])]
    for factors in (_factors(carrier), _factors(carrier, carrier.is_scalar)):
        for i, whole in enumerate(factors):
            if _is_sum(whole):
                left = product_of(factors[:i] or [identity(whole.shape[0])])
                right = product_of(factors[i + 1 :] or [identity(whole.shape[1])])
                link = _link(ONE, "sum_between_factors", A=left, B=right, **_values(whole))
                return link.equation.args[0], [link]
    return None


def _of_traces(link: Link) -> Link:
    equation = make("=", *(make("trace", side) for side in link.equation.args))

    def justify(proof: Proof) -> bool:
        return link.justify(proof) and proof.define(equation) and proof.step("congruence", equation)

    return Link(link.weight, equation, justify)


def as_one_sum(reading: Reading) -> Reading:
    """For a reading whose sums have one range. The sum gets the weight 1."""
    (weight, whole), *others = reading.parts
    links = list(reading.links)
    if weight is not ONE:
        links.append(_link(-ONE, "sum_scaled", c=weight, **_values(whole)))
        whole = links[-1].equation.args[0]
    for part in others:
        links.append(
            _link(-ONE, "sum_linear", c=part.weight, Y=part.whole.args[0], **_values(whole))
        )
        whole = links[-1].equation.args[0]
    return Reading((Part(ONE, whole),), reading.rest, tuple(links))


def without_first(reading: Reading, index: int) -> Reading:
    link = _link(ONE, "sum_first", **_values(reading.parts[index].whole))
    first, others = link.equation.args[1].args
    return reading.rewritten(index, others, link, first)


def _without_last(reading: Reading, index: int) -> Reading:
    whole = reading.parts[index].whole
    others, last = at(whole, shifted(index_of(whole), -1)), summand_of(whole, index_of(whole))
    equation = make("=", whole, others + last)

    def justify(proof: Proof) -> bool:
        is_ready = proof.establish(make("<=", *whole.args[1:])) and proof.define(equation)
        return is_ready and proof.step("unfold", equation, term=whole)

    return reading.rewritten(index, others, Link(ONE, equation, justify), last)


def alignments(proof: Proof, reading: Reading) -> Iterator[Reading]:
    """The reading with all its sums over one range, in each way that suggests itself."""
    seen = []
    for placed in (_reindexed(proof, reading), reading) if reading.parts else ():
        if placed.parts not in seen and (aligned := _trimmed(proof, placed)):
            seen.append(placed.parts)
            yield aligned


def _reindexed(proof: Proof, reading: Reading) -> Reading:
    """Sums as long as the first are shifted onto its range, or reversed if they run against it."""
    low, high = reading.limits
    forwards = _direction(proof, reading.parts[0].whole)
    for index, (_, whole) in enumerate(reading.parts):
        if distance(proof, whole.args[2] - whole.args[1], high - low) != 0:
            continue
        values = {"X": whole.args[0], "m": low, "n": high}
        if forwards * _direction(proof, whole) < 0:
            link = _link(-ONE, "sum_reversed", d=tidied(proof, low + whole.args[2]), **values)
        elif distance(proof, whole.args[1], low) != 0:
            link = _link(-ONE, "sum_shifted", d=tidied(proof, whole.args[1] - low), **values)
        else:
            continue
        reading = reading.rewritten(index, link.equation.args[0], link)
    return reading


def _direction(proof: Proof, whole: Term) -> int:
    """Whether the first index in the summand rises or falls. Sequences count before powers."""
    k = fresh("integer")
    terms = sorted(indexed_in(summand_of(whole, k)), key=lambda term: term.op == "pow")
    index = next((index_of(term) for term in terms if k in index_of(term).free), ONE)
    return distance(proof, moved(index, k, 1), index) or 0


def _trimmed(proof: Proof, reading: Reading) -> Reading | None:
    for side, sign, trim in ((1, 1, without_first), (2, -1, _without_last)):
        first = reading.parts[0].whole.args[side]
        found = [distance(proof, part.whole.args[side], first) for part in reading.parts]
        offsets = [sign * offset for offset in found if offset is not None]
        if len(offsets) < len(found) or max(offsets) - min(offsets) > _LONGEST_TRIM:
            return None
        for index, offset in enumerate(offsets):
            for _ in range(max(offsets) - offset):
                reading = trim(reading, index)
    return reading


def by_range(proof: Proof, reading: Reading) -> list[Term]:
    """For each range, the weighted sums over it."""
    groups: dict[tuple[int, ...], list[Term]] = {}
    for weight, whole in reading.parts:
        groups.setdefault(range_of(proof, whole), []).append(product_of([weight, whole]))
    return [make("add", *terms) for terms in groups.values()]
