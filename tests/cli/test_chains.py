"""Claims that use others: proved once, cited, imported and exported."""

import json
import os
import pickle
import sys
from pathlib import Path

import pytest

import proofcheck
from proofcheck.claims import lemmas
from proofcheck.claims.reader import read_file, read_text
from proofcheck.provers.decide import decide
from proofcheck.running import search

HEAD = "sequence a\nassume a(0) <= 1\nassume a(k + 1) <= a(k)/2 + 1 for k >= 0\n"
BASE = HEAD + "claim l2: a(2) <= 7/4\n"
PAPER = (
    f'import "parts/base.claims"\n{HEAD}'
    "claim l3:\n  use l2\n  show a(3) <= 15/8\n"
    "claim l4:\n  use l3\n  show a(4) <= 31/16\n"
)
LEMMA, MIDDLE, TOP = (
    Path("certificates", name) for name in ("base/l2.json", "chain/l3.json", "chain/l4.json")
)


@pytest.fixture
def searches(folder, monkeypatch):
    """Writes the files. Gives the names searched for since it was last called."""
    if sys.platform != "linux":
        pytest.skip("workers must inherit the patch")
    Path("parts").mkdir()
    Path("parts/base.claims").write_text(BASE)
    Path("chain.claims").write_text(PAPER)
    log = folder / "searches.txt"

    def logged(claim, *arguments, **keywords):
        assert not claim.lemmas
        with log.open("a") as file:
            print(claim.name, file=file)
        return decide(claim, *arguments, **keywords)

    def names():
        found = log.read_text().split() if log.exists() else []
        log.write_text("")
        return found

    monkeypatch.setattr(search, "decide", logged)
    return names


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_each_lemma_is_proved_once_and_cited(command, searches):
    status, output, _ = command("prove", "chain.claims", "--only", "l4", "--jobs", "2", "--json")
    assert status == 0 and [r["name"] for r in json.loads(output)["results"]] == ["l4"]
    assert searches() == ["l2", "l3", "l4"]
    first, middle = (json.loads(path.read_text()) for path in (LEMMA, MIDDLE))
    assert (first["format"], middle["format"]) == (1, 2) and "lemmas" not in middle["evidence"]
    cited = {"name": "l2", "folder": "base", "file": "l2.json", "statement": first["statement"]}
    assert middle["cites"] == [cited]
    assert command("prove", "chain.claims", "parts")[0] == 0 and searches() == []
    assert command("prove", "chain.claims", "--check", "--only", "l4")[0] == 0
    assert command("verify", str(TOP))[0] == command("verify", "certificates")[0] == 0

    assert command("export", str(TOP), "--out", "alone.json")[0] == 0
    (result,) = proofcheck.verify(TOP)
    assert result.certificate == json.loads(Path("alone.json").read_text())
    LEMMA.unlink()
    assert command("verify", "alone.json")[0] == 0
    for arguments in (
        ["verify", str(TOP)],
        ["export", str(TOP), "--out", "broken.json"],
        ["prove", "chain.claims", "--check", "--only", "l4"],
    ):
        status, output, _ = command(*arguments)
        assert status == 1 and "lemma `l2`, but base/l2.json is missing" in " ".join(output.split())
    assert not os.path.exists("broken.json")
    assert command("prove", "chain.claims")[0] == 0 and searches() == ["l2"]


def test_an_edited_lemma_is_proved_again_with_just_what_cites_it(command, searches):
    command("prove", "chain.claims")
    searches()
    edit("parts/base.claims", "7/4", "14/8")
    (result,) = proofcheck.verify("chain.claims", only="l4")
    assert result.verdict == "open" and "`l2`, but base/l2.json is stale" in result.notes[0]
    assert command("prove", "chain.claims")[0] == 0 and searches() == ["l2", "l3"]
    assert command("verify", "certificates")[0] == 0


def test_a_certificate_outlasts_its_hints(command, searches):
    command("prove", "chain.claims")
    searches()
    edit("chain.claims", "  use l3\n", "")
    for only in ([], ["--only", "l4"]):
        assert command("prove", "chain.claims", "--check", *only)[0] == 0
    edit("chain.claims", "15/8", "30/16")
    assert command("prove", "chain.claims")[0] == 0 and searches() == ["l3", "l4"]
    assert command("verify", "certificates")[0] == 0
    edit("chain.claims", "  use l2\n", "")
    LEMMA.unlink()
    (result,) = proofcheck.verify("chain.claims", only="l3")
    assert result.verdict == "open" and "base/l2.json is missing" in result.notes[0]


def test_a_claim_falls_with_its_lemma(command, searches, monkeypatch):
    command("prove", "chain.claims")
    edit(LEMMA, '"proved"', '"refuted"')
    assert [r.verdict for r in proofcheck.verify("chain.claims")] == ["open", "open"]
    monkeypatch.setattr(search, "decide", lambda c, *_, **__: proofcheck.Result(c, "tested"))
    results = proofcheck.prove("chain.claims", out="certificates")
    assert [r.verdict for r in results] == ["tested", "tested"]
    assert not list(Path("certificates").rglob("*.json"))


def test_the_tests_of_a_file_prove_each_lemma_once(searches):
    quiet = ["-p", "no:cacheprovider", "-p", "no:hypothesispytest", "--assert=plain"]
    assert pytest.main([*quiet, "chain.claims"]) == 0
    assert searches() == ["l2", "l3", "l4"]


def test_a_result_has_a_certificate_that_stands_alone(searches):
    results = proofcheck.prove("chain.claims")
    assert not os.path.exists("certificates")
    for result in (
        *pickle.loads(pickle.dumps(results)),
        decide(read_file(Path("chain.claims"))[1]),
    ):
        certificate = json.loads(json.dumps(result.certificate))
        assert certificate["format"] == 1 and certificate["evidence"]["lemmas"][0]["name"] == "l2"
        assert proofcheck.verify(certificate)[0].verdict == "proved"


def test_lemmas_of_one_name_in_two_files_stay_apart_in_an_export(searches):
    Path("top.claims").write_text(
        f'import "chain.claims"\n{HEAD}claim l2:\n  use l4\n  show a(5) <= 63/32\n'
        "claim l6:\n  use l2\n  show a(6) <= 127/64\n"
    )
    certificate = proofcheck.prove("top.claims")[-1].certificate
    assert [x["name"] for x in certificate["evidence"]["lemmas"]] == ["l2", "l3", "l4", "l2 (2)"]
    assert proofcheck.verify(certificate)[0].verdict == "proved"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('import "gone.claims"', "a.claims:1:1: there is no file gone.claims"),
        ("import b.claims", "a.claims:1:1: write `import"),
        ('import "a.claims"', "a.claims:1:1: the imports form a cycle: a.claims imports a.claims"),
        ('import "back.claims"', "back.claims:1:1: the imports form a cycle"),
        (
            'import "b.claims"\nclaim b: 1 = 1',
            "2:1: `b` is already the name of a claim, at b.claims:3",
        ),
        ('claim b: 1 = 1\nimport "b.claims"', "2:1: `b` is already the name of a claim, at line 1"),
        ('import "b.claims"\nclaim a: x = x', "`x` is not declared"),
        ('import "b.claims"\nclaim a: 1 = 1\n  use c', "`c` is no claim of this file"),
        ('claim a: 1 = 1\n  import "b.claims"', "`import` starts at the left margin"),
        ('import "c #1 (–).claims"\nimport "d/c #1 (–).claims"', "`c` is already the name"),
        ('import "d/a.claims"\nclaim a: 1 = 1\n  use d', "would share a/a.json"),
    ],
)
def test_a_bad_import_is_located(folder, text, error):
    Path("d").mkdir()
    files = {
        "a.claims": text,
        "back.claims": 'import "a.claims"',
        "b.claims": 'import "c #1 (–).claims"\nreal x\nclaim b: x = x',
        "c #1 (–).claims": "claim c: 1 = 1",
        "d/c #1 (–).claims": "claim c: 1 = 1",
        "d/a.claims": 'import "e/a.claims"\nclaim d: 1 = 1\n  use a',
        "d/e/a.claims": "claim a: 2 = 2",
    }
    Path("d/e").mkdir()
    for name, content in files.items():
        Path(name).write_text(content, "utf-8")
    with pytest.raises(proofcheck.BadInput) as caught:
        proofcheck.prove("a.claims")
    assert error in str(caught.value)


def test_a_chain_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(lemmas, "LONGEST_CHAIN", 3)
    text = "claim l0: 1 = 1\n" + "".join(f"claim l{i + 1}: 1 = 1\n  use l{i}\n" for i in range(2))
    assert len(read_text(text)) == 3
    with pytest.raises(proofcheck.BadInput, match="6:1: a chain of claims"):
        read_text(text + "claim l3: 1 = 1\n  use l2")
