"""Certificates that cite others."""

import json
import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from kernel.writing import by, proof, refutation, reject, step

from proofcheck.kernel import chain
from proofcheck.kernel.__main__ import main
from proofcheck.kernel.certificate import Accepted
from proofcheck.kernel.chain import Chain, replay_file
from proofcheck.kernel.errors import Rejected

SQUARE = "real x | show x^2 - 2*x + 1 >= 0"
FALSEHOOD = "real x | show x = x + 1"
FROZEN = Path(__file__).parents[1] / "frozen" / "citing"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, record):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(record | {"name": path.stem}))
    return str(path)


def citing(*names, text=SQUARE, **place):
    """Proves the statement from the first of the lemmas, which all have that statement."""
    record = by("lemma", text, name=names[0], with_={"x": "x"})
    lines = text.split(" | ")
    cites = [{"name": name, "file": f"{name}.json", "statement": lines} | place for name in names]
    return record | {"format": 2, "cites": cites}


def square():
    return by("algebra", SQUARE, as_="(x - 1)^2")


def reason(path):
    outcome = Chain().outcome(path)
    assert isinstance(outcome, Rejected)
    return str(outcome)


def test_citations_are_followed_within_a_folder_and_to_the_one_beside_it(monkeypatch):
    write("store/lemmas/a.json", square())
    write("store/lemmas/b.json", citing("a"))
    write("store/paper/c.json", citing("b", folder="lemmas"))
    assert Chain().outcome("store/paper/c.json").verdict == "proved"
    monkeypatch.chdir("store/paper")
    assert Chain().outcome("c.json").verdict == "proved"


def test_the_frozen_chain_is_accepted(capsys):
    assert main([str(FROZEN / "paper")]) == main([str(FROZEN)]) == 0
    assert "is proved" in capsys.readouterr().out


def test_a_certificate_rests_on_the_tiers_of_its_lemmas():
    lemma = json.loads((FROZEN.parent / "box.json").read_text("utf-8"))
    write("p/a.json", lemma)
    cites = [{"name": "a", "file": "a.json", "statement": lemma["statement"]}]
    top = write("p/b.json", proof("show 1 = 1") | {"format": 2, "cites": cites})
    assert Chain().outcome(top).tiers == ("core", "numerics")


def test_alone_it_is_rejected_and_format_1_cites_nothing():
    reject(citing("a"), "it cites the certificate of `a`")
    write("p/a.json", square())
    assert "no lemma 'a'" in reason(write("p/b.json", citing("a") | {"format": 1}))


@pytest.mark.parametrize(
    ("lemma", "fault"),
    [
        (None, "is missing"),
        (proof(FALSEHOOD), "is rejected: the proof"),
        (refutation(FALSEHOOD, {"x": "0"}), "refutes it"),
        (square(), "is about another statement"),
        (proof("real x | assume x = x + 1 | show x = x + 1"), "is about another statement"),
    ],
)
def test_a_bad_lemma_is_named_all_along_the_chain(lemma, fault):
    if lemma:
        write("p/a.json", lemma)
    for name, cited in ("ba", "cb"):
        path = write(f"p/{name}.json", citing(cited, text=FALSEHOOD))
        assert reason(path).startswith(f"it rests on the lemma `a`, but a.json {fault}")


def test_the_cited_file_must_have_the_cited_name():
    write("p/other.json", square())
    assert "another statement" in reason(write("p/b.json", citing("a", file="other.json")))


def test_every_citation_must_hold_and_the_steps_too():
    write("p/a.json", square())
    assert "`gone`" in reason(write("p/b.json", citing("a", "gone")))
    wrong = proof(FALSEHOOD, step("lemma", "x = x + 1", name="a", with_={"x": "x"}))
    assert "step 1" in reason(
        write("p/b.json", wrong | {"format": 2, "cites": citing("a")["cites"]})
    )


@pytest.mark.parametrize("links", [["aa"], ["ab", "ba"], ["ab", "bc", "cb"]])
@pytest.mark.parametrize("place", [{}, {"folder": "p"}])
def test_a_cycle_proves_nothing(links, place):
    paths = [write(f"p/{a}.json", citing(b, text=FALSEHOOD, **place)) for a, b in links]
    run = Chain()
    for path in paths:
        assert "cycle" in str(run.outcome(path)) and "cycle" in reason(path)


@pytest.mark.parametrize(
    "place",
    [
        {"file": "../../a.json"},
        {"file": "..\\..\\a.json"},
        {"file": "a.txt"},
        {"file": "a\0.json"},
        {"folder": ".."},
        {"folder": ".. "},
        {"folder": "."},
        {"folder": "../outside"},
    ],
)
def test_a_citation_cannot_name_a_path(place):
    write("a.json", square())
    assert "not a path" in reason(write("store/p/b.json", citing("a", **place)))


def test_a_citation_cannot_name_an_absolute_path():
    outside = os.path.abspath(write("a.json", square()))
    for place in ({"file": outside}, {"folder": os.path.dirname(outside)}):
        assert "not a path" in reason(write("store/p/b.json", citing("a", **place)))


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_citation_follows_no_link():
    outside = Path(write("outside/a.json", square())).resolve()
    near = write("store/p/near.json", citing("a"))
    far = write("store/p/far.json", citing("a", folder="q"))
    Path("store/p/a.json").symlink_to(outside)
    Path("store/q").symlink_to(outside.parent)
    assert "link" in reason(near) and "link" in reason(far)


def test_the_longest_chain_is_replayed_once_and_a_longer_one_is_rejected():
    longest = chain.LONGEST_CHAIN
    paths = [write("p/l0.json", square()), write("p/l1.json", citing("l0"))]
    paths += [
        write(f"p/l{i}.json", citing(f"l{i - 1}", f"l{i - 2}")) for i in range(2, longest + 1)
    ]
    replays = Counter()
    run = Chain(lambda path: replays.update([path]) or replay_file(path))
    assert f"more than {longest}" in str(run.outcome(paths.pop()))
    assert all(isinstance(run.outcome(path), Accepted) for path in paths)
    assert list(replays.values()) == [1] * (longest + 1)


def test_each_certificate_adds_one_to_the_length_of_a_chain(monkeypatch):
    monkeypatch.setattr(chain, "LONGEST_CHAIN", 3)
    paths = [write("p/l0.json", square())]
    paths += [write(f"p/l{i + 1}.json", citing(f"l{i}")) for i in range(3)]
    assert [isinstance(Chain().outcome(path), Accepted) for path in paths] == [True] * 3 + [False]
