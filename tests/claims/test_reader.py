from pathlib import Path

import pytest

from proofcheck.claims.lines import LINE_CHARACTERS
from proofcheck.claims.reader import FILE_BYTES, Settings, read_file, read_text
from proofcheck.errors import BadInput
from proofcheck.kernel.language.statement import Statement

MATRICES = "dim n, k\nmatrix A, B : n x n\nmatrix U : n x k\nreal x\n"


def meaning(text):
    (claim,) = read_text(text)
    statement = Statement(claim.statement())
    return statement.hypotheses, statement.conclusions


def refusal(text, settings=None):
    with pytest.raises(BadInput) as error:
        read_text(text, "f.claims", settings=settings)
    return str(error.value)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x**2 == x·x", "x^2 = x*x"),
        ("−x ≤ 2×x", "-x <= 2*x"),
        ("x ≥ 1 and x ≠ 2", "x >= 1 and x != 2"),
        ("A⁻¹ = Aᵀ", "A^-1 = A'"),
        ("A⁻ᵀ = A’", "(A')^-1 = A'"),
        ("x² = ln(x) + tr(A)", "x^2 = log(x) + trace(A)"),
        ("x\t=\u00a0x + 1", "x = x + 1"),
        ("x = (x +  # a comment )\n\n 1)", "x = x + 1"),
    ],
)
def test_typed_forms_read_as_the_plain_one(typed, plain):
    assert meaning(f"{MATRICES}claim c: {typed}") == meaning(f"{MATRICES}claim c: {plain}")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_line_ends_and_byte_order_mark(tmp_path, newline, encoding):
    path = tmp_path / "paper.claims"
    text = "real α\nclaim c:\n\tsource “Lemma #2”  # where\n\texpect refuted\n\tshow α = 1\n"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    (claim,) = read_file(path)
    assert claim.statement() == ["real α", "show α = 1"]
    assert (claim.source, claim.expected) == ("Lemma #2", "refuted")
    assert (claim.group, claim.line) == ("paper", 2)


def test_a_users_own_tr_is_not_the_trace():
    (claim,) = read_text("let tr(y) = 2*y\nclaim c: tr(1) = 2")
    assert claim.statement() == ["let tr(y) = 2*y", "show tr(1) = 2"]


@pytest.mark.parametrize(
    ("line", "place", "words"),
    [
        ("claim c: 2x = x", "5:11", "write `*`"),
        ("claim c: A B = A", "5:12", "write `*`"),
        ("claim c: x ≤ x ≤ y", "5:18", "`y` is not declared"),
        ("claim c: A^T = A", "5:", "A'"),
        ("claim c: A^-1' = A", "5:14", "(A^-1)'"),
        ("claim c: U*A = U", "5:11", "n x k"),
        ("claim c: (x = x", "5:10", "never closed"),
        ("real x", "5:6", "declared twice"),
        ("claim c: x = x\nclaim c: x = x", "6:1", "already the name"),
        ("claim ../c: x = x", "5:1", "claim NAME:"),
        ("claim c:\n  assume x > 0", "5:1", "shows nothing"),
        ("claim c: x = x\n  expect true", "6:10", "`expect` takes"),
        ("claim c: x = x\n  source Lemma", "6:3", "quotes"),
        ("show x = x", "5:1", "indent it"),
        ("  real y", "5:3", "belongs to no claim"),
        ("value v: x + 1", "5:10", "depends on `x`"),
        ("value v: A", "5:10", "n x n"),
        ("claim c: __import__('os') = 1", "5:", ""),
    ],
)
def test_errors_name_place_and_cause(line, place, words):
    message = refusal(MATRICES + line)
    assert message.startswith(f"f.claims:{place}")
    assert words in message


def test_indented_lines_are_local_and_unindented_ones_hold_later():
    first, second = read_text(
        "real x\nclaim a: x > 0\n  assume x > 1\nassume x < 5\nclaim b: x < 6"
    )
    assert first.statement() == ["real x", "assume x > 1", "show x > 0"]
    assert second.statement() == ["real x", "assume x < 5", "show x < 6"]


def test_a_statement_keeps_exactly_the_lets_that_it_reaches():
    needed = [
        "let c = 2",
        "let x(1) = 1",
        "let y(1) = 1",
        "let y(t + 1) = c*y(t)",
        "let x(t + 1) = x(t) + y(t)",
    ]
    (claim,) = read_text("\n".join(["let unused = 1", *needed, "claim a: x(3) = 4"]))
    assert claim.statement() == [*needed, "show x(3) = 4"]


def test_set_replaces_only_unindented_numbers():
    settings = Settings({"a": "2**3", "b": "1", "c": "1"})
    text = "real x\nlet a = 1\nlet b = x\nclaim k:\n  let c = 2\n  show a + b = c"
    (claim,) = read_text(text, settings=settings)
    assert claim.statement() == [
        "real x",
        "let a = 2^3",
        "let b = x",
        "let c = 2",
        "show a + b = c",
    ]
    assert settings.matched == {"a"}


@pytest.mark.parametrize("value", ["x", "1 +", "[1, 2]", "1\nassume 0 > 1", "(1", "# 2"])
def test_set_takes_only_a_number(value):
    assert refusal("real x\nlet a = 1", Settings({"a": value})).startswith("--set a=")


def test_input_past_a_limit_is_refused(tmp_path):
    assert "nest" in refusal("claim c: " + "(" * 10_000 + "1" + ")" * 10_000 + " = 1")
    assert "at most" in refusal("claim c: 1" + "+1" * LINE_CHARACTERS + " = 1")
    path = tmp_path / "large.claims"
    path.write_text("#" * (FILE_BYTES + 1))
    with pytest.raises(BadInput, match="at most"):
        read_file(path)


def test_unreadable_files_are_named(tmp_path):
    path = tmp_path / "latin.claims"
    path.write_bytes("real x\n# é".encode("latin-1"))
    with pytest.raises(BadInput, match=r"latin\.claims:2: this is not UTF-8"):
        read_file(path)
    with pytest.raises(BadInput, match=r"absent\.claims: No such file"):
        read_file(Path("absent.claims"))


@pytest.mark.parametrize("power", ["x²^3", "x² ** 3", "x²⁻¹", "x²2", "x².5", "x²e3", "A⁻ᵀ²"])
def test_nothing_joins_a_superscript(power):
    assert "would join this exponent" in refusal(f"{MATRICES}claim c: {power} = 0")


@pytest.mark.parametrize(
    "head", ["sequence a, ln\n", "real x\rsequence ln\r", "\ufeffsequence ln\n"]
)
def test_a_sequence_keeps_the_name_of_a_spelling(head):
    (claim,) = read_text(f"{head}claim c: ln(1) = 0")
    assert claim.shows == ("ln(1) = 0",)


def test_an_invisible_character_does_not_undo_an_indent():
    text = "real x\nclaim c: x > 0\n{}    assume x > 1"
    assert meaning(text.format("\u200b")) == meaning(text.format(""))
