"""Random claims, put to the provers. The oracle must not contradict a verdict.

Each gets both searches, so that no counterexample keeps a false claim from the provers.
"""

from functools import cache, partial

from soundness.oracle import Untrue
from soundness.random_claims import FORMS, random_claim
from soundness.streams import APART, Stream, guarded, judged

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.certify import certified
from proofcheck.provers.counterexamples import find_counterexample
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search, renumbered
from proofcheck.provers.work import within

PROVING_WORK, REFUTING_WORK = 20_000, 20_000


def _proof(statement, search):
    proof, goal = Proof.of(statement, search), make("and", *statement.conclusions)
    if within(PROVING_WORK, partial(proof.establish, goal, Effort.NORMAL)):
        return {"steps": renumbered(proof.steps_for(goal))}
    return None


def _counterexample(statement, search):
    find = partial(find_counterexample, statement, search, Effort.QUICK, REFUTING_WORK)
    found = within(2 * REFUTING_WORK, find)
    return found and found.evidence


def outcome_of(lines):
    try:
        statement = Statement(lines)
    except KernelError:
        return f"{APART}, ill formed"
    found = []
    for verdict, find in (("refuted", _counterexample), ("proved", _proof)):
        search = Search(METHODS)
        if evidence := find(statement, search):
            found.append(certified("claim", verdict, lines, evidence, search))
    if len(found) > 1:
        raise Untrue("it is both proved and refuted")
    return f"{found[0]['verdict']}, and that is {judged(found[0])}" if found else "undecided"


def trials(theme, rng, is_new):
    lines = random_claim(rng, theme)
    content = " | ".join(lines).encode()
    return [(guarded(outcome_of, lines), content)] if is_new(content) else []


@cache
def streams():
    return {theme: Stream(len(forms), partial(trials, theme)) for theme, forms in FORMS.items()}
