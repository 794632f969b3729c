"""The derivative of a scalar term in a real variable, by the rules of calculus."""

from ..errors import require
from ..language.binding import for_all
from ..language.shapes import SCALAR
from ..language.terms import UNIT, ZERO, compare, conjunction, defined, make, number, subterms
from .definitions import definition


def _times(left, right):
    if ZERO in (left, right):
        return None
    return right if left is UNIT else left if right is UNIT else left * right


def total(parts):
    """The sum of the parts that are not None."""
    parts = [part for part in parts if part]
    return make("add", *parts) if parts else None


def lowered(base, exponent):
    """`v*u^(v - 1)`."""
    less = number(exponent.data - 1) if exponent.op == "num" else exponent - 1
    power = base if less is UNIT else base**less
    return power if exponent is UNIT else exponent * power


SLOPES = {
    "exp": lambda term, u: term,
    "log": lambda term, u: 1 / u,
    "sqrt": lambda term, u: 1 / (2 * term),
    "sin": lambda term, u: make("cos", u),
    "cos": lambda term, u: -make("sin", u),
    "atan": lambda term, u: 1 / (1 + u**2),
    "abs": lambda term, u: u / term,
    "inv": lambda term, u: -term / u,
}


def derivative(term, var):
    done = {}

    def of(part):
        if var.data in part.free and part not in done:
            done[part] = UNIT if part is var else _rule(part, of)
        return done.get(part)

    return of(term) or ZERO


def _rule(term, of):
    op, args = term.op, term.args
    require(all(arg.shape == SCALAR for arg in args), "only scalars are differentiated")
    if op in ("tan", "sinh", "cosh", "tanh"):
        return of(definition(term))
    require(op in SLOPES or op in ("add", "neg", "mul", "div", "pow"), f"no derivative of `{op}`")
    slopes = [of(arg) for arg in args]
    if not any(slopes):
        return None
    if op in SLOPES:
        return _times(SLOPES[op](term, args[0]), slopes[0])
    if op in ("add", "neg"):
        return total(slopes) if op == "add" else -slopes[0]
    (u, v), (du, dv) = args, slopes
    if op == "mul":
        return total([du and _times(du, v), dv and _times(u, dv)])
    if op == "div":
        return total([du and _times(du, 1 / v), dv and -_times(dv, term / v)])
    if dv:
        return term * total([_times(dv, make("log", u)), du and _times(v, du) / u])
    return None if v is ZERO else _times(lowered(u, v), du)


def is_continuous(term, var, guard):
    """The formula that makes a term with a derivative continuous where the guard holds."""
    derivative(term, var)
    parts = subterms(term, lambda part: var.data in part.free)
    powers = [part for part in parts if part.op == "pow" and var.data in part.args[1].free]
    bases = [compare(power.args[0], ">", 0) for power in powers]
    return for_all(var, conjunction([defined(term), *bases]), guard)
