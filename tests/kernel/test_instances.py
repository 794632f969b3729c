"""A statement at given values."""

from contextlib import nullcontext

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.instances import instance, where_read
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.terms import FALSE, all_parts
from proofcheck.kernel.scope import Scope

GENERAL = (
    "dim n, k | matrix W : n x k | integer i | sequence a"
    " | assume i > n and a(i) > 0 | show W*W' >= 0 and k > 0"
)
GIVEN = {"n": "k", "k": "n", "W": "V", "i": "2*n", "a": "j -> j^2"}


def at(**changes):
    scope = Scope(statement("dim n, k | matrix V : k x n | real x").names)
    return scope.names, instance(statement(GENERAL), GIVEN | changes, scope)


def test_all_variables_are_replaced_at_once():
    names, (hypotheses, conclusion) = at()
    assert hypotheses is names.formula("2*n > k and (2*n)^2 > 0")
    assert conclusion is names.formula("V*V' >= 0 and n > 0")


def test_a_sequence_need_be_defined_only_at_integers():
    names, (hypotheses, _) = at(a="j -> factorial(abs(j))")
    assert hypotheses is names.formula("2*n > k and factorial(abs(2*n)) > 0")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"n": "n"}, "value of W has the wrong shape"),
        ({"k": "k"}, "value of W has the wrong shape"),
        ({"W": "V/x"}, "to be defined"),
        ({"i": "x"}, "value of i is not an integer"),
        ({"i": 1}, "`i` must be text"),
        ({"a": "j -> V"}, "value of a has the wrong shape"),
        ({"a": "j -> 1/(j - 2*n)"}, "a is defined at every integer"),
        ({"a": "x"}, "expected `->`"),
    ],
)
def test_values_that_do_not_serve(changes, reason):
    with pytest.raises(KernelError, match=reason):
        at(**changes)


def test_the_index_of_a_sequence_is_an_integer():
    names, (hypotheses, _) = at(a="j -> trace((V*V')^(j^2))")
    assert hypotheses is names.formula("2*n > k and trace((V*V')^((2*n)^2)) > 0")


@pytest.mark.parametrize(
    ("value", "is_total"),
    [("y -> y[2]", True), ("y -> sqrt(y'*y)", True), ("y -> sqrt(y[1]*y[2])", False)],
)
def test_a_function_is_defined_at_every_vector(value, is_total):
    general, scope = statement("function f : 2 | show f([1; 2]) > 0"), Scope(Names())
    with nullcontext() if is_total else pytest.raises(KernelError, match="defined everywhere"):
        instance(general, {"f": value}, scope)


RANDOM = "real c | integer T | random real X, Y | sequence a | random sequence z"


def conditions(text):
    read = statement(f"{RANDOM} | show {text}")
    sequences = [x for x in read.variables if x.data[0] in "az"]
    return read.names, where_read(read.conclusions[0], sequences)


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("sum(E(a(floor(X))), j, 1, floor(Y)) > 0", True),
        ("sum(E(a(floor(X))), j, floor(Y), 1) > 0", True),
        ("sum(E(a(floor(X))), j, 1, T) > 0", False),
        ("E(a(floor(X))) > 0 for integer j where j > Y", True),
        ("E(a(floor(X))) > 0 for integer j where j > c", False),
    ],
)
def test_a_mean_reads_in_every_outcome_whatever_the_range(text, is_refused):
    assert (FALSE in all_parts(conditions(text)[1])) == is_refused


@pytest.mark.parametrize(
    ("index", "guard"),
    [
        ("first(X > i, i, 1, T)", "1 <= j <= T"),
        ("first(X > i, i, floor(Y), T)", "j = first(X > i, i, floor(Y), T)"),
        ("first(X > i, i, 1, floor(Y))", "j = first(X > i, i, 1, floor(Y))"),
    ],
)
def test_a_stopped_term_is_known_wherever_it_may_stop(index, guard):
    names, found = conditions(f"z({index}) > 0")
    assert found is names.formula(f"known(z(j), j) for integer j where {guard}")


@pytest.mark.parametrize(
    ("general", "given", "reason"),
    [
        ("sequence b | show b(1) = 0", {"b": "z"}, None),
        ("random sequence w | show w(1) = 0", {"w": "a"}, None),
        ("dim n | sequence b | show b(n) = 0", {"n": "3", "b": "j -> 1/(j - 2)"}, None),
        ("dim n | sequence b | show b(n) = 0", {"n": "2", "b": "j -> 1/(j - 2)"}, "b is defined"),
        ("real d | random real Z | show d = Z", {"d": "X", "Z": "X"}, "d is not random"),
        ("real d | random real Z | assume d = Z | show Z = 0", {"d": "X", "Z": "X"}, "not random"),
        ("real d | show d = 0", {"d": "limit(z(j), j)"}, None),
        ("random real Z | show Z = 0", {"Z": "limit(z(j), j)"}, "infinitely many times"),
    ],
)
def test_what_a_variable_takes(general, given, reason):
    here = statement(f"{RANDOM} | assume defined(limit(z(j), j))")
    scope = Scope(here.names).knowing(here.hypotheses)
    with pytest.raises(KernelError, match=reason) if reason else nullcontext():
        instance(statement(general), given, scope)
