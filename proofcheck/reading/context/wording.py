"""Puts what is said of a function in other words into those that `descriptions` knows."""

from __future__ import annotations

from collections.abc import Sequence

from ..formulas.statements import Chain, Piece
from ..formulas.tree import Symbol, symbols
from .names import call_of, name_of

_CONSTANTS = (*"LGM", "mu", "alpha", "beta", "gamma", "lambda", "sigma", "rho")
_FUNCTIONS = (*"fFgh", "ell", "phi", "psi", "Phi")
_ATTAINING = ("attains", "achieves", "reaches")


def in_usual_words(pieces: Sequence[Piece]) -> list[Piece]:
    result: list[Piece] = []
    function: Chain | None = None  # the last that was named
    index = 0
    while index < len(pieces):
        piece, ahead = pieces[index], list(pieces[index + 1 : index + 6])
        said, count = [piece], 1
        if isinstance(piece, Chain):
            function = _function_in(piece) or function
            said += _after_a_constant(piece, ahead)
            count += said[-1] == "strongly"
        elif function and piece in ("its", "whose") and ahead[:2] == ["gradient", "is"]:
            said, count = [*["and"] * (piece == "whose"), "the", "gradient", "of", function], 2
        elif function and piece in _ATTAINING and (point := _place_of_minimum(ahead)):
            if result[-1] in ("and", ",") or isinstance(result[-1], Chain):
                said = ["and"] * (result[-1] != "and")
                said += [ahead[point], "is", "a", "minimizer", "of", function]
                count = point + 2
        result += said
        index += count
    return result


def _function_in(chain: Chain) -> Chain | None:
    first = chain.members[0]
    if (
        first.tree is None
        or chain.is_displayed
        or (chain.signs[:1] and chain.signs[0].text not in (":", "\\in"))
    ):
        return None
    name = name_of((call_of(first.tree) or [first.tree])[0])
    return Chain((first,), (), False) if name and name.symbol.letter in _FUNCTIONS else None


def _after_a_constant(chain: Chain, ahead: Sequence[Piece]) -> list[Piece]:
    """ "L smooth" as "L-smooth", and "mu-convex" as "mu-strongly convex"."""
    tree = None if chain.signs else chain.members[0].tree
    letters = {symbol.letter for symbol in symbols(tree)} if tree else set()
    if tree and tree.data == Symbol("mu") and list(ahead[:2]) == ["-", "convex"]:
        return ["-", "strongly"]
    is_a_class = bool(ahead) and ahead[0] in ("smooth", "strongly", "lipschitz")
    return ["-"] if is_a_class and letters and letters <= set(_CONSTANTS) else []


def _place_of_minimum(ahead: Sequence[Piece]) -> int | None:
    """Of the formula in "its global minimum at x"."""
    words = [piece if isinstance(piece, str) else "#" for piece in ahead]
    place = 3 + (words[1:2] == ["global"])
    is_said = words[:1] in (["its"], ["a"]) and words[place - 2 : place + 1] == [
        "minimum",
        "at",
        "#",
    ]
    return place if is_said else None
