import pytest

from proofcheck import BadInput
from proofcheck.claims.reader import read_text

HEAD = "dim n\ninteger a, b\nvector x : n\nmatrix A : n x n\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("assume gcd(a, b) = 1", "5:8: `gcd`: number theory"),
        ("assume a % 2 = 0", "5:10: `%`: number theory"),
        ("assume a mod 2 = 0", "`mod`: number theory"),
        ("assume a = 1 (mod 4)", "`mod`: number theory"),
        ("assume a | b", "divisibility, number theory"),
        ("assume a is prime", "`prime`: number theory"),
        ("complex z", "`complex`: complex numbers"),
        ("matrix H : n x n, hermitian", "`hermitian`: complex numbers"),
        ("assume exp(i*pi) = -1", "imaginary unit, complex numbers"),
        ("assume re(a) = 0", "elsewhere complex numbers"),
        ("assume fl(a + b) = a", "`fl`: floating-point rounding"),
        ("assume arctan(a) = 0", r"write `atan\(x\)`"),
        ("let f(y) = sgn(y)\nassume f(a) = 0", r"write `sign\(x\)`"),
        ("assume a choose b = 1", "write `binomial"),
        ("assume lambda_min(A) > 0", "write `eigmin"),
        ("assume A ⊗ A = 0", "write `kron"),
        ("assume ⟨x, x⟩ = 0", "write `dot"),
        ("assume <x, x> = 0", "write `dot"),
        ("assume |a| = 0", "write `abs"),
        ("assume x[i] = 0", "`i` is not declared$"),
        ("real mod\nassume 2 mod = 0", r"write `\*` before `mod`"),
    ],
)
def test_a_refusal_names_its_cause(line, message):
    with pytest.raises(BadInput, match=message):
        read_text(HEAD + line)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("claim c: ¬a>0∧b>0∨a=b", "not a>0 and b>0 or a=b"),
        ("real not\nclaim c: ¬-a > not", "@not -a > not"),
        ("let gcd(y, z) = y\nclaim c: gcd(a, b) = a", "gcd(a, b) = a"),
    ],
)
def test_other_spellings_leave_declared_names_alone(text, read):
    assert read_text(HEAD + text)[0].shows == (read,)
