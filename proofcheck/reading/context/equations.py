"""Whether an equation defines a symbol, or claims something of it."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from ..formulas.indices import indexed_symbols, is_a_point
from ..formulas.means import mean_of
from ..formulas.tree import Node, Symbol, parts, symbols
from .cues import Force
from .knowledge import Fact, Knowledge
from .names import Name, call_of, name_of, names, node_of, operator_of

_FUNCTIONS = frozenset(map(Symbol, (*"fghrR", "phi", "psi", "Psi", "ell")))


class Setting(NamedTuple):
    """Where an equation stands."""

    force: Force
    block: str
    known: Knowledge
    displayed: Container[Name]  # what the chapter's displays have used
    speaks_of_a_method: bool = False
    chosen: Container[Name] = ()  # what this sentence has said that it chooses
    is_displayed: bool = True


def defined_name(left: Node) -> Name | None:
    """What an equation with this left side could define."""
    call = call_of(left)
    if call and not all(argument.op == "symbol" for argument in call[1]):
        return None
    name = name_of(call[0] if call else left)
    return None if name is None or name.symbol.letter in ("I", "one") else name


def defines(left: Node, right: Node | None, setting: Setting) -> bool:
    """`right` is None if it was not read."""
    name, force, known = defined_name(left), setting.force, setting.known
    if name is None or (right and (_is_circular(left, right) or _is_at_one_point(left, right))):
        return False
    earlier = _definitions_of(left, known)
    is_defined = bool(earlier) or (name.symbol, "call") in known.abbreviations
    if force.is_given or name in setting.chosen:
        is_a_value = call_of(left) and force not in (Force.INTRODUCED, Force.ATTACHED)
        return not (is_a_value and (is_defined or _is_spoken_of(name, known)))
    if "plus" in name.symbol.marks and setting.speaks_of_a_method and not is_defined:
        return not setting.is_displayed or force is Force.STATED  # the next iterate
    if force in (Force.MENTIONED, Force.REASON):
        return False
    if any(fact.formula.args == (left, right) for fact in earlier):
        return setting.block != "theorem" or setting.speaks_of_a_method
    if right and is_update(left, right):
        if any(not _recurs(fact.formula) for fact in earlier):
            return False  # it is given outright, so its recurrence is a claim
        return _is_a_new_rule(right, is_defined, setting)
    if force is Force.CLAIMED or setting.block == "theorem" or is_defined:
        return False
    if right and not (name.is_indexed or setting.is_displayed) and is_a_figure(right):
        return False  # it is more often an example than a standing choice
    if right and _names_a_moment(left, right) and has_no_value(left, known):
        return True
    is_next = any(offset > 0 for *_, offset in indexed_symbols(left))
    is_presented = setting.block == "paper" or (is_next and force is Force.STATED)
    if is_presented and setting.speaks_of_a_method and name.is_indexed:
        return has_no_value(left, known)
    if setting.block == "proof" or call_of(left):
        return is_new(name, setting) and not (setting.block == "proof" and _is_called(left, known))
    return not any(fact.is_claimed and name in fact.names for fact in known.facts)


def at_a_point(left: Node, right: Node, known: Knowledge) -> tuple[Node, Node]:
    """`F = f + g` as `F(x) = f(x) + g(x)`. Any other equation stays as it is."""
    point = Node("fence", (node_of(Symbol("x")),), "(")

    def is_function(node: Node) -> bool:
        name = name_of(node)
        declared = known.declarations.get(name.symbol) if name else None
        is_called = name is not None and name.symbol in known.usage.called
        is_called |= node is not left and node.op == "symbol" and node.data in _FUNCTIONS
        return declared.kind in ("function", "map") if declared else is_called

    def called(node: Node) -> Node:
        if name_of(node):
            return Node("product", (node, point)) if is_function(node) else node
        if node.op == "product" and is_function(node.args[-1]):
            return node._replace(args=(*node.args, point))
        if node.op == "product" or operator_of(node)[0] == "sum":
            return node._replace(args=(*node.args[:-1], called(node.args[-1])))
        is_linear = node.op in ("add", "neg") or (node.op == "fence" and node.data == "(")
        return node._replace(args=tuple(map(called, node.args))) if is_linear else node

    is_bare = left.op == "symbol" and is_function(left) and Symbol("x") not in symbols(right)
    return (called(left), called(right)) if is_bare and called(right) != right else (left, right)


def is_a_figure(node: Node) -> bool:
    """A number other than 0 and 1, however it is written."""
    is_numeric = all(part.op not in ("symbol", "matrix", "other", "word") for part in parts(node))
    return is_numeric and node.data not in ("0", "1")


def has_no_value(term: Node, known: Knowledge) -> bool:
    """Whether it is a name that no equation has given, for any index of this pattern."""
    if name_of(term) is None or _definitions_of(term, known):
        return False
    equations = (fact for fact in known.facts if fact.formula.data == ("=",) and fact.is_claimed)
    return all(term not in fact.formula.args for fact in equations)


def _names_a_moment(left: Node, right: Node) -> bool:
    """As `mu_x = E[x]` and `Sigma = Cov(x)` do."""
    mean, name = mean_of(right), name_of(left)
    return bool(
        mean and name and (name.symbol.letter, mean.word) in (("mu", "E"), ("Sigma", "Cov"))
    )


def is_new(name: Name, setting: Setting) -> bool:
    known = setting.known
    is_abbreviated = any((name.symbol, how) in known.abbreviations for how in ("call", "sub"))
    return not (name in setting.displayed or is_abbreviated or _is_spoken_of(name, known))


def may_define(left: Node, setting: Setting) -> bool:
    """Whether an equation that is taken for a claim could be meant as a definition."""
    name = defined_name(left)
    if name is None or setting.block == "theorem":
        return False
    if setting.force is Force.STATED and setting.block != "proof":
        return True
    is_abbreviated = (name.symbol, "call") in setting.known.abbreviations
    return not (is_abbreviated or _is_spoken_of(name, setting.known))


def _is_a_new_rule(right: Node, is_defined: bool, setting: Setting) -> bool:
    is_presented = setting.force is Force.STATED
    if setting.block == "theorem":
        return is_presented and setting.speaks_of_a_method and not is_defined
    if setting.block == "proof":
        return is_presented and not is_defined
    brings_more = any(is_new(name, setting) for name in names(right))
    return not is_defined or (is_presented and setting.speaks_of_a_method) or brings_more


def _is_called(left: Node, known: Knowledge) -> bool:
    return call_of(left) is not None and symbols(left)[0] in known.declarations


def _is_spoken_of(name: Name, known: Knowledge) -> bool:
    return any(
        name in fact.names and fact.formula.op == "relation" and len(fact.names) > 1
        for fact in known.facts
    ) or any(fact.defines == name.symbol and name in fact.names for fact in known.facts)


def _is_circular(left: Node, right: Node) -> bool:
    if call := call_of(left):
        return name_of(call[0]) in set(names(right)) and any(
            part == call[0] for part in parts(right)
        )
    return Name(left.data) in names(right) if left.op == "symbol" else left in parts(right)


def _is_at_one_point(left: Node, right: Node) -> bool:
    """As `F(z) = 0`, `T(z) = z` and `f(x^*) = ...` are."""
    call = call_of(left)
    points = symbols(*call[1]) if call else []
    is_constant = right.op in ("number", "symbol", "neg") and set(points).isdisjoint(symbols(right))
    is_named = any("star" in point.marks for point in points)
    return call is not None and (is_named or right in call[1] or is_constant)


def _definitions_of(left: Node, known: Knowledge) -> list[Fact]:
    """Those that already give it a value: that of `x_k` does so for `x_0`, unless it recurs."""
    name, pattern = name_of(left), pattern_of(left)
    is_one_term = len(pattern) == 1 and not any(x for _, _, x, _ in indexed_symbols(left))
    return [
        fact
        for fact in known.facts
        if name and fact.defines == name.symbol and name_of(fact.formula.args[0]) == name
        if pattern_of(fact.formula.args[0]) == pattern
        or (is_one_term and fact.general and not _recurs(fact.formula))
    ]


def _recurs(formula: Node) -> bool:
    is_ahead = any(offset > 0 for *_, offset in indexed_symbols(formula.args[0]))
    return is_ahead or is_update(formula.args[0], formula.args[1])


def pattern_of(left: Node) -> tuple[object, ...]:
    """The same for `x_{k + 1}` and `x_k`, but not for `x_0`; nor for `x_{k|k}` and `x_{k|k-1}`."""
    call = call_of(left)
    scripted = call[0] if call else left
    forms = [(letter, offset) for _, _, letter, offset in indexed_symbols(scripted)]
    if not forms:
        return scripted.args[1:]
    first, start = forms[0]
    return tuple(
        offset - start if letter and letter == first else (letter, offset)
        for letter, offset in forms
    )


def is_update(left: Node, right: Node) -> bool:
    """Whether a term is given by an earlier term of its sequence."""
    own = next(indexed_symbols(left), None)
    return bool(own and own[2]) and any(
        own and (symbol, place, letter) == own[:3] and offset < own[3]
        for symbol, place, letter, offset in indexed_symbols(right)
    )


def is_a_segment(left: Node, right: Node) -> bool:
    """As `z_t = x + t (y - x)` is, whose t is a real number and counts no steps."""
    if left.op != "sub" or left.args[1].data not in (Symbol("t"), Symbol("s")):
        return False
    letter = left.args[1].data
    points = [symbol for symbol in symbols(right) if is_a_point(node_of(symbol))]
    is_still = all(index != letter for _, _, index, _ in indexed_symbols(right))
    return right.op == "add" and letter in symbols(right) and is_still and bool(points)


def parameters_of(left: Node) -> tuple[str, tuple[Symbol, ...]] | None:
    """How an abbreviation takes its parameters, as `phi(v)` and `x_theta` do, and which."""
    if call := call_of(left):
        return ("call", tuple(a.data for a in call[1])) if call[0].op == "symbol" else None
    script = left.args[1] if left.op == "sub" else left
    is_real = script is not left and script.op == "symbol" and len(script.data.letter) > 1
    return ("sub", (script.data,)) if is_real and script.data.letter != "ell" else None
