"""Which terms share a normal form, and what the forms are made of."""

from fractions import Fraction

import pytest
from kernel.writing import statement

from proofcheck.kernel import limits
from proofcheck.kernel.errors import TooLarge, Undecided
from proofcheck.kernel.language.terms import make
from proofcheck.kernel.normal import Atom, Normaliser
from proofcheck.kernel.polynomials import UNIT

term = statement(
    "dim n, m | real x, y, z | integer k | sequence a, b | vector u, v : n | vector w : 2 | "
    "matrix A, B, C : n x n | matrix S : n x n, symmetric | matrix W : n x m | "
    "matrix E : 2 x 2 | matrix F : 2 x 2, symmetric | matrix G : 3 x 3 | "
    "matrix M : [n, m] x [n, m] | matrix P : [n, m] x [n, m], symmetric"
).names.term


def have_one_form(equation):
    normal = Normaliser()
    left, right = (normal.key(term(side)) for side in equation.split(" = "))
    return left == right


@pytest.mark.parametrize(
    "equation",
    [
        "(x + y)*(x - y) = x^2 - y^2",
        "-(x - 2*y) = y*2 - x",
        "(2*x*y^2)^3 = 8*x^3*y^6",
        "(2*x)^-2*4 = 1/(x*x)",
        "x^(y - y) = 1",
        "(x + y)^0 = 1",
        "(x - x)^0 = 1",
        "(x - x)^2 = 0",
        "[A, W]*x = [x*A, x*W]",
        "x^(y/y) = x",
        "x*y/(2*x) = y*inv(2)",
        "1/(x/y) = y/x",
        "1/(2*x*z + 4*y*z) = 1/(x + 2*y)/z/2",
        "1/(1/x + 1/y) = x*y/(x + y)",
        "1/(x^3 + x^2) = 1/(x + 1)/x^2",
        "(x + y)^-1 = 1/(y + x)",
        "1/(1/(x + y)*z)*z/(x + y) = 1",
        "x*A*y = (x*y)*A",
        "A/x*x = A",
        "(A + B)^2 = A*A + A*B + B*A + B*B",
        "A^0 = I(n)",
        "A^1 = A",
        "A^-2 = inv(A)*inv(A)",
        "(x*I(n))^2 = x^2*I(n)",
        "(x*A*B')' = x*B*A'",
        "W'' = W",
        "S' = S",
        "P' = P",
        "F' = F",
        "sqrt(A)' = sqrt(A)",
        "inv(A)' = inv(A')",
        "inv(M)' = inv(M')",
        "inv(E)' = inv(E')",
        "inv(A'*A)' = inv(A'*A)",
        "u'*A*v = v'*A'*u",
        "u*v'*u*v' = (u'*v)*(u*v')",
        "(x*u')*(y*v) = x*y*(v'*u)",
        "(A*u*v')*(B*u*v') = (v'*B*u)*(A*u*v')",
        "trace(u*v') = v'*u",
        "trace(A*u*v'*B) = v'*B*A*u",
        "trace(A*B*C) = trace(B*C*A)",
        "trace(A*B*C) = trace(C*A*B)",
        "trace(A*B*C) = trace(C'*B'*A')",
        "trace(W*W') = trace(W'*W)",
        "trace(x*A + 2*I(n)) = x*trace(A) + 2*n",
        "trace([A, W; W', I(m)]) = trace(A) + m",
        "trace([x, 1; 2, y]) = x + y",
        "trace(x) = x",
        "[A, W]*[u; W'*v] = A*u + W*W'*v",
        "[A, W]' = [A'; W']",
        "[[1, 2; 3, 4], [5; 6]] = [1, 2, 5; 3, 4, 6]",
        "[1, 0; 0, 1] = I(2)",
        "0*W = zeros(n, m)",
        "[0, 0, 0; 0, 0, 0] = zeros(2, 3)",
        "det(x) = x",
        "det([x, y; z, 2]) = 2*x - y*z",
        "det([0, 0, x; 0, y, 0; z, 0, 0]) = -x*y*z",
        "det([0, 0, 0, x; 1, 0, 0, 0; 0, 1, 0, 0; 0, 0, 1, 0]) = -x",
        "det(x*I(6)) = x^6",
        "det(G') = det(G)",
        "floor(k + 1) = k + 1",
        "floor(x - x - 1/2) = -1",
        "exp(x + x) = exp(2*x)",
        "a(k + k) = a(2*k)",
        "sum(1/j^2, j, k + k, oo) = sum(1/i^2, i, 2*k, oo)",
        "2^40000 = 4^20000",
        "x^(2^64 - 1) = x^(2^64 - 2)*x",
    ],
)
def test_one_form(equation):
    assert have_one_form(equation)


@pytest.mark.parametrize(
    "equation",
    [
        "A*B = B*A",
        "A' = A",
        "E' = E",
        "M' = M",
        "(S*A)' = S*A",
        "inv(A)' = inv(A)",
        "inv(E)' = inv(E)",
        "(A^k)' = A^k",
        "(A^k)' = inv(A')",
        "if(x > 0, A, B)' = if(x > 0, A, B)",
        "[1, 0]*E*[0; 1] = [0, 1]*E*[1; 0]",
        "block(P, 1, 2)*block(P, 2, 1) = block(P, 1, 1)",
        "u*v' = v*u'",
        "u'*A*v = v'*A*u",
        "trace(A*B*C) = trace(B*A*C)",
        "trace(A*A) = trace(A*A')",
        "trace(I(n)) = m",
        "I(n) = I(m)",
        "zeros(n, n) = zeros(n, m)",
        "zeros(n, n) = zeros(m, n)",
        "[1, 2] = [1; 2]",
        "det(2*I(n)) = 2",
        "det(2*I([2, n])) = 8",
        "1/(x + y) = 1/(x - y)",
        "1/(x + y) = 1/x",
        "x^(3/2) = x",
        "x^k = x^(k + 1)",
        "x^k = y^k",
        "floor(x) = x",
        "floor(k/2) = k/2",
        "abs(k) = k",
        "abs(-1/2) = -1",
        "exp(x) = exp(y)",
        "exp(x) = abs(x)",
        "a(1) = b(1)",
        "sum(j, j, 1, k) = sum(j^2, j, 1, k)",
        "sum(j/j, j, 0, k) = sum(1, j, 0, k)",
        "sum(j, j, 1, k) = sum(j, j, 1, oo)",
        "if(x > 0, 1/0, 1) = if(x < 0, 1/0, 1)",
    ],
)
def test_two_forms(equation):
    assert not have_one_form(equation)


@pytest.mark.parametrize(
    "text", ["det(x*I(7))", "2^40001", "(4*x)^20001", "x^(2^64)", "(x + 1)^257", "A^257"]
)
def test_what_is_too_large_stays_an_atom(text):
    normal = Normaliser()
    [[cell]] = normal.grid(term(text))
    [(powers, word)] = cell
    assert normal.atoms[word[0] if word else powers[0][0]].source == (term(text), 0, 0)


def test_the_highest_power_that_is_multiplied_out():
    assert Normaliser().grid(term("A^256")) == [[{((), (0,) * 256): 1}]]


def test_atoms_say_what_they_stand_for():
    normal = Normaliser()
    assert normal.grid(term("3*x^2*W")) == [[{(((0, 2),), (1,)): 3}]]
    assert normal.grid(term("S")) == [[{((), (3,)): 1}]]
    assert normal.grid(term("u'*u*trace(S*S)")) == [[{(((6, 1), (7, 1)), ()): 1}]]
    assert normal.grid(term("1/(2*x + 6)")) == [[{(((8, -1),), ()): Fraction(1, 2)}]]
    assert normal.atoms == [
        Atom("block", (term("x"), 0, 0), 1, 1, 0),
        Atom("block", (term("W"), 0, 0), "n", "m", 2),
        Atom("block", (term("W'"), 0, 0), "m", "n", 1),
        Atom("block", (term("S"), 0, 0), "n", "n", 3),
        Atom("block", (term("u"), 0, 0), "n", 1, 5),
        Atom("block", (term("u'"), 0, 0), 1, "n", 4),
        Atom("inner", (5, 4), 1, 1, 6),
        Atom("trace", (3, 3), 1, 1, 7),
        Atom("group", {(((0, 1),), ()): 1, UNIT: 3}, 1, 1, 8),
    ]


def test_each_block_has_its_own_transpose():
    normal = Normaliser()
    [_, corner], _ = normal.grid(term("M"))
    [(_, word)] = corner
    assert normal.atoms[word[0]].source == (term("M"), 0, 1)
    assert normal.atoms[normal.transposed_word(word)[0]].source == (term("M'"), 1, 0)


def test_the_value_of_a_constant():
    texts = ["x - x", "x/(2*x)", "x", "I(n)", "[1, 2]"]
    assert [Normaliser().value(term(t)) for t in texts] == [0, Fraction(1, 2), None, None, None]


@pytest.mark.parametrize(
    ("text", "vanishes"),
    [
        ("(x^2 - 1)/(x - 1) - x - 1", True),
        ("(x^2 - 1)/(x - 1) - x + 1", False),
        ("1/(x + 1) + 1/(x - 1) - 2*x/(x^2 - 1)", True),
        ("(x + 1)/(x + 1)^2 - (x + 1)^-2*(x + 1)", True),
        ("(x + 1)^-3*(x + 1)^3 - 1", True),
        ("1/(1 + 1/(x + 1)) - (x + 1)/(x + 2)", True),
        ("1/(1/(x + 1)) - x - 1", True),
        ("1/(1/(x + 1))", False),
        ("1/(x + 1)", False),
        ("1/(x + 1) - 1", False),
        ("(x*A + A)/(x + 1) - A", True),
        ("(x*A + B)/(x + 1) - A", False),
        ("[0, 0; 0, x]", False),
    ],
)
def test_vanishing(text, vanishes):
    assert Normaliser().vanishes(term(text)) is vanishes


@pytest.mark.parametrize(
    ("text", "cleared"),
    [("y/(x + 1) + 2", "y + 2*x + 2"), ("y/(x + 1)", "y"), ("1/(y/(x + 1))", "(x + 1)/y")],
)
def test_clearing_multiplies_by_no_more_than_the_denominator(text, cleared):
    normal = Normaliser()
    assert [[normal.cleared(normal.grid(term(text))[0][0])]] == normal.grid(term(cleared))


def test_a_zero_denominator_has_no_form():
    with pytest.raises(Undecided, match="denominator is zero"):
        Normaliser().grid(term("1/(x - x)"))


@pytest.mark.parametrize(
    ("limit", "value", "within", "past"),
    [
        ("EXPANDED_POWER", 3, "(x + 1)^-3 + 1", "(x + 1)^-3 + 1/(1/(x + 1))"),
        ("MONOMIAL_PRODUCTS", 6, "(x + y)*(x + y + z)", "(x + y)*(x + y + z + 1)"),
        ("WORD_LENGTH", 3, "A*B*C", "A*B*C*A"),
    ],
)
def test_limits(monkeypatch, limit, value, within, past):
    monkeypatch.setattr(limits, limit, value)
    assert not Normaliser().vanishes(term(within))
    with pytest.raises(TooLarge):
        Normaliser().vanishes(term(past))


def test_blocks_do_not_get_round_the_limit_on_rows():
    half = term("zeros(51, 1)")
    with pytest.raises(TooLarge):
        Normaliser().grid(make("blocks", half, half, data=1))


@pytest.mark.parametrize("texts", [("x", "x*y*z"), ("A", "A^9"), ("x", "2^1000*x")])
def test_a_longer_form_costs_more_work_to_keep(monkeypatch, texts):
    costs = []
    for text in texts:
        normal, spent, negative = Normaliser(), [], -term(text)
        normal.grid(term(text))
        with monkeypatch.context() as patch:
            patch.setattr(limits, "spend", spent.append)
            normal.grid(negative)
        costs.append(sum(spent))
    assert 0 < costs[0] < costs[1]
