import pytest
from deciding import assert_expected, claims_beside, decided

CLAIMS = [c for name in ("sums", "sum_steps") for c in claims_beside(__file__, f"{name}.claims")]
FALLING = """
claim falling:
    sequence a
    integer N
    assume N >= 1
    assume a(k + 1) <= a(k) for k >= 1
    show a(N) <= a(1)
claim instance:
    integer N
    assume N >= 1
    use falling with a(k) = %s
    show 1/N <= 1
"""


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda c: c.name)
def test_decides(claim):
    assert_expected(claim)


def test_a_used_sequence_is_defined_where_it_is_read():
    assert not decided(FALLING % "1/k").failed_hints
    (failure,) = decided(FALLING % "1/(k - 1)").failed_hints
    assert "`a` was not shown to be defined" in failure.text
