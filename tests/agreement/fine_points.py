"""Certificates on either side of the lines that docs/certificates.md draws in detail."""

ACCEPTED, REJECTED = [], []


def step(rule, shows="1 = 1", **fields):
    return {"rule": rule, "shows": shows} | {k.rstrip("_"): v for k, v in fields.items()}


def certificate(text, *steps, **evidence):
    """Lines are parted by ` | `. Without a `show`, it shows what its last step does."""
    lines = text.split(" | ") if text else []
    if not any(line.startswith("show") for line in lines):
        lines.append(f"show {steps[-1]['shows'] if steps else '1 = 1'}")
    evidence["steps"] = [{"id": number} | each for number, each in enumerate(steps, 1)]
    verdict = "refuted" if "point" in evidence else "proved"
    return {"format": 1, "name": "c", "verdict": verdict, "statement": lines, "evidence": evidence}


def contrast(build, accepted, *rejected):
    ACCEPTED.append(build(accepted))
    REJECTED.extend(map(build, rejected))


def texts(template, *choices):
    """A statement without steps, with each choice in place of `{}`. Only the first is accepted."""
    contrast(lambda choice: certificate(template.format(choice)), *choices)


def same(declared, assumed, *shown):
    texts(f"{declared} | assume {assumed} | show {{}}", *shown)


def needs(template, steps, *choices):
    contrast(lambda choice: certificate(template.format(choice), *steps), *choices)


def lemma(lines, given, template, *choices):
    lemmas = [{"name": "l", "statement": [*lines.split(" | "), "show 1 = 1"], "steps": []}]
    use = step("lemma", name="l", with_=given)
    contrast(lambda choice: certificate(template.format(choice), use, lemmas=lemmas), *choices)


def evaluated(declared, facts, *shown):
    known = [step("known", fact) for fact in facts]
    text, cited = " | ".join([declared, *(f"assume {f}" for f in facts)]), [1, 2][: len(facts)]
    contrast(lambda f: certificate(text, *known, step("evaluate", f, from_=cited)), *shown)


# Reading
contrast(lambda name: certificate("") | {"name": name}, "é_1", "a b", "1a")
texts("real x | show x {}", "= x", "== x", "= x # the same")
texts("show I = {}", "1", "I")
texts("vector v : 2 | show [v; 0] = [v; {}]", "zeros(1, 1)", "0")
texts("dim n | matrix A : n x n | integer k | assume defined(A^{})", "(k^2)", "(2^k)")
texts("function f : 1{} | assume grad(f, 0) > 0", ", smooth(1)", ", convex")
texts("{} | show 1 = 1 for k >= 1", "integer k", "real k", "let k = 1")
texts("integer k, m | show 1 = 1 for {}", "1 <= k <= m", "k >= m", "k >= k")
texts("{} | show defined(proj(C, 1))", "set C : 1, convex", "map C : 1 -> 1")
texts("real x | let p = if({}, 1, 0)", "x > 0", "k > x for k >= 1")

# The same term
same(
    "real x",
    "k - 1/2 > x for integer k",
    "k + (-0.5) > x for integer k",
    "x < k - 1/2 for integer k",
)
same("real x", "k + x + 1 > 0 for integer k", "[k] + x + I(1) > 0 for integer k",
     "(k + x) + 1 > 0 for integer k", "k' + x + 1 > 0 for integer k")  # fmt: skip
same("real x", "k > x for some real k where k > 1", "k > 1 and k > x for some real k",
     "k > x and k > 1 for some real k")  # fmt: skip
same("real x", "k > 0 for 1 <= k <= 1/x", "defined(1/x)", "x != 0")
same("sequence a", "limit(a(k), k) = oo", "a(k) >= M for large k for real M",
     "a(k) > M for large k for real M")  # fmt: skip
same("sequence a", "sum(a(k), k, -oo, oo) = 1", "sum(a(-k), k, 1, oo) + sum(a(k), k, 0, oo) = 1",
     "sum(a(-k), k, 0, oo) + sum(a(k), k, 1, oo) = 1")  # fmt: skip
same("sequence a", "integral(exp(x), x, 0, oo) = oo",
     "integral(exp(x), x, 0, t) >= M for real t where t >= N"
     " for some real N for real M")  # fmt: skip
same("sequence a", "a(k) = 1 + a(2) + O(1/k) as k -> oo", "a(k) - 1 - a(2) = O(1/k) as k -> oo")

# Values
lemma("real x | function f : 1 | assume f(1/x) > 3", {"x": "y", "f": "t -> c", "unused": "0"},
      "real y, c | assume y != 0 and {} > 3", "if(defined(1/y), c, c)", "c")  # fmt: skip
lemma("real x | sequence a | assume a(x) > 3", {"x": "y", "a": "k -> c"},
      "real y, c | assume floor(y) = y and {} > 3", "if(floor(y) = y, c, 1/0)", "c")  # fmt: skip
lemma("sequence a | assume defined(sum(a(k), k, 1, oo))", {"a": "k -> 1/k^2"},
      "assume defined(sum(1/k^2, k, 1, oo)) | assume defined(1/k^2) for {}",
      "k >= 1", "1 <= k")  # fmt: skip
contrast(lambda v: certificate("vector v : 3 | show v = 0", point={"v": v}), "[1; 0; 0]", "[1; 0]")

contrast(lambda n: certificate("dim n | show n = 1", point={"n": n}), "1000", "0")

# Plain
texts("dim n | matrix P, W : n x n | assume P > 0 | show {} >= 0", "W'*P*W", "W'*(P*W)")
texts("real x | assume x > 0 | show if(x > 0, 1, {}) > 0", "x", "-1")
texts("integer n | show sum({}, k, 0, n) >= 0", "k^2", "k")
texts("integer n | show sum(k + k, k, 0, n) = sum({})", "k + k, k, 0, n + 0", "2*k, k, 0, n")
texts("assume 0 > 0 | show {}", "defined(2/0)", "2/0 = 2/0")
texts(
    "real x | assume x = 0 and det(x) = 0 | show defined(if({}, 1/x, 2))", "x != 0", "invertible(x)"
)

# Rules
needs("integer m | assume defined({})", [step("domain", "1 <= m", term="first(k > 2, k, 1, m)")],
      "first(k > 2, k, 1, m)", "m")  # fmt: skip
needs("integer n | assume {} | let x(0) = 1 | let x(t + 1) = 2*x(t)",
      [step("unfold", "x(n) = 2*x(n - 1)", term="x(n)")],
      "n > 0 and n >= 1", "n > 0", "n >= 1")  # fmt: skip
_PAIR = "for vector v : 2 where A*u = a*u - b*v and A*v = b*u + a*v and u'*u + v'*v > 0"
for _complex, *_real in [
    ("im(l*l) > 1", "0*(a*a - b*b) + (a*b + b*a) > 1", "a*b + b*a > 1"),
    ("l > 1", "b = 0 and a > 1", "a > 1"),
    ("l != 1", "(a - 1)^2 + (b - 0)^2 > 0", "a != 1 or b != 0"),
    ("re(2/l) > 1", "2*(a/(a^2 + b^2)) - 0*(-b/(a^2 + b^2)) > 1"),
]:
    _over = f"{_complex} for l in eig(A)"
    needs(f"matrix A : 2 x 2 | assume {{}} {_PAIR} for vector u : 2 for real b for real a",
          [step("eigenvalues", _over, of=_over)], *_real)  # fmt: skip
for _f, *_slopes in [
    ("a/x", "-(a/x/x)", "-a/x^2"),
    ("log(a*x)", "1/(a*x)*a", "1/x"),
    ("0*exp(x) + sin(x)", "cos(x)", "0*exp(x) + cos(x)"),
]:
    needs(f"real a, b, c | assume b < c | assume defined({_f}) for real x where b <= x <= c"
          " | assume {} >= 0 for real x where b < x < c",
          [step("monotone", function=f"x -> {_f}", low="b", high="c")], *_slopes)  # fmt: skip
for _e, *_differentials in [
    ("abs(u)", "if(u = 0, abs(h), u'*h/abs(u))", "if(u = 0, abs(h), u*h/abs(u))"),
    ("min(u, a)", "if(u - a = 0, min(h, 0), if(u != a and defined(h + 0), if(u < a, h, 0), 1/0))"),
    ("floor(u)", "if(floor(u) != u, if(defined(h), 0, 1/0), 1/0)", "0"),
    ("if(u > a, u, a)", "if(defined(h), if(u - a = 0, if(u = a and h = 0, h, 1/0),"
                        " if(u - a != 0, if(u > a, h, 0), 1/0)), 1/0)"),
]:  # fmt: skip
    needs("real u, a, G | assume {} = G'*h for real h",
          [step("differentiate", f"diff({_e}, u) = G", term=f"diff({_e}, u)", as_="G", kinks=1)],
          *_differentials)  # fmt: skip
contrast(lambda f: certificate("", step("box", f, tree=[0])),
         "x < 2 for 0 <= x <= 1", "x < 2 for real x where x >= 0 and x <= 1")  # fmt: skip
_ROOT = {"term": "root(x, x, -1, 2)", "cuts": [], "low": "1/2", "high": "-1/2"}
contrast(lambda f: certificate("", step("root", f, **_ROOT)),
         "root(x, x, -1, 2) < 0.6", "root(x, x, -1, 2) > 0.4")  # fmt: skip
_SERIES = "sum(binomial(2*k, k)/(4^k*(k + 1)), k, 0, oo)"
_BOUND = step("pieces", f"{_SERIES} < 3", term=_SERIES, order=3)
contrast(lambda cuts: certificate("", _BOUND | {"cuts": cuts}), ["16"], ["15"], [])
evaluated("function f : 1", ["f(y) = f(y - 1) + 1 for real y where y > 0", "f(0) = 0"],
          "f(1) = 1", "f(2) = 2")  # fmt: skip
evaluated("real x", [], "k > 0 for 2 >= k >= 1", "k > 0 for 0 < k < 3", "l > 0 for l in eig(I(2))")

# Null events
_IS_SURE = [step("known", "known(w, 0)", id=2)]
for _choices in [
    ("y > X for some integer y", "y > X for some real y"),
    ("E(y*X) > X for some real y", "y*E(X) > X for some real y"),
]:
    contrast(lambda f: certificate(f"random real X | assume {f}",
                                   step("obtain", of=f, fix="w", steps=_IS_SURE)),
             *_choices)  # fmt: skip


def at_values(general, special, f, a):
    lines = ["function f : 1", "real a", f"assume {general}", "show 1 = 1"]
    lemmas = [{"name": "l", "statement": lines, "steps": []}]
    use = step("lemma", name="l", with_={"f": f"x -> {f}", "a": a})
    return certificate(f"random real X | assume {special.format(f=f, a=a)}", use, lemmas=lemmas)


for _forms in [
    ("f(x) > a for real x", "{f} > {a} for real x"),
    ("f(x) > a for some real x", "{f} > {a} for some real x"),
    ("lipschitz(f, a)", "lipschitz(x : 1 -> {f}, {a})"),
]:
    ACCEPTED += [at_values(*_forms, "x*E(X)", "X"), at_values(*_forms, "E(x*X)", "1")]
    REJECTED.append(at_values(*_forms, "E(x*X)", "X"))
ACCEPTED.append(at_values("f(x) > a for integer x", "{f} > {a} for integer x", "E(x*X)", "X"))
_COIN = {"variables": [{"name": "A"}], "outcomes": [["1/2", "0"], ["1/2", "1"]]}
_FALSE = "function f : 1 | random real X | assume f(x) + X = X + f(x) for real x | show 1 = 0"
contrast(lambda f: certificate(_FALSE, point={"f": f, "X": "A"}, tree=_COIN),
         "x -> x*E(A)", "x -> E(x*A)")  # fmt: skip
