"""Tables in which an inner scope sees its parents' entries."""

from __future__ import annotations

from collections import ChainMap
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Layers(ChainMap[_Key, _Value]):
    """A `ChainMap` whose look-ups raise and catch nothing, which is several times as fast."""

    def __contains__(self, key: object) -> bool:
        for layer in self.maps:  # noqa: SIM110
            if key in layer:
                return True
        return False

    def get(self, key: _Key, default: Any = None) -> Any:
        for layer in self.maps:
            if key in layer:
                return layer[key]
        return default

    def __getitem__(self, key: _Key) -> _Value:
        for layer in self.maps:
            if key in layer:
                return layer[key]
        raise KeyError(key)

    def setdefault(self, key: _Key, default: Any = None) -> Any:
        for layer in self.maps:
            if key in layer:
                return layer[key]
        self.maps[0][key] = default
        return default
