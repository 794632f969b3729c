"""Functions, maps and sets with parameters, as the lemmas of `library/families.claims` give them.

A relation about a member follows from a few lemmas. Their hypotheses are conditions on the
parameters, which a plan can meet, and the same lemmas are the evidence at the point.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextvars import Context
from functools import cache, cached_property
from typing import NamedTuple

from ..kernel.language.binding import apply, fresh, substitute
from ..kernel.language.shapes import Axis, resized
from ..kernel.language.terms import ZERO, Term, make, zeros
from ..kernel.rules.lemmas import textbook_fact, textbook_names

# The lemma that declares each family's parameters.
FAMILIES = {
    "quadratic": "quadratic_below",
    "huber": "huber_below",
    "kink": "kink_below",
    "affine": "affine_lipschitz",
    "slab": "slab_projection",
}
_OF_FUNCTIONS = ("quadratic", "huber", "kink")


class Unfit(Exception):
    """No lemma gives what is asked of this family."""


class Use(NamedTuple):
    lemma: str
    values: Mapping[str, Term]
    sizes: Mapping[str, Axis]

    def of(self, term: Term) -> Term:
        """A term of the lemma, at these values."""
        variables = (x for x in textbook_fact(self.lemma).variables if x.data[1] != "dim")
        given = {x: self.values[x.data[0]] for x in variables if x in term.free}
        return substitute(term, given, self.sizes)

    @property
    def conditions(self) -> list[Term]:
        """Hypotheses on all points are left out, since earlier uses conclude them."""
        return [self.of(h) for h in textbook_fact(self.lemma).hypotheses if h.op != "forall"]


@cache
def _formula(family: str, name: str) -> Term:
    names = textbook_fact(FAMILIES[family]).names
    return Context().run(names.function, f"y -> {name}(y)", "real", ("n", 1))


class Member:
    """A family's function in place of a variable. The parameters named in `zeroed` are zero."""

    def __init__(self, variable: Term, family: str, zeroed: str = "") -> None:
        self.family, self.has_slope = family, family in _OF_FUNCTIONS
        self._sizes: dict[str, Axis] = {"n": variable.shape[1], "k": variable.shape[0]}
        self.parameters: dict[str, Term] = {}
        for x in textbook_fact(FAMILIES[family]).variables:
            name, sort = x.data
            shape = resized(x.shape[0], self._sizes), resized(x.shape[1], self._sizes)
            if sort != "dim" and name != "m":
                self.parameters[name] = zeros(shape) if name in zeroed else fresh(sort, shape)
        self.is_centred = self.has_slope and ("b" in zeroed or "b" not in self.parameters)

    @cached_property
    def value(self) -> Term:
        return self._use(FAMILIES[self.family]).of(_formula(self.family, "F"))

    @cached_property
    def slope(self) -> Term:
        """The gradient, or else the least subgradient."""
        if not self.has_slope:
            raise Unfit
        return self._use(FAMILIES[self.family]).of(_formula(self.family, "G"))

    def prox(self, step: Term, point: Term) -> tuple[Term, Use]:
        use = self._own("prox")
        law = use.of(textbook_fact(use.lemma).conclusions[0])
        guard, law = apply(law.args[0], step).args
        value = apply(law.args[0], point).args[1].args[1]
        return make("if", guard, value, value / ZERO), use

    def has_derivation(self, op: str, *arguments: Term) -> bool:
        """Or else the relation is to be shown by its definition."""
        return True

    def derivation(self, op: str, *arguments: Term) -> list[Use]:
        """Of a named relation; `arguments` are those other than the function."""
        if not self.has_slope:
            return [self._own(op, *arguments)]
        m, values = ZERO, dict[str, Term]()
        others: list[Use] = []
        if op == "strongly_convex":
            (m,) = arguments
        elif op in ("smooth", "lipschitz"):
            (values["L"],) = arguments
            m = -values["L"] if op == "smooth" else ZERO
            others = [self._own("above" if op == "smooth" else "slope", *arguments)]
        elif op in ("subgradient", "minimizer"):
            values = dict(zip("zg", arguments[::-1], strict=False))
        elif op != "convex":
            raise Unfit
        last = self._use(f"parabolas_{op}", f=self.value, G=self.slope, m=m, **values)
        return [self._own("below", m), *others, last]

    def _own(self, suffix: str, m: Term = ZERO) -> Use:
        if (lemma := f"{self.family}_{suffix}") not in textbook_names():
            raise Unfit
        return self._use(lemma, m=m)

    def _use(self, lemma: str, **values: Term) -> Use:
        return Use(lemma, self.parameters | values, self._sizes)


def candidates(variable: Term, classes: set[str]) -> list[tuple[str, str]]:
    """Families that may serve, with their parameters that are zero; the plainest first."""
    if "projection" in classes:
        return [("slab", "")]
    if variable.shape[0] != 1 or classes & {"monotone", "strongly_monotone", "cocoercive"}:
        return [("affine", "b"), ("affine", "")]
    huber = "huber", "" if "strongly_convex" in classes else "a"
    return [("quadratic", "bd"), huber, ("kink", ""), ("quadratic", "")]
