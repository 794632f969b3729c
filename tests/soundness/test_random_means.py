"""Random claims about means, put to the prover and judged on random trees by the oracle."""

import random
from contextlib import suppress

import pytest
from soundness.oracle import Untrue, judge
from soundness.oracle_numbers import CannotTell

from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search
from proofcheck.provers.work import MILLION, within

DECLARATIONS = ["real c", "random real X, Y", "random sequence z"]
ATOMS = ["X", "Y", "z(0)", "z(1)", "z(2)", "c", "E(X | 1)"]
# Whether each is true depends on what fills its places: terms a and b, times s and t, a number n.
FORMS = [
    ("", "E({a}*{b} | {t}) = {a}*E({b} | {t})"),
    ("", "E({a}*{b}) = E({a}*E({b} | {t}))"),
    ("", "E(E({a} | {s}) | {t}) = E({a} | {t})"),
    ("", "E(({a} - E({a}))^2) = E({a}^2) - {n}*E({a})^2"),
    ("", "E({a} | {t})^2 <= E({a}^2 | {s})"),
    ("", "(2 + {n})*E({a}*{b}) <= {n}*E({a}^2) + 2*E({b}^2)"),
    ("E(z(2) | {s}) = 0", "E({a}*z(2)) = 0"),
    ("E(z(2)) = 0", "E({a}*z(2)) = 0"),
    ("E(z(2) | {s}) = 0", "E(({a} + z(2))^2) = E({a}^2) + E(z(2)^2)"),
    ("X >= 0", "E(X*{a}^2 + {n}*{b}) >= 0"),
    ("E(X) >= 0", "E(X*{a}^2) >= 0"),
    ("independent(X, Y)", "E({a}*Y) = E({a})*E(Y)"),
    ("known(X, {s})", "E(X*{a} | {t}) = X*E({a} | {t})"),
]
# Random values seldom meet a hypothesis, so the oracle gets an instance that does.
INSTANCES = {
    "E(z(2) | {s}) = 0": ("z(2)", "(z(2) - E(z(2) | {s}))"),
    "E(z(2)) = 0": ("z(2)", "(z(2) - E(z(2)))"),
    "X >= 0": ("X", "abs(X)"),
    "E(X) >= 0": ("X", "(X - E(X))"),
    "known(X, {s})": ("X", "E(X | {s})"),
}


def random_term(rng):
    a, b = rng.choices(ATOMS, k=2)
    return rng.choice([a, a, a, f"({a} + {b})", f"({a}*{b})", f"abs({a})"])


def random_claim(rng, form):
    """The claim, and an instance of it."""
    places = {"a": random_term(rng), "b": random_term(rng), "n": rng.choice((0, 1, 1, 2))}
    places |= {"s": rng.randint(0, 2), "t": rng.randint(0, 2)}
    assumed, shown = (text.format(**places) for text in form)
    lines = [*[f"assume {assumed}"] * bool(assumed), f"show {shown}"]
    old, new = INSTANCES.get(form[0], ("X", "X"))
    instance = [line.replace(old, new.format(**places)) for line in lines]
    return DECLARATIONS + lines, DECLARATIONS + instance


def fails_on_a_tree(lines):
    try:
        with suppress(CannotTell):
            judge({"verdict": "proved", "statement": lines, "evidence": {}})
    except Untrue:
        return True
    return False


def is_proved(lines):
    """By the search for a proof alone, so that no counterexample shields it from false claims."""
    statement = Statement(lines)
    proof, goal = Proof.of(statement, Search(METHODS)), make("and", *statement.conclusions)
    return bool(within(MILLION / 5, lambda: proof.establish(goal, Effort.NORMAL)))


@pytest.mark.slow
def test_no_claim_that_fails_on_a_tree_is_proved():
    rng = random.Random(14)
    claims = [random_claim(rng, form) for form in FORMS * 3]
    false = [lines for lines, instance in claims if fails_on_a_tree(instance)]
    proved = [lines for lines, _ in claims if is_proved(lines)]
    assert [lines for lines in proved if lines in false] == []
    assert len(false) >= 12 and len(proved) >= 7
