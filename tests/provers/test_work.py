"""The search is shared out by counted work, and what fails leaves the proof as it was."""

import signal
import time
from functools import partial

import pytest
from deciding import decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers import decide, trace
from proofcheck.provers.certify import certified
from proofcheck.provers.dispatch import Head, Stage
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Method, Preparation, Proof, Search, renumbered
from proofcheck.provers.work import remembered, spend, spent, until, within, work_left

MATRICES = "dim n\nmatrix A, B : n x n\n"
# The braid relation has no finite Gröbner basis.
BRAID = MATRICES + "assume A*B*A = B*A*B\n"
TRUE_CLAIMS = {
    "inverses": MATRICES + "assume invertible(I + A*B)\nclaim c: inv(I + B*A)*B = B*inv(I + A*B)",
    "induction": "integer n\nassume n >= 1\nclaim c: sum(k, k, 1, n) = n*(n + 1)/2",
    "analysis": "real x\nassume x > 0\nclaim c: log(x) <= x - 1 + x^2",
    "squares": "real x, y\nassume x > 0 and y > 0\nclaim c: x/y + y/x >= 2",
}


def cost_of(work):
    start = spent()
    assert within(10**9, work)
    return spent() - start


def started(text, methods=METHODS):
    lines = read_text(text)[0].statement()
    statement = Statement(lines)
    return lines, Proof.of(statement, Search(methods)), make("and", *statement.conclusions)


def test_an_allowance_ends_its_own_work_and_pays_only_for_what_it_had():
    def outer():
        assert within(10, partial(spend, 1000)) is None
        return work_left()

    assert within(100, outer) == 90
    assert within(100, lambda: [within(1000, partial(spend, 500)), "went on"]) is None


def test_the_clock_passes_through_allowances():
    def endless():
        while True:
            within(10**4, partial(spend, 5000))

    assert until(time.monotonic() - 1, endless) is None


def test_a_remembered_answer_costs_the_same():
    calls = []

    @remembered
    def dear(x):
        spend(70)
        calls.append(x)
        return x

    assert [cost_of(partial(dear, 1)) for _ in range(2)] == [70, 70] and calls == [1]
    assert within(69, partial(dear, 1)) is None


def test_an_allowance_ends_a_completion_that_would_not_end():
    from proofcheck.provers.identities.methods import algebra_of

    _, proof, goal = started(BRAID + "claim c: A*B = B*A")
    algebra = algebra_of(proof)
    algebra.absorb(goal)
    assert within(50_000, lambda: algebra.words.advance(longest=10**9, overlaps=10**9)) is None


@pytest.mark.parametrize("name", TRUE_CLAIMS)
def test_no_interruption_loses_a_proof(name):
    _, proof, goal = started(TRUE_CLAIMS[name])
    whole = cost_of(partial(proof.establish, goal, Effort.NORMAL))
    for sixteenths in range(1, 16):
        lines, proof, goal = started(TRUE_CLAIMS[name])
        search = partial(proof.establish, goal, Effort.NORMAL)
        within(whole * sixteenths // 16, search)
        assert search(), sixteenths
        evidence = {"steps": renumbered(proof.steps_for(goal))}
        check_certificate(certified("c", "proved", lines, evidence, proof.search))


def meddling(end):
    """A method that adds a step, a premise and kept state, and then calls `end`."""

    def meddle(proof, goal):
        x = proof.scope.names.term("x")
        fact = proof.scope.names.formula("x^2 - 2*x + 1 >= 0")
        assert proof.algebra(fact, proof.scope.names.term("(x - 1)^2"))
        proof.note(fact)
        proof.kept(notebook).append(x)
        return end()

    return meddle


def notebook(_proof):
    return []


def with_method(kind, function):
    method = kind(function, Head.ANY, Stage.EARLY, Effort.QUICK)
    return started("real x\nclaim c: x >= 1", [method])[1:]


def test_a_method_that_is_cut_short_anywhere_leaves_nothing():
    proof, goal = with_method(Method, meddling(lambda: False))
    whole = cost_of(lambda: not proof.establish(goal))
    for units in range(0, whole + 50, 7):
        proof, goal = with_method(Method, meddling(partial(spend, 10**6)))
        assert not within(units, partial(proof.establish, goal))
        assert not (proof.scope.steps or proof.scope.facts or proof.premises()), units
        assert not proof.kept(notebook) and list(proof.scope.names.meanings) == ["x"]


@pytest.mark.parametrize(("kind", "count"), [(Method, 0), (Preparation, 1)])
def test_only_a_preparation_leaves_premises(kind, count):
    proof, goal = with_method(kind, meddling(lambda: False))
    assert not proof.establish(goal)
    assert len(proof.premises()) == len(proof.kept(notebook)) == count


@pytest.mark.parametrize(("units", "tries"), [(5, 1), (50, 2)])
def test_a_failure_is_remembered_unless_work_ran_out(units, tries):
    goals = []

    def guess(_proof, goal):
        goals.append(goal)
        return bool(within(10, partial(spend, units)))

    proof, goal = with_method(Method, guess)
    assert not proof.establish(goal) and not proof.establish(goal)
    assert len(goals) == tries


def test_a_hard_have_does_not_starve_the_conclusion_without_signals(monkeypatch):
    def endless(_proof, goal):
        while "B" in repr(goal):
            spend(1000)
        return False

    monkeypatch.delattr(signal, "SIGALRM", raising=False)
    monkeypatch.delattr(signal, "setitimer", raising=False)
    hard = Method(endless, Head.ANY, Stage.EARLY, Effort.QUICK)
    monkeypatch.setattr(decide, "METHODS", (*[hard] * 8, *METHODS))
    claim = "claim c:\n  have B*B' + I >= B + B'\n  show A*A' + I >= A + A'"
    result = decided(MATRICES + claim)
    assert result.verdict == "proved" and len(result.failed_hints) == 1


def test_a_stage_that_ran_out_comes_again_with_more(monkeypatch):
    monkeypatch.setattr(decide, "_FIRST_ALLOWANCE", 1000)
    with trace.tracing() as root:
        assert decided(TRUE_CLAIMS["analysis"]).verdict == "proved"
    tries = [span for span in root.parts if span.label == "proof, normal effort"]
    assert {span.outcome for span in tries[:-1]} == {"ran out of work"}
    assert tries[0].work <= 1000 < tries[1].work <= 4000 and tries[-1].outcome == "found"


def test_an_endless_method_does_not_starve_the_next():
    hard = Method(lambda _, g: g is goal and spend(10**9), Head.ANY, Stage.EARLY, Effort.QUICK)
    _, proof, goal = started(MATRICES + "claim c: A*A' + I >= A + A'", [hard, *METHODS])
    assert within(10**7, partial(proof.establish, goal))


def test_a_trace_is_short_and_says_where_the_work_ran_out():
    _, proof, goal = started(BRAID + "claim c: A*B = B*A")
    with trace.tracing() as root:
        within(20_000, partial(proof.establish, goal))
        for number in range(2 * trace.MOST_LINES):
            trace.traced(f"stage {number}", bool)
    lines = trace.trace_lines(root)
    assert any(line.endswith("prove_equation: ran out of work") for line in lines)
    assert len(lines) <= trace.MOST_LINES


def test_a_search_that_gave_up_does_not_wait_for_the_clock(monkeypatch):
    monkeypatch.setattr(decide, "METHODS", ())
    assert decided("real x\nclaim c: x^2 + 1 >= x", timeout=10**6).verdict == "tested"


def test_the_time_limit_ends_a_search_that_would_not_end():
    assert decided(BRAID + "claim c: A^9*B^9 = B^9*A^9 + 0*A", timeout=0.001).verdict == "open"
