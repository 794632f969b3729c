"""`proofcheck.prove` and `proofcheck.verify`."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol

from .claims.misreadings import misreadings
from .claims.model import Claim
from .claims.reader import Settings, read_text
from .errors import BadInput
from .exporting import read_chain
from .kernel.__main__ import VACUOUS_WARNING
from .kernel.certificate import check_certificate
from .kernel.errors import Rejected
from .results import Result, Results
from .running.defaults import CERTIFICATES, DIGITS, TIMEOUT
from .running.runner import Options, needs_certificate, run
from .running.store import Store
from .running.stored import explained
from .running.targets import bundled_papers, read_targets, selected


class _Relation(Protocol):
    """A SymPy object, described so that neither we nor a type checker need load SymPy."""

    @property
    def free_symbols(self) -> Any: ...


def prove(
    claims: str | os.PathLike[str] | _Relation,
    *,
    assume: Sequence[_Relation] = (),
    out: str | os.PathLike[str] | None = None,
    only: Sequence[str] = (),
    set: Mapping[str, str | int | Fraction] | None = None,
    digits: int = DIGITS,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
) -> list[Result]:
    """Prove or refute each claim, and enclose each value. The results are in the claims' order.

    `claims` is claim text, a path, the name of a bundled paper, or a SymPy relation, whose
    hypotheses are `assume`. The other keywords are the flags of `proofcheck prove`,
    but no certificate is read or written unless `out` is given.
    Raises `BadInput`, with the place, for anything that must be mended.
    """
    store = None if out is None else Store(Path(out), is_writable=True)
    options = Options(store, "keep", digits, timeout, jobs)
    claims, notes = _with_sympy_as_text(claims, assume)
    return _noted(run(read_claims(claims, only, set), options), notes)


def verify(
    claims: str | os.PathLike[str] | dict[str, Any] | _Relation,
    *,
    assume: Sequence[_Relation] = (),
    out: str | os.PathLike[str] = CERTIFICATES,
    only: Sequence[str] = (),
    set: Mapping[str, str | int | Fraction] | None = None,
    digits: int = DIGITS,
) -> list[Result]:
    """Recheck without searching. What no certificate establishes is `open`, with the reason.

    Given claims, as for `prove`, this checks their certificates under `out`, as `prove --check`
    does. Given one certificate, as a dict or a .json file, it checks that on its own statement.
    """
    if isinstance(claims, dict):
        _with_sympy_as_text(claims, assume)  # refuses `assume`
        return Results([_verified_alone(claims, None)])
    claims, notes = _with_sympy_as_text(claims, assume)
    if _is_file_name(claims, ".json"):
        if not os.path.exists(claims):
            raise BadInput(f"{os.fspath(claims)}: no such file")
        return Results([_verified_alone(None, os.fspath(claims))])
    options = Options(Store(Path(out), is_writable=False), "check", digits)
    found = read_claims(claims, only, set)
    return _noted(run(list(filter(needs_certificate, found)), options), notes)


def _with_sympy_as_text(claims: Any, assume: Any) -> tuple[str | os.PathLike[str], list[str]]:
    """With notes on how it was read. Other input is left as it is."""
    hypotheses = list(assume) if isinstance(assume, Iterable) else [assume]
    sympy = sys.modules.get("sympy")
    if isinstance(claims, bool) or (sympy and isinstance(claims, sympy.Basic)):
        from .sympy_input import translated

        return translated(claims, hypotheses)
    if hypotheses:
        raise BadInput("`assume=` goes with a SymPy relation; in claim text, write `assume` lines")
    return claims, []


def _noted(results: list[Result], notes: list[str]) -> Results:
    for result in results:
        result.notes += notes
    return Results(results)


def read_claims(
    claims: object, only: Sequence[str], values: Mapping[str, object] | None = None
) -> list[Claim]:
    if not isinstance(claims, str | os.PathLike):
        raise BadInput(
            f"expected claim text, a path or a SymPy relation, not {type(claims).__name__}"
        )

    def read(settings: Settings) -> list[Claim]:
        if isinstance(claims, os.PathLike):
            return read_targets([os.path.join(".", claims)], settings)  # never a paper's name
        if claims in bundled_papers() or _is_file_name(claims, ".claims") or os.path.isdir(claims):
            return read_targets([claims], settings)
        return read_text(textwrap.dedent(claims), settings=settings)

    texts = {name: str(value) for name, value in (values or {}).items()}
    return selected(read, [only] if isinstance(only, str) else only, texts)


def _is_file_name(given: object, suffix: str) -> bool:
    name = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    return name.endswith(suffix) and "\n" not in name


def _verified_alone(certificate: dict[str, Any] | None, path: str | None) -> Result:
    try:
        if path:
            accepted, certificate = read_chain(path)
        else:
            accepted = check_certificate(certificate)
    except Rejected as rejection:
        unread = Claim(Path(path or "certificate").stem, "claim", (), ())
        return Result(unread, "open", path=path, notes=[f"it is rejected: {rejection}"])
    lines = [line.strip() for line in accepted.statement]
    context = tuple(line for line in lines if not line.startswith("show"))
    shows = tuple(line.removeprefix("show").strip() for line in lines if line.startswith("show"))
    claim = Claim(accepted.name, "claim", context, shows, accepted.verdict)
    warnings = [VACUOUS_WARNING] if accepted.may_be_vacuous else []
    warnings += misreadings(accepted.statement, accepted.verdict)
    return explained(Result(claim, accepted.verdict, certificate, path, warnings=warnings))
