"""Orders between scalars, and definedness, at an index that is large enough."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from itertools import product

from ...kernel.language.binding import apply, fresh, substitute
from ...kernel.language.domains import sufficient
from ...kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    conjuncts,
    gap,
    make,
    negation,
    number,
    subterms,
)
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..induction.families import simplified
from ..matching import is_quick
from ..polynomials.plausible import is_plausible
from ..proof import Effort
from .expansions import Expansions
from .sizes import Sizes, is_unknown, unknowns_in
from .tails import Large, Opened, at_most, folded, instance_at

_HALF = ONE / number(2)


class Tail:
    """A fixed large index k, with what the premises say there and at the indices that `reads` has.

    `reads` are lambdas. A term varies if it depends on k or on the precision.
    """

    def __init__(self, opened: Opened, reads: Iterable[Term], sort: str = "integer") -> None:
        self.opened, self.large = opened, Large(opened.proof, "k", sort)
        self.proof, self.k = self.large.proof, self.large.variable
        self._larges = {x.variable: x for x in (self.large, opened.precision) if x}
        self._open: set[Term] = set()
        self._failed: set[Term] = set()
        self.facts: list[Term] = []
        named = opened.base.scope.names.meanings.values()
        self.parameters = frozenset[Term]().union(*(x.free for x in named if isinstance(x, Term)))
        self.large.assume_at_least(ONE)
        self.proof.note(make(">=", self.k, ONE))
        terms = [term for read in reads for term in unknowns_in(apply(read, self.k))]
        offsets = (self.proof.scope.normal.value(t.args[-1] - self.k) for t in terms if t.is_scalar)
        whole = dict.fromkeys([0, *(int(x) for x in offsets if x and x.denominator == 1)])
        for offset, (rule, start) in product(whole, opened.rules()):
            if instance := instance_at(self.large, rule, start, offset):
                self.proof.note(instance)
                self.facts += conjuncts(instance)
        self.sizes, self._expansions = Sizes(self), Expansions(self)

    def varies(self, term: Term) -> bool:
        return not term.free.isdisjoint(self._larges)

    def key(self, term: Term) -> Hashable:
        return self.proof.scope.normal.key(term)

    def define(self, term: Term) -> bool:
        for part in subterms(term) if not self.proof.scope.is_defined(term) else ():
            if part.op == "if" and (branch := self._branch(part)):
                self.define(branch)
            elif self.varies(part) and not self.proof.scope.is_defined(part):
                any(all(map(self.show, way)) for way in sufficient(part))
        return self.proof.define(term)

    def show(self, goal: Term) -> bool:
        if self.proof.holds(goal):
            return True
        if goal in self._open or goal in self._failed:
            return False
        self._open.add(goal)
        try:
            is_shown = self._shown(goal)
        finally:
            self._open.remove(goal)
        if not (is_shown or self._open):
            self._failed.add(goal)
        return is_shown

    def _shown(self, goal: Term) -> bool:
        proof = self.proof
        if goal.op == "and":
            return all(map(self.show, goal.args))
        if goal.op == "defined":
            return self.define(goal.args[0])
        if not self.varies(goal):
            return self.constant(goal)
        if goal.op not in COMPARISONS or not all(map(self.define, goal.args)):
            return False
        if branches := self.branches(goal):
            return by_rewriting(proof, goal, branches, lambda _, plain: self.show(plain))
        if not goal.args[0].is_scalar:
            return False
        if goal.op == "!=":
            return any(self.show(make(op, *goal.args)) for op in "><") or self._nonzero(gap(goal))
        is_strict = goal.op in "<>"
        if goal.op in ORDERS and self._by_growth(gap(goal), is_strict) and proof.holds(goal):
            return True
        return bool(unknowns_in(goal)) and is_quick(proof, goal)

    def constant(self, goal: Term) -> bool:
        """A formula that does not vary."""
        if self.proof.holds(goal):
            return True
        base = self.opened.base
        is_named = goal.free <= self.parameters
        proof, effort = (base, Effort.NORMAL) if is_named else (self.opened.proof, Effort.QUICK)
        is_shown = is_plausible(proof, goal) and proof.establish(goal, effort)
        self.proof.scope.forget_answers()
        return is_shown

    def _nonzero(self, term: Term) -> bool:
        size = self.sizes.lower(term)
        return bool(size and size.weight is ONE) and self.proof.textbook(
            "size_of_reciprocal", x=term, E=size.exponent if size else ZERO
        )

    def _branch(self, choice: Term) -> Term | None:
        denials = filter(None, map(negation, conjuncts(choice.args[0])))
        is_settled = any(map(self.show, (choice.args[0], *denials)))
        return self.proof.scope.branch_taken(choice) if is_settled else None

    def branches(self, term: Term) -> dict[Term, Term]:
        """Each `if` that large k settles, with the branch that it is shown to equal."""
        taken = {t: self._branch(t) for t in subterms(term) if t.op == "if"}
        return {
            choice: branch
            for choice, branch in taken.items()
            if branch and self.proof.step("unfold", make("=", choice, branch), term=choice)
        }

    # Sums

    def _factored(self, term: Term) -> tuple[Term, Term]:
        """A constant, and the part that varies."""
        if not self.varies(term):
            return term, ONE
        if term.op == "neg":
            factor, part = self._factored(term.args[0])
            return -factor, part
        if term.op not in ("mul", "div") or not all(arg.is_scalar for arg in term.args):
            return ONE, term
        (a, x), (b, y) = map(self._factored, term.args)
        part = x if y is ONE else y if (x, term.op) == (ONE, "mul") else make(term.op, x, y)
        return folded(a if b is ONE else make(term.op, a, b)), part

    def _terms(self, term: Term, scale: Term) -> Iterator[tuple[Term, Term]]:
        factor, part = self._factored(term)
        if part.op == "add":
            for summand in part.args:
                yield from self._terms(summand, folded(scale * factor))
        else:
            yield folded(scale * factor), part

    def collected(self, term: Term) -> dict[Term, Term]:
        """The coefficient of each part that varies, and of 1."""
        parts: dict[Hashable, tuple[Term, list[Term]]] = {}
        for factor, part in self._terms(term, ONE):
            parts.setdefault(self.key(part), (part, []))[1].append(factor)
        totals = ((part, folded(make("add", *factors))) for part, factors in parts.values())
        return {part: c for part, c in totals if not self.proof.scope.normal.vanishes(c)}

    def summands(self, term: Term) -> list[Term]:
        """Terms with this sum, in which leading terms have cancelled: maybe just one fraction.

        A sequence of which a premise says how near it is to something is split into the two."""
        if self.sizes.is_remainder(term):
            return [term]
        found = {atom: self.sizes.error_of(atom) for atom in unknowns_in(term)}
        found |= self._expansions.remainders(term)
        errors = {atom: (error, fresh("real")) for atom, error in found.items() if error}
        split = {x: simplified(self.proof, x - error) + r for x, (error, r) in errors.items()}
        back = {r: error for error, r in errors.values()}
        self._larges |= dict.fromkeys(back, self.large)
        parts = self.collected(simplified(self.proof, replaced(term, split)))
        terms = [substitute(folded(factor * part), back) for part, factor in parts.items()]
        is_sum = all(map(self.define, terms)) and self.proof.algebra(
            make("=", term, make("add", *terms) if terms else ZERO)
        )
        return terms if is_sum else [term]

    # Signs

    def _by_growth(self, term: Term, is_strict: bool) -> bool:
        proof, goal = self.proof, make(">" if is_strict else ">=", term, ZERO)
        if all(part is ONE or self._height(part) is not None for part in self.collected(term)):
            return self._by_first_coefficient(goal)
        if term.op not in ("add", "neg") and self._by_factors(term, goal.op) and proof.holds(goal):
            return True
        summands = self.summands(term)
        if len(summands) == 1:
            is_signed = self._by_factors(summands[0], goal.op)
            return is_signed and proof.algebra(goal, summands[0] + (term - summands[0]))
        if not summands:
            return proof.holds(goal)
        leader = self.leader(term, summands, goal.op)
        return leader is not None and proof.algebra(goal, leader + (term - leader))

    def _by_factors(self, term: Term, op: str) -> bool:
        proof, goal, args = self.proof, make(op, term, ZERO), term.args
        if proof.holds(goal) or not self.varies(term) or self._height(term) is not None:
            return self.show(goal)
        if term.op == "log":
            is_large = self.show(make(">=", args[0], make("exp", _HALF)))
            is_large = is_large and proof.textbook("log_at_least", x=args[0], t=_HALF)
            return is_large and proof.algebra(goal, (term - _HALF) + _HALF)
        if term.op == "abs":
            self.show(make("!=", args[0], ZERO))
        elif term.op in ("pow", "sqrt"):
            self.show(make(op, args[0], ZERO))
        elif term.op == "neg" and args[0].op in ("mul", "div"):
            flipped = make(args[0].op, -args[0].args[0], args[0].args[1])
            return self._by_factors(flipped, op)
        elif term.op in ("mul", "div") and all(arg.is_scalar for arg in args):
            for signed in (args, [-arg for arg in args]):
                if all(self.show(make(op, factor, ZERO)) for factor in signed):
                    return proof.holds(goal) or proof.algebra(goal, make(term.op, *signed))
        return proof.holds(goal) or (is_unknown(term) and is_quick(proof, goal))

    def leader(self, term: Term, summands: list[Term], op: str) -> Term | None:
        """Half of a summand, which is at most the term and compares with 0 by `op`."""
        proof = self.proof
        rising = [x for x in summands if self.show(make(">=", x, ZERO))]
        rest = make("add", *[x for x in summands if x not in rising] or [ZERO])
        size, surplus = make("abs", rest), term - make("add", *summands)
        for x in self.sizes.largest_first(rising):
            if not self.show(make(op, x, ZERO)):
                continue
            others = [surplus, *(y for y in rising if y is not x)]
            if rest is ZERO:
                form = make("add", x * _HALF, *others)
            elif self.sizes.is_within(rest, x, _HALF):
                proof.textbook("abs_bounds", x=rest)
                proof.textbook("abs_of_nonnegative", x=x)
                whole = make("abs", x)
                form = make("add", _HALF * whole - size, size + rest, _HALF * (x - whole), *others)
            else:
                continue
            return x * _HALF if proof.algebra(at_most(x * _HALF, term), form) else None
        return None

    # Combinations of k, log(k), log(log(k)), ... and the precision

    def _height(self, part: Term) -> float | None:
        """How many logarithms are taken of k. The precision is fixed before k, so it comes last."""
        if part.op == "var" and part in self._larges:
            return 0 if part is self.k else float("inf")
        below = self._height(part.args[0]) if part.op == "log" else None
        return None if below in (None, float("inf")) else (below or 0) + 1

    def is_elementary(self, exponent: Term) -> bool:
        return all(x is ONE or self._height(x) is not None for x in self.collected(exponent))

    def _at_least(self, part: Term, bound: Term) -> bool:
        if part.op == "var":
            is_assumed = self._larges[part].assume_at_least(bound)
            self.proof.scope.forget_answers()
            return is_assumed
        is_large = self._at_least(part.args[0], make("exp", bound))
        return is_large and self.proof.textbook("log_at_least", x=part.args[0], t=bound)

    def _by_first_coefficient(self, goal: Term) -> bool:
        proof, parts = self.proof, self.collected(goal.args[0])
        last, form = parts.pop(ONE, ZERO), []
        waiting = sorted(parts, key=lambda part: self._height(part) or 0)
        while waiting and not self.constant(make(">", parts[waiting[0]], ZERO)):
            part = waiting.pop(0)
            if not (self.constant(make(">=", parts[part], ZERO)) and self._at_least(part, ZERO)):
                return False
            form.append(parts[part] * part)
        if not waiting:
            return self.constant(make(goal.op, last, ZERO)) and proof.algebra(
                goal, make("add", *form, last)
            )
        part, factor = waiting[0], parts[waiting[0]]
        slower = [x for x in waiting[1:] if self.k in x.free]
        last = make("add", last, *(parts[x] * x for x in waiting[1:] if x not in slower))
        while slower:  # each logarithm is paid for by the one before it, and one is left over
            below = make("log", part)
            debt = (parts[slower.pop(0)] if below is slower[0] else ZERO) - ONE
            if not (
                self._at_least(part, ONE)
                and self._at_least(part, (number(2) * debt / factor) ** number(2))
                and proof.textbook("outgrows_log", x=part, c=factor, d=debt)
            ):
                return False
            form.append(factor * part + debt * below)
            part, factor = below, ONE
        bound = folded((ONE - last) / factor)
        return self._at_least(part, bound) and proof.algebra(
            goal, make("add", *form, factor * (part - bound), ONE)
        )
