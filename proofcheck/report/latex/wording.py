"""What a derivation calls each rule and textbook fact. A fact without a wording is stated."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...kernel.rules.lemmas import textbook_fact, textbook_lines
from .page import listed
from .text import escaped
from .typeset import Typesetter, parsed

_RULES = {
    "known": "directly",
    "domain": "since the terms are defined",
    "cases": "by cases",
    "generalise": "as these were arbitrary",
    "specialise": "as a special case",
    "eigenvalues": r"writing an eigenvalue and its eigenvector in real and imaginary parts",
    "algebra": "by expanding",
    "congruence": "replacing equals by equals",
    "unfold": "by definition",
    "induction": "by induction",
    "monotone": "by the mean value theorem",
    "box": "by interval arithmetic on {leaves} of the box",
    "pieces": "by enclosing {pieces} of the range, and any tail, in interval arithmetic",
    "root": "since the sign changes at one place only, by interval arithmetic on {pieces}",
    "adjoint": "by enclosing the recurrence backwards from its last step, in {blocks}",
    "asymptotic": "by an asymptotic expansion with a bounded remainder",
    "evaluate": "by exact or interval arithmetic",
}
_TEXTBOOK = {
    "inverse": "by the definition of the inverse",
    "right_inverse": "since a one-sided inverse of a square matrix is its inverse",
    "invertible_factors": "since square factors of an invertible matrix are invertible",
    "trivial_kernel": "since a square matrix with a trivial kernel is invertible",
    "square_root": "by the definition of the square root",
    "square_root_unique": "since the semidefinite square root is unique",
    "order_is_symmetric": "since a semidefinite matrix is symmetric",
    "det_product": "since the determinant is multiplicative",
    "det_transpose": "since transposing keeps the determinant",
    "det_identity": "since the identity has determinant one",
    "det_scaled": "since the determinant is linear in each row",
    "det_triangular": "since the matrix is block triangular",
    "det_commuting_lower": "by Silvester's formula for a determinant whose lower blocks commute",
    "det_commuting_upper": "by Silvester's formula for a determinant whose upper blocks commute",
    "det_nonzero": "since the determinant is not zero",
    "nonzero_has_positive_square": "since a sum of squares that are not all zero is positive",
    "definite_form": "by the definition of a positive definite matrix",
    "definite_congruence": "since congruence by an injective matrix keeps definiteness",
    "vector_norm": "by the definition of the norm",
}


def code(name: str) -> str:
    return rf"\texttt{{{escaped(name)}}}"


def reason(record: Mapping[str, Any]) -> str:
    rule = record["rule"]
    if rule == "lemma":
        return f"by Lemma~{code(record['name'])}"
    if rule == "textbook":
        return _TEXTBOOK.get(record["name"]) or _stated(record["name"])
    if rule == "unfold" and _is_spectral(record["term"]):
        return "by the spectral mapping theorem"
    return _RULES[rule].format(
        leaves=_counted(sum(entry >= 0 for entry in record.get("tree", [])), "piece"),
        pieces=_counted(len(record.get("cuts", [])) + 1 - _has_tail(record), "piece"),
        blocks=_counted(len(record.get("blocks", [])), "block"),
    )


def _has_tail(record: Mapping[str, Any]) -> bool:
    if record["rule"] != "pieces":
        return False
    last = parsed(record["term"]).args[-1:]
    return any((end.op, end.data) == ("name", "oo") for end in last)


def _is_spectral(term: str) -> bool:
    return any((last.op, last.data) == ("call", "eig") for last in parsed(term).args[2:])


def _counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count} {noun}s"


def _stated(name: str) -> str:
    """A textbook fact in its own letters, with the conditions of its declarations."""
    setter = Typesetter(textbook_fact(name).names)
    parts: dict[str, list[str]] = {"show": [], "assume": [], "let": []}
    for line in textbook_lines()[name]:
        keyword, _, rest = line.partition(" ")
        if keyword in parts:
            parts[keyword].append(f"${setter.node(parsed(rest))}$")
        elif keyword not in ("dim", "sequence"):
            head, _, tail = rest.partition(":")
            qualities = [word.strip() for word in tail.rpartition("]")[2].split(",")[1:]]
            for own in head.split(",") if qualities or keyword == "integer" else ():
                symbol = setter.symbols[own.strip()]
                parts["assume"].append(f"${symbol}$ is {listed(qualities) or 'an integer'}")
    text = f"by the general fact that {listed(parts['show'])}"
    for word, keyword in (("whenever", "assume"), ("where", "let")):
        text += f" {word} {listed(parts[keyword])}" if parts[keyword] else ""
    return text
