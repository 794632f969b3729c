"""Valid certificates for the fuzzer to change.

One that is named after a rule rests on that rule alone.
"""

import json
from pathlib import Path

from kernel.writing import by, proof, refutation, step

from proofcheck.kernel.certificate import read_certificate
from proofcheck.kernel.rules.lemmas import axioms, textbook_fact

CONVEX = "dim n | function f : n, convex | vector v, w : n | "
PAIR = "let p(0) = 0 | let q(0) = 1 | let p(k + 1) = q(k) | let q(k + 1) = p(k + 1) + p(k) | "
_ABOVE = "f(y) >= f(v) for vector y : n"
_SOME = "x > y^2 for some real y"
RANDOM = "real c | integer k | random real X, Y | random sequence z | "
_TREE = {
    "variables": [{"name": "A", "time": 1}, {"name": "B"}],
    "outcomes": [["1/2", "1", "0"], ["1/4", "-1", "2"], ["1/4", "-1", "-2"]],
    "repeats": {"name": "u", "depth": 2, "values": [["1/3", "2"], ["2/3", "-1"]]},
}


def _from_class(declared, relation, pairwise, shown):
    """The definition of a class, at v and w."""
    general = f"{pairwise} for vector z : n for vector y : n"
    return proof(
        f"dim n | {declared} | vector v, w : n | show {shown}",
        step("definition", general, of=relation),
        step("specialise", shown, of=general, at=["v", "w"]),
    )


def _tabled(text, kind, constants, *rows):
    table = {"class": kind, "constants": constants, "rows": [row.split() for row in rows]}
    return refutation(text, {"f": "f"}, tables={"f": table})


def _on_tree(lines):
    return refutation(
        RANDOM + lines, {"c": "2", "k": "1", "X": "A", "Y": "B", "z": "u"}, tree=_TREE
    )


def _using(lemma, shown, given):
    record = by("lemma", shown, name="l", with_=given)
    record["evidence"]["lemmas"] = [{"name": "l", "statement": lemma.split(" | "), "steps": []}]
    return record


_RECORDS = {
    "definition": by(
        "definition", f"{CONVEX}assume minimizer(v, f) | show {_ABOVE}", of="minimizer(v, f)"
    ),
    "witness": by("witness", "show k^2 > 5 for some integer k where 1 <= k <= 3", at="3"),
    "obtain": by(
        "obtain", f"real x | assume {_SOME} | show x > 0", of=_SOME, fix="z",
        steps=[step("algebra", "x > 0", as_="(x - z^2) + z^2")],
    ),
    "for_large": proof(
        "show k >= 3 for large k",
        step("witness", "k >= 3 for integer k where k >= m for some integer m", at="3"),
        step("definition", "k >= 3 for large k", of="k >= 3 for large k"),
    ),
    "lipschitz": _from_class(
        "map F : n -> n, lipschitz(2)", "lipschitz(F, 2)",
        "norm(F(y) - F(z)) <= 2*norm(y - z)", "norm(F(v) - F(w)) <= 2*norm(v - w)",
    ),
    "smooth": _from_class(
        "function f : n, smooth(3)", "smooth(f, 3)",
        "norm(grad(f, y) - grad(f, z)) <= 3*norm(y - z)",
        "norm(grad(f, v) - grad(f, w)) <= 3*norm(v - w)",
    ),
    "projection": _from_class(
        "set C : n, convex", "projection(C)",
        "(y - proj(C, y))'*(proj(C, z) - proj(C, y)) <= 0",
        "(v - proj(C, v))'*(proj(C, w) - proj(C, v)) <= 0",
    ),
    "prox": by(
        "textbook",
        f"{CONVEX}let p = prox(f, 2, v) | "
        "show 4*f(p) + (p - v)'*(p - v) <= 4*f(w) + (w - v)'*(w - v)",
        name="prox_minimizes", with_={"n": "n", "h": "f", "x": "v", "u": "w", "t": "2"},
    ),
    "coupled_step": by(
        "unfold", f"integer T | assume T >= 0 and T + 1 > 0 | {PAIR}show q(T + 1) = q(T) + p(T)",
        term="q(T + 1)",
    ),
    "coupled_value": by("evaluate", f"{PAIR}show q(5) > p(5) + 2"),
    "entry": proof(
        "dim n | integer i | vector v, w : n | assume 1 <= i <= n | "
        "show (2*v + w)[i] = 2*v[i] + w[i]"
    ),
    "entrywise": by("evaluate", "show sum(([k; 2] .* [3; k] ./ [1; k])[1], k, 4, 5) > 20"),
    "diagonal": by("evaluate", "show sum(diag(entries(i*k, i, 2) + [k; 1]), k, 3, 4) > 9*I"),
    "law": proof(
        "function f : 1 | assume f(y) = f(-y) for real y | assume f(1) = 0 | show f(-1) < 1",
        step("known", "f(y) = f(-y) for real y"), step("known", "f(1) = 0"),
        step("evaluate", "f(-1) < 1", from_=[1, 2]),
    ),
    "partial_sequence": _using(
        "sequence a | show a(k) = a(k) for integer k where k > 0",
        "show 1/k = 1/k for integer k where k > 0", {"a": "k -> 1/k"},
    ),
    "function_value": _using(
        "function g : 1 | real x | assume g(1/x) > 0 | show defined(1/x)",
        "real z | assume z > 0 | show defined(1/z)", {"g": "y -> 2", "x": "z"},
    ),
    "formula_point": refutation(
        "function f : 1 | real x | assume f(x) > 1 | show f(2*x) <= 2*f(x)",
        {"f": "y -> y^2", "x": "3"},
    ),
    "table_smooth": _tabled(
        "function f : 1, strongly convex(1), smooth(3) | show f(1) <= f(0) + grad(f, 0)",
        "smooth", ["1", "3"], "0 0 0", "1 1 2",
    ),
    "table_convex": _tabled(
        "function f : 1, strongly convex(0), lipschitz(2) | show f(1) <= f(0)",
        "convex_lipschitz", ["2"], "0 0 0", "1 1 2",
    ),
    "table_map": _tabled(
        "map f : 2 -> 2, cocoercive(1/2) | show f([1; 0]) = f([0; 0])",
        "cocoercive", ["1/2"], "[0;0] [0;0]", "[1;0] [1;1]",
    ),
    "table_set": _tabled(
        "set f : 1, convex | show proj(f, 3) = proj(f, 0)", "projection", [], "0 1", "3 2"
    ),
    "linearity": by(
        "linearity", RANDOM + "show E(z(k)*X + c*Y|k) = z(k)*E(X|k) + c*E(Y|k)",
        term="E(z(k)*X + c*Y|k)",
    ),
    "mean_monotone": by(
        "textbook", RANDOM + "assume X >= c | show E(X - c|k) >= 0",
        name="mean_monotone", with_={"n": "1", "k": "k", "X": "X - c"},
    ),
    "known_by_form": proof(
        RANDOM + "show known(z(first(z(j) > c, j, 0, 1)) + sum(z(j - 1), j, 0, 2), 1)"
    ),
    "stopped_by_form": proof(
        RANDOM + "let s = first(z(j) > c, j, 0, 3) | show known(if(s >= 1, 2, 0) + min(1, s), 0)"
    ),
    "independent_by_form": proof(
        RANDOM + "assume independent_of(X, 1) | show independent(X^2, z(1) + c)"
    ),
    "or_by_form": proof("real x, y | assume x > 0 | show x >= 0 or y/x > 2"),
    "slope_beside_a_kink": by(
        "differentiate",
        "real x | assume x > 0 | show diff(abs(x) + sin(2*x), x) = x/abs(x) + 2*cos(2*x)",
        term="diff(abs(x) + sin(2*x), x)", as_="x/abs(x) + 2*cos(2*x)",
    ),
    "slope_value": by("evaluate", "show diff_at(max(y, 2)*atan(y), y, 3) > 3/2"),
    "angles": by("evaluate", "show tan(1) + sinh(1) > ceil(cosh(1))*sign(cos(2)) + binomial(4, 3)"),
    "kronecker": by("evaluate", "show kron([1, 2], [3; 4]) = [vec([3, 4]), 2*ones(2) + [4; 6]]"),
    "pseudoinverse": by("evaluate", "show dot(pinv([1, 2; 2, 4]), [1, 0; 3, 1]) = 11/25"),
    "extremes": by("evaluate", "show eigmin([2, 1; 1, 3]) + fro([1, 2]) < eigmax([4, 1; 1, 0])"),
    "tree_means": _on_tree("assume E(X) = 0 and known(X, k) | show E(Y^2|k) <= c*Pr(z(2) > 0) + 3"),
    "tree_stop": _on_tree("assume independent(X, z(1)) | show E(first(z(j) > 0, j, 1, 2)) < 5/3"),
}  # fmt: skip

_AREA = "integral(x, x, 0, 1)"
_DOUBLED = "let x(0) = 1 | let x(t + 1) = 2*x(t) | "
# The kernel takes about a millisecond for each.
_SMALL = {
    "known": by("known", "real x | assume x > 0 | show 1/x > 0"),
    "known_power": by("known", "real x, y | assume x > 0 | show x^y >= 0"),
    "known_matrix": by("known", "dim n | matrix A : n x n | show A'*A >= 0"),
    "domain": by("domain", "real x | assume log(x) < 1 | show x > 0", term="log(x)"),
    "domain_root": by("domain", "real x | assume sqrt(x) < 1 | show x >= 0", term="sqrt(x)"),
    "cases": by("cases", "real x | show x > 0 or x <= 0", on="x > 0", then=[], otherwise=[]),
    "alternatives": by(
        "alternatives", "real x | assume x > 0 or x < 0 | show x != 0", of="x > 0 or x < 0"
    ),
    "generalise": by("generalise", "show x >= 0 for real x where x > 0", fix=["y"], steps=[]),
    "specialise": by(
        "specialise", "sequence a | assume a(k) > 0 for k >= 1 | show a(2) > 0",
        of="a(k) > 0 for k >= 1", at=["2"],
    ),
    "witness": by("witness", "show k > 1 for some integer k where 0 <= k <= 2", at="2"),
    "obtain": by(
        "obtain", "real x | assume x > 0 for some real y | show x >= 0",
        of="x > 0 for some real y", fix="z", steps=[],
    ),
    "definition": by("definition", "real c | show minimizer(0, y : 1 -> y^2)",
                     of="minimizer(0, y : 1 -> y^2)"),
    "eigenvalues": by(
        "eigenvalues", "real c | show abs(u) >= 0 for u in eig(c)", of="abs(u) >= 0 for u in eig(c)"
    ),
    "algebra": by("algebra", "real x | show x^2 + 1 >= 2*x", as_="(x - 1)^2"),
    "algebra_quotient": by("algebra", "real x | assume x > 0 | show x/x = 1", as_="0"),
    "algebra_matrix": by("algebra", "dim n | matrix A : n x n | show A*A' >= 0", as_="A*A'"),
    "congruence": by("congruence", "real x, y | assume x = y | show abs(x) = abs(y)"),
    "unfold": by("unfold", "real x | show ceil(x) = -floor(-x)", term="ceil(x)"),
    "unfold_sum": by("unfold", "real x | show sum(x, k, 1, 0) = 0", term="sum(x, k, 1, 0)"),
    "unfold_choice": by("unfold", "real x | show if(1 > 0, x, 2) = x", term="if(1 > 0, x, 2)"),
    "linearity": by("linearity", "random real X | show E(2*X) = 2*E(X)", term="E(2*X)"),
    "known_in_time": by("known", "random sequence z | show known(z(1), 2)"),
    "textbook": by("textbook", "real y | show floor(y) <= y", name="floor_bounds",
                   with_={"x": "y"}),
    "textbook_mean": by(
        "textbook", "random real Y | show E(Y^2|0) >= 0",
        name="mean_monotone", with_={"n": "1", "k": "0", "X": "Y^2"},
    ),
    "lemma": _using("real x | assume x > 0 | show 1/x > 0", "show 1/2 > 0", {"x": "2"}),
    "induction": by("induction", "show 2^k > 0 for k >= 0"),
    "monotone": by("monotone", "show exp(0) < exp(1)", function="x -> exp(x)", low="0", high="1"),
    "differentiate": by("differentiate", "real x | show diff(x^2, x) = 2*x", term="diff(x^2, x)",
                        as_="2*x"),
    "antiderivative": by("antiderivative", f"show {_AREA} = 1/2", term=_AREA,
                         function="x -> x^2/2"),
    "integrands": by("integrands", f"assume {_AREA} < 1 | show {_AREA} >= 0", terms=[_AREA],
                     weights=["1"]),
    "hospital": by("hospital", "sequence a | assume a(k) = (1/k)/1 for large k | "
                   "show limit(a(k), k) = 0", term="limit(a(k), k)", order=0, ratio="0",
                   above="t -> t", below="t -> 1", outer="t -> t"),
    "box": by("box", "show x*x < 2 for real x where 0 <= x <= 1", tree=[0], digits=5),
    "evaluate": by("evaluate", "show 1.4 < sqrt(2)", digits=4),
    "evaluate_power": by("evaluate", "show (-2)^3 < 0^0", digits=3),
    "pieces": by("pieces", "show sup(k, k, 1, 3) < 4", term="sup(k, k, 1, 3)", cuts=["2"], order=1),
    "root": by("root", "show root(x, x, -1, 2) < 1", term="root(x, x, -1, 2)", cuts=[], low="0",
               high="0.5", digits=5),
    "adjoint": by("adjoint", f"{_DOUBLED}show x(2) > 3", term="x(2)", recurrence="x(2)", A="1",
                  J="1", F="t -> 2", order=1, digits=5, blocks=[]),
    "asymptotic": by("asymptotic", "show limit(1/k, k) = 0", term="limit(1/k, k)", start="16",
                     order=1, digits=5),
    "point": refutation("real x | assume x > 0 | show x^2 >= x", {"x": "1/2"}),
    "point_integer": refutation("integer k | assume k >= 0 | show 1/k > 0", {"k": "0"}),
    "point_matrix": refutation("matrix A : 2 x 2 | show A' = A", {"A": "[0, 1; 0, 0]"}),
    "point_sequence": refutation("sequence a | show a(1) <= a(2)", {"a": "k -> -k"}),
    "point_function": refutation("function f : 1 | show f(1) > f(0)", {"f": "y -> 1 - y"}),
    "point_tree": refutation(
        "random real X | show E(X^2) = E(X)^2", {"X": "A"},
        tree={"variables": [{"name": "A"}], "outcomes": [["1/2", "1"], ["1/2", "0"]]},
    ),
}  # fmt: skip


def _axiom_itself(name, lines):
    """One step for each conclusion, at the axiom's own variables."""
    given = {x.data[0]: x.data[0] for x in textbook_fact(name).variables}
    shown = [line.removeprefix("show ") for line in lines if line.startswith("show ")]
    steps = [step("textbook", text, name=name, with_=given) for text in shown]
    return proof("", *steps) | {"statement": lines}


def compact(path):
    return json.dumps(read_certificate(str(path))).encode()


def _contents(records):
    return {name: json.dumps(record).encode() for name, record in records.items()}


SEEDS, SMALL = _contents(_RECORDS), _contents(_SMALL)
AXIOMS = _contents({name: _axiom_itself(name, each.lines) for name, each in axioms().items()})
FROZEN_FOLDER = Path(__file__).parents[1] / "frozen"
FROZEN = {path.stem: compact(path) for path in sorted(FROZEN_FOLDER.glob("*.json"))}
