"""Leaves out of a link's knowledge what cannot bear on it, and would only hold up its verdict."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from ..formulas.means import mean_node, means_in
from ..formulas.signs import ORDERS
from ..formulas.tree import Node, bare, number, parts, symbols
from .knowledge import Doubt, Fact, Knowledge
from .names import Name, call_of, name_of, names, node_of, operator_of, relation

NORMAL_LAW, LEAST_VALUE, REGION = "the normal law", "that it is the least value", "the set"
_SPELT_OUT = r"stochastic|(sub)?gradients?|unbiased|variance|estimat\w+|random|variables?|noise"
_OF_MEANS = re.compile(rf'"(({_SPELT_OUT}|bounded variance|oracle|mini ?batch) ?)+"')
_OF_LAWS = re.compile(
    rf'{NORMAL_LAW}|"(({_SPELT_OUT}|independent(ly)?|i\.i\.d\.?|gaussian|zero|mean|samples?) ?)+"'
)
_LOSSES = (*"fFLhg", "ell", "phi", "Phi", "psi", "Psi")
_RATES = ("eta", "gamma", "alpha", "tau")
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
    return {name for name in called if name and name.symbol.letter in _LOSSES}


def bearing_on(formula: Node, known: Knowledge) -> Knowledge:
    about = _with_definitions([formula], known)
    for total in filter(_is_total, known.facts):
        known = _without_terms(total, known, about)
    known = _without_idle_bounds(_without_outdated_rates(known), about)
    changed = _with_definitions(_changes(formula), known)
    doubts = [doubt for doubt in known.doubts if _bears(doubt, formula, changed, known)]
    doubts += [*_misprints(formula, known), *_unexplained_optima(changed, known)]
    return _without_namesakes(replace(known, doubts=tuple(doubts)), about)


def _with_definitions(formulas: Iterable[Node], known: Knowledge) -> set[Name]:
    """The names of the formulas, those of their definitions, and so on."""
    about = {name for formula in formulas for name in names(formula)}
    bodies = [
        (f.formula.args[0], f.formula)
        for f in (*known.facts, *known.tacit)
        if f.defines and not _is_total(f)
    ]
    waiting = [(next(names(left)).symbol, body) for left, body in bodies]
    waiting += [(symbol, each.body) for (symbol, _), each in known.abbreviations.items()]
    while True:
        letters = {name.symbol for name in about}
        found = [body for symbol, body in waiting if symbol in letters]
        if not found:
            return about
        waiting = [each for each in waiting if each[0] not in letters]
        about.update(name for body in found for name in names(body))


def _without_idle_bounds(known: Knowledge, about: set[Name]) -> Knowledge:
    """That `c <= f(x)` for all x tells nothing, unless something ties c to the link."""
    givens = [f for f in (*known.facts, *known.tacit) if not f.is_claimed and not f.defines]
    tied, waiting = (
        set(about),
        [f for f in givens if not f.universal and f.formula.op == "relation"],
    )
    while found := [fact for fact in waiting if not fact.names.isdisjoint(tied)]:
        waiting = [fact for fact in waiting if fact not in found]
        tied.update(name for fact in found for name in fact.names)
    idle = {
        fact
        for fact in givens
        if fact.universal and fact.formula.data[0] in ORDERS and not means_in(fact.formula)
        if any(
            side.op == "symbol" and Name(side.data) in fact.names - tied for side in _bounds(fact)
        )
    }
    return _without(idle, known)


def _bounds(fact: Fact) -> Iterator[Node]:
    """Its sides, the bases of their squares, and their factors that are no function."""
    for side in fact.formula.args:
        for factor in side.args if side.op == "product" else [side]:
            base = factor.args[0] if factor.op == "sup" else factor
            yield from [base] * (call_of(side) is None)


def _without(idle: set[Fact], known: Knowledge) -> Knowledge:
    facts, tacit = (tuple(f for f in each if f not in idle) for each in (known.facts, known.tacit))
    return replace(known, facts=facts, tacit=tacit)


def is_a_rate(name: Name) -> bool:
    return name.symbol.letter in _RATES


def rates_bounded_by(fact: Fact) -> set[Name]:
    """The `eta` of `eta <= 1/L`."""
    formula = fact.formula
    if formula.op != "relation" or formula.data[0] not in ("<", "\\leq") or fact.universal:
        return set()
    is_plain = not any(part.op == "apply" or part.data == "\\lVert" for part in parts(formula))
    rates = set(filter(is_a_rate, names(formula.args[0])))
    return rates if is_plain and len(fact.names) > 1 else set()


def _without_outdated_rates(known: Knowledge) -> Knowledge:
    """An earlier theorem's bound on a step size is not meant where it has another, or a value."""
    given = [fact for fact in known.facts if not fact.is_claimed]
    settled = {name for fact in given for name in rates_bounded_by(fact)}
    settled.update(next(names(fact.formula)) for fact in given if fact.defines)
    earlier = (fact for fact in known.tacit if fact.is_standing and not fact.is_claimed)
    return _without({fact for fact in earlier if rates_bounded_by(fact) & settled}, known)


def _changes(formula: Node) -> list[Node]:
    """The summands that are not on both sides."""
    left, right = (Counter(s.args if s.op == "add" else [s]) for s in formula.args)
    return [*(left - right), *(right - left)]


def _without_namesakes(known: Knowledge, about: set[Name]) -> Knowledge:
    """The definition of `X_i` is not about an `X` that nothing ties to it."""
    tied, waiting = set(about), [*known.facts, *known.tacit]
    while found := {f for f in waiting if _is_about(f, tied)}:
        waiting = [fact for fact in waiting if fact not in found]
        tied.update(name for fact in found for name in fact.names)
    letters = {name.symbol for name in tied}
    return _without({fact for fact in waiting if fact.defines in letters and fact.names}, known)


def _is_about(fact: Fact, tied: set[Name]) -> bool:
    if fact.defines:
        return next(names(fact.formula), None) in tied
    return not fact.names.isdisjoint(tied)


def _misprints(formula: Node, known: Knowledge) -> Iterator[Doubt]:
    """What is assumed of a bold `X` may be meant of an `X` of which nothing is."""
    own = symbols(formula)
    spoken_of = {symbol for fact in known.facts if not fact.is_claimed for symbol in fact.symbols}
    for fact in known.facts:
        if fact.role == "assumption" and len(fact.names) == 1 and fact.formula.op == "property":
            (name,) = fact.names
            twin = name.symbol._replace(is_bold=not name.symbol.is_bold)
            if twin in own and twin not in spoken_of and name.symbol not in own:
                yield Doubt(frozenset([twin]), fact.place, f"whether `{twin}` is the symbol")


def _is_total(fact: Fact) -> bool:
    return fact.defines is not None and is_made_of_terms(*fact.formula.args)


def _without_terms(total: Fact, known: Knowledge, about: set[Name]) -> Knowledge:
    """A link about the whole alone needs only the classes that it has from its terms."""
    terms = _called(total.formula.args[1])
    said = [f for f in known.facts if f is not total and not f.is_claimed and f.names & terms]
    inherited = list(_inherited(total, said))
    if not terms.isdisjoint(about):
        return replace(known, facts=(*inherited, *_unbiased(total, known), *known.facts))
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
        if total.defines and _is_plain_sum(*total.formula.args):
            whole = formula._replace(args=(node_of(total.defines), *constants))
            yield Fact(whole, fact.place, "assumption")


def _weight_and_sum(node: Node) -> tuple[Node | None, Node]:
    return (
        (node.args[0], node.args[1])
        if node.op == "product" and len(node.args) == 2
        else (None, node)
    )


def _is_plain_sum(whole: Node, node: Node) -> bool:
    """Of calls at the whole's own point, with no weight but that of an average."""
    weight, total = _weight_and_sum(node)
    term = call_of(bare(total.args[1])) if operator_of(total)[0] == "sum" else None
    is_at_the_point = term is not None and term[1][:1] == whole.args[1].args
    return is_at_the_point and (weight is None or _is_average(node))


def _unbiased(total: Fact, known: Knowledge) -> Iterator[Fact]:
    """A term of an average that is drawn uniformly has the whole for its mean."""
    whole, body = total.formula.args
    is_drawn = any(symbol.letter in ("i", "j") for symbol in known.usage.chance.uniform)
    if is_drawn and _is_plain_sum(whole, body) and _is_average(body):
        mean = mean_node("E", bare(body.args[1].args[1]))
        yield replace(total, formula=relation(whole, "=", mean))


def _is_average(node: Node) -> bool:
    """Whether it is `1/n sum_{i = 1}^n`."""
    weight, total = _weight_and_sum(node)
    word, below = operator_of(total)
    if weight is None or word != "sum" or below is None or total.args[0].op != "sup":
        return False
    one, weight = number(1), weight.args[0] if weight.data == "frac" else bare(weight)
    return below.args[1:] == (one,) and weight == Node("div", (one, total.args[0].args[1]))


def _unexplained_optima(about: set[Name], known: Knowledge) -> Iterator[Doubt]:
    """Beside a function's values, a star means an optimum even if the paper does not say so."""
    classed = [fact for fact in known.facts if fact.formula.data in _PASSED_TO_AN_AVERAGE]
    spoken_of = {
        s
        for f in (*known.facts, *known.tacit)
        if not f.is_claimed
        for s in f.symbols
        if f.defines in (None, s)
    }
    starred = {name.symbol for name in about if "star" in name.symbol.marks} - spoken_of
    for fact in classed[:1] if any(fact.names & about for fact in classed) else ():
        yield from (Doubt(frozenset([s]), fact.place, f"what `{s}` is") for s in sorted(starred))


def _bears(doubt: Doubt, formula: Node, about: set[Name], known: Knowledge) -> bool:
    if doubt.name:
        return doubt.name in about
    if all(name.symbol not in doubt.symbols for name in about):
        return False
    said = (fact for fact in (*known.facts, *known.tacit) if fact.formula.op == "property")
    classes = {(f.formula.data, symbols(f.formula)[0]) for f in said if f.symbols}
    if doubt.what == LEAST_VALUE:  # without convexity, it is used as any lower bound is
        letters = {symbol.letter for symbol in doubt.symbols}
        return any(word.endswith("convex") and s.letter in letters for word, s in classes)
    if doubt.what == REGION:
        return bool(formula.data != ("=",))
    if any(
        doubt.what == f'"{word.replace("_", " ")}"' and s in doubt.symbols for word, s in classes
    ):
        return False  # its constant has been given since
    return _bears_by_chance(doubt, bool(means_in(formula)), known.facts)


def _bears_by_chance(doubt: Doubt, has_means: bool, facts: Iterable[Fact]) -> bool:
    """That a symbol is random tells only of its means, and formulas may have told it since."""
    if not _OF_LAWS.fullmatch(doubt.what) and not _OF_MEANS.fullmatch(doubt.what):
        return True
    if not has_means or not _OF_MEANS.fullmatch(doubt.what):
        return has_means
    given = (mean for fact in facts if not fact.is_claimed for mean in means_in(fact.formula))
    return all(doubt.symbols.isdisjoint(symbols(*mean.operands)) for mean in given)
