"""A counterexample: the point, what fails there, and the residue block by block."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..counterexample import failure, matrix_text
from .page import Page, is_short, links, listed
from .typeset import Typesetter, parsed, position


def write_counterexample(page: Page, certificate: Mapping[str, Any], setter: Typesetter) -> None:
    found = failure(certificate)
    page.paragraph(r"\emph{Counterexample.}")
    values = []
    for name, text in found.point.items():
        index, arrow, body = text.rpartition("->")
        head = setter.node(parsed(f"{name}({index})" if arrow else name))
        values.append([head, f"= {setter.node(parsed(body))}"])
    if short := [f"${' '.join(value)}$" for value in values if is_short(" ".join(value))]:
        page.say(f"Take {listed(short)}.")
    if long := [value for value in values if not is_short(" ".join(value))]:
        page.say("Take")
        page.chains(long)
    if found.undefined is not None:
        page.say("Then this term is undefined:")
        page.display(setter.term(found.undefined))
        return
    if len(found.statement.conclusions) > 1 or not found.residue:
        page.say("This fails:")
        page.display(*links(found.formula, setter))
    residues = []
    for i, j, value in found.residue:
        name = (
            f"[\\text{{residue}}]_{{{position(i, j)}}}" if found.residue[1:] else r"\text{residue}"
        )
        text = matrix_text(value)
        if " to " not in text:  # otherwise it is known too roughly to print
            relation = r"\approx" if "about" in text else "="
            residues.append([name, f"{relation} {setter.node(parsed(text.replace('about ', '')))}"])
    if residues:
        page.say("The left side less the right is")
        page.chains(residues)
