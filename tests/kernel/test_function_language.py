"""How functions, sets, sequences of vectors, entries and asymptotics are read and printed."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import InputError, Undecided
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.printing import Printer

HEAD = (
    "dim n, m | real L | integer T | function f : n, convex, smooth(L) | function h : n | "
    "map F : n -> m | set C : n, convex | vector v, w : n | matrix A : n x m | sequence g : n | "
    "sequence a | sequence B : n x m"
)
PAIR = "let x(0) = v | let y(0) = w | let x(k + 1) = y(k) | let y(k + 1) = x(k + 1) + x(k)"


@pytest.mark.parametrize(
    "text",
    [
        "f(v) >= grad(f, w)'*prox(f, 2, v)",
        "subgradient(v, h, w) and minimizer(v, h) and lipschitz(F, L)",
        "strongly_convex(z : n -> f(z) + z'*z, 2)",
        "v in C and proj(C, w) = v",
        "f(z) >= 0 for z in C",
        "norm(F(v) - B(T)'*g(T)) > 0",
        "A[1, T]*(v + w)[T]^2 = v'[2]",
        "diag(v)*w = v .* w ./ entries(a(i), i, n) + unit(T, n)",
        "g(k) = O(1/k) as k -> oo",
        "(a(k) = o(k) as k -> oo) and (a(k) > 0 for large k)",
        "f(z) < c for vector z : n for some real c where c > 0",
        "x(T) = y(3)",
    ],
)
def test_a_formula_reads_back_as_itself(text):
    read = statement(f"{HEAD} | {PAIR} | show {text}")
    bare = statement(HEAD).names
    for formula in read.conclusions:
        for names in (read.names, bare):
            assert Names(names).formula(Printer(names).text(formula)) is formula


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("2.*v = v", "2*v = v"),
        ("v[1]^2 = 0", "(v[1])^2 = 0"),
        ("v .* w*L = v", "(v .* w)*L = v"),
        ("f(0) = 0", "f(zeros(n, 1)) = 0"),
        ("convex(z : n -> h(z))", "convex(h)"),
        ("minimizer(v, G)", "minimizer(v, z : n -> f(z) + h(z))"),
        ("a(k) = 1 + O(1/k) as k -> oo", "a(k) - 1 = O(1/k) as k -> oo"),
    ],
)
def test_two_spellings_of_one_formula(text, same):
    names = statement(f"{HEAD} | let G(z) = f(z) + h(z)").names
    assert names.formula(text) is names.formula(same)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("show grad(h, v) = 0", "`h` is not known to be differentiable"),
        ("show prox(h, 1, v) = v", "`h` is not known to be convex"),
        ("show f(A) = 0", "needs a point that is n x 1, not n x m"),
        ("show f = 0", "needs arguments"),
        ("show C = 0", "is a set"),
        ("show convex(C)", "expected the name of a function"),
        ("show convex(F)", "scalar values"),
        ("show monotone(F)", "from a space to itself"),
        ("show convex(f) + 1 > 0", "found a relation"),
        ("show v in f", "the name of a set"),
        ("show A[1] = 0", "an entry is"),
        ("show v .* A = v", "two of one shape"),
        ("show diag(A) = 0", "column vector"),
        ("show a(1) = O(1)", "ends an equation"),
        ("show a(k) <= O(1) as k -> oo", "write `e = O"),
        ("real O | show a(k) = O(1) as k -> oo", "your own name"),
        ("let b = a(T) | show b > 0 for large T", "is a fixed variable here"),
        ("set D : n", "must be declared `, convex`"),
        ("function p : n, monotone", "a function may be"),
        ("function p : n, smooth", "takes 1 argument"),
        ("let G(z) = norm(z) | show convex(G)", "nothing gives the size"),
        (PAIR.replace("= y(k)", "= y(k + 1)") + " | show x(1) = v", "circular"),
        ("let x(0) = v | let x(k + 1) = x(k + 1) | show x(1) = v", "circular"),
        (PAIR.replace("y(0)", "y(1)") + " | show x(1) = v", "the same start"),
    ],
)
def test_bad_input(lines, message):
    with pytest.raises(InputError, match=message) as caught:
        statement(f"{HEAD} | {lines}")
    assert caught.value.position is not None


def test_new_words_yield_to_declared_names():
    text = "real grad, large, some, as | sequence convex, proj, o | let diag(unit) = unit + 1"
    names = statement(text).names
    assert names.formula("convex(1) + proj(2) = o(3)*diag(grad)*as + large")
    assert names.term("diag(some)") is names.term("some + 1")


FIBONACCI = "let p(0) = 0 | let q(0) = 1 | let p(k + 1) = q(k) | let q(k + 1) = p(k + 1) + p(k)"


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (FIBONACCI, "p(0) = 0 and q(0) = 1 and p(10) = 55 and q(10) = 89"),
        ("let x(0) = 1 | let d(k) = 2*x(k) | let x(k + 1) = d(k) + x(0)", "d(2) = 14"),
        ("let m(0) = 0 | let x(0) = [1; 2] | let m(k + 1) = m(k) + x(k) | let x(k + 1) = m(k + 1)",
         "x(2) = [2; 4]"),
        ("let v = [2; 3]", "v[2] = 3 and v ./ v .* v = v and diag(v)[2, 2] = 3"),
        ("let A = [1, 2; 3, 4]", "(A .* A)[2, 1] = 9 and entries(i^2, i, 3) = [1; 4; 9]"),
    ],
)  # fmt: skip
def test_values(lines, text):
    assert Evaluator().holds(statement(lines).names.formula(text))


@pytest.mark.parametrize("text", ["[2; 3][3]", "[2; 3][1/2]", "[1; 1] ./ [1; 0]", "p(-1)"])
def test_undefined_values(text):
    with pytest.raises(Undefined):
        Evaluator().matrix(statement(FIBONACCI).names.term(text))


def test_a_coupled_value_is_not_undefined_because_another_is():
    lines = "let p(0) = 0 | let q(0) = 1 | let p(k + 1) = q(k) | let q(k + 1) = 1/p(k)"
    names = statement(lines).names
    assert Evaluator().number(names.term("p(1)")) == 1
    with pytest.raises(Undefined):
        Evaluator().number(names.term("q(1)"))
    with pytest.raises(Undecided):
        Evaluator().number(names.term("q(2)"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coupled(0, 2, 1, t, p, 0, p) = 0", "1 recurrences here"),
        ("convex(z : n -> z*z')", "from vectors to vectors or scalars"),
        ("tanh(L)", "expected a relation"),
    ],
)
def test_forms_that_only_a_step_would_write_are_checked_too(text, message):
    with pytest.raises(InputError, match=message):
        statement(HEAD).names.formula(text)


def test_too_many_recurrences_use_each_other():
    firsts = [f"let p{i}(0) = 0" for i in range(21)]
    steps = [f"let p{i}(k + 1) = p{(i + 1) % 21}(k)" for i in range(21)]
    with pytest.raises(InputError, match="more than 20 recurrences"):
        statement(" | ".join([*firsts, *steps, "show p0(1) = 0"]))


def test_a_let_may_hold_a_lambda_and_an_as_may_cover_two_orders():
    names = statement(f"{HEAD} | let slope = grad(z : n -> f(2*z), v)").names
    assert names.term("slope") is names.term("grad(y : n -> f(2*y), v)")
    both = "(a(k) = O(1) as k -> oo) and (g(k) = o(k) as k -> oo)"
    assert names.formula("a(k) = O(1) and g(k) = o(k) as k -> oo") is names.formula(both)
