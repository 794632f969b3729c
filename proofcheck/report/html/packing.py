"""Keeps a long page small and quick to open.

MathML takes some twenty times the room of the claims that it shows, and a browser builds all of it
before the page responds. So a long page holds it compressed, and its script puts each part in place
when the reader comes to it.
"""

from __future__ import annotations

import gzip
from base64 import b64encode
from collections.abc import Callable

from markupsafe import Markup

PLAIN_CHARACTERS = 1_500_000  # of MathML; a page with no more is not packed
_PLACE = Markup('<div class="packed" data-part="{}"></div>')


class Packer:
    def __init__(self, characters: int) -> None:
        self.is_packing = characters > PLAIN_CHARACTERS
        self._parts: list[str] = []

    def part(self, caller: Callable[[], Markup]) -> Markup:
        """A template's `call` block, or else the place where the script puts it."""
        if not self.is_packing:
            return caller()
        self._parts.append(caller().replace("\0", ""))
        return _PLACE.format(len(self._parts) - 1)

    def packed(self) -> str:
        return b64encode(gzip.compress("\0".join(self._parts).encode(), 6, mtime=0)).decode()
