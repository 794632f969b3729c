"""General facts, taken at the indices and points that some formulas name."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice, product

from ..context.knowledge import Fact, Knowledge
from ..context.uses import use_of, uses
from ..formulas.indices import at_indices, index_node, is_a_point, is_drawn_index, offset_form
from ..formulas.means import mean_node, mean_of, means_in
from ..formulas.tree import Node, Symbol, parts, rebuilt, symbols
from ..meaning.abbreviations import grouped, with_points
from ..meaning.conditioning import History, given_history
from ..meaning.families import member_of
from .matching import Values, matches
from .model import Hypothesis
from .terms import calls, indices_in, summed_over

_MOST_INSTANCES = 12  # of one fact
_MOST_POINTS = 6  # for one of its symbols
_COUNTS = tuple("dmnKMNT")
_COMPARE = {
    "=": operator.eq, "\\neq": operator.ne, "<": operator.lt, ">": operator.gt,
    "\\leq": operator.le, "\\geq": operator.ge,
}  # fmt: skip
_DIRECTIONS = (("\\leq", "<"), ("\\geq", ">"), ("\\preceq", "\\prec"), ("\\succeq", "\\succ"))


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
        if set(hypothesis.universal).isdisjoint(symbols(hypothesis.formula)):
            found = _at_indices(hypothesis, formulas)
        else:
            found = _at_points(hypothesis, formulas, known)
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
    heads = {symbol for symbol, _, offset in own if not offset}
    drawn = [
        part.args[1]
        for other in formulas
        for part in parts(other)
        if part.op == "sub" and part.args[0].data in heads and is_drawn_index(part.args[1])
    ]
    for other in formulas:
        for symbol, place, letter, offset in indices_in(other):
            shifts = [offset - each[2] for each in own if each[:2] == (symbol, place)]
            if letter in summed_over(other):
                is_summed |= bool(shifts)
            else:
                values.update((letter, shift) for shift in shifts if letter or shift + least >= 0)
    # What ties the first term to the last is every step between them.
    ends = {(symbol, letter is None) for symbol, _, letter, _ in indices_in(formulas[0])}
    is_recurrence = len({offset for *_, offset in own}) > 1
    is_summed |= is_recurrence and any({(s, True), (s, False)} <= ends for s, _, _ in own)
    nearest = sorted(values, key=lambda value: (abs(value[1]), str(value)))
    return [*[None] * is_summed, *(index_node(*v) for v in nearest), *dict.fromkeys(drawn)]


def _at(hypothesis: Hypothesis, values: Values, general: tuple[Symbol, ...]) -> Hypothesis | None:
    """None if the values are out of its range."""
    conditions, ranges = [], list(hypothesis.ranges)
    indices = {index: value for index, value in values.items() if index in hypothesis.general}
    for condition in hypothesis.conditions:
        there = _with_values(condition, values)
        forms = [offset_form(side) for side in there.args] if there.op == "relation" else []
        numbers = [form[1] for form in forms if form and form[0] is None]
        is_range = bool(forms) and any(_is_index(side, indices) for side in condition.args)
        is_own = is_range and set(symbols(there)).isdisjoint(general)
        is_from_a_number = any(not symbols(side) for side in condition.args)
        is_a_start = is_own and is_from_a_number and _is_lower_bound(condition, indices)
        is_an_end = is_own and hypothesis.is_given and _is_up_to_a_count(condition, there, indices)
        if len(numbers) == len(forms) == 2 and there.data[0] in _COMPARE:
            if not _COMPARE[there.data[0]](*numbers):
                return None
        elif is_a_start or is_an_end:
            ranges.append(there)
        elif not (is_range and any(map(is_drawn_index, there.args))):  # a draw is in range
            conditions.append(there)
    moved = (
        (offset_form(values[x]), n) for *_, x, n in indices_in(hypothesis.formula) if x in values
    )
    if any(form and form[0] is None and form[1] + offset < 0 for form, offset in moved):
        return None
    formula = _with_values(hypothesis.formula, values)
    return Hypothesis(hypothesis.facts, formula, tuple(conditions), tuple(ranges), general)


def _with_values(node: Node, values: Values) -> Node:
    """All at once, so that the `k + 1` of a point's index is not moved again."""
    if not values:
        return node
    node = rebuilt(node, lambda part: _with_bracketed_index(part, values))
    return at_indices(with_points(node, {u: grouped(value) for u, value in values.items()}), {})


def _with_bracketed_index(node: Node, values: Values) -> Node:
    """`x^{k + 1}` at `k = 1` is `x^{(2)}`, and no square."""
    if node.op == "sup" and is_a_point(node.args[0]) and node.args[1].op != "fence":
        own = offset_form(node.args[1])
        value = offset_form(values[own[0]]) if own and own[0] in values else None
        if own and value and value[0] is None and value[1] + own[1] > 1:
            return node._replace(args=(node.args[0], Node("fence", node.args[1:], "(")))
    return node


def _is_up_to_a_count(condition: Node, there: Node, indices: Values) -> bool:
    """Such as `i <= n` or `k <= K - 1`, which only says where a sequence ends."""
    if condition.data[0] not in ("\\leq", "<") or not _is_index(condition.args[0], indices):
        return False
    index, end = map(offset_form, there.args)
    return bool(index and end and end[0] and end[0].letter in _COUNTS and index[0] != end[0])


def _is_index(side: Node, indices: Mapping[Symbol, Node]) -> bool:
    return side.op == "symbol" and side.data in indices


def _is_lower_bound(condition: Node, indices: Mapping[Symbol, Node]) -> bool:
    """Such as `k >= 1`, which only says where a sequence starts."""
    larger = {"\\geq": 0, ">": 0, "\\leq": 1, "<": 1}.get(condition.data[0])
    return larger is not None and _is_index(condition.args[larger], indices)


# Points


def _at_points(
    hypothesis: Hypothesis, formulas: Sequence[Node], known: Knowledge
) -> Iterator[Hypothesis]:
    """Where its calls, norms or sides are those of the formulas; the most such first."""
    formula = hypothesis.formula
    universal = set(hypothesis.universal).intersection(symbols(formula))
    draws = _draws(formula) - universal
    indices = {*hypothesis.general} - summed_over(formula) - draws
    found = matches(formula, formulas, universal | draws, indices)
    if len(universal) > 1:  # then any norm of a difference fits, and means little
        called = matches(formula, formulas, universal | draws, indices, are_calls=True)
        points = {each[u] for each in called for u in universal & each.keys()}
        found = called if len(points) >= len(universal) else found
    order = sorted(universal | (draws | indices) & {symbol for each in found for symbol in each})
    options = [
        list(dict.fromkeys(values[u] for values in found if u in values))[:_MOST_POINTS]
        or [Node("symbol", data=u)]
        for u in order
    ]
    choices = [dict(zip(order, each, strict=True)) for each in islice(product(*options), 200)]
    choices = [each for each in choices if len({each[u] for u in universal}) == len(universal)]
    choices.sort(key=lambda values: -sum(len(m) for m in found if m.items() <= values.items()))
    summed = frozenset().union(*map(summed_over, formulas))
    if draws:  # a mean is of use only where the formulas have that draw at that point
        met = [m for m in found if m.keys() & draws and m.keys() & universal]
        met = [m for m in met if summed.isdisjoint(symbols(*(m[d] for d in m.keys() & draws)))]
        choices = [values for values in choices if any(m.items() <= values.items() for m in met)]
    for values in choices:
        brought = set(symbols(*values.values()))
        if brought & summed_over(formula) or not _are_known_before(values, draws, known):
            continue
        # An index that a point brings in is the link's own, and must not be moved with the fact's.
        general = [i for i in hypothesis.general if i not in values and i not in brought]
        if instance := _at(hypothesis, values, (*general, *sorted(brought & summed))):
            for draw in draws & values.keys():
                instance = instance._replace(formula=_before(values[draw], instance.formula, known))
            yield from _at_indices(instance, formulas) if general else [instance]


def _before(draw: Node, formula: Node, known: Knowledge) -> Node:
    """At a random point, a mean over the draw of a step is one given all that came before."""
    use = use_of(draw)
    if use is None or use.letter is None:
        return formula

    def plain(part: Node) -> Node:
        mean = mean_of(part)
        is_over_it = mean and mean.below and draw in (mean.below, *mean.below.args[:1])
        return (
            mean_node(mean.word, part.args[1]) if mean and is_over_it and not mean.above else part
        )

    time = History(use.letter, use.offset + known.usage.chance.clock.lag(use.symbol) - 1)
    return given_history(rebuilt(formula, plain), time)


def _draws(formula: Node) -> set[Symbol]:
    """The xi of `E_xi[F(x, xi)]`, and the i of `E[f_i(x)]`: a method's own draw is a copy."""
    found = set()
    for mean in means_in(formula):
        for call in (call for operand in mean.operands for call in calls(operand)):
            name = call.args[0].args[1] if call.args[0].op == "apply" else call.args[0]
            member = member_of(name, call.args[1].args) if call.args[1].args else None
            draw = member and (member.noise or (name.args[1] if name.op == "sub" else None))
            if draw and draw.op == "symbol" and draw.data.letter not in ("k", "t"):
                found.add(draw.data)
    return found


def _are_known_before(values: Values, draws: Set[Symbol], known: Knowledge) -> bool:
    """What holds of a mean at a fixed point does not at a point that depends on the draw."""
    clock = known.usage.chance.clock
    drawn = [use for d in draws & values.keys() for use in uses(values[d]) if use.letter]
    points = (use for u in values.keys() - draws for use in uses(values[u]))
    return all(
        point.offset + clock.lag(point.symbol) < draw.offset + clock.lag(draw.symbol)
        for point in points
        for draw in drawn
        if point.letter == draw.letter and known.usage.chance.may_be_random(point.name)
    )
