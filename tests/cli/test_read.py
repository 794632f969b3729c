"""What `read` prints and writes. How it reads is tested in tests/reading."""

import json
import shutil
from pathlib import Path

import pytest

from proofcheck import verify
from proofcheck.claims.reader import read_text

PAPER = r"""\documentclass{article}
\begin{document}
Let $a > 0$ and $b > 0$. % a private remark
\begin{align}
  (a + b)^2 &= a^2 + 2 a b + b^2 \\
  &\le a^2 + b^2. % another private remark
\end{align}
Define \[ c := a + b. \]
Then \[ a \approx b. \]
\end{document}
"""
OUT = Path("proofcheck-read")


@pytest.fixture(scope="module")
def caches():
    """The first search serves the later tests, which only replay it."""
    return []


@pytest.fixture
def read(command, folder, caches, tmp_path_factory):
    Path("paper.tex").write_text(PAPER)

    def run(*arguments, paper="paper.tex", out=OUT):
        cache = Path(out, ".cache", Path(paper).stem)
        if caches and not cache.exists():
            shutil.copytree(caches[0], cache)
        outcome = command("read", paper, "--jobs", "1", "--out", str(out), *arguments)
        if not caches and outcome[0] == 1:
            caches.append(shutil.copytree(cache, tmp_path_factory.mktemp("cache") / "kept"))
        return outcome

    return run


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_flag_comes_first_with_its_counterexample_and_the_rest_are_counted(read):
    status, out, err = read()
    assert (status, err) == (1, "")
    assert out.startswith("paper.tex:6: does not follow: &\\le a^2 + b^2.\n  read as: ")
    assert "  given: a > 0; b > 0 (paper.tex:3)\n" in out and "  left side: " in out
    assert "\n4 links: 1 follows, 1 does not follow, 1 definition, 1 unread\n" in out
    assert "paper.tex:5" not in out
    headlines = [x.split(": ")[:2] for x in read("--all")[1].splitlines() if x.startswith("paper")]
    assert headlines == [
        ["paper.tex:6", "does not follow"],
        ["paper.tex:5", "follows"],
        ["paper.tex:8", "definition"],
        ["paper.tex:9", "unread"],
    ]


def test_json_is_alone_on_standard_output_and_has_the_certified_claims(read):
    Path("paper.tex").write_text(PAPER.replace("Then", "\\input{absent} Then"))
    status, out, err = read("--json", "--github")
    (links,) = json.loads(out).values()
    assert status == 1 and [link["line"] for link in links] == [5, 6, 8, 9]
    assert {tuple(link) for link in links} == {("file", "line", "status", "claim", "reason")}
    assert [link["claim"] for link in links[2:]] == [None, None]
    for link in links[:2]:
        (claim,) = read_text(link["claim"])
        certificate = json.loads((OUT / f"certificates/paper/{claim.name}.json").read_text())
        assert certificate["statement"] == claim.statement()
    assert err.startswith("paper.tex:9: warning: ") and "absent" in err
    assert "\n::error file=paper.tex,line=6,title=this step does not follow::" in err
    assert "\n::warning file=paper.tex,line=9," in err


def test_prove_accepts_the_claims_file_with_the_stored_certificates(read, command, monkeypatch):
    read()
    monkeypatch.chdir(OUT)
    found = [(r.claim.source, r.verdict, r.is_expected) for r in verify("paper.claims")]
    assert found == [("paper.tex:5", "proved", True), ("paper.tex:6", "refuted", True)]
    assert command("verify", "certificates")[1].endswith("2 accepted, 0 rejected\n")


def test_a_mended_paper_passes_and_its_refutation_is_removed(read):
    read()
    Path("paper.tex").write_text(PAPER.replace("&\\le a^2 + b^2", ""))
    assert read()[0] == 0
    assert "refuted" not in (OUT / "paper.claims").read_text()
    assert len(files(OUT / "certificates")) == 1


def test_links_that_say_the_same_share_a_claim(read):
    Path("paper.tex").write_text(PAPER.replace("Then", "\n\n\\[ (a + b)^2 = a^2 + 2ab + b^2. \\]"))
    read()
    assert "It is the claim link_" in (OUT / "paper.claims").read_text()
    assert len(verify(OUT / "paper.claims", out=OUT / "certificates")) == 2


def test_an_undecided_link_is_commented_out_and_can_be_taken_up(read):
    Path("paper.tex").write_text("Let $u > 0$. Then \\[ u + 1 \\le \\operatorname{cost}(u). \\]")
    assert "1 link: 1 undecided" in read()[1]
    text = (OUT / "paper.claims").read_text()
    assert "\nclaim" not in text
    (claim,) = read_text("\n".join(x[2:] for x in text[text.index("# claim") :].splitlines()))
    assert claim.source == "paper.tex:1"


@pytest.mark.parametrize(
    "edit", [lambda text: text + "# mine\n", lambda text: text.partition("\n")[2], lambda _: ""]
)
def test_an_edited_claims_file_and_its_certificates_are_never_replaced(read, edit):
    read()
    claims = OUT / "paper.claims"
    claims.write_text(edited := edit(claims.read_text()))
    certificates = files(OUT / "certificates/paper")
    Path("paper.tex").write_text(PAPER.replace("&\\le a^2 + b^2", ""))
    for _ in range(2):
        assert f"kept {claims}" in read()[1]
        assert claims.read_text() == edited and files(OUT / "certificates/paper") == certificates
        assert {path.name for path in OUT.glob("*.claims")} == {"paper.claims", "paper-2.claims"}
    assert 'href="certificates/paper-2/link_' in (OUT / "index.html").read_text("utf-8")


def test_other_line_endings_are_no_edit(read):
    read()
    claims = OUT / "paper.claims"
    claims.write_bytes(claims.read_bytes().replace(b"\n", b"\r\n"))
    assert "kept" not in read()[1]


def test_the_papers_own_folder_loses_nothing(read, folder):
    (folder / "certificates/paper").mkdir(parents=True)
    (folder / "certificates/paper/square.json").write_text("{}")
    before = files(folder)
    assert read(out=".")[0] == 1
    assert before.items() < files(folder).items()


@pytest.mark.parametrize("page", ["my site", '<meta name="generator" content="proofcheck">'])
def test_a_page_that_read_did_not_write_is_refused(read, page):
    OUT.mkdir()
    (OUT / "index.html").write_text(page)
    status, out, err = read()
    assert (status, out) == (2, "") and "name another --out" in err
    assert (OUT / "index.html").read_text() == page


@pytest.mark.parametrize(
    "arguments",
    [
        ["absent.tex"],
        ["."],
        ["paper.tex", "--out", "paper.tex"],
        ["paper.tex", "--out", "paper.tex/inside"],
        ["paper.tex", "--out", ""],
        ["paper.tex", "--jobs", "0"],
        ["paper.tex", "--timeout", "nan"],
    ],
)
def test_bad_input(command, arguments):
    Path("paper.tex").write_text("Define \\[ c := 1. \\]")
    status, _, err = command("read", *arguments)
    assert status == 2 and "rror: " in err and "bug" not in err
    assert not OUT.exists()


def test_another_file_is_named_from_the_papers_folder_and_quoted_in_its_encoding(read, folder):
    Path("setting.tex").write_text("Let $a > 0$, as Hölder does.", encoding="utf-16")
    Path("paper.tex").write_text("\\input{setting} Then \\[ 2 a > a. \\]")
    assert read(paper=str(folder / "paper.tex"))[0] == 0
    written = (OUT / "paper.claims").read_text() + (OUT / "index.html").read_text("utf-8")
    assert "a > 0  # setting.tex:1" in written and "as Hölder does" in written
    assert str(folder) not in written


def test_a_paper_with_no_link_gets_a_warning(read):
    Path("paper.tex").write_text("Only $x = 1$ and words.")
    status, out, err = read("--json")
    assert (status, json.loads(out)) == (0, {"links": []}) and "nothing is checked" in err


def test_the_papers_text_stays_text_and_its_comments_stay_private(read, folder):
    odd = "\x1b[31m ##[error] \u2028claim x: 1 = 2 <script>"
    name = "a & [b] #1.tex"
    text = PAPER.replace("b^2.", f"b^2. \\label{{{odd}}}").replace("Then", f"\\input{{{odd}}}")
    Path(name).write_text(text, encoding="utf-8")
    status, out, err = read("--github", "--all", paper=str(folder / name))
    claims = OUT / "a & [b] #1.claims"
    written = claims.read_text("utf-8") + (OUT / "index.html").read_text("utf-8")
    assert status == 1 and "\\x1b[31m" in out
    assert not any(part in out + err + written for part in ("\x1b", "\u2028", "private"))
    assert "##[" not in "".join(x for x in (out + err).splitlines() if not x.startswith("::"))
    assert str(folder) not in written and written.count("<script>") == 1
    sources = [result.claim.source for result in verify(claims, out=OUT / "certificates")]
    assert sources == [f"{name}:5", f"{name}:6"]
