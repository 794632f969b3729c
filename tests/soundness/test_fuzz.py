"""A slice of each part of the fuzzer, and that it can fail."""

import json
import random
from collections import Counter

import pytest
from soundness import fuzz, fuzz_claims, fuzz_files, fuzz_forgeries, fuzz_papers
from soundness.seeds import AXIOMS, FROZEN, SEEDS, SMALL
from soundness.streams import Progress, Stream, guarded

from proofcheck.kernel import interpolation
from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.scope import Scope
from proofcheck.kernel.signs import Signs
from proofcheck.kernel.tiers import TIERS


def outcomes_of(streams, goal):
    runs = [Progress().advance(stream, "0", goal) for stream in streams]
    assert [fault for run in runs for fault in run.faults] == []
    return sum((Counter(run.outcomes) for run in runs), Counter())


def first_fault(stream, rounds=1000):
    found = (stream.trials(random.Random(seed), lambda _: True) for seed in range(rounds))
    return next((o for trials in found for o, _ in trials if o.startswith("FAULT")), "")


def is_caught(original, fault="FAULT, accepted and untrue"):
    return first_fault(fuzz_forgeries.stream([original])).startswith(fault)


def test_the_originals_are_valid_and_cover_every_rule_and_tier():
    originals = [*SMALL.values(), *SEEDS.values(), *AXIOMS.values()]
    tiers = {tier for each in originals for tier in check_certificate(json.loads(each)).tiers}
    assert tiers == set(TIERS) and SMALL.keys() >= RULES.keys()


def test_a_forgery_is_rejected_cleanly(monkeypatch):
    monkeypatch.setattr(fuzz_forgeries, "RETRIES", 3)
    monkeypatch.setattr("soundness.streams.ORACLE_SECONDS", 0.1)
    groups = (fuzz_forgeries.stream(list(group.values())) for group in (FROZEN, SEEDS, SMALL))
    outcomes = outcomes_of(groups, 150)
    in_steps = [count for outcome, count in outcomes.items() if "in a step" in outcome]
    assert len(in_steps) > 12 and sum(in_steps) > outcomes["rejected on reading"] > 0
    assert outcomes["apart, accepted and true"] > 10


def test_no_verdict_on_a_random_claim_is_contradicted():
    outcomes = outcomes_of(fuzz_claims.streams().values(), 3)
    assert outcomes["proved, and that is true"] > 4 and outcomes["refuted, and that is true"] > 4


def test_mangled_claims_are_read_or_get_a_located_error():
    outcomes = outcomes_of(fuzz_files.streams().values(), 100)
    assert outcomes["read"] > 15 and outcomes["refused"] > 15


def test_mangled_papers_are_read_or_refused():
    assert outcomes_of(fuzz_papers.streams().values(), 10)["read, with a claim"] > 4


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_that_checks_nothing_is_caught(rule, monkeypatch):
    monkeypatch.setitem(RULES, rule, lambda step: step.shows)
    monkeypatch.setattr(fuzz_forgeries, "RETRIES", 0)
    assert is_caught(SMALL[rule])


@pytest.mark.parametrize("name", [name for name in SEEDS if name.startswith("table")])
def test_a_table_that_goes_unchecked_is_caught(name, monkeypatch):
    credulous = type("Credulous", (Evaluator,), {"holds": lambda *_: True})
    monkeypatch.setattr(interpolation, "Evaluator", credulous)
    monkeypatch.setattr(fuzz_forgeries, "RETRIES", 0)
    assert is_caught(SEEDS[name])


def test_a_kernel_that_forgets_definedness_is_caught(monkeypatch):
    monkeypatch.setattr(Scope, "require_defined", lambda *_: None)
    assert is_caught(SMALL["algebra_quotient"])


def test_a_rule_that_crashes_is_caught(monkeypatch):
    monkeypatch.setitem(RULES, "box", lambda step: step.record["absent"])
    assert is_caught(SMALL["box"], "FAULT, no clean answer")


def test_a_wrong_proof_of_a_random_claim_is_caught(monkeypatch):
    monkeypatch.setattr(Signs, "_nonnegative_by_form", lambda *_: True)
    assert first_fault(fuzz_claims.streams()["scalars"]).startswith("FAULT, accepted and untrue")


def test_a_hang_is_caught(monkeypatch):
    monkeypatch.setattr("soundness.streams.ANSWER_SECONDS", 0.01)
    assert "Overtime" in guarded(lambda: all(True for _ in iter(int, 1)))


def test_a_run_that_is_resumed_is_the_same_run(tmp_path, capsys):
    def counts(count, *flags):
        parts = ["--forgeries=0", "--claims=0", "--papers=0", f"--files={count}"]
        assert fuzz.main([*parts, "--jobs=1", f"--state={tmp_path}", *flags]) == 0
        return capsys.readouterr().out.splitlines()[1:]

    assert counts(12) != counts(24, "--resume") == counts(4, "--resume") == counts(24) != counts(4)


def test_a_fault_fails_the_run_and_is_printed(tmp_path, capsys, monkeypatch):
    faulty = Stream(1, lambda rng, is_new: [("FAULT, broken", b"the input")])
    monkeypatch.setattr(fuzz, "streams_of", lambda part: {"faulty": faulty})
    parts = [f"--{part}=1" for part in fuzz.PARTS]
    assert fuzz.main([*parts, "--jobs=1", f"--state={tmp_path}"]) == 1
    assert "FAULT: broken\nb'the input'" in capsys.readouterr().out
