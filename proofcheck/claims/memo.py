"""The outcomes of earlier checks, each under a digest of all that it depends on."""

from __future__ import annotations

import json
from hashlib import sha256
from typing import Any


def digest(*parts: object) -> str:
    """Of texts, numbers and lists of them."""
    return sha256(json.dumps(parts).encode()).hexdigest()


class Memo:
    def __init__(self, entries: dict[str, Any] | None = None) -> None:
        self._entries = entries or {}  # the least recently used first
        self.is_changed = False

    def get(self, key: str) -> Any:
        if key in self._entries:
            self._entries[key] = self._entries.pop(key)
        return self._entries.get(key)

    def add(self, key: str, value: Any = True) -> None:
        self.is_changed |= key not in self._entries
        self._entries[key] = value

    def latest(self, count: int) -> dict[str, Any]:
        return dict(list(self._entries.items())[-count:])
