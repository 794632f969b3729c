"""The rule `textbook`, the truth of its axioms, and the replay of its library lemmas."""

import json
import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from kernel.writing import SQUARE, accept, by, proof, reject, statement, step
from soundness.oracle import Untrue, judge

from proofcheck import kernel
from proofcheck.kernel import limits
from proofcheck.kernel.__main__ import outcome_text
from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.binding import substitute
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.shapes import leaves, resized
from proofcheck.kernel.language.terms import blocks, make, number
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.rules import lemmas
from proofcheck.kernel.rules.lemmas import axioms, textbook_fact, textbook_lines
from proofcheck.provers.counterexamples import find_counterexample
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search

INVERTIBLE = SQUARE + "assume invertible(A) | show A*inv(A) = I"
ONE_SIDED = "dim n, k | matrix X : n x k | matrix Y : k x n | assume X*Y = I | show Y*X = I"


def test_accepts_an_instance():
    accept(by("textbook", INVERTIBLE, name="inverse", with_={"n": "n", "X": "A"}))


@pytest.mark.parametrize(("size", "value"), [("1", "x"), ("[n, 1]", "[A, 0; 0, x]")])
def test_a_dimension_may_be_one_or_a_partition(size, value):
    given = {"n": size, "c": "2", "X": value}
    text = f"{SQUARE}real x | show det(2*{value}) = 2^(%s)*det({value})"
    count = "1" if size == "1" else "n + 1"
    accept(by("textbook", text % count, name="det_scaled", with_=given))
    reject(by("textbook", text % "n", name="det_scaled", with_=given), "what it shows")


@pytest.mark.parametrize(
    ("text", "name", "given", "reason"),
    [
        (SQUARE + "show A*inv(A) = I", "inverse", {"n": "n", "X": "A"}, "hypothesis 1"),
        (INVERTIBLE, "inverse", {"n": "1", "X": "A"}, "wrong shape"),
        (INVERTIBLE, "inverse", {"n": "0", "X": "A"}, "positive integer"),
        (INVERTIBLE, "inverse", {"n": "n"}, "`X` must be text"),
        (INVERTIBLE, "../inverse", {}, "no textbook fact"),
        (INVERTIBLE, "det_transpose", {"n": "n", "X": "inv(B)"}, "to be defined"),
        (ONE_SIDED, "right_inverse", {"n": "n", "X": "X", "Y": "Y"}, "wrong shape"),
    ],
)
def test_rejects(text, name, given, reason):
    reject(by("textbook", text, name=name, with_=given), reason)


def test_released_facts_keep_their_statements():
    released = json.loads(Path(__file__).with_name("released_facts.json").read_text("utf-8"))
    assert released.items() <= textbook_lines().items()


def test_no_two_axioms_share_a_name():
    files = (Path(kernel.__file__).parent / "axioms").glob("*.claims")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    assert sum(line.startswith("claim ") for line in lines) == len(axioms())


def test_facts_are_read_from_claim_files_without_their_comments(tmp_path, monkeypatch):
    text = "# a\n\nclaim one:  # b # c\n    real γ\n    show γ = γ # d\nclaim two:\n  show 1 = 1"
    (tmp_path / "facts.claims").write_text(text, "utf-8")
    (tmp_path / "facts.claims~").write_text("claim stale:\n    show 1 = 2")
    monkeypatch.setattr(lemmas, "AXIOMS", str(tmp_path))
    found = {name: axiom.lines for name, axiom in axioms.__wrapped__().items()}
    assert found == {"one": ["real γ", "show γ = γ"], "two": ["show 1 = 1"]}


def random_value(rng, declared, sizes, roots):
    """Few distinct entries, so that equations and singular matrices come up often."""
    sort = declared.data[1]
    if sort == "sequence":
        return Names().function(rng.choice(["k -> k", "k -> 1/2^k", "k -> (-1)^k"]), "integer")
    if sort == "integer":
        return number(rng.randint(-2, 4))
    rows, columns = (len(leaves(resized(axis, sizes))) for axis in declared.shape)
    entries = [-2, -1, 0, 0, 1, 1, 1, Fraction(1, 2), 2]
    value = blocks([[number(rng.choice(entries)) for _ in range(columns)] for _ in range(rows)])
    if sort == "symmetric" and rng.random() < 0.3:
        return value + make("transpose", value)
    if sort == "symmetric":
        root = value * make("transpose", value)
        roots.append(Evaluator().matrix(root))
        return root * root
    return value


def outcomes(fact):
    """Whether the conclusion fails, at each sampled point that meets the hypotheses."""
    rng = random.Random(0)
    for _ in range(80):
        dims = [v for v in fact.variables if v.data[1] == "dim"]
        sizes, roots = {v.data[0]: rng.choice([1, 2, 2, 3]) for v in dims}, []
        values = {v: random_value(rng, v, sizes, roots) for v in fact.variables if v not in dims}
        hypotheses, conclusion = (
            substitute(make("and", *formulas), values, sizes)
            for formulas in (fact.hypotheses, fact.conclusions)
        )
        evaluator = Evaluator(20, roots=roots)
        with suppress(Undecided, Undefined):
            if evaluator.holds(hypotheses):
                yield evaluator.fails(conclusion)


def is_quantified(name):
    fact = textbook_fact(name)
    parts = (*fact.hypotheses, *fact.conclusions)
    return any(part.op in ("forall", "eigall") for part in fact.hypotheses) or any(
        part.op == "little_o" for part in parts
    )


def has_function(name):
    return any(x.data[1] in ("function", "set") for x in textbook_fact(name).variables)


OF_MEANS = [name for name in axioms() if textbook_fact(name).is_random]
OF_FUNCTIONS = [name for name in axioms() if has_function(name) and name not in OF_MEANS]
OF_VALUES = [name for name in axioms() if name not in OF_FUNCTIONS + OF_MEANS]


@pytest.mark.parametrize("name", OF_MEANS)
def test_no_random_tree_refutes_an_axiom(name):
    assert not judge(proof(" | ".join(lines_of(name)))), "it was tried at under three points"


def lines_of(name):
    return [line.replace(" | ", "|") for line in axioms()[name].lines]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("mean_monotone", "E(X|k) >= 0", "E(X|k) >= X"),
        ("mean_vanishes", "X >= 0 and ", ""),
        ("tower", "j <= k", "j >= k"),
        ("known_if_equal", "X = Y and ", ""),
        ("independent_product", "independent(X, Y)", "0 = 0"),
        ("independent_of_the_past", "independent_of(X, k)", "known(X, k)"),
        ("freezing", "<= h(X)", "<= E(g([X; Z]))"),
    ],
)
def test_random_trees_refute_a_miswritten_axiom(name, right, wrong):
    with pytest.raises(Untrue):
        judge(proof(" | ".join(lines_of(name)).replace(right, wrong)))


@pytest.mark.parametrize("name", OF_FUNCTIONS)
def test_no_concrete_function_refutes_an_axiom(name):
    assert not judge(proof(" | ".join(axioms()[name].lines))), "it was tried at under three points"


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("mean_value", "a + b/2", "b/2"),
        ("gradient_is_a_slope", "show grad(f, x)'*d", "show -grad(f, x)'*d"),
        ("gradient_between_parabolas", "x) = g", "x) = 2*g"),
        ("gradient_is_a_derivative", "f(y), x) = g", "f(y), x) = 2*g"),
        ("derivative_is_a_limit", "f(1/k)", "f(-1/k)"),
        ("subgradient_exists", ", convex", ""),
        ("subgradient_exists", "(least", "(2*least"),
        ("prox_minimizes", "prox(h, t, x)", "prox(h, 9*t, x)"),
    ],
)
def test_concrete_functions_refute_a_miswritten_axiom(name, right, wrong):
    with pytest.raises(Untrue):
        judge(proof(" | ".join(axioms()[name].lines).replace(right, wrong)))


@pytest.mark.parametrize("name", [name for name in OF_VALUES if not is_quantified(name)])
def test_no_random_point_refutes_an_axiom(name):
    fact = textbook_fact(name)
    failures = list(outcomes(fact))
    if not failures:  # its hypotheses are equations that plain sampling does not hit
        sampling = find_counterexample(fact, Search(METHODS), Effort.NORMAL)
        failures = [sampling.evidence is not None] * sampling.samples
    assert failures
    assert not any(failures)


def test_every_axiom_with_a_quantified_hypothesis_has_a_test_of_its_own():
    names = filter(is_quantified, OF_VALUES)
    assert all(f"test_{name}" in globals() for name in names)


def by_series_axiom(name, *lines, **given):
    text = " | ".join(["sequence a | integer N", *lines])
    return by("textbook", text, name=name, with_={"m": "1", "a": "k -> a(k)", **given})


def test_series_at_most():
    def record(signs=1, sums=1, relation="<="):
        return by_series_axiom(
            "series_at_most",
            f"assume a(k) >= 0 for k >= {signs}",
            f"assume sum(a(k), k, 1, n) <= 2 for n >= {sums}",
            f"show sum(a(k), k, 1, oo) {relation} 2",
            B="2",
        )

    accept(record())
    reject(record(relation="<"), "what it shows")
    reject(record(signs=2), "hypothesis 1")
    reject(record(sums=2), "hypothesis 2")


def test_partial_sum_below_series():
    signs, summable = "assume a(k) >= 0 for k >= 1", "assume sum(a(k), k, 1, oo) <= 2"
    below = "show sum(a(k), k, 1, N) <= sum(a(k), k, 1, oo)"
    accept(by_series_axiom("partial_sum_below_series", signs, summable, below, n="N"))
    reject(by_series_axiom("partial_sum_below_series", summable, below, n="N"), "hypothesis 1")
    reject(by_series_axiom("partial_sum_below_series", signs, below, n="N"), "hypothesis 2")


def by_limit_axiom(name, text, a="k -> a(k)"):
    given = {"n": "1", "m": "1", "a": a, "L": "2"}
    return by("textbook", f"sequence a | {text}", name=name, with_=given)


def test_limit_by_definition():
    text = "assume a(k) - 2 = %s(1) as k -> oo | show limit(a(k), k) = %s"
    accept(by_limit_axiom("limit_by_definition", text % ("o", 2)))
    reject(by_limit_axiom("limit_by_definition", text % ("O", 2)), "hypothesis 1")
    reject(by_limit_axiom("limit_by_definition", text % ("o", 3)), "step 1")


def test_limit_is_approached():
    text = "assume limit(a(k), k) = %s | show a(k) - 2 = o(%s) as k -> oo"
    accept(by_limit_axiom("limit_is_approached", text % (2, 1)))
    reject(by_limit_axiom("limit_is_approached", text % (3, 1)), "hypothesis 1")
    reject(by_limit_axiom("limit_is_approached", text % (2, "1/k")), "step 1")


def test_entries_read_a_sequence_at_the_coordinates():
    text = "dim n | assume n >= 1 and (defined(1/k) for 1 <= k <= n)"
    text += " | show entries(1/(%s), k, n)[1] = 1/(%s)"

    def use(denominator):
        given = {"n": "n", "a": f"k -> 1/({denominator})", "i": "1"}
        claim = text % (denominator, denominator.replace("k", "1"))
        return by("textbook", claim, name="entry_of_entries", with_=given)

    accept(use("k"))
    reject(use("k - 2"), "defined")


def test_trivial_kernel():
    text = "dim n | matrix X : n x n | assume %s | show invertible(X)"
    given = {"name": "trivial_kernel", "with_": {"n": "n", "X": "X"}}
    accept(by("textbook", text % "v = 0 for vector v : n where X*v = 0", **given))
    reject(by("textbook", text % "X*v = 0 for vector v : n where v = 0", **given), "hypothesis 1")


@pytest.mark.parametrize("wrong", ["det(A + B) = det(A) + det(B)", "A*B = B*A", "A*inv(A) = I"])
def test_random_points_refute_a_wrong_fact(wrong):
    assert any(outcomes(statement(f"{SQUARE}show {wrong}")))


def check_spectral_fact(name, relation):
    text = "dim n | matrix X : n x n%s | assume a %s for vector v : n where %s for real a"
    text += f" | show X {relation} 2*I"
    given = {"name": name, "with_": {"n": "n", "X": "X", "c": "2"}}
    unit = "X*v = a*v and v'*v = 1"
    accept(by("textbook", text % (", symmetric", f"{relation} 2", unit), **given))
    # A rotation has no real eigenvalue, so the bound alone says nothing of it.
    reject(by("textbook", text % ("", f"{relation} 2", unit), **given), "hypothesis 1")
    reject(by("textbook", text % (", symmetric", f"{relation} 1", unit), **given), "hypothesis 2")
    empty = "X*v = a*v and v'*v = -1"
    reject(by("textbook", text % (", symmetric", f"{relation} 2", empty), **given), "hypothesis 2")


def test_spectrum_at_least():
    check_spectral_fact("spectrum_at_least", ">=")


def test_spectrum_above():
    check_spectral_fact("spectrum_above", ">")


SIGN = "real x | show x^2 + 1 >= 2*x"
DIRECT = by("algebra", SIGN, as_="(x - 1)^2")


def citing(name, text=SIGN):
    return by("textbook", text, name=name, with_={"x": "x"})


@pytest.fixture
def library(tmp_path, move_library):
    """Fills an empty library with the certificates that it is given by name."""

    def write(**records):
        for name, record in records.items():
            named = record | {"name": name} if record["name"] == "claim" else record
            (tmp_path / f"{name}.json").write_text(json.dumps(named))
        lemmas.forget_textbook()

    move_library(tmp_path)
    return write


def test_a_library_lemma_may_rest_on_another(library):
    library(low=DIRECT, high=citing("low"))
    assert accept(citing("high")).tiers == ("core",)
    reject(citing("high", "real x | show x^2 >= 2*x"), "what it shows")


@pytest.mark.parametrize(
    ("low", "reason"),
    [
        (proof(SIGN), "'low' is rejected"),
        (DIRECT | {"statement": ["real x", "show x^2 >= 2*x"]}, "'low' is rejected"),
        (DIRECT | {"statement": [1]}, "must be text"),
        (DIRECT | {"name": "other"}, "no proof of 'low'"),
        (citing("absent"), "no textbook fact 'absent'"),
        (citing("low"), "'low' rests on itself"),
        (citing("high"), "'high' rests on itself"),
    ],
)
def test_a_bad_library_certificate_rejects_what_rests_on_it(library, low, reason):
    library(low=low, high=citing("low"), sound=DIRECT)
    reject(citing("high"), reason)
    reject(citing("high"), reason)
    accept(citing("sound"))


def test_a_refutation_is_no_library_lemma(library):
    false = "real x | show x > 0"
    record = proof(false) | {"verdict": "refuted", "evidence": {"point": {"x": "0"}}}
    accept(record)
    library(false=record)
    reject(citing("false", false), "no proof of 'false'")


def test_the_library_cannot_restate_an_axiom(library):
    library(floor_bounds=DIRECT)
    reject(citing("floor_bounds"), "what it shows")


def work_for(record):
    spent = []
    token = limits.payer.set(spent.append)
    try:
        accept(record)
    finally:
        limits.payer.reset(token)
    return sum(spent)


def test_a_library_lemma_has_its_own_allowance_of_work(library, monkeypatch):
    chain = {f"link{i}": citing(f"link{i - 1}") for i in range(1, 20)}
    library(link0=DIRECT, **chain)
    monkeypatch.setattr(limits, "WORK", 3 * work_for(citing("link0")))
    accept(citing("link19"))


def test_a_library_lemma_is_replayed_once(library):
    library(low=DIRECT)
    for _ in range(3):
        accept(citing("low"))
    assert lemmas.textbook_tiers.cache_info().misses == 1


def test_tiers_are_named_through_every_kind_of_lemma(library):
    general = "t + 1 > 0 for real t where 0 <= t <= 1"
    text, boxed = f"show {general}", step("box", general, tree=[0])
    library(low=proof(text, boxed), high=by("textbook", text, name="low", with_={}))
    local = {"name": "own", "statement": [text], "steps": [{"id": 1} | boxed]}
    for record in (
        proof(text, boxed),
        by("textbook", text, name="high", with_={}),
        proof(text, step("lemma", general, name="own", with_={}), lemmas=[local]),
    ):
        assert "rests on: core, numerics" in outcome_text("file", accept(record))


def test_an_axiom_has_the_tier_of_its_file(library, tmp_path, monkeypatch):
    (tmp_path / "probability.claims").write_text("claim sure:\n real x\n show x^2 + 1 >= 2*x")
    monkeypatch.setattr(lemmas, "AXIOMS", str(tmp_path))
    library(high=citing("sure"))
    assert accept(citing("high")).tiers == ("core", "probability")
