"""The methods for goals about functions, maps and sets of a class."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...kernel.language.relations import inner
from ...kernel.language.terms import (
    OPERATORS,
    TAKES_FUNCTION,
    ZERO,
    Term,
    gap,
    make,
    number,
    subterms,
)
from ..dispatch import Head, Stage
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..matching import is_quick
from ..proof import Effort, Method, Proof
from .equations import is_shown
from .family import FIRST_UNKNOWN, unknowns_in
from .gathering import Gathering, has_function, is_about_parameters
from .gradients import gradient_equation
from .parameters import Samples, Ties, parameters_of
from .scaling import scaled_multipliers
from .table import Table
from .unrolling import INDEXED
from .writing import Writer

_MOST_UNKNOWNS = 8
_TWO = number(2)


def prove_order(proof: Proof, goal: Term) -> bool:
    if not (_concerns_classes(proof, goal) and proof.define(goal)):
        return False
    reaches = (0, 1) if any(t.op in INDEXED and t.args[-1].free for t in subterms(goal)) else (0,)
    return any(prove_from(Gathering(proof, [goal], reach), goal) for reach in reaches)


def prove_equation(proof: Proof, goal: Term) -> bool:
    left, right = goal.args
    if left.shape[1] != 1 or not (_concerns_classes(proof, goal) and proof.define(goal)):
        return False
    known = Gathering(proof, [goal])
    if equality := known.equations.equality(left, right):
        return is_shown(proof, equality)
    if left.is_scalar and all(prove_from(known, make(op, left, right)) for op in ("<=", ">=")):
        return proof.textbook("antisymmetry", x=left, y=right)
    square = make("<=", inner(gap(goal), gap(goal)), ZERO)
    return prove_from(known, square) and proof.textbook("zero_gram", X=gap(goal))


def prove_named_relation(proof: Proof, goal: Term) -> bool:
    """It follows from another by a lemma, or else its definition holds."""
    meaning = OPERATORS[goal.op].definition if goal.op in TAKES_FUNCTION else None
    if meaning is None or not all(proof.define(a) for a in goal.args if a.op != "lambda"):
        return False
    if goal.op == "convex" and (known := Gathering(proof, []).relations.get(goal)):
        return is_shown(proof, known)
    if proof.effort == Effort.QUICK:
        return False
    return proof.establish(meaning(*goal.args)) and proof.step("definition", goal, of=goal)


def prove_gradient_defined(proof: Proof, goal: Term) -> bool:
    term = goal.args[0]
    is_written_out = term.op == "grad" and term.args[0].op == "lambda"
    return is_written_out and proof.define(term.args[1]) and bool(gradient_equation(proof, term))


def _concerns_classes(proof: Proof, goal: Term) -> bool:
    if has_function(goal):
        return True
    is_own_goal = all(g is goal or g.op == "forall" for _, g in proof.search.open_goals)
    return (is_own_goal or not is_about_parameters(goal)) and any(
        map(has_function, proof.premises())
    )


def prove_from(known: Gathering, goal: Term) -> bool:
    """Prove a defined order between scalars from what has been gathered for it."""
    proof, poles = known.proof, list[Term]()
    if proof.holds(goal):
        return True
    low, high = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
    is_length = _lengths(known, low) and not _lengths(known, low**_TWO)
    if is_length and is_quick(proof, make(">=", high, ZERO)):
        op, name = ("<", "less") if goal.op in ("<", ">") else ("<=", "at_most")
        squares = make(op, low**_TWO, high**_TWO)
        is_proved = _by_multipliers(known, squares, poles)
        lengths = [a for a in _lengths(known, high) if a not in known.equations.kept_lengths]
        if lengths and not is_proved and not is_about_parameters(high):
            for length in lengths:
                known.equations.keep_length(length)
            is_proved = _by_multipliers(known, squares, poles)
        if is_proved:
            return proof.textbook(f"{name}_by_squares", x=low, y=high)
    elif _by_multipliers(known, goal, poles):
        return True
    solve = partial(_in_case, goal)
    return any(proof.cases(make("=", pole, ZERO), goal, solve) for pole in poles[:1])


def _lengths(known: Gathering, scalar: Term) -> list[int]:
    return list(filter(known.equations.is_length, known.equations.value(scalar).atoms()))


def _by_multipliers(known: Gathering, goal: Term, poles: list[Term]) -> bool:
    """Adds to `poles` each denominator that stood in the way, since it may vanish."""
    from .selection import Selection

    proof, table = known.proof, Table(known, [gap(goal)])
    samples = Samples.drawn(proof, table.parameters(), table.conditions, is_abstract=True)
    if samples is None:
        return False
    everything = list(range(len(table.facts)))
    if table.products:  # as in the triangle inequality, where squares would bring poles
        table.has_squares = False
        chosen = Selection(table, table.targets[0], samples).fewest(everything)
        if chosen is not None and _by_chosen(known, table, goal, chosen, []):
            return True
        table.has_squares = True
    selection = Selection(table, table.targets[0], samples)
    simplest = selection.fewest(everything)
    if simplest is None or _by_chosen(known, table, goal, simplest, poles):
        return simplest is not None
    strongest = selection.fewest(everything[::-1]) or simplest
    if strongest != simplest and not (poles and len(strongest) > len(simplest)):
        if _by_chosen(known, table, goal, strongest, poles):
            return True
    # With none to spare, the only multipliers may be irrational.
    return not poles and _by_chosen(known, table, goal, everything, poles)


def _in_case(goal: Term, case: Proof) -> bool:
    return case.attempt(partial(prove_order, case, goal)) or case.establish(goal)


def _by_chosen(
    known: Gathering, table: Table, goal: Term, chosen: list[int], poles: list[Term]
) -> bool:
    proof, algebra = known.proof, algebra_of(known.proof)
    for atom in table.parameters():  # takes in the equations of roots and powers
        algebra.value(algebra.ring.atom_term(atom))
    multipliers = scaled_multipliers(table, table.targets[0], chosen)
    if multipliers is not None:
        chosen = [index for index, value in zip(chosen, multipliers, strict=True) if value]
    elif len(chosen) == len(table.facts) > _MOST_UNKNOWNS:
        return False
    halves = table.two_sided(chosen) if multipliers is None else []
    free = [index for index in halves if table.facts[index].formula.op == "<="]
    blocks, family = table.program(table.targets[0], [i for i in chosen if i not in halves], free)
    if multipliers is not None:
        family = family.mapped(partial(_at, list(filter(None, multipliers))))
    ties = Ties(proof, family)
    solved = ties.family.solved(ties.tidy)
    if solved is None or len(unknowns_in(solved.entries())) > _MOST_UNKNOWNS:
        return False
    samples = Samples.drawn(proof, parameters_of(solved), table.conditions, is_abstract=True)
    if samples is None or not all(is_shown(proof, table.facts[index]) for index in chosen):
        return False

    def finish(shown: Term, form: Term) -> bool:
        zeros = [table.combination(gap(shown) - form, free)] if free else []
        return known.equations.conclude(shown, make("add", form, *zeros))

    writer = Writer(proof, blocks, samples, ties, finish)
    is_proved = writer.conclude_from(goal, solved)
    poles += writer.poles
    return is_proved


def _at(multipliers: Sequence[Ratio], value: Ratio) -> Ratio:
    for place, multiplier in enumerate(multipliers):
        value = value.substituted(FIRST_UNKNOWN + place, multiplier)
    return value


# Early, so that a single step is not taken for a goal that needs induction.
METHODS = (
    Method(prove_order, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_equation, Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_gradient_defined, Head.DEFINED, Stage.LINEAR, Effort.NORMAL),
    Method(prove_named_relation, Head.OTHER, Stage.FORM, Effort.QUICK),
)
