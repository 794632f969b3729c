"""Typed access to the JSON of a certificate."""

import json

from .errors import Rejected, require

REQUIRED = object()


def load(text):
    def unique(pairs):
        require(len(dict(pairs)) == len(pairs), "an object repeats a key")
        return dict(pairs)

    require(len(text) <= 20_000_000, "the file is too large")
    try:
        return json.loads(text, object_pairs_hook=unique)
    except ValueError as error:
        raise Rejected(f"not JSON: {error}") from None


def field(record, key, kind, default=REQUIRED):
    require(type(record) is dict, f"expected an object with `{key}`")
    if key not in record:
        require(default is not REQUIRED, f"`{key}` is missing")
        return default
    require(type(record[key]) is kind, f"`{key}` has the wrong type")
    return record[key]


def items(record, key, kind, default=REQUIRED):
    values = field(record, key, list, default)
    require(all(type(value) is kind for value in values), f"an item of `{key}` has the wrong type")
    return values


def rows(record, key, default=REQUIRED):
    table = items(record, key, list, default)
    require(all(type(cell) is str for row in table for cell in row), f"`{key}` must hold text")
    return table
