"""The fields of a step, and the replay of steps."""

import pytest
from kernel.writing import accept, proof, reject, statement, step

from proofcheck.kernel import limits
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.scope import Scope
from proofcheck.kernel.steps import Checker, Step, field, typed


@pytest.mark.parametrize(
    ("kind", "good", "bad", "name"),
    [
        (str, "", 1, "text"),
        (int, 0, False, "an integer"),
        (list, [], (), "a list"),
        (dict, {}, [], "an object"),
    ],
)
def test_a_field_has_exactly_its_type(kind, good, bad, name):
    assert typed(good, kind, "it") is field({"f": good}, "f", kind) is field({}, "f", kind, good)
    for record, default in [({"f": bad}, None), ({}, None), ({"f": None}, good)]:
        with pytest.raises(Rejected, match=f"^`f` must be {name}$"):
            field(record, "f", kind, default)


def test_a_step_leaves_its_fact_its_id_and_its_gap():
    scope = Scope(statement("real x").names)
    records = [step("known", "0 < exp(x)", id=0), step("known", "defined(x)", id=7)]
    Checker(RULES).replay(scope, records)
    first, second = (scope.names.formula(record["shows"]) for record in records)
    assert dict(scope.steps) == {0: first, 7: second}
    assert dict(scope.facts) == {first: 0, second: 7}
    assert scope.names.term("@0") is scope.names.term("exp(x)")
    assert "@7" not in scope.names.meanings
    assert Step(Checker(RULES), scope, step("known", "x = x", from_=[7, 0])).cited == [
        second,
        first,
    ]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (step("known", "1 = 1", id=-1), r"step -1 \(known\): its id is negative"),
        (step("known", "1 = 1", from_=["1"]), "a cited id must be an integer"),
        (step("known", 1), "`shows` must be text"),
        (step("known", "1"), r"step 1 \(known\): expected a relation"),
        (step("domain", "1 = 1", term="1/0"), "to be defined"),
        (step("domain", "1 = 2", term="1/2"), "what it shows has not been shown"),
    ],
)
def test_rejects(record, reason):
    reject(proof("show 1 = 1", record), reason)


def test_only_what_a_step_shows_becomes_a_fact():
    text = "real x | assume log(x) < 1 | show x > 0"
    reject(proof(text, step("domain", "x >= 0", term="log(x)")), "conclusion 1")


def nested(inner):
    return step("generalise", "1 = 1", fix=[], steps=[inner])


def test_a_rejection_names_the_innermost_step():
    reject(proof("show 1 = 1", nested(step("known", "1 = 2"))), r"^the proof: step 1 \(known\)")


def test_subproofs_nest_to_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "SUBPROOF_DEPTH", 3)
    deepest = nested(nested(step("known", "1 = 1")))
    accept(proof("show 1 = 1", deepest, deepest))
    late = step("generalise", "1 = 1", fix=[], steps=[nested(step("known", "1 = 1")), deepest])
    reject(proof("show 1 = 1", late), "more than 3 deep")
