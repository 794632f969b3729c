"""Each side condition of a rule holds on its own: one field at a time is random or no scalar."""

import json

import pytest
from kernel.writing import accept, by, reject, step

AREA = "integral(1, x, 0, 1)"
NEAR = "abs(({}) - {}) <= e for real x where x >= N for some real N for real e where e > 0"
DECLARED = "random real Z | real c | sequence a | "
STEPS = {
    "antiderivative": by(
        "antiderivative",
        f"{DECLARED}assume {NEAR.format('0 + 1/x', 0)} | assume {NEAR.format('1 - 1/x', 1)} | "
        f"show {AREA} = 1",
        term=AREA, function="x -> x", left="0", right="1",
    ),
    "cut": by(
        "antiderivative",
        f"{DECLARED}assume defined({AREA} + integral(1, x, 0, 0)) | show defined({AREA})",
        term=AREA, cut="0",
    ),
    "integrands": by(
        "integrands", f"{DECLARED}assume defined({AREA}) | show {AREA} >= 0",
        terms=[AREA], weights=["1"],
    ),
    "hospital": by(
        "hospital", f"{DECLARED}assume a(k) = (1/k)/1 for large k | show limit(a(k), k) = 0",
        term="limit(a(k), k)", order=0, ratio="0", above="t -> t", below="t -> 1", outer="t -> t",
    ),
    "differentiate": by(
        "differentiate", f"{DECLARED}show diff(c, c) = 1",
        term="diff(c, c)", as_="1", like="y -> y", near="y -> 1",
    ),
}  # fmt: skip
FIELDS = {
    "antiderivative": ["function", "left", "right"],
    "cut": ["cut"],
    "integrands": ["weights"],
    "hospital": ["ratio", "above", "below", "outer"],
    "differentiate": ["near"],
}


def changed(name, field, form):
    record = json.loads(json.dumps(STEPS[name]))
    (only,) = record["evidence"]["steps"]
    is_list = isinstance(only[field], list)
    *head, body = (only[field][0] if is_list else only[field]).split(" -> ")
    text = " -> ".join([*head, form.replace("#", body)])
    only[field] = [text] if is_list else text
    return record


@pytest.mark.parametrize("name", STEPS)
def test_the_step_as_it_stands(name):
    accept(STEPS[name])


@pytest.mark.parametrize("form", ["# + 0*Z", "[#; #]"])
@pytest.mark.parametrize(
    ("name", "field"), [(n, f) for n, fields in FIELDS.items() for f in fields]
)
def test_a_field_is_a_scalar_that_is_not_random(name, field, form):
    reject(changed(name, field, form), "random")


@pytest.mark.parametrize(
    ("name", "field", "form"),
    [
        ("differentiate", "like", "# + 0*Z"),
        ("differentiate", "term", "diff(c + 0*Z, c)"),
        ("hospital", "term", "limit(a(k) + 0*Z, k)"),
        ("hospital", "term", "limit([a(k); 0], k)"),
        ("integrands", "terms", "integral(1 + 0*Z, x, 0, 1)"),
    ],
)
def test_so_is_the_term(name, field, form):
    reject(changed(name, field, form), "random")


@pytest.mark.parametrize(
    ("name", "field"), [(n, f) for n, fields in FIELDS.items() for f in fields]
)
def test_a_field_is_defined(name, field):
    reject(changed(name, field, "# + 0*log(c)"), "step 1")


def slope(given, body, value, **fields):
    term = f"diff({body}, x)"
    return by("differentiate", f"{given} | show {term} = {value}", term=term, as_=value, **fields)


@pytest.mark.parametrize("body", ["0*abs(x)", "0*max(x, 0)", "0*min(x, 0)", "0*norm([x; 0])"])
def test_a_kink_is_passed_only_if_the_step_says_so(body):
    term = f"diff_at({body}, x, 0)"
    accept(by("differentiate", f"show {term} = 0", term=term, as_="0", kinks=1))
    reject(by("differentiate", f"show {term} = 0", term=term, as_="0"), "the differential")


def test_a_term_of_a_vector_may_be_replaced_near_the_point():
    given = "vector x : 2 | function f : 2 | assume f(y) = y[1] for vector y : 2 where y[2] > 0"
    fields = {"like": "y -> y[1]", "near": "y -> y[2]"}
    accept(slope(f"{given} | assume x[2] > 0", "f(x)", "[1; 0]", **fields))
    reject(slope(f"{given} | assume x[2] >= 0", "f(x)", "[1; 0]", **fields), "positive at")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("sum(0*x, k, 1, oo)", "term by term"),
        ("prod(1 + 0*x, k, 1, oo)", "factor by factor"),
        ("trace(sqrt((1 + 0*x)*I(2)))", "of a matrix"),
        ("prod(1, k, floor(x), 3)", "an index"),
        ("prod(1, k, 0, floor(x))", "an index"),
        ("trace(I(2)^floor(x))", "an index"),
        ("if([x; x] = 0, 0, 0)", "one comparison of scalars"),
        ("proj(C, x)", "a projection"),
    ],
)
def test_what_is_defined_may_have_no_differential(body, reason):
    reject(slope(f"real x | set C : 1, convex | assume defined({body})", body, "0"), reason)


@pytest.mark.parametrize("inner", ["", " for real y", " for real y where y > 0"])
def test_a_random_guard_stays_local_under_further_guards(inner):
    def mean_is_positive(guard):
        shows = f"E(X|0) >= 0{inner} for integer k where {guard}"
        given = {"n": "1", "k": "0", "X": "X"}
        use = step("textbook", "E(X|0) >= 0", name="mean_monotone", with_=given)
        fixed = ["j", "u"] if inner else ["j"]
        assumed = "X >= 0" if guard == "k > 0" else "0 = 0"
        text = f"random real X | assume {assumed} | show {shows}"
        return by("generalise", text, fix=fixed, steps=[use])

    accept(mean_is_positive("k > 0"))
    reject(mean_is_positive("X >= 0"), "its hypothesis")


@pytest.mark.parametrize(("weights", "is_taken"), [("[1; 0]", True), ("[1, 0; 0, 1]", False)])
def test_the_adjoint_of_a_matrix_takes_weights_for_its_columns(weights, is_taken):
    text = "let X(0) = [1, 2] | let X(t + 1) = 2*X(t) | show trace(X(2)*[1; 0]) > 3"
    record = by("adjoint", text, term="trace(X(2)*[1; 0])", recurrence="X(2)", A="1", J=weights,
                F="t -> 2", order=1, blocks=[])  # fmt: skip
    accept(record) if is_taken else reject(record, "step 1")


def test_a_vector_has_no_second_column():
    def unfolding(entry):
        text = f"vector v : 2 | show {entry} = unit(1, 2)'*v"
        return by("unfold", text, term=entry)

    accept(unfolding("v[1]"))
    reject(unfolding("v[1, 2]"), "defined")
