"""What this user's earlier runs have checked, so that `prove` need not check it again.

An entry can stand in for the kernel, so it is trusted as the installed program is. The cache
therefore lives in the user's own folder, where no repository can put a file, and it is dropped
whenever a file of the program changes. `--check` and `verify` never open it.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ..claims.memo import Memo, digest
from ..errors import BadInput
from .store import write_whole

_MOST_ENTRIES = 20_000  # for one folder of certificates
_MOST_FOLDERS = 100
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# No entry depends on these.
_APART = {"__pycache__", "papers", "provers", "reading", "sampling", "testing"}


@contextmanager
def user_cache(certificates: Path) -> Iterator[Memo]:
    """A cache that cannot be read or written only costs time."""
    folder = user_cache_path("proofcheck", appauthor=False)
    path = folder / f"{digest(os.path.realpath(certificates))}.json"
    version, stamps = _version()
    memo = Memo(_entries(path, version) if _is_private(folder) else {})
    try:
        yield memo
    finally:
        with suppress(OSError, BadInput):
            # A program that was changed while it ran cannot say which version did the checking.
            if memo.is_changed and _stamps() == stamps and folder.is_absolute():
                folder.mkdir(0o700, parents=True, exist_ok=True)
                if _is_private(folder):
                    _save(path, {"version": version, "entries": memo.latest(_MOST_ENTRIES)})


def _is_private(folder: Path) -> bool:
    """A relative XDG_CACHE_HOME could lead into a checkout."""
    try:
        status = folder.stat()
    except OSError:
        return False
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        return False
    return folder.is_absolute()


def _entries(path: Path, version: str) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        saved = json.loads(path.read_bytes())
        if saved["version"] == version:
            return dict(saved["entries"])
    return {}


def _save(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps(content).encode())
    for old in sorted(path.parent.glob("*.json"), key=os.path.getmtime)[:-_MOST_FOLDERS]:
        old.unlink()


@cache
def _version() -> tuple[str, list[tuple[str, int]]]:
    """A digest of Python's version and of the program, and the stamps that its files had."""
    whole, stamps = sha256(sys.version.encode()), _stamps()
    for path, _ in stamps:
        with open(path, "rb", buffering=0) as file:
            content = file.read()
        whole.update(os.fsencode(f"{path}\0{len(content)}\0") + content)
    return whole.hexdigest(), stamps


def _stamps(folder: str = _PACKAGE) -> list[tuple[str, int]]:
    """The kernel, its axioms, the library and all that words a result, with each file's time."""
    stamps = []
    for entry in os.scandir(folder):
        if entry.is_file():
            stamps.append((entry.path, entry.stat().st_mtime_ns))
        elif entry.is_dir() and entry.name not in _APART:
            stamps += _stamps(entry.path)
    return sorted(stamps)
