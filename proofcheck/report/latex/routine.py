"""The textbook facts that a paper uses without displaying them, and what it calls them."""

from __future__ import annotations

POWERS = "the laws of powers"
LOGARITHMS = "the laws of exponentials and logarithms"
MONOTONE_LOG = "the monotonicity of the logarithm"
MONOTONE_POWERS = "the monotonicity of powers"
GROWTH = "a comparison of orders of growth"
ABSOLUTE = "the laws of the absolute value"
MEANS = "taking means"
TOWER = "the tower rule"
LINEARITY = "linearity"
TAKING_OUT = "taking out what is known"
CONDITIONING = "conditioning on "
INVERSE = "the definition of the inverse"
ROOT = "the definition of the square root"
FIRST_ORDER = "the first-order condition"
ENTRYWISE = "a calculation entry by entry"

_FACTS_BY_NOUN = {
    "": "vector_norm row_norm abs_squared floor_bounds positive_integer order_is_symmetric "
    "strongly_convex_is_convex smooth_constant diag_is_symmetric first_in_range",
    POWERS: "power_step invertible_power_step power_sum power_of_power root_of_nonnegative "
    "sum_of_exponents power_of_zero power_as_exp root_is_half_power",
    LOGARITHMS: "exp_of_sum exp_of_multiple exp_of_log log_of_exp log_of_product log_of_power "
    "log_of_known_product",
    MONOTONE_LOG: "log_monotone log_increasing",
    GROWTH: "size_of_positive size_of_constant size_of_power size_at_most size_of_sum "
    "size_of_product least_size_of_product size_of_reciprocal least_size_of_reciprocal "
    "log_between power_between size_of_root log_at_least outgrows_log multiple_within "
    "ample_multiple",
    MEANS: "mean_monotone",
    INVERSE: "inverse",
    ROOT: "square_root",
    TOWER: "tower",
    ABSOLUTE: "abs_bounds abs_of_nonnegative abs_of_nonpositive "
    "abs_of_product abs_of_negative abs_within abs_between",
    "the triangle inequality": "abs_of_sum",
    "the laws of the norm": "norm_identity norm_scaled norm_transpose norm_of_negative",
    "the definition of the minimum and maximum": "min_bounds max_bounds first_is_less "
    "first_is_greater",
    "the linearity of sums": "sum_scaled sum_linear sum_between_factors sum_of_zeros",
    "splitting the sum": "sum_first sum_split",
    FIRST_ORDER: "minimizer_subgradient",
    "the signs of the summands": "sum_nonnegative nonnegative_total",
    ENTRYWISE: "entry_of_entries entry_of_product entry_of_quotient "
    "entry_of_diag unit_length units_are_orthogonal total_of_ones total_of_entries "
    "total_of_products vanishing_total",
    "the definition of a positive definite matrix": "definite_form",
}
ROUTINE = {name: noun for noun, names in _FACTS_BY_NOUN.items() for name in names.split()}
