"""Building terms: interning, folding, the shape of each operator, and what a form shows."""

import sys
import weakref
from fractions import Fraction
from functools import cache

import pytest
from kernel.writing import statement

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language import terms
from proofcheck.kernel.language.binding import bind, fresh
from proofcheck.kernel.language.terms import ONE, TRUE, ZERO, blocks, make, number, variable

SCALAR, SQUARE, WIDE = (1, 1), ("n", "n"), ("n", "k")
SHAPES = {
    "x": SCALAR,
    "A": SQUARE,
    "W": WIDE,
    "K": ("k", "k"),
    "v": ("n", 1),
    "r": (1, "n"),
    "M": (2, 2),
    "P": ((1, 1), (1, 1)),
    "H": ((1, 1), 2),
    "V": (2, (1, 1)),
}


def operand(name):
    """A variable of SHAPES; `i` is an integer, `fA` a function to A, `gAW` a step from A to W."""
    if name[0] == "f":
        return bind([fresh("integer")], operand(name[1]))
    if name[0] == "g":
        return bind([fresh("integer"), fresh("real", SHAPES[name[1]])], operand(name[2]))
    return variable("i", "integer") if name == "i" else variable(name, "real", SHAPES[name])


def made(text):
    op, *names = text.split()
    return make(op, *map(operand, names))


@cache
def names():
    return statement("dim n | real x | integer i | sequence a | matrix A : n x n").names


def test_a_term_knows_its_variables_and_its_depth():
    x, y, z = fresh("real"), fresh("real"), fresh("integer")
    assert (x.op, x.args, x.free, x.depth, x.binders) == ("var", (), {x}, 1, 0)
    total = x * y + z
    assert total is make("add", make("mul", x, y), z)
    assert (total.free, total.depth, total.binders) == ({x, y, z}, 3, 0)
    inner = make("lambda", x, y, total)
    assert (inner.free, inner.binders) == ({z}, 2)
    outer = make("lambda", z, make("limit", inner) + y)
    assert (outer.free, outer.binders) == ({y}, 3)


def test_a_name_a_sort_and_a_shape_each_tell_variables_apart():
    assert variable("x") is variable("x", "real", SCALAR)
    others = variable("y"), variable("x", "integer"), variable("x", "real", SQUARE)
    assert variable("x") not in others


def test_depth_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "TERM_DEPTH", 3)
    deepest = make("exp", make("exp", fresh("real")))
    with pytest.raises(InputError, match="more than 3 deep"):
        make("exp", deepest)


def test_operators():
    x, y = variable("x"), variable("y")
    assert repr((x - y) / -x * y ** number(2)) == "mul(div(add(x, neg(y)), neg(x)), pow(y, 2))"


def test_only_signs_and_quotients_of_literals_are_folded():
    x, two = variable("x"), number(2)
    assert -two is number(-2)
    assert number(3) / two is number(Fraction(3, 2))
    assert ZERO / two is ZERO
    kept = [two / ZERO, x / two, two / x, two * two, two + two]
    assert [term.op for term in kept] == ["div", "div", "div", "mul", "add"]


def test_a_long_quotient_is_not_folded(monkeypatch):
    monkeypatch.setattr(limits, "COEFFICIENT_BITS", 6)
    assert number(15) / number(3) is number(5)
    assert (number(15) / number(5)).op == (number(3) / number(31)).op == "div"


def test_lists_of_one_vanish_and_conjunctions_are_flat():
    x = variable("x")
    p, q = make("<", x, ONE), make("=", x, ONE)
    assert make("add", x) is blocks([[x]]) is x
    assert make("and", TRUE, p) is p
    assert terms.conjuncts(make("and", make("and", p, q), p)) == (p, q, p)
    assert terms.conjuncts(p) == (p,)


def test_units_and_zeros():
    assert terms.identity(1) is ONE
    assert terms.zeros(SCALAR) is ZERO
    unit, zeros = terms.identity("n"), terms.zeros(WIDE)
    assert (unit.op, unit.args, unit.shape) == ("I", (), SQUARE)
    assert (zeros.op, zeros.args, zeros.shape) == ("zeros", (), WIDE)


@pytest.mark.parametrize(
    ("shape", "texts"),
    [
        (WIDE, "add W W W, mul x W, mul W x, mul A W, mul W K, neg W, div W x, if x W W"),
        (WIDE, "sum fW x x, limit fW, recurrence gWW x W x"),
        (SQUARE, "mul v r, pow A i, sqrt A, inv A"),
        (("k", "n"), "transpose W"),
        (SHAPES["V"], "inv H, transpose H, mul M P"),
        (SHAPES["P"], "add M P, add H V, if x M P, recurrence gMP x M x, recurrence gPM x M x"),
        (SCALAR, "mul r v, pow x x, norm W, trace A, det H, invertible A, defined W, = W W"),
        (SCALAR, "!= W W, < M P, <= A A, > A A, >= A A, prod fx x x, apply x x, eigsum fx A"),
    ],
)
def test_shapes(shape, texts):
    for text in texts.split(", "):
        assert made(text).shape == shape, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add A W", "cannot add n x n and n x k$"),
        ("add A A x", "cannot add n x n and a scalar; multiply the scalar by I"),
        ("add x A", "multiply the scalar by I"),
        ("mul W A", "cannot multiply n x k by n x n"),
        ("div x A", "cannot divide by n x n"),
        ("if x A W", "cannot choose between n x n and n x k"),
        *((f"{op} A K", "cannot compare n x n and k x k") for op in terms.COMPARISONS),
        *((f"{op} W W", f"`{op}` needs a square matrix") for op in ("<", "<=", ">", ">=")),
        *((f"{op} W", f"`{op}` needs a square") for op in ("invertible", "inv", "trace", "det")),
        ("sqrt W", "`sqrt` needs a square"),
        ("pow W i", "^a power needs a square"),
        ("pow x A", "^an exponent needs a scalar"),
        ("pow A x", "must be an integer"),
        *((f"{op} fx W", "^`eig` needs a square") for op in ("eigsum", "eigprod", "eigall")),
        ("eigsum fA A", "over eigenvalues needs a scalar"),
        *((f"{op} A", f"`{op}` needs a scalar") for op in ("exp", "log", "abs", "re", "im")),
        *((f"{op} A", f"`{op}` needs a scalar") for op in ("floor", "factorial")),
        *((f"{op} x A", f"`{op}` needs a scalar") for op in ("min", "max", "apply")),
        *((f"{op} fA x x", "needs a scalar") for op in ("prod", "sup", "inf", "integral", "root")),
        ("sum fx A x", "`sum` needs a scalar"),
        ("sum fx x A", "`sum` needs a scalar"),
        ("recurrence gxx A x x", "index of a recurrence"),
        ("recurrence gxx x x A", "index of a recurrence"),
        ("recurrence gAA x x x", "one recurrence of a scalar and n x n"),
        ("recurrence gxA x A x", "one recurrence of n x n and a scalar"),
        ("recurrence gAx x A x", "one recurrence of n x n and a scalar"),
    ],
)
def test_shapes_that_do_not_fit(text, message):
    with pytest.raises(InputError, match=message):
        made(text)


def grid(text):
    return blocks([[operand(name) for name in row] for row in text.split()])


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("AWv", ("n", ("n", "k", 1))),
        ("Av rx", (("n", 1), ("n", 1))),
        ("M P", ((2, (1, 1)), (1, 1))),
    ],
)
def test_the_shape_of_blocks(text, shape):
    assert grid(text).shape == shape


@pytest.mark.parametrize("text", ["AK", "A W", "Av vx", "Av rr"])
def test_blocks_that_do_not_fit(text):
    with pytest.raises(InputError, match="its row and column make it"):
        grid(text)


def test_a_block_is_a_product_with_selectors():
    matrix = variable("X", "real", (("n", "k"), (2, "m")))
    top = blocks([[terms.identity("n"), terms.zeros(("n", "k"))]])
    right = blocks([[terms.zeros((2, "m"))], [terms.identity("m")]])
    assert terms.block(matrix, ("n", "k"), 0, (2, "m"), 1) is top * matrix * right
    assert terms.block(matrix, [("n", "k")], 0, [(2, "m")], 0) is matrix


def test_rows_of_cells():
    assert terms.rows_of("abcdef", 3) == [["a", "b", "c"], ["d", "e", "f"]]


@pytest.mark.parametrize(
    ("text", "opposite", "gap"),
    [
        ("x = i", "x != i", "x - i"),
        ("x != 0", "x = 0", "x"),
        ("x < i", "x >= i", "i - x"),
        ("x <= i", "x > i", "i - x"),
        ("x > i", "x <= i", "x - i"),
        ("0 >= x", "0 < x", "0 - x"),
        ("A = 0", "A != 0", "A"),
        ("A != A'", "A = A'", "A - A'"),
        ("0 < A", None, "A"),
    ],
)
def test_negation_and_gap(text, opposite, gap):
    formula = names().formula(text)
    assert terms.negation(formula) is (opposite and names().formula(opposite))
    assert terms.gap(formula) is names().term(gap)


@pytest.mark.parametrize("text", ["invertible(x)", "defined(x)", "x > 0 and x < 1"])
def test_only_a_comparison_has_a_negation(text):
    assert terms.negation(names().formula(text)) is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("x*x + i", "x; mul; i; add"),
        ("if(x > 1, log(x), i)", "x; 1; >; if"),
        ("sum(1/x, j, 1, i)", "1; i; sum"),
    ],
)
def test_subterms_are_those_that_must_be_defined(text, found):
    subterms = terms.subterms(names().term(text))
    assert "; ".join(term.op if term.args else repr(term) for term in subterms) == found


@pytest.mark.parametrize(
    ("is_integer", "is_polynomial", "texts"),
    [
        (True, True, "3; i; n; -i*n + i*i - 2"),
        (True, False, "i^0; i^2; abs(i); min(i, 1); max(i, n); floor(x); factorial(x)"),
        (False, True, "1/2; x; A; i + x; x + i; -x; i*0.5; i*(i + x) + i"),
        (False, False, "i/2; 1/i; i^-1; i^(1/2); 2^i; x^2; abs(x); min(i, x); max(x, i); pi"),
        (False, False, "sqrt(i); a(i); if(x > 0, i, 1/2); sum(x, j, 1, 2); x + floor(x)"),
    ],
)
def test_what_a_form_shows(is_integer, is_polynomial, texts):
    for text in texts.split("; "):
        term = names().term(text)
        assert (terms.is_integer(term), terms.is_polynomial(term)) == (is_integer, is_polynomial)


def test_shared_subterms_are_visited_once():
    term = variable("i", "integer")
    for _ in range(60):
        term = -term + term * term
    assert terms.is_integer(term)
    assert terms.is_polynomial(term)


def test_one_fractional_summand_among_many_is_found():
    whole = [make("abs", fresh("integer")) for _ in range(30)]
    assert terms.is_integer(make("add", *whole))
    for place in (0, 15, 30):
        summands = [*whole[:place], make("abs", fresh("real")), *whole[place:]]
        assert not terms.is_integer(make("add", *summands))


def test_numbers_with_one_hash_are_interned_without_comparing_them(monkeypatch):
    values = [Fraction(i * sys.hash_info.modulus, j) for i in (1, -1, 3) for j in (1, 2)]
    assert len(set(map(hash, values))) == 1
    with monkeypatch.context() as patch:
        patch.setattr(Fraction, "__eq__", None)
        found = [number(value) for value in values]
    assert [term.data for term in found] == values


def test_a_term_is_one_object_for_as_long_as_it_is_held():
    x = fresh("real")
    held, dropped = x * x, weakref.ref(x + x)
    terms._recent.clear()
    assert dropped() is None
    assert ("add", (x, x), None) not in terms._interned
    assert x * x is held
    assert (x + x) is (x + x)


def test_a_dead_entry_that_is_not_yet_forgotten_gives_way():
    """As when another thread builds a term while the old one is being freed."""
    x = fresh("real")
    key, dropped = ("add", (x, x), None), x + x
    dead = terms._Entry(dropped)
    dead.key = key
    del dropped
    terms._recent.clear()
    terms._interned[key] = dead
    anew = x + x
    terms._forget(dead)
    assert dead() is None
    assert terms._interned[key]() is anew
