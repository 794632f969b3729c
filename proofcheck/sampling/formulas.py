"""A function that an author gives by a formula, as a family with one member."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from ..kernel.errors import KernelError
from ..kernel.language.binding import apply, bind, fresh
from ..kernel.language.relations import inner
from ..kernel.language.terms import ONE, OPERATORS, ZERO, Term, make, number, zeros
from ..kernel.numerics.evaluate import Evaluator, Undefined
from .families import Member, Unfit, Use
from .rewriting import tidied


class Formula(Member):
    """No lemma is about it, so the provers must show what the lemmas on parabolas ask."""

    def __init__(self, variable: Term, value: Term) -> None:
        self.family, self.has_slope, self.is_centred = "formula", variable.shape[0] == 1, False
        self.parameters, self.value = {}, value
        self._sizes = {"n": variable.shape[1], "k": variable.shape[0]}

    @cached_property
    def slope(self) -> Term:
        return slope_of(self.value)

    def prox(self, step: Term, point: Term) -> tuple[Term, Use]:
        raise Unfit

    def has_derivation(self, op: str, *arguments: Term) -> bool:
        if op == "minimizer":  # at a kink, the subgradient that was guessed need not be zero
            with suppress(KernelError, Undefined, Unfit):
                slope = apply(self.slope, arguments[0])
                return bool(slope.free) or Evaluator().holds(make("=", slope, zeros(slope.shape)))
        return op in (
            "convex",
            "strongly_convex",
            "differentiable",
            "smooth",
            "subgradient",
            "minimizer",
        )

    def derivation(self, op: str, *arguments: Term) -> list[Use]:
        return super().derivation(op, *arguments)[-1:]

    def _own(self, suffix: str, m: Term = ZERO) -> Use:
        return self._use(suffix)


def slope_of(function: Term) -> Term:
    """A guess at the gradient, or at a subgradient where there is a kink. Raises `Unfit`."""
    y = fresh("real", function.args[0].shape)
    return bind([y], tidied(_pulled_back(apply(function, y), ONE, y)))


def _transposed(term: Term) -> Term:
    if term.op == "transpose":
        return term.args[0]
    return term if term.is_scalar else make("transpose", term)


def _pulled_back(term: Term, weight: Term, y: Term) -> Term:
    """The gradient in y of the inner product of a fixed weight with the term."""
    op, args = term.op, term.args

    def through(*weights: Term) -> Term:
        pairs = zip(args, weights, strict=False)
        return make("add", *(_pulled_back(arg, w, y) for arg, w in pairs if y in arg.free))

    def paired(factor: Term) -> Term:
        return inner(factor, weight) if factor.shape[1] == 1 else factor * _transposed(weight)

    if y not in term.free or term is y:
        return weight if term is y else zeros(y.shape)
    if op in ("add", "neg", "transpose"):
        each = {"add": weight, "neg": -weight, "transpose": _transposed(weight)}[op]
        return through(*[each] * len(args))
    if op == "mul":
        a, b = args
        if a.is_scalar != b.is_scalar:
            return through(paired(b), a * weight) if a.is_scalar else through(b * weight, paired(a))
        return through(weight * _transposed(b), _transposed(a) * weight)
    if op == "div":
        return through(weight / args[1], -paired(term) / args[1])
    if op == "pow" and term.is_scalar and y not in args[1].free:
        base, power = args
        if power is number(2):
            inside = base.args[0] if base.op in ("norm", "abs") else base
            return _pulled_back(inside, power * weight * inside, y)
        return through(weight * power * base ** (power - ONE))
    if op in ("abs", "norm"):
        u = args[0]
        sign = make("if", make(">", u, ZERO), ONE, -ONE) if u.is_scalar else u / term
        return through(weight * make("if", make("=", u, zeros(u.shape)), zeros(u.shape), sign))
    if op in ("if", "max", "min"):
        condition = args[0] if op == "if" else make(">=" if op == "max" else "<=", *args)
        return make("if", condition, *(_pulled_back(arg, weight, y) for arg in args[-2:]))
    row = OPERATORS[op]
    if row.definition:
        return _pulled_back(row.definition(*args), weight, y)
    if row.derivative and len(args) == 1 and term.is_scalar:
        return through(weight * row.derivative(term, lambda _: ONE, y))
    raise Unfit
