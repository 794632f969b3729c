from fractions import Fraction
from pathlib import Path

import pytest

import proofcheck

TEXT = """
    real x
    let a = 2
    claim double: a*x = x + x
"""


def verdicts(results):
    return [result.verdict for result in results]


def test_prove_takes_indented_text_and_writes_nothing(folder):
    (result,) = proofcheck.prove(TEXT)
    assert isinstance(result, proofcheck.Result)
    assert (result.name, result.verdict, result.path) == ("double", "proved", None)
    assert [path.name for path in folder.iterdir()] == ["paper.claims"]
    (result,) = proofcheck.prove(TEXT, set={"a": Fraction(1, 2)})
    assert result.verdict == "refuted" and result.notes and not result.is_expected


@pytest.mark.parametrize("kind", [str, Path])
def test_prove_takes_a_path(folder, kind):
    assert verdicts(proofcheck.prove(kind("paper.claims"), only=["wrong"])) == ["refuted"]


def test_verify_holds_stored_certificates_to_the_claims(folder):
    assert verdicts(proofcheck.verify(TEXT, out="mine")) == ["open"]
    proofcheck.prove(TEXT, out="mine")
    assert verdicts(proofcheck.verify(TEXT, out="mine")) == ["proved"]
    assert verdicts(proofcheck.verify(TEXT.replace("2", "3"), out="mine")) == ["open"]


def test_verify_takes_one_certificate(folder):
    (proved,) = proofcheck.prove(TEXT, out="mine")
    (result,) = proofcheck.verify(proved.path)
    assert result.verdict == "proved"
    assert result.claim.statement() == proved.claim.statement()
    forged = proved.certificate | {"statement": ["real x", "show x = x + 1"]}
    (result,) = proofcheck.verify(forged)
    assert result.verdict == "open" and "rejected" in result.notes[0]


@pytest.mark.parametrize("claims", ["claim c: 2x = 1", "", "absent.claims", 3])
def test_bad_input_is_raised(folder, claims):
    with pytest.raises(proofcheck.BadInput):
        proofcheck.prove(claims)


def test_results_show_briefly_and_keep_user_text_as_text(folder):
    results = proofcheck.prove('claim c: 1 < 2\n  source "<script>&"')
    assert isinstance(results, list) and repr(results) == "[<Result c: proved>]"
    for html in (results._repr_html_(), results[0]._repr_html_()):
        assert "&lt;script&gt;&amp;" in html and "1 &lt; 2" in html and "<script" not in html


def test_assume_is_never_silently_dropped(folder):
    with pytest.raises(proofcheck.BadInput, match="assume"):
        proofcheck.prove(TEXT, assume=["x > 0"])
