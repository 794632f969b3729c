"""From trees to terms: what each form of the language means."""

import pytest
from kernel.writing import accept, proof, refutation, reject, statement, step

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.names import Let, Names
from proofcheck.kernel.language.terms import ONE, variable

GIVEN = (
    "dim n, m | real x, y | integer i, T | sequence a | matrix A : n x n | matrix W : n x m"
    " | matrix L : [n, m, 1] x [n, m] | let c = 2*x | let f(s, t) = s - t | let J = I"
    " | let g(s) = sum(s*k, k, 1, i) | let h(X) = A + X"
    " | let r(1) = x | let r(t + 1) = r(t)/t | let q(s, 0) = s | let q(s, t + 1) = s*q(s, t)"
)


@pytest.fixture(scope="module")
def given():
    return statement(GIVEN)


@pytest.fixture
def names(given):
    return Names(given.names)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-x + y*pi/2", "add(neg(x), div(mul(y, pi()), 2))"),
        ("[x, y]'", "transpose(blocks(x, y))"),
        *((f"{op}(x)", f"{op}(x)") for op in ("inv", "trace", "det", "norm", "sqrt", "exp")),
        *((f"{op}(x)", f"{op}(x)") for op in ("log", "abs", "floor", "factorial")),
        ("min(x, y)", "min(x, y)"),
        ("max(x, y, 1)", "max(max(x, y), 1)"),
        ("x^T*x^(1/2)", "mul(pow(x, T), pow(x, 1/2))"),
        ("A^(T)*A^2", "mul(pow(A, T), pow(A, 2))"),
        ("A^(-3/2)", "pow(sqrt(A), -3)"),
        ("a(x)", "apply(a, x)"),
        ("if(x < y, 1, 2)", "if(<(x, y), 1, 2)"),
        ("sum(x, x, x, y)", "sum(lambda(#0, #0), x, y)"),
        ("prod(k*x, k, 1, oo)", "prod(lambda(#0, mul(#0, x)), 1, oo())"),
        ("limit(1/k, k)", "limit(lambda(#0, div(1, #0)))"),
        ("sum(re(z), z, eig(A))", "eigsum(lambda(#0, re(#0)), A)"),
        ("limit(prod(k, z, eig(k)), k)", "limit(lambda(#1, eigprod(lambda(#0, #1), #1)))"),
        ("recurrence(p/t, t, p, 1, x, i)", "recurrence(lambda(#0, #1, div(#1, #0)), 1, x, i)"),
        ("c + f(y, x)", "add(mul(2, x), add(y, neg(x)))"),
        ("f(f(x, y), 1)", "add(add(x, neg(y)), -1)"),
    ],
)
def test_terms(names, text, term):
    assert repr(names.term(text)) == term


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("0 < x <= y != 1", "and(<(0, x), <=(x, y), !=(y, 1))"),
        ("invertible(A) and defined(x)", "and(invertible(A), defined(x))"),
        ("re(z) > im(z) for z in eig(A)", "eigall(lambda(#0, >(re(#0), im(#0))), A)"),
        ("x > y for real x where x > 1", "forall(lambda(#0, implies(>(#0, 1), >(#0, y))))"),
        ("k > y for k >= 1", "forall(lambda(#0, implies(>=(#0, 1), >(#0, y))))"),
    ],
)
def test_formulas(names, text, formula):
    assert repr(names.formula(text)) == formula


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        *((f"defined({op}(k, k, 1, 2))", ["integer"]) for op in ("sum", "prod", "sup", "inf")),
        *((f"defined({op}(k, k, 1, 2))", ["real"]) for op in ("integral", "root")),
        ("defined(limit(k, k))", ["integer"]),
        ("defined(sum(z, z, eig(A)))", ["complex"]),
        ("defined(r(2))", ["integer", "real"]),
        ("defined(recurrence(p, t, p, 1, x, i))", ["integer", "real"]),
        ("k = k for k >= 1", ["integer"]),
        ("k = k for integer k", ["integer"]),
        ("k = k for real k", ["real"]),
        ("v = v for vector v : n", [("n", 1)]),
        ("X = X for matrix X : n x [m, 2]", [("n", ("m", 2))]),
    ],
)
def test_what_a_bound_variable_ranges_over(names, text, variables):
    function = names.formula(text)
    while function.op != "lambda":
        function = function.args[0]
    assert function.args[:-1] == tuple(
        variable(f"#{i}", *((kind,) if isinstance(kind, str) else ("real", kind)))
        for i, kind in enumerate(variables)
    )


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("J*W*J", "I(n)*W*I(m)"),
        ("h(I) + h(0)", "(A + I(n)) + (A + zeros(n, n))"),
        ("sum(c, x, 1, 2)", "sum(2*x, k, 1, 2)"),
        ("sum(g(k), k, 1, 2)", "sum(sum(j*k, k, 1, i), j, 1, 2)"),
        ("sum(f(1, c), c, 1, 2)", "sum(1 - k, k, 1, 2)"),
        ("r(i)", "recurrence(p/t, t, p, 1, x, i)"),
        ("q(A, i)", "recurrence(A*p, t, p, 0, A, i)"),
        ("block(L, 2, 1)", "[zeros(m, n), I(m), zeros(m, 1)]*L*[I(n); zeros(m, n)]"),
        ("block(L, 3, 2)", "[zeros(1, n), zeros(1, m), 1]*L*[zeros(n, m); I(m)]"),
        ("block(W, 1, 1)", "W"),
        ("sum(block([j, y], 1, 2), j, 1, 2)", "sum([j, y]*[0; 1], j, 1, 2)"),
        ("I(1) + zeros(1, 1)", "1 + 0"),
    ],
)
def test_texts_of_one_term(names, text, same):
    assert names.term(text) is names.term(same)


@pytest.mark.parametrize(
    ("first", "step", "same"),
    [
        ("0", "s(t) + 1", "recurrence(p + 1, t, p, 1, 0, i)"),
        ("0", "A*s(t) + W", "recurrence(A*p + W, t, p, 1, zeros(n, m), i)"),
        ("0", "W", "recurrence(W, t, p, 1, zeros(n, m), i)"),
        ("I", "A*s(t)", "recurrence(A*p, t, p, 1, I(n), i)"),
        ("I", "A", "recurrence(A, t, p, 1, I(n), i)"),
        ("A", "I", "recurrence(I(n), t, p, 1, A, i)"),
        ("r(i)", "s(t)*r(t)", "recurrence(p*r(t), t, p, 1, r(i), i)"),
    ],
)
def test_recurrences(first, step, same):
    names = statement(f"{GIVEN} | let s(1) = {first} | let s(t + 1) = {step}").names
    assert names.term("s(i)") is names.term(same)


def test_the_first_value_of_a_recurrence_does_not_see_its_index():
    names = statement("real t | let s(1) = t | let s(t + 1) = t").names
    assert repr(names.term("s(5)")) == "recurrence(lambda(#0, #1, #0), 1, t, 5)"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a(k) > 0 for i <= k", "a(k) > 0 for integer k where i <= k"),
        ("a(k) > 0 for k >= pi", "defined(pi) and (a(k) > 0 for integer k where k >= pi)"),
        ("a(i) > 0 for i >= 1", "a(k) > 0 for integer k where k >= 1"),
        ("a(i) > 0 for T <= i <= n", "a(k) > 0 for integer k where T <= k <= n"),
        ("a(n) > 0 for n >= 1", "a(k) > 0 for integer k where k >= 1"),
        ("A = A for m >= 1", "A = A for integer k where k >= 1"),
        ("a(k) > 0 for k >= 1 and x > k", "a(k) > 0 for integer k where k >= 1 and x > k"),
        ("x > 0 and k > 0 for k >= 1", "x > 0 and k > 0 for integer k where k >= 1"),
        ("0 < x < k for 1 <= k <= 2", "0 < x < k for integer k where 1 <= k <= 2"),
        ("a(i) > 0 for 1 <= i", "a(k) > 0 for integer k where 1 <= k"),
        ("a(k) > 0 for i + 1 <= k", "a(k) > 0 for integer k where i + 1 <= k"),
        ("j > k for j > k for k > 1", "j > k for integer j where j > k for integer k where k > 1"),
        ("k > 0 for k > 2 for k > 1", "j > 0 for integer j where j > 2 for integer k where k > 1"),
        ("k > 0 for k > 1/k", "k > 0 for integer k where k > 1/k"),
        (
            "k > 0 for 1/x <= k and k <= log(y)",
            "defined(1/x) and defined(log(y)) and (k > 0 for integer k where 1/x <= k <= log(y))",
        ),
        (
            "k > 0 for k > 1 and (x > k for real y)",
            "k > 0 for integer k where k > 1 and (x > k for real y)",
        ),
    ],
)
def test_ranges(names, text, same):
    assert names.formula(text) is names.formula(same)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x ▸+ y", "expected a relation"),
        ("▸f(x, y)", "expected a relation"),
        ("▸invertible", "expected a relation"),
        ("(x ▸< y) = 1", "expected an expression"),
        ("▸z = 1", "`z` is not declared"),
        ("▸z(1) = 1", "`z` is not declared"),
        *((f"▸{name} = 1", "needs arguments") for name in ("a", "f", "r", "exp")),
        *((f"▸{name}(1) = 1", "is no function") for name in ("x", "c", "pi")),
        ("sum(▸a(1), a, 1, 2) = 1", "is no function"),
        ("oo ▸= 1", "may equal `oo`"),
        ("sum(k, k, ▸oo, 1) = 1", "only be an end of a range"),
        ("sum(k, k, 1, ▸oo(1)) = 1", "is no function"),
        ("▸exp(x, y) = 1", "takes 1 argument, not 2"),
        ("▸defined(x, y)", "takes 1 argument, not 2"),
        ("▸a(1, 2) = 1", "takes 1 argument, not 2"),
        ("▸I(n, n) = A", "takes 1 argument, not 2"),
        *((f"▸{name}(x) = 1", "takes 2 arguments, not 1") for name in ("f", "min", "zeros")),
        ("▸limit(x) = 1", "takes 2 arguments"),
        *((f"▸{name}(x) = 1", "takes 3 arguments") for name in ("if", "block")),
        *((f"▸{name}(x) = 1", "takes 4 arguments") for name in ("sum", "root")),
        ("▸sup(z, z, eig(A)) = 1", "takes 4 arguments"),
        ("▸recurrence(x) = 1", "takes 6 arguments"),
        *((f"▸{name}(A) = 1", "cannot stand in") for name in ("eig", "defined", "invertible")),
        ("sum(x, ▸2, 1, 2) = 1", "name of the variable"),
        ("sum(▸x, pi, 1, 2) = 1", "`pi` is predefined"),
        ("sum(1, k, 1, oo) ▸= oo for integer oo", "`oo` is predefined"),
        ("sum(x, z, ▸det(A)) = 1", "expected `eig"),
        ("x = 1 for z in ▸eig", "expected `eig"),
        ("x = 1 for z in ▸eig(W)", "square"),
        *((f"▸{name}(x) = 1", "only to eigenvalues") for name in ("re", "im")),
        ("▸re(z*A) = 1 for z in eig(A)", "needs a scalar"),
        ("A▸^T = A", "ambiguous"),
        ("A▸^(1/3) = A", "exponent of a matrix"),
        ("W▸^(1/2) = A", "square"),
        ("I(▸x) = 1", "a size is a `dim`"),
        *((f"I(▸{size}) = 1", "a size is a `dim`") for size in ("0", "1.5", "i", "pi")),
        ("I(▸1000000001) = 0", "a size is at most"),
        *((f"▸block(L, {at}) = 0", "3 x 2 blocks") for at in ("0, 1", "4, 1", "1, 3", "1.5, 1")),
        ("▸block(L, i, 1) = 0", "3 x 2 blocks"),
        ("x = ▸h(W)", "^in `h`: cannot add"),
        ("▸r(A) = 1", "^in `r`: the index"),
        *((f"x = 1 for {guard}", "which variable") for guard in ("j ▸> k", "i ▸> T", "2*k ▸> 1")),
        ("x = 1 for ▸defined(k)", "which variable"),
        ("x = 1 for k ▸< 2*i < 3", "which variable"),
        *((f"x = 1 for {name} ▸> 1", "no integer variable") for name in ("x", "c", "a")),
        ("x = 1 for s ▸> 1 for real s", "no integer variable"),
        ("W = W ▸for n > 1", "`n` is a size here"),
        ("L = L ▸for m > 1", "`m` is a size here"),
        ("W = W ▸for m > 1", "`m` is a size here"),
        *(
            (f"▸{call} = 1", "scalar")
            for call in ("exp(A)", "a(A)", "min(x, A)", "prod(A, k, 1, 2)")
        ),
        ("▸if(x > 0, A, W) = 1", "choose between"),
        ("▸invertible(W)", "square"),
        ("▸recurrence(A, t, p, 1, x, i) = 1", "one recurrence"),
    ],
)
def test_an_error_stands_at_the_mark(names, line, message):
    with pytest.raises(InputError, match=message) as caught:
        names.formula(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("let s(t + 1) = s(t - 1)", "only its previous value"),
        ("let s(t + 1) = sum(s(t), t, 1, 2)", "only its previous value"),
        ("let s(t + 1) = s", "needs arguments"),
        ("let s(t + 1) = [s(t); 1]", "^in `s`: cannot make one recurrence"),
        ("let u(t) = s(t) | let s(t + 1) = u(t + 1)", "^in `u`: this is circular"),
        ("real x", "needs both"),
    ],
)
def test_recurrences_that_mean_nothing(lines, message):
    with pytest.raises(InputError, match=message):
        statement(f"let s(1) = 1 | {lines} | show s(3) = 1")


def test_a_step_keeps_its_parameters():
    with pytest.raises(InputError, match="only its previous value"):
        statement("let s(j, 1) = 1 | let s(j, t + 1) = s(j + 1, t) | show s(1, 3) = 1")


def test_a_range_over_a_size_refutes_nothing():
    text = "dim n | matrix A : n x n | show trace(A)^2 <= n*trace(A'*A) for 1 <= n <= 9"
    reject(refutation(text, {"n": "2", "A": "I(2)"}), "`n` is a size here")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k > 0 for k >= 1 and 1 > 2", "has no `k`"),
        ("1 > 2 and k > 0 for 1 <= k <= 0", "has no `k`"),
        ("k > 0 for k >= 1 and k < 0 for k >= 1", "between two `for`s"),
    ],
)
def test_a_range_swallows_no_false_conclusion(text, message):
    reject(proof(f"show {text}"), message)


@pytest.mark.parametrize(
    ("text", "point", "message"),
    [
        ("integer T | let b = 1/T | show b <= 1 for 1 <= T <= 2", {"T": "0"}, "a fixed variable"),
        ("dim n | let J = I(n) | show trace(J) > 1 for 2 <= n <= 3", {"n": "1"}, "a size here"),
        ("integer i | show j >= i for 1 <= i <= 2 for i <= j <= 3", {"i": "0"}, "a fixed variable"),
        ("integer j | assume i < 0 for 1 <= i < j <= 3 | show 0 > 1", {"j": "9"}, "has no `i`"),
        ("integer k, N | show k < 3 for k + 1 <= N and N < 3", {"k": "3"}, "which variable"),
    ],
)
def test_a_variable_that_seems_to_range_is_not_fixed(text, point, message):
    reject(refutation(text, point), message)


def test_an_inverse_transpose_is_not_read_as_a_power(names):
    with pytest.raises(InputError, match="ambiguous"):
        names.term("A^-T")
    assert names.term("x^-T") is names.term("x^(-T)")


UNEVEN = "matrix X : [1, 2] x [2, 1] | matrix Y : [2, 1] x [2, 1] | let u = [3; 4]"


@pytest.mark.parametrize(
    "matrix",
    [
        *["X + Y", "(X + Y)'", "2*(X + Y)*X", "X + inv(X)", "(X + Y) + X"],
        *["[u, u]", "-[u'; u']", "[u, u]/2"],
        *["kron(X + Y, X)", "kron([u, u], X)", "kron(I(2), X)", "kron(X, X) + kron(Y, X)"],
    ],
)
def test_no_block_is_taken_under_two_partitions(matrix):
    reject(proof(f"{UNEVEN} | show norm(block({matrix}, 1, 1)) >= 0"), "two partitions")


def test_a_step_may_write_any_selection_as_a_block():
    text = f"{UNEVEN} | show [1, 0]*[u, u]*[1; 0] > pi - 1"
    accept(proof(text, step("evaluate", "block([u, u], 1, 1) > pi - 1")))


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("block(X + X, 1, 1)", (1, 2)),
        ("block(X^-1, 1, 1)", (2, 1)),
        ("block(X^-1 + inv(X) + X', 1, 1)", (2, 1)),
        ("block(X^2, 1, 1)", (1, 2)),
        ("block(kron(X, I(3)), 1, 1)", (3, 6)),
        ("block(X^0, 1, 1)", (1, 2)),
        ("block(X*(X + Y), 1, 1)", (1, 2)),
        ("block(block([X, X; X, X], 1, 2), 2, 1)", (2, 2)),
    ],
)
def test_a_block_under_one_partition(text, shape):
    assert statement(UNEVEN).names.term(text).shape == shape


def test_a_sum_over_eigenvalues_is_real():
    # For a quarter turn, this s is 2i.
    text = "matrix M : 2 x 2 | let s = sum(im(z)*z, z, eig(M)) | assume s != 0 | show s^2 > 0"
    reject(proof(text), "need not be real")


def test_im_is_refused_throughout_such_a_sum_and_nowhere_else(names):
    with pytest.raises(InputError, match="need not be real"):
        names.term("prod(sum(w, w, eig(A))*im(z), z, eig(A))")
    assert names.formula("sum(w, w, eig(A)) < im(z) for z in eig(A)").op == "eigall"


def test_a_block_is_not_taken_before_the_partition_is_known():
    let = "let f(X) = trace(block(X, 1, 1)) + 0*trace(X*[A, A; A, A])"
    reject(proof(f"dim n | matrix A : n x n | {let} | show f(I) = 2*n"), "nothing decides")


@pytest.mark.parametrize(
    ("text", "axis"), [("n", "n"), ("1", 1), ("1e9", 10**9), ("[n, [4/2, m]]", ("n", (2, "m")))]
)
def test_sizes(names, text, axis):
    assert names.axis(text) == axis


def test_a_size_may_be_a_parameter():
    names = statement("dim n | let Z(k) = zeros([k, 1], k)*I(k) | let f(k) = k").names
    assert names.term("Z(f(n))").shape == (("n", 1), "n")


def test_functions(names):
    assert repr(names.function("x -> x*y", "real")) == "lambda(#0, mul(#0, y))"
    assert names.function("k -> k", "integer").args[0].data[1] == "integer"
    for text, message in [("k k", "expected `->`"), ("k -> k = 1", "end of the line")]:
        with pytest.raises(InputError, match=message):
            names.function(text, "real")


def test_text_after_a_term_is_refused(names):
    with pytest.raises(InputError, match="end of the line"):
        names.term("x, y")


@pytest.mark.parametrize(
    ("name", "meaning", "message"),
    [
        ("x", ONE, "declared twice"),
        ("I", ONE, "predefined"),
        ("exp", variable("exp", "sequence"), "predefined"),
        ("exp", Let(("t",), None), "predefined"),
    ],
)
def test_names_that_are_taken(names, name, meaning, message):
    with pytest.raises(InputError, match=message) as caught:
        names.declare(name, meaning, 7)
    assert caught.value.position == 7


def test_the_name_of_a_function_is_free_for_a_value():
    names = statement("real min | let max = 2").names
    assert repr(names.term("min(min, max)")) == "min(min, 2)"


def test_a_child_sees_its_parent_and_leaves_it_alone():
    parent = statement("real x | let f(t) = t*x | let r(1) = 1 | let r(t + 1) = 2").names
    seen, child = parent.term("f(1)"), Names(parent)
    child.declare("y", ONE)
    total = child.term("sum(f(2), j, 1, y)")
    assert "y" not in parent.meanings
    assert dict(parent.expansions) == {("f", (ONE,)): seen}
    assert set(child.expansions.values()) == {seen, child.term("2*x")}
    assert parent.bound_names[total.args[0]] == ["j"]
    assert parent.bound_names[child.term("r(2)").args[0]] == ("t", "r")


@pytest.mark.parametrize(
    "read",
    [
        Names.term,
        lambda names, text: names.formula(f"defined({text})"),
        lambda names, text: names.function(f"k -> {text}", "real"),
        Names.axis,
    ],
)
def test_each_line_has_its_own_count_of_terms(read, monkeypatch):
    monkeypatch.setattr(limits, "TERMS_PER_LINE", 3)
    names = Names()
    assert read(names, "4/2") == read(names, "6/3")
    with pytest.raises(InputError, match="more than 3 terms"):
        read(names, "---2")


def test_lets_nest_to_a_limit(monkeypatch):
    names = statement("let f(t) = t | let g(t) = f(t) | let h(t) = g(t)").names
    monkeypatch.setattr(limits, "TERM_DEPTH", 5)
    assert names.term("g(1)") is ONE
    with pytest.raises(InputError, match="nest more than 2 deep"):
        names.term("h(2)")


def test_a_recurrence_inside_a_step_has_its_own_previous_value():
    names = statement(f"{GIVEN} | let s(1) = x | let s(t + 1) = q(s(t), t)").names
    same = "recurrence(recurrence(p*inner, u, inner, 0, p, t), t, p, 1, x, i)"
    assert names.term("s(i)") is names.term(same)


def test_a_recurrence_takes_its_shape_from_where_it_is_used():
    names = statement(f"{GIVEN} | let s(1) = I | let s(t + 1) = 2*s(t)").names
    assert names.term("s(i)*A") is names.term("recurrence(2*p, t, p, 1, I(n), i)*A")
