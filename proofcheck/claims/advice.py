"""What to tell an author who writes another spelling, or mathematics that is not supported.

It only rewords a refusal, so no accepted file depends on it.
"""

from __future__ import annotations

import re
from collections.abc import Container

from ..errors import COMPLEX_NUMBERS, NUMBER_THEORY, ROUNDING


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: advice for words, advice in table.items() for word in words.split()}


_UNSUPPORTED = _by_word({
    "complex conj conjugate Re Im imag hermitian Hermitian unitary ℂ": COMPLEX_NUMBERS,
    "gcd lcm mod rem modulo divides divisible prime primes isprime is_prime coprime totient "
    "% ≡ ∣ ∤": NUMBER_THEORY,
    "fl float float16 float32 float64 double ulp rnd": ROUNDING,
})  # fmt: skip
_CALLS = _by_word({
    "P": "for a probability, write `Pr(X > 0)`",
    "Var": "for a variance, write `E((X - E(X))^2)`",
    "Cov": "for a covariance, write `E(X*Y) - E(X)*E(Y)`",
    "arctan arctg": "write `atan(x)`",
    "asin arcsin": "write `2*atan(x/(1 + sqrt(1 - x^2)))`",
    "acos arccos": "write `pi/2 - 2*atan(x/(1 + sqrt(1 - x^2)))`",
    "asinh arcsinh arsinh": "write `log(x + sqrt(x^2 + 1))`",
    "acosh arccosh arcosh": "write `log(x + sqrt(x^2 - 1))`",
    "atanh arctanh artanh": "write `log((1 + x)/(1 - x))/2`",
    "cot": "write `cos(x)/sin(x)`",
    "sec": "write `1/cos(x)`",
    "csc": "write `1/sin(x)`",
    "sgn signum": "write `sign(x)`",
    "ceiling": "write `ceil(x)`",
    "round": f"for the nearest integer, write `floor(x + 1/2)`; {ROUNDING}",
    "choose binom comb nchoosek": "write `binomial(n, k)`",
    "lambda_min lambdamin λ_min λmin": "write `eigmin(A)`",
    "lambda_max lambdamax λ_max λmax": "write `eigmax(A)`",
    "frobenius frob norm_F normF": "write `fro(A)`",
    "inner": "write `dot(x, y)`",
    "kronecker": "write `kron(A, B)`",
    "hadamard": "write `A .* B`",
    "pseudoinverse": "write `pinv(A)`",
    "logdet": "write `log(det(A))`",
    "transpose": "write `A'`",
    "derivative gradient": "write `diff(e, x)`",
    "hessian": "write `diff(diff(e, x), x)`",
})  # fmt: skip
_SIGNS = _by_word({
    "⊗": "write `kron(A, B)`",
    "⟨ ⟩ 〈 〉": "write `dot(x, y)`",
    "⌈ ⌉": "write `ceil(x)`",
    "⌊ ⌋": "write `floor(x)`",
    "‖ ∥": "write `norm(x)`, or `fro(A)` for the Frobenius norm",
    "†": "write `pinv(A)` for the pseudoinverse, or `A'` for the transpose",
    "∂ ∇": "write `diff(e, x)`",
    "√": "write `sqrt(x)`",
    "!": "write `factorial(n)`, or `not` before a relation",
    "&": "write `and`",
    "~": "write `not`",
})  # fmt: skip
_UNDECLARED = re.compile(r"`(\w+)` is not declared$")
_SYNTAX = ("expected ", "write `*` before", "a line starts with")


def with_advice(message: str, text: str, position: int, declared: Container[str] = ()) -> str:
    """The message about this place in a line, or a better one."""
    here = text[position : position + 1]
    if message == f"{here!r} is not part of the language":
        if here in _UNSUPPORTED:
            return f"`{here}`: {_UNSUPPORTED[here]}"
        return f"{message}; {_SIGNS[here]}" if here in _SIGNS else message
    if undeclared := _UNDECLARED.search(message):
        return _of_name(message, undeclared[1], text)
    if message.endswith("applies only to eigenvalues"):
        return f"{message}; elsewhere {COMPLEX_NUMBERS}"
    if here == "|" and message.startswith("expected an expression"):
        return f"{message}; write `abs(x)` or `norm(x)`"
    if text.startswith("||", position):
        return f"{message}; write `or`"
    if here == "|":
        return f"{message}; if it means divisibility, {NUMBER_THEORY}"
    if here == "<" and message.startswith("expected an expression") and "," in text[position:]:
        return f"{message}; for an inner product, write `dot(x, y)`"
    if message.startswith(_SYNTAX):
        for word in re.findall(r"[^\W\d]\w*", text):
            if word in _UNSUPPORTED and word not in declared:
                return f"`{word}`: {_UNSUPPORTED[word]}"
            if word == "choose" and word not in declared:
                return _CALLS[word]
    return message


def _of_name(message: str, name: str, text: str) -> str:
    is_called = re.search(rf"\b{name} ?[(\[]", text)
    if name in _UNSUPPORTED and is_called:
        return f"`{name}`: {_UNSUPPORTED[name]}"
    if name in _CALLS and is_called:
        return f"{message}; {_CALLS[name]}"
    if name == "i" and not re.search(r"[\[(,] ?i ?[\]),]", text):  # there it is an index
        return f"{message}; if it is the imaginary unit, {COMPLEX_NUMBERS}"
    return f"{message}; {_UNSUPPORTED[name]}" if name in _UNSUPPORTED else message
