"""Which steps and facts a reader of an appendix does not need to be told."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.language.binding import apply
from ...kernel.language.terms import ONE, Term, all_parts, conjuncts, gap, subterms
from .classes import CLASSES
from .notes import Grounds, Note
from .outline import is_definedness, says_the_same, users, worth_citing
from .replay import Deduction, Subproof
from .routine import GROWTH, ROUTINE
from .weights import ORDERS, key_of, weighted_sum

ALWAYS_FOLDED = ("congruence", "unfold", "linearity", "known", "domain")
MINOR = 8  # distinct subterms of a bound such as `k <= T - 1`
EVIDENT = 12  # distinct subterms of a rest that needs no display
MOST_REASONS = 4  # in one folded step; with more, the reader is given a stepping stone


def is_goal(step: Deduction, goals: Sequence[Term]) -> bool:
    return any(says_the_same(part, goal) for part in conjuncts(step.shows) for goal in goals)


def is_for_large_indices(step: Deduction, proof: Subproof) -> bool:
    """Whether it takes any index from some threshold on, to show an order of growth."""
    inner = step.subproofs[0]
    if step.rule != "generalise" or len(inner.variables) != 1 or not inner.assumptions:
        return False
    (k,) = inner.variables
    bounds = [a.args[1] for a in inner.assumptions if a.op == ">=" and a.args[0] is k]
    if len(bounds) < len(inner.assumptions) or any(k in bound.free for bound in bounds):
        return False
    if any(map(is_threshold, bounds)):
        return True
    later = proof.steps[proof.steps.index(step) + 1 :]
    if sum(bound.op == "exp" for bound in bounds) > 1:  # no author sets several such bounds
        return True
    if later and later[0].rule == "generalise" and later[0].subproofs[0].assumptions:
        is_bridge = is_threshold(later[0].subproofs[0].assumptions[0].args[-1])
        later = later[is_bridge:]
    return bool(later) and is_large_witness(later[0]) and not _is_used(step.shows, later[1:])


def is_large_witness(step: Deduction) -> bool:
    return step.rule == "witness" and is_threshold(step.scope.names.term(step.record["at"]))


def is_threshold(bound: Term) -> bool:
    """`floor(abs(...)) + 1`, by which a prover says that an index is large enough."""
    if bound.op != "add":
        return False
    start, *rest = bound.args
    return start.op == "floor" and rest == [ONE] and "abs" in (p.op for p in subterms(start))


def _is_used(fact: Term, steps: Sequence[Deduction]) -> bool:
    inner = (proof.steps for step in steps for proof in step.subproofs)
    return any(fact in step.premises for step in steps) or any(_is_used(fact, s) for s in inner)


def is_milestone(step: Deduction, proof: Subproof) -> bool:
    """An order of growth, or a bound for large indices that is more than the inside of one."""
    if is_definedness(step.shows):
        return False
    later = users(step, proof.steps)
    is_inside = any(user.rule == "witness" for user in later)
    is_unfolded = any(user.rule == "obtain" for user in later)
    is_eventual = step.shows.op == "eventually" and not (is_inside or is_unfolded)
    return is_eventual or step.shows.op in ("big_o", "little_o")


def is_eventually_known(fact: Term) -> bool:
    return fact.op == "eventually" and fact.args[0].args[1].op == "known"


def is_idle_induction(step: Deduction) -> bool:
    """Its statement does not depend on the index, so its base case says it all."""
    if step.rule != "induction":
        return False
    index, implication = step.shows.args[0].args
    return index not in implication.args[1].free


def is_premise_with_work(step: Deduction, note: Note, proof: Subproof) -> bool:
    """A lemma's hypothesis that is more than a rearrangement. The sentence that uses the lemma
    does not show it, so a reader could not tell what the grounds are meant to give."""
    if not (note.is_folded and note.sum and note.sum.parts and note.sum.rest):
        return False
    if GROWTH in note.grounds.reasons or is_minor(step.shows):
        return False
    lemmas = (user for user in users(step, proof.steps) if user.rule == "lemma")
    return any(_source(step, h, [step.shows]) for lemma in lemmas for h in lemma.hypotheses)


def is_slight(rest: Term | None) -> bool:
    """Whether a reader sees its sign at a glance: it is short, and has no square of a sum."""
    if rest is None:
        return True
    parts = list(subterms(rest))
    products = (p for p in parts if p.op in ("mul", "pow") and p.args[0].op != "num")
    return len(parts) <= EVIDENT and not any(a.op == "add" for p in products for a in p.args)


def subgoals(step: Deduction, subproof: Subproof) -> Sequence[Term]:
    goal = step.shows
    if step.rule == "generalise":
        for fixed in subproof.variables:
            goal = apply(goal.args[0], fixed).args[1]
    return conjuncts(goal)


def assumes_itself(step: Deduction) -> bool:
    """The step of an induction, as against a base case that is quantified."""
    guard = step.shows.args[0].args[1].args[0]
    return step.shows.args[0].args[0].data[1] == "integer" and len(conjuncts(guard)) > 1


def fits_a_phrase(step: Deduction, note: Note, may_be_weighted: bool) -> bool:
    if step.subproofs:
        return note.is_summarised
    if GROWTH in note.grounds.reasons and step.rule in ("algebra", "definition", "witness"):
        return True
    if note.sum:
        is_plain_sum = may_be_weighted or len(note.sum.parts) <= 1
        return is_slight(note.sum.rest) and is_plain_sum
    if step.rule == "textbook":
        return step.record["name"] in ROUTINE
    if step.rule == "algebra":
        return not has_blocks(step.shows) and (may_be_weighted or len(note.grounds.facts) <= 1)
    return step.rule in (*ALWAYS_FOLDED, "specialise", "definition")


def is_routine_equation(step: Deduction, proof: Subproof, grounds: Grounds) -> bool:
    if GROWTH in grounds.reasons:
        return True
    if any(part.op == "given" for part in subterms(step.shows.args[0])):
        return step.shows.args[0].op != "given"  # what a conditional mean equals is told
    laws = (law for law in grounds.laws if law.args[0].is_scalar)
    if step.shows.args[0].is_scalar:
        if any(step.scope.normal.vanishes(gap(law) - gap(step.shows)) for law in laws):
            return True
        return len(grounds.facts) <= 1 and len(grounds.reasons) <= MOST_REASONS and not grounds.laws
    later = users(step, proof.steps)
    is_substituted = bool(later) and all(u.rule in ("algebra", "congruence") for u in later)
    is_unfolded = bool(grounds.reasons) and not grounds.laws and not grounds.facts
    is_moved = all(u.shows.op == "=" and gap(u.shows) is gap(step.shows) for u in later)
    return is_substituted and (is_unfolded or is_moved)


def is_about_one_matrix(step: Deduction, grounds: Grounds) -> bool:
    """Such as that a matrix commutes with the inverse of its square root."""
    is_by_laws = bool(grounds.laws) and not grounds.facts and not step.shows.args[0].is_scalar
    return is_by_laws and len(step.shows.free) == 1 and not has_blocks(step.shows)


def has_blocks(term: Term) -> bool:
    return any(part.op == "blocks" for part in subterms(term))


def is_minor(fact: Term) -> bool:
    """A sign, or a plain bound on a variable, which a reader keeps in mind."""
    if fact.op in ("invertible", "!="):
        return True
    if fact.op not in ORDERS:
        return False
    parts = list(all_parts(fact))[1:]
    is_sign = gap(fact) in fact.args and gap(fact).op in ("apply", "recurrence", "sqrt", "var")
    is_linear = all(part.op in ("var", "num", "add", "neg", "zeros") for part in parts)
    return is_sign or (is_linear and len(parts) < MINOR)


def relevant(step: Deduction) -> list[Term]:
    """A lemma needs the facts that its hypotheses speak of, not those that make terms defined."""
    if step.rule == "algebra" and step.shows.op != "=":
        facts = [f for premise in step.premises for f in conjuncts(premise)]
        return [
            f
            for f in dict.fromkeys(facts)
            if f.op in ORDERS or (f.op == "=" and worth_citing(step, [f]))
        ]
    facts = worth_citing(step, step.premises)
    if step.rule in ("unfold", "linearity"):
        return [fact for fact in facts if fact.op == "known"]
    if step.rule == "known":
        if all(sources := [_source(step, part, facts) for part in conjuncts(step.shows)]):
            return list(dict.fromkeys(filter(None, sources)))
        return [fact for fact in facts if fact.op not in CLASSES or step.shows.op in CLASSES]
    if step.rule not in ("lemma", "textbook"):
        return facts
    needed = list(step.hypotheses)
    for hypothesis in step.hypotheses:
        if hypothesis.op in ORDERS:
            needed += weighted_sum(step.scope, gap(hypothesis), facts).used
            needed += [f for f in facts if f.op == "=" and {*f.args} == {*hypothesis.args}]
    kinds = {hypothesis.op for hypothesis in step.hypotheses}
    return [
        f for f in facts if f in needed or f.op in CLASSES or (f.op in kinds and f.op not in ORDERS)
    ]


def _source(step: Deduction, order: Term, facts: Sequence[Term]) -> Term | None:
    """A fact of which the order is a rearrangement. The others only made its terms defined."""
    if order.op not in ORDERS:
        return None
    key, is_strict = key_of(step.scope, gap(order)), order.op in ("<", ">")
    strong = (f for f in facts if f.op in (("<", ">") if is_strict else ORDERS))
    return next((fact for fact in strong if key_of(step.scope, gap(fact)) == key), None)
