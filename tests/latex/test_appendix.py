"""What a derivation says at the level of an appendix, and the rewritings behind it."""

import json
import random
import re
from functools import cache

import pytest
from latex.certified import ROOT, certified

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import gap, make, number
from proofcheck.kernel.scope import Scope
from proofcheck.printing import plain_text
from proofcheck.provers.decide import decide
from proofcheck.report.latex.abbreviations import Lets
from proofcheck.report.latex.collecting import joined, scalar_forms, summands
from proofcheck.report.latex.page import Page, listed
from proofcheck.report.latex.sections import section
from proofcheck.report.latex.typeset import Typesetter
from proofcheck.report.latex.weights import Sum, Weighted, merged

NAMES = Statement(["dim n", "real a, b, r", "integer k", "vector x, y : n"]).names
SCOPE = Scope(NAMES)


@cache
def proof(path, is_full=False):
    text = section(certified(ROOT / f"{path}.json"), "c", is_full=is_full)
    return " ".join(text.rpartition(r"\emph{Proof.}")[2].replace(r"\allowbreak", "").split())


def in_order(text, *phrases):
    return re.search(".*".join(map(re.escape, phrases)), text)


def test_a_convergence_theorem_is_a_potential_weights_and_a_sum():
    assert in_order(
        proof("examples/certificates/gradient/tight_rate_at_every_horizon"),
        r"\Phi_{k} = 2 k \bigl( f",
        "By the interpolation inequality",
        r"with the weights $2 ( k + 1 )^{2}$, $\frac{1}{L}$ and $\frac{( k + 1 ) ( k + 2 )}{L}$",
        r"\Phi_{k + 1} \le \Phi_{k}.",
        "Summing",
        r"\Phi_{k} \le L \lVert x_{0}",
    )


def test_a_stochastic_step_says_what_is_conditioned_on():
    assert in_order(
        proof("examples/certificates/sgd/sgd_polyak_lojasiewicz"),
        "By the descent lemma",
        r"first given $\mathcal{F}_{k}$, by the tower rule",
        r"\Phi_{k + 1} \le ( 1 - 2 \mu \eta ) \Phi_{k}.",
    )


def test_a_limit_shows_its_method_and_estimate():
    assert in_order(
        proof("certificates/sa-adam/variance_limit"),
        "approximate solution",
        r"-K W( n ) \preceq C( n ) - Y( n )",
        r"\tfrac{13}{3} + O(",
    )


def test_a_power_law_is_named_and_the_full_text_has_its_steps():
    (claim,) = read_text("real t, a, b\nassume t > 0\nclaim c: (t^a)^2/t^b = t^(2*a - b)")
    result = decide(claim, timeout=60)
    assert "the laws of powers" in section(result, "c")
    assert not re.search(r"\\(exp|log)", section(result, "c"))
    assert len(section(result, "c", is_full=True)) > len(section(result, "c"))


def test_a_lemma_is_given_only_the_values_that_it_speaks_of(tmp_path):
    square = {"id": 1, "rule": "algebra", "shows": "s(0)^2 >= x - x", "as": "s(0)^2"}
    lemma = ["real x, idle", "sequence s", "show s(0)^2 >= x - x"]
    values = {"x": "2*y", "idle": "7", "s": "j -> y + j"}
    steps = [
        {"id": 1, "rule": "lemma", "name": "a", "with": values, "shows": "y^2 >= 0"},
    ]
    evidence = {"lemmas": [{"name": "a", "statement": lemma, "steps": [square]}], "steps": steps}
    record = {"format": 1, "name": "c", "verdict": "proved", "evidence": evidence}
    path = tmp_path / "c.json"
    path.write_text(json.dumps({**record, "statement": ["real y", "show y^2 >= 0"]}))
    assert "with $x = 2 y$ and $s( k ) = y + k$," in section(certified(path), "c")


def test_a_zero_that_only_gives_a_shape_is_zero():
    setter = Typesetter(Statement(["dim n", "matrix P : n x n", "real t"]).names)
    assert setter.text("0*P") == "0"
    assert setter.text("0*inv(P)") == "0 P^{-1}"  # it says that P is invertible


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("sum(z(i)*(k + 1), i, 1, k + 1)", "S(k + 1)"),
        ("sum(z(i)*k, i, 1, k + 1)", None),
        ("sum(z(i)*i, i, 1, k)", None),
        ("sum(z(k)*k, i, 1, k)", None),
    ],
)
def test_a_let_is_found_only_at_its_own_instances(text, found):
    names = Statement(["sequence z", "integer k", "let S(t) = sum(z(j)*t, j, 1, t)"]).names
    match = Lets(names).find(names.term(text))
    assert (match and f"{match[0]}({plain_text(match[1][0], names)})") == found


def test_like_terms_are_collected():
    term = NAMES.term("(a*k^2*(x/a)'*x + k*x'*x + 2*b*x'*y - b*y'*x)/a")
    assert plain_text(joined(summands(SCOPE, term)), NAMES) == "k*(k + 1)/a*(x'*x) + b/a*(x'*y)"


def random_scalar(generator, depth):
    if depth == 0:
        return generator.choice(["a", "b", "k", "2", "(r - 1)", "(k + 1)", "(-3)", "(a - 2)"])
    form = generator.choice(["({}*{})", "({}/{})", "(-{})", "({}^2)", "({}^-1)", "({} + b^2)"])
    return form.format(*(random_scalar(generator, depth - 1) for _ in range(2)))


def test_every_form_of_a_weight_equals_it():
    generator = random.Random(18)
    for _ in range(40):
        weight = NAMES.term(random_scalar(generator, 3))
        for is_negative, form in scalar_forms(SCOPE, weight):
            assert SCOPE.normal.vanishes(weight + form if is_negative else weight - form)


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize("rest", [None, "b^2"])
def test_a_merged_sum_has_the_value_of_its_stages(others, rest):
    def value(total):
        terms = [weight * gap(fact) for weight, fact in total.parts]
        return make("add", *terms, *filter(None, [total.rest])) / total.divisor

    a, b, r = map(NAMES.term, "abr")
    first, second = NAMES.formula("x'*y >= a"), NAMES.formula("y'*y >= b")
    inner = Sum([Weighted(a, first), Weighted(number(2), second)], r * r, b, [])
    stage = make(">=", value(inner), number(0))
    parts = [Weighted(r, stage), *[Weighted(number(5), first)] * others]
    outer = Sum(parts, rest and NAMES.term(rest), a, [])
    total = merged(outer, stage, inner)
    assert [fact for _, fact in total.parts] == [first, second]
    assert SCOPE.normal.vanishes(value(total) - value(outer))


@pytest.mark.parametrize(
    ("ending", "expected"),
    [("", "By L and 1--4, so"), (" at $T$", "By L, 1, 2, 3 and 4 at $T$, so")],
)
def test_consecutive_numbers_become_a_range(ending, expected):
    page = Page("c", {})
    labels = [page.new_label() for _ in range(4)]
    for label in labels:
        page.display("x", label=label)
    page.say("By " + listed(["L", *(rf"\eqref{{{label}}}" for label in labels)]) + f"{ending}, so")
    assert re.sub(r"\\eqref\{.*?(\d)\}", r"\1", page.text().splitlines()[-1]) == expected


def test_a_let_may_divide_by_a_sum_that_has_its_own_factors():
    lines = ["real a, b, c", "let q = a*b*c/(1 + a*b*c)", "show q >= 0"]
    names = Statement(lines).names
    scope, weight = Scope(names), names.term("2*q")
    assert all(scope.normal.vanishes(weight - form) for _, form in scalar_forms(scope, weight))


def test_the_mean_value_theorem_names_its_function_with_powers():
    text = proof("certificates/adam-tails/power_of_two_terms")
    assert r"mean value theorem for $x \mapsto" in text and r"\exp" not in text


@pytest.mark.parametrize("product", ["a*a^b", "1/2*(1/a)"])
def test_factors_that_would_run_together_get_a_dot(product):
    assert r"\cdot" in Typesetter(NAMES).text(product)
    assert r"\cdot" not in Typesetter(NAMES).text("a*b^a")


def test_an_order_of_growth_is_told_without_its_thresholds():
    text = proof("certificates/sa-adam/next_time_scale")
    assert "be large enough" in text
    assert r"\exp" not in text and r"\lfloor" not in text
