"""Where a formula uses each symbol, and at which index."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from ..formulas.indices import at_indices, indices_of, is_index, offset_form
from ..formulas.means import Mean, mean_of
from ..formulas.tree import Node, Symbol, number

Name: TypeAlias = "tuple[Symbol, bool]"  # and whether it has an index: `X` and `X_i` are two


class Use(NamedTuple):
    symbol: Symbol
    is_indexed: bool = False
    letter: Symbol | None = None
    offset: int = 0
    is_called: bool = False

    @property
    def name(self) -> Name:
        return self.symbol, self.is_indexed


def use_of(node: Node) -> Use | None:
    """Of a symbol with its indices. Among several, the one that counts time is kept."""
    indices: list[Node] = []
    is_estimate = False  # as `x_{n | n}` is, of `x_n`
    while node.op == "sub" or (node.op == "sup" and _counts_above(node)):
        indices = indices_of(node.args[1]) + indices
        is_estimate |= node.args[1].op == "given"
        node = node.args[0]
    if node.op != "symbol":
        return None
    symbol = node.data.marked("given") if is_estimate else node.data
    forms = [form for index in indices if (form := offset_form(index))]
    forms.sort(key=lambda form: form[0] is None or form[0].letter in ("i", "j"))
    if indices and not forms:
        return Use(symbol, True, Symbol("unknown"))
    return Use(symbol, True, *forms[0]) if forms else Use(symbol)


def head(node: Node) -> Symbol | None:
    use = use_of(node)
    return use.symbol if use else None


def _counts_above(power: Node) -> bool:
    script = power.args[1]
    form = offset_form(script) if is_index(script) else None
    if form is None:
        return False
    is_time = form[0] is not None and form[0].letter in ("k", "t", "r", "n")
    base = power.args[0].data if power.args[0].op == "symbol" else Symbol("x")
    is_rate = len(base.letter) > 1 and base.letter not in ("theta", "xi", "zeta")
    return script.op == "fence" or ((is_time or script == number(0)) and not is_rate)


def uses(node: Node, enters: Callable[[Mean], bool] = lambda mean: True) -> Iterator[Use]:
    """The terms of a sum count at its last index."""
    if mean := mean_of(node):
        for part in (*mean.operands, *mean.given) if enters(mean) else ():
            yield from uses(part, enters)
    elif use := use_of(node):
        yield use
        for script in _scripts(node):
            yield from (inner for inner in uses(script) if inner.is_indexed)
    elif last := _last_term(node):
        yield from uses(last, enters)
    else:
        for arg, following in zip(node.args, (*node.args[1:], node), strict=False):
            is_called = node.op == "product" and _holds_arguments(following)
            for use in uses(arg, enters):
                yield use._replace(is_called=True) if is_called and use_of(arg) else use


def _scripts(node: Node) -> Iterator[Node]:
    while node.args:
        yield node.args[1]
        node = node.args[0]


def _holds_arguments(node: Node) -> bool:
    return node.op == "fence" and node.data == "(" and all(map(use_of, node.args))


def _last_term(node: Node) -> Node | None:
    if node.op != "apply" or node.args[0].op != "sup" or node.args[0].args[0].op != "sub":
        return None
    (operator, below), last = node.args[0].args[0].args, node.args[0].args[1]
    if operator.data not in ("sum", "prod") or below.op != "relation":
        return None
    index = below.args[0]
    return at_indices(node.args[1], {index.data: last}) if index.op == "symbol" else None


def outside_means(node: Node) -> Iterator[Use]:
    return uses(node, lambda mean: False)


def varying(node: Node) -> Iterator[Use]:
    """Those on whose outcome its value depends: a plain mean is a constant."""
    return uses(node, lambda mean: not mean.is_plain)


def inside(mean: Mean) -> list[Use]:
    return [use for operand in mean.operands for use in uses(operand)]
