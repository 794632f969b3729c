"""The JSON Schema and the kernel agree on the structure of a certificate."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from proofcheck.kernel.certificate import check_certificate, read_certificate
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules import RULES

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs" / "certificate.schema.json").read_text("utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)
FROZEN = sorted((ROOT / "tests" / "frozen").glob("*.json"))


def test_the_schema_is_valid_and_has_exactly_the_rules():
    Draft202012Validator.check_schema(SCHEMA)
    step = SCHEMA["$defs"]["step"]
    described = [case["if"]["properties"]["rule"]["const"] for case in step["allOf"]]
    assert sorted(step["properties"]["rule"]["enum"]) == sorted(described) == sorted(RULES)


@pytest.mark.parametrize("folder", ["tests/frozen", "certificates"])
def test_every_certificate_fits(folder):
    paths = sorted((ROOT / folder).rglob("*.json"))
    assert paths
    assert [path for path in paths if not VALIDATOR.is_valid(read_certificate(str(path)))] == []


def fields(value):
    """Each object and key in a certificate. The keys of a point, and of `tables`, are names."""
    if isinstance(value, list):
        for item in value:
            yield from fields(item)
    elif isinstance(value, dict):
        for key in list(value):
            yield value, key
            if key == "tables":
                yield from fields(list(value[key].values()))
            elif key not in ("point", "with"):
                yield from fields(value[key])


def rejection(record):
    try:
        check_certificate(record)
    except Rejected as error:
        return str(error)
    return ""


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_both_require_the_same_fields(path):
    record = read_certificate(str(path))
    for holder, key in fields(record):
        value = holder.pop(key)
        reason = rejection(record)
        is_missed = f"`{key}` must be" in reason or "a proof must be a list" in reason
        assert VALIDATOR.is_valid(record) != is_missed, (key, reason)
        holder[key] = value


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_both_refuse_a_field_of_the_wrong_type(path):
    record = read_certificate(str(path))
    for holder, key in fields(record):
        value = holder[key]
        holder[key] = [None] if isinstance(value, list) else None
        assert VALIDATOR.is_valid(record) == (not rejection(record)) == (key == "digits_asked"), key
        holder[key] = value
