"""Interned terms and formulas, and what can be told of them by their form."""

from fractions import Fraction
from functools import reduce
from itertools import count
from weakref import WeakValueDictionary

from ..errors import require, spend
from .shapes import (
    COMPARISONS,
    DIM,
    MEANS,
    RANGES,
    SCALAR,
    SIGNATURES,
    function_place,
    shape_of,
)

_interned = WeakValueDictionary()
_serial = count()
_NOTHING = frozenset()


class Term:
    """`loose` has a bit for each de Bruijn index that is free here; `held`, for those in a mean."""

    __slots__ = (
        *("op", "args", "data", "shape", "free", "loose", "held", "random", "depth"),
        *("form", "__weakref__"),
    )

    def __init__(self, op, args, data):
        self.op, self.args, self.data, self.form = op, args, data, None
        self.shape = shape_of(op, args, data)
        free, loose, held, random, depth = _NOTHING, 0, 0, False, 0
        for arg in args:
            if not arg.free <= free:
                free = free | arg.free if free else arg.free
            loose |= arg.loose
            held |= arg.held
            random |= arg.random
            depth = max(depth, arg.depth)
        if op == "var":
            free, random = frozenset([data]), data[1].random
        elif op == "bound":
            loose = 1 << data[0]
        elif op == "lam":
            loose, held = loose >> 1, held >> 1
        elif op in MEANS:
            held, random = loose, random and op == "E" and len(args) == 2
        self.free, self.loose, self.held, self.random = free, loose, held, random
        self.depth = depth + 1
        require(depth < 600, "a term is nested too deeply")
        if op in MEANS:
            _check_mean(self)
        elif op == "recurrence" and random:
            steps = members(self)[1]
            previous = (1 << len(steps)) - 1
            require(not any(core(s).held & previous for s in steps), "a step holds its own value")

    def __repr__(self):
        return self._text(6)

    def _text(self, levels):
        if self.op in ("var", "bound"):
            return f"{'#' * (self.op == 'bound')}{self.data[0]}"
        if self.op == "num":
            return str(self.data)
        inside = ", ".join(arg._text(levels - 1) for arg in self.args) if levels else "..."
        return f"{self.op}({inside})"

    def __add__(self, other):
        return make("add", self, lift(other))

    def __radd__(self, other):
        return lift(other) + self

    def __sub__(self, other):
        return self + -lift(other)

    def __rsub__(self, other):
        return lift(other) - self

    def __mul__(self, other):
        return make("mul", self, lift(other))

    def __rmul__(self, other):
        return lift(other) * self

    def __truediv__(self, other):
        return make("div", self, lift(other))

    def __rtruediv__(self, other):
        return lift(other) / self

    def __pow__(self, other):
        return make("pow", self, lift(other))

    def __neg__(self):
        return make("neg", self)

    @property
    def T(self):
        return self if self.shape == SCALAR else make("T", self)


def make(op, *args, data=None):
    key = (op, args, data)
    term = _interned.get(key)
    if term is None:
        spend(4)
        term = _folded(op, args, data)
        if term is None:
            term = _interned[key] = Term(op, args, data)
    return term


def _folded(op, args, data):
    """The term that another spelling stands for, if this is one."""
    if op == "neg" and args[0].op == "num":
        return number(-args[0].data)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].data:
        return number(Fraction(args[0].data) / args[1].data)
    if op == "I" and (data, data) == SCALAR:
        return number(1)
    if op == "zeros" and data == SCALAR:
        return number(0)
    if op in ("and", "or") and any(arg.op == op for arg in args):
        return make(op, *(part for arg in args for part in (arg.args if arg.op == op else [arg])))
    if op in ("add", "and", "or", "blocks") and len(args) == 1:
        return args[0]
    if op in SIGNATURES:
        place = function_place(op)
        if args[place].op == "lam" and (body := args[place].args[0]).op == "apply":
            if body.args[1].op == "bound" and body.args[1].data[0] == 0:
                return make(op, *args[:place], body.args[0], *args[place + 1 :])
    return None


def number(value):
    return make("num", data=value.numerator if value.denominator == 1 else value)


def lift(value):
    return value if isinstance(value, Term) else number(value)


def variable(name, sort):
    return make("var", data=(name, sort))


def fresh(sort):
    return variable(f"%{next(_serial)}", sort)


def zeros(shape):
    return make("zeros", data=shape)


def identity(size):
    return make("I", data=size)


def compare(left, op, right):
    """A comparison, where a Python 0 takes the shape of the other side."""
    left = zeros(right.shape) if type(left) is int and left == 0 else lift(left)
    return make(op, left, zeros(left.shape) if type(right) is int and right == 0 else lift(right))


def conjunction(parts):
    return make("and", *parts)


def conjuncts(formula):
    return formula.args if formula.op == "and" else (formula,)


def between(low, middle, high, lower="<=", upper="<="):
    """The guard of a range, which has no upper part if `high` is `oo`."""
    parts = [compare(low, lower, middle)]
    return conjunction(parts if high is INFINITY else [*parts, compare(middle, upper, high)])


def in_range(low, index, high):
    """The guard of an index, which reads `index >= low` if `high` is `oo`."""
    return compare(index, ">=", low) if high is INFINITY else between(low, index, high)


def range_limits(guard, k):
    """The lower limit of `k`, and the upper one if the guard has it."""
    lows, highs = [], []
    for part in conjuncts(guard):
        require(part.op in ("<=", ">=") and k in part.args, "the guard is no range")
        smaller, greater = part.args if part.op == "<=" else part.args[::-1]
        (lows if greater is k else highs).append(smaller if greater is k else greater)
    require(len(lows) == 1 and len(highs) <= 1, "the guard is no range")
    require(all(k.data not in limit.free for limit in lows + highs), "a limit uses the variable")
    return lows + highs


def defined(term):
    return make("defined", term)


def only_if(condition, term):
    undefined = (UNIT if term.shape == SCALAR else zeros(term.shape)) / 0
    return term if condition is TRUE else make("if", condition, term, undefined)


def whole(term):
    return TRUE if is_integer(term) else make("=", make("floor", term), term)


def preceding(index):
    """`index - 1`, where the 1 is taken from a literal that is the index or its last summand."""
    *rest, last = index.args if index.op == "add" else [index]
    if last.op != "num":
        return index - 1
    return make("add", *rest, *([number(last.data - 1)] if last.data != 1 or not rest else []))


def size_term(size):
    """A size as an integer."""
    parts = [[variable(name, DIM) for name in part] for part in size if part]
    terms = [reduce(Term.__mul__, part) for part in parts]
    return make("add", *terms, *([number(size.count(()))] if () in size else []))


def gap(formula):
    require(formula.op in COMPARISONS, "only one comparison has a gap")
    greater, smaller = formula.args[::-1] if formula.op in ("<", "<=") else formula.args
    return greater if is_zero(smaller) else greater - smaller


def is_zero(term):
    return term is ZERO or term.op == "zeros"


def is_function(term):
    return term.op == "lam" or (term.op == "var" and term.data[1].kind in ("function", "sequence"))


def is_integer(term):
    """Whether a term is an integer by its form, wherever it is defined."""
    op = term.op
    if op == "num":
        return type(term.data) is int
    if op in ("var", "bound"):
        return term.data[1].kind in ("integer", "dim")
    if op == "pow":
        return is_natural_literal(term.args[1]) and is_integer(term.args[0])
    if op in ("add", "neg", "mul", "abs", "min", "max"):
        return all(map(is_integer, term.args))
    return op in ("floor", "ceil", "sign", "factorial", "binomial", "first")


def is_natural_literal(term):
    return term.op == "num" and type(term.data) is int and term.data >= 0


def is_polynomial(term, also=()):
    """Whether a term is built by operators that are defined everywhere, of the listed kinds."""
    if term.op in ("add", "neg", "mul") or term.op in also:
        return all(is_polynomial(arg, also) for arg in term.args)
    return term.op in ("var", "bound", "num")


def members(recurrence):
    """The first values and the steps. A step binds the index, then each previous value."""
    size = len(recurrence.args) // 2 - 1
    return recurrence.args[2 : 2 + size], recurrence.args[2 + size :]


def core(binder):
    while binder.op == "lam":
        binder = binder.args[0]
    return binder


def subterms(term, enter=lambda term: True):
    """Each distinct subterm that `enter` admits, along with all that is above it."""
    seen, pending = set(), [term]
    while pending:
        term = pending.pop()
        if term not in seen and enter(term):
            seen.add(term)
            pending.extend(term.args)
            yield term


def strict_arguments(term):
    """The arguments that are defined wherever the term is."""
    if term.op == "if":
        return term.args[:1]
    return [arg for arg in term.args if arg is not INFINITY and not is_function(arg)]


def is_held(var, term):
    parts = subterms(term, lambda part: var.data in part.free)
    return any(part.op in MEANS for part in parts)


def _check_mean(mean):
    require(mean.op == "independent" or not any(t.random for t in mean.args[1:]), "a random time")
    for part in (part for arg in mean.args for part in subterms(arg, lambda t: t.random)):
        endless = part.op in ("limit", "all", "some", "large", "O", "o")
        require(not endless and INFINITY not in part.args, "a mean over infinitely many times")
        if part.op != "recurrence":
            for arg in part.args:
                if arg.op == "lam" and arg.data.kind != "integer":
                    require(not _chooses_times(arg.args[0], 1), "a real variable chooses a time")


def _chooses_times(term, bit):
    if not term.random or not term.loose & bit:
        return False
    if term.op == "lam":
        return _chooses_times(term.args[0], bit << 1)
    timed = term.op in RANGES or term.op in ("at", "E")
    times = term.args[1:] if timed else term.args[:2] if term.op == "recurrence" else ()
    return any(t.loose & bit for t in times) or any(_chooses_times(a, bit) for a in term.args)


ZERO, UNIT = number(0), number(1)
INFINITY = make("oo")
TRUE = make("and")
FALSE = make("<", ZERO, ZERO)
