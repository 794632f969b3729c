"""Leaves out of a link's knowledge what cannot bear on it, and would only hold up its verdict."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from ..formulas.means import means_in
from ..formulas.tree import Node, bare, number, parts, symbols
from .knowledge import Doubt, Fact, Knowledge
from .names import Name, call_of, name_of, names, node_of, operator_of

NORMAL_LAW = "the normal law"
_SPELT_OUT = r"stochastic|(sub)?gradients?|unbiased|variance|estimat\w+|random|variables?|noise"
_OF_MEANS = re.compile(rf'"(({_SPELT_OUT}|bounded variance|oracle|mini ?batch) ?)+"')
_OF_LAWS = re.compile(
    rf'{NORMAL_LAW}|"(({_SPELT_OUT}|independent(ly)?|i\.i\.d\.?|gaussian|zero|mean|samples?) ?)+"'
)
_PASSED_TO_AN_AVERAGE = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")


def is_made_of_terms(left: Node, right: Node) -> bool:
    """As `f(x) = 1/n sum_i f_i(x)` and `f(x) = E F(x, xi)` are. Such an f may be any function."""
    call = call_of(left)
    if call is None or call[0].op != "symbol" or len(call[1]) != 1:
        return False
    return any(operator_of(part)[0] in ("sum", "E") and _called(part) for part in parts(right))


def _called(node: Node) -> set[Name]:
    factors = (part.args for part in parts(node) if part.op == "product")
    pairs = (pair for each in factors for pair in pairwise(each))
    called = (name_of(f) for f, fence in pairs if fence.op == "fence" and fence.data == "(")
    return {name for name in called if name and name.symbol.letter in ("f", "F", "ell", "L", "h")}


def bearing_on(formula: Node, known: Knowledge) -> Knowledge:
    about = set(names(formula))
    for fact in reversed(known.facts):
        if fact.defines and not _is_total(fact) and name_of(fact.formula.args[0]) in about:
            about.update(names(fact.formula))
    for total in filter(_is_total, known.facts):
        known = _without_terms(total, known, about)
    has_means = bool(means_in(formula))
    doubts = (d for d in known.doubts if _bears(d, about, has_means, known.facts))
    return replace(known, doubts=tuple(doubts))


def _is_total(fact: Fact) -> bool:
    return fact.defines is not None and is_made_of_terms(*fact.formula.args)


def _without_terms(total: Fact, known: Knowledge, about: set[Name]) -> Knowledge:
    """A link about the whole alone needs only the classes that it has from its terms."""
    terms = _called(total.formula.args[1])
    if not terms.isdisjoint(about):
        return known
    said = [f for f in known.facts if f is not total and not f.is_claimed and f.names & terms]
    inherited = list(_inherited(total, said))
    facts = (f for f in known.facts if f is not total and not f.names & terms)
    doubts = known.doubts
    if lost := [f for f in said if f.formula.op == "property"][len(inherited) :]:
        whole = frozenset(symbols(total.formula)[:1])
        doubts = (*doubts, Doubt(whole, lost[0].place, "what its terms make of the whole"))
    return replace(known, facts=(*inherited, *facts), doubts=doubts)


def _inherited(total: Fact, said: Iterable[Fact]) -> Iterator[Fact]:
    for fact in said:
        formula = fact.formula
        if formula.op != "property" or formula.data not in _PASSED_TO_AN_AVERAGE:
            continue
        constants = formula.args[1:]
        if constants and (constants[0].op != "symbol" or not _is_average(total.formula.args[1])):
            continue
        if total.defines and _is_plain_sum(total.formula.args[1]):
            whole = formula._replace(args=(node_of(total.defines), *constants))
            yield Fact(whole, fact.place, "assumption")


def _weight_and_sum(node: Node) -> tuple[Node | None, Node]:
    return (
        (node.args[0], node.args[1])
        if node.op == "product" and len(node.args) == 2
        else (None, node)
    )


def _is_plain_sum(node: Node) -> bool:
    """Of calls alone, with no weight but that of an average."""
    weight, total = _weight_and_sum(node)
    is_of_calls = operator_of(total)[0] == "sum" and call_of(bare(total.args[1])) is not None
    return is_of_calls and (weight is None or _is_average(node))


def _is_average(node: Node) -> bool:
    """Whether it is `1/n sum_{i = 1}^n`."""
    weight, total = _weight_and_sum(node)
    word, below = operator_of(total)
    if weight is None or word != "sum" or below is None or total.args[0].op != "sup":
        return False
    one, weight = number(1), weight.args[0] if weight.data == "frac" else bare(weight)
    return below.args[1:] == (one,) and weight == Node("div", (one, total.args[0].args[1]))


def _bears(doubt: Doubt, about: set[Name], has_means: bool, facts: Iterable[Fact]) -> bool:
    """That a symbol is random tells only of its means, and formulas may have told it since."""
    if doubt.name:
        return doubt.name in about
    if not _OF_LAWS.fullmatch(doubt.what) and not _OF_MEANS.fullmatch(doubt.what):
        return True
    if not has_means or not _OF_MEANS.fullmatch(doubt.what):
        return has_means
    given = (mean for fact in facts if not fact.is_claimed for mean in means_in(fact.formula))
    return all(doubt.symbols.isdisjoint(symbols(*mean.operands)) for mean in given)
