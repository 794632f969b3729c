"""Words beside a hypothesis that let it hold only at some steps, at one point, or by chance."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..formulas.statements import Chain, Piece
from ..formulas.tree import Symbol, symbols
from .names import call_of
from .passages import chains_in, text_of

_CHANCE = r"(with (high )?probability(?! one)|w\.h?\.?p)"
_AFTER = re.compile(
    rf"(, )?(holds? )?(?P<words>{_CHANCE}|in expectation|on average|infinitely often|eventually"
    r"|for (all )?(even|odd|(sufficiently )?large|infinitely many|most)\b|for # (large|even|odd))"
)
_BEFORE = re.compile(
    rf"\b(?P<words>{_CHANCE}|every \S+ (steps|iterations|rounds|epochs)|periodically)"
    r"( #)?( ,)?( we)? (set|let|update|take|put|choose|reset)$"
)
_A_STEP = re.compile(
    r"(be|denote|is) (an?|the (first|last|smallest|largest|least)) (\w+ ){1,2}"
    r"(such|with|at|for|when|where|in which)\b"
)


def limiting_words(pieces: Sequence[Piece], index: int) -> str:
    """Those that keep the formula at `index` from holding as it stands."""
    chain = pieces[index]
    before, after = text_of(pieces[:index][-9:]), text_of(pieces[index + 1 : index + 7])
    if match := _AFTER.match(after) or _BEFORE.search(before):
        return "" if _is_sure(pieces[index + 1 : index + 6]) else match["words"]
    if _is_an_alternative(pieces[index + 1 :]) or _is_an_alternative(pieces[:index][::-1]):
        return "or"
    first = chain.members[0].tree if isinstance(chain, Chain) else None
    call = call_of(first) if first and isinstance(chain, Chain) else None
    if call and isinstance(chain, Chain) and chain.signs[0].text == "=":
        is_sought = before.endswith(("such that", "satisfying")) and not after.startswith("for")
        is_own = not _bare(pieces[:index]).isdisjoint(symbols(*call[1]))
        if (is_sought and is_own) or re.match(r"at (the|this|that|some) point", after):
            return "at one point"
    return ""


def _is_sure(words: Sequence[Piece]) -> bool:
    """As "with probability 1" is."""
    trees = [chain.members[0].tree for chain in chains_in(words)][:1]
    return "probability" in words and ("1" in words or any(t and t.data == "1" for t in trees))


def _is_an_alternative(others: Sequence[Piece]) -> bool:
    near = [piece for piece in others[:3] if piece != ","]
    return near[:1] == ["or"] and any(chain.signs for chain in chains_in(near[1:2]))


def _bare(pieces: Sequence[Piece]) -> set[Symbol]:
    """The symbols that stand alone, or with only their space."""
    lone = (c for c in chains_in(pieces) if not c.signs or c.signs[0].text == "\\in")
    return {t.data for c in lone if (t := c.members[0].tree) and t.op == "symbol"}


def singled_out(pieces: Sequence[Piece]) -> set[Symbol]:
    """The k of "for some k", "fix k such that" and "let k be the first step with"."""
    found: set[Symbol] = set()
    for index, piece in enumerate(pieces):
        before, after = text_of(pieces[:index][-3:]), text_of(pieces[index + 1 : index + 7])
        is_chosen = re.search(r"\b(fix|pick|choose|take|exists?)( an?)?( \w+)?$", before)
        is_one = is_chosen and after.startswith(("such that", "with", "for which"))
        if is_one or re.search(r"for some( \w+)?$", before) or _A_STEP.match(after):
            found |= _bare([piece])
    return found
