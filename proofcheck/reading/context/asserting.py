"""Adds a formula to a block, as an assumption or a claim, for the values that it is meant of."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

from ..formulas.indices import is_a_point
from ..formulas.statements import Chain
from ..formulas.tree import Node, Symbol, parts
from ..tex.tokens import Place
from . import classes, equations
from .cues import Force
from .equations import Setting
from .generality import generalized, unquantified_points
from .knowledge import Declaration, Doubt, Fact, Link
from .names import Name, free_symbols, index_letters, name_of, names, node_of, operator_of, relation
from .scope import Block, Supposition

_Role = Literal["definition", "assumption", "link", "remark"]
_PLAIN = ("", "nabla", "E", "sqrt", "exp", "log", "trace")
_DIRECTIONS = (("\\leq", "<"), ("\\geq", ">"))


@dataclass
class Paper:
    """What is remembered whatever the scope."""

    running: set[str]  # the letters that count steps
    symbols: set[Symbol]
    displayed: set[Name] = field(default_factory=set)
    captions: set[Name] = field(default_factory=set)  # that braces have defined
    labels: set[str] = field(default_factory=set)  # that have been passed
    objective: Node | None = None  # of the last unconstrained problem
    has_other_problem: bool = False


@dataclass
class Asserter:
    """For one sentence."""

    paper: Paper
    block: Block
    ranges: list[Supposition]  # that this sentence has opened
    speaks_of_a_method: bool = False
    speaks_of_a_condition: bool = False
    is_existential: bool = False
    chosen: set[Name] = field(default_factory=set)
    singled_out: set[Symbol] = field(default_factory=set)  # indices that have one value
    passing: list[Doubt] = field(default_factory=list)  # they end with the sentence

    def setting(self, force: Force) -> Setting:
        block, displayed = self.block, self.paper.displayed
        return Setting(
            force, block.kind, block.known, displayed, self.speaks_of_a_method, self.chosen
        )

    def may_assume(self, link: Link, force: Force) -> bool:
        """Whether the running text states it outright of something new, or as a condition."""
        if self.block.kind != "paper" or force not in (Force.STATED, Force.CLAIMED):
            return False
        own = set(names(link.formula))
        if any(name.symbol.letter in ("O", "o", "Omega", "Theta") for name in own):
            return False
        if link.sign == "=" and equations.is_a_figure(link.formula.args[1]):
            return False
        has_operators = any(operator_of(part)[0] not in _PLAIN for part in parts(link.formula))
        if has_operators or any(part.data in ("\\{", "\\ldots") for part in parts(link.formula)):
            return False
        spoken_of = {name for fact in self.block.known.facts for name in fact.names}
        new = own - spoken_of - self.paper.displayed
        has_new = any(name.symbol not in index_letters(link.formula) for name in new)
        return has_new and (force is Force.STATED or self.speaks_of_a_condition)

    def bounds(self, chain: Chain, force: Force) -> None:
        """`0 < a < b < 1` also gives `0 < b` and `a < 1`."""
        trees, signs = [m.tree for m in chain.members], [sign.text for sign in chain.signs]
        direction = next((pair for pair in _DIRECTIONS if set(signs) <= set(pair)), None)
        for i, j in combinations(range(len(trees)), 2) if len(trees) < 7 else ():
            first, second = trees[i], trees[j]
            if direction and first and second and j > i + 1:
                is_a_bound = "number" in (first.op, second.op)
                if is_a_bound and (name_of(first) or name_of(second)):
                    sign = direction[direction[1] in signs[i:j]]
                    self._assume(relation(first, sign, second), chain.place, force)

    def _claim(self, formula: Node, place: Place, role: _Role, link: Link | None) -> Fact:
        fact, block = Fact(formula, place, role, link=link, grounds=self.block.known), self.block
        if not (block.is_inductive or self.is_existential or self._hides_a_step(formula)):
            ranges = [each for each in block.suppositions if not each.is_case]
            fact = generalized(fact, self._running_in(formula), ranges, block.known)
        block.add(fact)
        return fact

    def _hides_a_step(self, formula: Node) -> bool:
        """In `x_{k + 1} = P(y)`, a y that nothing defines changes with k."""
        if formula.data != ("=",):
            return False
        still = [side for side in formula.args if not self._running_in(side)]
        defined = {fact.defines for fact in self.block.known.facts}
        return len(still) == 1 and any(
            is_a_point(node_of(symbol)) and "star" not in symbol.marks and symbol not in defined
            for symbol in free_symbols(still[0])
            if Name(symbol) in names(still[0])
        )

    def _assume(self, formula: Node, place: Place, force: Force) -> Fact:
        block, fact = self.block, Fact(formula, place, "assumption")
        if force not in (Force.QUANTIFIED, Force.EXISTING):
            is_about_one = force is Force.CONDITION and block.kind != "theorem"
            is_about_one |= block.kind == "proof" and force is Force.ASSUMED
            indices = [] if is_about_one else self._running_in(formula)
            terms = [name.symbol for name in names(formula) if name.is_indexed]
            if (
                force is Force.CONDITION
                and indices
                and not self.ranges
                and any(len(s.letter) == 1 for s in terms)
            ):
                # "If u_k <= 1" may be said of this step alone; "if eta_k <= 1" hardly is.
                block.make_tacit([generalized(fact, indices, [], block.known)])
                indices = []
            is_standing = block.kind == "assumption"
            points = unquantified_points(formula, block.known) if is_standing else []
            ranges = [] if block.is_inductive else self._ranges()
            fact = generalized(fact, indices, ranges, block.known, points)
        said = (f.formula for f in block.known.facts)
        convex = [each.args[0] for each in said if each.data in ("convex", "strongly_convex")]
        curved = classes.class_by_hessian(formula, fact.universal, convex)
        if curved and not fact.conditions:
            block.add(Fact(curved, place, "assumption"))
        properties = classes.class_of(formula, fact.universal)
        for each in properties:
            last = Fact(each, place, "assumption", tuple(index_letters(each)))
            block.add(last)
        if properties:
            return last
        block.add(fact)
        return fact

    def _ranges(self) -> list[Supposition]:
        is_one_statement = self.block.kind in ("assumption", "algorithm")
        ranges = self.block.suppositions if is_one_statement else self.ranges
        return [each for each in ranges if not each.is_case]

    def _running_in(self, formula: Node) -> list[Symbol]:
        facts = self.block.known.facts
        found = {f.defines for f in facts if f.defines and f.formula.args[1].op == "apply"}
        letters = (s for s in index_letters(formula) if s.letter in self.paper.running)
        return [s for s in letters if s not in self.singled_out and s not in found]

    def _is_assumed(self, force: Force) -> bool:
        return force.is_given or (force is Force.STATED and self.block.kind == "paper")

    def _formula(self, formula: Node, place: Place, force: Force) -> None:
        if self._is_assumed(force):
            self._assume(formula, place, force)
        elif self.block.kind != "theorem":
            self._claim(formula, place, "remark", None)

    def _declare(self, name: Name, declaration: Declaration, force: Force) -> None:
        earlier = self.block.known.declarations.get(name.symbol)
        is_a_function = earlier and earlier.kind in ("function", "map")
        if not is_a_function or (force is Force.INTRODUCED and not name.is_indexed):
            self.block.declare(name.symbol, declaration)
