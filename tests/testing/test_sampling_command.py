import pytest
from click.testing import CliRunner

from proofcheck.cli import commands

HEAD = "dim n\nmatrix A, B : n x n\nmatrix P : n x n, positive definite\nreal x\n"


def run(folder, text, *flags):
    (folder / "a.claims").write_text(HEAD + text)
    arguments = ["test", str(folder / "a.claims"), *flags]
    done = CliRunner().invoke(commands, arguments, standalone_mode=False, catch_exceptions=False)
    assert "proved" not in done.output and "refuted" not in done.output
    return done.return_value, done.output


def test_an_ill_conditioned_truth_passes_in_dimension_100(tmp_path):
    status, output = run(tmp_path, "claim c: inv(P*P)*P = inv(P)", "--seed", "1")
    assert status == 0 and "dimensions up to 100" in output


@pytest.mark.parametrize(
    "relation",
    [
        "A*B = B*A",
        "x/x = 1",
        "x^2 > 0",
        "P <= P*P",
        "trace(P*inv(P)) <= 50",
    ],
)
def test_a_falsehood_fails_unless_it_is_expected(tmp_path, relation):
    assert run(tmp_path, f"claim c: {relation}", "--seed", "1")[0] == 1
    status, output = run(tmp_path, f"claim c: {relation}\n  expect refuted", "--seed", "1")
    assert status == 0 and "1 failed" in output


def test_the_printed_seed_repeats_the_run(tmp_path):
    text = "claim c: A*B = B*A\nclaim d: P > 0\n  expect refuted"
    status, output = run(tmp_path, text, "--max-dim", "5")
    assert (status, output) == run(tmp_path, text, "--max-dim", "5", "--seed", output.split()[1])
    assert "2 unexpected" in output


def test_a_hypothesis_that_holds_only_up_to_rounding_is_not_trusted(tmp_path):
    text = """claim root_monotone:
    matrix X, Y : n x n, positive semidefinite
    assume X^2 >= Y^2
    show X >= Y"""
    assert run(tmp_path, text, "--seed", "3", "--max-dim", "30")[0] == 0
