"""Reads one passage: its hypotheses first, since a "where" follows its display, then its claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..formulas.parser import DOTS
from ..formulas.signs import DEFINING
from ..formulas.statements import Chain, Member, Piece, words_of
from ..formulas.tree import Symbol, symbols
from ..tex.tokens import Place
from . import cases, conventions, equations
from .asserting import Paper
from .bearing import bearing_on, is_a_rate
from .citations import Equation, Labels
from .cues import Force, forces, is_range
from .knowledge import Doubt, Knowledge, Link
from .names import Name, call_of, name_of, names, operator_of
from .notation import captioned
from .passages import Passage, chains_in, text_of
from .qualifiers import limiting_words, singled_out
from .reasons import reasons_by_step, unread_reasons
from .recording import Recorder
from .scope import Block, Supposition

_METHOD = re.compile(r"updat|iterat|algorithm|method|scheme|recur|generat|descent|step")
_CONSEQUENCE = re.compile(r"\b(impl(y|ies)|consequently|hence|thus|therefore|note)\b")
_REWRITING = re.compile(r"(this|which|that|it) (is|holds|follows)|equivalent|rearranging")
_CONDITION = re.compile(r"\b(satisf|condition|propert|assum|requir|constraint|bounded|observe #)")
_IN_A_PROBLEM = re.compile(r"[,:()]|s\.?t\.?|subject|to|such|that|and|or|for|all")
_PROBLEMS = ("min", "max", "inf", "sup", "argmin", "argmax")
_TERMINOLOGY = re.compile(r"we say|is called|said to")
_BY_DEFINITION = ("where by definition", "where by definition :")
_WHICH = "which value is meant"
_TRAILING = ("where", "with", "for")
_ASIDES = (Force.ATTACHED, Force.CONDITION, Force.QUANTIFIED, Force.EXISTING, Force.REASON)


class Said(NamedTuple):
    at: int  # among the pieces
    chain: Chain
    force: Force


class Reader:
    def __init__(self, paper: Paper, labels: Labels, overrides: Mapping[Place, str]) -> None:
        self.links: list[Link] = []
        self._paper, self._labels, self._overrides = paper, labels, overrides
        self._chains = 0
        self._is_after_a_goal = False

    def read(self, passage: Passage, block: Block) -> None:
        self._block, self._pieces, self._place = block, passage.pieces, passage.place
        self._text = text_of(passage.pieces)
        self._labels.grant(passage.pieces, block, passage.place)
        cases.begin_sentence(passage, block)
        every, before = self._forces(), block.known
        self._earlier = set(before.facts)
        first = len(self.links)
        self._recorder = Recorder(self._paper, block, [], bool(_METHOD.search(self._text)))
        self._recorder.singled_out = singled_out(passage.pieces)
        self._recorder.is_existential = Force.EXISTING in every
        self._recorder.speaks_of_a_condition = bool(_CONDITION.search(self._text))
        self._paper.labels.update(x for chain in chains_in(passage.pieces) for x in chain.labels)
        for chain in (chain for display in passage.displays for chain in captioned(display)):
            self._recorder.caption(chain)
        opened = [
            each for span in _clauses(passage.pieces, every) for each in self._clause(span, every)
        ]
        cases.end_sentence(passage, block, opened, every)
        conventions.note(passage, block, self._paper.symbols)
        block.settle(self._recorder.passing.__contains__)
        if Force.EXISTING in every:
            self._fix_constants(passage, block, before)
        self.links[first:] = sorted(self.links[first:], key=lambda link: link.chain)
        self._chains += len(passage.pieces)
        stated = [f for p, f in zip(passage.pieces, every, strict=True) if _has_signs(p)]
        self._is_after_a_goal = Force.MENTIONED in stated or stated[-1:] == [Force.CONDITION]

    def _fix_constants(self, passage: Passage, block: Block, before: Knowledge) -> None:
        """After "for some C > 0", C is any number for which that sentence holds."""
        scalars = {
            symbol
            for chain in chains_in(passage.pieces)
            if is_range(chain) and not chain.is_displayed and chain.signs
            for symbol in _variables(chain)
            if any(f.names == {Name(symbol)} for f in block.known.facts if f not in before.facts)
        }
        said = [f for f in block.known.facts if f.is_claimed and f not in before.facts]
        if any(not scalars.isdisjoint(fact.symbols) for fact in said):
            block.make_tacit([replace(fact) for fact in said])
            block.settle(lambda doubt: doubt.what == _WHICH and doubt.symbols <= scalars)

    def _forces(self) -> list[Force]:
        kind = self._block.kind
        every = forces(self._pieces)
        if kind in ("assumption", "algorithm") and not _CONSEQUENCE.search(self._text):
            own = Force.ASSUMED if kind == "assumption" else Force.INTRODUCED
            return [force if force in _ASIDES[:3] else own for force in every]
        if cases.is_a_case_heading(self._text):
            first = next(i for i, piece in enumerate(self._pieces) if isinstance(piece, Chain))
            supposed = forces(["suppose", *self._pieces[first:]])[1:]
            return [*every[:first], *supposed]
        if self._is_after_a_goal and _REWRITING.match(self._text):
            return [force if force in _ASIDES else Force.MENTIONED for force in every]
        return every

    def _clause(self, span: range, every: Sequence[Force]) -> list[Supposition]:
        """Returns what it supposes."""
        block, pieces = self._block, self._pieces
        said = [Said(i, p, every[i]) for i in span if isinstance(p := pieces[i], Chain)]
        said = [each._replace(force=_refined(each)) for each in said]
        is_temporary = cases.temporary_forces(self._text, block, said)
        ranges = [each for each in said if each.force is Force.QUANTIFIED]
        supposed = [each for each in said if each.force in is_temporary]
        rest = [each for each in said if each not in ranges and each not in supposed]
        self._span = span
        opened = []
        if ranges:
            opened.append(self._suppose(ranges, is_case=False))
        if supposed:
            opened.append(self._suppose(supposed, not cases.is_substitution(self._text)))
        shown = next((each.at for each in rest if each.chain.is_displayed), len(pieces))
        for each in sorted(rest, key=lambda each: not _comes_first(each, shown)):
            self._chain(each)
        return opened

    def _suppose(self, said: Sequence[Said], is_case: bool) -> Supposition:
        block = self._block
        variables = [symbol for each in said for symbol in _variables(each.chain)]
        narrows = all(self._pieces[each.at - 1] == "for" for each in said)
        cases.end_rivals(block, [each.chain for each in said], variables, is_case, narrows)
        supposition = Supposition(is_case, block.known, variables)
        if said[0].force is Force.QUANTIFIED and any(
            word in self._pieces for word in ("all", "any", "every")
        ):
            own = set(map(Name, variables))  # they hide any constants of the same names
            block.drop(lambda f: bool(f.defines) and name_of(f.formula.args[0]) in own)
        for each in said:
            self._chain(each)
        before, after = supposition.before, block.known
        supposition.facts = [fact for fact in after.facts if fact not in before.facts]
        supposition.doubts = [doubt for doubt in after.doubts if doubt not in before.doubts]
        supposition.displaced = [
            f for f in before.facts if f not in after.facts and not f.is_claimed
        ]
        if said[0].force is Force.QUANTIFIED:
            # "For a convex f" is a hypothesis, and no range of f.
            supposition.facts = [f for f in supposition.facts if not cases.is_of_a_function(f)]
            self._recorder.ranges.append(supposition)
        block.suppositions.append(supposition)
        return supposition

    def _chain(self, said: Said) -> None:
        index, chain, force = said
        recorder, first = self._recorder, chain.members[0].tree
        if [sign.text for sign in chain.signs] == [":", "\\to"]:
            recorder.signature(chain)
        if not chain.is_displayed:
            recorder.description(self._pieces, index, chain, force)
        elif first and not chain.signs and operator_of(first)[0] == "min":
            recorder.problem(first)
        recorder.chance(self._pieces, index, force)
        recorder.unknown_relation(chain, force)
        if force is Force.EXISTING and self._is_sought(index):
            self._block.doubt(_variables(chain), chain.place, _WHICH)
        if force is Force.INTRODUCED and first and not chain.signs and (name := name_of(first)):
            self._choose(name, index)
        if chain.is_displayed:
            self._reasons = reasons_by_step(chain, self._pieces[index + 1 : self._span.stop])
        force_of_next, before = force, self._block.known
        for position in range(len(chain.signs)):
            link = self._link(said, position, force_of_next)
            is_renamed = link.right.tree and name_of(link.right.tree)  # as in `a_k = a <= 1`
            if force.is_given and link.definition.startswith("it defines") and not is_renamed:
                force_of_next = Force.STATED if chain.is_displayed else Force.REASON
            elif force is Force.STATED and not link.definition:
                force_of_next = Force.CLAIMED
        if force.is_given:
            recorder.bounds(chain, force)
        self._withdraw_if_limited(said, before)
        if chain.is_displayed:
            trees = (member.tree for member in chain.members if member.tree)
            self._paper.displayed.update(name for tree in trees for name in names(tree))

    def _withdraw_if_limited(self, said: Said, before: Knowledge) -> None:
        """What holds only sometimes serves no proof, and holds a flag back."""
        block, chain = self._block, said.chain
        if not chain.signs or block.known is before:
            return
        is_assumed = any(f not in before.facts and not f.is_claimed for f in block.known.facts[-3:])
        if is_assumed or block.known.abbreviations is not before.abbreviations:
            if words := limiting_words(self._pieces, said.at):
                block.known = replace(before, declarations=block.known.declarations)
                about = self._recorder.symbols_in(*chain.members)
                block.doubt(about, chain.place, f'"{words}"')

    def _is_sought(self, index: int) -> bool:
        """The C of "for some C that depends on L", and not the L."""
        return not any(
            str(piece).startswith("depend")
            for piece in self._pieces[:index][-12:]
            if isinstance(piece, str)
        )

    def _choose(self, name: Name, index: int) -> None:
        """A later equation of the sentence may give its value, to it or to what is made of it."""
        if self._pieces[index - 1] in ("choose", "choosing", "pick", "select"):
            made = (f for f in self._block.known.facts if f.defines and name in f.names)
            self._recorder.chosen |= {
                name,
                *filter(None, (name_of(f.formula.args[0]) for f in made)),
            }

    def _link(self, said: Said, position: int, force: Force) -> Link:
        chain, block = said.chain, self._block
        sign, (left, right) = chain.signs[position], _sides(chain, position)
        override = self._overrides.get(sign.place) if chain.is_displayed else None
        force = {"definition": Force.INTRODUCED, "check": Force.CLAIMED}.get(override or "", force)
        remarks = chain.row_remarks[position] if chain.row_remarks else ()
        reasons = words_of(remarks)
        for reason, its_force in zip(reasons, forces(reasons), strict=True):
            if _has_signs(reason) and isinstance(reason, Chain):
                self._remark(reason, its_force)
        link = Link(sign.place, left, sign.text, right, block.known, self._chains + said.at)
        is_undecidable = (
            sign.text == "="
            and left.tree
            and equations.may_define(left.tree, self._recorder.setting(force))
        )
        is_a_condition = self._recorder.speaks_of_a_condition and len(chain.signs) == 1
        if chain.is_displayed and not override and self._is_a_constraint(said.at):
            self._recorder.constraint(link)
            fact = None
        else:
            fact = self._recorder.link(link, force, chain.is_displayed)
        if not chain.is_displayed or sign.text == ":":
            return link
        is_explained = force is Force.MENTIONED and bool(_TERMINOLOGY.search(self._text))
        is_explained |= text_of(self._pieces[: said.at]).endswith(_BY_DEFINITION)
        if (
            block.kind == "definition" or (is_explained and len(chain.signs) == 1)
        ) and not override:
            link.definition = link.definition or "it is part of a definition"
        if override == "skip":
            link.definition, link.fault = "", "the author skips it"
        for label in chain.row_labels[position] or chain.labels if chain.row_labels else ():
            equation = self._equation(label, link)
            equation.facts += [fact] if fact else []
            equation.unread |= self._recorder.symbols_in(left, right) if link.fault else set()
        reservations = {
            "whether this is asserted or only mentioned": force is Force.MENTIONED,
            "whether this is a definition": bool(is_undecidable),
            "whether this is an assumption": bool(fact and fact.is_standing and is_a_condition),
        }
        if not link.definition and not link.fault:
            whats = [what for what, holds in reservations.items() if holds]
            self._finish(link, said, position, whats)
        if override == "check":
            link.knowledge = replace(link.knowledge, doubts=())
        self.links.append(link)
        return link

    def _is_a_constraint(self, index: int) -> bool:
        """Whether only other constraints stand between it and a displayed `min f(x)`."""
        is_subject = False
        for piece in reversed(self._pieces[:index]):
            if not isinstance(piece, Chain):
                is_subject |= piece in ("subject", "s.t", "s.t.")
                if not (isinstance(piece, str) and _IN_A_PROBLEM.fullmatch(piece)):
                    return False
            elif not piece.is_displayed:
                return False
            elif not piece.signs and (is_subject or _is_a_problem(piece)):
                return True
        return False

    def _remark(self, chain: Chain, force: Force) -> None:
        """A formula beside a step is its reason, or the range in which it holds."""
        for (left, right), sign in zip(pairwise(chain.members), chain.signs, strict=True):
            link = Link(sign.place, left, sign.text, right, self._block.known, -1)
            is_granted = force in (Force.QUANTIFIED, Force.CONDITION) and is_range(chain)
            self._recorder.link(link, Force.QUANTIFIED if is_granted else Force.REASON, False)

    def _equation(self, label: str, link: Link) -> Equation:
        """A label that is used again names its latest display."""
        target = self._labels.targets.get(label)
        if not isinstance(target, Equation) or target.chain != link.chain:
            target = self._labels.targets[label] = Equation(link.chain)
        return target

    def _finish(self, link: Link, said: Said, position: int, whats: Sequence[str]) -> None:
        """It may use all that its sentence cites. Only its own reasons can cast doubt on it."""
        block, pieces, chain = self._block, self._pieces, said.chain
        remarks = words_of(chain.row_remarks[position]) if chain.row_remarks else []
        after = self._reasons[position]
        reasons = [*pieces[self._span.start : said.at], *remarks, *after]
        cited = self._labels.cited([*pieces[: self._span.stop], *remarks], block, link.place)
        unmet = self._labels.cited(reasons, block, link.place).doubts
        whats = [*whats, *unread_reasons(reasons, link, self._paper.labels)]
        unknowns = (*block.unknowns, *((link.place, what) for what in whats))
        own = frozenset(symbols(link.formula))
        known = bearing_on(link.formula, link.knowledge)
        beside = (f for f in known.facts if f.role == "remark" and f not in self._earlier)
        link.cited = tuple(dict.fromkeys((*cited.facts, *beside)))
        link.knowledge = replace(
            known,
            doubts=(*known.doubts, *unmet, *(Doubt(own, *each) for each in unknowns)),
            rules=tuple(dict.fromkeys((*known.rules, *cited.rules))),
        )


def _sides(chain: Chain, position: int) -> Sequence[Member]:
    """Both signs of `a <= ... <= b` claim that `a <= b`."""
    for dots in (position, position + 1):
        if 0 < dots < len(chain.signs) and chain.is_displayed and chain.members[dots].tree == DOTS:
            if chain.signs[dots - 1].text == chain.signs[dots].text:
                return chain.members[dots - 1], chain.members[dots + 1]
    return chain.members[position : position + 2]


def _is_a_problem(chain: Chain) -> bool:
    first = chain.members[0]
    word = operator_of(first.tree)[0] if first.tree else ""
    start = first.atoms[0].text.lstrip("\\") if first.atoms else ""
    return word in _PROBLEMS or start in _PROBLEMS


def _has_signs(piece: Piece) -> bool:
    return isinstance(piece, Chain) and bool(piece.signs)


def _refined(said: Said) -> Force:
    """What the form of a formula adds to its cue."""
    chain, force = said.chain, said.force
    signs = [sign.text for sign in chain.signs]
    left = chain.members[0].tree
    if force is Force.QUANTIFIED and signs[:1] == ["="] and not cases.is_list(chain):
        return Force.CONDITION
    name = name_of(left) if left and signs else None
    if force is Force.QUANTIFIED and name and name.is_indexed and is_a_rate(name):
        return Force.ATTACHED  # as in "for step sizes eta_k > 0"
    is_about_a_name = any(m.tree and (name_of(m.tree) or call_of(m.tree)) for m in chain.members)
    is_long = len(signs) > 1 and not (left and equations.defined_name(left)) and not is_range(chain)
    if force is Force.INTRODUCED and chain.is_displayed and signs and signs[0] not in DEFINING:
        is_computed = signs[0] == "=" and left is not None and operator_of(left)[0] == "partial"
        return Force.STATED if (is_long and not is_about_a_name) or is_computed else force
    return force


def _comes_first(said: Said, shown: int) -> bool:
    """`shown` is where its clause's first display stands."""
    if said.chain.is_displayed:
        return said.force in _ASIDES
    return (
        said.force.is_given
        or said.force is Force.REASON
        or (not said.chain.signs and (said.at < shown or said.force is Force.STATED))
    )


def _variables(chain: Chain) -> list[Symbol]:
    """The x of `x`, `x \\in S`, `|x| <= 1` and `0 < x < 1`."""
    trees = [member.tree for member in chain.members if member.tree]
    trees = trees[1:2] if len(trees) == 3 and chain.signs[0].text != ":" else trees
    plain = (name.symbol for tree in trees for name in names(tree) if not name.is_indexed)
    is_term = bool(trees) and bool(name := name_of(trees[0])) and bool(name and name.is_indexed)
    return [] if is_term else list(plain)[:1]


def _clauses(pieces: Sequence[Piece], every: Sequence[Force]) -> Iterator[range]:
    """Each has at most one main display, with what leads up to it and what qualifies it."""
    start = index = 0
    while index < len(pieces):
        piece = pieces[index]
        index += 1
        if isinstance(piece, Chain) and piece.is_displayed and every[index - 1] not in _ASIDES:
            index = _end_of_qualifiers(pieces, every, index)
            yield range(start, index)
            start = index
    yield range(start, len(pieces))


def _end_of_qualifiers(pieces: Sequence[Piece], every: Sequence[Force], start: int) -> int:
    """A "since" or an "if" after a display belongs to what follows, if a statement does."""
    end, first_word = start, ""
    while end < len(pieces):
        piece = pieces[end]
        if isinstance(piece, Chain):
            is_same_display = piece.is_displayed and not first_word
            if every[end] not in _ASIDES and not is_same_display and piece.signs:
                break
        elif piece not in (",", "and", "(") and not first_word:
            first_word = str(piece)
        end += 1
    if end == len(pieces):
        return end
    if first_word not in _TRAILING:
        displayed = (
            i
            for i in range(start, end)
            if isinstance(p := pieces[i], Chain) and p.is_displayed and every[i] not in _ASIDES
        )
        return max(displayed, default=start - 1) + 1
    stop = (
        i
        for i in range(start, end)
        if every[i] in (Force.CLAIMED, Force.INTRODUCED)
        and isinstance(pieces[i], str)
        and any(f in _ASIDES for f in every[start:i])
    )
    return next(stop, end)
