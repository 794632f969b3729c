"""What a sentence says of symbols that it does not describe one by one."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..formulas.atoms import spelling
from ..formulas.statements import Chain
from ..formulas.tree import Symbol, symbols
from .knowledge import Declaration
from .passages import Passage, chains_in, text_of
from .scope import Block

NORM = Symbol("norm", marks=("own",))  # it is declared where a plain norm is not Euclidean
UNNAMED_CLASS = "which functions are said to be convex"
_NORM_SIGNS = (r"\| \cdot \|", r"\lVert<\cdot>", r"\lVert<.>", r"\| . \|")
_GENERAL_NORM = re.compile(r"\b(arbitrary|general|generic|any|some|dual|a) (\w+ )?norm\b")
_CONVEXITY = re.compile(
    r"^(?!.*\b(if|when|not|non)\b)(?=.*\b(assume|suppose|throughout|this (section|paper|work))\b)"
    r".*\b(objectives?|functions?|loss(es)?|problem) (in this \w+ )?(is|are|to be) (\w+ )?convex\b"
)
_FACTORING = re.compile(r"\b(svd|\w*decomposition|factori[sz]ation|diagonali[sz]ation)\b")


def note(passage: Passage, block: Block, every: Collection[Symbol]) -> None:
    text, chains = text_of(passage.pieces), chains_in(passage.pieces)
    if any(map(_is_the_norm, chains)):
        is_euclidean = bool(re.search(r"euclid|spectral|operator|frobenius|induced", text))
        if is_euclidean or _GENERAL_NORM.search(text):
            block.declare(NORM, Declaration("euclidean" if is_euclidean else "general"))
    if _CONVEXITY.search(text):
        functions = (s for s in every if s.letter in (*"fF", "ell"))
        block.doubt(functions, passage.place, UNNAMED_CLASS)
    if "from line to line" in text:
        trees = (member.tree for chain in chains for member in chain.members if member.tree)
        block.doubt(symbols(*trees), passage.place, "a constant that changes from line to line")
    for chain in chains if _FACTORING.search(text) else ():
        right = chain.members[-1].tree
        if right and right.op == "product" and chain.signs and chain.signs[0].text == "=":
            factors = [s for s in symbols(right) if s.letter[0].isupper() and s.letter != "T"]
            if len(factors) > 1:
                block.doubt(factors, passage.place, "what the factors are")


def _is_the_norm(chain: Chain) -> bool:
    """As `\\|\\cdot\\|` is."""
    return not chain.signs and spelling(chain.members[0].atoms) in _NORM_SIGNS
