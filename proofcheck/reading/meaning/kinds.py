"""Whether a symbol is a scalar, a vector or a matrix, and what each guess costs."""

from __future__ import annotations

from ..context.knowledge import Knowledge
from ..context.usage import is_transposition
from ..formulas.tree import Node, Symbol, parts

KINDS = ("scalar", "vector", "matrix")
_GREEK_VECTORS = ("theta", "xi", "zeta", "mu", "delta", "Delta", "phi", "epsilon", "lambda", "nu")
_CONSTANTS = (*"LNT", "Delta")
_OFTEN_CONSTANTS = (*"CDGKMR", "Gamma", "Lambda", "Phi", "Psi", "Theta", "Omega", "Pi")
RATES = ("rho", "gamma", "beta", "alpha", "q")
_POINTS = tuple("xyzuvwgb")
_TIE = 0.01


def kinds_of(
    symbol: Symbol, known: Knowledge, is_cautious: bool, has_matrices: bool
) -> list[tuple[str, float]]:
    """Of two likely kinds a proof takes the wider, and a refutation the narrower."""
    declared, usage, letter = known.declarations.get(symbol), known.usage, symbol.letter
    is_capital = letter[0].isupper()
    if declared and declared.kind in (*KINDS, "integer"):
        first = "scalar" if declared.kind == "integer" else declared.kind
        return [(kind, 0 if kind == first else 6) for kind in KINDS]
    if letter in RATES and symbol in usage.transposed and not symbol.is_bold:
        lean = 0.3 if letter in ("rho", "gamma") else -0.3  # its `T` may be the horizon
        return [("scalar", 0), ("vector", lean), ("matrix", 3)]
    if symbol.is_bold or symbol in usage.transposed:
        wide, other = ("matrix", "vector") if is_capital else ("vector", "matrix")
        may_be_an_entry = not is_capital and any(len(mark) == 1 for mark in symbol.marks)
        return [(wide, 0), (other, 2), ("scalar", 1.5 if may_be_an_entry else 5)]
    if symbol in usage.scalars:
        return [("scalar", 0), ("vector", 1.5 if letter in (*_POINTS, "m") else 3), ("matrix", 3)]
    guess = _TIE if is_cautious else -_TIE
    is_constant = letter in _CONSTANTS or (letter in _OFTEN_CONSTANTS and not has_matrices)
    if (
        not is_constant
        and is_capital
        and (len(letter) == 1 or letter in ("Sigma", *_OFTEN_CONSTANTS))
    ):
        return [("scalar", 0), ("matrix", guess), ("vector", 1)]
    if letter in _POINTS:
        return [("scalar", 0), ("vector", guess), ("matrix", 3)]
    is_rate = len(letter) > 1 and letter.islower() and letter not in _GREEK_VECTORS
    vector = 3 if is_rate else 0.1 if letter == "theta" else 0.5
    return [("scalar", 0), ("vector", vector), ("matrix", 1 if is_capital else 3)]


def speaks_of_matrices(formula: Node) -> bool:
    return any(
        (part.op == "sup" and is_transposition(part.args[1]))
        or (part.op == "symbol" and part.data.letter == "I")
        or (part.op == "word" and part.data in ("trace", "det"))
        for part in parts(formula)
    )
