"""`proofcheck init`: the first file of a project."""

from __future__ import annotations

from pathlib import Path

from .errors import BadInput

_EXAMPLE = """\
# An unindented line holds for every claim below it.
dim n
matrix A, B : n x n, invertible

claim inverse_of_product:
    source "Lemma 1"
    show inv(A*B) = inv(B)*inv(A)
"""


def start_project(folder: Path) -> Path:
    """Gives the file that was written."""
    path = folder / "paper.claims"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise BadInput(f"{folder}: this is not a folder") from None
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(_EXAMPLE)
    except FileExistsError:
        raise BadInput(f"{path} already exists, and is left as it is") from None
    return path
