"""Seeded random expressions, many of them undefined at some points."""

from fractions import Fraction

from kernel.writing import statement

from proofcheck.kernel.language.binding import substitute
from proofcheck.kernel.language.terms import blocks, number

DECLARED = "dim n | real x, y | matrix A, B : n x n | matrix S : n x n, symmetric | vector u, v : n"
LEAVES = {"s": ["x", "y", "n", "0", "1", "2", "-3/2"], "m": ["A", "B", "S", "I(n)"], "v": "uv"}
FORMS = {
    "s": "@s + @s | @s - @s | @s*@s | @s/@s | -@s | @s^2 | @s^-1 | @s^3 | @s^@s | abs(@s) | "
    "floor(@s) | sqrt(@s) | min(@s, @s) | max(@s, @s) | if(@s < @s, @s, @s) | trace(@m) | "
    "det(@m) | @v'*@v | @v'*@m*@v | sum(@s*k, k, 1, 2) | prod(@s + k, k, 1, 2) | "
    "sum(mu^2*@s, mu, eig(@m)) | trace([@m, @v; @v', @s]^2)",
    "m": "@m + @m | @m - @m | @m*@m | @s*@m | @m/@s | @m' | inv(@m) | @m^2 | @v*@v' | A'*@m*A | "
    "B'*B | block([@m, @v; @v', @s]^2, 1, 1) | if(@m = @m, @m, @m)",
    "v": "@v + @v | @m*@v | @v*@s | [@m, @v]*[@v; @s]",
}


def declared():
    return statement(DECLARED)


def random_text(rng, kind, depth):
    """The text of a scalar (s), a square matrix (m) or a vector (v)."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES[kind])
    first, *holes = rng.choice(FORMS[kind].split(" | ")).split("@")
    return first + "".join(f"({random_text(rng, h[0], depth - 1)}){h[1:]}" for h in holes)


def random_point(rng, variables):
    """A function that takes a term to its instance at one random exact point."""
    size, values = rng.choice([1, 2, 2]), {}
    for variable in variables[1:]:
        rows, columns = (size if axis == "n" else 1 for axis in variable.shape)
        entries = [-2, -1, 0, 1, 3, Fraction(1, 4)]
        cells = [[number(rng.choice(entries)) for _ in range(columns)] for _ in range(rows)]
        if variable.data[1] == "symmetric":
            cells[0][-1] = cells[-1][0]
        values[variable] = blocks(cells)
    return lambda term: substitute(term, values, {"n": size})
