"""Replaying a list of steps."""

from .errors import Rejected, require
from .fields import field
from .language.terms import conjunction
from .logic.scope import Scope
from .rules import analytic, equational, logical, numerical
from .rules.step import Context, Step

RULES = {
    rule.__name__: rule
    for rule in (
        *(logical.known, logical.cases, logical.alternatives, logical.generalise),
        *(logical.specialise, logical.witness, logical.obtain, logical.definition),
        *(logical.eigenvalues, logical.induction, logical.textbook, logical.lemma),
        *(equational.domain, equational.algebra, equational.congruence, equational.unfold),
        *(equational.linearity, analytic.monotone, analytic.differentiate),
        *(analytic.antiderivative, analytic.integrands, analytic.hospital),
        *(numerical.evaluate, numerical.box, numerical.pieces, numerical.root),
        *(numerical.adjoint, numerical.asymptotic),
    )
}


def replay(records, context):
    for record in records:
        number, name = field(record, "id", int), field(record, "rule", str)
        try:
            require(number >= 0 and number not in context.reader.steps, "its id is not new")
            require(name in RULES, "no such rule")
            step = Step(record, context)
            established = RULES[name](step)
            if established is not step.shows:
                context.scope.given(established).need(step.shows, "what it shows")
        except Rejected as error:
            error.args = (f"step {number} ({name}): {error}",)
            raise
        context.scope.add(step.shows)
        context.reader.steps[number] = step.shows


def check_proof(statement, records, lemmas, textbook):
    scope = Scope()
    scope.add(conjunction(statement.hypotheses))
    replay(records, Context(statement.reader, scope, lemmas, textbook, replay).inner(scope))
    scope.need(conjunction(statement.conclusions), "a conclusion")
