"""The reasons that the text gives for each step of a chain, and which of them were not read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from ..formulas.means import means_in
from ..formulas.statements import Chain, Piece, words_of
from ..tex.document import Reference
from .knowledge import Link
from .passages import text_of

_ORDINALS = {
    **{word: place for place, word in enumerate(("first", "second", "third", "fourth", "fifth"))},
    "last": -1, "final": -1, "penultimate": -2,
}  # fmt: skip
_BEFORE_A_LATE_NAME = ("in", "for", "at", "get", "obtain")
# Each is a fact about the symbols, and no law of algebra.
_FACTS_IN_WORDS = re.compile(
    r"\b(optimality|first - order conditions?|kkt|stationarity|to zero"
    r"|(by|from) symmetry|orthogonality|feasibility|line (- )?search"
    r"|(small|large) enough|sufficiently (small|large)|(high|with) probability|mean value"
    r"|(lemma|theorem|proposition|corollary) \d+|citation|commute|equating|balancing|solving"
    r"|multiple of|divisible|omit(s|ting|ted)?(?! the (proof|details))|abuse of notation"
    r"|pythagor\w+|orthogonal|cross (- )?terms? (is|are) zero"
    # With these, the formula is not asserted as it stands.
    r"|up to (\w+ )?(constants?|factors?)|ignoring|neglecting|roughly|heuristically|informally"
    r"|eventually|(for|when) (# (is )?(large|small)|large|small)|is false|not the case|fails"
    r"|does not hold|either(?! case)|event|stops|until)\b"
)
_OF_ORDERS = r"\b(non ?(- )?expansive\w*|monotonicity|armijo)\b"  # never an equation
_CLASSES = {
    r"\bstrong convexity\b": ("strongly_convex",),
    r"\bconvexity\b": ("convex", "strongly_convex"),
    r"\b(smoothness|descent lemma|lipschitz\w*|co ?(- )?coercivity)\b": ("smooth", "lipschitz"),
}
_NO_RESULT = re.compile(r"(sub)?sec|fig|tab|app|chap|line|part|step|item|page|exa|exe|rem")


def reasons_by_step(chain: Chain, after: Sequence[Piece]) -> list[list[Piece]]:
    """For each step, the words after the chain that are not said of other steps alone."""
    tags = [text_of(words_of(remarks)) for remarks in chain.row_remarks]
    named = [_steps_named(chain, tags, after, index) for index in range(len(after))]
    return [_reasons_for(position, after, named) for position in range(len(chain.signs))]


def _reasons_for(
    position: int, after: Sequence[Piece], steps: Sequence[Collection[int] | None]
) -> list[Piece]:
    reasons: list[Piece] = []
    segment: list[Piece] = []
    is_meant, is_listing = True, False
    for piece, named in zip(after, steps, strict=True):
        if named is None:
            segment.append(piece)
            reasons += [piece] * is_meant
            is_listing &= piece in (",", "and", "(", ")", "the")
            continue
        lead = [word for word in segment if word not in ("(", "the", "step")][-1:]
        if position in named and not is_meant and lead and lead[0] in _BEFORE_A_LATE_NAME:
            reasons += segment  # as in "by convexity in (a)"
        is_meant = position in named or (is_listing and is_meant)
        segment, is_listing = [], True
    return reasons


def _steps_named(
    chain: Chain, tags: Sequence[str], words: Sequence[Piece], index: int
) -> list[int] | None:
    """By the `a` of "(a)", by a row's label, or by the "last" of "the last inequality"."""
    word, following = words[index], text_of(words[index + 1 : index + 5])
    if isinstance(word, Reference):
        return [i for i, labels in enumerate(chain.row_labels) if word.label in labels] or None
    if not isinstance(word, str):
        return None
    if word in _ORDINALS and (kind := re.search(r"\b(inequalit|equalit|step|line)", following)):
        signs = list(enumerate(sign.text for sign in chain.signs))
        if kind[1].endswith("equalit"):
            signs = [each for each in signs if (each[1] == "=") == (kind[1] == "equalit")]
        place = _ORDINALS[word]
        return [signs[place][0]] if -len(signs) <= place < len(signs) else None
    if following.startswith(")") and index and words[index - 1] == "(":
        return [i for i, tag in enumerate(tags) if tag == word or f"( {word} )" in tag] or None
    return None


def unread_reasons(reasons: Sequence[Piece], link: Link, labels: Collection[str]) -> Iterator[str]:
    """`labels` are those that the paper has had so far."""
    text, known, has_means = text_of(reasons), link.knowledge, bool(means_in(link.formula))
    yield from (f'the reason "{match[0]}"' for match in _FACTS_IN_WORDS.finditer(text))
    if (match := re.search(r"\b(vanish\w*|expectations?)", text)) and not has_means:
        yield f'the reason "{match[0]}"'
    held = {f.formula.data for f in (*known.facts, *known.tacit) if f.formula.op == "property"}
    unheld = (pattern for pattern, classes in _CLASSES.items() if held.isdisjoint(classes))
    for pattern in (_OF_ORDERS, *unheld) if link.sign != "=" else ():
        if match := re.search(pattern, text):
            yield f'the reason "{match[0]}"'
    for before, piece in zip(["", *reasons], reasons, strict=False):
        if isinstance(piece, Reference) and piece.label not in labels:
            if not (_NO_RESULT.match(piece.label) or _NO_RESULT.match(text_of([before]))):
                yield f"what `{piece.label}` labels, which is cited"
