"""The rule `generalise`."""

from kernel.writing import accept, by, proof, reject, step


def test_accepts_a_proof_for_a_new_variable():
    inner = [step("known", "j >= 1"), step("algebra", "j > 0", as_="@1 + 1")]
    accept(by("generalise", "show k > 0 for k >= 1", fix=["j"], steps=inner))


def test_rejects_a_variable_that_is_not_new():
    text = "integer j | assume j > 5 | show k > 5 for k >= 1"
    reject(by("generalise", text, fix=["j"], steps=[]), "declared twice")


def test_rejects_the_name_of_a_bound_variable():
    reject(by("generalise", "show k > 5 for k >= 1", fix=["#0"], steps=[]), "one new variable")


def test_rejects_more_names_than_quantifiers():
    reject(by("generalise", "show k > 5 for k >= 1", fix=["i", "j"], steps=[]), "each quantifier")


def test_rejects_an_unproved_body():
    reject(by("generalise", "show k > 5 for k >= 1", fix=["j"], steps=[]), "the goal")


def test_rejects_a_variable_or_a_guard_that_escapes():
    first = step("generalise", "k = k for integer k where 0 < 0", fix=["j"], steps=[])
    reject(proof("show 0 < 0", first, step("known", "j = j")), "`j` is not declared")
    reject(proof("show 0 < 0", first), "conclusion 1")


def test_rejects_two_variables_taken_for_one():
    reject(by("generalise", "show i = j for real i for real j", fix=["p", "q"], steps=[]), "goal")
    text = "real x | assume x > 0 | show y > 0 for real y"
    reject(by("generalise", text, fix=["z"], steps=[]), "the goal")


def test_a_new_variable_has_the_sort_and_the_shape_of_its_quantifier():
    accept(by("generalise", "show floor(k) = k for integer k", fix=["j"], steps=[]))
    reject(by("generalise", "show floor(k) = k for real k", fix=["j"], steps=[]), "the goal")
    accept(by("generalise", "show v'*v >= 0 for vector v : 2", fix=["w"], steps=[]))
    text = "show v*v' = v'*v*I(2) for vector v : 2"
    reject(by("generalise", text, fix=["w"], steps=[]), "the goal")
