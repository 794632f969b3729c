"""The table of operators, and the words that yield to a user's own names."""

from fractions import Fraction

import pytest
from kernel.writing import accept, by, proof, reject, statement, step

from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.derivatives import derivative
from proofcheck.kernel.language.terms import ONE, OPERATORS, Operator, make
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.printing import NOTATION, Printer


def test_no_column_has_a_default():
    assert not Operator._field_defaults


def test_an_operator_without_a_row_is_refused():
    with pytest.raises(InputError, match="no operator `erf`"):
        make("erf", ONE)


def test_every_operator_can_be_printed():
    assert NOTATION.keys() == OPERATORS.keys()


def test_tanh_has_a_shape_a_value_and_a_derivative():
    names = statement("dim n | vector v : n | real x").names
    with pytest.raises(InputError, match="`tanh` needs a scalar"):
        names.term("tanh(v)")
    assert Evaluator().number(names.term("tanh(0)")) == 0
    x = names.term("x")
    slope = derivative(names.term("tanh(3*x)"), x)
    assert Evaluator(known={x: [[Fraction(0)]]}).number(slope) == 3


def test_an_operator_is_defined_where_its_arguments_and_its_definition_are():
    accept(proof("real x | show defined(tanh(x))"))
    reject(proof("real x | show defined(tanh(1/x))"), "conclusion 1")


def test_unfolding_gives_the_definition_and_nothing_else():
    text = "real x | show tanh(x) = 1 - 2/(exp(%s) + 1)"
    accept(by("unfold", text % "2*x", term="tanh(x)"))
    reject(by("unfold", text % "x", term="tanh(x)"), "what it shows")
    undefined = step("unfold", "defined(tanh(1/x))", term="tanh(1/x)")
    reject(proof("real x | show defined(tanh(1/x))", undefined), "to be defined")


@pytest.mark.parametrize(
    ("lines", "text", "meaning"),
    [
        ("let tanh(t) = t + 1", "tanh(2)", "2 + 1"),
        ("let f(t) = tanh(t) | let tanh(t) = t + 1", "f(2) + tanh(2)", "@tanh(2) + (2 + 1)"),
        ("let tanh(t) = tanh(2*t)", "tanh(2)", "@tanh(2*2)"),
        ("real tanh", "tanh*@tanh(1)", "tanh*@tanh(1)"),
    ],
)
def test_a_word_is_resolved_where_it_is_written(lines, text, meaning):
    names = statement(lines).names
    term = names.term(text)
    assert term is names.term(meaning)
    assert names.term(Printer(statement(lines).names).text(term)) is term


@pytest.mark.parametrize(
    "lines",
    [
        "real tanh | show tanh(1) > 0",
        "show sum(tanh(1), tanh, 1, 2) > 0",
        "let f(tanh) = tanh(1) | show f(1) > 0",
    ],
)
def test_a_declared_or_bound_name_hides_the_word(lines):
    with pytest.raises(InputError, match="`tanh` is no function"):
        statement(lines)
