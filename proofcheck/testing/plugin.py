"""The pytest plugin. Every start of pytest loads this, so the work is in `collection.py`."""

from __future__ import annotations

from pathlib import Path

import pytest

from ..running import defaults


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofcheck", "claims in .claims files")
    group.addoption(
        "--proofcheck-check",
        action="store_true",
        help="Only check stored certificates; never search.",
    )
    group.addoption(
        "--proofcheck-certificates",
        metavar="DIR",
        default=defaults.CERTIFICATES,
        help="Folder of stored certificates, from the rootdir. Default: %(default)s.",
    )
    group.addoption(
        "--proofcheck-timeout",
        metavar="SECONDS",
        type=float,
        default=defaults.TIMEOUT,
        help="Time limit for each claim. Default: %(default)g.",
    )
    group.addoption(
        "--proofcheck-digits",
        metavar="N",
        type=int,
        default=defaults.DIGITS,
        help="Significant digits asked of a value. Default: %(default)s.",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # A hidden file is an editor's lock or the like, unless the user names it.
    is_hidden = file_path.name.startswith(".") and not parent.session.isinitpath(file_path)
    if file_path.suffix != ".claims" or is_hidden:
        return None
    from .collection import ClaimFile

    return ClaimFile.from_parent(parent, path=file_path)
