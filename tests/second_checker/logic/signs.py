"""Signs of terms, wherever they are defined. Nonnegative means symmetric and semidefinite."""

from ..language.binding import opened
from ..language.shapes import SCALAR
from ..language.terms import INFINITY, fresh, gap
from .normal_forms import divides_by_zero, normal

ZERO, NONNEGATIVE, INVERTIBLE, NONZERO = "zero", "nonnegative", "invertible", "nonzero"
_ALWAYS_NONNEGATIVE = {"I", "pi", "sqrt", "exp", "abs", "norm", "fro", "factorial"}
_ALWAYS_INVERTIBLE = {"I", "pi", "exp", "factorial", "inv"}


def signs_given_by(fact):
    """Pairs of a sign and the key of a normal form that has it."""
    if fact.op == "invertible":
        form, signs = normal(fact.args[0]), [INVERTIBLE]
    elif fact.op in ("=", "!="):
        form = normal(gap(fact))
        signs = [ZERO if fact.op == "=" else INVERTIBLE if form.shape == SCALAR else NONZERO]
    elif fact.op in ("<", "<=", ">", ">="):
        form, signs = normal(gap(fact)), [NONNEGATIVE] + [INVERTIBLE] * ("=" not in fact.op)
    else:
        return []
    return [(sign, form.key) for sign in signs]


def gives(scope, op, term):
    """Whether the signs of a gap give the relation `op`."""
    if op == "=":
        return has(scope, ZERO, term)
    if op == "invertible":
        return has(scope, INVERTIBLE, term)
    if op == "!=":
        return has(scope, INVERTIBLE, term) or _by_fact(scope, NONZERO, normal(term))
    return has(scope, NONNEGATIVE, term) and ("=" in op or has(scope, INVERTIBLE, term))


def has(scope, sign, term):
    return scope.remembered((sign, term), lambda: _has(scope, sign, term))


def _has(scope, sign, term):
    form = normal(term)
    if (sign != ZERO and term.shape[0] != term.shape[1]) or divides_by_zero(term):
        return False
    if form.is_zero and sign != INVERTIBLE:
        return True
    if form.value and (sign == INVERTIBLE or (sign == NONNEGATIVE and form.value > 0)):
        return True
    return _by_fact(scope, sign, form) or _BY_FORM[sign](scope, term)


def _by_fact(scope, sign, form):
    if scope.has_sign(sign, form.key):
        return True
    return sign != NONNEGATIVE and scope.has_sign(sign, form.negative.key)


def _each(scope, sign, terms):
    return all(has(scope, sign, term) for term in terms)


def _is_positive(scope, term):
    return has(scope, NONNEGATIVE, term) and has(scope, INVERTIBLE, term)


def _is_dim(term):
    return term.op == "var" and term.data[1].kind == "dim"


def _body(term):
    return opened(term.args[0], fresh(term.args[0].data))


def _is_block_diagonal(scope, sign, term):
    width = term.data
    return len(term.args) == width * width and all(
        has(scope, ZERO if place % (width + 1) else sign, cell)
        for place, cell in enumerate(term.args)
    )


def _zero(scope, term):
    if term.op in ("add", "blocks", "neg", "T", "trace"):
        return _each(scope, ZERO, term.args)
    if term.op == "mul":
        return any(has(scope, ZERO, arg) for arg in term.args)
    return term.op == "div" and has(scope, ZERO, term.args[0])


def _are_transposes(left, right):
    return left.shape == right.shape[::-1] and normal(left).transpose.key == normal(right).key


def _nonnegative_product(scope, left, right):
    if _are_transposes(left, right):
        return True
    if SCALAR in (left.shape, right.shape) and _each(scope, NONNEGATIVE, (left, right)):
        return True
    is_congruence = left.op == "mul" and _are_transposes(left.args[0], right)
    return is_congruence and has(scope, NONNEGATIVE, left.args[1])


def _nonnegative(scope, term):
    op, args = term.op, term.args
    if op in _ALWAYS_NONNEGATIVE or _is_dim(term) or has(scope, ZERO, term):
        return True
    if op in ("add", "div", "min", "T", "inv", "trace", "det"):
        return _each(scope, NONNEGATIVE, args)
    if op == "mul":
        return _nonnegative_product(scope, *args)
    if op == "pow":
        exponent = normal(args[1]).value
        is_even = exponent is not None and exponent % 2 == 0
        return (is_even and normal(args[0]).is_symmetric) or has(scope, NONNEGATIVE, args[0])
    if op == "max":
        return any(has(scope, NONNEGATIVE, arg) for arg in args)
    if op == "if":
        return _each(scope, NONNEGATIVE, args[1:])
    if op in ("sum", "prod"):
        return has(scope, NONNEGATIVE, _body(term))
    return op == "blocks" and _is_block_diagonal(scope, NONNEGATIVE, term)


def _invertible(scope, term):
    op, args = term.op, term.args
    if op in _ALWAYS_INVERTIBLE or _is_dim(term):
        return True
    if op == "add":
        rest = [arg for arg in args if not has(scope, ZERO, arg)]
        is_definite = len(rest) == 1 or _each(scope, NONNEGATIVE, rest)
        return is_definite and any(has(scope, INVERTIBLE, arg) for arg in rest)
    if op in ("trace", "min"):
        return all(_is_positive(scope, arg) for arg in args)
    if op == "max":
        return any(_is_positive(scope, arg) for arg in args)
    if op in ("mul", "neg", "T", "det", "sqrt", "abs", "norm"):
        return _each(scope, INVERTIBLE, args)
    if op in ("div", "pow"):
        return has(scope, INVERTIBLE, args[0])
    if op == "if":
        return _each(scope, INVERTIBLE, args[1:])
    if op == "prod":
        return args[2] is not INFINITY and has(scope, INVERTIBLE, _body(term))
    return op == "blocks" and _is_block_diagonal(scope, INVERTIBLE, term)


_BY_FORM = {ZERO: _zero, NONNEGATIVE: _nonnegative, INVERTIBLE: _invertible}
