"""Equations and invertibility, by rewriting with a non-commutative Gröbner basis.

1. A term becomes sums of words, one for each block (`free_algebra`). Their coefficients are
   rational functions (`rational_functions`, `laurent`) of scalars, inner products and traces.
2. The premises and the laws of the functions that occur (`functions`) become rules: between words
   in `groebner`, between scalars in `commutative_groebner`. A leading coefficient is divided by
   only once it is proved non-zero (`units`). Each rule keeps its cofactors (`zeros`).
3. `engine` completes the rules until the goal reduces to zero or the effort is spent. The cofactors
   are the certificate, which the kernel only multiplies out.
4. If something is left, equations are added that hold of real matrices but not in every ring
   (`consequences`, `vanishing_squares`, `determinants`). Inverses are guessed (`inverses`) and
   proved by multiplying.

Without the bound on completion it would find every member of the premises' two-sided ideal, where
leading coefficients are non-zero. Non-membership is undecidable, so a failure says nothing.

Mora, An introduction to commutative and noncommutative Gröbner bases, 1994.
"""
