"""Derivations in LaTeX, printed from certificates."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...results import Result
from .sections import section
from .text import escaped

_PREAMBLE = r"""% Written by proofcheck.
\documentclass{article}
\usepackage[a4paper, textwidth=16cm, textheight=24cm]{geometry}
\usepackage{amsmath, amssymb}
\begin{document}
"""
_STEM_BYTES = 200  # file systems allow 255


def derivation_files(results: Sequence[Result]) -> dict[str, str]:
    """The text of each file by its name, `main.tex` last."""
    files, main, group = {}, [_PREAMBLE], None
    for result, stem in zip(results, _stems(results), strict=True):
        files[f"{stem}.tex"] = section(result, stem.encode("punycode").decode().rstrip("-"))
        if result.claim.group != group:
            group = result.claim.group
            main.append(f"\\section*{{\\raggedright {escaped(group)}}}\n")
        main.append(f"\\input{{./{stem}.tex}}\n")
    return {**files, "main.tex": "".join(main) + "\\end{document}\n"}


def write_derivations(results: Sequence[Result], out: Path) -> None:
    files = derivation_files(results)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_text(text, encoding="utf-8", newline="\n")


def _stems(results: Sequence[Result]) -> list[str]:
    """A claim's name, after its group's where it is shared. Some file systems ignore case."""
    uses = Counter(["main", *(result.name.casefold() for result in results)])
    stems: list[str] = []
    taken = {"main"}
    for result in results:
        stem = result.name
        if uses[stem.casefold()] > 1:
            stem = f"{re.sub('[^A-Za-z0-9_]+', '-', result.claim.group).strip('-')}-{stem}"
        base = stem = stem.lstrip("-").encode()[:_STEM_BYTES].decode(errors="ignore")
        copies = 1
        while stem.casefold() in taken:
            copies += 1
            stem = f"{base}-{copies}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems
