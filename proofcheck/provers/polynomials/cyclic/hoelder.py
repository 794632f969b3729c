"""The inequalities of Hölder and of the means, as lemmas for a given number of summands."""

from __future__ import annotations

from collections import Counter
from itertools import product
from math import comb

from ...proof import Search
from .differences import nonnegative_form
from .lemmas import Steps, recorded


def means(search: Search, size: int) -> str | None:
    """(x1 + ... + xn)^n >= n^n*x1*...*xn."""
    choices = product(range(size), repeat=size)
    form = Counter(tuple(map(choice.count, range(size))) for choice in choices)
    form[(1,) * size] -= size**size
    return nonnegative_form(search, tuple(sorted(form.items())))


def _weighted_means(search: Search, m: int) -> str:
    form = {(e, m - e): comb(m, e) * (m - 1) ** e for e in range(m + 1)}
    form[m - 1, 1] -= m**m
    powers, step = nonnegative_form(search, tuple(sorted(form.items()))), Steps()
    mean, bound, given = f"{m - 1}*x + y", f"{m}*z", f"x^{m - 1}*y - z^{m}"
    lines = [
        "real x, y, z",
        f"assume x >= 0 and y >= 0 and {given} >= 0",
        f"show {mean} >= {bound}",
    ]
    steps = [
        step(
            "lemma",
            f"({mean})^{m} >= {m**m}*x^{m - 1}*y",
            name=powers,
            with_={"x1": "x", "x2": "y"},
        ),
        step("algebra", f"({mean})^{m} >= ({bound})^{m}", as_=f"@1 + {m**m}*({given})", from_=[1]),
        step(
            "textbook",
            f"{mean} >= {bound}",
            name="at_most_by_powers",
            with_={"x": bound, "y": mean, "k": str(m)},
            from_=[2],
        ),
    ]
    return recorded(search, "weighted means", lines, steps)


def hoelder(search: Search, size: int, k: int, is_lower: bool, relation: str) -> str:
    """A bound M on the sum of the t, by weights w with the sum S. The variables are the t, the w,
    the u, whose sum is U, and M. With k = 1 the lower bound is Cauchy-Schwarz in Engel's form.

    Lower: t^k*u = w^(k + 1) and S^(k + 1) >= M^k*U.
    Upper: t^k = u*w^(k - 1) and M^k >= S^(k - 1)*U.
    """
    ts, ws, us = ([f"{letter}{i + 1}" for i in range(size)] for letter in "twu")
    m, step = k + is_lower, Steps()
    mean, steps, equations = _weighted_means(search, m), [], []
    for t, w, u in zip(ts, ws, us, strict=True):
        if is_lower:
            x, y, z = t, f"(M/S)^{m}*{u}", f"M/S*{w}"
            zero, scale = f"{t}^{k}*{u} - {w}^{m}", f"(M/S)^{m}"
        else:
            x, y, z = f"M/S*{w}", f"{u}*(S/M)^{k - 1}", t
            zero, scale = f"{u}*{w}^{k - 1} - {t}^{k}", "1"
        equations.append(f"{zero} = 0")
        steps.append(step("algebra", f"({x})^{m - 1}*({y}) >= ({z})^{m}", as_=f"{scale}*({zero})"))
        shows, at = f"{m - 1}*{x} + {y} >= {m}*{z}", {"x": x, "y": y, "z": z}
        steps.append(step("lemma", shows, name=mean, with_=at, from_=[steps[-1]["id"]]))
    slack = f"S^{m} - M^{k}*U" if is_lower else f"M^{k} - S^{k - 1}*U"
    rest = f"M*({slack})/S^{m}" if is_lower else f"({slack})/M^{k - 1}"
    order = relation if is_lower else relation.replace(">", "<")
    shows, ids = f"{' + '.join(ts)} {order} M", [s["id"] for s in steps[1::2]]
    form = f"({' + '.join(f'@{i}' for i in ids)} + {rest})/{k}"
    steps.append(step("algebra", shows, as_=form, from_=ids))
    signs = [f"{x} >= 0" for x in (*ts, *ws, *us)]
    lines = [
        f"real {', '.join([*ts, *ws, *us])}, M",
        f"let S = {' + '.join(ws)}",
        f"let U = {' + '.join(us)}",
        f"assume {' and '.join([*signs, 'S > 0', f'M {relation} 0' if is_lower else 'M > 0'])}",
        f"assume {' and '.join(equations)}",
        f"assume {slack} {relation} 0",
        f"show {shows}",
    ]
    return recorded(search, "Hoelder's inequality", lines, steps)
