"""Derivations in LaTeX, printed from certificates.

`replay` notes a proof down while the kernel checks it. `proofs` tells every step of it in prose,
with the `calculations` behind each `algebra` step and the `estimates` or `evaluations` behind each
numerical one.

An appendix tells less. `folding` hides the `evident` steps and hands their grounds on, reading sums
of inequalities by their `weights`; `merging` joins such sums. `concise` tells the steps that are
left, and `passages` frames them, with `potentials` for an induction. `restyling`, `collecting` and
`abbreviations` put a prover's formulas into the author's style.

`lemmas` gives each lemma one place in the document. `typeset` writes the formulas, and `page`
breaks them by their estimated `widths`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...claims.filenames import portable
from ...results import Result
from ..tasks import Workers, alone, in_turn
from .lemmas import mentions
from .sections import unwritten_section, write_section
from .text import escaped
from .values import values_file

_PREAMBLE = r"""% Written by proofcheck.
\documentclass{article}
\usepackage[a4paper, textwidth=16cm, textheight=24cm]{geometry}
\usepackage{amsmath, amssymb}
\begin{document}
"""
_STEM_BYTES = 200  # file systems allow 255


def derivation_files(
    results: Sequence[Result], workers: Workers = in_turn, is_full: bool = False
) -> dict[str, str]:
    """The text of each file by its name, `main.tex` last."""
    files, main, group = {}, [_PREAMBLE], None
    named = dict(zip(_stems(results), results, strict=True))
    labels = [stem.encode("punycode").decode().rstrip("-") for stem in named]
    tasks = list(
        zip(map(alone, results), labels, mentions(results), [is_full] * len(results), strict=True)
    )
    stated: set[str] = set()
    for (stem, result), label, written in zip(
        named.items(), labels, workers(write_section, tasks), strict=True
    ):
        if isinstance(written, str):
            written = unwritten_section(result, label, written)
        file = f"{portable(stem)}.tex"
        files[file] = written.text([name for name in written.facts if name not in stated], label)
        stated.update(written.facts)
        if result.claim.group != group:
            group = result.claim.group
            main.append(f"\\section*{{\\raggedright {escaped(group)}}}\n")
        main.append(f"\\input{{./{file}}}\n")
    if any(result.claim.kind == "value" for result in results):
        files["values.tex"] = values_file(named)
    return {**files, "main.tex": "".join(main) + "\\end{document}\n"}


def write_derivations(
    results: Sequence[Result], out: Path, workers: Workers = in_turn, is_full: bool = False
) -> None:
    files = derivation_files(results, workers, is_full)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_text(text, encoding="utf-8", newline="\n")


def stale_files(
    results: Sequence[Result], out: Path, workers: Workers = in_turn, is_full: bool = False
) -> list[str]:
    """A line for each file that is not as `write_derivations` would leave a new folder."""
    files, faults = derivation_files(results, workers, is_full), []
    for name, text in files.items():
        if not (path := out / name).is_file():
            faults.append(f"{path}: missing")
        elif path.read_text(encoding="utf-8", errors="replace") != text:
            faults.append(f"{path}: stale")
    for path in sorted(out.glob("*.tex")):
        is_other = path.name not in files and path.is_file()
        if is_other and path.read_bytes().startswith(b"% Written by proofcheck."):
            faults.append(f"{path}: left over from a removed claim; delete it")
    return faults


def _stems(results: Sequence[Result]) -> list[str]:
    """A claim's name, after its group's where it is shared. Some file systems ignore case."""
    uses = Counter(["main", "values", *(result.name.casefold() for result in results)])
    stems: list[str] = []
    taken = {"main", "values"}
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
