import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

SOURCE = "<b a='1'>&amp; ]]> %0A::error::x ##[error]y \x1b[2J\x00\x85\u2028\ufffe"
NAMES = ["::error::a,line=7%0A<&'\">", "a\n::error::b\r##[error]c\x01", "b:1:2: \udcff"]


def workflow_commands(text):
    """As GitHub's runner reads them."""
    found = []
    for line in re.split("[\r\n]", text):
        if command := re.fullmatch(r"::([\w-]+) ?(.*?)::(.*)", line.lstrip()):
            pairs = (pair.split("=", 1) for pair in command[2].split(",") if pair)
            found.append((command[1], {k: unquote(v) for k, v in pairs}, unquote(command[3])))
        elif "##[" in line:
            found.append(("old form", {}, line))
    return found


def cases(path):
    return {case.get("name"): case for case in ElementTree.parse(path).iter("testcase")}


def test_junit_has_a_case_for_each_claim(command, folder):
    with open("paper.claims", "a") as file:
        file.write("claim slip: x + 1 = x\nclaim later: x = x\n  expect tested\n")
    assert command("prove", "paper.claims", "--junit", "new/r.xml")[0] == 1
    found = cases("new/r.xml")
    assert list(found) == ["square", "wrong", "root", "slip", "later"]
    assert [name for name, case in found.items() if case.find("failure") is not None] == ["slip"]
    assert (found["slip"].get("file"), found["slip"].get("line")) == ("paper.claims", "9")
    assert "at x = " in found["slip"].findtext("failure")
    assert "1.41421356" in found["root"].findtext("system-out")

    (folder / "certificates/paper/square.json").unlink()
    command("prove", "paper.claims", "--check", "--junit", "r.xml")
    (suite,) = ElementTree.parse("r.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("5201")
    assert "is missing" in cases("r.xml")["square"].findtext("failure")


def test_annotations_follow_the_flag_and_the_environment(command, folder, monkeypatch):
    def annotations(*flags):
        return workflow_commands(command("prove", "paper.claims", "--check", *flags)[1])

    assert annotations() == []
    assert [found[1]["line"] for found in annotations("--github")] == ["3", "5", "7"]
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder.parent))
    assert {found[1]["file"] for found in annotations()} == {f"{folder.name}/paper.claims"}
    assert annotations("--no-github") == []


def test_a_vacuous_proof_is_a_warning(command, folder):
    (folder / "v.claims").write_text("claim c:\n  assume 1 < 0\n  show 1 = 1\n")
    status, output, _ = command("prove", "v.claims", "--github", "--timeout", "2")
    ((level, place, message),) = workflow_commands(output)
    assert (status, level, place["line"]) == (0, "warning", "1") and "vacuous" in message


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize("stem", NAMES, ids=range(len(NAMES)))
def test_user_text_stays_text(command, folder, stem, flags):
    (folder / f"{stem}.claims").write_text(f'\nclaim λ: 1 = 2\n  source "{SOURCE}"\n', "utf-8")
    arguments = ("prove", f"{stem}.claims", "--github", "--junit", "r.xml", *flags)
    status, output, errors = command(*arguments)
    ((level, place, message),) = workflow_commands(output + errors)
    assert (status, level, place["line"]) == (1, "error", "2")
    assert place["file"] == f"{stem}.claims".replace("\x01", r"\x01").replace("\udcff", r"\udcff")
    for text in (message, cases("r.xml")["λ"].findtext("failure")):
        assert r"<b a='1'>&amp; ]]> %0A::error::x ##[error]y \x1b[2J\x00" in text
    if flags:
        assert json.loads(output)["results"][0]["certificate"] == f"certificates/{stem}/λ.json"
    assert workflow_commands(command("verify", "certificates")[1]) == []
    assert workflow_commands(command("test", f"{stem}.claims")[1]) == []


@pytest.mark.parametrize("stem", ["paper", *NAMES], ids=range(len(NAMES) + 1))
def test_an_input_error_is_located_and_replaces_the_last_report(command, folder, stem):
    (folder / f"{stem}.claims").write_text("real x\nclaim c: 2x = 1\n")
    (folder / "r.xml").write_text("<testsuites/>")
    arguments = ("prove", f"{stem}.claims", "--github", "--json", "--junit", "r.xml")
    status, output, errors = command(*arguments)
    ((level, place, message),) = workflow_commands(errors)
    assert (status, output, level, place["line"], place["col"]) == (2, "", "error", "2", "11")
    assert "write `*`" in message and cases("r.xml")["input"].findtext("error") == message


def test_an_error_without_a_place_is_still_annotated(command):
    ((_, place, message),) = workflow_commands(command("prove", "absent.claims", "--github")[1])
    assert "file" not in place and "no such file" in message


@pytest.mark.parametrize("path", ["paper.claims", "", ".", "paper.claims/r.xml"])
def test_a_report_that_cannot_be_written_is_bad_input(command, folder, path):
    before = (folder / "paper.claims").read_text()
    status, _, errors = command("prove", "paper.claims", "--check", "--junit", path)
    assert status == 2 and ("--junit" in errors or "cannot be written" in errors)
    assert (folder / "paper.claims").read_text() == before
