"""What a derivation calls each rule and textbook fact. One that is missing here gets its name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .text import escaped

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
    "box": "by interval arithmetic on pieces of the box",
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
        return _TEXTBOOK.get(record["name"], f"by the textbook fact {code(record['name'])}")
    return _RULES.get(rule, f"by the rule {code(rule)}")
