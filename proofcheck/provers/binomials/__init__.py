"""Comparisons with binomial coefficients, by the lemmas of `library/binomials.claims`.

Coefficients whose arguments differ by whole numbers are polynomial multiples of one coefficient
further down Pascal's triangle, with denominators that never vanish. So a goal is rewritten in that
one, with no cases, and likewise in the least of its powers and factorials (`neighbours.py`).

A sum whose terms depend on the variable of an induction gets a recurrence of the first order. Its
certificate is a polynomial times one such term, found by linear algebra (`certificates.py`), and
the differences telescope (`methods.py`). The same search takes polynomial weights off a row's sum.
It misses sums whose least recurrence has a higher order, and those whose recurrence divides by a
parameter that may be 0.

The recurrences are Zeilberger's: see Petkovsek, Wilf and Zeilberger, "A = B" (1996), chapter 6.
"""
