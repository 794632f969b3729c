"""Each operator, inside its domain, at its edges and outside, against the independent evaluator.

The kernel must settle every case: with a tight interval around the value, or as undefined.
"""

from fractions import Fraction
from itertools import product

import pytest
from mpmath import mp
from soundness import oracle_numbers as on
from soundness.oracle_terms import Meaning

from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.terms import OPERATORS
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import bounds

NUMBERS = ["-3/2", "-1", "0", "1/2", "1", "2", "3"]
MATRICES = ["[2, 1; 1, 3]", "[1, 2; 2, 4]", "[0, 1; -2, 1]", "[0, 0; 0, 0]", "-2"]
VECTORS = ["[1; -2]", "[0; 3]", "[1, 2]", "[1, 2; 3, 4]", "2"]
OF_NUMBERS = "sin cos tan atan sinh cosh tanh exp log sqrt abs floor ceil sign inv pinv factorial"
OF_MATRICES = "inv pinv det trace norm fro vec eigmin eigmax"
FORMS = {
    **{f"{name}({{}})": [NUMBERS] for name in OF_NUMBERS.split()},
    **{f"{name}(1*{{}})": [MATRICES] for name in OF_MATRICES.split()},
    **dict.fromkeys(["({})^({})", "({})/({})", "binomial({}, {})", "min({}, {})"], [NUMBERS] * 2),
    **{form.replace("#", "{0}"): [VECTORS] for form in ("dot(#, # .* #)", "# .* # ./ (2*#)")},
    "kron({}, {})": [VECTORS, VECTORS],
    "({})^({})*1": [MATRICES, ["-2", "0", "3"]],
    "[1, 2, 3; 4, 5, 6][{}, {}]": [NUMBERS[2:], NUMBERS[2:]],
    "diag(entries(i/(i - {}), i, 2) + unit({}, 2))*ones(2, 3)": [NUMBERS[2:], NUMBERS[2:]],
    "{}((k - 1)^2 + 1/(k + 2), k, {}, {})": [["sum", "prod", "sup", "inf"], [-2, 0, 2], [1, 2]],
    "first(k^2 > {}, k, {}, 3)": [[-1, 1, 9], [-1, 1, 3, 4]],
    "sum(({})^k, k, {}, {})": [["-1", "2/3", "0"], [-1, 0, 2], [7, 8, 10, 13]],
    "recurrence(t + 1/p, t, p, {}, {}, {})": [[0, 1], [-1, 2], [0, 1, 3]],
    "coupled(1, {}, {}, t, p, 1, q + t, q, 2, p*q)": [[1, 2], [0, 1, 2, 4]],
    "{}(2*u/(u + 1) - u^2, u, eig({}))": [["sum", "prod"], MATRICES],
}
SLOPES = [
    *(f"{name}(y^2/2)" for name in OF_NUMBERS.split()[:-2]),
    "y^y + y^(3/2) + 2^y + y^-2", "min(y, 2)*max(y^2, 3) + min(1, y) + max(1, y)",
    "if(y < 1, y, y^2) + if(1 < 2, y^3, y) + if(y != 2, 3*y, 0)", "[y, 1; y^2, 2*y]'*[1; y]",
    "prod(y + k, k, 1, 3) + sum(y^k, k, 0, 2)", "entries(y^i, i, 2)", "kron([y, 1], [2; y])",
    "diag([y; 1])*vec([y, y^2])", "[y; 1] ./ [2; y] .* [y; y]", "fro([y, 1]) + norm([y; 2])^3",
    "norm([y; 1])^2 + fro([y, y])^2 + abs(1 - y)^2", "det([y, 1; 2, y^2]) + dot([y; 1], [y; y])",
    *(f"[y, 1; 2, 0]^({power})" for power in ("-2", "-1", "0", "1", "2", "8", "9", "1 + 1")),
    "diff(y^3, y) + diff_at(y*u^2, u, 2*y)",
]  # fmt: skip
SLOPES_AT_VECTORS = [
    "y[1]^2*y[2]", "[y[1]*y[2]; y[2]; 1]", "diff(y[1]^2*y[2]^2, y)", "diff(y*y[1], y)*[1; 2]",
    "jacobian(u[1]*u[2]^2, u, y)'",
]  # fmt: skip


def assert_agrees(term, like=None):
    with mp.workdps(25):
        try:
            expected = Meaning({}, {}).value(like or term, {})
        except on.Undefined:
            with pytest.raises(Undefined):
                Evaluator(20).matrix(term)
            return
    for rows in zip(Evaluator(20).matrix(term), expected, strict=True):
        for found, wanted in zip(*rows, strict=True):
            if type(found) is type(wanted) is Fraction:
                assert found == wanted, term
            ends = [float(end) for end in bounds(found)]
            assert ends == pytest.approx([float(wanted)] * 2, rel=1e-9, abs=1e-9), term


@pytest.mark.parametrize("form", FORMS)
def test_a_value_and_that_of_its_definition(form):
    for values in product(*FORMS[form]):
        assert_agrees(term := Names().term(form.format(*values)))
        if definition := OPERATORS[term.op].definition:
            assert_agrees(definition(*term.args), like=term)


@pytest.mark.parametrize("body", SLOPES)
def test_a_derivative(body):
    assert_agrees(Names().term(f"diff_at({body}, y, 3/2)"))


@pytest.mark.parametrize("body", SLOPES_AT_VECTORS)
def test_a_derivative_at_a_vector(body):
    assert_agrees(Names().term(f"diff_at({body}, y, [2; 3])"))
