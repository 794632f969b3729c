"""Sums, integrals, suprema and roots over long or infinite ranges, piece by piece."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from ..binding import apply, fresh, substitute
from ..calculus import Calculus
from ..derivatives import derivative
from ..errors import Rejected, Undecided
from ..evaluate import Evaluator
from ..expansions import Expansion, Tail
from ..intervals import Interval, Number, bounds, sign
from ..models import Model
from ..steps import Step, field, typed
from ..terms import INFINITY, Term, make, number, subterms
from .enclosure import evaluator_for, order_of, require_given, whole_number

_TAIL_ORDER = 8
SHORT_RUN = 16


class Integrand:
    """The body of a sum, integral, supremum or root, over parts of its range."""

    def __init__(self, term: Term, evaluator: Evaluator, order: int) -> None:
        self.op, self._term = term.op, term
        self.evaluator, self.numbers, self._order = evaluator, evaluator.numbers, order
        self.x = fresh(term.args[0].args[0].data[1])
        self.is_discrete = self.x.data[1] == "integer"
        self.body = apply(term.args[0], self.x)
        if self.op == "inf":
            self.body = -self.body

    def ends(self) -> tuple[Number, Number | None]:
        """A run of integers is given by its first and by the one past its last."""
        low, high = self._term.args[1:]
        if not self.is_discrete:
            return self.evaluator.number(low), None if high is INFINITY else self.evaluator.number(
                high
            )
        past = None if high is INFINITY else whole_number(self.evaluator.number(high)) + Fraction(1)
        return Fraction(whole_number(self.evaluator.number(low))), past

    def plainly(self, term: Term, low: Number, high: Number) -> Number:
        at = low if low is high else self.numbers.hull(low, high)
        return self.evaluator.at({self.x: [[at]]}).number(term)

    def term_by_term(self, low: Number, past: Number) -> Number:
        last = number(whole_number(past) - 1)
        run = make(self.op, self._term.args[0], number(whole_number(low)), last)
        value = self.evaluator.number(run)
        return self.numbers.subtract(Fraction(0), value) if self.op == "inf" else value

    def piece(self, low: Number, high: Number) -> Number:
        """The sum, integral or supremum over one piece."""
        numbers, width = self.numbers, self.numbers.subtract(high, low)
        count = whole_number(width) if self.is_discrete else None
        if count is not None and count <= SHORT_RUN:
            return self.term_by_term(low, high)
        # Integers are the middles of the parts of a range that starts a half earlier.
        ends = (numbers.subtract(end, Fraction(self.is_discrete, 2)) for end in (low, high))
        try:
            variable = Model.variable(numbers, self._order, *ends)
            model = Calculus(self.evaluator, self.x, variable).scalar(self.body)
            values = model.mean(count) if self.op in ("sum", "integral") else model.range()
        except Undecided:
            values = self.plainly(
                self.body, low, numbers.subtract(high, Fraction(self.is_discrete))
            )
        return numbers.multiply(width, values) if self.op in ("sum", "integral") else values

    def beyond(self, start: Number) -> Expansion:
        variable = Tail(self.numbers, start, _TAIL_ORDER).variable
        return Calculus(self.evaluator, self.x, variable).scalar(self.body)

    def joined(self, parts: list[Number], last: Number) -> Number:
        """The value of the whole, from those of the pieces up to the last cut."""
        numbers, is_infinite = self.numbers, self._term.args[2] is INFINITY
        if self.op in ("sum", "integral"):
            tails = [self.beyond(last).total(self.is_discrete)] if is_infinite else []
            return numbers.total(parts + tails)
        best = reduce(numbers.maximum, parts)
        if is_infinite:
            highest = numbers.interval(self.beyond(last).supremum()).high
            best = numbers.hull(best, numbers.maximum(best, Interval(highest, highest)))
        return numbers.subtract(Fraction(0), best) if self.op == "inf" else best

    def is_monotone(self, low: Number, high: Number) -> bool:
        """Whether the body has a derivative of one strict sign, with each min and max decided."""
        body = self.body
        self.plainly(body, low, high)
        while kinks := [t for t in subterms(body) if t.op in ("min", "max") and self.x in t.free]:
            first, second = kinks[0].args
            is_greater = sign(self.plainly(first - second, low, high)) >= 0
            branch = first if is_greater == (kinks[0].op == "max") else second
            body = substitute(body, {kinks[0]: branch, self.x: self.x})
        return sign(self.plainly(derivative(body, self.x), low, high)) != 0


def _opened(step: Step, kinds: Sequence[str]) -> tuple[Term, Integrand, list[Number]]:
    term = step.scope.names.term(field(step.record, "term", str))
    if term.op not in kinds or term.free or not term.is_scalar:
        raise Rejected(f"`term` must be a scalar {' or '.join(kinds)} without variables")
    order = 0 if term.op == "root" else order_of(step.record)
    integrand = Integrand(term, evaluator_for(step.record, step.cited), order)
    low, high = integrand.ends()
    texts = (typed(text, str, "a cut") for text in field(step.record, "cuts", list))
    inner = [integrand.evaluator.number(step.scope.names.term(text)) for text in texts]
    cuts = [low, *inner, *([] if high is None else [high])]
    if integrand.is_discrete:
        cuts = [Fraction(whole_number(cut)) for cut in cuts]
    if len(cuts) < 2 or any(bounds(a)[1] >= bounds(b)[0] for a, b in pairwise(cuts)):
        raise Rejected("the cuts must rise, strictly inside the range")
    return term, integrand, cuts


def pieces(step: Step) -> Term:
    """A sum, integral or supremum is enclosed from its pieces and its tail past the last cut."""
    term, integrand, cuts = _opened(step, ("sum", "integral", "sup", "inf"))
    parts = [integrand.piece(low, high) for low, high in pairwise(cuts)]
    return require_given(step, term, integrand.joined(parts, cuts[-1]))


def root(step: Step) -> Term:
    """The one zero lies between `low` and `high`: the sign changes there, the function is strictly
    monotone on the piece that holds them, and it has no zero on any other."""
    term, integrand, cuts = _opened(step, ("root",))
    texts = (field(step.record, name, str) for name in ("low", "high"))
    low, high = (integrand.evaluator.number(step.scope.names.term(text)) for text in texts)
    values = (integrand.plainly(integrand.body, end, end) for end in (low, high))
    if bounds(reduce(integrand.numbers.multiply, values))[1] > 0:
        raise Rejected("the sign is not shown to change")
    around, holders = integrand.numbers.hull(low, high), 0
    for a, b in pairwise(cuts):
        is_holder = bounds(a)[1] <= around.low and around.high <= bounds(b)[0]
        holders += is_holder
        with suppress(Undecided):
            if (
                integrand.is_monotone(a, b)
                if is_holder
                else sign(integrand.plainly(integrand.body, a, b))
            ):
                continue
        raise Rejected("a piece is not shown to be free of other zeros")
    if holders != 1 or (term.args[2] is INFINITY and not integrand.beyond(cuts[-1]).sign()):
        raise Rejected("exactly one piece must hold the root")
    return require_given(step, term, around)
