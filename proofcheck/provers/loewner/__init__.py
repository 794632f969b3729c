"""Orders between matrices, inner products and traces, by sums of hermitian squares.

A certificate writes the gap, modulo the known equations, as a sum of terms c*W'*P*W, where the
scalar c and the weight P are known not to be negative (`hermitian_squares`).

1. `patterns` reads such a sum off a gap whose words are palindromes.
2. `factors` divides by a premise, or passes to a Schur complement.
3. `sum_of_squares` collects the `weights`, grows a basis of words and solves for the Gram matrices
   (`gram`, `sdp`). Words do not commute, so there is no Newton polytope to bound the basis, as
   there is in `polynomials`, which gets the problems without matrices.

Invertibility (`invertible`) and bounds on eigenvalues (`numerical_range`) reduce to such orders.

A polynomial in free matrices that is semidefinite in every dimension is a sum of hermitian squares,
so with no premises only the bounded basis and rounding can lose a proof. For traces that fails.

Helton, "Positive" noncommutative polynomials are sums of squares, 2002.
"""
