"""Facts that tie sums to their closed forms and to each other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ZERO, Term, gap, make, number, subterms
from ..dispatch import ORDERS
from ..identities.methods import algebra_of
from ..matching import Instance
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .families import at, distance, family_of, index_of, indexed_in, start_of
from .instances import Facts
from .principle import directly, from_start, note_by_induction, over_range
from .telescoping import scalar_sums

_TWO = number(2)


def by_closed_forms(proof: Proof, goal: Term) -> bool:
    """For a goal that is not linear in its sums, or whose sums have different ranges."""
    sums, is_noted = scalar_sums(goal), False
    for term in sums if len(sums) > 1 else ():
        from .closed_forms import antidifferences

        k, start = fresh("integer"), start_of(term)
        closed, is_exact = antidifferences(apply(term.args[0], k), k, [])[0]
        equation = make("=", at(term, k), closed - substitute(closed, {k: start}))
        is_noted |= is_exact and _note_at_limit(proof, term, k, equation)
    return is_noted and directly(proof, goal)


def _note_at_limit(proof: Proof, term: Term, k: Term, body: Term) -> bool:
    general = over_range(k, start_of(term), index_of(term), body)
    return is_plausible(proof, general) and note_by_induction(proof, general, index_of(term))


def note_multiples(proof: Proof, goal: Term) -> None:
    """Where the summand mentions the limit, a step changes it; often only by a factor."""
    for term in scalar_sums(goal):
        for other in scalar_sums(*proof.premises()):
            is_next = [distance(proof, term.args[i], other.args[i]) for i in (1, 2)] == [0, 1]
            if is_next and family_of(proof, term) != family_of(proof, other):
                if not term.args[0].free.isdisjoint(index_of(term).free):
                    from .closed_forms import ratio_of

                    k = fresh("integer")
                    ratio = ratio_of(apply(term.args[0], k), apply(other.args[0], k), k)
                    if ratio:
                        _note_at_limit(
                            proof, other, k, make("=", at(term, k), ratio * at(other, k))
                        )


def note_growing_bases(proof: Proof, goal: Term) -> None:
    """A step that raises the base of a power, such as n^n, does not lower the power."""
    for new in (t for t in indexed_in(goal) if t.op == "pow" and t.is_scalar):
        for old in (t for t in indexed_in(*proof.premises()) if t.op == "pow" and t.is_scalar):
            (x, a), y = old.args, new.args[0]
            if goal.op in ORDERS and (distance(proof, y, x) or 0) > 0 and x.free & a.free:
                lemma = Instance(proof, "power_monotone_in_base", x=x, y=y, a=a)
                if lemma.applies():
                    lemma.note()


def by_cauchy_schwarz(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    """If f^2 <= g*h for each term, then so for the sums. The count of terms may be one of them."""
    sums, k = scalar_sums(goal), fresh("integer")
    is_squared = any(
        t.op == "sqrt" or (t.op == "pow" and t.args[1] is _TWO) for t in subterms(goal)
    )
    for mixed in sums if is_squared else ():
        start = start_of(mixed)
        alike = [s for s in sums if s is not mixed and s.args[1:] == mixed.args[1:]]
        factors = [(at(s, k), apply(s.args[0], k)) for s in alike] + [(k - start, number(1))]
        for (p, g), (q, h) in combinations(factors, 2):
            each = (at(mixed, k), p, q), (apply(mixed.args[0], k), g, h)
            termwise = over_range(k, mixed.args[1], index_of(mixed), _semidefinite(*each[1]))
            if is_plausible(proof, termwise):
                solve = partial(_by_semidefinite_sums, goal, k, mixed, *each)
                yield partial(from_start, proof, goal, index_of(mixed), start, solve)


def _semidefinite(x: Term, p: Term, q: Term) -> Term:
    return make("and", make(">=", p, ZERO), make(">=", q, ZERO), make("<=", x**_TWO, p * q))


def _by_semidefinite_sums(
    goal: Term, k: Term, mixed: Term, sums: Sequence[Term], summands: Sequence[Term], proof: Proof
) -> bool:
    def step(inner: Proof, following: Term) -> bool:
        index = index_of(following.args[-1].args[0].args[0])
        old = [substitute(term, {k: shifted(index, -1)}) for term in sums]
        new = [substitute(term, {k: index}) for term in summands]
        inner.kept(Facts).gather(following)
        values = dict(zip("xpqyrs", [*old, *new], strict=True))
        if not inner.textbook("cauchy_schwarz_step", **values):
            return False
        x, p, q = (a + b for a, b in zip(old, new, strict=True))
        *signs, order = following.args
        form = gap(make("<=", x**_TWO, p * q))
        return algebra_of(inner).conclude(order, form) and all(map(inner.establish, signs))

    general = over_range(k, start_of(mixed), index_of(mixed), _semidefinite(*sums))
    return note_by_induction(proof, general, index_of(mixed), step) and directly(proof, goal)
