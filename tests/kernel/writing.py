"""Writes certificates by hand. The lines of a statement are separated by ` | `."""

from itertools import count

import pytest

from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.statement import Statement

SQUARE = "dim n | matrix A, B : n x n | "


def statement(text):
    return Statement(text.split(" | "))


def step(rule, shows, **fields):
    """A trailing underscore in a field's name is dropped."""
    return {"rule": rule, "shows": shows} | {k.rstrip("_"): v for k, v in fields.items()}


def numbered(steps, ids):
    """Subproofs are numbered before the step that holds them."""
    result = []
    for record in steps:
        inner = {k: numbered(record[k], ids) for k in ("then", "otherwise", "steps") if k in record}
        result.append({"id": next(ids)} | record | inner)
    return result


def certificate(text, verdict, evidence):
    lists = {k: numbered(evidence[k], count(1)) for k in ("steps",) if k in evidence}
    if "contradiction" in evidence:
        lists["contradiction"] = numbered(evidence["contradiction"], count(100))
    head = {"format": 1, "name": "claim", "verdict": verdict, "statement": text.split(" | ")}
    return head | {"evidence": evidence | lists}


def proof(text, *steps, **evidence):
    return certificate(text, "proved", {"steps": steps, **evidence})


def by(rule, text, **fields):
    """A proof in one step, which shows the statement's last line."""
    return proof(text, step(rule, text.rpartition("show ")[2], **fields))


def refutation(text, point, **evidence):
    return certificate(text, "refuted", {"point": point, **evidence})


def accept(record):
    accepted = check_certificate(record)
    assert accepted.verdict == record["verdict"]
    return accepted


def reject(record, reason):
    with pytest.raises(Rejected, match=reason):
        check_certificate(record)
