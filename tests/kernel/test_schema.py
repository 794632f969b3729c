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


def outline(value, key=None):
    """All that the schema can tell of a step."""
    if isinstance(value, dict):
        return frozenset((name, outline(item, name)) for name, item in value.items())
    if isinstance(value, list):
        return "list", frozenset(outline(item, key) for item in value)
    if isinstance(value, str) and key not in ("rule", "polynomials"):
        return "text", "->" in value
    return type(value), min(value, 2) if type(value) is int else value


def without_repeats(value, seen):
    """Validating is slow, and most steps have the outline of an earlier one."""
    if isinstance(value, dict):
        return {key: without_repeats(item, seen) for key, item in value.items()}
    if not (isinstance(value, list) and all(type(x) is dict and "rule" in x for x in value)):
        return [without_repeats(x, seen) for x in value] if isinstance(value, list) else value
    steps = {outline(step): step for step in (without_repeats(x, seen) for x in value)}
    new = [step for shape, step in steps.items() if shape not in seen]
    seen.update(steps)
    return new


@pytest.mark.parametrize("folder", ["tests/frozen", "certificates"])
def test_every_certificate_fits(folder):
    paths, seen = sorted((ROOT / folder).rglob("*.json")), set()
    records = {path: without_repeats(read_certificate(str(path)), seen) for path in paths}
    assert len(seen) > 20
    assert [path for path, record in records.items() if not VALIDATOR.is_valid(record)] == []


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
