"""What the words round a symbol say of it, as in "let f be a convex, L-smooth function"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ..formulas.statements import Chain, Piece
from ..formulas.tree import Node, symbols
from ..tex.document import Reference
from .names import call_of

# `#` stands for a formula, which is the property's constant or its function. Hyphens are left out.
_WITH = r"( (with|for) (an? |the |some )?(\w+ ){0,2}(parameter|modulus|constant) #)?"
_LIPSCHITZ = r"lipschitz( continuous)?"
_PROPERTIES = {
    "strongly_convex": rf"(# )?strongly convex{_WITH}",
    "smooth": rf"(# )?((lipschitz )?smooth|gradient lipschitz|{_LIPSCHITZ} gradients?){_WITH}",
    "lipschitz": rf"(# )?{_LIPSCHITZ}{_WITH}",
    "convex": r"convex",
    "differentiable": r"(twice )?(continuously )?differentiable",
    "lower_bound": r"(bounded (from )?below|lower bounded) by #",
    "minimum": r"(optimal|minimum|minimal) (function |objective )?value( of #)?|infimum( of #)?",
    "minimizer": (
        r"(global )?((min|opt)imi[sz]er|minimum|optimum|optimal (point|solution))( (of|for) #)?"
    ),
    "semidefinite": r"positive semi ?definite|psd",
    "definite": r"positive definite|spd",
    "symmetric": r"symmetric",
    "invertible": r"invertible|non ?singular",
    "orthogonal": r"orthogonal(?= matri| $)|orthonormal(?= matri)",
    "orthonormal": r"orthonormal columns",
    "injective": r"full column rank|linearly independent columns",
    "stochastic": r"doubly stochastic",
    "monotone": r"(# strongly )?monotone(?! (in|de)creasing)( operator| map(ping)?)?",
    "unit": r"unit(?= vector)",
    "decreasing": r"non ?increasing|(?<!non )decreasing",
    "increasing": r"non ?decreasing|increasing",
    "nonnegative": r"non ?negative",
    "positive": r"(strictly )?positive|(step ?(size|length)|learning rate)s?(?= +$)",
    "probability": r"probability(?= $)",
}
_KINDS = {
    "set": r"(sub)?sets?|domain",
    "function": r"functions?|objective|loss",
    "matrix": r"matri(x|ces)",
    "vector": r"vectors?|points?|iterates?",
    "integer": r"integers?|number of \w+",
    "scalar": r"step ?sizes?|learning rates?|constants?|scalars?|numbers?|reals",
}
_KIND_OF = {
    **dict.fromkeys(("strongly_convex", "smooth", "convex", "differentiable"), "function"),
    **dict.fromkeys(("semidefinite", "definite", "symmetric", "orthogonal"), "matrix"),
    **dict.fromkeys(("invertible", "orthonormal", "injective", "stochastic"), "matrix"),
}
_NOUNS = {"convexity": "convex", "smoothness": "smooth", "strong": "strongly"}
_PATTERNS = {
    meaning: re.compile(rf"(?<![^ ])(?:{pattern})(?= )")
    for meaning, pattern in (*_PROPERTIES.items(), *_KINDS.items())
}
_EMPTY = re.compile(
    r"\b(an?|the|any|all|some|each|every|two|three|both|and|also|real|valued|given|fixed|arbitrary"
    r"|open|continuous|starting|initial|square|sequences?|of|our|its|new|further|now|unique|proper"
    r"|closed|non ?empty|non ?convex|possibly|parameters?|following|generated|produced|current"
    r"|(hyper|momentum|tuning) ?\w*|finite|universal|absolute|dimensional|identity|then|column"
    r"|with|values?|said|always|twice|quantit(y|ies)|terms?|auxiliary|(upper|lower) bound"
    r"|(min|opt)imi[sz]ed|lower bounded|but|determined|chosen|specified|later|rescaled|output"
    r"|rate|design|data|features?|regulari[sz]ation|penalty|losses|costs?|responses?|targets?|models?"
    r"|errors?|residuals?|inputs?|coefficients?|component|individual"
    r"|steps?|rounds?|epochs?|corresponding|resulting|same|above"
    r"|multivariate|iterations?|index|th|dimension|defined|denoted|bounded (from )?below)\b|[,#]"
)
# With these, a property is not the one that the claim language has.
_HEDGES = re.compile(
    r"\b(not|non|neither|local(ly)?|quasi|pseudo|weakly|relatively|block|coordinate|wise|skew|anti"
    r"|log|almost|approximate(ly)?|nearly|or|constrained|hessian|respect|over|operator"
    r"|concave|relative)\b"
)
# Any other word just before a class, as in "star-convex", makes it another class.
_QUALIFIED = re.compile(
    r"\b(?!(?:globally|uniformly|jointly|strictly|lsc|semi|semicontinuous|coercive|differentiable"
    r"|convex|smooth|strongly|gradient|lipschitz|is|be|are|negative|nonnegative|positive|nonsmooth"
    r"|nonconvex|bounded|quadratic|local|simple|general)\b)"
    r"([^ ,#]+) (?:# )?(?:strongly )?(?:convex|smooth|lipschitz)\b"
)
_COPULAS = ("be", "is", "are", "denote", "denotes", "being", "has", "have", "represents")
_VERBS = re.compile(
    r"(lie|belong|commute|obey|admit|vanish|solve|m(in|ax)imi[sz]e|attain|exceed|sum)s?"
    r"|satisf(y|ies)|vanishes"
)
_STOPS = re.compile(
    r"then|let|where|with|such|that|for|if|so|we|which|on|in|at|to|by|from|as|s\.t\.?|suppose|over"
    r"|there|exists?|assume|consider|when|is|are|be|of|since|recall|using|use|define|i\.e\.?|;|:|\(|\)|\."
)
_SINGULAR = re.compile(r"matrix|vector|function|point|set|scalar|number|minimizer|solution")
_OWNERS = ("of", "for", "parameter", "modulus", "constant", "by")
_ARTICLES = ("a", "an", "the", "any", "each", "every", "all", "some")
_BEFORE_NO_VERB = ("with", "for", "and", ",", "assume", "assuming", "suppose", "take", "consider")
_PLURAL = re.compile(r"\w+(?<![su])s")
_CLASS = re.compile(r"convex|smooth|lipschitz")
_NARROWING = re.compile(r"second|last|each|neighbou?rhood|norm|ball|region|expectation|mean")
_LONGEST = 24  # words of one description


class Description(NamedTuple):
    kind: str | None = None
    properties: tuple[tuple[str, tuple[Node, ...]], ...] = ()
    unread: str = ""  # the words that were not understood


def described(pieces: Sequence[Piece], index: int) -> tuple[Description, Description]:
    """What stands before the formula at `index` or its list, and what a verb says of it."""
    first = last = index
    while first > 1 and pieces[first - 1] in (",", "and") and _is_listed(pieces, first - 2):
        first -= 2
    while _at(pieces, last + 1) in (",", "and") and _is_listed(pieces, last):
        if not isinstance(_at(pieces, last + 2), Chain):
            break
        last += 2
    aside = _at(pieces, index + 2)
    if isinstance(aside, Chain) and aside.signs and _at(pieces, index + 1) == ",":
        if _at(pieces, index + 3) == "," and _at(pieces, index + 4) in _COPULAS:
            return _attributes(pieces, first, index), _understood(_after(pieces, index + 3))
    if list(pieces[index + 1 : index + 3]) == ["whose", "gradient"]:
        return _attributes(pieces, first, last), of_gradient(_understood(_after(pieces, index + 2)))
    verb = _at(pieces, last + 1)
    is_shared = last == index or verb in ("be", "are", "denote", "have")
    after = _understood(_after(pieces, last)) if is_shared else Description()
    if isinstance(verb, str) and _VERBS.fullmatch(verb):
        after = _deed(pieces[last + 1 :])
    if list(pieces[max(0, first - 2) : first]) in (["gradient", "of"], ["gradients", "of"]):
        return Description(), of_gradient(after)
    noun = _at(pieces, first - 1)
    is_of_one = isinstance(noun, str) and bool(_SINGULAR.fullmatch(noun))
    return Description() if is_of_one and index > first else _attributes(pieces, first, last), after


def _deed(words: Sequence[Piece]) -> Description:
    """What a verb other than "to be" says, unless a relation goes on to spell it out."""
    following = _at(words, 1)
    if isinstance(following, Chain) and not following.signs and str(words[0]).startswith("minimi"):
        function = following.members[0].tree
        if function and function.op == "symbol" and _at(words, 2) not in ("over", "on", "subject"):
            return Description(None, (("minimizer", (function,)),))
    if any(
        isinstance(piece, Reference) or (isinstance(piece, Chain) and piece.signs)
        for piece in words
    ):
        if not str(words[0]).startswith("commute"):
            return Description()
    if "following" in words or "assumption" in words or "assumptions" in words:
        return Description()
    return Description(unread=" ".join(piece for piece in words[:4] if isinstance(piece, str)))


def is_a_bound(pieces: Sequence[Piece], index: int) -> bool:
    """As the formula of "the step is at most 1/L" is."""
    return _at(pieces, index - 1) in ("most", "least", "than") and _at(pieces, index - 3) in (
        "is",
        "be",
        "are",
    )


def of_gradient(description: Description) -> Description:
    """What a description of its gradient says of a function."""
    smooth = tuple(("smooth", c) for word, c in description.properties if word == "lipschitz")
    return Description("function", smooth, description.unread)


def _at(pieces: Sequence[Piece], index: int) -> Piece:
    return pieces[index] if 0 <= index < len(pieces) else ""


def _is_listed(pieces: Sequence[Piece], index: int) -> bool:
    piece = pieces[index]
    is_subject = isinstance(piece, Chain) and not piece.is_displayed
    return is_subject and _at(pieces, index - 1) not in ("of", "parameter", "modulus", "by")


def _attributes(pieces: Sequence[Piece], first: int, last: int) -> Description:
    if _at(pieces, last + 1) in ("matrix", "matrices", "symmetric", "real"):  # it is their size
        return Description()
    if _at(pieces, first - 1) == "of" and _at(pieces, first - 2) in _NOUNS:
        words = [_NOUNS.get(p, p) if isinstance(p, str) else p for p in _before(pieces, first - 1)]
        return _understood(words)._replace(unread="")
    window = _before(pieces, first)
    owner = list(pieces[last + 1 : last + 4])
    if owner[:1] == ["of"] and isinstance(_at(owner, 1), Chain) and window:
        window += owner if _at(owner, 2) == "over" else owner[:2]
    description = _understood(window)
    if _at(window, len(window) - 1) in ("parameter", "constant", "modulus"):  # of something else
        signs = tuple(p for p in description.properties if p[0] in ("positive", "nonnegative"))
        return Description("scalar", signs, description.unread)
    if window in (["set"], ["sets"]):  # the verb
        return Description()
    is_noun_phrase = description.kind or description.properties or _at(window, 0) in _ARTICLES
    return description if is_noun_phrase else Description()


def _before(pieces: Sequence[Piece], index: int) -> list[Piece]:
    start = index
    while start and index - start < _LONGEST // 2:
        piece = pieces[start - 1]
        is_constant = isinstance(piece, Chain) and pieces[start] == "-"
        if not is_constant and (not isinstance(piece, str) or _STOPS.fullmatch(piece)):
            break
        if piece in (",", "and") and start == index:
            break
        start -= 1
        if piece in _ARTICLES:
            return list(pieces[start:index])
    # With no article to mark its start, the phrase is the words that are known.
    while start < index and not _understood(list(pieces[start : start + 3])).properties:
        if _understood([pieces[start]]).kind or _understood(list(pieces[start : start + 2])).kind:
            break
        start += 1
    window = list(pieces[start:index])
    return window[1:] if _understood(window[:1]).unread and not _is_hedged(window[:1]) else window


def _is_hedged(window: Sequence[Piece]) -> bool:
    return any(isinstance(word, str) and _HEDGES.fullmatch(word) for word in window)


def _after(pieces: Sequence[Piece], index: int) -> list[Piece]:
    rest = list(pieces[index + 1 : index + _LONGEST])
    while rest and rest[0] in ("to", "which", "that", "assumed", "also"):
        rest.pop(0)
    if (
        _at(rest, 0) in ("a", "an", "the")
        and _at(pieces, index - 1) in ("and", ",")
        and "be" in pieces[:index]
    ):
        rest.insert(0, "be")  # as in "let A be a matrix and b a vector"
    if _at(rest, 0) == "with" and any(word in ("gradient", "gradients") for word in rest[:7]):
        rest[0] = "has" if _begins_a_property(rest[1:]) else "with"
    if _at(pieces, index - 1) in _BEFORE_NO_VERB and _begins_a_property(rest):
        rest.insert(0, "is")  # as in "with f convex and x a minimizer"
    if not rest or rest[0] not in _COPULAS:
        return []
    rest = rest[4:] if rest[1:4] == ["assumed", "to", "be"] else rest[1:]
    window: list[Piece] = []
    for place, piece in enumerate(rest):
        following = rest[place + 1 : place + 7]
        if isinstance(piece, Chain):
            if _at(following, 0) != "-" and _at(window, len(window) - 1) not in _OWNERS:
                break
        elif piece == "over" or (piece == "with" and _at(following, 0) == "respect"):
            return [*window, "over" if piece == "over" else "respect"]
        elif piece == "to" and window[-1:] == ["orthogonal"]:
            return [*window, "respect"]
        elif piece == "in" and _narrows(pieces[index], following):
            return [*window, *["respect"] * any(_CLASS.fullmatch(str(w)) for w in window)]
        elif (
            (piece in ("and", ",") and _at(following, 0) in ("the", "each", "let", "its", "there"))
            or not isinstance(piece, str)
            or (_STOPS.fullmatch(piece) and not _goes_on(window, piece, following))
        ):
            break
        if piece not in _COPULAS:
            window.append(piece)
    return window


def _begins_a_property(words: Sequence[Piece]) -> bool:
    """But not as "n convex functions" and "a L-smooth function" do."""
    phrase = list(takewhile(lambda p: p not in (",", "and") and not _is_a_stop(p), words[:6]))
    if not phrase or (isinstance(phrase[0], Chain) and _at(phrase, 1) != "-") or phrase[0] == "-":
        return False
    description = _understood(phrase)
    is_plural = any(isinstance(word, str) and _PLURAL.fullmatch(word) for word in phrase)
    return bool(description.properties) and not description.unread and not is_plural


def _is_a_stop(piece: Piece) -> bool:
    return isinstance(piece, Reference) or (
        isinstance(piece, str) and bool(_STOPS.fullmatch(piece))
    )


def _narrows(subject: Piece, following: Sequence[Piece]) -> bool:
    """Whether "convex in ..." goes on to another variable than the first, a norm or a region."""
    place = _at(following, 0)
    if not isinstance(place, Chain):
        return any(isinstance(word, str) and _NARROWING.fullmatch(word) for word in following[:4])
    tree, own = (
        place.members[0].tree,
        subject.members[0].tree if isinstance(subject, Chain) else None,
    )
    if own and (call := call_of(own)) and tree in call[1]:
        return tree != call[1][0]
    return not (tree and symbols(tree) and symbols(tree)[0].letter in ("x", "w", "theta", "R"))


def _goes_on(window: Sequence[Piece], word: str, following: Sequence[Piece]) -> bool:
    """Whether a word that usually ends a description leads to more of it."""
    last = _at(window, len(window) - 1)
    if word in ("with", "for") and any(
        each in ("parameter", "modulus", "constant", "gradient", "gradients") for each in following
    ):
        return True
    if word in ("of", "for"):
        return isinstance(_at(following, 0), Chain) or last in ("number", "sequence")
    return (word, last) in (("is", "and"), ("from", "bounded"), ("by", "below"), ("by", "bounded"))


def _understood(window: Sequence[Piece]) -> Description:
    formulas, text = {}, ""
    for piece in window:
        if isinstance(piece, Chain):
            formulas[len(text)] = piece.members[len(piece.members) == 3].tree
        if piece != "-":
            text += f"{piece if isinstance(piece, str) else '#'} "
    text = re.sub(r"non ?(convex|smooth)", lambda match: " " * len(match[0]), text)
    is_by_modulus = "# convex" in text  # which may be negative
    qualifiers = {match[1] for match in _QUALIFIED.finditer(text)}
    kinds, properties = [], []
    for meaning, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            inside = (tree for at, tree in formulas.items() if match.start() <= at < match.end())
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
            if meaning in _KINDS:
                kinds.append(meaning)
            else:
                properties.append((meaning, tuple(filter(None, inside))))
    kinds += ["scalar"] * any(word in ("size", "stepsize", "rate") for word in window)
    unread = " ".join(_EMPTY.sub(" ", text).split())
    kinds += [_KIND_OF[word] for word, _ in properties if word in _KIND_OF]
    if kinds[:1] == ["function"]:  # as a "positive definite quadratic function" is no matrix
        properties = [each for each in properties if _KIND_OF.get(each[0]) != "matrix"]
    if "set" in kinds:
        return Description("set", (), unread)
    if is_by_modulus or _HEDGES.search(unread) or not qualifiers.isdisjoint(unread.split()):
        properties, unread = [], " ".join(p for p in window if isinstance(p, str))
    return Description(next(iter(kinds), None), tuple(properties), unread)
