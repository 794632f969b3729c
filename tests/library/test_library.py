"""The library of proved lemmas, its build, and `use` of it."""

import json
from pathlib import Path

import pytest

from proofcheck.claims.model import BadInput
from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.rules import lemmas
from proofcheck.provers.decide import decide
from proofcheck.running.library import build, cited_facts, stated_lemmas, theory_files


def test_each_lemma_has_a_current_certificate_that_is_accepted():
    """If this fails, run `make library`."""
    stated = {c.name: c.statement() for path in theory_files() for c in read_file(path)}
    stored = {n: lines for n, lines in lemmas.textbook_lines().items() if n not in lemmas.axioms()}
    assert stated == stored == stated_lemmas()
    assert all(map(lemmas.textbook_tiers, stated))


def test_no_two_facts_differ_by_case_alone():
    names = lemmas.textbook_names()
    assert len({name.casefold() for name in names}) == len(names)


def test_a_claim_may_use_a_library_lemma():
    (claim,) = read_text(
        "claim swap:\n dim n, k\n matrix A : n x k\n matrix B : k x n\n"
        " use det_sylvester with X = A, Y = B\n show det(I - A*B) = det(I - B*A)"
    )
    result = decide(claim)
    assert not result.failed_hints
    assert list(cited_facts(result.certificate)) == ["det_sylvester"]


def test_a_claim_of_the_file_comes_before_the_library():
    own = "claim det_sylvester:\n real z\n show z^2 >= 0\n"
    user = "claim user:\n real y\n use det_sylvester with z = y\n show y^2 >= 0\n"
    assert not decide(read_text(own + user)[1]).failed_hints
    with pytest.raises(BadInput, match="does not stand above"):
        read_text(user + own)


BASE = "claim base:\n real x\n show floor(x) <= x + %s\n use floor_bounds\n"
TOP = "claim top:\n real x\n show floor(x) <= x + 3\n use base\n"


@pytest.fixture
def folder(tmp_path, move_library):
    (tmp_path / "certificates").mkdir()
    move_library(tmp_path / "certificates")
    return tmp_path


def stored():
    return {path.stem: json.loads(path.read_text()) for path in Path(lemmas.LIBRARY).iterdir()}


def test_the_build_proves_only_what_is_missing_or_stale(folder, capsys):
    (folder / "a.claims").write_text(TOP)
    (folder / "b.claims").write_text(BASE % 1 + (BASE % 4).replace("base", "apart"))
    assert build() == []
    assert capsys.readouterr().out == "proved base\nproved top\nproved apart\n"
    assert build() == []
    assert capsys.readouterr().out == ""
    (folder / "b.claims").write_text(BASE % 2)
    assert build() == []
    assert capsys.readouterr().out.startswith("proved base\n")
    assert sorted(stored()) == ["base", "top"]
    assert stored()["base"]["statement"][-1].endswith("x + 2")


def test_lemmas_that_use_each_other_prove_nothing(folder):
    for name, other in ("ab", "ba"):
        text = f"claim {name}:\n show 1 = 2\n use {other}\n"
        (folder / f"{name}.claims").write_text(text)
    assert sorted(build()) == ["a", "b"]
    assert stored() == {}


def test_a_lemma_cannot_take_the_name_of_an_axiom(folder):
    (folder / "a.claims").write_text("\nclaim inverse:\n show 1 = 1\n")
    with pytest.raises(BadInput, match=r"a\.claims:2: `inverse` is already"):
        build()
