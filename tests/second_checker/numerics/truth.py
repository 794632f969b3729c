"""Setting up an evaluation from the fields of a step or a point, and running it in each outcome."""

from ..errors import require
from ..fields import field, items
from ..language.shapes import SCALAR
from . import intervals as real
from .evaluation import Evaluator, any_settled
from .intervals import Unsettled
from .laws import laws_among


def digits_of(record):
    return real.precision(field(record, "digits", int, 50))


def evaluator_for(record, context, facts, bounds=()):
    """`facts` supply laws, and `bounds` enclosures."""
    roots = [context.reader.read_term(text) for text in items(record, "roots", str, [])]
    evaluator = Evaluator(laws_among(facts), {}, [*map(Evaluator().value, roots)], context.tree)
    for fact in bounds:
        if fact.op == "and" and [part.op for part in fact.args] == ["<=", "<="] and not fact.free:
            (low, term), (same, high) = fact.args[0].args, fact.args[1].args
            if term is same and term.shape == SCALAR:
                _enclose(evaluator, term, low, high)
    return evaluator


def _enclose(evaluator, term, low, high):
    try:
        bounds = real.hull(evaluator.number(low), evaluator.number(high))
    except Unsettled:
        return
    if term in evaluator.known:
        bounds = real.intersection(bounds, evaluator.known[term][0][0])
    evaluator.known[term] = [[bounds]]
    evaluator.done.clear()


def fails(evaluator, formula):
    """Whether a formula is false or undefined, in some outcome if it is random."""
    if not (formula.random and evaluator.tree):
        return evaluator.fails(formula)
    return any_settled(lambda o: evaluator.in_outcome(o).fails(formula), evaluator.tree.weights)


def require_no_variables(formula, tree):
    drawn = {var.data for var in (*tree.columns, tree.sequence) if var} if tree else set()
    require(all(var[1].kind == "function" for var in formula.free - drawn), "a variable is free")
