"""The methods for sums, and the order of their guesses."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from itertools import islice, permutations

from ...kernel.errors import KernelError
from ...kernel.language.binding import forall, fresh
from ...kernel.language.terms import ONE, ZERO, Term, conjuncts, gap, make, subterms
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..dispatch import ORDERS, Head, Stage
from ..induction.families import OPAQUE, distance, has_opaque, index_of, indexed_in
from ..induction.instances import Facts
from ..induction.invariants import note_invariants
from ..induction.principle import Solver, attempt, directly, may_follow, may_start_induction
from ..matching import is_quick
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Preparation, Proof
from ..trace import traced
from ..work import within, work_left
from .applying import applied, conclusion, is_available
from .averages import by_clearing, by_jensen
from .differences import Guesses, by_differences, with_gap
from .estimates import by_cauchy_schwarz, by_closed_bounds, by_log_gain, by_triangle
from .named import named_totals, note_last_terms, note_signs_of_totals, prove_with_sums_for_names
from .pieces import multiplied_out, summand_of, sums_in
from .potentials import ratio_between
from .premises import (
    by_spelling,
    by_subtracting,
    by_summing,
    note_conjuncts,
    note_monotone,
    note_positive,
)
from .rearranging import by_ranges, by_splitting, by_swapping
from .series import by_partial_sums, note_partial_sums, series_in

Way = Callable[[Proof, Term, Solver], Guesses]
_DEPTH = 3
_SHARE = 0.8  # induction comes next
_FOR_ANY_RELATION = (
    by_differences,
    by_splitting,
    by_ranges,
    by_spelling,
    by_subtracting,
    by_swapping,
)
_FOR_SCALAR_ORDERS = (by_triangle, by_cauchy_schwarz, by_closed_bounds, by_jensen)
_open: ContextVar[tuple[Term, ...]] = ContextVar("open_goals", default=())


def prove_sums(proof: Proof, goal: Term) -> bool:
    if not (goal.free and may_start_induction() and is_available("sum_above_differences")):
        return False
    if not (has_opaque(goal) or series_in(goal)) or not is_plausible(proof, goal):
        return False
    if any(goal is other for _, other in proof.search.open_goals[:-1]):
        return False
    solve = partial(_solved, depth=_DEPTH)
    if series_in(goal) and attempt(proof, partial(by_partial_sums, proof, goal, solve), _SHARE):
        return True
    if sums_in(goal) or series_in(goal):
        note_conjuncts(proof)
        attempt(proof, partial(_note_signs_of_recurrences, proof, goal), _SHARE)
        attempt(proof, partial(note_monotone, proof, goal), _SHARE / 4)
        return proof.define(goal) and attempt(proof, partial(solve, proof, goal), _SHARE)
    if _has_log_of_recurrence(goal):
        attempt(proof, partial(_note_signs_of_recurrences, proof, goal), _SHARE)
        if attempt(proof, partial(_by_last_step, proof, goal), _SHARE):
            return True
    return attempt(proof, partial(_by_guesses, proof, goal, _DEPTH), _SHARE)


def _has_log_of_recurrence(goal: Term) -> bool:
    logs = (t for t in subterms(goal) if t.op == "log")
    return goal.op in ORDERS and any(t.op == "recurrence" for t in indexed_in(*logs))


def _by_last_step(proof: Proof, goal: Term) -> bool:
    """A recurrence under a logarithm is taken one step back, as a running total is."""
    if not _has_log_of_recurrence(goal):
        return False
    facts, recurrences = proof.kept(Facts), [t for t in indexed_in(goal) if t.op == "recurrence"]
    facts.gather(goal, steps_back=int(len(recurrences) == 1))
    return proof.define(goal) and _as_unknowns(proof, goal)


def _note_signs_of_recurrences(proof: Proof, goal: Term) -> bool:
    """Once for all indices, since each potential with a root or a logarithm asks again."""
    is_curved = any(t.op in ("log", "sqrt") for t in subterms(goal))
    for term in indexed_in(goal) if is_curved else ():
        if term.op == "recurrence" and term.is_scalar:
            note_invariants(proof, term)
    sequences = {t.args[0]: t for t in subterms(goal) if t.op == "apply" and not t.is_random}
    for term in sequences.values() if is_curved else ():
        if term.is_scalar:
            note_positive(proof, term)
    return True


def _solved(proof: Proof, goal: Term, depth: int) -> bool:
    if goal.op == "and":
        return all(_solved(proof, part, depth) for part in conjuncts(goal))
    if proof.holds(goal):
        return True
    if not proof.define(goal):
        return False
    if goal.op == "=" and proof.scope.normal.vanishes(gap(goal)):
        return proof.algebra(goal)
    if not sums_in(goal) and not series_in(goal):
        return _share(partial(_by_last_step, proof, goal), 0.7) or directly(proof, goal)
    note_partial_sums(proof, goal)
    if goal.op != "=":
        _note_signs(proof, goal)
    proof.kept(Facts).gather(goal)
    is_open = goal in _open.get()
    if depth and not is_open:
        _note_steps(proof, goal, depth)
    if proof.holds(goal) or _share(partial(_as_unknowns, proof, goal), 1 if is_open else 0.7):
        return True
    return bool(depth) and not is_open and _by_guesses(proof, goal, depth)


def _share(work: Callable[[], bool], share: float = 0.5) -> bool:
    return bool(within(share * work_left(), work))


def _by_guesses(proof: Proof, goal: Term, depth: int) -> bool:
    is_scalar_order = goal.op in ORDERS and goal.args[0].is_scalar
    ways = [*_FOR_ANY_RELATION, *_FOR_SCALAR_ORDERS * is_scalar_order] if sums_in(goal) else []
    if is_scalar_order and ways:
        ways.insert(0 if named_totals(proof, goal) else 1, by_clearing)
    if is_scalar_order:  # a summed premise may bring in sums that other premises bound
        ways.insert(0 if series_in(*proof.premises()) else len(ways), by_summing)
    solve = partial(_solved, depth=depth - 1)

    def tried(way: Way) -> bool:
        try:
            return any(_share(partial(proof.attempt, x), 0.8) for x in way(proof, goal, solve))
        except KernelError:
            return False

    token = _open.set((*_open.get(), goal))
    try:
        return any(traced(way.__name__, partial(tried, way), no="gave up") for way in ways)
    finally:
        _open.reset(token)


def _as_unknowns(proof: Proof, goal: Term) -> bool:
    """From the premises as they stand, with the last step of each running total written out."""
    if not may_follow(proof, goal):
        return False
    calls = (t for t in subterms(goal) if t.op in ("log", "sqrt", "exp", "div", "pow"))
    inside = [t for t in indexed_in(*calls) if t.op in ("sum", "recurrence") and t.is_scalar]
    steps = {p.args[0]: p.args[1] for p in proof.premises() if p.op == "=" and p.args[0] in inside}
    return by_rewriting(proof, goal, steps, _for_any_values) or directly(proof, goal)


def _for_any_values(proof: Proof, goal: Term) -> bool:
    """With a real for each unknown, which the methods for roots and logarithms can vary."""
    key = proof.scope.normal.key
    terms = [t for t in subterms(goal) if t.is_scalar and t.op in (*OPAQUE, "norm")]
    distinct = {key(term): term for term in terms}
    reals = {own: fresh("real") for own in distinct}

    def abstracted(formula: Term) -> Term:
        calls = (t for t in subterms(formula) if t.op in (*OPAQUE, "norm") and t.is_scalar)
        return replaced(formula, {t: reals[key(t)] for t in calls if key(t) in reals})

    known = [p for p in proof.premises() if p.op in ORDERS and has_opaque(p)]
    known += [sign for t in terms if proof.holds(sign := make(">=", t, ZERO))]
    totals = (make(">", t, ZERO) for t in terms if t.op == "sum")
    known += [sign for sign in totals if note_signs(proof, sign) or is_quick(proof, sign)]
    guards = [guard for guard in dict.fromkeys(map(abstracted, known)) if not has_opaque(guard)]
    expanded = with_gap(goal, multiplied_out(proof, gap(goal)))
    general = abstracted(expanded)
    if has_opaque(general):
        return directly(proof, goal)
    for real in reversed(reals.values()):
        general, guards = forall(real, make("and", *guards), general), []
    is_shown = proof.generalise(general, _step) and proof.specialise(general, *distinct.values())
    return bool(is_shown) and proof.algebra(goal, gap(expanded))


def _step(proof: Proof, goal: Term) -> bool:
    return proof.attempt(partial(by_log_gain, proof, goal)) or proof.establish(goal)


def _note_steps(proof: Proof, goal: Term, depth: int) -> None:
    """A sum whose weights depend on its limit may be a multiple of the one before, plus a term."""
    for whole, before in permutations(sums_in(goal), 2):
        is_next = [distance(proof, whole.args[i], before.args[i]) for i in (1, 2)] == [0, 1]
        high = index_of(whole)
        if is_next and whole.args[0] is not before.args[0] and whole.args[0].free & high.free:
            if ratio := ratio_between(proof, whole, before):
                step = make(
                    "=", whole, ratio * before + multiplied_out(proof, summand_of(whole, high))
                )
                solve = partial(_solved, depth=0)
                if proof.holds(step) or not proof.define(step):
                    continue
                if any(guess() for guess in islice(by_differences(proof, step, solve), 1)):
                    proof.note(step)


def _examined(_: Proof) -> set[Term]:
    return set()


def note_signs(proof: Proof, goal: Term) -> bool:
    """For the sign of a term, such as one under a root or in a denominator."""
    if ZERO in goal.args:
        _note_signs(proof, goal)
        if goal.op in ("<", ">", "!=") and not proof.holds(goal):
            for whole in sums_in(goal):
                _note_first_term(proof, whole)
    return proof.holds(goal)


def _note_first_term(proof: Proof, whole: Term) -> None:
    """A running total of terms that are not negative is at least the first of them."""
    if not (whole.is_scalar and proof.holds(make(">=", whole, ZERO))):
        return
    values = dict(zip("Xmn", whole.args, strict=True))
    split = conclusion("sum_first", **values)
    first, others = split.args[1].args
    above = make(">=", whole, first)
    if not proof.holds(above) and is_quick(proof, make("<=", *whole.args[1:])):
        later = dict(zip("Xmn", others.args, strict=True))
        if applied(proof, "sum_first", **values) and (
            applied(proof, "sum_nonnegative", is_quick, **later)
        ):
            proof.algebra(above, gap(split) + others)
    if proof.holds(above):
        proof.note(above)


def _note_signs(proof: Proof, goal: Term) -> None:
    examined = proof.kept(_examined)
    for whole in sums_in(goal) if goal.free else ():
        if whole.is_scalar and whole.free and whole not in examined:
            examined.add(whole)
            sign = make(">=", whole, ZERO)
            if proof.scope.is_defined(whole) and proof.holds(sign):
                continue
            if is_plausible(proof, sign):
                values = dict(zip("Xmn", whole.args, strict=True))
                if applied(proof, "sum_nonnegative", is_quick, **values):
                    proof.note(sign)


def note_small_products(proof: Proof, goal: Term) -> bool:
    """For a divisor such as a bias correction, which is 1 less a product."""
    for whole in (t for t in subterms(goal) if t.op == "prod" and t.is_scalar and t.free):
        below = make("<", whole, ONE)
        if below not in proof.premises() and is_plausible(proof, below):
            values = dict(zip("amn", whole.args, strict=True))
            if within(_SHARE * work_left(), partial(applied, proof, "product_below_one", **values)):
                proof.note(below)
    return False


METHODS = (
    Preparation(note_small_products, Head.UNEQUAL, Stage.EARLY, Effort.NORMAL),
    Preparation(note_signs, Head.ORDER | Head.UNEQUAL, Stage.EARLY, Effort.QUICK),
    Preparation(note_signs_of_totals, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Preparation(note_last_terms, Head.ANY_ORDER | Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_sums, Head.ANY_ORDER | Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(
        prove_with_sums_for_names, Head.ANY_ORDER | Head.ANY_EQUATION, Stage.LAST, Effort.NORMAL
    ),
)
