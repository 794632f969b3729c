"""For which values of its symbols a formula is meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..formulas.indices import indexed_symbols, is_index
from ..formulas.tree import Node, Symbol, parts, symbols
from .knowledge import Fact, Knowledge
from .names import Name, free_symbols, index_letters, names, operator_of
from .scope import Supposition, is_index_range

_POINTS = (*"xyzuvw", "theta")


def running_letters(formulas: Iterable[Node]) -> set[str]:
    """Letters such as n may count steps, or be the last of them. The paper's habit tells which."""
    balance: Counter[str] = Counter()
    for formula in formulas:
        balance.update(x.letter for _, _, x, offset in indexed_symbols(formula) if x and offset)
        for part in parts(formula):
            if operator_of(part)[0] in ("sum", "prod") and part.args[0].op == "sup":
                balance.subtract(symbol.letter for symbol in symbols(part.args[0].args[1]))
    return {*"ijkt", *(letter for letter in (*"lmnrs", "ell") if balance[letter] > 0)}


def unquantified_points(formula: Node, known: Knowledge) -> list[Symbol]:
    """The x of an assumption such as `|grad f(x)| <= G`, where "for all x" is left unsaid."""
    calls = (part.args for part in parts(formula) if part.op == "product")
    arguments = (a for factors in calls for f in factors[1:] if f.op == "fence" for a in f.args)
    points = {a.data for a in arguments if a.op == "symbol" and a.data.letter in _POINTS}
    fixed = {name for fact in known.facts for name in fact.names}
    return [
        s for s in free_symbols(formula) if s in points and not s.marks and Name(s) not in fixed
    ]


def generalized(
    fact: Fact,
    indices: Collection[Symbol],
    ranges: Sequence[Supposition],
    known: Knowledge,
    points: Collection[Symbol] = (),
) -> Fact:
    """Over the `indices`, the `points` and the variables of the `ranges`, where they are free."""
    variables = {*indices, *points, *(symbol for each in ranges for symbol in each.variables)}
    guards = [guard for each in ranges for guard in each.facts if not guard.defines]
    plain = {name.symbol for name in names(fact.formula) if not name.is_indexed}
    varying = [
        s for s in free_symbols(fact.formula) if s in variables & plain and s != fact.defines
    ]
    varying = [symbol for symbol in varying if not _is_a_function(symbol, known)]
    guards = [guard for guard in guards if not _is_a_horizon(guard, guards)]
    if fact.is_claimed:
        # In "for any A, A = U D U^T", the other symbols depend on it.
        varying = [symbol for symbol in varying if not _is_decomposed(symbol, fact.formula)]
        guards += [f for f in known.facts if f.role == "assumption" and is_index_range(f.formula)]
        varying = [symbol for symbol in varying if not _is_fixed(symbol, fact, guards, known)]
    letters = index_letters(fact.formula)
    general = tuple(s for s in varying if s in letters or _is_integer(s, known))
    conditions = (guard.formula for guard in guards if set(guard.symbols) & set(varying))
    return replace(
        fact,
        general=general,
        universal=tuple(symbol for symbol in varying if symbol not in general),
        conditions=tuple(dict.fromkeys(conditions)),
    )


def _is_a_function(symbol: Symbol, known: Knowledge) -> bool:
    declared = known.declarations.get(symbol)
    return bool(declared and declared.kind in ("function", "map", "set", "domain"))


def _is_a_horizon(guard: Fact, guards: Sequence[Fact]) -> bool:
    """The `k <= N` of `k = 1, ..., N`, past which a link has no terms."""
    formula = guard.formula
    if formula.data != ("\\leq",) or not is_index_range(formula) or not symbols(formula.args[1]):
        return False
    starts = (each.formula for each in guards if each.place == guard.place)
    is_listed = any(f.data == ("\\geq",) and f.args[0] == formula.args[0] for f in starts)
    return is_listed and all(s.letter in tuple("nmBEHKMNRST") for s in symbols(formula.args[1]))


def _is_decomposed(symbol: Symbol, formula: Node) -> bool:
    sides = formula.args if formula.data == ("=",) else ()
    return any(
        own.data == symbol and symbol not in symbols(other)
        for own, other in zip(sides, sides[::-1], strict=True)
    )


def _is_integer(symbol: Symbol, known: Knowledge) -> bool:
    declared = known.declarations.get(symbol)
    return bool(declared and declared.kind == "integer") and is_index(Node("symbol", data=symbol))


def _is_fixed(symbol: Symbol, claim: Fact, guards: Collection[Fact], known: Knowledge) -> bool:
    """Whether the claim may rest on something that was supposed of this one value."""
    return any(
        Name(symbol) in fact.names
        and symbol in free_symbols(fact.formula)
        and (not fact.defines or fact.defines in (symbol, *claim.symbols))
        for fact in known.facts
        if not fact.is_claimed and fact not in guards
    )
