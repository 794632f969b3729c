"""File names that every system takes, so that a folder of results can be checked out anywhere."""

from __future__ import annotations

import re

from .model import Claim

# Windows keeps these for devices, in any case and with any ending.
_DEVICE = re.compile(
    r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.I
)


def portable(name: str) -> str:
    """The name, with `-` where Windows would refuse it. No claim has a `-`, so none collide.

    A character that Windows forbids can come only from the name of a file that it refuses already.
    """
    if device := _DEVICE.match(name):
        name = f"{device[0]}-{name[device.end() :]}"
    return f"{name}-" if name.endswith((".", " ")) else name


def certificate_file(claim: Claim) -> tuple[str, str]:
    """The folder and the file of a claim's certificate."""
    return portable(claim.group), f"{portable(claim.name)}.json"
