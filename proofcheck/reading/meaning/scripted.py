"""What a subscript or a superscript is: an index, a power, or part of a name."""

from __future__ import annotations

from ..context.usage import is_transposition
from ..formulas.indices import counts_above_and_below, indices_of, is_index, offset_form
from ..formulas.tree import Node, Symbol, bare
from .abbreviations import expansion
from .functions import of_scalar
from .indexing import entry, indexed, with_two_indices
from .norms import norm, weighted_product
from .powers import with_superscript
from .reading import Reading
from .relations import indicator
from .values import Value, called, scalar


def subscripted(reading: Reading, node: Node) -> Value:
    base, script = node.args
    if base.op == "fence" and base.data == "\\lVert":
        return norm(reading, node)
    if base.op == "fence" and base.data == "\\langle" and len(base.args) == 2:
        return weighted_product(reading, node)
    if base.op == "fence" and script == Node("other", data="+"):
        return called("max", scalar(reading.value(base), "a positive part"), "0")
    if value := indicator(reading, base, script):
        return value
    if base.op == "number" and base.data == "0":
        return reading.value(base)
    if base.op != "symbol":
        return with_subscript(reading, reading.value(base), node)
    if base.data.letter in ("I", "one") and not _counts_steps(script):
        return reading.value(base)
    if abbreviation := reading.known.abbreviations.get((base.data, "sub")):
        is_a_value = script.op == "number" and base.data not in reading.known.usage.counted
        is_own = script.op == "symbol" and script.data in abbreviation.parameters
        is_value_of_t = script.op == "number" and abbreviation.parameters[0].letter in ("t", "s")
        if not is_index(script) or is_a_value or is_own or is_value_of_t:
            return expansion(reading, abbreviation, [script])
    return indexed(reading, node, base.data, script)


def with_subscript(reading: Reading, base: Value, whole: Node) -> Value:
    script = whole.args[1]
    return (
        entry(reading, base, script) if is_index(script) else reading.opaque(whole, "a subscript")
    )


def _counts_steps(script: Node) -> bool:
    """`I_t` is a sequence, where `I_n` is the identity."""
    form = offset_form(script)
    return bool(form and form[0] and form[0].letter in tuple("ijt"))


def superscripted(reading: Reading, node: Node) -> Value:
    base, script = node.args
    if counts_above_and_below(node):
        symbol, below = base.args[0].data, indices_of(base.args[1])
        return with_two_indices(reading, node, symbol, [*below, *indices_of(script)])
    if base.op == "symbol" and _is_an_index(reading, base.data, script):
        return indexed(reading, node, base.data, script)
    if base == Node("symbol", data=Symbol("e")) and not is_transposition(script):
        if script.op != "number" or Symbol("e") not in reading.known.declarations:
            return of_scalar(reading, "exp", script, node)
    if (base.op == "sub" and base.args[0].data == "\\lVert") or base.data == "\\lVert":
        if script.op == "number" and script.data == "2":
            return norm(reading, base, is_squared=True)
    return with_superscript(reading, reading.value(base), script, node)


def _is_an_index(reading: Reading, symbol: Symbol, script: Node) -> bool:
    form = offset_form(script) if is_index(script) else None
    is_usual = symbol in reading.known.usage.counted_above or _is_updated_above(reading, symbol)
    if symbol in reading.bound or not is_index(script):
        return False
    if is_transposition(script):
        options = [(False, 0), (True, 0.5)]
        return is_usual and reading.choices.choose(("last", symbol), options)
    if script.op == "number" or (form and not form[0] and script.op != "fence"):
        return is_usual and script.data in ("0", "1")
    if is_usual or (script.data == "(" and bare(script).op == "number"):
        return True
    if form is None:
        return False
    is_vector = symbol.is_bold and symbol.letter.islower()
    return reading.choices.choose(("above", symbol), [(True, 0.6), (False, 1.2 * is_vector)])


def _is_updated_above(reading: Reading, symbol: Symbol) -> bool:
    """As the multiplier is by `\\lambda^{k + 1} = \\lambda^k + r^k`."""
    lefts = (fact.formula.args[0] for fact in reading.known.facts if fact.defines == symbol)
    return any(left.op == "sup" and left.args[0].op == "symbol" for left in lefts)
