"""The methods of proof, in the order in which they are tried."""

from __future__ import annotations

from . import signs, structure
from .enclosures import methods as enclosures
from .identities import methods as identities
from .induction import extremes
from .induction import methods as induction
from .interpolation.multipliers import prove_by_multipliers
from .loewner import factors, invertible, numerical_range, patterns, sum_of_squares
from .norms import eigenvectors
from .norms import methods as norms
from .polynomials import integers, radicals, splits
from .polynomials import methods as polynomials
from .proof import Effort, Method
from .transcendental import methods as transcendental

QUICK, NORMAL, FULL = Effort

METHODS = (
    # Evaluation shows definedness too, and far faster for a long sum without variables.
    Method(structure.prove_by_evaluation, QUICK, is_early=True),
    Method(enclosures.prove_by_enclosures, NORMAL, is_early=True),
    Method(induction.note_instances, QUICK, is_early=True),
    Method(induction.prove_indexed, NORMAL, is_early=True),
    Method(norms.order_bounds, NORMAL, is_early=True),
    Method(identities.prepare_inverses, QUICK, is_early=True),
    Method(structure.prove_defined, QUICK),
    Method(structure.prove_quantified, QUICK),
    Method(extremes.prove_extreme, NORMAL),
    Method(norms.translate_norms, NORMAL),
    Method(numerical_range.prove_over_eigenvalues, NORMAL),
    Method(identities.prove_equation, QUICK),
    Method(identities.prove_invertible, QUICK),
    Method(identities.prove_nonzero, QUICK),
    Method(identities.prove_absurd, QUICK),
    Method(polynomials.prove_by_false_fact, QUICK),
    Method(signs.prove_simple_sign, QUICK),
    Method(patterns.prove_by_pattern, QUICK),
    Method(signs.prove_sign_by_factors, QUICK),
    Method(invertible.prove_invertible_by_sign, QUICK),
    Method(polynomials.prove_by_linear_program, QUICK),
    Method(integers.prove_integer_order, QUICK),
    Method(transcendental.prove_by_laws, QUICK),
    Method(transcendental.prove_by_monotonicity, QUICK),
    Method(signs.prove_nonzero_by_sign, QUICK),
    Method(identities.prove_determinant_sign, QUICK),
    Method(identities.prove_different, QUICK),
    Method(norms.prove_invertible_by_norm, NORMAL),
    Method(prove_by_multipliers, NORMAL),
    Method(transcendental.prove_by_bases, NORMAL),
    Method(transcendental.prove_by_laws_in_cases, NORMAL),
    Method(transcendental.prove_by_analysis, NORMAL),
    Method(splits.prove_piecewise, NORMAL),
    Method(radicals.prove_by_root_pairs, NORMAL),
    Method(splits.prove_by_factors, NORMAL),
    Method(radicals.prove_by_squaring, NORMAL),
    Method(norms.prove_by_norm_facts, NORMAL),
    Method(identities.prove_invertible_by_elimination, NORMAL),
    Method(identities.prove_singular, NORMAL),
    Method(norms.prove_norm_by_order, NORMAL),
    Method(norms.prove_zero_by_norm, NORMAL),
    Method(eigenvectors.prove_by_eigenvector, NORMAL),
    Method(invertible.prove_invertible_by_weight, NORMAL),
    Method(polynomials.prove_by_small_squares, NORMAL),
    Method(splits.prove_by_kinks, NORMAL),
    Method(integers.prove_by_branching, NORMAL),
    Method(factors.prove_by_division, NORMAL),
    Method(polynomials.with_matrices(sum_of_squares.prove_by_squares), NORMAL),
    Method(factors.prove_by_pivot, NORMAL),
    Method(sum_of_squares.prove_by_end_points, NORMAL),
    Method(polynomials.with_matrices(sum_of_squares.prove_absurd_order), NORMAL),
    Method(splits.prove_by_both_orders, NORMAL),
    Method(norms.prove_zero_by_orders, NORMAL),
    Method(induction.prove_powers, NORMAL),
    Method(transcendental.prove_by_box, NORMAL),
    Method(polynomials.prove_by_large_squares, FULL),
    Method(radicals.prove_by_raising, FULL),
    Method(splits.prove_by_contradiction, NORMAL),
    Method(splits.prove_by_least_integer, FULL),
    Method(identities.prove_by_doubtful_cases, FULL),
)
