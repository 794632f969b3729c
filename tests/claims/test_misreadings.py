"""Each slip gets one warning, and the statement that was meant gets none."""

from pathlib import Path

import pytest

from proofcheck.claims.misreadings import misreadings, with_integers_named
from proofcheck.claims.reader import Settings
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.statement import Statement
from proofcheck.running.targets import read_targets

MISREAD = {
    "real x | let y = 1 - x | show y > 0 for real x where x > 5": "`y` still uses the declared",
    "integer k | let y = k^2 | let z = y | show sum(z, k, 1, 3) = 14": "index `k` hides",
    "let k = 2 | let y = k^2 | show prod(y, k, 1, 3) = 36": "index `k` hides",
    "real x | let y = 2*x | let f(x) = x + y | show f(1) = 3": "parameter `x` hides",
    "integer t | let h = 1/t | let u(1) = 0 | let u(t + 1) = u(t) + h | show u(2) = 1": "`h` still",
    "real x | let y = x | show integral(y, x, 0, 1) = 1/2": "`y` still",
    "dim n | matrix A : n x n | real z | let y = z | show y < 1 for z in eig(A)": "`y` still",
    "integer k | sequence a | assume a(k) > 0 | show sum(a(k), k, 1, 3) > 0": "says nothing of it",
    "real x | assume x > 0 | show x^3 > 0 for real x": "`assume x > 0` says nothing",
    "let c = 2 | show c > 0 for real c": "hides the `let`",
    "integer j | sequence a | show sum(a(j), k, 1, 3) = 3*a(j)": "`j` stays fixed",
    "real x | show x^2 >= 0 for k >= 1": "nothing depends on `k`",
    "show x^2 > 5 for 0 < x < 1": "`for integer x`, and no integer",
    "show k < 0 for integer k where 3 < k and k < pi": "no integer",
    "let h = 0.5 | show k < 0 for h >= k > 0": "no integer",
    "show x < 0 for real x where 1 < x < 1": "range of `x` is empty",
    "show k < 0 for 5 <= k <= 1": "range of `k` is empty",
    "show x^2 >= x for 0 <= x <= 1": "only 0 and 1 are",
    "show t^2 >= t for 0 <= t < 1": "only 0 is",
    "show lam^2 >= lam for lam >= 0": "`for integer lam`",
    "show t >= 1 for t > 0": "`for integer t`",
    "real h | show t^2 >= t for 0 <= t <= h": "`for integer t`",
    "sequence a | assume a(k) > x for x <= 0 for k >= 1 | show a(1) > 0": "`for integer x`",
    "dim n | show sum(k, k, n, 1) <= 1": "run downwards",
    "show prod(k, k, 5, 2) = 1": "is empty, and is 1",
    "let M = [3, 0; 4, 0] | show norm(block(I(2)*M, 1, 1)) = 5": "partition of its rows",
    "let M = [3, 0; 4, 0] | show norm(block(M*I(2), 1, 1)) = 3": "partition of its columns",
    "matrix A : 2 x 2 | let f(X) = block(X, 1, 1) | show f(A) = A": "gives all of it",
    "real x, х | show x^2 + х > 0": "U+0445 CYRILLIC SMALL LETTER HA",
    "real A1, Α1 | show A1 = Α1": "GREEK CAPITAL LETTER ALPHA",
    "real \u00b5, \u03bc | show \u00b5 = \u03bc": "MICRO SIGN",
    "real x | show 2*x^1/2 = x": "`^(1/2)`",
    "real x | show x^-1/2 > 0": "`^(-1/2)`",
    "real x | let y = x^2 | show y' = 2*x": "transposes a scalar",
    "real a, b | show a != b != a": "only neighbours",
    "let e = exp(1) | show 2e-1 < 1": "write `2*e`",
    "real x, y | show diff(y^2, x) = 2*y": "does not contain `x`",
    "real x, y | assume y = x^2 | show diff(x*y, x) = 3*y": "`y` stays fixed",
    "real x | let y = x^2 | show diff_at(y, x, 3) = 6": "`y` still uses the declared",
    "show sin(30) = 1/2": "`30*pi/180`",
    "real x | assume x = 0 or 1/x > 1 | show x > 0": "does not hold at x = 0",
    "real x | show x < 0 or sqrt(x) >= 0": "does not hold at x = -1",
    "dim n | matrix A : n x n | show block(kron(A, I(2)), 1, 1) = A": "2 blocks of size n",
}
MEANT = [
    "real x | let y = x^2 | show diff(x*y, x) = 3*y and diff_at(t^2, t, x) = 2*x",
    "real x | assume x = 0 or 1/(1 + x^2) < 1/2 | show sin(3) > 0",
    "dim n | matrix A : n x n | show block(kron(I(2), A), 1, 1) = A",
    "real x | let y(x) = 1 - x | show y(x) < 0 for real x where x > 5",
    "integer k | assume k >= 1 | show sum(k, k, 1, k) >= 1",
    "integer k | let y = k^2 | show sum(j*y, j, 1, 3) = 6*y",
    "integer k | assume k >= 1 | show k^2 >= k for k >= 1",
    "integer j | sequence a | show sum(a(j), k, 1, j) = j*a(j)",
    "real c | dim n | show sum(c, k, 1, n) = n*c",
    "show 2^k > k for k >= 0",
    "show t^2 >= t for t >= 1",
    "show k^2 < 5 for 1 <= k <= 2",
    "show x^2 >= x for integer x where 0 <= x <= 1",
    "sequence a | show a(x) = a(x) for 0 <= x <= 1",
    "show (-1)^u <= 1 for u >= 0",
    "show x >= 1 for real x where 1 <= x <= 1",
    "dim n | show sum(k, k, 1, 0) + sum(k, k, -n, 0) <= 0",
    "let M = [3, 0; 4, 0] | show block([1, 0; 0, 1]*M, 1, 1) = 3",
    "dim n | matrix A : n x n | show block([A, A]*[A, A; A, A], 1, 2) = 2*A^2",
    "real x, х | show x = x",
    "real v, ν | show v = ν",
    "real x | show x^3/2 + 1/2*x - x^2 + x^(1/2) + x^(1)/2 > 0",
    "dim n | vector x : n | show (x'*x)' = x'*x",
    "real a | show [a, a]' = [a; a] and a != 1",
    "let e = exp(1) | show 1e-1 + 2e-8 < e",
]


def warnings_of(text, verdict="refuted"):
    lines = text.split(" | ")
    Statement(lines)
    return misreadings(lines, verdict)


@pytest.mark.parametrize("text", MISREAD)
def test_a_slip_is_named(text):
    (warning,) = warnings_of(text)
    assert MISREAD[text] in warning


@pytest.mark.parametrize("text", MEANT)
def test_what_was_meant_gets_no_warning(text):
    assert warnings_of(text) == []


def test_a_proof_needs_no_hypothesis_that_it_could_not_see():
    assert warnings_of("real x | assume x > 0 | show x^2 >= 0 for real x", "proved") == []


def test_the_examples_get_no_warning():
    claims = read_targets([str(Path(__file__).parents[2] / "examples")], Settings())
    assert len(claims) > 300
    warned = [claim.name for claim in claims if misreadings(claim.statement(), claim.expected)]
    assert warned == ["each_part_is_defined"]  # the example of that very trap


def test_a_bound_integer_is_spelt_out():
    lines = ["dim n", "show j <= k for 1 <= j <= k for n <= k", "show x = x for real x"]
    spelt = "show j <= k for integer j where 1 <= j <= k for integer k where n <= k"
    assert with_integers_named(lines) == [spelt]


@pytest.mark.parametrize(("slip", "meant"), [("sin x", "`sin(x)`"), ("cos^2(x)", "`cos(x)^2`")])
def test_a_function_without_brackets_is_refused_with_its_spelling(slip, meant):
    with pytest.raises(InputError) as refusal:
        Statement(["real x", f"show {slip} = 0"])
    assert meant in str(refusal.value)
