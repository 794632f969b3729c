"""`python -m proofcheck.running.library [NAME...]` proves the library's missing or stale lemmas.

A lemma that waits for its proof has a certificate with no steps. So hints and methods can read its
statement, while the kernel refuses every step that rests on it: no proof can come out circular.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..claims.lines import logical_lines
from ..claims.model import BadInput, Claim
from ..claims.reader import read_file, read_text
from ..kernel.certificate import FORMAT, read_certificate
from ..kernel.errors import Rejected
from ..kernel.rules import lemmas
from ..provers.decide import decide
from .store import certificate_text


def theory_files() -> list[Path]:
    return sorted(Path(lemmas.LIBRARY).parent.glob("*.claims"))


def stated_lemmas() -> dict[str, list[str]]:
    """Each lemma's statement, read without the `use` lines, which may name unproved lemmas."""
    found: dict[str, list[str]] = {}
    for path in theory_files():
        text = path.read_text("utf-8")
        kept = [""] * (text.count("\n") + 1)
        for line in logical_lines(text, str(path)):
            if not line.text.startswith("use "):
                kept[line.number - 1] = " " * line.is_indented + line.text
        for claim in read_text("\n".join(kept), str(path)):
            if claim.name in found or claim.name in lemmas.axioms():
                raise BadInput(f"{claim.place}: `{claim.name}` is already a textbook fact")
            found[claim.name] = claim.statement()
    return found


def build(timeout: float = 60, only: Collection[str] = ()) -> list[str]:
    """Returns the lemmas that stay unproved. With `only`, proves just those, and afresh."""
    statements = stated_lemmas()
    if unknown := sorted(set(only) - set(statements)):
        raise BadInput(f"`{unknown[0]}` is no lemma of the library")
    for path in Path(lemmas.LIBRARY).glob("*.json"):
        if path.stem not in statements:
            path.unlink()
    before = {name: _stored(name) for name in statements}
    stale = [n for n in statements if n in only or before[n].get("statement") != statements[n]]
    try:
        for name in stale:
            _write(name, statements[name], {"steps": []})
        claims = {claim.name: claim for path in theory_files() for claim in read_file(path)}
        waiting = [name for name in _in_order(claims) if not only or name in only]
        # The search may need a lemma that no hint names, so go on while any is gained.
        while True:
            unproved = [n for n in waiting if not (_is_accepted(n) or _proved(claims[n], timeout))]
            if len(unproved) in (0, len(waiting)):
                return unproved
            waiting = unproved
    finally:
        for name in stale:
            if not _is_accepted(name):
                _put(name, before[name])


def _path(name: str) -> Path:
    return Path(lemmas.LIBRARY, f"{name}.json")


def _stored(name: str) -> dict[str, Any]:
    try:
        certificate = read_certificate(str(_path(name)))
    except Rejected:
        return {}
    return certificate if isinstance(certificate, dict) else {}


def _put(name: str, certificate: dict[str, Any]) -> None:
    if certificate:
        _path(name).write_bytes(certificate_text(certificate).encode())
    else:
        _path(name).unlink()
    lemmas.forget_textbook()


def _write(name: str, statement: list[str], evidence: dict[str, Any]) -> None:
    head = {"format": FORMAT, "name": name, "verdict": "proved"}
    _put(name, {**head, "statement": statement, "evidence": evidence})


def _is_accepted(name: str) -> bool:
    try:
        return bool(lemmas.textbook_tiers(name))
    except Rejected:
        return False


def cited_facts(value: Any) -> Iterator[str]:
    """The textbook facts that a certificate names."""
    if isinstance(value, dict):
        if value.get("rule") == "textbook":
            yield str(value.get("name"))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from cited_facts(item)


def _in_order(claims: dict[str, Claim]) -> list[str]:
    """Each lemma after those that its hints or its stored proof name."""
    order: list[str] = []
    seen: set[str] = set()

    def visit(name: str | None) -> None:
        if name in claims and name not in seen:
            seen.add(name)
            for needed in (*(h.lemma for h in claims[name].hints), *cited_facts(_stored(name))):
                visit(needed)
            order.append(name)

    for name in claims:
        visit(name)
    return order


def _proved(claim: Claim, timeout: float) -> bool:
    # Without `lemmas`, a `use` of the same file cites the library too, and copies no proof.
    result = decide(replace(claim, lemmas=()), timeout)
    print(f"{result.verdict} {claim.name}", flush=True)
    for failure in result.failed_hints:
        print(f"    {failure.text}")
    if result.verdict != "proved" or result.certificate is None:
        return False
    # An example adds nothing to a lemma's truth, and every `verify` would pay for it.
    evidence = {k: v for k, v in result.certificate["evidence"].items() if k != "example"}
    _write(claim.name, claim.statement(), evidence)
    return _is_accepted(claim.name)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description="Prove the library's missing or stale lemmas.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="prove just these, and afresh")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each lemma")
    options = parser.parse_args(arguments)
    try:
        unproved = build(options.timeout, options.names)
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if unproved:
        print(f"not proved: {', '.join(unproved)}")
    return 1 if unproved else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
