"""The laws of means, each way of misusing them, and trees of outcomes."""

import pytest
from kernel.writing import accept, by, proof, refutation, reject, statement, step

from proofcheck.kernel.errors import InputError, Rejected
from proofcheck.kernel.instances import instance
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.terms import make
from proofcheck.kernel.scope import Scope
from proofcheck.printing import Printer

HEAD = "real c | integer k, T | random real X, Y, Z | random sequence z, w | "


def monotone(value, shows):
    return step("textbook", shows, name="mean_monotone", with_={"n": "1", "k": "0", "X": value})


def with_lemma(lines, record, *steps):
    lemma = proof(lines, *steps)
    own = {"name": "l", "statement": lemma["statement"], "steps": lemma["evidence"]["steps"]}
    record["evidence"]["lemmas"] = [own]
    return record


@pytest.mark.parametrize(
    ("mean", "moved"),
    [
        ("E(c*X - Y/2 + 1)", "c*E(X) - E(Y)/2 + 1"),
        ("E(z(k)*z(k + 1)|k)", "z(k)*E(z(k + 1)|k)"),
        ("E(sum(j*z(j), j, 1, T))", "sum(j*E(z(j)), j, 1, T)"),
        ("E(trace([X, 1]'*c*[1, 2]))", "c*E(X) + 2*c"),
        ("E([X; 1][1])", "E(X)"),
    ],
)
def test_linearity(mean, moved):
    accepted = accept(by("linearity", f"{HEAD}show {mean} = {moved}", term=mean))
    assert "probability" in accepted.tiers


@pytest.mark.parametrize(
    ("mean", "moved"),
    [
        ("E(X*Y)", "X*E(Y)"),
        ("E(X*Y)", "E(X)*E(Y)"),
        ("E(z(k + 1)*X|k)", "z(k + 1)*E(X|k)"),
        ("E(X*Y|k)", "X*E(Y|k)"),
        ("E(z(0)*X)", "z(0)*E(X)"),
        ("E(z(floor(X))*Y|k)", "z(floor(X))*E(Y|k)"),
        ("E(sum(1, j, 1, floor(X)))", "sum(1, j, 1, floor(X))"),
        ("E(sum(Y, j, floor(X), 1))", "sum(E(Y), j, floor(X), 1)"),
        ("E(X/exp(Y))", "E(X)/exp(Y)"),
        ("E(1/exp(Y))", "1/E(exp(Y))"),
    ],
)
def test_what_does_not_come_out_of_a_mean(mean, moved):
    reject(by("linearity", f"{HEAD}show {mean} = {moved}", term=mean), "what it shows")


def test_linearity_takes_only_a_defined_mean():
    reject(by("linearity", HEAD + "show X = X", term="X"), "must be a mean")
    reject(by("linearity", HEAD + "show E(0/X) = 0", term="E(0/X)"), "to be defined")


def test_a_fact_of_one_case_is_not_used_under_a_mean():
    use = monotone("X", "E(X) >= 0")
    accept(proof(HEAD + "assume X >= 0 | show E(X) >= 0", use))
    sure = step("cases", "0 = 0", on="c >= 0", then=[monotone("c", "E(c) >= 0")], otherwise=[])
    accept(proof(HEAD + "show 0 = 0", sure))
    local = step("cases", "0 = 0", on="X >= 0", then=[use], otherwise=[])
    reject(proof(HEAD + "show 0 = 0", local), "its hypothesis 1")


def test_a_fact_of_a_random_guard_is_not_used_under_a_mean():
    goal = "E(X - t) >= 0 for real t where X - t >= 0"
    steps = [monotone("X - t", "E(X - t) >= 0")]
    reject(by("generalise", f"{HEAD}show {goal}", fix=["t"], steps=steps), "its hypothesis 1")


def test_null_events_are_not_joined_over_all_reals():
    """On a space where X is continuous, each `X = t` is null, and yet one of them happens."""
    null = "Pr(X = t) = 0 for real t"
    steps = [step("specialise", "Pr(X = s) = 0", of=null, at=["s"])]
    text = f"{HEAD}assume {null} | show %s for real s"
    accept(by("generalise", text % "Pr(X = s)*Y = 0", fix=["s"], steps=steps))
    reject(by("generalise", text % "X != s", fix=["s"], steps=steps), "under a mean")


def test_nor_are_they_joined_through_a_value_that_exists():
    def record(some, *steps):
        text = f"{HEAD}assume {null} | assume {some} | show 0 = 0"
        return by("obtain", text, of=some, fix="s", steps=steps)

    null = "Pr(X = t) = 0 for real t"
    use = step("specialise", "Pr(X = s) = 0", of=null, at=["s"])
    accept(record("c = t for some real t", use))
    accept(record("X = t for some integer t", use))
    reject(record("X = t for some real t", use), "under a mean")


@pytest.mark.parametrize(
    "formula",
    [
        "x != t + 0*g(t) for real t",
        "x = t + 0*g(t) for some real t",
        "x != t + 0*g(floor(t)) for real t where t > 0 for integer j",
        "lipschitz(g, x)",
    ],
)
@pytest.mark.parametrize("form", ["assume # | show 0 = 0", "assume x > 0 | show #"])
def test_nor_through_a_function_that_holds_its_argument(formula, form):
    def used(formula, x, g):
        lemma = statement("real x | function g : 1 | " + form.replace("#", formula))
        scope = Scope(statement(HEAD[:-3]).names)
        return make("and", *instance(lemma, {"x": x, "g": f"y -> {g}"}, scope))

    assert used(formula, "X", "y*E(X)").is_random
    assert used("x > 0 and (g(t) > 0 for real t)", "X", "E(y*X)").is_random
    assert not used(formula, "c", "E(y*X)").is_random
    assert used("x != t + g(j) for integer j for real t", "X", "E(y*X)").is_random
    with pytest.raises(Rejected, match="under a mean"):
        used(formula, "X", "E(y*X)")


def test_a_statement_may_hold_its_own_quantified_variable():
    lemma = statement("random real X | function g : 1 | show E(t*X|0) = g(t) for real t")
    scope = Scope(statement(HEAD[:-3]).names)
    assert instance(lemma, {"X": "X", "g": "y -> y"}, scope)[1].is_random
    with pytest.raises(Rejected, match="under a mean"):
        instance(lemma, {"X": "X", "g": "y -> E(y*X)"}, scope)


def test_an_equation_of_one_case_is_not_used_under_a_mean():
    equal = step("congruence", "E(X) = E(Y)")
    accept(proof(HEAD + "assume X = Y | show E(X) = E(Y)", equal))
    local = step("cases", "0 = 0", on="X = Y", then=[equal], otherwise=[])
    reject(proof(HEAD + "show 0 = 0", local), "not one function")


@pytest.mark.parametrize(
    ("case", "term", "is_defined"),
    [
        ("X > 0", "if(X > 0, 1/X, 0)", True),
        ("X > 0", "if(X > 0, E(1/X), 0)", False),
        ("c > 0", "if(c > 0, E(X/c), 0)", True),
        ("X > 0", "sum(E(1/(X - j)), j, floor(X) + 1, T)", False),
        ("X > 0", "sum(E(X*sqrt(j)), j, 0, floor(X))", True),
        ("X > 0", "E(X|1/2)", False),
    ],
)
def test_a_mean_is_defined_if_its_argument_is_in_every_outcome(case, term, is_defined):
    record = by("cases", f"{HEAD}show defined({term})", on=case, then=[], otherwise=[])
    accept(record) if is_defined else reject(record, "goal of a subproof")


def test_a_fixed_variable_of_a_random_lemma_takes_no_random_value():
    lemma = "real c | random real X | assume c - X >= 0 | show E(c - X) >= 0"
    use = monotone("c - X", "E(c - X) >= 0")
    record = by("lemma", HEAD + "show 0 = 0", name="l", with_={"c": "X", "X": "X"})
    reject(with_lemma(lemma, record, use), "c is not random")
    record = by(
        "lemma", HEAD + "assume X <= 1 | show E(1 - X) >= 0", name="l", with_={"c": "1", "X": "X"}
    )
    accept(with_lemma(lemma, record, use))


def test_a_lemma_about_nothing_random_applies_in_each_outcome():
    use = step("lemma", "X^3 >= 0", name="l", with_={"c": "X"})
    record = proof(
        HEAD + "show 0 = 0", step("cases", "0 = 0", on="X >= 0", then=[use], otherwise=[])
    )
    accept(with_lemma("real c | assume c >= 0 | show c^3 >= 0", record))


def test_a_quantified_variable_under_a_mean_takes_no_random_value():
    def record(general, shows):
        text = f"{HEAD}assume {general} | show {shows}"
        return by("specialise", text, of=general, at=["floor(X)"])

    accept(record("z(j) >= 0 for integer j", "z(floor(X)) >= 0"))
    reject(record("E(z(j)) = 0 for integer j", "E(z(floor(X))) = 0"), "under a mean")
    total = "sum(E(z(j)), j, floor(X), floor(X))"
    reject(by("unfold", f"{HEAD}show {total} = {total}", term=total), "under a mean")


@pytest.mark.parametrize(
    ("value", "is_adapted"),
    [("w", True), ("j -> w(j - 1)^2", True), ("j -> w(j + 1)", False), ("j -> X", False)],
)
def test_a_random_sequence_takes_only_a_value_that_is_known_in_time(value, is_adapted):
    record = by("lemma", HEAD + "show 0 = 0", name="l", with_={"z": value})
    record = with_lemma("random sequence z | show known(z(1), 1)", record)
    accept(record) if is_adapted else reject(record, "known at its time")


WALK = "let x(0) = c | let x(t + 1) = x(t)*z(t) + z(t + %d) | assume k >= 0 | "
RUN = "assume T >= 0 | let x(0) = %s | let x(t + 1) = x(t) + %s | "
PAIR = (
    "assume T >= 0 | let x(0) = 0 | let y(0) = 1 | let x(t + 1) = y(t) + z(t + 1)"
    " | let y(t + 1) = x(t) | "
)
OPEN = "assume T >= 0 | let tau = first(z(j) > c, j, 0, T) | "
STOP = "assume k >= 0 | let tau = first(z(j + %d) > c, j, 0, k) | "


@pytest.mark.parametrize(
    ("lines", "relation", "is_plain"),
    [
        (WALK % 1, "known(x(k), k)", True),
        (WALK % 1, "known(x(k), k + 3)", True),
        (WALK % 1, "known(x(k), k - 1)", False),
        (WALK % 2, "known(x(k), k)", False),
        ("", "known(sum(z(j), j, 1, k), k)", True),
        ("", "known(sum(z(k - j), j, -1, k), k)", False),
        ("", "known(sum(z(2*j), j, 1, k), k)", False),
        ("", "known(sum(z(j), j, 1, floor(z(k))), k)", False),
        (STOP % 0, "known(z(tau), k)", True),
        (STOP % 0, "known(z(tau), k - 1)", False),
        (STOP % 1, "known(tau, k)", False),
        ("", "known(E(X|k), k)", True),
        ("", "known(E(X|k + 1), k)", False),
        ("", "known(X, k)", False),
        ("assume known(z(k + 1), k) | ", "known(z(1 + k), k)", True),
        ("", "known(prod(z(j), j, 1, k) + sup(z(j), j, k, k) + inf(z(j), j, k, k), k)", True),
        ("", "known(sum(z(j), j, floor(X), k), k)", False),
        ("assume z(0) <= k | assume floor(z(0)) <= k | ",
         "known(sum(z(j + 1), j, 1, floor(z(0))), k)", False),
        (STOP % 0, "known(if(tau <= X, 1, 0), k)", False),
        (STOP % 0, "known(if(X <= 0, 1, 0), k)", False),
        ("", "known(if(k <= 0, 0, z(0)), k)", True),
        ("", "known(if([z(k), 0; 0, 1] >= 0, z(k), 0), k)", True),
        ("assume k >= 0 | ", "known(if(floor(z(0)) <= k, z(floor(z(0))), 0), k)", False),
        ("", "independent(X, c) and independent(c, X)", True),
        ("", "known(sum(z(k + T - j), j, 1, T), k)", False),
        ("", "known(sum(z(k - T + j), j, 1, T), k)", True),
        (STOP % 0, "known(sum(z(j), j, 0, tau), k)", True),
        (RUN % ("z(k)^2 + 1", "z(k - t)"), "known(x(T), k)", True),
        (RUN % ("0", "z(k + T - t)"), "known(x(T), k)", False),
        (RUN % ("0", "z(t + 1)") + "assume k >= 0 | ", "known(x(T), k)", False),
        (PAIR, "known(x(T), T)", True),
        (PAIR, "known(x(T), T - 1)", False),
        (OPEN, "known(if(tau < k + 1, 1, 0) + if(k + 1 > tau, 1, 0), k)", True),
        (OPEN, "known(if(tau > k + 1, 1, 0), k)", False),
        (OPEN, "known(if(k + 1 < tau, 1, 0), k)", False),
        ("assume 0 <= T | ", "known(if(first(z(j) > c, j, 0, T) <= k, 1, 0), k)", True),
        ("assume 0 <= T | ", "known(if(first(z(2*j) > c, j, 0, T) <= k, 1, 0), k)", False),
        ("assume 0 <= T and k <= T | ",
         "known(if(first(z(k + T - j) > c, j, 0, T) <= k, 1, 0), k)", False),
        ("assume k >= 0 | let x(0) = [1; 2] | let x(t + 1) = x(t) + [z(t + 1); 0] | ",
         "known(x(k), k)", True),
        ("assume independent(X, Y) | ", "independent(Z*exp(X), Y)", False),
        ("assume independent(X, Y) | ", "independent(exp(X)*Z, Y)", False),
        ("assume known(X, 1) | ", "known(if(k >= 1, X, 0), k)", True),
        ("assume known(X, 1) | ", "known(if(k >= 0, X, 0), k)", False),
        ("assume independent(X, Y) | ", "independent(exp(Y), X^2 + c)", True),
        ("assume independent(X, Y) | ", "independent(X*Y, X)", False),
        ("assume independent(X, Y) | ", "independent(E(X|1), Y)", False),
        ("assume independent(X, Y) and independent(X, Z) and independent(Y, Z) | ",
         "independent(X, Y*Z)", False),
        ("assume independent(X, [Y; Z]) | ", "independent(X, Y*Z)", True),
        ("assume independent_of(z(k + 1), k) | ", "independent_of(z(1 + k)^2, k)", True),
        ("assume independent_of(z(k + 1), k) | ", "independent_of(z(k + 1), k + 1)", False),
        ("assume independent_of(z(k + 1), k) | ", "independent_of(z(k), k)", False),
        ("assume E(z(k + 1)) = 0 | ", "E(z(k + 1)|k) = 0", False),
    ],
)  # fmt: skip
def test_what_is_plainly_known_or_independent(lines, relation, is_plain):
    record = proof(f"{HEAD}{lines}show {relation}")
    accept(record) if is_plain else reject(record, "conclusion 1")


def test_a_constant_that_depends_on_the_outcome_does_not_bound_a_mean():
    some = "C - X >= 0 for some real C"
    steps = [monotone("D - X", "E(D - X) >= 0")]
    record = by("obtain", f"{HEAD}assume {some} | show 0 = 0", of=some, fix="D", steps=steps)
    reject(record, "its hypothesis 1")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("show E(X|floor(Y)) = 0", "cannot be random"),
        ("show E(X|Y > 0) = 0", "what follows"),
        ("show E(sum(z(j), j, 1, oo)) = 0", "infinitely many times"),
        ("show Pr(z(j) > 0 for j >= 1) = 0", "finitely many times"),
        ("show Pr(X) = 0", "expected a relation"),
        ("show abs(X|1) = 0", "stands only in"),
        ("let m(j) = E(z(j)) | show m(floor(X)) = 0", "ambiguous"),
        ("let x(0) = X | let x(t + 1) = E(x(t)) | show x(1) = 0", "a mean of its own value"),
        ("show independent(X)", "for a sequence"),
        ("random integer N", "expected `real`"),
    ],
)
def test_bad_input(lines, message):
    with pytest.raises(InputError, match=message) as caught:
        statement(HEAD + lines)
    assert caught.value.position is not None


@pytest.mark.parametrize(
    "text", ["Pr(X > 0|k) = E(V(Y))", "Pr(z(j) > 0 for 1 <= j <= T) > 0", "independent(z)",
             "z(first(z(j) > c, j, 0, T)) = first(c, j, 1, 2)"]
)  # fmt: skip
def test_a_formula_reads_back_as_itself(text):
    read = statement(f"{HEAD}let V(v) = E(v^2) | show {text}")
    (formula,) = read.conclusions
    assert Names(read.names).formula(Printer(statement(HEAD[:-3]).names).text(formula)) is formula


COINS = {
    "variables": [{"name": "A", "time": 1}, {"name": "B"}],
    "outcomes": [["1/4", "1", "1"], ["1/4", "1", "-1"], ["1/4", "-1", "1"], ["1/4", "-1", "-1"]],
    "repeats": {"name": "u", "depth": 2, "values": [["1/3", "2"], ["2/3", "-1"]]},
}


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("E(X) = 0 and E(X^2) = 1 and Pr(X + Y > 0) = 1/4", True),
        ("X > 0", False),
        ("E(X|1) = X and E(X|0) = 0 and E(Y|9) = 0", True),
        ("E(X*z(2)|1) = X", False),
        ("sum(E(z(j)^2|j - 1), j, 1, 2) = 4", True),
        ("known(X*z(1), 1) and independent(X, X*Y) and independent_of(z(2), 1)", True),
        ("known(Y, 1)", False),
        ("known(X, 1)", True),
        ("known(Y + 2*z(2), 1)", False),
        ("z(1/2) = z(1/2)", False),
        ("E(X|1/2) = 0", False),
        ("known(1 + 0*X, 1/2)", False),
        ("independent([X; Y], X*Y)", False),
        ("independent_of(z(1), 1)", False),
        ("E(1/(X + 1)) > 0", False),
        ("E(first(z(j) > 0, j, 1, 2)) = 5/3", True),
    ],
)
def test_a_tree_refutes_just_what_fails_on_it(formula, holds):
    text = f"random real X, Y | random sequence z | show {formula}"
    record = refutation(text, {"X": "A", "Y": "B", "z": "u"}, tree=COINS)
    reject(record, "does not evaluate to false") if holds else accept(record)
    if holds:  # and is not merely undecided
        record["statement"][-1:] = [f"assume {formula}", "show 0 = 1"]
        accept(record)


def test_a_repeating_draw_is_independent_for_ever():
    text = "random sequence z | assume independent(z) | show z(1) = 2"
    accept(refutation(text, {"z": "u"}, tree=COINS))
    reject(refutation(text, {"z": "k -> u(k - 1)"}, tree=COINS), "hypothesis 1")


@pytest.mark.parametrize(
    ("fact", "is_given"),
    [
        ("known(A, 1)", True),
        ("known(A, 0)", False),
        ("Pr(u(k) = 2) = 1/3 for k >= 1", True),
        ("Pr(u(k) = 2) = 1/3 for k >= 0", False),
        ("Pr(u(k) = 2) = 2/3 for k >= 1", False),
        ("if(u(k) = 2, 1, 0) + if(u(k) = -1, 1, 0) = 1 for k >= 1", True),
    ],
)
def test_the_facts_that_a_tree_gives(fact, is_given):
    record = refutation("show 0 = 1", {}, tree=COINS, steps=[step("known", fact)])
    accept(record) if is_given else reject(record, "what it shows")


def test_a_fact_of_one_case_does_not_fail_on_the_whole_tree():
    absurd = step("evaluate", "0 < 0", fails="A > 0")
    steps = [step("cases", "0 = 0", on="A > 0", then=[absurd], otherwise=[])]
    reject(refutation("show 0 = 1", {}, tree=COINS, steps=steps), "the formula that fails")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"outcomes": [["1/2", "1", "1"]]}, "add up to 1"),
        ({"outcomes": [["2", "1", "1"], ["-1", "1", "1"]]}, "positive probability"),
        ({"outcomes": [["1", "1", "1"], ["0", "1", "1"]]}, "positive probability"),
        ({"outcomes": [["1", "1"]]}, "a value for each"),
        ({"outcomes": [["1/2", "1", "1"], ["1/2", "[1; 1]", "1"]]}, "of one shape"),
        ({"repeats": COINS["repeats"] | {"depth": 10**9}}, "at most 4096 outcomes"),
        ({"repeats": COINS["repeats"] | {"values": [["1/2", "1"], ["1/2", "1"]]}}, "all different"),
    ],
)
def test_a_malformed_tree(changes, reason):
    reject(refutation("show 0 = 1", {}, tree=COINS | changes), reason)


@pytest.mark.parametrize(("read", "is_sound"), [("%s", True), ("E(%s)", False)])
def test_a_mean_reads_a_partial_sequence_outside_a_random_guard(read, is_sound):
    claim = f"defined({read}) for integer j where floor(X) > 0"
    value = "if(floor(floor(X)) = floor(X), 1/floor(X), 1/0)"
    given = {"a": "i -> 1/i", "X": "X"}
    record = by("lemma", f"{HEAD}show {claim % value}", name="l", with_=given)
    record = with_lemma(f"sequence a | random real X | show {claim % 'a(floor(X))'}", record)
    accept(record) if is_sound else reject(record, "wherever it is read")


def test_an_event_ranges_over_the_integers_between_its_limits():
    text = "random sequence z | show Pr(z(j) > 0 for 1/2 <= j <= 5/2) = %s"
    reject(refutation(text % "1/9", {"z": "u"}, tree=COINS), "does not evaluate to false")
    accept(refutation(text % "1/3", {"z": "u"}, tree=COINS))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("show defined(E(integral(z(floor(1/t)), t, 0, 1)))", "infinitely many times"),
        ("show E(integral(t*sum(z(j), j, 1, floor(1/t)), t, 0, 1)) = 0", "infinitely many times"),
        ("let x(0) = 0 | let x(j + 1) = z(j) | show E(integral(x(floor(1/t)), t, 0, 1)) = 0",
         "infinitely many times"),
        ("let y(a, 0) = a | let y(a, t + 1) = E(y(a, t)) | let x(0) = X"
         " | let x(t + 1) = y(x(t), 1) | show x(1) = E(X)", "a mean of its own value"),
        ("let m(j, 0) = E(z(j)) | let m(j, t + 1) = m(j, t) | show m(floor(X), 0) = 0",
         "ambiguous"),
    ],
)  # fmt: skip
def test_what_hides_under_a_binder_is_bad_input_too(lines, message):
    test_bad_input(lines, message)


@pytest.mark.parametrize(
    "lines",
    [
        "show E(integral(t*z(k), t, 0, 1)) = 0",
        "let p(a, 0) = a | let q(a, 0) = 1 | let p(a, t + 1) = q(a, t)*E(z(t))"
        " | let q(a, t + 1) = p(a, t) | show p(X, 2) = 0",
    ],
)
def test_a_binder_that_hides_nothing_is_read(lines):
    assert statement(HEAD + lines).is_random


@pytest.mark.parametrize(
    ("relation", "is_plain"),
    [
        ("independent_of(z(k + 1), k - 1)", True),
        ("independent(z(k)*w(k - 1), z(k + 1)^2)", True),
        ("independent(z(k + 1), w(k + 1))", False),
        ("independent(z(k + 1), X)", False),
        ("independent(z(k + 1)*z(k), z(k))", False),
    ],
)
def test_what_is_independent_of_the_past_is_so_of_any_part_of_it(relation, is_plain):
    lines = "assume independent_of(z(k + 1), k) | "
    test_what_is_plainly_known_or_independent(lines, relation, is_plain)


@pytest.mark.parametrize(("ahead", "is_adapted"), [(1, True), (2, False)])
def test_a_recurrence_is_the_value_of_a_random_sequence(ahead, is_adapted):
    lemma = "integer T | random sequence y | show E(y(j)|j) = y(j) for 0 <= j <= T"
    moved = step("linearity", "E(y(i)|i) = y(i)", term="E(y(i)|i)")
    general = step("generalise", lemma.rpartition("show ")[2], fix=["i"], steps=[moved])
    text = f"{HEAD}{WALK % ahead}show E(x(j)|j) = x(j) for 0 <= j <= T"
    record = by("lemma", text, name="l", with_={"T": "T", "y": "j -> x(j)"})
    record = with_lemma(lemma, record, general)
    accept(record) if is_adapted else reject(record, "known at its time")


@pytest.mark.parametrize("word", ["E", "Pr", "first", "known", "random", "independent"])
@pytest.mark.parametrize(
    "lines",
    ["real W | show W*2 = W + W", "sequence W | let f(j) = W(j) | show f(1) = W(1)",
     "let W(a, b, c, d) = a + d | let f(j) = W(j, j, 0, 1) | show f(1) = 2"],
)  # fmt: skip
def test_a_declared_name_is_no_word_of_probability(word, lines):
    assert accept(proof(lines.replace("W", word))).tiers == ("core",)


@pytest.mark.parametrize(
    ("ahead", "term", "is_plain"),
    [
        (0, "if(tau <= k, 1, 0)", True),
        (0, "if(tau >= k + 1, 1, 0) + if(k + 1 <= tau, 1, 0) + if(k = tau, 1, 0)", True),
        (0, "min(tau, k + 1)", True),
        (0, "sum(if(j <= tau, z(j), 0), j, 1, k)", True),
        (1, "if(tau <= k, 1, 0)", False),
        (0, "if(tau <= k + 1, 1, 0)", False),
        (0, "if(k + 1 < tau, 1, 0)", False),
        (0, "if(tau = k + 1, 1, 0)", False),
        (0, "if(tau >= k + 2, 1, 0)", False),
        (0, "if(tau <= k - X^2, 1, 0)", False),
        (0, "min(tau, k + 2)", False),
        (0, "max(tau, k)", False),
    ],
)
def test_it_is_known_whether_a_stopping_time_has_come(ahead, term, is_plain):
    lines = f"assume T >= 0 | let tau = first(z(j + {ahead}) > c, j, 0, T) | "
    test_what_is_plainly_known_or_independent(lines, f"known({term}, k)", is_plain)


@pytest.mark.parametrize(
    ("index", "is_in_time"),
    [
        ("first(z(j) > 0, j, 0, 3)", True),
        ("first(z(j) > 0, j, -1, 3)", False),
        ("floor(z(0))", False),
    ],
)
def test_a_sequence_at_a_random_time_is_read_at_each_value_of_that(index, is_in_time):
    lemma = f"random sequence z | show defined(z({index}))"
    record = by("lemma", HEAD + "show 0 = 0", name="l", with_={"z": "j -> w(0)"})
    record = with_lemma(lemma, record)
    accept(record) if is_in_time else reject(record, "known at its time")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("E(sqrt(2)) = 1", None),
        ("known(1, 0)", None),
        ("known(sqrt(2 + A), 0)", COINS),
        ("u(3) = 0", COINS),
    ],
)
def test_what_no_tree_evaluates(text, tree):
    steps, evidence = [step("evaluate", text)], {"tree": tree} if tree else {}
    reject(refutation("show 0 = 1", {}, steps=steps, **evidence), "step 1")


def test_an_event_ranges_over_integers_only():
    with pytest.raises(InputError, match="finitely many times"):
        statement(HEAD + "show Pr(X > t for real t where t < 0) = 1")
