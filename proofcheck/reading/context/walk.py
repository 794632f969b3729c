"""Goes through a paper, and gives each displayed relation sign what was said before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..errors import Unread
from ..formulas.atoms import Atom
from ..formulas.indices import indexed_symbols
from ..formulas.parser import DEFINING, ORDERS, RELATIONS
from ..formulas.statements import Chain, Member, Piece, pieces_of, words_of
from ..formulas.tree import Node, Symbol, parts, symbols
from ..tex.document import Display, Document, Mark, Opening, Reference, Sentence
from ..tex.tokens import Place
from .chance import Chance
from .cues import Force, forces
from .descriptions import described
from .knowledge import Abbreviation, Declaration, Doubt, Fact, Link
from .memberships import membership, signature
from .scope import Block, Scope
from .usage import head, usage_of

CHECKED_SIGNS = ("=", *ORDERS)
_GIVEN = (Force.INTRODUCED, Force.ASSUMED, Force.CONDITION)


def links_of(document: Document) -> list[Link]:
    cut = {id(item): list(_pieces(item)) for item in document.items if isinstance(item, Sentence)}
    chains = (piece for pieces in cut.values() for piece in pieces if isinstance(piece, Chain))
    usage = usage_of(m.tree for chain in chains for m in chain.members if m.tree)
    usage.chance = Chance(cut.values())
    walk = _Walk(Scope(usage))
    for item in document.items:
        if isinstance(item, Sentence):
            walk.sentence(cut[id(item)], item.place)
        elif isinstance(item, Opening):
            walk.open(item)
        else:
            walk.mark(item)
    return walk.links


def _pieces(sentence: Sentence) -> Iterator[Piece]:
    for part in sentence.parts:
        if not isinstance(part, Display):
            yield from words_of([part])
            continue
        try:
            if part.fault:
                raise Unread(part.fault)
            yield from pieces_of(part.tokens, is_displayed=True)
        except Unread as error:
            yield _unread_chain(part, str(error))


def _unread_chain(display: Display, fault: str) -> Chain:
    signs = [Atom(t.text, t.place) for t in display.tokens if t.text in CHECKED_SIGNS]
    signs = signs or [Atom("=", display.place)]
    return Chain((Member((), None, fault),) * (len(signs) + 1), tuple(signs), is_displayed=True)


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self.links: list[Link] = []
        self._scope = scope
        self._labelled: dict[str, list[Fact] | Block] = {}
        self._last_theorem: Block | None = None
        self._conditions: list[Fact | Doubt] = []  # they end with their paragraph
        self._chains = 0

    def open(self, opening: Opening) -> None:
        scope = self._scope
        if opening.kind == "section":
            scope.blocks = scope.blocks[:1] if opening.level > 1 else [Block("paper")]
            scope.withdraw(
                [f for f in scope.innermost.facts if f.role in ("link", "remark")]
                if opening.level <= 2
                else []
            )
        named = (self._labelled.get(label) for label in opening.references)
        theorem = next((block for block in named if isinstance(block, Block)), None)
        if opening.kind == "section" and theorem is None:
            return
        block = Block("proof" if opening.kind == "section" else opening.kind)
        if block.kind == "proof" and (theorem := theorem or self._last_theorem):
            block.declarations, block.abbreviations = (
                dict(theorem.declarations),
                dict(theorem.abbreviations),
            )
            block.facts = [fact for fact in theorem.facts if fact not in theorem.conclusions]
            block.doubts = list(theorem.doubts)
            block.withdrawn = {*theorem.withdrawn, *theorem.conclusions}
        self._conditions = []
        scope.blocks.append(block)

    def mark(self, mark: Mark) -> None:
        scope = self._scope
        if mark.kind == "label" and scope.innermost.kind == "theorem":
            self._labelled.setdefault(mark.text, scope.innermost)
        elif mark.kind == "paragraph" and not scope.is_within("theorem"):
            scope.withdraw(self._conditions)
            self._conditions = []
        elif mark.kind == "close" and len(scope.blocks) > 1 and scope.innermost.kind == mark.text:
            self._close(scope.blocks.pop())

    def _close(self, block: Block) -> None:
        outer = self._scope.innermost
        if block.kind == "theorem":
            self._last_theorem = block
            if not block.doubts and len(block.facts) == len(block.conclusions):
                outer.facts += block.conclusions
        elif block.kind in ("assumption", "algorithm", "definition"):
            outer.declarations |= block.declarations
            outer.abbreviations |= block.abbreviations
            outer.facts += [f for f in block.facts if block.kind != "definition" or f.defines]
            outer.doubts += block.doubts if block.kind != "definition" else []
        self._conditions = []

    def sentence(self, pieces: Sequence[Piece], place: Place) -> None:
        """What a sentence assumes comes first, since a `where` follows its display."""
        if "otherwise" in pieces[:1]:
            self._scope.withdraw(self._conditions)
        kind = self._scope.innermost.kind
        chains = [
            (
                index,
                piece,
                Force.ASSUMED
                if kind in ("assumption", "algorithm") and force is Force.CLAIMED
                else force,
            )
            for index, (piece, force) in enumerate(zip(pieces, forces(pieces), strict=True))
            if isinstance(piece, Chain)
        ]
        for index, chain, force in chains:
            self._describe(pieces, index, chain, force)
            if force is not Force.MENTIONED and kind != "definition":
                chance = self._scope.knowledge().usage.chance
                for formula, place in chance.stated_at(pieces, index, force in _GIVEN):
                    self._note(Fact(formula, place, "assumption", _indices(formula)), force)
        cited = tuple(self._cited(pieces))
        first = len(self.links)
        for _, chain, force in sorted(
            chains,
            key=lambda each: (
                each[2] not in _GIVEN or (each[1].is_displayed and each[2] is not Force.CONDITION)
            ),
        ):
            self._chain(chain, force, cited, "induction" in pieces)
        self.links[first:] = sorted(self.links[first:], key=lambda link: link.place.line)

    def _cited(self, pieces: Sequence[Piece | object]) -> Iterator[Fact]:
        withdrawn = set().union(*(block.withdrawn for block in self._scope.blocks))
        for piece in pieces:
            target = self._labelled.get(piece.label) if isinstance(piece, Reference) else None
            if isinstance(target, list):
                yield from (fact for fact in target if fact not in withdrawn)

    def _describe(self, pieces: Sequence[Piece], index: int, chain: Chain, force: Force) -> None:
        subject = chain.members[0].tree
        symbol = head(subject) if subject else None
        is_constant = pieces[index + 1 : index + 2] == ["-"]
        if subject is None or symbol is None or chain.is_displayed or is_constant:
            return
        kind, properties, unread = described(pieces, index)
        scope, signs = self._scope, [sign.text for sign in chain.signs]
        is_new = signs[:1] in ([":"], ["\\in"]) or (not signs and kind is not None)
        if force is Force.INTRODUCED and is_new and subject.op == "symbol":
            scope.introduce(symbol)
        if kind and (force in _GIVEN or symbol not in scope.knowledge().declarations):
            if kind != "vector" or symbol.is_bold or symbol not in scope.knowledge().usage.scalars:
                scope.innermost.declarations[symbol] = Declaration(kind)
        if force in _GIVEN and not scope.is_within("definition"):
            for word, constants in properties:
                self._note(
                    Fact(
                        Node("property", (subject, *constants), word),
                        chain.place,
                        "assumption",
                        _indices(subject),
                    ),
                    force,
                )
        if unread and force is not Force.MENTIONED:
            self._doubt([symbol], chain.place, f'"{unread}"', force)

    def _chain(
        self, chain: Chain, force: Force, cited: tuple[Fact, ...], is_induction: bool
    ) -> None:
        self._chains += 1
        known = self._scope.knowledge()
        signs = [sign.text for sign in chain.signs]
        trees = [member.tree for member in chain.members]
        if signs[:1] == [":"] and signs[1:] == ["\\to"] and trees[0] and trees[1] and trees[2]:
            if symbol := head(trees[0]):
                self._scope.innermost.declarations[symbol] = signature(trees[1], trees[2], known)
        facts: list[Fact] = []
        for position, ((left, right), sign) in enumerate(
            zip(pairwise(chain.members), chain.signs, strict=True)
        ):
            link = Link(sign.place, left, sign.text, right, self._scope.knowledge(), self._chains)
            link.cited = (*cited, *self._cited(chain.remarks))
            is_given = force in _GIVEN and (
                not position or sign.text != "=" or not chain.is_displayed
            )
            if fact := self._relation(
                link, force if is_given or force is Force.MENTIONED else Force.CLAIMED, chain
            ):
                facts.append(fact)
            if chain.is_displayed and sign.text in RELATIONS and sign.text != ":":
                self.links.append(link)
        for label in chain.labels:
            self._labelled[label] = facts

    def _relation(self, link: Link, force: Force, chain: Chain) -> Fact | None:
        scope, left, right = self._scope, link.left.tree, link.right.tree
        is_given = force in _GIVEN or link.sign in DEFINING
        if scope.is_within("definition"):
            link.definition = "it is part of a definition"
        elif is_given:
            link.definition = "it states a definition or an assumption"
        if left is None or right is None:
            link.fault = link.left.fault or link.right.fault
            if is_given:
                self._doubt(symbols(*filter(None, (left, right))), link.place, link.fault, force)
            return None
        if link.sign not in (*CHECKED_SIGNS, *DEFINING):
            link.fault = f"the sign `{link.sign}`"
            self._other_relation(link, left, right, force)
            return None
        if link.sign == "=:":
            left, right = right, left
        defined = self._defined(link, left, right, force) if link.sign in ("=", *DEFINING) else None
        if defined is None and link.sign == "=" and chain.is_displayed:
            if (defined := self._defined(link, right, left, Force.CLAIMED)) is not None:
                left, right = right, left
        formula = Node("relation", (left, right), ("=" if link.sign in DEFINING else link.sign,))
        if defined is not None:
            link.definition = f"it defines `{defined}`"
            return self._define(defined, formula, link, force)
        if force is Force.MENTIONED or scope.is_within("definition"):
            return None
        if is_given:
            is_general = (
                force is Force.CONDITION
                or scope.is_within("assumption")
                or ORDERS.count(link.sign)
                and head(left) is not None
                and right.op == "number"
            )
            return self._note(
                Fact(formula, link.place, "assumption", _indices(formula) if is_general else ()),
                force,
            )
        is_theorem = scope.innermost.kind == "theorem"
        general = _indices(formula) if is_theorem or not scope.is_within("proof") else ()
        fact = Fact(
            formula, link.place, "link" if chain.is_displayed else "remark", general, link=link
        )
        scope.innermost.conclusions += [fact] * is_theorem
        return self._note(fact, force)

    def _defined(self, link: Link, left: Node, right: Node, force: Force) -> Symbol | None:
        """The symbol that an equation introduces or updates, if it does."""
        is_call = left.op == "product" and len(left.args) == 2 and left.args[1].op == "fence"
        symbol = head(left.args[0] if is_call else left)
        if symbol is None or symbol.letter == "I" or any(part == left for part in parts(right)):
            return None
        if link.sign in DEFINING:
            return symbol
        known = link.knowledge
        if is_call:
            is_general = all(arg.op == "symbol" for arg in left.args[1].args)
            is_new = (symbol, "call") not in known.abbreviations and not any(
                symbol in f.symbols for f in known.facts
            )
            return (
                symbol
                if is_general
                and (force is Force.INTRODUCED or (is_new and symbol not in known.declarations))
                else None
            )
        if force is Force.INTRODUCED:
            return symbol
        is_claimed = (
            force not in _GIVEN
            and self._scope.innermost.kind == "theorem"
            and not _is_update(left, right)
        )
        pattern = _pattern(left)
        for fact in known.facts:
            if fact.defines == symbol and _pattern(fact.formula.args[0]) == pattern:
                return symbol if fact.formula.args == (left, right) else None
        is_constrained = any(
            symbol in fact.symbols and fact.role in ("link", "remark") for fact in known.facts
        )
        return None if is_claimed or (is_constrained and not _is_update(left, right)) else symbol

    def _define(self, symbol: Symbol, formula: Node, link: Link, force: Force) -> Fact | None:
        scope, (left, right) = self._scope, formula.args
        parameters = left.args[1].args if left.op == "product" else left.args[1:2]
        is_real = (
            left.op == "sub" and left.args[1].op == "symbol" and len(left.args[1].data.letter) > 1
        )
        if (left.op == "product" or is_real) and all(p.op == "symbol" for p in parameters):
            key = symbol, "call" if left.op == "product" else "sub"
            if left.op == "sub" or left.args[0].op == "symbol":
                scope.innermost.abbreviations[key] = Abbreviation(
                    tuple(p.data for p in parameters), right, link.place
                )
            return None
        known = link.knowledge
        earlier = [
            f
            for f in known.facts
            if f.defines == symbol and _pattern(f.formula.args[0]) == _pattern(left)
        ]
        if any(fact.formula != formula for fact in earlier):
            stale = [f for f in known.facts if symbol in f.symbols and f.role in ("link", "remark")]
            scope.withdraw([*earlier, *stale])
        return self._note(Fact(formula, link.place, "definition", _indices(left), symbol), force)

    def _other_relation(self, link: Link, left: Node, right: Node, force: Force) -> None:
        if link.sign in (":", "\\to", "\\mapsto") or force is Force.MENTIONED:
            return
        symbol = head(left)
        understood = (
            membership(left, right, link.knowledge)
            if link.sign in ("\\in", "\\subseteq", "\\subset")
            else None
        )
        if understood is None:
            if force in _GIVEN or link.sign == "\\sim":
                self._doubt(symbols(left), link.place, f"the relation `{link.sign}`", force)
            return
        if symbol and (declaration := understood.declaration):
            is_set = link.sign != "\\in"
            self._scope.innermost.declarations[symbol] = (
                declaration._replace(kind="set") if is_set else declaration
            )
            link.definition = f"it declares `{symbol}`"
        for formula in understood.formulas if force in _GIVEN and link.sign == "\\in" else ():
            self._note(Fact(formula, link.place, "assumption", _indices(left)), force)

    def _note(self, fact: Fact, force: Force) -> Fact:
        self._scope.innermost.facts.append(fact)
        self._conditions += [fact] * (force is Force.CONDITION)
        return fact

    def _doubt(self, about: Sequence[Symbol], place: Place, what: str, force: Force) -> None:
        self._scope.innermost.doubts.append(doubt := Doubt(frozenset(about), place, what))
        self._conditions += [doubt] * (force is Force.CONDITION)


def _indices(node: Node) -> tuple[Symbol, ...]:
    letters = (letter for _, _, letter, _ in indexed_symbols(node))
    return tuple(dict.fromkeys(x for x in letters if x and x.letter in "ijklnst"))


def _pattern(left: Node) -> tuple[object, ...]:
    """The same for `x_{k + 1}` and `x_k`, but not for `x_0`, nor for `x_{k | k}` and `x_{k | k - 1}`."""
    forms = [(letter, offset) for _, _, letter, offset in indexed_symbols(left)]
    first = forms[0] if forms else (None, 0)
    return tuple(
        offset - first[1] if letter and letter == first[0] else (letter, offset)
        for letter, offset in forms
    )


def _is_update(left: Node, right: Node) -> bool:
    own = list(indexed_symbols(left))[:1]
    return any(
        (symbol, letter) == (own[0][0], own[0][2]) and letter and offset < own[0][3]
        for symbol, _, letter, offset in (indexed_symbols(right) if own else ())
    )
