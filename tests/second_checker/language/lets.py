"""`let`s with parameters: abbreviations, and recurrences that may use each other."""

from ..errors import require
from .calls import recurrence
from .inference import closed
from .shapes import MEANS, Sort
from .syntax import names_in
from .terms import Term, fresh, subterms


class Abbreviation:
    def __init__(self, reader, parameters, body):
        self.reader, self.parameters, self.body = reader.knowing({}), parameters, body
        self.expansions = {}

    def uses(self):
        return _lets_in(self.reader, self.body, self.parameters)

    def call(self, values):
        require(len(values) == len(self.parameters), "a `let` has the wrong number of arguments")
        key = tuple(values)
        if key not in self.expansions:
            for place, value in enumerate(values):
                if isinstance(value, Term) and value.random:
                    self._refuse_capture(values, place)
            self.expansions[key] = self._expanded(values)
        return self.expansions[key]

    def _expanded(self, values):
        names = dict(zip(self.parameters, values, strict=True))
        return self.reader.knowing(names, are_parameters=True).value(self.body)

    def _refuse_capture(self, values, place):
        var = fresh(Sort("real", values[place].shape))
        body = closed(self._expanded([*values[:place], var, *values[place + 1 :]]))
        for part in subterms(body, lambda part: var.data in part.free):
            captures = part.op in MEANS and any(arg.random for arg in part.args)
            require(not captures, "a random argument of a `let` stands in a mean")


def _lets_in(reader, tree, hidden):
    meanings = [reader.names.get(name) for name in names_in(tree) - set(hidden)]
    return [meaning for meaning in meanings if isinstance(meaning, Abbreviation | Recurrence)]


def _reachable(let):
    found, pending = [], let.uses()
    while pending:
        if (other := pending.pop()) not in found:
            found.append(other)
            pending.extend(other.uses())
    return found


class Recurrence:
    """While the steps of its group are read, `reading` has their arguments and variables."""

    def __init__(self, reader, parameters, start, first):
        self.first = Abbreviation(reader, parameters, first)
        self.start = start
        self.step = self.step_line = self.reading = None
        self.is_stepping = False

    def set_step(self, reader, parameters, body, line):
        require(self.step is None, "a recurrence has two steps")
        require(len(parameters) == len(self.first.parameters) + 1, "the parameters differ")
        self.step, self.step_line = Abbreviation(reader, parameters, body), line

    def uses(self):
        return self.step.uses() if self.step else []

    def group(self):
        others = [let for let in _reachable(self) if isinstance(let, Recurrence)]
        group = {self, *(let for let in others if self in _reachable(let))}
        return sorted(group, key=lambda member: member.step_line)

    def call(self, values):
        require(len(values) == len(self.first.parameters) + 1, "wrong number of arguments")
        require(self.step, "a recurrence has no step")
        *arguments, index = values
        index = closed(index)
        if self.reading:
            return self._within_step(arguments, index)
        group = self.group()
        require(len(group) <= 20, "too many recurrences use each other")
        require(all(member.start is self.start for member in group), "the starts differ")

        def read_steps(variables):
            for member, previous in zip(group, variables[1:], strict=True):
                member.reading = (arguments, variables[0], previous, group)
                member.step.expansions.clear()
            try:
                return [member._next() for member in group]
            finally:
                for member in group:
                    member.reading, member.is_stepping = None, False

        firsts = [member.first.call(arguments) for member in group]
        written = self.first.reader.written
        return recurrence(self.start, index, group.index(self), firsts, read_steps, written)

    def _next(self):
        self.is_stepping = True
        value = self.step.call([*self.reading[0], self.reading[1]])
        self.is_stepping = False
        return value

    def _within_step(self, arguments, index):
        own_arguments, now, previous, group = self.reading
        require(arguments == own_arguments, "a step changes its parameters")
        if index is now:
            return previous
        is_above = all(self.step_line < other.step_line for other in group if other.is_stepping)
        require(index is now + 1 and is_above, "a step reads a value that it cannot")
        return self._next()
