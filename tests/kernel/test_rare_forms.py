"""Forms that no ordinary statement reaches."""

import pytest
from kernel.writing import accept, by, proof, refutation, reject, statement

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError, Rejected, Undecided
from proofcheck.kernel.instances import where_read
from proofcheck.kernel.language.terms import declared_shape, make
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.laws import laws_in
from proofcheck.kernel.scope import Scope
from proofcheck.kernel.tiers import TIERS, in_order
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
    with pytest.raises(Undecided, match="`A` cannot be evaluated"):
        Evaluator(tree=scope.tree).matrix(scope.names.term("A"))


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


@pytest.mark.parametrize("name", ["x", "y", "g"])
def test_a_let_of_any_name_may_stand_for_a_function(name):
    names = statement(f"vector v : 2 | let {name}(u) = u'*u").names
    assert names.term(f"grad({name}, v)") is names.term("grad(w : 2 -> w'*w, v)")


def test_a_function_decides_the_shape_of_its_argument():
    names = statement("dim n | function f : [n, n] | vector v : n").names
    assert names.term("f([v; 0])") is names.term("f([v; zeros(n, 1)])")


def test_a_let_of_undecided_shape_takes_a_random_argument():
    names = statement("random real X | let m(c) = c*I").names
    assert names.term("m(X)*[1; 2]") is names.term("(X*I)*[1; 2]")


def test_a_shape_error_in_an_order_of_growth_has_a_place():
    with pytest.raises(InputError) as caught:
        statement("vector v : 2 | show v = 1 + O(1/k) as k -> oo")
    assert caught.value.position == len("show v = 1 + O(1/k) ")


def test_tiers_are_listed_from_the_core_outwards():
    assert in_order(reversed(TIERS)) == ("core", "numerics", "functions", "probability")


@pytest.mark.parametrize(("value", "fits"), [("[1; -1]", True), ("[1; -1.01]", False)])
def test_a_table_may_meet_its_lipschitz_bound_at_an_irrational_distance(value, fits):
    rows = [["[0; 0]", "[0; 0]"], ["[1; 1]", value]]
    tables = {"G": {"class": "lipschitz", "constants": ["1"], "rows": rows}}
    record = refutation("show 0 = 1", {}, tables=tables)
    accept(record) if fits else reject(record, "no function of the class")


def test_a_table_without_constants_need_not_list_them():
    tables = {"P": {"class": "projection", "rows": [["2", "1"]]}}
    accept(refutation("map F : 1 -> 1 | show F(2) = 2", {"F": "P"}, tables=tables))


def test_a_tree_may_have_one_outcome_and_a_vector():
    tree = {"variables": [{"name": "A"}], "outcomes": [["1", "[1; 2]"]]}
    text = "random vector V : 2 | show E(V) = [1; %d]"
    accept(refutation(text % 3, {"V": "A"}, tree=tree))
    reject(refutation(text % 2, {"V": "A"}, tree=tree), "does not evaluate to false")


def test_a_mean_under_a_sum_is_evaluated_at_each_index():
    tree = {"variables": [{"name": "A"}], "outcomes": [["1/2", "0"], ["1/2", "2"]]}
    text = "random real X | show sum(E(X^j), j, 1, 3) = %d"
    accept(refutation(text % 3, {"X": "A"}, tree=tree))
    reject(refutation(text % 7, {"X": "A"}, tree=tree), "does not evaluate to false")


@pytest.mark.parametrize("order", ["lam < 2*re(lam)", "2*re(lam) < lam"])
def test_not_finds_an_eigenvalue_beside_its_real_part(order):
    with pytest.raises(InputError, match="may be complex"):
        statement(f"matrix A : 2 x 2 | show not {order} for lam in eig(A)")


@pytest.mark.parametrize(
    ("fact", "count"),
    [("f(y) = y", 1), ("f(1) = y", 0), ("f(2*y) = y", 0), ("grad(u : 1 -> u*y, y) = y", 0)],
)
def test_a_law_takes_each_variable_from_an_argument(fact, count):
    facts = statement(f"function f : 1 | assume {fact} for real y").hypotheses
    assert len(list(laws_in(facts))) == count


def test_one_entry_that_differs_decides_an_equation():
    formula = statement("real c").names.formula
    assert Evaluator().holds(formula("[sqrt(2)*sqrt(2); 1/2] != [2; 0]"))
    with pytest.raises(Undecided):
        Evaluator().holds(formula("[sqrt(2)*sqrt(2); 0] != [2; 0]"))


@pytest.mark.parametrize(
    ("ends", "outcome"), [("1/2, 1", Undefined), ("1/2, sqrt(2)*sqrt(2)/4", Undecided)]
)
def test_a_fractional_limit_is_undefined_unless_the_range_may_be_empty(ends, outcome):
    with pytest.raises(outcome):
        Evaluator().matrix(statement("real c").names.term(f"sum(k, k, {ends})"))
