"""From the targets that a user names to the claims of one run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ..claims.filenames import certificate_file
from ..claims.memo import Memo
from ..claims.model import BadInput, Claim, with_lemmas
from ..claims.reader import Reader, Settings
from ..claims.spellings import as_known
from ..errors import suggestion
from ..inputs import note_input

_PAPERS = Path(__file__).parent.parent / "papers"


def bundled_papers() -> dict[str, Path]:
    folders = sorted({file.parent for file in _PAPERS.glob("*/*.claims")})
    return {folder.name.replace("_", "-"): folder for folder in folders}


def read_targets(
    targets: Sequence[str], settings: Settings, memo: Memo | None = None
) -> list[Claim]:
    """No target means every bundled paper. A file that is named twice is read once."""
    files: dict[tuple[str, str], tuple[Path, str | None]] = {}
    for target in targets or list(bundled_papers()):
        for path, paper in _files(target):
            files.setdefault((os.path.realpath(path), paper or path.stem), (path, paper))
    reader = Reader(settings, memo)
    return [claim for path, paper in files.values() for claim in reader.file(path, paper)]


def selected(
    read: Callable[[Settings], list[Claim]], only: Sequence[str], values: Mapping[str, str]
) -> list[Claim]:
    """The claims to run, once every name given to `--only` and `--set` has been found."""
    claims = read(settings := Settings(values))
    respelt = {as_known(name, settings.offered): value for name, value in values.items()}
    if respelt != dict(values):
        claims = read(settings := Settings(respelt))
    for name in settings.values:
        if name not in settings.matched:
            raise BadInput(
                f"--set {name}: no unindented `let` of that name has a number as its value"
                + suggestion(name, settings.offered)
            )
    names = {claim.name for claim in claims}
    only = [as_known(name, names) for name in only]
    for name in only:
        if name not in names:
            raise BadInput(f"--only {name}: no claim has that name{suggestion(name, names)}")
    if not claims:
        raise BadInput("there is nothing to check: the input has no `claim`, `value` or `simplify`")
    chosen = [claim for claim in claims if not only or claim.name in only]
    require_own_certificates(chosen)
    return chosen


def _files(target: str) -> Iterator[tuple[Path, str | None]]:
    """Each file of a target, with the bundled paper that it belongs to."""
    papers = bundled_papers()
    if target in papers:
        yield from ((path, target) for path in visible_files(papers[target]))
        return
    if not os.path.exists(target):
        hint = "" if Path(target).suffix else f"; the bundled papers are {', '.join(papers)}"
        raise BadInput(f"{target}: no such file or folder{hint}")
    if os.path.isdir(target):
        note_input(Path(target), _listed)
    paths = visible_files(Path(target)) if os.path.isdir(target) else [Path(target)]
    if not paths:
        raise BadInput(f"{target}: there is no .claims file in this folder")
    yield from ((path, None) for path in paths)


def _listed(folder: Path) -> list[Path] | None:
    try:
        return visible_files(folder)
    except BadInput:  # the run reports it
        return None


def visible_files(folder: Path, ending: str = ".claims") -> list[Path]:
    found = []
    for top, folders, names in os.walk(folder, onerror=_refuse_unreadable):
        # Hidden entries are virtual environments, editors' lock files and the like.
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(top, n) for n in names if n.endswith(ending) and not n.startswith(".")]
    return sorted(found)


def _refuse_unreadable(error: OSError) -> None:
    raise BadInput(f"{error.filename}: {error.strerror}")


def require_own_certificates(claims: list[Claim]) -> None:
    owners: dict[tuple[str, str], Claim] = {}
    for claim in with_lemmas(claims):
        first = owners.setdefault(file := certificate_file(claim), claim)
        if first is not claim:
            raise BadInput(
                f"{claim.place}: `{claim.name}` would share {'/'.join(file)} "
                f"with the claim at {first.place}; rename one claim, or one file"
            )
