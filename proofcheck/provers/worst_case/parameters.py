"""Simple values of a claim's scalars at which its hypotheses on them hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import count

from ...kernel.errors import KernelError
from ...kernel.language.terms import COMPARISONS, Term, conjuncts
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...sampling.question import Question

_SIMPLE = tuple(map(Fraction, ("1", "1/2", "1/10", "2", "1/4", "3/2", "9/10", "10", "0")))
_NEAR_A_BOUND = tuple(map(Fraction, ("1", "1/2", "19/20")))
_FURTHEST_INTEGER = 12
Setting = dict[Term, Fraction]


def settings(question: Question, horizon: int) -> Iterator[Setting]:
    """Integers are as near the horizon as they may be. The first setting is the simplest, and the
    later ones depart from it ever more."""
    hypotheses = conjuncts(question.hypotheses)
    scalars = [
        x for x in question.variables if x.is_scalar and x.data[1] not in ("function", "set")
    ]
    scales = {y for h in hypotheses if h.op in ("smooth", "lipschitz") for y in h.free}
    # Scaling usually makes one such constant as good as another, so these vary last.
    scalars.sort(key=lambda x: (x.data[1] != "integer", x not in scales))
    plain = [h for h in hypotheses if h.op in COMPARISONS and h.free <= set(scalars)]

    def completed(setting: Setting, departure: int) -> Iterator[Setting]:
        if len(setting) == len(scalars):
            yield from [setting] * (departure == 0)
            return
        x = scalars[len(setting)]
        due = [h for h in plain if x in h.free and h.free <= {*setting, x}]
        options = [v for v in _options(x, setting, due, horizon) if _holds(due, setting | {x: v})]
        for rank, value in enumerate(options[: 1 if x.data[1] == "integer" else None]):
            if (cost := rank * (3 if x in scales else 1)) <= departure:
                yield from completed(setting | {x: value}, departure - cost)

    for departure in count():
        if departure > len(_SIMPLE):
            return
        yield from completed({}, departure)


def _options(x: Term, setting: Setting, due: list[Term], horizon: int) -> list[Fraction]:
    if x.data[1] == "integer":
        return list(map(Fraction, sorted(range(_FURTHEST_INTEGER), key=lambda k: abs(k - horizon))))
    near = []
    for side in (side for h in due if x in h.args for side in h.args if x not in side.free):
        with suppress(KernelError):
            if isinstance(bound := _evaluator(setting).number(side), Fraction) and bound:
                near += [bound * share for share in _NEAR_A_BOUND]
    return list(dict.fromkeys([*_SIMPLE[:2], *near, *_SIMPLE]))


def _evaluator(setting: Mapping[Term, Fraction]) -> Evaluator:
    return Evaluator(known={x: [[value]] for x, value in setting.items()})


def _holds(formulas: list[Term], setting: Setting) -> bool:
    try:
        return all(map(_evaluator(setting).holds, formulas))
    except Undefined:
        return False
    except KernelError:  # the program will tell
        return True
