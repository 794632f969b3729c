"""Parsing, shapes, located errors and printing."""

import random
from contextlib import suppress

import pytest
from kernel.random_terms import declared, random_text
from kernel.writing import statement

from proofcheck.kernel.errors import InputError
from proofcheck.printing import Printer

GIVEN = "dim n, k | real x, y | sequence a | matrix A, B : n x n | matrix W : n x k | vector v : n"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("-x^2", "-(x^2)"),
        ("x^y^2", "x^(y^2)"),
        ("x/y*2", "(x/y)*2"),
        ("2^-x*y", "(2^(-x))*y"),
        ("0.7 + 1e-2", "7/10 + 1/100"),
        ("A'^2", "(A')^2"),
        ("A^(3/2)", "sqrt(A)^3"),
        ("I + W'*W", "I(k) + W'*W"),
        ("[A, W; 0, I]", "[A, W; zeros(k, n), I(k)]"),
        ("sum(a(i), i, 1, n)", "sum(a(x), x, 1, n)"),
    ],
)
def test_texts_of_one_term(text, same):
    names = statement(GIVEN).names
    assert names.term(text) is names.term(same)


@pytest.mark.parametrize(
    ("text", "shape"),
    [("v'*A*v", (1, 1)), ("v*v'", ("n", "n")), ("x*W'", ("k", "n")), ("[A, W]", ("n", ("n", "k")))],
)
def test_shapes(text, shape):
    assert statement(GIVEN).names.term(text).shape == shape


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show 2▸x = 1", r"write `\*`"),
        ("show A▸^T = A", "write A'"),
        ("show A^-1▸' = A", "ambiguous"),
        ("show ▸z = 1", "not declared"),
        ("real ▸x", "declared twice"),
        ("real ▸pi", "predefined"),
        ("show A ▸+ x = A", "multiply the scalar by I"),
        ("show W▸*A = W", "n x k by n x n"),
        ("show x▸/A = A", "multiply by inv"),
        ("show I(n) ▸= I(k)", "n x n and k x k"),
        ("show trace(▸I) = 1", r"write I\(n\)"),
        ("show A▸^(1/3) = A", "exponent of a matrix"),
        ("show ▸exp(A) = A", "needs a scalar"),
        ("show ▸inv(W) = W", "square"),
        ("show (x = 1▸", "expected `\\)`"),
        ("show x ▸$ 1", "not part of the language"),
        ("show x^2 >= x for x ▸>= 0", "`x` is no integer variable"),
        ("show sum(trace(I(▸n)), n, 1, 2) = 3", "a size is"),
        ("let f(t) = ▸f(t)", "not declared"),
        ("matrix C : n x k, ▸symmetric", "only a square matrix"),
    ],
)
def test_an_error_stands_at_the_mark(line, message):
    with pytest.raises(InputError, match=message) as caught:
        statement(GIVEN).read(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


def test_mangled_lines_give_only_input_errors():
    rng, refused = random.Random(0), 0
    pieces = ["I", "0", "oo", "'", ",", ";", "(", ")", " for ", " = ", "eig(A)", "[I, 0]", "A", ""]
    for _ in range(1000):
        line = f"show {random_text(rng, 'm', 2)} = {random_text(rng, 'm', 1)}"
        cut = rng.randrange(5, len(line))
        try:
            declared().read(line[:cut] + rng.choice(pieces) + line[cut + 1 :])
        except InputError:
            refused += 1
    assert 0 < refused < 1000


@pytest.mark.parametrize("seed", range(3))
def test_a_printed_term_reads_back(seed):
    rng, names, terms = random.Random(seed), declared().names, []
    for _ in range(150):
        with suppress(InputError):
            terms.append(names.term(random_text(rng, rng.choice("smv"), 3)))
    assert len(terms) > 100
    for term in terms:
        assert names.term(Printer(names).text(term)) is term


@pytest.mark.parametrize(
    "text",
    [
        "0 < x <= y and A >= 0 and invertible(B)",
        "a(i) > 0 for 1 <= i <= n",
        "a(i) > 0 for 1 <= i <= 1/x",
        "abs(lam) < 1 for lam in eig(A)",
        "w'*A*w >= 0 for vector w : n where w != 0",
        "r(n) = r(2) + sum(r(i), i, 1, oo)",
        "zeros(n, k) = zeros(n, k)",
    ],
)
def test_a_printed_formula_reads_back(text):
    names = statement(GIVEN + " | let r(1) = x | let r(t + 1) = r(t)/t").names
    formula = names.formula(text)
    assert names.formula(Printer(names).text(formula)) is formula
