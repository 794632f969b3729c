"""The values at which a step uses a lemma, or the mean value theorem."""

from __future__ import annotations

from itertools import chain, count

from ...kernel.language.binding import apply
from ...kernel.language.names import Names
from ...kernel.language.terms import Term, variable
from .page import listed
from .replay import Deduction
from .typeset import Typesetter
from .widths import UNBREAKABLE, width

_SEQUENCES = ("sequence", "process")


def settings(setter: Typesetter, step: Deduction) -> str:
    """Without the variables that keep their names."""
    if step.rule == "monotone":
        names = step.scope.names
        letter = _free_letter(names, "xyu")
        value = _value_at(setter, names.function(step.record["function"], "real"), letter, "real")
        return rf" for ${setter.symbols[letter]} \mapsto {value}$"
    pairs = (_setting(setter, step, x) for x in step.variables if x.data[1] != "dim")
    changed = [f"${name} = {value}$" for name, value in pairs if name != value]
    return f" with {listed(changed)}" if changed else ""


def _setting(setter: Typesetter, step: Deduction, x: Term) -> tuple[str, str]:
    (name, sort), names = x.data, step.scope.names
    text, symbol = step.record["with"][name].strip(), setter.symbols[name]
    if sort not in (*_SEQUENCES, "function", "set"):
        return symbol, setter.term(names.term(text))
    if "->" not in text:
        return symbol, setter.symbols[text]
    if sort not in _SEQUENCES:
        return symbol, symbol  # what the lemma yields shows the function
    index = _free_letter(names, "kjt", name)
    value = _value_at(setter, names.function(text, "integer"), index, "integer")
    term = f"{symbol}( {setter.symbols[index]} )"
    return term, value if width(value) <= 2 * UNBREAKABLE else term


def _free_letter(names: Names, wished: str, other: str = "") -> str:
    letters = chain(wished, (f"{wished[0]}{n}" for n in count(1)))
    return next(letter for letter in letters if letter not in names.meanings and letter != other)


def _value_at(setter: Typesetter, function: Term, letter: str, sort: str) -> str:
    """Outside its binder, where it is tidied like any other term."""
    inner = setter.binding(letter, sort)
    inner.tidied = setter.tidied
    return inner.term(apply(function, variable(letter, sort)))
