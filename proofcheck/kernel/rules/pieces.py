"""Sums, integrals, suprema and roots over long or infinite ranges, piece by piece."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from ..errors import Rejected, Undecided
from ..language.binding import apply, fresh, shifted, substitute
from ..language.derivatives import derivative
from ..language.terms import INFINITY, ONE, Term, is_integer, is_polynomial, make, number, subterms
from ..numerics.calculus import Calculus
from ..numerics.evaluate import Evaluator
from ..numerics.expansions import Expansion, Tail
from ..numerics.intervals import Interval, Number, bounds, is_zero, negative, sign
from ..numerics.models import Model
from ..numerics.power_sums import tail_sum
from ..steps import Step, field, typed
from .enclosure import evaluator_for, order_of, require_given, whole_number

_TAIL_ORDER = 8
SHORT_RUN = 16
_DEAR_FAR_OUT = ("binomial", "factorial", "sum")  # so a sharper tail, from earlier on, pays


def _paired(body: Term, k: Term, first: Term) -> tuple[Term, Term] | None:
    """For a body with signs (-1)^p(k): its terms at the indices 2*k - first and the next.

    The parity of a polynomial with integer coefficients is that of its value at `first`, or next.
    """
    powers = (t for t in subterms(body) if t.op == "pow" and t.args[0] is -ONE and t.free == {k})
    signs = [t for t in powers if is_polynomial(t.args[1]) and is_integer(t.args[1])]

    def at(offset: int) -> Term:
        fixed = {t: substitute(t, {k: shifted(first, offset)}) for t in signs}
        return substitute(body, {**fixed, k: shifted(number(2) * k - first, offset)})

    return (at(0), at(1)) if signs else None


class Integrand:
    """The body of a sum, product, integral, supremum or root, over parts of its range.

    It is negated for `inf`, and is the logarithm for `prod`. An alternating series goes in pairs.
    """

    def __init__(self, term: Term, evaluator: Evaluator, order: int) -> None:
        self.op, self._term = term.op, term
        self.evaluator, self.numbers, self._order = evaluator, evaluator.numbers, order
        self.x = fresh(term.args[0].args[0].data[1])
        self.is_discrete = self.x.data[1] == "integer"
        self.is_total = self.op in ("sum", "prod", "integral")
        body, self.pair = apply(term.args[0], self.x), None
        if self.op == "sum" and term.args[2] is INFINITY:
            self.pair = _paired(body, self.x, number(whole_number(self.ends()[0])))
            body = make("add", *self.pair) if self.pair else body
        self.body = -body if self.op == "inf" else make("log", body) if self.op == "prod" else body

    def ends(self) -> tuple[Number, Number | None]:
        """A run of integers is given by its first and by the one past its last."""
        low, high = self._term.args[1:]
        first = self.evaluator.number(low)
        last = None if high is INFINITY else self.evaluator.number(high)
        if not self.is_discrete:
            return first, last
        past = None if last is None else Fraction(whole_number(last) + 1)
        return Fraction(whole_number(first)), past

    def plainly(self, term: Term, low: Number, high: Number) -> Number:
        at = low if low is high else self.numbers.hull(low, high)
        return self.evaluator.at({self.x: [[at]]}).number(term)

    def piece(self, low: Number, high: Number) -> Number:
        """The sum, integral or supremum over one piece."""
        numbers, width = self.numbers, self.numbers.subtract(high, low)
        count = whole_number(width) if self.is_discrete else None
        if count is not None and count <= SHORT_RUN:
            indices = map(Fraction, range(whole_number(low), whole_number(high)))
            terms = (self.plainly(self.body, k, k) for k in indices)
            return reduce(numbers.add if self.is_total else numbers.maximum, terms)
        # Integers are the middles of the parts of a range that starts a half earlier.
        ends = (numbers.subtract(end, Fraction(self.is_discrete, 2)) for end in (low, high))
        try:
            variable = Model.variable(numbers, self._order, *ends)
            model = Calculus(self.evaluator, self.x, variable).scalar(self.body)
            values = model.mean(count) if self.is_total else model.range()
        except Undecided:
            with suppress(Undecided):
                return self.near_end(low, high).total(is_sum=False)
            last = numbers.subtract(high, Fraction(self.is_discrete))
            values = self.plainly(self.body, low, last)
        return numbers.multiply(width, values) if self.is_total else values

    def near_end(self, low: Number, high: Number) -> Expansion:
        """An integral's piece at one end, as a tail in t, where x is 1/t away from that end."""
        first, last = self.ends()
        end, inward = (low, 1) if low == first else (high, -1)
        if self.op != "integral" or not isinstance(end, Fraction) or end not in (first, last):
            raise Undecided("the piece is not at an exact end of an integral")
        start = self.numbers.divide(Fraction(1), self.numbers.subtract(high, low))
        gap = Tail(self.numbers, start, _TAIL_ORDER).variable.power(Fraction(-1))
        x = gap.constant(end) + gap.constant(Fraction(inward)) * gap
        return Calculus(self.evaluator, self.x, x).scalar(self.body) * gap * gap

    def beyond(self, start: Number) -> Calculus[Expansion]:
        """Pairs are expanded in the index of their first term, so that the two cancel exactly."""
        stride, offset = (2, whole_number(self.ends()[0])) if self.pair else (1, 0)
        start = Fraction(2 * whole_number(start) - offset) if self.pair else start
        t = Tail(self.numbers, start, _TAIL_ORDER).variable
        x = (t + t.constant(Fraction(offset))) * t.constant(Fraction(1, stride))
        return Calculus(self.evaluator, self.x, x)

    def tail(self, start: Number) -> Number:
        """The sum or integral from `start` on, or a bound on the supremum there."""
        calculus = self.beyond(start)
        expansion = calculus.scalar(self.body)
        if self.pair:
            if not is_zero(calculus.scalar(self.pair[0]).limit()):
                raise Undecided("the terms are not shown to tend to 0")
            # The pairs are every other term of a sum over t.
            return self.numbers.divide(expansion.total(is_sum=True), Fraction(2))
        if self.op == "sum" and any(t.op in _DEAR_FAR_OUT for t in subterms(self.body)):
            return tail_sum(expansion, start)
        return expansion.total(self.is_discrete) if self.is_total else expansion.supremum()

    def sign_beyond(self, start: Number) -> int | None:
        calculus = self.beyond(start)
        with suppress(Undecided):
            return calculus.scalar(self.body).sign()
        return calculus.logarithm(self.body)[0]

    def joined(self, parts: list[Number], last: Number) -> Number:
        """The value of the whole, from those of the pieces up to the last cut."""
        numbers = self.numbers
        tails = [self.tail(last)] if self._term.args[2] is INFINITY else []
        if self.is_total:
            total = numbers.total(parts + tails)
            return numbers.exp(total) if self.op == "prod" else total
        best = reduce(numbers.maximum, parts)
        for _, highest in map(numbers.interval, tails):
            best = numbers.hull(best, numbers.maximum(best, Interval(highest, highest)))
        return negative(best) if self.op == "inf" else best

    def has_sign(self, low: Number, high: Number) -> bool:
        return sign(self.plainly(self.body, low, high)) != 0

    def is_monotone(self, low: Number, high: Number) -> bool:
        """Whether the body has a derivative of one strict sign, with each min and max decided."""
        body = self.body
        self.plainly(body, low, high)  # it is defined, which its derivative does not show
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
    """The term is enclosed from its pieces, and its tail past the last cut."""
    term, integrand, cuts = _opened(step, ("sum", "prod", "integral", "sup", "inf"))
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
            if integrand.is_monotone(a, b) if is_holder else integrand.has_sign(a, b):
                continue
        raise Rejected("a piece is not shown to be free of other zeros")
    if holders != 1 or (term.args[2] is INFINITY and not integrand.sign_beyond(cuts[-1])):
        raise Rejected("exactly one piece must hold the root")
    return require_given(step, term, around)
