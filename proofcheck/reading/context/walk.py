"""Goes through a paper's blocks, and gives each displayed relation sign what was said before it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..formulas.indices import at_indices, index_node
from ..tex.document import Correction, Document, Mark, Opening, Reference
from ..tex.tokens import Place
from . import cases, corrections
from .asserting import Paper
from .bearing import is_a_rate, rates_bounded_by
from .citations import Labels, adopt, carried
from .habits import CHAPTER, Habits, habits_by_chapter
from .headings import UNNUMBERED, with_headings, with_lists_of_hypotheses
from .knowledge import Fact, Knowledge, Link
from .names import Name, name_of
from .passages import Passage, passages_of, text_of
from .scope import Block
from .sentences import Reader

_SECTION = CHAPTER + 1
_ANNOUNCING = re.compile(r"(prove|show|proof of) (\w+ ){1,2}@")
_TERMINOLOGY = re.compile(
    r"(?!.*\b(let|suppose|assume|where)\b.* (is|are) (called|said))"
    r".*\b(we (say|call)|(is|are) (called|said to)|recall that an? )\b.*\b(if|iff|when|provided)\b"
    r"|(our|the) definition of .* is that\b"
    r"|an? (\w+ (- )?){1,3}is an? .* such that #$"
    r"|an? (\S+ ){0,4}(function|set|matrix|operator|map|mapping) (# )?is (\S+ ){1,5}(if|iff|when) "
)
_APART = re.compile(
    r"experiments|experimental|simulations|related work|^evaluation$"
    r"|(numerical|empirical) (result|stud|evaluation|illustration|example|test)",
    re.IGNORECASE,
)


def links_of(document: Document) -> list[Link]:
    """Raises `BadInput` for a correction that cannot be followed."""
    items = list(with_lists_of_hypotheses(list(with_headings(passages_of(document.items)))))
    walk = _Walk(habits_by_chapter(items), corrections.marked_links(items))
    walk.begin([item for item in items if isinstance(item, Correction) and item.place is None])
    for item in items:
        if isinstance(item, Passage):
            walk.passage(item)
        elif isinstance(item, Correction):
            if item.place:
                walk.correct(item)
        elif isinstance(item, Opening):
            walk.open(item)
        else:
            walk.mark(item)
    return walk.reader.links


class _Walk:
    def __init__(self, habits: Sequence[Habits], marked: Mapping[Place, str]) -> None:
        self._habits = iter(habits)
        self._paper = Paper(set(), {symbol for each in habits for symbol in each.symbols})
        self._nothing = Knowledge(habits[0].usage)
        self._labels = Labels()
        self.reader = Reader(self._paper, self._labels, marked)
        self._blocks = [self._chapter()]
        self._algorithms: list[set[Fact]] = []  # what each says
        self._unproved: list[Block] = []
        self._just_stated: Block | None = None  # the theorem that a proof here would be of

    def _chapter(self) -> Block:
        self._paper.displayed.clear()
        usage, self._paper.running, _ = next(self._habits)
        return Block("paper", replace(self._nothing, usage=usage))

    def begin(self, everywhere: Sequence[Correction]) -> None:
        for correction in everywhere:
            self.correct(correction)
        self._nothing = self._blocks[0].known

    def correct(self, correction: Correction) -> None:
        if correction.verb == "forget":
            corrections.forget(correction, self._blocks[-1], self._paper)
        elif correction.verb in ("assume", "let"):
            corrections.assume(correction, self._blocks[-1], self._paper, self.reader.read)

    def passage(self, passage: Passage) -> None:
        is_running_text = self._blocks[-1].kind in ("paper", "remark")
        if is_running_text and _TERMINOLOGY.match(text_of(passage.pieces)):
            self.open(Opening("definition", passage.place))
            self.reader.read(passage, self._blocks[-1])
            self._close(self._blocks.pop())
            return
        self.reader.read(passage, self._blocks[-1])
        if self._blocks[-1].kind == "paper" and _ANNOUNCING.search(text_of(passage.pieces)):
            labels = [piece.label for piece in passage.pieces if isinstance(piece, Reference)]
            theorem = self._labels.theorem(labels)
            self._just_stated = theorem if theorem in self._unproved else self._just_stated

    def mark(self, mark: Mark) -> None:
        block = self._blocks[-1]
        if mark.kind == "label":
            self._paper.labels.add(mark.text)
            if block.kind != "paper" and block.level is None:
                self._labels.targets[mark.text] = block
        elif mark.kind in ("item", "list"):
            cases.end_item(block, is_last=mark.kind == "list")
        elif mark.kind == "paragraph":
            cases.end_paragraph(block)
        elif mark.kind == "close" and block.kind == mark.text and block.level is None:
            self._close(self._blocks.pop())

    def open(self, opening: Opening) -> None:
        theorem = self._labels.theorem(opening.references)
        if opening.kind == "section":
            self._begin_section(opening.level)
            if theorem:
                self._blocks.append(self._proof(theorem))
                self._blocks[-1].level = opening.level
            elif re.match(r"proof of .*\d", opening.title, re.IGNORECASE):
                unknown = (opening.place, "what this is a proof of")
                self._blocks.append(
                    Block("proof", self._blocks[-1].known, opening.level, unknowns=(unknown,))
                )
            elif _APART.search(opening.title) and opening.level > CHAPTER:
                # The values that it gives to parameters are no hypotheses of an appendix.
                self._blocks.append(Block("paper", self._blocks[-1].known, opening.level))
            return
        outer = self._blocks[-1]
        cases.end_paragraph(outer)
        if opening.kind != "proof":
            block = Block(opening.kind, outer.known, proves=outer.proves, unknowns=outer.unknowns)
            if opening.kind == "theorem":
                block.unknowns = () if outer.level is not None else block.unknowns
                tacit = (f for f in outer.known.tacit if not (f.defines or f.is_standing))
                block.drop(set(tacit).__contains__)
            block.is_numbered = opening.title != UNNUMBERED
        elif theorem := theorem or self._just_stated or outer.proves:
            block = self._proof(theorem)
        else:
            block = Block(
                "proof", outer.known, unknowns=((opening.place, "what this is a proof of"),)
            )
        self._blocks.append(block)

    def _begin_section(self, level: int) -> None:
        blocks = self._blocks
        while len(blocks) > 1 and (blocks[-1].level is None or blocks[-1].level >= level):
            blocks.pop()
        self._just_stated = None
        if level <= CHAPTER:
            blocks[:] = [self._chapter()]
        cases.end_paragraph(block := blocks[-1])
        block.drop({fact for fact in block.known.tacit if not fact.is_standing}.__contains__)
        if level <= _SECTION:
            block.make_tacit([fact for fact in block.known.facts if fact.is_standing])
            block.drop(lambda fact: fact.is_claimed and fact not in block.known.tacit)

    def _proof(self, theorem: Block) -> Block:
        """It has the theorem's hypotheses, and what has been said since that does not clash."""
        here = self._blocks[-1]
        proof = Block("proof", theorem.known, proves=theorem, unknowns=theorem.unknowns)
        stated = {fact.link for fact in theorem.conclusions}
        proof.drop(lambda fact: fact.link is not None and fact.link in stated)
        proof.drop(lambda f: not f.is_granted and any(_restates(f, c) for c in theorem.conclusions))
        for fact in here.known.facts:
            if fact not in theorem.outer.facts and fact.link not in stated:
                _bring_into(proof, fact)
        known = proof.known
        proof.known = replace(
            known,
            declarations={**here.known.declarations, **known.declarations},
            abbreviations={**here.known.abbreviations, **known.abbreviations},
            doubts=tuple(dict.fromkeys((*known.doubts, *here.known.doubts))),
        )
        self._unproved = [each for each in self._unproved if each is not theorem]
        return proof

    def _replace_algorithms(self, algorithm: Block, outer: Block) -> None:
        """Nothing holds of an earlier one that updates the same sequences."""
        own = algorithm.own_facts
        updated = {fact.defines for fact in own if fact.defines and fact.general}
        for earlier in self._algorithms:
            if any(fact.general and fact.defines in updated for fact in earlier):
                outer.drop(earlier.__contains__)
        self._algorithms = [*self._algorithms[-10:], set(own)]

    def _close(self, block: Block) -> None:
        outer = self._blocks[-1]
        if block.kind == "theorem":
            _finish_theorem(block)
            _pass_on_results(block, outer)
            self._unproved = [*self._unproved[-50:], block]
            self._just_stated = block
        elif block.kind == "proof":
            outer.make_tacit([f for f in block.own_facts if f.defines and _is_notation(f, block)])
            self._just_stated = None
        elif block.kind == "definition":
            _pass_on_definitions(block, outer)
        elif block.kind in ("assumption", "algorithm"):
            for each in reversed(list(block.suppositions)):
                block.end(each, may_linger=False)
            if block.kind == "algorithm" and outer.kind != "algorithm":
                self._replace_algorithms(block, outer)
            adopt(outer, block)
            self._labels.assumptions += [block] * (block.kind == "assumption" and block.is_numbered)


def _restates(fact: Fact, conclusion: Fact) -> bool:
    """As an overview does that gives a result before its derivation."""
    shifts = [{i: index_node(i, step) for i in fact.general} for step in (-1, 0, 1)]
    return any(at_indices(fact.formula, shift) == conclusion.formula for shift in shifts)


def _bring_into(proof: Block, fact: Fact) -> None:
    if fact in proof.known.facts:
        return
    if fact.is_granted:
        proof.add(fact)
    elif fact.is_claimed:
        if (result := carried(fact, proof.known)) and result.holds:
            proof.add(result.fact)
    elif not fact.defines:
        proof.make_tacit([fact])
    elif not proof.rivals_of(fact):
        name = name_of(fact.formula.args[0])
        is_free = name and (name.is_indexed or all(name not in f.names for f in proof.known.facts))
        if is_free:
            proof.add(fact)


def _finish_theorem(theorem: Block) -> None:
    """The condition of one part among several is no hypothesis of the whole proof."""
    for each in reversed(list(theorem.suppositions)):
        is_later = any(fact in each.before.facts for fact in theorem.conclusions)
        if each.is_case and (is_later or theorem.parts > 1):
            theorem.end(each)
    first = theorem.conclusions[0].link if theorem.conclusions else None
    if first and theorem.conclusions[0] not in theorem.known.facts:
        for each in reversed([each for each in theorem.suppositions if each.is_case]):
            theorem.end(each)
    theorem.conclusions[:] = [_with_own_variables(fact, theorem) for fact in theorem.conclusions]


def _with_own_variables(fact: Fact, theorem: Block) -> Fact:
    """A result holds for all values of the points and numbers that its theorem brings in."""
    spoken_of = {name for each in theorem.outer.facts for name in each.names}
    fixed = {f.defines for f in theorem.known.facts} | {
        s for d in theorem.known.doubts for s in d.symbols
    }
    own = [
        symbol
        for symbol in fact.symbols
        if Name(symbol) in fact.names - spoken_of and symbol not in fixed and not symbol.marks
        if (declared := theorem.known.declarations.get(symbol))
        if declared.kind in ("scalar", "vector", "matrix")
        if symbol not in theorem.outer.declarations
    ]
    is_used = any(f.defines and f.defines in fact.symbols for f in theorem.own_facts)
    return replace(fact, universal=(*fact.universal, *own)) if own and not is_used else fact


def _pass_on_results(theorem: Block, outer: Block) -> None:
    """The text after a theorem may go on under its hypotheses without saying so, and the rest
    of the paper under its bound on a step size."""
    hypotheses = [fact for fact in theorem.own_facts if not fact.is_claimed]
    for fact in hypotheses:
        if fact.defines and _is_notation(fact, theorem) and not outer.rivals_of(fact):
            outer.add(fact)
        if fact.formula.data == "positive" and all(is_a_rate(name) for name in fact.names):
            outer.add(fact)  # what was once called a step size stays one
    for key, abbreviation in theorem.known.abbreviations.items():
        is_notation = key[1] == "sub" or key[0] not in theorem.known.declarations
        if key not in outer.known.abbreviations and is_notation:
            outer.abbreviate(key, abbreviation)
    for fact in theorem.conclusions:
        if (result := carried(fact, outer.known)) and result.holds and not result.definitions:
            outer.add(result.fact)
    held = {fact.formula for fact in outer.known.facts}
    lapsed = [fact for fact in hypotheses if fact.formula not in held]
    rates = {name for fact in lapsed for name in rates_bounded_by(fact)}
    outer.drop(lambda f: f.is_standing and not f.is_claimed and bool(rates_bounded_by(f) & rates))
    outer.make_tacit([replace(f, is_standing=True) if rates_bounded_by(f) else f for f in lapsed])


def _is_notation(definition: Fact, block: Block) -> bool:
    """Whether it names a sequence of which nothing was said before, and so may be used later."""
    name = name_of(definition.formula.args[0])
    return bool(name and name.is_indexed) and all(name not in f.names for f in block.outer.facts)


def _pass_on_definitions(definition: Block, outer: Block) -> None:
    """But not those of the things that it is a definition about."""
    declared = definition.known.declarations
    for key, abbreviation in definition.known.abbreviations.items():
        if declared.get(key[0]) == definition.outer.declarations.get(key[0]):
            outer.abbreviate(key, abbreviation)
    supposed = {fact for each in definition.suppositions for fact in each.facts}
    variables = {symbol for each in definition.suppositions for symbol in each.variables}
    for fact in definition.own_facts:
        if fact.defines and fact not in supposed and fact.defines not in variables:
            outer.add(fact)
