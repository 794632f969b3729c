import json

import pytest


@pytest.fixture(autouse=True)
def harder_claim(folder):
    with (folder / "paper.claims").open("a") as file:
        file.write("claim bound: x^2 + 1 >= x\n")


def test_a_trace_names_the_methods_and_changes_no_certificate(command, folder):
    status, output, _ = command("prove", "paper.claims", "--trace", "--out", "traced")
    assert status == 0 and "counterexample, quick effort: found" in output
    assert "_squares: proved" in output and "enclosure at 32 digits: found" in output
    command("prove", "paper.claims", "--out", "plain")
    for path in (folder / "traced" / "paper").iterdir():
        assert path.read_bytes() == (folder / "plain" / "paper" / path.name).read_bytes()


def test_beside_json_it_goes_to_standard_error(command):
    _, output, errors = command("prove", "paper.claims", "--only", "bound", "--trace", "--json")
    assert len(json.loads(output)["results"]) == 1 and "_squares: proved" in errors
    assert "--fresh searches anyway" in command("prove", "paper.claims", "--trace")[1]
