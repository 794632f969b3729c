"""The rule `lemma`."""

import pytest
from kernel.writing import accept, by, proof, reject, step

QUOTIENT = ["real x", "assume x != 0", "show x/x = 1"]
ONE_TERM = ["sequence a", "real x", "assume a(x) > 0", "show a(x) > 0"]


def using(lines, text, given, name="first", steps=()):
    lemmas = [{"name": "first", "statement": lines, "steps": list(steps)}]
    shows = text.rpartition("show ")[2]
    return proof(text, step("lemma", shows, name=name, with_=given), lemmas=lemmas)


def test_accepts_an_instance():
    accept(using(QUOTIENT, "real x | show exp(x)/exp(x) = 1", {"x": "exp(x)"}))
    accept(using(ONE_TERM, "show 2^2 > 0", {"a": "k -> k^2", "x": "2"}))


@pytest.mark.parametrize(
    ("lines", "text", "given", "reason"),
    [
        (QUOTIENT, "real y | show y/y = 1", {"x": "y"}, "its hypothesis 1"),
        (QUOTIENT, "real x | assume x != 0 | show 0/0 = 1", {"x": "0"}, "its hypothesis 1"),
        (QUOTIENT[::2], "show 0/0 = 1", {"x": "0"}, "lemma 'first': with no step"),
        (["real x", "show x = x"], "show 1/0 = 1/0", {"x": "1/0"}, "to be defined"),
        (["integer k", "show floor(k) = k"], "show 0 = 1/2", {"k": "1/2"}, "not an integer"),
        (ONE_TERM, "show 1 > 0", {"a": "k -> 1", "x": "1/2"}, "its hypothesis 1"),
        (ONE_TERM, "show 1 > 0", {"a": "k -> 1/k", "x": "0"}, "defined at every integer"),
    ],
)
def test_rejects(lines, text, given, reason):
    reject(using(lines, text, given), reason)


def test_rejects_a_lemma_that_uses_itself():
    circular = step("lemma", "0 < 0", name="first", with_={}, id=1)
    reject(using(["show 0 < 0"], "show 0 < 0", {}, steps=[circular]), "no lemma 'first'")


def test_rejects_an_unknown_lemma():
    reject(by("lemma", "show 0 < 0", name="other", with_={}), "no lemma 'other'")
