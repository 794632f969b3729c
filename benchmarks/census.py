"""Counts how often each method of proof succeeds, and in how many claims.

    python benchmarks/census.py [TARGET ...] [--without METHOD ...]

A success counts even if the certificate does not rest on it. To learn whether a method is needed,
leave it out and see which claims lose their verdict. With no target, it takes the bundled papers.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from functools import wraps

from proofcheck.claims.reader import Settings
from proofcheck.kernel.language.terms import Term
from proofcheck.provers import decide
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Method, Proof
from proofcheck.running.targets import read_targets


def counted(method: Method, calls: Counter[str], successes: Counter[str]) -> Method:
    @wraps(method.prove)
    def prove(proof: Proof, goal: Term) -> bool:
        calls[prove.__name__] += 1
        is_proved = method.prove(proof, goal)
        successes[prove.__name__] += bool(is_proved)
        return is_proved

    return method._replace(prove=prove)


def main() -> None:
    names = [method.prove.__name__ for method in METHODS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--without", nargs="+", default=[], choices=names, metavar="METHOD")
    options = parser.parse_args()
    calls, successes = Counter[str](), Counter[str]()
    kept = [method for method in METHODS if method.prove.__name__ not in options.without]
    vars(decide)["METHODS"] = [counted(method, calls, successes) for method in kept]
    claims: dict[str, list[str]] = defaultdict(list)
    for claim in read_targets(options.targets, Settings()):
        before, result = successes.copy(), decide.decide(claim)
        for name in successes - before:
            claims[name].append(claim.name)
        if not result.is_expected:
            print(f"{claim.place}: {claim.name} is {result.verdict}, not {claim.expected}")
    print(f"{'method':34}{'calls':>8}{'successes':>11}{'claims':>8}")
    for name in sorted(names, key=successes.__getitem__):
        figures = f"{calls[name]:8}{successes[name]:11}{len(claims[name]):8}"
        print(f"{name:34}{figures}  {' '.join(claims[name][:2])}")


if __name__ == "__main__":
    main()
