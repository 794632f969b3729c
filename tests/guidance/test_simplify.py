import json
from pathlib import Path

import pytest

import proofcheck
from proofcheck.report.json_output import result_record
from proofcheck.report.terminal import report_text

HEAD = "dim n\nmatrix A, B : n x n, invertible\nmatrix C, D : n x n\nreal x\n"


@pytest.mark.parametrize(
    ("expression", "form"),
    [
        ("inv(B)*inv(A)", "inv(A*B)"),
        ("A*C + A*D + B*C + B*D", "(A + B)*(C + D)"),
        ("block(inv([A, C; 0, B]), 1, 2)", "-inv(A)*C*inv(B)"),
        ("det(inv(A)*C*A)", "det(C)"),
        ("trace(C*D - D*C)", "0"),
        ("C*D - C*D", "0"),
        ("inv(A)*A", "I"),
        ("norm(A*inv(A)*C)", "norm(C)"),
        ("x^2 + 2*x + 1", "(1 + x)^2"),
        ("C*D", "C*D"),
    ],
)
def test_forms(expression, form):
    (result,) = proofcheck.prove(f"{HEAD}simplify s: {expression}")
    assert result.form == result_record(result)["form"] == form
    assert result.certificate["statement"][-1] == f"show {expression} = {form}"
    assert form in report_text([result])


def test_the_projection():
    text = (Path(__file__).parents[1] / "provers" / "headline.claims").read_text()
    (result,) = proofcheck.prove(text + "\nsimplify s: block(inv(L)*Sw*inv(L)', 1, 1)", only="s")
    assert result.form == "inv(H)*S*inv(H)"


def test_an_abbreviation_is_used_but_hides_nothing():
    lets = "let M = A*C + D*B\nlet X = A*inv(A)*C\n"
    found = proofcheck.prove(f"{HEAD}{lets}simplify m: D*B + A*C*B*inv(B)\nsimplify s: X")
    assert [result.form for result in found] == ["M", "C"]


def test_what_can_be_undefined_gets_advice_and_no_form():
    (result,) = proofcheck.prove(HEAD + "simplify s: inv(C)*C")
    assert (result.verdict, result.form) == ("refuted", None)
    assert "it needs: assume invertible(C)" in result.notes


def test_a_stored_form_is_checked(tmp_path):
    text = HEAD + "simplify s: inv(A)*A*C"
    (made,) = proofcheck.prove(text, out=tmp_path)
    assert proofcheck.verify(text, out=tmp_path)[0].form == "C"
    assert proofcheck.verify(text + "*D", out=tmp_path)[0].verdict == "open"
    made.certificate["statement"][-1] += " for k >= 1"
    Path(made.path).write_text(json.dumps(made.certificate))
    assert proofcheck.verify(text, out=tmp_path)[0].verdict == "open"
