"""Reading `name(arguments)`: declared functions, `let`s and the built-in operators."""

from contextlib import suppress
from functools import reduce

from ..errors import Rejected, require
from .binding import bind, for_all, opened
from .inference import Open, alike, closed, likely_shape, mapped
from .partitions import block, partition_of
from .shapes import (
    EIGENVALUE,
    INTEGER,
    OF_A_SCALAR,
    RANGES,
    REAL,
    SCALAR,
    SIGNATURES,
    Sort,
    domain_of,
    function_place,
)
from .syntax import names_in
from .terms import (
    INFINITY,
    UNIT,
    ZERO,
    Term,
    compare,
    conjuncts,
    defined,
    fresh,
    identity,
    is_function,
    is_natural_literal,
    make,
    range_limits,
    subterms,
    zeros,
)

RESERVED = {
    *("inv", "trace", "det", "norm", "sqrt", "exp", "log", "abs", "min", "max", "floor"),
    *("factorial", "re", "im", "if", "block", "zeros", "eig", "sum", "prod", "sup", "inf"),
    *("limit", "integral", "root", "recurrence", "invertible", "defined", "I"),
}
_OF_ONE = OF_A_SCALAR | {"trace", "det", "norm", "fro", "eigmin", "eigmax", "pinv", "vec", "diag"}
_ARITIES = dict.fromkeys([*_OF_ONE, "invertible", "defined"], 1)
_ARITIES |= dict.fromkeys(["binomial", "kron", "known", "independent_of"], 2)
_BOUND_PLACES = dict.fromkeys([*RANGES, "integral", "root", "limit", "entries"], (1,))
_BOUND_PLACES |= {"diff_at": (1,), "jacobian": (1,), "recurrence": (1, 2)}
_BOUND_PLACES |= {"coupled": (3, *range(4, 64, 3))}


def bare_name(tree):
    require(tree[0] == "name" and tree[1][0] != "@", "expected a name")
    return tree[1]


def is_spectrum(tree):
    return tree[0] == "call" and tree[1] in ("eig", "@eig") and len(tree[2]) == 1


def is_built_in(name, is_called):
    tables = (_ARITIES, SIGNATURES, _BUILT_IN, ["eig"]) if is_called else [("I", "pi", "oo")]
    return any(name.removeprefix("@") in table for table in tables)


def unbound_names(tree):
    """The names that the body of a `let` takes from outside, each with whether it is called."""
    if not isinstance(tree, tuple | list) or not tree:
        return set()
    if tree[:2] == ("entry", ("name", "E")):
        return unbound_names(("call", "E", tree[2]))
    uses, bound = set().union(*map(unbound_names, tree)), set()
    if tree[0] in ("name", "call"):
        uses.add((tree[1], tree[0] == "call"))
    if tree[0] == "call":
        places = _BOUND_PLACES.get(tree[1].removeprefix("@"), ())
        bound = names_in([tree[2][i] for i in places if i < len(tree[2])])
    elif tree[0] == "function":
        bound = {tree[1]}
    return {use for use in uses if use[0] not in bound}


def call(reader, name, trees):
    if name in reader.names and name not in RESERVED:
        return _declared(reader, reader.names[name], trees)
    op = name.removeprefix("@")
    if op in _ARITIES:
        require(len(trees) == _ARITIES[op], f"`{op}` has the wrong number of arguments")
        term = make(op, *map(reader.term, trees))
        has_eigenvalue = any(sort == EIGENVALUE for _, sort in term.free)
        require(op not in ("re", "im") or has_eigenvalue, f"`{op}` takes only an eigenvalue")
        return term
    if op in SIGNATURES:
        return _on_function(reader, op, trees)
    require(op in _BUILT_IN, f"`{name}` is not declared")
    read, arities = _BUILT_IN[op]
    require(len(trees) in arities, f"`{op}` has the wrong number of arguments")
    return read(reader, op, *trees)


def _declared(reader, meaning, trees):
    if hasattr(meaning, "call"):
        return meaning.call([reader.value(tree) for tree in trees])
    require(isinstance(meaning, Term) and is_function(meaning), "this name takes no argument")
    require(len(trees) == 1 and not meaning.data[1].is_set, "a function takes one argument")
    sort = meaning.data[1]
    return make(
        "at" if sort.kind == "sequence" else "apply", meaning, reader.term(trees[0], sort.domain)
    )


def _on_function(reader, op, trees):
    roles, place = SIGNATURES[op], function_place(op)
    require(len(trees) == len(roles), f"`{op}` has the wrong number of arguments")
    values = {i: reader.value(tree) for i, tree in enumerate(trees) if i != place}
    points = [likely_shape(value) for i, value in values.items() if roles[i] == "point"]
    function = reader.function(
        trees[place], next((s for s in points if s != SCALAR), points and SCALAR)
    )
    shapes = {"point": domain_of(function), "scalar": SCALAR}
    args = [function if i == place else closed(values[i], shapes[r]) for i, r in enumerate(roles)]
    if function.op == "var":
        require(op == "projection" or not function.data[1].is_set, "a set is no function")
        reader.applied.add((op, function))
    return make(op, *args)


def _projection(reader, op, region, point):
    function = reader.projection(region)
    return make("apply", function, reader.term(point, domain_of(function)))


def _same_shape(reader, op, tree):
    return mapped(lambda term: make(op, term), reader.value(tree))


def _extreme(reader, op, *trees):
    return reduce(lambda a, b: make(op, a, b), map(reader.term, trees))


def _dot(reader, op, *trees):
    return closed(alike(lambda a, b: make(op, a, b), [*map(reader.value, trees)]))


def _if(reader, op, condition, *branches):
    condition = reader.formula(condition)
    return alike(lambda a, b: make(op, condition, a, b), [*map(reader.value, branches)])


def _constant_matrix(reader, op, rows, columns=None):
    if op == "I":
        return reader.sized(lambda shape: identity(shape[0]), rows, rows)
    if op == "zeros":
        term = reader.sized(zeros, rows, columns)
        return Open(lambda *sizes: ZERO, False) if term is ZERO else term  # unlike 0, it has a size
    sizes = [reader.size(tree) for tree in (rows, columns) if tree]
    ones = [make("entries", bind(fresh(INTEGER), UNIT), data=size) for size in sizes]
    return ones[0] * ones[1].T if columns else ones[0]


def _unit(reader, op, index, size):
    return _column(reader, op, reader.term(index), size)


def _entries(reader, op, body, name, size):
    return _column(reader, op, reader.lam(name, INTEGER, body), size)


def _column(reader, op, arg, size):
    return reader.sized(lambda shape: make(op, arg, data=shape[0]), size, ("number", 1))


def _block(reader, op, matrix, *indices):
    indices = [reader.term(index) for index in indices]
    require(all(map(is_natural_literal, indices)), "a block is chosen by numbers")
    return block(reader.term(matrix), *(index.data for index in indices), reader.written)


def _limit(reader, op, body, name):
    return make(op, reader.lam(name, INTEGER, body))


def _over_range(reader, op, body, name, low, high=None):
    if high is None:
        require(op in ("sum", "prod") and is_spectrum(low), f"`{op}` needs two limits")
        binder = reader.lam(name, EIGENVALUE, body)
        require(all(part.op != "im" for part in subterms(binder)), "`im` in a sum over eigenvalues")
        return make(f"eig_{op}", binder, reader.term(low[2][0]))
    var, inner = reader.binding(bare_name(name), REAL if op in ("integral", "root") else INTEGER)
    body = inner.either(body) if op == "first" else inner.value(body)
    if isinstance(body, Term) and body.shape is None:
        body = make("if", body, UNIT, ZERO)
    high = INFINITY if high == ("name", "oo") else reader.term(high)
    low = None if low == ("negative", ("name", "oo")) else reader.term(low)
    require(op != "first" or (low and high is not INFINITY), "`first` has finite limits")

    def over(term):
        forward = bind(var, term)
        if low:
            return make(op, forward, low, high)
        backward = bind(var, opened(forward, -var))
        if high is not INFINITY:
            mirrored = make(op, backward, -high, INFINITY)
            return -mirrored if op == "root" else mirrored
        require(op != "root", "a root over the whole line")
        left = make(op, backward, ZERO if op == "integral" else UNIT, INFINITY)
        joined = {"prod": "mul", "sup": "max", "inf": "min"}.get(op, "add")
        return make(joined, left, make(op, forward, ZERO, INFINITY))

    return mapped(over, body)


def _recurrence(reader, op, step, index_name, previous, start, first, index):
    return _recurrences(reader, start, 0, index, index_name, [(previous, first, step)])


def _coupled(reader, op, start, which, index, index_name, *rest):
    which = reader.term(which)
    triples = list(zip(rest[::3], rest[1::3], rest[2::3], strict=True))
    require(is_natural_literal(which) and 1 <= which.data <= len(triples), "no such recurrence")
    return _recurrences(reader, start, which.data - 1, index, index_name, triples)


def _recurrences(reader, start, which, index, index_name, triples):
    names = [bare_name(index_name), *(bare_name(triple[0]) for triple in triples)]
    require(len(set(names)) == len(names), "a recurrence binds a name twice")

    def steps(variables):
        inner = reader.knowing(dict(zip(names, variables, strict=True)))
        return [inner.value(triple[2]) for triple in triples]

    firsts = [reader.value(triple[1]) for triple in triples]
    return recurrence(reader.term(start), reader.term(index), which, firsts, steps, reader.written)


def recurrence(start, index, which, firsts, read_steps, written):
    """`read_steps` takes the variables for the index and the previous values."""
    shapes = [*map(likely_shape, firsts)]
    for _ in range(len(firsts) + 1):  # a first value of `0` or `I` takes the shape of its step
        variables = [fresh(INTEGER), *(fresh(Sort("real", shape)) for shape in shapes)]
        for var, first in zip(variables[1:], firsts, strict=True):
            if var.shape != SCALAR:
                with suppress(Rejected):  # only `block` minds a matrix with two partitions
                    written[var] = partition_of(closed(first, var.shape), written)
        try:
            steps = [closed(*pair) for pair in zip(read_steps(variables), shapes, strict=True)]
        except Rejected:
            guessed = _shapes_of_first_steps(variables[0], firsts, read_steps)
            if guessed == shapes:
                raise
            shapes = guessed
            continue
        if shapes == (shapes := [step.shape for step in steps]):
            break
    firsts = [closed(*pair) for pair in zip(firsts, shapes, strict=True)]
    binders = [reduce(lambda body, var: bind(var, body), variables[::-1], step) for step in steps]
    require([var.shape for var in variables[1:]] == shapes, "a recurrence changes its shape")
    return make("recurrence", start, index, *firsts, *binders, data=which)


def _shapes_of_first_steps(index, firsts, read_steps):
    return [likely_shape(step) for step in read_steps([index, *firsts])]


def _derivative(reader, op, body, name, point=None):
    if point is not None:
        point = reader.term(point)
        binder = reader.lam(name, Sort("real", point.shape), body)
    elif bare_name(name) in reader.parameters:
        point = reader.term(name)
        binder = reader.lam(name, Sort("real", point.shape), body)
    else:
        point = reader.term(name)
        require(
            point.op == "var" and point.data[1] == Sort("real", point.shape), "no free variable"
        )
        for parameter in reader.parameters & names_in(body):
            require(point.data not in closed(reader.names[parameter]).free, "`diff` is ambiguous")
        binder = bind(point, reader.term(body))
    is_jacobian = op == "jacobian" or SCALAR not in (binder.shape, point.shape)
    return make("jacobian" if is_jacobian else "diff", binder, point)


def _mean(reader, op, tree):
    time = [reader.term(tree[2])] if tree[0] == "given" else []
    tree = tree[1] if time else tree
    return make("E", _indicator(reader.formula(tree)) if op == "Pr" else reader.term(tree), *time)


def _indicator(event):
    *conditions, last = conjuncts(event)
    if last.op != "all":
        return make("if", event, UNIT, ZERO)
    var = fresh(last.args[0].data)
    guard, body = opened(last.args[0], var).args
    require(var.data[1] == INTEGER and len(conjuncts(guard)) == 2, "no finite range")
    low, high = range_limits(guard, var)
    require(set(conditions) <= {defined(low), defined(high)}, "an event has a range inside it")
    return make("prod", bind(var, _indicator(body)), low, high)


def independent_draws(sequence):
    k = fresh(INTEGER)
    return for_all(k, make("independent_of", make("at", sequence, k + 1), k), compare(k, ">=", 0))


def _independent(reader, op, *trees):
    if len(trees) == 2:
        return make(op, *map(reader.term, trees))
    sequence = reader.names.get(bare_name(trees[0]))
    require(isinstance(sequence, Term) and sequence.op == "var", "expected a sequence")
    require(sequence.data[1].kind == "sequence", "expected a sequence")
    return independent_draws(sequence)


_BUILT_IN = {
    **dict.fromkeys(["inv", "sqrt"], (_same_shape, [1])),
    **dict.fromkeys(["min", "max"], (_extreme, range(2, 10_000))),
    **dict.fromkeys(["sum", "prod"], (_over_range, [3, 4])),
    **dict.fromkeys(["sup", "inf", "first", "integral", "root"], (_over_range, [4])),
    **dict.fromkeys(["diff_at", "jacobian"], (_derivative, [3])),
    **dict.fromkeys(["E", "Pr"], (_mean, [1])),
    "diff": (_derivative, [2]),
    "proj": (_projection, [2]),
    "dot": (_dot, [2]),
    "if": (_if, [3]),
    "I": (_constant_matrix, [1]),
    "zeros": (_constant_matrix, [2]),
    "ones": (_constant_matrix, [1, 2]),
    "unit": (_unit, [2]),
    "entries": (_entries, [3]),
    "block": (_block, [3]),
    "limit": (_limit, [2]),
    "recurrence": (_recurrence, [6]),
    "coupled": (_coupled, range(7, 65, 3)),
    "independent": (_independent, [1, 2]),
}
