"""That the reason printed for a step is true, and is enough to check the step."""

import re

import pytest
from latex.test_appendix import in_order, proof

from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.scope import Scope
from proofcheck.report.latex.restyling import Restyler
from proofcheck.report.latex.tidying import Tidier
from proofcheck.report.latex.typeset import Typesetter

LINES = ["real a, b, c", "integer n", "sequence z", "assume a > 0 and b > 0 and n >= 1"]


@pytest.mark.parametrize(
    ("path", "phrases"),
    [
        ("adam-tails/floor_summand", [r"\frac{S}{4 T} > 0$, we get $w > 0$"]),
        ("adam-tails/first_order_total", [r"By \eqref", "the linearity of sums"]),
        ("adam-tails/sgd_delta_threshold", ["= 50", r"R &\approx 0.000988044", "0.0423065"]),
        ("adam-tails/fluctuation_mean", [r"\sqrt{2} \approx 1.41421", "taking means given"]),
        ("sa-adam/moment_matrix_step", [r"I \preceq N - C", r"N - C \preceq", "Lemma"]),
        (
            "sa-adam/variance_limit",
            [
                r"D( n ) = Y( n + 1 ) - F( n ) Y( n ) F( n )^{\top} - b( n ) b( n )^{\top}",
                r"\tfrac{13}{3} \, n^{-1/10} \end{pmatrix}",
                r"S( n ) \pm D( n ) \succ 0",
                r"\tfrac{13}{3} + O( n^{-1/10} )",
            ],
        ),
    ],
)
def test_a_step_has_the_grounds_that_give_it(path, phrases):
    assert in_order(proof(f"certificates/{path}"), *phrases)


def test_momentum_is_told_by_how_the_potentials_vector_moves():
    text = proof("examples/certificates/accelerated/heavy_ball")
    assert in_order(
        text,
        r"in its norm by $-\eta \nabla f\bigl( x( k ) \bigr)$",
        "By the first-order condition",
        r"\Phi_{k + 1} \le \Phi_{k}.",
    )
    assert r"\mathrm{before}( k + 1 )" not in text


def test_the_kernels_detours_are_not_told():
    text = proof("certificates/adam-tails/reached_level_below_stop")
    assert not re.search(r"induction|\\frac\{1\}\{0\}|\\lfloor", text)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(3/2*a)/b > c", r"\frac{3 a}{2 b} > c"),
        ("(a*b + c) - c > 0", "a b > 0"),
        ("a*b - c <= 0", r"a b \le c"),
        ("sum(-1*z(k), k, 1 + 1, n) = c", r"\sum_{k = 2}^{n} \bigl( -z( k ) \bigr) = c"),
    ],
)
def test_a_provers_formula_is_restyled(formula, expected):
    statement = Statement(LINES)
    scope = Scope(statement.names).knowing(statement.hypotheses)
    restyler = Restyler(scope, Tidier(scope, (), True), (), {})
    assert Typesetter(scope.names, None, restyler).term(scope.names.formula(formula)) == expected


def test_quantifiers_of_two_kinds_stand_in_their_order():
    setter = Typesetter(Statement(LINES).names)
    text = setter.text(
        "((z(k) <= e for integer k where k >= m) for some integer m) for real e where e > 0"
    )
    assert in_order(
        text, r"\text{for all} \ e", r"\text{there is} \ m", "such that", r"z( k ) \le e"
    )
