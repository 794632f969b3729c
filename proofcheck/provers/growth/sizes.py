"""Bounds on the size of a term at a large index, from above and from below."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cmp_to_key
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.language.relations import length
from ...kernel.language.terms import ONE, ZERO, Term, is_integer, make, number, subterms, zeros
from ...sampling.rewriting import replaced
from ..dispatch import ORDERS
from ..induction.families import simplified
from ..proof import Effort
from .tails import at_most, by_adding, folded

if TYPE_CHECKING:
    from .orders import Tail

_UNKNOWN = ("apply", "recurrence", "coupled", "sum", "prod", "sup", "inf", "call", "grad")
_TWO = number(2)
_HALF = ONE / _TWO
_FEW_SUMMANDS = 3


def is_unknown(term: Term) -> bool:
    """Whether only premises can tell its size."""
    return term.op in _UNKNOWN


def unknowns_in(term: Term) -> list[Term]:
    return [part for part in subterms(term) if is_unknown(part)]


class Size(NamedTuple):
    exponent: Term
    weight: Term = ONE  # the sizes of the unknown factors of what it is to be compared with

    @property
    def value(self) -> Term:
        return make("exp", self.exponent) * self.weight


class Sizes:
    """Each size that is returned has been shown to bound the term."""

    def __init__(self, tail: Tail) -> None:
        self._tail, self._proof = tail, tail.proof
        self._found: dict[tuple[Term, bool], Size | None] = {}
        self._weights: list[Term] = []
        self._remainders: set[Term] = set()
        orders = (fact for fact in tail.facts if fact.op in ORDERS and fact.args[0].is_scalar)
        self._orders = [f.args if f.op in ("<", "<=") else f.args[::-1] for f in orders]

    def upper(self, term: Term) -> Size | None:
        return self._remembered(term, True, self._upper)

    def lower(self, term: Term) -> Size | None:
        return self._remembered(term, False, self._lower)

    def _remembered(
        self, term: Term, is_upper: bool, find: Callable[[Term], Size | None]
    ) -> Size | None:
        if (term, is_upper) not in self._found:
            self._found[term, is_upper] = None  # premises may bound terms in a circle
            size = find(term) if self._tail.define(term) else None
            if size and self._proof.holds(_bound(term, size, is_upper)):
                self._found[term, is_upper] = size
        return self._found[term, is_upper]

    def note_bound(self, remainder: Term, bound: Term) -> None:
        """That the size of the one has been shown to be at most the other."""
        self._remainders.add(remainder)
        self._orders.append((length(remainder), bound))

    def is_remainder(self, term: Term) -> bool:
        return term in self._remainders

    def compare_with(self, term: Term) -> None:
        """The unknown factors of this term are to stand in bounds as they are."""
        if term.op in ("mul", "abs", "neg") or _is_small_power(term):
            for factor in term.args:
                self.compare_with(factor)
        elif term.op == "div" and not unknowns_in(term.args[1]):
            self.compare_with(term.args[0])
        elif unknowns_in(term) and self._tail.varies(term):
            self._weights.append(term.args[0] if term.op == "norm" else term)

    def is_within(self, small: Term, large: Term, factor: Term) -> bool:
        """Show that the size of one is at most a positive factor times that of the other."""
        if self._vanishes(small):
            bound = factor * length(large)
            return self._tail.define(large) and self._proof.algebra(
                at_most(length(small), bound), bound - length(small)
            )
        proof, above, below = self._proof, self.upper(small), self.lower(large)
        if not (above and below and self._tail.key(above.weight) == self._tail.key(below.weight)):
            return False
        scale = factor.args[0] if factor.op == "exp" else make("log", factor)
        target = Size(scale + below.exponent, below.weight)
        if not self._raised(small, above, target.exponent):
            return False
        if factor.op != "exp":
            proof.textbook("exp_of_log", x=factor)
        proof.textbook("exp_of_sum", x=scale, y=below.exponent)
        whole, split = make("exp", target.exponent), make("exp", scale)
        form = make(
            "add",
            target.value - length(small),
            (split * make("exp", below.exponent) - whole) * below.weight,
            (factor - split) * below.value,
            factor * (length(large) - below.value),
        )
        return proof.algebra(at_most(length(small), factor * length(large)), form)

    def _vanishes(self, term: Term) -> bool:
        """Zero has no size of the form exp(E), so it is a case of its own."""
        proof, zero = self._proof, zeros(term.shape)
        if unknowns_in(term) or not (
            self._tail.define(term) and self._tail.show(make("=", term, zero))
        ):
            return False
        proof.step("congruence", make("=", length(term), length(zero)))
        if not proof.establish(make("=", length(zero), ZERO)):
            return False
        return proof.algebra(
            make("=", length(term), ZERO), length(term) - length(zero) + length(zero)
        )

    def factor_between(self, small: Term, large: Term) -> Term | None:
        """Show `is_within` for some factor that does not depend on k."""
        if self._vanishes(small):
            return ONE if self.is_within(small, large, ONE) else None
        is_sum = small.op == "add" and small.is_scalar and unknowns_in(small)
        summands = self._monomials(small) if is_sum and not self._is_bounded(small) else []
        if len(summands) > _FEW_SUMMANDS and (factor := self._termwise(small, summands, large)):
            return factor
        return self._factor_by_sizes(small, large)

    def _monomials(self, term: Term) -> list[Term]:
        """Its summands, with the numerator of a single fraction taken apart."""
        summands = self._tail.summands(term)
        if len(summands) == 1:
            [(part, scale)] = self._tail.collected(summands[0]).items()
            if part.op == "div":
                above, below = part.args
                parts = self._tail.collected(above).items()
                return [scale * c * self._cancelled(x, below) for x, c in parts]
        return summands

    def _cancelled(self, above: Term, below: Term) -> Term:
        """A remainder that stands as a factor must stay whole."""
        is_plain = not any(t.op == "add" and unknowns_in(t) for t in subterms(above))
        is_plain = is_plain and self._remainders.isdisjoint(subterms(above))
        return simplified(self._proof, above / below) if is_plain else above / below

    def _is_bounded(self, term: Term) -> bool:
        """Whether a premise bounds the term as a whole."""
        key = self._tail.key(term)
        return any(x.op == "abs" and self._tail.key(x.args[0]) == key for x, _ in self._orders)

    def _termwise(self, term: Term, summands: list[Term], large: Term) -> Term | None:
        """The sum of a factor for each summand. That asks for no sign of a coefficient, and
        compares no two summands."""
        proof, factors, form = self._proof, [], []
        for part, coefficient in self._tail.collected(make("add", *summands)).items():
            if (factor := self._factor_by_sizes(part, large)) is None:
                return None
            sides = {"x": part, "y": length(large), "c": coefficient, "C": factor}
            if not proof.textbook("multiple_within", None, **sides):
                return None
            factors.append(length(coefficient) * factor)
            form.append((factors[-1] * length(large), coefficient * part))
        total = make("add", ZERO, *factors)
        bound = total * length(large)
        is_between = proof.algebra(
            at_most(term, bound), make("add", ZERO, *(most - x for most, x in form))
        ) and proof.algebra(
            at_most(-bound, term), make("add", ZERO, *(x + most for most, x in form))
        )
        return total if is_between and proof.textbook("abs_within", x=term, y=bound) else None

    def _factor_by_sizes(self, small: Term, large: Term) -> Term | None:
        above, below = self.upper(small), self.lower(large)
        if not (above and below):
            return None
        parts = self._tail.collected(above.exponent - below.exponent)
        fixed = [c * part for part, c in parts.items() if self._tail.k not in part.free]
        factor = make("exp", folded(make("add", ZERO, *fixed)))
        return factor if self.is_within(small, large, factor) else None

    def largest_first(self, terms: list[Term]) -> list[Term]:
        def order(x: Term, y: Term) -> int:
            a, b = self.lower(x), self.lower(y)
            return -1 if a and (not b or self._tail.show(at_most(b.exponent, a.exponent))) else 1

        return sorted(terms, key=cmp_to_key(order))

    def error_of(self, unknown: Term) -> Term | None:
        """The unknown less something known or earlier, where a premise bounds the size of that."""
        for small, _ in self._orders if unknown.is_scalar else ():
            if small.op == "abs" and (error := small.args[0]).op == "add":
                others = (x for x in unknowns_in(error) if x not in unknowns_in(unknown))
                if unknown in error.args and all(self._is_earlier(x, unknown) for x in others):
                    return error
        return None

    def _is_earlier(self, first: Term, second: Term) -> bool:
        """Whether they are terms of sequences, at k and at k + 1."""
        k, key = self._tail.k, self._tail.key
        indices = [key(x.args[-1]) for x in (first, second) if x.op == "apply"]
        return indices == [key(k), key(k + ONE)]

    # One bound from another

    def _raised(self, term: Term, size: Size, exponent: Term) -> bool:
        return self._tail.show(at_most(size.exponent, exponent)) and self._proof.textbook(
            "size_at_most", x=length(term), E=size.exponent, F=exponent, w=size.weight
        )

    def _through(self, term: Term, other: Term, is_upper: bool) -> Size | None:
        """The bound of another term, which is at least as large, or at most."""
        size = self.upper(other) if is_upper else self.lower(other)
        if size is None:
            return None
        proof, pair = self._proof, (length(term), length(other))
        order = at_most(*(pair if is_upper else pair[::-1]))
        for bare in (term, other):
            if bare.is_scalar and proof.holds(make(">=", bare, ZERO)):
                proof.textbook("abs_of_nonnegative", x=bare)
        is_ordered = proof.holds(order) or self._is_ordered(order)
        bounds = _bound(term, size, is_upper), _bound(other, size, is_upper)
        return size if is_ordered and by_adding(proof, bounds[0], order, bounds[1]) else None

    def _is_ordered(self, order: Term) -> bool:
        proof = self._proof
        left, right = (side.args[0] for side in order.args)
        if right.op in ("abs", "norm") and right is order.args[0]:
            return proof.textbook("abs_bounds", x=right)
        if left.shape == right.shape and proof.holds(make("=", left, right)):
            return proof.step("congruence", make("=", *order.args))
        if right.is_scalar and left.is_scalar and proof.holds(make("=", left, -right)):
            proof.textbook("abs_of_negative", x=right)
            proof.step("congruence", make("=", length(left), length(-right)))
            return by_adding(
                proof,
                order,
                at_most(length(left), length(-right)),
                at_most(length(-right), length(right)),
            )
        if not right.is_scalar and left.shape == right.shape:
            if proof.holds(make("=", left, -right)):
                return proof.textbook("norm_of_negative", X=right) and proof.holds(order)
        if right.is_scalar:
            proof.textbook("abs_bounds", x=right)
            last = at_most(right, order.args[1])
            if proof.holds(first := at_most(order.args[0], right)):
                return by_adding(proof, order, first, last)
            first = at_most(left, right) if left.is_scalar else first
            if proof.holds(first) and proof.holds(at_most(order.args[0], left)):
                return by_adding(proof, order, at_most(order.args[0], left), first, last)
        return proof.establish(order, Effort.NORMAL)

    def _alike(self, term: Term) -> Term | None:
        """A simpler term of just the same size."""
        tail, proof, args = self._tail, self._proof, term.args
        if branches := tail.branches(term):
            plain = replaced(term, branches)
            return plain if proof.step("congruence", make("=", term, plain)) else None
        if term.op in ("neg", "abs", "norm", "transpose"):
            return args[0]
        if term.op == "sqrt" and term.is_scalar:
            return args[0] ** _HALF if proof.textbook("root_is_half_power", x=args[0]) else None
        if term.op == "div" and args[0] is not ONE:
            return ONE / args[1] * args[0]
        if _is_small_power(term) and not self._is_positive(args[0]):
            count = args[1].data
            return args[0] if count == 1 else args[0] * args[0] ** number(count - 1)
        return None

    def _is_positive(self, term: Term) -> bool:
        return term.is_scalar and not unknowns_in(term) and self._tail.show(make(">", term, ZERO))

    def _exact(self, term: Term) -> Size | None:
        tail, proof, args = self._tail, self._proof, term.args
        if any(w.shape == term.shape and tail.key(w) == tail.key(term) for w in self._weights):
            proof.step("evaluate", make("=", make("exp", ZERO), ONE))
            size = Size(ZERO, length(term))
            error = (make("exp", ZERO) - ONE) * size.weight
            return size if proof.algebra(make("=", size.value, size.weight), error) else None
        if term.op == "exp":
            return Size(args[0]) if proof.textbook("abs_of_nonnegative", x=term) else None
        if not term.is_scalar or (term.op in ("add", "mul", "div", "neg") and tail.varies(term)):
            return None
        if term.op == "pow" and tail.varies(term):
            is_plain = tail.varies(args[1]) or tail.is_elementary(make("log", args[0]))
            if is_plain and self._is_positive(args[0]):
                proof.textbook("size_of_power", x=args[0], p=args[1])
                return Size(args[1] * make("log", args[0]))
        elif not tail.varies(term) or tail.is_elementary(make("log", term)):
            is_named = term.free <= self._tail.parameters or tail.varies(term)
            if is_named and self._is_positive(term) and proof.textbook("size_of_positive", x=term):
                return Size(make("log", term))
        return None

    def _log_between(self, term: Term) -> tuple[Term, Term] | None:
        if not (term.is_scalar and self._tail.show(make(">", term, ZERO))):
            return None
        low, high = self.lower(term), self.upper(term)
        if not (low and high and low.weight is high.weight is ONE):
            return None
        is_shown = self._proof.textbook("log_between", x=term, E=low.exponent, F=high.exponent)
        return (low.exponent, high.exponent) if is_shown else None

    def _of_power(self, term: Term, is_upper: bool) -> Size | None:
        """For a constant exponent, and a base of which both bounds grow alike."""
        tail, (base, p) = self._tail, term.args
        ends = None if tail.varies(p) else self._log_between(base)
        if ends is None or set(tail.collected(ends[1] - ends[0])) - {ONE}:
            return None
        self._proof.textbook("power_between", x=base, p=p, E=ends[0], F=ends[1])
        slack = make("abs", p) * (ends[1] - ends[0])
        return Size(p * ends[0] + slack if is_upper else p * ends[0] - slack)

    # From above

    def _upper(self, term: Term) -> Size | None:
        tail, proof, args = self._tail, self._proof, term.args
        if size := self._exact(term) or self._by_premises(term):
            return size
        if not tail.varies(term):
            if term.is_scalar:
                return Size(length(term)) if proof.textbook("size_of_constant", x=term) else None
            proof.textbook("size_of_constant", x=length(term))
            proof.textbook("abs_of_nonnegative", x=length(term))
            size, twice = Size(length(length(term))), length(length(term))
            steps = at_most(length(term), twice), at_most(twice, size.value)
            return size if by_adding(proof, _bound(term, size, True), *steps) else None
        if other := self._alike(term):
            return self._through(term, other, True)
        if term.op == "mul":
            return self._of_product(term)
        if term.op == "div":
            size = self.lower(args[1])
            if size and size.weight is ONE:
                proof.textbook("size_of_reciprocal", x=args[1], E=size.exponent)
                return Size(-size.exponent)
        elif term.op == "add" or (term.is_scalar and self.error_of(term)):
            return self._of_sum(term)
        elif term.op == "pow" and term.is_scalar:
            return self._of_power(term, True) or self._of_root(term)
        sizes = (self._through(term, other, True) for other in self._majorants(term))
        return next(filter(None, sizes), None)

    def _by_premises(self, term: Term) -> Size | None:
        tail, best = self._tail, None
        for small, large in self._orders if unknowns_in(term) or term in self._remainders else ():
            if small.op == "pow" and small.args[1] is _TWO and term.op != "pow":
                small, large = small.args[0], make("sqrt", large)
            bare = small.args[0] if small.op in ("abs", "norm") else small
            if bare.shape != term.shape or tail.key(bare) != tail.key(term):
                continue
            if bare is not small or large.op == "sqrt" or tail.show(make(">=", term, ZERO)):
                size = self._through(term, large, True)
                if size and not (best and tail.show(at_most(best.exponent, size.exponent))):
                    best = size
        return best

    def _majorants(self, term: Term) -> Iterator[Term]:
        if term.op == "log" and (ends := self._log_between(term.args[0])):
            self._proof.note(make("and", at_most(ends[0], term), at_most(term, ends[1])))
            if self._proof.textbook("abs_between", x=term, a=ends[0], b=ends[1]):
                yield length(ends[0]) + length(ends[1])
        elif term.op in ("min", "max"):
            yield make("add", *map(length, term.args))
        elif term.op == "floor":
            yield length(term.args[0]) + ONE
        elif term.op in ("tanh", "sin", "cos"):
            yield ONE
        elif not term.is_scalar:  # a premise may say how near it is to something
            for small, _ in self._orders:
                if small.op == "norm" and term in small.args[0].args and small.args[0].op == "add":
                    rest = [part for part in small.args[0].args if part is not term]
                    yield small + length(make("add", *rest))
        if is_unknown(term):
            yield from (weight for weight in self._weights if term in subterms(weight))

    def _of_product(self, term: Term) -> Size | None:
        proof, (x, y) = self._proof, term.args
        first, second = self.upper(x), self.upper(y)
        if not (first and second):
            return None
        if x.is_scalar and y.is_scalar:
            proof.textbook("abs_of_product", x=x, y=y)
        elif x.is_scalar or y.is_scalar:
            proof.textbook("norm_scaled", c=x if x.is_scalar else y, X=y if x.is_scalar else x)
        elif not term.is_scalar:
            proof.textbook("norm_product", X=x, Y=y)
        sides = {"x": length(x), "y": length(y), "z": length(term)}
        bounds = {"E": first.exponent, "F": second.exponent, "v": first.weight, "w": second.weight}
        return (
            _product(first, second)
            if proof.textbook("size_of_product", None, **sides, **bounds)
            else None
        )

    def _of_root(self, term: Term) -> Size | None:
        """A power of which the base may vanish, or be negative."""
        tail, proof, (base, p) = self._tail, self._proof, term.args
        if not tail.show(make(">=", p, ZERO)):
            return None
        if not tail.varies(base) and is_integer(p):
            size = length(base)
            ratio = size if tail.constant(make("!=", base, ZERO)) else (ONE + size) / _TWO
            is_below = tail.constant(at_most(size, ratio)) or tail.constant(
                at_most(size, ratio := size + ONE)
            )
            if is_below and proof.textbook("abs_of_power", x=base, r=ratio, k=p):
                return self._through(term, ratio**p, True)
        elif tail.show(make(">=", base, ZERO)) and (inner := self.upper(base)):
            if inner.weight is ONE and proof.textbook(
                "size_of_root", x=base, p=p, E=inner.exponent
            ):
                return Size(p * inner.exponent)
        return None

    def _of_sum(self, term: Term) -> Size | None:
        parts = self._tail.summands(term) if term.is_scalar else list(term.args)
        if len(parts) < 2:
            return self._through(term, parts[0] if parts else ZERO, True)
        total, size = parts[0], self.upper(parts[0])
        for part in parts[1:]:
            other = self.upper(part)
            size = size and other and self._of_two(total, size, part, other)
            total = total + part
        if size is None:
            return None
        self._found[total, True] = size
        return size if total is term else self._through(term, total, True)

    def _of_two(self, x: Term, first: Size, y: Term, second: Size) -> Size | None:
        proof = self._proof
        if self._tail.key(first.weight) != self._tail.key(second.weight):
            return None
        for top in self._above_both(first.exponent, second.exponent):
            if self._raised(x, first, top) and self._raised(y, second, top):
                if x.is_scalar:
                    proof.textbook("abs_of_sum", x=x, y=y)
                else:
                    proof.textbook("norm_sum", X=x, Y=y)
                sides = {"x": length(x), "y": length(y), "z": length(x + y)}
                if proof.textbook("size_of_sum", None, **sides, E=top, w=first.weight):
                    return Size(top + ONE, first.weight)
        return None

    def _above_both(self, first: Term, second: Term) -> Iterator[Term]:
        tail = self._tail
        difference = tail.collected(first - second)
        offset = difference.pop(ONE, ZERO)
        for sign, exponent in ((ONE, first), (-ONE, second)):
            if difference and tail.show(make(">", sign * (first - second), ZERO)):
                yield exponent
        self._proof.textbook("abs_bounds", x=offset)
        # Where parameters decide which grows faster, the larger coefficient of each part serves.
        excess = [make("max", c, ZERO) * part for part, c in difference.items()]
        yield make("add", second, length(offset), *excess)

    # From below

    def _lower(self, term: Term) -> Size | None:
        tail, proof, args = self._tail, self._proof, term.args
        if size := self._exact(term):
            return size
        if not tail.varies(term):
            is_nonzero = term.is_scalar and tail.constant(make("!=", term, ZERO))
            is_new = is_nonzero and term.op != "abs"
            return self._through(term, length(term), False) if is_new else None
        if not term.is_scalar or term.op == "norm":
            return None
        if other := self._alike(term):
            return self._through(term, other, False)
        if term.op == "mul":
            first, second = self.lower(args[0]), self.lower(args[1])
            if not (first and second and args[0].is_scalar):
                return None
            sides = {"x": args[0], "y": args[1], "E": first.exponent, "F": second.exponent}
            proof.textbook("least_size_of_product", None, **sides, v=first.weight, w=second.weight)
            return _product(first, second)
        if term.op == "div" and (size := self.upper(args[1])) and size.weight is ONE:
            proof.textbook("least_size_of_reciprocal", x=args[1], E=size.exponent)
            return Size(-size.exponent)
        if term.op == "pow":
            return self._of_power(term, False)
        sizes = (self._through(term, other, False) for other in self._minorants(term))
        return next(filter(None, sizes), None)

    def _minorants(self, term: Term) -> Iterator[Term]:
        tail = self._tail
        if term.op == "log" and (ends := self._log_between(term.args[0])):
            if tail.show(make(">", ends[0], ZERO)):
                yield ends[0]
        elif term.op == "add" or self.error_of(term):
            summands = tail.summands(term)
            if len(summands) == 1:
                yield summands[0]
            elif summands and (leader := tail.leader(term, summands, ">=")):
                yield leader
            elif summands and (leader := tail.leader(-term, [-x for x in summands], ">=")):
                if self._through(-term, leader, False) and self._proof.textbook(
                    "abs_of_negative", x=term
                ):
                    self._proof.textbook("abs_bounds", x=-term)
                    self._found[-term, False] = self.lower(leader)
                    yield -term
        for small, large in self._orders if unknowns_in(term) else ():
            if tail.key(large) == tail.key(term) and tail.show(make(">", small, ZERO)):
                yield small


def _bound(term: Term, size: Size, is_upper: bool) -> Term:
    return at_most(length(term), size.value) if is_upper else at_most(size.value, length(term))


def _product(first: Size, second: Size) -> Size:
    return Size(first.exponent + second.exponent, folded(first.weight * second.weight))


def _is_small_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data in range(1, 5)
