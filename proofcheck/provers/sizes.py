"""A claim about matrices of fixed sizes often holds for all sizes, where its proof is shorter."""

from __future__ import annotations

import re
from itertools import count

from ..kernel.errors import InputError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, make
from .proof import Effort, Proof, renumbered

_FIXED_SIZE = re.compile(r"(?<![\w.])(?:[2-9]|[1-9][0-9]+)\b")


def prove_for_all_sizes(proof: Proof, lines: list[str], statement: Statement) -> bool:
    """Prove the statement as a lemma with a `dim` for each fixed size, and use that."""
    names: dict[str, str] = {}
    unused = (f"n{i}" for i in count(1) if f"n{i}" not in statement.names.meanings)

    def named(size: re.Match[str]) -> str:
        return names.get(size[0]) or names.setdefault(size[0], next(unused))

    general = []
    for line in lines:
        head, colon, shape = line.partition(":")
        is_declaration = line.startswith(("matrix", "vector"))
        general.append(head + colon + _FIXED_SIZE.sub(named, shape) if is_declaration else line)
    if not names:
        return False
    general.insert(0, f"dim {', '.join(names.values())}")
    try:
        lemma = Statement(general)
    except InputError:
        return False
    inner, goal = Proof.of(lemma, proof.search), make("and", *lemma.conclusions)
    if not inner.establish(goal, Effort.NORMAL):
        return False
    taken = len(proof.search.lemmas)
    name = f"for all sizes ({taken + 1})" if taken else "for all sizes"
    steps = renumbered(inner.steps_for(goal))
    proof.search.lemmas.append({"name": name, "statement": general, "steps": steps})
    proof.search.checker.lemmas[name] = lemma
    values: dict[str, Term | int | str] = {n: int(size) for size, n in names.items()}
    values |= {v.data[0]: v.data[0] if v.data[1] == "dim" else v for v in statement.variables}
    return proof.use("lemma", name, lemma, values)
