import re
from collections import Counter
from pathlib import Path

import pytest

from proofcheck.claims.misreadings import misreadings
from proofcheck.claims.reader import Settings
from proofcheck.kernel.certificate import read_certificate
from proofcheck.ledger.standing import GAP
from proofcheck.report.brief import brief_text
from proofcheck.results import Result
from proofcheck.running.ledgers import audits, read_ledgers
from proofcheck.running.targets import read_targets

ROOT = Path(__file__).parents[2]
# How far each kind of number runs in the paper.
NUMBERED = {
    "sa-adam": {
        "({})": 47, "Assumption {}": 7, "Definition {}": 1, "Lemma {}": 11, "Proposition {}": 5,
        "Theorem {}": 3, "Corollary {}": 1, "Remark {}": 5,
    },
    "adam-tails": {
        "({})": 130, "Assumption {}": 3, "Algorithm {}": 1, "Lemma {}": 15, "Proposition {}": 5,
        "Theorem {}": 5, "Corollary {}": 2,
    },
}  # fmt: skip


def audited(paper):
    """Reading the ledger refuses a missing claim or row. `prove --check` checks the verdicts."""
    claims = read_targets([paper], Settings({}))
    stored = (read_certificate(ROOT / "certificates" / paper / f"{c.name}.json") for c in claims)
    results = [Result(c, record["verdict"]) for c, record in zip(claims, stored, strict=True)]
    (audit,) = audits(read_ledgers([paper], claims), results)
    return audit


@pytest.fixture(scope="module")
def papers():
    return {paper: audited(paper) for paper in NUMBERED}


@pytest.mark.parametrize("paper", NUMBERED)
def test_every_numbered_item_has_a_row(papers, paper):
    labels = {kind.format(n + 1) for kind, count in NUMBERED[paper].items() for n in range(count)}
    assert labels - papers[paper].ledger.rows.keys() == set()


@pytest.mark.parametrize("paper", NUMBERED)
def test_every_test_that_a_row_names_exists(papers, paper):
    named = {test for row in papers[paper].ledger.rows.values() for test in row.tests}
    assert named
    for file, name in (test.split("::") for test in named):
        assert f"def {name}(" in (ROOT / file).read_text("utf-8")


@pytest.mark.parametrize("paper", NUMBERED)
def test_no_certificate_is_left_over(papers, paper):
    assert {p.stem for p in (ROOT / "certificates" / paper).iterdir()} == set(papers[paper].results)


def test_no_limit_theorem_or_upper_bound_reads_as_proved(papers):
    sa_adam, adam = ({s.label: s.status for s in papers[p].standings} for p in NUMBERED)
    limit_laws = ["Theorem 1", "Theorem 3", "Proposition 4", "Proposition 5", "Corollary 1"]
    assert {sa_adam[label] for label in limit_laws} == {"cited"}
    upper_bounds = ["Proposition 1", "Proposition 3", "Theorem 1", "Theorem 3"]
    assert {adam[label] for label in upper_bounds} == {GAP}


def test_the_results_that_the_manual_calls_proved_are(papers):
    sa_adam, adam = ({s.label: s.status for s in papers[p].standings} for p in NUMBERED)
    rates = ["Lemma 6", "Lemma 8", "Lemma 9", "Proposition 2", "Proposition 3", "(19)"]
    assert {sa_adam[label] for label in rates + [f"({n})" for n in range(33, 48)]} <= {
        "proved",
        "definition",
    }
    lower_bounds = ["Theorem 4", "Theorem 5", "Proposition 4", "Proposition 5", "Corollary 1"]
    lemmas = [f"Lemma {n}" for n in (3, *range(5, 16))]
    assert {adam[label] for label in [*lower_bounds, "Corollary 2", *lemmas]} == {"proved"}


def test_no_claim_gets_a_warning_of_a_misreading(papers):
    claims = [result.claim for audit in papers.values() for result in audit.results.values()]
    assert [claim.name for claim in claims if misreadings(claim.statement(), claim.expected)] == []


def test_both_papers_fit_on_one_screen(papers):
    results = [result for audit in papers.values() for result in audit.results.values()]
    assert len(brief_text(results, list(papers.values())).splitlines()) <= 52  # `make` adds its own
    for paper in papers.values():
        assert paper.ledger.headlines
        assert all(s.row.erratum for s in paper.standings if s.own == "refuted")


def test_the_manual_has_the_counts(papers):
    manual = (ROOT / "docs" / "papers.md").read_text("utf-8")
    first, second = (
        Counter(audit.counts())
        + Counter({"Rows": len(audit.standings), "Certified claims and values": len(audit.results)})
        for audit in papers.values()
    )
    for title in first | second:
        assert f"| {title} | {first[title]} | {second[title]} |" in manual


def test_the_errata_name_every_refuted_claim_and_only_real_ones(papers):
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "errata.md").read_text("utf-8")))
    results = {name: r for audit in papers.values() for name, r in audit.results.items()}
    assert {name for name, r in results.items() if r.verdict == "refuted"} <= named <= set(results)
