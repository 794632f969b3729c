"""The kernel and the oracle give one value to random terms whose indices nest and share names."""

import random
from collections import Counter

from soundness import oracle_numbers as on
from soundness.oracle_terms import Meaning

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined

# S, V and M stand for a scalar, a vector and a matrix, and X for an index.
FORMS = {
    "S": ["(S + S)", "(V)[X]", "(M)[X, X]", "sum(S, i, 1, X)", "prod(S, j, X, 2)",
          "coupled(0, 2, X, k, i, S, S, j, S, S)", "recurrence(S, k, j, 1, S, X)"],
    "V": ["[S; S]", "entries(S, i, 2)", "entries(S, j, 2)", "(V .* V)", "(V ./ V)", "(M*V)",
          "sum(V, k, 1, 2)", "(S*unit(X, 2))"],
    "M": ["diag(V)", "(M .* M)", "(M ./ M)", "(V*V')", "sum(M, j, 2, 3)"],
}  # fmt: skip
LEAVES = {"S": "X", "V": "[X; X]", "M": "[X, X; X, X]"}


def random_text(rng, form, depth):
    def filled(letter):
        if letter == "X":
            return rng.choice("12ijk")
        if letter not in FORMS:
            return letter
        return random_text(
            rng, rng.choice(FORMS[letter]) if depth else LEAVES[letter], depth and depth - 1
        )

    return "".join(map(filled, form))


def test_the_kernel_and_the_oracle_agree():
    rng, outcomes = random.Random(0), Counter()
    for _ in range(150):
        body = random_text(rng, rng.choice("SVM"), rng.randint(1, 3))
        text = f"sum(sum(sum({body}, i, 2, 2), j, 1, 1), k, 2, 2)"
        term = Names().term(text)
        try:
            expected = Meaning({}, {}).value(term, {})
        except on.Undefined:
            expected = None
        try:
            found = Evaluator().matrix(term)
        except Undefined:
            found = None
        except Undecided:
            continue
        assert found == expected, text
        outcomes[found is None] += 1
    assert outcomes[False] > 100 and outcomes[True] > 0
