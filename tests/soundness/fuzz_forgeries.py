"""Forged certificates: each is rejected cleanly, or else the oracle finds that its verdict is true.

A round changes a valid certificate. If the kernel reads the result and rejects it, further changes
to the evidence alone try to get that statement through.
"""

import json
import re
import tempfile
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from unittest.mock import patch

from soundness.fuzz_mutations import certificate_mutant, other_evidence
from soundness.oracle import Untrue
from soundness.seeds import AXIOMS, FROZEN, SEEDS, SMALL, compact
from soundness.streams import APART, Stream, guarded, judged

from proofcheck.kernel import certificate, limits
from proofcheck.kernel.errors import InputError, Rejected

ROOT = Path(__file__).parents[2]
STORED_BYTES = 1_200
WORK = 150_000  # far below the kernel's own limit, which takes seconds to reach
RETRIES = 24
SURVEYED = 0.03  # the share of the statements that are retried which the oracle looks at too
_read_statement = certificate._statement


@lru_cache(maxsize=64)
def _statement_of(lines):
    return _read_statement({"statement": list(lines)})


def _statement(record):
    """Reading a statement is half of the work, and a round has one."""
    lines = record.get("statement")
    is_text = type(lines) is list and all(type(line) is str for line in lines)
    return _statement_of(tuple(lines)) if is_text else _read_statement(record)


def _reason(rejection):
    cause = rejection
    while cause.__context__:
        cause = cause.__context__
    if re.match("it is not valid JSON|(lemma .*: )?statement line", str(rejection)):
        return "rejected on reading"
    if isinstance(cause, InputError):
        return "rejected for a malformed term, or for its work"
    step = re.search(r"step \d+ \((\w+)\)", str(rejection))
    if step and step[1] in certificate.RULES:
        return f"rejected in a step by `{step[1]}`"
    return "rejected at a conclusion, a point or a field"


def outcome_of(read):
    try:
        record = read()
        certificate.check_certificate(record)
    except Rejected as rejection:
        return _reason(rejection)
    with patch.object(limits, "WORK", 10 * WORK):
        return f"{APART}, accepted and {judged(record)}"


def _from_file(content):
    with tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        return certificate.read_certificate(file.name)


def _survey(record):
    """How many of the forgeries are of a false verdict, and not bad evidence for a true one."""
    try:
        return f"{APART}, a surveyed verdict is {judged(record)}"
    except Untrue:
        return f"{APART}, a surveyed verdict is false, or its point is wrong"


def trials(originals, rng, is_new):
    mutation, content = certificate_mutant(rng, rng.choice(originals))
    if not is_new(content):
        return []
    read = partial(_from_file if mutation == "damaged_bytes" else json.loads, content)
    with patch.object(limits, "WORK", WORK), patch.object(certificate, "_statement", _statement):
        found = [(guarded(outcome_of, read), content)]
        if mutation in ("damaged_bytes", "json_structure"):
            return found
        if not found[0][0].startswith(("rejected in", "rejected at")):
            return found
        for _ in range(RETRIES):
            record = json.loads(content)
            other_evidence(rng, record)
            if is_new(changed := json.dumps(record).encode()):
                found.append((guarded(outcome_of, record.copy), changed))
    if rng.random() < SURVEYED:
        with suppress(Exception):  # the oracle is written for what the kernel accepts
            found.append((_survey(json.loads(content)), content))
    return found


def stored():
    """The short ones among those that the provers wrote."""
    folders = ROOT / "certificates", ROOT / "proofcheck/library/certificates"
    paths = (path for folder in folders for path in sorted(folder.rglob("*.json")))
    contents = (compact(path) for path in paths if path.stat().st_size < 3 * STORED_BYTES)
    return [c for c in contents if len(c) <= STORED_BYTES and json.loads(c)["format"] == 1]


def stream(originals, share=1):
    return Stream(share, partial(trials, originals))


@cache
def streams():
    """Most of the count goes to the smallest originals, which cost a fifth as much."""
    groups = ("frozen", FROZEN, 2), ("seed", SEEDS, 3), ("axiom", AXIOMS, 1), ("small", SMALL, 14)
    found = {
        f"{group}_{name}": stream([content], share)
        for group, originals, share in groups
        for name, content in originals.items()
    }
    return found | {"stored": stream(stored(), 12)}
