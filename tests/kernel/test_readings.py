"""Two ways to write one thing give one term, and what is refused is refused at its place."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.binding import substitute

GIVEN = (
    "dim n | real x | integer N | sequence a | vector v : n | matrix A : n x n | "
    "function f : n | set C : n, convex | random real X | random sequence z"
)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{word}(i + c, i, 1, c)" for word in ("sum", "prod", "sup", "inf", "integral", "root")),
        "limit(c/i, i)", "entries(i*c, i, 2)", "first(i > c, i, 1, c)", "diff_at(i^2, i, c)",
        "jacobian(c*i, i, [c; 1])", "@entries(i, i, 2)", "@first(i, i, 1, c)", "@tanh(c)",
        "grad(i : 1 -> c*i, c)", "E[c] + Pr[c > 0]", "c*pi*trace(I(2))",
    ],
)  # fmt: skip
def test_a_let_means_what_its_body_does(text):
    names = statement(f"real c | let value = {text} | let at(c) = {text}").names
    assert names.term("value") is names.term("at(c)") is names.term(text)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("0 < x < oo", "0 < x and defined(x)"),
        ("-oo < 1/x < 2", "defined(1/x) and 1/x < 2"),
        ("oo > 1/x > -oo", "defined(1/x) and defined(1/x)"),
        ("oo = limit(a(k), k)", "a(k) >= c for large k for real c"),
        ("prod(a(k), k, 1, oo) = -oo", "prod(a(k), k, 1, m) <= c for large m for real c"),
        (
            "integral(y, y, x, oo) = oo",
            "integral(y, y, x, b) >= c for real b where b >= s for some real s for real c",
        ),
        ("sum(a(k), k, -oo, N) = 0", "sum(a(-k), k, -N, oo) = 0"),
        ("root(y + 1, y, -oo, x) = 0", "-root(-y + 1, y, -x, oo) = 0"),
        ("sup(a(k), k, -oo, oo) = 0", "max(sup(a(-k), k, 1, oo), sup(a(k), k, 0, oo)) = 0"),
        ("integral(y, y, -oo, oo) = 0", "integral(-y, y, 0, oo) + integral(y, y, 0, oo) = 0"),
        ("not invertible(A)", "det(A) = 0"),
        ("not (x > 0 and (x = 1 or x <= 2))", "x <= 0 or (x != 1 and x > 2)"),
        ("not A >= 0", "A' != A or eigmin((A + A')/2) < 0"),
        ("not 0 < A", "A' != A or eigmin((A + A')/2) <= 0"),
        ("not A > 0", "not 0 < A"),
        *((f"not {part}(u) > 0 for u in eig(A)", f"{part}(u) <= 0 for u in eig(A)")
          for part in ("re", "im", "abs")),
        ("not u = 0 for u in eig(A)", "u != 0 for u in eig(A)"),
        ("not u != 0 for u in eig(A)", "u = 0 for u in eig(A)"),
        ("f(y) > 0 for y in C", "f(y) > 0 for vector y : n where proj(C, y) = y"),
        ("(v')[N] = v[N]", "(v')[1, N] = v[N, 1]"),
        ("ones(n, 2) = ones(n)*ones(2)'", "ones(n)*ones(2)' = ones(n, 2)"),
        ("a(k) = 1 + x + O(k) as k -> oo", "a(k) - 1 - x = @O(k) as k -> oo"),
        ("independent(z)", "independent_of(z(k + 1), k) for k >= 0"),
        ("Pr(z(k) > 0 for 1 <= k <= N) = 1", "E(prod(if(z(k) > 0, 1, 0), k, 1, N)) = 1"),
        (
            "Pr(z(k) > 0 for -x <= k <= x) = 1",
            "E(prod(if(z(k) > 0, 1, 0), k, -floor(--x), floor(x))) = 1",
        ),
        *((f"first({part}, k, 1, N) = 1", f"first(if({part}, 1, 0), k, 1, N) = 1")
          for part in ("invertible(k*A)", "defined(1/k)", "not k > 1", "k > 1 or k < 0")),
    ],
)  # fmt: skip
def test_two_texts_of_one_formula(text, same):
    names = statement(GIVEN).names
    assert names.formula(text) is names.formula(same)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sin ▸x = 0", r"as in `sin\(x\)`"),
        ("sin^2 ▸x = 0", r"as in `sin\(x\)\^2`"),
        ("x ▸x = 0", "for a product$"),
        ("▸y[1] = 0", "not declared"),
        ("oo ▸= oo", "no number"),
        ("x ▸= oo", "only a limit"),
        ("x ▸> oo", "only a limit"),
        ("v ▸< oo", "only a limit"),
        ("limit(k*v, k) ▸= oo", "only a limit"),
        ("sum(k, k, 1, N) ▸= oo", "only a limit"),
        ("limit(k, k) ▸>= oo", "only a limit"),
        ("▸root(y, y, -oo, oo) = 0", "one finite end"),
        ("▸not convex(f)", "take comparisons"),
        ("x ▸> 0 or (x > 0 and convex(f))", "take comparisons"),
        ("▸not 2*u + 1 > 0 for u in eig(A)", "may be complex"),
        ("▸grad(f, v) = 0", "not known to be differentiable"),
        ("▸prox(f, 1, v) = 0", "not known to be convex"),
        ("proj(▸f, v) = 0", "name of a set"),
        ("▸proj(C, v, v) = 0", "2 arguments"),
        ("proj(C, ▸x) = 0", "needs a point"),
        ("convex(▸a)", "name of a function"),
        ("▸monotone(y : n -> f(y))", "a space to itself"),
        ("▸smooth(f, v)", "needs a scalar"),
        ("A▸[1] = 0", "an entry is"),
        ("A▸[1, v] = 0", "needs a scalar"),
        ("▸unit(v, n) = 0", "needs a scalar"),
        ("▸entries(v, i, n) = 0", "needs a scalar"),
        ("▸diag(A) = 0", "column vector"),
        ("▸dot(v, A) = 0", "one shape"),
        ("▸diff(A, v) = 0", "is no matrix"),
        ("▸diff_at(y, y, A) = 0", "is no matrix"),
        ("▸jacobian(y[1, 1], y, A) = 0", "is no matrix"),
        ("diff(x, ▸N) = 0", "vary freely"),
        ("▸coupled(0, 2, N, t, p, 1, p) = 0", "1 recurrences"),
        ("▸coupled(v, 1, N, t, p, 1, p) = 0", "needs a scalar"),
        ("▸coupled(0, 1, N, t, p, 1, v) = 0", "one recurrence"),
        ("a(k) = O(k*v) ▸as k -> oo", "needs a scalar"),
        ("a(k) <= O(k) ▸as k -> oo", "write `e = O"),
        ("▸o(x) = 0", "ends an equation"),
        ("Pr(z(k) > 0 ▸for k >= 1) = 0", "finitely many"),
        ("E(X | X ▸> 0) = 0", "is a time"),
        ("E(X ▸| X) = 0", "cannot be random"),
        ("E(X ▸| v) = 0", "needs a scalar"),
        ("▸independent(X)", "for a sequence"),
        ("▸known(X)", "2 arguments"),
        ("▸E(limit(z(k), k)) = 0", "infinitely many"),
        ("▸independent(X, sum(z(k), k, 1, oo))", "infinitely many"),
        *((f"▸E(integral({reader.replace('#', 'floor(1/y)')}, y, 0, 1)) = 0", "infinitely many")
          for reader in (
              "z(#)", "E(X | #)", "first(z(k), k, 1, #)", "recurrence(z(t), t, p, 0, 0, #)",
              "coupled(0, 1, #, t, p, 0, z(t))", "sum(z(k), k, #, 1)", "prod(z(k), k, 1, #)",
              "sup(z(k), k, 1, #)", "inf(z(k), k, 1, #)",
          )),
    ],
)  # fmt: skip
def test_what_is_refused_and_where(line, message):
    with pytest.raises(InputError, match=message) as caught:
        statement(GIVEN).names.formula(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


@pytest.mark.parametrize(
    "reader",
    ["a(floor(y))*X", "z(1)*y", "recurrence(z(t), t, p, 0, y, 3)", "sum(y*z(k), k, 1, N)"],
)
def test_a_real_variable_that_chooses_no_time_may_stand_in_a_mean(reader):
    assert not statement(GIVEN).names.term(f"E(integral({reader}, y, 0, 1))").is_random


@pytest.mark.parametrize(
    "form",
    [
        "recurrence(2*p, t, p, 0, {}, N)",
        "coupled(0, 1, N, t, p, {0}, q*p, q, 1, q)",
        "coupled(0, 2, N, t, q, 1, q, p, {0}, q*p)",
        "diff_at(y'*y, y, {})",
        "jacobian(2*y, y, {})",
    ],
)
def test_a_value_in_blocks_gives_the_term_that_would_be_read(form):
    names = statement("integer N | vector w : 2").names
    placed = substitute(names.term(form.format("w")), {names.term("w"): names.term("[1; N]")})
    assert placed is names.term(form.format("[1; N]"))
