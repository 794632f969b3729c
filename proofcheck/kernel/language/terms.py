"""Terms and formulas. They are interned, so equal terms are one object, and always well shaped.

| op                                   | args                         | data          |
| ------------------------------------ | ---------------------------- | ------------- |
| num                                  |                              | a Fraction    |
| var                                  |                              | (name, sort)  |
| pi, oo, I, zeros                     |                              |               |
| add; neg, transpose; mul, div, pow   | many; one; two               |               |
| blocks                               | the cells, row by row        | cells per row |
| a function's name; apply; if         | its arguments                |               |
| lambda                               | variables, then a body       |               |
| sum, prod, sup, inf, integral, root  | lambda, low, high            |               |
| limit; eigsum, eigprod, eigall       | lambda; lambda, matrix       |               |
| recurrence                           | lambda, start, first, index  |               |
| coupled                              | lambdas, firsts, start, which, index |       |
| call                                 | a function or set, a point   |               |
| entry; unit; entries                 | matrix, i, j; i, I; lambda, I |              |
| exists, eventually; big_o, little_o  | lambda; two lambdas          |               |
| E; given                             | a term; a term, a time       |               |
| first                                | lambda, low, high            |               |
| diff, jacobian; ones                 | lambda, point; I             |               |
| a comparison, invertible, defined    | its arguments                |               |
| and, or; forall                      | formulas; lambda of implies  |               |

A sort is dim, integer, real (of any shape), symmetric, complex (an eigenvalue), sequence (with the
shape of its values), function or set (k x n, for a map from n to k; a set is its projection).
A random variable has the sort random, and a random sequence the sort process.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias
from weakref import ref

from .. import limits
from ..errors import InputError
from .shapes import SCALAR, Axis, Shape

if TYPE_CHECKING:
    from ..numerics.calculus import Calculus
    from ..numerics.evaluate import Evaluator
    from ..numerics.matrices import Matrix
    from .differentials import Along

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
# The operators that take a function: its place among the arguments, and those of points.
TAKES_FUNCTION: dict[str, tuple[int, tuple[int, ...]]] = {
    **dict.fromkeys(("convex", "strongly_convex", "differentiable", "smooth"), (0, ())),
    **dict.fromkeys(("lipschitz", "monotone", "strongly_monotone", "cocoercive"), (0, ())),
    "projection": (0, ()), "subgradient": (1, (0, 2)), "minimizer": (1, (0,)),
    "grad": (0, (1,)), "least_subgradient": (0, (1,)), "prox": (0, (2,)),
}  # fmt: skip
# Relations that the table of operators defines by other formulas.
NAMED_RELATIONS = (
    *(op for op in TAKES_FUNCTION if op not in ("grad", "least_subgradient", "prox")),
    "eventually", "big_o", "little_o",
)  # fmt: skip
RANDOM_RELATIONS = ("known", "independent", "independent_of")
# These bind the outcome, as a sum binds its index. Only a conditional mean is random again.
OVER_OUTCOMES = ("E", "given", *RANDOM_RELATIONS)
FORMULAS = (
    *COMPARISONS, "invertible", "defined", "and", "or", "implies", "forall", "exists", "eigall",
    *NAMED_RELATIONS, *RANDOM_RELATIONS,
)  # fmt: skip
RANGE_BINDERS = ("sum", "prod", "sup", "inf", "integral", "root")
# Their shapes are checked without counted work, so a term that exists need not be checked again.
_ARITHMETIC = frozenset(("add", "neg", "mul", "div", "transpose", "call", "apply", *COMPARISONS))
_NEGATIONS = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Term:
    """Build these with the functions below. A formula's shape is that of a scalar."""

    __slots__ = (
        "__weakref__",
        "args",
        "binders",
        "data",
        "depth",
        "free",
        "is_random",
        "is_scalar",
        "op",
        "shape",
        "units",
    )
    op: str
    args: tuple[Term, ...]
    data: Any
    shape: Shape
    is_scalar: bool
    free: frozenset[Term]  # its free variables
    is_random: bool  # whether its value or truth may differ from one outcome to another
    depth: int
    binders: int  # how deeply bound variables nest in it
    units: int  # the work that is counted for making it, whether or not it exists already

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return str(self.data[0] if self.op == "var" else self.data)
        return f"{self.op}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Term) -> Term:
        return make("add", self, other)

    def __sub__(self, other: Term) -> Term:
        return make("add", self, -other)

    def __neg__(self) -> Term:
        return make("neg", self)

    def __mul__(self, other: Term) -> Term:
        return make("mul", self, other)

    def __truediv__(self, other: Term) -> Term:
        return make("div", self, other)

    def __pow__(self, other: Term) -> Term:
        return make("pow", self, other)


Signature: TypeAlias = "Callable[[str, Sequence[Term], Any], Shape]"
Value: TypeAlias = "Callable[[Evaluator, Term], Matrix]"
Enclosure: TypeAlias = "Callable[[Calculus[Any], Term], list[list[Any]]]"
Slope: TypeAlias = "Callable[[Term], Term]"
Derivative: TypeAlias = "Callable[[Term, Slope, Term], Term]"
Differential: TypeAlias = "Callable[[Term, Along], Term]"


class Domain(NamedTuple):
    necessary: Callable[..., list[Term]]  # of the arguments: what holds where it is defined
    sufficient: Callable[[Term], list[list[Term]]]  # any one of these lists makes it defined


class Operator(NamedTuple):
    """A row of the table in `operators.py`."""

    arguments: int | None  # if it is written `name(a, ...)`; None for a syntax of its own
    shape: Signature
    domain: Domain
    value: Value | None  # exact at exact arguments where it can be, and otherwise an interval
    enclosure: Enclosure | None  # over a range, as a Taylor model or an expansion
    derivative: Derivative | None  # from the term, the slope of any other, and the variable
    differential: Differential | None  # of a term of any shape, along a direction
    definition: Callable[..., Term] | None  # of the arguments, for the rule `unfold`


class _Entry(ref[Term]):
    """As in a `WeakValueDictionary`, whose methods are too slow for this table."""

    __slots__ = ("key",)
    key: Hashable


OPERATORS: dict[str, Operator] = {}
_interned: dict[Hashable, _Entry] = {}
_recent: deque[Term] = deque(maxlen=20_000)  # kept alive, since they are often wanted again
_NO_VARIABLES: frozenset[Term] = frozenset()


def _intern(key: Hashable, op: str, args: tuple[Term, ...], data: Any, shape: Shape) -> Term:
    known = _interned.get(key)
    term = known() if known else None
    if term is None:
        term = _new(op, args, data, shape)
        own = _Entry(term, _forget)
        own.key = key
        # Another thread may have come first. Its term, or an earlier one, may be dead by now.
        if (first := _interned.setdefault(key, own)()) is None:
            _interned[key] = own
        _recent.append(term := first or term)
    limits.spend(term.units)
    return term


def _forget(dead: _Entry, interned: dict[Hashable, _Entry] = _interned) -> None:
    if interned.get(dead.key) is dead:
        del interned[dead.key]


def _new(op: str, args: tuple[Term, ...], data: Any, shape: Shape) -> Term:
    units, depth, binders, is_random, free = 20, 0, 0, False, _NO_VARIABLES
    for arg in args:
        units += 1 + 2 * len(arg.free)
        depth = arg.depth if arg.depth > depth else depth
        binders = arg.binders if arg.binders > binders else binders
        is_random = is_random or arg.is_random
    if len(args) > 2:
        free = free.union(*[arg.free for arg in args])
    elif args:
        first, last = args[0].free, args[-1].free
        free = first if last <= first else last if first <= last else first | last
    if depth >= limits.TERM_DEPTH:
        raise InputError(f"an expression nests more than {limits.TERM_DEPTH} deep")
    term = Term()
    if op == "var":
        free, is_random = frozenset([term]), data[1] in ("random", "process")
    elif op == "lambda":
        free, binders = free.difference(args[:-1]), binders + len(args) - 1
    elif is_random and op in OVER_OUTCOMES and op != "given":
        is_random = False
    term.op, term.args, term.data = op, args, data
    term.shape, term.is_scalar, term.is_random = shape, shape == SCALAR, is_random
    term.free, term.depth, term.binders, term.units = free, depth + 1, binders, units
    return term


def _leaf(op: str, data: Any, shape: Shape) -> Term:
    return _intern((op, (), data, shape), op, (), data, shape)


def number(value: Fraction | int) -> Term:
    exact = value if type(value) is Fraction else Fraction(value)
    limits.spend_on(exact)
    # Numbers with one hash are easy to write, and would make each look-up slow. Texts are not.
    return _intern("%x/%x" % exact.as_integer_ratio(), "num", (), exact, SCALAR)  # noqa: UP031


def variable(name: str, sort: str = "real", shape: Shape = SCALAR) -> Term:
    return _leaf("var", (name, sort), shape)


def identity(axis: Axis) -> Term:
    return ONE if axis == 1 else _leaf("I", None, (axis, axis))


def zeros(shape: Shape) -> Term:
    return ZERO if shape == SCALAR else _leaf("zeros", None, shape)


def make(op: str, *args: Term, data: Any = None) -> Term:
    """The term `op(args)`. Only signs and quotients of literals are folded."""
    if op in _ARITHMETIC and (known := _interned.get((op, args, data))) and (term := known()):
        limits.spend(term.units)
        return term
    if op == "neg" and args[0].op == "num":
        return number(-args[0].data)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].data:
        if limits.bits(args[0].data) + limits.bits(args[1].data) <= limits.COEFFICIENT_BITS:
            return number(args[0].data / args[1].data)
    if op == "and" or op == "or":
        limits.spend(sum([len(arg.args) for arg in args]))
        args = tuple([part for arg in args for part in (arg.args if arg.op == op else (arg,))])
    if len(args) == 1 and op in ("add", "and", "or", "blocks"):
        return args[0]
    if op in TAKES_FUNCTION:
        args = tuple(map(_named, args))
    if op not in OPERATORS:
        raise InputError(f"there is no operator `{op}`")
    return _intern((op, args, data), op, args, data, OPERATORS[op].shape(op, args, data))


def _named(function: Term) -> Term:
    """`f` for the lambda `y -> f(y)`."""
    if function.op == "lambda" and (body := function.args[-1]).op == "call":
        if body.args[1] is function.args[0] and body.args[0].data[1] == "function":
            return body.args[0]
    return function


def is_function(term: Term) -> bool:
    return term.op == "lambda" or (term.op == "var" and term.data[1] in ("function", "set"))


def input_shape(function: Term) -> Shape:
    return function.args[0].shape if function.op == "lambda" else (function.shape[1], 1)


def output_shape(function: Term) -> Shape:
    return function.shape if function.op == "lambda" else (function.shape[0], 1)


def declared_shape(value: Term, sort: str) -> Shape:
    """The shape of a variable of this sort that could have this value."""
    if sort in ("function", "set"):
        return output_shape(value)[0], input_shape(value)[0]
    return value.shape


def system_of(coupled: Term) -> tuple[tuple[Term, ...], tuple[Term, ...], int]:
    """The steps and first values of coupled recurrences, and which of them this is, from 0."""
    count = (len(coupled.args) - 3) // 2
    return coupled.args[:count], coupled.args[count:-3], int(coupled.args[-2].data) - 1


def blocks(rows: Sequence[Sequence[Term]]) -> Term:
    return make("blocks", *(cell for row in rows for cell in row), data=len(rows[0]))


def rows_of(cells: Sequence[Any], width: int) -> list[list[Any]]:
    return [list(cells[start : start + width]) for start in range(0, len(cells), width)]


def block(matrix: Term, rows: Sequence[Axis], i: int, columns: Sequence[Axis], j: int) -> Term:
    """Block (i, j), counted from 0, under the given partitions: a product with selectors."""
    if len(rows) > 1:
        cells = [identity(a) if k == i else zeros((rows[i], a)) for k, a in enumerate(rows)]
        matrix = blocks([cells]) * matrix
    if len(columns) > 1:
        cells = [identity(a) if k == j else zeros((a, columns[j])) for k, a in enumerate(columns)]
        matrix = matrix * blocks([[cell] for cell in cells])
    return matrix


def swaps_axes(op: str, args: Sequence[Term]) -> bool:
    """Whether the rows are partitioned as the argument's columns are."""
    return op in ("transpose", "inv") or (op == "pow" and args[1].op == "num" and args[1].data < 0)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def negation(formula: Term) -> Term | None:
    """The comparison that holds exactly where this one is defined and fails, if there is one."""
    if formula.op in ("=", "!=") or (formula.op in COMPARISONS and formula.args[0].is_scalar):
        return make(_NEGATIONS[formula.op], *formula.args)
    return None


def gap(comparison: Term) -> Term:
    """The greater side less the smaller; for `=` and `!=`, the left less the right."""
    left, right = comparison.args[::-1] if comparison.op in ("<", "<=") else comparison.args
    return left if right is zeros(right.shape) else left - right


def subterms(term: Term, whole: tuple[str, ...] = ()) -> Iterator[Term]:
    """Each distinct subterm outside lambdas and the branches of `if`, innermost first. A term with
    one of the operators `whole` is not entered."""
    seen: set[Term] = set()
    waiting = [(term, False)]
    while waiting:
        node, is_entered = waiting.pop()
        if is_entered:
            yield node
        elif node not in seen and node.op != "lambda":
            seen.add(node)
            limits.spend(2 + len(node.args) + node.depth // 8)
            if not node.args or node.op in whole:
                yield node
                continue
            waiting.append((node, True))
            for arg in node.args[:1] if node.op == "if" else reversed(node.args):
                waiting.append((arg, False))


def all_parts(term: Term) -> Iterator[Term]:
    """Each distinct subterm, those under binders and in branches too."""
    seen, waiting = {term}, [term]
    while waiting:
        yield (part := waiting.pop())
        limits.spend(2 + len(part.args))
        for arg in part.args:
            if arg not in seen:
                seen.add(arg)
                waiting.append(arg)


def held(term: Term) -> frozenset[Term]:
    """The variables that stand under a mean, or in a relation that speaks of all outcomes."""
    return frozenset().union(*(p.free for p in all_parts(term) if p.op in OVER_OUTCOMES))


def indicator(formula: Term) -> Term:
    return make("if", formula, ONE, ZERO)


def is_polynomial(term: Term) -> bool:
    """Whether a term only adds and multiplies, so that it is defined everywhere."""
    return all(node.op in ("num", "var", "add", "neg", "mul") for node in subterms(term))


def is_integer(term: Term) -> bool:
    """Whether the form of a term alone makes it an integer wherever it is defined."""
    seen, waiting = {term}, [term]
    while waiting:
        node = waiting.pop()
        limits.spend(1 + len(node.args))
        is_natural_power = node.op == "pow" and node.args[1].op == "num" and node.args[1].data >= 0
        if is_natural_power or node.op in ("add", "neg", "mul", "abs", "min", "max"):
            waiting += [arg for arg in dict.fromkeys(node.args) if arg not in seen]
            seen.update(node.args)
        elif not (
            node.op in ("floor", "ceil", "sign", "factorial", "binomial", "first")
            or (node.op == "num" and node.data.denominator == 1)
            or (node.op == "var" and node.data[1] in ("dim", "integer"))
        ):
            return False
    return True


ZERO, ONE = number(0), number(1)
PI, INFINITY, TRUE, FALSE = (
    _intern((op, args, None), op, args, None, SCALAR)
    for op, args in (("pi", ()), ("oo", ()), ("and", ()), ("<", (ZERO, ZERO)))
)
