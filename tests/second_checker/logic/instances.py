"""A statement at given values: for a lemma, an axiom or a point."""

from ..errors import require
from ..language.binding import Substitution, bind, for_all, opened
from ..language.shapes import INTEGER, MEANS, NAMED_RELATIONS, RANGES, Sort
from ..language.syntax import Parser
from ..language.terms import (
    FALSE,
    TRUE,
    UNIT,
    Term,
    between,
    compare,
    conjunction,
    defined,
    fresh,
    in_range,
    is_function,
    is_integer,
    make,
    members,
    preceding,
    size_term,
    subterms,
)


def instance(statement, texts, reader, scope):
    """The hypotheses and the conclusions at the values, which are checked."""
    names = [var.data[0] for var in statement.variables]
    require(
        all(type(texts.get(name)) is str for name in names), "a variable has no text for a value"
    )
    sizes, values, mentioned = {}, {}, statement.mentioned
    for name, sort in (var.data for var in statement.variables):
        if sort.kind == "dim":
            parser = Parser(texts[name])
            sizes[name] = reader.size(parser.finish(parser.size()))
    resized = Substitution({}, sizes)
    for name, sort in (var.data for var in statement.variables):
        if sort.kind != "dim":
            value = values[name, sort] = _value(texts[name], resized.sort(sort), reader)
            is_fixed = statement.is_random and not sort.random and (name, sort) in mentioned
            require(not (is_fixed and value.random), f"`{name}` takes no random value")
    put = Substitution(values, sizes)
    for var in statement.variables:
        if var.data in values:
            _check_value(statement, var, put, scope)
    hypotheses, conclusions = [*map(put, statement.hypotheses)], [*map(put, statement.conclusions)]
    if any(map(_holds_its_argument, values.values())):
        require(
            not any(map(_joins_null_events, subterms(conjunction(hypotheses + conclusions)))),
            "a value holds its argument, and a random formula ranges over a held real",
        )
    return hypotheses, conclusions


def _holds_its_argument(term):
    return term.op == "lam" and bool(term.args[0].held & 1)


def _joins_null_events(term):
    if not term.random or not (term.op in ("all", "some") or term.op in NAMED_RELATIONS):
        return False
    return any(_holds_its_argument(arg) and arg.data.kind == "real" for arg in term.args)


def _value(text, sort, reader):
    if sort.kind in ("integer", "real"):
        value = reader.read_term(text, sort.shape)
        require(sort.kind == "real" or is_integer(value), "a value is no integer by its form")
        return value
    named = reader.names.get(text.strip())
    if isinstance(named, Term) and is_function(named):
        require(named.data[1][:3] == sort[:3], f"`{text}` is of another sort")
        require(sort.is_set or not named.data[1].is_set, "a set is no function")
        return named
    bound = INTEGER if sort.kind == "sequence" else Sort("real", sort.domain)
    return reader.read_function(text, bound, sort.shape)


def _check_value(statement, var, put, scope):
    (name, sort), value = var.data, put(var)
    if not is_function(var):
        scope.need_defined(value)
        if sort.random:
            make("E", value)  # which must be well formed
        return
    if sort.kind == "function":
        if value.op == "lam":
            point = fresh(value.data)
            scope.need(for_all(point, defined(opened(value, point))), f"that `{name}` is defined")
        return
    k, demand = fresh(INTEGER), _is_adapted if sort.random else _is_defined
    if not scope.is_plain(put(for_all(k, demand(var, k)))):
        reads = _Reads(var, demand, put)
        found = [
            c for line in statement.hypotheses + statement.conclusions for c, _ in reads.of(line)
        ]
        scope.need(put(conjunction(found)), f"the condition on `{name}` where it is read")


def _is_defined(sequence, index):
    return defined(make("at", sequence, index))


def _is_adapted(sequence, index):
    if not index.random:
        return make("known", make("at", sequence, index), index)
    k = fresh(INTEGER)
    is_bounded = index.op == "first" and not any(limit.random for limit in index.args[1:])
    guard = between(index.args[1], k, index.args[2]) if is_bounded else compare(k, "=", index)
    return for_all(k, _is_adapted(sequence, k), guard)


class _Reads:
    """The demand at each place where a sequence is read, and whether a mean holds it."""

    def __init__(self, sequence, demand, put):
        self.sequence, self.demand, self.put = sequence, demand, put

    def of(self, term):
        if self.sequence.data not in term.free or term is self.sequence:
            return []
        op, args = term.op, term.args
        found = [read for arg in args if arg.op != "lam" for read in self.of(arg)]
        if op == "at" and args[0] is self.sequence:
            return [*found, (self.demand(self.sequence, args[1]), False)]
        if op in MEANS:
            return [(condition, True) for condition, _ in found]
        binders = [arg for arg in args if arg.op == "lam"]
        if not binders:
            return found
        var = fresh(binders[0].data)
        bodies = [opened(binder, var) for binder in binders]
        if op in ("all", "some"):
            guard, body = bodies[0].args
            return self._under(var, TRUE, [guard]) + self._under(var, guard, [body])
        if op in RANGES:
            return found + self._under(var, in_range(args[1], var, args[2]), bodies)
        if op == "entries":
            return self._under(var, between(UNIT, var, size_term(term.data)), bodies)
        if op == "recurrence":
            previous = [fresh(Sort("real", first.shape)) for first in members(term)[0]]
            steps = [opened(body, *previous) for body in bodies]
            return found + self._under(
                var, between(args[0], var, preceding(args[1])), steps, previous
            )
        guard = None if op in ("limit", "large", "O", "o") else TRUE
        return found + [read for body in bodies for read in self._under(var, guard, [body])]

    def _under(self, var, guard, bodies, inner=()):
        """A guard of None stands for `for large`."""
        found = [read for body in bodies for read in self.of(body)]
        if not found:
            return []
        varies = guard is None or self.put(guard).random
        parts = [FALSE if held and varies and self.put(c).random else c for c, held in found]
        formula = conjunction(parts)
        for previous in inner:
            formula = for_all(previous, formula)
        formula = for_all(var, formula, guard) if guard else make("large", bind(var, formula))
        return [(formula, any(held for _, held in found))]
