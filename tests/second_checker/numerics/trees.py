"""A finite probability space: a table of outcomes, and a draw that repeats from time 1 on."""

from functools import reduce
from itertools import product
from math import prod

from flint import fmpq

from ..errors import require, spend
from ..fields import field, items, rows
from ..language.binding import for_all
from ..language.calls import independent_draws
from ..language.shapes import INTEGER, Sort
from ..language.syntax import Parser
from ..language.terms import UNIT, ZERO, compare, fresh, make, number, variable
from . import intervals as real
from . import matrices
from .evaluation import Evaluator, each
from .intervals import Unsettled

_MOST_OUTCOMES = 4096


def _read_table(table, width, reader, scope):
    require(table and all(len(row) == width + 1 for row in table), "a row has the wrong length")
    terms = [[scope.need_defined(reader.read_term(text)) for text in row] for row in table]
    require(all(row[0].op == "num" and row[0].data > 0 for row in terms), "no probability")
    require(sum(row[0].data for row in terms) == 1, "the probabilities do not add up to 1")
    shapes = [cell.shape for cell in terms[0]]
    require(all([cell.shape for cell in row] == shapes for row in terms), "the shapes differ")
    require(not any(cell.free for row in terms for cell in row), "a value has a variable")
    return terms


def _key(value):
    if not matrices.is_exact(value):
        raise Unsettled("a value is not rational")
    return tuple((int(x.p), int(x.q)) for x in matrices.entries(value))


class Tree:
    """An outcome is the number of a row, then that of each draw. `facts` hold in the space."""

    def __init__(self, record, reader, scope):
        declared = items(record, "variables", dict, [])
        self.rows = _read_table(rows(record, "outcomes", [["1"]]), len(declared), reader, scope)
        self.facts, self.columns, self.times = [], {}, {}
        self.sequence, self.draws, self.depth = None, [], 0
        if "repeats" in record:
            self._read_draws(field(record, "repeats", dict), reader, scope)
        for column, entry in enumerate(declared, 1):
            var = _declared(entry, Sort("real", self.rows[0][column].shape, random=True), reader)
            self.columns[var] = column
            if "time" in entry:
                self.times[var] = field(entry, "time", int)
                self.facts.append(make("known", var, number(self.times[var])))
        require(
            len(self.rows) * len(self.draws) ** self.depth <= _MOST_OUTCOMES, "too many outcomes"
        )
        tables = [self.rows] + [self.draws] * self.depth
        self.weights = {
            outcome: real.rational(prod(t[i][0].data for t, i in zip(tables, outcome, strict=True)))
            for outcome in product(*(range(len(table)) for table in tables))
        }
        self._cells = {}

    def _read_draws(self, record, reader, scope):
        self.depth = max(field(record, "depth", int), 0)
        require(self.depth <= 12, "`depth` is out of range")
        self.draws = _read_table(rows(record, "values"), 1, reader, scope)
        keys = {_key(Evaluator().value(value)) for _, value in self.draws}
        require(2 <= len(keys) == len(self.draws), "the values of a draw must differ")
        self.sequence = _declared(
            record, Sort("sequence", self.draws[0][1].shape, random=True), reader
        )
        k = fresh(INTEGER)
        drawn = make("at", self.sequence, k)
        events = [make("if", make("=", drawn, value), UNIT, ZERO) for _, value in self.draws]
        laws = [make("=", make("E", e), row[0]) for e, row in zip(events, self.draws, strict=True)]
        laws.append(make("=", make("add", *events), UNIT))
        self.facts += [for_all(k, law, compare(k, ">=", 1)) for law in laws]
        self.facts.append(independent_draws(self.sequence))

    def value(self, evaluator, term):
        if term in self.columns:
            return evaluator.value(self.rows[evaluator.outcome[0]][self.columns[term]])
        if term.op == "at" and term.args[0] is self.sequence:
            time = real.integer(evaluator.number(term.args[1]))
            if 1 <= time <= self.depth:
                return evaluator.value(self.draws[evaluator.outcome[time]][1])
        raise Unsettled("the tree gives no value")

    def _partition(self, evaluator, time):
        """For each outcome, the outcomes that agree with it on what is known."""
        time = real.integer(evaluator.number(time))
        if time not in self._cells:
            seen, cells = [var for var, when in self.times.items() if when <= time], {}
            for outcome in self.weights:
                values = [_key(evaluator.in_outcome(outcome).value(var)) for var in seen]
                cells.setdefault((*values, outcome[1 : max(time, 0) + 1]), []).append(outcome)
            self._cells[time] = {o: cell for cell in map(tuple, cells.values()) for o in cell}
        return self._cells[time]

    def _in_each(self, evaluator, term):
        spend(len(self.weights))
        values = each(lambda outcome: evaluator.in_outcome(outcome).value(term), self.weights)
        return dict(zip(self.weights, values, strict=True))

    def mean(self, evaluator, term):
        shared = evaluator.in_outcome(next(iter(self.weights))).done
        if ("means", term) not in shared:
            everything = dict.fromkeys(self.weights, tuple(self.weights))
            cells = self._partition(evaluator, term.args[1]) if term.args[1:] else everything
            values, means = self._in_each(evaluator, term.args[0]), {}
            for outcome, cell in cells.items():
                if outcome not in means:
                    mass = sum(self.weights[o] for o in cell)
                    parts = (matrices.scaled(self.weights[o] / mass, values[o]) for o in cell)
                    means |= dict.fromkeys(cell, reduce(matrices.add, parts))
            shared["means", term] = means
        if term.args[1:] and evaluator.outcome is None:
            raise Unsettled("a conditional mean needs an outcome")
        return shared["means", term][evaluator.outcome or next(iter(self.weights))]

    def relation(self, evaluator, formula):
        def keys(term):
            return {outcome: _key(x) for outcome, x in self._in_each(evaluator, term).items()}

        left = keys(formula.args[0])
        if formula.op == "independent":
            right = keys(formula.args[1])
        else:
            right = {o: cell[0] for o, cell in self._partition(evaluator, formula.args[1]).items()}
        joint, first, second = {}, {}, {}
        for outcome, weight in self.weights.items():
            a, b = left[outcome], right[outcome]
            for table, key in ((joint, (a, b)), (first, a), (second, b)):
                table[key] = table.get(key, fmpq(0)) + weight
        if formula.op == "known":
            return len(joint) == len(second)
        return all(weight == first[a] * second[b] for (a, b), weight in joint.items())


def _declared(record, sort, reader):
    parser = Parser(field(record, "name", str))
    var = variable(parser.finish(parser.name()), sort)
    reader.declare(var.data[0], var)
    return var
