"""The table of operators: all that the kernel takes a word or a sign of the language to mean.

No column has a default, and `terms.make` refuses an operator that has no row. `None` says that the
kernel cannot do that thing, so that whatever asks for it is undecided. `terms.Operator` describes
the columns.
"""

from __future__ import annotations

from collections.abc import Callable

from ..numerics import enclosures as over
from ..numerics import outcomes, slopes, trigonometry
from ..numerics import values as at
from ..numerics.intervals import Arithmetic
from . import derivatives as d
from . import derived, entries, relations
from . import differentials as along
from . import domains as on
from . import signatures as shape
from .terms import (
    ONE,
    OPERATORS,
    Differential,
    Domain,
    Enclosure,
    Operator,
    Signature,
    Term,
    Value,
    make,
    number,
)

_TWO = number(2)


def _opaque(signature: Signature, domain: Domain) -> Operator:
    """The kernel computes nothing of it. It has a syntax of its own."""
    return Operator(None, signature, domain, None, None, None, None, None)


def _relation(arity: int | None, signature: Signature, meaning: Callable[..., Term]) -> Operator:
    return Operator(arity, signature, on.EVERYWHERE, None, None, None, None, meaning)


def _defined_as(
    arity: int | None,
    signature: Signature,
    meaning: Callable[..., Term],
    domain: Domain | None = None,
    value: Value | None = None,
    differential: Differential | None = None,
) -> Operator:
    """It is defined, valued, enclosed and differentiated as `meaning` of its arguments is.

    The optional arguments may say the same more simply.
    """
    return Operator(
        arity,
        signature,
        domain or on.exactly(lambda *args: [make("defined", meaning(*args))]),
        value or (lambda evaluator, term: evaluator.matrix(meaning(*term.args))),
        lambda calculus, term: calculus.matrix(meaning(*term.args)),
        lambda term, slope, _: slope(meaning(*term.args)),
        differential or (lambda term, change: change(meaning(*term.args))),
        meaning,
    )


def _smooth(
    domain: Domain, value: Value, enclosure: Enclosure | None, outer: Callable[[Term, Term], Term]
) -> Operator:
    """A function f of one scalar, with `outer(u, f(u))` its derivative."""
    return Operator(
        1, shape.scalars, domain, value, enclosure, d.chain_rule(outer), along.chain(outer), None
    )


_ALWAYS = on.EVERYWHERE
_Row = Operator
# fmt: off
OPERATORS.update({
    # name: arguments, shape, domain, value, enclosure, derivative, differential, definition
    "num": _Row(None, shape.given, _ALWAYS, at.literal, None, None, None, None),
    "var": _Row(None, shape.given, _ALWAYS, outcomes.drawn, None, None, None, None),
    "I": _Row(None, shape.given, _ALWAYS, at.identity, None, None, None, None),
    "zeros": _Row(None, shape.given, _ALWAYS, at.zeros, None, None, None, None),
    "pi": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.pi), None, None, None, None),
    "oo": _opaque(shape.scalars, _ALWAYS),

    "add": _Row(None, shape.summands, _ALWAYS, at.total, over.total, d.sum_rule, along.linear,
                None),
    "neg": _Row(None, shape.like_first, _ALWAYS, at.negated, over.negated, d.negative_rule,
                along.linear, None),
    "mul": _Row(None, shape.product, _ALWAYS, at.product, over.product, d.product_rule,
                along.bilinear, None),
    "div": _Row(None, shape.quotient, on.INVERTIBLE, at.quotient, over.product, d.quotient_rule,
                along.quotient, None),
    "pow": _Row(None, shape.power, on.POWER, at.power, over.power, d.power_rule, along.power, None),
    "transpose": _Row(None, shape.transposed, _ALWAYS, at.transpose, over.transpose, None,
                      along.linear, None),
    "blocks": _Row(None, shape.grid, _ALWAYS, at.blocks, over.blocks, None, along.linear, None),
    # The scope decides which branch must be defined.
    "if": _Row(None, shape.branches, _ALWAYS, at.choice, over.choice, None, along.choice, None),

    "inv": _Row(1, shape.square, on.INVERTIBLE, at.inverse, over.reciprocal,
                d.chain_rule(lambda u, f: -f / u), along.inverse, None),
    "sqrt": _smooth(on.NONNEGATIVE, at.square_root, over.square_root,
                    lambda u, f: ONE / (_TWO * f))._replace(shape=shape.square),
    "trace": _Row(1, shape.square_to_scalar, _ALWAYS, at.trace, over.trace, None, along.linear,
                  None),
    "det": _Row(1, shape.square_to_scalar, _ALWAYS, at.determinant, None, None, along.determinant,
                None),
    "norm": _Row(1, shape.any_to_scalar, _ALWAYS, at.norm, over.absolute, None, along.length, None),
    "pinv": _Row(1, shape.transposed, _ALWAYS, at.pseudoinverse, None, None, None, None),
    "dot": _defined_as(2, shape.pair_to_scalar, derived.dot, _ALWAYS),
    "fro": _defined_as(1, shape.any_to_scalar, derived.frobenius, _ALWAYS, None, along.length),
    "eigmin": _defined_as(1, shape.square_to_scalar, derived.least_eigenvalue, on.SYMMETRIC,
                          at.least_eigenvalue),
    "eigmax": _defined_as(1, shape.square_to_scalar, derived.greatest_eigenvalue, on.SYMMETRIC),
    "kron": _defined_as(2, shape.kronecker, derived.kronecker, _ALWAYS, at.kronecker,
                        along.bilinear),
    "vec": _defined_as(1, shape.stacked, derived.stacked, _ALWAYS, at.stacked, along.linear),

    "exp": _smooth(_ALWAYS, at.of_numbers(Arithmetic.exp), over.exponential, lambda u, f: f),
    "log": _smooth(on.POSITIVE, at.logarithm, over.logarithm, lambda u, f: ONE / u),
    "sin": _smooth(_ALWAYS, at.of_numbers(trigonometry.sine), over.sine,
                   lambda u, f: make("cos", u)),
    "cos": _smooth(_ALWAYS, at.of_numbers(trigonometry.cosine), over.cosine,
                   lambda u, f: -make("sin", u)),
    "atan": _smooth(_ALWAYS, at.of_numbers(trigonometry.arctangent), over.arctangent,
                    lambda u, f: ONE / (ONE + u**_TWO)),
    "abs": _Row(1, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.absolute), over.absolute,
                d.chain_rule(lambda u, f: u / f), along.length, None),
    "floor": _Row(1, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.floor), over.floor, None,
                  along.floor, None),
    # Its enclosure goes through its logarithm, as that of any exponential does.
    "factorial": _Row(1, shape.scalars, on.NATURAL, at.factorial, None, None, None, None),
    "min": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.minimum), over.extreme, None,
                along.extreme, None),
    "max": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.maximum), over.extreme, None,
                along.extreme, None),
    "tan": _defined_as(1, shape.scalars, derived.tan, on.TANGENT),
    "sinh": _defined_as(1, shape.scalars, derived.sinh, _ALWAYS),
    "cosh": _defined_as(1, shape.scalars, derived.cosh, _ALWAYS),
    "tanh": _defined_as(1, shape.scalars, derived.tanh),
    "ceil": _defined_as(1, shape.scalars, derived.ceiling, _ALWAYS),
    "sign": _defined_as(1, shape.scalars, derived.sign, _ALWAYS),
    "binomial": _defined_as(2, shape.scalars, derived.binomial, on.BINOMIAL, at.binomial),
    "re": _opaque(shape.scalars, on.BY_A_FACT),
    "im": _opaque(shape.scalars, on.BY_A_FACT),

    "unit": _Row(None, shape.vector_of_size, on.UNIT, at.unit, None, None, None, None),
    "entry": _defined_as(None, shape.entry, entries.entry, on.ENTRY, None, along.linear_in_first),
    "entries": _defined_as(None, shape.vector_of_size, entries.entries, on.ENTRIES, None,
                           along.linear_in_first),
    "ones": _defined_as(None, shape.column_of_size, derived.ones, _ALWAYS),
    "diag": _defined_as(1, shape.diagonal, entries.diagonal, _ALWAYS, None, along.linear),
    ".*": _defined_as(None, shape.entrywise, entries.entrywise("mul"), _ALWAYS, None,
                      along.bilinear),
    "./": _defined_as(None, shape.entrywise, entries.entrywise("div")),

    "call": _Row(None, shape.call, _ALWAYS, at.by_law, None, None, along.call, None),
    "grad": _Row(2, shape.point_of_function, on.DIFFERENTIABLE, at.by_law, None, None, None, None),
    "prox": _Row(3, shape.point_of_function, on.PROX, at.by_law, None, None, None, None),
    # The subgradient of least norm.
    "least_subgradient": _Row(2, shape.point_of_function, on.CONVEX, at.by_law, None, None, None,
                              None),
    **dict.fromkeys(("diff", "jacobian"), _Row(None, shape.derivative, on.BY_A_FACT,
                                               slopes.derivative, None, None, along.derivative,
                                               None)),

    # The scope sees to it that their arguments are defined in every outcome.
    "E": _Row(None, shape.over_outcomes, _ALWAYS, outcomes.mean, None, None, None, None),
    "given": _Row(None, shape.over_outcomes, on.WHOLE_INDEX, outcomes.mean, None, None, None, None),
    "first": _defined_as(None, shape.scalars, relations.first, on.NONEMPTY_RANGE),

    "apply": _Row(None, shape.like_first, on.WHOLE_INDEX, outcomes.drawn, None, None, None, None),
    "lambda": _opaque(shape.like_last, _ALWAYS),
    "sum": _Row(None, shape.like_first, on.RANGE, at.finite_sum, over.geometric_sum, None,
                along.linear_in_first, None),
    "prod": _Row(None, shape.scalars, on.RANGE, at.finite_product, None, None, along.product, None),
    "sup": _Row(None, shape.scalars, on.NONEMPTY_RANGE, at.extreme, None, None, None, None),
    "inf": _Row(None, shape.scalars, on.NONEMPTY_RANGE, at.extreme, None, None, None, None),
    "integral": _opaque(shape.scalars, on.BY_A_FACT),
    "root": _opaque(shape.scalars, on.BY_A_FACT),
    "limit": _opaque(shape.like_first, on.BY_A_FACT),
    "recurrence": _Row(None, shape.recurrence, on.RECURRENCE, at.recurrence, None, None, None,
                       None),
    "coupled": _Row(None, shape.coupled, on.RECURRENCE, at.coupled, None, None, None, None),
    "eigsum": _Row(None, shape.over_spectrum, on.SPECTRAL, at.over_spectrum, None, None, None,
                   None),
    "eigprod": _Row(None, shape.over_spectrum, on.SPECTRAL, at.over_spectrum, None, None, None,
                    None),

    # Formulas have no value. `Evaluator.holds` gives their truth.
    **dict.fromkeys(("=", "!="), _opaque(shape.equation, _ALWAYS)),
    **dict.fromkeys(("<", "<=", ">", ">="), _opaque(shape.order, _ALWAYS)),
    **dict.fromkeys(("and", "or", "implies", "defined"), _opaque(shape.any_to_scalar, _ALWAYS)),
    "invertible": _opaque(shape.square_to_scalar, _ALWAYS),
    **dict.fromkeys(("forall", "exists"), _opaque(shape.any_to_scalar, on.BY_A_FACT)),
    "eigall": _opaque(shape.over_spectrum, on.BY_A_FACT),
    **dict.fromkeys(("known", "independent_of"), _opaque(shape.over_outcomes, on.WHOLE_INDEX)),
    "independent": _opaque(shape.over_outcomes, _ALWAYS),
    "convex": _relation(1, shape.of_function, relations.convex),
    "strongly_convex": _relation(2, shape.of_function, relations.strongly_convex),
    "differentiable": _relation(1, shape.of_function, relations.differentiable),
    "smooth": _relation(2, shape.of_function, relations.smooth),
    "subgradient": _relation(3, shape.of_function, relations.subgradient),
    "minimizer": _relation(2, shape.of_function, relations.minimizer),
    "lipschitz": _relation(2, shape.of_map, relations.pairwise("lipschitz")),
    "monotone": _relation(1, shape.of_square_map, relations.pairwise("monotone")),
    "strongly_monotone": _relation(2, shape.of_square_map, relations.pairwise("strongly_monotone")),
    "cocoercive": _relation(2, shape.of_square_map, relations.pairwise("cocoercive")),
    "projection": _relation(1, shape.of_square_map, relations.pairwise("projection")),
    "eventually": _relation(None, shape.any_to_scalar, relations.eventually),
    "big_o": _relation(None, shape.growth, relations.big_o),
    "little_o": _relation(None, shape.growth, relations.little_o),
})
# fmt: on
