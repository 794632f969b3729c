"""Forms that no ordinary statement reaches."""

import pytest
from kernel.writing import accept, by, proof, reject, statement

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError, Rejected, Undecided
from proofcheck.kernel.instances import where_read
from proofcheck.kernel.language.terms import declared_shape, make
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.scope import Scope
from proofcheck.kernel.trees import declare_tree


def test_a_leaf_is_not_made_from_arguments():
    with pytest.raises(InputError, match="built with its shape"):
        make("I")


def test_a_sequence_that_is_read_whole_must_be_total():
    (a,) = statement("sequence a").variables
    with pytest.raises(Rejected, match="at every integer"):
        where_read(a, [a])


def test_the_shape_that_a_value_gives_its_variable():
    names = statement("dim n").names
    function = names.function("y -> [1; 2]*norm(y)", "real", ("n", 1))
    assert declared_shape(function, "function") == ((1, 1), "n")
    assert declared_shape(names.term("zeros(n, 2)"), "real") == ("n", 2)


def test_a_function_of_another_point_is_not_that_function():
    reject(proof("function f : 1, convex | show convex(y : 1 -> f(y^2))"), "conclusion 1")


def test_a_unit_vector_at_an_unknown_place_is_no_particular_one():
    reject(proof("integer i | assume 1 <= i <= 2 | show unit(i, 2) = [1; 0]"), "conclusion 1")


def test_a_definition_that_is_not_about_functions_stays_in_the_core():
    late = "a(k) > 0 for integer k where k >= N for some integer N"
    text = f"sequence a | assume a(k) > 0 for large k | show {late}"
    assert accept(by("definition", text, of="a(k) > 0 for large k")).tiers == ("core",)


@pytest.mark.parametrize(
    "lines",
    [
        "function f : 1 | vector v : 101 | show lipschitz(f, v'*v)",
        "random sequence z | vector v : 101 | assume known(z(0), 0)"
        " | show known(z(floor(v'*v)), 0)",
    ],
)
def test_a_relation_too_large_to_normalise_is_not_plain(lines):
    reject(proof(lines), "conclusion 1")


def test_a_mean_may_range_over_a_recurrence():
    lines = "random sequence z | let x(0) = 0 | let x(t + 1) = x(t) + z(t + 1)"
    accept(proof(f"{lines} | show defined(E(x(3)))"))


def test_a_conditional_mean_has_no_value_outside_an_outcome():
    scope = Scope(statement("real c").names)
    rows = [["1/2", "0"], ["1/2", "1"]]
    declare_tree(scope, {"variables": [{"name": "A", "time": 1}], "outcomes": rows})
    with pytest.raises(Undecided, match="only in an outcome"):
        Evaluator(tree=scope.tree).matrix(scope.names.term("E(A|1)"))


def test_work_is_charged_to_a_payer_only_while_there_is_one():
    paid = []
    token = limits.payer.set(paid.append)
    limits.charge(3)
    limits.payer.reset(token)
    limits.charge(4)
    assert paid == [3]


def test_a_first_unfolds_to_the_least_of_its_candidates():
    term, least = "first(a(k), k, 1, N)", "inf(if(a(k) != 0, k, N), k, 1, N)"
    given = "sequence a | integer N | assume 1 <= N | show "
    accept(by("unfold", f"{given}{term} = {least}", term=term))
    reject(by("unfold", f"{given}{term} = {least.replace('inf', 'sup')}", term=term), "it shows")


def test_coupled_steps_keep_their_letters():
    names = statement(
        "let u(0) = 1 | let v(0) = 2 | let u(t + 1) = v(t) | let v(s + 1) = u(s)"
    ).names
    steps = names.term("u(3)").args[:2]
    assert [names.bound_names[step] for step in steps] == [("t", "u", "v"), ("s", "u", "v")]
