"""`python -S -m proofcheck.kernel PATH...` checks certificates with no third-party package."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from .certificate import Accepted
from .chain import Chain
from .errors import InputError, Rejected
from .tiers import COVERS

VACUOUS_WARNING = "no point that meets the hypotheses is given, so this may be vacuous"


def certificate_paths(paths: Sequence[str]) -> list[str]:
    """The given files, and the .json files under the given folders."""
    found = []
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"{path}: no such file or folder")
        inside = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
        found += sorted(p for p in inside if p.endswith(".json")) if os.path.isdir(path) else [path]
    if not found:
        raise InputError("there is no certificate to check")
    return found


def outcome_text(path: str, outcome: Accepted | Rejected) -> str:
    if isinstance(outcome, Rejected):
        lines = [f"REJECTED {path}: {outcome}"]
    else:
        lines = [f"accepted {path}: {outcome.name} is {outcome.verdict}"]
        lines += [f"    {line}" for line in outcome.statement]
        lines += [f"    rests on: {', '.join(outcome.tiers)}"]
        lines += [f"    covers: {COVERS}"] if "probability" in outcome.tiers else []
        lines += [f"    warning: {VACUOUS_WARNING}"] if outcome.may_be_vacuous else []
    # Text from a file must not be able to forge a line of this report.
    return "\n".join(line if line.isprintable() else ascii(line)[1:-1] for line in lines)


def main(arguments: Sequence[str]) -> int:
    try:
        paths = certificate_paths(arguments)
    except InputError as error:
        print(f"error: {error}\nusage: python -S -m proofcheck.kernel PATH...", file=sys.stderr)
        return 2
    rejections, chain = 0, Chain()
    for path in paths:
        outcome = chain.outcome(path)
        rejections += isinstance(outcome, Rejected)
        print(outcome_text(path, outcome))
    print(f"{len(paths) - rejections} accepted, {rejections} rejected")
    return 1 if rejections else 0


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main(sys.argv[1:]))
