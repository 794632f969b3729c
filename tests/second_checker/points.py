"""Points: the example of a proved statement, and the counterexample of a refuted one."""

from .errors import require
from .fields import field
from .language.reading import Reader
from .language.terms import FALSE, conjunction, conjuncts
from .logic.instances import instance
from .logic.scope import Scope
from .numerics.evaluation import Evaluator
from .numerics.trees import Tree
from .numerics.truth import digits_of, evaluator_for, fails
from .proofs import replay
from .rules.step import Context
from .tables import read_table


def check_point(statement, record, lemmas, textbook, refutes):
    with digits_of(record):
        reader, scope, tree = Reader(), Scope(), None
        for name, table in field(record, "tables", dict, {}).items():
            conditions, facts = read_table(name, table, reader, scope)
            require(not Evaluator().fails(conjunction(conditions)), f"no function fits `{name}`")
            scope.add(conjunction(facts))
        if "tree" in record:
            tree = Tree(field(record, "tree", dict), reader, scope)
            scope.add(conjunction(tree.facts))
        context = Context(reader, scope, lemmas, textbook, replay, tree)
        replay(field(record, "steps", list, []), context)
        hypotheses, conclusions = instance(statement, field(record, "point", dict), reader, scope)
        evaluator = evaluator_for(record, context, scope.facts_of("=") + scope.facts_of("all"))
        for part in conjuncts(conjunction(hypotheses)):
            require(scope.is_plain(part) or not fails(evaluator, part), "a hypothesis fails")
        if refutes and "contradiction" in record:
            scope.add(conjunction(hypotheses + conclusions))
            replay(field(record, "contradiction", list), context)
            scope.need(FALSE, "the contradiction")
        elif refutes:
            require(fails(evaluator, conjunction(conclusions)), "the conclusions hold at the point")
