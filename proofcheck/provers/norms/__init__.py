"""Inequalities between norms, inner products and determinants, and eigenvector arguments.

Each norm is an unknown of a polynomial problem. The lemmas tagged `norm` (the triangle inequality,
submultiplicativity, homogeneity) take its argument apart, Cauchy-Schwarz ties inner products to
squares, and `polynomials/` looks for a chain of these facts that gives the goal. Failing that, a
bound on a norm becomes the Loewner order that says the same. An order between symmetric matrices
may in turn become a scalar one, at a unit eigenvector.

It is complete for nothing larger than the bounds that follow from those facts at the subterms of
the goal and the premises, up to a limit on their number.

The facts are those of Horn and Johnson, "Matrix Analysis", chapters 5 and 7.
"""
