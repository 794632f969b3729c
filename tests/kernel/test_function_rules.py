"""`definition`, `witness`, `obtain`, coupled recurrences, functions as values, and tables."""

import pytest
from kernel.writing import accept, by, numbered, proof, refutation, reject, statement, step

from proofcheck.kernel.instances import where_read

CONVEX = "dim n | function f : n, convex | vector v, w : n | "
ABOVE = "f(y) >= f(v) for vector y : n"


def test_a_relation_and_its_definition_give_each_other():
    of = {"of": "minimizer(v, f)"}
    accept(by("definition", f"{CONVEX}assume minimizer(v, f) | show {ABOVE}", **of))
    accepted = accept(by("definition", f"{CONVEX}assume {ABOVE} | show minimizer(v, f)", **of))
    assert "functions" in accepted.tiers


@pytest.mark.parametrize(
    ("lines", "of", "reason"),
    [
        (f"assume minimizer(w, f) | show {ABOVE}", "minimizer(v, f)", "neither"),
        (f"assume minimizer(w, f) | show {ABOVE}", "minimizer(w, f)", "what it shows"),
        ("show v = v", "v = v", "has a definition"),
        ("real c | show lipschitz(f, 1/c)", "lipschitz(f, 1/c)", "to be defined"),
    ],
)
def test_what_definition_rejects(lines, of, reason):
    reject(by("definition", CONVEX + lines, of=of), reason)


def test_a_relation_is_plain_only_at_equal_arguments():
    text = "dim n | real L | function f : n, smooth(L) | function h : n | vector v : n | show %s"
    accept(proof(text % "smooth(f, 2*L/2) and differentiable(f) and defined(grad(f, v))"))
    for formula in ("smooth(f, 2*L)", "smooth(h, L)", "convex(f)", "differentiable(h)"):
        reject(proof(text % formula), "conclusion 1")
    reject(proof(text % "defined(grad(y : n -> norm(y), v))"), "conclusion 1")


def test_prox_needs_a_positive_step():
    accept(proof(CONVEX + "show defined(prox(f, 1, v))"))
    reject(proof(CONVEX + "show defined(prox(f, 0, v))"), "conclusion 1")


def test_witness():
    text = "real x | show k > 0 for some integer k"
    accept(by("witness", text, at="1"))
    reject(by("witness", text, at="0"), "at the witness")
    reject(by("witness", text, at="1/2"), "not an integer")
    reject(by("witness", "real x | show y = y for some real y", at="1/x"), "to be defined")
    reject(by("witness", "show y > 0 for real y", at="1"), "for some")


SOME = "x > y^2 for some real y"


def test_obtain():
    def record(assumed, shown, fix="z"):
        steps = [step("algebra", "x > 0", as_=f"(x - {fix}^2) + {fix}^2")]
        return by(
            "obtain", f"real x | assume {assumed} | show {shown}", of=SOME, fix=fix, steps=steps
        )

    accept(record(SOME, "x > 0"))
    reject(record(SOME, "x > 1"), "goal of a subproof")
    reject(record(SOME, "x > 0", fix="x"), "declared twice")
    reject(record("x > -1", "x > 0"), "there is such a value")
    reject(by("obtain", "real x | assume x = 1 | show x > 0", of="x = 1", fix="z"), "for some")


PAIR = (
    "integer T | real c | let p(0) = 0 | let q(0) = 1 | let p(k + 1) = q(k) | "
    "let q(k + 1) = p(k + 1) + %s | "
)


def test_coupled_recurrences_unfold():
    text = PAIR % "p(k)"
    accept(by("unfold", text + "show q(0) = 1", term="q(0)"))
    accept(by("unfold", text + "show q(2) = q(1) + p(1)", term="q(2)"))
    reject(by("unfold", text + "show p(2) = p(1)", term="p(2)"), "what it shows")
    reject(by("unfold", text + "show p(T + 1) = q(T)", term="p(T + 1)"), "past the start")
    reject(by("unfold", text + "show p(3/2) = q(1/2)", term="p(3/2)"), "is an integer")
    reject(by("unfold", PAIR % "1/p(k)" + "show p(2) = q(1)", term="p(2)"), "to be defined")


def test_entries_are_linear_and_defined_in_range():
    text = "dim n | integer i | vector v, w : n | %sshow (2*v + w)[i] = 2*v[i] + w[i]"
    accept(proof(text % "assume 1 <= i <= n | "))
    reject(proof(text % "assume 1 <= i | "), "conclusion 1")
    accept(proof("real a, b | show [a; b][2] = b"))
    reject(proof("real a, b | show [a; b][1] = b"), "conclusion 1")
    reject(proof("real a, b | show [a; b][3] = 0"), "conclusion 1")


@pytest.mark.parametrize(
    ("summand", "true", "captured"),
    [
        ("diag([k; k])", "[5, 0; 0, 5]", "[1, 0; 0, 2]"),
        ("[k; k] .* [1; 1]", "[5; 5]", "[1; 2]"),
        ("[k, k; k, k] ./ [1, 1; 1, 1]", "[5, 5; 5, 5]", "[1, 1; 2, 2]"),
        ("sum([k, j; j, k] .* I(2), j, 7, 7)", "[5, 0; 0, 5]", "[1, 0; 0, 2]"),
    ],
)
def test_the_index_in_a_definition_captures_no_outer_index(summand, true, captured):
    text = f"show sum({summand}, k, 5, 5) = "
    accept(by("evaluate", text + true))
    reject(by("evaluate", text + captured), "does not evaluate to true")
    reject(refutation(text + true, {}), "does not evaluate to false")


@pytest.mark.parametrize("declared", ["function f : 1", "sequence f", "set f : 1, convex"])
def test_monotone_takes_no_bare_name(declared):
    reject(by("monotone", f"{declared} | show 0 <= 1", function="f", low="0", high="1"), "x -> ")


@pytest.mark.parametrize("circular", ["f(f(0)) = 2", "f(y) = f(-y) for real y", "f(2) = f(2)"])
def test_a_law_that_leads_back_to_itself_hides_no_other(circular):
    laws = [circular, "f(0) = 2", "f(2) = 2"]
    text = "function f : 1 | " + "".join(f"assume {law} | " for law in laws) + "show %s"
    known = [step("known", law) for law in laws]
    accept(proof(text % "f(2) > 1", *known, step("evaluate", "f(2) > 1", from_=[1, 2, 3])))
    reject(
        proof(text % "f(3) > 1", *known, step("evaluate", "f(3) > 1", from_=[1, 2, 3])), "step 4"
    )


@pytest.mark.parametrize("shown", ["x - floor(x) = o(1) as x -> oo", "x = floor(x) for large x"])
def test_a_real_variable_does_not_grow_through_the_integers(shown):
    reject(proof(f"real x | show {shown}"), "is no integer variable")
    reject(proof(f"integer x | show {shown}"), "conclusion 1")


def using(lemma, steps, text, given):
    lemmas = [
        {"name": "l", "statement": lemma.split(" | "), "steps": numbered(steps, iter(range(9)))}
    ]
    record = by("lemma", text, name="l", with_=given)
    record["evidence"]["lemmas"] = lemmas
    return record


def test_a_function_must_be_total_and_keeps_its_point_undefined():
    lemma = "function f : 1 | real x | assume defined(f(1/x)) | show defined(1/x)"
    text = "real z | show defined(1/z)"
    reject(using(lemma, [], text, {"f": "y -> 0", "x": "z"}), "hypothesis 1")
    reject(using(lemma, [], text, {"f": "y -> 1/y", "x": "z"}), "defined everywhere")
    reject(using(lemma, [], text, {"f": "y -> [y; y]", "x": "z"}), "wrong shape")
    reject(using(lemma, [], "sequence a | " + text, {"f": "a", "x": "z"}), "is no function")
    accept(using(lemma, [], "show defined(1/2)", {"f": "y -> y", "x": "2"}))


@pytest.mark.parametrize(
    ("formula", "is_accepted"),
    [
        ("a(1) = a(1)", True),
        ("a(0) = a(0)", False),
        ("sum(a(k), k, 1, 5) = sum(a(k), k, 1, 5)", True),
        ("sum(a(k), k, 0, 5) = sum(a(k), k, 0, 5)", False),
        ("a(k) = a(k) for integer k where k > 0", True),
        ("a(k) = a(k) for integer k where k >= 0", False),
        ("k = k for integer k where a(k) > 0", False),
    ],
)
def test_a_sequence_must_be_defined_only_where_it_is_read(formula, is_accepted):
    value = "1/k" if "sum" not in formula else "sqrt(k - 1)"
    record = using(f"sequence a | show {formula}", [], "show 0 = 0", {"a": f"k -> {value}"})
    accept(record) if is_accepted else reject(record, "wherever it is read")


@pytest.mark.parametrize(
    ("formula", "reads"),
    [
        ("a(b(1)) = b(a(2))", "defined(a(b(1))) and defined(a(2))"),
        ("a(a(1)) = 0", "defined(a(1)) and defined(a(a(1)))"),
        ("sum(a(k), k, 2, oo) = 0", "defined(a(k)) for integer k where k >= 2"),
        *(
            (f"{op}(a(k), k, 2, 5) = 0", "defined(a(k)) for integer k where 2 <= k <= 5")
            for op in ("prod", "sup", "inf")
        ),
        ("integral(a(t), t, 0, 1) = 0", "defined(a(t)) for real t"),
        ("a(k) > 0 for some integer k", "defined(a(k)) for integer k"),
        ("a(1)*y = y for vector y : 2 where y != 0", "defined(a(1)) for vector y : 2 where y != 0"),
        *(
            (formula, "defined(a(k)) for large k")
            for formula in (
                "a(k) > 0 for large k", "limit(a(k), k) = 0",
                "a(k) = O(1) as k -> oo", "1 = o(a(k)) as k -> oo",
            )
        ),
        ("recurrence(a(t)*p, t, p, 2, zeros(2, 1), 5) = 0",
         "defined(a(t)) for vector p : 2 for integer t where 2 <= t <= 4"),
        ("coupled(2, 1, 5, t, p, 0, q, q, 1, a(t)) = 0",
         "defined(a(t)) for real p for real q for integer t where 2 <= t <= 4"),
    ],
)  # fmt: skip
def test_where_a_sequence_is_read(formula, reads):
    given = statement(f"sequence a, b | show {formula}")
    assert where_read(given.conclusions[0], given.variables[:1]) is given.names.formula(reads)


def test_a_function_of_vectors_as_a_value():
    lemma = "dim n | map F : n -> 1 | set C : n, convex | vector x : n | show F(x) = F(x)"
    text = "dim m | set D : m, convex | map G : m -> m | vector v : m | show v'*v = v'*v"
    given = {"n": "m", "F": "y -> y'*v", "C": "D", "x": "v"}
    accept(using(lemma, [], text, given))
    accept(
        using(lemma, [], text.replace("show", "assume projection(G) | show"), given | {"C": "G"})
    )
    reject(using(lemma, [], text, given | {"C": "G"}), "hypothesis 1")
    reject(using(lemma, [], text, given | {"F": "y -> 1/(y'*y)"}), "defined everywhere")
    reject(using(lemma, [], text, given | {"F": "G"}), "wrong shape")


def test_a_witness_and_an_obtained_value_keep_their_sort_and_shape():
    some = "y[1] > 0 for some vector y : 2"
    accept(by("witness", f"show {some}", at="[1; 0]"))
    reject(by("witness", f"show {some}", at="1"), "wrong shape")
    steps = [step("witness", some, at="z")]
    accept(by("obtain", f"assume {some} | show {some}", of=some, fix="z", steps=steps))
    whole = "y > 0 for some integer y"
    steps = [step("witness", whole, at="z")]
    accept(by("obtain", f"assume {whole} | show {whole}", of=whole, fix="z", steps=steps))
    real = "y > 0 for some real y"
    reject(by("obtain", f"assume {real} | show {whole}", of=real, fix="z", steps=steps), "integer")


def tabled(text, kind, constants, rows, **evidence):
    table = {"class": kind, "constants": constants, "rows": rows}
    return refutation(text, {"f": "f"}, tables={"f": table}, **evidence)


@pytest.mark.parametrize(
    ("declared", "kind", "constants", "fitting", "misfit"),
    [
        ("function f : 1, strongly convex(0), smooth(1)", "smooth", ["0", "1"],
         ["1", "1/2", "1"], ["1", "0.6", "1"]),
        ("function f : 1, smooth(2)", "smooth", ["-2", "1"], ["1", "-1", "-2"], ["1", "1", "2"]),
        ("function f : 1, strongly convex(2)", "strongly_convex", ["2"],
         ["1", "1", "5"], ["1", "0.9", "5"]),
        ("function f : 1, lipschitz(1)", "convex_lipschitz", ["1"],
         ["1", "1", "1"], ["1", "1", "2"]),
        ("map f : 1 -> 1, lipschitz(2)", "lipschitz", ["2"], ["1", "-2"], ["1", "3"]),
        ("map f : 1 -> 1, strongly monotone(1)", "strongly_monotone", ["1"],
         ["1", "1"], ["0", "1"]),
        ("map f : 1 -> 1, cocoercive(1/2)", "cocoercive", ["1/2"], ["1", "2"], ["1", "3"]),
        ("map f : 1 -> 1 | assume projection(f)", "projection", [], ["1", "1/2"], ["1", "2"]),
    ],
)  # fmt: skip
def test_a_table_must_be_interpolable(declared, kind, constants, fitting, misfit):
    text, origin = f"{declared} | show f(1) = f(0)", ["0"] * len(fitting)
    assert "functions" in accept(tabled(text, kind, constants, [origin, fitting])).tiers
    reject(tabled(text, kind, constants, [origin, misfit]), "no function of the class")


@pytest.mark.parametrize(
    ("text", "kind", "constants", "rows", "reason"),
    [
        ("map f : 1 -> 1, lipschitz(-1) | show f(0) = 1", "lipschitz", ["-1"], [["0", "0"]],
         "fits"),
        ("function f : 1 | show f(0) = 1", "smooth", ["2", "1"], [["0", "0", "0"]], "fits"),
        ("map f : 1 -> 1 | show f(2) = 1", "lipschitz", ["1"], [["0", "0"]], "does not evaluate"),
        ("map f : 1 -> 1, monotone, lipschitz(1) | show f(0) = 1", "lipschitz", ["1"], [["0", "0"]],
         "hypothesis 1"),
        ("function f : 1 | assume f(y) >= 0 for real y | show f(0) = 1", "smooth", ["0", "1"],
         [["0", "0", "0"]], "hypothesis 1"),
        ("map f : 1 -> 1 | show f(0) = 1", "monotone", [], [["0", "0"]], "interpolation theorem"),
        ("map f : 1 -> 1 | show f(0) = 1", "lipschitz", [], [["0", "0"]], "where it needs 1"),
        ("map f : 1 -> 1 | show f(0) = 1", "lipschitz", ["1"], [], "from 1 to"),
    ],
)  # fmt: skip
def test_what_a_table_does_not_refute(text, kind, constants, rows, reason):
    reject(tabled(text, kind, constants, rows), reason)


@pytest.mark.parametrize(
    ("law", "shown", "is_accepted"),
    [
        ("f(y) = 2*y for real y", "f(f(3)) = 12", True),
        ("f(y) = 2*y for real y", "f(3) = 5", False),
        ("f(y) = 2*y for real y where y > 0", "f(-1) = -2", False),
        ("f(y) = 2*y for integer y", "f(1/2) = 1", False),
        ("f(y^2) = 1 for real y", "f(-1) = 1", False),
        ("f(1) = 2 for real y where y < y", "f(1) = 2", False),
        ("f(sqrt(2)) = 1", "f(sqrt(2 + 1e-90)) = 1", False),
        ("h(1) = 1", "f(1) = 1", False),
        ("f(1) <= 1", "f(1) = 1", False),
    ],
)
def test_a_known_equation_gives_a_function_its_value(law, shown, is_accepted):
    steps = step("known", law), step("evaluate", shown, from_=[1])
    record = proof(f"function f, h : 1 | assume {law} | show {shown}", *steps)
    accept(record) if is_accepted else reject(record, "step 2")


def test_a_law_may_range_over_vectors():
    law, shown = "F(y) = 2*y for vector y : 2", "F([1; 2]) = [2; 4]"
    steps = step("known", law), step("evaluate", shown, from_=[1])
    accept(proof(f"map F : 2 -> 2 | assume {law} | show {shown}", *steps))


def test_each_table_is_a_function_of_its_own():
    def record(shown):
        rows = {"f": [["[0; 0; 0]", "[1; 1]"]], "g": [["[0; 0; 0]", "[2; 2]"]]}
        tables = {n: {"class": "lipschitz", "constants": ["1"], "rows": rows[n]} for n in rows}
        return refutation(f"map f, g : 3 -> 2 | show {shown}", {"f": "f", "g": "g"}, tables=tables)

    accept(record("f(0) = g(0)"))
    reject(record("2*f(0) = g(0)"), "does not evaluate to false")


def test_each_obtained_value_is_a_variable_of_its_own():
    above, below = "y > 0 for some real y", "y < 0 for some real y"
    clash = [step("algebra", "0 < 0", as_="u + (-v)")]
    inner = [step("obtain", "0 < 0", of=below, fix="v", steps=clash)]
    text = f"assume {above} | assume {below} | show 0 < 0"
    reject(by("obtain", text, of=above, fix="u", steps=inner), "same polynomial")


def test_coupled_steps_are_taken_in_the_order_of_their_lines():
    firsts = "let a(0) = 1 | let b(0) = 2 | "
    steps = "let b(k + 1) = a(k) + b(k)", "let a(k + 1) = 10*b(k + 1)"
    accept(by("evaluate", f"{firsts}{steps[0]} | {steps[1]} | show a(2) = 330"))
    reject(by("evaluate", f"{firsts}{steps[1]} | {steps[0]} | show a(2) = 330"), "circular")
