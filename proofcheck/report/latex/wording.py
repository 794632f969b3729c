"""What a derivation calls each rule and textbook fact. A fact without a wording is cited by its
name, and stated once in the document.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...kernel.language.names import Names
from ...kernel.language.terms import INFINITY
from .text import escaped

_RULES = {
    "known": "evidently",
    "domain": "since the terms are defined",
    "lemma": "by Lemma",
    "cases": "by cases",
    "alternatives": "taking each alternative in turn",
    "generalise": "as the choice was arbitrary",
    "specialise": "as a special case",
    "witness": "for a suitable value",
    "obtain": "whichever value that is",
    "definition": "by definition",
    "eigenvalues": "in terms of eigenvalues and their real and imaginary parts",
    "algebra": "by expanding",
    "congruence": "by substitution",
    "unfold": "by definition",
    "induction": "by induction",
    "monotone": "by the mean value theorem",
    "antiderivative": "by the fundamental theorem of calculus",
    "differentiate": "by the rules of differentiation",
    "integrands": "by comparing the integrands",
    "hospital": "by Taylor's formula",
    "box": "by interval arithmetic on {leaves} of the box",
    "pieces": "by Taylor models with bounded remainders on pieces of the range{tail}",
    "root": "as the sign changes just once, by interval arithmetic on pieces of the range{tail}",
    "adjoint": "by enclosing the adjoint recurrence from the last index down, in {blocks}",
    "asymptotic": "by an asymptotic expansion with a bounded remainder",
    "evaluate": "by exact or interval arithmetic",
    "linearity": "by linearity of the mean",
}
_FACTS_BY_WORDING = {
    "by the definition of the inverse": "inverse",
    "since a one-sided inverse of a square matrix is its inverse": "right_inverse",
    "since square factors of an invertible matrix are invertible": "invertible_factors",
    "since a square matrix with a trivial kernel is invertible": "trivial_kernel",
    "by the definition of the square root": "square_root root_is_half_power",
    "since the semidefinite square root is unique": "square_root_unique",
    "since the square root of a matrix is a polynomial in it": "square_root_commutes",
    "since a semidefinite matrix is symmetric": "order_is_symmetric",
    "since a sum of squares vanishes only if each of them does": "zero_square zero_squares",
    "by the laws of powers": "power_step invertible_power_step power_sum power_of_power "
    "root_of_nonnegative sum_of_exponents power_of_zero",
    "by moving one factor of the power at a time": "power_commutes",
    "since the determinant is multiplicative": "det_product det_power",
    "since transposing keeps the determinant": "det_transpose",
    "since the identity has determinant one": "det_identity",
    "since the determinant is linear in each row": "det_scaled det_of_zeros",
    "since the matrix is block triangular": "det_upper det_lower",
    "by Silvester's formula for two neighbouring blocks that commute": "det_commuting_lower "
    "det_commuting_upper det_commuting_left det_commuting_right",
    "since the determinant is not zero": "det_nonzero",
    "since every eigenvalue of a nilpotent matrix is zero": "nilpotent_spectrum",
    "since the determinant is superadditive on semidefinite matrices": "det_superadditive",
    "by Penrose's equations": "pseudoinverse pinv_unique",
    "since the Kronecker product is bilinear": "kron_sum_left kron_sum_right kron_scaled_left "
    "kron_scaled_right kron_zero_left kron_zero_right",
    "by the mixed-product rule": "kron_product",
    "since stacking columns is linear": "vec_sum vec_scaled vec_of_zeros",
    "by the Rayleigh characterisation of extreme eigenvalues": "eigmin_below eigmax_above "
    "eigmin_at_least eigmax_at_most eigmin_exceeds eigmax_under",
    "since the log-determinant lies below its tangents": "log_det_tangent log_det_below_trace",
    "by Hadamard's inequality": "hadamard",
    "since the exponential is increasing": "exp_monotone exp_increasing",
    "since the logarithm is increasing": "log_monotone log_increasing",
    "exponentiating": "at_most_by_logs less_by_logs",
    "since a nonnegative power grows with its base": "power_monotone_in_base",
    "by the laws of the exponential": "exp_of_sum exp_of_multiple power_as_exp",
    "by the laws of the logarithm": "log_of_exp log_of_product log_of_power log_of_known_product",
    "since the exponential lies above its tangents": "exp_tangent",
    "since the logarithm lies below its tangents": "log_tangent",
    "by the definition of the factorial": "factorial_step",
    "by the Cauchy--Schwarz inequality": "cauchy_schwarz_step weighted_cauchy_schwarz "
    "bounded_product",
    "since a mean lies between the extremes": "mean_between_extremes",
    "by the definition of the extremes": "extremes_of_one extremes_step",
    "since the squared norm is the greatest eigenvalue of the Gram matrix": "norm_bounded "
    "norm_strictly_bounded norm_at_most norm_below norm_monotone norm_gram norm_and_trace",
    "since the norm of a symmetric matrix is its spectral radius": "norm_bounds_order "
    "order_bounds_norm order_strictly_bounds_norm norm_inverse semidefinite_norm_and_trace",
    "by the definition of the norm": "vector_norm row_norm norm_identity norm_scaled norm_outer",
    "since transposing keeps the norm": "norm_transpose",
    "by the triangle inequality": "norm_sum",
    "since the norm is submultiplicative": "norm_product",
    "by the Neumann series": "neumann_series",
    "since a sum of squares that are not all zero is positive": "nonzero_square",
    "by the definition of a positive definite matrix": "definite_form",
    "since congruence by an injective matrix keeps definiteness": "definite_congruence",
    "since a matrix with a definite symmetric part is invertible": "definite_symmetric_part",
    "by Wigner's theorem on a symmetric product of semidefinite matrices": "symmetric_product",
    "since the trace of a semidefinite matrix bounds its eigenvalues": "below_trace",
    "by the spectral theorem": "spectrum_at_least spectrum_above",
    "by the definition of the absolute value": "abs_squared abs_bounds abs_of_nonnegative "
    "abs_of_nonpositive",
    "taking square roots": "root_below root_at_most equal_squares at_most_by_squares "
    "less_by_squares ordered_by_squares",
    "taking roots": "at_most_by_powers less_by_powers",
    "since the order is antisymmetric": "antisymmetry",
    "since a positive integer is at least one": "positive_integer",
    "by the definition of the floor": "floor_bounds",
    "by the definition of the minimum and maximum": "min_bounds max_bounds first_is_less "
    "first_is_greater",
    "since the mean is monotone": "mean_monotone",
    "since a nonnegative variable with mean zero vanishes": "mean_vanishes",
    "by the tower rule": "tower",
    "since it equals something that is known": "known_if_equal",
    "taking means": "mean_order mean_equal",
    "taking conditional means": "conditional_mean_order conditional_mean_equal",
    "by telescoping": "sum_above_differences sum_of_differences",
    "comparing entries": "equal_by_entries",
    "comparing columns": "equal_by_columns",
    "since an entry is at most the norm": "entry_at_most_norm",
    "since each term lies between the extremes": "term_between_extremes",
    "by the triangle inequality for sums": "norm_of_terms",
    "by Jensen's inequality for the square": "mean_square conditional_mean_square",
    "by the Cauchy--Schwarz inequality for means": "mean_product",
    "by the definition of monotonicity": "monotone_pair",
    "since the least term is at most a weighted mean": "least_below_weighted_sum",
    "by the signs of the summands": "sum_nonnegative nonnegative_total",
    "by the linearity of sums": "sum_scaled sum_linear sum_between_factors",
    "splitting the sum": "sum_first sum_split",
    "squaring": "lipschitz_squared smooth_gradients",
    "since the gradient is the only subgradient": "subgradient_is_gradient",
    "by the definition of a first time": "first_in_range level_is_reached fails_before_first",
    "by the definition of a limit": "limit_by_definition limit_is_approached",
    "by independence": "independent_product independent_of_the_past",
}
TEXTBOOK = {name: words for words, names in _FACTS_BY_WORDING.items() for name in names.split()}
# The usual names of facts that are also stated.
_TITLES = {
    "smooth_upper_bound": "the descent lemma",
    "subgradient_inequality": "the subgradient inequality",
    "convex_gradient": "the gradient inequality",
    "strongly_convex_gradient": "the gradient inequality under strong convexity",
    "smooth_convex_interpolation": "the interpolation inequality",
    "prox_subgradient": "the optimality condition of the proximal point",
    "projection_angle": "the obtuse-angle property of projections",
    "strongly_convex_subgradient": "the subgradient inequality under strong convexity",
    "smooth_strongly_convex_interpolation": "the interpolation inequality under strong convexity",
    "stopped_martingale": "the optional stopping theorem",
    "supermartingale_until_stopped": "optional stopping for supermartingales",
    "stopped_garsia": "Garsia's inequality at a stopping time",
    "minkowski_step": "Minkowski's inequality",
    "conditional_mean_cauchy_schwarz": "the conditional Cauchy--Schwarz inequality",
    "power_to_first_order": "the first-order expansion of a power",
    "jensen": "Jensen's inequality",
    "doob_maximal": "Doob's maximal inequality",
    "paley_zygmund": "the Paley--Zygmund inequality",
    "sum_cauchy_schwarz": "the Cauchy--Schwarz inequality for sums",
    "mean_cauchy_schwarz": "the Cauchy--Schwarz inequality for means",
    "sum_by_parts": "summation by parts",
}


def code(name: str) -> str:
    return rf"\texttt{{{escaped(name)}}}"


def title(name: str) -> str:
    return _TITLES.get(name) or escaped(name.replace("_", " "))


def is_named(name: str) -> bool:
    return name not in TEXTBOOK


def reason(record: Mapping[str, Any], names: Names) -> str:
    rule = record["rule"]
    if rule == "textbook":
        name = record["name"]
        if name in _TITLES:
            return f"by {_TITLES[name]}"
        return TEXTBOOK.get(name) or rf"by the fact \emph{{{title(name)}}}"
    if rule == "linearity" and names.term(record["term"]).op == "given":
        return "by linearity, taking out what is known"
    term = names.term(record["term"]) if rule in ("unfold", "pieces", "root") else None
    if term and term.op in ("eigsum", "eigprod"):
        return "by the spectral mapping theorem"
    has_tail = term is not None and INFINITY in term.args
    return _RULES[rule].format(
        leaves=_counted(sum(entry >= 0 for entry in record.get("tree", [])), "piece"),
        tail=" and an expansion of the tail" * has_tail,
        blocks=_counted(len(record.get("blocks", [])), "block"),
    )


def _counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count} {noun}s"
