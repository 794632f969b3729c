"""The certificates that are compared as they are, and those from which forgeries are made."""

import json
import re
from collections import defaultdict
from pathlib import Path

from agreement.fine_points import ACCEPTED
from soundness.seeds import AXIOMS, FROZEN, SEEDS, SMALL

ROOT = Path(__file__).parents[2]
_FOLDERS = ("tests/frozen", "proofcheck/library", "examples/certificates", "certificates")
CITING_ROOT = "paper/scaled.json"
_LONGEST = 2_500  # bytes


def stored(more=()):
    folders = (*_FOLDERS, *more)
    return [path for folder in folders for path in sorted((ROOT / folder).rglob("*.json"))]


def seeds():
    found = [content for group in (SMALL, SEEDS, FROZEN, AXIOMS) for content in group.values()]
    return found + [json.dumps(record).encode() for record in ACCEPTED]


def citing():
    folder = ROOT / "tests/frozen/citing"
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.glob("*/*.json")}


def _alone(record, step, earlier):
    """One step as a certificate. What the steps that it cites show is assumed."""
    gaps = map(int, re.findall(r"@(\d+)", json.dumps(step)))
    cited = sorted({*step.get("from", []), *gaps} & earlier.keys())
    given = [line for line in record["statement"] if not line.startswith("show")]
    lines = [*given, *(f"assume {earlier[i]}" for i in cited), f"show {step['shows']}"]
    steps = [{"id": i, "rule": "known", "shows": earlier[i]} for i in cited]
    head = {"format": 1, "name": "step", "verdict": "proved"}
    return head | {"statement": lines, "evidence": {"steps": [*steps, step]}}


def excerpts(paths):
    """Short certificates, and single steps of long ones, by verdict or rule. Not all are valid."""
    found = defaultdict(list)
    for path in paths:
        record, earlier = json.loads(path.read_bytes()), {}
        parts = [(record["verdict"], record)] if record["format"] == 1 else []
        for step in record["evidence"]["steps"] if record["verdict"] == "proved" else []:
            parts.append((step["rule"], _alone(record, step, earlier)))
            earlier[step["id"]] = step["shows"]
        for kind, part in parts:
            if len(content := json.dumps(part).encode()) <= _LONGEST:
                found[kind].append(content)
    return found
