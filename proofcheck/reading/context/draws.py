"""What a sentence says of chance: which symbols are random, their means, and their independence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..formulas.means import mean_node
from ..formulas.statements import Chain, Piece
from ..formulas.tree import Node, number, symbols
from .uses import head

# The words of `property` nodes: of two terms, of a sequence's terms, and of a term and the past.
PAIR, TERMS, FRESH = "independent", "independent_terms", "independent_of_the_past"
INDEPENDENCE = (PAIR, TERMS, FRESH)

LAW = re.compile(
    r"\b(gaussian|normal(ly)?|uniform(ly)? (at random|from|on|over|in)|bernoulli|rademacher"
    r"|distributed|sampled|drawn|with probability)\b"
)
OF_A_RUN = re.compile(r"\b(iterates?|outputs?|returned)\b")  # then it may depend on every draw
UNRELATED = re.compile(r"\b(independen(t|tly|ce)|i\.?i\.?d|uncorrelated|white)\b")
_RANDOM = re.compile(
    r"\b(random(ly|ized)?|stochastic (sub)?(gradient|estimat)\w*(?! (descent|method))|noises?|noisy"
    r"|unbiased|zero (- )?mean|mean (- )?zero|martingale|estimators?|samples?|draws?"
    r"|mini ?(- )?batch|adaptive(ly)?|line (- )?search|stopping time|measurable"
    r"|i\.?i\.?d|independent(?! of))\b"
)
_HEDGES = re.compile(
    r"\b(not|no|non (- )?zero|never|pairwise|conditional(ly|ed)?|linearly|given)\b"
)
_PAST = re.compile(
    r"independent (of|from) (all |the )*(past|history|(previous|past|earlier|preceding) "
    r"(observations|measurements|iterates|iterations|steps|samples|randomness))\b"
)
_COPULAS = ("is", "are", "be", "being", "denote", "denotes", "has", "have")
_PARTICIPLES = ("sampled", "drawn", "chosen", "uniformly", "independently", "randomly", "i.i.d")
_CLAUSES = ("then", "where", "let", "we", "so", "such", "if", "that", "which", "because", ";", ":")
_PREPOSITIONS = ("of", "with", "at", "in", "on", "for", "to", "by", "from", "and", ",", "over")


class Remark(NamedTuple):
    """The words on either side of a formula that are about it. `#` stands for a formula."""

    subject: Node
    before: str
    after: str
    objects: tuple[Node | None, ...] = ()  # the formulas of `after`
    others: tuple[Node, ...] = ()  # the subjects before it in a list

    @property
    def words(self) -> str:
        return f"{self.before} ; {self.after}"

    @property
    def is_of_chance(self) -> bool:
        own = self.words.split("#")[0]
        return bool(_RANDOM.search(own) or LAW.search(own))


def remark_on(pieces: Sequence[Piece], index: int) -> Remark | None:
    subject = _subject(pieces[index])
    if subject is None or pieces[index + 1 : index + 2] == ["-"]:
        return None
    start = index
    while start and index - start < 5 and isinstance(word := pieces[start - 1], str):
        if word in (*_CLAUSES, *_COPULAS, *_PREPOSITIONS):
            break
        start -= 1
    window = _predicate(pieces[index + 1 :])
    objects = tuple(_tree(piece) for piece in window if isinstance(piece, Chain))
    others = tuple(_listed(pieces, index)) if window[:1] != ["is"] else ()
    return Remark(subject, _spelt(pieces[start:index]), _spelt(window), objects, others)


def _tree(chain: Chain) -> Node | None:
    return None if chain.signs else chain.members[0].tree


def _subject(piece: Piece) -> Node | None:
    tree = piece.members[0].tree if isinstance(piece, Chain) else None
    if tree and tree.op == "sup" and tree.args[0].op != "symbol" and not head(tree):
        tree = tree.args[0]
    if tree and tree.op == "sub" and tree.args[0].op == "fence":  # as in `(X_i)_{i >= 1}`
        tree = tree.args[0]
    if tree and tree.op == "fence" and tree.data in ("(", "\\{") and len(tree.args) == 1:
        tree = tree.args[0]
    is_call = tree and tree.op == "product" and tree.args[-1].op == "fence"
    return tree if tree and head(tree.args[0] if is_call else tree) else None


def _listed(pieces: Sequence[Piece], index: int) -> Iterator[Node]:
    while index > 1 and pieces[index - 1] in (",", "and"):
        index -= 2 + (pieces[index - 2] == ",")
        piece = pieces[max(index, 0)]
        if not isinstance(piece, Chain) or piece.signs:
            return
        yield from filter(None, [_subject(piece)])


def _predicate(rest: Sequence[Piece]) -> list[Piece]:
    rest = rest[1:] if rest[:1] == [","] and rest[1:2] and rest[1] in _COPULAS else rest
    if not rest or rest[0] not in (*_COPULAS, *_PARTICIPLES):
        return []
    window: list[Piece] = []
    for piece, following in zip(rest[:25], [*rest[1:26], ""], strict=False):
        if piece in _CLAUSES or (isinstance(piece, Chain) and following in _COPULAS):
            break
        window.append(piece)
    return window


def _spelt(pieces: Sequence[Piece]) -> str:
    return " ".join(
        "#" if isinstance(piece, Chain) else piece if isinstance(piece, str) else "reference"
        for piece in pieces
    )


def said_by(remark: Remark) -> Iterator[Node]:
    """The relations and properties that the words state."""
    if _HEDGES.search(remark.words):
        return
    own = [s for s in remark.others if head(s) != head(remark.subject) or "#" in remark.after]
    subjects = [*own, remark.subject]
    opening = remark.words.split("#")[0]

    def following(words: str) -> Node | None:
        match = re.search(rf"\b(?:{words}) #", remark.after)
        return remark.objects[remark.after[: match.end()].count("#") - 1] if match else None

    for subject in subjects:
        if re.search(r"\b(zero (- )?mean|mean (- )?zero|cent(e?red))\b", opening):
            yield _equation(mean_node("E", subject), number(0))
        if mean := following(r"unbiased (stochastic )?estimat\w+ (of|for)|(with|has|have) mean"):
            yield _equation(mean_node("E", subject), mean)
        if spread := following(r"(with|and|has|have) covariance( matrix)?"):
            yield _equation(mean_node("Cov", subject), spread)
        if _PAST.search(remark.after):
            yield Node("property", (subject,), FRESH)
        if (other := following(r"independent (of|from)")) and head(other):
            yield Node("property", (subject, other), PAIR)
    if re.search(r"\b(independent(ly)?|i\.?i\.?d)\b(?! (of|from))", opening):
        if len(subjects) == 2:
            yield Node("property", tuple(subjects), PAIR)
        elif len(subjects) == 1 and len(symbols(remark.subject)) == 2 and head(remark.subject):
            if not re.search(r"\b(entries|coordinates|components|rows|columns)\b", opening):
                yield Node("property", (remark.subject,), TERMS)


def moments_of(left: Node, sign: str, right: Node) -> list[Node]:
    """The mean and covariance in `x ~ N(m, S)`, and in `p(x | y) = N(x | m, S)`."""
    law = _arguments(right, "N")
    if law and law[0].op == "given":
        law = law[0].args[1].args
    law = law[1:] if len(law) == 3 else law
    subject, given = left, tuple[Node, ...]()
    if sign == "=":
        subject = next(iter(_arguments(left, "pP")), number(0))
    if subject.op == "given" and len(subject.args[0].args) == 1:
        subject, given = subject.args[0].args[0], subject.args[1].args
    if sign not in ("=", "\\sim") or len(law) != 2 or not head(subject):
        return []
    return [
        _equation(mean_node(word, subject, given), value)
        for word, value in zip(("E", "Cov"), law, strict=True)
    ]


def _arguments(call: Node, letters: str) -> tuple[Node, ...]:
    if call.op != "product" or [arg.op for arg in call.args] != ["symbol", "fence"]:
        return ()
    name, fence = call.args
    return fence.args if name.data.letter in tuple(letters) else ()


def _equation(left: Node, right: Node) -> Node:
    return Node("relation", (left, right), ("=",))
