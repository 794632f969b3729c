"""What holds at one place in a paper, and how that changes.

Each block has a whole `Knowledge` of bounded size, which is replaced and never changed. So a link
keeps it at no cost, and the time is linear in the paper.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from ..formulas.indices import indexed_symbols, is_index, offset_form
from ..formulas.tree import Node, Symbol, symbols
from ..tex.tokens import Place
from .equations import is_update, pattern_of
from .knowledge import Abbreviation, Declaration, Doubt, Fact, Knowledge
from .names import Name, name_of

_FACTS = 200  # that are kept; the oldest claims go first
_OTHERS = 60  # doubts, rules or tacit facts
_COMPLEMENTS = ({("<",), ("\\geq",)}, {(">",), ("\\leq",)}, {("=",), ("\\neq",)})


@dataclass(eq=False)
class Supposition:
    """A case, or the range of a variable. What is found under it ends with it."""

    is_case: bool
    before: Knowledge
    variables: list[Symbol] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    displaced: list[Fact] = field(default_factory=list)
    is_brief: bool = True  # it ends with its paragraph


@dataclass(eq=False)
class Block:
    kind: str
    known: Knowledge
    level: int | None = None  # of the section that it is
    suppositions: list[Supposition] = field(default_factory=list)
    conclusions: list[Fact] = field(default_factory=list)  # of a theorem
    proves: Block | None = None
    is_inductive: bool = False
    has_had_cases: bool = False  # one of which has given way to another
    is_numbered: bool = True  # of an assumption
    parts: int = 0  # of a theorem, each under a condition of its own
    before_list: list[Supposition] | None = None  # those that outlast the items of a list
    unknowns: tuple[tuple[Place, str], ...] = ()  # hypotheses that may concern any symbol

    def __post_init__(self) -> None:
        self.outer = self.known  # as it was at the opening

    @property
    def own_facts(self) -> list[Fact]:
        inherited = set(self.outer.facts)
        return [fact for fact in self.known.facts if fact not in inherited]

    @property
    def own_doubts(self) -> list[Doubt]:
        return [doubt for doubt in self.known.doubts if doubt not in self.outer.doubts]

    def declare(self, symbol: Symbol, declaration: Declaration) -> None:
        earlier = self.known.declarations.get(symbol)
        is_bare = not (declaration.sizes or declaration.region)
        is_vaguer = earlier and earlier.kind == declaration.kind and is_bare
        if declaration.is_final and earlier and is_vaguer:
            declaration, is_vaguer = earlier._replace(is_final=True), False
        is_overruled = earlier and earlier.is_final and not declaration.is_final
        if earlier != declaration and not is_vaguer and not is_overruled:
            declarations = {**self.known.declarations, symbol: declaration}
            self.known = replace(self.known, declarations=declarations)

    def abbreviate(self, key: tuple[Symbol, str], abbreviation: Abbreviation) -> None:
        abbreviations = {**self.known.abbreviations, key: abbreviation}
        self.known = replace(self.known, abbreviations=abbreviations)

    def add(self, fact: Fact) -> None:
        """A definition takes the place of an earlier one, and of what was found from that."""
        if fact.defines and (rivals := self.rivals_of(fact)):
            self.drop(lambda f: f in rivals or (f.is_claimed and is_affected(f, fact)))
        if not fact.is_claimed:
            self.drop(lambda f: not f.is_claimed and _says_the_same(f, fact))
        self.known = replace(self.known, facts=(*self.known.facts, fact))
        if len(self.known.facts) > _FACTS:
            oldest = min(self.known.facts[: _FACTS // 2], key=lambda f: not f.is_claimed)
            self.drop(lambda f: f is oldest)
            if not oldest.is_claimed:
                self.doubt(oldest.symbols, oldest.place, "a hypothesis long before")

    def rivals_of(self, definition: Fact) -> list[Fact]:
        pattern = pattern_of(definition.formula.args[0])
        return [
            fact
            for fact in (*self.known.facts, *self.known.tacit)
            if fact.defines == definition.defines
            and fact.formula != definition.formula
            and pattern_of(fact.formula.args[0]) == pattern
            and not _are_pieces(fact, definition)
        ]

    def drop(self, is_stale: Callable[[Fact], bool]) -> None:
        known = self.known
        facts, rules, tacit = (
            tuple(fact for fact in group if not is_stale(fact))
            for group in (known.facts, known.rules, known.tacit)
        )
        self.known = replace(known, facts=facts, rules=rules, tacit=tacit)

    def make_tacit(self, facts: Collection[Fact]) -> None:
        facts = [f for f in facts if not (f.is_granted and f in self.known.facts)]
        self.drop(set(facts).__contains__)
        self.known = replace(self.known, tacit=(*self.known.tacit, *facts)[-_OTHERS:])

    def add_rule(self, fact: Fact) -> None:
        self.known = replace(self.known, rules=(*self.known.rules, fact)[-_OTHERS:])

    def doubt(
        self, about: Iterable[Symbol], place: Place, what: str, name: Name | None = None
    ) -> None:
        doubts = (*self.known.doubts, Doubt(frozenset(about), place, what, name))
        if len(doubts) > _OTHERS:
            first, second, *rest = doubts
            merged = Doubt(first.symbols | second.symbols, second.place, "what is said up to")
            doubts = (merged, *rest)
        self.known = replace(self.known, doubts=doubts)

    def settle(self, is_settled: Callable[[Doubt], bool]) -> None:
        doubts = tuple(doubt for doubt in self.known.doubts if not is_settled(doubt))
        self.known = replace(self.known, doubts=doubts)

    def introduce(self, name: Name) -> None:
        """The name takes a new value. What was assumed of it may be meant to hold still."""
        self.drop(lambda f: name in f.names and (f.is_claimed or f.defines == name.symbol))
        self.make_tacit([f for f in self.known.facts if name in f.names and not f.defines])

    def forget(self, symbol: Symbol) -> None:
        self.drop(lambda fact: any(name.symbol == symbol for name in fact.names))
        self.settle(lambda doubt: symbol in doubt.symbols)
        self.known = replace(
            self.known,
            declarations={k: v for k, v in self.known.declarations.items() if k != symbol},
            abbreviations={k: v for k, v in self.known.abbreviations.items() if k[0] != symbol},
        )

    def end(self, supposition: Supposition, may_linger: bool = True) -> None:
        """A case does not linger once another has begun."""
        self.suppositions.remove(supposition)
        self.has_had_cases |= supposition.is_case and not may_linger
        earlier = {*supposition.before.facts, *supposition.facts}
        later = [fact for fact in self.known.facts if fact not in earlier]
        if supposition.is_case:
            ended = [fact for fact in later if fact.is_claimed]
        else:
            ended = self._leave_range(supposition, later)
        ended += [fact for fact in supposition.facts if fact in self.known.facts]
        if may_linger:
            self.make_tacit(ended)
        else:
            self.drop(set(ended).__contains__)
            self.settle(supposition.doubts.__contains__)
        for fact in supposition.displaced:
            self.add(fact)

    def _leave_range(self, supposition: Supposition, later: list[Fact]) -> list[Fact]:
        """Facts for all values in the range become rules. Returns those for only one value."""
        guards = {
            f.formula for f in supposition.facts if not (f.defines or is_index_range(f.formula))
        }
        for fact in later:
            if guards.intersection(fact.conditions):
                self.drop({fact}.__contains__)
                self.add_rule(fact)
        bound = {Name(symbol) for f in supposition.facts for symbol in f.symbols}
        bound &= set(map(Name, supposition.variables))
        particular = [fact for fact in later if fact.is_claimed and fact.names & bound]
        for fact in particular if guards else ():
            self.add_rule(replace(fact, conditions=(*fact.conditions, *sorted(guards, key=str))))
        return particular


def is_affected(fact: Fact, definition: Fact) -> bool:
    """A recurrence says nothing of the term that it starts from."""
    left, right = definition.formula.args
    if name_of(left) not in fact.names:
        return False
    forms = (
        form for symbol, _, *form in indexed_symbols(fact.formula) if symbol == definition.defines
    )
    is_recurrence = any(letter and offset > 0 for *_, letter, offset in indexed_symbols(left))
    return not (is_recurrence or is_update(left, right)) or any(form != [None, 0] for form in forms)


def _are_pieces(first: Fact, second: Fact) -> bool:
    """As the definitions for `k <= m` and for `k > m` are."""
    return any(
        own.args == other.args and {own.data, other.data} in _COMPLEMENTS
        for own in first.conditions
        for other in second.conditions
    )


def is_index_range(formula: Node) -> bool:
    is_order = formula.op == "relation" and formula.data[0] in ("<", ">", "\\leq", "\\geq")
    letters = {symbol.letter for symbol in symbols(formula)}
    if not is_order or letters.isdisjoint("ijklrstn"):
        return False
    ends = (offset_form(side) for side in formula.args if not is_index(side))
    return all(end and end[0] and end[0].letter in tuple("BEHMRS") for end in ends)


def _says_the_same(first: Fact, second: Fact) -> bool:
    own, other = ((f.formula, f.general, f.universal, f.conditions) for f in (first, second))
    return own == other
