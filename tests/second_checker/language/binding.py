"""Binding, opening and substituting variables."""

from ..errors import require
from .shapes import MEANS, checked, times
from .terms import (
    TRUE,
    conjunction,
    defined,
    is_integer,
    is_polynomial,
    make,
    only_if,
    size_term,
    strict_arguments,
)

_HELD = "a random value is put for a variable that a mean holds"


def _rewritten(term, untouched, visit):
    """Rebuilds a term. `visit` may replace a part, given the number of binders above it."""
    done = {}

    def walk(part, depth):
        if untouched(part, depth):
            return part
        if (part, depth) not in done:
            result = visit(part, depth)
            if result is None:
                inner = depth + (part.op == "lam")
                result = make(part.op, *[walk(arg, inner) for arg in part.args], data=part.data)
            done[part, depth] = result
        return done[part, depth]

    return walk(term, 0)


def _shifted(term, by):
    def visit(part, depth):
        if part.op == "bound":
            return make("bound", data=(part.data[0] + by, part.data[1]))

    return _rewritten(term, lambda part, depth: not by or not part.loose >> depth, visit)


def bind(var, body):
    """`var -> body`, for a body without loose indices."""
    sort = var.data[1]._replace(random=False)

    def visit(part, depth):
        if part is var:
            return make("bound", data=(depth, sort))

    return make(
        "lam", _rewritten(body, lambda part, _: var.data not in part.free, visit), data=sort
    )


def opened(binder, *values):
    """The body of nested binders at these values."""
    for value in values:
        binder = _opened(binder, value)
    return binder


def _opened(binder, value):
    require(value.shape == binder.data.shape, "a value has the wrong shape")
    require(not (value.random and binder.args[0].held & 1), _HELD)

    def visit(part, depth):
        if part.op == "bound":
            index, sort = part.data
            return (
                _shifted(value, depth) if index == depth else make("bound", data=(index - 1, sort))
            )

    return _rewritten(binder.args[0], lambda part, depth: not part.loose >> depth, visit)


def quantified(op, var, guard, body):
    if op == "some":
        guard, body = TRUE, conjunction([guard, body])
    return make(op, bind(var, make("where", guard, body)))


def for_all(var, body, guard=TRUE):
    return quantified("all", var, guard, body)


def applied(function, point):
    """`function(point)`. It stays undefined where the point is, even if the body drops it."""
    if function.op != "lam":
        return make("apply", function, point)
    value = opened(function, point)
    if is_polynomial(point, ("T", "blocks", "apply", "zeros", "I")) or _is_strict(function.args[0]):
        return value
    return make("if", defined(point), value, value)


def _is_strict(body):
    if body.op == "bound":
        return body.data[0] == 0
    return any(arg.loose & 1 and _is_strict(arg) for arg in strict_arguments(body))


def indexed(sequence, index):
    """`sequence(index)`. It stays undefined where the index is no integer."""
    if sequence.op != "lam":
        return make("at", sequence, index)
    value = opened(sequence, index)
    is_kept = _is_strict(sequence.args[0]) if index.op == "first" else is_polynomial(index)
    if is_kept and is_integer(index):
        return value
    return only_if(make("=", make("floor", index), index), value)


class Substitution:
    """Simultaneous values for variables, and sizes for `dim` names. None has a loose index."""

    def __init__(self, values, sizes=None):
        self.values, self.sizes, self.done = values, sizes or {}, {}

    def size(self, size):
        result = ()
        for part in size:
            product = ((),)
            for name in part:
                product = times(product, self.sizes.get(name, ((name,),)))
            result += product
        return checked(result)

    def shape(self, shape):
        return self.size(shape[0]), self.size(shape[1])

    def sort(self, sort):
        return sort._replace(shape=self.shape(sort.shape), domain=self.shape(sort.domain))

    def __call__(self, term):
        if not self.sizes and self.values.keys().isdisjoint(term.free):
            return term
        if term not in self.done:
            self.done[term] = self._replaced(term)
        return self.done[term]

    def _replaced(self, term):
        op, data = term.op, term.data
        if op == "var":
            if data[1].kind == "dim" and data[0] in self.sizes:
                return size_term(self.sizes[data[0]])
            return self.values.get(data, term)
        if op in MEANS:
            for var in term.free & self.values.keys():
                require(var[1].random or not self.values[var].random, _HELD)
        args = [self(arg) for arg in term.args]
        if op in ("apply", "at"):
            return (applied if op == "apply" else indexed)(*args)
        if op == "bound":
            data = (data[0], self.sort(data[1]))
        elif op == "lam":
            data = self.sort(data)
        elif op == "zeros":
            data = self.shape(data)
        elif op in ("I", "unit", "entries"):
            data = self.size(data)
        return make(op, *args, data=data)


def replaced(term, var, value):
    return Substitution({var.data: value})(term)
