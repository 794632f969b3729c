"""Results straight from certificate files: reading a paper's claims takes longer than a test."""

import json
from pathlib import Path

from proofcheck.claims.model import Claim
from proofcheck.results import Result

ROOT = Path(__file__).parents[2]


def certified(path):
    """Without the recheck, which the tests of the certificates make."""
    record = json.loads(path.read_text("utf-8"))
    lines = record["statement"]
    context = tuple(line for line in lines if not line.startswith("show "))
    shows = tuple(line.removeprefix("show ") for line in lines if line.startswith("show "))
    return Result(Claim(path.stem, "claim", context, shows), record["verdict"], record)
