"""What is plain from the facts in a scope, and which facts that rests on."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.scope import Scope

NAMES = statement("dim n | real x, y | integer N | sequence a | matrix A, B : n x n").names
formula, term = NAMES.formula, NAMES.term
SPECTRAL = "re(lam) > 0 for lam in eig(A)"


def knowing(facts):
    return Scope(NAMES).assuming(map(formula, filter(None, facts.split(" | "))))


@pytest.mark.parametrize(
    ("facts", "goal"),
    [
        ("0 < 0", "log(-1) = 1"),
        ("x > 0 and y > 1", "y > 1 and 0 < x"),
        ("x = y", "y = x"),
        ("x = y", "x - y = 0"),
        ("x <= y", "y - x >= 0"),
        ("x < y", "x != y"),
        ("x > y", "y != x and x >= y"),
        ("x != 0", "invertible(x)"),
        ("invertible(A)", "invertible(-A) and A != 0"),
        ("A != B", "B != A"),
        ("A > B", "invertible(B - A)"),
        ("", "t + 1 > 0 for real t where t >= 0"),
        ("", "defined(a(k)) for integer k"),
        ("", "(A*v)'*(A*v) >= 0 for vector v : n"),
        (SPECTRAL, SPECTRAL),
        ("1/(x - x) = 1", "1/(x - x) = 1"),
        ("log(x) = y", "defined(exp(log(x)))"),
        ("log(2*x) = y", "defined(log(x + x))"),
        ("limit(a(k), k) = 1", "defined(limit(a(k), k))"),
        ("if(x > 0, 1/y, 1) = 1", "defined(if(x > 0, 1/y, 1))"),
        ("if(1/x > 0, 1, 2) = 1", "defined(1/x)"),
        ("x > 0", "defined(if(x > 0, 1, 1/0))"),
        ("x <= 0", "defined(if(x > 0, 1/0, 1))"),
        ("x <= 0", "defined(if(invertible(A) and x > 0, 1/0, 1))"),
        (SPECTRAL, f"defined(if(({SPECTRAL}), 1, 1/0))"),
        ("x >= 0 and y >= 0", "defined(x^y)"),
        ("", "defined(sum(sqrt(k), k, 0, N))"),
    ],
)
def test_plain(facts, goal):
    assert knowing(facts).holds(formula(goal)) is True


@pytest.mark.parametrize(
    ("facts", "goal"),
    [
        ("x > 0", "x > 0 and y > 0"),
        ("x > 0", "x <= 0"),
        ("x >= 0", "x <= 0"),
        ("x >= 0", "x != 0"),
        ("x <= 0", "x != 0"),
        ("x = 0", "x != 0"),
        ("x != 0", "x >= 0"),
        ("x != 0", "x = 0"),
        ("defined(x)", "x >= 0"),
        ("A != 0", "invertible(A)"),
        ("invertible(A)", "A >= 0"),
        ("", "invertible(A)"),
        ("", "invertible(inv(A))"),
        ("", "t > 0 for real t where t >= 0"),
        ("", "defined(a(t)) for real t"),
        ("", SPECTRAL),
        ("", "1 < 0 for lam in eig(A)"),
        ("limit(1, k) = 1", "defined(limit(1 + 0*log(-k), k))"),
        ("", f"defined(if(({SPECTRAL}), 1, 2))"),
        ("", "defined(if((1/k > 0 for k >= 0), 1, 2))"),
        ("", "defined(if(1/x > 0, 1, 2))"),
        ("", "defined(if(x > 0, 1/0, 2))"),
        ("", "defined(if(x > 0, 2, 1/0))"),
        ("x > 0", "defined(if(x > 0, 1/0, 1))"),
        ("x <= 0", "defined(if(x > 0, 1, 1/0))"),
        ("", "defined(exp(1/x))"),
        ("", "defined(sum(abs(mu), mu, eig(A)))"),
        ("log(x) = y", "defined(log(y))"),
        ("log(x) = y", "defined(log(x + 0/y))"),
        ("x >= 0", "defined(x^y)"),
    ],
)
def test_not_plain(facts, goal):
    assert knowing(facts).holds(formula(goal)) is False


def test_a_child_sees_its_parent_and_not_the_other_way():
    parent = knowing("x > 0")
    parent.steps[1] = formula("x > 0")
    child = parent.assuming([formula("y > 0")])
    child.steps[2] = formula("y > 0")
    child.names.declare("z", term("x"))
    assert child.holds(formula("x*y > 0")) and set(child.steps) == {1, 2}
    assert not parent.holds(formula("y > 0")) and not parent.holds(formula("defined(1/y)"))
    assert set(parent.steps) == {1} and "z" not in parent.names.meanings
    assert child.names.term("z") is child.names.term("x")


def test_a_new_fact_changes_old_answers():
    scope, goal = knowing(""), formula("1/x > 0")
    assert not scope.holds(goal)
    scope.add(formula("x > 0"))
    assert scope.holds(goal)


@pytest.mark.parametrize(
    ("goal", "used"),
    [
        ("x > 0", {7}),
        ("2*x >= 0", {7}),
        (SPECTRAL, {9}),
        ("defined(log(y + 0))", {8}),
        ("defined(if(y > 1, 1/0, 2))", {8}),
        ("N + 1 > 0", {formula("N > 0")}),
        ("x^3 >= 0", {7}),
        ("y^2 >= 0", set()),
    ],
)
def test_the_origins_of_the_facts_that_were_used(goal, used):
    scope = knowing("N > 0")
    scope.add(formula("x > 0"), 7)
    scope.add(formula(SPECTRAL), 9)
    scope.add(formula("log(y) = if(y > 1, 1/0, 2)"), 8)
    assert scope.assuming([]).holds(formula(goal))
    assert scope.used == used


@pytest.mark.parametrize(
    ("text", "culprit"),
    [("exp(1/x)", "a quotient"), ("1 + x^y", "a power"), ("1/log(x)", "`log`")],
)
def test_the_innermost_undefined_term_is_named(text, culprit):
    with pytest.raises(Rejected, match=f"^{culprit} has not been shown to be defined"):
        knowing("").require_defined(term(text))


def test_requirements():
    scope = knowing("x > 0")
    scope.require_defined(term("1/x"))
    scope.require(formula("x >= 0"), "the sign")
    with pytest.raises(Rejected, match="the sign has not been shown"):
        scope.require(formula("y >= 0"), "the sign")


def opened():
    names = statement("real c, d | random real X | function f : 1").names
    return Scope(names), names.formula


@pytest.mark.parametrize("inner", [Scope.assuming, Scope.knowing])
def test_a_scope_inside_another_has_its_facts_and_its_tree_and_is_as_local(inner):
    outer, formula = opened()
    outer.tree = object()
    scope = inner(outer.assuming([formula("X > 0"), formula("c > 0")]), [formula("X > 1")])
    assert scope.tree is outer.tree
    texts = ("X > 0", "X > 1", "c > 0")
    assert all(scope.holds(formula(text)) for text in texts)
    assert [text for text in texts if scope.sure.holds(formula(text))] == ["c > 0"]


def test_what_is_known_inside_a_local_scope_is_local():
    scope, formula = opened()
    scope.suppose(formula("X > 0"))
    assert not scope.knowing([formula("X > 1")]).sure.holds(formula("X > 1"))


def test_a_fact_keeps_its_origin():
    scope, formula = opened()
    scope = scope.assuming([formula("X > 0"), formula("d > 0")])
    scope.add(formula("c > 0"), 7)
    scope.add(formula("smooth(f, 1)"), 8)
    assert scope.sure.holds(formula("c > 0 and d > 0 and differentiable(f)"))
    assert scope.used == {7, 8, formula("d > 0")}
    assert scope.facts[formula("differentiable(f)")] == 8


@pytest.mark.parametrize("over", ["real t", "some real t", "t in eig(c)"])
def test_no_quantifier_is_defined_by_its_form(over):
    scope, formula = opened()
    assert not scope.is_defined(formula(f"1/t = 1 for {over}"))
