"""General facts, taken at the indices and points that some formulas name."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from ..context.knowledge import Fact, Knowledge
from ..formulas.indices import at_indices, index_node, offset_form
from ..formulas.tree import Node, Symbol, bare, parts, symbols
from .model import Hypothesis
from .terms import calls, grouped, indices_in, summed_over

_MOST_INSTANCES = 12  # of one fact
_COMPARE = {
    "=": operator.eq, "\\neq": operator.ne, "<": operator.lt, ">": operator.gt,
    "\\leq": operator.le, "\\geq": operator.ge,
}  # fmt: skip
_DIRECTIONS = (("\\leq", "<"), ("\\geq", ">"), ("\\preceq", "\\prec"), ("\\succeq", "\\succ"))
_Values = dict[Symbol, Node]


def as_stated(fact: Fact, known: Knowledge) -> Hypothesis:
    """Without the conditions that are known to hold."""
    varying = {*fact.general, *fact.universal}
    is_rule = fact in known.rules
    conditions = tuple(c for c in fact.conditions if is_rule or varying.intersection(symbols(c)))
    return Hypothesis((fact,), fact.formula, conditions, (), fact.general, fact.universal)


def with_chain_ends(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """After `a = b <= c` comes `a <= c`, which is what the paper goes on to use."""
    found: list[Hypothesis] = []
    so_far: Hypothesis | None = None
    for each in hypotheses:
        so_far = _joined(so_far, each) if so_far else None
        found += [each, so_far] if so_far else [each]
        so_far = so_far or each
    return found


def _joined(first: Hypothesis, second: Hypothesis) -> Hypothesis | None:
    before, after = first.formula, second.formula
    if before.op != "relation" or after.op != "relation" or before.args[1] != after.args[0]:
        return None
    if first.is_given and second.is_given:
        return None
    if first.conditions or second.conditions or first.universal != second.universal:
        return None
    signs = {*before.data, *after.data} - {"="}
    direction = next((pair for pair in _DIRECTIONS if signs <= set(pair)), None)
    if direction is None:
        return None
    sign = direction[direction[1] in signs] if signs else "="
    formula = Node("relation", (before.args[0], after.args[1]), (sign,))
    general = tuple(index for index in first.general if index in second.general)
    return second._replace(facts=(*first.facts, *second.facts), formula=formula, general=general)


def instances(
    hypotheses: Iterable[Hypothesis], formulas: Sequence[Node], known: Knowledge
) -> Iterator[Hypothesis]:
    """One stays general only in an index that the formulas sum over."""
    holding = {fact.formula for fact in known.facts if not fact.universal}
    for hypothesis in hypotheses:
        at_points = _at_points(hypothesis, formulas)
        found = (one for each in at_points for one in _at_indices(each, formulas))
        for instance in islice(found, _MOST_INSTANCES):
            conditions = tuple(c for c in instance.conditions if c not in holding)
            yield instance._replace(conditions=conditions)


# Indices


def _at_indices(hypothesis: Hypothesis, formulas: Sequence[Node]) -> Iterator[Hypothesis]:
    """At each index that makes one of its terms one of the formulas'."""
    general = [i for i in hypothesis.general if i not in summed_over(hypothesis.formula)]
    options = [_values_of(index, hypothesis.formula, formulas) for index in general]
    for chosen in product(*options):
        values = {index: v for index, v in zip(general, chosen, strict=True) if v is not None}
        if instance := _at(hypothesis, values, tuple(i for i in general if i not in values)):
            yield instance


def _values_of(index: Symbol, formula: Node, formulas: Sequence[Node]) -> list[Node | None]:
    """None leaves it general."""
    own = [
        (s, place, offset) for s, place, letter, offset in indices_in(formula) if letter == index
    ]
    if not own:
        return [index_node(index, 0)]
    least = min(offset for *_, offset in own)
    values: set[tuple[Symbol | None, int]] = set()
    is_summed = False
    for other in formulas:
        for symbol, place, letter, offset in indices_in(other):
            shifts = [offset - each[2] for each in own if each[:2] == (symbol, place)]
            if letter in summed_over(other):
                is_summed |= bool(shifts)
            else:
                values.update((letter, shift) for shift in shifts if letter or shift + least >= 0)
    nearest = sorted(values, key=lambda value: (abs(value[1]), str(value)))
    return [*[None] * is_summed, *(index_node(*value) for value in nearest)]


def _at(hypothesis: Hypothesis, values: _Values, general: tuple[Symbol, ...]) -> Hypothesis | None:
    """None if the values are out of its range."""
    conditions, ranges = [], []
    for condition in hypothesis.conditions:
        there = at_indices(condition, values)
        forms = [offset_form(side) for side in there.args] if there.op == "relation" else []
        numbers = [form[1] for form in forms if form and form[0] is None]
        is_range = bool(forms) and any(_is_index(side, values) for side in condition.args)
        if len(numbers) == len(forms) == 2 and there.data[0] in _COMPARE:
            if not _COMPARE[there.data[0]](*numbers):
                return None
        elif is_range and not general and _is_lower_bound(condition, values) and numbers:
            ranges.append(there)
        else:
            conditions.append(there)
    formula = at_indices(hypothesis.formula, values) if values else hypothesis.formula
    return Hypothesis(hypothesis.facts, formula, tuple(conditions), tuple(ranges), general)


def _is_index(side: Node, indices: Mapping[Symbol, Node]) -> bool:
    return side.op == "symbol" and side.data in indices


def _is_lower_bound(condition: Node, indices: Mapping[Symbol, Node]) -> bool:
    """Such as `k >= 1`, which only says where a sequence starts."""
    larger = {"\\geq": 0, ">": 0, "\\leq": 1, "<": 1}.get(condition.data[0])
    return larger is not None and _is_index(condition.args[larger], indices)


# Points


def _at_points(hypothesis: Hypothesis, formulas: Sequence[Node]) -> Iterator[Hypothesis]:
    """Where its calls, norms or sides are those of the formulas; the most such first."""
    universal = set(hypothesis.universal).intersection(symbols(hypothesis.formula))
    if not universal:
        yield hypothesis._replace(universal=())
        return
    targets = list(dict.fromkeys(piece for formula in formulas for piece in _pieces(formula)))
    matches = [
        values
        for pattern in _pieces(hypothesis.formula)
        for target in targets
        if _matches(pattern, target, universal, values := {}) and values
    ]
    order = sorted(universal)
    options = [
        list(dict.fromkeys(values[u] for values in matches if u in values))[:6]
        or [Node("symbol", data=u)]
        for u in order
    ]
    choices = [dict(zip(order, each, strict=True)) for each in islice(product(*options), 200)]
    choices = [values for values in choices if len(set(values.values())) == len(values)]
    choices.sort(key=lambda values: -sum(len(m) for m in matches if m.items() <= values.items()))
    for values in choices:
        formula, *conditions = (
            _with_points(node, values) for node in (hypothesis.formula, *hypothesis.conditions)
        )
        # An index that a point brings in is the link's own, and must not be moved with the fact's.
        is_captured = set(hypothesis.general).intersection(symbols(*values.values()))
        general = tuple(index for index in hypothesis.general if index not in is_captured)
        yield Hypothesis(hypothesis.facts, formula, tuple(conditions), (), general)


def _pieces(formula: Node) -> list[Node]:
    brackets = (part for part in parts(formula) if part.op == "fence" and part.data not in "([")
    sides = (side for side in formula.args if side.args) if formula.op == "relation" else ()
    return [*sides, *calls(formula), *brackets]


def _matches(pattern: Node, target: Node, universal: set[Symbol], values: _Values) -> bool:
    if pattern.op == "symbol" and pattern.data in universal:
        return values.setdefault(pattern.data, bare(target)) == bare(target)
    if (pattern.op, pattern.data, len(pattern.args)) != (target.op, target.data, len(target.args)):
        return False
    pairs = zip(pattern.args, target.args, strict=True)
    return all(_matches(own, other, universal, values) for own, other in pairs)


def _with_points(node: Node, values: _Values) -> Node:
    """Only a whole symbol is a point: the `x` of `x_k` is another thing."""
    if node.op == "sub" and node.args[0].op == "symbol":
        return node._replace(args=(node.args[0], _with_points(node.args[1], values)))
    if node.op == "symbol":
        return grouped(values[node.data]) if node.data in values else node
    args = tuple(_with_points(arg, values) for arg in node.args)
    return node._replace(args=tuple(map(bare, args)) if node.op == "fence" else args)
