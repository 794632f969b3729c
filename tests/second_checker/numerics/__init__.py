"""Values of terms: exact rationals, and intervals whose ends are rounded outward by Arb.

A function of one variable is enclosed on a finite range by a Taylor model, and on a tail by an
expansion. `calculus` builds either from a term. The cuts and orders in a certificate are only where
this checker starts: it splits further while the result does not settle the step.
"""
