"""Which steps of a proof a reader needs to see, and which facts each of them should cite."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...kernel.instances import instance
from ...kernel.language.terms import COMPARISONS, Term, conjuncts, gap, make, subterms, zeros
from ...kernel.rules.lemmas import textbook_fact
from .classes import CLASSES
from .replay import NUMERICAL, Deduction

_EVIDENT = 12  # distinct subterms


def users(step: Deduction, steps: Sequence[Deduction]) -> list[Deduction]:
    return [later for later in steps if later is not step and step.shows in later.premises]


def is_definedness(fact: Term) -> bool:
    if fact.op in ("forall", "eventually", "exists"):
        body = fact.args[0].args[1]
        return is_definedness(body.args[1] if fact.op == "forall" else body)
    return all(map(is_definedness, fact.args)) if fact.op == "and" else fact.op == "defined"


def is_side_condition(fact: Term) -> bool:
    """A sign, or invertibility."""
    is_sign = fact.op in COMPARISONS and fact.op != "=" and zeros(fact.args[0].shape) in fact.args
    return fact.op == "invertible" or is_sign


def is_evident(fact: Term, form: Term) -> bool:
    """Whether a sign needs no working: it is that of the term as it stands, or of a short sum."""
    parts = list(subterms(form))
    products = (p for p in parts if p.op in ("mul", "pow", "div") and p.args[0].op != "num")
    is_linear = len(parts) <= _EVIDENT and not any(products)
    return is_side_condition(fact) and (is_linear or _subject(fact) is form)


def is_absorbed(step: Deduction, steps: Sequence[Deduction]) -> bool:
    """Whether later algebra shows it anyway: a substitution, `a - b = 0` before `a = b`, a
    squared norm as an inner product, or the mean of zero."""
    later = users(step, steps)
    if not later or any(user.rule != "algebra" for user in later):
        return False
    differences = (gap(user.shows) for user in later if user.shows.op == "=")
    restatements = [make("=", difference, zeros(difference.shape)) for difference in differences]
    is_restated = step.rule == "algebra" and restatements == [step.shows] * len(later)
    is_square = step.rule == "textbook" and step.record["name"] == "vector_norm"
    is_square = is_square and all(user.shows.op != "=" for user in later)
    is_zero = step.rule == "linearity" and all(not part.free for part in step.shows.args)
    return step.rule == "congruence" or is_restated or is_square or is_zero


def silent_products(step: Deduction) -> list[Term]:
    """The hypotheses of a textbook step that need no step, as they hold by multiplying out."""
    fact = textbook_fact(step.record["name"])
    hypotheses, _ = instance(fact, step.record.get("with", {}), step.scope)
    products = (h for h in conjuncts(hypotheses) if h.op == "=" and h.args[0].op == "mul")
    return [equation for equation in products if step.scope.normal.vanishes(gap(equation))]


def says_the_same(first: Term, second: Term) -> bool:
    if first.op not in COMPARISONS or second.op not in COMPARISONS:
        return first is second
    return first.op.replace("<", ">") == second.op.replace("<", ">") and gap(first) is gap(second)


def worth_citing(step: Deduction, premises: Iterable[Term]) -> list[Term]:
    """Not the facts that only make a term defined, nor a sign that the step does not rest on."""
    if step.rule in (*NUMERICAL, "evaluate"):  # an enclosure is cited whole
        return [premise for premise in dict.fromkeys(premises) if not is_definedness(premise)]
    facts = list(dict.fromkeys(fact for premise in premises for fact in conjuncts(premise)))
    facts = [f for f in facts if not (is_definedness(f) or _is_symmetry(f))]
    if step.rule != "definition" and not _is_about_functions(step):
        facts = [fact for fact in facts if fact.op not in CLASSES or fact in conjuncts(step.shows)]
    if step.rule == "linearity":
        return [fact for fact in facts if fact.op == "known"]
    if step.rule == "specialise":
        return [fact for fact in facts if fact.op == "forall"]
    if step.rule == "algebra" and step.form is not None and step.shows.op != "=":
        parts = set(subterms(step.form))
        facts = [f for f in facts if f.op == "=" or not _is_plain_sign(f) or _subject(f) in parts]
    elif step.rule in ("algebra", "congruence"):
        facts = [fact for fact in facts if fact.op == "="]
    elif step.rule in ("textbook", "unfold"):
        facts = [fact for fact in facts if not _is_plain_sign(fact)]
    return strongest(facts)


def _is_about_functions(step: Deduction) -> bool:
    """In any other step, a class only makes a gradient or a proximal point defined."""
    if step.rule != "textbook":
        return step.rule in ("lemma", "known")
    variables = textbook_fact(step.record["name"]).variables
    return any(variable.data[1] in ("function", "set") for variable in variables)


def strongest(facts: Sequence[Term]) -> list[Term]:
    """Without `x >= 0` or `x != 0` beside `x > 0`."""
    strict = {gap(fact) for fact in facts if fact.op in ("<", ">")}
    return [f for f in facts if not (f.op in ("<=", ">=", "!=") and gap(f) in strict)]


def _subject(fact: Term) -> Term:
    return gap(fact) if fact.op in COMPARISONS else fact.args[0]


def _is_plain_sign(fact: Term) -> bool:
    """The sign of a variable or of its root, or that something may be divided by."""
    if not is_side_condition(fact):
        return False
    subject = _subject(fact)
    return fact.op in ("invertible", "!=") or subject.op in ("var", "sqrt")


def _is_symmetry(fact: Term) -> bool:
    if fact.op != "=" or fact.args[1].op != "var":
        return False
    return fact.args[0] is make("transpose", fact.args[1])
