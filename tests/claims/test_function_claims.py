"""Spellings, bad input, misreadings and unused hypotheses, for functions and their kin."""

import math

import pytest
from kernel.writing import accept, by, proof

from proofcheck.claims.misreadings import misreadings
from proofcheck.claims.model import BadInput
from proofcheck.claims.reader import read_text
from proofcheck.running.hypotheses import Hypotheses

HEAD = "dim n\nfunction f : n, smooth(1)\nfunction h : n\nset C : n, convex\nvector v : n\n"


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("∇f(v) = ∇ f (2*∇f(v))", "grad(f, v) = grad(f, 2*grad(f, v))"),
        ("v⊙v⊘v∈C", "v .* v ./ v in C"),
        ("k = O(k) as k → ∞", "k = O(k) as k -> oo"),
    ],
)
def test_spellings(typed, plain):
    assert read_text(f"{HEAD}claim c: {typed}")[0].shows == (plain,)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("claim c: v = ∇h(v)", "6:14: `h` is not known to be differentiable"),
        ("claim c: v = ∇q(v)", "6:15: expected the name of a function"),
        ("claim c: v = ∇f(v", "6:14: this bracket is never closed"),
        ("claim c: v = n∇f(v)", r"6:15: write `\*`"),
        ("claim c: f(v*v') = 0", "6:10: .* needs a point that is n x 1, not n x n"),
        ("let x(0) = v\nlet x(k + 1) = x(k + 1)\nclaim c: x(1) = v", "8:10: in `x`: .*circular"),
    ],
)
def test_bad_input_has_its_place(lines, message):
    with pytest.raises(BadInput, match=message):
        read_text(HEAD + lines)


@pytest.mark.parametrize(
    ("slip", "warning", "meant"),
    [
        ("real mu | function f : 1, strongly convex(mu) | show convex(f)", "assume mu > 0",
         "real mu | function f : 1, strongly convex(mu) | assume mu > 0 | show convex(f)"),
        ("sequence a | show a(k) <= C/k for some real C for k >= 1", "`C` may depend on `k`",
         "sequence a | show a(k) <= C/k for k >= 1 for some real C"),
        ("show floor(x) = x + o(1) as x -> oo", "integers only",
         "sequence a | show a(x) = o(1) as x -> oo"),
        ("sequence a | integer j | show a(j) > 0 for large k", "`j` stays fixed",
         "sequence a | show a(k) > 0 for large k"),
        ("vector v : 2 | show v[1] >= x for 1 <= x <= 2", "only 1 and 2",
         "vector v : 2 | show v[x] >= 0 for 1 <= x <= 2"),
        ("integer i | let c = i | show entries(c, i, 2) = 0", "`c` still uses",
         "integer i | let c(i) = i | show entries(c(i), i, 2) = 0"),
    ],
)  # fmt: skip
def test_misreadings(slip, warning, meant):
    (found,) = misreadings(slip.split(" | "), "open")
    assert warning in found
    assert misreadings(meant.split(" | "), "open") == []


def unused(record):
    accept(record)
    return Hypotheses(record).unused(math.inf)


def test_each_class_of_each_function_is_a_hypothesis():
    head = "real L | function f, h : 1, convex, strongly convex(2*L), smooth(L) | set C : 1, convex"
    found = unused(proof(f"{head} | show convex(h) and defined(grad(f, 0))"))
    assert found == ["f convex", "f strongly convex(2*L)", "h strongly convex(2*L)", "h smooth(L)"]


def test_a_class_that_a_fact_needs_is_used():
    text = "function f : 1, convex, lipschitz(1) | show subgradient(least_subgradient(f, 0), f, 0)"
    record = by("textbook", text, name="subgradient_exists", with_={"n": "1", "f": "f", "x": "0"})
    assert unused(record) == ["f lipschitz(1)"]
