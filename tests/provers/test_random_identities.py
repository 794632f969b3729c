"""Verdicts on random identities, held against SymPy's exact matrices.

An expression is a tuple (operation, *arguments). True identities come from rewriting one by the
laws of algebra, and false ones from mutating a side. RANDOM_IDENTITIES sets how many are tried.
"""

import os
import random
from functools import reduce
from itertools import product

import pytest
from deciding import decided
from sympy import Matrix, eye

SHAPES = {"A": "nn", "B": "nn", "C": "nn", "D": "kk", "U": "nk", "V": "kn", "x": "n1", "y": "k1"}
SHAPES |= {"c": "11"}
TEXTS = {
    "add": "({} + {})",
    "sub": "({} - {})",
    "mul": "({}*{})",
    "scale": "({}*{})",
    "flip": "({})'",
    "inv": "inv({})",
    "trace": "trace({})",
    "det": "det({})",
    "stacked": "([{}, {}]*[{}; {}])",
    "corner": "block(inv([{}, {}; {}, {}]), 1, 1)",
    "block_det": "det([{}, {}; {}, {}])",
}


def shape(e):
    op = e[0]
    if op in ("var", "unit"):
        return SHAPES[e[1]] if op == "var" else e[1] * 2
    if op in ("trace", "det", "block_det"):
        return "11"
    if op in ("mul", "stacked"):
        return shape(e[1])[0] + shape(e[-1])[1]
    return shape(e[1])[::-1] if op == "flip" else shape(e[2] if op == "scale" else e[1])


def text(e):
    if e[0] in ("var", "unit"):
        return e[1] if e[0] == "var" or e[1] == "1" else f"I({e[1]})"
    return TEXTS[e[0]].format(*map(text, e[1:]))


def value(e, point):
    """Raises ValueError where an inverse does not exist."""
    op = e[0]
    if op in ("var", "unit"):
        return point[e[1]] if op == "var" else eye(point[e[1]])
    a, *rest = (value(argument, point) for argument in e[1:])
    if op in ("corner", "block_det"):
        whole = a.row_join(rest[0]).col_join(rest[1].row_join(rest[2]))
        return whole.inv()[: a.rows, : a.cols] if op == "corner" else Matrix([whole.det()])
    return {
        "add": lambda b: a + b,
        "sub": lambda b: a - b,
        "mul": lambda b: a * b,
        "scale": lambda b: a[0] * b,
        "flip": lambda: a.T,
        "inv": lambda: a.inv(),
        "trace": lambda: Matrix([a.trace()]),
        "det": lambda: Matrix([a.det()]),
        "stacked": lambda b, c, d: a.row_join(b) * c.col_join(d),
    }[op](*rest)


def times(*factors):
    return reduce(lambda a, b: ("mul", a, b), factors)


def expression(rng, size, depth):
    rows, columns = size
    if depth == 0:
        names = [("var", name) for name in SHAPES if SHAPES[name] == size]
        return rng.choice(names or [("flip", ("var", "x" if columns == "n" else "y"))])

    def part(size):
        return expression(rng, size, rng.randrange(depth // 2, depth))

    middle = rng.choice("nnk1")
    ops = ["add", "sub", "mul", "mul", "mul", "flip", "scale"] + ["inv"] * 3 * (rows == columns)
    op = rng.choice(ops + ["trace", "det"] * 4 * (size == "11"))
    if op in ("trace", "det"):
        return op, part(rng.choice(["nn", "kk"]))
    if op == "mul":
        return op, part(rows + middle), part(middle + columns)
    if op in ("flip", "inv"):
        return op, part(size[::-1])
    return op, part("11" if op == "scale" else size), part(size)


def rewritings(rng, e):
    """Expressions that equal `e` wherever both are defined."""
    op, a, b = (*e, None)[:3]
    rows = shape(e)[0]
    pad = expression(rng, rows * 2, 0)
    yield times(("inv", pad), ("mul", pad, e))
    if op == "add":
        yield "add", b, a
        if a[0] == b[0] == "mul":
            yield "stacked", a[1], b[1], a[2], b[2]
    if op == "sub" and a[0] == b[0] == "inv":
        yield times(a, ("sub", b[1], a[1]), b)
    if op == "mul":
        yield "flip", ("mul", ("flip", b), ("flip", a))
        if b[0] in ("add", "sub"):
            yield b[0], ("mul", a, b[1]), ("mul", a, b[2])
    if op == "inv":
        yield "flip", ("inv", ("flip", a))
        if a[0] == "mul" and shape(a[1]) == shape(a):
            yield "mul", ("inv", a[2]), ("inv", a[1])
        if a[0] in ("add", "sub"):
            base, other = ("inv", a[1]), "add" if a[0] == "sub" else "sub"
            yield other, base, times(base, a[2], e)
            if a[2][0] == "mul":
                u, v = a[2][1:]
                unit = "unit", shape(v)[0]
                yield other, base, times(base, u, ("inv", (a[0], unit, times(v, base, u))), v, base)
                if a[0] == "sub":
                    yield "corner", a[1], u, v, unit
    if op in ("trace", "det"):
        yield op, ("flip", a)
        if a[0] == "mul" and (op == "trace" or shape(a[1]) == shape(a)):
            yield op, ("mul", a[2], a[1])
    if op == "det":
        if a[0] == "mul" and shape(a[1]) == shape(a):
            yield "mul", ("det", a[1]), ("det", a[2])
        if a[0] == "inv":
            yield "inv", ("det", a[1])
        if a[0] in ("add", "sub") and a[2][0] == "mul":
            u, v = a[2][1:]
            unit = "unit", shape(v)[0]
            yield "mul", ("det", a[1]), ("det", (a[0], unit, times(v, ("inv", a[1]), u)))
            if a[0] == "sub":
                yield "block_det", a[1], u, v, unit


def mutations(rng, e):
    yield expression(rng, shape(e), 0)
    if e[0] in ("add", "sub"):
        yield "add" if e[0] == "sub" else "sub", *e[1:]
    if shape(e) in ("nn", "kk"):
        yield "flip", e
        if e[0] == "mul" and shape(e[1]) == shape(e):
            yield "mul", e[2], e[1]


def parts(e, path=()):
    yield path, e
    for index, argument in enumerate(e):
        if isinstance(argument, tuple):
            yield from parts(argument, (*path, index))


def replaced(e, path, new):
    return (*e[: path[0]], replaced(e[path[0]], path[1:], new), *e[path[0] + 1 :]) if path else new


def changed(rng, e, ways):
    """The first way applies to any expression, so it is taken less often."""
    options = [(path, *way) for path, part in parts(e) for way in enumerate(ways(rng, part))]
    ((path, _, new),) = rng.choices(options, [1 if rank else 0.05 for _, rank, _ in options])
    return replaced(e, path, new)


def claim_text(left, right):
    """Whatever is inverted is assumed invertible."""
    lines = ["dim n, k", "real c"]
    lines += [f"matrix {name} : {r} x {c}" for name, (r, c) in SHAPES.items() if name != "c"]
    for _, e in (*parts(left), *parts(right)):
        if e[0] == "inv":
            lines.append(f"assume invertible({text(e[1])})")
        elif e[0] == "corner":
            lines.append("assume invertible([{}, {}; {}, {}])".format(*map(text, e[1:])))
    return "\n".join([*dict.fromkeys(lines), f"claim random: {text(left)} = {text(right)}"])


def agreements(rng, left, right):
    for n, k in product((1, 2, 3), repeat=2):
        point = {"n": n, "k": k, "1": 1}
        for name, (rows, columns) in SHAPES.items():
            point[name] = Matrix(point[rows], point[columns], lambda *_: rng.randint(-99, 99))
        try:
            yield value(left, point) == value(right, point)
        except ValueError:
            continue


def problem(seed, is_mutated):
    """A claim's text, and whether it held at all the random points."""
    rng = random.Random(seed)
    while True:
        left = right = expression(rng, rng.choice(["nn", "nn", "nk", "n1", "11", "11"]), 3)
        for _ in range(rng.randint(2, 4)):
            right = changed(rng, right, rewritings)
        if is_mutated:
            right = changed(rng, right, mutations)
        # Otherwise it inverts something that is singular in most dimensions.
        if len(outcomes := list(agreements(rng, left, right))) >= 8:
            return claim_text(left, right), all(outcomes)


@pytest.mark.parametrize("is_mutated", [False, True])
@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_IDENTITIES", 12))))
def test_verdict_agrees_with_exact_evaluation(seed, is_mutated):
    claim, held = problem(seed, is_mutated)
    assert held or is_mutated, claim
    assert decided(claim).verdict == ("proved" if held else "refuted"), claim
