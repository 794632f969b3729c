"""The table of operators: all that the kernel takes a word or a sign of the language to mean.

No column has a default, and `terms.make` refuses an operator that has no row. `None` says that the
kernel cannot do that thing, so that whatever asks for it is undecided. `terms.Operator` describes
the columns.
"""

from __future__ import annotations

from collections.abc import Callable

from ..numerics import enclosures as over
from ..numerics import outcomes
from ..numerics import values as at
from ..numerics.intervals import Arithmetic
from . import derivatives as d
from . import domains as on
from . import entries, relations
from . import signatures as shape
from .terms import ONE, OPERATORS, Domain, Operator, Signature, Term, make, number

_TWO = number(2)


def _opaque(signature: Signature, domain: Domain) -> Operator:
    """The kernel computes nothing of it. It has a syntax of its own."""
    return Operator(None, signature, domain, None, None, None, None)


def _relation(arity: int | None, signature: Signature, meaning: Callable[..., Term]) -> Operator:
    return Operator(arity, signature, on.EVERYWHERE, None, None, None, meaning)


def _defined_as(
    arity: int | None,
    signature: Signature,
    meaning: Callable[..., Term],
    domain: Domain | None = None,
) -> Operator:
    """It is defined, valued, enclosed and differentiated as `meaning` of its arguments is.

    `domain` may say more simply where that is.
    """
    return Operator(
        arity,
        signature,
        domain or on.exactly(lambda *args: [make("defined", meaning(*args))]),
        lambda evaluator, term: evaluator.matrix(meaning(*term.args)),
        lambda calculus, term: calculus.matrix(meaning(*term.args)),
        lambda term, slope, _: slope(meaning(*term.args)),
        meaning,
    )


_ALWAYS = on.EVERYWHERE
_Row = Operator
# fmt: off
OPERATORS.update({
    # name: arguments, shape, domain, value, enclosure, derivative, definition
    "num": _Row(None, shape.given, _ALWAYS, at.literal, None, None, None),
    "var": _Row(None, shape.given, _ALWAYS, outcomes.drawn, None, None, None),
    "I": _Row(None, shape.given, _ALWAYS, at.identity, None, None, None),
    "zeros": _Row(None, shape.given, _ALWAYS, at.zeros, None, None, None),
    "pi": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.pi), None, None, None),
    "oo": _opaque(shape.scalars, _ALWAYS),

    "add": _Row(None, shape.summands, _ALWAYS, at.total, over.total, d.sum_rule, None),
    "neg": _Row(None, shape.like_first, _ALWAYS, at.negated, over.negated, d.negative_rule, None),
    "mul": _Row(None, shape.product, _ALWAYS, at.product, over.product, d.product_rule, None),
    "div": _Row(None, shape.quotient, on.INVERTIBLE, at.quotient, over.product, d.quotient_rule,
                None),
    "pow": _Row(None, shape.power, on.POWER, at.power, over.power, d.power_rule, None),
    "transpose": _Row(None, shape.transposed, _ALWAYS, at.transpose, over.transpose, None, None),
    "blocks": _Row(None, shape.grid, _ALWAYS, at.blocks, over.blocks, None, None),
    # The scope decides which branch must be defined.
    "if": _Row(None, shape.branches, _ALWAYS, at.choice, over.choice, None, None),

    "inv": _Row(1, shape.square, on.INVERTIBLE, at.inverse, over.reciprocal,
                d.chain_rule(lambda u, f: -f / u), None),
    "sqrt": _Row(1, shape.square, on.NONNEGATIVE, at.square_root, over.square_root,
                 d.chain_rule(lambda u, f: ONE / (_TWO * f)), None),
    "trace": _Row(1, shape.square_to_scalar, _ALWAYS, at.trace, over.trace, None, None),
    "det": _Row(1, shape.square_to_scalar, _ALWAYS, at.determinant, None, None, None),
    "norm": _Row(1, shape.any_to_scalar, _ALWAYS, at.norm, over.absolute, None, None),

    "exp": _Row(1, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.exp), over.exponential,
                d.chain_rule(lambda u, f: f), None),
    "log": _Row(1, shape.scalars, on.POSITIVE, at.logarithm, over.logarithm,
                d.chain_rule(lambda u, f: ONE / u), None),
    "abs": _Row(1, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.absolute), over.absolute,
                d.chain_rule(lambda u, f: u / f), None),
    "floor": _Row(1, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.floor), over.floor, None,
                  None),
    # Its enclosure goes through its logarithm, as that of any exponential does.
    "factorial": _Row(1, shape.scalars, on.NATURAL, at.factorial, None, None, None),
    "min": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.minimum), over.extreme, None,
                None),
    "max": _Row(None, shape.scalars, _ALWAYS, at.of_numbers(Arithmetic.maximum), over.extreme, None,
                None),
    "tanh": _defined_as(1, shape.scalars, lambda x: ONE - _TWO / (make("exp", _TWO * x) + ONE)),
    "re": _opaque(shape.scalars, on.BY_A_FACT),
    "im": _opaque(shape.scalars, on.BY_A_FACT),

    "unit": _Row(None, shape.vector_of_size, on.UNIT, at.unit, None, None, None),
    "entry": _defined_as(None, shape.entry, entries.entry, on.ENTRY),
    "entries": _defined_as(None, shape.vector_of_size, entries.entries, on.ENTRIES),
    "diag": _defined_as(1, shape.diagonal, entries.diagonal, _ALWAYS),
    ".*": _defined_as(None, shape.entrywise, entries.entrywise("mul"), _ALWAYS),
    "./": _defined_as(None, shape.entrywise, entries.entrywise("div")),

    "call": _Row(None, shape.call, _ALWAYS, at.by_law, None, None, None),
    "grad": _Row(2, shape.point_of_function, on.DIFFERENTIABLE, at.by_law, None, None, None),
    "prox": _Row(3, shape.point_of_function, on.PROX, at.by_law, None, None, None),
    # The subgradient of least norm.
    "least_subgradient": _Row(2, shape.point_of_function, on.CONVEX, at.by_law, None, None, None),

    # The scope sees to it that their arguments are defined in every outcome.
    "E": _Row(None, shape.over_outcomes, _ALWAYS, outcomes.mean, None, None, None),
    "given": _Row(None, shape.over_outcomes, on.WHOLE_INDEX, outcomes.mean, None, None, None),
    "first": _defined_as(None, shape.scalars, relations.first, on.NONEMPTY_RANGE),

    "apply": _Row(None, shape.like_first, on.WHOLE_INDEX, outcomes.drawn, None, None, None),
    "lambda": _opaque(shape.like_last, _ALWAYS),
    "sum": _Row(None, shape.like_first, on.RANGE, at.finite_sum, over.geometric_sum, None, None),
    "prod": _Row(None, shape.scalars, on.RANGE, at.finite_product, None, None, None),
    "sup": _Row(None, shape.scalars, on.NONEMPTY_RANGE, at.extreme, None, None, None),
    "inf": _Row(None, shape.scalars, on.NONEMPTY_RANGE, at.extreme, None, None, None),
    "integral": _opaque(shape.scalars, on.BY_A_FACT),
    "root": _opaque(shape.scalars, on.BY_A_FACT),
    "limit": _opaque(shape.like_first, on.BY_A_FACT),
    "recurrence": _Row(None, shape.recurrence, on.RECURRENCE, at.recurrence, None, None, None),
    "coupled": _Row(None, shape.coupled, on.RECURRENCE, at.coupled, None, None, None),
    "eigsum": _Row(None, shape.over_spectrum, on.SPECTRAL, at.over_spectrum, None, None, None),
    "eigprod": _Row(None, shape.over_spectrum, on.SPECTRAL, at.over_spectrum, None, None, None),

    # Formulas have no value. `Evaluator.holds` gives their truth.
    **dict.fromkeys(("=", "!="), _opaque(shape.equation, _ALWAYS)),
    **dict.fromkeys(("<", "<=", ">", ">="), _opaque(shape.order, _ALWAYS)),
    **dict.fromkeys(("and", "implies", "defined"), _opaque(shape.any_to_scalar, _ALWAYS)),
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
