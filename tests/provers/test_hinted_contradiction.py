from deciding import decided

TEXT = """
claim no_constant_falls:
    real p
    assume 1 = O(k^p) as k -> oo
    cases p < 0
    have 0 < 0
    show p >= 0

claim asked:
    real x
    assume x > 1
    use no_constant_falls with p = POWER
    show 1 = O(k^(POWER)) as k -> oo
"""


def test_a_lemma_that_assumes_the_conclusion_refutes_it():
    result = decided(TEXT.replace("POWER", "-x"))
    assert result.verdict == "refuted"
    assert result.certificate["evidence"]["contradiction"][0]["name"] == "asked_is_absurd"


def test_a_true_conclusion_is_not_refuted():
    assert decided(TEXT.replace("POWER", "x")).verdict != "refuted"


def test_a_lemma_may_assume_a_part_of_the_conclusion_that_is_shown_first():
    result = decided("""
claim cube_is_positive:
    real x
    assume x > 0
    show x^3 > 0

claim asked:
    real x
    assume x > 1
    use cube_is_positive
    show x > 0 and x^3 > 0
""")
    assert result.verdict == "proved" and not result.failed_hints
