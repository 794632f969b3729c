"""The one exception that reaches a user."""

from collections.abc import Iterable


class BadInput(Exception):
    """Something that the user must mend. The message names the cause and the place."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known."""
    from difflib import get_close_matches

    close = get_close_matches(name, sorted(known), n=1)
    return f"; did you mean `{close[0]}`?" if close and close[0] != name else ""


# Mathematics that is refused by name, in claim text and in SymPy input alike.
COMPLEX_NUMBERS = "complex numbers are not supported; state the real and imaginary parts separately"
NUMBER_THEORY = "number theory (remainders, divisibility, gcd, primes) is not supported"
ROUNDING = "floating-point rounding is not supported; all arithmetic is exact"
