import pytest
from deciding import decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers import decide, oversize

DECLARED = "dim n\nmatrix A, B : n x n\nreal x, y, z, w, k\n"
DOUBLED = "let a0 = x\n" + "".join(f"let a{i + 1} = a{i}*a{i} + a{i}\n" for i in range(50))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("claim c: (A + B)^200 = A", "terms"),
        ("claim c: (x + y + z + w + k)^200 = 1", "terms"),
        ("claim c: x^(10^10) >= 0", "degree"),
        ("claim c: exp(x^-20000) >= 0", "degree"),
        (DOUBLED + "claim c: a50 >= -1", "degree"),
        ("let u(0) = x\nlet u(t + 1) = u(t)/2\nclaim c: u(10001) <= x", "horizon"),
        ("claim c: sum(x/j, j, 1, 10^9) >= 0", "horizon"),
        ("claim c: kron(x*ones(11), ones(10)) = 0", "explicit rows"),
        ("".join(f"assume x > {i} or y > 0\n" for i in range(10)) + "claim c: x > 0", "cases"),
        ("claim c: sum(x/j, j, 1, 10^4) + sum(x/2^j, j, 1, oo) >= sum(1/j, j, 1, 10^9)", None),
        ("claim c: kron(x*ones(10), ones(10)) = 0 or x > 0", None),
        ("claim c: (I - x*A)^200 = A", None),
        ("claim c: (x + y)^200 >= (1 + x^2)^k", None),
        ("claim c: x*9^9^9^9 = trace((A + B)^10)", None),
    ],
)
def test_what_cannot_be_multiplied_out(text, reason):
    found = oversize.excess(Statement(read_text(DECLARED + text)[0].statement()))
    assert reason in found if reason else found is None


def test_its_search_is_short_and_says_so(monkeypatch):
    monkeypatch.setattr(decide, "_FIRST_ALLOWANCE", 100_000)
    result = decided(DECLARED + DOUBLED + "claim c: a50 >= -1", timeout=10**5)
    assert result.verdict in ("tested", "open")
    assert "the search was kept short, since its degree is above 10000" in result.notes


def test_no_batch_of_huge_matrices_is_drawn():
    result = decided("matrix A : 100000 x 100000\nclaim c: A*A = A")
    assert result.verdict == "open" and any("explicit rows" in note for note in result.notes)
    assert not any("MemoryError" in note for note in result.notes)
