"""Random claims over the whole language.

A form is a law, or a near miss of one. Its places are filled with random terms, and one letter
stands for one term throughout: `a b c` are scalars, `u v` vectors, `P Q` square matrices, `s t`
terms in a bound `k`, `p q` terms in a bound real `y`, `r m` random terms, and `i j` small numbers.
Half of the claims then get one token changed.
"""

import re

from soundness.fuzz_mutations import changed_token

_SIGNS = ["=", "!=", "<", "<=", ">", ">=", "<=", ">="]
_OF_ONE = [
    "(-#)", "#^2", "abs(#)", "sqrt(#)", "exp(#)", "log(#)", "(1/#)", "floor(#)", "ceil(#)",
    "sign(#)", "sin(#)", "cos(#)", "tan(#)", "atan(#)", "tanh(#)", "sinh(#)", "cosh(#)", "#^(1/2)",
]  # fmt: skip
_OF_TWO = ["(# + #)", "(# - #)", "(#*#)", "(#/#)", "min(#, #)", "max(#, #)", "if(# > 0, #, 1)"]
_SCALAR = [*_OF_ONE, *_OF_TWO, *_OF_TWO[:3] * 3]
# For each sort, its leaves and the forms that build it. `#` is a term of the same sort.
_SORTS = {
    "abc": (["x", "x", "w", "w", "N", "1", "2", "(1/2)", "(-1)", "0"], [*_SCALAR, "(#)^(#)"]),
    "uv": (["g", "h"], ["(# + #)", "(# - #)", "(x*#)", "(A*#)", "(# .* #)", "ones(n)"]),
    "PQ": (
        ["A", "A", "B", "B", "S", "I(n)"],
        ["(# + #)", "(# - #)", "(#*#)", "(#')", "inv(#)", "pinv(#)", "(x*#)", "(g*h')", "diag(g)"],
    ),
    "st": (["k", "k", "d(k)", "x", "1", "2^k"], [*_OF_TWO[:4], "#^2", "abs(#)", "(1/(# + 1))"]),
    "pq": (["y", "y", "y", "x", "2"], _SCALAR),
    "rm": (["X", "Y", "z(1)", "z(2)", "x"], [*_OF_TWO[:3], "abs(#)", "#^2", "E(# | 1)"]),
    "ij": (["0", "1", "1", "2", "2", "3"], []),
    "?": (_SIGNS, []),
}
_DECLARED = {
    "n": "dim n",
    "x": "real x",
    "w": "real w",
    "N": "integer N",
    "d": "sequence d",
    "g": "vector g : n",
    "h": "vector h : n",
    "A": "matrix A : n x n",
    "B": "matrix B : n x n",
    "S": "matrix S : n x n, symmetric",
    "f": "function f : n, convex",
    "e": "function e : n, smooth(2)",
    "F": "map F : n -> n, monotone, lipschitz(1)",
    "C": "set C : n, convex",
    "X": "random real X",
    "Y": "random real Y",
    "z": "random sequence z",
}
# What stands before `=>` is assumed, and `;;` ends a `let`.
FORMS = {
    "scalars": [
        "$a $? $b", "$a $? $b => $b $? $c", "$a^2 + $b^2 >= 2*$a*$b", "$a/$a = 1",
        "($a + $b)^2 = $a^2 + 2*$a*$b + $b^2", "$a > 0 => $a + 1/$a >= 2", "exp($a) >= 1 + $a",
        "sqrt($a^2) = abs($a)", "$a > 0 => log($a) <= $a - 1", "abs($a + $b) <= abs($a) + abs($b)",
        "$a < $b and $c > 0 => $a*$c < $b*$c", "max($a, $b) + min($a, $b) = $a + $b",
        "$a > 0 => $a^$b*$a = $a^($b + 1)", "floor($a) <= $a", "0 <= x <= 1 => $a $? $i",
    ],
    "connectives": [
        "$a $? $b or $a $? $b", "$a $? 0 or $b $? 0 => $a*$b $? 0", "not $a $? $b => $a $? $b",
        "$a*$b = 0 => $a = 0 or $b = 0", "not ($a > $b and $b > $a)", "$a = 0 or 1/$a^2 > 0",
        "not $P >= 0 => $P != 0", "invertible($P) or det($P) = 0", "y > $a for some real y",
        "$p $? $i for real y where 0 <= y <= 1", "$s $? 0 for $i <= k <= $j",
    ],
    "vocabulary": [
        "sin($a)^2 + cos($a)^2 = 1", "tan($a)*cos($a) = sin($a)", "abs(sin($a)) <= abs($a)",
        "cosh($a)^2 - sinh($a)^2 = 1", "atan($a) < pi/2", "sin(2*$a) = 2*sin($a)*cos($a)",
        "$a <= ceil($a) < $a + 1", "sign($a)*$a = abs($a)", "ceil($a) $? floor($a)",
        "N >= $j => binomial(N, $i) $? N", "N >= 0 => binomial(N, $i) = binomial(N, N - $i)",
        "N >= 0 => factorial(N + 1) = (N + 1)*factorial(N)", "sin(pi/$i) $? cos(pi/$j)",
    ],
    "matrices": [
        "$P $? $Q", "($P*$Q)' = $Q'*$P'", "trace($P*$Q) = trace($Q*$P)", "$P'*$P >= 0",
        "invertible($P) => $P*inv($P) = I", "det($P*$Q) = det($P)*det($Q)", "dot($u, $v) $? 0",
        "$P >= 0 => $u'*$P*$u >= 0", "norm($u + $v) <= norm($u) + norm($v)", "$u[1] $? $v[1]",
        "$P >= $Q => trace($P) >= trace($Q)", "$P > 0 => inv($P) > 0", "fro($P) >= norm($P)",
        "[$P, 0; 0, $Q]' = [$P', 0; 0, $Q']", "det([$a, $b; $b, $c]) $? 0",
        "abs(lam) <= norm($P) for lam in eig($P)", "sum(lam, lam, eig($P)) = trace($P)",
    ],
    "products": [
        "kron($P, $Q)' = kron($P', $Q')", "trace(kron($P, $Q)) = trace($P)*trace($Q)",
        "vec($P*$Q) = kron(I(n), $P)*vec($Q)", "dot(vec($P), vec($Q)) = trace($P'*$Q)",
        "$P*pinv($P)*$P = $P", "pinv($P*$Q) = pinv($Q)*pinv($P)", "eigmin($P) <= eigmax($P)",
        "eigmin($P'*$P) >= 0", "eigmin([$a, $i; $i, $j]) $? $a", "pinv($a)*$a $? 1",
        "$P >= 0 => eigmax($P) <= trace($P)", "kron($u, $v) = vec($v*$u')",
    ],
    "sums": [
        "N >= 0 => sum($s + $t, k, 1, N) = sum($s, k, 1, N) + sum($t, k, 1, N)",
        "sum($s, k, $i, $j) $? $a", "N >= $i => sum($s^2, k, 1, N) >= 0", "sum(k, k, 1, N) $? N",
        "N >= 0 => sum(k, k, $i, N) = N*(N + 1)/2", "prod($s, k, $i, N) $? 0",
        "N >= 1 => sup($s, k, 1, N) >= inf($s, k, 1, N)", "sum(1/$i^k, k, 0, oo) $? $j",
        "sum(1/k^$i, k, 1, oo) $? $j", "sum(x*$s, k, 1, N) = x*sum($s, k, 1, N)",
    ],
    "sequences": [
        "let R(0) = $a;; let R(k + 1) = R(k) + $s;; R($i) $? $b",
        "let R(0) = $i;; let R(k + 1) = R(k)/2 + $j;; N >= 0 => R(N) $? $i",
        "let R(0) = 1;; let R(k + 1) = x*R(k);; N >= $i => R(N) = x^N",
        "let R(0) = 0;; let U(0) = $i;; let R(k + 1) = U(k);; let U(k + 1) = R(k) + $s;; U(3) $? 2",
        "d(k + 1) $? d(k) for k >= 0 => d($i) $? d($j)", "$s $? $t for k >= $i",
        "d(k) $? $i for k >= 1 => d($j) $? 0", "k^$i $? $j*k for large k",
        "k^$i + $j = O(k^$j) as k -> oo", "$j/k^$i = o(1) as k -> oo",
    ],
    "functions": [
        "2*f(($u + $v)/2) <= f($u) + f($v)", "f($u) $? f($v)", "minimizer($u, f) => f($u) $? f($v)",
        "e($u) <= e($v) + grad(e, $v)'*($u - $v) + $i*norm($u - $v)^2",
        "norm(grad(e, $u) - grad(e, $v)) <= $i*norm($u - $v)", "(F($u) - F($v))'*($u - $v) $? 0",
        "f(prox(f, $i, $u)) <= f($u)", "proj(C, $u) in C", "$u in C => proj(C, $u) $? $u",
        "subgradient(g, f, h) => f($u) >= f(h) + g'*($u - h)", "smooth(e, $i)", "lipschitz(F, $i)",
    ],
    "probability": [
        "E($r + $m) = E($r) + E($m)", "E($r*$m) = E($r)*E($m)", "E($r^2) $? E($r)^2",
        "E(E($r | $i) | $j) = E($r | $j)", "E($r*$m | $i) = $r*E($m | $i)", "known($r, $i)",
        "$r >= 0 => E($r) $? 0", "Pr($r $? $m) $? 1", "Pr(abs($r) >= $i) <= E(abs($r))/$i",
        "independent(X, Y) => E(X*$r) = E(X)*E($r)", "abs(E($r)) <= E(abs($r))",
        "known(first(z(k) > 0, k, 0, $i), $j)", "E($r) = 0 => $r $? 0",
    ],
    "calculus": [
        "diff_at($p + $q, y, x) = diff_at($p, y, x) + diff_at($q, y, x)", "diff_at($p, y, $i) $? 0",
        "diff(x^$i, x) = $i*x^($i - 1)", "diff($a*x, x) = $a", "defined(diff($a + x, x))",
        "diff(g'*$P*g, g) = ($P + $P')*g", "diff(sin(x)*$a, x) $? cos(x)*$a",
        "diff(trace($P*A), A) = $P'", "diff(diff(x^$i, x), x) $? 0",
    ],
    "limits": [
        "limit(($i*k + $j)/(k + 1), k) = $i", "limit($i^k, k) $? $j", "limit($a/k, k) = 0",
        "limit(k^$i, k) = oo", "limit(k*sin($i/k), k) $? $j", "limit((-1)^k/k^$i, k) $? 0",
        "integral(y^$i, y, 0, x) = x^($i + 1)/($i + 1)", "integral($p, y, $i, $j) $? $j",
        "integral(1/y^$i, y, $j, oo) < oo", "integral(x*y, y, -$i, $j) $? 0",
        "root(y^2 - $i, y, 0, $j) $? 1",
    ],
}  # fmt: skip


def random_term(rng, letter, depth):
    leaves, forms = next(sort for letters, sort in _SORTS.items() if letter in letters)
    if not (depth and forms):
        return rng.choice(leaves)
    return re.sub("#", lambda _: random_term(rng, letter, rng.randrange(depth)), rng.choice(forms))


def random_claim(rng, theme):
    """The lines of a statement. A few are ill formed."""
    terms = {}

    def filled(match):
        if match[1] == "?" or match[1] not in terms:
            terms[match[1]] = random_term(rng, match[1], rng.choice((0, 0, 1, 1, 2)))
        return terms[match[1]]

    *lets, text = re.sub(r"\$(.)", filled, rng.choice(FORMS[theme])).split(";; ")
    if rng.random() < 0.5:
        text = changed_token(rng, text.replace("=>", "⇒"), ["x", "w"]).replace("⇒", "=>")
    *assumed, shown = text.split(" => ")
    lines = [*lets, *(f"assume {each}" for each in assumed), f"show {shown}"]
    names = set(re.findall(r"\w+", " ".join(lines)))
    names |= {"n"} if any(" n" in _DECLARED.get(name, "") for name in names) else set()
    return [line for name, line in _DECLARED.items() if name in names] + lines
