"""A statement at given values."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.instances import instance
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
