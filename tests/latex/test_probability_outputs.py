"""Each output sets the forms of probability, and says what they cover."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.claims.model import Claim
from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.tiers import COVERS
from proofcheck.printing import plain_text
from proofcheck.report.findings import result_finding
from proofcheck.report.html.entries import entry
from proofcheck.report.json_output import result_record, verification_record
from proofcheck.report.latex.sections import section
from proofcheck.report.terminal import report_text
from proofcheck.report.verification import verification_text
from proofcheck.results import Result

FROZEN = Path(__file__).parents[1] / "frozen"
PHRASES = {
    "linearity": r"\mid \mathcal{F}_{k}",
    "textbook_mean": "Since the mean is monotone",
    "known_in_time": r"\operatorname{first}_{0 \le k \le T}",
    "refuted_by_tree": r"\tfrac{3}{4} & -1 & 2",
    "refuted_by_draws": "is an independent draw",
}


def frozen(name):
    record = json.loads((FROZEN / f"{name}.json").read_text("utf-8"))
    *context, show = record["statement"]
    claim = Claim(name, "claim", tuple(context), (show.removeprefix("show "),))
    return Result(claim, record["verdict"], record)


@pytest.mark.parametrize("name", ["linearity", "refuted_by_tree", "algebra"])
def test_every_output_says_once_what_a_random_statement_covers(name):
    result = frozen(name)
    accepted = check_certificate(result.certificate)
    outputs = [
        report_text([result, result]),
        result_record(result),
        result_finding(result).text,
        result._repr_html_(),
        section(result, name),
        " ".join(entry(result).statement.split()),
        verification_text(name, accepted),
        verification_record(name, name, accepted, 0),
    ]
    assert [str(text).count(COVERS) for text in outputs] == [name != "algebra"] * len(outputs)


def test_a_declaration_alone_makes_no_claim_random():
    (claim,) = read_text("random real X\nclaim a: 1 > 0")
    assert Result(claim, "open").covers is None
    assert Result(replace(claim, shows=("E(X) > 0",)), "open").covers == COVERS


@pytest.mark.parametrize("name", PHRASES)
def test_a_derivation_has_the_words_of_probability(name):
    assert PHRASES[name] in section(frozen(name), name)
    assert entry(frozen(name)).warnings == []


def test_independence_is_printed_as_it_is_written():
    lines = [
        "random sequence z",
        "show independent(z)",
        "show independent_of(z(k + 1), k) for k >= 1",
    ]
    statement = Statement(lines)
    texts = [plain_text(formula, statement.names) for formula in statement.conclusions]
    assert texts[0] == "independent(z)" and texts[1].endswith("k >= 1")


def test_every_form_compiles(pdflatex):
    unproved = [Result(claim, "open") for claim in read_file(FROZEN / "probability.claims")]
    assert pdflatex([*map(frozen, PHRASES), *unproved]) <= 3
