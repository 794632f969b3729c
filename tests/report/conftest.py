from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.claims.reader import read_file, read_text
from proofcheck.results import Result
from proofcheck.running.runner import Options, run

MARKUP = "<img src=x onerror=alert(1)> &amp; \"'</script> {{ 7*7 }} \\input{a} $x$ 中"
FILE_STEM = '<b id="in">a&amp;\'#%41? {{x}}'


@pytest.fixture(scope="session")
def words():
    """A source and a file name that are full of metacharacters."""
    return MARKUP, FILE_STEM


@pytest.fixture(scope="session")
def results():
    """Every verdict, in two papers. The second is written in metacharacters."""
    decided = run(read_file(Path(__file__).with_name("sample.claims")), Options(jobs=1))
    hard, harder, estimate = (
        replace(claim, group="sample")
        for claim in read_text(
            "real x\nclaim hard: exp(x) >= 1 + x\nclaim harder: x^2 >= 0\n"
            "value estimate: sum(1/k^2, k, 1, oo)"
        )
    )
    odd = replace(
        decided[0].claim,
        source=MARKUP,
        group=FILE_STEM,
        path=f"/home/private/{FILE_STEM}.claims",
        notation=(("A", r"\text{<script>alert(1)</script>}"), ("B", r"\href{javascript:f()}{B}")),
    )
    return [
        *decided,
        Result(hard, "tested", notes=["it held at 100 points"]),
        Result(harder, "open"),
        Result(estimate, "tested", estimate="1.6449"),
        replace(decided[0], claim=odd, notes=[MARKUP], warnings=[f"{odd.place}: {MARKUP}"]),
    ]
