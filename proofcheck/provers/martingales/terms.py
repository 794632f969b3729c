"""Means of squares and products of many terms, and of the exponential of a bounded one."""

from __future__ import annotations

from itertools import permutations

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.terms import INFINITY, ZERO, Term, gap, make, number, subterms
from ...sampling.rewriting import replaced_everywhere
from ..induction.families import at, distance, simplified
from ..matching import Instance, is_quick
from ..proof import Proof
from ..sums.applying import applied, conclusion, innermost_index
from .closing import weight
from .events import relation_of
from .increments import bounds_of, stated_means
from .steps import moved_on, note_linearity, note_theorem, on_time

_TWO = number(2)
_MOST_MEANS = 4


def _range_of(whole: Term) -> dict[str, Term]:
    return dict(zip("zmn", whole.args, strict=True))


def _has_fixed_range(term: Term, op: str) -> bool:
    return term.op == op and term.is_random and not any(x.is_random for x in term.args[1:])


def note_square(proof: Proof, mean: Term) -> bool:
    """Orthogonality for the square of a sum, and Doob's inequality for that of a `sup`."""
    inside = mean.args[0]
    if _has_fixed_range(inside, "sup"):
        return _note_greatest_square(proof, inside)
    if inside.op != "pow" or inside.args[1] is not _TWO:
        return False
    base = inside.args[0]
    if _has_fixed_range(base, "sup"):
        return note_theorem(proof, "doob_l2", M=base.args[0], m=base.args[1], n=base.args[2])
    whole, scale = _unscaled(base.args[0] if base.op in ("norm", "abs") else base)
    if not _has_fixed_range(whole, "sum") or whole.shape[1] != 1:
        return False
    name = "orthogonal_scalar_differences" if whole.is_scalar else "orthogonal_differences"
    adapted = on_time(proof, whole)
    if not note_theorem(proof, name, **_range_of(adapted)):
        return False
    plain = _square(whole)
    if adapted is not whole:
        k = fresh("integer")
        squares = bind([k], make("E", _square(apply(whole.args[0], k))))
        moved_on(proof, make("sum", squares, *whole.args[1:]))
        same = make("=", make("E", plain), make("E", _square(adapted)))
        if proof.step("congruence", same):
            proof.note(same)
    if plain is inside:
        return True
    scaled = scale**_TWO * plain
    note_linearity(proof, make("E", scaled))
    return Instance(proof, "mean_equal", X=inside, Y=scaled).note()


def _note_greatest_square(proof: Proof, greatest: Term) -> bool:
    """The greatest square is at most the square of the greatest size, which Doob bounds."""
    squares, low, high = greatest.args
    k = fresh("integer")
    each = apply(squares, k)
    if each.op != "pow" or each.args[1] is not _TWO or high is INFINITY:
        return False
    base = each.args[0]
    sizes = bind([k], base if base.op in ("abs", "norm") else make("abs", base))
    top = make("sup", sizes, low, high)
    order, middle = make("<=", greatest, top**_TWO), (greatest + top**_TWO) / _TWO

    def below_middle(inner: Proof, goal: Term) -> bool:
        j = innermost_index(inner)
        size = apply(sizes, j)
        room, same = top - size, make("=", size**_TWO, apply(squares, j))
        form = (greatest - top**_TWO) / _TWO + room**_TWO + _TWO * room * size
        form += same.args[0] - same.args[1]
        is_below = applied(inner, "term_between_extremes", a=sizes, m=low, j=j, n=high)
        return is_below and inner.establish(same) and inner.algebra(goal, form)

    def solve(case: Proof) -> bool:
        return case.holds(order) or (
            applied(case, "sup_below_bound", below_middle, a=squares, m=low, n=high, b=middle)
            and case.algebra(order, _TWO * (middle - greatest))
        )

    return (
        note_theorem(proof, "doob_l2", M=sizes, m=low, n=high)
        and proof.cases(order, order, solve)
        and Instance(proof, "mean_order", X=greatest, Y=top**_TWO).note()
    )


def _square(term: Term) -> Term:
    return (term if term.is_scalar else make("norm", term)) ** _TWO


def _unscaled(term: Term) -> tuple[Term, Term]:
    """The term without its fixed factors, and their product."""
    if term.op in ("mul", "div"):
        for rest, factor in (term.args, term.args[::-1])[: 1 + (term.op == "mul")]:
            if factor.is_scalar and not factor.is_random:
                core, scale = _unscaled(rest)
                return core, make(term.op, scale, factor)
    return term, number(1)


def note_product(proof: Proof, mean: Term) -> bool:
    """For independent terms: the mean of their product, or the chance that all are 0."""
    whole, name = mean.args[0], "product_of_independent_terms"
    event = relation_of(whole)
    if event and event.op == "=" and event.args[1] is ZERO and event.args[0].is_scalar:
        whole, name = event.args[0], "independent_terms_vanish"
    if not _has_fixed_range(whole, "prod" if event is None else "sum"):
        return False
    if not note_theorem(proof, name, **_range_of(whole)):
        return False
    factors, low, high = conclusion(name, **_range_of(whole)).args[1].args
    k = fresh("integer")
    for value in stated_means(proof, k):
        if note_theorem(proof, "equal_factors", a=factors, b=bind([k], value), m=low, n=high):
            break
    return True


def note_exponential(proof: Proof, mean: Term) -> bool:
    """Hoeffding's lemma, where the exponent is a multiple of a term that has bounds."""
    inside, *time = mean.args
    if inside.op != "exp":
        return False
    term, scale = _unscaled(inside.args[0])
    bounds = bounds_of(proof, term)
    if bounds is None:
        return False
    values = {"X": term, "t": simplified(proof, scale), "a": bounds[0], "b": bounds[1]}
    if time:
        return note_theorem(proof, "conditional_hoeffding_lemma", k=time[0], **values)
    return note_theorem(proof, "hoeffding_lemma", **values)


def note_monotone(proof: Proof, goal: Term, means: list[Term]) -> bool:
    """For the means of one expression in declared sequences, at two times."""
    scalars = [mean for mean in means if mean.is_scalar]
    for early, late in permutations(scalars[:_MOST_MEANS], 2):
        values = [t for t in subterms(late.args[0]) if t.op == "apply" and t.args[0].is_random]
        starts = [t for t in subterms(early.args[0]) if t.op == "apply" and t.args[0].is_random]
        if not (values and starts):
            continue
        k, low, high = fresh("integer"), starts[0].args[1], values[0].args[1]
        if low.is_random or high.is_random:
            continue
        # Other means, or a single step, suggest a descent lemma, which this would starve of work.
        is_bare = len(means) == 2 and distance(proof, high, low) is None
        if late.args[0] is not values[0] and not is_bare:
            continue
        changes = {x: at(x, k) for x in values if x.args[1] is high}
        body = replaced_everywhere(late.args[0], changes)
        if apply(bind([k], body), low) is early.args[0] and is_quick(proof, make("<=", low, high)):
            is_rising = proof.holds(make(">", weight(proof, gap(goal), late), ZERO))
            is_rising &= goal.op != "="
            process = bind([k], -body if is_rising else body)
            if not note_theorem(proof, "supermartingale_means", M=process, m=low, n=high):
                return False
            for time in (low, high):
                note_linearity(proof, make("E", apply(process, time)))
            return True
    return False
